//! The threads and memory that a run may use.

mod cgroup;

use std::num::NonZeroUsize;

use knightlab_base::{Error, Result};

use sysinfo::System;

/// The free memory that is assumed on a system that reports none, in bytes.
const MEMORY_WHEN_UNKNOWN: u64 = 4 << 30;

/// What the machine offers a run.
#[derive(Clone, Copy, Debug)]
pub struct Resources {
    pub threads: usize,
    /// In bytes.
    pub memory: u64,
}

impl Resources {
    /// Every core and nine tenths of the free memory, but no more than a cluster's scheduler has
    /// granted to this job.
    pub fn free(granted_threads: Option<usize>, granted_memory: Option<u64>) -> Resources {
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let threads = granted_threads.map_or(cores, |granted| cores.min(granted));
        Resources { threads, memory: free_memory(granted_memory) }
    }

    pub fn memory_per_thread(self) -> u64 {
        self.memory / self.threads as u64
    }

    /// Starts the threads.
    pub fn pool(self) -> Result<rayon::ThreadPool> {
        rayon::ThreadPoolBuilder::new().num_threads(self.threads).build().map_err(|error| {
            Error::new(format!("cannot start {} threads: {error}", self.threads))
                .fix("ask for fewer with --threads")
        })
    }
}

/// Nine tenths of the least that any of this process's limits leaves, in bytes.
fn free_memory(granted: Option<u64>) -> u64 {
    let limits = [available_memory(), cgroup::free_memory(), address_space_limit(), granted];
    match limits.into_iter().flatten().min() {
        Some(bytes) => bytes / 10 * 9,
        None => MEMORY_WHEN_UNKNOWN,
    }
}

/// The memory that is available on the whole machine, if the system reports it.
fn available_memory() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory();
    let bytes = system.available_memory();
    (bytes > 0).then_some(bytes)
}

/// What `ulimit -v` allows, less room for the program and its threads' stacks and heaps.
#[cfg(target_os = "linux")]
fn address_space_limit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};

    const PROGRAM_BYTES: u64 = 256 << 20;
    let bytes = getrlimit(Resource::As).current?;
    Some(bytes - (bytes / 2).min(PROGRAM_BYTES))
}

/// The limit is heeded only on Linux, where clusters use it.
#[cfg(not(target_os = "linux"))]
fn address_space_limit() -> Option<u64> {
    None
}
