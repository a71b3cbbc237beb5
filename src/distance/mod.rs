//! Distances: breadth-first search, shortest routes, diameters and the diagonal's formula.

mod corners;
pub(crate) mod diagonal;
mod diameter;
mod queue;
mod route;
mod search;
mod tiles;

pub use corners::corner_distance;
pub(crate) use corners::corner_to_corner;
pub(crate) use diameter::BoardDistances;
pub(crate) use route::{Leg, Route, ShortestRoutes};
pub use search::knight_distance;
pub(crate) use search::{map, memory};
