//! Running one experiment into its folder.

use std::path::PathBuf;

use knightlab_base::stop::Stop;
use knightlab_base::{Error, ErrorKind, Result, text};
use knightlab_runner::{Journal, Observer, Shard, Survey, journal_files};

use super::finish::finish;
use super::provenance::LogEntry;
use super::rounds::Rounds;
use super::set_aside::Work;
use super::{Experiment, ResultFolder, Summary};
use crate::kind::Machine;

#[derive(Clone, Copy)]
pub(crate) struct RunOptions {
    pub machine: Machine,
    pub shard: Option<Shard>,
    /// Discard the folder's journal first.
    pub fresh: bool,
    pub figures: bool,
}

pub(crate) enum RunEnd {
    Finished(Summary),
    /// A shard has done its part.
    ShardFinished(Shard, Survey),
    Unfinished(Survey),
}

/// Stores an experiment in its folder as the one under way, for shards to read. It computes nothing.
pub(crate) fn prepare(
    experiment: &Experiment,
    folder: &ResultFolder,
    fresh: bool,
    observer: &dyn Observer,
) -> Result<()> {
    let _lock = folder.lock(None)?;
    experiment.redraw_sources(folder, true, observer)?;
    folder.begin(experiment, fresh, observer)?;
    folder.note_launch(experiment)
}

pub(crate) fn run(
    experiment: &Experiment,
    folder: &ResultFolder,
    options: &RunOptions,
    stop: &Stop,
    observer: &dyn Observer,
) -> Result<RunEnd> {
    let RunOptions { machine, shard, .. } = *options;
    match shard {
        None => drop(experiment.source_tables(folder)?),
        // The merge will know a paper's sources only from their folders.
        Some(Shard { index: 0, .. }) => {
            experiment.redraw_sources(folder, options.figures, observer)?
        }
        Some(_) => {}
    }
    let _lock = folder.lock(shard)?;
    let own_file = Journal::path(&folder.journal(), shard);
    if let Some(shard) = shard {
        require_same_work(experiment, folder, shard)?;
    }
    if options.fresh {
        folder.begin(experiment, true, observer)?;
    }
    match shard {
        Some(_) => mend(std::slice::from_ref(&own_file), observer)?,
        None => mend(&journal_files(&folder.journal())?, observer)?,
    }
    let mut results = folder.results(experiment)?;
    let mut agenda = experiment.agenda(&results)?;
    let mut survey = Survey::new(agenda.outline(shard), &results);
    // A folder that has all it needs stays finished, whenever this run is stopped.
    if survey.units_left > 0 || folder.is_unfinished() || !folder.has_tables_of(experiment)? {
        folder.begin(experiment, false, observer)?;
    }
    folder.note_launch(experiment)?;
    let journal = Journal::open(own_file)?;
    if survey.units_left > 0 {
        if stop.requested() {
            return Ok(RunEnd::Unfinished(survey));
        }
        folder.flag_tables_unless_journalled(Work { experiment, results: &results })?;
        let log_entry = LogEntry::begin(folder, experiment, shard, machine)?;
        let resources = machine.resources;
        let mut rounds =
            Rounds { experiment, folder, journal, resources, stop, observer, units: 0 };
        let outcome = rounds.compute(&mut agenda, &mut results, shard);
        let logged = log_entry.end(rounds.units);
        survey = Survey::new(agenda.outline(shard), &results);
        match outcome {
            Err(error) if error.kind() == ErrorKind::Stopped => {
                return Ok(RunEnd::Unfinished(survey));
            }
            outcome => outcome.and(logged)?,
        }
    }
    match shard {
        Some(shard) => Ok(RunEnd::ShardFinished(shard, survey)),
        None => finish(experiment, folder, &results, &survey, options.figures, observer)
            .map(RunEnd::Finished),
    }
}

/// Mends journals that no one else is writing.
pub(super) fn mend(journals: &[PathBuf], observer: &dyn Observer) -> Result<()> {
    for path in journals {
        let damaged = Journal::mend(path)?;
        if damaged > 0 {
            observer.notice(&format!(
                "{} was torn or corrupt in {}; the work recorded there counts as not done",
                path.display(),
                text::counted(damaged as u64, "place")
            ));
        }
    }
    Ok(())
}

fn require_same_work(experiment: &Experiment, folder: &ResultFolder, shard: Shard) -> Result<()> {
    let same_text = || {
        std::fs::read(folder.pending()).is_ok_and(|text| text == experiment.resolved().as_bytes())
    };
    if !folder.is_unfinished()
        || same_text()
        || !folder.has_other_shards(shard)?
        || folder.experiment()?.fingerprint() == experiment.fingerprint()
    {
        return Ok(());
    }
    Err(Error::new(format!(
        "shards of a different experiment are running in {}",
        folder.path().display()
    ))
    .fix("give every shard the same file and --set options, or use another --name"))
}
