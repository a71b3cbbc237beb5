//! A square and its spellings.

use std::fmt;
use std::str::FromStr;

use knightlab_base::{Error, Result, text};

/// A square, counted from 1 at the bottom left. It parses from `x,y`, `x,y,z` or `a1`.
///
/// ```
/// # use knightlab_graphs as knightlab;
/// let square: knightlab::Square = "b3".parse()?;
/// assert_eq!(square, knightlab::Square::new(2, 3));
/// assert_eq!(square.to_string(), "2,3");
/// # Ok::<(), knightlab::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    /// The column.
    pub x: u32,
    /// The row.
    pub y: u32,
    /// The layer: 1 unless the board is a box.
    pub z: u32,
}

impl Square {
    /// The bottom left corner, `1,1`.
    pub const CORNER: Square = Square::new(1, 1);

    /// A square of a flat board, or of a box's first layer.
    pub const fn new(x: u32, y: u32) -> Square {
        Square { x, y, z: 1 }
    }

    /// Whether it has the colour of 1,1 on a chessboard.
    pub(crate) fn has_corner_colour(self) -> bool {
        // This tests whether x + y + z is odd, as it is for 1,1,1.
        (self.x ^ self.y ^ self.z) & 1 == 1
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)?;
        if self.z != 1 {
            write!(f, ",{}", self.z)?;
        }
        Ok(())
    }
}

impl FromStr for Square {
    type Err = Error;

    fn from_str(spelling: &str) -> Result<Square> {
        let plain =
            spelling.trim().trim_start_matches('(').trim_end_matches(')').to_ascii_lowercase();
        let shown = text::excerpt(spelling);
        let Some([x, y, z]) = chess_notation(&plain).or_else(|| coordinates(&plain)) else {
            return Err(Error::new(format!("`{shown}` is not a square"))
                .fix("write x,y counted from 1, as in 2,3, or chess notation, as in b3"));
        };
        if [x, y, z].contains(&0) {
            return Err(Error::new(format!("the square `{shown}` has a coordinate of 0"))
                .fix("squares are counted from 1: the bottom left corner is 1,1"));
        }
        Ok(Square { x, y, z })
    }
}

/// Reads `x,y` or `x,y,z`.
fn coordinates(spelling: &str) -> Option<[u32; 3]> {
    let numbers: Option<Vec<u32>> =
        spelling.split(',').map(|part| part.trim().parse().ok()).collect();
    match numbers?[..] {
        [x, y] => Some([x, y, 1]),
        [x, y, z] => Some([x, y, z]),
        _ => None,
    }
}

/// Reads a small letter for the column and a number for the row, as in `b3`.
fn chess_notation(spelling: &str) -> Option<[u32; 3]> {
    let file = spelling.bytes().next().filter(u8::is_ascii_lowercase)?;
    Some([u32::from(file - b'a') + 1, spelling[1..].parse().ok()?, 1])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_square_has_several_spellings() {
        for spelling in ["2,3", " (2, 3) ", "b3", "B3", "2,3,1"] {
            assert_eq!(spelling.parse(), Ok(Square::new(2, 3)), "{spelling}");
        }
    }

    #[test]
    fn a_square_counted_from_zero_is_refused() {
        for spelling in ["0,0", "a0", "1,1,0"] {
            assert!(spelling.parse::<Square>().unwrap_err().to_string().contains("counted from 1"));
        }
    }

    proptest! {
        #[test]
        fn whatever_parses_reads_back(spelling in "[a-cé0-9, ()-]{0,7}") {
            if let Ok(square) = spelling.parse::<Square>() {
                prop_assert_eq!(square.to_string().parse(), Ok(square));
            }
        }
    }
}
