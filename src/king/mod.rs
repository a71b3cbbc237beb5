//! King's graphs and kinggraphs: building them, drawing them, and counting and bounding their crossings.

mod buckets;
mod census;
mod certify;
mod crossings;
mod drawing;
pub(crate) mod formula;
mod geometry;
mod graph;
mod grid;
mod layouts;
mod squaregraph;

pub(crate) use census::{Basis, KingCensus, check_size};
pub(crate) use certify::Certificate;
pub(crate) use drawing::Drawing;
pub(crate) use geometry::Point;
pub(crate) use graph::EdgeList;
pub(crate) use layouts::KingLayout;
pub(crate) use squaregraph::{KinggraphCensus, Squaregraph};
