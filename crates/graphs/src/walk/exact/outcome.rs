//! What lies below a position in the tie tree.
//!
//! The *tie tree* holds every walk that a rule can make from a start. It branches at each tie, and
//! each leaf is a finished walk.

use std::num::Saturating;

use num_bigint::BigUint;
use num_traits::PrimInt;
use serde::{Deserialize, Serialize};

/// A type in which the leaves of a tree can be counted.
pub trait LeafCount: Clone + Default {
    /// 1 for true, and 0 for false.
    fn one_if(truth: bool) -> Self;
    fn add(&mut self, other: &Self);
}

/// A machine's integer, which is quick to count in but may be outgrown.
pub trait MachineInteger: PrimInt + Default + From<bool> + Into<BigUint> {}

impl<N: PrimInt + Default + From<bool> + Into<BigUint>> MachineInteger for N {}

impl<N: MachineInteger> LeafCount for Saturating<N> {
    fn one_if(truth: bool) -> Self {
        Saturating(truth.into())
    }

    fn add(&mut self, other: &Self) {
        self.0 = self.0.saturating_add(other.0);
    }
}

impl LeafCount for BigUint {
    fn one_if(truth: bool) -> Self {
        u8::from(truth).into()
    }

    fn add(&mut self, other: &Self) {
        *self += other;
    }
}

/// The chances of a tour and of a closed one when ties fall uniformly, and the numbers of leaves.
// Journals hold this type: a change to its fields needs a new key for the units that store it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TreeOutcome<C = BigUint> {
    pub p_tour: f64,
    pub p_closed: f64,
    /// The number of different walks.
    pub paths: C,
    /// Those of the walks that are tours.
    pub tours: C,
    /// Those of the tours that are closed.
    pub closed: C,
}

impl<C: LeafCount> TreeOutcome<C> {
    /// The outcome of a single walk.
    pub(super) fn leaf(is_tour: bool, is_closed: bool) -> Self {
        TreeOutcome {
            p_tour: is_tour.into(),
            p_closed: is_closed.into(),
            paths: C::one_if(true),
            tours: C::one_if(is_tour),
            closed: C::one_if(is_closed),
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.p_tour += other.p_tour;
        self.p_closed += other.p_closed;
        self.paths.add(&other.paths);
        self.tours.add(&other.tours);
        self.closed.add(&other.closed);
    }

    /// Turns the sum of `count` equally likely outcomes into the outcome of choosing among them.
    #[must_use]
    pub fn chosen_from(self, count: usize) -> Self {
        let count = count as f64;
        TreeOutcome { p_tour: self.p_tour / count, p_closed: self.p_closed / count, ..self }
    }
}

impl<N: MachineInteger> TreeOutcome<Saturating<N>> {
    /// The same outcome in big integers, or `None` if a count has overflowed. No count exceeds
    /// `paths`.
    pub(super) fn widened(self) -> Option<TreeOutcome> {
        let TreeOutcome { p_tour, p_closed, paths, tours, closed } = self;
        if paths.0 == N::max_value() {
            return None;
        }
        let widen = |count: Saturating<N>| count.0.into();
        Some(TreeOutcome {
            p_tour,
            p_closed,
            paths: widen(paths),
            tours: widen(tours),
            closed: widen(closed),
        })
    }
}

impl TreeOutcome {
    /// The outcome as seen from a root that gets here with this `chance`, in this many `ways`.
    pub(super) fn scaled(self, chance: f64, ways: &BigUint) -> TreeOutcome {
        TreeOutcome {
            p_tour: self.p_tour * chance,
            p_closed: self.p_closed * chance,
            paths: self.paths * ways,
            tours: self.tours * ways,
            closed: self.closed * ways,
        }
    }
}
