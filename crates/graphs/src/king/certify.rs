//! Deciding by exhaustive search whether a graph can be drawn with few crossings.
//!
//! A graph that is not planar holds a minimal subgraph that is not (a Kuratowski subgraph), and in
//! any drawing two of that subgraph's edges cross. In a drawing with the fewest crossings, edges
//! with a common end do not cross. So a graph can be drawn with k crossings exactly when, for some
//! two such edges, the graph with a new vertex at their crossing can be drawn with k - 1.

use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::graph::{Edge, EdgeList};
use super::planarity::is_planar;
use super::{KingLayout, formula};
use crate::board::Board;

/// The outcome of an exhaustive search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Certificate {
    pub crossing_number: u64,
}

impl Certificate {
    /// The most crossings that are certified. The search takes several times longer with each.
    pub const MAX_CROSSINGS: u64 = 6;

    /// Refuses a board whose best drawing has too many crossings for the search to end.
    pub fn check_size(board: Board) -> Result<()> {
        let crossings = formula::best_crossings(board);
        let limit = Certificate::MAX_CROSSINGS;
        if crossings <= limit {
            return Ok(());
        }
        let cause = format!(
            "the search certifies at most {limit} crossings, \
             and the best drawing of {board} has {crossings}"
        );
        Err(Error::limit(cause).fix("certify 4x4, or a board from 3x4 to 3x9"))
    }

    /// About how long [`Certificate::of`] takes; `None` if there is nothing to prove, or too much.
    pub fn seconds(board: Board) -> Option<f64> {
        let crossings = formula::best_crossings(board);
        if crossings == 0 || crossings > Certificate::MAX_CROSSINGS {
            return None;
        }
        // Each further crossing makes the search about eight times as long.
        Some(1.2e-5 * 8u64.pow(crossings as u32) as f64)
    }

    /// Counts the best drawing's crossings, and asks for one fewer until that is impossible.
    pub fn of(board: Board, stop: &Stop) -> Result<Certificate> {
        let graph = EdgeList::of_king_moves(board, stop)?;
        let drawing =
            KingLayout::best(board).draw(board, &graph).expect("a small board can be drawn");
        let mut crossing_number = drawing.count_crossings(stop)?;
        while crossing_number > 0 && can_be_drawn(&graph, crossing_number - 1, stop)? {
            crossing_number -= 1;
        }
        Ok(Certificate { crossing_number })
    }
}

/// Whether `graph` has a drawing with at most `crossings`.
fn can_be_drawn(graph: &EdgeList, crossings: u64, stop: &Stop) -> Result<bool> {
    let mut search = CrossingSearch { known: FxHashMap::default(), stop };
    search.can_be_drawn(graph.edges().to_vec(), crossings)
}

/// The search for a drawing with few crossings.
struct CrossingSearch<'a> {
    /// Whether each list of edges can be drawn with so many crossings, as far as that is known.
    /// Deleting the same edges in another order gives the same question.
    known: FxHashMap<(Vec<Edge>, u64), bool>,
    stop: &'a Stop,
}

impl CrossingSearch<'_> {
    fn can_be_drawn(&mut self, edges: Vec<Edge>, crossings: u64) -> Result<bool> {
        if crossings == 0 {
            return Ok(is_planar(&edges));
        }
        self.stop.check()?;
        let question = (edges, crossings);
        if let Some(&answer) = self.known.get(&question) {
            return Ok(answer);
        }
        let (edges, _) = &question;
        let answer = is_planar(edges) || self.some_pair_can_cross(edges, crossings)?;
        self.known.insert(question, answer);
        Ok(answer)
    }

    /// Whether a graph that is not planar can be drawn with at most `crossings`, by trying each
    /// pair of edges of one Kuratowski subgraph as a crossing.
    fn some_pair_can_cross(&mut self, edges: &[Edge], crossings: u64) -> Result<bool> {
        let mut crossable = Vec::new();
        for edge in kuratowski_subgraph(edges) {
            // Deleting a crossed edge leaves a drawing with fewer crossings. Few edges pass this
            // test, which spares most of the pairs.
            if !self.can_be_drawn(without(edges, &[edge]), crossings - 1)? {
                continue;
            }
            for &other in crossable.iter().filter(|&&other| !share_an_end(edge, other)) {
                if self.can_be_drawn(with_crossing(edges, [edge, other]), crossings - 1)? {
                    return Ok(true);
                }
            }
            crossable.push(edge);
        }
        Ok(false)
    }
}

/// Drops every edge that a graph can lose and still not be planar.
fn kuratowski_subgraph(edges: &[Edge]) -> Vec<Edge> {
    // Bisection drops many edges at once, by finding the shortest prefix that is not planar.
    let lengths: Vec<usize> = (0..edges.len()).collect();
    let prefix_len = lengths.partition_point(|&length| is_planar(&edges[..length]));
    let mut kept = edges[..prefix_len].to_vec();

    // The prefix's last edge is known to be needed.
    for &edge in &edges[..prefix_len - 1] {
        let rest = without(&kept, &[edge]);
        if !is_planar(&rest) {
            kept = rest;
        }
    }
    kept
}

fn share_an_end(edge: Edge, other: Edge) -> bool {
    edge.iter().any(|end| other.contains(end))
}

fn without(edges: &[Edge], dropped: &[Edge]) -> Vec<Edge> {
    edges.iter().copied().filter(|edge| !dropped.contains(edge)).collect()
}

/// The graph in which two edges pass through one new vertex.
fn with_crossing(edges: &[Edge], pair: [Edge; 2]) -> Vec<Edge> {
    let new_vertex = edges.as_flattened().iter().max().map_or(0, |last| last + 1);
    let mut edges = without(edges, &pair);
    edges.extend(pair.as_flattened().iter().map(|&end| [end, new_vertex]));
    edges.sort_unstable();
    edges
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::king::graph::all_pairs;

    fn crossing_number(graph: &EdgeList) -> u64 {
        (0..).find(|&crossings| can_be_drawn(graph, crossings, &Stop::default()).unwrap()).unwrap()
    }

    fn graph(edges: impl Iterator<Item = (u32, u32)>) -> EdgeList {
        EdgeList::of_edges(&edges.collect::<Vec<_>>())
    }

    #[test]
    fn well_known_graphs_get_their_crossing_numbers() {
        let complete = |n: usize| graph(all_pairs(&[0, 1, 2, 3, 4, 5][..n]));
        assert_eq!([4, 5, 6].map(|n| crossing_number(&complete(n))), [0, 1, 3]);
        let bipartite = |n: u32| graph((0..3).flat_map(|a| (3..3 + n).map(move |b| (a, b))));
        assert_eq!([3, 4].map(|n| crossing_number(&bipartite(n))), [1, 2]);
        let petersen =
            (0..5u32).flat_map(|v| [(v, (v + 1) % 5), (v, v + 5), (v + 5, (v + 2) % 5 + 5)]);
        assert_eq!(crossing_number(&graph(petersen)), 2);
        // This is a cycle of 14, with a chord from each even vertex to the fifth after it.
        let heawood = (0..14u32).flat_map(|v| [(v, (v + 1) % 14), (v & !1, ((v & !1) + 5) % 14)]);
        assert_eq!(crossing_number(&graph(heawood)), 3);
        let four_by_four = (0..4).flat_map(|a| (4..8).map(move |b| (a, b)));
        assert_eq!(crossing_number(&graph(four_by_four)), 4);
    }

    #[test]
    fn the_search_alone_finds_the_crossing_numbers_of_small_boards() {
        let of_board = |board: &str| {
            let board = board.parse().unwrap();
            crossing_number(&EdgeList::of_king_moves(board, &Stop::default()).unwrap())
        };
        assert_eq!(["3x3", "3x4", "3x5", "3x6", "4x4"].map(of_board), [0, 1, 2, 3, 4]);
    }
}
