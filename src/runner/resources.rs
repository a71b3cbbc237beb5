//! The threads and memory that a run may use.

use std::num::NonZeroUsize;

use sysinfo::System;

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
            memory: memory.unwrap_or_else(free_memory),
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

fn slurm(variable: &str) -> Option<u64> {
    std::env::var(variable).ok()?.parse().ok().filter(|&amount| amount > 0)
}

fn free_threads() -> usize {
    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    // A Slurm job may see every core of its node, and own only some.
    let granted = slurm("SLURM_CPUS_PER_TASK").or_else(|| slurm("SLURM_CPUS_ON_NODE"));
    granted.map_or(cores, |granted| cores.min(granted as usize))
}

fn free_memory() -> u64 {
    const WHEN_UNKNOWN: u64 = 4 << 30;
    let mut system = System::new();
    system.refresh_memory();
    let per_cpu = slurm("SLURM_MEM_PER_CPU").zip(slurm("SLURM_CPUS_ON_NODE"));
    let granted =
        slurm("SLURM_MEM_PER_NODE").or(per_cpu.map(|(each, cpus)| each.saturating_mul(cpus)));
    let limits = [
        Some(system.available_memory()),
        system.cgroup_limits().map(|limits| limits.total_memory),
        address_space_limit(),
        granted.map(|mebibytes| mebibytes.saturating_mul(1 << 20)),
    ];
    let least = limits.into_iter().flatten().filter(|&bytes| bytes > 0).min();
    least.map_or(WHEN_UNKNOWN, |bytes| bytes / 10 * 9)
}

/// What `ulimit -v` allows on Linux, less room for the program and its threads' stacks and heaps.
fn address_space_limit() -> Option<u64> {
    let limits = std::fs::read_to_string("/proc/self/limits").ok()?;
    let line = limits.lines().find_map(|line| line.strip_prefix("Max address space"))?;
    let bytes: u64 = line.split_whitespace().next()?.parse().ok()?;
    Some(bytes - (bytes / 2).min(256 << 20))
}
