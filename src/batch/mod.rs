//! From an experiment to its result folder: check, compute, tabulate, publish; and afterwards merge,
//! redraw and verify.

mod begin;
mod checksum;
mod comparison;
mod compute;
mod edits;
mod experiment;
mod finish;
mod folder;
mod lock;
mod manifest;
mod merge;
mod provenance;
mod redraw;
mod update;
mod verify;

pub(crate) use comparison::add_comparison;
pub(crate) use compute::{Options, Outcome, prepare, run};
pub(crate) use edits::ExperimentEdit;
pub(crate) use experiment::Experiment;
pub(crate) use finish::Summary;
pub(crate) use folder::ResultFolder;
pub(crate) use merge::{Merged, merge, missing_shards};
pub(crate) use redraw::redraw;
pub(crate) use verify::verify;
