//! The journal, which stores each unit's result under its key.
//!
//! [`record`] defines the bytes, [`file`](mod@file) appends them to one process's file, and
//! [`results`] looks results up in all the files of a folder.

pub(crate) mod file;
mod record;
pub(crate) mod results;
