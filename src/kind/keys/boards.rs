//! The keys that name boards.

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

pub(in crate::kind) fn board_list(
    items: &[Node],
    check: impl Fn(Board) -> Result<()>,
) -> Result<Vec<Board>> {
    let mut list = BoardList::default();
    for item in items {
        let added = item.locate(list.add(&item.text()?))?;
        item.locate(added.iter().copied().try_for_each(&check))?;
    }
    Ok(list.into_boards())
}
