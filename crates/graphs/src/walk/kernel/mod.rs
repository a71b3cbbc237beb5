//! The fast walkers: one for the knight on a flat or wrapped board, and a slower one, [`by_table`],
//! for any graph of up to 32 moves. They share [`stages`] and the [`scorer`]. The rest of this page
//! is about the first.
//!
//! A walk keeps one byte for each square, holding its degree, in [`tile`]s padded so that no move
//! needs a bounds check. A step decrements the eight neighbours and turns them into eight keys
//! (see [`keys`]); the least key is the move. One walk is a single chain of dependent
//! instructions, so several take turns, in lanes.
//!
//! # Safety
//! Only this keeps a knight in bounds: it moves to free cells alone, and *every free cell is a
//! square of the board*. A step decrements padding like any neighbour, and padding looks visited
//! for just the eight decrements that one walk can make. So safe code upholds the invariant too:
//! [`LaneCells::reset`] must restore every cell that the last walk changed.

#![expect(unsafe_code, reason = "bounds checks and scalar minima would take most of the time")]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod by_table;
mod cells;
mod chooser;
mod dispatch;
mod keys;
mod lane;
mod layout;
mod portable;
mod prepared;
mod ranks;
mod scorer;
mod seams;
mod stages;
mod step;
mod sync;
#[cfg(test)]
mod tests;
mod tile;
mod view;

use std::ops::Range;
use std::str::FromStr;

pub(super) use by_table::{RuleTables, TableWalks};
use dispatch::Dispatcher;
use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result, named_enum, parse};
pub(super) use layout::PaddedBoard;
pub(super) use prepared::Prepared;
use prepared::TilePhase;
pub(super) use stages::Formulas;
pub(super) use step::MAX_LANES;

use super::Tally;
use super::tally::FailureSink;
use crate::board::{Goal, Square};

named_enum! {
    /// The code that makes the walks. Every kernel makes the same ones.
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

impl Kernel {
    /// The fastest kernel that this processor can run.
    pub fn best() -> Kernel {
        #[cfg(target_arch = "x86_64")]
        if avx2::Avx2::detect().is_some() {
            return Kernel::Avx2;
        }
        Kernel::Portable
    }

    /// The totals of each start of each board, making at most this many walks at once. Several
    /// boards must have one rule and equally wide bands, and [be able](Prepared::can_share_lanes).
    pub(super) fn tally(
        self,
        boards: &[BoardWalks<'_>],
        lanes: usize,
        failures: Option<FailureSink<'_>>,
        stop: &Stop,
    ) -> Result<Vec<Vec<Tally>>> {
        if boards.is_empty() {
            return Ok(Vec::new());
        }
        let walks = Dispatcher::new(boards, lanes, failures.map(|sink| sink as _), stop);
        #[cfg(target_arch = "x86_64")]
        if let (Kernel::Avx2, Some(avx2)) = (self, avx2::Avx2::detect()) {
            return walks.run(avx2);
        }
        walks.run(portable::Portable)
    }

    /// The totals of each start of any graph of up to 32 moves.
    pub(super) fn tally_by_table(
        self,
        walks: &TableWalks<'_>,
        lanes: usize,
        failures: Option<FailureSink<'_>>,
        stop: &Stop,
    ) -> Result<Vec<Tally>> {
        #[cfg(target_arch = "x86_64")]
        if let (Kernel::Avx2, Some(avx2)) = (self, avx2::Avx2::detect()) {
            return walks.tally(avx2, lanes, failures, stop);
        }
        walks.tally(portable::Portable, lanes, failures, stop)
    }
}

impl FromStr for Kernel {
    type Err = Error;

    fn from_str(name: &str) -> Result<Kernel> {
        parse::choice("kernel", name, &Kernel::NAMED)
    }
}

/// Walks to be made on one board: each of the trials from each start.
pub(super) struct BoardWalks<'a> {
    pub prepared: &'a Prepared<'a>,
    pub starts: &'a [Square],
    pub trials: Range<u64>,
    pub goal: Goal,
    pub mix: SplitMix,
}
