//! Rounds: work that depends on results.
//!
//! The units of a round depend only on the experiment and on the results of earlier rounds. So the
//! rounds need not be stored: any process finds the same ones again from the journal.

use std::collections::BTreeSet;

use knightlab_base::Result;

use super::{Batch, Batches, Outline, Results, Shard, Survey, Units};

/// Some units that can be computed in any order.
pub trait Round: Sync {
    fn batches(&self) -> Batches<'_>;
}

/// Chooses each round from the results of those before it.
pub trait Steering<'a> {
    /// The next round, unless there is none. The `results` hold all of the earlier ones.
    fn next_round(&mut self, results: &Results) -> Result<Option<Box<dyn Round + 'a>>>;

    /// An estimate of the most that all the rounds can take, like a unit's `seconds`.
    fn most_seconds(&self) -> f64;
}

/// The rounds that are known: those that are finished, and the first that is not.
pub struct Agenda<'a> {
    rounds: Vec<Box<dyn Round + 'a>>,
    steering: Option<Box<dyn Steering<'a> + 'a>>,
    is_whole: bool,
}

impl<'a> Agenda<'a> {
    /// Work that is all known in advance.
    pub fn fixed(round: impl Round + 'a) -> Agenda<'a> {
        Agenda { rounds: vec![Box::new(round)], steering: None, is_whole: true }
    }

    pub fn steered(steering: Box<dyn Steering<'a> + 'a>, results: &Results) -> Result<Agenda<'a>> {
        let mut agenda = Agenda { rounds: Vec::new(), steering: Some(steering), is_whole: false };
        agenda.advance(results)?;
        Ok(agenda)
    }

    /// Adds the rounds that these results decide.
    pub fn advance(&mut self, results: &Results) -> Result<()> {
        while !self.is_whole && Survey::new(self.latest(None), results).units_left == 0 {
            let next = self.steering.as_mut().map(|steering| steering.next_round(results));
            match next.transpose()?.flatten() {
                Some(round) => self.rounds.push(round),
                None => self.is_whole = true,
            }
        }
        Ok(())
    }

    pub fn is_steered(&self) -> bool {
        self.steering.is_some()
    }

    /// The number of the latest round, from 1, unless no other can follow.
    pub fn open_round(&self) -> Option<usize> {
        (!self.is_whole).then_some(self.rounds.len())
    }

    /// See [`Steering::most_seconds`].
    pub fn most_seconds(&self) -> Option<f64> {
        self.steering.as_ref().map(|steering| steering.most_seconds())
    }

    /// The units of every round.
    pub fn units(&self) -> Units<'_> {
        Batch::flatten(self.batches(0))
    }

    /// All the work, or what a shard must see done. A round needs all of those before it, so with
    /// steering that is all the work too.
    pub fn outline(&self, shard: Option<Shard>) -> Outline<'_> {
        Outline::new(self.batches(0), shard.filter(|_| !self.is_steered()))
            .in_round(self.open_round())
    }

    /// The latest round, or a shard's part of it.
    pub fn latest(&self, shard: Option<Shard>) -> Outline<'_> {
        Outline::new(self.latest_batches(), shard)
    }

    /// The units of [`Agenda::latest`].
    pub fn latest_units(&self, shard: Option<Shard>) -> Units<'_> {
        let units = Batch::flatten(self.latest_batches());
        match shard {
            Some(shard) => shard.select(units),
            None => units,
        }
    }

    /// Those of `count` shards whose parts of the latest round are unfinished.
    pub fn unfinished_shards(&self, count: u32, results: &Results) -> Vec<Shard> {
        let dealt = Shard::deal(self.latest_units(None), count);
        let mut indices = BTreeSet::new();
        for (index, _) in dealt.filter(|(_, unit)| !results.has(&unit.label)) {
            indices.insert(index);
            if indices.len() == count as usize {
                break;
            }
        }
        indices.into_iter().map(|index| Shard { index, count }).collect()
    }

    fn latest_batches(&self) -> Batches<'_> {
        self.batches(self.rounds.len().saturating_sub(1))
    }

    fn batches(&self, first_round: usize) -> Batches<'_> {
        Box::new(self.rounds[first_round..].iter().flat_map(|round| round.batches()))
    }
}
