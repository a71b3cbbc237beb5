//! Units: the pieces of work that a plan hands to the runner.

use std::ops::Range;

use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::audit::Audit;
use crate::{Grid, Grouping, Slice};

/// A plan's units, made one at a time so that a long run never holds them all.
pub type Units<'a> = Box<dyn Iterator<Item = AnyUnit<'a>> + Send + 'a>;

/// A result that the journal can hold. Journals are kept for good, so after a change to the type's
/// fields the unit needs a new key. As a rule results are verified by comparing their bytes, so
/// equal results must have equal encodings.
pub trait Stored: Serialize + DeserializeOwned {}

impl<T: Serialize + DeserializeOwned> Stored for T {}

/// What the runner knows of a unit without computing it.
#[derive(Clone, Debug)]
pub struct Label {
    /// All that determines the result, apart from the extent and from the scope of the
    /// [`Results`](crate::Results).
    pub key: String,
    /// How far the unit goes, such as its number of trials. A result that was stored under the same
    /// key with a smaller extent is continued, not computed again.
    pub extent: u64,
    /// The number of steps, after each of which the unit can be saved. It is a multiple of the
    /// extent.
    pub steps: u64,
    /// The number of steps in the unit's first slice, if the unit is [sliced](Unit::sliced).
    pub first_slice: Option<u64>,
    /// An estimate of the time on one thread, the same on every machine. It weights progress and
    /// shards, and is corrected by a [forecast](crate::Forecast) before a user hears of it.
    pub seconds: f64,
    /// The name of the way in which the unit is computed. The estimates of units of one method and
    /// size should all be wrong by the same factor.
    pub method: String,
    /// An estimate of the peak memory, in bytes.
    pub memory: u64,
    /// Whether the unit runs by itself, spreading over all threads with rayon.
    pub alone: bool,
    /// The part of the experiment that the unit belongs to, as a report of progress names it.
    pub subject: Option<String>,
    /// The number of the unit's chain, if the plan's steering [has chains](crate::Steering::has_chains).
    pub chain: Option<usize>,
}

impl Label {
    /// The part of the estimated time that this many steps take.
    pub(crate) fn seconds_for(&self, steps: u64) -> f64 {
        self.seconds * steps as f64 / self.steps.max(1) as f64
    }

    /// The steps that it takes to raise the extent by one.
    pub(crate) fn steps_per_extent(&self) -> u64 {
        (self.steps / self.extent.max(1)).max(1)
    }
}

/// The function that computes a unit's result, perhaps from an encoded checkpoint.
type Compute<'a, T> = Box<dyn Fn(Work<'_, Vec<u8>>) -> Result<T> + Send + Sync + 'a>;

/// A piece of work whose result is journalled. Aim for a second or less, or save checkpoints, as
/// a [sliced](Unit::sliced) unit does.
pub struct Unit<'a, T> {
    pub label: Label,
    compute: Compute<'a, T>,
    pub(super) audit: Audit<'a>,
}

/// What a unit is given to compute with.
pub struct Work<'a, T> {
    /// To be checked several times a second.
    pub stop: &'a Stop,
    /// The furthest checkpoint that the journal holds for this unit: the number of steps that were
    /// made, and the result after them.
    pub earlier: Option<(u64, T)>,
    /// The steps to make. Only a sliced unit is ever asked for less than all that are left.
    pub(crate) steps: Range<u64>,
    save: &'a Save<'a>,
}

/// Journals an encoded result after some steps.
pub(crate) type Save<'a> = dyn Fn(u64, &[u8]) -> Result<()> + Sync + 'a;

impl<T: Stored> Work<'_, T> {
    /// Journals a checkpoint after some of the unit's `steps`.
    pub fn save(&self, steps: u64, progress: &T) -> Result<()> {
        (self.save)(steps, &encode(progress))
    }
}

impl<'a, T: Stored + 'a> Unit<'a, T> {
    /// A unit of one step. [`Label::key`] says what the `key` must hold, and [`Label::seconds`]
    /// what `seconds` means.
    pub fn new(
        key: String,
        seconds: f64,
        compute: impl Fn(Work<'_, T>) -> Result<T> + Send + Sync + 'a,
    ) -> Self {
        Unit::with_checkpoints(key, seconds, 1, compute)
    }

    /// A unit that may [save](Work::save) its progress after fewer than so many `steps`, in another
    /// type than its result's. Such a unit cannot be given an [extent](Unit::extent).
    pub fn with_checkpoints<P: Stored>(
        key: String,
        seconds: f64,
        steps: u64,
        compute: impl Fn(Work<'_, P>) -> Result<T> + Send + Sync + 'a,
    ) -> Self {
        let compute = move |work: Work<'_, Vec<u8>>| {
            let earlier = match work.earlier {
                Some((steps, bytes)) => Some((steps, decode(&bytes)?)),
                None => None,
            };
            compute(Work { stop: work.stop, earlier, steps: work.steps, save: work.save })
        };
        let label = Label {
            key,
            extent: 1,
            steps,
            first_slice: None,
            seconds,
            method: String::new(),
            memory: 0,
            alone: false,
            subject: None,
            chain: None,
        };
        Unit { label, compute: Box::new(compute), audit: Audit::default() }
    }

    /// A unit whose result is a sum over the steps of a `grid`. It is saved as it goes, and a part
    /// of it can be timed. `add` takes in one slice, and must change nothing if it fails.
    pub fn sliced(
        key: String,
        seconds: f64,
        grid: Grid,
        empty: impl Fn() -> T + Send + Sync + 'a,
        add: impl Fn(&mut T, Slice, &Stop) -> Result<()> + Send + Sync + 'a,
    ) -> Self {
        let steps = grid.steps();
        let first_slice = Some(*grid.at_once.start());
        let unit = Unit::new(key, seconds, move |mut work| {
            let mut sum = match work.earlier.take() {
                Some((_steps, sum)) => sum,
                None => empty(),
            };
            grid.add_up(&work, &mut sum, |sum, slice| add(sum, slice, work.stop))?;
            Ok(sum)
        });
        Unit { label: Label { steps, first_slice, ..unit.label }, ..unit }
    }

    /// Sets the unit's [extent](Label::extent). For a sliced unit, this must be the number of rows
    /// of its grid.
    #[must_use]
    pub fn extent(mut self, extent: u64) -> Self {
        self.label.extent = extent;
        if self.label.first_slice.is_none() {
            self.label.steps = extent;
        }
        self
    }

    /// Names the unit's [method](Label::method).
    #[must_use]
    pub fn by(mut self, method: String) -> Self {
        self.label.method = method;
        self
    }

    /// Sets the estimate of its [peak memory](Label::memory).
    #[must_use]
    pub fn memory(mut self, bytes: u64) -> Self {
        self.label.memory = bytes;
        self
    }

    /// Makes the unit run [by itself](Label::alone), with all the threads.
    #[must_use]
    pub fn alone(mut self) -> Self {
        self.label.alone = true;
        self
    }

    /// Names the unit's [subject](Label::subject).
    #[must_use]
    pub fn about(mut self, subject: impl ToString) -> Self {
        self.label.subject = Some(subject.to_string());
        self
    }

    /// Gives the number of the unit's [chain](Label::chain).
    #[must_use]
    pub fn in_chain(mut self, chain: usize) -> Self {
        self.label.chain = Some(chain);
        self
    }

    /// Forgets the result's type, so that units of any type share one queue.
    pub fn into_any(self) -> AnyUnit<'a> {
        let compute = self.compute;
        let compute_encoded = move |work: Work<'_, Vec<u8>>| Ok(encode(&compute(work)?));
        AnyUnit {
            label: self.label,
            compute: Box::new(compute_encoded),
            audit: self.audit,
            grouping: None,
        }
    }
}

/// A unit of any type, whose result is encoded.
pub struct AnyUnit<'a> {
    pub label: Label,
    compute: Compute<'a, Vec<u8>>,
    pub(super) audit: Audit<'a>,
    pub(crate) grouping: Option<Grouping<'a>>,
}

impl<'a> AnyUnit<'a> {
    /// Lets the unit be computed in a group.
    #[must_use]
    pub fn grouped(self, grouping: Grouping<'a>) -> AnyUnit<'a> {
        AnyUnit { grouping: Some(grouping), ..self }
    }

    /// Makes the steps that follow the `earlier` checkpoint, and gives the encoded result.
    pub(crate) fn compute(
        &self,
        stop: &Stop,
        earlier: Option<(u64, Vec<u8>)>,
        save: &Save<'_>,
    ) -> Result<Vec<u8>> {
        let steps = earlier.as_ref().map_or(0, |(done, _)| *done)..self.label.steps;
        (self.compute)(Work { stop, earlier, steps, save })
    }

    /// Makes some steps of a sliced unit, or all the steps of any other, so that they can be timed.
    /// Nothing is saved.
    pub(crate) fn rehearse(&self, steps: Range<u64>, stop: &Stop) -> Result<()> {
        let save_nothing = |_: u64, _: &[u8]| Ok(());
        (self.compute)(Work { stop, earlier: None, steps, save: &save_nothing })?;
        Ok(())
    }
}

/// The bytes that the journal stores for a result.
pub(crate) fn encode<T: Stored>(value: &T) -> Vec<u8> {
    postcard::to_stdvec(value).expect("results are plain data")
}

/// Reads what [`encode`] wrote. Bytes that are left over show that it wrote another type.
pub(crate) fn decode<T: Stored>(bytes: &[u8]) -> Result<T> {
    match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => Ok(value),
        _ => Err(Error::new("a journal record does not hold the result that its key names")
            .fix("run again with --fresh, and report this as a fault in knightlab")),
    }
}
