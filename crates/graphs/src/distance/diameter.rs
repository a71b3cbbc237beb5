//! How far apart the squares of a graph can be.

use std::collections::BTreeSet;

use knightlab_base::Result;
use knightlab_base::stop::Stop;
use serde::{Deserialize, Serialize};

use super::corner_to_corner;
use super::search::LevelSearch;
use crate::board::{Graph, Square};

/// A graph's distances. `None` stands for a distance that no route makes finite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BoardDistances {
    pub corner_to_corner: Option<u32>,
    /// The number of squares that can be reached from the corner, itself included.
    pub reachable: u64,
    /// The greatest distance from the corner.
    pub corner_eccentricity: Option<u32>,
    /// The greatest distance between any two squares.
    pub diameter: Option<u32>,
}

impl BoardDistances {
    pub fn of(graph: &Graph, stop: &Stop) -> Result<BoardDistances> {
        let (reachable, furthest) = {
            let mut search = LevelSearch::new(graph, graph.corner(), stop);
            let mut squares = 1;
            while search.advance_visiting(|_, _| squares += 1)? {}
            (squares, search.distance())
        };
        let corner_eccentricity = (reachable == graph.square_count() as u64).then_some(furthest);
        Ok(BoardDistances {
            corner_to_corner: corner_to_corner(graph, stop)?,
            reachable,
            corner_eccentricity,
            diameter: corner_eccentricity.map(|seen| diameter(graph, seen, stop)).transpose()?,
        })
    }

    pub fn connected(&self) -> bool {
        self.corner_eccentricity.is_some()
    }
}

/// The diameter of a connected graph on which a distance of `longest` is known to occur.
///
/// Two squares within r moves of the centre are within 2r of each other. So the searches start from
/// the outermost squares and work inwards, and end once one of them has seen a distance of 2r.
fn diameter(graph: &Graph, mut longest: u32, stop: &Stop) -> Result<u32> {
    let mut radius = eccentricity(graph, middle(graph), stop)?;
    let mut searched = BTreeSet::from([graph.corner()]);
    while longest < 2 * radius {
        for square in ring(graph, radius, stop)? {
            if longest < 2 * radius && searched.insert(square) {
                longest = longest.max(eccentricity(graph, square, stop)?);
            }
        }
        radius -= 1;
    }
    Ok(longest)
}

fn eccentricity(graph: &Graph, from: Square, stop: &Stop) -> Result<u32> {
    let mut search = LevelSearch::new(graph, from, stop);
    while search.advance()? {}
    Ok(search.distance())
}

/// The squares `radius` moves from the centre, each as its [`representative`].
fn ring(graph: &Graph, radius: u32, stop: &Stop) -> Result<BTreeSet<Square>> {
    let mut search = LevelSearch::new(graph, middle(graph), stop);
    for _ in 1..radius {
        search.advance()?;
    }
    let mut ring = BTreeSet::new();
    search.advance_visiting(|square, _| _ = ring.insert(representative(graph, square)))?;
    Ok(ring)
}

/// Any square would do, but one far from the middle makes for more searches.
fn middle(graph: &Graph) -> Square {
    graph.centre().unwrap_or_else(|_| graph.corner())
}

/// A square near 1,1 that a symmetry of a whole board takes this one to.
fn representative(graph: &Graph, square: Square) -> Square {
    let Some(board) = graph.whole_board() else { return square };
    let at = [square.x, square.y, square.z];
    let sides = board.sides();
    let wraps = board.wraps();
    let [x, y, z] = [0, 1, 2]
        .map(|axis| if wraps[axis] { 1 } else { at[axis].min(sides[axis] + 1 - at[axis]) });
    Square { x, y, z }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::{any_graph, any_piece_on_a_board, graph};
    use crate::distance::map;

    /// By a search from every square.
    fn plain(graph: &Graph) -> BoardDistances {
        let greatest = |distances: &[Option<u32>]| {
            distances.iter().try_fold(0, |longest, &distance| Some(distance?.max(longest)))
        };
        let from = |from| {
            let distances = map(graph, from, &Stop::default()).unwrap();
            graph.squares().map(|to| distances[graph.index(to)]).collect::<Vec<_>>()
        };
        let maps: Vec<_> = graph.squares().map(from).collect();
        BoardDistances {
            corner_to_corner: maps[0][maps.len() - 1],
            reachable: maps[0].iter().flatten().count() as u64,
            corner_eccentricity: greatest(&maps[0]),
            diameter: greatest(&maps.concat()),
        }
    }

    #[test]
    fn a_rectangles_distances_are_those_of_a_search_from_every_square() {
        for (width, height) in
            (1..=18).flat_map(|width| (1..=12).map(move |height| (width, height)))
        {
            let board = &graph(&format!("{width}x{height}"));
            assert_eq!(BoardDistances::of(board, &Stop::default()), Ok(plain(board)), "{board}");
        }
    }

    proptest! {
        #[test]
        fn so_are_those_of_any_graph(graph in prop_oneof![any_graph(1..30), any_piece_on_a_board(1..10)]) {
            prop_assert_eq!(BoardDistances::of(&graph, &Stop::default()), Ok(plain(&graph)));
        }
    }
}
