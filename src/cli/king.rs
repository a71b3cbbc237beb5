//! `knightlab king`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result, files, text};
use knightlab_graphs::board::{Adjacency, Board, Graph};
use knightlab_graphs::format::graph::{Export, GraphFormat};
use knightlab_graphs::king::{
    self, Basis, Certificate, EdgeList, KingCensus, KingLayout, KinggraphCensus, Squaregraph,
    formula,
};
use knightlab_report::chart::ImageFormat;

use super::{Status, export, say};
use crate::draw::GraphGeometry;
use crate::kind::king::spell_degrees;

const MAX_FILE_BYTES: u64 = 16 << 20;

/// Count, draw or export one king's graph, kinggraph or knight's graph
#[derive(clap::Args)]
#[command(after_help = "Examples:
  knightlab king 8
  knightlab king 4x4 --certify --figure best.svg
  knightlab king 8 --format graphml > king.graphml
  knightlab king 8 --knight --format edges > knight.txt
  knightlab king --squaregraph faces.txt --figure kinggraph.svg")]
pub(super) struct Args {
    /// A rectangle, as in 8 or 8x4; with --knight, any board
    #[arg(required_unless_present = "squaregraph")]
    board: Option<String>,
    /// Instead of a board, a file of faces or a drawn polyomino, to which the diagonals are added
    #[arg(long, value_name = "FILE", conflicts_with_all = ["board", "knight", "certify", "drawing"])]
    squaregraph: Option<PathBuf>,
    /// Export the board's knight's graph instead of its king's graph; `knightlab export` takes any piece
    #[arg(long, requires = "format", conflicts_with_all = ["figure", "certify"])]
    knight: bool,

    /// With --format, number the vertices from 1 instead of naming them
    #[arg(long, requires = "format")]
    numbered: bool,
    /// Prove the crossing number of a small board by exhaustive search
    #[arg(long, conflicts_with = "format")]
    certify: bool,
    /// Print the graph itself instead of its counts
    #[arg(long, value_parser = super::values::graph_format(), ignore_case = true)]
    format: Option<GraphFormat>,
    /// Draw the graph with its crossings marked, as .svg, .pdf or .png
    #[arg(long, value_name = "FILE")]
    figure: Option<PathBuf>,
    /// The drawing that --figure shows [default: best]
    #[arg(long, value_enum, ignore_case = true, requires = "figure")]
    drawing: Option<WhichDrawing>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum WhichDrawing {
    /// Each vertex on its square, and each edge straight
    Straight,
    /// Each corner's two nearest neighbours joined round the outside
    Rerouted,
    /// The fewest crossings known
    Best,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    args.figure.as_deref().map(ImageFormat::of).transpose()?;
    let disagreements = match &args.squaregraph {
        Some(path) => kinggraph(path, args)?,

        None => of_board(args.board.as_deref().unwrap_or_default().parse()?, args)?,
    };
    for disagreement in &disagreements {
        say!("FAILED: {disagreement}");
    }
    Ok(if disagreements.is_empty() { Status::Done } else { Status::No })
}

/// Gives the counts that disagree with their formulas.
fn of_board(board: Board, args: &Args) -> Result<Vec<String>> {
    let stop = Stop::default();
    if let Some(format) = args.format.filter(|_| args.knight) {
        king::check_size(board)?;
        return export::print_graph(&board.into(), format, args.numbered).map(|()| Vec::new());
    }
    king::check_size(board.require_rectangle("the king's graph")?)?;
    if args.certify {
        Certificate::check_size(board)?;
    }
    if let Some(path) = &args.figure {
        draw(board, args.drawing.unwrap_or(WhichDrawing::Best), path)?;
    }
    if let Some(format) = args.format {
        let kings = Graph::of_piece(board, &"king".parse()?);
        return export::print_graph(&kings, format, args.numbered).map(|()| Vec::new());
    }
    let census = KingCensus::of(board, &stop)?;
    let search = Certificate::seconds(board).filter(|_| args.certify);
    let certificate = search.map(|_| Certificate::of(board, &stop)).transpose()?;
    print_census(board, &census, certificate)?;
    Ok(census.disagreements(board, certificate))
}

fn draw(board: Board, drawing: WhichDrawing, path: &Path) -> Result<()> {
    GraphGeometry::check_size(formula::edges(board))?;
    let layout = match drawing {
        WhichDrawing::Straight => KingLayout::Straight,
        WhichDrawing::Rerouted => KingLayout::Rerouted,
        WhichDrawing::Best => KingLayout::best(board),
    };
    let stop = Stop::default();
    let graph = EdgeList::of_king_moves(board, &stop)?;
    let drawing = layout.draw(board, &graph).ok_or_else(|| {
        Error::new(format!(
            "{board} has no {} drawing, which needs {}",
            layout.name(),
            layout.needs()
        ))
        .fix("use --drawing straight")
    })?;
    GraphGeometry::of(&drawing, &stop)?.diagram().save(path)
}

fn print_census(board: Board, census: &KingCensus, certificate: Option<Certificate>) -> Result<()> {
    let mut edges = format!("{}; 4mn - 3(m+n) + 2 = {}", census.edges, formula::edges(board));
    edges.extend(formula::square_edges(board).map(|square| format!("; (2n-2)(2n-1) = {square}")));
    let verdict = if census.constructions_agree { "agree" } else { "DIFFER" };
    let best = KingLayout::best(board);
    let crossings = |count: Option<u64>, layout: KingLayout| {
        count.map_or_else(
            || format!("not drawn: it needs {}", layout.needs()),
            |count| count.to_string(),
        )
    };
    let (number, basis) = census.crossing_number(board, certificate);
    let grounds = match basis {
        Basis::Planar => "the graph is planar",
        Basis::Certified => "an exhaustive search finds no drawing with fewer",
        Basis::Theorem => "by the published theorem",
        Basis::UpperBound if Certificate::seconds(board).is_some() => {
            "--certify searches for a proof"
        }
        Basis::UpperBound => "the best drawing gives only an upper bound",
    };
    let number = number.map_or("not proved".into(), |number| number.to_string());
    print(&[
        ("king's graph", board.to_string()),
        ("vertices", census.vertices.to_string()),
        ("edges", edges),
        ("degree:vertices", spell_degrees(&census.degrees)),
        ("constructions", format!("king moves, strong product and map graph {verdict}")),
        ("crossings, straight", census.straight.to_string()),
        ("crossings, rerouted", crossings(census.rerouted, KingLayout::Rerouted)),
        ("crossings, best", format!("{} ({})", crossings(census.best, best), best.name())),
        ("crossing number", format!("{number}: {grounds}")),
    ])
}

/// Gives the counts that disagree with their formulas.
fn kinggraph(path: &Path, args: &Args) -> Result<Vec<String>> {
    let stop = Stop::default();
    let squaregraph = files::read_text(path, MAX_FILE_BYTES)?.parse::<Squaregraph>();
    let squaregraph = squaregraph.map_err(|error| error.at(path.display()))?;
    let graph = squaregraph.kinggraph(&stop)?;
    if let Some(path) = &args.figure {
        GraphGeometry::check_size(graph.edges().len() as u64)?;
        GraphGeometry::of(&squaregraph.draw(&graph), &stop)?.diagram().save(path)?;
    }
    if let Some(format) = args.format {
        let names = squaregraph.names();
        let places = squaregraph.places();
        let export = Export {
            title: "kinggraph",
            graph: &Adjacency::from_edges(graph.vertex_count(), graph.edges().to_vec()),
            name: Some(&|at| names[at as usize].clone()),
            place: Some(&|at| places[at as usize]),
        };
        return export::print(export, format, args.numbered).map(|()| Vec::new());
    }
    let census = KinggraphCensus::of(&squaregraph, &graph, &stop)?;
    print(&[
        ("kinggraph", format!("of a squaregraph with {}", text::counted(census.faces, "face"))),
        ("vertices", format!("{} ({} interior)", census.vertices, census.interior_vertices)),
        ("edges", format!("{}; V + 3F - 1 = {}", census.edges, census.edges_formula())),
        ("degree:vertices", spell_degrees(&census.degrees)),
        ("crossings, straight", census.crossings.to_string()),
    ])?;
    Ok(census.disagreements())
}

fn print(facts: &[(&str, String)]) -> Result<()> {
    let mut out = io::stdout().lock();
    Ok(facts.iter().try_for_each(|(name, value)| writeln!(out, "{name:<21}{value}"))?)
}
