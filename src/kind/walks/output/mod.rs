//! What a `walks` experiment makes of its results: tables, a summary and default figures.

pub(super) mod figures;
pub(crate) mod rows;
mod summary;
pub(super) mod tables;
