//! Writing the tables of the `walks` kind.
//!
//! A *case* is one heuristic on one board. A start is *viable* if no theorem rules out a tour from
//! it. A *tally* counts the outcomes of the walks from one start.

use knightlab_base::Result;
use knightlab_base::stats::{Confidence, Design, Estimate};
use knightlab_base::table::Tables;
use knightlab_graphs::board::{Goal, Square};
use knightlab_graphs::walk::Tally;
use knightlab_runner::Results;

use super::failures::FailureTables;
use super::forfeits::ForfeitTotals;
use super::rows::{EffortRow, RateRow, StartRow, TimingRow, WalkRow};
use super::summary::{ViableRate, WalksSummary};
use crate::kind::Findings;
use crate::kind::families::{FamilyRates, InstanceRates, RateBounds};
use crate::kind::keys::NamedHeuristic;
use crate::kind::walks::detail::per_walk;
use crate::kind::walks::external::Forfeits;
use crate::kind::walks::stopping::FinishedCase;
use crate::kind::walks::sums::CaseSums;
use crate::kind::walks::{CaseIndex, WalkCase, Walks};

/// Writes the rows of every board that is finished, and says what they show.
pub(in crate::kind::walks) fn write(
    plan: &Walks,
    results: &Results,
    tables: &mut Tables,
) -> Result<Findings> {
    begin(plan, tables)?;
    let mut summary = WalksSummary::new(plan.goal, plan.confidence);
    let mut families = FamilyRates::default();
    let mut all_forfeits = ForfeitTotals::default();
    let mut failure_tables = FailureTables::default();
    for board in 0..plan.graphs.len() {
        for finished in cases_if_all_finished(plan, board, results)? {
            let case = &finished.case;
            let name = &case.named.name;
            let forfeits = case.forfeits(results)?;
            let rates = write_case(plan, &finished, &forfeits, results, tables)?;
            if let Some(map) = case.failures(results)? {
                failure_tables.write(case, &map, tables)?;
            }
            if let Some(rate) = rates.over_viable_starts {
                summary.add(name, rate, finished.ending);
            }
            let rate = RateBounds::of_rate(rates.over_all_starts);
            families.add(case.graph, Some(name), InstanceRates { rate, closed_rate: None });
            all_forfeits.add(name, forfeits);
        }
    }

    let mut findings = Findings { summary_lines: summary.sentences(), failures: Vec::new() };
    findings.summary_lines.extend(families.write(
        &plan.graphs,
        plan.confidence,
        &plan.unused_columns,
        tables,
    )?);
    findings.summary_lines.extend(failure_tables.remark());
    all_forfeits.report(&mut findings);
    Ok(findings)
}

/// The rates of one case.
struct CaseRates {
    over_all_starts: f64,
    /// `None` if no start is viable.
    over_viable_starts: Option<ViableRate>,
}

/// Begins the tables that the plan calls for.
fn begin(plan: &Walks, tables: &mut Tables) -> Result<()> {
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
        FailureTables::begin(tables)?;
    }
    if plan.graphs.iter().any(|graph| plan.per_walk.includes(graph)) {
        tables.begin::<WalkRow>()?;
    }
    tables.begin_aside::<TimingRow>()
}

/// The cases of one board that get a row, or none of them if one is unfinished.
fn cases_if_all_finished<'a>(
    plan: &'a Walks,
    board: usize,
    results: &Results,
) -> Result<Vec<FinishedCase<'a>>> {
    let mut cases = Vec::new();
    for heuristic in 0..plan.heuristics.len() {
        let case_index = CaseIndex { board, heuristic };
        let case = plan.case(case_index);
        if case.start_count == 0 {
            // A family's rate would be too high without its instances that have no tour.
            if case.graph.instance().is_some() && case.graph.viable_count(plan.goal) == 0 {
                cases.push(FinishedCase { case: case.into(), ending: None });
            }
            continue;
        }
        match plan.finished_case(case_index, results)? {
            Some(finished) => cases.push(finished),
            None => return Ok(Vec::new()),
        }
    }
    Ok(cases)
}

/// Writes all the rows of a case.
fn write_case(
    plan: &Walks,
    finished: &FinishedCase<'_>,
    forfeits: &Forfeits,
    results: &Results,
    tables: &mut Tables,
) -> Result<CaseRates> {
    let case = &finished.case;
    let graph = case.graph;
    let has_start_rows = plan.per_start.includes(graph);
    let mut sums = CaseSums::new(case, plan.goal);
    let seconds = case.read_tallies(results, |start, tally| {
        sums.add(start, tally);
        if has_start_rows {
            tables.write(&start_row(case, plan.goal, start, tally))?;
        }
        Ok(())
    })?;

    tables.write(&TimingRow {
        board: graph.clone(),
        piece: graph.piece().cloned(),
        heuristic: case.named.name.clone(),
        walks: sums.total.walks,
        squares_visited: sums.total.squares_visited,
        seconds: Some(seconds),
    })?;
    write_effort(case, &sums, plan.confidence, tables)?;
    if plan.per_walk.includes(graph) {
        per_walk::write(case, results, tables)?;
    }
    write_rate(plan, finished, &sums, forfeits, tables)
}

/// Writes the row of `rates.csv`.
fn write_rate(
    plan: &Walks,
    finished: &FinishedCase<'_>,
    sums: &CaseSums<'_>,
    forfeits: &Forfeits,
    tables: &mut Tables,
) -> Result<CaseRates> {
    let FinishedCase { case, ending } = finished;
    let CaseSums { total, viable_starts, successes, first_failure, .. } = sums;
    let graph = case.graph;
    // No walk can succeed from a start that a theorem rules out.
    assert_eq!(
        successes.successes(),
        total.successes(plan.goal),
        "a theorem on {graph} is misapplied"
    );

    let design = if *viable_starts == 0 { Design::Census } else { case.design(*viable_starts) };
    let over_viable = successes.estimate(design, plan.confidence);
    // Starts that are not viable fail for certain, so they add nothing to the uncertainty.
    let over_all = match over_viable {
        Some(estimate) => estimate.diluted(*viable_starts as f64 / case.start_count as f64),
        None => Estimate::exact(0.0),
    };

    let [width, height, depth] = graph.frame().sides();
    let rescue = case.named.heuristic.rescue();
    let effort = total.effort.as_deref();
    tables.write(&RateRow {
        board: graph.clone(),
        piece: graph.piece().cloned(),
        width,
        height,
        depth,
        heuristic: case.named.name.clone(),
        rule: case.named.heuristic.to_string(),
        goal: plan.goal,
        walks: total.walks,
        tours: total.tours,
        closed: total.closed,
        squares_visited: total.squares_visited,
        rate: Some(over_all.rate),
        rate_low: Some(over_all.low),
        rate_high: Some(over_all.high),
        viable_walks: successes.trials(),
        viable_rate: over_viable.map(|estimate| estimate.rate),
        viable_rate_low: over_viable.map(|estimate| estimate.low),
        viable_rate_high: over_viable.map(|estimate| estimate.high),
        interval_method: design.to_string(),
        effective_walks: over_viable.and_then(|estimate| estimate.effective_size),
        squares: graph.square_count(),
        starts: case.start_count,
        failure_x: first_failure.map(|walk| walk.start.x),
        failure_y: first_failure.map(|walk| walk.start.y),
        failure_z: first_failure.map(|walk| walk.start.z),
        failure_vertex: first_failure.and_then(|walk| graph.vertex_name(walk.start)),
        failure_trial: first_failure.map(|walk| walk.trial),
        rescue: rescue.map(|rescue| rescue.method.to_string()),
        budget: rescue.map(|rescue| rescue.budget),
        rescue_moves: effort.map(|effort| effort.moves),
        no_tour: effort.map(|effort| effort.no_tour),
        budget_spent: effort.map(|effort| effort.budget_spent),
        trials: case.trials,
        stopped_by: ending.map(|ending| ending.to_string()),
        confidence: plan.confidence,
        invalid: forfeits.invalid,
        timed_out: forfeits.timed_out,
    })?;

    let counts = successes.total();
    Ok(CaseRates {
        over_all_starts: over_all.rate,
        over_viable_starts: over_viable.map(|estimate| ViableRate {
            graph: graph.clone(),
            estimate,
            counts,
        }),
    })
}

fn start_row(case: &WalkCase<'_>, goal: Goal, start: Square, tally: &Tally) -> StartRow {
    let graph = case.graph;
    StartRow {
        board: graph.clone(),
        piece: graph.piece().cloned(),
        heuristic: case.named.name.clone(),
        x: start.x,
        y: start.y,
        z: start.z,
        vertex: graph.vertex_name(start),
        viable: graph.is_viable(start, goal),
        walks: tally.walks,
        tours: tally.tours,
        closed: tally.closed,
        squares_visited: tally.squares_visited,
        rate: tally.successes(goal) as f64 / tally.walks as f64,
        failure_trial: tally.first_failure,
    }
}

/// Writes the success of a rescue within each budget.
fn write_effort(
    case: &WalkCase<'_>,
    sums: &CaseSums<'_>,
    confidence: Confidence,
    tables: &mut Tables,
) -> Result<()> {
    for &(budget, successes) in &sums.by_budget {
        let estimate = successes.estimate(case.design(sums.viable_starts), confidence);
        tables.write(&EffortRow {
            board: case.graph.clone(),
            piece: case.graph.piece().cloned(),
            heuristic: case.named.name.clone(),
            budget,
            viable_walks: successes.trials(),
            successes: successes.successes(),
            viable_rate: estimate.map(|estimate| estimate.rate),
            viable_rate_low: estimate.map(|estimate| estimate.low),
            viable_rate_high: estimate.map(|estimate| estimate.high),
        })?;
    }
    Ok(())
}
