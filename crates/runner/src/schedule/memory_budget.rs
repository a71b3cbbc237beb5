//! Keeping the units that run at the same time within the memory that a run may use.

use std::sync::{Condvar, Mutex, PoisonError};

use crate::lock;

/// The bytes that units borrow while they run.
pub(super) struct MemoryBudget {
    total: u64,
    used: Mutex<u64>,
    freed: Condvar,
}

/// Some borrowed bytes, which are given back when this is dropped.
pub(super) struct Reservation<'a> {
    budget: &'a MemoryBudget,
    bytes: u64,
}

impl MemoryBudget {
    pub fn new(total: u64) -> MemoryBudget {
        MemoryBudget { total, used: Mutex::new(0), freed: Condvar::new() }
    }

    /// Waits until `bytes` are free. A request for more than the total waits for all of it.
    pub fn reserve(&self, bytes: u64) -> Reservation<'_> {
        let bytes = bytes.min(self.total);
        let mut used = self
            .freed
            .wait_while(lock(&self.used), |used| bytes > self.total - *used)
            .unwrap_or_else(PoisonError::into_inner);
        *used += bytes;
        Reservation { budget: self, bytes }
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        *lock(&self.budget.used) -= self.bytes;
        self.budget.freed.notify_all();
    }
}
