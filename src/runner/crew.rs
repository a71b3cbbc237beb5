//! Units that are quicker to compute together than one after another.
//!
//! Who is computed with whom depends on the machine and on what is done already. It changes only
//! their times: each unit keeps its own key and its own result.

use std::collections::{BTreeMap, VecDeque};

use super::unit::encode;
use super::{Stored, Task};
use crate::error::Result;
use crate::stop::Stop;

const MOST_MEMBERS: usize = 16;

/// The most estimated work of one party, all of which a stop may undo: no more than a single unit's.
const MOST_SECONDS: f64 = 1.0;

/// A party stops waiting once this much estimated work has come with no member for it.
const PATIENCE_SECONDS: f64 = 1.0;

/// The most tasks that may wait for company.
const MOST_WAITING: usize = 4096;

/// One member's result, and how much of the party's work was its own, in any unit.
pub(crate) struct Share<T> {
    pub result: T,
    pub work: u64,
}

type Compute<'a> = dyn Fn(&[usize], &Stop) -> Result<Vec<Share<Vec<u8>>>> + Send + Sync + 'a;

/// A way of computing any few of some units, which it knows by numbers of its own.
pub(crate) struct Crew<'a> {
    /// Different for each crew of a study.
    number: usize,
    compute: Box<Compute<'a>>,
}

impl<'a> Crew<'a> {
    /// `compute` must give each member in turn just what its unit would give alone. A party stands
    /// or falls together, so its members should have no faults to meet, and sound estimates.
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
        Crew { number, compute: Box::new(encoded) }
    }
}

/// A unit's place in a crew.
pub(crate) struct Seat<'a> {
    pub crew: Crew<'a>,
    pub member: usize,
    /// What it adds to a party's memory, in bytes.
    pub memory: u64,
}

impl Seat<'_> {
    /// Computes a party of this many copies of its unit, and keeps nothing.
    pub(super) fn rehearse(&self, copies: usize, stop: &Stop) -> Result<()> {
        (self.crew.compute)(&vec![self.member; copies], stop).map(drop)
    }
}

impl Task<'_> {
    /// The most tasks like it that one party may have, in this much `memory`.
    pub(super) fn largest_party(&self, memory: u64) -> usize {
        let Some(seat) = &self.seat else { return 1 };
        let by_time = (MOST_SECONDS / self.label.seconds) as usize;
        by_time.min((memory / seat.memory.max(1)) as usize).clamp(1, MOST_MEMBERS)
    }
}

/// Tasks for one thread to compute at once: a single one, or several of one crew.
#[derive(Default)]
pub(super) struct Party<'a>(pub Vec<Task<'a>>);

impl Party<'_> {
    pub fn memory(&self) -> u64 {
        if let [task] = &self.0[..] { task.label.memory } else { self.seats_memory() }
    }

    fn seats_memory(&self) -> u64 {
        self.seats().map(|seat| seat.memory).sum()
    }

    fn seats(&self) -> impl Iterator<Item = &Seat<'_>> {
        self.0.iter().flat_map(|task| &task.seat)
    }

    fn seconds(&self) -> f64 {
        self.0.iter().map(|task| task.label.seconds).sum()
    }

    /// The encoded results of several tasks.
    pub fn compute(&self, stop: &Stop) -> Result<Vec<Share<Vec<u8>>>> {
        let members: Vec<usize> = self.seats().map(|seat| seat.member).collect();
        let crew = &self.seats().next().expect("a party of several is seated").crew;
        let shares = (crew.compute)(&members, stop)?;
        assert_eq!(shares.len(), self.0.len(), "a crew gives each member a result");
        Ok(shares)
    }
}

/// Gathers tasks into parties, in nearly the order in which they come.
pub(super) struct Muster<'a, I> {
    tasks: I,
    /// The most that a party of several may need.
    memory: u64,
    /// By crew: a party, and the time when its latest member came.
    waiting: BTreeMap<usize, (Party<'a>, f64)>,
    waiting_count: usize,
    ready: VecDeque<Party<'a>>,
    /// Time is the estimated seconds of all the tasks that have come.
    now: f64,
    last_dismissal: f64,
}

impl<'a, I: Iterator<Item = Task<'a>>> Muster<'a, I> {
    pub fn new(tasks: I, memory: u64) -> Self {
        let (waiting, ready) = Default::default();
        Muster { tasks, memory, waiting, waiting_count: 0, ready, now: 0.0, last_dismissal: 0.0 }
    }

    fn admit(&mut self, task: Task<'a>) {
        self.now += task.label.seconds;
        if let Some(Seat { crew, memory, .. }) = &task.seat {
            let (party, latest) = self.waiting.entry(crew.number).or_default();
            let has_room = party.0.len() < MOST_MEMBERS
                && party.seats_memory() + memory <= self.memory
                && party.seconds() + task.label.seconds <= MOST_SECONDS;
            if !has_room && !party.0.is_empty() {
                self.waiting_count -= party.0.len();
                self.ready.push_back(std::mem::take(party));
            }
            party.0.push(task);
            (*latest, self.waiting_count) = (self.now, self.waiting_count + 1);
        } else {
            self.ready.push_back(Party(vec![task]));
        }
        if self.waiting_count >= MOST_WAITING {
            self.dismiss(f64::INFINITY);
        } else if self.now > self.last_dismissal + PATIENCE_SECONDS {
            self.dismiss(self.now - PATIENCE_SECONDS);
        }
    }

    /// Sends on the parties that have had no member since this time.
    fn dismiss(&mut self, since: f64) {
        self.last_dismissal = self.now;
        for (_, (party, _)) in self.waiting.extract_if(.., |_, (_, latest)| *latest < since) {
            self.waiting_count -= party.0.len();
            self.ready.push_back(party);
        }
    }
}

impl<'a, I: Iterator<Item = Task<'a>>> Iterator for Muster<'a, I> {
    type Item = Party<'a>;

    fn next(&mut self) -> Option<Party<'a>> {
        while self.ready.is_empty() {
            let Some(task) = self.tasks.next() else {
                self.dismiss(f64::INFINITY);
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
        let task = Unit::new(format!("{letter}{place}"), seconds, |_| Ok(())).task();
        let crew = Crew::new::<()>(letter as usize, |_, _| Ok(Vec::new()));
        if letter == '-' { task } else { task.seated(Seat { crew, member: place, memory: 10 }) }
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
        assert_eq!(parties("aaaa", 0.3, 100), ["a0a1a2", "a3"]);
        assert_eq!(parties(&"a".repeat(17), 0.01, 1000)[1..], ["a16"]);
    }

    #[test]
    fn a_party_that_nobody_joins_does_not_wait_for_ever() {
        assert_eq!(parties("aa-----", 0.4, 100), ["-2", "-3", "-4", "-5", "a0a1", "-6"]);
        assert_eq!(parties("abbbbbb", 0.4, 100), ["b1b2", "b3b4", "a0", "b5b6"]);
    }
}
