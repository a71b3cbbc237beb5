//! The tables of the `[[tour]]` blocks: `tours`, `paths` and `holes`.

use std::collections::BTreeSet;

use knightlab_base::table::{Tables, table};
use knightlab_base::{Result, text};
use knightlab_graphs::board::{Board, Goal, Graph, Piece, Square};
use knightlab_graphs::tour::{self, Measurer, SquarePath, Symmetry, TourOutcome};
use knightlab_runner::Results;

use super::named::{FinishedTour, NamedTour};

table! {
    /// What became of one `[[tour]]`.
    pub(super) struct TourRow in "tours" {
        name: String,
        board: Graph,
        piece: Option<Piece>,
        x: u32,
        y: u32,
        z: u32,
        vertex: Option<String>,
        goal: Goal,
        outcome: &'static str,
        squares_visited: usize,
        closed: Option<bool>,
        symmetry: Option<String>,
        // The moves that pass over a square with fewer onward moves.
        warnsdorff_breaks: Option<usize>,
        turns: Option<u64>,
        crossings: Option<u64>,
        // Whether it is proved that no tour is more extreme.
        proved: Option<bool>,
        summary: String,
    }
}

table! {
    /// One square of a tour.
    pub(super) struct PathRow in "paths" {
        name: String,
        board: Graph,
        piece: Option<Piece>,
        step: u32,
        x: u32,
        y: u32,
        z: u32,
        vertex: Option<String>,
    }
}

table! {
    /// One hole of a tour's shape, which is all that a picture needs beside the path. A shape with
    /// no hole has one row without a square.
    pub(super) struct HoleRow in "holes" {
        board: Graph,
        frame: Board,
        x: Option<u32>,
        y: Option<u32>,
        z: Option<u32>,
    }
}

/// The terminal names up to this many blocks that gave no tour, and gives only their number if
/// there are more.
const MOST_NAMED: usize = 5;

/// Writes the rows of the blocks that are finished, and returns a sentence about them.
pub(super) fn write(tours: &[NamedTour], results: &Results, tables: &mut Tables) -> Result<String> {
    tables.begin::<TourRow>()?;
    tables.begin::<PathRow>()?;
    write_holes(tours, tables)?;

    let mut not_tours = Vec::new();
    for named in tours {
        let Some(finished) = named.finished(results)? else { continue };
        tables.write(&tour_row(named, &finished))?;
        let product = finished.product;
        write_path(named, &product.path, tables)?;
        if product.outcome != TourOutcome::Tour {
            not_tours.push(format!("{} ({})", text::excerpt(&named.name), product.outcome.name()));
        }
    }
    Ok(match not_tours.len() {
        0 => "Every tour was found and checked.".into(),
        1..=MOST_NAMED => format!("Not tours: {}.", not_tours.join(", ")),
        count => format!("Not tours: {count}; tours.csv says why."),
    })
}

fn tour_row(named: &NamedTour, finished: &FinishedTour) -> TourRow {
    let product = &finished.product;
    let graph = named.graph();
    let path = &product.path;
    let start = path.squares().next().unwrap_or(named.spec.request.start);
    // This says whether the path is an open or a closed tour, if it is a tour at all.
    let goal_met = tour::check(path).ok();
    let symmetry = if goal_met.is_some() { Symmetry::of(path) } else { None };
    let is_closed = goal_met == Some(Goal::Closed) && named.spec.request.goal == Goal::Closed;
    let measurer = Measurer::new(graph).filter(|_| !path.is_empty());
    let measures = measurer.map(|measurer| measurer.measure(path.squares(), is_closed));
    TourRow {
        name: named.name.clone(),
        board: graph.clone(),
        piece: graph.piece().cloned(),
        x: start.x,
        y: start.y,
        z: start.z,
        vertex: graph.vertex_name(start),
        goal: named.spec.request.goal,
        outcome: product.outcome.name(),
        squares_visited: path.len(),
        closed: goal_met.map(|goal| goal == Goal::Closed),
        symmetry: symmetry.map(|symmetry| symmetry.to_string()),
        warnsdorff_breaks: (!path.is_empty()).then(|| tour::warnsdorff_breaks(path)),
        turns: measures.map(|measures| measures.turns),
        crossings: measures.map(|measures| measures.crossings),
        proved: finished.is_proved,
        summary: named.spec.summary(product),
    }
}

fn write_path(named: &NamedTour, path: &SquarePath, tables: &mut Tables) -> Result<()> {
    let graph = named.graph();
    for (step, square) in (1..).zip(path.squares()) {
        tables.write(&PathRow {
            name: named.name.clone(),
            board: graph.clone(),
            piece: graph.piece().cloned(),
            step,
            x: square.x,
            y: square.y,
            z: square.z,
            vertex: graph.vertex_name(square),
        })?;
    }
    Ok(())
}

/// Writes the holes of each board that has a name of its own. Without such a board there is no table.
fn write_holes(tours: &[NamedTour], tables: &mut Tables) -> Result<()> {
    let mut names = BTreeSet::new();
    let mut shapes = Vec::new();
    for graph in tours.iter().map(NamedTour::graph) {
        if graph.piece().is_some()
            && let Some(name) = graph.own_name()
            && names.insert(name)
        {
            shapes.push(graph);
        }
    }
    if shapes.is_empty() {
        return Ok(());
    }

    tables.begin::<HoleRow>()?;
    for shape in shapes {
        for hole in shape.frame().squares().filter(|&square| !shape.contains(square)) {
            tables.write(&hole_row(shape, Some(hole)))?;
        }
        if shape.whole_board().is_some() {
            tables.write(&hole_row(shape, None))?;
        }
    }
    Ok(())
}

fn hole_row(shape: &Graph, hole: Option<Square>) -> HoleRow {
    HoleRow {
        board: shape.clone(),
        frame: shape.frame(),
        x: hole.map(|hole| hole.x),
        y: hole.map(|hole| hole.y),
        z: hole.map(|hole| hole.z),
    }
}
