//! Random boards and graphs. Users rely on a seed giving the same ones in every release, so nothing
//! about the draws here may change.

mod edges;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use knightlab_base::random::{Shuffle, SplitMix};
use knightlab_base::{Error, Result, text};

use super::{Adjacency, Graph, Square};

/// A distribution of boards or graphs.
#[derive(Clone, Debug)]
pub enum RandomModel {
    /// A board less some squares. If it is balanced, half of those have each colour.
    Holes { board: Graph, holes: u32, is_balanced: bool },
    /// A graph in which every vertex has the same degree.
    Regular { degree: u32, vertices: u32 },
    /// A graph that has each edge with the probability `p`.
    Gnp { vertices: u32, p: f64 },
}

/// A model under the user's name for it. Models that differ in their parameters may share a name.
#[derive(Debug)]
pub struct RandomFamily {
    pub name: String,
    pub model: RandomModel,
}

/// Where a graph that was drawn at random comes from.
#[derive(Clone, Debug)]
pub struct Instance {
    pub family: Arc<RandomFamily>,
    /// Counted from 1.
    pub number: u32,
}

impl RandomModel {
    /// The name and value of each parameter.
    pub fn parameters(&self) -> Vec<(&'static str, f64)> {
        match *self {
            RandomModel::Holes { holes, .. } => vec![("holes", holes.into())],
            RandomModel::Regular { degree, vertices } => {
                vec![("degree", degree.into()), ("vertices", vertices.into())]
            }
            RandomModel::Gnp { vertices, p } => vec![("vertices", vertices.into()), ("p", p)],
        }
    }

    /// About how many steps it takes to draw one instance, which also bounds its memory.
    pub fn drawing_steps(&self) -> f64 {
        match *self {
            RandomModel::Holes { ref board, .. } => board.index_count() as f64,
            RandomModel::Regular { degree, vertices } => edges::regular_steps(vertices, degree),
            RandomModel::Gnp { vertices, p } => {
                let vertices = f64::from(vertices);
                2.0 * vertices + 4.0 * p * vertices * vertices
            }
        }
    }

    /// Refuses parameters that no board or graph has.
    pub fn check(&self) -> Result<()> {
        match *self {
            RandomModel::Holes { ref board, holes, is_balanced } => {
                board.require_geometry("making holes")?;
                if is_balanced && !holes.is_multiple_of(2) {
                    return Err(Error::new(format!("{holes} holes cannot be half of each colour"))
                        .fix("use an even number, or remove `balanced`"));
                }
                let pools = hole_pools(board, is_balanced);
                let fit = pools.iter().all(|pool| holes as usize / pools.len() <= pool.len());
                if !fit || holes as usize >= board.square_count() {
                    let holes = text::counted(holes.into(), "hole");
                    return Err(
                        Error::new(format!("{board} has no room for {holes}")).fix("use fewer")
                    );
                }
            }
            RandomModel::Regular { degree, vertices } => {
                if degree >= vertices || (degree % 2 == 1 && vertices % 2 == 1) {
                    return Err(Error::new(format!(
                        "no graph of {vertices} vertices has degree {degree} at each"
                    ))
                    .fix("use more vertices than the degree, and an even number if it is odd"));
                }
            }
            RandomModel::Gnp { p, .. } => {
                if !(0.0..=1.0).contains(&p) {
                    return Err(Error::new(format!("the probability cannot be {p}"))
                        .fix("use a number from 0 to 1"));
                }
            }
        }
        Ok(())
    }

    /// The generator behind all the instances. It depends on no name, and on no piece.
    fn generator(&self, seed: u64) -> SplitMix {
        match *self {
            RandomModel::Holes { ref board, holes, is_balanced } => {
                board.random(seed).absorb(1 + u64::from(is_balanced)).absorb(holes.into())
            }
            RandomModel::Regular { degree, vertices } => {
                SplitMix::new(seed).absorb(3).absorb(vertices.into()).absorb(degree.into())
            }
            RandomModel::Gnp { vertices, p } => {
                SplitMix::new(seed).absorb(4).absorb(vertices.into()).absorb(p.to_bits())
            }
        }
    }
}

/// The sets of squares that each give an equal share of the holes.
fn hole_pools(board: &Graph, is_balanced: bool) -> Vec<Vec<Square>> {
    if !is_balanced {
        return vec![board.squares().collect()];
    }
    let (like_corner, others) = board.squares().partition(|square| square.has_corner_colour());
    vec![like_corner, others]
}

impl RandomFamily {
    /// The name with the parameters, as in `pocked(20x20,holes=2)`. An instance adds `#` and its number.
    pub fn label(&self) -> String {
        let mut parts = Vec::new();
        if let RandomModel::Holes { board, .. } = &self.model {
            parts.push(board.board_name());
        }
        for (name, value) in self.model.parameters() {
            parts.push(format!("{name}={value}"));
        }
        format!("{}({})", self.name, parts.join(","))
    }
}

impl Instance {
    /// Draws the board or graph. Its model must have passed its [check](RandomModel::check).
    pub fn draw(self, seed: u64) -> Result<Graph> {
        let name = format!("{}#{}", self.family.label(), self.number);
        let mut random = self.family.model.generator(seed).absorb(self.number.into());
        let of_edges = |vertices: u32, edges| {
            Graph::of_vertices(&name, Adjacency::from_edges(vertices as usize, edges), Vec::new())
        };
        let graph = match self.family.model {
            RandomModel::Holes { ref board, holes, is_balanced } => {
                let pools = hole_pools(board, is_balanced);
                let mut removed = Vec::new();
                for pool in &pools {
                    let shuffled = Shuffle::new(pool.len() as u64, SplitMix::new(random.draw()));
                    let chosen = shuffled.take(holes as usize / pools.len());
                    removed.extend(chosen.map(|index| pool[index as usize]));
                }
                board.without(&removed)?.named(&name)
            }
            RandomModel::Regular { degree, vertices } => {
                of_edges(vertices, edges::regular(vertices, degree, &mut random))?
            }
            RandomModel::Gnp { vertices, p } => {
                of_edges(vertices, edges::gnp(vertices, p, &mut random))?
            }
        };
        Ok(graph.as_instance(self))
    }
}
