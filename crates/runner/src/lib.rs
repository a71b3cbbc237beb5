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

pub use agenda::{Agenda, Round, Steering};
pub use batch::{Batch, Batches};
pub use forecast::Forecast;
pub use group::Grouping;
pub use journal::{Journal, journal_files};
pub use outline::{FEW_UNITS, Outline, Precision};
pub use resources::Resources;
pub use results::Results;
pub use schedule::{Observer, execute};
pub use shard::{MAX_SHARDS, Shard};
pub use slices::{Grid, Slice};
pub use survey::{Subjects, Survey};
pub(crate) use unit::AnyUnit;
pub use unit::{Label, Stored, Unit, Units, Work};
