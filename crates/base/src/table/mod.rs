//! Result tables: CSV files, written and read a row at a time.

mod cell;
mod compare;
mod dialect;
mod parameters;
mod read;
mod row_type;
mod sample;
mod stack;
mod term;
mod write;

pub use cell::{Cell, FromCell};
pub use compare::{Agreement, compare};
pub use dialect::column_name;
pub use parameters::Parameters;
pub use read::{Column, Reader, Row};
pub use row_type::{Field, Purpose, Reading, RowType, Schema, Writing, path_of, unraw};
pub use sample::SampleColumns;
pub use stack::{EXPERIMENT, Implied, ImpliedColumn, TableFile};
pub use term::{Filter, Inputs, Term};
pub use write::Tables;

pub use crate::table_row as table;
