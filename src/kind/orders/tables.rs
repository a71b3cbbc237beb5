//! The tables, summary and default figures of the `orders` kind.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::Orders;
use super::race::{Score, Scores};
use crate::board::{Board, Square};
use crate::chart::Chart;
use crate::error::Result;
use crate::format::table::{TableWriter, Tables};
use crate::report::{Figure, Folder, Gallery};
use crate::text;

const ORDERS: &[&str] = &["board", "order", "walks", "tours", "closed", "failures"];
#[rustfmt::skip]
const TOTALS: &[&str] = &[
    "board", "width", "height", "depth", "goal", "orders", "starts", "viable_starts",
    "walks", "tours", "closed", "failures", "failing_orders",
    "best_order", "best_failures", "best_orders", "worst_order", "worst_failures", "worst_orders",
];
const STARTS: &[&str] = &["board", "x", "y", "z", "viable", "walks", "tours", "closed", "rate"];

pub(super) const GALLERY: Gallery = Gallery {
    tables: &[("orders", ORDERS), ("totals", TOTALS), ("starts", STARTS)],
    figures,
    names: &["order", "best_order", "worst_order"],
    ..Gallery::EMPTY
};

/// The terminal shows the last boards, and the figures the largest.
const MOST_BOARDS: usize = 4;

pub(super) struct Rows<'a> {
    study: &'a Orders,
    orders: TableWriter<'a>,
    totals: TableWriter<'a>,
    starts: TableWriter<'a>,
    sentences: VecDeque<[String; 2]>,
}

/// The orders that fail equally often.
struct Tier {
    first: String,
    failures: u64,
    orders: usize,
}

impl Tier {
    fn describe(&self) -> String {
        let failures = text::counted(self.failures, "failure");
        match self.orders - 1 {
            0 => format!("{} ({failures})", self.first),
            more => format!("{} and {} more ({failures})", self.first, text::grouped(more)),
        }
    }
}

impl<'a> Rows<'a> {
    pub fn new(study: &'a Orders, tables: &'a Tables) -> Result<Rows<'a>> {
        let omitted = crate::kind::unused_columns(study.boards.iter().copied());
        let create = |name, columns| tables.create_without(name, columns, omitted);
        Ok(Rows {
            study,
            orders: create("orders", ORDERS)?,
            totals: create("totals", TOTALS)?,
            starts: create("starts", STARTS)?,
            sentences: VecDeque::new(),
        })
    }

    /// A failure is a walk from a viable start that misses the goal.
    #[rustfmt::skip]
    pub fn write(&mut self, board: Board, starts: &[Square], scores: &Scores) -> Result<()> {
        let (goal, orders, name) = (self.study.goal, &self.study.orders, board.to_string());
        let (mut sum, mut viable) = (Score::default(), 0);
        for (&start, &score) in starts.iter().zip(&scores.by_start) {
            let is_viable = board.is_viable(start, goal);
            let rate = score.successes(goal) as f64 / orders.len() as f64;
            self.starts.row(&[
                &name, &start.x, &start.y, &start.z, &is_viable,
                &orders.len(), &score.tours, &score.closed, &rate,
            ])?;
            sum.add(score);
            viable += u64::from(is_viable);
        }
        let failures: Vec<u64> =
            scores.by_order.iter().map(|score| viable - score.successes(goal)).collect();
        for ((order, score), failures) in orders.iter().zip(&scores.by_order).zip(&failures) {
            let order = order.to_string();
            self.orders.row(&[&name, &order, &starts.len(), &score.tours, &score.closed, failures])?;
        }
        let [best, worst] = [failures.iter().min(), failures.iter().max()].map(|extreme| {
            let &extreme = extreme.expect("there is at least one order");
            let mut tied = orders.iter().zip(&failures).filter(|&(_, &count)| count == extreme);
            let (first, _) = tied.next().expect("some order has the extreme");
            Tier { first: first.to_string(), failures: extreme, orders: 1 + tied.count() }
        });
        let failing = failures.iter().filter(|&&count| count > 0).count();
        let failed: u64 = failures.iter().sum();
        self.sentences.truncate(MOST_BOARDS - 1);
        self.sentences.push_front([
            format!(
                "{board}: {} of {} from viable starts fail, in {} of {}.",
                text::grouped(failed), text::counted(viable * orders.len() as u64, "walk"),
                text::grouped(failing), text::counted(orders.len() as u64, "order"),
            ),
            match best.failures == worst.failures {
                true => "  No order does better than another.".into(),
                false => format!("  Best: {}. Worst: {}.", best.describe(), worst.describe()),
            },
        ]);
        self.totals.row(&[
            &name, &board.width(), &board.height(), &board.depth(), &goal.to_string(),
            &orders.len(), &starts.len(), &viable,
            &(orders.len() as u64 * starts.len() as u64), &sum.tours, &sum.closed, &failed, &failing,
            &best.first, &best.failures, &best.orders, &worst.first, &worst.failures, &worst.orders,
        ])
    }

    /// Gives the sentences for the terminal.
    pub fn finish(self) -> Result<Vec<String>> {
        [self.orders, self.totals, self.starts].into_iter().try_for_each(TableWriter::finish)?;
        Ok(self.sentences.into_iter().rev().flatten().collect())
    }
}

fn figures(folder: &Folder<'_>) -> Result<Vec<Figure>> {
    let mut boards: Vec<(Board, usize)> = Vec::new();
    let (mut reader, [board, starts]) = folder.open("totals", ["board", "starts"])?;
    while let Some(row) = reader.next_row()? {
        boards.push((row.parse(board)?, row.integer(starts)?));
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
