//! Spellings that stand for many files of boards: `graphs/` and `graphs/*.col`.

use std::path::Path;

use glob::{MatchOptions, Pattern};
use knightlab_base::{Error, Result, files, text};

use super::board::has_known_ending;

const WILDCARDS: [char; 2] = ['*', '?'];

/// How the names of files begin that describe a collection, and are no part of it.
const NOTES: [&str; 3] = ["readme", "licence", "license"];

/// A folder, and which of its files are meant.
#[derive(Clone, Copy)]
pub struct FilePattern<'a> {
    /// Empty, or ends in a slash.
    pub folder: &'a str,
    /// Empty for every file.
    names: &'a str,
}

impl<'a> FilePattern<'a> {
    /// The pattern that a spelling is, if it ends in a slash or has a wildcard.
    pub fn of(spelling: &'a str) -> Option<FilePattern<'a>> {
        let (folder, names) = spelling.split_at(spelling.rfind('/').map_or(0, |slash| slash + 1));
        let is_pattern = spelling.ends_with('/') || spelling.contains(WILDCARDS);
        is_pattern.then_some(FilePattern { folder, names })
    }

    /// The names of the files that it means, with `graph2` before `graph10`. `place` is where its
    /// folder is. Hidden files, notes and files of no known format are passed over.
    pub fn names_in(self, place: &Path) -> Result<Vec<String>> {
        let place = Path::new(".").join(place);
        if self.folder.contains(WILDCARDS) && !place.is_dir() {
            return Err(Error::new(
                "only the name of a file can have a wildcard, and not its folder",
            )
            .fix("list each folder, as in [\"a/*.col\", \"b/*.col\"]"));
        }
        let pattern = Pattern::new(if self.names.is_empty() { "*" } else { self.names });
        let pattern = pattern.map_err(|error| {
            Error::new(format!("`{}` is not a pattern: {}", text::excerpt(self.names), error.msg))
                .fix("write * for any text, ? for one character, and [1-5] for one of some")
        })?;
        let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };

        let mut names = files::names(&place)?;
        names.retain(|name| {
            let is_note = NOTES.iter().any(|note| name.to_lowercase().starts_with(note));
            pattern.matches_with(name, options)
                && has_known_ending(name)
                && !is_note
                && !place.join(name).is_dir()
        });
        alphanumeric_sort::sort_str_slice(&mut names);
        Ok(names)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn folder_of(names: &[&str]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for name in names {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        folder
    }

    #[test]
    fn a_pattern_gives_the_files_of_boards_in_the_order_of_their_numbers() {
        let folder =
            folder_of(&["g10.col", "g2.col", "g1.G6.gz", "._g2.col", "README.txt", "a.py"]);
        std::fs::create_dir(folder.path().join("old.col")).unwrap();
        let names = |spelling| FilePattern::of(spelling).unwrap().names_in(folder.path()).unwrap();
        assert_eq!(names("graphs/"), ["g1.G6.gz", "g2.col", "g10.col"]);
        assert_eq!(names("*.col"), ["g2.col", "g10.col"]);
        assert_eq!(names("graphs/g?.*"), ["g1.G6.gz", "g2.col"]);
        assert!(FilePattern::of("graphs/g[1].col").is_none());
    }

    proptest! {
        #[test]
        fn any_spelling_gives_only_files_that_are_there(spelling in "[a/*?\\[\\]!.é-]{0,8}(col)?") {
            let folder = folder_of(&["a.col", "é.col"]);
            if let Some(pattern) = FilePattern::of(&spelling) {
                prop_assert_eq!(format!("{}{}", pattern.folder, pattern.names), spelling.clone());
                for name in pattern.names_in(folder.path()).unwrap_or_default() {
                    prop_assert!(folder.path().join(name).is_file());
                }
            }
        }
    }
}
