//! Choosing the method by which the tours of a graph are counted, and estimating its cost.
//!
//! The [parent module](super) describes each method.

use std::fmt;

use knightlab_base::{Error, Result, named_enum, text};
use num_bigint::BigUint;

use super::{Frontier, GraphTours, Halves, OneByOne, Strip};
use crate::board::{Board, Goal, Graph, Obstacle, Square};
use crate::cycle::TourEnds;

/// The greatest shorter side of a rectangle whose knight's tours can be counted.
pub(super) const WIDEST: u32 = 8;
/// The greatest longer side of such a rectangle.
const LONGEST: u32 = 10_000;

/// Rectangles up to this width are quick by any method. They are always swept, because one sweep
/// serves every length.
const WIDEST_ALWAYS_SWEPT: u32 = 4;

/// A sweep that needs more bytes than this is avoided where there is another method.
pub(super) const MODEST_MEMORY: u64 = 4 << 30;

/// How the fix of a refused count begins.
pub const ESTIMATE_THEM: &str = "estimate them with `count --estimate` or the kind `estimate`";

named_enum! {
    /// A way of counting that can be asked for.
    #[derive(Default)]
    pub enum CountMethod {
        /// The quickest method that applies, unless it needs much memory.
        #[default]
        Auto = "auto",
        Sweep = "sweep",
        Halves = "halves",
        /// A search that meets the tours one by one.
        Search = "search",
    }
}

/// The time and memory that a count needs. The estimate is the same on every machine.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// The time on one thread.
    pub seconds: f64,
    /// The least memory that the count can run in, in bytes.
    pub memory: u64,
}

impl Cost {
    /// The cost of a sweep that holds at most `most_states` at once and `all_states` over all its
    /// steps, with weights of at most `weight_bits`.
    pub(super) fn of_sweep(most_states: f64, all_states: f64, weight_bits: f64) -> Cost {
        /// Two layers of states are held at once, and the allocator needs some slack.
        const LAYERS_HELD: f64 = 2.5;

        let words_per_weight = (weight_bits / 64.0).ceil().max(1.0);
        // A state takes 16 bytes, and each word of its weight takes 8.
        let bytes_per_state = 16.0 + 8.0 * words_per_weight;
        let nanoseconds_per_state = 40.0 + 2.0 * words_per_weight;
        Cost {
            seconds: all_states * nanoseconds_per_state * 1e-9,
            memory: (LAYERS_HELD * most_states * bytes_per_state) as u64,
        }
    }
}

/// How the tours of one graph will be counted. It displays as the name of the method.
pub enum Counter {
    /// A theorem says that there are no tours.
    Impossible(Obstacle),
    /// The 1x1 board has one open tour, without a move.
    SingleSquare,
    /// A sweep along the knight's rectangles of one width.
    Sweep(Strip),
    /// The two halves of a knight's rectangle.
    Halves(Halves),
    /// A sweep of any other graph.
    Frontier(Frontier),
    /// A search that meets every tour.
    Search(OneByOne),
}

impl Counter {
    /// Chooses how to count the undirected tours of `graph`, or refuses a count that is too large.
    pub fn new(graph: &Graph, goal: Goal, method: CountMethod) -> Result<Counter> {
        if let Some(board) = graph.knight_board()
            && board.is_rectangle()
            && method != CountMethod::Search
        {
            return Counter::of_rectangle(board, goal, method);
        }
        Counter::of_graph(GraphTours::all(graph, goal), method)
    }

    /// The counter of the directed open tours from one square.
    pub fn from_start(graph: &Graph, start: Square, method: CountMethod) -> Result<Counter> {
        Counter::of_graph(GraphTours { graph: graph.clone(), ends: TourEnds::From(start) }, method)
    }

    /// The counter of the tours that begin on one square and end on another.
    pub fn between(graph: &Graph, ends: [Square; 2], method: CountMethod) -> Result<Counter> {
        Counter::of_graph(
            GraphTours { graph: graph.clone(), ends: TourEnds::Between(ends) },
            method,
        )
    }

    pub(super) fn of_graph(tours: GraphTours, method: CountMethod) -> Result<Counter> {
        let obstacle = match tours.ends {
            TourEnds::Joined => tours.graph.obstacle(Goal::Closed),
            TourEnds::Anywhere => tours.graph.obstacle(Goal::Open),
            TourEnds::From(start) => tours.graph.obstacle_from(start, Goal::Open),
            TourEnds::Between(ends) => tours.graph.obstacle_between(ends),
        };
        match obstacle {
            Some(obstacle) => Ok(Counter::Impossible(obstacle)),
            None if tours.graph.square_count() == 1 => Ok(Counter::SingleSquare),
            None => tours.choose_counter(method),
        }
    }

    fn of_rectangle(board: Board, goal: Goal, method: CountMethod) -> Result<Counter> {
        if let Some(obstacle) = board.obstacle(goal) {
            return Ok(Counter::Impossible(obstacle));
        }
        let upright_board = upright(board);
        let width = upright_board.width();
        let length = upright_board.height();
        if length == 1 {
            return Ok(Counter::SingleSquare);
        }
        if width > WIDEST || length > LONGEST {
            let longest = text::grouped(LONGEST);
            return Err(Error::limit(format!("the {goal} tours of {board} are too many to count"))
                .fix(format!("{ESTIMATE_THEM}, or keep the shorter side to {WIDEST} and the longer to {longest}")));
        }

        let can_halve = Halves::LENGTHS.contains(&length);
        if method == CountMethod::Halves && !can_halve {
            let limit = Halves::LENGTHS.end();
            return Err(Error::limit(format!("{board} is too long for the method `halves`"))
                .fix(format!("keep both sides to {limit}, or use the method `auto`")));
        }
        let use_halves = match method {
            CountMethod::Halves => true,
            CountMethod::Auto => can_halve && halves_are_better(upright_board, goal),
            CountMethod::Sweep | CountMethod::Search => false,
        };
        if use_halves {
            Ok(Counter::Halves(Halves::new(upright_board, goal)))
        } else {
            Ok(Counter::Sweep(Strip::new(upright_board, goal)))
        }
    }

    /// Extends this counter to cover `other` as well, if doing both together is no harder than
    /// doing one. Returns whether it did.
    pub fn absorb(&mut self, other: &Counter) -> bool {
        match (self, other) {
            (Counter::Sweep(ours), Counter::Sweep(theirs)) => ours.absorb(theirs),
            (Counter::Halves(ours), Counter::Halves(theirs)) => ours.counts_the_same(theirs),
            _ => false,
        }
    }

    pub fn cost(&self) -> Cost {
        match self {
            Counter::Impossible(_) | Counter::SingleSquare => Cost { seconds: 0.0, memory: 0 },
            Counter::Sweep(strip) => strip.cost(),
            Counter::Halves(halves) => halves.cost(),
            Counter::Frontier(sweep) => sweep.cost,
            Counter::Search(search) => Cost { seconds: search.seconds, memory: 0 },
        }
    }
}

impl fmt::Display for Counter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Counter::Impossible(_) => "theorem",
            Counter::SingleSquare => "definition",
            Counter::Sweep(_) | Counter::Frontier(_) => "sweep",
            Counter::Search(_) => "search",
            Counter::Halves(_) => "halves",
        })
    }
}

/// Whether to count an upright board by halves rather than by a sweep. The choice cannot depend on
/// the machine, because shards must agree on it.
fn halves_are_better(board: Board, goal: Goal) -> bool {
    let sweep = Strip::new(board, goal).cost();
    let halves = Halves::new(board, goal).cost();
    board.width() > WIDEST_ALWAYS_SWEPT
        && (halves.seconds < sweep.seconds || sweep.memory > MODEST_MEMORY)
}

/// The same rectangle with its shorter side as the width.
pub(super) fn upright(board: Board) -> Board {
    let width = board.width();
    let height = board.height();
    Board::rectangle(width.min(height), width.max(height)).expect("it has as many squares")
}

/// The number of directed tours, from that of `undirected` ones.
/// A tour without a move has only one direction.
pub fn directed(graph: &Graph, undirected: &BigUint) -> BigUint {
    let directions: u32 = if graph.square_count() == 1 { 1 } else { 2 };
    undirected * directions
}

#[cfg(test)]
mod tests {
    use knightlab_base::stop::Stop;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::count::{Backtracking, SweepState};

    fn by_sweep(board: Board, goal: Goal) -> BigUint {
        let strip = Strip::new(upright(board), goal);
        let mut progress = SweepState::default();
        while progress.steps() < strip.steps() {
            strip.advance(&mut progress, &Stop::default()).unwrap();
        }
        strip.tours(&progress, board).unwrap().clone()
    }

    /// The board is cut as it lies, so that a board and its transpose are different problems.
    fn by_halves(board: Board, goal: Goal) -> BigUint {
        let halves = Halves::new(board, goal);
        halves.parts().map(|part| halves.count(&part, &Stop::default()).unwrap()).sum()
    }

    fn by_backtracking(board: Board) -> BigUint {
        let search = Backtracking::new(board).unwrap();
        board.squares().map(|start| search.tours_from(start, &Stop::default()).unwrap()).sum()
    }

    fn boards(most_squares: u32) -> impl Strategy<Value = Board> {
        (3..=7u32)
            .prop_flat_map(move |width| (Just(width), 4..=(most_squares / width).min(10)))
            .prop_map(|(width, height)| Board::rectangle(width, height).unwrap())
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 12,
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn all_three_methods_find_the_same_open_tours(board in boards(28)) {
            let plain = by_backtracking(board);
            prop_assert_eq!(&directed(&board.into(), &by_sweep(board, Goal::Open)), &plain);
            prop_assert_eq!(&directed(&board.into(), &by_halves(board, Goal::Open)), &plain);
        }

        #[test]
        fn both_fast_methods_find_the_same_closed_tours(board in boards(35)) {
            let tours = by_sweep(board, Goal::Closed);
            prop_assert_eq!(&by_halves(board, Goal::Closed), &tours);
            prop_assert_eq!(tours == BigUint::ZERO, board.obstacle(Goal::Closed).is_some());
        }
    }

    #[test]
    fn a_board_is_swept_when_that_is_quicker_and_needs_little_memory() {
        let method = |board: &str, goal| {
            Counter::new(&crate::board::graph(board), goal, CountMethod::Auto).unwrap().to_string()
        };
        assert_eq!(["7x10", "3x10"].map(|board| method(board, Goal::Closed)), ["sweep"; 2]);
        assert_eq!(["8x8", "8x10"].map(|board| method(board, Goal::Closed)), ["halves"; 2]);
        assert_eq!(["6x10", "7x9"].map(|board| method(board, Goal::Open)), ["sweep", "halves"]);
    }

    #[test]
    fn a_board_cut_either_way_has_the_same_tours() {
        for board in ["5x6", "6x5"] {
            assert_eq!(by_halves(board.parse().unwrap(), Goal::Closed), 8u32.into());
            assert_eq!(by_halves(board.parse().unwrap(), Goal::Open), 18_784u32.into());
        }
    }
}
