//! The `distances` kind: how far apart the squares of a board or graph can be.

use knightlab_base::keys::Keys;
use knightlab_base::table::{RowType, Tables, table};
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Graph, Piece, Square};
use knightlab_graphs::distance::{self, BoardDistances};
use knightlab_report::chart::{Chart, Y};
use knightlab_report::{Figure, Outputs, TableFolder};
use knightlab_runner::{Results, Unit, Units};

use super::{Context, Findings, Kind, Plan, keys};
use crate::charts::FolderBoards;
use crate::charts::boards::{PieceBoards, along_boards, are_alike, of_board};
use crate::charts::sizes::Sizes;

pub(super) const KIND: Kind = Kind {
    name: "distances",
    summary: "distances on any board or graph: corner to corner, eccentricity, diameter",
    revision: 1,
    table_revision: 1,
    keys: &["boards", "piece", "maps"],
    starter: r#"kind = "distances"
boards = "1..20x1..20"     # any boards, shapes or graphs
# piece = "zebra"
maps = [8, "20x12"]        # boards that get each square's distance from 1,1, and a heat map
"#,
    plan,
    outputs: Outputs { tables: &[DistancesRow::SCHEMA, MapRow::SCHEMA], figures, ..Outputs::EMPTY },
};

table! {
    struct DistancesRow in "distances" {
        board: Graph, piece: Option<Piece>, width: u32, height: u32, depth: u32, squares: usize,
        corner_to_corner: Option<u32>, corner_eccentricity: Option<u32>, diameter: Option<u32>,
        reachable: u64, connected: bool,
    }
}

table! {
    /// One square of a map.
    struct MapRow in "squares" {
        board: Graph, piece: Option<Piece>, x: u32, y: u32, z: u32, vertex: Option<String>,
        distance: Option<u32>,
    }
}

const MAX_MAPS: usize = 100;
const MAX_MAPPED_SQUARES: usize = 1_000_000;
/// Without `maps`, the largest board of at most this many squares is mapped.
const USUAL_MAPPED_SQUARES: usize = 10_000;

struct Distances {
    graphs: Vec<Graph>,
    maps: Vec<Graph>,
    unused_columns: Vec<&'static str>,
}

fn plan(keys: &Keys, context: &Context) -> Result<Box<dyn Plan>> {
    let graphs = keys::graphs(keys, context.files, |_| Ok(()))?;
    let pieces = keys::pieces(keys)?;
    let maps = keys.read("maps", |node| {
        keys::some_graphs(node, MAX_MAPS, (&pieces, &graphs), context.files, |graph| {
            if graph.index_count() <= MAX_MAPPED_SQUARES {
                return Ok(());
            }
            let limit = text::grouped(MAX_MAPPED_SQUARES);
            Err(Error::new(format!("a map has at most {limit} squares, and {graph} has more"))
                .fix("map a smaller board"))
        })
    })?;
    let is_stray = |map: &&Graph| {
        map.own_name().is_some()
            && !graphs.iter().any(|it| it == *map && it.own_name() == map.own_name())
    };
    if let Some(stray) = maps.iter().flatten().find(is_stray) {
        let error = keys.require("maps", "8")?.error(format!("{stray} is not among the boards"));
        return Err(error.fix("add it to `boards`, or remove it here"));
    }
    let maps = maps.unwrap_or_else(|| {
        let small = graphs.iter().filter(|graph| graph.index_count() <= USUAL_MAPPED_SQUARES);
        let largest = small.max_by_key(|graph| graph.square_count()).map(Graph::board_name);
        let is_largest = |graph: &&Graph| Some(graph.board_name()) == largest;
        graphs.iter().filter(is_largest).take(MAX_MAPS).cloned().collect()
    });
    let unused_columns = super::unused_columns_beside_sides(&[&graphs[..], &maps].concat(), keys);
    Ok(Box::new(Distances { graphs, maps, unused_columns }))
}

fn survey(graph: &Graph) -> Unit<'_, BoardDistances> {
    let [width, height, _] = graph.frame().sides().map(f64::from);
    let short = width.min(height);
    let long = width.max(height);
    let squares = graph.square_count() as f64;
    // The diameter takes a few searches on a square board, and more the more oblong the board is.
    // Without a middle and symmetries to go by, it may take one from every few squares.
    let searches = 10.0 + graph.whole_board().map_or(squares / 4.0, |_| short.min(long - short));
    let per_square =
        if graph.knight_board().is_some_and(|it| it.is_rectangle()) { 2e-9 } else { 4e-8 };
    let seconds = 2e-5 + searches * (per_square * squares + 2e-8 * long);
    Unit::new(format!("survey {}", graph.key()), seconds, move |work| {
        BoardDistances::of(graph, work.stop)
    })
    .about(graph)
    .memory(distance::memory(graph))
}

fn map(graph: &Graph) -> Unit<'_, Vec<Option<u32>>> {
    Unit::new(
        format!("map {}", graph.key()),
        1e-5 + 2e-8 * graph.square_count() as f64,
        move |work| distance::map(graph, graph.corner(), work.stop),
    )
    .about(graph)
}

impl Plan for Distances {
    fn describe(&self) -> String {
        format!(
            "{}, {}",
            keys::describe(&self.graphs),
            text::counted(self.maps.len() as u64, "map")
        )
    }

    fn units(&self) -> Units<'_> {
        let surveys = self.graphs.iter().map(|graph| survey(graph).into_any());
        Box::new(surveys.chain(self.maps.iter().map(|graph| map(graph).into_any())))
    }

    #[rustfmt::skip]
    fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<Findings> {
        tables.omit(&self.unused_columns);
        tables.begin::<DistancesRow>()?;
        let mut connected = 0u64;
let mut from_corner = 0u64;
        for graph in &self.graphs {
            let Some(found) = results.get(&survey(graph))? else { continue };
            let [width, height, depth] = graph.frame().sides();
            tables.write(&DistancesRow {
                board: graph.clone(), piece: graph.piece().cloned(), width, height, depth,
                squares: graph.square_count(), corner_to_corner: found.corner_to_corner,
                corner_eccentricity: found.corner_eccentricity, diameter: found.diameter,
                reachable: found.reachable, connected: found.connected(),
            })?;
            connected += u64::from(found.connected());
            from_corner +=
                u64::from(found.connected() && found.diameter == found.corner_eccentricity);
        }
        if !self.maps.is_empty() {
            tables.begin::<MapRow>()?;
        }
        for graph in &self.maps {
            let Some(distances) = results.get(&map(graph))? else { continue };
            for square @ Square { x, y, z } in graph.squares() {
                tables.write(&MapRow {
                    board: graph.clone(), piece: graph.piece().cloned(), x, y, z,
                    vertex: graph.vertex_name(square), distance: distances[graph.index(square)],
                })?;
            }
        }
        let digest = format!(
            "Connected: {} of {}. On {} of those, a corner is an end of a diameter.",
            text::grouped(connected),
            keys::describe(&self.graphs),
            text::grouped(from_corner)
        );
        Ok(Findings { digest: vec![digest], ..Findings::default() })
    }
}

fn figures(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    let pieces = PieceBoards::all(&folder.boards("distances")?);
    let mut figures: Vec<_> = pieces.iter().flat_map(diameters).collect();
    for (board, []) in folder.distinct_boards("squares", "distances", [])? {
        if !board.has_map() {
            continue;
        }
        let corner = if board.whole.is_some() { "1,1" } else { "the corner" };
        let chart = of_board(Chart::heat_map("squares", "x", "y", "distance"), &board)
            .mark("missing(distance)", "out of reach")
            .value_label(format!("Moves from {corner}"));
        let caption = format!("The fewest moves from {corner} to each square of {board}.");
        figures.push(Figure::chart(format!("map-{}", board.stem()), caption, chart));
    }
    Ok(figures)
}

fn diameters(of: &PieceBoards) -> Vec<Figure> {
    if !are_alike(&of.boards) || !of.boards[0].has_map() {
        let chart =
            of.select(along_boards("distances", &of.boards, None, "Diameter").y("diameter"));
        return vec![Figure::chart(of.name("diameter"), "The longest distance.", chart)];
    }
    let sizes = Sizes::of_boards("distances", &of.boards);
    let by_size = (sizes.chart("Moves").y(Y::new("diameter").label("diameter").line())).y(Y::new(
        "corner_to_corner",
    )
    .label("corner to opposite corner")
    .points());
    let caption =
        format!("The longest distance, and that between opposite corners{}.", sizes.scope());
    let mut figures = vec![Figure::chart(of.name("diameter"), caption, of.select(by_size))];
    if sizes.fill_a_plane() {
        let chart = Chart::heat_map("distances", "width", "height", "diameter")
            .mark("not connected", "not connected")
            .labels("Width", "Height")
            .value_label("Diameter");
        figures.push(Figure::chart(
            of.name("diameter-by-shape"),
            "The diameter of each board.",
            of.select(chart),
        ));
    }
    figures
}
