//! Graphs for the tests of this module and of those above it.

use std::ops::Range;

use proptest::prelude::*;

use super::{Adjacency, Board, Graph, Square};

/// `8x8:torus` or a shape in `tests/data/boards`, perhaps with a piece: `cross.txt zebra`.
pub(crate) fn graph(spelling: &str) -> Graph {
    let (board, piece) = spelling.split_once(' ').unwrap_or((spelling, "knight"));
    let of_knight = board.parse::<Board>().map(Graph::from).unwrap_or_else(|_| {
        let path = format!("{}/../../tests/data/boards/{board}", env!("CARGO_MANIFEST_DIR"));
        Graph::of_drawing(board, &std::fs::read_to_string(path).unwrap()).unwrap()
    });
    of_knight.with_piece(&piece.parse().unwrap()).unwrap()
}

/// A graph with a number of vertices in this range, from sparse to complete.
pub(crate) fn any_graph(vertices: Range<u32>) -> impl Strategy<Value = Graph> {
    vertices.prop_flat_map(|count| {
        let most = (count * count) as usize;
        let edges = |most: usize| prop::collection::vec([0..count, 0..count], 0..=most);
        prop_oneof![edges(most), edges(3 * count as usize)].prop_map(move |mut edges| {
            edges.retain(|[a, b]| a != b);
            let adjacency = Adjacency::from_edges(count as usize, edges);
            Graph::of_vertices("any", adjacency, Vec::new()).unwrap()
        })
    })
}

/// Such a graph, of whose edges up to four are fixed.
pub(crate) fn any_graph_with_fixed_edges(vertices: Range<u32>) -> impl Strategy<Value = Graph> {
    let choices = prop::collection::vec(any::<prop::sample::Index>(), 1..5);
    (any_graph(vertices), choices).prop_map(|(graph, choices)| {
        let edges: Vec<[u32; 2]> = graph.numbered_edges().collect();
        let fixed = choices.iter().take(edges.len()).map(|choice| *choice.get(&edges)).collect();
        graph.with_fixed_edges(fixed).unwrap()
    })
}

/// Some piece on a small board of any shape, perhaps with holes.
pub(crate) fn any_piece_on_a_board(sides: Range<u32>) -> impl Strategy<Value = Graph> {
    const PIECES: &[&str] = &[
        "knight",
        "knight",
        "wazir",
        "king",
        "zebra",
        "0,2+0,1",
        "knight+king",
        "king+knight+camel+zebra+0,2",
    ];
    let shape = prop::sample::select(&["", "", ":torus", ":cylinder", "x2"][..]);
    let hole_count = prop_oneof![Just(0..1), Just(1..6)];
    let holes = hole_count
        .prop_flat_map(|count| prop::collection::vec(any::<prop::sample::Index>(), count));
    (sides.clone(), sides, shape, prop::sample::select(PIECES), holes).prop_map(
        |(width, height, shape, piece, holes)| {
            let full_board = graph(&format!("{width}x{height}{shape} {piece}"));
            let holes =
                holes.iter().map(|hole| full_board.square(hole.index(full_board.index_count())));
            full_board.without(&holes.collect::<Vec<_>>()).unwrap_or(full_board)
        },
    )
}

/// Every tour of a small graph, in both directions, by trying every order of its squares.
pub(crate) fn directed_tours(graph: &Graph) -> Vec<Vec<Square>> {
    let mut paths: Vec<Vec<Square>> = graph.squares().map(|start| vec![start]).collect();
    for _ in 1..graph.square_count() {
        let mut longer_paths = Vec::new();
        for path in &paths {
            for next in graph.neighbours_of(path[path.len() - 1]) {
                if !path.contains(&next) {
                    longer_paths.push([&path[..], &[next]].concat());
                }
            }
        }
        paths = longer_paths;
    }
    paths
}
