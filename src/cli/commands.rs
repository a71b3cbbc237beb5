//! The options about the commands that an experiment runs.

use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct CommandArgs {
    /// Let the experiment run the commands that it names; without this they are only printed
    #[arg(long)]
    pub allow_commands: bool,
    /// The folder in which those commands run [default: that of the experiment's own file]
    #[arg(long, value_name = "DIR")]
    pub commands_in: Option<PathBuf>,
}
