//! Rounds: work that depends on results.
//!
//! The units of a round depend only on the experiment and on the results of earlier rounds. So the
//! rounds need not be stored: any process finds the same ones again from the journal.

use std::collections::BTreeSet;

use knightlab_base::Result;

use crate::{Batch, Batches, Outline, Results, Shard, Survey, Units};

/// Some units that do not depend on each other, and so can be computed in any order.
pub trait Round: Sync {
    /// The round's units, in the same order on every call.
    fn batches(&self) -> Batches<'_>;
}

/// Chooses each round from the results of those before it.
pub trait Steering<'a> {
    /// The next round, or `None` if the work is over. The `results` hold those of all earlier
    /// rounds.
    fn next_round(&mut self, results: &Results) -> Result<Option<Box<dyn Round + 'a>>>;

    /// An estimate of the longest that all the rounds can take, on the scale of
    /// [`Label::seconds`](crate::Label::seconds).
    fn most_seconds(&self) -> f64;

    /// About the most seconds of one thread that the rounds after the latest can take, if the steering
    /// knows that without any unit being timed.
    fn most_later_seconds(&self) -> Option<f64> {
        None
    }

    /// Whether the work falls into [chains](crate::Label::chain), in each of which a unit depends
    /// only on those before it. A shard then needs no result of any other, and `next_round` must
    /// leave out the chains whose last results are missing.
    fn has_chains(&self) -> bool {
        false
    }
}

/// The rounds that are known: those that are finished, and the first that is not.
pub struct Agenda<'a> {
    rounds: Vec<Box<dyn Round + 'a>>,
    /// What chooses the rounds. It is `None` if all the work is known in advance.
    steering: Option<Box<dyn Steering<'a> + 'a>>,
    /// Whether it is known that no further round follows.
    has_all_rounds: bool,
    /// The shard whose own results are enough to go on to the next round, if there is such a one.
    independent_shard: Option<Shard>,
}

impl<'a> Agenda<'a> {
    /// Work that is all known in advance.
    pub fn fixed(round: impl Round + 'a) -> Agenda<'a> {
        Agenda {
            rounds: vec![Box::new(round)],
            steering: None,
            has_all_rounds: true,
            independent_shard: None,
        }
    }

    /// The rounds that `steering` chooses, as far as the `results` decide them for all the work, or
    /// for one `shard`.
    pub fn steered(
        steering: Box<dyn Steering<'a> + 'a>,
        shard: Option<Shard>,
        results: &Results,
    ) -> Result<Agenda<'a>> {
        let independent_shard = shard.filter(|_| steering.has_chains());
        let mut agenda = Agenda {
            rounds: Vec::new(),
            steering: Some(steering),
            has_all_rounds: false,
            independent_shard,
        };
        agenda.advance(results)?;
        Ok(agenda)
    }

    /// Adds the rounds that these results decide.
    pub fn advance(&mut self, results: &Results) -> Result<()> {
        while !self.has_all_rounds
            && Survey::new(self.latest(self.independent_shard), results).units_left == 0
        {
            let next = match &mut self.steering {
                Some(steering) => steering.next_round(results)?,
                None => None,
            };
            match next {
                Some(round) => self.rounds.push(round),
                None => self.has_all_rounds = true,
            }
        }
        Ok(())
    }

    /// Whether the work depends on results.
    pub fn is_steered(&self) -> bool {
        self.steering.is_some()
    }

    /// Whether each round needs the results of every shard in the round before it.
    pub fn keeps_shards_in_step(&self) -> bool {
        self.steering.as_ref().is_some_and(|steering| !steering.has_chains())
    }

    /// See [`Steering::most_later_seconds`].
    pub fn most_later_seconds(&self) -> Option<f64> {
        self.steering.as_ref()?.most_later_seconds()
    }

    /// The number of the latest round, counted from 1, if another round may follow it.
    pub fn open_round(&self) -> Option<usize> {
        (!self.has_all_rounds).then_some(self.rounds.len())
    }

    /// See [`Steering::most_seconds`].
    pub fn most_seconds(&self) -> Option<f64> {
        self.steering.as_ref().map(|steering| steering.most_seconds())
    }

    /// The units of every round.
    pub fn units(&self) -> Units<'_> {
        Batch::flatten(self.batches_from(0))
    }

    /// All the work, or the work that must be done before a shard is finished. That is all the
    /// work too, if the shards must keep in step.
    pub fn outline(&self, shard: Option<Shard>) -> Outline<'_> {
        let shard = if self.keeps_shards_in_step() { None } else { shard };
        Outline::new(self.batches_from(0), shard).in_round(self.open_round())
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
        self.batches_from(self.rounds.len().saturating_sub(1))
    }

    fn batches_from(&self, first_round: usize) -> Batches<'_> {
        Box::new(self.rounds[first_round..].iter().flat_map(|round| round.batches()))
    }
}
