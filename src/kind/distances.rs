//! The `distances` kind: how far a knight can have to go on rectangles.

use super::{Context, Findings, Kind, Plan, keys};
use crate::board::{Board, Square};
use crate::chart::{Chart, Y};
use crate::distance::{self, BoardDistances};
use crate::error::{Error, Result};
use crate::format::keys::Keys;
use crate::format::table::{RowType, Tables, table};
use crate::report::{Figure, Outputs, TableFolder};
use crate::runner::{Results, Unit, Units};
use crate::text;

pub(super) const KIND: Kind = Kind {
    name: "distances",
    summary: "knight distances on rectangles: corner to corner, eccentricity, diameter",
    revision: 1,
    keys: &["boards", "maps"],
    starter: r#"kind = "distances"
boards = "1..20x1..20"     # flat rectangles
maps = [8, "20x12"]        # boards that get each square's distance from 1,1, and a heat map
"#,
    plan,
    outputs: Outputs { tables: &[DistancesRow::SCHEMA, MapRow::SCHEMA], figures, ..Outputs::EMPTY },
};

table! {
    struct DistancesRow in "distances" {
        board: Board, width: u32, height: u32,
        corner_to_corner: Option<u32>, corner_eccentricity: Option<u32>, diameter: Option<u32>,
        reachable: u64, connected: bool,
    }
}

table! {
    /// One square of a map.
    struct MapRow in "squares" { board: Board, x: u32, y: u32, distance: Option<u32> }
}

const MAX_MAPS: usize = 100;
const MAX_MAPPED_SQUARES: usize = 1_000_000;
/// Without `maps`, the largest board of at most this many squares is mapped.
const USUAL_MAPPED_SQUARES: usize = 10_000;

struct Distances {
    boards: Vec<Board>,
    maps: Vec<Board>,
}

fn plan(keys: &Keys, _: &Context) -> Result<Box<dyn Plan>> {
    let flat = |board: Board| board.require_rectangle("the distances kind").map(drop);
    let boards = keys::boards(keys, flat)?;
    let maps = keys.read("maps", |node| {
        keys::some_boards(node, MAX_MAPS, |board| {
            if board.square_count() <= MAX_MAPPED_SQUARES {
                return flat(board);
            }
            let limit = text::grouped(MAX_MAPPED_SQUARES);
            Err(Error::new(format!("a map has at most {limit} squares, and {board} has more"))
                .fix("map a smaller board"))
        })
    })?;
    let maps = maps.unwrap_or_else(|| {
        let small = boards.iter().filter(|board| board.square_count() <= USUAL_MAPPED_SQUARES);
        small.max_by_key(|board| board.square_count()).into_iter().copied().collect()
    });
    Ok(Box::new(Distances { boards, maps }))
}

fn survey(board: Board) -> Unit<'static, BoardDistances> {
    // The diameter takes a few searches on a square board, and more the more oblong the board is.
    let (short, long) = (board.width().min(board.height()), board.width().max(board.height()));
    let searches = 10.0 + f64::from(short).min(f64::from(long - short));
    let seconds = 2e-5 + searches * (2e-9 * board.square_count() as f64 + 2e-8 * f64::from(long));
    Unit::new(format!("survey {board}"), seconds, move |work| BoardDistances::of(board, work.stop))
        .about(board)
        .memory(distance::memory(board))
}

fn map(board: Board) -> Unit<'static, Vec<Option<u32>>> {
    Unit::new(format!("map {board}"), 1e-5 + 2e-8 * board.square_count() as f64, move |work| {
        distance::map(board, Square::CORNER, work.stop)
    })
    .about(board)
}

impl Plan for Distances {
    fn describe(&self) -> String {
        let boards = text::counted(self.boards.len() as u64, "board");
        format!("{boards}, {}", text::counted(self.maps.len() as u64, "map"))
    }

    fn units(&self) -> Units<'_> {
        let surveys = self.boards.iter().map(|&board| survey(board).into_any());
        Box::new(surveys.chain(self.maps.iter().map(|&board| map(board).into_any())))
    }

    fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<Findings> {
        tables.begin::<DistancesRow>()?;
        let (mut connected, mut from_corner) = (0u64, 0u64);
        for &board in &self.boards {
            let Some(found) = results.get(&survey(board))? else { continue };
            let BoardDistances {
                corner_to_corner, corner_eccentricity, diameter, reachable, ..
            } = found;
            tables.write(&DistancesRow {
                board,
                width: board.width(),
                height: board.height(),
                corner_to_corner,
                corner_eccentricity,
                diameter,
                reachable,
                connected: found.connected(),
            })?;
            connected += u64::from(found.connected());
            from_corner +=
                u64::from(found.connected() && found.diameter == found.corner_eccentricity);
        }
        if !self.maps.is_empty() {
            tables.begin::<MapRow>()?;
        }
        for &board in &self.maps {
            let distances = results.get(&map(board))?.unwrap_or_default();
            for (Square { x, y, .. }, distance) in board.squares().zip(distances) {
                tables.write(&MapRow { board, x, y, distance })?;
            }
        }
        let digest = format!(
            "Connected: {} of {}. On {} of those, a corner is an end of a diameter.",
            text::grouped(connected),
            text::counted(self.boards.len() as u64, "board"),
            text::grouped(from_corner)
        );
        Ok(Findings { digest: vec![digest], ..Findings::default() })
    }
}

fn figures(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    let sizes = crate::report::size_charts::Sizes::of(folder, "distances")?;
    let by_size = sizes.chart("Moves").y(Y::new("diameter").label("diameter").line()).y(Y::new(
        "corner_to_corner",
    )
    .label("corner to opposite corner")
    .points());
    let caption =
        format!("The longest distance, and that between opposite corners{}.", sizes.scope());
    let mut figures = vec![Figure::chart("diameter", caption, by_size)];
    if sizes.fill_a_plane() {
        let chart = Chart::heat_map("distances", "width", "height", "diameter")
            .mark("not connected", "not connected")
            .labels("Width", "Height")
            .value_label("Diameter");
        figures.push(Figure::chart("diameter-by-shape", "The diameter of each board.", chart));
    }
    for [board] in folder.distinct("squares", ["board"])? {
        let chart = Chart::heat_map("squares", "x", "y", "distance")
            .matching("board", &board)
            .mark("missing(distance)", "out of reach")
            .value_label("Moves from 1,1");
        let caption = format!("The fewest moves from 1,1 to each square of {board}.");
        figures.push(Figure::chart(format!("map-{board}"), caption, chart));
    }
    Ok(figures)
}
