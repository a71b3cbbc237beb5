//! What was found in a text: rows of numbers and squares, and what was passed over.

use std::ops::Range;

use knightlab_base::Error;

use super::token;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SheetCell {
    Number(u32),
    /// A square that is not visited.
    Blank,
    Hole,
    /// In chess notation.
    Square(u8, u32),
}

/// What parts a row from the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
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

#[derive(Clone, Debug)]
pub(super) struct SheetRow {
    pub gap: Gap,
    /// Whether words stand between it and the row before.
    pub follows_words: bool,
    /// Whether those words are on its own line, as in `Start: (0, 0)`.
    pub has_caption: bool,
    /// A single letter at its left or right end, which may be a label.
    pub letter: Option<u8>,
    pub line: u32,
    pub cells: Range<u32>,
}

/// Text that was taken for a title, a note or a comment.
pub(super) struct Ignored {
    pub line: u32,
    /// Its first word that is not a number or a square.
    pub word: String,
    /// How many words and numbers it has.
    pub length: usize,
    pub is_comment: bool,
    /// Whether it looks more like a row with a slip in it than like a sentence.
    pub is_like_row: bool,
}

/// One or more rows, none of them empty.
#[derive(Default)]
pub(super) struct Sheet<'a> {
    pub origin: &'a str,
    pub text: &'a str,
    pub cells: Vec<SheetCell>,
    pub rows: Vec<SheetRow>,
    pub ignored: Vec<Ignored>,
    /// The first symbol that was passed over inside a row, with its line. Empty for an empty cell.
    pub skipped: Option<(u32, String)>,
    /// Whether squares are written as moves, such as `Nf3`.
    pub names_the_knight: bool,
}

impl Sheet<'_> {
    pub fn place(&self, line: u32) -> String {
        format!("{}:{line}", self.origin)
    }

    pub fn unknown_word(&self, word: &str, line: u32) -> Error {
        Error::new(format!("`{word}` is not a move number or a square"))
            .fix("correct it, or put `# ` before a line that is not part of the tour")
            .at(self.place(line))
    }

    /// The error for the first words among the rows, which one path cannot have.
    pub fn interruption(&self) -> Option<Error> {
        let after = self.rows.iter().skip(1).find(|row| row.follows_words)?;
        let text = self.ignored.iter().rfind(|text| !text.is_comment && text.line <= after.line)?;
        Some(self.unknown_word(&text.word, text.line))
    }

    /// Whether some ignored line has these cells one after another.
    pub fn mentions(&self, wanted: &[SheetCell]) -> bool {
        let is_ignored = |line| {
            self.ignored.binary_search_by_key(&line, |text| text.line).is_ok()
                && self.rows.binary_search_by_key(&line, |row| row.line).is_err()
        };
        (1..).zip(self.text.lines()).filter(|&(line, _)| is_ignored(line)).any(|(_, text)| {
            let cell = |(_, word): (&str, &str)| token::cell(word.trim_end_matches('.'));
            let cells: Vec<SheetCell> = token::words(text).filter_map(cell).collect();
            cells.windows(wanted.len()).any(|cells| cells == wanted)
        })
    }

    /// Drops the likes of `Start: (0, 0)` from among rows of numbers that are all longer.
    pub fn drop_captioned_pairs(&mut self) {
        let lengths = self.rows.iter().filter(|row| !row.has_caption).map(|row| row.cells.len());
        let Some(shortest) = lengths.min().filter(|&length| length >= 3) else { return };
        if self.cells.iter().any(|cell| matches!(cell, SheetCell::Square(..))) {
            return;
        }
        let mut follows_dropped = false;
        self.rows.retain_mut(|row| {
            row.follows_words |= follows_dropped;
            follows_dropped = row.has_caption && row.cells.len() < shortest.min(4);
            !follows_dropped
        });
    }
}
