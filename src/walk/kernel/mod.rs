//! The fast walkers: one for the knight on a rectangle, and a slower one, [`by_table`], for any
//! graph of up to eight moves. The rest of this page is about the first.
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
mod ranks;
mod step;
mod sync;
#[cfg(test)]
mod tests;
mod tile;
mod view;

use std::cell::OnceCell;
use std::ops::Range;
use std::str::FromStr;
use std::sync::atomic::AtomicBool;

use super::rule::{BuiltIn, Criterion};
use super::tally::OnFailure;
use super::{Rule, Tally, TieBreak};
use crate::board::{Goal, Square};
use crate::error::{Error, Result};
use crate::named::named_enum;
use crate::parse;
use crate::random::SplitMix;
use crate::stop::Stop;
use cells::{LaneCells, SpareCells};
use chooser::{ByKeys, Chooser, Scheduled, Staged};
use dispatch::Dispatcher;

use layout::CellLayout;
use ranks::{Rankable, Ranks};
use tile::TILE;

pub(super) use by_table::{RuleTables, TableWalks};
pub(super) use layout::PaddedBoard;
pub(super) use step::MAX_LANES;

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
    /// boards must have one rule, which has no ranks, and have equally wide bands.
    pub(super) fn tally(
        self,
        boards: &[BoardWalks<'_>],
        lanes: usize,
        on_failure: Option<OnFailure<'_>>,
        stop: &Stop,
    ) -> Result<Vec<Vec<Tally>>> {
        let Some(first) = boards.first() else { return Ok(Vec::new()) };
        let rule = first.prepared.rule;
        let (stages, fault) = (Stages::of(rule), &OnceCell::new());
        let walks =
            Dispatcher::new(boards, lanes, on_failure.map(|report| report as _), fault, stop);
        match (stages.by_degree, stages.by_lookahead, !stages.ranked.is_empty()) {
            _ if rule.tie_break == TieBreak::SquirrelCull => self.run(walks, Scheduled),
            _ if stages.keeps_home || !stages.staged.is_empty() => {
                self.run(walks, Staged { stages, fault })
            }
            (false, _, false) => self.run(walks, ByKeys::<false, false, false>),
            (false, _, true) => self.run(walks, ByKeys::<false, false, true>),
            (true, false, false) => self.run(walks, ByKeys::<true, false, false>),
            (true, false, true) => self.run(walks, ByKeys::<true, false, true>),
            (true, true, false) => self.run(walks, ByKeys::<true, true, false>),
            (true, true, true) => self.run(walks, ByKeys::<true, true, true>),
        }
    }

    /// The totals of each start of any graph of up to eight moves.
    pub(super) fn tally_by_table(
        self,
        walks: &TableWalks<'_>,
        lanes: usize,
        on_failure: Option<OnFailure<'_>>,
        stop: &Stop,
    ) -> Result<Vec<Tally>> {
        #[cfg(target_arch = "x86_64")]
        if let (Kernel::Avx2, Some(avx2)) = (self, avx2::Avx2::detect()) {
            return walks.tally(avx2, lanes, on_failure, stop);
        }
        walks.tally(portable::Portable, lanes, on_failure, stop)
    }

    fn run(self, walks: Dispatcher<'_>, chooser: impl Chooser) -> Result<Vec<Vec<Tally>>> {
        #[cfg(target_arch = "x86_64")]
        if let (Kernel::Avx2, Some(avx2)) = (self, avx2::Avx2::detect()) {
            return walks.run(avx2, chooser);
        }
        walks.run(portable::Portable, chooser)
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

/// A rule's criteria, cut into the parts that are applied in different ways.
#[derive(Clone, Copy)]
struct Stages<'a> {
    /// Whether it begins with `keep-home`, which matters only near the start.
    keeps_home: bool,
    /// Whether `degree` is first, or next, which the keys hold already.
    by_degree: bool,
    /// Whether `lookahead-sum` comes straight after that.
    by_lookahead: bool,
    /// Scored one candidate at a time, when there is a tie.
    staged: &'a [Criterion],
    /// The last ones, if the walk so far makes no difference to them.
    ranked: &'a [Criterion],
}

impl Stages<'_> {
    fn of(rule: &Rule) -> Stages<'_> {
        let mut rest = &rule.criteria[..];
        let mut take = |wanted: bool, first| {
            let after = rest.strip_prefix(&[Criterion::BuiltIn(first)]).filter(|_| wanted);
            rest = after.unwrap_or(rest);
            after.is_some()
        };
        let keeps_home = take(true, BuiltIn::KeepHome);
        let by_degree = take(true, BuiltIn::Degree);
        let by_lookahead = take(by_degree && !keeps_home, BuiltIn::LookaheadSum);
        let ranked = rest.iter().rev().map_while(Rankable::of).count();
        let (staged, ranked) = rest.split_at(rest.len() - ranked);
        Stages { keeps_home, by_degree, by_lookahead, staged, ranked }
    }
}

/// The tables of one rule on one board.
pub(super) struct Prepared<'a> {
    rule: &'a Rule,
    layout: CellLayout,
    ranks: Ranks,
    pub spares: SpareCells,
    /// Whether the latest walks covered little of the board, so that the next should be logged.
    has_short_walks: AtomicBool,
}

impl<'a> Prepared<'a> {
    pub fn new(padded: PaddedBoard, rule: &'a Rule, stop: &Stop) -> Result<Prepared<'a>> {
        let layout = CellLayout::new(padded);
        let stages = Stages::of(rule);
        super::rule::check_formulas(stages.staged, &layout.graph, stop)?;
        let ranks = Ranks::new(&layout, stages.ranked, stop)?;
        let (spares, has_short_walks) = Default::default();
        Ok(Prepared { rule, layout, ranks, spares, has_short_walks })
    }

    /// The memory of the tables and of this many lanes.
    pub fn bytes(padded: PaddedBoard, rule: &Rule, lanes: usize) -> u64 {
        let ranks = if Stages::of(rule).ranked.is_empty() { 0 } else { Ranks::bytes(padded) };
        (padded.stored_tiles() * TILE) as u64 + ranks + LaneCells::bytes(padded) * lanes as u64
    }

    /// Whether nothing is ranked or scored, so that nearly all its time goes on the lanes' steps.
    pub fn is_all_steps(rule: &Rule) -> bool {
        let Stages { staged, ranked, .. } = Stages::of(rule);
        staged.is_empty() && ranked.is_empty()
    }

    /// Whether some criteria are worked out at every tie, which may take any amount of time.
    pub fn scores_ties(rule: &Rule) -> bool {
        !Stages::of(rule).staged.is_empty()
    }

    /// Ranks are made however few the `walks`, and one walk of the schedule serves every corner.
    pub fn nanoseconds_per_square(rule: &Rule, walks: u64) -> u64 {
        if rule.tie_break == TieBreak::SquirrelCull {
            return (5 / walks.max(1)).max(1);
        }
        let stages = Stages::of(rule);
        let staged = stages.staged.len() as u64 * if stages.by_degree { 20 } else { 60 };
        let once = 2 + 30 * stages.ranked.len() as u64;
        3 + 5 * u64::from(stages.by_lookahead || stages.keeps_home) + staged + once / walks.max(1)
    }
}
