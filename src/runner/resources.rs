//! The threads and memory that a run may use.

use std::num::NonZeroUsize;

use super::memory;
use crate::error::{Error, Result};

/// What the machine offers a run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Resources {
    pub threads: usize,
    /// In bytes.
    pub memory: u64,
}

impl Resources {
    /// The threads and memory asked for, or else what this machine or Slurm job has free.
    pub fn detect(threads: Option<usize>, memory: Option<u64>) -> Resources {
        Resources {
            threads: threads.unwrap_or_else(free_threads),
            memory: memory.unwrap_or_else(memory::free),
        }
    }

    /// For reading results, which may have been computed on a larger machine than this.
    pub fn for_reading() -> Resources {
        Resources::detect(None, Some(u64::MAX))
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

/// An amount that Slurm has granted to this job.
pub(super) fn slurm(variable: &str) -> Option<u64> {
    std::env::var(variable).ok()?.parse().ok().filter(|&amount| amount > 0)
}

fn free_threads() -> usize {
    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    // A Slurm job may see every core of its node, and own only some. It may also have inherited
    // the CPUs per task of the job from which it was submitted.
    let granted = ["SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"].into_iter().filter_map(slurm).min();
    granted.map_or(cores, |granted| cores.min(granted as usize))
}
