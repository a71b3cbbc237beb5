//! `knightlab plot`.

use std::path::{Path, PathBuf};

use knightlab_base::Result;
use knightlab_report::ImageFormat;

use super::interrupt::Interrupt;
use super::progress::ProgressLine;
use super::{Status, say, summary};
use crate::experiment::{self, ResultFolder};

/// Redraw figures, typeset tables, claims and the report from the CSV, computing nothing
#[derive(clap::Args)]
#[command(after_help = "Example:
  knightlab plot results/warnsdorff --format pdf,png")]
pub(super) struct Args {
    #[arg(value_name = "RESULT_DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Formats to draw, beside those that the experiment asks for
    #[arg(value_parser = super::values::image_format(), long = "format", value_name = "FORMATS", value_delimiter = ',', ignore_case = true)]
    formats: Vec<ImageFormat>,
    /// Print nothing but notices, failures and errors
    #[arg(long, short)]
    quiet: bool,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    args.formats.iter().try_for_each(|format| format.available().map(drop))?;
    Interrupt::end_at_once()?;
    let statuses = args.folders.iter().map(|path| {
        plot(path, args).unwrap_or_else(|error| {
            say!("error: {error}");
            Status::Failed
        })
    });
    Ok(statuses.max().unwrap_or(Status::Done))
}

fn plot(path: &Path, args: &Args) -> Result<Status> {
    let folder = ResultFolder::open(path)?;
    let name = folder.name();
    let progress = ProgressLine::new(&name, args.quiet);
    let drawn = experiment::redraw(&folder, &args.formats, &progress)?;
    Ok(summary::show(&name, &drawn, args.quiet))
}
