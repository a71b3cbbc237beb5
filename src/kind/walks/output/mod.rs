//! What a `walks` experiment makes of its results: tables, a summary and default figures.

mod failures;
pub(super) mod figures;
mod forfeits;
pub(crate) mod rows;
mod summary;
pub(super) mod tables;

pub(super) use forfeits::has_timed_out_walks;
