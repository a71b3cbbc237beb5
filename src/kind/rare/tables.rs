//! The table, summary and default figures of the `rare` kind.
//!
//! *Splitting* makes many walks, called *copies*, side by side, and replaces those that die with
//! clones of the living. One such run is a *repeat*, and gives one estimate of the rate. A *case*
//! is one heuristic on one board.

use knightlab_base::stats::{Confidence, show_ends, show_rate};
use knightlab_base::table::{RowType, Tables, table};
use knightlab_base::{Result, text};
use knightlab_graphs::board::{Goal, Graph, Piece};
use knightlab_graphs::walk::HEURISTIC_NAMES;
use knightlab_report::chart::Y;
use knightlab_report::{Figure, Outputs, TableFolder};
use knightlab_runner::Results;

use super::Rare;
use super::case::{RareCase, RareOutcome, RepeatsEnding};
use crate::charts::FolderBoards;
use crate::charts::boards::by_board;
use crate::charts::rules::Merit;
use crate::kind::Findings;
use crate::kind::keys::NamedHeuristic;

/// The summary in the terminal shows only the last rates, up to this many.
const MOST_SENTENCES: usize = 16;

/// What the figures call a rate.
const RATE_LABEL: &str = "Probability of success";

table! {
    /// One heuristic on one board.
    struct RareRow in "rare" {
        board: Graph,
        piece: Option<Piece>,
        width: u32,
        height: u32,
        depth: u32,
        squares: usize,
        heuristic: String,
        rule: String,
        goal: Goal,
        rate: Option<f64>,
        rate_low: Option<f64>,
        rate_high: Option<f64>,
        copies: u64,
        repeats: usize,
        surviving_repeats: usize,
        effective_repeats: Option<f64>,
        // The most squares that any copy is known to have visited.
        furthest: u64,
        moves: u64,
        stopped_by: String,
        confidence: Confidence,
    }
}

pub(super) const OUTPUTS: Outputs =
    Outputs { tables: &[RareRow::SCHEMA], figures, series: &HEURISTIC_NAMES, ..Outputs::EMPTY };

/// Writes a row for each case that has ended.
pub(super) fn write(plan: &Rare, results: &Results, tables: &mut Tables) -> Result<Findings> {
    tables.omit(&plan.unused_columns);
    tables.add_parameters(NamedHeuristic::parameters(&plan.heuristics));
    tables.begin::<RareRow>()?;

    let mut sentences = Vec::new();
    let mut unmeasured_rates = 0;
    for case in plan.cases() {
        let Some(outcome) = case.outcome(results)? else { continue };
        let row = row(plan, &case, &outcome);
        tables.write(&row)?;
        sentences.push(sentence(&row, &outcome));
        if outcome.ending == RepeatsEnding::Died {
            unmeasured_rates += 1;
        }
    }

    let mut summary_lines = sentences.split_off(sentences.len().saturating_sub(MOST_SENTENCES));
    if unmeasured_rates > 0 {
        summary_lines.push(format!(
            "Every copy died for {}, left empty. That does not show a rate to be 0; \
             more `copies` may get through.",
            text::counted(unmeasured_rates, "rate")
        ));
    }
    Ok(Findings { summary_lines, ..Findings::default() })
}

fn row(plan: &Rare, case: &RareCase<'_>, outcome: &RareOutcome) -> RareRow {
    let graph = case.graph;
    let RareOutcome { repeats, estimate, ending } = outcome;
    let [width, height, depth] = graph.frame().sides();
    let squares = graph.square_count();
    let furthest = repeats.iter().map(|repeat| repeat.reached).max().unwrap_or(0);
    RareRow {
        board: graph.clone(),
        piece: graph.piece().cloned(),
        width,
        height,
        depth,
        squares,
        heuristic: case.named.name.clone(),
        rule: case.named.heuristic.to_string(),
        goal: plan.goal,
        rate: estimate.map(|estimate| estimate.rate),
        rate_low: estimate.and_then(|estimate| estimate.low),
        rate_high: estimate.and_then(|estimate| estimate.high),
        copies: case.copies,
        repeats: repeats.len(),
        surviving_repeats: repeats.iter().filter(|repeat| repeat.estimate > 0.0).count(),
        furthest,
        effective_repeats: estimate.map(|estimate| estimate.effective_repeats),
        moves: repeats.iter().map(|repeat| repeat.moves).sum(),
        stopped_by: ending.to_string(),
        confidence: plan.confidence,
    }
}

fn sentence(row: &RareRow, outcome: &RareOutcome) -> String {
    let subject = format!("{} on {}", text::excerpt(&row.heuristic), row.board);
    let repeats = text::counted(row.repeats as u64, "repeat");
    let Some(estimate) = outcome.estimate else {
        return format!(
            "{subject}: not measured: in {repeats}, every copy died soon after {} of {} squares, \
             or before.",
            text::grouped(row.furthest),
            text::grouped(row.squares)
        );
    };
    let interval = match estimate.low {
        Some(low) => format!("{} interval {}", row.confidence, show_ends(low, estimate.high, 1)),
        None => "no interval".into(),
    };
    let remark = match (outcome.ending, estimate.high) {
        (RepeatsEnding::Budget, Some(_)) => "; the budget ran out",
        (RepeatsEnding::Budget, None) => {
            "; the budget ran out before they could bound it from above"
        }
        _ => "",
    };
    let rate = show_rate(estimate.rate, None, 1);
    format!("{subject}: {rate} ({interval}), from {repeats}{remark}.")
}

fn figures(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    let merit = Merit {
        table: "rare",
        y: rate(),
        label: RATE_LABEL,
        is_logarithmic: true,
        row_filter: "true",
    };
    let mut figures = match merit.ranking("rate", folder)? {
        Some(ranking) => ranking,
        None => rates_by_board(folder)?,
    };
    figures.extend(merit.against_parameters(folder)?);
    Ok(figures)
}

fn rate() -> Y {
    Y::new("rate").band("rate_low", "rate_high")
}

fn rates_by_board(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    let boards = folder.boards("rare")?;
    let heuristics = folder.distinct("rare", ["heuristic"])?;
    let confidence = folder.confidence("rare")?;
    let caption = format!("The chance of success by splitting, with {confidence} intervals.");
    let figures = by_board("rate", "rare", &boards, heuristics.len(), RATE_LABEL)
        .into_iter()
        .map(|(name, chart)| Figure::chart(name, &caption, chart.y(rate()).log_y()));
    Ok(figures.collect())
}
