//! Result tables: CSV files, written and read a row at a time.

mod cell;
mod compare;
mod dialect;
mod read;
mod term;
mod write;

pub(crate) use cell::Cell;
pub(crate) use compare::{Comparison, compare};
pub(crate) use dialect::column_name;
pub(crate) use read::{Column, Reader, Row};
pub(crate) use term::{Inputs, Term};
pub(crate) use write::{TableWriter, Tables};
