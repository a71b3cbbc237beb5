//! The request to stop, which long computations poll.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::{Error, Result};

/// Cancels long work, from any thread or after a time. Work that is cancelled fails with
/// [`ErrorKind::Stopped`](crate::ErrorKind::Stopped).
///
/// Clones share one request. The default stops nothing until [`Stop::request`] is called.
///
/// ```
/// # use knightlab_base::stop as knightlab;
/// let stop = knightlab::Stop::default();
/// let for_another_thread = stop.clone();
/// std::thread::spawn(move || for_another_thread.request()).join().unwrap();
/// assert!(stop.requested());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Stop {
    is_requested: Arc<AtomicBool>,
    /// The number of a signal that has arrived, or 0.
    signal: Arc<AtomicUsize>,
    deadline: Option<Instant>,
    parent: Option<Arc<Stop>>,
}

impl Stop {
    /// One that also stops the work once this much time has passed from now.
    pub fn after(time: Duration) -> Stop {
        Stop { deadline: Instant::now().checked_add(time), ..Stop::default() }
    }

    /// Stops all work that was given this stop or a clone of it.
    pub fn request(&self) {
        self.is_requested.store(true, Ordering::Relaxed);
    }

    /// Whether the work should stop. It reads the clock, so poll it every millisecond or so, and
    /// not at every step.
    pub fn requested(&self) -> bool {
        self.is_requested.load(Ordering::Relaxed)
            || self.signal().is_some()
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.parent.as_ref().is_some_and(|parent| parent.requested())
    }

    /// Fails once the work should stop.
    ///
    /// # Errors
    /// Of the kind [`Stopped`](crate::ErrorKind::Stopped), if [`Stop::requested`] is true.
    pub fn check(&self) -> Result<()> {
        if self.requested() { Err(Error::stopped()) } else { Ok(()) }
    }
}

// For knightlab's own crates, and no part of the library's promise.
#[doc(hidden)]
impl Stop {
    /// Stops once `signal` holds a signal's number, or at the `deadline`.
    pub fn new(signal: Arc<AtomicUsize>, deadline: Option<Instant>) -> Stop {
        Stop { signal, deadline, ..Stop::default() }
    }

    /// A stop that obeys this one, and whose own request leaves this one alone.
    pub fn child(&self) -> Stop {
        Stop { parent: Some(Arc::new(self.clone())), ..Stop::default() }
    }

    /// A [child](Stop::child) that also stops once this much time has passed from now.
    pub fn child_within(&self, time: Duration) -> Stop {
        Stop { deadline: Instant::now().checked_add(time), ..self.child() }
    }

    /// The number of the signal received, if any.
    pub fn signal(&self) -> Option<usize> {
        let number = self.signal.load(Ordering::Relaxed);
        (number != 0).then_some(number)
    }

    /// Like [`Stop::check`], for a tight loop: it looks only once in 16,384 values of `count`.
    #[inline]
    pub fn check_now_and_then(&self, count: u64) -> Result<()> {
        if (count + 1).is_multiple_of(1 << 14) { self.check() } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_passes_from_parent_to_child_and_never_back() {
        let parent = Stop::default();
        let first = parent.child();
        let second = parent.child();
        first.request();
        assert!(first.requested() && !parent.requested() && !second.requested());
        parent.request();
        assert_eq!(second.check(), Err(Error::stopped()));
    }

    #[test]
    fn a_time_too_long_for_the_clock_never_comes() {
        assert!(!Stop::after(Duration::MAX).requested());
        assert!(Stop::after(Duration::ZERO).child().requested());
    }
}
