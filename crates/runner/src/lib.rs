//! Computes units of work in parallel and records each result in a journal, so that a run can be
//! resumed after an interruption, or divided among machines.
//!
//! The crate does not know what the units compute. A *unit* is a piece of work. Each has a key that
//! holds all that determines its result, and a unit whose key is in the journal is never computed
//! again.
//!
//! | folder | job | begin with |
//! | --- | --- | --- |
//! | `work` | describes what is to be computed | [`Unit`], [`Batch`], [`Agenda`] |
//! | `schedule` | deals units to shards and threads | [`execute`], [`Shard`] |
//! | `journal` | stores results and finds them again | [`Journal`], [`Results`] |
//! | `progress` | says what is done, and how long the rest will take | [`Survey`], [`Forecast`] |
//! | `machine` | finds the threads and memory that are free | [`Resources`] |
//!
//! # Example
//!
//! ```
//! use knightlab_base::stop::Stop;
//! use knightlab_runner::{Journal, Resources, Results, Unit, execute};
//!
//! fn square(number: u64) -> Unit<'static, u64> {
//!     let estimated_seconds = 0.001;
//!     Unit::new(format!("square {number}"), estimated_seconds, move |_| Ok(number * number))
//! }
//!
//! let folder = tempfile::tempdir()?;
//! let scope = "squares, revision 1";
//!
//! // Makes sure that the first `count` squares are stored, and says how many it had to compute.
//! let run = |count: u64| -> knightlab_base::Result<u64> {
//!     let units = Box::new((0..count).map(|number| square(number).into_any()));
//!     let stored = Results::load(folder.path(), scope)?;
//!     let journal = Journal::open(Journal::path(folder.path(), None))?;
//!     let resources = Resources { threads: 2, memory: 1 << 20 };
//!     let executed = execute(units, &stored, &journal, resources, &Stop::default(), &());
//!     executed.outcome?;
//!     Ok(executed.units)
//! };
//!
//! assert_eq!(run(3)?, 3);
//! // The second run finds three results in the journal, and computes only the other two.
//! assert_eq!(run(5)?, 2);
//! assert_eq!(Results::load(folder.path(), scope)?.get(&square(4))?, Some(16));
//! # Ok::<(), knightlab_base::Error>(())
//! ```

mod journal;
mod machine;
mod progress;
mod schedule;
mod work;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use journal::file::{Journal, journal_files};
pub use journal::results::Results;
pub use machine::Resources;
pub use progress::forecast::Forecast;
pub use progress::outline::{FEW_UNITS, Outline, Precision};
pub use progress::survey::{Subjects, Survey};
pub use schedule::execute::{Executed, Observer, execute};
pub use schedule::shard::{MAX_SHARDS, Shard};
pub use work::agenda::{Agenda, Round, Steering};
pub use work::batch::{Batch, Batches};
pub use work::group::Grouping;
pub use work::slices::{CHECKPOINT_EVERY, Grid, Slice};
pub use work::unit::{AnyUnit, Label, Stored, Unit, Units, Work};

/// Locks a mutex even if a thread panicked while holding it, so that only that panic is reported.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
