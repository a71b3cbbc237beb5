//! The file from which a result folder was run, which the user may have edited since.
//!
//! That file is the folder's *origin*. A [`Launch`] records it, with the options of the run. An
//! experiment's *work* is the keys and input files that determine its tables.

use std::path::{Path, PathBuf};

use knightlab_base::{Result, files};
use serde::{Deserialize, Serialize};

use super::provenance::{read_toml, write_toml};
use super::{EXPERIMENT_FILE, ResultFolder, is_result_folder};
use crate::experiment::identity::Identity;
use crate::experiment::{Experiment, Source, migrations};

/// How the latest run was started. It is kept with the journal, so a clone lacks it.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Launch {
    /// The path from the result folder, so that a copy of the project leads to its own file.
    file: Option<PathBuf>,
    /// The `--set` options.
    overrides: Vec<String>,
    /// The [digest](Identity::digest) of the work that was run.
    work: Option<String>,
}

impl Launch {
    /// Records that `experiment` is run in the `folder`.
    pub fn record(folder: &ResultFolder, experiment: &Experiment) -> Result<()> {
        let mut launch = if folder.is_home_of(&experiment.source) {
            // A run of the folder itself carries on from the launch before it.
            match Launch::read(folder) {
                Some(earlier) if earlier.is_continued_by(experiment, folder) => earlier,
                _ => return Ok(()),
            }
        } else {
            Launch { file: path_from_folder(folder, &experiment.source), ..Launch::default() }
        };
        launch.overrides.retain(|earlier| !experiment.overrides.contains(earlier));
        launch.overrides.extend_from_slice(&experiment.overrides);
        launch.work = Some(experiment.identity.digest());
        write_toml(&Launch::path(folder), &launch)
    }

    /// Keeps the launch of the `earlier` work valid when `plot` stores the `later`. That differs if
    /// a new block reads another input file.
    pub fn follow(folder: &ResultFolder, earlier: &Identity, later: &Identity) -> Result<()> {
        let Some(launch) = Launch::read(folder) else { return Ok(()) };
        let work = Some(later.digest());
        if launch.work == work || !launch.is_of(earlier) {
            return Ok(());
        }
        write_toml(&Launch::path(folder), &Launch { work, ..launch })
    }

    /// Whether the folder was run from no file, as a built-in experiment is.
    pub fn had_no_file(folder: &ResultFolder) -> bool {
        Launch::read(folder).is_some_and(|launch| launch.file.is_none())
    }

    fn read(folder: &ResultFolder) -> Option<Launch> {
        read_toml(&Launch::path(folder))
    }

    fn path(folder: &ResultFolder) -> PathBuf {
        folder.journal().join("launch.toml")
    }

    fn is_continued_by(&self, experiment: &Experiment, folder: &ResultFolder) -> bool {
        self.is_of(&experiment.identity)
            || folder
                .stored_source()
                .ok()
                .is_none_or(|stored| self.is_of(&Identity::of_keys(&stored)))
    }

    /// Whether this launch ran the work of `identity`. It did not if git has put other results in
    /// the folder since.
    fn is_of(&self, identity: &Identity) -> bool {
        self.work.as_ref().is_none_or(|digest| migrations::is_digest_of(digest, identity))
    }
}

/// An experiment file and `--set` options, as the user has just typed them.
#[derive(Clone, Copy)]
pub(crate) struct NamedFile<'a> {
    pub file: &'a Path,
    pub overrides: &'a [String],
}

/// An experiment file, and the `--set` options that go with it.
pub(crate) struct OriginFile {
    pub file: PathBuf,
    pub overrides: Vec<String>,
    /// Whether the folder was run with just this file and these options. If not, the file may
    /// differ from the stored experiment without any edit.
    pub is_known: bool,
}

impl OriginFile {
    /// The file that the launch names, or else `NAME.toml` beside the folder that holds the results.
    /// The working directory plays no part.
    pub fn find(folder: &ResultFolder, stored: &Source) -> Option<OriginFile> {
        let project = project_of(folder)?;
        let mut overrides = Vec::new();
        if let Some(launch) = Launch::read(folder) {
            let is_known = launch.is_of(&Identity::of_keys(stored));
            if is_known {
                overrides = launch.overrides;
            }
            // A launch without a file was of a built-in experiment or a pipe.
            if let Some(file) = launched_file(&launch.file?, folder, &project) {
                return Some(OriginFile { file: path_as_typed(&file)?, overrides, is_known });
            }
        }
        let file_of_same_name = project.join(&stored.name).with_added_extension("toml");
        if !file_of_same_name.is_file() {
            return None;
        }
        Some(OriginFile { file: path_as_typed(&file_of_same_name)?, overrides, is_known: false })
    }

    /// The file that the user has `named` for the folder. If they give no options, it has those
    /// with which the `stored` experiment was run.
    pub fn named(folder: &ResultFolder, stored: &Source, named: NamedFile<'_>) -> OriginFile {
        let mut overrides = named.overrides.to_vec();
        if overrides.is_empty()
            && let Some(launch) = Launch::read(folder)
            && launch.is_of(&Identity::of_keys(stored))
        {
            overrides = launch.overrides;
        }
        OriginFile { file: named.file.into(), overrides, is_known: true }
    }

    /// The file as it is today, under the name of the `stored` experiment and with that one's
    /// copies of the inputs, which are what the tables were made from.
    pub fn read(&self, stored: &Source) -> Result<Source> {
        let mut source = Source::read(&self.file)?;
        source.name.clone_from(&stored.name);
        for assignment in &self.overrides {
            source.keys.set(assignment)?;
        }
        source.use_copies_of(stored)?;
        Ok(source)
    }
}

/// The folder two levels above a result folder, such as the one that holds `results`.
pub(super) fn project_of(folder: &ResultFolder) -> Option<PathBuf> {
    // `results` may be a link to another disk, so links are not followed here.
    let out = std::path::absolute(Path::new(".").join(folder.parent())).ok()?;
    match out.parent() {
        Some(project) if out.file_name().is_some() => Some(project.into()),
        _ => Some(out.join("..")),
    }
}

/// The file that a launch names as `recorded`, if it is there.
fn launched_file(recorded: &Path, folder: &ResultFolder, project: &Path) -> Option<PathBuf> {
    if !recorded.is_relative() {
        return migrations::find_launched_file(recorded, project);
    }
    let file = folder.path().join(recorded);
    file.is_file().then_some(file)
}

/// The path from a result folder to an experiment's file. A built-in experiment, a pipe and the
/// copy in another result folder have none.
fn path_from_folder(folder: &ResultFolder, source: &Source) -> Option<PathBuf> {
    let file = source.path.as_ref()?;
    let is_a_copy = file.ends_with(EXPERIMENT_FILE) && is_result_folder(files::parent(file));
    if is_a_copy || !file.is_file() {
        return None;
    }
    let path = relative_path(&folder.path().canonicalize().ok()?, &with_canonical_parent(file)?);
    // TOML can hold only UTF-8.
    path.to_str().is_some().then_some(path)
}

/// The path from the folder `from` to `to`. Both are absolute, and free of `..` and of links.
pub(super) fn relative_path(from: &Path, to: &Path) -> PathBuf {
    let pairs = from.components().zip(to.components());
    let common_components = pairs.take_while(|(left, right)| left == right).count();
    let mut path: PathBuf = from.components().skip(common_components).map(|_| "..").collect();
    path.extend(to.components().skip(common_components));
    path
}

/// A file's absolute path. If the file is a link, that is not followed, because the paths in an
/// experiment start from where the link is.
fn with_canonical_parent(file: &Path) -> Option<PathBuf> {
    Some(files::parent(file).canonicalize().ok()?.join(file.file_name()?))
}

/// A file's path as the user would type it.
fn path_as_typed(file: &Path) -> Option<PathBuf> {
    let file = with_canonical_parent(file)?;
    let working_directory = Path::new(".").canonicalize().ok()?;
    Some(file.strip_prefix(working_directory).unwrap_or(&file).into())
}
