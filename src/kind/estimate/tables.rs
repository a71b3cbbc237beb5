//! The tables of the `estimate` kind, and what it says in the terminal.

use std::sync::Arc;

use knightlab_base::stats::{Confidence, Design, Strata};
use knightlab_base::table::{Tables, table};
use knightlab_base::{Result, text};
use knightlab_graphs::board::{Goal, Graph, Piece};
use knightlab_runner::Results;
use rustc_hash::FxHashMap;

use super::Estimates;
use super::case::{CaseOutcome, EstimateCase};
use super::count::EstimatedCount;
use super::sample::{self, Move, Sample};
use crate::kind::Findings;

/// The summary in the terminal shows only the last counts, up to this many.
const MOST_SENTENCES: usize = 16;

table! {
    /// The closed or the open tours of one board.
    pub(super) struct EstimateRow in "estimates" {
        board: Graph,
        piece: Option<Piece>,
        width: u32,
        height: u32,
        depth: u32,
        squares: usize,
        tours: Goal,
        log10: Option<f64>,
        log10_low: Option<f64>,
        log10_high: Option<f64>,
        stopped_by: &'static str,
        turns: Option<f64>,
        turns_low: Option<f64>,
        turns_high: Option<f64>,
        crossings: Option<f64>,
        crossings_low: Option<f64>,
        crossings_high: Option<f64>,
        population: u64,
        repeats: u64,
        kinship: Option<f64>,
        confidence: Confidence,
    }
}

table! {
    /// One tour that was drawn.
    pub(super) struct SampleRow in "samples" {
        board: Graph,
        piece: Option<Piece>,
        tours: Goal,
        sample: u64,
        turns: Option<u64>,
        crossings: Option<u64>,
        edges: String,
    }
}

table! {
    /// One move, in either direction, and the share of the sample that uses it.
    pub(super) struct MoveRow in "moves" {
        board: Graph,
        piece: Option<Piece>,
        tours: Goal,
        x: u32,
        y: u32,
        z: u32,
        vertex: Option<String>,
        to_x: u32,
        to_y: u32,
        to_z: u32,
        to_vertex: Option<String>,
        share: f64,
        share_low: Option<f64>,
        share_high: Option<f64>,
        confidence: Confidence,
    }
}

/// Writes the rows of each case that has ended.
pub(super) fn write(plan: &Estimates, results: &Results, tables: &mut Tables) -> Result<Findings> {
    tables.omit(&plan.unused_columns);
    tables.begin::<EstimateRow>()?;
    if plan.sample_size > 0 {
        tables.begin::<SampleRow>()?;
        tables.begin::<MoveRow>()?;
    }

    let mut sentences = Vec::new();
    let mut unknown_counts = 0;
    let mut missing_samples = 0;
    for case in plan.cases() {
        let Some(outcome) = case.outcome(results)? else { continue };
        tables.write(&estimate_row(&case, &outcome))?;
        sentences.push(format!(
            "{}, {} tours: {}.",
            case.graph,
            case.goal,
            outcome.count.clause(&plan.settings)
        ));
        unknown_counts += u64::from(!outcome.count.is_known());
        if let Some(sample) = case.sample_after(&outcome)
            && !write_sample(&case, sample, results, tables)?
        {
            missing_samples += 1;
        }
    }

    let mut summary_lines = sentences.split_off(sentences.len().saturating_sub(MOST_SENTENCES));
    if unknown_counts > 0 {
        let counts = text::counted(unknown_counts, "count");
        summary_lines.push(format!(
            "{counts} could not be measured, and estimates.csv has empty cells there."
        ));
    }
    if missing_samples > 0 {
        summary_lines
            .push(format!("{} could not be drawn.", text::counted(missing_samples, "sample")));
    }
    Ok(Findings { summary_lines, ..Findings::default() })
}

fn estimate_row(case: &EstimateCase<'_>, outcome: &CaseOutcome) -> EstimateRow {
    let graph = case.graph;
    let [width, height, depth] = graph.frame().sides();
    let measured = match outcome.count {
        EstimatedCount::Measured(count) => Some(count),
        _ => None,
    };
    let of_one_tour = matches!(outcome.count, EstimatedCount::SingleSquare).then_some(0.0);
    let turns = measured.and_then(|count| count.turns);
    let crossings = measured.and_then(|count| count.crossings);
    EstimateRow {
        board: graph.clone(),
        piece: graph.piece().cloned(),
        width,
        height,
        depth,
        squares: graph.square_count(),
        tours: case.goal,
        log10: measured.map(|count| count.log10).or(of_one_tour),
        log10_low: measured.map(|count| count.log10_low).or(of_one_tour),
        log10_high: measured.map(|count| count.log10_high).or(of_one_tour),
        stopped_by: outcome.count.ending(),
        turns: turns.map(|turns| turns.mean),
        turns_low: turns.map(|turns| turns.low),
        turns_high: turns.map(|turns| turns.high),
        crossings: crossings.map(|crossings| crossings.mean),
        crossings_low: crossings.map(|crossings| crossings.low),
        crossings_high: crossings.map(|crossings| crossings.high),
        population: outcome.population,
        repeats: outcome.repeats,
        kinship: measured.map(|count| count.kinship),
        confidence: case.plan.settings.confidence,
    }
}

/// Writes a case's tours and moves, if the `results` hold its whole sample. Returns whether they do.
fn write_sample(
    case: &Arc<EstimateCase<'_>>,
    sample: Sample,
    results: &Results,
    tables: &mut Tables,
) -> Result<bool> {
    let graph = case.graph;
    let mut drawn = 0;
    let mut uses: FxHashMap<Move, u64> = FxHashMap::default();
    let is_whole = case.read_sample(sample, results, |draws| {
        for (each, count) in draws.uses {
            *uses.entry(each).or_default() += u64::from(count);
        }
        for tour in draws.tours {
            drawn += 1;
            tables.write(&SampleRow {
                board: graph.clone(),
                piece: graph.piece().cloned(),
                tours: case.goal,
                sample: drawn,
                turns: tour.measures.map(|measures| measures.turns),
                crossings: tour.measures.map(|measures| measures.crossings),
                // The letter keeps a spreadsheet from taking some checksums for numbers.
                edges: format!("h{}", text::hex(&tour.checksum)),
            })?;
        }
        Ok(())
    })?;
    if is_whole {
        for each in sample::all_moves(graph) {
            tables.write(&move_row(case, each, uses.get(&each).copied().unwrap_or(0)))?;
        }
    }
    Ok(is_whole)
}

fn move_row(case: &EstimateCase<'_>, each: Move, uses: u64) -> MoveRow {
    let graph = case.graph;
    let [from, to] = each.map(|index| graph.square(index as usize));
    let size = case.plan.sample_size;
    let confidence = case.plan.settings.confidence;
    let estimate = Strata::new(size, [uses]).estimate(Design::Single, confidence);
    MoveRow {
        board: graph.clone(),
        piece: graph.piece().cloned(),
        tours: case.goal,
        x: from.x,
        y: from.y,
        z: from.z,
        vertex: graph.vertex_name(from),
        to_x: to.x,
        to_y: to.y,
        to_z: to.z,
        to_vertex: graph.vertex_name(to),
        share: uses as f64 / size as f64,
        share_low: estimate.map(|estimate| estimate.low),
        share_high: estimate.map(|estimate| estimate.high),
        confidence,
    }
}
