//! `knightlab count`, which counts the tours of one board or graph and prints them.

use std::io::{self, Write};

use knightlab_base::stop::Stop;
use knightlab_base::{ErrorKind, Result, parse, text};
use knightlab_graphs::board::{Goal, Graph};
use knightlab_graphs::count::{CountMethod, Counter};
use knightlab_runner::{Observer, Resources};

use super::board::BoardArgs;
use super::estimate::{self, EstimateArgs};
use super::interrupt::Interrupt;
use super::machine::MachineArgs;
use super::progress::ProgressLine;
use super::{Status, say};
use crate::kind::count::{BoardCounts, Question, SingleCount};

/// Open tours that would take more seconds than this are counted only on request.
const MOST_SECONDS_BY_DEFAULT: f64 = 300.0;
/// A search may take this many times its estimate, whereas a sweep's estimate is an upper bound.
const SEARCH_MARGIN: f64 = 10.0;
/// A count of fewer seconds than this shows no progress.
const SILENT_SECONDS: f64 = 2.0;

/// Count the closed and open tours of a board or graph, exactly or by an estimate
///
/// A closed tour has no first square. The open tours include the paths that could be closed.
/// Nothing is saved: for a count that can be resumed or shared out, see `knightlab new count`.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  knightlab count 6x6 --symmetric
  knightlab count 5x5 --per-start
  knightlab count 8x8 --closed
  knightlab count 20 --estimate
  knightlab count 7 --piece wazir --start 1,1 --end 7,7
  knightlab count 8x8 --piece king --closed")]
pub(super) struct CountArgs {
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
    /// Count the tours that begin on this square and end on the one of --end
    #[arg(long, value_name = "SQUARE", requires = "end")]
    start: Option<String>,
    /// The last square of the tours of --start
    #[arg(long, value_name = "SQUARE", requires = "start")]
    end: Option<String>,
    /// How to count: auto, sweep, halves or search. Each of the last three is a check on the others
    #[arg(long, default_value = "auto", value_parser = parse_method)]
    method: CountMethod,
    #[command(flatten)]
    machine: MachineArgs,
    #[command(flatten)]
    estimate: EstimateArgs,
}

fn parse_method(word: &str) -> Result<CountMethod> {
    parse::choice("method", word, &CountMethod::NAMED)
}

pub(super) fn run(args: &CountArgs) -> Result<Status> {
    let resources = args.machine.resources();
    let graph = args.options.graph_with_fixed_edges(&args.board)?;

    let &CountArgs { closed, open, symmetric, per_start, method, .. } = args;
    if args.estimate.estimate {
        let goals = [closed.then_some(Goal::Closed), open.then_some(Goal::Open)];
        return estimate::run(
            &args.estimate,
            &graph,
            goals.into_iter().flatten().collect(),
            resources,
        );
    }
    let between = match (&args.start, &args.end) {
        (Some(start), Some(end)) => Some([graph.read_square(start)?, graph.read_square(end)?]),
        _ => None,
    };
    let mut question = Question { closed, open, method, symmetric, per_start, between };
    let mut omission_reason = None;
    if !closed && !open && between.is_none() {
        // The tours by start are checked against all the open tours, so they need them.
        if !per_start {
            omission_reason = reason_to_omit_open_tours(&graph, method, resources);
        }
        question.closed = true;
        question.open = omission_reason.is_none();
    }

    let count = SingleCount::new(&graph, question, resources)?;
    let advice = "For a count that resumes, see `knightlab new count`.";
    run_with_progress(count.clock_seconds(), advice, |stop, observer| {
        let counted = count.run(stop, observer)?;
        print_counts(&counted)?;
        if let Some(reason) = omission_reason {
            say!("note: {reason}");
        }
        let contradictions = counted.contradictions();
        for contradiction in &contradictions {
            say!("FAILED: {contradiction}");
        }
        Ok(if contradictions.is_empty() { Status::Done } else { Status::No })
    })
}

/// Why the open tours should be left out, when the user has not said which tours to count.
///
/// If there are no closed tours to count instead, open tours that cannot be counted are not left out,
/// so that the user gets the refusal.
fn reason_to_omit_open_tours(
    graph: &Graph,
    method: CountMethod,
    resources: Resources,
) -> Option<String> {
    let may_have_closed = graph.obstacle(Goal::Closed).is_none();
    let counter = match Counter::new(graph, Goal::Open, method) {
        Ok(counter) => counter,
        Err(refusal) if may_have_closed => {
            return Some(format!("{}; --open --estimate estimates them", refusal.cause()));
        }
        Err(_) => return None,
    };

    let cost = counter.cost();
    let margin = if matches!(counter, Counter::Search(_)) { SEARCH_MARGIN } else { 1.0 };
    let is_too_slow = cost.seconds * margin > MOST_SECONDS_BY_DEFAULT;
    let is_too_large = may_have_closed && cost.memory > resources.memory;
    if !is_too_slow && !is_too_large {
        return None;
    }
    let time = text::duration(cost.seconds);
    let memory = text::size(cost.memory);
    Some(format!(
        "the open tours would take about {time} of processor time and {memory} of memory; \
         --open counts them, and --open --estimate estimates them"
    ))
}

/// Does some `work` of about this many `seconds`, which is announced and followed if it is long. If the
/// user stops it, they get the `advice`.
pub(super) fn run_with_progress(
    seconds: f64,
    advice: &'static str,
    work: impl FnOnce(&Stop, &dyn Observer) -> Result<Status>,
) -> Result<Status> {
    let interrupt = Interrupt::listen(None, advice)?;
    let is_brief = seconds < SILENT_SECONDS;
    let progress = ProgressLine::new("count", is_brief);
    if !is_brief {
        progress.notice(&format!("this will take about {}", text::duration(seconds)));
    }
    match work(&interrupt.stop, &progress) {
        Err(error) if error.kind() == ErrorKind::Stopped => {
            Ok(interrupt.conclude(Status::Unfinished))
        }
        outcome => outcome,
    }
}

fn print_counts(counted: &BoardCounts<'_>) -> io::Result<()> {
    let mut out = io::stdout().lock();
    writeln!(out, "{}", counted.graph)?;
    for (goal, total) in counted.totals() {
        let undirected = text::grouped(&total.count.undirected);
        let directed = text::grouped(&total.count.directed);
        writeln!(out, "{goal} tours: {undirected} undirected, {directed} directed")?;
        if let Counter::Impossible(obstacle) = total.counter {
            writeln!(out, "  {obstacle}")?;
        }
    }

    if let Some(between) = &counted.between {
        let [start, end] = between.ends.map(|end| counted.graph.describe(end));
        writeln!(out, "tours from {start} to {end}: {}", text::grouped(&between.tours))?;
        if let Counter::Impossible(obstacle) = between.counter {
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

    if counted.starts.is_empty() {
        return Ok(());
    }
    let is_flat_board = counted.graph.piece().is_some() && counted.graph.frame().depth() == 1;
    if is_flat_board {
        write_starts_as_board(counted, &mut out)
    } else {
        write_starts_as_list(counted, &mut out)
    }
}

fn write_starts_as_list(counted: &BoardCounts<'_>, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "directed open tours from each square:")?;
    for (start, tours) in &counted.starts {
        writeln!(out, "  {}: {}", counted.graph.describe(*start), text::grouped(tours))?;
    }
    Ok(())
}

/// Lays the numbers out as the squares of the board, with `--` for a hole.
fn write_starts_as_board(counted: &BoardCounts<'_>, out: &mut impl Write) -> io::Result<()> {
    let graph = counted.graph;
    let mut cells = vec![String::from("--"); graph.index_count()];
    for (start, tours) in &counted.starts {
        cells[graph.index(*start)] = text::grouped(tours);
    }
    let width = cells.iter().map(String::len).max().unwrap_or(0);

    writeln!(out, "directed open tours from each square, with 1,1 at the bottom left:")?;
    for row in cells.chunks(graph.frame().width() as usize).rev() {
        for cell in row {
            write!(out, "  {cell:>width$}")?;
        }
        writeln!(out)?;
    }
    Ok(())
}
