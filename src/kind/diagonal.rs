//! The `diagonal` kind: the formula for corner to corner, against a search of each board.

use num_bigint::BigUint;

use super::{Context, Findings, Kind, Plan, keys};
use crate::board::{Board, Square};
use crate::chart::{Chart, Overlay, Y};
use crate::distance::{self, Route, ShortestRoutes, diagonal};
use crate::error::{Error, Result};
use crate::expr::{Expr, Number, Value};
use crate::format::keys::{Keys, Node};
use crate::format::table::{RowType, Tables, table};
use crate::report::{Figure, Outputs, TableFolder};
use crate::runner::{Results, Unit, Units};
use crate::text;

pub(super) const KIND: Kind = Kind {
    name: "diagonal",
    summary: "the fewest knight moves from 1,1 to n,n: a formula against a search of each board",
    revision: 1,
    keys: &["boards", "routes", "formula"],
    starter: r#"kind = "diagonal"
boards = "4..200"                  # square boards only
routes = false                     # true also counts the shortest routes
# formula = "2*floor((n+1)/3)"     # tests a formula of your own instead of the built-in one
"#,
    plan,
    outputs: Outputs { tables: &[DiagonalRow::SCHEMA], figures, ..Outputs::EMPTY },
};

table! {
    /// One board. It has `shortest_routes` only when routes are counted.
    struct DiagonalRow in "diagonal" {
        n: u64, formula: Option<u64>, bfs: Option<u64>, lower_bound: u64, route_moves: Option<u64>,
        agrees: bool, shortest_routes: Option<BigUint>,
    }
}

struct Diagonal {
    /// Each board, with the moves that the formula gives for it.
    predictions: Vec<(Board, Option<u64>)>,
    count_routes: bool,
}

fn plan(keys: &Keys, _: &Context) -> Result<Box<dyn Plan>> {
    let boards = keys::boards(keys, |board| {
        if board.require_rectangle("the diagonal")?.width() == board.height() {
            return Ok(());
        }
        Err(Error::new(format!("the diagonal needs a square board, and {board} is not one"))
            .fix("use kind = \"distances\" for other rectangles"))
    })?;
    let own =
        keys.read("formula", |node| Ok((node, node.locate(Expr::parse(&node.text()?, &["n"]))?)))?;
    let predict = |board: Board| match &own {
        Some((node, formula)) => node.locate(evaluate(formula, board.width())).map(Some),
        None => Ok(diagonal::formula(board.width().into())),
    };
    let predictions = boards.into_iter().map(|board| Ok((board, predict(board)?)));
    Ok(Box::new(Diagonal {
        predictions: predictions.collect::<Result<_>>()?,
        count_routes: keys.read("routes", Node::boolean)?.unwrap_or(false),
    }))
}

/// A user's formula at one `n`.
fn evaluate(formula: &Expr, n: u32) -> Result<u64> {
    let outcome = formula.eval(&[Value::Number(Number::Integer(n.into()))]);
    let outcome =
        outcome.map_err(|fault| Error::from(fault).within(format!("at n = {n}")))?.to_string();
    outcome.parse().map_err(|_| {
        Error::new(format!("the formula gives no number of moves for n = {n}: {outcome}"))
            .fix("make it a whole number of 0 or more for every board, with floor, ceil or if")
    })
}

fn search(board: Board) -> Unit<'static, Option<u32>> {
    let seconds = 1e-5 + 6e-10 * board.square_count() as f64;
    Unit::new(format!("search {board}"), seconds, move |work| {
        distance::corner_to_corner(board, work.stop)
    })
    .about(board)
    .memory(distance::memory(board))
}

fn count(board: Board) -> Unit<'static, BigUint> {
    let seconds = 1e-5 + board.square_count() as f64 * (3e-8 + 1e-11 * f64::from(board.width()));
    Unit::new(format!("routes {board}"), seconds, move |work| {
        let routes = ShortestRoutes::find(board, Square::CORNER, board.far_corner(), work.stop)?;
        routes.map_or(Ok(BigUint::ZERO), |routes| routes.count(work.stop))
    })
    .about(board)
    .memory(3 * distance::memory(board))
}

/// The length of the constructed route, if it leads across the board when it is replayed.
fn replay(board: Board) -> Option<u64> {
    let route = Route::of_legs(&diagonal::legs(board.width().into())?);
    route.joins(board, Square::CORNER, board.far_corner()).then(|| route.length())
}

impl Plan for Diagonal {
    fn describe(&self) -> String {
        let boards = text::counted(self.predictions.len() as u64, "board");
        if self.count_routes {
            format!("{boards}, with their shortest routes counted")
        } else {
            boards
        }
    }

    fn units(&self) -> Units<'_> {
        Box::new(self.predictions.iter().flat_map(|&(board, _)| {
            let routes = self.count_routes.then(|| count(board).into_any());
            std::iter::once(search(board).into_any()).chain(routes)
        }))
    }

    fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<Findings> {
        tables.omit(if self.count_routes { &[] } else { &["shortest_routes"] });
        tables.begin::<DiagonalRow>()?;
        let (mut findings, mut agreeing) = (Findings::default(), 0u64);
        for &(board, formula) in &self.predictions {
            let Some(bfs) = results.get(&search(board))? else { continue };
            let shortest_routes = results.get(&count(board))?.filter(|_| self.count_routes);
            if self.count_routes && shortest_routes.is_none() {
                continue;
            }
            let (n, bfs, route_moves) =
                (u64::from(board.width()), bfs.map(u64::from), replay(board));
            let agrees = formula == bfs && route_moves == bfs;
            let lower_bound = diagonal::lower_bound(n);
            tables.write(&DiagonalRow {
                n,
                formula,
                bfs,
                lower_bound,
                route_moves,
                agrees,
                shortest_routes,
            })?;
            agreeing += u64::from(agrees);
            if !agrees {
                let [formula, bfs, route] = [formula, bfs, route_moves].map(|moves| {
                    moves.map_or("no route".into(), |moves| text::counted(moves, "move"))
                });
                findings.failures.push(format!(
                    "n = {n}: the formula gives {formula}, the search {bfs} and the construction {route}"
                ));
            }
        }
        findings.digest.push(format!(
            "The formula, the search and the replayed route agree on {} of {}.",
            text::grouped(agreeing),
            text::counted(self.predictions.len() as u64, "board")
        ));
        Ok(findings)
    }
}

fn figures(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    /// Few enough boards for each to have its own marker.
    const CLOSE_UP: usize = 30;
    let (mut reader, fields) = folder.open::<DiagonalRow>()?;
    let mut sides = Vec::new();
    while let Some(row) = reader.next_row()? {
        sides.push(fields.n.read(row)?);
    }
    sides.sort_unstable();
    let by_side = |label: &str| Chart::line("diagonal", "n").labels("Board side n", label);
    let moves = |search: Y| {
        by_side("Moves from 1,1 to n,n")
            .y(Y::new("formula").label("formula").line())
            .y(search.label("breadth-first search"))
            .overlay(Overlay::formula("2*(n-1)/3", "bound 2(n−1)/3"))
    };
    let last = sides.iter().take(CLOSE_UP).next_back().unwrap_or(&0);
    let mut figures = vec![Figure::chart(
        "moves",
        format!("The fewest moves between opposite corners, up to n = {last}."),
        moves(Y::new("bfs").points()).filter(format!("n <= {last}")),
    )];
    if sides.len() > CLOSE_UP {
        let excess = Chart::scatter("diagonal", "n")
            .y("bfs - 2*(n-1)/3")
            .labels("Board side n", "Moves above 2(n−1)/3")
            .log_x();
        let caption = "On every board, how far the search's answer lies above the bound. \
                       From n = 4 it depends only on n modulo 3.";
        figures.push(Figure::chart("excess", caption, excess));
    }
    if fields.shortest_routes.is_present() {
        let routes = Chart::scatter("diagonal", "n")
            .y("log10(shortest_routes)")
            .filter("shortest_routes > 0 and n <= 1000")
            .labels("Board side n", "Shortest routes (log10)");
        let caption = "The number of shortest routes between opposite corners, for n up to 1,000.";
        figures.push(Figure::chart("routes", caption, routes));
    }
    Ok(figures)
}
