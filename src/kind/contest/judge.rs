//! Judging the runs on one graph against each other.

use knightlab_base::{Result, named_enum};
use knightlab_graphs::board::{Goal, Graph};
use knightlab_graphs::tour::{self, SquarePath};
use knightlab_runner::Results;

use super::Contest;
use super::run::{ContestRun, SolverAnswer, TimedAnswer};
use super::solver::SolverMethod;

named_enum! {
    pub(super) enum RunOutcome {
        Tour = "tour",
        NoTour = "none",
        GaveUp = "gave up",
        Timeout = "timeout",
        Invalid = "invalid",
        Crashed = "crashed",
        /// It says that there is no tour, and another run has found one.
        Wrong = "wrong",
    }
}

pub(super) struct JudgedRun<'a> {
    pub run: ContestRun<'a>,
    pub seconds: f64,
    pub outcome: RunOutcome,
    pub is_settled: bool,
    /// What went wrong, if it is invalid, crashed or wrong.
    pub fault: Option<String>,
}

/// The runs on one graph.
pub(super) struct JudgedGraph<'a> {
    pub runs: Vec<JudgedRun<'a>>,
    /// The first of the runs that found a tour, with that tour.
    pub first_tour: Option<(ContestRun<'a>, SquarePath)>,
}

impl Contest {
    /// Whether a path is a tour that meets the goal.
    pub fn accepts(&self, path: &SquarePath) -> bool {
        tour::check(path).is_ok_and(|met| met == Goal::Closed || self.goal == Goal::Open)
    }

    /// The runs on a graph, or `None` if the `results` lack any.
    pub fn judge<'a>(
        &'a self,
        graph: &'a Graph,
        results: &Results,
    ) -> Result<Option<JudgedGraph<'a>>> {
        let mut answers = Vec::new();
        for run in self.runs_on(graph) {
            let Some(timed) = results.get(&run.unit())? else { return Ok(None) };
            answers.push((run, timed));
        }
        let first_tour = answers.iter().find_map(|(run, timed)| match &timed.answer {
            SolverAnswer::Tour(indices) => {
                Some((*run, SquarePath::from_indices(graph, indices.clone())))
            }
            _ => None,
        });
        let is_proof = |(run, timed): &(ContestRun<'_>, TimedAnswer)| {
            matches!((&run.solver.method, &timed.answer), (SolverMethod::Own, SolverAnswer::NoTour))
        };
        let is_proved_impossible =
            graph.obstacle(self.goal).is_some() || answers.iter().any(is_proof);

        let mut runs = Vec::new();
        for (run, TimedAnswer { answer, elapsed }) in answers {
            let (outcome, fault) = match (answer, &first_tour) {
                (SolverAnswer::Tour(_), _) => (RunOutcome::Tour, None),
                (SolverAnswer::NoTour, None) => (RunOutcome::NoTour, None),
                (SolverAnswer::NoTour, Some(_)) => (
                    RunOutcome::Wrong,
                    Some(format!("it says that {graph} has no tour, and found.csv has one")),
                ),
                (SolverAnswer::GaveUp, _) => (RunOutcome::GaveUp, None),
                (SolverAnswer::TimedOut, _) => (RunOutcome::Timeout, None),
                (SolverAnswer::Invalid(fault), _) => (RunOutcome::Invalid, Some(fault)),
                (SolverAnswer::Crashed(fault), _) => (RunOutcome::Crashed, Some(fault)),
            };
            let is_settled = outcome == RunOutcome::Tour
                || (outcome == RunOutcome::NoTour && is_proved_impossible);
            runs.push(JudgedRun {
                run,
                seconds: elapsed.as_secs_f64(),
                outcome,
                is_settled,
                fault,
            });
        }
        Ok(Some(JudgedGraph { runs, first_tour }))
    }
}
