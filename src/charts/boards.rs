//! Charts of tables whose rows each belong to a board, and perhaps to a piece and a heuristic.

use std::collections::BTreeSet;

use knightlab_report::chart::Chart;

use crate::charts::BoardLabel;

/// The most figures of one sort, such as maps of starts; the largest boards are preferred.
pub(crate) const MAX_OF_A_SORT: usize = 6;

/// The most boards that can share a chart as categories.
const MAX_CATEGORIES: usize = 16;

/// The most pieces that get a chart each.
const MAX_PIECES: usize = 16;

/// The boards of a table that have one piece, or all of them if it has only one.
pub(crate) struct PieceBoards {
    /// Empty for the graphs.
    piece: Option<String>,
    pub boards: Vec<BoardLabel>,
}

impl PieceBoards {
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
        chart.title = Some(piece.clone()).filter(|piece| !piece.is_empty());
        chart.matching("piece", piece)
    }
}

/// Charts with nothing on them yet, along whatever tells the `boards` apart, each under a name that
/// begins with `figure`. The table has the columns `board`, `width`, `height`, `squares` and,
/// unless there are no `heuristics`, `heuristic`.
pub(crate) fn by_board(
    (figure, table): (&str, &str),
    boards: &[BoardLabel],
    heuristics: usize,
    y_label: &str,
) -> Vec<(String, Chart)> {
    let by_piece = PieceBoards::all(boards);
    let mut names = BTreeSet::new();
    let series = (heuristics > 0).then_some("heuristic");
    let distinct: Vec<_> = boards.iter().filter(|it| names.insert(&it.name)).cloned().collect();
    // Pieces can be the series if heuristics need not be, and every row has one.
    if by_piece.len() > 1 && boards.iter().all(|board| board.piece.as_deref() != Some("")) {
        if distinct.len() == 1 {
            let chart = with_series(Chart::intervals(table, "piece").labels("", y_label), series);
            return vec![(figure.into(), chart)];
        } else if heuristics <= 1 {
            return vec![(figure.into(), along_boards(table, &distinct, Some("piece"), y_label))];
        }
    }
    let chart = |of: &PieceBoards| of.select(along_boards(table, &of.boards, series, y_label));
    by_piece.iter().map(|of| (of.name(figure), chart(of))).collect()
}

fn with_series(chart: Chart, series: Option<&str>) -> Chart {
    series.into_iter().fold(chart, Chart::series)
}

/// One such chart, for boards of one piece or with the pieces as its `series`.
pub(crate) fn along_boards(
    table: &str,
    boards: &[BoardLabel],
    series: Option<&str>,
    y_label: &str,
) -> Chart {
    let all = |holds: fn([u32; 3], [u32; 3]) -> bool| {
        boards.iter().all(|board| holds(board.sides, boards[0].sides))
    };
    let line =
        |x: &str, label: &str| with_series(Chart::line(table, x).labels(label, y_label), series);
    if boards.len() == 1 {
        Chart::intervals(table, series.unwrap_or("board")).labels("", y_label)
    } else if are_told_apart(boards, 0) && all(|a, _| a[0] == a[1]) {
        line("width", "Board side")
    } else if are_told_apart(boards, 0) && all(|a, b| a[1] == b[1]) {
        line("width", "Width")
    } else if are_told_apart(boards, 1) && all(|a, b| a[0] == b[0]) {
        line("height", "Height")
    } else if boards.len() <= MAX_CATEGORIES {
        with_series(Chart::intervals(table, "board").labels("", y_label), series)
    } else {
        let are_rectangles = boards.iter().all(|it| it.whole.is_some_and(|it| it.is_rectangle()));
        let squares = if are_rectangles { "width * height" } else { "squares" };
        with_series(Chart::scatter(table, squares).labels("Squares", y_label), series)
    }
}

/// Whether all are whole boards of the same shape.
pub(crate) fn are_alike(boards: &[BoardLabel]) -> bool {
    let shape = |board: &BoardLabel| board.whole.map(|whole| whole.shape());
    boards.iter().all(|board| board.whole.is_some() && shape(board) == shape(&boards[0]))
}

/// Whether they are alike, and no two have the same length along an axis.
fn are_told_apart(boards: &[BoardLabel], axis: usize) -> bool {
    let lengths: BTreeSet<u32> = boards.iter().map(|board| board.sides[axis]).collect();
    lengths.len() == boards.len() && are_alike(boards)
}

/// The pairs of board and heuristic that are worth a map of their squares.
pub(crate) fn mapped(mut pairs: Vec<(BoardLabel, String)>) -> Vec<(BoardLabel, String)> {
    pairs.retain(|(board, _)| board.has_map());
    pairs.sort_by_key(|(board, _)| std::cmp::Reverse(board.squares));
    pairs.truncate(MAX_OF_A_SORT);
    pairs
}

/// A chart of just the rows of one board and its piece.
pub(crate) fn of_board(chart: Chart, board: &BoardLabel) -> Chart {
    board
        .piece
        .iter()
        .fold(chart.matching("board", &board.name), |it, piece| it.matching("piece", piece))
}

pub(crate) fn square_map(table: &str, value: &str, (board, name): &(BoardLabel, String)) -> Chart {
    of_board(Chart::heat_map(table, "x", "y", value), board).matching("heuristic", name)
}
