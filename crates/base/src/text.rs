//! Writing words and numbers for people to read, and comparing words as people spell them.

/// The spelling in which names are compared: lower case, hyphens between words, British "centre".
pub fn fold(word: &str) -> String {
    word.trim().to_lowercase().replace(['_', ' '], "-").replace("center", "centre")
}

/// The known word that `word` is most likely a misspelling of. At most one letter in three may
/// differ, since any short word is a few changes from any other.
pub fn nearest<'a, S: AsRef<str>>(word: &str, known: &'a [S]) -> Option<&'a str> {
    let word = fold(&excerpt(word));
    let edits_to = |name: &str| strsim::damerau_levenshtein(&word, &fold(name));
    let is_near = |name: &str| 3 * edits_to(name) <= name.chars().count().max(word.chars().count());
    known.iter().map(AsRef::as_ref).filter(|name| is_near(name)).min_by_key(|name| edits_to(name))
}

/// Enough of a user's text to recognise it in a message, without control characters.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut shown: String = text.chars().take(LONGEST).map(printable).collect();
    if text.chars().nth(LONGEST).is_some() {
        shown.push('…');
    }
    shown
}

/// A text in which each character that a terminal would act on, or not show, is spelt as an escape.
pub fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '\\' | '\'' | '"' => escaped.push(character),
            _ => escaped.extend(character.escape_debug()),
        }
    }
    escaped
}

/// The character itself, or a space for a control character.
fn printable(character: char) -> char {
    if character.is_control() { ' ' } else { character }
}

/// Text as it can stand in HTML or XML, in a quoted attribute too.
pub fn xml(text: &str) -> String {
    replace(text, |character| {
        let is_special = "&<>\"'\n".contains(character);
        is_special.then(|| format!("&#{};", u32::from(character)))
    })
}

/// Replaces each character for which `escape` has a spelling, and each control character by a
/// space.
pub fn replace(text: &str, escape: impl Fn(char) -> Option<String>) -> String {
    let mut replaced = String::new();
    for character in text.chars() {
        match escape(character) {
            Some(escaped) => replaced.push_str(&escaped),
            None => replaced.push(printable(character)),
        }
    }
    replaced
}

/// `word` with any quoting that a shell needs in order to take it as one argument.
pub fn shell_word(word: &str) -> String {
    let quoted = shlex::Quoter::new().allow_nul(true).quote(word);
    quoted.expect("only a zero byte is ever refused").into_owned()
}

/// A whole number with commas between thousands.
pub fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A count with its noun in the singular or plural: "1 row", "1,200 rows".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// Two lower-case hexadecimal digits for each byte.
pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A span of time to about two digits: "0.4 s", "12 s", "3.5 min", "2.1 h".
pub fn duration(seconds: f64) -> String {
    for (unit, length) in [("days", 86_400.0), ("h", 3600.0), ("min", 60.0)] {
        if seconds >= 2.0 * length {
            return two_digits(seconds / length, unit);
        }
    }
    two_digits(seconds, "s")
}

/// A size in bytes to about two digits: "640 KiB", "1.5 GiB".
pub fn size(bytes: u64) -> String {
    const UNITS: [&str; 5] = ["B", "KiB", "MiB", "GiB", "TiB"];
    let power = (bytes.max(1).ilog(1024) as usize).min(UNITS.len() - 1);
    let unit_bytes = 1024u64.pow(power as u32);
    two_digits(bytes as f64 / unit_bytes as f64, UNITS[power])
}

/// An amount with one decimal place if it rounds to less than 10, and otherwise with none.
fn two_digits(amount: f64, unit: &str) -> String {
    if amount < 9.95 {
        format!("{amount:.1} {unit}")
    } else {
        format!("{} {unit}", grouped(amount.round()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_likely_misspelling_gets_a_suggestion() {
        let known = ["x", "y", "font", "name", "seed", "trials", "x_label"];
        for (word, near) in [("fnt", "font"), ("nmae", "name"), ("X", "x")] {
            assert_eq!(nearest(word, &known), Some(near), "{word}");
        }
        for word in ["xlab", "fit", "a", "z", "xy", "", "note", "é"] {
            assert_eq!(nearest(word, &known), None, "{word}");
        }
    }

    #[test]
    fn thousands_are_grouped() {
        assert_eq!(grouped(26_534_728_821_064u64), "26,534,728,821,064");
        assert_eq!(counted(999, "row"), "999 rows");
    }

    #[test]
    fn times_and_sizes_have_two_digits_in_a_fitting_unit() {
        assert_eq!(
            [0.44, 119.0, 120.0, 7560.0].map(duration),
            ["0.4 s", "119 s", "2.0 min", "2.1 h"]
        );
        assert_eq!(
            [0, 1023, 3 << 29, 1 << 51].map(size),
            ["0.0 B", "1,023 B", "1.5 GiB", "2,048 TiB"]
        );
    }
}
