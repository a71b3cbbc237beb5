//! The keys and values of a TOML file. Each remembers where it was written, so that an error can
//! point to it.

mod file_values;
mod node;
mod syntax;

use std::fmt;
use std::sync::Arc;

pub use file_values::FileValue;
pub use node::Node;
use node::NodeValue;

use crate::{Error, Result};

/// Where a key or value was written; it displays as `path:line:column`.
#[derive(Clone, Debug)]
pub struct Place {
    /// The name of the file, or the command-line option.
    origin: Arc<str>,
    /// The file's text, and the offset of a byte in it. A command-line option has neither.
    position: Option<(Arc<str>, usize)>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.origin)?;
        if let Some((source, offset)) = &self.position {
            let before = &source[..source.floor_char_boundary(*offset)];
            let line = before.matches('\n').count() + 1;
            let column =
                before.chars().rev().take_while(|&character| character != '\n').count() + 1;
            write!(f, ":{line}:{column}")?;
        }
        Ok(())
    }
}

/// One key with its value.
#[derive(Clone, Debug)]
struct KeyEntry {
    /// In lower case, with underscores.
    key: String,
    key_place: Place,
    node: Node,
}

/// A table of keys and values, in the order in which they were written.
#[derive(Clone, Debug)]
pub struct Keys {
    entries: Vec<KeyEntry>,
    place: Place,
}

impl Keys {
    /// The value of a key, which must be given in lower case with underscores.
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
