//! Doing a unit of many small steps a slice at a time, so that a stop loses little of it.
//!
//! Where the slices are cut depends on the clock. It changes nothing else, because a unit's result
//! is a sum over its steps.

use std::ops::{Range, RangeInclusive};
use std::time::{Duration, Instant};

use knightlab_base::Result;

use super::{Stored, Work};

/// The most work that a kill undoes, beside the slice under way.
const CHECKPOINT_EVERY: Duration = Duration::from_secs(1);

/// Slices grow until they take this long, which leaves room for steps that turn out slower.
const SLICE_TIME: Duration = Duration::from_millis(200);

/// A unit's steps, such as the walks of some trials from some starts. They are made row by row.
#[derive(Clone, Debug)]
pub struct Grid {
    pub rows: u64,
    pub columns: usize,
    /// The steps in a slice: from a number that is surely brief, to the most that it may grow to.
    pub at_once: RangeInclusive<u64>,
}

/// Some whole rows of a grid, or a part of one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slice {
    pub rows: Range<u64>,
    pub columns: Range<usize>,
}

impl Grid {
    pub(super) fn steps(&self) -> u64 {
        self.rows * self.columns as u64
    }

    /// The largest slice that begins with the first of these steps and holds no others.
    fn slice(&self, steps: Range<u64>) -> Slice {
        let width = self.columns as u64;
        let count = steps.end - steps.start;
        let row = steps.start / width;
        let column = steps.start % width;
        if column == 0 && count >= width {
            return Slice { rows: row..row + count / width, columns: 0..self.columns };
        }
        Slice { rows: row..row + 1, columns: column as usize..width.min(column + count) as usize }
    }

    /// Adds to the `sum` of the steps before `work`'s those of each slice. `add` must change
    /// nothing if it fails.
    pub(super) fn add_up<T: Stored>(
        &self,
        work: &Work<'_, T>,
        sum: &mut T,
        mut add: impl FnMut(&mut T, Slice) -> Result<()>,
    ) -> Result<()> {
        let Range { start: mut done, end } = work.steps;
        let mut saved = done;
        let mut saved_at = Instant::now();
        let mut size = *self.at_once.start();
        let mut began = saved_at;
        while done < end {
            let slice = self.slice(done..end.min(done.saturating_add(size)));
            let count = (slice.rows.end - slice.rows.start) * slice.columns.len() as u64;
            let added = work.stop.check().and_then(|()| add(sum, slice));
            done += if added.is_ok() { count } else { 0 };
            let now = Instant::now();
            if (saved + 1..end).contains(&done)
                && (added.is_err() || now - saved_at > CHECKPOINT_EVERY)
            {
                work.save(done, sum)?;
                saved = done;
                saved_at = now;
            }
            added?;
            size = match now - began {
                time if time < SLICE_TIME / 2 => size.max(2 * count),
                time if time > 2 * SLICE_TIME => count / 2,
                _ => size,
            };
            size = size.clamp(*self.at_once.start(), *self.at_once.end());
            began = now;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use knightlab_base::Error;
    use knightlab_base::stop::Stop;
    use proptest::prelude::*;

    use super::*;
    use crate::{Journal, Outline, Resources, Results, Survey, Unit};

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(32))]

        #[test]
        fn a_unit_that_is_stopped_again_and_again_makes_each_step_once(
            (rows, columns, least, most) in (1..6u64, 1..7usize, 1..9u64, 0..9u64),
            (slices_a_run, is_extensible) in (1..4, any::<bool>()),
        ) {
            let (made, slices_left) = (Mutex::new(Vec::new()), Mutex::new(0));
            let unit = || {
                let add = |sum: &mut Vec<(u64, usize)>, slice: Slice, _: &Stop| {
                    let mut left = slices_left.lock().unwrap();
                    *left -= 1;
                    if *left < 0 {
                        return Err(Error::stopped());
                    }
                    let row = |row| slice.columns.clone().map(move |column| (row, column));
                    sum.extend(slice.rows.clone().flat_map(row));
                    made.lock().unwrap().extend(slice.rows.clone().flat_map(row));
                    Ok(())
                };
                let grid = Grid { rows, columns, at_once: least..=least + most };
                let unit = Unit::sliced("grid".into(), 1.0, grid, Vec::new, add);
                if is_extensible { unit.extent(rows) } else { unit }
            };
            let units = || Box::new(std::iter::once(unit().into_any()));
            let folder = tempfile::tempdir().unwrap();
            let journal = Journal::open(Journal::path(folder.path(), None)).unwrap();
            let mut seconds_left = f64::INFINITY;
            let sum = loop {
                let results = Results::load(folder.path(), "test").unwrap();
                if let Some(sum) = results.get(&unit()).unwrap() {
                    break sum;
                }
                let before = std::mem::replace(&mut seconds_left, Survey::new(Outline::of_units(units()), &results).seconds_left);
                prop_assert!(seconds_left < before);
                *slices_left.lock().unwrap() = slices_a_run;
                let (resources, stop) = (Resources { threads: 1, memory: 0 }, Stop::default());
                let outcome = crate::execute(units(), &results, &journal, resources, &stop, &()).outcome;
                prop_assert!(outcome.is_ok() || outcome == Err(Error::stopped()));
            };
            let all = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
            prop_assert_eq!(&sum, &Vec::from_iter(all));
            prop_assert_eq!(&sum, &*made.lock().unwrap());
        }
    }
}
