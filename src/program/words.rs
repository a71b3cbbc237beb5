//! The words of a command, with placeholders such as `{graph}`. No shell ever reads them.

use std::ffi::OsString;

use knightlab_base::{Error, Result, named_enum, parse, text};

named_enum! {
    /// What is filled in anew for each call.
    pub(super) enum Placeholder {
        Graph = "graph",
        Start = "start",
        X = "x",
        Y = "y",
        Z = "z",
        Width = "width",
        Height = "height",
        Depth = "depth",
        Vertices = "vertices",
        Goal = "goal",
        Seed = "seed",
        Out = "out",
    }
}

#[derive(Debug, PartialEq)]
enum WordPart {
    Text(String),
    Placeholder(Placeholder),
}

/// The program or one of its arguments.
#[derive(Debug)]
pub(crate) struct CommandWord {
    pub spelling: String,
    parts: Vec<WordPart>,
}

impl CommandWord {
    pub fn parse(spelling: &str) -> Result<CommandWord> {
        const BRACE_ADVICE: &str = "write {{ or }} for a brace that is meant as it stands";
        let shown = text::excerpt(spelling);
        if spelling.contains('\0') {
            return Err(Error::new(format!("`{shown}` holds a zero byte")).fix("remove it"));
        }

        let mut parts = Vec::new();
        let mut plain = String::new();
        let mut rest = spelling;
        while let Some(brace) = rest.find(['{', '}']) {
            plain += &rest[..brace];
            let (mark, after) = rest[brace..].split_at(1);
            if let Some(after_both) = after.strip_prefix(mark) {
                plain += mark;
                rest = after_both;
                continue;
            }
            let Some((name, after_name)) = after.split_once('}').filter(|_| mark == "{") else {
                return Err(Error::new(format!("`{shown}` has a lone {mark}")).fix(BRACE_ADVICE));
            };
            let placeholder =
                parse::choice("placeholder", name, &Placeholder::NAMED).map_err(|error| {
                    let names = Placeholder::ALL.map(|known| format!("{{{known}}}")).join(", ");
                    error.fix(format!("use one of {names}; {BRACE_ADVICE}"))
                })?;
            parts.push(WordPart::Text(std::mem::take(&mut plain)));
            parts.push(WordPart::Placeholder(placeholder));
            rest = after_name;
        }
        parts.push(WordPart::Text(plain + rest));
        Ok(CommandWord { spelling: spelling.into(), parts })
    }

    pub(super) fn has(&self, placeholder: Placeholder) -> bool {
        self.parts.contains(&WordPart::Placeholder(placeholder))
    }

    pub(super) fn filled(&self, value_of: impl Fn(Placeholder) -> OsString) -> OsString {
        let mut word = OsString::new();
        for part in &self.parts {
            match part {
                WordPart::Text(text) => word.push(text),
                WordPart::Placeholder(placeholder) => word.push(value_of(*placeholder)),
            }
        }
        word
    }

    /// The names of the files that it may stand for: itself, and the value of `--option=value`.
    pub fn possible_files(&self) -> Vec<&str> {
        let [WordPart::Text(text)] = &self.parts[..] else { return Vec::new() };
        let value = text.split_once('=').map(|(_, value)| value);
        [text.as_str()].into_iter().chain(value).collect()
    }
}

/// Some words as they would be typed in a shell, with each control character made visible.
pub(super) fn as_typed(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let typed = words.into_iter().map(|word| text::shell_word(&text::escaped(word.as_ref())));
    typed.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn filled(spelling: &str) -> Result<OsString> {
        Ok(CommandWord::parse(spelling)?.filled(|placeholder| format!("<{placeholder}>").into()))
    }

    #[test]
    fn placeholders_are_filled_in_and_doubled_braces_are_braces() {
        assert_eq!(filled("--at={x},{y}").unwrap(), "--at=<x>,<y>");
        assert_eq!(filled("{{{seed}}} {{x}}").unwrap(), "{<seed>} {x}");
        for (spelling, cause) in
            [("{grahp}", "placeholder"), ("{x", "lone {"), ("x}", "lone }"), ("{}", "placeholder")]
        {
            assert!(filled(spelling).unwrap_err().cause().contains(cause), "{spelling}");
        }
    }

    proptest! {
        #[test]
        fn any_text_stays_as_it_is_once_its_braces_are_doubled(text in "[{}x$;é' ]{0,12}") {
            let doubled = text.replace('{', "{{").replace('}', "}}");
            prop_assert_eq!(filled(&doubled).unwrap(), OsString::from(&text));
            if let Ok(word) = filled(&text) {
                prop_assert_eq!(word == *text, !text.contains(['{', '}']));
            }
        }
    }
}
