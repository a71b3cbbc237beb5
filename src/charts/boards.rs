//! Charts of tables whose rows each belong to a board, and perhaps to a piece and a heuristic.

use std::collections::BTreeSet;

use knightlab_report::chart::Chart;

use crate::charts::BoardLabel;

/// The most figures of one type, such as maps of starts; the largest boards are preferred.
pub(crate) const MAX_OF_A_SORT: usize = 6;

/// The most boards that can share a chart as categories.
const MAX_CATEGORIES: usize = 16;

/// The most pieces that get a chart each.
const MAX_PIECES: usize = 16;

/// The boards of a table that have one piece, or all of them if it has only one.
pub(crate) struct PieceBoards {
    /// `None` if the table has only one piece, and empty for the graphs.
    piece: Option<String>,
    pub boards: Vec<BoardLabel>,
}

impl PieceBoards {
    /// Groups the boards by their pieces, in the table's order.
    pub fn all(boards: &[BoardLabel]) -> Vec<PieceBoards> {
        let mut all: Vec<PieceBoards> = Vec::new();
        for board in boards {
            match all.iter_mut().find(|known| known.piece == board.piece) {
                Some(known) => known.boards.push(board.clone()),
                None => all
                    .push(PieceBoards { piece: board.piece.clone(), boards: vec![board.clone()] }),
            }
        }
        if let [only] = &mut all[..] {
            only.piece = None;
        }
        all.truncate(MAX_PIECES);
        all
    }

    /// The name of a figure for these boards: `rate`, or `rate-zebra`.
    pub fn name(&self, figure: &str) -> String {
        match self.piece.as_deref() {
            None => figure.into(),
            Some("") => format!("{figure}-graphs"),
            Some(piece) => format!("{figure}-{piece}"),
        }
    }

    /// A chart of just these boards, which says whose they are.
    pub fn select(&self, mut chart: Chart) -> Chart {
        let Some(piece) = &self.piece else { return chart };
        chart.title = if piece.is_empty() { None } else { Some(piece.clone()) };
        chart.matching("piece", piece)
    }
}

/// Charts with nothing on them yet, along whatever tells the `boards` apart, each under a name that
/// begins with `figure`. The table has the columns `board`, `width`, `height`, `squares` and,
/// unless there are no `heuristics`, `heuristic`.
pub(crate) fn by_board(
    figure: &str,
    table: &str,
    boards: &[BoardLabel],
    heuristics: usize,
    y_label: &str,
) -> Vec<(String, Chart)> {
    let series = (heuristics > 0).then_some("heuristic");
    let by_piece = PieceBoards::all(boards);

    // Several pieces can share one chart if every row has a piece, and either the boards or the
    // heuristics need not be told apart.
    if by_piece.len() > 1 && boards.iter().all(|board| board.piece.as_deref() != Some("")) {
        let mut names = BTreeSet::new();
        let distinct: Vec<_> =
            boards.iter().filter(|board| names.insert(&board.name)).cloned().collect();
        if distinct.len() == 1 {
            let chart = with_series(Chart::intervals(table, "piece").labels("", y_label), series);
            return vec![(figure.into(), chart)];
        }
        if heuristics <= 1 {
            return vec![(figure.into(), along_boards(table, &distinct, Some("piece"), y_label))];
        }
    }

    let mut charts = Vec::new();
    for group in &by_piece {
        let chart = along_boards(table, &group.boards, series, y_label);
        charts.push((group.name(figure), group.select(chart)));
    }
    charts
}

fn with_series(chart: Chart, series: Option<&str>) -> Chart {
    match series {
        Some(column) => chart.series(column),
        None => chart,
    }
}

/// A chart with nothing on it yet, along whatever tells the `boards` apart. They must all have one
/// piece, unless the pieces are its `series`.
pub(crate) fn along_boards(
    table: &str,
    boards: &[BoardLabel],
    series: Option<&str>,
    y_label: &str,
) -> Chart {
    if boards.len() == 1 {
        return Chart::intervals(table, series.unwrap_or("board")).labels("", y_label);
    }
    let widths: BTreeSet<u32> = boards.iter().map(|board| board.sides[0]).collect();
    let heights: BTreeSet<u32> = boards.iter().map(|board| board.sides[1]).collect();
    let differ_in_width = are_alike(boards) && widths.len() == boards.len();
    let differ_in_height = are_alike(boards) && heights.len() == boards.len();
    let are_square = boards.iter().all(|board| board.sides[0] == board.sides[1]);

    let chart = if differ_in_width && are_square {
        Chart::line(table, "width").labels("Board side", y_label)
    } else if differ_in_width && heights.len() == 1 {
        Chart::line(table, "width").labels("Width", y_label)
    } else if differ_in_height && widths.len() == 1 {
        Chart::line(table, "height").labels("Height", y_label)
    } else if boards.len() <= MAX_CATEGORIES {
        Chart::intervals(table, "board").labels("", y_label)
    } else {
        let is_rectangle =
            |board: &BoardLabel| board.whole.is_some_and(|whole| whole.is_rectangle());
        let squares = if boards.iter().all(is_rectangle) { "width * height" } else { "squares" };
        Chart::scatter(table, squares).labels("Squares", y_label)
    };
    with_series(chart, series)
}

/// Whether all are whole boards of the same shape.
pub(crate) fn are_alike(boards: &[BoardLabel]) -> bool {
    let shape = |board: &BoardLabel| board.whole.map(|whole| whole.shape());
    boards.iter().all(|board| board.whole.is_some() && shape(board) == shape(&boards[0]))
}

/// The pairs of board and heuristic that are worth a map of their squares.
pub(crate) fn mapped(mut pairs: Vec<(BoardLabel, String)>) -> Vec<(BoardLabel, String)> {
    pairs.retain(|(board, _)| board.has_map());
    pairs.sort_by_key(|(board, _)| std::cmp::Reverse(board.squares));
    pairs.truncate(MAX_OF_A_SORT);
    pairs
}

/// A chart of only the rows of one board and its piece.
pub(crate) fn of_board(chart: Chart, board: &BoardLabel) -> Chart {
    let chart = chart.matching("board", &board.name);
    match &board.piece {
        Some(piece) => chart.matching("piece", piece),
        None => chart,
    }
}

/// A heat map of a `value` over the squares of one `case`, which is a board and a heuristic.
pub(crate) fn square_map(table: &str, value: &str, case: &(BoardLabel, String)) -> Chart {
    let (board, heuristic) = case;
    of_board(Chart::heat_map(table, "x", "y", value), board).matching("heuristic", heuristic)
}
