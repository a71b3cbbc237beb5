//! The request to stop, which long computations poll.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use crate::{Error, Result};

/// Set by a signal, a deadline or a failure elsewhere. The default never stops.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    signal: Arc<AtomicUsize>,
    deadline: Option<Instant>,
    abandoned: Arc<AtomicUsize>,
}

impl Stop {
    /// Stops once `signal` holds a signal's number, or at the `deadline`.
    pub fn new(signal: Arc<AtomicUsize>, deadline: Option<Instant>) -> Stop {
        Stop { signal, deadline, abandoned: Arc::default() }
    }

    /// A stop that obeys the same signal and deadline, and can be abandoned without affecting this one.
    pub fn child(&self) -> Stop {
        Stop::new(self.signal.clone(), self.deadline)
    }

    /// Stops everything that polls this stop or a clone of it.
    pub fn abandon(&self) {
        self.abandoned.store(1, Ordering::Relaxed);
    }

    /// The number of the signal received, if any.
    pub fn signal(&self) -> Option<usize> {
        Some(self.signal.load(Ordering::Relaxed)).filter(|&number| number != 0)
    }

    /// Reads the clock, so poll it every millisecond or so rather than every step.
    pub fn requested(&self) -> bool {
        self.signal().is_some()
            || self.abandoned.load(Ordering::Relaxed) != 0
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Fails with the "stopped" error once a stop is requested.
    pub fn check(&self) -> Result<()> {
        if self.requested() { Err(Error::stopped()) } else { Ok(()) }
    }

    /// Like [`Stop::check`], for a tight loop: it looks only once in 16,384 values of `count`.
    #[inline]
    pub fn check_now_and_then(&self, count: u64) -> Result<()> {
        if (count + 1).is_multiple_of(1 << 14) { self.check() } else { Ok(()) }
    }
}
