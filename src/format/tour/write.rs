//! Writing a path out, a piece at a time.

use std::io::{self, Write};

use crate::board::{Board, Square};
use crate::tour::KnightPath;

/// How a path is printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notation {
    Grid,
    Csv,
    Moves,
}

impl Notation {
    pub fn write(self, path: &KnightPath, out: &mut impl Write) -> io::Result<()> {
        let board = path.board();
        let axes = if board.depth() > 1 { 3 } else { 2 };
        let mut squares = path.squares();
        match self {
            Notation::Grid => {
                let (numbers, digits) = (path.numbering(), path.len().to_string().len());
                let number = |square| Some(numbers[board.index(square)]).filter(|&n| n > 0);
                write_grid(board, digits, number, out)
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
}

fn line(numbers: &[u32], out: &mut impl Write) -> io::Result<()> {
    for (count, &number) in (1..).zip(numbers) {
        out.write_all(itoa::Buffer::new().format(number).as_bytes())?;
        out.write_all(if count < numbers.len() { b"," } else { b"\n" })?;
    }
    Ok(())
}

/// A number of at most this many `digits` for each square, or a dot, with the top row first.
pub(crate) fn write_grid(
    board: Board,
    digits: usize,
    number: impl Fn(Square) -> Option<u32>,
    out: &mut impl Write,
) -> io::Result<()> {
    for z in 1..=board.depth() {
        if board.depth() > 1 {
            writeln!(out, "{}z = {z}", if z > 1 { "\n" } else { "" })?;
        }
        for y in (1..=board.height()).rev() {
            for x in 1..=board.width() {
                let mut buffer = itoa::Buffer::new();
                let cell = number(Square { x, y, z }).map_or(".", |number| buffer.format(number));
                out.write_all(&[b' '; 10][..digits - cell.len()])?;
                out.write_all(cell.as_bytes())?;
                out.write_all(if x < board.width() { b" " } else { b"\n" })?;
            }
        }
    }
    Ok(())
}
