//! What is done of a plan, and what is left.

use knightlab_base::{Error, Result, text};
use rustc_hash::FxHashMap;

use super::outline::Entry;
use super::{Label, Outline, Precision, Results};

/// Times are estimates for one thread, in seconds.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    pub units: u64,
    pub units_left: u64,
    pub seconds: f64,
    pub seconds_left: f64,
    /// What the work that is done really took, added over the threads.
    pub seconds_spent: f64,
    /// Of the amounts. Whether any unit is left is always known, and if none is, all are exact.
    pub precision: Precision,
    /// If more work may follow, the round that these amounts end with.
    pub open_round: Option<usize>,
    /// The unfinished unit that needs most memory.
    hungriest: Option<Label>,
}

impl Survey {
    pub fn new(outline: Outline<'_>, results: &Results) -> Survey {
        let mut survey = Survey::default();
        let mut units = 0.0;
        let mut units_left = 0.0;
        survey.open_round = outline.open_round;
        let precision = outline.visit(results, |Entry { unit, progress, count, weight }| {
            let label = unit.label;
            let done = progress.map(|progress| progress.steps);
            survey.seconds_spent += progress.map_or(0.0, |progress| progress.location.seconds());
            units += count;
            survey.seconds += weight * label.seconds;
            if done == Some(label.steps) {
                return;
            }
            units_left += count;
            survey.seconds_left += weight * (label.seconds - label.seconds_for(done.unwrap_or(0)));
            if label.memory > survey.memory() {
                survey.hungriest = Some(label);
            }
        });
        let [units, units_left] = [units, units_left].map(|count: f64| count.round() as u64);
        Survey { units, units_left, precision, ..survey }
    }

    /// The most memory that one unit needs.
    pub fn memory(&self) -> u64 {
        self.hungriest.as_ref().map_or(0, |label| label.memory)
    }

    /// Whether any of the work is in the journal.
    pub fn is_begun(&self) -> bool {
        self.units_left < self.units || self.seconds_left < self.seconds
    }

    /// The share of the work that is done, in whole percent; 100 only when all is.
    pub fn percent_done(&self) -> u32 {
        match self.units_left {
            0 => 100,
            _ => ((100.0 * (1.0 - self.seconds_left / self.seconds)) as u32).min(99),
        }
    }

    /// What to say before an amount of work that is done.
    pub fn hedge(&self) -> &'static str {
        match self.precision {
            Precision::Exact => "",
            Precision::AtLeastDone => "at least ",
            Precision::Estimated => "about ",
        }
    }

    /// The share of the work that is done, for a sentence: "at least 12% of the work".
    pub fn share_done(&self) -> String {
        format!("{}{}% of {}", self.hedge(), self.percent_done(), self.scope())
    }

    /// What its amounts are of.
    pub fn scope(&self) -> String {
        self.open_round.map_or("the work".into(), |round| format!("the work up to round {round}"))
    }

    /// Refuses work that would not fit in `memory` bytes even on one thread.
    pub fn require_memory(&self, memory: u64) -> Result<()> {
        match &self.hungriest {
            Some(label) if label.memory > memory => Err(Error::new(format!(
                "`{}` needs about {} of memory, and {} may be used",
                text::excerpt(&label.key),
                text::size(label.memory),
                text::size(memory)
            ))
            .fix(
                "leave out the largest boards, or allow more with --memory if the machine has it",
            )),
            _ => Ok(()),
        }
    }
}

/// The subjects of some units, in their order.
pub struct Subjects {
    pub done: Vec<String>,
    pub left: Vec<String>,
}

impl Subjects {
    pub fn new(outline: Outline<'_>, results: &Results) -> Subjects {
        let mut states: FxHashMap<String, (usize, bool)> = FxHashMap::default();
        outline.visit(results, |Entry { unit, progress, .. }| {
            let is_done = progress.is_some_and(|progress| progress.steps == unit.label.steps);
            if let Some(subject) = unit.label.subject {
                let place = states.len();
                states.entry(subject).or_insert((place, true)).1 &= is_done;
            }
        });
        let mut states: Vec<_> = states.into_iter().collect();
        states.sort_unstable_by_key(|&(_, (place, _))| place);
        let mut subjects = Subjects { done: Vec::new(), left: Vec::new() };
        for (subject, (_, is_done)) in states {
            if is_done { &mut subjects.done } else { &mut subjects.left }.push(subject);
        }
        subjects
    }
}
