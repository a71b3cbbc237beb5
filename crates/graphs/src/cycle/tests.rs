//! The searches, checked against trying every order of the vertices.

use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;
use proptest::prelude::*;

use super::*;
use crate::board::{Graph, Square, any_graph, directed_tours};

/// Whether a tour has these ends. A closed one must begin at the corner, so that it counts once.
fn fits(graph: &Graph, ends: TourEnds, tour: &[Square]) -> bool {
    let first = tour[0];
    let last = tour[tour.len() - 1];
    match ends {
        TourEnds::Joined => {
            first == Square::CORNER && tour.len() > 2 && graph.adjacent(first, last)
        }
        TourEnds::Anywhere => true,
        TourEnds::From(start) => first == start,
        TourEnds::Between(ends) => [first, last] == ends,
    }
}

proptest! {
    #[test]
    fn cycles_are_found_and_counted_exactly_where_there_are_tours(
        graph in any_graph(2..9),
        parts in 1..5u32,
        seed: u64,
    ) {
        let tours = directed_tours(&graph);
        let stop = Stop::default();
        let first = graph.corner();
        let last = graph.far_corner();
        for (ends, directions) in [
            (TourEnds::Joined, 2),
            (TourEnds::Anywhere, 2),
            (TourEnds::From(last), 1),
            (TourEnds::Between([last, first]), 1),
        ] {
            let expected = tours.iter().filter(|tour| fits(&graph, ends, tour)).count() as u64;
            let joined = TourGraph::new(&graph, ends);
            let problem = joined.problem();
            let counted: u64 =
                (0..parts).map(|part| problem.count(part, parts, &stop).unwrap()).sum();
            prop_assert_eq!(directions * counted, expected, "{:?}", ends);
            let found = problem.small_cycle(&mut SplitMix::new(seed), &stop).unwrap();
            prop_assert_eq!(found.is_some(), expected > 0);
            if let Some(cycle) = found {
                let tour = joined.tour(cycle);
                prop_assert!(tours.contains(&tour) && fits(&graph, ends, &tour));
            }
        }
    }
}
