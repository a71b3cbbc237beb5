//! From an experiment to its result folder: check, compute, tabulate, publish; and afterwards merge,
//! redraw and verify.

mod begin;
mod checksum;
mod comparison;
mod compute;
mod edits;
mod finish;
mod folder;
mod load;
mod lock;
mod manifest;
mod merge;
mod provenance;
mod redraw;
mod source;
mod update;
mod verify;

pub(crate) use comparison::add_comparison;
pub(crate) use compute::{Options, Outcome, prepare, run};
pub(crate) use edits::ExperimentEdit;
pub(crate) use finish::Summary;
pub(crate) use folder::ResultFolder;
pub(crate) use load::Experiment;
pub(crate) use merge::{Merged, merge, missing_shards};
pub(crate) use redraw::redraw;
pub(crate) use source::{IGNORED, RESOLVED_FILE, Source, is_result_folder};
pub(crate) use verify::verify;
