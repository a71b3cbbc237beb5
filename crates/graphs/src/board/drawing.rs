//! Shapes that are drawn as text, with `#` for a square and `.` for a hole.

use knightlab_base::{Error, Result, text};

use super::{Board, Shape, Square};

/// The marks of a square, and of a place without one.
pub(crate) const FILLED: [char; 5] = ['#', 'X', 'x', '*', '█'];
const EMPTY: [char; 2] = ['.', ' '];

/// These mark squares too, but only in a drawing with no other mark for one: beside `#` they may
/// be holes.
const ROUND: [char; 3] = ['0', 'O', 'o'];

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

/// Whether a text is meant as a drawing, though it may have slips, and not as a list of edges.
pub(crate) fn is_drawing(text: &str) -> bool {
    const SAMPLE_LINES: usize = 1000;
    let is_mark = |mark: char| is_drawn(mark) || ROUND.contains(&mark) || mark == '\t';
    // A line that begins with # says nothing: it may be a row of the one or a comment in the other.
    let lines =
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let is_row = |line: &&str| line.starts_with('.') || line.chars().all(is_mark);
    let (rows, others): (Vec<&str>, Vec<&str>) = lines.take(SAMPLE_LINES).partition(is_row);
    // Matrix Market begins with %, and most lines of an array are a lone 0.
    rows.len() >= others.len() && !text.trim_start().starts_with('%')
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
    let lines: Vec<_> = lines
        .into_iter()
        .map(|(line, row)| (line, row.get(shared..).unwrap_or_default()))
        .collect();
    let has_filled = lines.iter().any(|(_, row)| row.contains(FILLED));
    let round = lines.iter().flat_map(|(_, row)| row.chars()).find(|mark| ROUND.contains(mark));
    let round = round.filter(|_| !has_filled);
    let spacing = spacing(lines.iter().map(|&(_, row)| row))?;
    let rows = lines.iter().map(|&(line, row)| marks(line, row, round, spacing));
    let rows: Vec<Vec<bool>> = rows.collect::<Result<_>>()?;
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let board = Board::new([width as u64, rows.len() as u64, 1], Shape::Rectangle)?;
    super::graph::require_modest(board)?;
    // A row may leave out the holes at its right.
    let is_hole =
        |Square { x, y, .. }| rows[rows.len() - y as usize].get(x as usize - 1) != Some(&true);
    Ok((board, board.squares().map(is_hole).collect()))
}

/// How many characters there are from one cell to the next: 2 in `# . #`, and 1 in `#.#`.
fn spacing<'a>(rows: impl Iterator<Item = &'a str> + Clone) -> Result<usize> {
    let columns = |row: &'a str| {
        row.chars().enumerate().filter(|&(_, mark)| mark != ' ').map(|(column, _)| column)
    };
    let common = rows.clone().flat_map(columns).fold(0, greatest_common_divisor);
    let has_dots = rows.clone().any(|row| row.contains('.'));
    let are_apart =
        |row| columns(row).zip(columns(row).skip(1)).all(|(left, right)| left + 1 < right);
    let has_gaps = rows.clone().any(|row| row.trim_start().contains(' '));
    match common {
        2 => Ok(2),
        // Where dots are the holes, spaces only set the cells apart.
        3.. if has_dots => Ok(common),
        1 if has_dots && has_gaps && rows.clone().all(are_apart) => {
            Err(Error::new("the cells of the shape have spaces between them, and do not line up")
                .fix("line them up in columns, or remove the spaces"))
        }
        _ => Ok(1),
    }
}

fn greatest_common_divisor(one: usize, other: usize) -> usize {
    if other == 0 { one } else { greatest_common_divisor(other, one % other) }
}

/// Whether each cell of a row is a square. `round` is the drawing's mark for one, if it has no other.
fn marks(line: u64, row: &str, round: Option<char>, spacing: usize) -> Result<Vec<bool>> {
    if row.is_empty() {
        return Err(Error::new(format!("line {line} of the shape is blank"))
            .fix("remove it, or draw a row of holes as dots"));
    }
    if let Some(stray) = row.chars().find(|&mark| !is_drawn(mark) && Some(mark) != round) {
        let stray = text::excerpt(&stray.escape_debug().to_string());
        return Err(Error::new(format!("line {line} of the shape has `{stray}`")).fix(HOW_TO_DRAW));
    }
    Ok(row.chars().step_by(spacing).map(|mark| !EMPTY.contains(&mark)).collect())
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
    fn cells_may_have_spaces_between_them_and_a_round_mark() {
        let expected = Graph::of_drawing("shape", ".###\n####\n###.").unwrap();
        for drawing in [
            ". 0 0 0\n0 0 0 0\n0 0 0 .",
            "  # # #\n# # # #\n# # #",
            " .  X  X  X\n X  X  X  X\n X  X  X  .",
            "# 100 holes\n.ooo\noooo\nooo.",
        ] {
            assert!(super::is_drawing(drawing), "{drawing}");
            assert_eq!(Graph::of_drawing("shape", drawing), Ok(expected.clone()), "{drawing}");
        }
    }

    #[test]
    fn a_faulty_drawing_is_named_with_its_line() {
        for (drawing, cause) in [
            ("##\n#o", "line 2 of the shape has `o`"),
            ("# # #\n # . #", "do not line up"),
            ("#0#\n###", "line 1 of the shape has `0`"),
            ("0O\n00", "line 1 of the shape has `O`"),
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
