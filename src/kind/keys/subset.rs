//! Keys such as `per_start`, which choose the boards that get some further output.

use knightlab_base::Result;
use knightlab_base::keys::Keys;
use knightlab_graphs::board::{Board, Graph, Piece};
use knightlab_graphs::format::board::BoardFiles;
use rustc_hash::FxHashSet;

use super::graph_list::GraphList;

/// All of an experiment's boards, or some of them by their names.
#[derive(Clone)]
pub(in crate::kind) enum Subset {
    All,
    Named(FxHashSet<String>),
}

impl Subset {
    pub fn none() -> Subset {
        Subset::Named(FxHashSet::default())
    }

    /// The boards of these graphs, whatever piece is on them.
    pub fn of(graphs: &[Graph]) -> Subset {
        Subset::Named(graphs.iter().map(Graph::board_name).collect())
    }

    /// Reads a `key` that is `true`, `false` or a list of boards, if it is present. The list may
    /// name any of the experiment's `graphs` by its name alone.
    pub fn read(
        keys: &Keys,
        key: &str,
        graphs: &[Graph],
        files: &BoardFiles<'_>,
    ) -> Result<Option<Subset>> {
        let Some(node) = keys.get(key) else { return Ok(None) };
        let subset = match node.boolean() {
            Ok(true) => Subset::All,
            Ok(false) => Subset::none(),
            Err(_) => {
                let list = GraphList::new(files, std::slice::from_ref(Piece::knight()), graphs);
                Subset::of(&list.read(node.items(), |_| Ok(()))?)
            }
        };
        Ok(Some(subset))
    }

    /// Reads a key as [`Subset::read`] does, but refuses a board that is not among the `graphs`.
    pub fn read_among(
        keys: &Keys,
        key: &str,
        graphs: &[Graph],
        files: &BoardFiles<'_>,
    ) -> Result<Option<Subset>> {
        let Some(subset) = Subset::read(keys, key, graphs, files)? else { return Ok(None) };
        if let Some(name) = subset.names_outside(graphs).first() {
            let error = keys.require(key, "true")?.error(format!("{name} is not among the boards"));
            return Err(error.fix("add it to `boards`, or remove it here"));
        }
        Ok(Some(subset))
    }

    pub fn includes(&self, graph: &Graph) -> bool {
        match self {
            Subset::All => true,
            // Making a board's name takes time, which the default empty set need not spend.
            Subset::Named(names) => !names.is_empty() && names.contains(&graph.board_name()),
        }
    }

    /// The names in the subset that none of these graphs has, with the smallest boards first.
    pub fn names_outside(&self, graphs: &[Graph]) -> Vec<String> {
        let Subset::Named(names) = self else { return Vec::new() };
        if names.is_empty() {
            return Vec::new();
        }
        let mut outside = names.clone();
        for graph in graphs {
            outside.remove(&graph.board_name());
        }
        let mut outside: Vec<String> = outside.into_iter().collect();
        outside.sort_by_cached_key(|name| (name.parse::<Board>().ok(), name.clone()));
        outside
    }
}
