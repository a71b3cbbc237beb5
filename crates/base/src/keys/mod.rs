//! The values of an experiment file, each knowing where it was written.

mod syntax;

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::Arc;

use crate::{Error, Result, parse, text};

/// Where a key or value was written; it displays as `path:line:column`.
#[derive(Clone, Debug)]
pub struct Place {
    origin: Arc<str>,
    /// The file's text and an offset into it; a command-line option has neither.
    position: Option<(Arc<str>, usize)>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.origin)?;
        if let Some((source, offset)) = &self.position {
            let before = &source[..source.floor_char_boundary(*offset)];
            let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
            write!(f, ":{}:{column}", before.matches('\n').count() + 1)?;
        }
        Ok(())
    }
}

#[derive(Clone, Debug)]
enum NodeValue {
    Text(String),
    Integer(i64),
    Real(f64),
    Boolean(bool),
    List(Vec<Node>),
    Table(Keys),
}

/// One value. Its readers forgive what has only one meaning, such as a quoted number.
#[derive(Clone, Debug)]
pub struct Node {
    value: NodeValue,
    place: Place,
}

impl Node {
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// Gives a failure this value's place.
    pub fn locate<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.at(&self.place))
    }

    /// An error at this value's place.
    pub fn error(&self, cause: impl Into<String>) -> Error {
        Error::new(cause).at(&self.place)
    }

    fn expected(&self, wanted: &str, example: &str) -> Error {
        let found = match &self.value {
            NodeValue::List(_) => "a list".into(),
            NodeValue::Table(_) => "a table".into(),
            _ => format!("`{}`", text::excerpt(&self.text().unwrap_or_default())),
        };
        self.error(format!("expected {wanted}, found {found}"))
            .fix(format!("write it as in {example}"))
    }

    /// A string, or the spelling of a number or boolean.
    pub fn text(&self) -> Result<String> {
        match &self.value {
            NodeValue::Text(text) => Ok(text.clone()),
            NodeValue::Integer(number) => Ok(number.to_string()),
            NodeValue::Real(number) => Ok(number.to_string()),
            NodeValue::Boolean(truth) => Ok(truth.to_string()),
            NodeValue::List(_) | NodeValue::Table(_) => {
                Err(self.expected("one value", "\"text\" or 8"))
            }
        }
    }

    pub fn parse<T: FromStr<Err = Error>>(&self) -> Result<T> {
        self.locate(self.text()?.parse())
    }

    /// A whole number in `range`; `what` names it in the error.
    pub fn count(&self, what: &str, range: RangeInclusive<u64>) -> Result<u64> {
        let count = self.locate(parse::count(&self.text()?))?;
        if range.contains(&count) {
            return Ok(count);
        }
        let least = text::grouped(range.start());
        let most = text::grouped(range.end());
        Err(self
            .error(format!("{what} cannot be {count}"))
            .fix(format!("use a number from {least} to {most}")))
    }

    /// A finite number.
    pub fn real(&self) -> Result<f64> {
        let number = self.text()?.trim().parse::<f64>().ok().filter(|number| number.is_finite());
        number.ok_or_else(|| self.expected("a number", "0.5"))
    }

    pub fn boolean(&self) -> Result<bool> {
        match self.text().map(|word| text::fold(&word)).as_deref() {
            Ok("true") => Ok(true),
            Ok("false") => Ok(false),
            _ => Err(self.expected("true or false", "true")),
        }
    }

    /// The option that this value names; `what` is their sort, such as "goal".
    pub fn choice<T: Copy>(&self, what: &str, options: &[(&str, T)]) -> Result<T> {
        self.locate(parse::choice(what, &self.text()?, options))
    }

    /// The items of a list; any other value is a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            NodeValue::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// Like [`Node::items`], refusing an empty list of `what`.
    pub fn some_items(&self, what: &str) -> Result<&[Node]> {
        match self.items() {
            [] => Err(self.error(format!("the list of {what} is empty")).fix("name at least one")),
            items => Ok(items),
        }
    }

    pub fn is_table(&self) -> bool {
        matches!(self.value, NodeValue::Table(_))
    }

    /// A table with no keys but the `known` ones.
    pub fn table(&self, known: &[&str]) -> Result<&Keys> {
        let keys = self.any_table()?;
        keys.allow(known)?;
        Ok(keys)
    }

    /// A table whose keys the caller will check with [`Keys::allow`].
    pub fn any_table(&self) -> Result<&Keys> {
        match &self.value {
            NodeValue::Table(keys) => Ok(keys),
            _ => Err(self.expected("a table", "{ key = \"value\" }")),
        }
    }
}

#[derive(Clone, Debug)]
struct Entry {
    /// In lower case, with underscores.
    pub key: String,
    pub key_place: Place,
    pub node: Node,
}

/// A table of keys and values, in the order in which they were written.
#[derive(Clone, Debug)]
pub struct Keys {
    entries: Vec<Entry>,
    place: Place,
}

impl Keys {
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries.iter().find(|entry| entry.key == key).map(|entry| &entry.node)
    }

    /// Each key with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Node)> {
        self.entries.iter().map(|entry| (entry.key.as_str(), &entry.node))
    }

    /// Reads a key's value, if it has one: `keys.read("title", Node::text)`.
    pub fn read<'a, T>(
        &'a self,
        key: &str,
        read: impl FnOnce(&'a Node) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// A key that must be there; `example` is a value to show in the error.
    pub fn require(&self, key: &str, example: &str) -> Result<&Node> {
        self.get(key).ok_or_else(|| {
            Error::new(format!("the key `{key}` is missing"))
                .fix(format!("add it, as in {key} = {example}"))
                .at(&self.place)
        })
    }

    /// Refuses the first key that is not `known`.
    pub fn allow(&self, known: &[&str]) -> Result<()> {
        match self.entries.iter().find(|entry| !known.contains(&entry.key.as_str())) {
            Some(entry) => Err(Error::unknown("key", &entry.key, known).at(&entry.key_place)),
            None => Ok(()),
        }
    }
}
