//! Tours as text.

mod read;
mod write;

pub use read::{Given, MAX_FILE_BYTES, Written, read};
pub use write::{Notation, write_grid};
