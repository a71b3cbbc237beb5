//! King's graphs and kinggraphs: building them, drawing them, and counting and bounding their crossings.

mod buckets;
mod census;
mod certify;
mod crossings;
mod drawing;
pub mod formula;
mod geometry;
mod graph;
mod grid;
mod layouts;
mod squaregraph;

pub use census::{Basis, KingCensus, check_size};
pub use certify::Certificate;
pub use drawing::Drawing;
pub use geometry::Point;
pub use graph::EdgeList;
pub use layouts::KingLayout;
pub use squaregraph::{KinggraphCensus, Squaregraph};
