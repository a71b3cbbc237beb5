//! Values that name files, and redirecting them to copies of those files.

use std::path::{Path, PathBuf};

use crate::Result;
use crate::keys::{KeyEntry, Keys, Node, NodeValue};

// A value that has been redirected becomes a table with these two keys. A user's keys are folded to
// lower case, so no file can have them.
const SPELLING: &str = "Spelling";
const PATH: &str = "Path";

/// A value that names a file.
pub struct FileValue {
    /// The name as the user wrote it.
    pub spelling: String,
    /// Where the file is to be read.
    pub path: PathBuf,
}

impl Node {
    /// The file that this value names. It is in the folder `base`, or wherever [`Node::set_file`]
    /// has said that it is.
    pub fn file(&self, base: &Path) -> Result<FileValue> {
        if let NodeValue::Table(keys) = &self.value
            && let Some(spelling) = keys.get(SPELLING)
            && let Some(path) = keys.get(PATH)
        {
            return Ok(FileValue { spelling: spelling.text()?, path: path.text()?.into() });
        }
        let spelling = self.text()?;
        Ok(FileValue { path: base.join(spelling.trim()), spelling })
    }

    /// Says where the file that this value names really is. Only [`Node::file`] can read the value
    /// afterwards.
    pub fn set_file(&mut self, path: &Path) {
        let entry = |key: &str, value| KeyEntry {
            key: key.into(),
            key_place: self.place.clone(),
            node: Node { value, place: self.place.clone() },
        };
        let path = NodeValue::Text(path.to_string_lossy().into());
        let entries = vec![entry(SPELLING, self.value.clone()), entry(PATH, path)];
        self.value = NodeValue::Table(Keys { entries, place: self.place.clone() });
    }

    /// Replaces the value by a text. Errors still point to where the old value was written.
    pub fn set_text(&mut self, text: String) {
        self.value = NodeValue::Text(text);
    }

    /// Adds to `nodes` what [`Keys::texts_under`] finds in this value, which is that of `key`.
    fn collect_texts<'a>(&'a mut self, key: &str, wanted: &[&str], nodes: &mut Vec<&'a mut Node>) {
        if matches!(self.value, NodeValue::Text(_)) {
            if wanted.contains(&key) {
                nodes.push(self);
            }
            return;
        }
        match &mut self.value {
            NodeValue::List(items) => {
                for item in items {
                    item.collect_texts(key, wanted, nodes);
                }
            }
            NodeValue::Table(keys) => nodes.extend(keys.texts_under(wanted)),
            _ => {}
        }
    }
}

impl Keys {
    /// Each string, at any depth, that is the value of one of the `wanted` keys or in its list.
    pub fn texts_under(&mut self, wanted: &[&str]) -> Vec<&mut Node> {
        let mut nodes = Vec::new();
        for entry in &mut self.entries {
            entry.node.collect_texts(&entry.key, wanted, &mut nodes);
        }
        nodes
    }
}
