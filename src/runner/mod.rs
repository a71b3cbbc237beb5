//! Running a plan's units: rounds, the schedule, the journal and shards. It knows no chess.

mod agenda;
mod batch;
mod forecast;
mod group;
mod journal;
mod memory;
mod outline;
mod record;
mod resources;
mod results;
mod schedule;
mod shard;
mod slices;
mod survey;
mod timing;
mod unit;

pub(crate) use agenda::{Agenda, Round, Steering};
pub(crate) use batch::{Batch, Batches};
pub(crate) use forecast::Forecast;
pub(crate) use group::Grouping;
pub(crate) use journal::{Journal, journal_files};
pub(crate) use outline::{FEW_UNITS, Outline, Precision};
pub(crate) use resources::Resources;
pub(crate) use results::Results;
pub(crate) use schedule::{Observer, execute};
pub(crate) use shard::{MAX_SHARDS, Shard};
pub(crate) use slices::{Grid, Slice};
pub(crate) use survey::{Subjects, Survey};
pub(crate) use unit::{AnyUnit, Label, Stored, Unit, Units, Work};
