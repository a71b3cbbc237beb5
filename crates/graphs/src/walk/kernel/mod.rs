//! The fast walkers, which make several of a rule's walks at once.
//!
//! A walk keeps one byte for each square, its [`cell`], which holds its degree. A step decrements
//! the cells of the knight's neighbours and turns them into [keys](cpu::keys); the least key is
//! the move. One walk is a single chain of dependent instructions, so several take turns. Each runs
//! in a *lane*, which holds the state of one walk at a time, and a *round* is one step in every
//! lane.
//!
//! | part | job |
//! | --- | --- |
//! | [`by_tiles`] | The kernel for the knight on a flat or wrapped board. |
//! | [`by_table`] | A slower kernel, for any graph of up to 32 moves. |
//! | [`cpu`] | The instructions of a step, for AVX2 and for any processor. |
//! | [`stages`] | Sorts a rule's criteria into those that are in the keys, staged, or ranked. |
//! | [`scorer`] | Scores the ties of all the lanes at once, from a formula's [`inputs`]. |
//!
//! # Safety
//! Steps have no bounds checks. A knight stays in bounds only because it moves to free (unvisited)
//! cells alone, and *every free cell is a square of the board*. A step decrements the padding
//! around the board like any neighbour, and padding looks visited for just the eight decrements
//! that one walk can make. So safe code upholds the invariant too: before each walk, every cell
//! that the last one changed must be restored, as `by_tiles/cells.rs` does, and a copy for
//! splitting must get every cell in which it differs from its original, as `by_tiles/copies.rs` does.

#![expect(unsafe_code, reason = "bounds checks and scalar minima would take most of the time")]

mod by_table;
mod by_tiles;
mod cell;
mod cpu;
mod inputs;
mod lane_set;
mod scorer;
mod stages;
#[cfg(test)]
mod tests;

use std::str::FromStr;

use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result, named_enum, parse};

use self::by_table::TableCopies;
pub(super) use self::by_table::{RuleTables, TableWalks, bytes_of_table_copies};
pub(super) use self::by_tiles::{
    BoardWalks, PaddedBoard, TileTables, bytes_of_tile_copies, can_copy_on_tiles,
};
use self::by_tiles::{Dispatcher, TileCopies};
#[cfg(target_arch = "x86_64")]
use self::cpu::Avx2;
use self::cpu::Portable;
pub(super) use self::stages::FormulaMode;
use super::Tally;
use super::splitting::Copies;
use super::walker::{WalkIndex, WantedWalks};
use crate::board::{Goal, Square};

/// The most walks that take turns. Eight are enough to hide the latency of a step, and their random
/// generators fill one vector.
pub(super) const MAX_LANES: usize = 8;

/// The rounds from one look for a request to stop to the next. Even a rule of long formulas then
/// stops promptly.
const ROUNDS_BETWEEN_CHECKS: u64 = 1 << 10;

/// Takes the paths of some of a kernel's walks, which are then left out of its tallies.
pub(super) struct PathSink<'a> {
    pub wanted: WantedWalks,
    pub take: &'a mut dyn FnMut(WalkIndex, Vec<Square>) -> Result<()>,
}

named_enum! {
    /// The code that makes the walks. Every kernel makes the same ones.
    ///
    /// ```
    /// # use knightlab_graphs as knightlab;
    /// use knightlab::{Board, Kernel, Square, Sweep};
    ///
    /// let sweep = Sweep::new(Board::rectangle(8, 8)?, "warnsdorff".parse()?).trials(100);
    /// let quickly = sweep.clone().kernel(Kernel::best()).run(&[Square::CORNER])?;
    /// assert_eq!(sweep.kernel(Kernel::Plain).run(&[Square::CORNER])?, quickly);
    /// # Ok::<(), knightlab::Error>(())
    /// ```
    #[non_exhaustive]
    pub enum Kernel {
        /// For x86-64 processors since about 2013. On others, the portable kernel stands in.
        Avx2 = "avx2",
        /// For every processor.
        Portable = "portable",
        /// The reference, which recounts every degree.
        Plain = "plain",
    }
}

/// Returns the value of `work`, in which `cpu` stands for a kernel's instructions: those of AVX2 if
/// it asks for them and the processor has them, and otherwise the portable ones. The two have
/// different types, so a closure could not take both.
macro_rules! with_instructions {
    ($kernel:expr, |$cpu:ident| $work:expr) => {{
        #[cfg(target_arch = "x86_64")]
        if $kernel == Kernel::Avx2
            && let Some($cpu) = Avx2::detect()
        {
            return $work;
        }
        let $cpu = Portable;
        $work
    }};
}

impl Kernel {
    /// The fastest kernel that this processor can run.
    pub fn best() -> Kernel {
        #[cfg(target_arch = "x86_64")]
        if Avx2::detect().is_some() {
            return Kernel::Avx2;
        }
        Kernel::Portable
    }

    /// The totals of each start of each board, making at most this many walks at once. Several
    /// boards must have one rule and equally wide bands, and tables that
    /// [can share lanes](TileTables::can_share_lanes).
    pub(super) fn tally_by_tiles(
        self,
        boards: &[BoardWalks<'_>],
        lanes: usize,
        paths: Option<PathSink<'_>>,
        stop: &Stop,
    ) -> Result<Vec<Vec<Tally>>> {
        if boards.is_empty() {
            return Ok(Vec::new());
        }
        // The cast shortens the sink's lifetime to that of the other arguments.
        let paths = paths.map(|sink| PathSink { wanted: sink.wanted, take: sink.take as _ });
        let dispatcher = Dispatcher::new(boards, lanes, paths, stop);
        with_instructions!(self, |cpu| dispatcher.run(cpu))
    }

    /// The totals of each start of any graph of up to 32 moves.
    pub(super) fn tally_by_table(
        self,
        walks: &TableWalks<'_>,
        lanes: usize,
        paths: Option<PathSink<'_>>,
        stop: &Stop,
    ) -> Result<Vec<Tally>> {
        with_instructions!(self, |cpu| walks.tally(cpu, lanes, paths, stop))
    }

    /// A copy for splitting from each of the `starts`, on a board that [suits](can_copy_on_tiles).
    pub(super) fn copies_on_tiles<'a>(
        self,
        tables: &'a TileTables<'a>,
        starts: &[Square],
        goal: Goal,
        stop: &Stop,
    ) -> Result<Box<dyn Copies + 'a>> {
        with_instructions!(self, |cpu| Ok(Box::new(TileCopies::new(
            cpu, tables, starts, goal, stop
        )?)))
    }

    /// The same on any graph of up to 32 moves.
    pub(super) fn copies_by_table<'a>(
        self,
        tables: &'a RuleTables<'a>,
        starts: &[Square],
        goal: Goal,
        stop: &Stop,
    ) -> Result<Box<dyn Copies + 'a>> {
        with_instructions!(self, |cpu| Ok(Box::new(TableCopies::new(
            cpu, tables, starts, goal, stop
        )?)))
    }
}

impl FromStr for Kernel {
    type Err = Error;

    fn from_str(name: &str) -> Result<Kernel> {
        parse::choice("kernel", name, &Kernel::NAMED)
    }
}
