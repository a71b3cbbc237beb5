//! How far apart the squares of a graph can be.

use std::collections::BTreeSet;

use knightlab_base::Result;
use knightlab_base::stop::Stop;
use serde::{Deserialize, Serialize};

use super::corner_to_corner;
use super::search::LevelSearch;
use crate::board::{Graph, Square};

/// Another search for bounds is made only while this many are open for each that has been made.
const SEARCHES_SAVED_FOR_EACH_TRIED: usize = 3;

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

/// How far the search for a diameter has got.
// Journals hold this type: a change to its fields needs a new key for the units that store it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct DiameterProgress {
    /// The number of squares that have been searched from, which is at most that of all squares.
    pub searches: u64,
    /// The greatest distance so far.
    longest: u32,
    /// The squares that are further than this from the centre have been dealt with.
    radius: u32,
    /// So have those of that distance whose [`Graph::index`] is below this.
    next_index: usize,
}

impl BoardDistances {
    pub fn of(graph: &Graph, stop: &Stop) -> Result<BoardDistances> {
        BoardDistances::resume(graph, None, &mut |_| Ok(()), stop)
    }

    /// The same, going on from some `earlier` progress. Each later one is given to `on_progress`.
    pub fn resume(
        graph: &Graph,
        earlier: Option<DiameterProgress>,
        on_progress: &mut dyn FnMut(DiameterProgress) -> Result<()>,
        stop: &Stop,
    ) -> Result<BoardDistances> {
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
            let progress = match earlier {
                Some(progress) => progress,
                None => {
                    let radius = eccentricity(graph, middle(graph), stop)?;
                    DiameterProgress { searches: 0, longest: furthest, radius, next_index: 0 }
                }
            };
            distances.diameter = Some(diameter(graph, progress, on_progress, stop)?);
        }
        Ok(distances)
    }

    /// Whether a route joins every two squares.
    pub fn connected(&self) -> bool {
        self.corner_eccentricity.is_some()
    }
}

/// The diameter of a connected graph.
///
/// Two squares within r moves of the centre are within 2r of each other. So the searches start from
/// the outermost squares and work inwards, and end once one of them has seen a distance of 2r.
fn diameter(
    graph: &Graph,
    mut progress: DiameterProgress,
    on_progress: &mut dyn FnMut(DiameterProgress) -> Result<()>,
    stop: &Stop,
) -> Result<u32> {
    let mut searched = BTreeSet::from([graph.corner()]);
    while progress.longest < 2 * progress.radius {
        let mut ring = Vec::from_iter(ring(graph, progress.radius, stop)?);
        ring.retain(|&square| {
            graph.index(square) >= progress.next_index && searched.insert(square)
        });
        ring.sort_by_key(|&square| graph.index(square));

        let bounds = eccentricity_bounds(graph, &ring, progress.longest, stop)?;
        for (square, bound) in ring.into_iter().zip(bounds) {
            if progress.longest < bound.min(2 * progress.radius) {
                progress.longest = progress.longest.max(eccentricity(graph, square, stop)?);
                progress.searches += 1;
                progress.next_index = graph.index(square) + 1;
                on_progress(progress)?;
            }
        }
        progress.radius -= 1;
        progress.next_index = 0;
    }
    Ok(progress.longest)
}

/// For each of some `squares`, a number that its greatest distance does not exceed.
///
/// No square is further from it than the way through another, which is near the centre. On a board
/// with an even side, that often shows a whole edge to be no further than the `longest` distance so
/// far, where the centre alone is out by one.
fn eccentricity_bounds(
    graph: &Graph,
    squares: &[Square],
    longest: u32,
    stop: &Stop,
) -> Result<Vec<u32>> {
    let mut bounds = vec![u32::MAX; squares.len()];
    for (tried, through) in near_centre(graph, stop)?.into_iter().enumerate() {
        let mut open: Vec<usize> =
            (0..squares.len()).filter(|&index| bounds[index] > longest).collect();
        // These searches should stay a small part of those that they could save.
        if open.len() <= SEARCHES_SAVED_FOR_EACH_TRIED * (tried + 1) {
            break;
        }

        let mut search = LevelSearch::new(graph, through, stop);
        let mut distances = Vec::new();
        loop {
            let reached = open.extract_if(.., |index| search.has_reached(squares[*index]));
            distances.extend(reached.map(|index| (index, search.distance())));
            if !search.advance()? {
                break;
            }
        }
        for (index, distance) in distances {
            bounds[index] = bounds[index].min(distance + search.distance());
        }
    }
    Ok(bounds)
}

/// The centre, and then the squares that are one move from it or two.
fn near_centre(graph: &Graph, stop: &Stop) -> Result<Vec<Square>> {
    let mut squares = vec![middle(graph)];
    let mut search = LevelSearch::new(graph, squares[0], stop);
    for _ in 0..2 {
        search.advance_visiting(|square, _| squares.push(square))?;
    }
    Ok(squares)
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
    if graph.piece().is_none() {
        return graph.corner();
    }
    let centre = graph.frame().centre();
    let from_centre = |square: &Square| {
        square
            .x
            .abs_diff(centre.x)
            .max(square.y.abs_diff(centre.y))
            .max(square.z.abs_diff(centre.z))
    };
    if graph.contains(centre) {
        centre
    } else {
        graph.squares().min_by_key(from_centre).unwrap_or(centre)
    }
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

    /// The diameter, and each progress on the way to it.
    fn course(
        graph: &Graph,
        earlier: Option<DiameterProgress>,
    ) -> (Option<u32>, Vec<DiameterProgress>) {
        let mut all = Vec::new();
        let mut note = |progress| {
            all.push(progress);
            Ok(())
        };
        let distances = BoardDistances::resume(graph, earlier, &mut note, &Stop::default());
        (distances.unwrap().diameter, all)
    }

    #[test]
    fn a_kings_board_of_any_size_takes_few_searches() {
        for (board, diameter) in [("100", 99), ("101", 100), ("100x60", 99), ("60x101", 100)] {
            let whole = graph(&format!("{board} king"));
            let holed = whole.without(&[Square::new(9, 7)]).unwrap();
            for graph in [whole, holed] {
                let (found, searches) = course(&graph, None);
                assert_eq!(found, Some(diameter), "{graph}");
                assert!(searches.len() <= 12, "{graph}: {}", searches.len());
            }
        }
        let holed = graph("100 king").without(&[Square::new(50, 50)]).unwrap();
        let (found, searches) = course(&holed, None);
        assert!(found == Some(100) && searches.len() <= 12, "{found:?} {}", searches.len());
    }

    #[test]
    fn bounds_lose_no_diameter() {
        for piece in ["king", "knight+wazir", "zebra", "king+knight"] {
            for board in ["24", "25x18", "30x13", "20x24:cylinder"] {
                let whole = graph(&format!("{board} {piece}"));
                let holed = whole.without(&[whole.frame().centre(), Square::new(2, 1)]).unwrap();
                for graph in [whole, holed] {
                    assert_eq!(course(&graph, None).0, by_brute_force(&graph).diameter, "{graph}");
                }
            }
        }
    }

    proptest! {
        #[test]
        fn a_search_goes_on_from_any_progress_without_repeating_it(graph in any_graph(1..30)) {
            let (diameter, all) = course(&graph, None);
            for progress in all {
                let (resumed, later) = course(&graph, Some(progress));
                prop_assert_eq!(resumed, diameter);
                prop_assert!(later.iter().all(|later| later.searches > progress.searches));
                prop_assert!(later.iter().all(|later| (later.radius, progress.next_index)
                    < (progress.radius, later.next_index)));
            }
        }

        #[test]
        fn any_graphs_distances_are_those_of_a_search_from_every_square(
            graph in prop_oneof![any_graph(1..30), any_piece_on_a_board(1..10)],
        ) {
            prop_assert_eq!(BoardDistances::of(&graph, &Stop::default()), Ok(by_brute_force(&graph)));
        }
    }
}
