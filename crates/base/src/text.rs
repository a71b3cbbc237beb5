//! Writing words and numbers for people to read, and comparing words as people spell them.

/// The spelling in which names are compared: lower case, hyphens between words, British "centre".
pub fn fold(word: &str) -> String {
    word.trim().to_lowercase().replace(['_', ' '], "-").replace("center", "centre")
}

/// The known word that `word` is most likely a misspelling of. At most one letter in three may
/// differ, since any short word is a few changes from any other.
pub fn nearest<'a, S: AsRef<str>>(word: &str, known: &'a [S]) -> Option<&'a str> {
    let word = fold(&excerpt(word));
    let letters = |name: &str| name.chars().count().max(word.chars().count());
    known
        .iter()
        .map(|name| (strsim::damerau_levenshtein(&word, &fold(name.as_ref())), name.as_ref()))
        .filter(|(distance, name)| 3 * distance <= letters(name))
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}

/// Enough of a user's text to recognise it in a message, without control characters.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut shown: String =
        text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(LONGEST).is_some() {
        shown.push('…');
    }
    shown
}

/// Text as it can stand in HTML or XML, in a quoted attribute too.
pub fn xml(text: &str) -> String {
    replace(text, |c| "&<>\"'\n".contains(c).then(|| format!("&#{};", u32::from(c))))
}

/// Replaces each character for which `escape` has a spelling, and each control character by a space.
pub fn replace(text: &str, escape: impl Fn(char) -> Option<String>) -> String {
    let spell = |c: char| escape(c).unwrap_or_else(|| if c.is_control() { ' ' } else { c }.into());
    text.chars().map(spell).collect()
}

/// `word` as a shell must be given it.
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

/// "1 board", "1,200 boards".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A span of time to about two digits: "0.4 s", "12 s", "3.5 min", "2.1 h".
pub fn duration(seconds: f64) -> String {
    let units = [("days", 86_400.0), ("h", 3600.0), ("min", 60.0)];
    let (unit, length) =
        units.into_iter().find(|(_, length)| seconds >= 2.0 * length).unwrap_or(("s", 1.0));
    two_digits(seconds / length, unit)
}

/// A size in bytes to about two digits: "640 KiB", "1.5 GiB".
pub fn size(bytes: u64) -> String {
    let power = (bytes.max(1).ilog2() / 10).min(4);
    two_digits(
        bytes as f64 / (1u64 << (10 * power)) as f64,
        ["B", "KiB", "MiB", "GiB", "TiB"][power as usize],
    )
}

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
        let known = ["x", "y", "font", "name", "roth", "trials", "x_label"];
        for (word, near) in [("fnt", "font"), ("nmae", "name"), ("X", "x"), ("xlab", "")] {
            assert_eq!(nearest(word, &known).unwrap_or_default(), near, "{word}");
        }
        for word in ["fit", "a", "z", "xy", "", "note", "é"] {
            assert_eq!(nearest(word, &known), None, "{word}");
        }
    }

    #[test]
    fn thousands_are_grouped() {
        assert_eq!(grouped(26_534_728_821_064u64), "26,534,728,821,064");
        assert_eq!(counted(999, "walk"), "999 walks");
    }
}
