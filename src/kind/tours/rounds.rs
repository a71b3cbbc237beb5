//! The rounds of an experiment in which some search may be hard.
//!
//! Each board and each `[[tour]]` has a *chain* of attempts. An attempt that leaves something open is
//! followed by another, with more effort or from other starts. A tour that is found may be followed by
//! the choice of a uniform or an extreme one. A round has the next attempt of every
//! chain that has one, so no hard graph holds up the easy ones.

use knightlab_base::Result;
use knightlab_runner::{AnyUnit, Batch, Batches, Results, Round, Steering, Stored, Unit};

use super::Tours;
use super::decide::BoardAttempt;
use super::effort::SearchEffort;
use super::named::TourAttempt;
use super::selection::SelectionAttempt;

/// One unit of a chain.
pub(super) trait ChainLink<'a>: Clone + Sync {
    type Outcome: Stored + 'a;

    fn unit(&self) -> Unit<'a, Self::Outcome>;

    /// The attempt that follows if this one has that `outcome`.
    fn next(&self, outcome: &Self::Outcome) -> Option<Self>;

    /// Its effort, or `None` if it needs no search that could be hard.
    fn effort(&self) -> Option<SearchEffort>;

    /// The outcome of the last attempt of the chain that begins with this one, if the `results` have it.
    fn last_outcome(mut self, results: &Results) -> Result<Option<Self::Outcome>> {
        while let Some(outcome) = results.get(&self.unit())? {
            match self.next(&outcome) {
                Some(next) => self = next,
                None => return Ok(Some(outcome)),
            }
        }
        Ok(None)
    }
}

/// The attempts of one round, each with the number of its chain.
#[derive(Clone)]
pub(super) struct AttemptRound<'a> {
    boards: Vec<(usize, BoardAttempt<'a>)>,
    tours: Vec<(usize, TourAttempt<'a>)>,
    selections: Vec<(usize, SelectionAttempt<'a>)>,
}

impl<'a> AttemptRound<'a> {
    fn first(plan: &'a Tours) -> AttemptRound<'a> {
        let boards: Vec<_> = plan.existence.first_attempts().enumerate().collect();
        let tours =
            (boards.len()..).zip(plan.named.iter().map(|tour| tour.first_attempt())).collect();
        AttemptRound { boards, tours, selections: Vec::new() }
    }

    fn next(&self, results: &Results) -> Result<AttemptRound<'a>> {
        let mut selections = Vec::new();
        for &(chain, attempt) in &self.tours {
            selections.extend(attempt.selection_after(results)?.map(|next| (chain, next)));
        }
        Ok(AttemptRound {
            boards: following(&self.boards, results)?,
            tours: following(&self.tours, results)?,
            selections,
        })
    }

    fn units(&self) -> impl Iterator<Item = AnyUnit<'a>> + Send {
        units_of(&self.boards).chain(units_of(&self.tours)).chain(units_of(&self.selections))
    }

    /// The time of all the later attempts of its chains, if each spends its whole effort.
    fn later_seconds(&self) -> f64 {
        let boards = self.boards.iter().map(|(_, attempt)| attempt.effort());
        let tours = self.tours.iter().map(|(_, attempt)| attempt.effort());
        let of_searches: f64 = boards.chain(tours).flatten().map(SearchEffort::later_seconds).sum();
        of_searches + self.tours.iter().map(|(_, attempt)| attempt.selection_seconds()).sum::<f64>()
    }
}

fn units_of<'a, A: ChainLink<'a>>(
    attempts: &[(usize, A)],
) -> impl Iterator<Item = AnyUnit<'a>> + Send {
    attempts.iter().map(|(chain, attempt)| attempt.unit().in_chain(*chain).into_any())
}

/// What follows each of the `attempts` whose outcome is among the `results`.
fn following<'a, A: ChainLink<'a>>(
    attempts: &[(usize, A)],
    results: &Results,
) -> Result<Vec<(usize, A)>> {
    let mut following = Vec::new();
    for (chain, attempt) in attempts {
        if let Some(outcome) = results.get(&attempt.unit())?
            && let Some(next) = attempt.next(&outcome)
        {
            following.push((*chain, next));
        }
    }
    Ok(following)
}

impl Round for AttemptRound<'_> {
    fn batches(&self) -> Batches<'_> {
        Batch::singles(Box::new(self.units()))
    }
}

/// Chooses the rounds.
pub(super) struct TourRounds<'a> {
    plan: &'a Tours,
    /// `None` before the first round.
    latest: Option<AttemptRound<'a>>,
    /// The estimated time of the rounds so far.
    seconds: f64,
}

impl<'a> TourRounds<'a> {
    pub fn new(plan: &'a Tours) -> TourRounds<'a> {
        TourRounds { plan, latest: None, seconds: 0.0 }
    }
}

impl<'a> Steering<'a> for TourRounds<'a> {
    fn next_round(&mut self, results: &Results) -> Result<Option<Box<dyn Round + 'a>>> {
        let round = match &self.latest {
            Some(latest) => latest.next(results)?,
            None => AttemptRound::first(self.plan),
        };
        self.seconds += round.units().map(|unit| unit.label.seconds).sum::<f64>();
        self.latest = Some(round.clone());
        let is_empty = round.units().next().is_none();
        Ok(if is_empty { None } else { Some(Box::new(round)) })
    }

    fn most_seconds(&self) -> f64 {
        self.seconds + self.most_later_seconds().unwrap_or(0.0)
    }

    fn most_later_seconds(&self) -> Option<f64> {
        self.latest.as_ref().map(AttemptRound::later_seconds)
    }

    fn has_chains(&self) -> bool {
        true
    }
}
