//! Groups: units that are quicker to compute together than one after another.
//!
//! Which units form a group depends on the machine and on what is done already. It changes only
//! their times: each unit keeps its own key and its own result.

use std::collections::{BTreeMap, VecDeque};

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::unit::encode;
use crate::{AnyUnit, Stored};

/// The most units in one group.
const MOST_MEMBERS: usize = 16;

/// The most estimated work in one group. A stop may undo all of it, so it is no more than a single
/// unit aims at.
const MOST_SECONDS: f64 = 1.0;

/// A group stops waiting once this much estimated work has come with no member for it.
const PATIENCE_SECONDS: f64 = 1.0;

/// The most units that may wait for their groups to fill.
const MOST_WAITING: usize = 4096;

/// Each member's result, with its share of the group's work. The shares may be on any scale, and
/// serve to divide the group's time among its members.
type MemberResults<T> = Result<Vec<(T, u64)>>;

/// Computes the encoded results of the members with these numbers.
type ComputeGroup<'a> = dyn Fn(&[usize], &Stop) -> MemberResults<Vec<u8>> + Send + Sync + 'a;

/// Says with which others a unit can be computed, and how.
pub struct Grouping<'a> {
    /// Only units with the same number here are grouped.
    group_key: usize,
    /// The number by which `compute` knows this unit.
    member: usize,
    /// What the unit adds to a group's memory, in bytes.
    memory: u64,
    compute: Box<ComputeGroup<'a>>,
}

impl<'a> Grouping<'a> {
    /// `compute` is given the numbers of some members, and must give for each just what its unit
    /// would give alone. If it fails, the whole group is lost, so only units that are not expected
    /// to fail, and whose estimates are sound, should be grouped.
    pub fn new<T: Stored>(
        group_key: usize,
        member: usize,
        memory: u64,
        compute: impl Fn(&[usize], &Stop) -> MemberResults<T> + Send + Sync + 'a,
    ) -> Grouping<'a> {
        let compute_encoded = move |members: &[usize], stop: &Stop| {
            let results = compute(members, stop)?;
            Ok(results.iter().map(|(result, work)| (encode(result), *work)).collect())
        };
        Grouping { group_key, member, memory, compute: Box::new(compute_encoded) }
    }

    /// Computes a group of this many copies of its unit, and keeps nothing.
    pub(crate) fn rehearse(&self, copies: usize, stop: &Stop) -> Result<()> {
        (self.compute)(&vec![self.member; copies], stop)?;
        Ok(())
    }
}

impl AnyUnit<'_> {
    /// The most units like it that one group may have, in this much `memory`.
    pub(crate) fn largest_group(&self, memory: u64) -> usize {
        let Some(grouping) = &self.grouping else { return 1 };
        let by_time = (MOST_SECONDS / self.label.seconds) as usize;
        let by_memory = (memory / grouping.memory.max(1)) as usize;
        by_time.min(by_memory).clamp(1, MOST_MEMBERS)
    }
}

/// Units for one thread to compute at once: a single one, or several with the same group key.
#[derive(Default)]
pub(crate) struct Group<'a> {
    pub units: Vec<AnyUnit<'a>>,
}

impl Group<'_> {
    /// The bytes that computing it needs.
    pub fn memory(&self) -> u64 {
        if let [unit] = &self.units[..] { unit.label.memory } else { self.memory_together() }
    }

    /// The bytes that its units need if they are computed by their groupings.
    fn memory_together(&self) -> u64 {
        self.groupings().map(|grouping| grouping.memory).sum()
    }

    fn groupings(&self) -> impl Iterator<Item = &Grouping<'_>> {
        self.units.iter().flat_map(|unit| &unit.grouping)
    }

    fn seconds(&self) -> f64 {
        self.units.iter().map(|unit| unit.label.seconds).sum()
    }

    /// The encoded results of several units.
    pub fn compute(&self, stop: &Stop) -> MemberResults<Vec<u8>> {
        let members: Vec<usize> = self.groupings().map(|grouping| grouping.member).collect();
        let first = self.groupings().next().expect("only units with a grouping are grouped");
        let results = (first.compute)(&members, stop)?;
        assert_eq!(results.len(), self.units.len(), "each member of a group gets a result");
        Ok(results)
    }
}

/// A group that may still get more members.
#[derive(Default)]
struct WaitingGroup<'a> {
    group: Group<'a>,
    /// When its latest member came, by the [`Grouper`]'s clock.
    last_joined: f64,
}

/// Gathers units into groups, in nearly the order in which they come.
pub(crate) struct Grouper<'a, I> {
    units: I,
    /// The most bytes that a group of several units may need.
    memory: u64,
    /// The groups that are still filling, by their group keys.
    waiting: BTreeMap<usize, WaitingGroup<'a>>,
    /// The number of units in all the waiting groups.
    waiting_count: usize,
    ready: VecDeque<Group<'a>>,
    /// The clock, which counts the estimated seconds of all the units that have come.
    now: f64,
    /// When the waiting groups were last looked through.
    last_release: f64,
}

impl<'a, I: Iterator<Item = AnyUnit<'a>>> Grouper<'a, I> {
    pub fn new(units: I, memory: u64) -> Self {
        Grouper {
            units,
            memory,
            waiting: BTreeMap::new(),
            waiting_count: 0,
            ready: VecDeque::new(),
            now: 0.0,
            last_release: 0.0,
        }
    }

    fn add(&mut self, unit: AnyUnit<'a>) {
        self.now += unit.label.seconds;
        if let Some(grouping) = &unit.grouping {
            let waiting = self.waiting.entry(grouping.group_key).or_default();
            let group = &mut waiting.group;
            let has_room = group.units.len() < MOST_MEMBERS
                && group.memory_together() + grouping.memory <= self.memory
                && group.seconds() + unit.label.seconds <= MOST_SECONDS;
            if !has_room && !group.units.is_empty() {
                self.waiting_count -= group.units.len();
                self.ready.push_back(std::mem::take(group));
            }
            group.units.push(unit);
            waiting.last_joined = self.now;
            self.waiting_count += 1;
        } else {
            self.ready.push_back(Group { units: vec![unit] });
        }

        if self.waiting_count >= MOST_WAITING {
            self.release_all();
        } else if self.now > self.last_release + PATIENCE_SECONDS {
            self.release_idle_since(self.now - PATIENCE_SECONDS);
        }
    }

    fn release_all(&mut self) {
        self.release_idle_since(f64::INFINITY);
    }

    /// Makes ready the waiting groups that have had no new member since this time.
    fn release_idle_since(&mut self, time: f64) {
        self.last_release = self.now;
        for (_, idle) in self.waiting.extract_if(.., |_, waiting| waiting.last_joined < time) {
            self.waiting_count -= idle.group.units.len();
            self.ready.push_back(idle.group);
        }
    }
}

impl<'a, I: Iterator<Item = AnyUnit<'a>>> Iterator for Grouper<'a, I> {
    type Item = Group<'a>;

    fn next(&mut self) -> Option<Group<'a>> {
        while self.ready.is_empty() {
            let Some(unit) = self.units.next() else {
                self.release_all();
                break;
            };
            self.add(unit);
        }
        self.ready.pop_front()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Unit;

    /// A unit named by its group key's letter and its index; `-` is never grouped.
    fn unit(index: usize, letter: char, seconds: f64) -> AnyUnit<'static> {
        let unit = Unit::new(format!("{letter}{index}"), seconds, |_| Ok(())).into_any();
        let grouping = Grouping::new::<()>(letter as usize, index, 10, |_, _| Ok(Vec::new()));
        if letter == '-' { unit } else { unit.grouped(grouping) }
    }

    /// The joined names of the units of each group that is made from a unit for each letter.
    fn groups(letters: &str, seconds: f64, memory: u64) -> Vec<String> {
        let units = letters.chars().enumerate().map(|(index, letter)| unit(index, letter, seconds));
        let keys = |group: Group<'_>| group.units.into_iter().map(|unit| unit.label.key).collect();
        Grouper::new(units, memory).map(keys).collect()
    }

    #[test]
    fn a_group_has_one_key() {
        assert_eq!(groups("ab-aba", 0.1, 100), ["-2", "a0a3a5", "b1b4"]);
    }

    #[test]
    fn a_group_is_limited_in_memory_time_and_number() {
        // Each unit adds 10 bytes to its group.
        assert_eq!(groups("aaaaa", 0.1, 25), ["a0a1", "a2a3", "a4"]);
        assert_eq!(groups("aa", 0.1, 5), ["a0", "a1"]);
        assert_eq!(groups("aaaa", 0.3, 100), ["a0a1a2", "a3"]);
        assert_eq!(groups(&"a".repeat(17), 0.01, 1000)[1..], ["a16"]);
    }

    #[test]
    fn a_group_that_nobody_joins_does_not_wait_for_ever() {
        assert_eq!(groups("aa-----", 0.4, 100), ["-2", "-3", "-4", "-5", "a0a1", "-6"]);
        assert_eq!(groups("abbbbbb", 0.4, 100), ["b1b2", "b3b4", "a0", "b5b6"]);
    }
}
