//! The formats of graphs that have a specification, so that nothing about them is guessed.

pub(super) mod dimacs;
pub(super) mod gml;
pub(super) mod graph6;
pub(super) mod graphml;
pub(super) mod matrix_market;
mod sparse6;
pub(super) mod tsplib;
