//! Shapes that are drawn as text, with `#` for a square and `.` for a hole.

use knightlab_base::{Error, Result, text};

use super::{Board, Shape, Square};

/// The marks of a square.
pub(crate) const FILLED: [char; 5] = ['#', 'X', 'x', '*', '█'];

/// The marks of a hole.
const EMPTY: [char; 2] = ['.', ' '];

/// These mark squares too, but only in a drawing with no other mark for a square: beside `#` they
/// may be holes.
const ROUND: [char; 3] = ['0', 'O', 'o'];

/// How many lines are looked at to tell a drawing from a list of edges.
const SAMPLE_LINES: usize = 1000;

const HOW_TO_DRAW: &str = "draw each square as # and each hole as a dot, with the top row first";

/// Whether a character stands for a square or a hole in every drawing.
pub(crate) fn is_drawn(mark: char) -> bool {
    FILLED.contains(&mark) || EMPTY.contains(&mark)
}

/// Whether a line is a comment. A row may begin with `#` too, so a comment must hold a word. A row
/// with a typing mistake in it is then refused, and not skipped.
pub(crate) fn is_comment(line: &str) -> bool {
    let Some(remark) = line.trim_start().strip_prefix('#') else { return false };
    let is_word = |word: &str| {
        word.chars().filter(|&letter| letter.is_alphanumeric() && !is_drawn(letter)).count() > 1
    };
    !remark.trim_start_matches('#').contains('#') && remark.split(' ').any(is_word)
}

/// Whether a text is meant as a drawing, though it may have mistakes, and not as a list of edges.
pub(crate) fn is_drawing(text: &str) -> bool {
    // Matrix Market begins with %, and most lines of its arrays are a lone 0, which is a mark.
    if text.trim_start().starts_with('%') {
        return false;
    }
    // A line that begins with # shows nothing: it may be a drawing's row or a list's comment.
    let lines =
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let is_mark = |mark: char| is_drawn(mark) || ROUND.contains(&mark) || mark == '\t';
    let is_row = |line: &&str| line.starts_with('.') || line.chars().all(is_mark);
    let (rows, others): (Vec<&str>, Vec<&str>) = lines.take(SAMPLE_LINES).partition(is_row);
    rows.len() >= others.len()
}

/// One row of a drawing.
struct DrawnRow<'a> {
    /// The number of its line, from 1.
    line: u64,
    marks: &'a str,
}

/// The rectangle of a drawing whose top row is first, and whether each of its squares is a hole.
pub(super) fn read(drawing: &str) -> Result<(Board, Vec<bool>)> {
    let rows = rows_of(drawing)?;
    let round_mark = round_mark(&rows);
    let spacing = cell_spacing(&rows)?;
    let mut is_square = Vec::new();
    for row in &rows {
        is_square.push(row.cells(round_mark, spacing)?);
    }

    let width = is_square.iter().map(Vec::len).max().unwrap_or(0);
    let height = is_square.len();
    let board = Board::new([width as u64, height as u64, 1], Shape::Rectangle)?;
    super::graph::require_size_for_any_graph(board)?;

    // A row may leave out the holes at its right.
    let is_hole =
        |Square { x, y, .. }| is_square[height - y as usize].get(x as usize - 1) != Some(&true);
    Ok((board, board.squares().map(is_hole).collect()))
}

/// A drawing's rows, without comments, the blank lines around it, or an indent that they all share.
fn rows_of(drawing: &str) -> Result<Vec<DrawnRow<'_>>> {
    let mut rows: Vec<DrawnRow<'_>> = (1..)
        .zip(drawing.lines())
        .map(|(line, marks)| DrawnRow { line, marks: marks.trim_end() })
        .filter(|row| !is_comment(row.marks))
        .skip_while(|row| row.marks.is_empty())
        .collect();
    while rows.last().is_some_and(|row| row.marks.is_empty()) {
        rows.pop();
    }

    let indents = rows.iter().filter(|row| !row.marks.is_empty()).map(DrawnRow::indent);
    let Some(shared_indent) = indents.min() else {
        return Err(Error::new("the shape is empty").fix(HOW_TO_DRAW));
    };
    for row in &mut rows {
        row.marks = row.marks.get(shared_indent..).unwrap_or_default();
    }
    Ok(rows)
}

/// The first of the [`ROUND`] marks in a drawing, if it has none of the [`FILLED`] ones.
fn round_mark(rows: &[DrawnRow<'_>]) -> Option<char> {
    if rows.iter().any(|row| row.marks.contains(FILLED)) {
        return None;
    }
    rows.iter().flat_map(|row| row.marks.chars()).find(|mark| ROUND.contains(mark))
}

/// How many characters there are from one cell to the next: 2 in `# . #`, and 1 in `#.#`.
fn cell_spacing(rows: &[DrawnRow<'_>]) -> Result<usize> {
    let common = rows.iter().flat_map(DrawnRow::marked_columns).fold(0, greatest_common_divisor);
    let has_dots = rows.iter().any(|row| row.marks.contains('.'));
    let has_gaps = rows.iter().any(|row| row.marks.trim_start().contains(' '));
    match common {
        2 => Ok(2),
        // Where dots are the holes, spaces only set the cells apart.
        3.. if has_dots => Ok(common),
        1 if has_dots && has_gaps && rows.iter().all(DrawnRow::has_marks_apart) => {
            Err(Error::new("the cells of the shape have spaces between them, and do not line up")
                .fix("line them up in columns, or remove the spaces"))
        }
        _ => Ok(1),
    }
}

fn greatest_common_divisor(one: usize, other: usize) -> usize {
    if other == 0 { one } else { greatest_common_divisor(other, one % other) }
}

impl DrawnRow<'_> {
    fn indent(&self) -> usize {
        self.marks.len() - self.marks.trim_start_matches([' ', '\t']).len()
    }

    /// The columns, from 0, that hold anything but a space.
    fn marked_columns(&self) -> impl Iterator<Item = usize> {
        self.marks.chars().enumerate().filter(|&(_, mark)| mark != ' ').map(|(column, _)| column)
    }

    /// Whether there is a space between every two marks.
    fn has_marks_apart(&self) -> bool {
        let mut pairs = self.marked_columns().zip(self.marked_columns().skip(1));
        pairs.all(|(left, right)| left + 1 < right)
    }

    /// Whether each cell is a square, and not a hole.
    fn cells(&self, round_mark: Option<char>, spacing: usize) -> Result<Vec<bool>> {
        let DrawnRow { line, marks } = *self;
        if marks.is_empty() {
            return Err(Error::new(format!("line {line} of the shape is blank"))
                .fix("remove it, or draw a row of holes as dots"));
        }
        if let Some(stray) = marks.chars().find(|&mark| !is_drawn(mark) && Some(mark) != round_mark)
        {
            let stray = text::excerpt(&stray.escape_debug().to_string());
            let cause = format!("line {line} of the shape has `{stray}`");
            return Err(Error::new(cause).fix(HOW_TO_DRAW));
        }
        Ok(marks.chars().step_by(spacing).map(|mark| !EMPTY.contains(&mark)).collect())
    }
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
            assert_eq!(shape.squares().collect::<Vec<_>>(), squares);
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
