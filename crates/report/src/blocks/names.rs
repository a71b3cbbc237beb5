//! The names of the files and macros that a report writes.
//!
//! A report's files cannot clash with the tables or the folder's own files, because their
//! extensions differ. The rules here keep a name from leading outside the folder, and from clashing
//! with another block's.

use knightlab_base::keys::Node;
use knightlab_base::{Error, Result, text};

use crate::{Catalog, Vocabulary};

/// The most bytes in a name.
const MOST_NAME_BYTES: usize = 100;

/// A name that is made from other text is cut this much shorter, to leave room for additions.
const ROOM_FOR_ADDITIONS: usize = 20;

/// Whether a name begins with a letter or digit, is not too long, and has only allowed characters.
fn is_well_formed(name: &str, is_allowed: fn(char) -> bool) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name.chars().all(is_allowed)
        && name.len() <= MOST_NAME_BYTES
}

fn refusal(node: &Node, name: &str, cause: &str) -> Error {
    node.error(format!("the name `{}` {cause}", text::excerpt(name)))
}

/// Whether Windows takes this name for a device, whatever its extension.
fn is_device(name: &str) -> bool {
    let name = name.to_lowercase();
    let stem = name.split('.').next().unwrap_or_default();
    // The ports are `com` or `lpt` with one digit.
    let is_port = stem.len() == 4
        && matches!(stem.trim_end_matches(|c: char| c.is_ascii_digit()), "com" | "lpt");
    is_port || matches!(stem, "con" | "prn" | "aux" | "nul")
}

/// Hands out the names for one type of block, and refuses those that cannot be used.
pub(crate) struct BlockNames {
    /// The names are kept in lower case, since some file systems ignore case.
    taken: Vec<String>,
    /// No name may begin with this prefix, because a command of the program writes files that do.
    reserved_prefix: Option<&'static str>,
}

impl BlockNames {
    pub fn new(catalog: &Catalog) -> BlockNames {
        // An experiment that has the command's table makes those files itself, so none can clash.
        let reserved_prefix =
            catalog.vocabulary.reserved_prefix.filter(|prefix| catalog.table(prefix).is_none());
        BlockNames { taken: Vec::new(), reserved_prefix }
    }

    fn is_reserved(&self, name: &str) -> bool {
        is_device(name)
            || self.reserved_prefix.is_some_and(|prefix| name.to_lowercase().starts_with(prefix))
    }

    /// Takes a name, and says whether it was free.
    pub fn take(&mut self, stem: &str) -> bool {
        let folded = stem.to_lowercase();
        let is_free = !self.taken.contains(&folded);
        if is_free {
            self.taken.push(folded);
        }
        is_free
    }

    /// Takes the user's name for the files of a figure or a table as it is, or refuses it.
    pub fn take_file_name(&mut self, node: &Node, vocabulary: &Vocabulary) -> Result<String> {
        let name = node.text()?.trim().to_owned();
        if !is_well_formed(&name, |c| c.is_alphanumeric() || "-_.+ ".contains(c)) {
            return Err(refusal(node, &name, "cannot be a file's name").fix(format!(
                "begin with a letter or digit, and use at most {MOST_NAME_BYTES} bytes of those, spaces and - _ . +"
            )));
        }
        if self.is_reserved(&name) {
            let fix = match vocabulary.reserved_prefix {
                Some(prefix) => {
                    format!("choose another; files that begin with `{prefix}` are that command's")
                }
                None => "choose another".into(),
            };
            return Err(refusal(node, &name, "is reserved").fix(fix));
        }
        self.take_once(node, name)
    }

    /// Takes the user's name for a fit or a value, which LaTeX must accept as it is, or refuses it.
    pub fn take_macro_name(&mut self, node: &Node) -> Result<String> {
        let name = node.text()?.trim().to_owned();
        if !is_well_formed(&name, |c| c.is_ascii_alphanumeric() || "-_".contains(c)) {
            return Err(refusal(node, &name, "cannot be used").fix(format!(
                "begin with a letter or digit, and use at most {MOST_NAME_BYTES} of a to z, digits, - and _"
            )));
        }
        self.take_once(node, name)
    }

    fn take_once(&mut self, node: &Node, name: String) -> Result<String> {
        if !self.take(&name) {
            return Err(
                refusal(node, &name, "is used twice").fix("give each block a name of its own")
            );
        }
        Ok(name)
    }

    /// Takes a safe and free name that is like the `wanted` one.
    pub fn take_similar(&mut self, wanted: &str) -> String {
        let mut base = plain(wanted);
        if base.is_empty() || self.is_reserved(&base) {
            base = format!("figure-{base}");
        }
        let mut stem = base.clone();
        let mut number = 1;
        while !self.take(&stem) {
            number += 1;
            stem = format!("{base}-{number}");
        }
        stem
    }
}

/// The words of `name` joined by hyphens, which LaTeX and shells take without quoting.
pub(crate) fn plain(name: &str) -> String {
    let words =
        name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let plain = words.collect::<Vec<_>>().join("-");
    plain[..plain.floor_char_boundary(MOST_NAME_BYTES - ROOM_FOR_ADDITIONS)].into()
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn default_names_are_made_safe_and_unique() {
        let mut names = BlockNames { taken: Vec::new(), reserved_prefix: Some("compare") };
        let taken_names =
            ["map-../a b", "Map-A/B", "compare", "NUL"].map(|name| names.take_similar(name));
        assert_eq!(taken_names, ["map-a-b", "Map-A-B-2", "figure-compare", "figure-NUL"]);
    }
}
