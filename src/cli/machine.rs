//! What a command may use of the machine, by its options and its environment.

use std::env;

use knightlab_base::{Error, Result, parse};
use knightlab_graphs::walk::Kernel;
use knightlab_runner::Resources;

use super::commands::CommandArgs;
use crate::kind::Machine;

#[derive(clap::Args, Default)]
pub(super) struct MachineArgs {
    /// Threads to use; results do not depend on it [default: every core, or a Slurm job's CPUs]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    pub threads: Option<u16>,
    /// Memory to use, as in 500M or 16GiB [default: nine tenths of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse::size)]
    pub memory: Option<u64>,
}

impl MachineArgs {
    /// The threads and memory asked for, or else what this machine or Slurm job has free.
    pub fn resources(&self) -> Resources {
        let free = Resources::free(slurm_threads(), slurm_memory());
        let threads = self.threads.map_or(free.threads, usize::from);
        Resources { threads, memory: self.memory.unwrap_or(free.memory) }
    }

    pub fn machine(&self, commands: &CommandArgs) -> Result<Machine> {
        Ok(Machine {
            resources: self.resources(),
            kernel: kernel()?,
            allows_commands: commands.allow_commands,
        })
    }
}

/// The kernel that the environment names, or else the best.
fn kernel() -> Result<Kernel> {
    const VARIABLE: &str = "KNIGHTLAB_KERNEL";
    let name = env::var(VARIABLE).unwrap_or_default();
    if name.is_empty() {
        return Ok(Kernel::best());
    }
    match name.parse().map_err(|error: Error| error.at(VARIABLE))? {
        // The best kernel is this one wherever the processor has it.
        Kernel::Avx2 => Ok(Kernel::best()),
        named => Ok(named),
    }
}

/// An amount that Slurm has granted to this job.
fn slurm_grant(variable: &str) -> Option<u64> {
    env::var(variable).ok()?.parse().ok().filter(|&amount| amount > 0)
}

/// The CPUs of a Slurm job. It may see every core of its node, and own only some. It may also have
/// inherited the CPUs per task of the job from which it was submitted.
fn slurm_threads() -> Option<usize> {
    let grants = ["SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"].map(slurm_grant);
    grants.into_iter().flatten().min().map(|cpus| cpus as usize)
}

/// The bytes of a Slurm job. Slurm sets one of two variables, and a job submitted from inside
/// another may inherit the other. Nothing tells which is its own, so the lesser counts.
fn slurm_memory() -> Option<u64> {
    let per_node = slurm_grant("SLURM_MEM_PER_NODE");
    let for_all_cpus = match (slurm_grant("SLURM_MEM_PER_CPU"), slurm_grant("SLURM_CPUS_ON_NODE")) {
        (Some(per_cpu), Some(cpus)) => Some(per_cpu.saturating_mul(cpus)),
        _ => None,
    };
    let mebibytes = [per_node, for_all_cpus].into_iter().flatten().min()?;
    Some(mebibytes.saturating_mul(1 << 20))
}
