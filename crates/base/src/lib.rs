//! What the other crates of knightlab share.

mod error;
pub mod expr;
pub mod files;
pub mod keys;
mod named;
pub mod parse;
pub mod random;
pub mod scratch;
pub mod stats;
pub mod stop;
pub mod table;
pub mod text;

pub use error::{Error, ErrorKind, Result};
