//! Signs that a path which is not a tour has been misread, whatever its form.

use knightlab_base::{Error, Result, text};

use super::{Given, Written};
use crate::board::{Board, Graph, Shape, Square};
use crate::tour::{self, PathFault, SquarePath};

/// Refuses a path that is not a tour, if the file may well hold one that was read wrongly.
pub(super) fn require_sure(path: &SquarePath, given: Given<'_>) -> Result<()> {
    require_one_path(path.indices().iter().copied(), path.graph())?;
    // A walk on a named board may well begin with a tour of some part of it.
    if path.graph().piece().is_none()
        || given.graph.is_some() && tour::first_wrong_step(path).is_none()
    {
        return Ok(());
    }
    if let Some(board) = filled_board(path, 1).filter(|_| path.len() > 2) {
        return Err(Error::new(format!("all but the first entry is a tour of {board}"))
            .fix("if that entry gives the size or repeats the start, put `# ` before it"));
    }
    if given.graph.is_some() {
        return Ok(());
    }
    let board = path.frame();
    if let Some(inner) = filled_board(path, 0).filter(|_| path.len() > 1) {
        return Err(Error::new(format!(
            "this is a tour of {inner} inside {board}, and the squares round it may be a border"
        ))
        .fix(format!("leave the border out and count from 1, or insist with --board {board}")));
    }
    match toured_box(path) {
        Some(layers) => Err(Error::new(format!(
            "this is not a tour of {board}, but it is one if it is cut into the layers of {layers}"
        ))
        .fix(format!("put each layer under the last, and check it with --board {layers}"))),
        None => Ok(()),
    }
}

/// Whether numbers in rows of `width` are a grid of a piece's path, for some place of the last row.
pub(super) fn is_grid_with_short_row(numbers: &[u32], width: usize, graph: &Graph) -> bool {
    let Some(piece) = graph.piece() else { return false };
    let last_row = numbers.len() / width;
    let mut visits = Vec::from_iter(0..numbers.len());
    visits.sort_unstable_by_key(|&place| numbers[place]);
    (0..=width - numbers.len() % width).any(|indent| {
        let column =
            |place: usize| place % width + if place / width == last_row { indent } else { 0 };
        visits.windows(2).all(|step| {
            let across = column(step[0]).abs_diff(column(step[1]));
            let down = (step[0] / width).abs_diff(step[1] / width);
            let mut leaps = piece.leaps().iter().map(|leap| leap.map(|length| length as usize));
            leaps.any(|leap| leap == [across, down] || leap == [down, across])
        })
    })
}

/// The error for a path that is no tour as it was read, and whose rows `differ` as those of a
/// shape do when nothing stands for its holes.
pub(super) fn rows_of_a_shape(written: &Written, differ: &str) -> Error {
    Error::new(format!(
        "the rows {differ}, so they may be a tour of a shape whose holes are left blank; \
         read as {}, they are no tour",
        written.reading
    ))
    .fix(
        "in the grid of a shape, write -- for each hole; line up the rows of any other grid, \
         and put indices all on one line",
    )
}

/// Refuses squares that cover most of a board, and half as many again, as several tours would.
pub(super) fn require_one_path(
    indices: impl ExactSizeIterator<Item = u32>,
    graph: &Graph,
) -> Result<()> {
    let count = indices.len();
    let squares = graph.square_count();
    if 2 * count < 3 * squares {
        return Ok(());
    }
    let mut seen = vec![false; graph.index_count()];
    let visited = indices.filter(|&at| !std::mem::replace(&mut seen[at as usize], true)).count();
    if 2 * visited <= squares {
        return Ok(());
    }
    let [count, squares] = [count, squares].map(text::grouped);
    Err(Error::new(format!("{count} squares are listed, and {graph} has only {squares}")).fix(
        "name each square once; part several tours by empty lines, \
         or in a table by the columns name and board",
    ))
}

/// Refuses numbers that were taken for the coordinates of a path, and look like none.
pub(super) fn require_mostly_moves(path: &SquarePath) -> Result<()> {
    let steps = path.len().saturating_sub(1);
    let board = path.frame();
    // The file does not say if edges are joined.
    let torus = Board::new([board.width().into(), board.height().into(), 1], Shape::Torus)?;
    let joined =
        if path.graph().is_flat() { same_piece(path, torus) } else { path.graph().clone() };
    let moves = moves_on(&joined, path.indices());
    if steps < 3 || 2 * moves >= steps {
        return Ok(());
    }
    let [moves, steps] = [moves, steps].map(text::grouped);
    let sort = if path.graph().piece().is_some_and(|piece| piece.is_knight()) {
        "knight's moves"
    } else {
        "moves"
    };
    Err(Error::new(format!(
        "as the coordinates of squares, only {moves} of these {steps} steps are {sort}"
    ))
    .fix(
        "list the squares in visiting order, as in 1,1 2,3 3,5, or give the columns step, x and y; \
         name any other piece with --piece",
    ))
}

/// How many of a path's steps are moves.
pub(super) fn moves(path: &SquarePath) -> usize {
    moves_on(path.graph(), path.indices())
}

pub(super) fn moves_on(graph: &Graph, indices: &[u32]) -> usize {
    let square = |index: u32| graph.square(index as usize);
    indices.windows(2).filter(|step| graph.adjacent(square(step[0]), square(step[1]))).count()
}

/// The one square that would make the path a tour, if it were put first.
pub(super) fn unlisted_start(path: &SquarePath) -> Option<Square> {
    let Err(PathFault::Short { visited, squares, missed }) = tour::check(path) else { return None };
    let [first, _] = path.ends()?;
    (visited + 1 == squares && path.graph().adjacent(missed, first)).then_some(missed)
}

/// The board of the least box round the squares after the first `skip`, if they are a tour of it.
fn filled_board(path: &SquarePath, skip: usize) -> Option<Board> {
    let squares = || path.squares().skip(skip).map(|Square { x, y, z }| [x, y, z]);
    let span = |axis: usize| {
        let places = || squares().map(|square| square[axis]);
        places().min().zip(places().max())
    };
    let spans = [span(0)?, span(1)?, span(2)?];
    let sides = spans.map(|(low, high)| u64::from(high - low + 1));
    let board = Board::new(sides, Shape::Rectangle).ok()?;
    if board.square_count() != path.len() - skip {
        return None;
    }
    let moved = squares().map(|at| [0, 1, 2].map(|axis| at[axis] - spans[axis].0 + 1));
    let inner = SquarePath::new(same_piece(path, board), moved.map(|[x, y, z]| Square { x, y, z }));
    tour::check(&inner).is_ok().then_some(board)
}

/// The box that a path tours if its rectangle is that box's layers, stacked or side by side.
fn toured_box(path: &SquarePath) -> Option<Board> {
    let flat = path.frame();
    if !flat.is_rectangle() || path.len() != flat.square_count() {
        return None;
    }
    let parts = |side: u32| (2..side).filter(move |&part| side.is_multiple_of(part));
    let width = flat.width();
    let height = flat.height();
    let layers = parts(height).map(|part| [width, part]).chain(parts(width).map(|p| [p, height]));
    layers.into_iter().find_map(|[across, up]| {
        let depth = (width / across) * (height / up);
        let board = Board::new([across, up, depth].map(u64::from), Shape::Box).ok()?;
        let squares = path.squares().map(|Square { x, y, .. }| Square {
            x: (x - 1) % across + 1,
            y: (y - 1) % up + 1,
            z: (x - 1) / across + (y - 1) / up + 1,
        });
        let graph = same_piece(path, board);
        let is_walk =
            squares.clone().zip(squares.clone().skip(1)).all(|(a, b)| graph.adjacent(a, b));
        (is_walk && tour::check(&SquarePath::new(graph, squares)).is_ok()).then_some(board)
    })
}

/// A path's piece on another board.
fn same_piece(path: &SquarePath, board: Board) -> Graph {
    Given { graph: None, piece: path.graph().piece() }.on(board)
}
