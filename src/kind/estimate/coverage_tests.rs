//! How often the intervals of whole runs hold counts that are known exactly.

use knightlab_base::stop::Stop;
use knightlab_graphs::board::{Goal, Graph, Square};
use knightlab_runner::Resources;
use num_traits::ToPrimitive;

use super::{EstimateSettings, EstimatedCount, SingleEstimate};
use crate::kind::count::count_tours;

struct KnownCount {
    graph: Graph,
    goal: Goal,
    undirected: f64,
}

fn graph(board: &str, piece: &str) -> Graph {
    Graph::open(board).unwrap().with_piece(&piece.parse().unwrap()).unwrap()
}

fn counted(graph: Graph, goal: Goal) -> KnownCount {
    let undirected =
        count_tours(&graph, goal, &Stop::default()).unwrap().undirected.to_f64().unwrap();
    KnownCount { graph, goal, undirected }
}

/// A ring of `n` vertices, joined by spokes to a star whose vertices are `k` apart.
fn generalised_petersen(n: usize, k: usize) -> Graph {
    let edges = (0..n).flat_map(|i| [(i, (i + 1) % n), (i, n + i), (n + i, n + (i + k) % n)]);
    Graph::from_edges(&format!("petersen-{n}-{k}"), 2 * n, edges).unwrap()
}

/// Holed, wrapped and sparse graphs, which are counted exactly here.
fn small_cases() -> Vec<KnownCount> {
    let holes = [[3, 3], [4, 5]].map(|[x, y]| Square::new(x, y));
    vec![
        counted(graph("5x6", "knight"), Goal::Closed),
        counted(graph("5x5", "knight"), Goal::Open),
        counted(graph("6x7", "knight").without(&holes).unwrap(), Goal::Closed),
        counted(graph("4x4:torus", "knight"), Goal::Closed),
        counted(graph("5x6:cylinder", "wazir"), Goal::Open),
        counted(generalised_petersen(10, 2), Goal::Closed),
        counted(generalised_petersen(21, 2), Goal::Closed),
    ]
}

/// The published counts are Knuth's and the OEIS's, at second hand.
fn large_cases() -> Vec<KnownCount> {
    let published = |board, piece, goal, undirected| KnownCount {
        graph: graph(board, piece),
        goal,
        undirected,
    };
    vec![
        published("8x8", "knight", Goal::Closed, 13_267_364_410_532.0),
        published("8x15", "knight", Goal::Closed, 1.627_031_113e32),
        published("8x32", "knight", Goal::Closed, 2.989_04e78),
        published("8x14", "knight", Goal::Open, 5.296_716_073e32),
        published("20x20", "wazir", Goal::Closed, 1.020_46e57),
        published("12x12", "king", Goal::Closed, 1.453_29e53),
        published("10x10", "zebra", Goal::Closed, 80_320.0),
        counted(graph("3x100", "knight"), Goal::Closed),
        counted(graph("4x20", "knight"), Goal::Open),
        counted(graph("8x8:torus", "wazir"), Goal::Closed),
        counted(generalised_petersen(50, 3), Goal::Closed),
    ]
}

/// Requires 92% coverage over all the `cases`, and a mean that is within four standard errors of the count
/// in each.
fn assert_coverage(cases: &[KnownCount], seeds: u64, settings: EstimateSettings) {
    let mut all_covered = 0;
    for KnownCount { graph, goal, undirected } in cases {
        let truth = undirected.log10();
        let mut covered = 0;
        let mut errors = Vec::new();
        for seed in 1..=seeds {
            let settings = EstimateSettings { seed, ..settings };
            let estimate =
                SingleEstimate::new(graph, &[*goal], settings, Resources::free(None, None));
            let counts = estimate.unwrap().run(&Stop::default(), &()).unwrap();
            let [EstimatedCount::Measured(count)] = counts[..] else {
                panic!("{graph} has no interval")
            };
            covered += u64::from((count.log10_low..=count.log10_high).contains(&truth));
            errors.push(10f64.powf(count.log10 - truth) - 1.0);
        }
        let bias = errors.iter().sum::<f64>() / seeds as f64;
        let squares: f64 = errors.iter().map(|error| (error - bias).powi(2)).sum();
        let standard_error = (squares / (seeds * (seeds - 1)) as f64).sqrt();
        println!(
            "{graph}, {goal}: {covered} of {seeds} cover; bias {bias:+.4} ± {standard_error:.4}"
        );
        assert!(bias.abs() <= 4.0 * standard_error + 1e-9);
        all_covered += covered;
    }
    let runs = seeds * cases.len() as u64;
    println!("{all_covered} of {runs} cover");
    assert!(all_covered as f64 >= 0.92 * runs as f64);
}

fn loosely() -> EstimateSettings {
    EstimateSettings { precision: 0.1, ..EstimateSettings::default() }
}

#[test]
fn intervals_cover_the_counts_of_small_graphs() {
    assert_coverage(&small_cases(), 8, loosely());
}

#[test]
#[ignore = "takes some minutes"]
fn intervals_cover_counts_of_every_sort_in_a_thousand_runs() {
    let mut cases = small_cases();
    cases.extend(large_cases());
    assert_coverage(&cases, 60, loosely());
}
