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
        let mut search = LevelSearch::new(graph, graph.corner(), stop);
        let mut reachable = 1;
        while search.advance_visiting(|_, _| reachable += 1)? {}
        let furthest = search.distance();
        // The searches below need as much memory again.
        drop(search);

        let mut distances = BoardDistances {
            corner_to_corner: corner_to_corner(graph, stop)?,
            reachable,
            corner_eccentricity: None,
            diameter: None,
        };
        if reachable == graph.square_count() as u64 {
            distances.corner_eccentricity = Some(furthest);
            distances.diameter = Some(diameter(graph, furthest, stop)?);
        }
        Ok(distances)
    }

    /// Whether a route joins every two squares.
    pub fn connected(&self) -> bool {
        self.corner_eccentricity.is_some()
    }
}

/// The diameter of a connected graph, given the greatest distance from its corner.
///
/// Two squares within r moves of the centre are within 2r of each other. So the searches start from
/// the outermost squares and work inwards, and end once one of them has seen a distance of 2r.
fn diameter(graph: &Graph, corner_eccentricity: u32, stop: &Stop) -> Result<u32> {
    let mut longest = corner_eccentricity;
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

/// The greatest distance from one square.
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
    search.advance_visiting(|square, _| {
        ring.insert(representative(graph, square));
    })?;
    Ok(ring)
}

/// The square that serves as the centre. Any would do, but one far from the middle makes for more
/// searches.
fn middle(graph: &Graph) -> Square {
    graph.centre().unwrap_or_else(|_| graph.corner())
}

/// A square near 1,1 that a symmetry of a whole board takes this one to. Both have the same
/// eccentricity, so one search serves for both.
fn representative(graph: &Graph, square: Square) -> Square {
    let Some(board) = graph.whole_board() else { return square };
    let coordinates = [square.x, square.y, square.z];
    let sides = board.sides();
    let wraps = board.wraps();
    let least_image = |axis: usize| {
        if wraps[axis] {
            // A shift along an axis that wraps takes any coordinate to 1.
            return 1;
        }
        let reflected = sides[axis] + 1 - coordinates[axis];
        coordinates[axis].min(reflected)
    };
    Square { x: least_image(0), y: least_image(1), z: least_image(2) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::{any_graph, any_piece_on_a_board, graph};
    use crate::distance::map;

    /// The greatest of some distances, or `None` if one is not finite.
    fn greatest(distances: &[Option<u32>]) -> Option<u32> {
        if distances.contains(&None) { None } else { distances.iter().flatten().copied().max() }
    }

    /// The distances, by a search from every square.
    fn by_brute_force(graph: &Graph) -> BoardDistances {
        let distances_from = |from| {
            let distances = map(graph, from, &Stop::default()).unwrap();
            graph.squares().map(|to| distances[graph.index(to)]).collect::<Vec<_>>()
        };
        let maps: Vec<_> = graph.squares().map(distances_from).collect();
        BoardDistances {
            corner_to_corner: maps[0][maps.len() - 1],
            reachable: maps[0].iter().flatten().count() as u64,
            corner_eccentricity: greatest(&maps[0]),
            diameter: greatest(&maps.concat()),
        }
    }

    #[test]
    fn a_rectangles_distances_are_those_of_a_search_from_every_square() {
        for width in 1..=18 {
            for height in 1..=12 {
                let board = &graph(&format!("{width}x{height}"));
                assert_eq!(
                    BoardDistances::of(board, &Stop::default()),
                    Ok(by_brute_force(board)),
                    "{board}"
                );
            }
        }
    }

    proptest! {
        #[test]
        fn any_graphs_distances_are_those_of_a_search_from_every_square(
            graph in prop_oneof![any_graph(1..30), any_piece_on_a_board(1..10)],
        ) {
            prop_assert_eq!(BoardDistances::of(&graph, &Stop::default()), Ok(by_brute_force(&graph)));
        }
    }
}
