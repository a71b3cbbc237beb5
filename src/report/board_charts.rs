//! Charts of tables whose rows each belong to a board and a heuristic.

use crate::board::Board;
use crate::chart::Chart;
use crate::error::Result;

/// The most figures of one sort, such as maps of starts; the largest boards are preferred.
pub(crate) const MAX_OF_A_SORT: usize = 6;

/// The most boards that can share a chart as categories.
const MAX_CATEGORIES: usize = 16;

/// A chart with nothing on it yet, along whatever tells the `boards` apart. The table has the
/// columns `board`, `width`, `height`, `squares` and `heuristic`.
pub(crate) fn by_board(table: &str, boards: &[Board], y_label: &str) -> Chart {
    let all =
        |holds: fn(&Board, &Board) -> bool| boards.iter().all(|board| holds(board, &boards[0]));
    let line =
        |x: &str, label: &str| Chart::line(table, x).labels(label, y_label).series("heuristic");
    if boards.len() == 1 {
        Chart::intervals(table, "heuristic").labels("", y_label)
    } else if are_told_apart(boards, |board| board.width() as usize)
        && all(|a, _| a.width() == a.height())
    {
        line("width", "Board side")
    } else if are_told_apart(boards, |board| board.width() as usize)
        && all(|a, b| a.height() == b.height())
    {
        line("width", "Width")
    } else if are_told_apart(boards, |board| board.height() as usize)
        && all(|a, b| a.width() == b.width())
    {
        line("height", "Height")
    } else if boards.len() <= MAX_CATEGORIES {
        Chart::intervals(table, "board").labels("", y_label).series("heuristic")
    } else {
        Chart::scatter(table, "squares").labels("Squares", y_label).series("heuristic")
    }
}

/// Whether no two boards have the same `size`, and all have the same shape.
fn are_told_apart(boards: &[Board], size: impl Fn(&Board) -> usize) -> bool {
    let mut sizes: Vec<usize> = boards.iter().map(size).collect();
    sizes.sort_unstable();
    sizes.dedup();
    sizes.len() == boards.len() && boards.iter().all(|board| board.shape() == boards[0].shape())
}

/// The pairs of flat board and heuristic that are worth a map of their squares.
pub(crate) fn mapped(pairs: Vec<[String; 2]>) -> Result<Vec<(Board, String)>> {
    let parsed = pairs.into_iter().map(|[board, name]| Ok((board.parse()?, name)));
    let mut pairs: Vec<(Board, String)> = parsed.collect::<Result<_>>()?;
    pairs.retain(|(board, _)| board.depth() == 1);
    pairs.sort_by_key(|(board, _)| std::cmp::Reverse(board.square_count()));
    pairs.truncate(MAX_OF_A_SORT);
    Ok(pairs)
}

pub(crate) fn square_map(table: &str, value: &str, (board, name): &(Board, String)) -> Chart {
    Chart::heat_map(table, "x", "y", value)
        .matching("board", board.to_string())
        .matching("heuristic", name)
}
