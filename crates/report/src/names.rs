//! The names of the files that a report writes. Their extensions keep them from the tables and the
//! folder's own files; these rules keep them inside the folder and from one another.

use knightlab_base::keys::Node;
use knightlab_base::{Result, text};

use super::Catalog;

const LONGEST: usize = 100;

/// The files of `knightlab compare` begin with this.
const RESERVED: &str = "compare";

fn is_allowed(character: char) -> bool {
    character.is_alphanumeric() || "-_.+ ".contains(character)
}

fn is_device(name: &str) -> bool {
    let name = name.to_lowercase();
    let stem = name.split('.').next().unwrap_or_default();
    // Windows takes these for devices, whatever the extension.
    let is_port = stem.len() == 4
        && matches!(stem.trim_end_matches(|c: char| c.is_ascii_digit()), "com" | "lpt");
    is_port || matches!(stem, "con" | "prn" | "aux" | "nul")
}

/// The stems that are taken, in lower case, since some file systems ignore it.
#[derive(Default)]
pub(super) struct Stems {
    taken: Vec<String>,
    /// The experiment makes its own comparison, so the command writes none.
    may_compare: bool,
}

impl Stems {
    pub fn new(catalog: &Catalog) -> Stems {
        Stems { taken: Vec::new(), may_compare: catalog.table(RESERVED).is_some() }
    }

    fn is_reserved(&self, name: &str) -> bool {
        is_device(name) || !self.may_compare && name.to_lowercase().starts_with(RESERVED)
    }
    pub fn take(&mut self, stem: &str) -> bool {
        let folded = stem.to_lowercase();
        let is_free = !self.taken.contains(&folded);
        if is_free {
            self.taken.push(folded);
        }
        is_free
    }

    /// A user's name, which is taken as it is or refused.
    pub fn given(&mut self, node: &Node) -> Result<String> {
        let name = node.text()?.trim().to_owned();
        let refuse =
            |cause: &str| node.error(format!("the name `{}` {cause}", text::excerpt(&name)));
        if !name.starts_with(char::is_alphanumeric)
            || !name.chars().all(is_allowed)
            || name.len() > LONGEST
        {
            return Err(refuse("cannot be a file's name").fix(format!(
                "begin with a letter or digit, and use at most {LONGEST} bytes of those, spaces and - _ . +"
            )));
        }
        if self.is_reserved(&name) {
            return Err(refuse("is reserved").fix(format!(
                "choose another; files that begin with `{RESERVED}` are that command's"
            )));
        }
        self.claim(node, name)
    }

    /// A user's name for a fit or a value, which LaTeX must take as it is.
    pub fn label(&mut self, node: &Node) -> Result<String> {
        let name = node.text()?.trim().to_owned();
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
        let refuse =
            |cause: &str| node.error(format!("the name `{}` {cause}", text::excerpt(&name)));
        if !name.starts_with(char::is_alphanumeric)
            || !name.chars().all(is_allowed)
            || name.len() > LONGEST
        {
            return Err(refuse("cannot be used").fix(format!(
                "begin with a letter or digit, and use at most {LONGEST} of a to z, digits, - and _"
            )));
        }
        self.claim(node, name)
    }

    fn claim(&mut self, node: &Node, name: String) -> Result<String> {
        if self.take(&name) {
            return Ok(name);
        }
        Err(node
            .error(format!("the name `{}` is used twice", text::excerpt(&name)))
            .fix("give each block a name of its own"))
    }

    /// A free stem that is like `wanted`.
    pub fn like(&mut self, wanted: &str) -> String {
        let plain = plain(wanted);
        let plain = if plain.is_empty() || self.is_reserved(&plain) {
            format!("figure-{plain}")
        } else {
            plain
        };
        let others = (2..).map(|number| format!("{plain}-{number}"));
        [plain.clone()].into_iter().chain(others).find(|stem| self.take(stem)).expect("one is free")
    }
}

/// The words of `name` joined by hyphens, which LaTeX and shells take without quoting.
pub(crate) fn plain(name: &str) -> String {
    let words =
        name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let plain = words.collect::<Vec<_>>().join("-");
    plain[..plain.floor_char_boundary(LONGEST - 20)].into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn default_names_are_made_safe_and_unique() {
        let mut stems = Stems::default();
        let made = ["starts-../a b", "Starts-A/B", "compare", "NUL"].map(|name| stems.like(name));
        assert_eq!(made, ["starts-a-b", "Starts-A-B-2", "figure-compare", "figure-NUL"]);
    }
}
