//! The keys that name boards and pieces.

use knightlab_base::keys::{Keys, Node};
use knightlab_base::{Result, text};
use knightlab_graphs::board::{Board, BoardList, Graph, Piece};
use knightlab_graphs::format::board::BoardFiles;
use rustc_hash::FxHashSet;

use super::graph_list::GraphList;

const MAX_PIECES: usize = 1000;

/// Reads the keys `boards` and `piece`: each piece on each board, and each graph once. `check`
/// refuses those that this kind cannot take.
pub(in crate::kind) fn graphs(
    keys: &Keys,
    files: &BoardFiles<'_>,
    check: impl Fn(&Graph) -> Result<()>,
) -> Result<Vec<Graph>> {
    graphs_with(keys, &pieces(keys)?, files, check)
}

/// Like [`graphs`], with `pieces` that have been read elsewhere.
pub(in crate::kind) fn graphs_with(
    keys: &Keys,
    pieces: &[Piece],
    files: &BoardFiles<'_>,
    check: impl Fn(&Graph) -> Result<()>,
) -> Result<Vec<Graph>> {
    let items = keys.require("boards", "[8, \"10..20\"]")?.some_items("boards")?;
    GraphList::new(files, pieces, &[]).read(items, check)
}

/// "72 boards", or with several pieces "144 pairs of a board and a piece".
pub(in crate::kind) fn describe(graphs: &[Graph]) -> String {
    let mut pieces = graphs.iter().filter_map(Graph::piece);
    if pieces.next().is_some_and(|first| pieces.any(|piece| piece != first)) {
        format!("{} pairs of a board and a piece", text::grouped(graphs.len()))
    } else {
        text::counted(graphs.len() as u64, "board")
    }
}

/// Says `what` is so of some boards, unless there are none: "3x3 and 2 other boards: ...".
pub(in crate::kind) fn notice(
    boards: impl IntoIterator<Item = impl ToString>,
    what: &str,
) -> Option<String> {
    let mut seen = FxHashSet::default();
    let mut boards =
        boards.into_iter().map(|it| it.to_string()).filter(|it| seen.insert(it.clone()));
    Some(match (boards.next()?, boards.count() as u64) {
        (only, 0) => format!("{only}: {what}"),
        (first, others) => format!("{first} and {}: {what}", text::counted(others, "other board")),
    })
}

/// Reads the key `boards` for a kind that takes only whole boards, and no piece.
pub(in crate::kind) fn whole_boards(
    keys: &Keys,
    check: impl Fn(Board) -> Result<()>,
) -> Result<Vec<Board>> {
    board_list(keys.require("boards", "[8, \"10..20\"]")?.some_items("boards")?, check)
}

/// Like [`whole_boards`], for a key that names from none to `most` boards to be drawn.
pub(in crate::kind) fn some_boards(
    node: &Node,
    most: usize,
    check: impl Fn(Board) -> Result<()>,
) -> Result<Vec<Board>> {
    at_most(node, most, board_list(node.items(), check)?)
}

fn board_list(items: &[Node], check: impl Fn(Board) -> Result<()>) -> Result<Vec<Board>> {
    let mut list = BoardList::default();
    for item in items {
        let added = item.locate(list.add(&item.text()?))?;
        item.locate(added.iter().copied().try_for_each(&check))?;
    }
    Ok(list.into_boards())
}

fn at_most<T>(node: &Node, most: usize, boards: Vec<T>) -> Result<Vec<T>> {
    if boards.len() > most {
        let cause = format!("at most {most} boards can be drawn, and this names {}", boards.len());
        return Err(node.error(cause).fix("name fewer"));
    }
    Ok(boards)
}

/// Reads the key `piece`, or takes the knight without it.
pub(in crate::kind) fn pieces(keys: &Keys) -> Result<Vec<Piece>> {
    let Some(node) = keys.get("piece") else { return Ok(vec![Piece::knight().clone()]) };
    if node.items().len() > MAX_PIECES {
        let limit = text::grouped(MAX_PIECES);
        let error = node.error(format!("an experiment may have at most {limit} pieces"));
        return Err(error.fix("split it into several files"));
    }
    let mut pieces = Vec::new();
    for item in node.some_items("pieces")? {
        pieces.extend(Some(item.parse()?).filter(|piece| !pieces.contains(piece)));
    }
    Ok(pieces)
}

/// Reads the one board of a block, with a piece on it. It may be one of the `known`, by its name.
pub(in crate::kind) fn one_graph(
    node: &Node,
    piece: &Piece,
    known: &[Graph],
    files: &BoardFiles<'_>,
) -> Result<Graph> {
    let list = GraphList::new(files, std::slice::from_ref(piece), known);
    match <[Graph; 1]>::try_from(list.read(std::slice::from_ref(node), |_| Ok(()))?) {
        Ok([graph]) => Ok(graph),
        Err(_) => Err(node
            .error("this names several boards, where one is needed")
            .fix("write one board, as in 8x8, or one graph of a file, as in \"cubic.g6#1\"")),
    }
}

/// Reads a key that names from none to `most` boards, such as those to be drawn, with each of the
/// `pieces` on them. It may name one of the `known` by its name.
pub(in crate::kind) fn some_graphs(
    node: &Node,
    most: usize,
    (pieces, known): (&[Piece], &[Graph]),
    files: &BoardFiles<'_>,
    check: impl Fn(&Graph) -> Result<()>,
) -> Result<Vec<Graph>> {
    at_most(node, most, GraphList::new(files, pieces, known).read(node.items(), check)?)
}

/// All of an experiment's boards, or some by their names: the value of a key such as `per_start`.
#[derive(Clone)]
pub(in crate::kind) enum Subset {
    All,
    Named(FxHashSet<String>),
}

impl Subset {
    pub fn of(graphs: &[Graph]) -> Subset {
        Subset::Named(graphs.iter().map(Graph::board_name).collect())
    }

    /// Reads `true`, `false` or boards. Without the key, it is `true` or `false` as `usual` is.
    pub fn read(
        keys: &Keys,
        (key, usual): (&str, bool),
        graphs: &[Graph],
        files: &BoardFiles<'_>,
    ) -> Result<Subset> {
        let node = keys.get(key);
        let items = match node.map_or(Ok(usual), Node::boolean) {
            Ok(true) => return Ok(Subset::All),
            Ok(false) => &[],
            Err(_) => node.map_or(&[][..], Node::items),
        };
        let knight = std::slice::from_ref(Piece::knight());
        Ok(Subset::of(&GraphList::new(files, knight, graphs).read(items, |_| Ok(()))?))
    }

    /// Like [`Subset::read`], but it may name none beside the experiment's `graphs`.
    pub fn read_among(
        keys: &Keys,
        (key, usual): (&str, bool),
        graphs: &[Graph],
        files: &BoardFiles<'_>,
    ) -> Result<Subset> {
        let subset = Subset::read(keys, (key, usual), graphs, files)?;
        let Some(stray) = subset.beside(graphs).into_iter().next() else { return Ok(subset) };
        let error = keys.require(key, "true")?.error(format!("{stray} is not among the boards"));
        Err(error.fix("add it to `boards`, or remove it here"))
    }

    pub fn includes(&self, graph: &Graph) -> bool {
        match self {
            Subset::All => true,
            Subset::Named(names) => !names.is_empty() && names.contains(&graph.board_name()),
        }
    }

    /// The names that it has beside those of these graphs, the smallest boards first.
    pub fn beside(&self, graphs: &[Graph]) -> Vec<String> {
        let Subset::Named(names) = self else { return Vec::new() };
        let mut strays = names.clone();
        graphs
            .iter()
            .take_while(|_| !names.is_empty())
            .for_each(|it| _ = strays.remove(&it.board_name()));
        let mut strays = Vec::from_iter(strays);
        strays.sort_by_cached_key(|name| (name.parse::<Board>().ok(), name.clone()));
        strays
    }
}
