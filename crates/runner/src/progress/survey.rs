//! What is done of a plan, and what is left.

use knightlab_base::{Error, Result, text};
use rustc_hash::FxHashMap;

use super::outline::OutlinedUnit;
use crate::{Label, Outline, Precision, Results};

/// The totals of a plan's work. Times are in seconds on one thread, and are estimates unless they
/// are said to be spent.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    pub units: u64,
    pub units_left: u64,
    pub seconds: f64,
    pub seconds_left: f64,
    /// What the work that is done really took, added over the threads.
    pub seconds_spent: f64,
    /// How far the amounts can be trusted. Whether any unit is left is always known, and if none
    /// is, all the amounts are exact.
    pub precision: Precision,
    /// If more work may follow, the round that these amounts end with.
    pub open_round: Option<usize>,
    /// The unfinished unit that needs most memory.
    most_demanding: Option<Label>,
}

impl Survey {
    pub fn new(outline: Outline<'_>, results: &Results) -> Survey {
        let mut survey = Survey { open_round: outline.open_round, ..Survey::default() };
        // A unit may stand for a fraction of others, so these are rounded only at the end.
        let mut units = 0.0_f64;
        let mut units_left = 0.0_f64;
        let precision = outline.visit(results, |OutlinedUnit { unit, progress, count, weight }| {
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
                survey.most_demanding = Some(label);
            }
        });
        survey.units = units.round() as u64;
        survey.units_left = units_left.round() as u64;
        survey.precision = precision;
        survey
    }

    /// The most memory that one unfinished unit needs.
    pub fn memory(&self) -> u64 {
        self.most_demanding.as_ref().map_or(0, |label| label.memory)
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

    /// The words, such as "about ", that must precede an amount of finished work that is not exact.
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

    /// The words for the work that was surveyed.
    pub fn scope(&self) -> String {
        match self.open_round {
            Some(round) => format!("the work up to round {round}"),
            None => "the work".into(),
        }
    }

    /// Refuses work that would not fit in `memory` bytes even on one thread.
    pub fn require_memory(&self, memory: u64) -> Result<()> {
        let Some(label) = &self.most_demanding else { return Ok(()) };
        if label.memory <= memory {
            return Ok(());
        }
        let cause = format!(
            "`{}` needs about {} of memory, and {} may be used",
            text::excerpt(&label.key),
            text::size(label.memory),
            text::size(memory)
        );
        let fix = "leave out the largest cases, or allow more with --memory if the machine has it";
        Err(Error::limit(cause).fix(fix))
    }
}

/// The [subjects](Label::subject) of a plan's units, in the order in which they first appear.
pub struct Subjects {
    /// The subjects whose units are all finished.
    pub done: Vec<String>,
    pub left: Vec<String>,
}

/// What has been seen of one subject.
struct SubjectState {
    /// The number of subjects that appeared before it.
    order_of_appearance: usize,
    is_done: bool,
}

impl Subjects {
    pub fn new(outline: Outline<'_>, results: &Results) -> Subjects {
        let mut states: FxHashMap<String, SubjectState> = FxHashMap::default();
        outline.visit(results, |OutlinedUnit { unit, progress, .. }| {
            let Some(subject) = unit.label.subject else { return };
            let order_of_appearance = states.len();
            let state = states
                .entry(subject)
                .or_insert(SubjectState { order_of_appearance, is_done: true });
            state.is_done &= progress.is_some_and(|progress| progress.steps == unit.label.steps);
        });

        let mut states: Vec<_> = states.into_iter().collect();
        states.sort_unstable_by_key(|(_, state)| state.order_of_appearance);
        let mut subjects = Subjects { done: Vec::new(), left: Vec::new() };
        for (subject, state) in states {
            if state.is_done {
                subjects.done.push(subject);
            } else {
                subjects.left.push(subject);
            }
        }
        subjects
    }
}
