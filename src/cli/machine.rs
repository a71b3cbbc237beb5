//! The options that say how much of the machine a command may use.

use crate::parse;
use crate::runner::Resources;

#[derive(clap::Args)]
pub(super) struct Machine {
    /// Threads to use; results do not depend on it [default: every core, or a Slurm job's CPUs]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// Memory to use, as in 500M or 16GiB [default: nine tenths of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse::size)]
    memory: Option<u64>,
}

impl Machine {
    pub fn resources(&self) -> Resources {
        Resources::detect(self.threads.map(usize::from), self.memory)
    }
}
