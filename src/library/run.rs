//! Running an experiment from a Rust program.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result};
use knightlab_graphs::walk::Kernel;
use knightlab_runner::{Observer, Resources};

use crate::experiment::{self, CheckedRun, RunEnd, RunOptions, Summary};
use crate::kind::Machine;

/// Does what `knightlab run` does for one experiment, and prints nothing.
///
/// ```
/// use knightlab::Run;
///
/// # let out = tempfile::tempdir()?;
/// let summary = Run::new("diagonal").set("boards=4..12").out(out.path()).finish()?;
/// assert_eq!(summary.tables, ["diagonal.csv"]);
/// assert!(summary.failures.is_empty());
/// # Ok::<(), knightlab::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Run {
    experiment: PathBuf,
    out: Option<PathBuf>,
    overrides: Vec<String>,
    threads: Option<usize>,
    allows_commands: bool,
}

/// How far a run has come.
///
/// ```
/// use knightlab::{Progress, Run, Stop};
///
/// # let out = tempfile::tempdir()?;
/// let show = |progress: Progress<'_>| {
///     eprintln!("{}: {:.0}%", progress.experiment, 100.0 * progress.done);
/// };
/// let run = Run::new("diagonal").set("boards=4..12").out(out.path());
/// run.finish_with(&Stop::default(), show)?;
/// # Ok::<(), knightlab::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The name of the experiment that is being computed, which for a paper is one of its sources.
    pub experiment: &'a str,
    /// The number of the round, if the work comes in rounds whose number is not known beforehand.
    pub round: Option<usize>,
    /// The share that is done, from 0 to 1, of the work that the experiment or round had left.
    pub done: f64,
}

impl Run {
    /// `experiment` is a file, a result folder or the name of a built-in experiment.
    pub fn new(experiment: impl Into<PathBuf>) -> Run {
        Run {
            experiment: experiment.into(),
            out: None,
            overrides: Vec::new(),
            threads: None,
            allows_commands: false,
        }
    }

    /// Sets the folder that takes the result folder, as `--out` does.
    pub fn out(self, folder: impl Into<PathBuf>) -> Run {
        Run { out: Some(folder.into()), ..self }
    }

    /// Overrides a key, as in `trials=100`, as `--set` does.
    pub fn set(mut self, assignment: impl Into<String>) -> Run {
        self.overrides.push(assignment.into());
        self
    }

    /// Uses at most this many threads, and at least one, instead of every core.
    pub fn threads(self, threads: usize) -> Run {
        Run { threads: Some(threads.max(1)), ..self }
    }

    /// Sets whether the experiment may run the commands that it names, as `--allow-commands` does.
    /// By default an experiment that has any is refused.
    pub fn allow_commands(self, allows_commands: bool) -> Run {
        Run { allows_commands, ..self }
    }

    /// Computes what the folder's journal lacks, and writes the tables, figures and report.
    ///
    /// # Errors
    /// Where the command would exit with 2. A claim that fails is among [`Summary::failures`].
    pub fn finish(&self) -> Result<Summary> {
        self.finish_with(&Stop::default(), |_| {})
    }

    /// Like [`Run::finish`], but `stop` can cancel it, and `on_progress` hears how it is going.
    ///
    /// The worker threads call `on_progress`, one at a time and perhaps very often, so it should be
    /// quick. [`Progress`] has an example.
    ///
    /// # Errors
    /// Those of [`Run::finish`], and one of the kind [`Stopped`](crate::ErrorKind::Stopped) if it is
    /// cancelled. The finished work is then kept, and the same call carries on from it.
    pub fn finish_with(
        &self,
        stop: &Stop,
        mut on_progress: impl FnMut(Progress<'_>) + Send,
    ) -> Result<Summary> {
        let mut notices = Vec::new();
        let mut failures = Vec::new();
        let mut last_summary = Summary::default();
        // A paper comes after its sources, whose notices and failures it reports too.
        for CheckedRun { experiment, folder, options, .. } in self.checked_runs()? {
            stop.check()?;
            let listener = Listener::new(&experiment.source.name, &mut on_progress);
            let end = experiment::run(&experiment, &folder, &options, stop, &listener)?;
            let RunEnd::Finished(mut summary) = end else { return Err(Error::stopped()) };

            notices.extend(experiment.notices());
            notices.append(&mut listener.state().notices);
            notices.append(&mut summary.notices);
            failures.append(&mut summary.failures);
            last_summary = summary;
        }
        last_summary.notices = notices;
        last_summary.failures = failures;
        Ok(last_summary)
    }

    /// The experiment, after the sources that it needs.
    fn checked_runs(&self) -> Result<Vec<CheckedRun>> {
        let mut experiments = CheckedRun::find(&self.experiment, self.out.as_deref())?;
        if experiments.len() != 1 {
            let cause = format!("{} holds several experiments", self.experiment.display());
            return Err(Error::new(cause).fix("run them one at a time"));
        }
        let (source, out) = experiments.remove(0);
        let resources = Resources::free(self.threads, None);
        let machine =
            Machine { resources, kernel: Kernel::best(), allows_commands: self.allows_commands };
        let options = RunOptions { machine, shard: None, fresh: false, figures: true };
        let requested = CheckedRun::new(source, &out, &self.overrides, &options)?;
        CheckedRun::with_sources(vec![requested])
    }
}

/// Turns what the runner reports of one experiment into [`Progress`], and keeps its notices.
struct Listener<'a> {
    experiment: &'a str,
    state: Mutex<ListenerState<'a>>,
}

/// Amounts of work are the runner's estimates, in seconds.
struct ListenerState<'a> {
    on_progress: &'a mut (dyn FnMut(Progress<'_>) + Send),
    round: Option<usize>,
    all_work: f64,
    done_work: f64,
    notices: Vec<String>,
}

impl<'a> Listener<'a> {
    fn new(experiment: &'a str, on_progress: &'a mut (dyn FnMut(Progress<'_>) + Send)) -> Self {
        let notices = Vec::new();
        let state =
            ListenerState { on_progress, round: None, all_work: 0.0, done_work: 0.0, notices };
        Listener { experiment, state: Mutex::new(state) }
    }

    fn state(&self) -> MutexGuard<'_, ListenerState<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn report(&self, state: &mut ListenerState<'_>) {
        let done = if state.all_work > 0.0 { state.done_work / state.all_work } else { 0.0 };
        let round = state.round;
        (state.on_progress)(Progress { experiment: self.experiment, round, done: done.min(1.0) });
    }
}

impl Observer for Listener<'_> {
    fn begin(&self, work: f64, round: Option<usize>) {
        let mut state = self.state();
        state.round = round;
        state.all_work = work;
        state.done_work = 0.0;
        self.report(&mut state);
    }

    fn advance(&self, work: f64) {
        let mut state = self.state();
        state.done_work += work;
        self.report(&mut state);
    }

    fn notice(&self, message: &str) {
        self.state().notices.push(message.into());
    }
}
