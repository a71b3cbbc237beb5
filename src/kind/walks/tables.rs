//! Writing the tables of the `walks` kind.

use std::sync::Arc;

use super::digest::ViableRate;
use super::rows::{CoverageRow, DeadEndRow, EffortRow, RateRow, StartRow, TimingRow};
use super::{Failures, WalkCase, Walks};
use crate::board::{Goal, Square};
use crate::error::Result;
use crate::format::table::Tables;
use crate::runner::Results;
use crate::stats::{Estimate, Proportion, Strata};
use crate::walk::{Effort, Rescue, Tally};

/// Begins the tables that the plan calls for.
pub(super) fn begin(plan: &Walks, tables: &mut Tables) -> Result<()> {
    tables.omit(crate::kind::unused_columns(plan.boards.iter().copied()));
    tables.begin::<RateRow>()?;
    if plan.boards.iter().any(|&board| plan.per_start.includes(board)) {
        tables.begin::<StartRow>()?;
    }
    if plan.heuristics.iter().any(|named| named.heuristic.rescue.is_some()) {
        tables.begin::<EffortRow>()?;
    }
    if plan.boards.iter().any(|board| plan.failures.contains(board)) {
        tables.begin::<CoverageRow>()?;
        tables.begin::<DeadEndRow>()?;
    }
    tables.begin_aside::<TimingRow>()
}

/// Writes all the rows of a finished case, and gives its rate over viable starts.
pub(super) fn write(
    plan: &Walks,
    case: &Arc<WalkCase<'_>>,
    results: &Results,
    tables: &mut Tables,
) -> Result<Option<ViableRate>> {
    let (board, goal, name) = (case.board, plan.goal, || case.named.name.clone());
    let (tallies, seconds) = case.tallies(results)?;
    let by_start = || case.starts().iter().copied().zip(&tallies);
    let viable: Vec<_> = by_start().filter(|&(start, _)| board.is_viable(start, goal)).collect();
    let mut total = Tally::default();
    tallies.iter().for_each(|tally| total.add(tally));
    let (walks, squares_visited, seconds) = (total.walks, total.squares_visited, Some(seconds));
    tables.write(&TimingRow { board, heuristic: name(), walks, squares_visited, seconds })?;
    if plan.per_start.includes(board) {
        by_start()
            .try_for_each(|(start, tally)| tables.write(&start_row(case, goal, start, tally)))?;
    }
    if let Some(rescue) = case.named.heuristic.rescue {
        write_effort(case, rescue, &viable, tables)?;
    }
    if let Some(failures) = case.failures(results)? {
        write_failures(case, &failures, tables)?;
    }
    write_rate(case, goal, &total, &viable, tables)
}

#[rustfmt::skip]
fn write_rate(
    case: &WalkCase<'_>,
    goal: Goal,
    total: &Tally,
    viable: &[(Square, &Tally)],
    tables: &mut Tables,
) -> Result<Option<ViableRate>> {
    let (board, heuristic, starts) = (case.board, &case.named.heuristic, case.starts().len());
    let design = case.design(if viable.is_empty() { starts } else { viable.len() });
    let strata = Strata::new(case.trials, viable.iter().map(|(_, tally)| tally.successes(goal)));
    assert_eq!(strata.successes(), total.successes(goal), "a theorem on {board} is misapplied");
    let over_viable = strata.estimate(design);
    // Starts that are not viable fail for certain, so they add nothing to the uncertainty.
    let diluted = over_viable.map(|rate| rate.diluted(viable.len() as f64 / starts as f64));
    let over_all = diluted.or_else(|| Strata::new(total.walks, [0]).estimate(design));
    let [rate, rate_low, rate_high] = ends(over_all);
    let [viable_rate, viable_rate_low, viable_rate_high] = ends(over_viable);
    let failure = viable.iter().find_map(|(start, tally)| Some((*start, tally.first_failure?)));
    let (failed_at, failure_trial) = failure.unzip();
    let (rescue, effort) = (heuristic.rescue, total.effort.as_deref());
    tables.write(&RateRow {
        board, width: board.width(), height: board.height(), depth: board.depth(),
        heuristic: case.named.name.clone(), rule: heuristic.to_string(), goal,
        walks: total.walks, tours: total.tours, closed: total.closed,
        squares_visited: total.squares_visited, rate, rate_low, rate_high,
        viable_walks: strata.trials(), viable_rate, viable_rate_low, viable_rate_high,
        interval_method: design.to_string(),
        effective_walks: over_viable.and_then(|estimate| estimate.effective_size),
        squares: board.square_count(), starts: starts as u64,
        failure_x: failed_at.map(|at| at.x), failure_y: failed_at.map(|at| at.y),
        failure_z: failed_at.map(|at| at.z), failure_trial,
        rescue: rescue.map(|it| it.method.to_string()), budget: rescue.map(|it| it.budget),
        rescue_moves: effort.map(|it| it.moves), no_tour: effort.map(|it| it.no_tour),
        budget_spent: effort.map(|it| it.budget_spent),
    })?;
    let counts = Proportion { successes: strata.successes(), trials: strata.trials() };
    Ok(over_viable.map(|estimate| ViableRate { board, estimate, counts }))
}

#[rustfmt::skip]
fn start_row(case: &WalkCase<'_>, goal: Goal, start: Square, tally: &Tally) -> StartRow {
    let (Square { x, y, z }, &Tally { walks, tours, closed, squares_visited, .. }) = (start, tally);
    StartRow {
        board: case.board, heuristic: case.named.name.clone(), x, y, z,
        viable: case.board.is_viable(start, goal), walks, tours, closed, squares_visited,
        rate: tally.successes(goal) as f64 / walks as f64, failure_trial: tally.first_failure,
    }
}

/// A smaller budget only stops the same rescue sooner, so one run gives the rate at each.
#[rustfmt::skip]
fn write_effort(
    case: &WalkCase<'_>,
    rescue: Rescue,
    viable: &[(Square, &Tally)],
    tables: &mut Tables,
) -> Result<()> {
    let smaller = Effort::budgets().take_while(|&budget| budget < rescue.budget);
    smaller.chain([rescue.budget]).try_for_each(|budget| {
        let efforts = viable.iter().filter_map(|(_, tally)| tally.effort.as_ref());
        let strata = Strata::new(case.trials, efforts.map(|it| it.successes_within(budget)));
        let estimate = strata.estimate(case.design(viable.len()));
        let [viable_rate, viable_rate_low, viable_rate_high] = ends(estimate);
        tables.write(&EffortRow {
            board: case.board, heuristic: case.named.name.clone(), budget,
            viable_walks: strata.trials(), successes: strata.successes(),
            viable_rate, viable_rate_low, viable_rate_high,
        })
    })
}

fn write_failures(case: &WalkCase<'_>, found: &Failures, tables: &mut Tables) -> Result<()> {
    let (board, name, failures) = (case.board, || case.named.name.clone(), found.count());
    for (&squares_visited, &walks) in &found.lengths {
        let coverage = squares_visited as f64 / board.square_count() as f64;
        tables.write(&CoverageRow {
            board,
            heuristic: name(),
            squares_visited,
            coverage,
            walks,
        })?;
    }
    let counts = found.died.iter().zip(&found.stranded);
    for (Square { x, y, z }, (&died, &stranded)) in board.squares().zip(counts) {
        tables.write(&DeadEndRow {
            board,
            heuristic: name(),
            x,
            y,
            z,
            failures,
            died,
            stranded,
        })?;
    }
    Ok(())
}

fn ends(estimate: Option<Estimate>) -> [Option<f64>; 3] {
    estimate.map_or([None; 3], |Estimate { rate, low, high, .. }| [rate, low, high].map(Some))
}
