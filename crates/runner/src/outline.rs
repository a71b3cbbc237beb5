//! Looking over a plan in a time that grows with its batches and its journal, but not its units.
//!
//! Work is done in order, so the journal's records belong to the front of each batch. Once it has
//! seen many units without one, the look lets such a unit stand for the rest of its batch. It
//! never passes over a batch that may be finished, so whether work is left, on which subjects and
//! with what need of memory is always known. How much is done may come out too low.

use super::results::Reached;
use super::shard::Dealer;
use super::{AnyUnit, Batch, Batches, Results, Shard, Units};

/// The units that can be made in a moment. A plan with no more is always seen whole.
pub const FEW_UNITS: u64 = 1 << 15;

/// Threads and shards leave gaps, so each this many units with a record excuse one without.
const RECORDS_PER_GAP: u64 = 8;

/// The work of a plan, or of one shard of it.
pub struct Outline<'a> {
    batches: Batches<'a>,
    shard: Option<Shard>,
    /// The round that it ends with, if others may follow.
    pub(super) open_round: Option<usize>,
}

/// A unit, which may stand for others.
pub(super) struct Entry<'a, 'r> {
    pub unit: AnyUnit<'a>,
    pub progress: Option<Reached<'r>>,
    /// How many units it counts for, and how many times its own work.
    pub count: f64,
    pub weight: f64,
}

/// How far the totals of an outline's entries can be trusted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    #[default]
    Exact,
    /// The journal has other records, which may be of units that were passed over.
    AtLeastDone,
    /// A shard's units are known only by dealing all, so it is given an even share of the later.
    Estimated,
}

impl<'a> Outline<'a> {
    pub fn new(batches: Batches<'a>, shard: Option<Shard>) -> Outline<'a> {
        Outline { batches, shard: shard.filter(|shard| shard.count > 1), open_round: None }
    }

    pub(super) fn in_round(self, open_round: Option<usize>) -> Outline<'a> {
        Outline { open_round, ..self }
    }

    /// One that shows each of these units.
    pub fn of_units(units: Units<'a>) -> Outline<'a> {
        Outline::new(Batch::singles(units), None)
    }

    pub(super) fn visit<'r>(
        self,
        results: &'r Results,
        mut take: impl FnMut(Entry<'a, 'r>),
    ) -> Precision {
        let mut dealing = self.shard.map(|shard| (Dealer::new(shard.count), shard));
        let mut is_claimed = vec![false; results.record_count()];
        let mut spare = FEW_UNITS;
        let mut share = 1.0;
        let mut is_whole = true;
        for Batch { mut count, mut steps, units } in self.batches {
            let mut found = 0;
            let mut missed = 0;
            for unit in units {
                let label = &unit.label;
                count -= 1;
                steps -= label.steps;
                if dealing.as_mut().is_some_and(|(dealer, it)| dealer.deal(label) != it.index) {
                    spare = spare.saturating_sub(1);
                    continue;
                }
                let progress = results.progress(label);
                if progress.is_some() {
                    found += 1;
                    for place in results.records(label) {
                        is_claimed[place] = true;
                    }
                } else {
                    missed += 1;
                    spare = spare.saturating_sub(1);
                }
                let mut entry = Entry { unit, progress, count: share, weight: share };
                let is_past_records = progress.is_none() && missed > found / RECORDS_PER_GAP;
                if spare > 0 || count == 0 || !is_past_records {
                    take(entry);
                    continue;
                }
                if let Some((_, shard)) = dealing.take() {
                    share = 1.0 / f64::from(shard.count);
                }
                entry.count += share * count as f64;
                entry.weight += share * steps as f64 / entry.unit.label.steps as f64;
                is_whole = false;
                take(entry);
                break;
            }
        }
        match self.shard {
            Some(_) if !is_whole => Precision::Estimated,
            None if !is_whole && is_claimed.contains(&false) => Precision::AtLeastDone,
            _ => Precision::Exact,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use knightlab_base::stop::Stop;

    use super::*;
    use crate::{Forecast, Journal, Resources, Subjects, Survey, Unit};

    const ENDLESS: u64 = 1 << 40;

    /// Units of two seconds, which need as many bytes as the number of their batch.
    fn units(batch: u64, places: Range<u64>) -> Units<'static> {
        Box::new(places.map(move |place| {
            assert!(place < 2 * FEW_UNITS, "too many units are made");
            let unit = Unit::new(format!("{batch} {place}"), 2.0, |_| Ok(()));
            unit.memory(batch).about(batch).into_any()
        }))
    }

    fn outline(counts: &'static [u64], shard: Option<Shard>) -> Outline<'static> {
        let batch = |(batch, &count)| Batch::new(count, count, units(batch, 0..count));
        Outline::new(Box::new((0..).zip(counts).map(batch)), shard)
    }

    fn journal_of(done: &[(u64, Range<u64>)]) -> Results {
        let folder = tempfile::tempdir().unwrap();
        let journal = Journal::open(Journal::path(folder.path(), None)).unwrap();
        let lists: Vec<_> =
            done.iter().map(|(batch, places)| units(*batch, places.clone())).collect();
        let units = Box::new(lists.into_iter().flatten());
        let nothing = Results::empty("test");
        let resources = Resources { threads: 1, memory: 9 };
        let stop = Stop::default();
        crate::execute(units, &nothing, &journal, resources, &stop, &()).outcome.unwrap();
        Results::load(folder.path(), "test").unwrap()
    }

    #[test]
    fn endless_batches_are_counted_exactly_with_the_work_at_their_fronts() {
        let results = journal_of(&[(0, 5..9), (1, 0..16), (1, 18..20), (3, 0..3)]);
        let outline = || outline(&[ENDLESS, ENDLESS, ENDLESS, 3], None);
        let survey = Survey::new(outline(), &results);
        let left = 3 * ENDLESS - 22;
        assert_eq!((survey.units, survey.units_left), (3 * ENDLESS + 3, left));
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
        assert_eq!(done(&[ENDLESS, 1000]), (2, Precision::AtLeastDone));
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
        assert_eq!(survey(&[ENDLESS, ENDLESS], 3, 4), (ENDLESS / 2, 1, Precision::Estimated));
        assert_eq!(survey(&[40_000], 40_000, 40_001), (0, 0, Precision::Exact));
        assert_eq!(survey(&[40_002], 40_000, 40_001), (1, 0, Precision::Estimated));
    }
}
