//! The orders in which a population's sweep may finish the vertices.
//!
//! The narrowest order is not the best. A partial tour must fit all of the last vertices at once, so a
//! sweep by rows loses nearly its whole population at the far edge. A sweep from corner to corner meets
//! those demands a few at a time.

use std::cmp::Reverse;
use std::collections::VecDeque;

use crate::board::{Adjacency, Graph, Square};
use crate::count::greedy_order;
use crate::cycle::TourGraph;

/// The steps along x, y and z of the direction in which a sweep advances.
pub(crate) type Direction = [i64; 3];

const DIAGONALS: [Direction; 4] = [[1, 1, 1], [-1, -1, -1], [1, -1, 1], [-1, 1, -1]];

/// The number of vertices of a file's graph from which a greedy order is tried.
const GREEDY_STARTS: usize = 3;

/// The orders that are worth trying. The vertices that join the ends of tours come last in each.
pub(crate) fn candidates(graph: &Graph, joined: &TourGraph) -> Vec<Vec<u32>> {
    let square_count = joined.squares.len();
    let mut orders: Vec<Vec<u32>> = Vec::new();
    if graph.piece().is_some() {
        // The diagonals of a whole board are images of each other.
        let count = if graph.whole_board().is_some() { 1 } else { DIAGONALS.len() };
        for &direction in &DIAGONALS[..count] {
            let mut order: Vec<u32> = (0..square_count as u32).collect();
            order.sort_by_key(|&vertex| height(graph, joined.squares[vertex as usize], direction));
            orders.push(order);
        }
    } else {
        let squares_only = graph.adjacency();
        let towards_remote = towards(&squares_only, towards(&squares_only, 0)[0]);
        let most_remote = towards_remote[0];
        orders.extend([towards_remote, towards(&squares_only, most_remote)]);
        let others = (0..square_count as u32).step_by(square_count.div_ceil(GREEDY_STARTS - 1));
        let starts = std::iter::once(most_remote).chain(others);
        orders.extend(starts.filter_map(|start| greedy_order(&squares_only, start)));
    }
    for order in &mut orders {
        order.extend(square_count as u32..joined.adjacency.vertex_count() as u32);
    }
    orders
}

/// How far along a `direction` a square is. A wrapped side is folded in two, so that a sweep goes both
/// ways round it and never leaves a seam open.
pub(crate) fn height(graph: &Graph, square: Square, direction: Direction) -> i64 {
    let board = graph.frame();
    let mut height = 0;
    for (axis, coordinate) in [square.x, square.y, square.z].into_iter().enumerate() {
        let mut half_steps = 2 * (coordinate - 1);
        if board.wraps()[axis] {
            half_steps = half_steps.min(2 * (board.sides()[axis] - coordinate) + 1);
        }
        height += direction[axis] * i64::from(half_steps);
    }
    height
}

/// All the vertices, from the furthest from `last` to that one.
fn towards(graph: &Adjacency, last: u32) -> Vec<u32> {
    let mut visit_numbers = vec![usize::MAX; graph.vertex_count()];
    visit_numbers[last as usize] = 0;
    let mut visited = 1;
    let mut queue = VecDeque::from([last]);
    while let Some(vertex) = queue.pop_front() {
        for &neighbour in graph.neighbours(vertex) {
            if visit_numbers[neighbour as usize] == usize::MAX {
                visit_numbers[neighbour as usize] = visited;
                visited += 1;
                queue.push_back(neighbour);
            }
        }
    }
    let mut order: Vec<u32> = (0..graph.vertex_count() as u32).collect();
    order.sort_by_key(|&vertex| Reverse(visit_numbers[vertex as usize]));
    order
}

/// A bound on the vertices that are open at once in any of the [`candidates`].
pub(crate) fn most_open_vertices(graph: &Graph) -> usize {
    const JOINING_VERTICES: usize = 2;
    let mut most = graph.square_count();
    if let Some(piece) = graph.piece() {
        let board = graph.frame();
        let longest_side = board.sides().into_iter().max().unwrap_or(1) as usize;
        let folds = board.wraps().into_iter().filter(|&wraps| wraps).count();
        let diagonal = (board.square_count() / longest_side) << folds;
        most = most.min(diagonal * (2 * piece.reach() as usize + 1));
    }
    most + JOINING_VERTICES
}
