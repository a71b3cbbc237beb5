//! Computing the units that are not done, on as many threads as the memory allows.
//!
//! A thread takes one [`Group`] at a time, which is one unit or several that are quicker to compute
//! together.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use knightlab_base::stop::Stop;
use knightlab_base::{Error, ErrorKind, Result};

use super::memory_budget::MemoryBudget;
use crate::work::group::{Group, Grouper};
use crate::{AnyUnit, Journal, Resources, Results, Units, lock};

/// The most work that a power cut can undo.
const SYNC_EVERY: Duration = Duration::from_secs(2);

/// Receives news of how a run is going. Amounts of work are in estimated seconds.
pub trait Observer: Sync {
    /// This much work is about to be computed. If it is a numbered round, more may follow.
    fn begin(&self, _work: f64, _round: Option<usize>) {}
    /// This much more work is in the journal.
    fn advance(&self, _work: f64) {}
    /// The computing is over, finished or not.
    fn end(&self) {}
    /// Something that the user should know.
    fn notice(&self, _message: &str) {}
}

/// The observer that ignores everything.
impl Observer for () {}

/// What [`execute`] achieved.
#[must_use]
pub struct Executed {
    /// The number of units that it finished, even if it then failed.
    pub units: u64,
    /// The first failure. Its kind is [`ErrorKind::Stopped`] if the run was asked to stop.
    pub outcome: Result<()>,
}

/// Computes and journals each unit that `results` lacks.
pub fn execute(
    units: Units<'_>,
    results: &Results,
    journal: &Journal,
    resources: Resources,
    stop: &Stop,
    observer: &dyn Observer,
) -> Executed {
    let pool = match resources.pool() {
        Ok(pool) => pool,
        Err(error) => return Executed { units: 0, outcome: Err(error) },
    };
    let execution = Execution {
        results,
        journal,
        stop: stop.child(),
        observer,
        memory: MemoryBudget::new(resources.memory),
        fault: OnceLock::new(),
        finished_units: AtomicU64::new(0),
    };
    let groups = Grouper::new(unfinished(units, results), resources.memory_per_thread());

    let is_finished = std::thread::scope(|scope| {
        // Dropping the sender, at the end of this closure, ends the thread that syncs.
        let (_sender, receiver) = mpsc::channel();
        scope.spawn(|| execution.sync_until_closed(receiver));
        execution.compute_all(groups, &pool)
    });
    execution.record_outcome(journal.sync());

    let outcome = match execution.fault.into_inner() {
        Some(fault) => Err(fault),
        None if is_finished => Ok(()),
        None => Err(Error::stopped()),
    };
    Executed { units: execution.finished_units.into_inner(), outcome }
}

/// The units that `results` lacks.
fn unfinished<'a>(units: Units<'a>, results: &Results) -> impl Iterator<Item = AnyUnit<'a>> + Send {
    let unfinished_units = units.fuse().filter(|unit| !results.has(&unit.label));
    unfinished_units.map(|mut unit| {
        // A group starts from the beginning, so a unit that is partly done goes on by itself.
        if unit.grouping.is_some() && results.progress(&unit.label).is_some() {
            unit.grouping = None;
        }
        unit
    })
}

/// What the threads of one call of [`execute`] share.
struct Execution<'a> {
    results: &'a Results,
    journal: &'a Journal,
    stop: Stop,
    observer: &'a dyn Observer,
    memory: MemoryBudget,
    /// The first fault, which stops the other threads.
    fault: OnceLock<Error>,
    finished_units: AtomicU64,
}

impl Execution<'_> {
    /// Syncs the journal at regular times, until the channel's sender is dropped.
    fn sync_until_closed(&self, channel: Receiver<()>) {
        while channel.recv_timeout(SYNC_EVERY) == Err(RecvTimeoutError::Timeout) {
            self.record_outcome(self.journal.sync());
        }
    }

    /// Computes the groups side by side, and then, one at a time, the units that need all the
    /// threads. Says whether everything was finished.
    fn compute_all<'u>(
        &self,
        groups: impl Iterator<Item = Group<'u>> + Send,
        pool: &rayon::ThreadPool,
    ) -> bool {
        let queue = Mutex::new(groups);
        let postponed = Mutex::new(Vec::new());
        let successes =
            pool.broadcast(|_| self.record_outcome(self.work_through(&queue, &postponed)));
        if successes.contains(&false) {
            return false;
        }
        pool.install(|| {
            lock(&postponed).iter().all(|group| self.record_outcome(self.compute(group)))
        })
    }

    /// One thread's work: computes groups from the `queue` until it is empty. Units that must run
    /// alone are `postponed`.
    fn work_through<'u>(
        &self,
        queue: &Mutex<impl Iterator<Item = Group<'u>>>,
        postponed: &Mutex<Vec<Group<'u>>>,
    ) -> Result<()> {
        loop {
            let mut queue = lock(queue);
            let Some(group) = queue.next() else { return Ok(()) };
            if group.units[0].label.alone {
                lock(postponed).push(group);
                continue;
            }
            // A unit keeps alive what it shares with its neighbours, such as a list of inputs.
            // So the queue stays locked while it waits for memory, to let no later unit overtake
            // it, and it is dropped before its memory is given back.
            let reservation = self.memory.reserve(group.memory());
            drop(queue);
            let outcome = self.compute(&group);
            drop(group);
            drop(reservation);
            outcome?;
        }
    }

    /// Computes a group and journals its results. Its time is divided among its members.
    fn compute(&self, group: &Group<'_>) -> Result<()> {
        self.stop.check()?;
        if let [unit] = &group.units[..] {
            return self.compute_one(unit);
        }
        let began = Instant::now();
        let results = group.compute(&self.stop)?;
        let all_work = results.iter().map(|&(_, work)| u128::from(work)).sum::<u128>().max(1);
        let all_micros = began.elapsed().as_micros();
        for (AnyUnit { label, .. }, (result, work)) in group.units.iter().zip(results) {
            // Each member is charged its share of the group's time.
            let micros = (all_micros * u128::from(work) / all_work) as u64;
            self.journal.append(self.results.header(label, label.steps, micros), &result)?;
            self.finished_units.fetch_add(1, Ordering::Relaxed);
            self.observer.advance(label.seconds);
        }
        Ok(())
    }

    /// Computes one unit, from its furthest checkpoint if it has any, and journals its result.
    fn compute_one(&self, unit: &AnyUnit<'_>) -> Result<()> {
        let label = &unit.label;
        let began = Instant::now();
        let mut checkpoint = None;
        let mut checkpoint_micros = 0;
        let mut saved_steps = AtomicU64::new(0);
        if let Some(progress) = self.results.progress(label) {
            checkpoint = Some((progress.steps, self.results.read(progress.location)?));
            checkpoint_micros = progress.location.micros;
            saved_steps = AtomicU64::new(progress.steps);
        }
        let save = |steps: u64, payload: &[u8]| {
            let micros = checkpoint_micros + began.elapsed().as_micros() as u64;
            self.journal.append(self.results.header(label, steps, micros), payload)?;
            let previous_steps = saved_steps.fetch_max(steps, Ordering::Relaxed);
            self.observer.advance(label.seconds_for(steps.saturating_sub(previous_steps)));
            Ok(())
        };
        let result = unit.compute(&self.stop, checkpoint, &save)?;
        save(label.steps, &result)?;
        self.finished_units.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }

    /// Says whether an outcome is a success. A failure stops all the threads, and is kept if it is
    /// the first fault.
    fn record_outcome(&self, outcome: Result<()>) -> bool {
        let Err(error) = outcome else { return true };
        if error.kind() != ErrorKind::Stopped {
            self.fault.get_or_init(|| error);
        }
        self.stop.request();
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Unit, Work};

    fn run(folder: &std::path::Path, units: Units<'_>) -> Result<Results> {
        let journal = Journal::open(Journal::path(folder, None))?;
        let resources = Resources { threads: 4, memory: 100 };
        let results = Results::load(folder, "test")?;
        execute(units, &results, &journal, resources, &Stop::default(), &()).outcome?;
        Results::load(folder, "test")
    }

    #[test]
    fn units_that_do_not_fit_together_take_turns() {
        let running = AtomicU64::new(0);
        let most = AtomicU64::new(0);
        let compute = |_: Work<'_, ()>| {
            most.fetch_max(running.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
            std::thread::sleep(Duration::from_millis(5));
            running.fetch_sub(1, Ordering::SeqCst);
            Ok(())
        };
        // The run has 100 bytes, so two units of 60 never fit together.
        let units =
            (0..12).map(|index| Unit::new(index.to_string(), 1.0, compute).memory(60).into_any());
        run(tempfile::tempdir().unwrap().path(), Box::new(units)).unwrap();
        assert_eq!(most.into_inner(), 1);
    }

    #[test]
    fn a_unit_that_waits_for_memory_is_not_overtaken() {
        let order = Mutex::new(Vec::new());
        let unit = |index: u32| {
            let order = &order;
            let compute = move |_: Work<'_, ()>| {
                lock(order).push(index);
                Ok(())
            };
            Unit::new(index.to_string(), 1.0, compute).memory(60).into_any()
        };
        run(tempfile::tempdir().unwrap().path(), Box::new((0..2000).map(unit))).unwrap();
        assert!(lock(&order).iter().copied().eq(0..2000));
    }

    #[test]
    fn a_unit_that_failed_goes_on_from_its_checkpoint() {
        let folder = tempfile::tempdir().unwrap();
        let unit = || {
            let compute = |work: Work<'_, String>| match &work.earlier {
                Some((extent, saved)) => Ok(format!("{saved} from {extent}")),
                None => {
                    work.save(2, &"resumed".into())?;
                    Err(Error::new("broken"))
                }
            };
            Unit::new("unit".into(), 1.0, compute).extent(5).alone()
        };
        let attempt = || run(folder.path(), Box::new(std::iter::once(unit().into_any())));
        assert_eq!(attempt().err(), Some(Error::new("broken")));
        assert_eq!(attempt().unwrap().get(&unit()), Ok(Some("resumed from 2".into())));
    }
}
