//! The exact numbers of tours.
//!
//! Counts are of undirected tours unless they say otherwise. A closed tour has no first square, and
//! the open tours include the paths that could be closed.

mod any_graph;
mod backtrack;
mod frontier;
mod halves;
mod state;
mod step;
mod sweep;
mod symmetric;

use std::fmt;

pub(crate) use any_graph::GraphTours;
pub use any_graph::OneByOne;
pub use backtrack::Backtracking;
pub use frontier::Frontier;
pub use halves::Halves;
use knightlab_base::{Error, Result, named_enum, text};
use num_bigint::BigUint;
pub use sweep::{Strip, SweepState};
pub use symmetric::{Isometry, SymmetricTours};

use crate::board::{Board, Goal, Graph, Obstacle, Square};
use crate::cycle::TourEnds;

/// The greatest shorter side of a rectangle whose knight's tours can be counted.
const WIDEST: u32 = 8;
/// The greatest longer side.
const LONGEST: u32 = 10_000;

/// A sweep that needs more is avoided where there is another way.
const MODEST_MEMORY: u64 = 4 << 30;

named_enum! {
    /// A way of counting that can be asked for.
    #[derive(Default)]
    pub enum CountMethod {
        /// The quickest that applies, unless it needs much memory.
        #[default]
        Auto = "auto",
        Sweep = "sweep",
        Halves = "halves",
        /// One by one.
        Search = "search",
    }
}

/// An estimate that is the same on every machine.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// On one thread.
    pub seconds: f64,
    /// The least that it can run in, in bytes.
    pub memory: u64,
}

impl Cost {
    /// That of a sweep with at most so many states at once and in all, and so many bits in a weight.
    fn of_sweep(most_states: f64, all_states: f64, bits: f64) -> Cost {
        let limbs = (bits / 64.0).ceil().max(1.0);
        // Two layers are held at once, and the allocator needs some slack.
        let memory = 2.5 * most_states * (16.0 + 8.0 * limbs);
        Cost { seconds: all_states * (40.0 + 2.0 * limbs) * 1e-9, memory: memory as u64 }
    }
}

/// How the tours of one board will be counted.
pub enum Counter {
    /// A theorem says that there are none.
    Impossible(Obstacle),
    /// The 1x1 board has one open tour, without a move.
    SingleSquare,
    Sweep(Strip),
    Halves(Halves),
    Frontier(Frontier),
    Search(OneByOne),
}

impl Counter {
    pub fn new(graph: &Graph, goal: Goal, method: CountMethod) -> Result<Counter> {
        let ends = if goal == Goal::Closed { TourEnds::Joined } else { TourEnds::Anywhere };
        match graph
            .knight_board()
            .filter(|board| board.is_rectangle() && method != CountMethod::Search)
        {
            Some(board) => Counter::of_rectangle(board, goal, method),
            None => Counter::of_graph(GraphTours { graph: graph.clone(), ends }, method),
        }
    }

    /// The counter of the directed open tours from one square.
    pub fn from_start(graph: &Graph, start: Square, method: CountMethod) -> Result<Counter> {
        Counter::of_graph(GraphTours { graph: graph.clone(), ends: TourEnds::From(start) }, method)
    }

    fn of_graph(tours: GraphTours, method: CountMethod) -> Result<Counter> {
        let obstacle = match tours.ends {
            TourEnds::Joined => tours.graph.obstacle(Goal::Closed),
            TourEnds::Anywhere => tours.graph.obstacle(Goal::Open),
            TourEnds::From(start) => tours.graph.obstacle_from(start, Goal::Open),
            TourEnds::Between(ends) => tours.graph.obstacle_between(ends),
        };
        match obstacle {
            Some(obstacle) => Ok(Counter::Impossible(obstacle)),
            None if tours.graph.square_count() == 1 => Ok(Counter::SingleSquare),
            None => tours.counter(method),
        }
    }

    fn of_rectangle(board: Board, goal: Goal, method: CountMethod) -> Result<Counter> {
        if let Some(obstacle) = board.obstacle(goal) {
            return Ok(Counter::Impossible(obstacle));
        }
        let standing = upright(board);
        let width = standing.width();
        let length = standing.height();
        if length == 1 {
            return Ok(Counter::SingleSquare);
        }
        if width > WIDEST || length > LONGEST {
            let longest = text::grouped(LONGEST);
            return Err(Error::new(format!("the {goal} tours of {board} are too many to count"))
                .fix(format!("keep the shorter side to {WIDEST} and the longer to {longest}")));
        }
        let can_halve = Halves::LENGTHS.contains(&length);
        let halves = || Counter::Halves(Halves::new(standing, goal));
        let sweep = || Counter::Sweep(Strip::new(standing, goal));
        match method {
            CountMethod::Halves if !can_halve => {
                let limit = Halves::LENGTHS.end();
                Err(Error::new(format!("{board} is too long for the method `halves`"))
                    .fix(format!("keep both sides to {limit}, or use the method `auto`")))
            }
            CountMethod::Halves => Ok(halves()),
            CountMethod::Auto if can_halve && halves_are_better(standing, goal) => Ok(halves()),
            CountMethod::Auto | CountMethod::Sweep | CountMethod::Search => Ok(sweep()),
        }
    }

    /// Takes on the work of `other`, if doing both together is no harder than doing one.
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

/// The choice cannot depend on the machine, because shards must agree on it.
fn halves_are_better(board: Board, goal: Goal) -> bool {
    let sweep = Strip::new(board, goal).cost();
    let halves = Halves::new(board, goal).cost();
    // Narrow boards are quick either way, and share one sweep.
    board.width() > 4 && (halves.seconds < sweep.seconds || sweep.memory > MODEST_MEMORY)
}

/// The same rectangle with its shorter side as the width.
fn upright(board: Board) -> Board {
    let width = board.width();
    let height = board.height();
    Board::rectangle(width.min(height), width.max(height)).expect("it has as many squares")
}

/// The directed tours, given the `undirected`. A tour without a move has only one direction.
pub fn directed(graph: &Graph, undirected: &BigUint) -> BigUint {
    undirected * if graph.square_count() == 1 { 1u32 } else { 2 }
}

/// Refuses a board of more than `most` squares, for a `purpose` that meets every tour it counts.
fn require_small(board: Board, most: usize, purpose: &str) -> Result<()> {
    if board.require_rectangle("counting")?.square_count() <= most {
        return Ok(());
    }
    Err(Error::new(format!("{board} is too large for counting {purpose}"))
        .fix(format!("ask for that only on boards of at most {most} squares")))
}

#[cfg(test)]
mod tests {
    use knightlab_base::stop::Stop;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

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
