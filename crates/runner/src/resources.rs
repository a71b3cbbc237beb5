//! The threads and memory that a run may use.

use std::num::NonZeroUsize;

use knightlab_base::{Error, Result};

use super::memory;

/// What the machine offers a run.
#[derive(Clone, Copy, Debug)]
pub struct Resources {
    pub threads: usize,
    /// In bytes.
    pub memory: u64,
}

impl Resources {
    /// Every core, and nine tenths of the free memory, within what a job may have been granted.
    pub fn free(granted_threads: Option<usize>, granted_memory: Option<u64>) -> Resources {
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let threads = granted_threads.map_or(cores, |granted| cores.min(granted));
        Resources { threads, memory: memory::free(granted_memory) }
    }

    pub fn memory_per_thread(self) -> u64 {
        self.memory / self.threads as u64
    }

    pub fn pool(self) -> Result<rayon::ThreadPool> {
        rayon::ThreadPoolBuilder::new().num_threads(self.threads).build().map_err(|error| {
            Error::new(format!("cannot start {} threads: {error}", self.threads))
                .fix("ask for fewer with --threads")
        })
    }
}
