//! Units that are quicker to compute together than one after another.
//!
//! Who is computed with whom depends on the machine and on what is done already, and leaves no mark:
//! each unit keeps its own key and its own record.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::unit::encode;
use super::{Stored, Task};
use crate::error::Result;
use crate::stop::Stop;

const MOST_MEMBERS: usize = 16;

/// The most estimated work of one party, all of which a stop may undo.
const MOST_SECONDS: f64 = 4.0;

/// How long members wait for company: until this much other work has gone ahead of them, or this
/// many are waiting.
const PATIENCE_SECONDS: f64 = 1.0;
const MOST_WAITING: usize = 4096;

/// One member's result, and how much of the party's work was its own, in any unit.
pub(crate) struct Share<T> {
    pub result: T,
    pub work: u64,
}

type Compute<'a> = dyn Fn(&[usize], &Stop) -> Result<Vec<Share<Vec<u8>>>> + Send + Sync + 'a;

/// A way of computing any few of some units, which it knows by numbers of its own.
#[derive(Clone)]
pub(crate) struct Crew<'a> {
    /// Different for each crew of a study.
    number: usize,
    compute: Arc<Compute<'a>>,
}

impl<'a> Crew<'a> {
    /// `compute` must give each member in turn just what its unit would give alone.
    pub fn new<T: Stored>(
        number: usize,
        compute: impl Fn(&[usize], &Stop) -> Result<Vec<Share<T>>> + Send + Sync + 'a,
    ) -> Crew<'a> {
        let encoded = move |members: &[usize], stop: &Stop| {
            let shares = compute(members, stop)?.into_iter();
            Ok(shares
                .map(|Share { result, work }| Share { result: encode(&result), work })
                .collect())
        };
        Crew { number, compute: Arc::new(encoded) }
    }
}

/// Tasks for one thread to compute at once: a single one, or several of one crew.
#[derive(Default)]
pub(super) struct Party<'a>(pub Vec<Task<'a>>);

impl Party<'_> {
    pub fn memory(&self) -> u64 {
        self.0.iter().map(|task| task.label.memory).sum()
    }

    fn seconds(&self) -> f64 {
        self.0.iter().map(|task| task.label.seconds).sum()
    }

    /// The encoded results of several tasks.
    pub fn compute(&self, stop: &Stop) -> Result<Vec<Share<Vec<u8>>>> {
        let (crews, members): (Vec<_>, Vec<_>) =
            self.0.iter().flat_map(|task| &task.crew).map(|(crew, member)| (crew, *member)).unzip();
        let shares = (crews[0].compute)(&members, stop)?;
        assert_eq!(shares.len(), self.0.len(), "a crew gives each member a result");
        Ok(shares)
    }
}

/// Gathers tasks into parties, in nearly the order in which they come.
pub(super) struct Muster<'a, I> {
    tasks: I,
    /// The most that a party of several may need.
    memory: u64,
    /// By crew.
    waiting: BTreeMap<usize, Party<'a>>,
    ready: VecDeque<Party<'a>>,
    /// What has come since the last time that nothing was waiting: members, and other work.
    members: usize,
    seconds: f64,
}

impl<'a, I: Iterator<Item = Task<'a>>> Muster<'a, I> {
    pub fn new(tasks: I, memory: u64) -> Self {
        let (waiting, ready) = Default::default();
        Muster { tasks, memory, waiting, ready, members: 0, seconds: 0.0 }
    }

    fn admit(&mut self, task: Task<'a>) {
        if self.waiting.is_empty() {
            (self.members, self.seconds) = (0, 0.0);
        }
        if let Some((crew, _)) = &task.crew {
            let party = self.waiting.entry(crew.number).or_default();
            let has_room = party.0.len() < MOST_MEMBERS
                && party.memory() + task.label.memory <= self.memory
                && party.seconds() + task.label.seconds <= MOST_SECONDS;
            if !has_room && !party.0.is_empty() {
                self.ready.push_back(std::mem::take(party));
            }
            party.0.push(task);
            self.members += 1;
        } else {
            self.seconds += task.label.seconds;
            self.ready.push_back(Party(vec![task]));
        }
        if self.members >= MOST_WAITING || self.seconds > PATIENCE_SECONDS {
            self.dismiss_all();
        }
    }

    fn dismiss_all(&mut self) {
        self.ready.extend(std::mem::take(&mut self.waiting).into_values());
    }
}

impl<'a, I: Iterator<Item = Task<'a>>> Iterator for Muster<'a, I> {
    type Item = Party<'a>;

    fn next(&mut self) -> Option<Party<'a>> {
        while self.ready.is_empty() {
            let Some(task) = self.tasks.next() else {
                self.dismiss_all();
                break;
            };
            self.admit(task);
        }
        self.ready.pop_front()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runner::Unit;

    /// A task named by its crew's letter and its place; `-` has no crew.
    fn task((place, letter): (usize, char), seconds: f64) -> Task<'static> {
        let task = Unit::new(format!("{letter}{place}"), seconds, |_| Ok(())).memory(10).task();
        let crew = Crew::new::<()>(letter as usize, |_, _| Ok(Vec::new()));
        if letter == '-' { task } else { task.in_crew(crew, place) }
    }

    fn parties(letters: &str, seconds: f64, memory: u64) -> Vec<String> {
        let tasks = letters.chars().enumerate().map(|named| task(named, seconds));
        let keys = |party: Party<'_>| party.0.into_iter().map(|task| task.label.key).collect();
        Muster::new(tasks, memory).map(keys).collect()
    }

    #[test]
    fn a_party_is_of_one_crew() {
        assert_eq!(parties("ab-aba", 0.1, 100), ["-2", "a0a3a5", "b1b4"]);
    }

    #[test]
    fn a_party_is_limited_in_memory_time_and_number() {
        assert_eq!(parties("aaaaa", 0.1, 25), ["a0a1", "a2a3", "a4"]);
        assert_eq!(parties("aa", 0.1, 5), ["a0", "a1"]);
        assert_eq!(parties("aaaa", 1.3, 100), ["a0a1a2", "a3"]);
        assert_eq!(parties(&"a".repeat(17), 0.1, 1000)[1..], ["a16"]);
    }

    #[test]
    fn members_do_not_wait_behind_long_work() {
        assert_eq!(parties("a-a-a-", 0.6, 100), ["-1", "-3", "a0a2", "-5", "a4"]);
    }
}
