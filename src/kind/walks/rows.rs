//! The tables of the `walks` kind.

use std::sync::Arc;

use super::digest::ViableRate;
use super::{Failures, Heat, Walks};
use crate::board::Square;
use crate::error::Result;
use crate::format::table::{TableWriter, Tables};
use crate::runner::Results;
use crate::stats::{Estimate, Proportion, Strata};
use crate::walk::{Effort, Rescue, Tally};

#[rustfmt::skip]
const RATES: &[&str] = &[
    "board", "width", "height", "depth", "heuristic", "rule", "goal",
    "walks", "tours", "closed", "squares_visited", "rate", "rate_low", "rate_high",
    "viable_walks", "viable_rate", "viable_rate_low", "viable_rate_high",
    "interval_method", "effective_walks", "squares", "starts",
    "failure_x", "failure_y", "failure_z", "failure_trial",
    "rescue", "budget", "rescue_moves", "no_tour", "budget_spent",
];
#[rustfmt::skip]
const STARTS: &[&str] = &[
    "board", "heuristic", "x", "y", "z",
    "viable", "walks", "tours", "closed", "squares_visited", "rate", "failure_trial",
];
#[rustfmt::skip]
const EFFORT: &[&str] = &[
    "board", "heuristic", "budget",
    "viable_walks", "successes", "viable_rate", "viable_rate_low", "viable_rate_high",
];
const COVERAGE: &[&str] = &["board", "heuristic", "squares_visited", "coverage", "walks"];
const DEAD_ENDS: &[&str] = &["board", "heuristic", "x", "y", "z", "failures", "died", "stranded"];
const TIMINGS: &[&str] = &["board", "heuristic", "walks", "squares_visited", "seconds"];

pub(super) const TABLES: &[(&str, &[&str])] = &[
    ("rates", RATES),
    ("starts", STARTS),
    ("effort", EFFORT),
    ("coverage", COVERAGE),
    ("dead_ends", DEAD_ENDS),
];

/// The tables being written.
pub(super) struct Rows<'a> {
    study: &'a Walks,
    rates: TableWriter<'a>,
    starts: Option<TableWriter<'a>>,
    effort: Option<TableWriter<'a>>,
    coverage: Option<TableWriter<'a>>,
    dead_ends: Option<TableWriter<'a>>,
    timings: TableWriter<'a>,
}

impl<'a> Rows<'a> {
    pub fn new(study: &'a Walks, tables: &'a Tables) -> Result<Rows<'a>> {
        let omitted = crate::kind::unused_columns(study.boards.iter().copied());
        let create = |name, columns| tables.create_without(name, columns, omitted);
        let create_if =
            |wanted: bool, name, columns| wanted.then(|| create(name, columns)).transpose();
        let has_starts = study.boards.iter().any(|&board| study.has_start_rows(board));
        let has_rescue = study.entrants.iter().any(|entrant| entrant.heuristic.rescue.is_some());
        let has_failures = study.boards.iter().any(|board| study.failures.contains(board));
        Ok(Rows {
            study,
            rates: create("rates", RATES)?,
            starts: create_if(has_starts, "starts", STARTS)?,
            effort: create_if(has_rescue, "effort", EFFORT)?,
            coverage: create_if(has_failures, "coverage", COVERAGE)?,
            dead_ends: create_if(has_failures, "dead_ends", DEAD_ENDS)?,
            timings: tables.create_aside("timings", TIMINGS)?,
        })
    }

    /// Writes all the rows of a finished heat, and gives its rate over viable starts.
    pub fn write(&mut self, heat: &Arc<Heat<'_>>, results: &Results) -> Result<Option<ViableRate>> {
        let (tallies, seconds) = heat.tallies(results)?;
        let is_viable =
            |(start, _): &(Square, &Tally)| heat.board.is_viable(*start, self.study.goal);
        let viable: Vec<_> =
            heat.starts().iter().copied().zip(&tallies).filter(is_viable).collect();
        let mut total = Tally::default();
        tallies.iter().for_each(|tally| total.add(tally));
        let (board, name) = (&heat.board, &heat.entrant.name);
        self.timings.row(&[board, name, &total.walks, &total.squares_visited, &seconds])?;
        self.write_starts(heat, &tallies)?;
        if let Some(rescue) = heat.entrant.heuristic.rescue {
            self.write_effort(heat, rescue, &viable)?;
        }
        if let Some(failures) = heat.failures(results)? {
            self.write_failures(heat, &failures)?;
        }
        self.write_rates(heat, &total, &viable)
    }

    pub fn finish(self) -> Result<()> {
        let tables = [Some(self.rates), self.starts, self.effort, self.coverage, self.dead_ends];
        tables.into_iter().flatten().try_for_each(|table| table.finish())?;
        self.timings.finish()
    }

    #[rustfmt::skip]
    fn write_rates(
        &mut self,
        heat: &Heat<'_>,
        total: &Tally,
        viable: &[(Square, &Tally)],
    ) -> Result<Option<ViableRate>> {
        let (board, goal, heuristic) = (heat.board, self.study.goal, &heat.entrant.heuristic);
        let starts = heat.starts().len();
        let design = heat.design(if viable.is_empty() { starts } else { viable.len() });
        let strata = Strata::new(heat.trials, viable.iter().map(|(_, tally)| tally.successes(goal)));
        assert_eq!(strata.successes(), total.successes(goal), "a theorem on {board} is misapplied");
        let over_viable = strata.estimate(design);
        // Starts that are not viable fail for certain, so they add nothing to the uncertainty.
        let diluted = over_viable.map(|rate| rate.diluted(viable.len() as f64 / starts as f64));
        let over_all = diluted.or_else(|| Strata::new(total.walks, [0]).estimate(design));
        let [rate, low, high] = ends(over_all);
        let [viable_rate, viable_low, viable_high] = ends(over_viable);
        let failure = viable.iter().find_map(|(start, tally)| Some((*start, tally.first_failure?)));
        let (square, trial) = failure.unzip();
        let (rescue, effort) = (heuristic.rescue, total.effort.as_deref());
        self.rates.row(&[
            &board, &board.width(), &board.height(), &board.depth(),
            &heat.entrant.name, &heuristic.to_string(), &goal.to_string(),
            &total.walks, &total.tours, &total.closed, &total.squares_visited, &rate, &low, &high,
            &strata.trials(), &viable_rate, &viable_low, &viable_high,
            &design.to_string(), &over_viable.and_then(|estimate| estimate.effective_size),
            &board.square_count(), &starts,
            &square.map(|at| at.x), &square.map(|at| at.y), &square.map(|at| at.z), &trial,
            &rescue.map(|rescue| rescue.method.to_string()), &rescue.map(|rescue| rescue.budget),
            &effort.map(|effort| effort.moves), &effort.map(|effort| effort.no_tour),
            &effort.map(|effort| effort.budget_spent),
        ])?;
        let counts = Proportion { successes: strata.successes(), trials: strata.trials() };
        Ok(over_viable.map(|estimate| ViableRate { board, estimate, counts }))
    }

    #[rustfmt::skip]
    fn write_starts(&mut self, heat: &Heat<'_>, tallies: &[Tally]) -> Result<()> {
        let (goal, board) = (self.study.goal, heat.board.to_string());
        let Some(table) = self.starts.as_mut().filter(|_| self.study.has_start_rows(heat.board)) else {
            return Ok(());
        };
        heat.starts().iter().zip(tallies).try_for_each(|(start, tally)| table.row(&[
            &board, &heat.entrant.name, &start.x, &start.y, &start.z,
            &heat.board.is_viable(*start, goal),
            &tally.walks, &tally.tours, &tally.closed, &tally.squares_visited,
            &(tally.successes(goal) as f64 / tally.walks as f64), &tally.first_failure,
        ]))
    }

    /// A smaller budget only stops the same rescue sooner, so one run gives the rate at each.
    fn write_effort(
        &mut self,
        heat: &Heat<'_>,
        rescue: Rescue,
        viable: &[(Square, &Tally)],
    ) -> Result<()> {
        let Some(table) = &mut self.effort else { return Ok(()) };
        let smaller = Effort::budgets().take_while(|&budget| budget < rescue.budget);
        for budget in smaller.chain([rescue.budget]) {
            let efforts = viable.iter().filter_map(|(_, tally)| tally.effort.as_ref());
            let strata =
                Strata::new(heat.trials, efforts.map(|effort| effort.successes_within(budget)));
            let [rate, low, high] = ends(strata.estimate(heat.design(viable.len())));
            let (name, walks, successes) =
                (&heat.entrant.name, strata.trials(), strata.successes());
            table.row(&[&heat.board, name, &budget, &walks, &successes, &rate, &low, &high])?;
        }
        Ok(())
    }

    fn write_failures(&mut self, heat: &Heat<'_>, failures: &Failures) -> Result<()> {
        let (Some(coverage), Some(dead_ends)) = (&mut self.coverage, &mut self.dead_ends) else {
            return Ok(());
        };
        let (board, name, count) = (heat.board, &heat.entrant.name, failures.count());
        for (&length, walks) in &failures.lengths {
            let share = length as f64 / board.square_count() as f64;
            coverage.row(&[&board, name, &length, &share, walks])?;
        }
        for ((at, died), stranded) in board.squares().zip(&failures.died).zip(&failures.stranded) {
            dead_ends.row(&[&board, name, &at.x, &at.y, &at.z, &count, died, stranded])?;
        }
        Ok(())
    }
}

fn ends(estimate: Option<Estimate>) -> [Option<f64>; 3] {
    estimate.map_or([None; 3], |Estimate { rate, low, high, .. }| [rate, low, high].map(Some))
}
