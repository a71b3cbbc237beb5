//! Paths and tours as text: reading them in the many forms that people write, and writing them.

mod read;
mod write;

pub use read::{Given, MAX_FILE_BYTES, PrintedAnswer, Written, read};
pub use write::{Notation, write_grid};
