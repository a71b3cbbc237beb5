//! Tours as text.

mod read;
mod write;

pub(crate) use read::{Given, MAX_FILE_BYTES, Written, read};
pub(crate) use write::{Notation, write_grid};
