//! `knightlab new`.

use std::io::{self, Write};

use knightlab_base::Result;

use super::Status;
use crate::kind::Kind;

/// Print a commented experiment file to start from
#[derive(clap::Args)]
#[command(after_help = "Example:
  knightlab new walks > race.toml")]
pub(super) struct NewArgs {
    /// The kind of experiment, as `knightlab list` shows them
    kind: String,
}

pub(super) fn run(args: &NewArgs) -> Result<Status> {
    io::stdout().write_all(Kind::named(&args.kind)?.starter.as_bytes())?;
    Ok(Status::Done)
}
