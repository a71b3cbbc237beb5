//! The diagonal's search beside a flat queue and petgraph, and how counting a king's graph scales.
//!
//! Run it with `cargo bench --bench distance`. It uses one thread. Compare figures within one run.

use std::hint::black_box;
use std::process::{Command, Stdio};
use std::time::Instant;

use knightlab::{Board, Square, corner_distance, knight_distance};
use petgraph::graph::{NodeIndex, UnGraph};
use petgraph::visit::Bfs;

/// One of each pair of opposite moves.
const UPWARD_MOVES: [(isize, isize); 4] = [(-2, 1), (2, 1), (-1, 2), (1, 2)];

/// The sides that are timed, because petgraph would take minutes over every board. They have every
/// remainder modulo 3.
const SIDES: [u32; 8] = [250, 500, 750, 1000, 1250, 1500, 1750, 2000];

fn main() {
    time_diagonals();
    println!("\nKing's graph, built three ways and both drawings counted, whole process");
    for side in [250, 500, 1000, 2000] {
        time_kings_graph(side);
    }
}

/// The least time of three runs, which is the least disturbed.
fn least_seconds<T>(mut work: impl FnMut() -> T) -> f64 {
    let mut least = f64::INFINITY;
    for _ in 0..3 {
        let began = Instant::now();
        black_box(work());
        least = least.min(began.elapsed().as_secs_f64());
    }
    least
}

/// Prints the time of each way to search from corner to corner, and its ratio to the first.
fn time_diagonals() {
    let names = [
        "corner_distance",
        "knight_distance",
        "flat queue",
        "petgraph's Bfs alone",
        "petgraph, with building",
    ];
    let mut totals = [0.0; 5];
    for side in SIDES {
        let board = Board::rectangle(side, side).unwrap();
        let far = Square::new(side, side);
        let n = side as usize;
        let general_search = || knight_distance(board, Square::CORNER, far).unwrap();
        assert_eq!([corner_distance(board), general_search()], [flat_queue(n); 2]);
        let graph = knights_graph(n);
        let times = [
            least_seconds(|| corner_distance(board)),
            least_seconds(general_search),
            least_seconds(|| flat_queue(n)),
            least_seconds(|| assert!(reaches_far_corner(&graph))),
            least_seconds(|| assert!(reaches_far_corner(&knights_graph(n)))),
        ];
        for (total, time) in totals.iter_mut().zip(times) {
            *total += time;
        }
    }

    let squares: f64 = SIDES.iter().map(|&side| f64::from(side * side)).sum();
    println!("Corner to corner on square boards of sides {SIDES:?}");
    for (name, total) in names.iter().zip(totals) {
        println!(
            "{name:<26}{:>8.2} ns a square {:>8.1} times",
            1e9 * total / squares,
            total / totals[0]
        );
    }
}

/// The distance between the corners of the `n` by `n` board. The search keeps a byte for each square,
/// inside a border two squares wide that counts as reached, so that no move is range-checked.
fn flat_queue(n: usize) -> Option<u32> {
    let stride = n + 4;
    let mut reached = vec![true; stride * stride];
    for row in reached.chunks_mut(stride).skip(2).take(n) {
        row[2..n + 2].fill(false);
    }
    let offsets = UPWARD_MOVES.map(|(dx, dy)| dy * stride as isize + dx).map(|up| [up, -up]);
    let start = 2 * stride + 2;
    let goal = (n + 1) * stride + n + 1;
    reached[start] = true;
    let mut level = vec![start];
    let mut next = Vec::new();
    let mut distance = 0;
    while !reached[goal] && !level.is_empty() {
        for from in level.drain(..) {
            for &offset in offsets.as_flattened() {
                let to = from.wrapping_add_signed(offset);
                if !reached[to] {
                    reached[to] = true;
                    next.push(to);
                }
            }
        }
        std::mem::swap(&mut level, &mut next);
        distance += 1;
    }
    reached[goal].then_some(distance)
}

/// The knight's graph of the `n` by `n` board, for petgraph.
fn knights_graph(n: usize) -> UnGraph<(), ()> {
    let mut graph = UnGraph::with_capacity(n * n, 4 * n * n);
    graph.extend_with_edges((0..n * n).flat_map(|from| {
        UPWARD_MOVES.into_iter().filter_map(move |(dx, dy)| {
            let x = (from % n).wrapping_add_signed(dx);
            let y = (from / n).wrapping_add_signed(dy);
            (x < n && y < n).then(|| (from as u32, (y * n + x) as u32))
        })
    }));
    graph
}

/// Searches as far as the last vertex. That is less work than the other searches do, because `Bfs`
/// keeps no distances.
fn reaches_far_corner(graph: &UnGraph<(), ()>) -> bool {
    let mut search = Bfs::new(graph, NodeIndex::new(0));
    while let Some(node) = search.next(graph) {
        if node.index() + 1 == graph.node_count() {
            return true;
        }
    }
    false
}

/// Prints the time of `knightlab king` on one square board.
fn time_kings_graph(side: u32) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_knightlab"));
    command.args(["king", &side.to_string()]).stdout(Stdio::null());
    let time = least_seconds(|| assert!(command.status().unwrap().success()));
    let nanoseconds = 1e9 * time / f64::from(side * side);
    println!("{:<26}{nanoseconds:>8.0} ns a square {time:>8.2} s", format!("{side}x{side}"));
}
