//! The arguments against a tour that hold for any graph: disconnection, colours and dead ends.

use super::{Board, Goal, Graph, Obstacle, Piece, Shape, Square};

/// The facts that those arguments rest on.
#[derive(Debug)]
pub(super) struct Structure {
    /// If not, the other facts are not worked out.
    is_connected: bool,
    /// Two colours that every move changes, if there are such.
    colours: Option<Colours>,
    /// The first squares that have one neighbour. Three are enough to rule out every tour.
    dead_ends: Vec<Square>,
}

#[derive(Debug)]
struct Colours {
    /// By index, whether a square has the corner's colour. Empty for those of a chessboard.
    is_like_corner: Vec<bool>,
    /// How many more squares have the corner's colour than the other.
    surplus: i64,
}

impl Structure {
    const DISCONNECTED: Structure =
        Structure { is_connected: false, colours: None, dead_ends: Vec::new() };

    pub fn of(graph: &Graph) -> Structure {
        let whole = graph.whole_board().zip(graph.piece());
        whole
            .and_then(|(board, piece)| Structure::of_large_board(board, piece))
            .unwrap_or_else(|| Structure::search(graph))
    }

    /// Visits every square that the corner leads to.
    fn search(graph: &Graph) -> Structure {
        let mut is_like_corner = vec![false; graph.index_count()];
        let mut is_reached = is_like_corner.clone();
        let corner = graph.corner();
        let mut alternates = true;
        (is_reached[graph.index(corner)], is_like_corner[graph.index(corner)]) = (true, true);
        let mut waiting = std::collections::VecDeque::from([corner]);
        let mut dead_ends = Vec::new();
        let mut reached = 0;
        let mut surplus = 0;
        while let Some(from) = waiting.pop_front() {
            let colour = is_like_corner[graph.index(from)];
            let mut degree = 0;
            reached += 1;
            surplus += if colour { 1 } else { -1 };
            for (_, to) in graph.neighbours(from) {
                let index = graph.index(to);
                if !std::mem::replace(&mut is_reached[index], true) {
                    is_like_corner[index] = !colour;
                    waiting.push_back(to);
                }
                alternates &= is_like_corner[index] != colour;
                degree += 1;
            }
            if degree == 1 && dead_ends.len() < 3 {
                dead_ends.push(from);
            }
        }
        if reached < graph.square_count() {
            return Structure::DISCONNECTED;
        }
        let colours = alternates.then_some(Colours { is_like_corner, surplus });
        Structure { is_connected: true, colours, dead_ends }
    }

    /// The facts of a whole board, if a small part of it settles them, so that planning a sweep
    /// does not search every board. Overlapping copies of the part cover the board; if the part is
    /// connected and has no dead end, the same holds for the board, and an odd cycle carries over.
    fn of_large_board(board: Board, piece: &Piece) -> Option<Structure> {
        let reach = piece.reach();
        let sides = board.sides();
        let wrapped = || sides.into_iter().zip(board.wraps()).filter(|it| it.1).map(|it| it.0);
        let part =
            Board::new(sides.map(|side| side.min(4 * reach).into()), Shape::Rectangle).ok()?;
        if part.square_count() == board.square_count() || wrapped().any(|side| side <= reach) {
            return None;
        }
        let is_chequered = wrapped().all(|side| side.is_multiple_of(2));
        let all_leaps = |parity| piece.leaps().iter().all(|[a, b]| (a + b) % 2 == parity);
        if all_leaps(0) && is_chequered {
            return Some(Structure::DISCONNECTED);
        }
        let small = Structure::search(&Graph::from(part).with_piece(piece).ok()?);
        if !small.is_connected || !small.dead_ends.is_empty() {
            return None;
        }
        let colours = match small.colours {
            None => None,
            Some(_) if all_leaps(1) => is_chequered.then(|| Colours {
                is_like_corner: Vec::new(),
                surplus: (board.square_count() % 2) as i64,
            }),
            Some(_) => return None,
        };
        Some(Structure { colours, ..small })
    }
}

/// The knight's theorems speak for its whole boards, and these arguments for all else.
impl Graph {
    /// Whether a square has the colour of the corner, if every move changes colour. Only a
    /// connected graph is coloured.
    pub fn has_corner_colour(&self, square: Square) -> Option<bool> {
        if let Some(board) = self.knight_board() {
            return board.alternates_colours().then(|| square.has_corner_colour());
        }
        let listed = self.structure().colours.as_ref()?.is_like_corner.get(self.index(square));
        Some(listed.copied().unwrap_or(square.has_corner_colour()))
    }

    fn surplus(&self) -> i64 {
        self.structure().colours.as_ref().map_or(0, |colours| colours.surplus)
    }

    /// The argument that rules out such a tour from every start.
    pub fn obstacle(&self, goal: Goal) -> Option<Obstacle> {
        if let Some(board) = self.knight_board() {
            return board.obstacle(goal);
        }
        let Structure { is_connected, dead_ends, .. } = self.structure();
        let surplus = self.surplus().unsigned_abs();
        let dead_ends = dead_ends.len();
        match goal {
            _ if !is_connected => Some(Obstacle::SeveralParts),
            Goal::Closed if !self.has_room_to_close() => Some(Obstacle::TooFewSquares),
            Goal::Closed if surplus > 0 => Some(Obstacle::UnequalColours(surplus)),
            Goal::Closed if dead_ends > 0 => Some(Obstacle::DeadEnd),
            Goal::Open if surplus > 1 => Some(Obstacle::UnequalColours(surplus)),
            Goal::Open if dead_ends > 2 => Some(Obstacle::ThreeDeadEnds),
            Goal::Open | Goal::Closed => None,
        }
    }

    /// The argument that rules out such a tour from `start`. A start with none is *viable*.
    pub fn obstacle_from(&self, start: Square, goal: Goal) -> Option<Obstacle> {
        if let Some(board) = self.knight_board() {
            return board.obstacle_from(start, goal);
        }
        let surplus = self.surplus();
        let dead_ends = &self.structure().dead_ends;
        let is_scarce = || surplus != 0 && self.has_corner_colour(start) != Some(surplus > 0);
        self.obstacle(goal).or_else(|| {
            (is_scarce().then_some(Obstacle::ScarceColour))
                .or((dead_ends.len() == 2 && !dead_ends.contains(&start))
                    .then_some(Obstacle::TwoDeadEnds))
        })
    }

    /// The argument that rules out a tour from one square to another.
    pub fn obstacle_between(&self, ends: [Square; 2]) -> Option<Obstacle> {
        let count = self.square_count();
        if (ends[0] == ends[1]) != (count == 1) {
            return Some(Obstacle::SameEnds);
        }
        let [first, last] = ends.map(|end| self.has_corner_colour(end));
        let are_alike = first.zip(last).map(|(first, last)| first == last);
        let by_colour = are_alike.filter(|&are_alike| are_alike == count.is_multiple_of(2));
        (self.obstacle_from(ends[0], Goal::Open))
            .or(by_colour.map(|are_alike| Obstacle::EndColours { are_alike }))
            .or(self.obstacle_from(ends[1], Goal::Open))
    }

    pub fn is_viable(&self, start: Square, goal: Goal) -> bool {
        self.obstacle_from(start, goal).is_none()
    }

    /// The number of viable starts, without visiting them.
    pub fn viable_count(&self, goal: Goal) -> usize {
        if let Some(board) = self.knight_board() {
            return board.viable_count(goal);
        }
        match &self.structure().dead_ends[..] {
            _ if self.obstacle(goal).is_some() => 0,
            ends @ [_, _] => ends.iter().filter(|&&end| self.is_viable(end, goal)).count(),
            _ if self.surplus() != 0 => self.square_count().div_ceil(2),
            _ => self.square_count(),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::{any_graph, directed_tours, graph};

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

    #[test]
    fn a_small_part_settles_a_large_board_as_a_search_does() {
        let mut settled = 0;
        for piece in ["wazir", "ferz", "king", "camel", "zebra", "0,2+0,1", "0,3+knight", "0,1+1,3"]
        {
            for shape in ["", ":cylinder", ":torus", "x2", "x5"] {
                for sides in ["1x20", "20x2", "3x13", "13x3", "4x16", "13x14", "14x14", "15x15"] {
                    let whole = graph(&format!("{sides}{shape} {piece}"));
                    let piece = whole.piece().unwrap();
                    settled +=
                        usize::from(Structure::of_large_board(whole.frame(), piece).is_some());
                    let listed = Graph::of_vertices("", whole.adjacency(), Vec::new()).unwrap();
                    let facts = |of: &Graph| {
                        let colours: Vec<_> =
                            of.squares().map(|at| of.has_corner_colour(at)).collect();
                        (Goal::ALL.map(|goal| (of.obstacle(goal), of.viable_count(goal))), colours)
                    };
                    assert_eq!(facts(&whole), facts(&listed), "{whole}");
                }
            }
        }
        assert!(settled > 150, "{settled}");
    }

    #[test]
    fn the_knights_theorems_are_not_applied_to_anything_else() {
        for other in ["4x4 king", "4x6 wazir", "3x6 king", "2x8 wazir", "4x8 knight+wazir"] {
            assert_eq!(graph(other).viable_count(Goal::Closed), graph(other).square_count());
        }
        let [centre, ends] = [&["2,2"][..], &["a1", "h8"]]
            .map(|holes| holes.iter().map(|hole| hole.parse().unwrap()).collect::<Vec<_>>());
        assert_eq!(graph("3").without(&centre).unwrap().obstacle(Goal::Closed), None);
        let mutilated = graph("8").without(&ends).unwrap();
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
                prop_assert!(!is_closed || graph.is_viable(ends[0], Goal::Closed));
            }
        }
    }
}
