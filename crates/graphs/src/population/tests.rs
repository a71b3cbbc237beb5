use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::board::{Adjacency, Square, graph};
use crate::cycle::{TourEnds, TourGraph};

/// Every cycle through all the vertices, once in each direction, by trying every path from vertex 0.
fn all_cycles(graph: &Adjacency) -> Vec<Vec<u32>> {
    let mut paths = vec![vec![0]];
    for _ in 1..graph.vertex_count() {
        let mut longer = Vec::new();
        for path in &paths {
            let onward = graph.neighbours(path[path.len() - 1]).iter();
            longer.extend(
                onward.filter(|to| !path.contains(to)).map(|&to| [&path[..], &[to]].concat()),
            );
        }
        paths = longer;
    }
    paths.retain(|path| graph.neighbours(0).contains(&path[path.len() - 1]));
    paths
}

fn pair_count(cycle: &[u32], pairs: &[EdgePair]) -> u32 {
    let has = |&[one, other]: &[u32; 2]| {
        let gap = |vertex| cycle.iter().position(|&each| each == vertex).unwrap();
        [1, cycle.len() - 1].contains(&gap(one).abs_diff(gap(other)))
    };
    pairs.iter().filter(|pair| pair.iter().all(has)).count() as u32
}

/// A random graph, and a random order of its vertices.
fn graphs_in_order() -> impl Strategy<Value = (Adjacency, Vec<u32>)> {
    (3..9u32).prop_flat_map(|count| {
        let edges: Vec<[u32; 2]> = (0..count).flat_map(|b| (0..b).map(move |a| [a, b])).collect();
        let sizes = edges.len() / 2..=edges.len();
        let graphs = prop::sample::subsequence(edges, sizes)
            .prop_map(move |edges| Adjacency::from_edges(count as usize, edges));
        (graphs, Just((0..count).collect::<Vec<_>>()).prop_shuffle())
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn both_samplers_estimate_the_cycles_of_any_graph_in_any_order((graph, order) in graphs_in_order()) {
        let cycles = all_cycles(&graph);
        let stop = Stop::default();
        let sampler = Sampler::new(Schedule::new(&graph, order).unwrap(), &stop).unwrap();
        let random = &mut SplitMix::new(1);
        let survivors = sampler.sweep(10_000, random, &stop).unwrap();
        for log_count in [survivors.as_ref().map(|all| all.log_count), sampler.plain_sweep(10_000, random)] {
            let directed = log_count.map_or(0.0, |log_count| 2.0 * log_count.exp());
            prop_assert!((directed - cycles.len() as f64).abs() <= 0.15 * cycles.len() as f64, "{directed} for {}", cycles.len());
        }
        for cycle in survivors.iter().flat_map(|survivors| survivors.cycles(20, random)) {
            let from_zero = cycle.iter().position(|&vertex| vertex == 0).unwrap();
            prop_assert!(cycles.contains(&[&cycle[from_zero..], &cycle[..from_zero]].concat()));
        }
    }

    #[test]
    fn a_beam_that_drops_nothing_finds_the_best_cycle(
        (graph, order) in graphs_in_order(),
        seed in any::<u64>(),
        wants_most in any::<bool>(),
    ) {
        // Some pairs of edges that do not meet, and one pair at each vertex.
        let random = &mut SplitMix::new(seed);
        let edges: Vec<[u32; 2]> = graph.edges().collect();
        let mut pairs: Vec<EdgePair> = Vec::new();
        for (index, &one) in edges.iter().enumerate() {
            let apart = edges[..index].iter().filter(|other| !other.iter().any(|end| one.contains(end)));
            pairs.extend(apart.filter(|_| random.below(4) == 0).map(|&other| [one, other]));
        }
        for vertex in 0..graph.vertex_count() as u32 {
            if let [first, .., last] = *graph.neighbours(vertex) {
                pairs.push([[vertex, first], [last, vertex]]);
            }
        }

        let schedule = Schedule::new(&graph, order).unwrap();
        let reward = if wants_most { 1.0 } else { -1.0 };
        let beam = Beam { schedule: &schedule, pairs: &pairs, reward, tilt: 0.5, width: 100_000, must_be_complete: false };
        let outcome = beam.search(random, &Stop::default()).unwrap();
        let counts = all_cycles(&graph).into_iter().map(|cycle| pair_count(&cycle, &pairs));
        let best = if wants_most { counts.max() } else { counts.min() };
        prop_assert!(outcome.is_complete);
        prop_assert_eq!(outcome.best.as_ref().map(|cycle| cycle.pair_count), best);
        prop_assert_eq!(outcome.best.map(|cycle| pair_count(&cycle.vertices, &pairs)), best);
    }
}

#[test]
fn a_sweep_by_rows_collapses_and_its_kinship_shows_that() {
    let board = graph("20");
    let joined = TourGraph::new(&board, TourEnds::Joined);
    let kinship = |order| {
        let stop = Stop::default();
        let sampler =
            Sampler::new(Schedule::new(&joined.adjacency, order).unwrap(), &stop).unwrap();
        let survivors = sampler.sweep(4096, &mut SplitMix::new(1), &stop).unwrap();
        survivors.map_or(1.0, |survivors| survivors.kinship)
    };
    assert!(kinship((0..400).collect()) > 0.5);
    assert!(kinship(order::candidates(&board, &joined).remove(0)) < 0.05);
}

#[test]
fn no_order_opens_more_vertices_than_its_bound() {
    for board in ["12", "3x40", "30x4", "9x14:cylinder", "16:torus", "4x5x9"] {
        let board = graph(board).without(&[Square::new(2, 2)]).unwrap();
        let joined = TourGraph::new(&board, TourEnds::From(board.corner()));
        for order in order::candidates(&board, &joined) {
            let schedule = Schedule::new(&joined.adjacency, order).unwrap();
            assert!(schedule.slot_count() <= order::most_open_vertices(&board), "{board}");
        }
    }
}
