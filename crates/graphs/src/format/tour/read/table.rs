//! A table with the columns `x` and `y`, and perhaps `z`, `step`, `board`, `piece` and `name`.

use std::io::Cursor;

use knightlab_base::table::{Column, Reader, Row};
use knightlab_base::{Error, Result, text};
use rustc_hash::FxHashMap;

use super::free_text::{grid, list};
use super::{Given, Written, doubt};
use crate::board::{Board, Piece, Square};

/// How far into the text the header may be.
const HEADER_BYTES: usize = 10_000;

/// Whether a line near the top is the header of such a table.
pub(super) fn has_header(text: &str) -> bool {
    text[..text.floor_char_boundary(HEADER_BYTES)].lines().any(is_header)
}

/// Whether a line names two of `step`, `x` and `y`.
fn is_header(line: &str) -> bool {
    let has = |name: &str| {
        let mut cells = line.split([',', ';', '\t']).map(|cell| cell.trim().trim_matches('"'));
        cells.any(|cell| cell.eq_ignore_ascii_case(name))
    };
    let named = ["step", "x", "y"].into_iter().filter(|name| has(name)).count();
    // The letters above a wide grid include x and y too.
    named >= 2 && !(has("v") && has("w"))
}

/// The columns of a table of paths.
struct PathColumns {
    x: Column,
    y: Column,
    z: Option<Column>,
    step: Option<Column>,
    piece: Option<Column>,
    board: Option<Column>,
    /// Tells several paths apart. It is used only in a table that has boards too.
    name: Option<Column>,
}

/// The rows of one path.
#[derive(Default)]
struct PathRows {
    name: Option<String>,
    board: Option<Board>,
    piece: Option<Piece>,
    /// Empty if the table has no such column.
    steps: Vec<u32>,
    /// These may be counted from 0.
    squares: Vec<Square>,
}

pub(super) fn read(origin: &str, text: String, given: Given<'_>) -> Result<Vec<Written>> {
    let mut table = Reader::new(origin, Cursor::new(text), &["step", "x", "y"])?;
    let optional = |name| if table.has(name) { table.column(name).map(Some) } else { Ok(None) };
    let mut columns = PathColumns {
        x: table.column("x")?,
        y: table.column("y")?,
        z: optional("z")?,
        step: optional("step")?,
        piece: optional("piece")?,
        board: optional("board")?,
        name: optional("name")?,
    };
    if columns.board.is_none() {
        columns.name = None;
    }

    let mut paths = Vec::<PathRows>::new();
    let mut index_of_name = FxHashMap::default();
    while let Some(row) = table.next_row()? {
        let name = columns.name.map(|name| row.text(name).to_owned());
        let index = *index_of_name.entry(name.clone()).or_insert(paths.len());
        if index == paths.len() {
            paths.push(PathRows { name, ..PathRows::begin(row, &columns, given)? });
        }
        paths[index].add(row, &columns)?;
    }
    if paths.is_empty() {
        return Err(Error::new("the table has no rows").fix("give it one row for each square"));
    }
    paths.into_iter().map(|rows| rows.into_written(given)).collect()
}

impl PathRows {
    /// A path with no squares yet. The board and the piece are those that the user has given, or
    /// else those of its first `row`.
    fn begin(row: Row<'_>, columns: &PathColumns, given: Given<'_>) -> Result<PathRows> {
        let mut path = PathRows::default();
        if given.graph.is_some() {
            return Ok(path);
        }
        if let Some(column) = columns.board {
            let fix = "give a shape or a graph with --board, for the rows of one tour";
            path.board = Some(row.parse(column).map_err(|error| error.fix(fix))?);
        }
        if let Some(column) = columns.piece
            && given.piece.is_none()
        {
            path.piece = Some(row.parse(column)?);
        }
        Ok(path)
    }

    fn add(&mut self, row: Row<'_>, columns: &PathColumns) -> Result<()> {
        if let Some(step) = columns.step {
            self.steps.push(row.integer(step)?);
        }
        let mut square = Square::new(row.integer(columns.x)?, row.integer(columns.y)?);
        if let Some(z) = columns.z {
            square.z = row.integer(z)?;
        }
        self.squares.push(square);
        Ok(())
    }

    fn into_written(self, given: Given<'_>) -> Result<Written> {
        let PathRows { name, board, piece, steps, squares } = self;
        let given = Given { piece: given.piece.or(piece.as_ref()), ..given };
        let graph_in_table = board.map(|board| given.on(board));
        let given = graph_in_table.as_ref().map_or(given, Given::from);

        let order = if steps.is_empty() { "as they stand" } else { "by step" };
        let rows = text::counted(squares.len() as u64, "row");
        let reading = format!("a table with {rows} of coordinates, in order {order}");
        let first = steps.first().map_or(1, |&step| step.min(1));
        let are_in_order = steps.iter().zip(first..).all(|(&step, due)| step == due);
        let written = if are_in_order {
            Written { reading, ..list::listed(squares, given, "")? }
        } else {
            sorted_by_step(&steps, squares, given, reading)?
        };

        if !written.is_tour() {
            doubt::require_sure(&written.path, given)?;
            if steps.is_empty() {
                doubt::require_mostly_moves(&written.path)?;
            }
        }
        Ok(Written { name, ..written })
    }
}

/// The path through some squares in the order of their steps.
fn sorted_by_step(
    steps: &[u32],
    mut squares: Vec<Square>,
    given: Given<'_>,
    reading: String,
) -> Result<Written> {
    let shifted = list::count_from_one(&mut squares);
    let graph = list::graph_of(&squares, given)?;
    doubt::require_one_path(squares.iter().map(|&square| graph.index(square) as u32), &graph)?;
    if steps.len() >= graph.square_count() {
        require_counting(steps)?;
    }
    let numbered = steps.iter().copied().zip(squares);
    Ok(Written { shifted, ..grid::numbered(&graph, numbered, reading) })
}

/// Refuses three or more steps that rise evenly, but not by ones from 0 or 1.
fn require_counting(steps: &[u32]) -> Result<()> {
    let mut steps = steps.to_vec();
    steps.sort_unstable();
    let [first, second, _, ..] = steps[..] else { return Ok(()) };
    let rise = second - first;
    let rise_evenly = steps.windows(2).all(|pair| pair[1] - pair[0] == rise);
    if !rise_evenly || (first <= 1 && rise == 1) {
        return Ok(());
    }
    Err(Error::new(format!("the steps count {first}, {second} and so on"))
        .fix("number the first square 0 or 1, and the next one more"))
}
