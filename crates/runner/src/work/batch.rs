//! Batches: sequences of similar units, whose number is known without making them.
//!
//! A unit's [method](crate::Label::method), [subject](crate::Label::subject) and
//! [steps](crate::Label::steps) are described with its label.

use crate::{AnyUnit, Results, Units};

/// A plan's units, in their order, as batches.
pub type Batches<'a> = Box<dyn Iterator<Item = Batch<'a>> + Send + 'a>;

/// Consecutive units with the same method, memory and subject, whose steps cost about the same. Any
/// of them can therefore stand for the others in an estimate. The first unit's key and the number
/// of `steps` together determine every unit of the batch.
pub struct Batch<'a> {
    /// The number of units.
    pub count: u64,
    /// The total number of steps of all the units.
    pub steps: u64,
    pub units: Units<'a>,
}

impl<'a> Batch<'a> {
    /// A batch of `count` units, which have `steps` steps in all.
    pub fn new(
        count: u64,
        steps: u64,
        units: impl Iterator<Item = AnyUnit<'a>> + Send + 'a,
    ) -> Batch<'a> {
        Batch { count, steps, units: Box::new(units) }
    }

    /// A batch for each unit.
    pub fn singles(units: Units<'a>) -> Batches<'a> {
        Box::new(units.map(|unit| Batch::new(1, unit.label.steps, std::iter::once(unit))))
    }

    /// Whether the `results` hold the result of every unit of the batch.
    pub fn finished_in(mut self, results: &Results) -> bool {
        self.units.all(|unit| results.has(&unit.label))
    }

    /// The units of all the `batches`, in order.
    pub fn flatten(batches: Batches<'a>) -> Units<'a> {
        Box::new(batches.flat_map(|batch| batch.units))
    }
}
