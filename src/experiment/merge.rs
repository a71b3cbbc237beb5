//! Making one result of shards.

use std::cell::LazyCell;

use knightlab_base::{Error, Result};
use knightlab_runner::{Agenda, Journal, Observer, Results, Shard, Survey, journal_files};

use super::compute::mend;
use super::finish::finish;
use super::paper::Freshness;
use super::set_aside::Work;
use super::{Experiment, ResultFolder, Summary, provenance};

pub(crate) enum Merged {
    Whole(Summary),
    /// With the shards that have work left.
    Lacking(Survey, Vec<Shard>),
}

/// Gathers the work of the `others` into `folder`, and finishes it if nothing is missing. A paper's
/// sources are merged first.
pub(crate) fn merge(
    folder: &ResultFolder,
    others: &[ResultFolder],
    figures: bool,
    observer: &dyn Observer,
) -> Result<Merged> {
    let _lock = folder.lock(None)?;
    let experiment = &folder.experiment()?;
    let fingerprint = experiment.fingerprint();
    for other in others {
        if other.experiment()?.fingerprint() != fingerprint {
            return Err(Error::new(format!(
                "{} holds a different experiment from {}",
                other.path().display(),
                folder.path().display()
            ))
            .fix("merge only shards of one file, run with the same --set options"));
        }
    }
    let mut failures = Vec::new();
    for (source, place) in experiment.source_folders(folder) {
        // A source whose tables are whole needs no merge, even if a run of it was begun.
        let needs_merge = place.is_unfinished()
            && (matches!(place.freshness(source)?, Freshness::Stale(_)) || source.is_paper());
        if !needs_merge {
            continue;
        }
        let name = &source.source.name;
        let theirs = others
            .iter()
            .filter_map(|other| ResultFolder::at(other.sibling(name).path()).transpose());
        match merge(&place, &theirs.collect::<Result<Vec<_>>>()?, figures, observer)? {
            Merged::Whole(summary) => {
                failures.extend(summary.failures.iter().map(|it| format!("{name}: {it}")))
            }
            lacking => {
                observer.notice(&format!("the source `{name}` is unfinished"));
                return Ok(lacking);
            }
        }
    }
    mend(&journal_files(&folder.journal())?, observer)?;
    if !others.is_empty() {
        gather(experiment, folder, others, observer)?;
    }
    let results = folder.results(experiment)?;
    let agenda = experiment.agenda(&results)?;
    let survey = Survey::new(agenda.outline(None), &results);
    if survey.units_left == 0 {
        let mut summary = finish(experiment, folder, &results, &survey, figures, observer)?;
        summary.failures.splice(..0, failures);
        return Ok(Merged::Whole(summary));
    }
    let missing =
        missing_shards(&agenda, &[std::slice::from_ref(folder), others].concat(), &results)?;
    require_no_stranger(folder, &missing, experiment)?;
    Ok(Merged::Lacking(survey, missing))
}

fn gather(
    experiment: &Experiment,
    folder: &ResultFolder,
    others: &[ResultFolder],
    observer: &dyn Observer,
) -> Result<()> {
    let theirs: Vec<Results> =
        others.iter().map(|other| other.results(experiment)).collect::<Result<_>>()?;
    for path in theirs.iter().flat_map(Results::damaged) {
        observer.notice(&format!("{} has a torn or corrupt record", path.display()));
    }
    provenance::gather(folder, others)?;
    let journal = Journal::open(Journal::path(&folder.journal(), None))?;
    let results = folder.results(experiment)?;
    folder.flag_tables_unless_journalled(Work { experiment, results: &results })?;
    results.gather(&theirs, &journal)
}

/// Refuses a shard that seems to be missing because it was run for another experiment. The one that
/// the tables show does not count: its shards are merely waiting to be extended.
fn require_no_stranger(
    folder: &ResultFolder,
    missing: &[Shard],
    experiment: &Experiment,
) -> Result<()> {
    let shown = folder.stored().and_then(Experiment::for_reading).ok();
    let known = || shown.iter().chain([experiment]);
    let quick: Vec<_> = known().map(Experiment::fingerprint).collect();
    let full = LazyCell::new(|| known().map(Experiment::full_fingerprint).collect::<Vec<_>>());
    for &shard in missing {
        let work = provenance::last_work(folder, shard);
        if work.is_some_and(|work| !quick.contains(&work) && !full.contains(&work)) {
            return Err(Error::new(format!(
                "shard {shard} in {} was run for a different experiment from the latest shard",
                folder.path().display()
            ))
            .fix("run every shard with the same file and --set options, then merge again"));
        }
    }
    Ok(())
}

/// The shards with work left, of the division that was last run in any of the `folders`.
pub(crate) fn missing_shards(
    agenda: &Agenda<'_>,
    folders: &[ResultFolder],
    results: &Results,
) -> Result<Vec<Shard>> {
    let mut shards = Vec::new();
    for folder in folders {
        for path in journal_files(&folder.journal())? {
            let modified = path.metadata().and_then(|metadata| metadata.modified()).ok();
            shards.extend(Shard::of_file(&path).map(|shard| (modified, shard.count)));
        }
    }
    let latest = shards.into_iter().max();
    Ok(latest.map_or(Vec::new(), |(_, count)| agenda.unfinished_shards(count, results)))
}
