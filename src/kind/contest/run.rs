//! One run: one solver on one graph, against the clock.

use std::time::{Duration, Instant};

use knightlab_base::random::{Shuffle, SplitMix};
use knightlab_base::stop::Stop;
use knightlab_base::{ErrorKind, Result};
use knightlab_graphs::board::Graph;
use knightlab_graphs::format::tour::PrintedAnswer;
use knightlab_graphs::tour::{self, Origin, SquarePath, TourOutcome, TourSpec};
use knightlab_graphs::walk::{Ending, Heuristic, Walker};
use knightlab_runner::Unit;
use serde::{Deserialize, Serialize};

use super::Contest;
use super::solver::{NamedSolver, SolverMethod};
use crate::program::{Call, Program, Reply};

/// What a solver came to.
// Journals hold this type and the next: a change to either needs a new key for the units that store it.
#[derive(Serialize, Deserialize)]
pub(super) enum SolverAnswer {
    /// The [`Graph::index`] of each square of a tour that meets the goal.
    Tour(Vec<u32>),
    /// It says that there is no such tour.
    NoTour,
    GaveUp,
    TimedOut,
    /// It gave what is no legal path, as this sentence explains.
    Invalid(String),
    /// It ended with an error, as this sentence explains.
    Crashed(String),
}

#[derive(Serialize, Deserialize)]
pub(super) struct TimedAnswer {
    pub answer: SolverAnswer,
    /// At most the time limit.
    pub elapsed: Duration,
}

#[derive(Clone, Copy)]
pub(super) struct ContestRun<'a> {
    pub contest: &'a Contest,
    pub graph: &'a Graph,
    pub solver: &'a NamedSolver,
    /// Counted from 0.
    pub repeat: u64,
}

impl<'a> ContestRun<'a> {
    /// The first repeat has the experiment's seed, and so the tour of `knightlab tour` with that seed.
    fn seed(self) -> u64 {
        self.contest.seed.wrapping_add(self.repeat)
    }

    pub fn unit(self) -> Unit<'a, TimedAnswer> {
        let ContestRun { contest, graph, solver, .. } = self;
        let limit = contest.time_limit;
        let key = format!(
            "run {} {} {} seed {} nanoseconds {}",
            graph.key(),
            solver.key,
            contest.goal,
            self.seed(),
            limit.as_nanos()
        );
        let is_sound = move |stored: &TimedAnswer| match &stored.answer {
            SolverAnswer::Tour(indices) => {
                contest.accepts(&SquarePath::from_indices(graph, indices.clone()))
            }
            _ => true,
        };
        Unit::new(key, limit.as_secs_f64(), move |work| self.make(work.stop))
            .inspected_by(move |stored| Some(is_sound(stored)))
            .by(solver.key.clone())
            .memory(tour::memory(graph, None))
            .about(graph)
    }

    fn make(self, stop: &Stop) -> Result<TimedAnswer> {
        let timed = match &self.solver.method {
            SolverMethod::Own => self.time(stop, |stop| self.by_own_solver(stop))?,
            SolverMethod::Walks(heuristic) => {
                self.time(stop, |stop| self.by_walks(heuristic, stop))?
            }
            SolverMethod::Command(program) => self.by_command(program, stop)?,
        };
        let limit = self.contest.time_limit;
        if timed.elapsed >= limit {
            return Ok(TimedAnswer { answer: SolverAnswer::TimedOut, elapsed: limit });
        }
        Ok(timed)
    }

    /// Times a solver of this process, which is stopped at the time limit.
    fn time(
        self,
        stop: &Stop,
        solve: impl FnOnce(&Stop) -> Result<SolverAnswer>,
    ) -> Result<TimedAnswer> {
        let began = Instant::now();
        let answer = match solve(&stop.child_within(self.contest.time_limit)) {
            Err(error) if error.kind() == ErrorKind::Stopped && !stop.requested() => {
                SolverAnswer::TimedOut
            }
            answer => answer?,
        };
        Ok(TimedAnswer { answer, elapsed: began.elapsed() })
    }

    fn by_own_solver(self, stop: &Stop) -> Result<SolverAnswer> {
        let spec = TourSpec::new(
            self.graph.clone(),
            [None, None],
            self.contest.goal,
            self.seed(),
            Origin::Any,
        )?;
        let product = spec.run(stop)?;
        Ok(match product.outcome {
            TourOutcome::Tour => SolverAnswer::Tour(product.path.into_indices()),
            TourOutcome::Impossible => SolverAnswer::NoTour,
            TourOutcome::Stuck | TourOutcome::GaveUp | TourOutcome::Undecided => {
                SolverAnswer::GaveUp
            }
        })
    }

    /// Walks from each viable start in a random order, and then again if the walks can differ.
    fn by_walks(self, heuristic: &Heuristic, stop: &Stop) -> Result<SolverAnswer> {
        let graph = self.graph;
        let goal = self.contest.goal;
        let mut starts = match heuristic.domain(graph) {
            Some(domain) => domain.starts,
            None => graph.squares().collect(),
        };
        starts.retain(|&start| graph.contains(start) && graph.is_viable(start, goal));
        let walker = Walker::new(graph, heuristic, goal, self.seed(), self.contest.kernel);

        let trials = if heuristic.is_random() && !starts.is_empty() { u64::MAX } else { 1 };
        for trial in 0..trials {
            for index in Shuffle::new(starts.len() as u64, self.random().absorb(trial)) {
                stop.check()?;
                let trace = walker.trace(starts[index as usize], trial, stop)?;
                if trace.ending == Ending::Success {
                    return Ok(self.answer_of(SquarePath::new(graph, trace.squares)));
                }
            }
        }
        Ok(SolverAnswer::GaveUp)
    }

    fn random(self) -> SplitMix {
        self.graph.random(self.seed())
    }

    fn by_command(self, program: &Program, stop: &Stop) -> Result<TimedAnswer> {
        let graph = self.graph;
        let goal = self.contest.goal;
        let start =
            graph.squares().find(|&square| graph.is_viable(square, goal)).unwrap_or(graph.corner());
        let call = Call { graph, start, goal, random_bits: self.random().draw() };
        let ended = program.call(call, stop)?;
        let about_call = format!("{} on {graph}", program.command_line(call));

        let answer = match &ended.reply {
            Reply::Answer(PrintedAnswer::Path(path)) => self.answer_of(path.clone()),
            Reply::Answer(PrintedAnswer::NoTour) => SolverAnswer::NoTour,
            Reply::Answer(PrintedAnswer::Empty) => SolverAnswer::GaveUp,
            Reply::Answer(PrintedAnswer::Faulty(fault) | PrintedAnswer::Unreadable(fault)) => {
                SolverAnswer::Invalid(format!(
                    "{about_call} answered{}: {fault}",
                    ended.shown_answer()
                ))
            }
            Reply::Crashed(how) => {
                SolverAnswer::Crashed(format!("{about_call}: {how}{}", ended.shown_errors()))
            }
            Reply::TimedOut => SolverAnswer::TimedOut,
        };
        Ok(TimedAnswer { answer, elapsed: ended.elapsed })
    }

    /// The answer of a solver that has given a legal path.
    fn answer_of(self, path: SquarePath) -> SolverAnswer {
        if self.contest.accepts(&path) {
            SolverAnswer::Tour(path.into_indices())
        } else {
            SolverAnswer::GaveUp
        }
    }
}
