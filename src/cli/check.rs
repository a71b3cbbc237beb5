//! `knightlab check`.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use knightlab_base::{Error, Result, files, text};
use knightlab_graphs::board::{Board, Goal, Graph, Piece, Shape};
use knightlab_graphs::format::tour::{Given, MAX_FILE_BYTES, Written};
use knightlab_graphs::tour::{self, Measurer, Measures, SquarePath, Symmetry};
use knightlab_report::chart::ImageFormat;

use super::board::BoardArgs;
use super::{Status, say, status_after_printing};
use crate::draw;

/// Say whether a file holds a tour, and if not, where it goes wrong
#[derive(clap::Args)]
#[command(after_help = "Examples:
  knightlab check tour.txt
  knightlab tour 5x5:torus | knightlab check - --board 5x5:torus
  knightlab check solver.tour --board 12 --piece zebra")]
pub(super) struct CheckArgs {
    /// Grids of move numbers, a list of squares or indices, or CSV with step, x and y; - is standard input
    file: PathBuf,
    /// The board, as in 8x8:torus, or the file of a shape or a graph [default: the grid, or the least board that holds the squares]
    #[arg(long)]
    board: Option<String>,
    #[command(flatten)]
    options: BoardArgs,
    /// Draw the path, right or wrong, as .svg, .pdf or .png
    #[arg(long, value_name = "FILE")]
    figure: Option<PathBuf>,
}

pub(super) fn run(args: &CheckArgs) -> Result<Status> {
    if let Some(file) = &args.figure {
        ImageFormat::of(file)?;
    }
    let graph = args.graph()?;
    let given = Given { graph: graph.as_ref(), piece: args.options.piece.as_ref() };
    let paths = read_paths(&args.file, given)?;
    if let Some(file) = &args.figure {
        draw_only_path(&paths, file)?;
    }

    let mut report = String::new();
    let mut has_fault = false;
    let mut has_ambiguous_path = false;
    for written in &paths {
        if written.shifted {
            say!("note: the file counts squares from 0; here they are counted from 1");
        }
        let label = match &written.name {
            Some(name) => format!("{}: ", text::excerpt(name)),
            None => String::new(),
        };
        if graph.is_none()
            && let Some(tour_of_shape) = written.as_tour_of_shape()
        {
            say!("error: {label}{}", ambiguous_holes_error(written, &tour_of_shape));
            has_ambiguous_path = true;
            continue;
        }
        report += &label;
        if let Some(fault) = first_fault(written) {
            has_fault = true;
            report += &account_of_fault(args, written, &fault);
        } else {
            if paths.len() == 1 {
                say!("note: read as {}", written.reading);
            }
            report += &account_of_tour(&written.path);
        }
    }

    // One path that is surely no tour answers for the file, whatever the others are.
    let status = match (has_fault, has_ambiguous_path) {
        (true, _) => Status::No,
        (false, true) => Status::Failed,
        (false, false) => Status::Done,
    };
    status_after_printing(status, io::stdout().write_all(report.as_bytes()))
}

impl CheckArgs {
    /// The graph that `--board` names. Without it, the file decides.
    fn graph(&self) -> Result<Option<Graph>> {
        match &self.board {
            Some(board) => Ok(Some(self.options.graph_with_fixed_edges(board)?)),
            None if self.options.remove.is_empty() => Ok(None),
            None => Err(Error::new("--remove needs the board that the square is removed from")
                .fix("name it with --board")),
        }
    }
}

fn draw_only_path(paths: &[Written], file: &Path) -> Result<()> {
    let [Written { path, .. }] = paths else {
        return Err(Error::new("the file holds several paths, and a picture shows one")
            .fix("keep the lines of one, or draw it with a [[figure]] of its experiment"));
    };
    draw::require_drawable(path.graph())?;
    draw::path_diagram(path, None).save(file)
}

/// What keeps a path from being a tour, be it in its moves or in the way that they are numbered.
fn first_fault(written: &Written) -> Option<String> {
    let path = &written.path;
    match tour::check(path) {
        Ok(_) if written.misnumbered.is_none() => None,
        Ok(_) => written.first_fault(),
        Err(fault) => written.first_fault().or_else(|| Some(fault.describe(path.graph()))),
    }
}

/// Names the fault, and any board or piece that the user may have meant.
fn account_of_fault(args: &CheckArgs, written: &Written, fault: &str) -> String {
    let path = &written.path;
    let mut account = format!("Not a tour of {}: {fault}.\n", path.graph());
    account += &format!("Read as {}.\n", written.reading);
    if args.board.is_none()
        && let Some(wrapped) = wrapped_board_with_tour(path)
    {
        account += &format!("It is a tour if edges are joined: check it with --board {wrapped}.\n");
    } else if args.options.piece.is_none()
        && let Some(piece) = touring_piece(path)
    {
        account += &format!("It is a tour of another piece: check it with --piece {piece}.\n");
    }
    account
}

/// The error for a faultless path in a grid with unnumbered cells. If those are holes, the path is
/// the tour `tour_of_shape`.
fn ambiguous_holes_error(written: &Written, tour_of_shape: &SquarePath) -> Error {
    let graph = written.path.graph();
    let frame = graph.frame();
    Error::new(format!(
        "the cells without a move number may be holes, or squares that were not visited\n  \
         If they are holes: {}.\n  \
         If they are squares: a walk on {graph} that stops after {} of {} squares.",
        tour::describe(tour_of_shape),
        text::grouped(written.path.len()),
        text::grouped(graph.square_count()),
    ))
    .fix(format!(
        "name the board, as in --board {frame} or --board shape.txt, or write -- for each hole"
    ))
}

/// The paths in a file, or on standard input if its name is `-`.
pub(super) fn read_paths(file: &Path, given: Given<'_>) -> Result<Vec<Written>> {
    let (file, text) = match file.to_str() {
        Some("-") => {
            let name = Path::new("standard input");
            (name, files::read_text_from(io::stdin(), name, MAX_FILE_BYTES)?)
        }
        _ => (file, files::read_text(file, MAX_FILE_BYTES)?),
    };
    knightlab_graphs::format::tour::read(&file.display().to_string(), text, given)
}

/// Describes a tour: its ends, its symmetry, and how it compares with Warnsdorff's rule.
fn account_of_tour(tour: &SquarePath) -> String {
    let is_asymmetric = Symmetry::is_defined_on(tour.graph()) && Symmetry::of(tour).is_none();
    format!(
        "{}{}.\nWarnsdorff's rule is broken by {} of its {}.\n{}",
        tour::describe(tour),
        if is_asymmetric { " with no symmetry" } else { "" },
        text::grouped(tour::warnsdorff_breaks(tour)),
        text::counted(tour.len() as u64 - 1, "move"),
        describe_measures(tour).map_or(String::new(), |sentence| sentence + "\n"),
    )
}

/// A sentence on the turns and crossings of a faultless path, if it has moves on a flat board.
pub(super) fn describe_measures(path: &SquarePath) -> Option<String> {
    if path.len() <= 1 {
        return None;
    }
    let measurer = Measurer::new(path.graph())?;
    let is_closed =
        path.len() == path.graph().square_count() && tour::closure(path) == Goal::Closed;
    let Measures { turns, crossings } = measurer.measure(path.squares(), is_closed);
    let closing = if is_closed { ", with its closing move" } else { "" };
    Some(format!(
        "It has {} and {}{closing}.",
        text::counted(turns, "turn"),
        text::counted(crossings, "crossing")
    ))
}

/// The cylinder or torus on which this path of a rectangle is a tour.
fn wrapped_board_with_tour(path: &SquarePath) -> Option<Board> {
    let sides = path.frame().sides().map(u64::from);
    let piece = path.graph().piece()?;
    let wrapped = [Shape::Cylinder, Shape::Torus].map(|shape| Board::new(sides, shape));
    let is_toured = |&board: &Board| {
        tour::check(&SquarePath::new(Graph::of_piece(board, piece), path.squares())).is_ok()
    };
    wrapped.into_iter().flatten().find(is_toured)
}

/// The piece of one or two leaps whose tour this path is. With more, any slip would make a piece.
fn touring_piece(path: &SquarePath) -> Option<Piece> {
    let mut leaps = BTreeSet::new();
    for (from, to) in path.squares().zip(path.squares().skip(1)) {
        let dx = from.x.abs_diff(to.x);
        let dy = from.y.abs_diff(to.y);
        leaps.insert([dx.min(dy), dx.max(dy)]);
    }
    let is_knight_like = leaps.contains(&[1, 2]);
    if leaps.len() > 2 || is_knight_like {
        return None;
    }
    let spellings: Vec<_> = leaps.iter().map(|[short, long]| format!("{short},{long}")).collect();
    let piece: Piece = spellings.join("+").parse().ok()?;
    let path_of_piece = SquarePath::new(path.graph().with_piece(&piece).ok()?, path.squares());
    tour::check(&path_of_piece).is_ok().then_some(piece)
}
