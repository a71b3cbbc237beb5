//! What a `walks` experiment makes of its results: tables, a summary and default figures.

mod digest;
pub(super) mod figures;
pub(crate) mod rows;
pub(super) mod tables;
