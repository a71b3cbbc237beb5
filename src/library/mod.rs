//! The parts of the library that the batch runner adds to those of `knightlab-graphs`: running
//! experiments, reading their tables, and finding, checking and counting tours within the
//! machine's memory.

mod run;
mod search;
mod table;
mod tour;

pub use run::{Progress, Run};
pub(crate) use search::require_memory;
pub use search::{SearchOutcome, TourSearch};
pub use table::{Table, TableRow};
pub use tour::Tour;
