//! Doing a unit of many small steps a slice at a time, so that a stop loses little of it.
//!
//! Where the slices are cut depends on the clock. It changes nothing else, because a unit's result
//! is a sum over its steps.
//!
//! A *step* is the smallest part of a unit after which it can be saved, and a *slice* is some
//! consecutive steps.

use std::ops::{Range, RangeInclusive};
use std::time::{Duration, Instant};

use knightlab_base::Result;

use crate::{Stored, Work};

/// The most work that is lost if the process is killed, apart from the slice under way.
pub const CHECKPOINT_EVERY: Duration = Duration::from_secs(1);

/// Slices grow until they take this long, which leaves room for steps that turn out slower.
const SLICE_TIME: Duration = Duration::from_millis(200);

/// A unit's steps as a rectangle, such as a row for each trial and a column for each input. The
/// steps are made row by row.
#[derive(Clone, Debug)]
pub struct Grid {
    pub rows: u64,
    pub columns: usize,
    /// How many steps a slice may have. The first slice has the least, which must surely be brief.
    pub at_once: RangeInclusive<u64>,
}

/// Some whole rows of a grid, or a part of one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slice {
    pub rows: Range<u64>,
    pub columns: Range<usize>,
}

impl Slice {
    fn steps(&self) -> u64 {
        (self.rows.end - self.rows.start) * self.columns.len() as u64
    }
}

impl Grid {
    pub(crate) fn steps(&self) -> u64 {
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

    /// Makes the steps that `work` asks for, and adds each slice of them to `sum`, which holds the
    /// earlier steps. `add` must change nothing if it fails.
    pub(crate) fn add_up<T: Stored>(
        &self,
        work: &Work<'_, T>,
        sum: &mut T,
        mut add: impl FnMut(&mut T, Slice) -> Result<()>,
    ) -> Result<()> {
        let end = work.steps.end;
        let mut steps_done = work.steps.start;
        let mut steps_saved = steps_done;
        let mut saved_at = Instant::now();
        let mut size = *self.at_once.start();
        let mut slice_began = saved_at;
        while steps_done < end {
            let slice = self.slice(steps_done..end.min(steps_done.saturating_add(size)));
            let slice_steps = slice.steps();
            let outcome = work.stop.check().and_then(|()| add(sum, slice));
            if outcome.is_ok() {
                steps_done += slice_steps;
            }

            // The caller saves the finished sum, so a checkpoint is needed only before the end.
            let now = Instant::now();
            let has_unsaved_steps = steps_saved < steps_done && steps_done < end;
            let is_due = outcome.is_err() || now - saved_at > CHECKPOINT_EVERY;
            if has_unsaved_steps && is_due {
                work.save(steps_done, sum)?;
                steps_saved = steps_done;
                saved_at = now;
            }
            outcome?;

            size = self.next_size(size, slice_steps, now - slice_began);
            slice_began = now;
        }
        Ok(())
    }

    /// The number of steps to ask for in the next slice. The last slice was asked for `asked_steps`
    /// steps, really had `made` steps, and `took` this long.
    fn next_size(&self, asked_steps: u64, made: u64, took: Duration) -> u64 {
        let size = if took < SLICE_TIME / 2 {
            asked_steps.max(2 * made)
        } else if took > 2 * SLICE_TIME {
            made / 2
        } else {
            asked_steps
        };
        size.clamp(*self.at_once.start(), *self.at_once.end())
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

    /// The row and column of each step, in the order in which they were made.
    type MadeSteps = Vec<(u64, usize)>;

    fn steps_of(slice: &Slice) -> MadeSteps {
        let steps_of_row = |row| slice.columns.clone().map(move |column| (row, column));
        slice.rows.clone().flat_map(steps_of_row).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(32))]

        #[test]
        fn a_unit_that_is_stopped_again_and_again_makes_each_step_once(
            rows in 1..6u64,
            columns in 1..7usize,
            least_slice in 1..9u64,
            growth in 0..9u64,
            slices_per_run in 1..4,
            is_extensible: bool,
        ) {
            let made = Mutex::new(Vec::new());
            let slices_left = Mutex::new(0);
            let add = |sum: &mut MadeSteps, slice: Slice, _: &Stop| {
                let mut left = slices_left.lock().unwrap();
                if *left == 0 {
                    return Err(Error::stopped());
                }
                *left -= 1;
                sum.extend(steps_of(&slice));
                made.lock().unwrap().extend(steps_of(&slice));
                Ok(())
            };
            let unit = || {
                let grid = Grid { rows, columns, at_once: least_slice..=least_slice + growth };
                let unit = Unit::sliced("grid".into(), 1.0, grid, Vec::new, add);
                if is_extensible { unit.extent(rows) } else { unit }
            };
            let units = || Box::new(std::iter::once(unit().into_any()));

            let folder = tempfile::tempdir().unwrap();
            let journal = Journal::open(Journal::path(folder.path(), None)).unwrap();
            let resources = Resources { threads: 1, memory: 0 };
            let stop = Stop::default();
            let mut seconds_left = f64::INFINITY;
            let sum = loop {
                let results = Results::load(folder.path(), "test").unwrap();
                if let Some(sum) = results.get(&unit()).unwrap() {
                    break sum;
                }
                let survey = Survey::new(Outline::of_units(units()), &results);
                prop_assert!(survey.seconds_left < seconds_left, "each run saves some work");
                seconds_left = survey.seconds_left;

                *slices_left.lock().unwrap() = slices_per_run;
                let run = crate::execute(units(), &results, &journal, resources, &stop, &());
                prop_assert!(run.outcome.is_ok() || run.outcome == Err(Error::stopped()));
            };
            prop_assert_eq!(&sum, &steps_of(&Slice { rows: 0..rows, columns: 0..columns }));
            prop_assert_eq!(&sum, &*made.lock().unwrap());
        }
    }
}
