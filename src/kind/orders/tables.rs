//! The tables, summary and default figures of the `orders` kind.

use std::cmp::Reverse;
use std::sync::Arc;

use super::Orders;
use super::case::{SuccessSums, Successes};
use crate::board::{Board, Goal, Square};
use crate::chart::Chart;
use crate::error::Result;
use crate::format::table::{RowType, Tables, table};
use crate::report::{Figure, Outputs, TableFolder};
use crate::runner::Results;
use crate::text;

table! {
    /// One order on one board. A failure is a walk from a viable start that misses the goal.
    struct OrderRow in "orders" {
        board: Board, order: String, walks: usize, tours: u64, closed: u64, failures: u64,
    }
}

table! {
    /// All the orders on one board.
    struct OrderTotalsRow in "totals" {
        board: Board, width: u32, height: u32, depth: u32, goal: Goal,
        orders: usize, starts: usize, viable_starts: u64,
        walks: u64, tours: u64, closed: u64, failures: u64, failing_orders: usize,
        best_order: String, best_failures: u64, best_orders: usize,
        worst_order: String, worst_failures: u64, worst_orders: usize,
    }
}

table! {
    /// All the orders from one start.
    struct OrderStartRow in "starts" {
        board: Board, x: u32, y: u32, z: u32, viable: bool,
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
    tables.omit(crate::kind::unused_columns(plan.boards.iter().copied()));
    tables.begin::<OrderRow>()?;
    tables.begin::<OrderTotalsRow>()?;
    tables.begin::<OrderStartRow>()?;
    let mut sentences = Vec::new();
    for case in plan.cases().map(Arc::new) {
        if let Some(sums) = case.sums(results)? {
            sentences.push(write_board(tables, plan, case.board, case.starts(), &sums)?);
        }
    }
    Ok(sentences[sentences.len().saturating_sub(MOST_BOARDS)..].concat())
}

#[rustfmt::skip]
fn write_board(
    tables: &mut Tables,
    &Orders { goal, ref orders, .. }: &Orders,
    board: Board,
    starts: &[Square],
    sums: &SuccessSums,
) -> Result<[String; 2]> {
    let (mut all, mut viable_starts) = (Successes::default(), 0);
    for (&start, &sum) in starts.iter().zip(&sums.by_start) {
        let (Square { x, y, z }, Successes { tours, closed }) = (start, sum);
        let (viable, walks) = (board.is_viable(start, goal), orders.len());
        let rate = sum.towards(goal) as f64 / walks as f64;
        tables.write(&OrderStartRow { board, x, y, z, viable, walks, tours, closed, rate })?;
        all.add(sum);
        viable_starts += u64::from(viable);
    }
    let failures: Vec<u64> =
        sums.by_order.iter().map(|sum| viable_starts - sum.towards(goal)).collect();
    for ((order, sum), &failures) in orders.iter().zip(&sums.by_order).zip(&failures) {
        let (order, walks, Successes { tours, closed }) = (order.to_string(), starts.len(), *sum);
        tables.write(&OrderRow { board, order, walks, tours, closed, failures })?;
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
            "{board}: {} of {} from viable starts fail, in {} of {}.",
            text::grouped(failures), text::counted(viable_starts * orders.len() as u64, "walk"),
            text::grouped(failing_orders), text::counted(orders.len() as u64, "order"),
        ),
        match best.failures == worst.failures {
            true => "  No order does better than another.".into(),
            false => format!("  Best: {}. Worst: {}.", best.describe(), worst.describe()),
        },
    ];
    tables.write(&OrderTotalsRow {
        board, width: board.width(), height: board.height(), depth: board.depth(), goal,
        orders: orders.len(), starts: starts.len(), viable_starts,
        walks: orders.len() as u64 * starts.len() as u64,
        tours: all.tours, closed: all.closed, failures, failing_orders,
        best_order: best.first, best_failures: best.failures, best_orders: best.orders,
        worst_order: worst.first, worst_failures: worst.failures, worst_orders: worst.orders,
    })?;
    Ok(sentences)
}

fn figures(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    let mut boards: Vec<(Board, usize)> = Vec::new();
    let (mut reader, fields) = folder.open::<OrderTotalsRow>()?;
    while let Some(row) = reader.next_row()? {
        boards.push((fields.board.read(row)?, fields.starts.read(row)?));
    }
    boards.sort_by_key(|(board, _)| Reverse(board.square_count()));
    let mut figures = Vec::new();
    for &(board, starts) in boards.iter().take(MOST_BOARDS) {
        let chart = Chart::histogram("orders", "failures")
            .matching("board", board.to_string())
            .labels("Viable starts from which an order fails", "Orders");
        let caption = format!("How often the move orders fail on {board}.");
        figures.push(Figure::chart(format!("failures-{board}"), caption, chart));
        if board.depth() == 1 && 2 * starts >= board.square_count().max(9) {
            let chart = Chart::heat_map("starts", "x", "y", "rate")
                .matching("board", board.to_string())
                .labels("Start column", "Start row")
                .value_label("Share of orders that succeed")
                .mark("not viable", "No tour starts here");
            let caption = format!("The success of the move orders from each square of {board}.");
            figures.push(Figure::chart(format!("starts-{board}"), caption, chart));
        }
    }
    Ok(figures)
}
