//! Result tables: CSV files, written and read a row at a time.

mod cell;
mod compare;
mod dialect;
mod label;
mod parameters;
mod read;
mod row_type;
mod sample;
mod stack;
mod term;
mod write;

pub(crate) use cell::{Cell, FromCell};
pub(crate) use compare::{Agreement, compare};
pub(crate) use dialect::column_name;
pub(crate) use label::{BoardLabel, BoardLabels, LabelColumns};
pub(crate) use parameters::Parameters;
pub(crate) use read::{Column, Reader, Row};
pub(crate) use row_type::{
    Field, Purpose, Reading, RowType, Schema, Writing, path_of, table, unraw,
};
pub(crate) use sample::SampleColumns;
pub(crate) use stack::{EXPERIMENT, Implied, ImpliedColumn, TableFile};
pub(crate) use term::{Filter, Inputs, Term};
pub(crate) use write::Tables;
