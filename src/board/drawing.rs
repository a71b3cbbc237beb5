//! Shapes that are drawn as text, with `#` for a square and `.` for a hole.

use super::{Board, Shape, Square};
use crate::error::{Error, Result};
use crate::text;

/// The marks of a square, and of a place without one.
pub(crate) const FILLED: [char; 5] = ['#', 'X', 'x', '*', '█'];
const EMPTY: [char; 2] = ['.', ' '];

const HOW_TO_DRAW: &str = "draw each square as # and each hole as a dot, with the top row first";

pub(crate) fn is_drawn(mark: char) -> bool {
    FILLED.contains(&mark) || EMPTY.contains(&mark)
}

/// A comment begins with `#`, as a row of a drawing may. It takes a word to make it one, so that
/// a row with a slip in it is refused and not skipped.
pub(crate) fn is_comment(line: &str) -> bool {
    let is_word =
        |word: &str| word.chars().filter(|&c| c.is_alphanumeric() && !is_drawn(c)).count() > 1;
    let remark = line.trim_start().strip_prefix('#');
    remark.is_some_and(|remark| {
        !remark.trim_start_matches('#').contains('#') && remark.split(' ').any(is_word)
    })
}

/// The rectangle of a drawing whose top row is first, and whether each of its squares is a hole.
/// Blank lines round it and an indent that all its rows share are no part of it.
pub(super) fn read(drawing: &str) -> Result<(Board, Vec<bool>)> {
    let lines = (1u64..).zip(drawing.lines().map(str::trim_end));
    let lines = lines.filter(|(_, line)| !is_comment(line));
    let mut lines: Vec<(u64, &str)> = lines.skip_while(|(_, row)| row.is_empty()).collect();
    while lines.pop_if(|(_, row)| row.is_empty()).is_some() {}
    let indent = |row: &str| row.len() - row.trim_start_matches([' ', '\t']).len();
    let filled = lines.iter().filter(|(_, row)| !row.is_empty());
    let Some(shared) = filled.map(|(_, row)| indent(row)).min() else {
        return Err(Error::new("the shape is empty").fix(HOW_TO_DRAW));
    };
    let rows = lines.iter().map(|&(line, row)| marks(line, row.get(shared..).unwrap_or_default()));
    let rows: Vec<Vec<bool>> = rows.collect::<Result<_>>()?;
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let is_spaced =
        |(_, row): &(u64, &str)| row.chars().skip(shared + 1).step_by(2).all(|c| c == ' ');
    if width > 1 && lines.iter().all(is_spaced) {
        return Err(Error::new("every other column of the shape is spaces, which would be holes")
            .fix("remove the spaces, or draw those holes as dots"));
    }
    let board = Board::new([width as u64, rows.len() as u64, 1], Shape::Rectangle)?;
    super::graph::require_modest(board)?;
    // A row may leave out the holes at its right.
    let is_hole =
        |Square { x, y, .. }| rows[rows.len() - y as usize].get(x as usize - 1) != Some(&true);
    Ok((board, board.squares().map(is_hole).collect()))
}

/// Whether each mark of a row is a square.
fn marks(line: u64, row: &str) -> Result<Vec<bool>> {
    if row.is_empty() {
        return Err(Error::new(format!("line {line} of the shape is blank"))
            .fix("remove it, or draw a row of holes as dots"));
    }
    if let Some(stray) = row.chars().find(|&mark| !is_drawn(mark)) {
        let stray = text::excerpt(&stray.escape_debug().to_string());
        return Err(Error::new(format!("line {line} of the shape has `{stray}`")).fix(format!(
            "{HOW_TO_DRAW}; a list of edges belongs in a file whose name ends in .edges"
        )));
    }
    Ok(row.chars().map(|mark| FILLED.contains(&mark)).collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::board::{Graph, Square};

    #[test]
    fn a_drawing_keeps_its_rectangle_and_has_its_top_row_first() {
        for drawing in ["\n    ..#.\n    ##  \n    ....\n\n", "# my shape\n  X\n█*\n....\n"] {
            let shape = Graph::of_drawing("shape", drawing).unwrap();
            assert_eq!(shape.frame().to_string(), "4x3");
            let squares = [Square::new(1, 2), Square::new(2, 2), Square::new(3, 3)];
            assert_eq!(Vec::from_iter(shape.squares()), squares);
            assert_eq!((shape.corner(), shape.square_count()), (squares[0], 3));
        }
    }

    #[test]
    fn a_faulty_drawing_is_named_with_its_line() {
        for (drawing, cause) in [
            ("##\n#o", "line 2 of the shape has `o`"),
            ("# # #\n# . #", "every other column"),
            ("##\n\n##", "line 2 of the shape is blank"),
            ("..\n..", "no square"),
            (" \n", "empty"),
        ] {
            let message = Graph::of_drawing("shape", drawing).unwrap_err().to_string();
            assert!(message.contains(cause), "{drawing:?}: {message}");
        }
    }

    proptest! {
        #[test]
        fn any_text_is_refused_or_has_a_square_for_each_mark(drawing in "[#. \t\n█]{0,12}") {
            if let Ok(shape) = Graph::of_drawing("shape", &drawing) {
                prop_assert_eq!(shape.square_count(), drawing.matches(['#', '█']).count());
            }
        }
    }
}
