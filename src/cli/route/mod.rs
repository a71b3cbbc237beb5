//! `knightlab route`, which finds a shortest route between two squares and prints it.
//!
//! A board is searched if it can be. The diagonal of a larger one is answered by formula, in
//! `diagonal`.

mod diagonal;
mod vectors;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Board, Graph, Shape, Square};
use knightlab_graphs::distance::{self, Route, ShortestRoutes};
use knightlab_report::chart::ImageFormat;

use self::diagonal::DiagonalRoute;
use self::vectors::VectorNotation;
use super::board::BoardArgs;
use super::{Status, say};
use crate::draw::route_diagram;

/// The report leaves out the squares of a longer route, which would bury the rest of it.
const MOST_MOVES_SHOWN: u64 = 100;

/// Find a shortest route between two squares
#[derive(clap::Args)]
#[command(after_help = "Examples:
  knightlab route 99
  knightlab route 8 --from a1 --to b2 --count --figure route.svg
  knightlab route 40 --piece zebra
  knightlab route 1e12 --format vectors")]
pub(super) struct RouteArgs {
    /// Any board, as in 8, 8x4, 8x8:torus or 4x4x4, or the file of a shape or a graph; for the
    /// knight from corner to corner, a square of side up to 1e12
    board: String,
    #[command(flatten)]
    options: BoardArgs,
    /// The first square, as in 1,1 or a1, or a vertex's name [default: the corner]
    #[arg(long, value_name = "SQUARE")]
    from: Option<String>,
    /// The last square [default: the opposite corner]
    #[arg(long, value_name = "SQUARE")]
    to: Option<String>,
    /// What to print
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: RouteFormat,
    /// Also count the shortest routes
    #[arg(long)]
    count: bool,
    /// Draw the route, as .svg, .pdf or .png
    #[arg(long, value_name = "FILE")]
    figure: Option<PathBuf>,
}

/// The values of `--format`.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum RouteFormat {
    /// A report, with the argument for a diagonal
    Text,
    /// One square on each line
    Squares,
    /// A sum of move vectors
    Vectors,
    /// The columns step, x and y, and z on a box
    Csv,
}

pub(super) fn run(args: &RouteArgs) -> Result<Status> {
    if let Some(figure) = &args.figure {
        // An unknown format is refused before any work is done.
        ImageFormat::of(figure)?;
    }
    match args.options.graph(&args.board) {
        Ok(graph) => run_on_graph(&graph, args),
        // The side of a plain square board may be too long for a graph, or be written as a power.
        Err(error) => match diagonal::square_side(&args.board) {
            Some(side) if args.options.is_empty() => run_on_square_board(side, args),
            _ => Err(error),
        },
    }
}

fn run_on_square_board(side: u64, args: &RouteArgs) -> Result<Status> {
    if side > diagonal::MAX_SIDE {
        let cause = "the formula answers for sides of up to 10^12";
        return Err(Error::limit(cause).fix("use a smaller board"));
    }
    match Board::new([side, side, 1], Shape::Rectangle) {
        Ok(board) => run_on_graph(&board.into(), args),
        Err(error) if side == 0 => Err(error),
        Err(_) => diagonal::answer_by_formula(side, args),
    }
}

fn run_on_graph(graph: &Graph, args: &RouteArgs) -> Result<Status> {
    let read_square = |given: &Option<String>, default| match given {
        Some(square) => graph.read_square(square),
        None => Ok(default),
    };
    let from = read_square(&args.from, graph.corner())?;
    let to = read_square(&args.to, graph.far_corner())?;
    if args.format == RouteFormat::Vectors {
        graph.require_geometry("--format vectors")?;
    }
    RouteQuery { graph, from, to }.answer_by_search(args)
}

/// Two squares of a graph, between which a route is wanted.
#[derive(Clone, Copy)]
struct RouteQuery<'a> {
    graph: &'a Graph,
    from: Square,
    to: Square,
}

impl RouteQuery<'_> {
    /// The constructed route, if this is the knight's diagonal of a square board that has one.
    fn diagonal_route(self) -> Option<DiagonalRoute> {
        let board = self.graph.knight_board()?;
        let is_square = board.is_rectangle() && board.width() == board.height();
        let is_diagonal = self.from == Square::CORNER && self.to == board.far_corner();
        if is_square && is_diagonal { DiagonalRoute::new(board.width().into()) } else { None }
    }

    fn heading(self) -> String {
        let RouteQuery { graph, from, to } = self;
        format!("{graph}, from {} to {}", graph.describe(from), graph.describe(to))
    }

    fn answer_by_search(self, args: &RouteArgs) -> Result<Status> {
        let RouteQuery { graph, from, to } = self;
        let stop = Stop::default();
        let heading = self.heading();

        // A diagonal has a constructed route, so it needs all the shortest ones only to count them.
        let diagonal = self.diagonal_route();
        let all_routes = if diagonal.is_none() || args.count {
            ShortestRoutes::find(graph, from, to, &stop)?
        } else {
            None
        };
        let route = match (&diagonal, &all_routes) {
            (Some(diagonal), _) => diagonal.route(),
            (None, Some(all_routes)) => all_routes.first(),
            (None, None) => {
                say!("{heading}: there is no route");
                return Ok(Status::No);
            }
        };

        let is_shortest = diagonal.is_none()
            || distance::corner_to_corner(graph, &stop)?.map(u64::from) == Some(route.length());
        if !is_shortest || !route.joins(graph, from, to) {
            say!(
                "FAILED: {heading}: the route and the search disagree; \
                 report this as a fault in knightlab"
            );
            return Ok(Status::No);
        }

        let count = match all_routes {
            Some(all_routes) if args.count => Some(all_routes.count(&stop)?),
            _ => None,
        };
        if let Some(path) = &args.figure {
            route_diagram(graph, &route, from, to)?.save(path)?;
        }

        let mut out = BufWriter::new(io::stdout().lock());
        match args.format {
            RouteFormat::Text => self.write_report(&mut out, &route, diagonal.as_ref())?,
            RouteFormat::Squares => self.write_squares(&mut out, &route)?,
            RouteFormat::Vectors => writeln!(out, "{}", self.vector_sum(&route))?,
            RouteFormat::Csv => self.write_csv(&mut out, &route)?,
        }
        match count {
            Some(count) if args.format == RouteFormat::Text => writeln!(out, "routes   {count}")?,
            // The other formats are read by programs, so the count stays out of them.
            Some(count) => say!("shortest routes: {count}"),
            None => (),
        }
        out.flush()?;
        Ok(Status::Done)
    }

    fn square_names(self, route: &Route) -> impl Iterator<Item = String> {
        route.squares(self.graph, self.from).map(move |square| self.graph.name(square))
    }

    fn vector_sum(self, route: &Route) -> String {
        VectorNotation::of(self.graph).sum(&route.totals())
    }

    fn write_squares(self, out: &mut impl Write, route: &Route) -> io::Result<()> {
        for square in self.square_names(route) {
            writeln!(out, "{square}")?;
        }
        Ok(())
    }

    fn write_csv(self, out: &mut impl Write, route: &Route) -> io::Result<()> {
        let is_box = self.graph.frame().depth() > 1;
        let header = if is_box { "step,x,y,z" } else { "step,x,y" };
        writeln!(out, "{header}")?;
        for (step, square) in (1u64..).zip(self.square_names(route)) {
            writeln!(out, "{step},{square}")?;
        }
        Ok(())
    }

    fn write_report(
        self,
        out: &mut impl Write,
        route: &Route,
        diagonal: Option<&DiagonalRoute>,
    ) -> io::Result<()> {
        writeln!(out, "{}: {}", self.heading(), text::counted(route.length(), "move"))?;
        if self.graph.piece().is_some() {
            writeln!(out, "vectors  {}", self.vector_sum(route))?;
        }

        if route.length() > MOST_MOVES_SHOWN {
            writeln!(out, "squares  --format squares lists them")?;
        } else {
            let squares: Vec<String> = self.square_names(route).collect();
            writeln!(out, "squares  {}", squares.join(" "))?;
            let vertices = self.vertex_names(route).join(" ");
            if !vertices.is_empty() {
                writeln!(out, "vertices {vertices}")?;
            }
        }

        if let Some(diagonal) = diagonal {
            diagonal.write_argument(out)?;
            writeln!(out, "check    BFS on this board finds {} too", route.length())?;
        }
        Ok(())
    }

    /// The names that a file gives to the route's vertices. A board has none.
    fn vertex_names(self, route: &Route) -> Vec<String> {
        let squares = route.squares(self.graph, self.from);
        let names = squares.filter_map(|square| self.graph.vertex_name(square));
        names.map(|name| text::excerpt(&name)).collect()
    }
}
