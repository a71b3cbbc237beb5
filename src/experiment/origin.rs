//! The file from which a result folder was run, which the user may have edited since.

use std::path::{Path, PathBuf};

use knightlab_base::{Result, files};
use serde::{Deserialize, Serialize};

use super::provenance::{read_toml, write_toml};
use super::{Experiment, RESOLVED_FILE, ResultFolder, Source, is_result_folder, load, paths};

/// Where a project keeps the files of the built-in experiments.
const BUILT_IN_FOLDERS: [&str; 2] = ["experiments", "experiments/overnight"];

/// How the latest run was started. It is kept with the journal, so a clone lacks it.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Launch {
    /// From the result folder, so that a copy of the project leads to its own file.
    file: Option<PathBuf>,
    overrides: Vec<String>,
    /// The [identity](load::identity) of what was run.
    work: Option<String>,
}

impl Launch {
    pub fn record(folder: &ResultFolder, experiment: &Experiment) -> Result<()> {
        let mut launch = if folder.is_home_of(&experiment.source) {
            let is_continued = |earlier: &Launch| {
                earlier.is_of(&experiment.source)
                    || folder.stored().ok().is_none_or(|stored| earlier.is_of(&stored))
            };
            let Some(earlier) = Launch::read(folder).filter(is_continued) else { return Ok(()) };
            earlier
        } else {
            Launch { file: way_to_file(folder, &experiment.source), ..Launch::default() }
        };
        launch.overrides.retain(|earlier| !experiment.overrides.contains(earlier));
        launch.overrides.extend_from_slice(&experiment.overrides);
        launch.work = Some(experiment.identity());
        write_toml(&Launch::path(folder), &launch)
    }

    fn read(folder: &ResultFolder) -> Option<Launch> {
        read_toml(&Launch::path(folder))
    }

    fn path(folder: &ResultFolder) -> PathBuf {
        folder.journal().join("launch.toml")
    }

    /// It is not if git has put other results in the folder since.
    fn is_of(&self, source: &Source) -> bool {
        self.work.as_ref().is_none_or(|work| *work == load::identity(source))
    }
}

/// `None` for a built-in experiment, a pipe, and the copy in another result folder.
fn way_to_file(folder: &ResultFolder, source: &Source) -> Option<PathBuf> {
    let file = source.path.as_ref().filter(|path| path.is_file())?;
    if file.ends_with(RESOLVED_FILE) && is_result_folder(files::parent(file)) {
        return None;
    }
    let way = paths::relative(&folder.path().canonicalize().ok()?, &in_real_folder(file)?);
    way.to_str().is_some().then_some(way)
}

/// A file's absolute path. A link to a file is not followed, as its paths start from where it is.
fn in_real_folder(file: &Path) -> Option<PathBuf> {
    Some(files::parent(file).canonicalize().ok()?.join(file.file_name()?))
}

/// An experiment file, and the `--set` options that go with it.
pub(super) struct Origin {
    pub file: PathBuf,
    pub overrides: Vec<String>,
    /// Whether the folder was run with just this file and these options. If not, the file is only
    /// where its name suggests, and may differ from the stored experiment without any edit.
    pub is_known: bool,
}

impl Origin {
    /// It goes by where the folder is, and never by the working directory.
    pub fn find(folder: &ResultFolder, stored: &Source) -> Option<Origin> {
        // `results` may be a link to another disk, so links are followed only afterwards.
        let out = std::path::absolute(Path::new(".").join(folder.parent())).ok()?;
        let project = out.parent().filter(|_| out.file_name().is_some());
        let project = project.map_or_else(|| out.join(".."), Path::to_owned);
        let launch = Launch::read(folder);
        let had_no_file = launch.as_ref().is_some_and(|launch| launch.file.is_none());
        let launch = launch.unwrap_or_default();
        let is_of_tables = launch.is_of(stored);
        let overrides = if is_of_tables { launch.overrides } else { Vec::new() };
        if let Some(file) = launch.file.and_then(|file| recorded_file(&file, folder, &project)) {
            return Some(Origin { file: shortened(&file)?, overrides, is_known: is_of_tables });
        }
        let mut places = Vec::from(BUILT_IN_FOLDERS.map(|place| project.join(place)));
        if !had_no_file {
            places.push(project);
        }
        let mut files = places.iter().map(|it| it.join(&stored.name).with_added_extension("toml"));
        let file = files.find(|file| file.is_file())?;
        Some(Origin { file: shortened(&file)?, overrides, is_known: false })
    }

    /// The file as it is today, under the name of the `stored` experiment and with its copies of
    /// the boards' files, which are what the tables were made from.
    pub fn read(&self, stored: &Source) -> Result<Source> {
        let mut source = Source::read(&self.file)?;
        source.name.clone_from(&stored.name);
        for assignment in &self.overrides {
            source.keys.set(assignment)?;
        }
        source.take_copies(stored)?;
        Ok(source)
    }
}

/// The file that a launch names, if it is there.
fn recorded_file(file: &Path, folder: &ResultFolder, project: &Path) -> Option<PathBuf> {
    if file.is_relative() {
        return Some(folder.path().join(file)).filter(|file| file.is_file());
    }
    // The first two releases recorded an absolute path, which in a copy of the project leads to the
    // original's file. The longest end of it that this project has is the copy's own.
    let parts = Vec::from_iter(file.components());
    let ends = (1..parts.len()).map(|first| PathBuf::from_iter(&parts[first..]));
    ends.map(|end| project.join(end)).find(|file| file.is_file())
}

/// A file's path as the user would type it.
fn shortened(file: &Path) -> Option<PathBuf> {
    let file = in_real_folder(file)?;
    let here = Path::new(".").canonicalize().ok()?;
    Some(file.strip_prefix(here).unwrap_or(&file).into())
}
