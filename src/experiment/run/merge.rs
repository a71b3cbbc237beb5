//! Merging the work of shards into one result folder. A *shard* is one machine's share of the units
//! of work.
//!
//! A *paper* is an experiment that reads the tables of other experiments, which are its *sources*.

use std::collections::BTreeSet;

use knightlab_base::{Error, Result};
use knightlab_runner::{Agenda, Journal, Observer, Results, Shard, Survey, journal_files};

use super::compute::mend_journals;
use super::finish::finish;
use super::{FigureChoice, Summary};
use crate::experiment::folder::provenance;
use crate::experiment::folder::set_aside::IncomingRun;
use crate::experiment::paper::PaperSource;
use crate::experiment::{Experiment, ResultFolder, migrations};

/// How a merge ended.
pub(crate) enum Merged {
    /// All the work is there, and the folder is finished.
    Finished(Summary),
    /// Some work is left, of which these shards have a part.
    Unfinished { survey: Survey, missing: Vec<Shard> },
}

/// Gathers the work of the `others` into `folder`, and finishes it if nothing is missing. A paper's
/// sources are merged first.
pub(crate) fn merge(
    folder: &ResultFolder,
    others: &[ResultFolder],
    figures: FigureChoice,
    observer: &dyn Observer,
) -> Result<Merged> {
    let _lock = folder.lock(None)?;
    let experiment = &folder.experiment()?;
    for other in others {
        require_same_work(experiment, folder, other)?;
    }

    let mut source_failures = Vec::new();
    if let Some(paper) = &experiment.paper {
        for source in paper.sources(folder) {
            if !needs_merge(&source)? {
                continue;
            }
            let name = source.name();
            let merged = merge(&source.folder, &siblings_named(name, others)?, figures, observer)?;
            let Merged::Finished(summary) = merged else {
                observer.notice(&format!("{} is unfinished", source.in_words()));
                return Ok(merged);
            };
            for failure in summary.failures {
                source_failures.push(format!("{name}: {failure}"));
            }
        }
    }

    mend_journals(&journal_files(&folder.journal())?, observer)?;
    if !others.is_empty() {
        copy_work(experiment, folder, others, observer)?;
    }
    let results = folder.results(experiment)?;
    let agenda = experiment.agenda(&results)?;
    let survey = Survey::new(agenda.outline(None), &results);
    if survey.units_left == 0 {
        let mut summary = finish(experiment, folder, &results, &survey, figures, observer)?;
        summary.failures.splice(..0, source_failures);
        return Ok(Merged::Finished(summary));
    }

    let all_folders = [std::slice::from_ref(folder), others].concat();
    let missing = missing_shards(&agenda, &all_folders, &results)?;
    require_no_shard_of_other_work(folder, &missing, experiment)?;
    Ok(Merged::Unfinished { survey, missing })
}

/// Fails unless the `other` folder is for the work of the `experiment` in `folder`.
fn require_same_work(
    experiment: &Experiment,
    folder: &ResultFolder,
    other: &ResultFolder,
) -> Result<()> {
    let Some(change) = experiment.identity.compare(&other.experiment()?.identity).work else {
        return Ok(());
    };
    Err(Error::new(format!(
        "{} holds a different experiment from {}: they differ in {change}",
        other.path().display(),
        folder.path().display()
    ))
    .fix(
        "merge only shards of one file, run with the same --set options; if they differ only in \
          spelling, first run that file into both folders with --prepare",
    ))
}

/// Whether a paper's source must be merged. One whose tables are complete need not be, even if a
/// run of it was begun. An inner paper has no tables of its own to judge by.
fn needs_merge(source: &PaperSource<'_>) -> Result<bool> {
    Ok(source.folder.is_unfinished()
        && (source.why_stale()?.is_some() || source.experiment.paper.is_some()))
}

/// The result folders with this `name` that there are beside any of the `folders`.
fn siblings_named(name: &str, folders: &[ResultFolder]) -> Result<Vec<ResultFolder>> {
    let mut siblings = Vec::new();
    for folder in folders {
        if let Some(sibling) = ResultFolder::at(folder.sibling(name).path())? {
            siblings.push(sibling);
        }
    }
    Ok(siblings)
}

/// Copies the records and logs of the `others` into the main journal of `folder`.
fn copy_work(
    experiment: &Experiment,
    folder: &ResultFolder,
    others: &[ResultFolder],
    observer: &dyn Observer,
) -> Result<()> {
    let other_results: Vec<Results> =
        others.iter().map(|other| other.results(experiment)).collect::<Result<_>>()?;
    for path in other_results.iter().flat_map(Results::damaged) {
        observer.notice(&format!("{} has a torn or corrupt record", path.display()));
    }
    provenance::copy_logs(folder, others)?;

    let journal = Journal::open(Journal::path(&folder.journal(), None))?;
    let results = folder.results(experiment)?;
    folder.flag_tables_unless_journalled(IncomingRun { experiment, results: &results })?;
    results.copy_missing_from(&other_results, &journal)
}

/// Refuses a shard that seems to be missing because it was run for another experiment. A shard of
/// the experiment that made the folder's tables is not refused: it is only waiting to be extended.
fn require_no_shard_of_other_work(
    folder: &ResultFolder,
    missing: &[Shard],
    experiment: &Experiment,
) -> Result<()> {
    let stored = folder.stored_source().and_then(Experiment::for_reading);
    let mut accepted = vec![experiment];
    if let Ok(stored) = &stored {
        accepted.push(stored);
    }
    let mut seen = BTreeSet::new();
    for &shard in missing {
        let Some(work) = provenance::last_work(folder, shard) else { continue };
        if seen.insert(work.clone()) && !migrations::is_logged_work_of(&work, &accepted) {
            return Err(Error::new(format!(
                "shard {shard} in {} was run for a different experiment from the latest shard",
                folder.path().display()
            ))
            .fix("run every shard with the same file and --set options, then merge again"));
        }
    }
    Ok(())
}

/// The shards with work left, out of as many as the latest sharded run in any of the `folders` had.
pub(crate) fn missing_shards(
    agenda: &Agenda<'_>,
    folders: &[ResultFolder],
    results: &Results,
) -> Result<Vec<Shard>> {
    let mut dated_counts = Vec::new();
    for folder in folders {
        for path in journal_files(&folder.journal())? {
            if let Some(shard) = Shard::of_file(&path) {
                let modified = path.metadata().and_then(|metadata| metadata.modified()).ok();
                dated_counts.push((modified, shard.count));
            }
        }
    }
    match dated_counts.into_iter().max() {
        Some((_, latest_count)) => Ok(agenda.unfinished_shards(latest_count, results)),
        None => Ok(Vec::new()),
    }
}
