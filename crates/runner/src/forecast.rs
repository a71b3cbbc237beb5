//! How long the work that is left will take.
//!
//! A unit's own estimate is the same on every machine, and blind to what only walking shows: that
//! walks die early, or that a rescue or a formula is slow. So units are put into classes that should
//! be alike, and each class's estimates are multiplied by a measured pace.

use std::collections::BTreeMap;

use super::outline::Entry;
use super::{Label, Outline, Results};

/// Units of one method whose steps are estimated to cost the same, to within a factor of four.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Class {
    pub size: i32,
    method: String,
}

impl Class {
    pub fn of(label: &Label) -> Class {
        let size = label.seconds_for(1).log(4.0).floor() as i32;
        Class { size, method: label.method.clone() }
    }
}

/// Times are for one thread, in seconds.
#[derive(Default)]
struct Account {
    /// The estimate of the work that is left, and of its longest unit that cannot use several threads.
    left: f64,
    longest: f64,
    /// The estimate of the work that has been timed, and what that really takes.
    timed: f64,
    took: f64,
    /// The least that the pace can be, as shown by work that had to be cut short.
    least_pace: f64,
}

impl Account {
    fn pace(&self) -> Option<f64> {
        (self.timed > 0.0).then(|| self.took / self.timed)
    }
}

/// The work that is left, and the pace of each class of it.
#[derive(Default)]
pub struct Forecast {
    accounts: BTreeMap<Class, Account>,
}

impl Forecast {
    /// At the pace of the work that is in the journal.
    pub fn from_journal(outline: Outline<'_>, results: &Results) -> Forecast {
        let mut forecast = Forecast::default();
        outline.visit(results, |Entry { unit, progress, weight, .. }| {
            let label = &unit.label;
            let done = progress.map_or(0, |progress| progress.steps);
            forecast.add_work(label, done, weight);
            if let Some(progress) = progress {
                forecast.add_timing(
                    Class::of(label),
                    label.seconds_for(done),
                    progress.location.seconds(),
                );
            }
        });
        forecast
    }

    /// Takes in a unit of which some steps are `done`, and which counts `weight` times.
    pub(super) fn add_work(&mut self, label: &Label, done: u64, weight: f64) {
        let account = self.accounts.entry(Class::of(label)).or_default();
        let left = label.seconds_for(label.steps - done);
        account.left += weight * left;
        if !label.alone {
            account.longest = account.longest.max(left);
        }
    }

    pub(super) fn add_timing(&mut self, class: Class, estimate: f64, took: f64) {
        let account = self.accounts.entry(class).or_default();
        account.timed += estimate;
        account.took += took;
    }

    pub(super) fn add_least_pace(&mut self, class: Class, pace: f64) {
        let account = self.accounts.entry(class).or_default();
        account.least_pace = account.least_pace.max(pace);
    }

    /// The pace of a class, or else of the timed class of its method that is nearest in size.
    fn nearest_pace(&self, class: &Class) -> Option<f64> {
        let timed = self.accounts.iter().filter(|(other, _)| other.method == class.method);
        let timed = timed.filter_map(|(other, account)| Some((other.size, account.pace()?)));
        timed.min_by_key(|(size, _)| size.abs_diff(class.size)).map(|(_, pace)| pace)
    }

    /// The seconds that work of this class takes for each that is estimated.
    pub(super) fn pace(&self, class: &Class) -> f64 {
        let account = self.accounts.get(class);
        let least = account.map_or(0.0, |account| account.least_pace);
        let own = account.and_then(Account::pace);
        own.or_else(|| self.nearest_pace(class)).unwrap_or(1.0).max(least)
    }

    /// What a whole unit should take on one thread.
    pub fn seconds(&self, label: &Label) -> f64 {
        label.seconds * self.pace(&Class::of(label))
    }

    /// The time on the clock that is left.
    pub fn clock_seconds(&self, threads: usize) -> f64 {
        let mut all = 0.0;
        let mut longest = 0.0f64;
        for (class, account) in &self.accounts {
            let pace = self.pace(class);
            all += pace * account.left;
            longest = longest.max(pace * account.longest);
        }
        longest.max(all / threads as f64)
    }

    /// Whether much of that time is of work that has not been timed, or some is of a method that
    /// has not been timed at all, and may be any amount slower than its estimate.
    pub fn is_guess(&self) -> bool {
        let mut timed = 0.0;
        let mut guessed = 0.0;
        for (class, account) in self.accounts.iter().filter(|(_, account)| account.left > 0.0) {
            match account.pace() {
                Some(pace) => timed += pace * account.left,
                None if self.nearest_pace(class).is_none() => return true,
                None => guessed += self.pace(class) * account.left,
            }
        }
        guessed > timed / 2.0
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
        for label in &[&quick, &quick, &slow] {
            forecast.add_work(label, 0, 1.0);
        }
        forecast.add_timing(Class::of(&quick), 4.0, 1.0);
        assert!(forecast.is_guess());
        forecast.add_timing(Class::of(&slow), 0.5, 10.0);
        assert_eq!([1, 2, 8].map(|threads| forecast.clock_seconds(threads)), [7.0, 3.5, 2.5]);
        assert!(!forecast.is_guess());
        forecast.add_work(&large, 0, 1.0);
        assert_eq!((forecast.clock_seconds(1), forecast.is_guess()), (2007.0, true));
        forecast.add_least_pace(Class::of(&large), 30.0);
        assert_eq!(forecast.seconds(&large), 3000.0);
    }
}
