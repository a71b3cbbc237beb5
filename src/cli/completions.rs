//! `knightlab completions`.

use std::io::{self, Write};

use clap::CommandFactory;
use knightlab_base::Result;

use super::{Cli, Status};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Example:
  knightlab completions bash > ~/.local/share/bash-completion/completions/knightlab")]
pub(super) struct CompletionsArgs {
    shell: clap_complete::Shell,
}

pub(super) fn run(args: &CompletionsArgs) -> Result<Status> {
    // Into memory first, as the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "knightlab", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Status::Done)
}
