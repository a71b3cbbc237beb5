//! `knightlab count`.

use std::io::{self, Write};
use std::path::Path;

use knightlab_base::scratch::Scratch;
use knightlab_base::stop::Stop;
use knightlab_base::{Error, ErrorKind, Result, parse, text};
use knightlab_graphs::board::{Goal, Graph};
use knightlab_graphs::count::{CountMethod, Counter};
use knightlab_runner::{Forecast, Journal, Observer, Outline, Resources, Results, Survey};

use super::board::BoardArgs;
use super::interrupt::Interrupt;
use super::machine::MachineArgs;
use super::progress::ProgressLine;
use super::{Status, say};
use crate::kind::Plan;
use crate::kind::count::{BoardCounts, CountPlan, Question, Total};

/// Open tours that would take more seconds than this are counted only on request.
const UNASKED_SECONDS: f64 = 300.0;
/// A count of fewer seconds than this shows no progress.
const SILENT_SECONDS: f64 = 2.0;

/// Count the closed and open tours of a board or graph exactly
///
/// A closed tour has no first square. The open tours include the paths that could be closed.
/// Nothing is saved: for a count that can be resumed or shared out, see `knightlab new count`.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  knightlab count 6x6 --symmetric
  knightlab count 5x5 --per-start
  knightlab count 8x8 --closed
  knightlab count 8x8 --piece king --closed")]
pub(super) struct Args {
    /// A board, such as 6, 3x100 or 4x4:torus, or the file of a shape or a graph
    board: String,
    #[command(flatten)]
    options: BoardArgs,
    /// Count the closed tours [default: both sorts, unless the open ones would take long]
    #[arg(long)]
    closed: bool,
    /// Count the open tours
    #[arg(long)]
    open: bool,
    /// Also count the closed tours that each symmetry leaves unchanged (knight, up to 64 squares)
    #[arg(long)]
    symmetric: bool,
    /// Also count the open tours from each square (for the knight's rectangles, up to 36)
    #[arg(long)]
    per_start: bool,
    /// How to count: auto, sweep, halves or search. Each of the last three is a check on the others
    #[arg(long, default_value = "auto", value_parser = method)]
    method: CountMethod,
    #[command(flatten)]
    machine: MachineArgs,
}

fn method(word: &str) -> Result<CountMethod> {
    parse::choice("method", word, &CountMethod::NAMED)
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let resources = args.machine.resources();
    let graph = args.options.graph(&args.board)?;
    let (question, omission) = question(&graph, args, resources);
    let mut plan = CountPlan::default();
    plan.ask(&graph, question)?;
    let interrupt =
        Interrupt::listen(None, "For a count that resumes, see `knightlab new count`.")?;
    // The units are an experiment's, and so go through a journal.
    let scratch = Scratch::new()?;
    let results = match compute(&plan, scratch.path(), resources, &interrupt.stop) {
        Err(error) if error.kind() == ErrorKind::Stopped => {
            return Ok(interrupt.conclude(Status::Unfinished));
        }
        computed => computed?,
    };
    let counts = plan.counts(&results)?;
    let counted = counts.first().ok_or_else(|| {
        Error::new("a temporary file lost records during the count").fix("run the command again")
    })?;
    print(counted)?;
    for omission in &omission {
        say!("note: {omission}");
    }
    let contradictions = counted.contradictions();
    for contradiction in &contradictions {
        say!("FAILED: {contradiction}");
    }
    Ok(if contradictions.is_empty() { Status::Done } else { Status::No })
}

/// What to count, and why the open tours are left out if the user did not say so.
fn question(graph: &Graph, args: &Args, resources: Resources) -> (Question, Option<String>) {
    let &Args { closed, open, symmetric, per_start, method, .. } = args;
    let asked = Question { closed, open, method, symmetric, per_start };
    if closed || open {
        return (asked, None);
    }
    let has_closed = graph.obstacle(Goal::Closed).is_none();
    let too_much = |counter: &Counter| {
        // The time of a search is only a guess, and that of a sweep an upper bound.
        let open = counter.cost();
        let doubt = if matches!(counter, Counter::Search(_)) { 10.0 } else { 1.0 };
        open.seconds * doubt > UNASKED_SECONDS || has_closed && open.memory > resources.memory
    };
    let omission = match Counter::new(graph, Goal::Open, method) {
        _ if per_start => None,
        Ok(counter) if too_much(&counter) => {
            let open = counter.cost();
            let time = text::duration(open.seconds);
            let memory = text::size(open.memory);
            Some(format!(
                "the open tours would take about {time} of processor time and {memory} of memory; \
                 --open counts them"
            ))
        }
        Err(refusal) if has_closed => Some(refusal.cause().to_owned()),
        Ok(_) | Err(_) => None,
    };
    (Question { closed: true, open: omission.is_none(), ..asked }, omission)
}

fn compute(plan: &CountPlan, folder: &Path, resources: Resources, stop: &Stop) -> Result<Results> {
    let nothing = Results::empty("count");
    let outline = || Outline::new(plan.batches(), None);
    let survey = Survey::new(outline(), &nothing);
    survey.require_memory(resources.memory)?;
    let seconds = Forecast::from_journal(outline(), &nothing).clock_seconds(resources.threads);
    let progress = ProgressLine::new("count", seconds < SILENT_SECONDS);
    if seconds >= SILENT_SECONDS {
        progress.notice(&format!("this will take about {}", text::duration(seconds)));
    }
    let journal = Journal::open(Journal::path(folder, None))?;
    progress.begin(survey.seconds, None);
    let executed =
        knightlab_runner::execute(plan.units(), &nothing, &journal, resources, stop, &progress);
    progress.end();
    executed.outcome.and_then(|()| Results::load(folder, "count"))
}

fn print(counted: &BoardCounts<'_>) -> io::Result<()> {
    let mut out = io::stdout().lock();
    writeln!(out, "{}", counted.graph)?;
    for (sort, total) in [("closed", &counted.closed), ("open", &counted.open)] {
        let Some(Total { undirected, directed, counter }) = total else { continue };
        let undirected = text::grouped(undirected);
        let directed = text::grouped(directed);
        writeln!(out, "{sort} tours: {undirected} undirected, {directed} directed")?;
        if let Counter::Impossible(obstacle) = counter {
            writeln!(out, "  {obstacle}")?;
        }
    }
    if !counted.symmetric.is_empty() {
        writeln!(out, "undirected closed tours that a symmetry leaves unchanged:")?;
    }
    for (symmetry, tours) in &counted.symmetric {
        writeln!(out, "  {symmetry}: {}", text::grouped(tours))?;
    }
    if let Some(classes) = counted.classes() {
        writeln!(out, "closed tours up to rotation and reflection: {}", text::grouped(classes))?;
    }
    if counted.starts.is_empty() { Ok(()) } else { print_starts(counted, &mut out) }
}

fn print_starts(
    &BoardCounts { graph, ref starts, .. }: &BoardCounts<'_>,
    out: &mut impl Write,
) -> io::Result<()> {
    if graph.piece().is_none() || graph.frame().depth() > 1 {
        writeln!(out, "directed open tours from each square:")?;
        return starts.iter().try_for_each(|(start, tours)| {
            writeln!(out, "  {}: {}", graph.describe(*start), text::grouped(tours))
        });
    }
    let mut cells = vec![String::from("--"); graph.index_count()];
    for (start, tours) in starts {
        cells[graph.index(*start)] = text::grouped(tours);
    }
    let width = cells.iter().fold(0, |width, cell| width.max(cell.len() + 2));
    writeln!(out, "directed open tours from each square, with 1,1 at the bottom left:")?;
    for row in cells.chunks(graph.frame().width() as usize).rev() {
        row.iter().try_for_each(|cell| write!(out, "{cell:>width$}"))?;
        writeln!(out)?;
    }
    Ok(())
}
