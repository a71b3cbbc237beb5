//! Trials that go on until a target is met. Each round adds a tier to every case that has not stopped.
//!
//! A *case* is one heuristic on one board. A *tier* is a range of trials, made from every start.

use std::ops::Range;
use std::sync::Arc;

use knightlab_base::stats::Target;
use knightlab_base::{Result, named_enum};
use knightlab_runner::{Batches, Results, Round, Steering};

use super::sums::CaseSums;
use super::{CaseIndex, WalkCase, Walks};

named_enum! {
    /// Why the trials of a case ended, as the column `stopped_by` says.
    pub(super) enum TrialsEnding {
        Target = "target",
        /// The case has made the most trials that are allowed, or further ones could tell nothing.
        Max = "max",
    }
}

/// A case that has made all its walks. It has the number of trials that it ended with.
pub(super) struct FinishedCase<'a> {
    pub case: Arc<WalkCase<'a>>,
    /// This is `None` if the number of trials was fixed.
    pub ending: Option<TrialsEnding>,
}

impl Walks {
    /// The case at this index, if the `results` hold all of it.
    pub(super) fn finished_case(
        &self,
        case_index: CaseIndex,
        results: &Results,
    ) -> Result<Option<FinishedCase<'_>>> {
        let Some(target) = self.trials.target else {
            let case = Arc::new(self.case(case_index));
            return Ok(case.is_finished(results).then_some(FinishedCase { case, ending: None }));
        };
        for tier in self.case(case_index).tiers() {
            let case = self.case_after(case_index, tier.trials.end);
            if !case.clone().tally_batch(tier.trials.start, || None).finished_in(results) {
                break;
            }
            let ending = self.ending(&case, target, results)?;
            if ending.is_some() {
                // The case's maps of failures and its single walks may still be missing.
                return Ok(case.is_finished(results).then_some(FinishedCase { case, ending }));
            }
        }
        Ok(None)
    }

    /// The case at this index, as it is after this many trials.
    fn case_after(&self, case_index: CaseIndex, trials: u64) -> Arc<WalkCase<'_>> {
        Arc::new(self.case(case_index).stopped_at(trials))
    }

    /// Why a case ends after the trials that it has made, or `None` if it goes on.
    fn ending(
        &self,
        case: &Arc<WalkCase<'_>>,
        target: Target,
        results: &Results,
    ) -> Result<Option<TrialsEnding>> {
        let mut sums = CaseSums::new(case, self.goal);
        case.read_tallies(results, |start, tally| {
            sums.add(start, tally);
            Ok(())
        })?;
        let estimate = sums.successes.estimate(case.design(sums.viable_starts), self.confidence);
        if target.is_met(sums.successes.total(), estimate) {
            return Ok(Some(TrialsEnding::Target));
        }
        let can_learn_more = case.named.heuristic.is_random() && sums.viable_starts > 0;
        if case.trials == self.trials.most || !can_learn_more {
            return Ok(Some(TrialsEnding::Max));
        }
        Ok(None)
    }
}

/// A case and the number of trials that it has been given so far.
struct CaseProgress {
    case_index: CaseIndex,
    trials: u64,
}

/// Chooses the rounds of an experiment whose trials have a target.
pub(super) struct TrialSteering<'a> {
    plan: &'a Walks,
    target: Target,
    running: Vec<CaseProgress>,
    stopped: Vec<CaseProgress>,
}

impl<'a> TrialSteering<'a> {
    pub fn new(plan: &'a Walks, target: Target) -> TrialSteering<'a> {
        let with_starts =
            plan.case_indices().filter(|&case_index| plan.case(case_index).start_count > 0);
        let running =
            with_starts.map(|case_index| CaseProgress { case_index, trials: 0 }).collect();
        TrialSteering { plan, target, running, stopped: Vec::new() }
    }
}

impl<'a> Steering<'a> for TrialSteering<'a> {
    fn next_round(&mut self, results: &Results) -> Result<Option<Box<dyn Round + 'a>>> {
        let plan = self.plan;
        let mut tiers = Vec::new();
        for CaseProgress { case_index, trials } in std::mem::take(&mut self.running) {
            let so_far = plan.case_after(case_index, trials);
            if trials > 0 && plan.ending(&so_far, self.target, results)?.is_some() {
                self.stopped.push(CaseProgress { case_index, trials });
                continue;
            }
            if let Some(next) =
                plan.case(case_index).tiers().find(|tier| tier.trials.start == trials)
            {
                self.running.push(CaseProgress { case_index, trials: next.trials.end });
                tiers.push((case_index, next.trials));
            }
        }

        if !tiers.is_empty() {
            return Ok(Some(Box::new(TallyRound { plan, tiers })));
        }
        if !self.stopped.is_empty() {
            let cases = std::mem::take(&mut self.stopped);
            return Ok(Some(Box::new(DetailRound { plan, cases })));
        }
        Ok(None)
    }

    fn most_seconds(&self) -> f64 {
        self.plan.cases().map(|case| case.seconds()).sum()
    }
}

/// A round of further trials for the cases that go on.
struct TallyRound<'a> {
    plan: &'a Walks,
    /// Each case, with the trials of its next tier.
    tiers: Vec<(CaseIndex, Range<u64>)>,
}

impl Round for TallyRound<'_> {
    fn batches(&self) -> Batches<'_> {
        Box::new(self.tiers.iter().map(|(case_index, trials)| {
            self.plan.case_after(*case_index, trials.end).tally_batch(trials.start, || None)
        }))
    }
}

/// The last round, which maps failures and lists single walks once each case's trials are known.
struct DetailRound<'a> {
    plan: &'a Walks,
    cases: Vec<CaseProgress>,
}

impl Round for DetailRound<'_> {
    fn batches(&self) -> Batches<'_> {
        let cases =
            self.cases.iter().map(|case| self.plan.case_after(case.case_index, case.trials));
        Box::new(cases.flat_map(WalkCase::detail_batches))
    }
}
