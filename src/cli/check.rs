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
use super::{Status, say};
use crate::draw;

/// Say whether a file holds a tour, and if not, where it goes wrong
#[derive(clap::Args)]
#[command(after_help = "Examples:
  knightlab check tour.txt
  knightlab tour 5x5:torus | knightlab check - --board 5x5:torus
  knightlab check solver.tour --board 12 --piece zebra")]
pub(super) struct Args {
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

pub(super) fn run(args: &Args) -> Result<Status> {
    args.figure.as_deref().map(ImageFormat::of).transpose()?;
    let board = args.board.as_deref().map(|board| args.options.graph(board)).transpose()?;
    if board.is_none() && !args.options.remove.is_empty() {
        return Err(Error::new("--remove needs the board that the square is removed from")
            .fix("name it with --board"));
    }
    let paths = read_paths(
        &args.file,
        Given { graph: board.as_ref(), piece: args.options.piece.as_ref() },
    )?;
    if let Some(file) = &args.figure {
        let [Written { path, .. }] = &paths[..] else {
            return Err(Error::new("the file holds several paths, and a picture shows one")
                .fix("keep the lines of one, or draw it with a [[figure]] of its experiment"));
        };
        draw::require_drawable(path.graph())?;
        draw::path_diagram(path, None).save(file)?;
    }
    let mut report = String::new();
    let mut status = Status::Done;
    let mut has_doubt = false;
    for written in &paths {
        if written.shifted {
            say!("note: the file counts squares from 0; here they are counted from 1");
        }
        let name = written.name.as_ref().map(|name| format!("{}: ", text::excerpt(name)));
        let name = name.unwrap_or_default();
        if board.is_none()
            && let Some(of_shape) = written.as_tour_of_shape()
        {
            say!("error: {name}{}", two_readings(written, &of_shape));
            has_doubt = true;
            continue;
        }
        report += &name;
        let path = &written.path;
        let fault = match tour::check(path) {
            Ok(_) if written.misnumbered.is_none() => None,
            verdict => {
                written.first_fault().or(verdict.err().map(|fault| fault.describe(path.graph())))
            }
        };
        let Some(fault) = fault else {
            if paths.len() == 1 {
                say!("note: read as {}", written.reading);
            }
            report += &account(path);
            continue;
        };
        status = Status::No;
        report += &format!("Not a tour of {}: {fault}.\n", path.graph());
        report += &format!("Read as {}.\n", written.reading);
        if let Some(wrapped) = toured_when_wrapped(path).filter(|_| board.is_none()) {
            report +=
                &format!("It is a tour if edges are joined: check it with --board {wrapped}.\n");
        } else if let Some(piece) = touring_piece(path).filter(|_| args.options.piece.is_none()) {
            report += &format!("It is a tour of another piece: check it with --piece {piece}.\n");
        }
    }
    // One path that is surely no tour answers for the file, whatever the others are.
    if has_doubt && status == Status::Done {
        status = Status::Failed;
    }
    // A reader that goes away early must not turn a no into a yes.
    match io::stdout().write_all(report.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(status),
    }
}

/// The error for a sound path among fillers, which is a tour `of_shape` if they are holes.
fn two_readings(written: &Written, of_shape: &SquarePath) -> Error {
    let graph = written.path.graph();
    let frame = graph.frame();
    Error::new(format!(
        "the cells without a move number may be holes, or squares that were not visited\n  \
         If they are holes: {}.\n  \
         If they are squares: a walk on {graph} that stops after {} of {} squares.",
        tour::describe(of_shape),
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

fn account(tour: &SquarePath) -> String {
    let is_asymmetric = Symmetry::is_defined_on(tour.graph()) && Symmetry::of(tour).is_none();
    format!(
        "{}{}.\nWarnsdorff's rule is broken by {} of its {}.\n{}",
        tour::describe(tour),
        if is_asymmetric { " with no symmetry" } else { "" },
        text::grouped(tour::warnsdorff_breaks(tour)),
        text::counted(tour.len() as u64 - 1, "move"),
        measures(tour).map_or(String::new(), |sentence| sentence + "\n"),
    )
}

/// A sentence on the turns and crossings of a faultless path, if it has moves on a flat board.
pub(super) fn measures(path: &SquarePath) -> Option<String> {
    let measurer = (path.len() > 1).then(|| Measurer::new(path.graph()))??;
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
fn toured_when_wrapped(path: &SquarePath) -> Option<Board> {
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
    let spellings: Vec<_> = leaps.iter().take(3).map(|[a, b]| format!("{a},{b}")).collect();
    let piece: Piece = spellings
        .join("+")
        .parse()
        .ok()
        .filter(|_| leaps.len() <= 2 && !leaps.contains(&[1, 2]))?;
    let theirs = SquarePath::new(path.graph().with_piece(&piece).ok()?, path.squares());
    tour::check(&theirs).is_ok().then_some(piece)
}
