//! The table, summary and default figures of the `rare` kind.

use knightlab_base::stats::{Confidence, show_ends, show_rate};
use knightlab_base::table::{RowType, Tables, table};
use knightlab_base::{Result, text};
use knightlab_graphs::board::{Goal, Graph, Piece};
use knightlab_graphs::walk::HEURISTIC_NAMES;
use knightlab_report::chart::{Chart, Y};
use knightlab_report::{Figure, Outputs, TableFolder};
use knightlab_runner::Results;

use super::Rare;
use super::case::{Outcome, RareCase, StoppedBy};
use crate::charts::FolderBoards;
use crate::charts::boards::by_board;
use crate::charts::rules::Merit;
use crate::kind::Findings;
use crate::kind::keys::NamedHeuristic;

/// The terminal shows the last of the rates.
const MOST_SENTENCES: usize = 16;

table! {
    /// One heuristic on one board.
    struct RareRow in "rare" {
        board: Graph, piece: Option<Piece>, width: u32, height: u32, depth: u32, squares: usize,
        heuristic: String, rule: String, goal: Goal,
        rate: Option<f64>, rate_low: Option<f64>, rate_high: Option<f64>,
        copies: u64, repeats: usize, surviving_repeats: usize, effective_repeats: Option<f64>,
        furthest: u64,
        moves: u64, stopped_by: String, confidence: Confidence,
    }
}

pub(super) const OUTPUTS: Outputs =
    Outputs { tables: &[RareRow::SCHEMA], figures, series: &HEURISTIC_NAMES, ..Outputs::EMPTY };

/// Writes a row for each case that has ended.
pub(super) fn write(plan: &Rare, results: &Results, tables: &mut Tables) -> Result<Findings> {
    tables.omit(&plan.unused_columns);
    tables.add_parameters(NamedHeuristic::parameters(&plan.heuristics));
    tables.begin::<RareRow>()?;
    let mut digest = Vec::new();
    let mut deaths = 0;
    for case in plan.cases() {
        let Some(outcome) = case.outcome(results)? else { continue };
        let row = row(plan, &case, &outcome);
        tables.write(&row)?;
        digest.push(sentence(&row, &outcome));
        deaths += u64::from(outcome.stopped_by == StoppedBy::Died);
    }
    digest.drain(..digest.len().saturating_sub(MOST_SENTENCES));
    if deaths > 0 {
        digest.push(format!(
            "Every copy died for {}, left empty. That does not show a rate to be 0; more `copies` may get through.",
            text::counted(deaths, "rate")
        ));
    }
    Ok(Findings { digest, ..Findings::default() })
}

#[rustfmt::skip]
fn row(plan: &Rare, case: &RareCase<'_>, outcome: &Outcome) -> RareRow {
    let graph = case.graph;
let Outcome { repeats, estimate, stopped_by } = outcome;
    let [width, height, depth] = graph.frame().sides();
let squares = graph.square_count();
    let furthest = repeats.iter().map(|repeat| repeat.reached).max().unwrap_or(0);
    RareRow {
        board: graph.clone(), piece: graph.piece().cloned(), width, height, depth, squares,
        heuristic: case.named.name.clone(), rule: case.named.heuristic.to_string(), goal: plan.goal,
        rate: estimate.map(|it| it.rate),
        rate_low: estimate.and_then(|it| it.low), rate_high: estimate.and_then(|it| it.high),
        copies: case.copies, repeats: repeats.len(),
        surviving_repeats: repeats.iter().filter(|repeat| repeat.estimate > 0.0).count(), furthest,
        effective_repeats: estimate.map(|it| it.effective_repeats),
        moves: repeats.iter().map(|repeat| repeat.moves).sum(),
        stopped_by: stopped_by.to_string(), confidence: plan.confidence,
    }
}

fn sentence(row: &RareRow, outcome: &Outcome) -> String {
    let subject = format!("{} on {}", text::excerpt(&row.heuristic), row.board);
    let repeats = text::counted(row.repeats as u64, "repeat");
    let Some(estimate) = outcome.estimate else {
        return format!(
            "{subject}: not measured: in {repeats}, every copy died soon after {} of {} squares, or before.",
            text::grouped(row.furthest),
            text::grouped(row.squares)
        );
    };
    let interval = match estimate.low {
        Some(low) => format!("{} interval {}", row.confidence, show_ends(low, estimate.high, 1)),
        None => "no interval".into(),
    };
    let ending = match (outcome.stopped_by, estimate.high) {
        (StoppedBy::Budget, Some(_)) => "; the budget ran out",
        (StoppedBy::Budget, None) => "; the budget ran out before they could bound it from above",
        _ => "",
    };
    let rate = show_rate(estimate.rate, None, 1);
    format!("{subject}: {rate} ({interval}), from {repeats}{ending}.")
}

fn figures(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    const CHANCE: &str = "Probability of success";
    let y = Y::new("rate").band("rate_low", "rate_high");
    let merit =
        Merit { table: "rare", y: y.clone(), label: CHANCE, is_logarithmic: true, counts: "true" };
    let boards = folder.boards("rare")?;
    let heuristics = folder.distinct("rare", ["heuristic"])?;
    let caption = format!(
        "The chance of success by splitting, with {} intervals.",
        folder.confidence("rare")?
    );
    let figure =
        |(name, chart): (String, Chart)| Figure::chart(name, &caption, chart.y(y.clone()).log_y());
    let charts =
        || by_board(("rate", "rare"), &boards, heuristics.len(), CHANCE).into_iter().map(figure);
    let mut figures = merit.ranking("rate", folder)?.unwrap_or_else(|| charts().collect());
    figures.extend(merit.against_parameters(folder)?);
    Ok(figures)
}
