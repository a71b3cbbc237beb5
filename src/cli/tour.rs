//! `knightlab tour`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use super::check::read_paths;
use super::machine::MachineArgs;
use super::{Status, say};
use crate::board::{Board, Goal};
use crate::chart::ImageFormat;
use crate::draw;
use crate::error::{Error, Result};
use crate::format::tour::{Notation, Written, write_grid};
use crate::parse;
use crate::stop::Stop;
use crate::text;
use crate::tour::{self, Origin, TourOutcome, TourSpec};
use crate::walk::{Heuristic, Rescue, RescueMethod};

/// Find a knight's tour, or the reason that there is none
#[derive(clap::Args)]
#[command(after_help = "Examples:
  knightlab tour 8 --start d4 --closed --figure tour.svg
  knightlab tour 10 --symmetry quarter-turn
  knightlab tour 7 --heuristic warnsdorff --trial 3
  knightlab tour 8 --closed --complete my-path.txt")]
pub(super) struct Args {
    /// Any board, as in 8, 8x4, 8x8:torus, 8x8:cylinder or 4x4x4
    board: String,
    /// The first square, as in 2,3 or b3, or centre [default: 1,1]
    #[arg(long, value_name = "SQUARE")]
    start: Option<String>,
    /// End a knight's move from the start
    #[arg(long)]
    closed: bool,
    /// A closed tour with this symmetry: half-turn, quarter-turn or mirror
    #[arg(long, value_name = "NAME", group = "source")]
    symmetry: Option<String>,
    /// Make a tour of the path in this file by Euler's method; - is standard input
    #[arg(long, value_name = "FILE", group = "source", conflicts_with = "start")]
    complete: Option<PathBuf>,
    /// Make one greedy walk by this heuristic or rule, and show it even if it fails
    #[arg(long, value_name = "RULE", group = "source")]
    heuristic: Option<String>,
    /// Show each square's number of moves instead of a tour
    #[arg(long, group = "source", conflicts_with_all = ["start", "closed", "format"])]
    degrees: bool,
    /// Chooses among tours; with --heuristic, the seed of the sweep to replay
    #[arg(long, value_name = "N", default_value = "1", value_parser = parse::count)]
    seed: u64,
    /// The walk of the sweep to replay, from 0 [default: 0]
    #[arg(long, value_name = "N", value_parser = parse::count)]
    trial: Option<u64>,
    /// How the walk goes on from a dead end: backtrack, euler or restart
    #[arg(long, value_name = "METHOD")]
    rescue: Option<String>,
    /// The most moves that the rescue may make [default: 100000]
    #[arg(long, value_name = "N", requires = "rescue", value_parser = parse::count)]
    budget: Option<u64>,
    /// What to print
    #[arg(long, value_enum, ignore_case = true, default_value = "grid")]
    format: Notation,
    /// Draw it, as .svg, .pdf or .png
    #[arg(long, value_name = "FILE")]
    figure: Option<PathBuf>,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let board: Board = args.board.parse()?;
    if let Some(file) = &args.figure {
        ImageFormat::of(file)?;
        draw::require_drawable(board)?;
    }
    let job = args.job(board)?;
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    if args.degrees {
        if let Some(file) = &args.figure {
            draw::degree_diagram(board).save(file)?;
        }
        write_grid(board, 2, |square| Some(board.degree(square)), &mut out)?;
        out.flush()?;
        return Ok(Status::Done);
    }
    require_memory(&job)?;
    let product = job.run(&Stop::default())?;
    let status = match product.outcome {
        TourOutcome::Tour => Status::Done,
        TourOutcome::Impossible | TourOutcome::Stuck => Status::No,
        TourOutcome::GaveUp => Status::Unfinished,
    };
    let mut printed = Ok(());
    if product.path.len() > 0 {
        if let Some(file) = &args.figure {
            draw::path_diagram(&product.path, None).save(file)?;
        }
        printed = args.format.write(&product.path, &mut out).and_then(|()| out.flush());
    }
    say!("{}", job.summary(&product));
    // A reader that goes away early must not turn a failed walk into a success.
    match printed {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(status),
    }
}

impl Args {
    fn job(&self, board: Board) -> Result<TourSpec> {
        let start = self.start.as_deref().map(|start| tour::start(board, start)).transpose()?;
        let goal = if self.closed { Goal::Closed } else { Goal::Open };
        let source = if let Some(rule) = &self.heuristic {
            Origin::Walk(self.heuristic(rule)?, self.trial.unwrap_or(0))
        } else if self.trial.is_some() || self.rescue.is_some() {
            return Err(Error::new("--trial and --rescue belong to a greedy walk")
                .fix("name its rule, as in --heuristic warnsdorff"));
        } else if let Some(symmetry) = &self.symmetry {
            Origin::Symmetric(symmetry.parse()?)
        } else if let Some(file) = &self.complete {
            let path = Written::only_path(read_paths(file, Some(board))?);
            Origin::Path(path.map_err(|error| error.at(file.display()))?)
        } else {
            Origin::Any
        };
        TourSpec::new(board, start, goal, self.seed, source)
    }

    fn heuristic(&self, rule: &str) -> Result<Heuristic> {
        let heuristic: Heuristic = rule.parse()?;
        let Some(method) = &self.rescue else { return Ok(heuristic) };
        let method = parse::choice("rescue", method, &RescueMethod::NAMED)?;
        let budget = self.budget.unwrap_or(Rescue::DEFAULT_BUDGET);
        heuristic.with_rescue(Rescue { method, budget })
    }
}

fn require_memory(job: &TourSpec) -> Result<()> {
    let (needed, free) = (job.memory(), MachineArgs::default().resources().memory);
    if needed <= free {
        return Ok(());
    }
    let (board, needed, free) = (job.request.board, text::size(needed), text::size(free));
    Err(Error::new(format!(
        "this tour of {board} needs about {needed} of memory, and {free} is free"
    ))
    .fix("use a smaller board or a larger machine"))
}
