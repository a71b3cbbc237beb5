//! Choosing the rounds of a search from the failures in earlier ones.
//!
//! A family is searched in *generations* of two rounds: all the proposals make a few walks, and the
//! better half twice as many more. The best of those steer the next proposals. Last comes a *race*,
//! of the latest centres and winners or of a whole list: walks double each round, and losers drop out.
//! The budget decides only when the generations end, so a larger one repeats all of them.
//!
//! A *family* is a rule with parameters, and a *point* gives the index of a value for each
//! parameter. An *entrant* is a candidate rule in a round, and a generation's *centre* is the point
//! around which its proposals are drawn.

use std::sync::Arc;

use knightlab_base::random::SplitMix;
use knightlab_base::{Error, Result, text};

use super::Tune;
use super::candidates::{self, Candidates};
use super::proposer::Proposer;
use super::round::{EntrantScore, RoundSample, SearchRound};
use crate::kind::keys::NamedHeuristic;

/// The walks of each entrant in the first round.
const FIRST_WALKS: u64 = 64;

/// The quarters of the budget that the generations may use.
const QUARTERS_FOR_GENERATIONS: u64 = 3;

/// The walks of a generation grow by these factors: quickly while the best see too few failures to
/// be told apart, and otherwise slowly.
const QUICK_GROWTH: f64 = 1.4;
const SLOW_GROWTH: f64 = 1.03;

/// The best of a generation can be told apart if they see the rarer outcome this often, and once
/// more for every two generations so far, since later proposals differ less.
const ENOUGH_RARE_OUTCOMES: u64 = 5;

/// This many of the latest generations send their centres and their winners to the race.
const FINAL_GENERATIONS: usize = 6;

/// An entrant drops out of the race if it is this many standard errors behind the leader.
const STANDARD_ERRORS_TO_DROP: f64 = 2.5;

/// The race ends rather than make a round of fewer walks than those so far divided by this, since
/// a few more walks after very many would tell nothing.
const LEAST_ROUND_DIVISOR: u64 = 16;

/// The state of a search between two rounds.
pub(super) struct RuleSearch<'a> {
    plan: &'a Tune,
    stage: SearchStage,
    /// The entrants of the present generation or race. After a round, the best comes first.
    entrants: Vec<Entrant>,
    /// The walks that each entrant has made in the present generation or race.
    walks_made: u64,
    /// The walks of each entrant in this generation's first round, or in the race's latest round.
    round_walks: u64,
    /// The number of rounds that are finished.
    pub rounds: u64,
    /// The most moves that those rounds can have taken.
    pub moves: u64,
    /// This is `None` if the candidates are a list, which goes straight to the race.
    proposer: Option<Proposer>,
    generations: u64,
    /// The points that may enter the race, the oldest first.
    finalists: Vec<Vec<u64>>,
}

/// What the latest round of a search is.
#[derive(Clone, Copy)]
enum SearchStage {
    /// The first round of a generation.
    AllProposals,
    /// The second round of a generation.
    BetterHalf,
    Race,
}

/// A candidate in the present generation or race.
struct Entrant {
    named: Arc<NamedHeuristic>,
    /// The candidate's point in the family. This is empty if the candidates are a list.
    point: Vec<u64>,
    /// The candidate's failures in the present generation or race.
    failures: u64,
}

impl Entrant {
    fn new(named: NamedHeuristic, point: Vec<u64>) -> Entrant {
        Entrant { named: Arc::new(named), point, failures: 0 }
    }
}

impl<'a> RuleSearch<'a> {
    /// Begins a search, and returns it with its first round. It refuses a budget that is too small
    /// for that round.
    pub fn new(plan: &'a Tune) -> Result<(RuleSearch<'a>, SearchRound<'a>)> {
        let mut search = RuleSearch {
            plan,
            stage: SearchStage::Race,
            entrants: Vec::new(),
            walks_made: 0,
            round_walks: FIRST_WALKS,
            rounds: 0,
            moves: 0,
            proposer: None,
            generations: 0,
            finalists: Vec::new(),
        };
        match &plan.candidates {
            Candidates::Listed(all) => {
                search.entrants =
                    all.iter().map(|named| Entrant::new(named.clone(), Vec::new())).collect();
            }
            Candidates::Family { family, initial } => {
                let counts = family.parameters.iter().map(|parameter| parameter.count());
                // Each round absorbs its number into the seed, which leaves 0 for the proposer.
                let mix = SplitMix::new(plan.seed).absorb(0);
                let mut proposer = Proposer::new(counts, initial, mix);
                search.begin(SearchStage::AllProposals, proposer.propose())?;
                search.proposer = Some(proposer);
            }
        }

        let first = search.round(FIRST_WALKS);
        if first.moves() > plan.budget {
            let moves = text::grouped(first.moves());
            let cause = format!("the first round of the search alone can take {moves} moves");
            let fix = "raise the budget to a hundred times that or more, or use smaller boards";
            return Err(Error::limit(cause).fix(fix));
        }
        Ok((search, first))
    }

    /// The leader, which is the winner once there is no further round.
    pub fn best(&self) -> &NamedHeuristic {
        &self.entrants[0].named
    }

    /// Takes in the `scores` of the latest `round`, and returns the next, or `None` if the search
    /// is over.
    pub fn advance(
        &mut self,
        round: &SearchRound<'_>,
        scores: &[EntrantScore],
    ) -> Result<Option<SearchRound<'a>>> {
        self.record(round, scores)?;
        match self.stage {
            SearchStage::AllProposals => Ok(self.better_half_round()),
            SearchStage::BetterHalf => self.end_generation(),
            SearchStage::Race => {
                self.drop_clear_losers();
                self.round_walks *= 2;
                Ok(self.race_round())
            }
        }
    }

    /// Adds a round to the totals, drops the entrants whose formulas had no value, and sorts the rest.
    fn record(&mut self, round: &SearchRound<'_>, scores: &[EntrantScore]) -> Result<()> {
        if scores.iter().all(|score| score.is_undefined) {
            let number = round.number;
            let rule = text::shell_word(&self.best().heuristic.to_string());
            let cause =
                format!("every candidate of round {number} has a formula with no value somewhere");
            let fix = format!("a `walks` experiment with the rule {rule} tells where");
            return Err(Error::new(cause).fix(fix));
        }

        self.rounds = round.number;
        self.moves += round.moves();
        self.walks_made += round.sample.walks;
        for (mut entrant, score) in std::mem::take(&mut self.entrants).into_iter().zip(scores) {
            if !score.is_undefined {
                entrant.failures += score.failures;
                self.entrants.push(entrant);
            }
        }
        self.entrants.sort_by_key(|entrant| entrant.failures);
        Ok(())
    }

    /// The second round of a generation, if the budget allows it.
    fn better_half_round(&mut self) -> Option<SearchRound<'a>> {
        self.entrants.truncate(self.entrants.len().div_ceil(2));
        self.stage = SearchStage::BetterHalf;
        let round = self.round(2 * self.round_walks);
        if round.moves() <= self.moves_left() { Some(round) } else { None }
    }

    /// Learns from the best of a generation. Then it begins the next, or the race if the budget for
    /// generations would not cover another.
    fn end_generation(&mut self) -> Result<Option<SearchRound<'a>>> {
        let proposer = self.proposer.as_mut().expect("only a family has generations");
        let best = &self.entrants[..self.entrants.len().div_ceil(2)];
        let best_points: Vec<&[u64]> = best.iter().map(|entrant| &entrant.point[..]).collect();
        proposer.learn(&best_points);
        self.finalists.extend([best[0].point.clone(), proposer.centre()]);
        self.generations += 1;

        let mean_failures =
            best.iter().map(|entrant| entrant.failures).sum::<u64>() / best.len() as u64;
        let rare_outcomes = mean_failures.min(self.walks_made - mean_failures);
        let has_too_few = rare_outcomes < ENOUGH_RARE_OUTCOMES + self.generations / 2;
        let growth = if has_too_few { QUICK_GROWTH } else { SLOW_GROWTH };
        let next_walks = (self.round_walks as f64 * growth).ceil() as u64;

        let proposals = proposer.propose();
        self.begin(SearchStage::AllProposals, proposals)?;
        let first_round = self.round(next_walks);
        // The second round has half the entrants and twice the walks, so it costs about the same.
        let generation_moves = 2 * first_round.moves();
        let budget_for_generations = self.plan.budget / 4 * QUARTERS_FOR_GENERATIONS;
        if self.moves + generation_moves <= budget_for_generations {
            self.round_walks = next_walks;
            return Ok(Some(first_round));
        }

        self.begin(SearchStage::Race, self.latest_finalists())?;
        Ok(self.race_round())
    }

    /// The different centres and winners of the last generations, the newest first.
    fn latest_finalists(&self) -> Vec<Vec<u64>> {
        let mut points = Vec::new();
        for point in self.finalists.iter().rev().take(2 * FINAL_GENERATIONS) {
            if !points.contains(point) {
                points.push(point.clone());
            }
        }
        points
    }

    fn drop_clear_losers(&mut self) {
        let leader_failures = self.entrants[0].failures;
        let is_near_leader = |entrant: &Entrant| {
            // The most walks on which the two can have differed, which bounds the variance.
            let failures_of_both = leader_failures + entrant.failures;
            let differing_walks =
                failures_of_both.min(2 * self.walks_made - failures_of_both) as f64;
            (entrant.failures - leader_failures) as f64
                <= STANDARD_ERRORS_TO_DROP * differing_walks.sqrt()
        };
        self.entrants.truncate(self.entrants.partition_point(is_near_leader));
    }

    /// The next round of the race. It keeps no more entrants than the budget can take through a race
    /// that halves them, and has fewer walks if that would leave too few.
    fn race_round(&mut self) -> Option<SearchRound<'a>> {
        let fewest_walks = FIRST_WALKS.max(self.walks_made / LEAST_ROUND_DIVISOR);
        // No entrant is dropped before it has walked.
        let fewest_entrants = if self.walks_made == 0 { self.entrants.len() } else { 2 };
        while self.entrants.len() > 1 && self.round_walks >= fewest_walks {
            let affordable_cost = self.moves_left() / self.round(self.round_walks).sample.moves;
            let mut counts = fewest_entrants..=self.entrants.len();
            if let Some(count) = counts.rfind(|&count| race_cost(count) <= affordable_cost) {
                self.entrants.truncate(count);
                return Some(self.round(self.round_walks));
            }
            self.round_walks /= 2;
        }
        None
    }

    /// Begins a generation or the race, with the family's rules at these points.
    fn begin(&mut self, stage: SearchStage, points: Vec<Vec<u64>>) -> Result<()> {
        let Candidates::Family { family, .. } = &self.plan.candidates else {
            unreachable!("only a family has points")
        };
        let mut entrants = Vec::new();
        for point in points {
            entrants.push(Entrant::new(candidates::heuristic_at(family, &point)?, point));
        }
        self.entrants = entrants;
        self.stage = stage;
        self.walks_made = 0;
        Ok(())
    }

    fn moves_left(&self) -> u64 {
        self.plan.budget - self.moves
    }

    /// The next round, if each of the present entrants is to make about this many `walks`.
    fn round(&self, walks: u64) -> SearchRound<'a> {
        let number = self.rounds + 1;
        SearchRound {
            number,
            entrants: self.entrants.iter().map(|entrant| entrant.named.clone()).collect(),
            sample: Arc::new(RoundSample::new(self.plan, number, walks)),
        }
    }
}

/// The cost of a race of this many `entrants`, as a multiple of one entrant's walks in its first
/// round. Every round costs the same, since each has half the entrants and twice the walks.
fn race_cost(entrants: usize) -> u64 {
    let rounds = entrants.next_power_of_two().ilog2();
    entrants as u64 * u64::from(rounds)
}
