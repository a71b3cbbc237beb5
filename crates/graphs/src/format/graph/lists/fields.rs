//! Cutting the lines of a list of edges, or of neighbours, into fields.

use std::borrow::Cow;
use std::fmt;

use knightlab_base::{Error, Result};

/// What stands between the fields of every line of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Separator {
    Tab,
    Semicolon,
    Bar,
    /// `--` or `<->`.
    Link,
    Comma,
    /// A hyphen with a space on each side, or a longer dash.
    Dash,
    /// Any run of white space, tabs included.
    Spaces,
    Colon,
    Hyphen,
}

/// One field, without its quotation marks or the spaces around it.
#[derive(Clone, Debug)]
pub(super) struct LineField<'a> {
    pub text: Cow<'a, str>,
    pub is_quoted: bool,
}

impl LineField<'_> {
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn is_number(&self) -> bool {
        is_number(&self.text)
    }

    pub fn whole_number(&self) -> Option<u64> {
        self.text.parse().ok()
    }
}

/// Whether a word is a number. `inf` and `Nan` are names here, although Rust parses them as
/// numbers.
pub(super) fn is_number(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit()) && word.parse::<f64>().is_ok()
}

impl Separator {
    /// The ways to write it, the longer first. White space is matched by its own rule.
    fn spellings(self) -> &'static [&'static str] {
        match self {
            Separator::Tab => &["\t"],
            Separator::Semicolon => &[";"],
            Separator::Bar => &["|"],
            Separator::Link => &["<->", "---", "--", "↔"],
            Separator::Comma => &[","],
            Separator::Dash => &[" - ", "–", "—"],
            Separator::Spaces => &[],
            Separator::Colon => &[":"],
            Separator::Hyphen => &["-"],
        }
    }

    /// How many times it occurs in a name.
    pub fn count_in(self, name: &str) -> usize {
        self.spellings().iter().map(|spelling| name.matches(spelling).count()).sum()
    }

    /// The text after this separator, if the text begins with it.
    fn strip_from(self, text: &str) -> Option<&str> {
        if self == Separator::Spaces {
            return text.starts_with(char::is_whitespace).then(|| text.trim_start());
        }
        self.spellings().iter().find_map(|spelling| text.strip_prefix(spelling))
    }

    /// The fields of a line, empty ones included. A separator inside quotation marks or brackets
    /// is part of its field, as in `"Smith, J"` and `(0, 1)`.
    pub fn split(self, line: &str) -> Result<Vec<LineField<'_>>> {
        let mut fields = Vec::with_capacity(4);
        let mut text = if self == Separator::Spaces { line.trim() } else { line };
        loop {
            // Between spaces, any word that begins with # begins a comment.
            if self == Separator::Spaces && text.starts_with('#') {
                return Ok(fields);
            }
            let (field, rest) = match text.trim_start_matches(' ').strip_prefix('"') {
                Some(quoted) => self.quoted_field(quoted)?,
                None => self.plain_field(text),
            };
            fields.push(field);
            let Some(rest) = rest else { return Ok(fields) };
            text = rest;
        }
    }

    /// The fields of a line that are not empty.
    pub fn filled_fields(self, line: &str) -> Result<Vec<LineField<'_>>> {
        let mut fields = self.split(line)?;
        fields.retain(|field| !field.is_empty());
        Ok(fields)
    }

    /// Whether it cuts a line into two or more fields.
    pub fn cuts(self, line: &str) -> bool {
        self.filled_fields(line).is_ok_and(|fields| fields.len() >= 2)
    }

    /// The text before the first separator outside brackets, and any text after it.
    pub fn split_once(self, text: &str) -> (&str, Option<&str>) {
        let mut offset = 0;
        // After one bracket that is never closed, looking for more ends could take quadratic time.
        let mut has_open_bracket = false;
        while let Some(next) = text[offset..].chars().next() {
            if let Some(rest) = self.strip_from(&text[offset..]) {
                return (&text[..offset], Some(rest));
            }
            let mut length = next.len_utf8();
            if is_opening_bracket(next) && !has_open_bracket {
                match bracketed_length(&text[offset..]) {
                    Some(with_brackets) => length = with_brackets,
                    None => has_open_bracket = true,
                }
            }
            offset += length;
        }
        (text, None)
    }

    /// The first field of a text, and the text after its separator if it has one.
    fn plain_field(self, text: &str) -> (LineField<'_>, Option<&str>) {
        let (field, rest) = self.split_once(text);
        (LineField { text: field.trim().into(), is_quoted: false }, rest)
    }

    /// The field that `text` begins, just after its opening quotation mark, and the text after its
    /// separator if it has one. CSV writes a quotation mark inside a field as `""`, and R as `\"`.
    fn quoted_field(self, text: &str) -> Result<(LineField<'_>, Option<&str>)> {
        let mut end = 0;
        loop {
            let Some(offset) = text[end..].find('"') else {
                return Err(Error::new("a quotation mark is not closed on its line")
                    .fix("close it, and keep each edge on one line"));
            };
            end += offset;
            let after = &text[end + 1..];
            let unpadded = after.trim_start_matches(' ');
            let rest = self.strip_from(after).or_else(|| self.strip_from(unpadded));
            if rest.is_some() || unpadded.is_empty() {
                return Ok((unescaped(&text[..end]), rest));
            }
            if text[..end].ends_with('\\') {
                end += 1;
            } else if after.starts_with('"') {
                end += 2;
            } else {
                return Err(Error::new("text follows a closing quotation mark")
                    .fix("put the whole name in quotation marks, and double any inside it"));
            }
        }
    }
}

/// The field for what stood between two quotation marks.
fn unescaped(quoted: &str) -> LineField<'_> {
    let text = if quoted.contains('"') {
        quoted.replace("\\\"", "\"").replace("\"\"", "\"").trim().to_owned().into()
    } else {
        quoted.trim().into()
    };
    LineField { text, is_quoted: true }
}

impl fmt::Display for Separator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Separator::Tab => "tabs",
            Separator::Semicolon => "semicolons",
            Separator::Bar => "bars",
            Separator::Link | Separator::Dash => "dashes",
            Separator::Comma => "commas",
            Separator::Spaces => "spaces",
            Separator::Colon => "colons",
            Separator::Hyphen => "hyphens",
        })
    }
}

pub(super) fn is_opening_bracket(mark: char) -> bool {
    matches!(mark, '(' | '[' | '{')
}

/// The length of the text from its first bracket to the one that closes it, with both.
pub(super) fn bracketed_length(text: &str) -> Option<usize> {
    let opening = *text.as_bytes().first()?;
    let closing = match opening {
        b'(' => b')',
        b'[' => b']',
        b'{' => b'}',
        _ => return None,
    };
    let mut depth = 0usize;
    for (offset, byte) in text.bytes().enumerate() {
        if byte == opening {
            depth += 1;
        } else if byte == closing {
            depth -= 1;
        }
        if depth == 0 {
            return Some(offset + 1);
        }
    }
    None
}

/// What is inside a pair of brackets that holds the whole text.
pub(super) fn inside_brackets(text: &str) -> Option<&str> {
    let text = text.trim();
    (bracketed_length(text)? == text.len()).then(|| text[1..text.len() - 1].trim())
}

/// A name as Python prints it inside a tuple or a list, without its single quotation marks.
pub(super) fn without_single_quotes(field: LineField<'_>) -> LineField<'_> {
    let Cow::Borrowed(text) = field.text else { return field };
    match text.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        Some(name) => LineField { text: name.into(), is_quoted: true },
        None => field,
    }
}

/// Whether a whole line is a comment.
pub(super) fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(['#', '%'])
}

/// A line without the comment at its end, nor the commas and semicolons that lists and spreadsheets
/// leave there. `Room #2` is a name, so a digit after the # shows that it begins no comment.
pub(super) fn without_comment(line: &str) -> &str {
    let begins_comment = |&offset: &usize| {
        line[..offset].ends_with(char::is_whitespace)
            && !line[offset + 1..].starts_with(|next: char| next.is_ascii_digit())
    };
    let end = unquoted_offsets(line, b'#').find(begins_comment).unwrap_or(line.len());
    line[..end].trim_end_matches(|last: char| last.is_whitespace() || matches!(last, ',' | ';'))
}

/// A line without the attributes that networkx writes at its end: `{}` or `{'weight': 2.5}`.
pub(super) fn without_attributes(line: &str) -> &str {
    for offset in unquoted_offsets(line, b'{') {
        let before = &line[..offset];
        let inside = &line[offset + 1..];
        let begins_field = !before.trim().is_empty()
            && !before.ends_with(|c: char| c.is_alphanumeric() || c == '(');
        // A set such as `{1, 2}` is a name. Attributes have a colon, or nothing at all.
        let first_mark = inside.chars().find(|mark| matches!(mark, ':' | '{' | '}'));
        let is_attributes = first_mark == Some(':') || inside == "}";
        if begins_field && is_attributes {
            return before.trim_end();
        }
    }
    line
}

/// Where a byte occurs outside quotation marks.
fn unquoted_offsets(line: &str, wanted: u8) -> impl Iterator<Item = usize> {
    let mut is_quoted = false;
    line.bytes().enumerate().filter_map(move |(offset, byte)| {
        is_quoted ^= byte == b'"';
        (byte == wanted && !is_quoted).then_some(offset)
    })
}
