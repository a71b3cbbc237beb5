//! Writing a path out, a piece at a time.

use std::io::{self, Write};

use knightlab_base::table::Cell;
use knightlab_base::text;

use crate::board::{Graph, Square};
use crate::tour::SquarePath;

/// How a path is printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Grid,
    Csv,
    Moves,
}

impl Notation {
    pub fn write(self, path: &SquarePath, out: &mut impl Write) -> io::Result<()> {
        let graph = path.graph();
        let board = path.frame();
        if graph.piece().is_none() {
            return self.write_vertices(path, out);
        }
        let axes = if board.depth() > 1 { 3 } else { 2 };
        let mut squares = path.squares();
        match self {
            Notation::Grid => {
                let numbers = path.numbering();
                let digits = path.len().to_string().len();
                let number = |square| Some(numbers[board.index(square)]).filter(|&n| n > 0);
                write_grid(graph, digits, number, out)
            }
            Notation::Csv => {
                writeln!(out, "step,{}", ["x", "y", "z"][..axes].join(","))?;
                let mut rows = (1..).zip(squares);
                rows.try_for_each(|(step, Square { x, y, z })| line(&[step, x, y, z][..=axes], out))
            }
            Notation::Moves if axes == 2 && board.width() <= 26 => squares.try_for_each(|square| {
                out.write_all(&[b'a' + (square.x - 1) as u8])?;
                line(&[square.y], out)
            }),
            Notation::Moves => {
                squares.try_for_each(|Square { x, y, z }| line(&[x, y, z][..axes], out))
            }
        }
    }

    /// A file's graph has no grid, so its vertices are listed by their names.
    fn write_vertices(self, path: &SquarePath, out: &mut impl Write) -> io::Result<()> {
        let name = |square| path.graph().vertex_name(square).unwrap_or_default();
        if self != Notation::Csv {
            return path.squares().try_for_each(|square| {
                writeln!(out, "{}", text::replace(&name(square), |_| None))
            });
        }
        let mut csv = csv::Writer::from_writer(out);
        csv.write_record(["step", "x", "y", "vertex"])?;
        for (step, square) in (1u32..).zip(path.squares()) {
            let mut vertex = String::new();
            name(square).spell(&mut vertex);
            csv.write_record([
                step.to_string(),
                square.x.to_string(),
                square.y.to_string(),
                vertex,
            ])?;
        }
        csv.flush()
    }
}

fn line(numbers: &[u32], out: &mut impl Write) -> io::Result<()> {
    for (count, &number) in (1..).zip(numbers) {
        out.write_all(itoa::Buffer::new().format(number).as_bytes())?;
        out.write_all(if count < numbers.len() { b"," } else { b"\n" })?;
    }
    Ok(())
}

/// A number of at most this many `digits` for each square, or a dot, with the top row first.
/// A hole is `--`.
pub fn write_grid(
    graph: &Graph,
    digits: usize,
    number: impl Fn(Square) -> Option<u32>,
    out: &mut impl Write,
) -> io::Result<()> {
    let board = graph.frame();
    let digits = if graph.whole_board().is_some() { digits } else { digits.max(2) };
    for z in 1..=board.depth() {
        if board.depth() > 1 {
            writeln!(out, "{}z = {z}", if z > 1 { "\n" } else { "" })?;
        }
        for y in (1..=board.height()).rev() {
            for x in 1..=board.width() {
                let mut buffer = itoa::Buffer::new();
                let cell = match (Square { x, y, z }) {
                    hole if graph.is_hole(graph.index(hole)) => "--",
                    square => number(square).map_or(".", |number| buffer.format(number)),
                };
                out.write_all(&[b' '; 10][..digits - cell.len()])?;
                out.write_all(cell.as_bytes())?;
                out.write_all(if x < board.width() { b" " } else { b"\n" })?;
            }
        }
    }
    Ok(())
}
