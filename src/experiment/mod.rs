//! Experiment files: finding them, and reading their keys.

mod keys;
mod source;
mod syntax;

pub(crate) use keys::{Keys, Node, Place};
pub(crate) use source::{IGNORED, RESOLVED_FILE, Source, is_result_folder};
