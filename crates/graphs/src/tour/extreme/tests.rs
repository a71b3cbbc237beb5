use super::*;
use crate::board::{Goal, Square, graph};
use crate::tour::{Measurer, Origin, TourSpec};

/// The search for a closed or an open tour, and the tour that it begins with.
fn begin(graph: &Graph, goal: Goal, objective: Objective) -> (ExtremeSearch, BestTour) {
    let spec = TourSpec::new(graph.clone(), [None, None], goal, 1, Origin::Any).unwrap();
    let path = spec.run(&Stop::default()).unwrap().path;
    let tours = GraphTours::all(graph, goal);
    (
        ExtremeSearch::new(&tours, objective, &path, SplitMix::new(1)),
        BestTour { path, is_proved: false },
    )
}

fn every_objective() -> [Objective; 4] {
    use Extreme::{Fewest, Most};
    use Quantity::{Crossings, Turns};
    [(Fewest, Turns), (Most, Turns), (Fewest, Crossings), (Most, Crossings)]
        .map(|(extreme, quantity)| Objective { extreme, quantity })
}

/// Calls `visit` with every tour that begins with `path`.
fn for_each_tour(graph: &Graph, path: &mut Vec<Square>, visit: &mut impl FnMut(&[Square])) {
    if path.len() == graph.square_count() {
        visit(path);
    }
    for next in graph.neighbours_of(path[path.len() - 1]) {
        if !path.contains(&next) {
            path.push(next);
            for_each_tour(graph, path, visit);
            path.pop();
        }
    }
}

#[test]
fn a_proved_extreme_is_that_of_all_the_tours() {
    let with = |board, piece: &str| graph(board).with_piece(&piece.parse().unwrap()).unwrap();
    let holed =
        with("4x3", "knight+wazir").without(&[Square::new(2, 2), Square::new(3, 2)]).unwrap();
    for (graph, goal) in [
        (graph("3x7"), Goal::Open),
        (with("3", "king"), Goal::Open),
        (with("4", "wazir"), Goal::Closed),
        (holed, Goal::Closed),
    ] {
        let measurer = Measurer::new(&graph).unwrap();
        let is_closed = goal == Goal::Closed;
        let mut all = Vec::new();
        for start in graph.squares() {
            for_each_tour(&graph, &mut vec![start], &mut |tour| {
                if !is_closed || graph.adjacent(tour[tour.len() - 1], start) {
                    all.push(measurer.measure(tour.iter().copied(), is_closed));
                }
            });
        }

        for objective in every_objective() {
            let values = all.iter().map(|&measures| objective.value(measures));
            let expected =
                if objective.extreme == Extreme::Most { values.max() } else { values.min() };
            let (search, mut best) = begin(&graph, goal, objective);
            search.improve(&mut best, 0, &Stop::default()).unwrap();
            let found = objective.value(measurer.measure(best.path.squares(), is_closed));
            assert_eq!((Some(found), best.is_proved), (expected, true), "{objective} on {graph}");
        }
    }
}

/// The values are Knuth's, for all the closed tours of the chessboard.
#[test]
fn a_few_attempts_reach_the_extremes_of_8x8_and_claim_a_proof_only_at_the_bound() {
    for (objective, expected) in every_objective().into_iter().zip([45, 64, 69, 126]) {
        let (search, mut best) = begin(&graph("8"), Goal::Closed, objective);
        let value = |best: &BestTour| objective.value(search.cycles.measure(&best.path).unwrap());
        for seed in 0..10 {
            let attempt =
                Attempt { search: &search, random: SplitMix::new(seed), stop: &Stop::default() };
            search.take_in(attempt.make(4096).unwrap(), &mut best).unwrap();
            if value(&best) == expected {
                break;
            }
        }
        assert_eq!((value(&best), best.is_proved), (expected, expected == 64), "{objective}");
    }
}
