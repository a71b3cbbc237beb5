//! What was found in a text: rows of numbers and squares, and what was passed over.

use std::ops::Range;

use knightlab_base::{Error, Result};

use super::token;
use crate::board::Square;

/// One entry of a grid or a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ScannedCell {
    Number(u32),
    /// A square that is not visited.
    Blank,
    Hole,
    /// A square in chess notation. The file `a` is 1.
    Square {
        file: u8,
        rank: u32,
    },
}

impl ScannedCell {
    pub fn number(self) -> Option<u32> {
        match self {
            ScannedCell::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn square(self) -> Option<Square> {
        match self {
            ScannedCell::Square { file, rank } => Some(Square::new(file.into(), rank)),
            _ => None,
        }
    }
}

/// What separates a row from the one before, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gap {
    #[default]
    None,
    Comment,
    /// An empty line.
    Line,
    /// Two closing brackets.
    Brackets,
    /// The heading of a layer, such as `z = 2`.
    Heading,
}

/// A run of cells that belong together, such as a line of a grid or a square's coordinates.
#[derive(Clone, Debug)]
pub(crate) struct ScannedRow {
    pub gap: Gap,
    /// Whether words stand between it and the row before.
    pub follows_words: bool,
    /// Whether those words are on its own line, as in `Start: (0, 0)`.
    pub has_caption: bool,
    /// A single letter at its left or right end, which may be a label.
    pub letter: Option<u8>,
    /// The line on which it ends, from 1.
    pub line: u32,
    /// Where its cells are among the text's.
    pub cells: Range<u32>,
}

/// Text that was taken for a title, a note or a comment.
pub(crate) struct IgnoredText {
    pub line: u32,
    /// The text's first word that is not a number or a square.
    pub word: String,
    /// How many words and numbers it has.
    pub length: usize,
    pub is_comment: bool,
    /// Whether it looks more like a row with a mistake in it than like a sentence.
    pub is_like_row: bool,
}

/// Something that was passed over inside a row, although it stands where a cell might.
pub(crate) struct SkippedSymbol {
    pub line: u32,
    /// Empty for an empty cell.
    pub symbol: String,
}

/// The rows of a text. Once the scan is over there is at least one, and none is empty.
#[derive(Default)]
pub(crate) struct ScannedText<'a> {
    /// What messages call the text.
    pub origin: &'a str,
    pub text: &'a str,
    /// The cells of all the rows, one after another.
    pub cells: Vec<ScannedCell>,
    pub rows: Vec<ScannedRow>,
    pub ignored: Vec<IgnoredText>,
    /// The first symbol that was passed over.
    pub skipped: Option<SkippedSymbol>,
    /// Whether squares are written as moves, such as `Nf3`.
    pub names_the_knight: bool,
}

impl ScannedText<'_> {
    /// A line's place for messages, as `path:line`.
    pub fn place(&self, line: u32) -> String {
        format!("{}:{line}", self.origin)
    }

    /// The error for a word that stands where a cell should.
    pub fn unknown_word(&self, word: &str, line: u32) -> Error {
        Error::new(format!("`{word}` is not a move number or a square"))
            .fix("correct it, or put `# ` before a line that is not part of the tour")
            .at(self.place(line))
    }

    /// The error for a row's letter that is no label.
    pub fn unknown_letter(&self, letter: u8, line: u32) -> Error {
        self.unknown_word(&char::from(letter).to_string(), line)
    }

    /// Refuses a text with words between two rows, which one path cannot have, and names the first.
    pub fn require_no_words_among_rows(&self) -> Result<()> {
        if let Some(row) = self.rows.iter().skip(1).find(|row| row.follows_words)
            && let Some(text) =
                self.ignored.iter().rfind(|text| !text.is_comment && text.line <= row.line)
        {
            return Err(self.unknown_word(&text.word, text.line));
        }
        Ok(())
    }

    /// Whether some line that was ignored whole has these cells one after another.
    pub fn mentions(&self, wanted: &[ScannedCell]) -> bool {
        let is_ignored = |line| {
            self.ignored.binary_search_by_key(&line, |text| text.line).is_ok()
                && self.rows.binary_search_by_key(&line, |row| row.line).is_err()
        };
        (1..).zip(self.text.lines()).filter(|&(line, _)| is_ignored(line)).any(|(_, text)| {
            let cells: Vec<ScannedCell> = token::words(text)
                .filter_map(|(_, word)| token::cell(word.trim_end_matches('.')))
                .collect();
            cells.windows(wanted.len()).any(|run| run == wanted)
        })
    }

    /// Drops rows such as `Start: (0, 0)` from among rows of numbers that are all longer.
    pub(super) fn drop_captioned_pairs(&mut self) {
        /// The cells of `x,y,z`.
        const MOST_COORDINATES: usize = 3;

        let uncaptioned = self.rows.iter().filter(|row| !row.has_caption);
        let shortest = uncaptioned.map(|row| row.cells.len()).min().unwrap_or(0);
        if shortest < MOST_COORDINATES || self.cells.iter().any(|cell| cell.square().is_some()) {
            return;
        }
        let mut follows_dropped = false;
        self.rows.retain_mut(|row| {
            let length = row.cells.len();
            let is_dropped = row.has_caption && length < shortest && length <= MOST_COORDINATES;
            row.follows_words |= follows_dropped;
            follows_dropped = is_dropped;
            !is_dropped
        });
    }
}
