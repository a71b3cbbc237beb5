//! Finding the rows of numbers and squares in free text, whatever stands between and around them.

use knightlab_base::{Error, Result, text};

use super::sheet::{Gap, Ignored, Sheet, SheetCell, SheetRow};
use super::token::{self, cell};

const OPENERS: [char; 3] = ['[', '(', '{'];
const CLOSERS: [char; 3] = [']', ')', '}'];

/// The most titles and notes. Each is remembered, so a long file of prose could fill the memory.
const MAX_IGNORED: usize = 2_000_000;

pub(super) fn scan<'a>(origin: &'a str, text: &'a str) -> Result<Sheet<'a>> {
    let sheet = Sheet { origin, text, ..Sheet::default() };
    let mut scanner = Scanner { sheet, ..Scanner::default() };
    text.lines().try_for_each(|line| scanner.line(line))?;
    scanner.end_row()?;
    let mut sheet = scanner.sheet;
    if sheet.rows.is_empty() {
        return Err(no_tour());
    }
    sheet.drop_captioned_pairs();
    Ok(sheet)
}

pub(super) fn no_tour() -> Error {
    Error::new("there is no tour here")
        .fix("give a grid of move numbers, a list of squares, or the columns step, x and y")
}

/// The words in a row that are neither numbers nor squares.
#[derive(Default)]
struct Words {
    first: String,
    count: usize,
    with_digits: usize,
    /// Those of several letters and no digit, which a slip of the finger does not give.
    plain: usize,
    /// A single letter before all else.
    leading: Option<u8>,
    /// The latest single letter after a cell, and the number of the sheet's cells before it.
    trailing: Option<(u8, usize)>,
}

#[derive(Default)]
struct Scanner<'a> {
    sheet: Sheet<'a>,
    line: u32,
    gap: Gap,
    /// Where the row under way begins among the cells.
    begun: usize,
    words: Words,
    /// The brackets that are open, and the number of cells before the latest bracket.
    depth: usize,
    bracketed: usize,
    /// The closing brackets since the last cell.
    closed: usize,
    /// How many lines with bars or rules stand directly above.
    table_lines: usize,
    /// The latest row with words since the last without: its place in `sheet.ignored`, and its
    /// length if most of it is not words.
    wordy: Option<(usize, Option<usize>)>,
}

impl Scanner<'_> {
    fn line(&mut self, line: &str) -> Result<()> {
        self.line += 1;
        let line = token::respelt(line.trim());
        let has_bars = line.contains('|');
        if token::is_rule(&line, has_bars && self.table_lines == 1) {
            // Whatever stands above, the line after a rule is not the one under a heading.
            self.table_lines = 2;
            return Ok(());
        }
        self.table_lines = if has_bars { self.table_lines + 1 } else { 0 };
        if line.is_empty() {
            self.gap = self.gap.max(Gap::Line);
        } else if ["# ", "% ", "//"].iter().any(|mark| line.starts_with(mark)) {
            return self.comment(&line);
        }
        // What comes before the `=` in `int board[8][8] = {` is a name.
        let assigned = line.split_once('=').filter(|(_, value)| value.contains(OPENERS));
        let line = assigned.map_or(&*line, |(_, value)| value);
        let cells = self.sheet.cells.len();
        let ignored = self.sheet.ignored.len();
        self.rows(line)?;
        let has_only_cells = self.sheet.cells.len() > cells && self.sheet.ignored.len() == ignored;
        if has_only_cells && self.sheet.skipped.is_none() {
            self.sheet.skipped = token::skipped(line).map(|mark| (self.line, text::excerpt(mark)));
        }
        Ok(())
    }

    fn comment(&mut self, line: &str) -> Result<()> {
        self.gap = self.gap.max(Gap::Comment);
        self.ignore(Ignored {
            line: self.line,
            word: line[..1].into(),
            length: line.split_whitespace().count(),
            is_comment: true,
            // A grid may mark a hole in its first column with `#`.
            is_like_row: !line.contains(char::is_alphabetic),
        })
    }

    fn ignore(&mut self, text: Ignored) -> Result<()> {
        if self.sheet.ignored.len() == MAX_IGNORED {
            return Err(self.sheet.unknown_word(&text.word, text.line));
        }
        self.sheet.ignored.push(text);
        Ok(())
    }

    fn rows(&mut self, line: &str) -> Result<()> {
        for stretch in line.split_inclusive(|c| OPENERS.contains(&c) || CLOSERS.contains(&c)) {
            self.stretch(stretch)?;
            let opens = stretch.ends_with(OPENERS);
            let closes = stretch.ends_with(CLOSERS);
            // Brackets round a single number only frame it.
            if self.words.count > 0 || (closes && self.sheet.cells.len() > self.bracketed + 1) {
                self.end_row()?;
            }
            if opens || closes {
                self.depth = if opens { self.depth + 1 } else { self.depth.saturating_sub(1) };
                self.bracketed = self.sheet.cells.len();
            }
            self.closed += usize::from(closes);
            if self.closed > 1 {
                self.gap = self.gap.max(Gap::Brackets);
            }
        }
        // Inside nested brackets a row may run over several lines.
        if self.depth < 2 { self.end_row() } else { Ok(()) }
    }

    /// Text without brackets inside. Where it parts numbers in two ways, as `1 2; 3 4` and
    /// `1,1 2,3` do, the stronger way parts rows.
    fn stretch(&mut self, stretch: &str) -> Result<()> {
        let words = || token::words(stretch);
        let between = || words().skip(1).map(|(before, _)| strength(before));
        let mixed = stretch.contains([',', ';']) && between().min() != between().max();
        let breaks = mixed.then(|| between().max()).flatten();
        let is_prose = mixed && words().any(|(_, word)| cell(word).is_none());
        for (before, word) in words() {
            if !is_prose && breaks == Some(strength(before)) {
                self.end_row()?;
            }
            self.word(word);
        }
        Ok(())
    }

    fn word(&mut self, word: &str) {
        let before = self.sheet.cells.len();
        match cell(word) {
            Some(cell) => self.sheet.cells.push(cell),
            None if word
                .split('-')
                .all(|part| matches!(cell(part), Some(SheetCell::Square(..)))) =>
            {
                self.sheet.cells.extend(word.split('-').filter_map(cell));
            }
            None => return self.other_word(word),
        }
        self.sheet.names_the_knight |= matches!(word.as_bytes(), [b'N', b'a'..=b'z', ..]);
        if self.sheet.cells.len() > before {
            self.closed = 0;
        }
    }

    fn other_word(&mut self, word: &str) {
        let words = &mut self.words;
        let cells = self.sheet.cells.len();
        if words.count == 0 {
            words.first = text::excerpt(word);
        }
        match *word.as_bytes() {
            [letter] if words.count == 0 && cells == self.begun => words.leading = Some(letter),
            [letter] => words.trailing = Some((letter, cells)),
            _ if word.contains(|c: char| c.is_ascii_digit()) => words.with_digits += 1,
            _ => words.plain += 1,
        }
        words.count += 1;
    }

    fn end_row(&mut self) -> Result<()> {
        let words = std::mem::take(&mut self.words);
        let end = self.sheet.cells.len();
        let count = end - self.begun;
        let trailing = words.trailing.filter(|&(_, at)| at == end).map(|(letter, _)| letter);
        let letters = [words.leading, trailing].into_iter().flatten();
        if words.count > 0 && (count < 3 || words.count > letters.count()) {
            self.sheet.cells.truncate(self.begun);
            return self.wordy_row(words, count);
        }
        if count == 0 {
            return Ok(());
        }
        let wordy = self.wordy.take().map(|(place, length)| (&self.sheet.ignored[place], length));
        if let Some((text, _)) =
            wordy.filter(|&(_, length)| self.sheet.rows.is_empty() && length == Some(count))
        {
            return Err(self.sheet.unknown_word(&text.word, text.line));
        }
        self.sheet.rows.push(SheetRow {
            gap: std::mem::take(&mut self.gap),
            follows_words: wordy.is_some(),
            has_caption: wordy.is_some_and(|(text, _)| text.line == self.line),
            letter: words.leading.or(trailing),
            line: self.line,
            cells: self.begun as u32..end as u32,
        });
        self.begun = end;
        Ok(())
    }

    /// Words are a title or a note. In a row that is otherwise like its neighbour, or that is
    /// nearly all `cells`, they are more likely a slip.
    fn wordy_row(&mut self, words: Words, cells: usize) -> Result<()> {
        if ["z", "layer", "level"].contains(&words.first.to_lowercase().as_str()) {
            self.gap = Gap::Heading;
            return Ok(());
        }
        let length = cells + words.count;
        let previous = self.sheet.rows.last().map(|row| row.cells.len());
        if cells > words.count && (Some(length) == previous || cells > 3 * words.count) {
            return Err(self.sheet.unknown_word(&words.first, self.line));
        }
        self.wordy = Some((self.sheet.ignored.len(), (cells > words.count).then_some(length)));
        self.ignore(Ignored {
            line: self.line,
            length,
            is_comment: false,
            is_like_row: cells + words.with_digits > 0 && 2 * words.plain < length,
            word: words.first,
        })
    }
}

/// How strongly some text parts the numbers on its two sides.
fn strength(between: &str) -> u8 {
    if between.contains(';') { 2 } else { u8::from(!between.contains(',')) }
}
