//! Charts of tables whose rows each belong to a board, and perhaps to a piece and a heuristic.

use std::collections::BTreeSet;

use knightlab_report::chart::Chart;

use crate::charts::BoardLabel;

/// The most figures of one type, such as maps of starts; the largest boards are preferred.
pub(crate) const MAX_FIGURES_PER_TYPE: usize = 6;

/// The most boards that can share a chart as categories.
const MAX_CATEGORIES: usize = 16;

/// The most pieces that get a chart each.
const MAX_PIECES: usize = 16;

/// The `heuristic_count` of a table that has no column `heuristic`.
pub(crate) const NO_HEURISTICS: usize = 0;

/// A case, which is one heuristic on one board, as a table names it.
pub(crate) struct CaseLabel {
    pub board: BoardLabel,
    pub heuristic: String,
}

/// The boards of a table that have one piece, or all of them if it has only one.
pub(crate) struct PieceBoards {
    /// `None` if the table has only one piece, and empty for the graphs.
    piece: Option<String>,
    pub boards: Vec<BoardLabel>,
}

impl PieceBoards {
    /// Groups the boards by their pieces, in the table's order.
    pub fn all(boards: &[BoardLabel]) -> Vec<PieceBoards> {
        let mut groups: Vec<PieceBoards> = Vec::new();
        for board in boards {
            match groups.iter_mut().find(|known| known.piece == board.piece) {
                Some(known) => known.boards.push(board.clone()),
                None => groups
                    .push(PieceBoards { piece: board.piece.clone(), boards: vec![board.clone()] }),
            }
        }
        if let [only] = &mut groups[..] {
            only.piece = None;
        }
        groups.truncate(MAX_PIECES);
        groups
    }

    /// The name of a figure for these boards: `rate`, or `rate-zebra`.
    pub fn name(&self, figure: &str) -> String {
        match self.piece.as_deref() {
            None => figure.into(),
            Some("") => format!("{figure}-graphs"),
            Some(piece) => format!("{figure}-{piece}"),
        }
    }

    /// Limits a chart to these boards, and gives it their piece as a title.
    pub fn select(&self, mut chart: Chart) -> Chart {
        let Some(piece) = &self.piece else { return chart };
        chart.title = if piece.is_empty() { None } else { Some(piece.clone()) };
        chart.matching("piece", piece)
    }
}

/// Charts without a y yet, whose x is whatever tells the `boards` apart, each under a name that
/// begins with `figure`. The table has the columns `board`, `width`, `height` and `squares`. It
/// also has `heuristic` if `heuristic_count` is above 0.
pub(crate) fn by_board(
    figure: &str,
    table: &str,
    boards: &[BoardLabel],
    heuristic_count: usize,
    y_label: &str,
) -> Vec<(String, Chart)> {
    let series = (heuristic_count > 0).then_some("heuristic");
    let by_piece = PieceBoards::all(boards);

    // Several pieces can share one chart if every row has a piece, and either the boards or the
    // heuristics need not be told apart.
    let has_graph = boards.iter().any(|board| board.piece.as_deref() == Some(""));
    if by_piece.len() > 1 && !has_graph {
        let mut names = BTreeSet::new();
        let distinct_boards: Vec<_> =
            boards.iter().filter(|board| names.insert(&board.name)).cloned().collect();
        if distinct_boards.len() == 1 {
            let chart = with_series(Chart::intervals(table, "piece").labels("", y_label), series);
            return vec![(figure.into(), chart)];
        }
        if heuristic_count <= 1 {
            return vec![(
                figure.into(),
                along_boards(table, &distinct_boards, Some("piece"), y_label),
            )];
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

/// A chart without a y yet, whose x is whatever tells the `boards` apart. The boards may have
/// different pieces only if `series` is the column `piece`.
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

/// The cases that get a heat map of their squares: those with the largest boards that can have one.
pub(crate) fn cases_to_map(mut cases: Vec<CaseLabel>) -> Vec<CaseLabel> {
    cases.retain(|case| case.board.can_be_heat_map());
    cases.sort_by_key(|case| std::cmp::Reverse(case.board.squares));
    cases.truncate(MAX_FIGURES_PER_TYPE);
    cases
}

/// A chart of only the rows of one board and its piece.
pub(crate) fn of_board(chart: Chart, board: &BoardLabel) -> Chart {
    let chart = chart.matching("board", &board.name);
    match &board.piece {
        Some(piece) => chart.matching("piece", piece),
        None => chart,
    }
}

/// A heat map of a `value` over the squares of one `case`.
pub(crate) fn square_map(table: &str, value: &str, case: &CaseLabel) -> Chart {
    let CaseLabel { board, heuristic } = case;
    of_board(Chart::heat_map(table, "x", "y", value), board).matching("heuristic", heuristic)
}
