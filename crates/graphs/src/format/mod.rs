//! Reading and writing the files of shapes, graphs and tours, and the cells of tables that name
//! them.

pub mod board;
mod cells;
mod constructors;
pub mod graph;
pub mod pattern;
pub mod tour;
