//! The journal, which stores each [unit](crate::Unit)'s result under its [key](crate::Label::key).
//!
//! [`record`] defines the bytes, [`file`](mod@file) appends them to one process's file, and
//! [`results`] looks results up in all the files of a folder.

pub(crate) mod file;
mod record;
pub(crate) mod results;
