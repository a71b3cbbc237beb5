//! How long the work that is left will take.
//!
//! A unit's own estimate is the same on every machine, and cannot know what only computing shows,
//! such as that its trials end early. So units are put into classes that should be alike, and the
//! estimates of each class are multiplied by its *pace*: the real seconds that were measured for
//! each estimated second.

use std::collections::BTreeMap;

use super::outline::OutlinedUnit;
use crate::{Label, Outline, Results};

/// Units of one method whose steps are estimated to cost the same, to within a factor of four.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PaceClass {
    /// The logarithm to base 4 of a step's estimated seconds, rounded down.
    pub size: i32,
    method: String,
}

impl PaceClass {
    pub fn of(label: &Label) -> PaceClass {
        let size = label.seconds_for(1).log(4.0).floor() as i32;
        PaceClass { size, method: label.method.clone() }
    }
}

/// What is known of the work of one class. Times are in seconds on one thread.
#[derive(Default)]
struct ClassTimes {
    /// The estimate of the work that is left.
    seconds_left: f64,
    /// The estimate of what is left of the longest unit that cannot use several threads.
    longest_seconds_left: f64,
    /// The estimate of the work that has been timed.
    timed_estimate: f64,
    /// What the work that has been timed really takes.
    measured_seconds: f64,
    /// The least that the pace can be, as shown by work that had to be cut short.
    least_pace: f64,
}

impl ClassTimes {
    fn pace(&self) -> Option<f64> {
        (self.timed_estimate > 0.0).then(|| self.measured_seconds / self.timed_estimate)
    }
}

/// The work that is left, and the pace of each class of it.
#[derive(Default)]
pub struct Forecast {
    classes: BTreeMap<PaceClass, ClassTimes>,
}

impl Forecast {
    /// A forecast at the pace of the work that is in the journal.
    pub fn from_journal(outline: Outline<'_>, results: &Results) -> Forecast {
        let mut forecast = Forecast::default();
        outline.visit(results, |OutlinedUnit { unit, progress, weight, .. }| {
            let label = &unit.label;
            let steps_done = progress.map_or(0, |progress| progress.steps);
            forecast.add_work(label, steps_done, weight);
            if let Some(progress) = progress {
                forecast.add_timing(
                    PaceClass::of(label),
                    label.seconds_for(steps_done),
                    progress.location.seconds(),
                );
            }
        });
        forecast
    }

    /// Adds a unit that has made `steps_done` steps, and whose work counts `weight` times.
    pub(crate) fn add_work(&mut self, label: &Label, steps_done: u64, weight: f64) {
        let times = self.classes.entry(PaceClass::of(label)).or_default();
        let seconds_left = label.seconds_for(label.steps - steps_done);
        times.seconds_left += weight * seconds_left;
        if !label.alone {
            times.longest_seconds_left = times.longest_seconds_left.max(seconds_left);
        }
    }

    /// Records that work with this `estimate` really took `measured_seconds`.
    pub(crate) fn add_timing(&mut self, class: PaceClass, estimate: f64, measured_seconds: f64) {
        let times = self.classes.entry(class).or_default();
        times.timed_estimate += estimate;
        times.measured_seconds += measured_seconds;
    }

    /// Records that a class is at least this slow.
    pub(crate) fn add_least_pace(&mut self, class: PaceClass, pace: f64) {
        let times = self.classes.entry(class).or_default();
        times.least_pace = times.least_pace.max(pace);
    }

    /// The pace of a class, or else of the timed class of its method that is nearest in size.
    fn nearest_pace(&self, class: &PaceClass) -> Option<f64> {
        let (_, nearest) = self
            .classes
            .iter()
            .filter(|(other, times)| other.method == class.method && times.pace().is_some())
            .min_by_key(|(other, _)| other.size.abs_diff(class.size))?;
        nearest.pace()
    }

    /// The seconds that work of this class takes for each that is estimated.
    pub(crate) fn pace(&self, class: &PaceClass) -> f64 {
        let times = self.classes.get(class);
        let least = times.map_or(0.0, |times| times.least_pace);
        let measured_pace = times.and_then(ClassTimes::pace).or_else(|| self.nearest_pace(class));
        measured_pace.unwrap_or(1.0).max(least)
    }

    /// What a whole unit should take on one thread.
    pub fn seconds(&self, label: &Label) -> f64 {
        label.seconds * self.pace(&PaceClass::of(label))
    }

    /// The real time that the rest of the work should take on so many threads.
    pub fn clock_seconds(&self, threads: usize) -> f64 {
        let mut total_seconds = 0.0;
        let mut longest_seconds_left = 0.0f64;
        for (class, times) in &self.classes {
            let pace = self.pace(class);
            total_seconds += pace * times.seconds_left;
            longest_seconds_left = longest_seconds_left.max(pace * times.longest_seconds_left);
        }
        longest_seconds_left.max(total_seconds / threads as f64)
    }

    /// Whether the forecast is unreliable. It is if over a third of its time comes from classes
    /// that were not timed, or if a method was not timed at all, and so may be any amount slower
    /// than its estimate.
    pub fn is_guess(&self) -> bool {
        let mut timed_seconds = 0.0;
        let mut guessed_seconds = 0.0;
        for (class, times) in self.classes.iter().filter(|(_, times)| times.seconds_left > 0.0) {
            match times.pace() {
                Some(pace) => timed_seconds += pace * times.seconds_left,
                None if self.nearest_pace(class).is_none() => return true,
                None => guessed_seconds += self.pace(class) * times.seconds_left,
            }
        }
        guessed_seconds > timed_seconds / 2.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Unit;

    fn label(method: &str, seconds: f64) -> Label {
        Unit::new(String::new(), seconds, |_| Ok(())).by(method.into()).into_any().label
    }

    #[test]
    fn each_class_goes_at_its_own_pace_and_an_untimed_one_makes_a_guess() {
        let quick = label("a", 10.0);
        let slow = label("b", 0.1);
        let large = label("b", 100.0);
        let mut forecast = Forecast::default();
        for label in [&quick, &quick, &slow] {
            forecast.add_work(label, 0, 1.0);
        }
        forecast.add_timing(PaceClass::of(&quick), 4.0, 1.0);
        assert!(forecast.is_guess());
        forecast.add_timing(PaceClass::of(&slow), 0.5, 10.0);
        // The two quick units take 2.5 s each, and the slow one takes 2 s.
        assert_eq!([1, 2, 8].map(|threads| forecast.clock_seconds(threads)), [7.0, 3.5, 2.5]);
        assert!(!forecast.is_guess());
        // The large unit borrows the pace of 20 from the other class of its method.
        forecast.add_work(&large, 0, 1.0);
        assert_eq!((forecast.clock_seconds(1), forecast.is_guess()), (2007.0, true));
        forecast.add_least_pace(PaceClass::of(&large), 30.0);
        assert_eq!(forecast.seconds(&large), 3000.0);
    }
}
