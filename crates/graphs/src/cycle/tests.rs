//! The searches against trying every order of the vertices.

use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;
use proptest::prelude::*;

use super::*;
use crate::board::{Graph, Square, any_graph, directed_tours};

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
        (parts, seed) in (1..5u32, any::<u64>()),
    ) {
        let (tours, stop) = (directed_tours(&graph), Stop::default());
        let (first, last) = (graph.corner(), graph.far_corner());
        for (ends, directions) in [
            (TourEnds::Joined, 2),
            (TourEnds::Anywhere, 2),
            (TourEnds::From(last), 1),
            (TourEnds::Between([last, first]), 1),
        ] {
            let expected = tours.iter().filter(|tour| fits(&graph, ends, tour)).count() as u64;
            let joined = TourGraph::new(&graph, ends);
            let problem = CycleProblem::of(&joined.adjacency);
            let counted: u64 = (0..parts).map(|part| problem.count(part, parts, &stop).unwrap()).sum();
            prop_assert_eq!(directions * counted, expected, "{:?}", ends);
            for find in [CycleProblem::cycle, CycleProblem::small_cycle] {
                let found = find(&problem, &mut SplitMix::new(seed), &stop).unwrap();
                prop_assert_eq!(found.is_some(), expected > 0);
                let tour = found.map(|cycle| joined.tour(cycle));
                prop_assert!(tour.is_none_or(|tour| tours.contains(&tour) && fits(&graph, ends, &tour)));
            }
        }
    }
}
