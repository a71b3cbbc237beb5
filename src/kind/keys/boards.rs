//! The keys that name boards.

use rustc_hash::FxHashSet;

use crate::board::{Board, BoardList};
use crate::error::Result;
use crate::format::keys::{Keys, Node};

/// Reads the `boards` key. `check` refuses the boards that this kind cannot take.
pub(in crate::kind) fn boards(
    keys: &Keys,
    check: impl Fn(Board) -> Result<()>,
) -> Result<Vec<Board>> {
    board_list(keys.require("boards", "[8, \"10..20\"]")?.some_items("boards")?, check)
}

/// Reads a key that names from none to `most` boards, such as those to be drawn.
pub(in crate::kind) fn some_boards(
    node: &Node,
    most: usize,
    check: impl Fn(Board) -> Result<()>,
) -> Result<Vec<Board>> {
    let boards = board_list(node.items(), check)?;
    if boards.len() > most {
        let cause = format!("at most {most} boards can be drawn, and this names {}", boards.len());
        return Err(node.error(cause).fix("name fewer"));
    }
    Ok(boards)
}

/// All of an experiment's boards, or some: the value of a key such as `per_start`.
pub(in crate::kind) enum Subset {
    All,
    Named(FxHashSet<Board>),
}

impl Subset {
    /// Reads `true`, `false` or boards. Without the key, it is `true` or `false` as `usual` is.
    pub fn read(keys: &Keys, key: &str, usual: bool) -> Result<Subset> {
        let node = keys.get(key);
        let items = match node.map_or(Ok(usual), Node::boolean) {
            Ok(true) => return Ok(Subset::All),
            Ok(false) => &[],
            Err(_) => node.map_or(&[][..], Node::items),
        };
        Ok(Subset::Named(board_list(items, |_| Ok(()))?.into_iter().collect()))
    }

    /// Like [`Subset::read`], but it may name none beside the experiment's `boards`.
    pub fn read_among(keys: &Keys, key: &str, usual: bool, boards: &[Board]) -> Result<Subset> {
        let subset = Subset::read(keys, key, usual)?;
        let Some(stray) = subset.beside(boards).into_iter().min() else { return Ok(subset) };
        let error = keys.require(key, "true")?.error(format!("{stray} is not among the boards"));
        Err(error.fix("add it to `boards`, or remove it here"))
    }

    pub fn includes(&self, board: Board) -> bool {
        match self {
            Subset::All => true,
            Subset::Named(boards) => boards.contains(&board),
        }
    }

    /// The boards that it names beside these.
    pub fn beside(&self, boards: &[Board]) -> Vec<Board> {
        let Subset::Named(named) = self else { return Vec::new() };
        named.difference(&boards.iter().copied().collect()).copied().collect()
    }
}

fn board_list(items: &[Node], check: impl Fn(Board) -> Result<()>) -> Result<Vec<Board>> {
    let mut list = BoardList::default();
    for item in items {
        let added = item.locate(list.add(&item.text()?))?;
        item.locate(added.iter().copied().try_for_each(&check))?;
    }
    Ok(list.into_boards())
}
