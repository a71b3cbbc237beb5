//! The facts about a graph that can rule out its tours: its connection, colours and dead ends.

use std::collections::VecDeque;

use crate::board::{Board, Graph, Piece, Shape, Square};

/// A tour has only two ends, so this many dead ends rule out every tour, and no more are kept.
const ENOUGH_DEAD_ENDS: usize = 3;

/// A large board is judged from a small rectangle, its *part*, whose sides are this many times the
/// furthest that the piece moves along an axis.
const REACHES_IN_A_PART: u32 = 4;

/// What is known of a graph without searching for a tour.
#[derive(Debug)]
pub(crate) struct Structure {
    /// If the graph is not connected, the other facts are not worked out.
    pub(super) is_connected: bool,
    /// `None` if the squares cannot be given two colours so that every move changes colour.
    pub(super) colours: Option<Colours>,
    /// The first few squares that have only one neighbour.
    pub(super) dead_ends: Vec<Square>,
}

/// A colouring in which every move changes colour.
#[derive(Debug)]
pub(super) struct Colours {
    /// By index, whether a square has the corner's colour. Empty if the colours are a chessboard's.
    pub is_like_corner: Vec<bool>,
    /// How many more squares have the corner's colour than the other.
    pub surplus: i64,
}

impl Structure {
    const DISCONNECTED: Structure =
        Structure { is_connected: false, colours: None, dead_ends: Vec::new() };

    pub fn of(graph: &Graph) -> Structure {
        if let Some(board) = graph.whole_board()
            && let Some(piece) = graph.piece()
            && let Some(structure) = Structure::of_large_board(board, piece)
        {
            return structure;
        }
        Structure::search(graph)
    }

    /// Visits every square that the corner leads to, breadth first, and colours each as it goes.
    fn search(graph: &Graph) -> Structure {
        let corner = graph.corner();
        let mut is_reached = vec![false; graph.index_count()];
        let mut is_like_corner = vec![false; graph.index_count()];
        is_reached[graph.index(corner)] = true;
        is_like_corner[graph.index(corner)] = true;

        let mut waiting = VecDeque::from([corner]);
        let mut every_move_changes_colour = true;
        let mut dead_ends = Vec::new();
        let mut reached = 0;
        let mut surplus = 0;
        while let Some(from) = waiting.pop_front() {
            let colour = is_like_corner[graph.index(from)];
            reached += 1;
            surplus += if colour { 1 } else { -1 };

            let mut degree = 0;
            for (_, to) in graph.neighbours(from) {
                let index = graph.index(to);
                if !is_reached[index] {
                    is_reached[index] = true;
                    is_like_corner[index] = !colour;
                    waiting.push_back(to);
                }
                every_move_changes_colour &= is_like_corner[index] != colour;
                degree += 1;
            }
            if degree == 1 && dead_ends.len() < ENOUGH_DEAD_ENDS {
                dead_ends.push(from);
            }
        }

        if reached < graph.square_count() {
            return Structure::DISCONNECTED;
        }
        let colours = every_move_changes_colour.then_some(Colours { is_like_corner, surplus });
        Structure { is_connected: true, colours, dead_ends }
    }

    /// The facts of a whole board, if a small part of it settles them, so that planning a sweep
    /// does not search every board. Overlapping copies of the part cover the board; if the part is
    /// connected and has no dead end, the same holds for the board, and an odd cycle carries over.
    fn of_large_board(board: Board, piece: &Piece) -> Option<Structure> {
        let reach = piece.reach();
        let sides = board.sides();
        let part_sides = sides.map(|side| side.min(REACHES_IN_A_PART * reach).into());
        let part = Board::new(part_sides, Shape::Rectangle).ok()?;
        let wrapped_sides = || (0..3).filter(|&axis| board.wraps()[axis]).map(|axis| sides[axis]);
        if part.square_count() == board.square_count() || wrapped_sides().any(|side| side <= reach)
        {
            return None;
        }

        // A chessboard's colours carry on across a joined edge only if the side is even.
        let is_chequered = wrapped_sides().all(|side| side.is_multiple_of(2));
        let changes_colour = |[short, long]: &[u32; 2]| (short + long) % 2 == 1;
        if is_chequered && !piece.leaps().iter().any(changes_colour) {
            return Some(Structure::DISCONNECTED);
        }

        let of_part = Structure::search(&Graph::from(part).with_piece(piece).ok()?);
        if !of_part.is_connected || !of_part.dead_ends.is_empty() {
            return None;
        }
        if of_part.colours.is_none() {
            return Some(of_part);
        }
        if !piece.leaps().iter().all(changes_colour) {
            // The part's colours are not a chessboard's, so they may not extend to the board.
            return None;
        }
        let surplus = (board.square_count() % 2) as i64;
        let colours = is_chequered.then_some(Colours { is_like_corner: Vec::new(), surplus });
        Some(Structure { colours, ..of_part })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::{Goal, Obstacle, any_graph, directed_tours, graph};

    /// Knuth (1994), Leaper graphs, Theorem 1.
    #[test]
    fn leapers_are_connected_exactly_where_knuth_says() {
        let coprime =
            |a: u32, b: u32| (2..=a).all(|by| !a.is_multiple_of(by) || !b.is_multiple_of(by));
        for (r, s) in (2..=6).flat_map(|s| (1..s).map(move |r| (r, s))) {
            for (m, n) in (2..=14).flat_map(|m| (m..=14).chain([31]).map(move |n| (m, n))) {
                let leaper = graph(&format!("{m}x{n} {r},{s}"));
                let expected = coprime(r + s, s - r) && n >= 2 * s && m >= r + s;
                assert_eq!(Structure::search(&leaper).is_connected, expected, "{leaper}");
                assert_eq!(Structure::of(&leaper).is_connected, expected, "{leaper}");
            }
        }
    }

    #[track_caller]
    fn assert_same_facts(one: &Graph, other: &Graph) {
        for goal in Goal::ALL {
            assert_eq!(one.obstacle(goal), other.obstacle(goal), "{one}");
            assert_eq!(one.viable_count(goal), other.viable_count(goal), "{one}");
        }
        for (square, twin) in one.squares().zip(other.squares()) {
            assert_eq!(one.has_corner_colour(square), other.has_corner_colour(twin), "{one}");
        }
    }

    #[test]
    fn a_small_part_settles_a_large_board_as_a_search_does() {
        let mut settled = 0;
        for piece in ["wazir", "ferz", "king", "camel", "zebra", "0,2+0,1", "0,3+knight", "0,1+1,3"]
        {
            for shape in ["", ":cylinder", ":torus", "x2", "x5"] {
                for sides in ["1x20", "20x2", "3x13", "13x3", "4x16", "13x14", "14x14", "15x15"] {
                    let on_board = graph(&format!("{sides}{shape} {piece}"));
                    let piece = on_board.piece().unwrap();
                    settled +=
                        usize::from(Structure::of_large_board(on_board.frame(), piece).is_some());
                    let listed = Graph::of_vertices("", on_board.adjacency(), Vec::new()).unwrap();
                    assert_same_facts(&on_board, &listed);
                }
            }
        }
        // Of the 320 boards, enough must take the short cut for the test to mean something.
        assert!(settled > 150, "{settled}");
    }

    #[test]
    fn the_knights_theorems_are_not_applied_to_anything_else() {
        for other in ["4x4 king", "4x6 wazir", "3x6 king", "2x8 wazir", "4x8 knight+wazir"] {
            assert_eq!(graph(other).viable_count(Goal::Closed), graph(other).square_count());
        }
        let centre = [Square::new(2, 2)];
        let corners = [Square::CORNER, Square::new(8, 8)];
        assert_eq!(graph("3").without(&centre).unwrap().obstacle(Goal::Closed), None);
        let mutilated = graph("8").without(&corners).unwrap();
        assert_eq!(mutilated.obstacle(Goal::Open), Some(Obstacle::UnequalColours(2)));
    }

    proptest! {
        #[test]
        fn no_tour_is_ruled_out(graph in any_graph(1..8)) {
            for goal in Goal::ALL {
                let viable = graph.squares().filter(|&start| graph.is_viable(start, goal));
                prop_assert_eq!(viable.count(), graph.viable_count(goal));
            }
            for tour in directed_tours(&graph) {
                let ends = [tour[0], tour[tour.len() - 1]];
                prop_assert_eq!(graph.obstacle_between(ends), None);
                let is_closed = tour.len() > 2 && graph.adjacent(ends[0], ends[1]);
                if is_closed {
                    prop_assert!(graph.is_viable(ends[0], Goal::Closed));
                }
            }
        }
    }
}
