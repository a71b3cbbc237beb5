//! Trials that go on until a target is met. Each round adds a tier to every case that has not stopped.

use std::ops::Range;
use std::sync::Arc;

use knightlab_base::stats::Target;
use knightlab_base::{Result, named_enum};
use knightlab_runner::{Batches, Results, Round, Steering};

use super::sums::Sums;
use super::{WalkCase, Walks};

named_enum! {
    pub(super) enum StoppedBy {
        Target = "target",
        /// It has made all the trials that it may, or that could tell anything.
        Max = "max",
    }
}

/// A case with the trials that it ends with, and why if that was not fixed.
pub(super) type FinishedCase<'a> = (Arc<WalkCase<'a>>, Option<StoppedBy>);

impl Walks {
    /// The case at this place among all, if the `results` hold all of it.
    pub(super) fn finished_case(
        &self,
        place: usize,
        results: &Results,
    ) -> Result<Option<FinishedCase<'_>>> {
        let Some(target) = self.trials.target else {
            let case = Arc::new(self.case(place));
            return Ok(case.is_finished(results).then_some((case, None)));
        };
        for tier in self.case(place).tiers() {
            let case = Arc::new(self.case(place).stopped_at(tier.trials.end));
            if !case.clone().tally_batch(tier.trials.start, || None).finished_in(results) {
                break;
            } else if let Some(reason) = self.reason_to_stop(&case, target, results)? {
                return Ok(case.is_finished(results).then_some((case, Some(reason))));
            }
        }
        Ok(None)
    }

    fn reason_to_stop(
        &self,
        case: &Arc<WalkCase<'_>>,
        target: Target,
        results: &Results,
    ) -> Result<Option<StoppedBy>> {
        let mut sums = Sums::new(case, self.goal);
        case.read_tallies(results, |start, tally| {
            sums.add(start, case.graph.is_viable(start, self.goal), tally);
            Ok(())
        })?;
        let estimate = sums.successes.estimate(case.design(sums.viable_starts), self.confidence);
        let is_last = case.trials == self.trials.most
            || !case.named.heuristic.is_random()
            || sums.viable_starts == 0;
        Ok(if target.is_met(sums.successes.total(), estimate) {
            Some(StoppedBy::Target)
        } else {
            is_last.then_some(StoppedBy::Max)
        })
    }
}

pub(super) struct TrialSteering<'a> {
    plan: &'a Walks,
    target: Target,
    /// The cases that go on, and those that have stopped: each one's place and its trials so far.
    going: Vec<(usize, u64)>,
    stopped: Vec<(usize, u64)>,
}

impl<'a> TrialSteering<'a> {
    pub fn new(plan: &'a Walks, target: Target) -> TrialSteering<'a> {
        let with_starts = plan.cases().enumerate().filter(|(_, case)| case.start_count > 0);
        let going = with_starts.map(|(place, _)| (place, 0)).collect();
        TrialSteering { plan, target, going, stopped: Vec::new() }
    }
}

impl<'a> Steering<'a> for TrialSteering<'a> {
    fn next_round(&mut self, results: &Results) -> Result<Option<Box<dyn Round + 'a>>> {
        let plan = self.plan;
        let mut tiers = Vec::new();
        for (place, made) in std::mem::take(&mut self.going) {
            let so_far = Arc::new(plan.case(place).stopped_at(made));
            if made > 0 && plan.reason_to_stop(&so_far, self.target, results)?.is_some() {
                self.stopped.push((place, made));
            } else if let Some(tier) =
                plan.case(place).tiers().find(|tier| tier.trials.start == made)
            {
                self.going.push((place, tier.trials.end));
                tiers.push((place, tier.trials));
            }
        }
        if !tiers.is_empty() {
            return Ok(Some(Box::new(TallyRound { plan, tiers })));
        }
        let cases = std::mem::take(&mut self.stopped);
        Ok((!cases.is_empty()).then(|| Box::new(DetailRound { plan, cases }) as _))
    }

    fn most_seconds(&self) -> f64 {
        self.plan.cases().map(|case| case.seconds()).sum()
    }
}

/// Some more trials of some cases, which are given by their places.
struct TallyRound<'a> {
    plan: &'a Walks,
    tiers: Vec<(usize, Range<u64>)>,
}

impl Round for TallyRound<'_> {
    fn batches(&self) -> Batches<'_> {
        Box::new(self.tiers.iter().map(|(place, trials)| {
            Arc::new(self.plan.case(*place).stopped_at(trials.end))
                .tally_batch(trials.start, || None)
        }))
    }
}

/// The last round: the maps of failures and the single walks of cases whose trials are now known.
struct DetailRound<'a> {
    plan: &'a Walks,
    cases: Vec<(usize, u64)>,
}

impl Round for DetailRound<'_> {
    fn batches(&self) -> Batches<'_> {
        let case =
            |&(place, trials): &(usize, u64)| Arc::new(self.plan.case(place).stopped_at(trials));
        Box::new(self.cases.iter().map(case).flat_map(WalkCase::detail_batches))
    }
}
