//! Each method by itself, checked against trying every order of the vertices and against counts.

use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::board::{Graph, Square, any_graph, any_graph_with_fixed_edges, directed_tours, graph};
use crate::tour::{self, Answer};

const COMPLETE_METHODS: [TourMethod; 3] = [TourMethod::Search, TourMethod::Sweep, TourMethod::Sat];

fn request(graph: &Graph, end: Option<Square>, goal: Goal) -> TourRequest {
    TourRequest { graph: graph.clone(), start: graph.corner(), end, goal, symmetry: None, seed: 1 }
}

/// Whether one method finds a tour, which must then pass the checker.
fn has_tour(request: &TourRequest, method: TourMethod) -> bool {
    let stop = Stop::default();
    let mut solver = Solver { ties: SplitMix::new(1), stop: &stop, work_left: u64::MAX };
    match Portfolio::new(request, request.ends()).run(&[method], &mut solver).unwrap() {
        Finding::Tour(found) => {
            request.vouch_for(found.path.begun_at(request.start)).unwrap().len() > 1
        }
        Finding::NoTour => false,
        Finding::Undecided => panic!("{method} gave up"),
    }
}

/// The generalised Petersen graph with step 2. It has a closed tour unless `n` is 5 modulo 6.
fn petersen(n: usize) -> Graph {
    let edges = (0..n).flat_map(|i| [(i, (i + 1) % n), (i, n + i), (n + i, n + (i + 2) % n)]);
    Graph::from_edges("petersen", 2 * n, edges).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn each_method_finds_a_tour_exactly_where_there_is_one(
        graph in prop_oneof![any_graph(3..8), any_graph_with_fixed_edges(3..8)],
    ) {
        let mut tours = directed_tours(&graph);
        tours.retain(|tour| tour[0] == graph.corner());
        for (end, goal) in [None, Some(graph.far_corner())].into_iter().flat_map(|end| [(end, Goal::Open), (end, Goal::Closed)]) {
            let is_wanted = |tour: &Vec<Square>| {
                let last = tour[tour.len() - 1];
                let mut moves = tour.clone();
                if goal == Goal::Closed {
                    moves.push(tour[0]);
                }
                let is_made = |&[a, b]: &[Square; 2]| moves.windows(2).any(|pair| pair == [a, b] || pair == [b, a]);
                end.is_none_or(|end| end == last)
                    && (goal == Goal::Open || graph.adjacent(last, tour[0]))
                    && graph.fixed_moves().all(|ends| is_made(&ends))
            };
            let expected = tours.iter().any(is_wanted);
            let request = request(&graph, end, goal);
            if request.obstacle().is_some() {
                prop_assert!(!expected);
                continue;
            }
            for method in COMPLETE_METHODS {
                prop_assert_eq!(has_tour(&request, method), expected, "{} {:?} {}", method, end, goal);
            }
        }
    }

    #[test]
    fn the_methods_agree_on_sparse_graphs_with_a_hub(
        edges in prop::collection::vec((1..20usize, 1..20usize), 0..8),
        matchings in prop::collection::vec(Just((0..20usize).collect::<Vec<_>>()).prop_shuffle(), 2..4),
        spokes in 0..20usize,
    ) {
        let matched = matchings.iter().flat_map(|order| order.chunks(2).map(|pair| (pair[0], pair[1])));
        let hub = (1..spokes).map(|vertex| (0, vertex));
        let graph = Graph::from_edges("sparse", 20, matched.chain(hub).chain(edges)).unwrap();
        for goal in [Goal::Open, Goal::Closed] {
            let [by_search, by_sweep, by_sat] =
                COMPLETE_METHODS.map(|method| has_tour(&request(&graph, None, goal), method));
            prop_assert_eq!([by_sweep, by_sat], [by_search; 2]);
        }
    }
}

#[test]
fn the_sweep_and_the_sat_solver_give_the_published_answers() {
    for method in [TourMethod::Sweep, TourMethod::Sat] {
        for n in 5..=18 {
            assert_eq!(has_tour(&request(&petersen(n), None, Goal::Closed), method), n % 6 != 5);
        }
        for (board, expected) in [("3x8", false), ("3x10", true), ("4x6", false), ("5x6", true)] {
            assert_eq!(has_tour(&request(&graph(board), None, Goal::Closed), method), expected);
        }
    }
}

#[test]
fn graphs_that_defeat_one_method_take_little_work_by_another() {
    const A_SECOND: u64 = 1_000_000_000;
    let within = |graph: &Graph, mut work: u64| {
        tour::find_within(&request(graph, None, Goal::Closed), &mut work, &Stop::default()).unwrap()
    };
    assert!(matches!(within(&petersen(83), A_SECOND / 10), Some(Answer::Impossible(_))));
    assert!(matches!(within(&petersen(999), A_SECOND), Some(Answer::Tour(..))));
    assert!(within(&petersen(83), 1).is_none());

    let rim = 30_000;
    let wheel = (0..rim).flat_map(|vertex| [(vertex, (vertex + 1) % rim), (vertex, rim)]);
    let wheel = Graph::from_edges("wheel", rim + 1, wheel).unwrap();
    assert!(matches!(within(&wheel, A_SECOND / 10), Some(Answer::Tour(..))));
}
