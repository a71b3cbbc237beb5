//! Writing a path as a grid, a table or a list. Nothing is held in memory as text.

use std::io::{self, Write};

use knightlab_base::table::Cell;
use knightlab_base::text;

use crate::board::{Graph, Square};
use crate::tour::SquarePath;

/// Chess notation has a letter for this many columns.
const LETTERS: u32 = 26;

/// What a grid shows for a hole.
const HOLE: &str = "--";

/// Enough spaces to pad a cell to the width of any `u32`.
const PADDING: &[u8] = &[b' '; 10];

/// How a path is printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// Each square's move number, in its place on the board.
    Grid,
    /// A table with a row for each step.
    Csv,
    /// One square on each line, in chess notation if the board allows it.
    Moves,
}

impl Notation {
    /// Writes a path. A file's graph has no grid, so there the vertices are listed in its place.
    pub fn write(self, path: &SquarePath, out: &mut impl Write) -> io::Result<()> {
        let has_board = path.graph().piece().is_some();
        match self {
            Notation::Grid if has_board => write_move_numbers(path, out),
            Notation::Csv if has_board => write_table_of_squares(path, out),
            Notation::Moves if has_board => write_squares(path, out),
            Notation::Csv => write_table_of_vertices(path, out),
            Notation::Grid | Notation::Moves => write_vertices(path, out),
        }
    }
}

/// How many coordinates the squares of a path have.
fn axis_count(path: &SquarePath) -> usize {
    if path.frame().depth() > 1 { 3 } else { 2 }
}

fn write_move_numbers(path: &SquarePath, out: &mut impl Write) -> io::Result<()> {
    let board = path.frame();
    let numbers = path.numbering();
    let number = |square| match numbers[board.index(square)] {
        0 => None,
        number => Some(number),
    };
    write_grid(path.graph(), path.len().to_string().len(), number, out)
}

fn write_table_of_squares(path: &SquarePath, out: &mut impl Write) -> io::Result<()> {
    let columns = 1 + axis_count(path);
    writeln!(out, "{}", ["step", "x", "y", "z"][..columns].join(","))?;
    for (step, Square { x, y, z }) in (1..).zip(path.squares()) {
        write_line(&[step, x, y, z][..columns], out)?;
    }
    Ok(())
}

fn write_squares(path: &SquarePath, out: &mut impl Write) -> io::Result<()> {
    let axes = axis_count(path);
    let has_letters = axes == 2 && path.frame().width() <= LETTERS;
    for Square { x, y, z } in path.squares() {
        if has_letters {
            out.write_all(&[b'a' + (x - 1) as u8])?;
            write_line(&[y], out)?;
        } else {
            write_line(&[x, y, z][..axes], out)?;
        }
    }
    Ok(())
}

fn write_vertices(path: &SquarePath, out: &mut impl Write) -> io::Result<()> {
    for square in path.squares() {
        let name = path.graph().vertex_name(square).unwrap_or_default();
        let printable = text::replace(&name, |_| None);
        writeln!(out, "{printable}")?;
    }
    Ok(())
}

fn write_table_of_vertices(path: &SquarePath, out: &mut impl Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(["step", "x", "y", "vertex"])?;
    for (step, square) in (1u32..).zip(path.squares()) {
        let mut vertex = String::new();
        path.graph().vertex_name(square).unwrap_or_default().spell(&mut vertex);
        table.write_record([
            step.to_string(),
            square.x.to_string(),
            square.y.to_string(),
            vertex,
        ])?;
    }
    table.flush()
}

/// Writes a line of numbers with commas between them. A tour may have millions of lines, so this
/// avoids the cost of `write!`.
fn write_line(numbers: &[u32], out: &mut impl Write) -> io::Result<()> {
    for (count, &number) in (1..).zip(numbers) {
        out.write_all(itoa::Buffer::new().format(number).as_bytes())?;
        out.write_all(if count < numbers.len() { b"," } else { b"\n" })?;
    }
    Ok(())
}

/// Writes a `number` of at most this many `digits` for each square, with the top row first. A
/// square without one is a dot, and a hole is `--`.
pub fn write_grid(
    graph: &Graph,
    digits: usize,
    number: impl Fn(Square) -> Option<u32>,
    out: &mut impl Write,
) -> io::Result<()> {
    let board = graph.frame();
    let cell_width = if graph.whole_board().is_some() { digits } else { digits.max(HOLE.len()) };
    let mut buffer = itoa::Buffer::new();
    for z in 1..=board.depth() {
        if z > 1 {
            writeln!(out)?;
        }
        if board.depth() > 1 {
            writeln!(out, "z = {z}")?;
        }
        for y in (1..=board.height()).rev() {
            for x in 1..=board.width() {
                let square = Square { x, y, z };
                let cell = if graph.is_hole(graph.index(square)) {
                    HOLE
                } else if let Some(number) = number(square) {
                    buffer.format(number)
                } else {
                    "."
                };
                out.write_all(&PADDING[..cell_width - cell.len()])?;
                out.write_all(cell.as_bytes())?;
                out.write_all(if x < board.width() { b" " } else { b"\n" })?;
            }
        }
    }
    Ok(())
}
