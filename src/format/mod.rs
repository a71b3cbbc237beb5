//! Reading and writing files: the keys of experiments, CSV tables, tours, shapes and graphs.

pub(crate) mod board;
pub(crate) mod graph;
pub(crate) mod keys;
pub(crate) mod math;
pub(crate) mod table;
pub(crate) mod tour;
