//! Signs that a path which is not a tour has been misread, whatever its form.

use knightlab_base::{Error, Result, text};

use super::Given;
use crate::board::{Board, Graph, Piece, Shape, Square};
use crate::tour::{self, PathFault, SquarePath};

/// Refuses a path that is not a tour, if the file may well hold one that was read wrongly.
pub(super) fn require_sure(path: &SquarePath, given: Given<'_>) -> Result<()> {
    require_one_path(path.indices().iter().copied(), path.graph())?;
    if path.graph().piece().is_none() {
        // The other signs are all in the coordinates.
        return Ok(());
    }
    if given.graph.is_some() && tour::first_wrong_step(path).is_none() {
        // A walk on a named board may well begin with a tour of some part of it.
        return Ok(());
    }
    if path.len() > 2
        && let Some(board) = toured_part(path, 1)
    {
        return Err(Error::new(format!("all but the first entry is a tour of {board}"))
            .fix("if that entry gives the size or repeats the start, put `# ` before it"));
    }
    if given.graph.is_none() {
        require_sure_board(path)?;
    }
    Ok(())
}

/// Refuses a path whose board was guessed, if it is a tour of another board.
fn require_sure_board(path: &SquarePath) -> Result<()> {
    let board = path.frame();
    if path.len() > 1
        && let Some(inner) = toured_part(path, 0)
    {
        return Err(Error::new(format!(
            "this is a tour of {inner} inside {board}, and the squares around it may be a border"
        ))
        .fix(format!("leave the border out and count from 1, or insist with --board {board}")));
    }
    if let Some(layers) = toured_box(path) {
        return Err(Error::new(format!(
            "this is not a tour of {board}, but it is one if it is cut into the layers of {layers}"
        ))
        .fix(format!("put each layer under the last, and check it with --board {layers}")));
    }
    Ok(())
}

/// Refuses a list that is half as long again as a tour and covers most of the board, as several
/// tours together would.
pub(super) fn require_one_path(
    indices: impl ExactSizeIterator<Item = u32>,
    graph: &Graph,
) -> Result<()> {
    let listed = indices.len();
    let squares = graph.square_count();
    if 2 * listed < 3 * squares {
        return Ok(());
    }
    let mut is_visited = vec![false; graph.index_count()];
    for index in indices {
        is_visited[index as usize] = true;
    }
    let visited = is_visited.iter().filter(|&&is_visited| is_visited).count();
    if 2 * visited <= squares {
        return Ok(());
    }
    let listed = text::grouped(listed);
    let squares = text::grouped(squares);
    Err(Error::new(format!("{listed} squares are listed, and {graph} has only {squares}")).fix(
        "name each square once; separate several tours by empty lines, \
         or in a table by the columns name and board",
    ))
}

/// Refuses numbers that were taken for the coordinates of a path, if most steps are not moves.
pub(super) fn require_mostly_moves(path: &SquarePath) -> Result<()> {
    let board = path.frame();
    let graph = if path.graph().is_flat() {
        // The file does not say whether the edges are joined, so moves across them count too.
        let torus = Board::new([board.width().into(), board.height().into(), 1], Shape::Torus)?;
        same_piece(path, torus)
    } else {
        path.graph().clone()
    };
    let moves = count_moves(&graph, path.indices());
    let steps = path.len().saturating_sub(1);
    if steps < 3 || 2 * moves >= steps {
        return Ok(());
    }

    let moves = text::grouped(moves);
    let steps = text::grouped(steps);
    let noun = if graph.piece().is_some_and(Piece::is_knight) { "knight's moves" } else { "moves" };
    Err(Error::new(format!(
        "as the coordinates of squares, only {moves} of these {steps} steps are {noun}"
    ))
    .fix(
        "list the squares in visiting order, as in 1,1 2,3 3,5, or give the columns step, x and y; \
         name any other piece with --piece",
    ))
}

/// How many of the steps between some indices are moves of a graph.
pub(super) fn count_moves(graph: &Graph, indices: &[u32]) -> usize {
    let square = |index: u32| graph.square(index as usize);
    indices.windows(2).filter(|step| graph.adjacent(square(step[0]), square(step[1]))).count()
}

/// The one square that would make the path a tour, if it were put first.
pub(super) fn unlisted_start(path: &SquarePath) -> Option<Square> {
    let Err(PathFault::Short { visited, squares, missed }) = tour::check(path) else { return None };
    let [first, _] = path.ends()?;
    (visited + 1 == squares && path.graph().adjacent(missed, first)).then_some(missed)
}

/// The least board that holds a path's squares after the first `skip`, if they are a tour of it.
fn toured_part(path: &SquarePath, skip: usize) -> Option<Board> {
    let squares = || path.squares().skip(skip);
    let mut low = squares().next()?;
    let mut high = low;
    for Square { x, y, z } in squares() {
        low = Square { x: low.x.min(x), y: low.y.min(y), z: low.z.min(z) };
        high = Square { x: high.x.max(x), y: high.y.max(y), z: high.z.max(z) };
    }
    let counted_from_low =
        |Square { x, y, z }| Square { x: x - low.x + 1, y: y - low.y + 1, z: z - low.z + 1 };

    let Square { x, y, z } = counted_from_low(high);
    let board = Board::new([x.into(), y.into(), z.into()], Shape::Rectangle).ok()?;
    if board.square_count() != path.len() - skip {
        return None;
    }
    let moved = SquarePath::new(same_piece(path, board), squares().map(counted_from_low));
    tour::check(&moved).is_ok().then_some(board)
}

/// The box that a path tours if its rectangle is that box's layers, stacked or side by side.
fn toured_box(path: &SquarePath) -> Option<Board> {
    let flat = path.frame();
    if !flat.is_rectangle() || path.len() != flat.square_count() {
        return None;
    }
    let [width, height, _] = flat.sides();
    let divisors = |side: u32| (2..side).filter(move |&divisor| side.is_multiple_of(divisor));
    let stacked = divisors(height).map(|rows| [width, rows, height / rows]);
    let side_by_side = divisors(width).map(|columns| [columns, height, width / columns]);
    stacked
        .chain(side_by_side)
        .filter_map(|sides| Board::new(sides.map(u64::from), Shape::Box).ok())
        .find(|&layers| is_tour_of_layers(path, layers))
}

/// Whether a path on a rectangle is a tour of a box, once the rectangle is cut into its layers.
fn is_tour_of_layers(path: &SquarePath, layers: Board) -> bool {
    let [width, height, _] = layers.sides();
    let squares = path.squares().map(|Square { x, y, .. }| Square {
        x: (x - 1) % width + 1,
        y: (y - 1) % height + 1,
        z: (x - 1) / width + (y - 1) / height + 1,
    });
    let graph = same_piece(path, layers);
    // Most boxes fail within a few steps, which is found before any memory is taken.
    let mut steps = squares.clone().zip(squares.clone().skip(1));
    steps.all(|(from, to)| graph.adjacent(from, to))
        && tour::check(&SquarePath::new(graph, squares)).is_ok()
}

/// A path's piece on another board.
fn same_piece(path: &SquarePath, board: Board) -> Graph {
    Graph::of_piece(board, path.graph().piece().unwrap_or(Piece::knight()))
}
