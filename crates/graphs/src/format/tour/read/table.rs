//! A table with the columns `x` and `y`, and perhaps `z`, `step`, `board`, `piece` and `name`.

use std::io::Cursor;

use knightlab_base::table::Reader;
use knightlab_base::{Error, Result, text};
use rustc_hash::FxHashMap;

use super::{Given, Written, doubt, grid, list};
use crate::board::{Board, Piece};

/// How far into the text the header may be.
const HEADER_BYTES: usize = 10_000;

/// Whether a line names two of `step`, `x` and `y`, and not among the letters over a wide grid.
pub(super) fn has_header(text: &str) -> bool {
    text[..text.floor_char_boundary(HEADER_BYTES)].lines().any(|line| {
        let cells = || line.split([',', ';', '\t']).map(|cell| cell.trim().trim_matches('"'));
        let has = |name: &str| cells().any(|cell| cell.eq_ignore_ascii_case(name));
        ["step", "x", "y"].into_iter().filter(|name| has(name)).count() >= 2
            && !(has("v") && has("w"))
    })
}

/// The rows of one path.
#[derive(Default)]
struct PathRows {
    name: Option<String>,
    board: Option<Board>,
    piece: Option<Piece>,
    steps: Vec<u32>,
    squares: Vec<[u32; 3]>,
}

pub(super) fn read(origin: &str, text: String, given: Given<'_>) -> Result<Vec<Written>> {
    let mut table = Reader::new(origin, Cursor::new(text), &["step", "x", "y"])?;
    let x = table.column("x")?;
    let y = table.column("y")?;
    let optional = |name| table.has(name).then(|| table.column(name)).transpose();
    let z = optional("z")?;
    let step = optional("step")?;
    let piece = optional("piece")?;
    let (board, name) = (optional("board")?, optional("name")?.filter(|_| table.has("board")));
    let mut paths = Vec::<PathRows>::new();
    let mut places = FxHashMap::default();
    while let Some(row) = table.next_row()? {
        let name = name.map(|name| row.text(name).to_owned());
        let place = *places.entry(name.clone()).or_insert(paths.len());
        if place == paths.len() {
            let shape = |error: Error| {
                error.fix("give a shape or a graph with --board, for the rows of one tour")
            };
            let board = board
                .filter(|_| given.graph.is_none())
                .map(|board| row.parse(board).map_err(shape));
            let piece = piece
                .filter(|_| given.graph.is_none() && given.piece.is_none())
                .map(|it| row.parse(it));
            paths.push(PathRows {
                name,
                board: board.transpose()?,
                piece: piece.transpose()?,
                ..PathRows::default()
            });
        }
        let path = &mut paths[place];
        path.steps.extend(step.map(|step| row.integer::<u32>(step)).transpose()?);
        path.squares.push([row.integer(x)?, row.integer(y)?, z.map_or(Ok(1), |z| row.integer(z))?]);
    }
    if paths.is_empty() {
        return Err(Error::new("the table has no rows").fix("give it one row for each square"));
    }
    paths.into_iter().map(|rows| rows.written(given)).collect()
}

impl PathRows {
    fn written(mut self, given: Given<'_>) -> Result<Written> {
        let given = Given { piece: given.piece.or(self.piece.as_ref()), ..given };
        let named = self.board.map(|board| given.on(board));
        let given = named.as_ref().map_or(given, Given::from);
        let first = self.steps.first().map_or(1, |&step| step.min(1));
        let order = if self.steps.is_empty() { "as they stand" } else { "by step" };
        let rows = text::counted(self.squares.len() as u64, "row");
        let reading = format!("a table with {rows} of coordinates, in order {order}");
        let has_steps = !self.steps.is_empty();
        let written = if self.steps.iter().zip(first..).all(|(&step, due)| step == due) {
            Written { reading, ..list::listed(self.squares, given, "")? }
        } else {
            let shifted = list::count_from_one(&mut self.squares);
            let graph = &list::graph_of(&self.squares, given)?;
            let squares = self.squares.into_iter().map(list::square);
            doubt::require_one_path(squares.clone().map(|at| graph.index(at) as u32), graph)?;
            if self.steps.len() >= graph.square_count() {
                require_counting(&self.steps)?;
            }
            Written {
                shifted,
                ..grid::numbered(graph, self.steps.into_iter().zip(squares), reading)
            }
        };
        if !written.is_tour() {
            doubt::require_sure(&written.path, given)?;
            if !has_steps {
                doubt::require_mostly_moves(&written.path)?;
            }
        }
        Ok(Written { name: self.name, ..written })
    }
}

/// Refuses steps that count evenly, but from 2 or in tens.
fn require_counting(steps: &[u32]) -> Result<()> {
    let mut steps = steps.to_vec();
    steps.sort_unstable();
    let [first, second, _, ..] = steps[..] else { return Ok(()) };
    let rise = second - first;
    if (first <= 1 && rise == 1) || steps.windows(2).any(|pair| pair[1] - pair[0] != rise) {
        return Ok(());
    }
    Err(Error::new(format!("the steps count {first}, {second} and so on"))
        .fix("number the first square 0 or 1, and the next one more"))
}
