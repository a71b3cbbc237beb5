//! The tables, summary and default figures of the `orders` kind.

use std::cmp::Reverse;
use std::sync::Arc;

use knightlab_base::table::{RowType, Tables, table};
use knightlab_base::{Result, text};
use knightlab_graphs::board::{Goal, Graph, Piece, Square, StartList};
use knightlab_report::chart::Chart;
use knightlab_report::{Figure, Outputs, TableFolder};
use knightlab_runner::Results;

use super::Orders;
use super::case::{SuccessSums, Successes};
use crate::charts::FolderBoards;
use crate::charts::boards::of_board;

table! {
    /// One order on one board. A failure is a walk from a viable start that misses the goal.
    struct OrderRow in "orders" {
        board: Graph, piece: Option<Piece>,
        order: String, walks: usize, tours: u64, closed: u64, failures: u64,
    }
}

table! {
    /// All the orders on one board.
    struct OrderTotalsRow in "totals" {
        board: Graph, piece: Option<Piece>,
        width: u32, height: u32, depth: u32, goal: Goal,
        orders: usize, starts: usize, viable_starts: u64,
        walks: u64, tours: u64, closed: u64, failures: u64, failing_orders: usize,
        best_order: String, best_failures: u64, best_orders: usize,
        worst_order: String, worst_failures: u64, worst_orders: usize,
    }
}

table! {
    /// All the orders from one start.
    struct OrderStartRow in "starts" {
        board: Graph, piece: Option<Piece>,
        x: u32, y: u32, z: u32, viable: bool,
        walks: usize, tours: u64, closed: u64, rate: f64,
    }
}

pub(super) const OUTPUTS: Outputs = Outputs {
    tables: &[OrderRow::SCHEMA, OrderTotalsRow::SCHEMA, OrderStartRow::SCHEMA],
    figures,
    names: &["order", "best_order", "worst_order"],
    ..Outputs::EMPTY
};

/// The terminal shows the last boards, and the figures the largest.
const MOST_BOARDS: usize = 4;

/// The orders that fail equally often.
struct TiedOrders {
    first: String,
    failures: u64,
    orders: usize,
}

impl TiedOrders {
    fn describe(&self) -> String {
        let failures = text::counted(self.failures, "failure");
        match self.orders - 1 {
            0 => format!("{} ({failures})", self.first),
            more => format!("{} and {} more ({failures})", self.first, text::grouped(more)),
        }
    }
}

/// Writes the tables, and gives the sentences for the terminal.
pub(super) fn write(plan: &Orders, results: &Results, tables: &mut Tables) -> Result<Vec<String>> {
    tables.omit(&plan.unused_columns);
    tables.begin::<OrderRow>()?;
    tables.begin::<OrderTotalsRow>()?;
    tables.begin::<OrderStartRow>()?;
    let mut sentences = Vec::new();
    for case in plan.cases().map(Arc::new) {
        if let Some(sums) = case.sums(results)? {
            sentences.push(write_board(tables, plan, case.graph, case.starts(), &sums)?);
        }
    }
    Ok(sentences[sentences.len().saturating_sub(MOST_BOARDS)..].concat())
}

#[rustfmt::skip]
fn write_board(
    tables: &mut Tables,
    &Orders { goal, ref orders, .. }: &Orders,
    graph: &Graph,
    list: &StartList<'_>,
    sums: &SuccessSums,
) -> Result<[String; 2]> {
    let cells = || (graph.clone(), graph.piece().cloned());
    let mut all = Successes::default();
let mut viable_starts = 0;
    let starts = sums.by_start.len();
    for (place, &sum) in sums.by_start.iter().enumerate() {
        let start = list.get(place);
        let Square { x, y, z } = start;
let Successes { tours, closed } = sum;
        let viable = graph.is_viable(start, goal);
let walks = orders.len();
        let (board, piece) = cells();
        let rate = sum.towards(goal) as f64 / walks as f64;
        tables.write(&OrderStartRow { board, piece, x, y, z, viable, walks, tours, closed, rate })?;
        all.add(sum);
        viable_starts += u64::from(viable);
    }
    let failures: Vec<u64> =
        sums.by_order.iter().map(|sum| viable_starts - sum.towards(goal)).collect();
    for ((order, sum), &failures) in orders.iter().zip(&sums.by_order).zip(&failures) {
        let order = order.to_string();
let walks = starts;
let Successes { tours, closed } = *sum;
        let (board, piece) = cells();
        tables.write(&OrderRow { board, piece, order, walks, tours, closed, failures })?;
    }
    let [best, worst] = [failures.iter().min(), failures.iter().max()].map(|extreme| {
        let &extreme = extreme.expect("there is at least one order");
        let mut tied = orders.iter().zip(&failures).filter(|&(_, &count)| count == extreme);
        let (first, _) = tied.next().expect("some order has the extreme");
        TiedOrders { first: first.to_string(), failures: extreme, orders: 1 + tied.count() }
    });
    let failing_orders = failures.iter().filter(|&&count| count > 0).count();
    let failures: u64 = failures.iter().sum();
    let sentences = [
        format!(
            "{graph}: {} of {} from viable starts fail, in {} of {}.",
            text::grouped(failures), text::counted(viable_starts * orders.len() as u64, "walk"),
            text::grouped(failing_orders), text::counted(orders.len() as u64, "order"),
        ),
        if best.failures == worst.failures { "  No order does better than another.".into() } else { format!("  Best: {}. Worst: {}.", best.describe(), worst.describe()) },
    ];
    let (board, piece) = cells();
let [width, height, depth] = graph.frame().sides();
    tables.write(&OrderTotalsRow {
        board, piece, width, height, depth, goal,
        orders: orders.len(), starts, viable_starts,
        walks: orders.len() as u64 * starts as u64,
        tours: all.tours, closed: all.closed, failures, failing_orders,
        best_order: best.first, best_failures: best.failures, best_orders: best.orders,
        worst_order: worst.first, worst_failures: worst.failures, worst_orders: worst.orders,
    })?;
    Ok(sentences)
}

fn figures(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    let mut boards = folder.distinct_boards("totals", "totals", ["starts"])?;
    boards.sort_by_key(|(board, _)| Reverse(board.squares));
    let mut figures = Vec::new();
    for (board, [starts]) in boards.iter().take(MOST_BOARDS) {
        let chart = of_board(Chart::histogram("orders", "failures"), board)
            .labels("Viable starts from which an order fails", "Orders");
        let caption = format!("How often the move orders fail on {board}.");
        figures.push(Figure::chart(format!("failures-{}", board.stem()), caption, chart));
        // The table does not say how many squares a shape has.
        let enough = if board.whole.is_some() { board.squares.max(9) } else { 9 };
        if board.has_map() && starts.parse().is_ok_and(|starts: usize| 2 * starts >= enough) {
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
