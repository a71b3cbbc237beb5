//! The keys that name boards and pieces.

use knightlab_base::keys::{Keys, Node};
use knightlab_base::{Error, Result, text};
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

/// Reads the key `boards`, with each of the `pieces` on each board. `check` is as for [`graphs`].
pub(in crate::kind) fn graphs_with(
    keys: &Keys,
    pieces: &[Piece],
    files: &BoardFiles<'_>,
    check: impl Fn(&Graph) -> Result<()>,
) -> Result<Vec<Graph>> {
    GraphList::new(files, pieces, &[]).read(board_items(keys)?, |graph| {
        graph.require_no_fixed_edges()?;
        check(graph)
    })
}

/// Reads the keys `boards` and `piece`, for a kind that honours any fixed edges.
pub(in crate::kind) fn graphs_with_fixed_edges(
    keys: &Keys,
    files: &BoardFiles<'_>,
) -> Result<Vec<Graph>> {
    GraphList::new(files, &pieces(keys)?, &[]).read(board_items(keys)?, |_| Ok(()))
}

/// The items of the key `boards`, of which there must be at least one.
fn board_items(keys: &Keys) -> Result<&[Node]> {
    keys.require("boards", "[8, \"10..20\"]")?.some_items("boards")
}

/// Counts the graphs in words: "72 boards", or with several pieces "144 pairs of a board and a piece".
pub(in crate::kind) fn describe(graphs: &[Graph]) -> String {
    let mut pieces = graphs.iter().filter_map(Graph::piece);
    if pieces.next().is_some_and(|first| pieces.any(|piece| piece != first)) {
        format!("{} pairs of a board and a piece", text::grouped(graphs.len()))
    } else {
        text::counted(graphs.len() as u64, "board")
    }
}

/// A notice that a `remark` applies to some boards, as in "3x3 and 2 other boards: ...". It is
/// `None` if there is no board, and a board that is given twice counts once.
pub(in crate::kind) fn notice(
    boards: impl IntoIterator<Item = impl ToString>,
    remark: &str,
) -> Option<String> {
    let mut names = boards.into_iter().map(|board| board.to_string());
    let first = names.next()?;
    let others: FxHashSet<String> = names.filter(|name| *name != first).collect();
    if others.is_empty() {
        return Some(format!("{first}: {remark}"));
    }
    Some(format!("{first} and {}: {remark}", text::counted(others.len() as u64, "other board")))
}

/// Reads the key `boards` for a kind that takes only whole boards, and no piece.
pub(in crate::kind) fn whole_boards(
    keys: &Keys,
    check: impl Fn(Board) -> Result<()>,
) -> Result<Vec<Board>> {
    board_list(board_items(keys)?, check)
}

/// Reads a key that names from none to `most` whole boards to be drawn.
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
        for &board in added {
            item.locate(check(board))?;
        }
    }
    Ok(list.into_boards())
}

/// Refuses a list of more than `most` boards to be drawn.
fn at_most<T>(node: &Node, most: usize, boards: Vec<T>) -> Result<Vec<T>> {
    if boards.len() > most {
        let cause = format!("at most {most} boards can be drawn, and this names {}", boards.len());
        return Err(Error::limit(cause).at(node.place()).fix("name fewer"));
    }
    Ok(boards)
}

/// Reads the key `piece`, or takes the knight without it.
pub(in crate::kind) fn pieces(keys: &Keys) -> Result<Vec<Piece>> {
    let Some(node) = keys.get("piece") else { return Ok(vec![Piece::knight().clone()]) };
    if node.items().len() > MAX_PIECES {
        let limit = text::grouped(MAX_PIECES);
        let error = Error::limit(format!("an experiment may have at most {limit} pieces"));
        return Err(error.at(node.place()).fix("split it into several files"));
    }
    let mut pieces = Vec::new();
    for item in node.some_items("pieces")? {
        let piece = item.parse()?;
        if !pieces.contains(&piece) {
            pieces.push(piece);
        }
    }
    Ok(pieces)
}

/// Reads the one board of a block such as `[[tour]]`, with a piece on it. It may be one of the
/// `known_graphs`, by its name.
pub(in crate::kind) fn one_graph(
    node: &Node,
    piece: &Piece,
    known_graphs: &[Graph],
    files: &BoardFiles<'_>,
) -> Result<Graph> {
    let list = GraphList::new(files, std::slice::from_ref(piece), known_graphs);
    match &list.read(std::slice::from_ref(node), |_| Ok(()))?[..] {
        [graph] => Ok(graph.clone()),
        _ => Err(node
            .error("this names several boards, where one is needed")
            .fix("write one board, as in 8x8, or one graph of a file, as in \"cubic.g6#1\"")),
    }
}

/// Reads a key that names from none to `most` boards, such as those to be drawn, with each of the
/// `pieces` on them. It may name one of the `known_graphs` by its name.
pub(in crate::kind) fn some_graphs(
    node: &Node,
    most: usize,
    pieces: &[Piece],
    known_graphs: &[Graph],
    files: &BoardFiles<'_>,
    check: impl Fn(&Graph) -> Result<()>,
) -> Result<Vec<Graph>> {
    at_most(node, most, GraphList::new(files, pieces, known_graphs).read(node.items(), check)?)
}
