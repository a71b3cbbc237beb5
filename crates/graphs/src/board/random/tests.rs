use std::collections::BTreeMap;

use super::*;
use crate::board::graph;

fn instances(model: RandomModel, count: u32) -> Vec<Graph> {
    model.check().unwrap();
    let family = Arc::new(RandomFamily { name: "any".into(), model });
    (1..=count).map(|number| Instance { family: family.clone(), number }.draw(1).unwrap()).collect()
}

/// Asserts that there are so many `outcomes`, and that a chi-square test finds them equally likely.
#[track_caller]
fn assert_uniform<T: Ord>(draws: impl IntoIterator<Item = T>, outcomes: usize) {
    let mut counts = BTreeMap::<T, f64>::new();
    for draw in draws {
        *counts.entry(draw).or_default() += 1.0;
    }
    assert_eq!(counts.len(), outcomes);
    let expected = counts.values().sum::<f64>() / outcomes as f64;
    let chi_square: f64 = counts.values().map(|count| (count - expected).powi(2) / expected).sum();
    let freedom = outcomes as f64 - 1.0;
    assert!(chi_square < freedom + 4.0 * (2.0 * freedom).sqrt(), "{chi_square}");
}

fn edges_of(graph: &Graph) -> Vec<[u32; 2]> {
    graph.adjacency().edges().collect()
}

#[test]
fn holes_are_uniform_and_balanced_ones_have_each_colour() {
    let squares = |board: &Graph| board.squares().collect::<Vec<_>>();
    let holes = |is_balanced| RandomModel::Holes { board: graph("3"), holes: 2, is_balanced };
    assert_uniform(instances(holes(false), 1500).iter().map(squares), 9 * 8 / 2);
    assert_uniform(instances(holes(true), 1500).iter().map(squares), 5 * 4);
}

/// Of the graphs on six numbered vertices, 70 have degree 2, and their complements degree 3.
#[test]
fn regular_graphs_are_uniform_by_either_method() {
    for degree in [2, 3] {
        let graphs = instances(RandomModel::Regular { degree, vertices: 6 }, 2000);
        assert_uniform(graphs.iter().map(edges_of), 70);
        let mut random = SplitMix::new(1);
        let switched =
            (0..2000).map(|_| Adjacency::from_edges(6, edges::by_switches(6, degree, &mut random)));
        assert_uniform(switched.map(|graph| graph.edges().collect::<Vec<_>>()), 70);
    }
    for (degree, vertices) in [(0, 1), (1, 2), (4, 51), (5, 30), (6, 13), (20, 30), (9, 10)] {
        for graph in instances(RandomModel::Regular { degree, vertices }, 3) {
            assert!(graph.squares().all(|vertex| graph.degree(vertex) == degree), "{graph}");
        }
    }
}

#[test]
fn each_edge_of_gnp_has_its_probability() {
    assert_uniform(
        instances(RandomModel::Gnp { vertices: 4, p: 0.5 }, 2000).iter().map(edges_of),
        64,
    );
    let edge_count = |p| edges_of(&instances(RandomModel::Gnp { vertices: 400, p }, 1)[0]).len();
    assert_eq!([edge_count(0.0), edge_count(1e-300), edge_count(1.0)], [0, 0, 79_800]);
    // The mean is 2,394, and the standard deviation 48.
    assert!((2250..2540).contains(&edge_count(0.03)));
}

#[test]
fn equal_instances_have_their_own_walks() {
    let boards =
        instances(RandomModel::Holes { board: graph("8"), holes: 0, is_balanced: false }, 2);
    assert_eq!(boards[0], boards[1]);
    assert_ne!(boards[0].key(), boards[1].key());
    assert_ne!(boards[0].random(1).draw(), boards[1].random(1).draw());
}

#[test]
fn a_seed_gives_the_same_instances_in_every_release() {
    let keys = [
        RandomModel::Holes { board: graph("20"), holes: 10, is_balanced: true },
        RandomModel::Holes { board: graph("20"), holes: 10, is_balanced: false },
        RandomModel::Regular { degree: 3, vertices: 50 },
        RandomModel::Regular { degree: 6, vertices: 50 },
        RandomModel::Gnp { vertices: 200, p: 0.03 },
    ]
    .map(|model| instances(model, 2)[1].random(1).draw());
    assert_eq!(
        keys,
        [
            17406505134222514427,
            9622894170276208469,
            17769422049465645428,
            6194678937900831362,
            16145872483504166372
        ]
    );
}
