//! `knightlab check`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Status, say};
use crate::board::{Board, Shape};
use crate::chart::ImageFormat;
use crate::draw;
use crate::error::{Error, Result};
use crate::format::tour::{MAX_FILE_BYTES, Written};
use crate::tour::{self, KnightPath, Symmetry};
use crate::{files, text};

/// Say whether a file holds a tour, and if not, where it goes wrong
#[derive(clap::Args)]
#[command(after_help = "Examples:
  knightlab check tour.txt
  knightlab tour 5x5:torus | knightlab check - --board 5x5:torus")]
pub(super) struct Args {
    /// Grids of move numbers, a list of squares or indices, or CSV with step, x and y; - is standard input
    file: PathBuf,
    /// The board, as in 8x8:torus [default: the grid, or the least board that holds the squares]
    #[arg(long)]
    board: Option<String>,
    /// Draw the path, right or wrong, as .svg, .pdf or .png
    #[arg(long, value_name = "FILE")]
    figure: Option<PathBuf>,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    args.figure.as_deref().map(ImageFormat::of).transpose()?;
    let board = args.board.as_deref().map(str::parse).transpose()?;
    let paths = read_paths(&args.file, board)?;
    if let Some(file) = &args.figure {
        let [Written { path, .. }] = &paths[..] else {
            return Err(Error::new("the file holds several paths, and a picture shows one")
                .fix("keep the lines of one, or draw it with a [[figure]] of its experiment"));
        };
        draw::require_drawable(path.board())?;
        draw::path_diagram(path, None).save(file)?;
    }
    let (mut report, mut status) = (String::new(), Status::Done);
    for written in &paths {
        if written.shifted {
            say!("note: the file counts squares from 0; here they are counted from 1");
        }
        report.extend(written.name.iter().map(|name| format!("{}: ", text::excerpt(name))));
        let path = &written.path;
        let fault = match tour::check(path) {
            Ok(_) if written.misnumbered.is_none() => None,
            verdict => written.first_fault().or(verdict.err().map(|fault| fault.to_string())),
        };
        let Some(fault) = fault else {
            if paths.len() == 1 {
                say!("note: read as {}", written.reading);
            }
            report += &account(path);
            continue;
        };
        status = Status::No;
        report += &format!("Not a tour of {}: {fault}.\n", path.board());
        report += &format!("Read as {}.\n", written.reading);
        if let Some(wrapped) = toured_when_wrapped(path).filter(|_| board.is_none()) {
            report +=
                &format!("It is a tour if edges are joined: check it with --board {wrapped}.\n");
        }
    }
    // A reader that goes away early must not turn a no into a yes.
    match io::stdout().write_all(report.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(status),
    }
}

/// The paths in a file, or on standard input if its name is `-`.
pub(super) fn read_paths(file: &Path, board: Option<Board>) -> Result<Vec<Written>> {
    let (file, text) = match file.to_str() {
        Some("-") => {
            let name = Path::new("standard input");
            (name, files::read_text_from(io::stdin(), name, MAX_FILE_BYTES)?)
        }
        _ => (file, files::read_text(file, MAX_FILE_BYTES)?),
    };
    crate::format::tour::read(&file.display().to_string(), text, board)
}

fn account(tour: &KnightPath) -> String {
    let is_asymmetric = tour.board().is_rectangle() && Symmetry::of(tour).is_none();
    format!(
        "{}{}.\nWarnsdorff's rule is broken by {} of its {}.\n",
        tour::describe(tour),
        if is_asymmetric { " with no symmetry" } else { "" },
        text::grouped(tour::warnsdorff_breaks(tour)),
        text::counted(tour.len() as u64 - 1, "move"),
    )
}

/// The cylinder or torus on which this path of a rectangle is a tour.
fn toured_when_wrapped(path: &KnightPath) -> Option<Board> {
    let sides = [path.board().width(), path.board().height(), path.board().depth()].map(u64::from);
    let wrapped = [Shape::Cylinder, Shape::Torus].map(|shape| Board::new(sides, shape));
    let is_toured = |&board: &Board| tour::check(&KnightPath::new(board, path.squares())).is_ok();
    wrapped.into_iter().flatten().find(is_toured)
}
