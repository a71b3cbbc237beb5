//! Choosing the rounds of a search from the failures in earlier ones.
//!
//! A family is searched in *generations* of two rounds: all the proposals make a few walks, and the
//! better half twice as many more. The best of those steer the next proposals. Last comes a *race*,
//! of the latest centres and winners or of a whole list: walks double each round, and losers drop out.
//! The budget decides only when the generations end, so a larger one repeats all of them.

use std::sync::Arc;

use knightlab_base::random::SplitMix;
use knightlab_base::{Error, Result, text};

use super::Tune;
use super::candidates::{self, Candidates};
use super::proposer::Proposer;
use super::round::{Sample, Score, SearchRound};
use crate::kind::keys::NamedHeuristic;

const FIRST_WALKS: u64 = 64;

/// The quarters of the budget that the generations may use.
const QUARTERS_FOR_GENERATIONS: u64 = 3;

/// The walks of a generation grow by these factors: quickly while the best see too few failures to
/// be told apart, and otherwise slowly.
const QUICK_GROWTH: f64 = 1.4;
const SLOW_GROWTH: f64 = 1.03;

/// The latest generations that send their centres and their winners to the race.
const FINAL_GENERATIONS: usize = 6;

/// A clear loser is this many standard errors behind the leader.
const CLEAR: f64 = 2.5;

pub(super) struct Search<'a> {
    plan: &'a Tune,
    stage: Stage,
    /// Those of the present generation or race; after a round, the best first.
    entrants: Vec<Entrant>,
    /// The walks that each of those has made in it.
    walks_made: u64,
    /// Those of the next generation's first round, or of the race's next.
    walks: u64,
    pub rounds: u64,
    /// The most that its rounds can have taken.
    pub moves: u64,
    proposer: Option<Proposer>,
    generations: u64,
    /// The points that may enter the race, the oldest first.
    finalists: Vec<Vec<u64>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    AllProposals,
    BetterHalf,
    Race,
}

struct Entrant {
    named: Arc<NamedHeuristic>,
    /// Empty for one of a list.
    point: Vec<u64>,
    failures: u64,
}

impl<'a> Search<'a> {
    /// A search and its first round, unless the budget is too small for that.
    pub fn new(plan: &'a Tune) -> Result<(Search<'a>, SearchRound<'a>)> {
        let mut search = Search {
            plan,
            stage: Stage::Race,
            entrants: Vec::new(),
            walks_made: 0,
            walks: FIRST_WALKS,
            rounds: 0,
            moves: 0,
            proposer: None,
            generations: 0,
            finalists: Vec::new(),
        };
        match &plan.candidates {
            Candidates::Listed(all) => {
                let entrant = |named: &NamedHeuristic| Entrant {
                    named: named.clone().into(),
                    point: Vec::new(),
                    failures: 0,
                };
                search.entrants = all.iter().map(entrant).collect();
            }
            Candidates::Family(family, initial) => {
                let counts = family.parameters.iter().map(|parameter| parameter.count());
                let mut proposer =
                    Proposer::new(counts, initial, SplitMix::new(plan.seed).absorb(0));
                search.enter(Stage::AllProposals, proposer.propose())?;
                search.proposer = Some(proposer);
            }
        }
        let first = search.round(FIRST_WALKS);
        if first.moves() > plan.budget {
            let moves = text::grouped(first.moves());
            return Err(Error::new(format!(
                "the first round of the search alone can take {moves} moves"
            ))
            .fix("raise the budget to a hundred times that or more, or use smaller boards"));
        }
        Ok((search, first))
    }

    /// The leader, which is the winner once there is no further round.
    pub fn best(&self) -> &NamedHeuristic {
        &self.entrants[0].named
    }

    /// Takes in the `scores` of its latest `round`, and gives the next unless it is over.
    pub fn advance(
        &mut self,
        round: &SearchRound<'_>,
        scores: &[Score],
    ) -> Result<Option<SearchRound<'a>>> {
        if scores.iter().all(|score| score.is_undefined) {
            let rule = text::shell_word(&self.best().heuristic.to_string());
            let cause = format!(
                "every candidate of round {} has a formula with no value somewhere",
                round.number
            );
            return Err(Error::new(cause)
                .fix(format!("a `walks` experiment with the rule {rule} tells where")));
        }
        (self.rounds, self.moves) = (round.number, self.moves + round.moves());
        self.walks_made += round.sample.walks;
        for (entrant, score) in self.entrants.iter_mut().zip(scores) {
            entrant.failures += score.failures;
        }
        let mut are_undefined = scores.iter().map(|score| score.is_undefined);
        self.entrants.retain(|_| are_undefined.next() == Some(false));
        self.entrants.sort_by_key(|entrant| entrant.failures);
        match self.stage {
            Stage::AllProposals => {
                self.entrants.truncate(self.entrants.len().div_ceil(2));
                self.stage = Stage::BetterHalf;
                Ok(Some(self.round(2 * self.walks))
                    .filter(|next| next.moves() <= self.moves_left()))
            }
            Stage::BetterHalf => self.end_generation(),
            Stage::Race => {
                let leader = self.entrants[0].failures;
                let is_near = |entrant: &Entrant| {
                    // The most walks on which the two can have differed, which bounds the variance.
                    let both = leader + entrant.failures;
                    let differing = both.min(2 * self.walks_made - both) as f64;
                    (entrant.failures - leader) as f64 <= CLEAR * differing.sqrt()
                };
                self.entrants.truncate(self.entrants.partition_point(is_near));
                self.walks *= 2;
                Ok(self.race_round())
            }
        }
    }

    fn end_generation(&mut self) -> Result<Option<SearchRound<'a>>> {
        let proposer = self.proposer.as_mut().expect("only a family has generations");
        let best = &self.entrants[..self.entrants.len().div_ceil(2)];
        proposer.learn(&best.iter().map(|entrant| entrant.point.as_slice()).collect::<Vec<_>>());
        self.finalists.extend([best[0].point.clone(), proposer.centre()]);
        self.generations += 1;
        // Later generations differ less, so they need more of the rarer outcome.
        let failures = best.iter().map(|entrant| entrant.failures).sum::<u64>() / best.len() as u64;
        let is_sparse = failures.min(self.walks_made - failures) < 5 + self.generations / 2;
        let last_walks = self.walks;
        self.walks =
            (last_walks as f64 * if is_sparse { QUICK_GROWTH } else { SLOW_GROWTH }).ceil() as u64;
        let points = proposer.propose();
        self.enter(Stage::AllProposals, points)?;
        let first = self.round(self.walks);
        if self.moves + 2 * first.moves() <= self.plan.budget / 4 * QUARTERS_FOR_GENERATIONS {
            return Ok(Some(first));
        }
        let mut points = Vec::new();
        for point in self.finalists.iter().rev().take(2 * FINAL_GENERATIONS) {
            points.extend((!points.contains(point)).then(|| point.clone()));
        }
        self.walks = last_walks;
        self.enter(Stage::Race, points)?;
        Ok(self.race_round())
    }

    /// Keeps no more entrants than the budget can take through a race that halves them.
    fn race_round(&mut self) -> Option<SearchRound<'a>> {
        // A few more walks after very many would tell nothing.
        while self.entrants.len() > 1 && self.walks >= FIRST_WALKS.max(self.walks_made / 16) {
            let affordable = self.moves_left() / self.round(self.walks).sample.moves;
            let cost = |count: usize| count as u64 * u64::from(count.next_power_of_two().ilog2());
            // Nobody is dropped before it has walked.
            let fewest = if self.walks_made == 0 { self.entrants.len() } else { 2 };
            if let Some(count) =
                (fewest..=self.entrants.len()).rfind(|&count| cost(count) <= affordable)
            {
                self.entrants.truncate(count);
                return Some(self.round(self.walks));
            }
            self.walks /= 2;
        }
        None
    }

    fn enter(&mut self, stage: Stage, points: Vec<Vec<u64>>) -> Result<()> {
        let Candidates::Family(family, _) = &self.plan.candidates else {
            unreachable!("only a family has points")
        };
        let entrant = |point: Vec<u64>| {
            Ok(Entrant { named: candidates::at(family, &point)?.into(), point, failures: 0 })
        };
        self.entrants = points.into_iter().map(entrant).collect::<Result<_>>()?;
        self.stage = stage;
        self.walks_made = 0;
        Ok(())
    }

    fn moves_left(&self) -> u64 {
        self.plan.budget - self.moves
    }

    fn round(&self, walks: u64) -> SearchRound<'a> {
        let number = self.rounds + 1;
        let entrants = self.entrants.iter().map(|it| it.named.clone()).collect();
        SearchRound { number, entrants, sample: Sample::new(self.plan, number, walks).into() }
    }
}
