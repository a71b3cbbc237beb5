//! Looking over a plan in a time that grows with its batches and its journal, but not with its
//! units.
//!
//! Work is done in order, so the journal's records belong to the front of each batch. After many
//! units without a record, one such unit is made to stand for the rest of its batch. A batch that
//! may be finished is never cut short in this way. So it is always known whether work is left, on
//! which subjects, and how much memory it needs. Only the amount that is done may come out too low.
//!
//! A [*batch*](Batch) is a sequence of like units, and a unit's [*subject*](Label::subject) is the
//! part of the experiment that it belongs to. To *deal* a unit is to assign it to a [`Shard`].

use crate::journal::results::SavedProgress;
use crate::schedule::shard::Dealer;
use crate::{AnyUnit, Batch, Batches, Label, Results, Shard, Units};

/// The number of units that can be made in a moment. A plan with no more is always seen whole.
pub const FEW_UNITS: u64 = 1 << 15;

/// Threads and shards leave gaps among the finished units of a batch. For every so many units with
/// a record, one without is taken as a gap, and not as the end of the finished work.
const RECORDS_PER_GAP: u64 = 8;

/// The work of a plan, or of one shard of it.
pub struct Outline<'a> {
    batches: Batches<'a>,
    shard: Option<Shard>,
    /// The number of the last [round](crate::Round) in the outline, if other rounds may follow.
    pub(crate) open_round: Option<usize>,
}

/// A unit that an outline shows. It may stand for others too.
pub(crate) struct OutlinedUnit<'a, 'r> {
    pub unit: AnyUnit<'a>,
    pub progress: Option<SavedProgress<'r>>,
    /// The number of units that it stands for, itself included.
    pub count: f64,
    /// The work of all those units, as a multiple of its own.
    pub weight: f64,
}

/// How far the totals over an outline's units can be trusted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    #[default]
    Exact,
    /// The journal has records that were not matched, which may be of units that were skipped.
    AtLeastDone,
    /// A shard's units are known only by dealing all of them, so the shard was given an even share
    /// of those that were skipped.
    Estimated,
}

impl<'a> Outline<'a> {
    /// The outline of all the `batches`, or of one `shard`'s part of them.
    pub fn new(batches: Batches<'a>, shard: Option<Shard>) -> Outline<'a> {
        Outline { batches, shard: shard.filter(|shard| shard.count > 1), open_round: None }
    }

    pub(crate) fn in_round(self, open_round: Option<usize>) -> Outline<'a> {
        Outline { open_round, ..self }
    }

    /// An outline that shows every one of these units.
    pub fn of_units(units: Units<'a>) -> Outline<'a> {
        Outline::new(Batch::singles(units), None)
    }

    /// Shows `visitor` the units in order, each with its progress in `results`.
    pub(crate) fn visit<'r>(
        self,
        results: &'r Results,
        mut visitor: impl FnMut(OutlinedUnit<'a, 'r>),
    ) -> Precision {
        let mut pass = OutlinePass {
            results,
            dealing: self.shard.map(|shard| (Dealer::new(shard.count), shard)),
            share: 1.0,
            is_record_matched: vec![false; results.record_count()],
            spare_units: FEW_UNITS,
            has_skipped: false,
        };
        for batch in self.batches {
            pass.visit_batch(batch, &mut visitor);
        }

        if !pass.has_skipped {
            Precision::Exact
        } else if self.shard.is_some() {
            Precision::Estimated
        } else if pass.is_record_matched.contains(&false) {
            Precision::AtLeastDone
        } else {
            Precision::Exact
        }
    }
}

/// The state of one [`Outline::visit`].
struct OutlinePass<'r> {
    results: &'r Results,
    /// The shard that is outlined, with its dealer. Dealing ends once any unit has been skipped.
    dealing: Option<(Dealer, Shard)>,
    /// What each unit counts for. It is 1, or the shard's even share once dealing has ended.
    share: f64,
    /// For each record of the results, whether its unit has been seen.
    is_record_matched: Vec<bool>,
    /// How many more units without a record may be made before any is skipped.
    spare_units: u64,
    has_skipped: bool,
}

impl<'r> OutlinePass<'r> {
    fn visit_batch<'a>(
        &mut self,
        batch: Batch<'a>,
        visitor: &mut impl FnMut(OutlinedUnit<'a, 'r>),
    ) {
        let mut later_units = batch.count;
        let mut later_steps = batch.steps;
        let mut count_with_record = 0;
        let mut count_without_record = 0;
        for unit in batch.units {
            later_units -= 1;
            later_steps -= unit.label.steps;
            if self.deals_to_another_shard(&unit.label) {
                self.spare_units = self.spare_units.saturating_sub(1);
                continue;
            }

            let progress = self.results.progress(&unit.label);
            if progress.is_some() {
                count_with_record += 1;
                for index in self.results.record_indices(&unit.label) {
                    self.is_record_matched[index] = true;
                }
            } else {
                count_without_record += 1;
                self.spare_units = self.spare_units.saturating_sub(1);
            }

            let mut outlined =
                OutlinedUnit { unit, progress, count: self.share, weight: self.share };
            let is_past_records =
                progress.is_none() && count_without_record > count_with_record / RECORDS_PER_GAP;
            if self.spare_units == 0 && later_units > 0 && is_past_records {
                self.begin_skipping();
                outlined.count += self.share * later_units as f64;
                outlined.weight +=
                    self.share * later_steps as f64 / outlined.unit.label.steps as f64;
                visitor(outlined);
                return;
            }
            visitor(outlined);
        }
    }

    /// Deals the next unit, and says whether it goes to a shard other than the outlined one.
    fn deals_to_another_shard(&mut self, label: &Label) -> bool {
        match &mut self.dealing {
            Some((dealer, shard)) => dealer.deal(label) != shard.index,
            None => false,
        }
    }

    fn begin_skipping(&mut self) {
        self.has_skipped = true;
        if let Some((_, shard)) = self.dealing.take() {
            self.share = 1.0 / f64::from(shard.count);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use knightlab_base::stop::Stop;

    use super::*;
    use crate::{Forecast, Journal, Resources, Subjects, Survey, Unit};

    const HUGE_COUNT: u64 = 1 << 40;

    /// Units of two seconds, which need as many bytes as the number of their batch.
    fn units(batch: u64, indices: Range<u64>) -> Units<'static> {
        Box::new(indices.map(move |index| {
            assert!(index < 2 * FEW_UNITS, "too many units are made");
            let unit = Unit::new(format!("{batch} {index}"), 2.0, |_| Ok(()));
            unit.memory(batch).about(batch).into_any()
        }))
    }

    fn outline(counts: &'static [u64], shard: Option<Shard>) -> Outline<'static> {
        let batch = |(batch, &count)| Batch::new(count, count, units(batch, 0..count));
        Outline::new(Box::new((0..).zip(counts).map(batch)), shard)
    }

    /// The results of these units, each given as a batch and the indices of some units in it.
    fn journal_of(done: &[(u64, Range<u64>)]) -> Results {
        let folder = tempfile::tempdir().unwrap();
        let journal = Journal::open(Journal::path(folder.path(), None)).unwrap();
        let lists: Vec<_> =
            done.iter().map(|(batch, indices)| units(*batch, indices.clone())).collect();
        let units = Box::new(lists.into_iter().flatten());
        let no_results = Results::empty("test");
        let resources = Resources { threads: 1, memory: 9 };
        let stop = Stop::default();
        crate::execute(units, &no_results, &journal, resources, &stop, &()).outcome.unwrap();
        Results::load(folder.path(), "test").unwrap()
    }

    #[test]
    fn huge_batches_are_counted_exactly_with_the_work_at_their_fronts() {
        let results = journal_of(&[(0, 5..9), (1, 0..16), (1, 18..20), (3, 0..3)]);
        let outline = || outline(&[HUGE_COUNT, HUGE_COUNT, HUGE_COUNT, 3], None);
        let survey = Survey::new(outline(), &results);
        // 4 + 16 + 2 units are done in the huge batches, and the small batch is finished.
        let left = 3 * HUGE_COUNT - 22;
        assert_eq!((survey.units, survey.units_left), (3 * HUGE_COUNT + 3, left));
        assert_eq!((survey.seconds_left, survey.memory()), (2.0 * left as f64, 2));
        assert_eq!(survey.precision, Precision::Exact);
        let Subjects { done, left } = Subjects::new(outline(), &results);
        assert_eq!((done.concat(), left.concat()), ("3".into(), "012".into()));
        let forecast = Forecast::from_journal(outline(), &Results::empty("test"));
        assert_eq!(forecast.clock_seconds(1), survey.seconds);
    }

    #[test]
    fn a_record_far_ahead_is_missed_only_in_a_large_plan_and_that_is_told() {
        let results = journal_of(&[(1, 0..2), (1, 900..901)]);
        let done = |counts| {
            let survey = Survey::new(outline(counts, None), &results);
            (survey.units - survey.units_left, survey.precision)
        };
        assert_eq!(done(&[1000, 1000]), (3, Precision::Exact));
        assert_eq!(done(&[HUGE_COUNT, 1000]), (2, Precision::AtLeastDone));
    }

    #[test]
    fn a_shard_of_a_large_plan_is_estimated_but_known_to_have_work() {
        let survey = |counts, index, count| {
            let outline = outline(counts, Some(Shard { index, count }));
            let survey = Survey::new(outline, &Results::empty("test"));
            (survey.units_left, survey.memory(), survey.precision)
        };
        assert_eq!(survey(&[8, 1], 0, 4), (3, 1, Precision::Exact));
        assert_eq!(survey(&[8, 1], 1, 4), (2, 0, Precision::Exact));
        assert_eq!(
            survey(&[HUGE_COUNT, HUGE_COUNT], 3, 4),
            (HUGE_COUNT / 2, 1, Precision::Estimated)
        );
        assert_eq!(survey(&[40_000], 40_000, 40_001), (0, 0, Precision::Exact));
        assert_eq!(survey(&[40_002], 40_000, 40_001), (1, 0, Precision::Estimated));
    }
}
