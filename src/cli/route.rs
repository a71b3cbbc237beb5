//! `knightlab route`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result, parse, text};
use knightlab_graphs::board::{Board, Graph, Piece, Shape, Square, Step};
use knightlab_graphs::distance::{self, Leg, Route, ShortestRoutes, diagonal};
use knightlab_report::chart::ImageFormat;

use super::board::BoardArgs;
use super::{Status, say};
use crate::draw::route_diagram;

/// The longest side for which the diagonal's formula answers.
const MAX_SIDE: u64 = 1_000_000_000_000;

/// A longer route's squares would bury the rest of the report.
const MOST_MOVES_SHOWN: u64 = 100;

/// Find a shortest route between two squares
#[derive(clap::Args)]
#[command(after_help = "Examples:
  knightlab route 99
  knightlab route 8 --from a1 --to b2 --count --figure route.svg
  knightlab route 40 --piece zebra
  knightlab route 1e12 --format vectors")]
pub(super) struct Args {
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

pub(super) fn run(args: &Args) -> Result<Status> {
    args.figure.as_deref().map(ImageFormat::of).transpose()?;
    let graph = match args.options.graph(&args.board) {
        Ok(graph) => graph,
        Err(error) => {
            match square_side(&args.board).filter(|_| args.options.is_empty()).ok_or(error)? {
                n @ ..=MAX_SIDE => match Board::new([n, n, 1], Shape::Rectangle) {
                    Err(_) if n > 0 => return by_formula(n, args),
                    board => board?.into(),
                },
                _ => {
                    return Err(Error::new("the formula answers for sides of up to 10^12")
                        .fix("use a smaller board"));
                }
            }
        }
    };
    let square = |given: &Option<String>, default| match given {
        Some(spelling) => graph.read_square(spelling),
        None => Ok(default),
    };
    let from = square(&args.from, graph.corner())?;
    let to = square(&args.to, graph.far_corner())?;
    if args.format == RouteFormat::Vectors {
        graph.require_geometry("--format vectors")?;
    }
    Journey { graph: &graph, from, to }.by_search(args)
}

/// A length that may be too great for a board or a square, as in `1e12` or `10^12`.
fn length(spelling: &str) -> Option<u64> {
    let (base, power) = spelling.split_once('^').unwrap_or((spelling, "1"));
    let is_vast = || base.trim().parse().is_ok_and(|real: f64| real.is_finite() && real > 1e19);
    let base = parse::count(base).ok().or_else(|| is_vast().then_some(u64::MAX))?;
    Some(base.saturating_pow(power.trim().parse().ok()?))
}

/// The length that each of two parts spells, or that the one part does.
fn equal_lengths(spelling: &str, separators: &[char]) -> Option<u64> {
    let (first, second) = spelling.split_once(separators).unwrap_or((spelling, spelling));
    length(first).filter(|&first| length(second) == Some(first))
}

fn square_side(board: &str) -> Option<u64> {
    equal_lengths(board, &['x', 'X', '×', '*'])
}

/// Answers for the diagonal of a board that is too large to search.
fn by_formula(n: u64, args: &Args) -> Result<Status> {
    let is = |given: &Option<String>, corner: u64| {
        given.as_ref().is_none_or(|square| match square.parse::<Square>() {
            Ok(Square { x, y, z }) => [x, y, z].map(u64::from) == [corner, corner, 1],
            Err(_) => square.contains(',') && equal_lengths(square, &[',']) == Some(corner),
        })
    };
    let listed = matches!(args.format, RouteFormat::Squares | RouteFormat::Csv);
    if !is(&args.from, 1) || !is(&args.to, n) || listed || args.count || args.figure.is_some() {
        return Err(Error::new(format!("the {n}x{n} board is too large to search or list"))
            .fix("ask only for the route from 1,1 to n,n, as text or vectors, or use at most 31622x31622"));
    }
    let legs = diagonal::legs(n).filter(|legs| diagonal::joins_corners(legs, n));
    let legs = legs.expect("the construction crosses every board from 3x3");
    let unchecked = "from the formula; BFS did not check this board, which is too large";
    let mut out = io::stdout().lock();
    if args.format == RouteFormat::Vectors {
        say!("note: {unchecked}");
        writeln!(out, "{}", sum(&legs, Piece::knight().steps(false), 2))?;
        return Ok(Status::Done);
    }
    let moves = text::counted(legs.iter().map(|leg| leg.times).sum(), "move");
    writeln!(out, "{n}x{n}, from 1,1 to {n},{n}: {moves}")?;
    writeln!(out, "vectors  {}", sum(&legs, Piece::knight().steps(false), 2))?;
    write_argument(&mut out, n, &legs)?;
    writeln!(out, "check    {unchecked}")?;
    Ok(Status::Done)
}

/// Two squares of a board.
#[derive(Clone, Copy)]
struct Journey<'a> {
    graph: &'a Graph,
    from: Square,
    to: Square,
}

impl Journey<'_> {
    /// The board's side, if this is the diagonal that the formula speaks of.
    fn diagonal(&self) -> Option<u64> {
        let (Journey { from, to, .. }, board) = (*self, self.graph.knight_board()?);
        let is_square = board.is_rectangle() && board.width() == board.height();
        (is_square && (from, to) == (Square::CORNER, board.far_corner()))
            .then(|| board.width().into())
    }

    fn by_search(&self, args: &Args) -> Result<Status> {
        let Journey { graph, from, to } = *self;
        let stop = Stop::default();
        let heading = format!("{graph}, from {} to {}", graph.describe(from), graph.describe(to));
        let construction = self.diagonal().and_then(|n| Some((n, diagonal::legs(n)?)));
        let find = || ShortestRoutes::find(graph, from, to, &stop);
        let (route, routes) = match &construction {
            Some((_, legs)) => (Route::of_legs(legs), if args.count { find()? } else { None }),
            None => match find()? {
                Some(routes) => (routes.first(), Some(routes)),
                None => {
                    say!("{heading}: there is no route");
                    return Ok(Status::No);
                }
            },
        };
        let searched = match construction {
            Some(_) => distance::corner_to_corner(graph, &stop)?.map(u64::from),
            None => Some(route.length()),
        };
        if searched != Some(route.length()) || !route.joins(graph, from, to) {
            say!(
                "FAILED: {heading}: the route and the search disagree; report this as a fault in knightlab"
            );
            return Ok(Status::No);
        }
        let count = routes.filter(|_| args.count).map(|routes| routes.count(&stop)).transpose()?;
        if let Some(path) = &args.figure {
            route_diagram(graph, &route, [from, to])?.save(path)?;
        }
        let mut out = BufWriter::new(io::stdout().lock());
        self.write(&mut out, &route, args.format, &heading)?;
        if let Some((n, legs)) = construction.filter(|_| args.format == RouteFormat::Text) {
            write_argument(&mut out, n, &legs)?;
            writeln!(out, "check    BFS on this board finds {} too", route.length())?;
        }
        match count {
            Some(count) if args.format == RouteFormat::Text => writeln!(out, "routes   {count}")?,
            Some(count) => say!("shortest routes: {count}"),
            None => (),
        }
        out.flush()?;
        Ok(Status::Done)
    }

    fn write(
        &self,
        out: &mut impl Write,
        route: &Route,
        format: RouteFormat,
        heading: &str,
    ) -> io::Result<()> {
        let graph = self.graph;
        let axes = if self.graph.frame().depth() > 1 { 3 } else { 2 };
        let mut squares = route.squares(graph, self.from).map(|square| graph.name(square));
        let vectors = || sum(&route.totals(), graph.steps(), axes);
        match format {
            RouteFormat::Squares => squares.try_for_each(|square| writeln!(out, "{square}")),
            RouteFormat::Vectors => writeln!(out, "{}", vectors()),
            RouteFormat::Csv => {
                writeln!(out, "step,{}", ["x", "y", "z"][..axes].join(","))?;
                (1..)
                    .zip(squares)
                    .try_for_each(|(step, square): (u64, _)| writeln!(out, "{step},{square}"))
            }
            RouteFormat::Text => {
                writeln!(out, "{heading}: {}", text::counted(route.length(), "move"))?;
                if graph.piece().is_some() {
                    writeln!(out, "vectors  {}", vectors())?;
                }
                if route.length() > MOST_MOVES_SHOWN {
                    return writeln!(out, "squares  --format squares lists them");
                }
                writeln!(out, "squares  {}", squares.collect::<Vec<_>>().join(" "))?;
                let names =
                    route.squares(graph, self.from).filter_map(|square| graph.vertex_name(square));
                match Vec::from_iter(names.map(|name| text::excerpt(&name))).join(" ") {
                    names if names.is_empty() => Ok(()),
                    names => writeln!(out, "vertices {names}"),
                }
            }
        }
    }
}

/// "34(1,2)", with the first `axes` of the move's step among the `steps`.
fn term(leg: &Leg, steps: &[Step], axes: usize) -> String {
    let step = steps[leg.by.index()].map(|along| along.to_string())[..axes].join(",");
    if leg.times == 1 { format!("({step})") } else { format!("{}({step})", leg.times) }
}

/// "34(1,2) + (2,-1) + 31(2,1)".
fn sum(legs: &[Leg], steps: &[Step], axes: usize) -> String {
    let terms: Vec<_> =
        Leg::totals(legs.iter().copied()).iter().map(|leg| term(leg, steps, axes)).collect();
    if terms.is_empty() { "0".into() } else { terms.join(" + ") }
}

/// Why no route from 1,1 to n,n is shorter than the `legs`.
fn write_argument(out: &mut impl Write, n: u64, legs: &[Leg]) -> io::Result<()> {
    let k = n / 3;
    let gain = diagonal::gain_bound(n);
    let even = diagonal::lower_bound(n);
    let moves = diagonal::formula(n).unwrap_or_default();
    if !legs.is_empty() {
        let terms: Vec<String> =
            legs.iter().map(|leg| term(leg, Piece::knight().steps(false), 2)).collect();
        writeln!(out, "order    {}", terms.join(", then "))?;
    }
    match (n, n % 3) {
        (3, _) => {
            writeln!(out, "case     n = 3 is an exception: the board is too small for 2 moves")
        }
        (_, 0) => writeln!(out, "case     n = 3k with k = {k}, which takes 2k = {moves}"),
        (_, 1) => writeln!(out, "case     n = 3k + 1 with k = {k}, which takes 2k = {moves}"),
        _ => writeln!(out, "case     n = 3k + 2 with k = {k}, which takes 2k + 2 = {moves}"),
    }?;
    let growth = 2 * (n - 1);
    writeln!(
        out,
        "bound    x + y must grow by {growth} and a move adds at most 3: at least {gain} moves"
    )?;
    writeln!(out, "parity   the corners have one colour, so the number is even: at least {even}")
}
