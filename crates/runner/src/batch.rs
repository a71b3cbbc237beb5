//! Batches: runs of like units, whose number is known without making them.

use super::{AnyUnit, Results, Units};

/// A plan's units, in their order, as batches.
pub type Batches<'a> = Box<dyn Iterator<Item = Batch<'a>> + Send + 'a>;

/// Neighbouring units with one method, memory and subject, whose steps cost about the same. Any of
/// them can therefore stand for the others. The first one's key and the `steps` determine them all.
pub struct Batch<'a> {
    pub count: u64,
    /// The steps of all its units.
    pub steps: u64,
    pub units: Units<'a>,
}

impl<'a> Batch<'a> {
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

    /// Whether the `results` hold all of it.
    pub fn finished_in(mut self, results: &Results) -> bool {
        self.units.all(|unit| results.has(&unit.label))
    }

    pub fn flatten(batches: Batches<'a>) -> Units<'a> {
        Box::new(batches.flat_map(|batch| batch.units))
    }
}
