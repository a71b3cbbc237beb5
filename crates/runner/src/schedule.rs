//! Computing the units that are not done, on as many threads as the memory allows.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use knightlab_base::stop::Stop;
use knightlab_base::{Error, ErrorKind, Result};

use super::group::{Group, Grouper};
use super::results::Reached;
use super::{AnyUnit, Journal, Resources, Results, Units};

/// The most work that a power cut can undo.
const SYNC_EVERY: Duration = Duration::from_secs(2);

/// Hears how a run is going. Amounts of work are estimated seconds.
pub trait Observer: Sync {
    /// This much is to be computed. If it is a `round`, more may follow.
    fn begin(&self, _work: f64, _round: Option<usize>) {}
    fn advance(&self, _work: f64) {}
    /// The computing is over, finished or not.
    fn end(&self) {}
    /// Something that the user should know.
    fn notice(&self, _message: &str) {}
}

/// Nobody listens.
impl Observer for () {}

/// What came of computing.
#[must_use]
pub struct Executed {
    /// The units that were finished.
    pub units: u64,
    /// Fails with "stopped" if asked to stop.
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
    let (fault, finished_units) = Default::default();
    let execution =
        Execution { results, journal, stop: stop.child(), observer, fault, finished_units };
    let memory = Memory::new(resources.memory);
    let undone = units.filter(|unit| !results.has(&unit.label)).map(|mut unit| {
        // A group begins afresh, so work that is partly done goes on by itself.
        unit.grouping.take_if(|_| results.progress(&unit.label).is_some());
        unit
    });
    let queue = Mutex::new(Grouper::new(undone.fuse(), resources.memory_per_thread()));
    let alone = Mutex::new(Vec::new());
    let work = || -> Result<()> {
        loop {
            let mut queue = lock(&queue);
            let Some(group) = queue.next() else { return Ok(()) };
            if group.0[0].label.alone {
                lock(&alone).push(group);
                continue;
            }
            // A unit keeps alive what it shares with its neighbours, such as a list of starts. So
            // none may overtake it while it waits, and it must be gone before its memory is free.
            let _reserved = memory.reserve(group.memory());
            drop(queue);
            let computed = execution.compute(&group);
            drop(group);
            computed?;
        }
    };
    let finished = std::thread::scope(|scope| {
        let (_running, ended) = mpsc::channel::<()>();
        let execution = &execution;
        scope.spawn(move || {
            while ended.recv_timeout(SYNC_EVERY) == Err(RecvTimeoutError::Timeout) {
                execution.succeeded(journal.sync());
            }
        });
        pool.broadcast(|_| execution.succeeded(work())).into_iter().all(|succeeded| succeeded)
            && pool.install(|| {
                lock(&alone).iter().all(|group| execution.succeeded(execution.compute(group)))
            })
    });
    execution.succeeded(journal.sync());
    let outcome = match execution.fault.into_inner() {
        Some(fault) => Err(fault),
        None if finished => Ok(()),
        None => Err(Error::stopped()),
    };
    Executed { units: execution.finished_units.into_inner(), outcome }
}

struct Execution<'a> {
    results: &'a Results,
    journal: &'a Journal,
    stop: Stop,
    observer: &'a dyn Observer,
    /// The first fault, which stops the other threads.
    fault: OnceLock<Error>,
    finished_units: AtomicU64,
}

impl Execution<'_> {
    fn compute(&self, group: &Group<'_>) -> Result<()> {
        self.stop.check()?;
        if let [unit] = &group.0[..] {
            return self.compute_one(unit);
        }
        let began = Instant::now();
        let results = group.compute(&self.stop)?;
        let all_work = results.iter().map(|&(_, work)| u128::from(work)).sum::<u128>().max(1);
        let all_micros = began.elapsed().as_micros();
        for (AnyUnit { label, .. }, (result, work)) in group.0.iter().zip(results) {
            let micros = (all_micros * u128::from(work) / all_work) as u64;
            self.journal.append(self.results.header(label, label.steps, micros), &result)?;
            self.finished_units.fetch_add(1, Ordering::Relaxed);
            self.observer.advance(label.seconds);
        }
        Ok(())
    }

    fn compute_one(&self, unit: &AnyUnit<'_>) -> Result<()> {
        let label = &unit.label;
        let began = Instant::now();
        let (earlier, earlier_micros) = match self.results.progress(label) {
            Some(Reached { steps, location }) => {
                (Some((steps, self.results.read(location)?)), location.micros)
            }
            None => (None, 0),
        };
        let reached = AtomicU64::new(earlier.as_ref().map_or(0, |(steps, _)| *steps));
        let save = |steps: u64, payload: &[u8]| {
            let micros = earlier_micros + began.elapsed().as_micros() as u64;
            self.journal.append(self.results.header(label, steps, micros), payload)?;
            let before = reached.fetch_max(steps, Ordering::Relaxed);
            self.observer.advance(label.seconds_for(steps.saturating_sub(before)));
            Ok(())
        };
        save(label.steps, &unit.compute(&self.stop, earlier, &save)?)?;
        self.finished_units.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }

    fn succeeded(&self, outcome: Result<()>) -> bool {
        let Err(error) = outcome else { return true };
        if error.kind() != ErrorKind::Stopped {
            self.fault.get_or_init(|| error);
        }
        self.stop.request();
        false
    }
}

/// Memory that units borrow while they run.
struct Memory {
    total: u64,
    used: Mutex<u64>,
    freed: Condvar,
}

struct Reservation<'a>(&'a Memory, u64);

impl Memory {
    fn new(total: u64) -> Memory {
        Memory { total, used: Mutex::new(0), freed: Condvar::new() }
    }

    /// Waits until `bytes` are free.
    fn reserve(&self, bytes: u64) -> Reservation<'_> {
        let bytes = bytes.min(self.total);
        let waited = self.freed.wait_while(lock(&self.used), |used| bytes > self.total - *used);
        *waited.unwrap_or_else(PoisonError::into_inner) += bytes;
        Reservation(self, bytes)
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        *lock(&self.0.used) -= self.1;
        self.0.freed.notify_all();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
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
                None => work.save(2, &"resumed".into()).and(Err(Error::new("broken"))),
            };
            Unit::new("staged".into(), 1.0, compute).extent(5).alone()
        };
        let attempt = || run(folder.path(), Box::new(std::iter::once(unit().into_any())));
        assert_eq!(attempt().err(), Some(Error::new("broken")));
        assert_eq!(attempt().unwrap().get(&unit()), Ok(Some("resumed from 2".into())));
    }
}
