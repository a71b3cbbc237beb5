//! Distances: breadth-first search, shortest routes, diameters and the diagonal's formula.

mod corners;
pub mod diagonal;
mod diameter;
mod queue;
mod route;
mod search;
mod tiles;

pub use corners::{corner_distance, corner_to_corner};
pub use diameter::{BoardDistances, DiameterProgress};
pub use route::{Leg, Route, ShortestRoutes};
pub use search::{knight_distance, map, memory};
