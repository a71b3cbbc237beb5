//! The tables, summary and default figures of the `orders` kind.
//!
//! An *order* is a ranking of the piece's eight moves, which breaks a rule's last ties. A start is
//! *viable* if no theorem rules out a tour from it.

use std::cmp::Reverse;
use std::sync::Arc;

use knightlab_base::table::{RowType, Tables, table};
use knightlab_base::{Result, text};
use knightlab_graphs::board::{Goal, Graph, Piece};
use knightlab_graphs::walk::Order;
use knightlab_report::chart::Chart;
use knightlab_report::{Figure, Outputs, TableFolder};
use knightlab_runner::Results;

use super::Orders;
use super::case::{OrdersCase, SuccessSums};
use crate::charts::FolderBoards;
use crate::charts::boards::of_board;
use crate::kind::start_maps::is_worth_a_map;

table! {
    /// One order on one board. A failure is a walk from a viable start that misses the goal.
    struct OrderRow in "orders" {
        board: Graph,
        piece: Option<Piece>,
        order: String,
        walks: usize,
        tours: u64,
        closed: u64,
        failures: u64,
    }
}

table! {
    /// All the orders on one board.
    struct OrderTotalsRow in "totals" {
        board: Graph,
        piece: Option<Piece>,
        width: u32,
        height: u32,
        depth: u32,
        goal: Goal,
        orders: usize,
        starts: usize,
        viable_starts: u64,
        walks: u64,
        tours: u64,
        closed: u64,
        failures: u64,
        failing_orders: usize,
        best_order: String,
        best_failures: u64,
        // How many orders tie for the best.
        best_orders: usize,
        worst_order: String,
        worst_failures: u64,
        // How many orders tie for the worst.
        worst_orders: usize,
    }
}

table! {
    /// All the orders from one start.
    struct OrderStartRow in "starts" {
        board: Graph,
        piece: Option<Piece>,
        x: u32,
        y: u32,
        z: u32,
        viable: bool,
        walks: usize,
        tours: u64,
        closed: u64,
        rate: f64,
    }
}

pub(super) const OUTPUTS: Outputs = Outputs {
    tables: &[OrderRow::SCHEMA, OrderTotalsRow::SCHEMA, OrderStartRow::SCHEMA],
    figures,
    names: &["order", "best_order", "worst_order"],
    ..Outputs::EMPTY
};

/// The terminal shows this many of the last boards, and the figures this many of the largest.
const MOST_BOARDS: usize = 4;

/// The orders that fail equally often.
struct TiedOrders {
    /// The digits of the first of them.
    first: String,
    count: usize,
    /// The failures of each.
    failures: u64,
}

impl TiedOrders {
    /// Those of the `orders` that fail `wanted` times. `failures` has a count for each order.
    fn with_failures(wanted: u64, orders: &[Order], failures: &[u64]) -> TiedOrders {
        let first = failures.iter().position(|&count| count == wanted);
        TiedOrders {
            first: orders[first.expect("some order fails so often")].to_string(),
            count: failures.iter().filter(|&&count| count == wanted).count(),
            failures: wanted,
        }
    }

    fn describe(&self) -> String {
        let failures = text::counted(self.failures, "failure");
        match self.count - 1 {
            0 => format!("{} ({failures})", self.first),
            more => format!("{} and {} more ({failures})", self.first, text::grouped(more)),
        }
    }
}

/// Writes the tables, and returns the sentences for the terminal.
pub(super) fn write(plan: &Orders, results: &Results, tables: &mut Tables) -> Result<Vec<String>> {
    tables.omit(&plan.unused_columns);
    tables.begin::<OrderRow>()?;
    tables.begin::<OrderTotalsRow>()?;
    tables.begin::<OrderStartRow>()?;

    let mut sentences_by_board = Vec::new();
    for case in plan.cases().map(Arc::new) {
        if let Some(sums) = case.sums(results)? {
            sentences_by_board.push(write_board(plan, &case, &sums, tables)?);
        }
    }
    Ok(sentences_by_board[sentences_by_board.len().saturating_sub(MOST_BOARDS)..].concat())
}

/// Writes the rows of a finished board, and returns two sentences about it.
fn write_board(
    plan: &Orders,
    case: &OrdersCase<'_>,
    sums: &SuccessSums,
    tables: &mut Tables,
) -> Result<Vec<String>> {
    let graph = case.graph;
    let orders = &plan.orders;
    let starts = sums.by_start.len();
    let viable_starts = write_starts(plan, case, sums, tables)?;

    let failures: Vec<u64> =
        sums.by_order.iter().map(|sum| viable_starts - sum.meeting_goal(plan.goal)).collect();
    for (index, sum) in sums.by_order.iter().enumerate() {
        tables.write(&OrderRow {
            board: graph.clone(),
            piece: graph.piece().cloned(),
            order: orders[index].to_string(),
            walks: starts,
            tours: sum.tours,
            closed: sum.closed,
            failures: failures[index],
        })?;
    }

    let fewest = *failures.iter().min().expect("there is at least one order");
    let most = *failures.iter().max().expect("there is at least one order");
    let best = TiedOrders::with_failures(fewest, orders, &failures);
    let worst = TiedOrders::with_failures(most, orders, &failures);
    let extremes = if fewest == most {
        "  No order does better than another.".into()
    } else {
        format!("  Best: {}. Worst: {}.", best.describe(), worst.describe())
    };

    let [width, height, depth] = graph.frame().sides();
    let totals = OrderTotalsRow {
        board: graph.clone(),
        piece: graph.piece().cloned(),
        width,
        height,
        depth,
        goal: plan.goal,
        orders: orders.len(),
        starts,
        viable_starts,
        walks: orders.len() as u64 * starts as u64,
        tours: sums.by_start.iter().map(|sum| sum.tours).sum(),
        closed: sums.by_start.iter().map(|sum| sum.closed).sum(),
        failures: failures.iter().sum(),
        failing_orders: failures.iter().filter(|&&count| count > 0).count(),
        best_order: best.first,
        best_failures: best.failures,
        best_orders: best.count,
        worst_order: worst.first,
        worst_failures: worst.failures,
        worst_orders: worst.count,
    };
    tables.write(&totals)?;
    Ok(vec![failures_sentence(&totals), extremes])
}

/// Writes a row for each start of a board, and returns how many of them are viable.
fn write_starts(
    plan: &Orders,
    case: &OrdersCase<'_>,
    sums: &SuccessSums,
    tables: &mut Tables,
) -> Result<u64> {
    let graph = case.graph;
    let walks = plan.orders.len();
    let mut viable_starts = 0;
    for (index, sum) in sums.by_start.iter().enumerate() {
        let start = case.starts().get(index);
        let viable = graph.is_viable(start, plan.goal);
        viable_starts += u64::from(viable);
        tables.write(&OrderStartRow {
            board: graph.clone(),
            piece: graph.piece().cloned(),
            x: start.x,
            y: start.y,
            z: start.z,
            viable,
            walks,
            tours: sum.tours,
            closed: sum.closed,
            rate: sum.meeting_goal(plan.goal) as f64 / walks as f64,
        })?;
    }
    Ok(viable_starts)
}

fn failures_sentence(totals: &OrderTotalsRow) -> String {
    format!(
        "{}: {} of {} from viable starts fail, in {} of {}.",
        totals.board,
        text::grouped(totals.failures),
        text::counted(totals.viable_starts * totals.orders as u64, "walk"),
        text::grouped(totals.failing_orders),
        text::counted(totals.orders as u64, "order"),
    )
}

/// A histogram of the orders' failures, and a map of the starts, on each of the largest boards.
fn figures(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    let mut boards = folder.distinct_boards("totals", "totals", ["starts"])?;
    boards.sort_by_key(|(board, _)| Reverse(board.squares));
    let mut figures = Vec::new();
    for (board, [starts]) in boards.iter().take(MOST_BOARDS) {
        let chart = of_board(Chart::histogram("orders", "failures"), board)
            .labels("Viable starts from which an order fails", "Orders");
        let caption = format!("How often the move orders fail on {board}.");
        figures.push(Figure::chart(format!("failures-{}", board.stem()), caption, chart));

        // The table does not say how many squares a shape has, so a few starts are enough there.
        let known_squares = if board.whole.is_some() { board.squares } else { 0 };
        if board.can_be_heat_map() && is_worth_a_map(starts, known_squares) {
            let chart = of_board(Chart::heat_map("starts", "x", "y", "rate"), board)
                .labels("Start column", "Start row")
                .value_label("Share of orders that succeed")
                .mark("not viable", "No tour starts here");
            let caption = format!("The success of the move orders from each square of {board}.");
            figures.push(Figure::chart(format!("starts-{}", board.stem()), caption, chart));
        }
    }
    Ok(figures)
}
