//! King's graphs and kinggraphs: building them, drawing them, and counting and bounding their
//! crossings.
//!
//! A *king's graph* joins the squares of a rectangle that a king can move between. A *kinggraph* is
//! more general: it is a [`Squaregraph`] with both diagonals added to each face.
//!
//! Every number is counted on a graph or a drawing that was built. The [`formula`]s are only
//! compared with those counts.

mod buckets;
mod census;
mod certify;
mod drawing;
pub mod formula;
mod graph;
mod planarity;
mod squaregraph;

pub use census::{Basis, KingCensus, check_size};
pub use certify::Certificate;
pub use drawing::{Drawing, DrawingPoint, KingLayout};
pub use graph::EdgeList;
pub use squaregraph::{KinggraphCensus, Squaregraph};
