//! Finding the rows of numbers and squares in free text, whatever stands between and around them.
//!
//! `token` cuts a line into words, and `scanned` holds what was found. `holes` prepares a text
//! whose marks are to be read as holes.
//!
//! A *cell* is one entry of a grid or a list: a number, a square, a blank or a hole. A *rule* is a
//! line that is ruled across a table.

pub(super) mod holes;
mod scanned;
mod token;

use knightlab_base::{Error, Result, text};
use scanned::IgnoredText;
pub(super) use scanned::{Gap, ScannedCell, ScannedRow, ScannedText, SkippedSymbol};

const OPENERS: [char; 3] = ['[', '(', '{'];
const CLOSERS: [char; 3] = [']', ')', '}'];

/// The most titles and notes. Each is remembered, so a long file of prose could fill the memory.
const MAX_IGNORED: usize = 2_000_000;

/// A letter at the end of a row can be its label only if the row has this many cells.
const FEWEST_LABELLED_CELLS: usize = 3;

/// With more cells than this for each word, the words of a row are mistakes and not a title.
const MOST_CELLS_PER_WORD: usize = 3;

/// The rows of a text, of which there must be one. `origin` names the text in messages.
pub(super) fn scan<'a>(origin: &'a str, text: &'a str) -> Result<ScannedText<'a>> {
    let scanned = ScannedText { origin, text, ..ScannedText::default() };
    let mut scanner = Scanner { scanned, ..Scanner::default() };
    for line in text.lines() {
        scanner.read_line(line)?;
    }
    scanner.end_row()?;

    let mut scanned = scanner.scanned;
    if scanned.rows.is_empty() {
        return Err(no_tour());
    }
    scanned.drop_captioned_pairs();
    Ok(scanned)
}

pub(super) fn no_tour() -> Error {
    Error::new("there is no tour here")
        .fix("give a grid of move numbers, a list of squares, or the columns step, x and y")
}

/// Whether a line, without its indent, is a comment.
pub(super) fn is_comment(line: &str) -> bool {
    ["# ", "% ", "//"].iter().any(|mark| line.starts_with(mark))
}

/// The words in a row that are neither numbers nor squares.
#[derive(Default)]
struct OtherWords {
    first: String,
    count: usize,
    /// How many are longer than one character, and have a digit.
    with_digits: usize,
    /// How many have several letters and no digit, which a typing mistake does not give.
    plain: usize,
    /// A single letter before all else.
    leading: Option<u8>,
    /// The latest other single letter.
    latest_letter: Option<u8>,
    /// How many cells the text had when that letter was read.
    cells_before_letter: usize,
}

/// A row that was ignored because it has words.
#[derive(Clone, Copy)]
struct WordyRow {
    /// The row's index among the ignored texts.
    index: usize,
    /// Whether it has more cells than words.
    is_mostly_cells: bool,
}

/// A scan that is under way.
#[derive(Default)]
struct Scanner<'a> {
    scanned: ScannedText<'a>,
    /// The number of the current line, from 1.
    line: u32,
    /// What has been seen since the last row.
    gap: Gap,
    /// Where the current row begins among the cells.
    row_start: usize,
    /// The words of the current row.
    words: OtherWords,
    open_brackets: usize,
    /// How many cells the text had at the latest bracket.
    cells_at_bracket: usize,
    /// The closing brackets since the last cell.
    closers_since_cell: usize,
    /// How many lines with bars or rules stand directly above.
    table_lines: usize,
    /// The latest row with words, if there has been none without since.
    wordy_row: Option<WordyRow>,
}

impl Scanner<'_> {
    fn cell_count(&self) -> usize {
        self.scanned.cells.len()
    }

    fn read_line(&mut self, line: &str) -> Result<()> {
        self.line += 1;
        let line = token::with_plain_numbers(line.trim());
        let has_bars = line.contains('|');
        let is_under_heading = has_bars && self.table_lines == 1;
        if token::is_rule(&line, is_under_heading) {
            // Whatever stands above, the line after a rule is not the one under a heading.
            self.table_lines = 2;
            return Ok(());
        }
        self.table_lines = if has_bars { self.table_lines + 1 } else { 0 };

        if is_comment(&line) {
            return self.read_comment(&line);
        }
        if line.is_empty() {
            self.gap = self.gap.max(Gap::Line);
        }

        // What comes before the `=` in `int board[8][8] = {` is a name.
        let content = match line.split_once('=') {
            Some((_, value)) if value.contains(OPENERS) => value,
            _ => &line,
        };
        let cells_before = self.cell_count();
        let ignored_before = self.scanned.ignored.len();
        self.read_rows(content)?;

        let has_only_cells =
            self.cell_count() > cells_before && self.scanned.ignored.len() == ignored_before;
        if has_only_cells
            && self.scanned.skipped.is_none()
            && let Some(symbol) = token::skipped(content)
        {
            self.scanned.skipped =
                Some(SkippedSymbol { line: self.line, symbol: text::excerpt(symbol) });
        }
        Ok(())
    }

    fn read_comment(&mut self, line: &str) -> Result<()> {
        self.gap = self.gap.max(Gap::Comment);
        self.ignore(IgnoredText {
            line: self.line,
            word: line[..1].into(),
            length: line.split_whitespace().count(),
            is_comment: true,
            // A grid may mark a hole in its first column with `#`.
            is_like_row: !line.contains(char::is_alphabetic),
        })
    }

    fn ignore(&mut self, text: IgnoredText) -> Result<()> {
        if self.scanned.ignored.len() == MAX_IGNORED {
            return Err(self.scanned.unknown_word(&text.word, text.line));
        }
        self.scanned.ignored.push(text);
        Ok(())
    }

    /// Reads a line's content, in which brackets may end rows.
    fn read_rows(&mut self, content: &str) -> Result<()> {
        let is_bracket = |mark| OPENERS.contains(&mark) || CLOSERS.contains(&mark);
        for stretch in content.split_inclusive(is_bracket) {
            self.read_stretch(stretch)?;
            let opens = stretch.ends_with(OPENERS);
            let closes = stretch.ends_with(CLOSERS);
            // Brackets around a single number only frame it.
            let closes_a_row = closes && self.cell_count() > self.cells_at_bracket + 1;
            if closes_a_row || self.words.count > 0 {
                self.end_row()?;
            }

            if opens {
                self.open_brackets += 1;
                self.cells_at_bracket = self.cell_count();
            } else if closes {
                self.open_brackets = self.open_brackets.saturating_sub(1);
                self.cells_at_bracket = self.cell_count();
                self.closers_since_cell += 1;
            }
            if self.closers_since_cell > 1 {
                self.gap = self.gap.max(Gap::Brackets);
            }
        }
        // Inside nested brackets a row may run over several lines.
        if self.open_brackets < 2 {
            self.end_row()?;
        }
        Ok(())
    }

    /// Reads text that has no bracket, except perhaps at its end.
    fn read_stretch(&mut self, stretch: &str) -> Result<()> {
        let between_rows = row_separator(stretch);
        for (before, word) in token::words(stretch) {
            if between_rows.is_some_and(|separator| separator == CellSeparator::of(before)) {
                self.end_row()?;
            }
            self.read_word(word);
        }
        Ok(())
    }

    fn read_word(&mut self, word: &str) {
        let is_square = |part| token::cell(part).and_then(ScannedCell::square).is_some();
        if let Some(cell) = token::cell(word) {
            self.scanned.cells.push(cell);
        } else if word.split('-').all(is_square) {
            // These are squares that are joined by hyphens, as in `a1-b3`.
            self.scanned.cells.extend(word.split('-').filter_map(token::cell));
        } else {
            self.note_other_word(word);
            return;
        }
        self.scanned.names_the_knight |= matches!(word.as_bytes(), [b'N', b'a'..=b'z', ..]);
        self.closers_since_cell = 0;
    }

    fn note_other_word(&mut self, word: &str) {
        let cells = self.cell_count();
        let words = &mut self.words;
        if words.count == 0 {
            words.first = text::excerpt(word);
        }
        match *word.as_bytes() {
            [letter] if words.count == 0 && cells == self.row_start => words.leading = Some(letter),
            [letter] => {
                words.latest_letter = Some(letter);
                words.cells_before_letter = cells;
            }
            _ if word.contains(|mark: char| mark.is_ascii_digit()) => words.with_digits += 1,
            _ => words.plain += 1,
        }
        words.count += 1;
    }

    /// Keeps the cells since the last row as a row, or ignores them if they are among words.
    fn end_row(&mut self) -> Result<()> {
        let words = std::mem::take(&mut self.words);
        let row_end = self.cell_count();
        let cells = row_end - self.row_start;
        let trailing =
            if words.cells_before_letter == row_end { words.latest_letter } else { None };
        let end_letters = usize::from(words.leading.is_some()) + usize::from(trailing.is_some());
        let may_be_labels = cells >= FEWEST_LABELLED_CELLS && words.count <= end_letters;
        if words.count > 0 && !may_be_labels {
            self.scanned.cells.truncate(self.row_start);
            return self.ignore_wordy_row(words, cells);
        }
        if cells == 0 {
            return Ok(());
        }

        let wordy_row = self.wordy_row.take();
        let mut has_caption = false;
        if let Some(WordyRow { index, is_mostly_cells }) = wordy_row {
            let ignored = &self.scanned.ignored[index];
            // What seemed a title is the true first row, with a mistake in it, if it is as long.
            if self.scanned.rows.is_empty() && is_mostly_cells && ignored.length == cells {
                return Err(self.scanned.unknown_word(&ignored.word, ignored.line));
            }
            has_caption = ignored.line == self.line;
        }
        self.scanned.rows.push(ScannedRow {
            gap: std::mem::take(&mut self.gap),
            follows_words: wordy_row.is_some(),
            has_caption,
            letter: words.leading.or(trailing),
            line: self.line,
            cells: self.row_start as u32..row_end as u32,
        });
        self.row_start = row_end;
        Ok(())
    }

    /// Ignores a row of `words` and some `cells` as a title or a note. If it is otherwise like the
    /// row before, or is nearly all cells, the words are likelier a mistake, and it is refused.
    fn ignore_wordy_row(&mut self, words: OtherWords, cells: usize) -> Result<()> {
        if ["z", "layer", "level"].contains(&words.first.to_lowercase().as_str()) {
            self.gap = Gap::Heading;
            return Ok(());
        }
        let length = cells + words.count;
        let is_mostly_cells = cells > words.count;
        let is_like_previous =
            self.scanned.rows.last().is_some_and(|row| row.cells.len() == length);
        if is_mostly_cells && (is_like_previous || cells > MOST_CELLS_PER_WORD * words.count) {
            return Err(self.scanned.unknown_word(&words.first, self.line));
        }
        self.wordy_row = Some(WordyRow { index: self.scanned.ignored.len(), is_mostly_cells });
        self.ignore(IgnoredText {
            line: self.line,
            length,
            is_comment: false,
            is_like_row: cells + words.with_digits > 0 && 2 * words.plain < length,
            word: words.first,
        })
    }
}

/// What stands between two cells, from the weakest separator to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum CellSeparator {
    Comma,
    /// Spaces, or anything else that has neither of the others.
    Space,
    Semicolon,
}

impl CellSeparator {
    fn of(between: &str) -> CellSeparator {
        if between.contains(';') {
            CellSeparator::Semicolon
        } else if between.contains(',') {
            CellSeparator::Comma
        } else {
            CellSeparator::Space
        }
    }
}

/// The separator that ends rows inside some text, if any does. Where cells are separated in two
/// ways, as in `1 2; 3 4` and `1,1 2,3`, that is the stronger.
fn row_separator(stretch: &str) -> Option<CellSeparator> {
    if !stretch.contains([',', ';']) {
        return None;
    }
    let separators = || token::words(stretch).skip(1).map(|(before, _)| CellSeparator::of(before));
    let strongest = separators().max()?;
    if separators().all(|separator| separator == strongest) {
        return None;
    }
    let is_prose = token::words(stretch).any(|(_, word)| token::cell(word).is_none());
    if is_prose { None } else { Some(strongest) }
}
