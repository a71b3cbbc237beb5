//! Asking an old folder's journal what its manifest does not say.
//!
//! The *journal* stores the result of each *unit* of work. A *revision* is a number that a release
//! raises when it corrects results.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use knightlab_base::Result;
use knightlab_graphs::board::Graph;
use knightlab_graphs::format::board::BoardFiles;
use knightlab_runner::journal_files;

use crate::experiment::folder::manifest::Manifest;
use crate::experiment::identity::Revisions;
use crate::experiment::{Experiment, ExperimentEdit, ResultFolder, Source};
use crate::kind;

/// For each folder whose journal has been read, whether it lacks work that its tables need. A paper
/// asks this many times of each source, and a journal may be large.
#[derive(Clone, Debug, Default)]
pub(crate) struct JournalVerdicts(Arc<Mutex<BTreeMap<PathBuf, bool>>>);

impl JournalVerdicts {
    fn by_folder(&self) -> MutexGuard<'_, BTreeMap<PathBuf, bool>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The revisions that the tables of a folder count as having.
///
/// The first two releases misread some lists of edges, and misjudged some boards. No revision was
/// raised for that, so that the work on all other boards stays in use. Those boards have new journal
/// keys instead, and a folder that may have one counts as older than any revision.
pub(crate) fn revisions_of_tables(folder: &ResultFolder, manifest: &Manifest) -> Revisions {
    let mut revisions = manifest.identity.revisions;
    if manifest.recorded.revisions || manifest.tables.is_empty() {
        return revisions;
    }
    let has_edge_list = manifest.input_copies.iter().any(|name| name.ends_with(".edges"));
    match journal_lacks_work(folder, manifest) {
        Some(true) => revisions.units = Revisions::BEFORE_ANY.units,
        None if has_edge_list || has_misjudged_board(folder) => {
            revisions.tables = Revisions::BEFORE_ANY.tables
        }
        Some(false) | None => {}
    }
    revisions
}

/// Whether the experiment has a wrapped board of two squares, on which the knight's move there and
/// back was taken for a closed tour.
fn has_misjudged_board(folder: &ResultFolder) -> bool {
    let Ok(source) = folder.stored_source() else { return false };
    let listed = source.listed_checksums().unwrap_or_default();
    let read_input = |path: &str| source.input_text(path, &listed);
    let graphs = kind::listed_graphs(&source.keys, &BoardFiles::new(&read_input));
    graphs.is_ok_and(|graphs| graphs.iter().any(Graph::is_two_joined_squares))
}

/// Whether this release asks for units that the journal lacks. `None` if there is no whole journal.
fn journal_lacks_work(folder: &ResultFolder, manifest: &Manifest) -> Option<bool> {
    if folder.is_unfinished() || journal_files(&folder.journal()).ok()?.is_empty() {
        return None;
    }
    if let Some(&lacks_work) = folder.journal_verdicts.by_folder().get(folder.path()) {
        return Some(lacks_work);
    }

    let source = folder.source_of_tables(manifest).or_else(|| folder.stored_source().ok())?;
    let experiment = Experiment::for_reading(source).ok()?;
    let results = folder.results(&experiment).ok()?;
    if !results.damaged().is_empty() {
        return None;
    }
    let lacks_work = experiment.survey(None, &results).ok()?.units_left > 0;
    folder.journal_verdicts.by_folder().insert(folder.path().into(), lacks_work);
    Some(lacks_work)
}

/// Judges the `edited` experiment of a folder of the first release, which did not record its work.
pub(crate) fn judge_edit_by_journal(
    folder: &ResultFolder,
    edited: Source,
) -> Result<ExperimentEdit> {
    let experiment = Experiment::for_reading(edited)?;
    let results = folder.results(&experiment)?;
    if results.is_empty() || experiment.survey(None, &results)?.units_left == 0 {
        return Ok(ExperimentEdit::Unknown);
    }
    Ok(ExperimentEdit::Work("it has been edited, and the journal lacks its work".into()))
}
