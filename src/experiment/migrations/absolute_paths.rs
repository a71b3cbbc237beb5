//! The absolute paths that the first two releases stored. The next `run` or `plot` removes those
//! in a folder's experiment.
//!
//! A *paper* is an experiment that reads the tables of other experiments, which are its *sources*.
//! A *launch* is the record of how a folder was last run.

use std::path::{Path, PathBuf};

use crate::experiment::folder::checksum;
use crate::experiment::{ResultFolder, Source};

/// Whether the folder's stored experiment holds absolute paths.
pub(crate) fn holds_absolute_paths(folder: &ResultFolder) -> bool {
    stored_with_absolute_paths(folder).is_some()
}

fn stored_with_absolute_paths(folder: &ResultFolder) -> Option<Source> {
    let stored = folder.stored_source().ok()?;
    let has_any = !stored.without_absolute_paths().originals.is_empty();
    has_any.then_some(stored)
}

/// The checksum under which a paper lists the experiment of the `source` folder, given the
/// `current` one. A paper that is as old as the folder took it with the absolute paths in place.
pub(crate) fn checksum_as_papers_list_it(source: &ResultFolder, current: String) -> String {
    if let Some(stored) = stored_with_absolute_paths(source)
        && current == checksum::of_bytes(stored.without_absolute_paths().keys.to_toml())
    {
        return checksum::of_bytes(stored.keys.to_toml());
    }
    current
}

/// The file of this `project` that a launch means by an `absolute` path.
///
/// In a copy of a project, that path leads to the original's file. The longest suffix of the path
/// that the copy has is the copy's own file. The path itself is the last resort, since a folder
/// may have been put outside its project.
pub(crate) fn find_launched_file(absolute: &Path, project: &Path) -> Option<PathBuf> {
    let parts: Vec<_> = absolute.components().collect();
    let suffixes = (1..parts.len()).map(|first| parts[first..].iter().collect::<PathBuf>());
    let in_project = suffixes.map(|suffix| project.join(suffix));
    in_project.chain([absolute.to_owned()]).find(|file| file.is_file())
}

/// What else a folder's copy of a font or an overlay may be named after: the absolute path of its
/// `original`, if the user wrote that.
pub(crate) fn former_spellings(original: &Path) -> Vec<String> {
    vec![original.to_string_lossy().into_owned()]
}
