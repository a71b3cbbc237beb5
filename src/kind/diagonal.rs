//! The `diagonal` kind: the formula for corner to corner, against a search of each board.

use knightlab_base::expr::{Expr, Number, Value};
use knightlab_base::keys::{Keys, Node};
use knightlab_base::table::{RowType, Tables, table};
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Graph, Piece, Square};
use knightlab_graphs::distance::{self, Route, ShortestRoutes, diagonal};
use knightlab_report::chart::{Chart, Overlay, Y};
use knightlab_report::{Figure, Outputs, TableFolder};
use knightlab_runner::{Results, Unit, Units};
use num_bigint::BigUint;

use super::{Context, Findings, Kind, Plan, keys};
use crate::charts::shares::count_figure;

pub(super) const KIND: Kind = Kind {
    name: "diagonal",
    summary: "the fewest moves from 1,1 to n,n: a formula against a search of each board",
    revision: 1,
    table_revision: 1,
    keys: &["boards", "piece", "routes", "formula"],
    starter: r#"kind = "diagonal"
boards = "4..200"                  # square boards only
# piece = ["zebra", "1,4"]         # other pieces have no built-in formula
routes = false                     # true also counts the shortest routes
# formula = "2*floor((n+1)/3)"     # tests a formula of your own instead of the built-in one
"#,
    plan,
    outputs: Outputs { tables: &[DiagonalRow::SCHEMA], figures, ..Outputs::EMPTY },
};

table! {
    /// One board. It has `shortest_routes` only when routes are counted.
    struct DiagonalRow in "diagonal" {
        piece: Option<Piece>,
        n: u64, formula: Option<u64>, bfs: Option<u64>, lower_bound: u64, route_moves: Option<u64>,
        agrees: Option<bool>, shortest_routes: Option<BigUint>,
    }
}

/// A number of moves, or `None` for no route.
type Moves = Option<u64>;

struct Diagonal {
    /// Each board, with what the formula gives for it, if its piece has a formula.
    predictions: Vec<(Graph, Option<Moves>)>,
    count_routes: bool,
    names_a_piece: bool,
}

fn plan(keys: &Keys, context: &Context) -> Result<Box<dyn Plan>> {
    let graphs = keys::graphs(keys, context.files, |graph| {
        let board =
            graph.whole_board().map(|board| board.require_rectangle("the diagonal")).transpose()?;
        if board.is_some_and(|board| board.width() == board.height()) {
            return Ok(());
        }
        Err(Error::new(format!("the diagonal needs a square board, and {graph} is not one"))
            .fix("use kind = \"distances\" for any other board"))
    })?;
    let own =
        keys.read("formula", |node| Ok((node, node.locate(Expr::parse(&node.text()?, &["n"]))?)))?;
    let predict = |graph: Graph| {
        let n = graph.frame().width();
        let prediction = match &own {
            Some((node, formula)) => Some(Some(node.locate(evaluate(formula, n))?)),
            None => graph.knight_board().map(|_| diagonal::formula(n.into())),
        };
        Ok((graph, prediction))
    };
    Ok(Box::new(Diagonal {
        predictions: graphs.into_iter().map(predict).collect::<Result<_>>()?,
        count_routes: keys.read("routes", Node::boolean)?.unwrap_or(false),
        names_a_piece: keys.get("piece").is_some(),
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

fn search(graph: &Graph) -> Unit<'_, Option<u32>> {
    let per_square = graph.knight_board().map_or(5e-9 * graph.move_count() as f64, |_| 6e-10);
    let seconds = 1e-5 + per_square * graph.square_count() as f64;
    Unit::new(format!("search {}", graph.key()), seconds, move |work| {
        distance::corner_to_corner(graph, work.stop)
    })
    .about(graph)
    .memory(distance::memory(graph))
}

fn count(graph: &Graph) -> Unit<'_, BigUint> {
    let seconds =
        1e-5 + graph.square_count() as f64 * (3e-8 + 1e-11 * f64::from(graph.frame().width()));
    Unit::new(format!("routes {}", graph.key()), seconds, move |work| {
        let routes = ShortestRoutes::find(graph, Square::CORNER, graph.far_corner(), work.stop)?;
        routes.map_or(Ok(BigUint::ZERO), |routes| routes.count(work.stop))
    })
    .about(graph)
    .memory(3 * distance::memory(graph))
}

/// For the knight, the length of the constructed route, if it leads across the board when it is
/// replayed. No other piece has a construction.
fn replay(graph: &Graph) -> Option<Moves> {
    let route =
        diagonal::legs(graph.knight_board()?.width().into()).map(|legs| Route::of_legs(&legs));
    Some(
        route
            .filter(|it| it.joins(graph, Square::CORNER, graph.far_corner()))
            .map(|it| it.length()),
    )
}

/// What each method gives on a board where they differ.
fn disagreement(graph: &Graph, formula: Moves, bfs: Moves) -> String {
    let show = |moves: Moves| moves.map_or("no route".into(), |moves| text::counted(moves, "move"));
    let n = graph.frame().width();
    let formula = show(formula);
    let bfs = show(bfs);
    match (replay(graph).map(show), graph.piece()) {
        (None, Some(piece)) => {
            format!("{piece}, n = {n}: the formula gives {formula} and the search {bfs}")
        }
        (route, _) => format!(
            "n = {n}: the formula gives {formula}, the search {bfs} and the construction {}",
            route.unwrap_or_default()
        ),
    }
}

impl Plan for Diagonal {
    fn describe(&self) -> String {
        let boards =
            keys::describe(&self.predictions.iter().map(|it| it.0.clone()).collect::<Vec<_>>());
        if self.count_routes {
            format!("{boards}, with their shortest routes counted")
        } else {
            boards
        }
    }

    fn units(&self) -> Units<'_> {
        Box::new(self.predictions.iter().flat_map(|(graph, _)| {
            let routes = self.count_routes.then(|| count(graph).into_any());
            std::iter::once(search(graph).into_any()).chain(routes)
        }))
    }

    fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<Findings> {
        let unused = [(self.count_routes, "shortest_routes"), (self.names_a_piece, "piece")];
        tables.omit(
            &unused.iter().filter(|(is_used, _)| !is_used).map(|it| it.1).collect::<Vec<_>>(),
        );
        tables.begin::<DiagonalRow>()?;
        let mut findings = Findings::default();
        let mut agreeing = 0u64;
        let mut crossed = 0u64;
        for (graph, prediction) in &self.predictions {
            let Some(bfs) = results.get(&search(graph))? else { continue };
            let shortest_routes = results.get(&count(graph))?.filter(|_| self.count_routes);
            if self.count_routes && shortest_routes.is_none() {
                continue;
            }
            let n = u64::from(graph.frame().width());
            let bfs = bfs.map(u64::from);
            let route = replay(graph);
            let agrees =
                prediction.map(|formula| formula == bfs && route.is_none_or(|route| route == bfs));
            let piece = graph.piece().cloned();
            let formula = prediction.flatten();
            let route_moves = route.flatten();
            let lower_bound = match piece.as_ref().filter(|piece| !piece.is_knight()) {
                Some(piece) => diagonal::gain_bound_of(piece, n),
                None => diagonal::lower_bound(n),
            };
            tables.write(&DiagonalRow {
                piece,
                n,
                formula,
                bfs,
                lower_bound,
                route_moves,
                agrees,
                shortest_routes,
            })?;
            agreeing += u64::from(agrees == Some(true));
            crossed += u64::from(bfs.is_some());
            findings
                .failures
                .extend((agrees == Some(false)).then(|| disagreement(graph, formula, bfs)));
        }
        findings.digest = self.digest(agreeing, crossed);
        Ok(findings)
    }
}

impl Diagonal {
    fn digest(&self, agreeing: u64, crossed: u64) -> Vec<String> {
        let all = self.predictions.len() as u64;
        let agreeing = text::grouped(agreeing);
        let predicted = self.predictions.iter().filter(|(_, it)| it.is_some()).count() as u64;
        let boards = text::counted(predicted, "board");
        if self.predictions.iter().all(|(graph, _)| graph.knight_board().is_some()) {
            return vec![format!(
                "The formula, the search and the replayed route agree on {agreeing} of {boards}."
            )];
        }
        let [crossed, all] = [crossed, all].map(text::grouped);
        let checked = format!("The formula and the search agree on {agreeing} of {boards}.");
        let found = format!("A route joins the corners in {crossed} of {all} cases.");
        [found].into_iter().chain((predicted > 0).then_some(checked)).collect()
    }
}

/// The figures for pieces of which the knight's bound says nothing.
fn figures_of_pieces(has_routes: bool, folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    let by_side = || Chart::line("diagonal", "n").series("piece");
    let caption = "The fewest moves between opposite corners, where a route joins them.";
    let mut figures = vec![Figure::chart(
        "moves",
        caption,
        by_side().y("bfs").labels("Board side n", "Moves from 1,1 to n,n"),
    )];
    if has_routes {
        figures.push(routes_figure(by_side(), folder)?);
    }
    Ok(figures)
}

fn routes_figure(chart: Chart, folder: &TableFolder<'_>) -> Result<Figure> {
    let chart =
        chart.filter("shortest_routes > 0 and n <= 1000").labels("Board side n", "Shortest routes");
    let caption = "The number of shortest routes between opposite corners, for n up to 1,000.";
    count_figure(
        "routes".into(),
        caption,
        chart,
        ["shortest_routes", "log10(shortest_routes)"],
        folder,
    )
}

fn figures(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    /// Few enough boards for each to have its own marker.
    const CLOSE_UP: usize = 30;
    let (mut reader, fields) = folder.open::<DiagonalRow>()?;
    if fields.piece.is_present() && folder.distinct("diagonal", ["piece"])? != [["knight"]] {
        return figures_of_pieces(fields.shortest_routes.is_present(), folder);
    }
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
        figures.push(routes_figure(Chart::scatter("diagonal", "n"), folder)?);
    }
    Ok(figures)
}
