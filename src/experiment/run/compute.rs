//! Running one experiment into its folder.
//!
//! The *journal* stores the result of each *unit* of work. A *shard* is one machine's share of the
//! units. A *paper* is an experiment that reads the tables of other experiments, which are its
//! *sources*.

use std::path::PathBuf;

use knightlab_base::stop::Stop;
use knightlab_base::{Error, ErrorKind, Result, text};
use knightlab_runner::{Journal, Observer, Shard, Survey, journal_files};

use super::finish::finish;
use super::rounds::RoundRunner;
use super::{FigureChoice, Summary};
use crate::experiment::folder::provenance::LogEntry;
use crate::experiment::folder::set_aside::IncomingRun;
use crate::experiment::identity::Identity;
use crate::experiment::{Experiment, ResultFolder};
use crate::kind::Machine;

/// How to run an experiment. None of it changes a table.
#[derive(Clone, Copy)]
pub(crate) struct RunOptions {
    pub machine: Machine,
    /// The part of the work to do, if not all of it.
    pub shard: Option<Shard>,
    /// Whether to discard the folder's journal first.
    pub fresh: bool,
    /// Whether to draw the figures.
    pub figures: bool,
}

/// How a run ended, if no error ended it.
pub(crate) enum RunEnd {
    Finished(Summary),
    /// A shard has done its part.
    ShardFinished(Shard, Survey),
    /// It was asked to stop, with this much done.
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
    if let Some(paper) = &experiment.paper {
        paper.redraw_sources(folder, FigureChoice::Draw, observer)?;
    }
    if fresh {
        folder.begin_afresh(experiment, observer)?;
    } else {
        folder.begin(experiment, observer)?;
    }
    folder.note_launch(experiment)
}

/// Computes what the folder's journal lacks. A run that is not a shard then writes the tables and
/// the report.
pub(crate) fn run(
    experiment: &Experiment,
    folder: &ResultFolder,
    options: &RunOptions,
    stop: &Stop,
    observer: &dyn Observer,
) -> Result<RunEnd> {
    let RunOptions { machine, shard, .. } = *options;
    let figures = FigureChoice::draw_if(options.figures);
    prepare_sources(experiment, folder, options, observer)?;
    let _lock = folder.lock(shard)?;
    prepare_journal(experiment, folder, options, observer)?;

    let mut results = folder.results(experiment)?;
    let mut agenda = experiment.agenda_for(shard, &results)?;
    let mut survey = Survey::new(agenda.outline(shard), &results);
    // A folder that has all it needs stays finished, whenever this run is stopped.
    if survey.units_left > 0 || folder.is_unfinished() || !is_finished_with(folder, experiment)? {
        folder.begin(experiment, observer)?;
    }
    folder.note_launch(experiment)?;
    let journal = Journal::open(Journal::path(&folder.journal(), shard))?;

    if survey.units_left > 0 {
        if stop.requested() {
            return Ok(RunEnd::Unfinished(survey));
        }
        folder.flag_tables_unless_journalled(IncomingRun { experiment, results: &results })?;
        let log_entry = LogEntry::begin(folder, experiment, shard, machine)?;
        let resources = machine.resources;
        let mut runner =
            RoundRunner { experiment, folder, journal, resources, stop, observer, units_done: 0 };
        let computed = runner.compute(&mut agenda, &mut results, shard);
        let logged = log_entry.end(runner.units_done);
        survey = Survey::new(agenda.outline(shard), &results);
        match computed {
            Ok(()) => logged?,
            Err(error) if error.kind() == ErrorKind::Stopped => {
                return Ok(RunEnd::Unfinished(survey));
            }
            Err(error) => return Err(error),
        }
    }

    if let Some(shard) = shard {
        return Ok(RunEnd::ShardFinished(shard, survey));
    }
    finish(experiment, folder, &results, &survey, figures, observer).map(RunEnd::Finished)
}

/// Does what a paper needs of its sources before its own folder is touched.
fn prepare_sources(
    experiment: &Experiment,
    folder: &ResultFolder,
    options: &RunOptions,
    observer: &dyn Observer,
) -> Result<()> {
    let Some(paper) = &experiment.paper else { return Ok(()) };
    match options.shard {
        None => {
            // This fails if the run of a source was stopped or has failed.
            experiment.tables_of_sources(folder)?;
            Ok(())
        }
        // The merge will know the sources only from their folders, so one shard updates those.
        Some(Shard { index: 0, .. }) => {
            paper.redraw_sources(folder, FigureChoice::draw_if(options.figures), observer)
        }
        Some(_) => Ok(()),
    }
}

/// Discards or mends the journal files that this run has locked.
fn prepare_journal(
    experiment: &Experiment,
    folder: &ResultFolder,
    options: &RunOptions,
    observer: &dyn Observer,
) -> Result<()> {
    if let Some(shard) = options.shard {
        require_same_work_as_other_shards(experiment, folder, shard)?;
    }
    if options.fresh {
        folder.begin_afresh(experiment, observer)?;
    }
    let locked_files = match options.shard {
        Some(shard) => vec![Journal::path(&folder.journal(), Some(shard))],
        None => journal_files(&folder.journal())?,
    };
    mend_journals(&locked_files, observer)
}

/// Whether the folder's tables were made by this very experiment, and need no correction.
fn is_finished_with(folder: &ResultFolder, experiment: &Experiment) -> Result<bool> {
    let manifest = folder.manifest()?;
    if manifest.tables.is_empty() || !manifest.recorded.revisions {
        return Ok(false);
    }
    let difference = manifest.identity.compare(&experiment.identity);
    Ok(difference.work.is_none() && difference.correction.is_none() && folder.stores(experiment))
}

/// Mends journals that no one else is writing.
pub(super) fn mend_journals(journals: &[PathBuf], observer: &dyn Observer) -> Result<()> {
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

fn require_same_work_as_other_shards(
    experiment: &Experiment,
    folder: &ResultFolder,
    shard: Shard,
) -> Result<()> {
    if !folder.is_unfinished() {
        return Ok(());
    }
    // An experiment under way that cannot be read matters only if shards are running it.
    let change = folder
        .source()
        .map(|under_way| Identity::of_keys(&under_way).compare(&experiment.identity).work);
    if change == Ok(None) || !folder.has_other_shards(shard)? {
        return Ok(());
    }
    let Some(change) = change? else { return Ok(()) };
    let cause = format!(
        "shards of a different experiment are running in {}: they differ in {change}",
        folder.path().display()
    );
    Err(Error::of_kind(ErrorKind::Busy, cause)
        .fix("give every shard the same file and --set options, or use another --name"))
}
