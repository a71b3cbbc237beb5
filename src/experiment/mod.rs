//! An experiment's life: load, check, compute, tabulate and report; and afterwards merge, redraw
//! and verify. All of it happens in a result folder.

mod begin;
mod board_files;
mod check;
mod checksum;
mod comparison;
mod compute;
mod edits;
mod failures;
mod finish;
mod folder;
mod implied;
mod load;
mod lock;
mod lock_claims;
mod manifest;
mod merge;
mod open_table;
mod origin;
mod paper;
mod paper_sources;
mod paths;
#[cfg(test)]
mod planning_tests;
mod provenance;
mod recompute;
mod redraw;
mod revisions;
mod rounds;
mod set_aside;
mod source;
mod staleness;
mod update;
mod verify;

pub(crate) use check::{CheckedRun, DEFAULT_OUT};
pub(crate) use comparison::add_comparison;
pub(crate) use compute::{RunEnd, RunOptions, prepare, run};
pub(crate) use edits::ExperimentEdit;
pub(crate) use failures::Failures;
pub use finish::Summary;
pub(crate) use folder::ResultFolder;
pub(crate) use load::Experiment;
pub(crate) use merge::{Merged, merge, missing_shards};
pub(crate) use open_table::open_table;
pub(crate) use redraw::redraw;
pub(crate) use source::{IGNORED, RESOLVED_FILE, Source, is_result_folder};
pub(crate) use staleness::Staleness;
pub(crate) use verify::verify;
