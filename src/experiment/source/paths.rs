//! The paths in an experiment's keys.
//!
//! A result folder is committed and copied, so it must not hold an absolute path. Each is replaced
//! by a stand-in, which is as a rule the file's bare name, and only the [`Source`] in memory knows
//! the original.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use knightlab_base::keys::Keys;
use knightlab_graphs::format::pattern::FilePattern;

use super::Source;
use crate::experiment::folder::EXPERIMENT_FILE;
use crate::kind::paper::FROM;

/// The keys, at any depth, whose values may be the paths of boards.
const BOARD_KEYS: &[&str] =
    &["boards", "board", "per_start", "per_walk", "failures", "maps", "symmetric", "path"];

/// The keys whose values may be the paths of a font and of an overlay.
const REPORT_KEYS: &[&str] = &["family", "file"];

impl Source {
    /// Replaces the absolute paths in its keys by stand-ins.
    pub fn replace_absolute_paths(&mut self) {
        let mut nodes = self.keys.texts_under(&[BOARD_KEYS, REPORT_KEYS, &[FROM]].concat());
        let spellings: Vec<_> = nodes.iter().map(|node| node.text().unwrap_or_default()).collect();
        let mut taken: BTreeSet<String> =
            spellings.iter().map(|spelling| path_part(spelling).to_owned()).collect();
        // The files of a pattern are known by the stand-in of their folder.
        taken.extend(spellings.iter().map(|spelling| folder_part(spelling.trim()).to_owned()));
        for (node, spelling) in nodes.iter_mut().zip(&spellings) {
            let written = path_part(spelling);
            let path = Path::new(written);
            if !path.is_absolute() || path.file_name().is_none() {
                continue;
            }
            let known = self.originals.iter().find(|(_, original)| *original == path);
            let stand_in = match known {
                Some((stand_in, _)) => stand_in.clone(),
                None => new_stand_in(path, if written.ends_with('/') { "/" } else { "" }, &taken),
            };
            node.set_text(spelling.replacen(written, &stand_in, 1));
            taken.insert(stand_in.clone());
            self.originals.insert(stand_in, path.into());
        }
    }

    /// The same experiment, after [`Source::replace_absolute_paths`].
    pub fn without_absolute_paths(&self) -> Source {
        let mut source = self.clone();
        source.replace_absolute_paths();
        source
    }

    /// Where the file is that its keys call `path`.
    pub fn original(&self, path: &str) -> PathBuf {
        if let Some(original) = self.originals.get(path) {
            return original.clone();
        }
        let folder = folder_part(path);
        match self.originals.get(folder) {
            Some(original) => original.join(&path[folder.len()..]),
            None => self.base().join(path),
        }
    }

    /// The keys for the report to read. The report takes paths from the
    /// [folder of copies](Source::copies_folder), so each font or overlay that is elsewhere is given
    /// its whole path.
    pub fn keys_for_report(&self) -> Keys {
        let mut keys = self.keys.clone();
        for node in keys.texts_under(REPORT_KEYS) {
            let spelling = node.text().unwrap_or_default();
            let original = self.original(spelling.trim());
            if original != self.copies_folder().join(spelling.trim()) {
                node.set_file(&original);
            }
        }
        keys
    }
}

/// A path up to its last slash, and with it. It is empty if there is none.
fn folder_part(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

/// A spelling without the `#2` that chooses one graph of a file, or the folder of a pattern.
fn path_part(spelling: &str) -> &str {
    let spelling = spelling.trim();
    if let Some(pattern) = FilePattern::of(spelling) {
        return pattern.folder;
    }
    match spelling.rsplit_once('#') {
        Some((path, number)) if number.parse::<u64>().is_ok() => path,
        _ => spelling,
    }
}

/// The name of the file, or `2/NAME` and so on if that is `taken`. Tables show a file's name, and
/// a result folder is named by it, so the name itself is never changed. A folder has a slash as its `ending`.
fn new_stand_in(path: &Path, ending: &str, taken: &BTreeSet<String>) -> String {
    let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let name = match path.parent() {
        Some(folder) if path.ends_with(EXPERIMENT_FILE) && folder.file_name().is_some() => {
            format!("{}/{EXPERIMENT_FILE}", name_of(folder))
        }
        _ => name_of(path) + ending,
    };
    let numbered = (2..).map(|number| format!("{number}/{name}"));
    let mut candidates = std::iter::once(name.clone()).chain(numbered);
    candidates.find(|candidate| !taken.contains(candidate)).expect("some number is free")
}

#[cfg(all(test, unix))]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn each_stand_in_leads_to_its_own_file_and_keeps_its_name(
            boards in prop::collection::vec("(/[ab]/|[2a]/)?[xy]\\.g6(#[12])?", 1..8),
        ) {
            let keys = Keys::parse("test", &format!("title = '/a/x.g6'\nboards = {boards:?}")).unwrap();
            let source = Source::new("test".into(), Some("/home/test.toml".into()), keys);
            let stored = source.without_absolute_paths();
            prop_assert_eq!(stored.keys.get("title").unwrap().text().unwrap(), "/a/x.g6");
            for (node, written) in stored.keys.get("boards").unwrap().items().iter().zip(&boards) {
                let spelling = node.text().unwrap();
                prop_assert!(Path::new(&spelling).is_relative());
                prop_assert_eq!(Path::new(&spelling).file_name(), Path::new(written).file_name());
                let original = Path::new("/home").join(path_part(written));
                prop_assert_eq!(stored.original(path_part(&spelling)), original);
            }
            prop_assert_eq!(stored.without_absolute_paths().keys.plain(), stored.keys.plain());
        }
    }
}
