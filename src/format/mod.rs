//! Reading and writing files: the keys of experiments, CSV tables, tours and graphs.

pub(crate) mod graph;
pub(crate) mod keys;
pub(crate) mod table;
pub(crate) mod tour;
