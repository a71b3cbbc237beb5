//! Writing the tables of the `walks` kind.

use std::sync::Arc;

use knightlab_base::Result;
use knightlab_base::stats::{Confidence, Design, Estimate};
use knightlab_base::table::Tables;
use knightlab_graphs::board::{Goal, Square};
use knightlab_graphs::walk::Tally;
use knightlab_runner::Results;

use super::digest::ViableRate;
use super::rows::{CoverageRow, DeadEndRow, EffortRow, RateRow, StartRow, TimingRow, WalkRow};
use super::stopping::StoppedBy;
use super::sums::Sums;
use super::{Failures, WalkCase, Walks, per_walk};
use crate::kind::keys::NamedHeuristic;

/// Begins the tables that the plan calls for.
pub(super) fn begin(plan: &Walks, tables: &mut Tables) -> Result<()> {
    tables.omit(&plan.unused_columns);
    tables.add_parameters(NamedHeuristic::parameters(&plan.heuristics));
    tables.begin::<RateRow>()?;
    if plan.graphs.iter().any(|graph| plan.per_start.includes(graph)) {
        tables.begin::<StartRow>()?;
    }
    if plan.heuristics.iter().any(|named| named.heuristic.rescue().is_some()) {
        tables.begin::<EffortRow>()?;
    }
    if plan.graphs.iter().any(|graph| plan.failures.includes(graph)) {
        tables.begin::<CoverageRow>()?;
        tables.begin::<DeadEndRow>()?;
    }
    if plan.graphs.iter().any(|graph| plan.per_walk.includes(graph)) {
        tables.begin::<WalkRow>()?;
    }
    tables.begin_aside::<TimingRow>()
}

/// Writes all the rows of a finished case, and gives its rate over viable starts.
pub(super) fn write(
    plan: &Walks,
    (case, stopped_by): (&Arc<WalkCase<'_>>, Option<StoppedBy>),
    results: &Results,
    tables: &mut Tables,
) -> Result<Option<ViableRate>> {
    let graph = case.graph;
    let goal = plan.goal;
    let heuristic = case.named.name.clone();
    let mut sums = Sums::new(case, goal);
    let has_start_rows = plan.per_start.includes(graph);
    let seconds = case.read_tallies(results, |start, tally| {
        sums.add(start, graph.is_viable(start, goal), tally);
        if has_start_rows { tables.write(&start_row(case, goal, start, tally)) } else { Ok(()) }
    })?;
    let (&Tally { walks, squares_visited, .. }, seconds) = (&sums.total, Some(seconds));
    let board = graph.clone();
    let piece = graph.piece().cloned();
    tables.write(&TimingRow { board, piece, heuristic, walks, squares_visited, seconds })?;
    write_effort(case, &sums, plan.confidence, tables)?;
    if let Some(failures) = case.failures(results)? {
        write_failures(case, &failures, tables)?;
    }
    per_walk::write(case, results, tables)?;
    write_rate(plan, (case, stopped_by), &sums, tables)
}

#[rustfmt::skip]
fn write_rate(
    &Walks { goal, confidence, .. }: &Walks,
    (case, stopped_by): (&WalkCase<'_>, Option<StoppedBy>),
    sums: &Sums,
    tables: &mut Tables,
) -> Result<Option<ViableRate>> {
    let graph = case.graph;
let heuristic = &case.named.heuristic;
let starts = case.start_count as usize;
    let Sums { ref total, viable_starts, successes: strata, first_failure, .. } = *sums;
    let design = if viable_starts == 0 { Design::Census } else { case.design(viable_starts) };
    assert_eq!(strata.successes(), total.successes(goal), "a theorem on {graph} is misapplied");
    let over_viable = strata.estimate(design, confidence);
    // Starts that are not viable fail for certain, so they add nothing to the uncertainty.
    let diluted = over_viable.map(|rate| rate.diluted(viable_starts as f64 / starts as f64));
    let [rate, rate_low, rate_high] = ends(diluted.or(Some(Estimate::exact(0.0))));
    let [viable_rate, viable_rate_low, viable_rate_high] = ends(over_viable);
    let (failed_at, failure_trial) = first_failure.unzip();
    let rescue = heuristic.rescue();
let effort = total.effort.as_deref();
    let [width, height, depth] = graph.frame().sides();
    tables.write(&RateRow {
        board: graph.clone(), piece: graph.piece().cloned(), width, height, depth,
        heuristic: case.named.name.clone(), rule: heuristic.to_string(), goal,
        walks: total.walks, tours: total.tours, closed: total.closed,
        squares_visited: total.squares_visited, rate, rate_low, rate_high,
        viable_walks: strata.trials(), viable_rate, viable_rate_low, viable_rate_high,
        interval_method: design.to_string(),
        effective_walks: over_viable.and_then(|estimate| estimate.effective_size),
        squares: graph.square_count(), starts: starts as u64,
        failure_x: failed_at.map(|at| at.x), failure_y: failed_at.map(|at| at.y),
        failure_z: failed_at.map(|at| at.z),
        failure_vertex: failed_at.and_then(|at| graph.vertex_name(at)), failure_trial,
        rescue: rescue.map(|it| it.method.to_string()), budget: rescue.map(|it| it.budget),
        rescue_moves: effort.map(|it| it.moves), no_tour: effort.map(|it| it.no_tour),
        budget_spent: effort.map(|it| it.budget_spent),
        trials: case.trials, stopped_by: stopped_by.map(|it| it.to_string()), confidence,
    })?;
    let counts = strata.total();
    Ok(over_viable.map(|estimate| ViableRate { graph: graph.clone(), estimate, counts }))
}

#[rustfmt::skip]
fn start_row(case: &WalkCase<'_>, goal: Goal, start: Square, tally: &Tally) -> StartRow {
    let (Square { x, y, z }, &Tally { walks, tours, closed, squares_visited, .. }) = (start, tally);
    StartRow {
        board: case.graph.clone(), piece: case.graph.piece().cloned(),
        heuristic: case.named.name.clone(), x, y, z, vertex: case.graph.vertex_name(start),
        viable: case.graph.is_viable(start, goal), walks, tours, closed, squares_visited,
        rate: tally.successes(goal) as f64 / walks as f64, failure_trial: tally.first_failure,
    }
}

#[rustfmt::skip]
fn write_effort(
    case: &WalkCase<'_>,
    sums: &Sums,
    confidence: Confidence,
    tables: &mut Tables,
) -> Result<()> {
    sums.by_budget.iter().try_for_each(|&(budget, strata)| {
        let estimate = strata.estimate(case.design(sums.viable_starts), confidence);
        let [viable_rate, viable_rate_low, viable_rate_high] = ends(estimate);
        tables.write(&EffortRow {
            board: case.graph.clone(), piece: case.graph.piece().cloned(),
            heuristic: case.named.name.clone(), budget,
            viable_walks: strata.trials(), successes: strata.successes(),
            viable_rate, viable_rate_low, viable_rate_high,
        })
    })
}

#[rustfmt::skip]
fn write_failures(case: &WalkCase<'_>, found: &Failures, tables: &mut Tables) -> Result<()> {
    let graph = case.graph;
let name = || case.named.name.clone();
let failures = found.count();
    for (&squares_visited, &walks) in &found.lengths {
        tables.write(&CoverageRow {
            board: graph.clone(), piece: graph.piece().cloned(), heuristic: name(), squares_visited,
            coverage: squares_visited as f64 / graph.square_count() as f64, walks,
        })?;
    }
    for square @ Square { x, y, z } in graph.squares() {
        let [died, stranded] = [&found.died, &found.stranded].map(|it| it[graph.index(square)]);
        tables.write(&DeadEndRow {
            board: graph.clone(), piece: graph.piece().cloned(), heuristic: name(),
            x, y, z, vertex: graph.vertex_name(square), failures, died, stranded,
        })?;
    }
    Ok(())
}

fn ends(estimate: Option<Estimate>) -> [Option<f64>; 3] {
    estimate.map_or([None; 3], |Estimate { rate, low, high, .. }| [rate, low, high].map(Some))
}
