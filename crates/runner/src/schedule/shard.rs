//! Dividing a plan's units among machines that never talk to each other.
//!
//! A *shard* is the part of the units that one machine computes. To *deal* a unit is to assign it
//! to a shard.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::path::Path;
use std::str::FromStr;

use knightlab_base::{Error, Result, text};

use crate::{AnyUnit, Label, Units};

/// The most shards into which a run can be divided.
pub const MAX_SHARDS: u32 = 100_000;

/// Part `index` of `count`, counted from 0. It displays and parses as `index/count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

/// The work that one shard has been given. Loads are ordered by that, and then by shard.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ShardLoad {
    nanoseconds: u128,
    index: u32,
}

/// Gives each unit in turn to the shard that has least work so far. It uses only the units'
/// estimates, so every machine deals alike.
pub(crate) struct Dealer {
    lightest_first: BinaryHeap<Reverse<ShardLoad>>,
}

impl Dealer {
    pub fn new(count: u32) -> Dealer {
        let loads = (0..count).map(|index| Reverse(ShardLoad { nanoseconds: 0, index }));
        Dealer { lightest_first: loads.collect() }
    }

    /// The index of the shard that gets the next unit.
    pub fn deal(&mut self, label: &Label) -> u32 {
        // The units of a chain need each other's results, so they all go to one shard.
        if let Some(chain) = label.chain {
            return (chain % self.lightest_first.len()) as u32;
        }
        let mut lightest = self.lightest_first.peek_mut().expect("there is at least one shard");
        let Reverse(load) = &mut *lightest;
        // The added nanosecond spreads even the units that are estimated to take no time.
        load.nanoseconds += u128::from((label.seconds * 1e9) as u64) + 1;
        load.index
    }
}

impl Shard {
    /// Pairs each unit with the index of its shard, out of `count`.
    pub fn deal(units: Units<'_>, count: u32) -> impl Iterator<Item = (u32, AnyUnit<'_>)> + Send {
        let mut dealer = Dealer::new(count);
        units.map(move |unit| (dealer.deal(&unit.label), unit))
    }

    /// This shard's units.
    pub fn select(self, units: Units<'_>) -> Units<'_> {
        let dealt = Shard::deal(units, self.count);
        Box::new(dealt.filter(move |(index, _)| *index == self.index).map(|(_, unit)| unit))
    }

    /// The name of this shard's journal file, without its extension.
    pub(crate) fn file_stem(self) -> String {
        format!("shard-{}-of-{}", self.index, self.count)
    }

    /// The shard that wrote a journal file.
    pub fn of_file(path: &Path) -> Option<Shard> {
        let stem = path.file_stem()?.to_str()?;
        stem.strip_prefix("shard-")?.replace("-of-", "/").parse().ok()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(spelling: &str) -> Result<Shard> {
        if let Some((index, count)) = spelling.split_once('/')
            && let Ok(index) = index.trim().parse()
            && let Ok(count) = count.trim().parse()
            && index < count
            && count <= MAX_SHARDS
        {
            return Ok(Shard { index, count });
        }
        let most = text::grouped(MAX_SHARDS);
        Err(Error::new(format!("`{}` is not a shard", text::excerpt(spelling))).fix(format!(
            "write I/N with I from 0 to N - 1, as in 0/4 to 3/4, and N at most {most}"
        )))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Unit;

    proptest! {
        #[test]
        fn no_shard_is_ahead_by_more_than_one_unit(
            costs in prop::collection::vec(0.0..9.0, 0..99),
            count in 1u32..9,
        ) {
            let unit = |&cost| Unit::new(String::new(), cost, |_| Ok(())).into_any();
            let units = costs.iter().map(unit);
            let mut loads = vec![0.0; count as usize];
            for (index, unit) in Shard::deal(Box::new(units), count) {
                loads[index as usize] += unit.label.seconds;
            }
            loads.sort_by(f64::total_cmp);
            let largest = costs.iter().copied().fold(0.0, f64::max);
            prop_assert!(loads[loads.len() - 1] - loads[0] <= largest + 1e-6);
        }

        #[test]
        fn whatever_parses_reads_back(spelling in "[0-9 /-]{0,5}") {
            if let Ok(shard) = spelling.parse::<Shard>() {
                prop_assert!(shard.index < shard.count);
                prop_assert_eq!(Shard::of_file(Path::new(&shard.file_stem())), Some(shard));
            }
        }
    }
}
