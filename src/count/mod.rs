//! The exact numbers of tours of a rectangle.
//!
//! Counts are of undirected tours unless they say otherwise. A closed tour has no first square, and
//! the open tours include the paths that could be closed.

mod backtrack;
mod halves;
mod state;
mod step;
mod sweep;
mod symmetric;

use std::fmt;

use num_bigint::BigUint;

use crate::board::{Board, Goal, Obstacle};
use crate::error::{Error, Result};
use crate::named::named_enum;
use crate::text;

pub(crate) use backtrack::Backtracking;
pub(crate) use halves::Halves;
pub(crate) use sweep::{Strip, SweepState};
pub(crate) use symmetric::{Isometry, SymmetricTours};

/// The greatest shorter side of a board whose tours can be counted.
const WIDEST: u32 = 8;
/// The greatest longer side.
const LONGEST: u32 = 10_000;

named_enum! {
    /// A way of counting that can be asked for.
    #[derive(Default)]
    pub(crate) enum CountMethod {
        /// The quicker of the two, unless it needs much memory.
        #[default]
        Auto = "auto",
        Sweep = "sweep",
        Halves = "halves",
    }
}

/// An estimate that is the same on every machine.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cost {
    /// On one thread.
    pub seconds: f64,
    /// The least that it can run in, in bytes.
    pub memory: u64,
}

/// How the tours of one board will be counted.
pub(crate) enum Counter {
    /// A theorem says that there are none.
    Impossible(Obstacle),
    /// The 1x1 board has one open tour, without a move.
    SingleSquare,
    Sweep(Strip),
    Halves(Halves),
}

impl Counter {
    pub fn new(board: Board, goal: Goal, method: CountMethod) -> Result<Counter> {
        board.require_rectangle("counting")?;
        if let Some(obstacle) = board.obstacle(goal) {
            return Ok(Counter::Impossible(obstacle));
        }
        let standing = upright(board);
        let (width, length) = (standing.width(), standing.height());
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
            CountMethod::Auto | CountMethod::Sweep => Ok(sweep()),
        }
    }

    /// Takes on the work of `other`, if doing both together is no harder than doing one.
    pub fn absorb(&mut self, other: &Counter) -> bool {
        match (self, other) {
            (Counter::Impossible(ours), Counter::Impossible(theirs)) => ours == theirs,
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
        }
    }
}

impl fmt::Display for Counter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Counter::Impossible(_) => "theorem",
            Counter::SingleSquare => "definition",
            Counter::Sweep(_) => "sweep",
            Counter::Halves(_) => "halves",
        })
    }
}

/// The choice cannot depend on the machine, because shards must agree on it.
fn halves_are_better(board: Board, goal: Goal) -> bool {
    const MODEST_MEMORY: u64 = 4 << 30;
    let (sweep, halves) = (Strip::new(board, goal).cost(), Halves::new(board, goal).cost());
    // Narrow boards are quick either way, and share one sweep.
    board.width() > 4 && (halves.seconds < sweep.seconds || sweep.memory > MODEST_MEMORY)
}

/// The same rectangle with its shorter side as the width.
fn upright(board: Board) -> Board {
    let (width, height) = (board.width(), board.height());
    Board::rectangle(width.min(height), width.max(height)).expect("it has as many squares")
}

/// The directed tours, given the `undirected`. A tour without a move has only one direction.
pub(crate) fn directed(board: Board, undirected: &BigUint) -> BigUint {
    undirected * if board.square_count() == 1 { 1u32 } else { 2 }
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
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::stop::Stop;

    fn by_sweep(board: Board, goal: Goal) -> BigUint {
        let (strip, mut progress) = (Strip::new(upright(board), goal), SweepState::default());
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
            prop_assert_eq!(&directed(board, &by_sweep(board, Goal::Open)), &plain);
            prop_assert_eq!(&directed(board, &by_halves(board, Goal::Open)), &plain);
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
            Counter::new(board.parse().unwrap(), goal, CountMethod::Auto).unwrap().to_string()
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
