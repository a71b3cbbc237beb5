//! Measuring a tiny chance of success by splitting.
//!
//! Some hundreds of walks, the *copies*, are made side by side in *stages* of some moves each. A
//! copy stands for a share of all walks, its *weight*. After a stage, those that can no longer
//! become a tour are dropped, and are replaced by duplicates of the others, among which the weight
//! is divided. On average that leaves every walk's weight as it was, so the weight that reaches the
//! goal is an unbiased estimate of the chance.
//!
//! `copies` says what is asked of the walks, which a kernel makes or else `by_paths` does. `regions`
//! finds cuts on any graph, and `resample` chooses the duplicates.

mod by_paths;
mod copies;
mod regions;
mod resample;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result};
use serde::{Deserialize, Serialize};

use self::by_paths::PathCopies;
pub(super) use self::copies::{Copies, CopyReport, Needs, Stage};
pub(super) use self::regions::RegionSearch;
use self::resample::{Progress, resample};
use super::kernel::{
    FormulaMode, PaddedBoard, RuleTables, TileTables, bytes_of_table_copies, bytes_of_tile_copies,
    can_copy_on_tiles,
};
use super::once::get_or_build;
use super::path::{EndsOnly, MoveTable};
use super::{Heuristic, Kernel, Rule, TieBreak};
use crate::board::{Goal, Graph, Square};

/// The share of the copies that a stage should lose. The stages' lengths adapt to it.
const TARGET_LOSS: f64 = 0.2;

/// The first stage covers one part in this many of the board.
const FIRST_STAGE_DIVISOR: u64 = 20;

/// Most walks are lost near their ends, so no stage covers more than one part in this many of the
/// squares that are left.
const LATE_STAGE_DIVISOR: u64 = 4;

/// The least and the most that a stage's length may be multiplied by to give the next one's.
const LEAST_GROWTH: f64 = 0.5;
const MOST_GROWTH: f64 = 1.5;

/// One estimate, independent of all others.
// Journals hold this type: a change to its fields needs a new key for the units that store it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Repeat {
    /// The estimate of the chance. It is 0 if every copy was dropped.
    pub estimate: f64,
    /// The moves that all its copies made.
    pub moves: u64,
    /// The squares that its copies had visited at the end of the last stage that any survived.
    pub reached: u64,
}

/// A rule on a graph. Threads share its tables, which are built when they are first needed.
pub struct Splitter<'a> {
    graph: &'a Graph,
    rule: &'a Rule,
    goal: Goal,
    kernel: Kernel,
    mode: FormulaMode,
    tile_tables: OnceLock<Result<TileTables<'a>>>,
    rule_tables: OnceLock<Result<RuleTables<'a>>>,
    move_table: OnceLock<Result<MoveTable>>,
}

/// What keeps the copies, and makes their moves.
#[derive(Clone, Copy)]
enum Keeper {
    /// The kernel for the knight.
    Tiles,
    /// The kernel that has a table of moves.
    Table,
    /// Paths, one at a time.
    Paths,
}

impl Keeper {
    fn quickest(graph: &Graph, kernel: Kernel) -> Keeper {
        match kernel {
            Kernel::Avx2 | Kernel::Portable if can_copy_on_tiles(graph) => Keeper::Tiles,
            Kernel::Avx2 | Kernel::Portable if MoveTable::has_short_rows(graph) => Keeper::Table,
            _ => Keeper::Paths,
        }
    }
}

impl<'a> Splitter<'a> {
    /// Refuses a heuristic whose copies would all walk alike, or could go on after a dead end.
    pub fn check_heuristic(heuristic: &Heuristic) -> Result<()> {
        let rule = heuristic.require_rule("splitting")?;
        if heuristic.rescue().is_some() {
            let cause = "splitting drops a walk at its dead end, so it cannot have a rescue";
            return Err(Error::new(cause).fix("leave the rescue out, or use kind = \"walks\""));
        }
        if rule.tie_break != TieBreak::Random {
            let cause = "this rule makes no random choice, so it has one walk from each start";
            return Err(
                Error::new(cause).fix("let it break its ties at random, or use kind = \"walks\"")
            );
        }
        Ok(())
    }

    /// Refuses a graph whose degrees would not fit in a copy's cells.
    pub fn check_graph(graph: &Graph) -> Result<()> {
        let most = EndsOnly::MOST_NEIGHBOURS;
        if graph.move_count() <= most {
            return Ok(());
        }
        let cause =
            format!("splitting takes at most {most} moves from a square, and {graph} has more");
        Err(Error::limit(cause).fix("use kind = \"walks\""))
    }

    /// The graph and the heuristic must have passed their checks.
    pub fn new(graph: &'a Graph, heuristic: &'a Heuristic, goal: Goal, kernel: Kernel) -> Self {
        let rule = heuristic.rule().expect("`check_heuristic` has passed it");
        Splitter {
            graph,
            rule,
            goal,
            kernel,
            mode: FormulaMode::quickest(rule, graph, u64::MAX),
            tile_tables: OnceLock::new(),
            rule_tables: OnceLock::new(),
            move_table: OnceLock::new(),
        }
    }

    /// Gives up the tables of its formulas, as far as a repeat of so many `copies` would otherwise
    /// need more than `memory` bytes. That changes only the speed.
    #[must_use]
    pub fn within(self, copies: u64, memory: u64) -> Self {
        let fits = |mode| self.bytes_in(mode, copies) <= memory;
        let mode = FormulaMode::quickest_that(self.rule, self.graph, u64::MAX, fits);
        Splitter { mode, ..self }
    }

    /// The memory of a repeat with so many copies.
    pub fn bytes(&self, copies: u64) -> u64 {
        self.bytes_in(self.mode, copies)
    }

    fn bytes_in(&self, mode: FormulaMode, copies: u64) -> u64 {
        let Splitter { graph, rule, kernel, .. } = *self;
        let weights = copies * (size_of::<CopyReport>() + 4 * size_of::<f64>()) as u64;
        let walks = match Keeper::quickest(graph, kernel) {
            Keeper::Tiles => {
                let padded = PaddedBoard::new(graph);
                TileTables::bytes(padded, rule, mode, 0) + bytes_of_tile_copies(padded, copies)
            }
            Keeper::Table => {
                RuleTables::bytes(graph, rule, mode, 0) + bytes_of_table_copies(graph, copies)
            }
            Keeper::Paths => PathCopies::bytes(graph, copies),
        };
        weights + walks
    }

    /// The rough cost of a move on the best kernel, in nanoseconds, the same on every machine.
    pub fn nanoseconds_per_move(&self) -> u64 {
        match Keeper::quickest(self.graph, Kernel::Portable) {
            Keeper::Tiles => 5 + TileTables::nanoseconds_per_square(self.rule, u64::MAX),
            Keeper::Table => {
                10 + RuleTables::nanoseconds_per_square(self.graph, self.rule, u64::MAX)
            }
            Keeper::Paths => 40,
        }
    }

    /// A copy on each of the `starts`.
    fn copies(&self, starts: &[Square], stop: &Stop) -> Result<Box<dyn Copies + '_>> {
        let Splitter { graph, rule, goal, kernel, mode, .. } = *self;
        match Keeper::quickest(graph, kernel) {
            Keeper::Tiles => {
                let build = || TileTables::new(graph, PaddedBoard::new(graph), rule, mode, stop);
                kernel.copies_on_tiles(get_or_build(&self.tile_tables, build)?, starts, goal, stop)
            }
            Keeper::Table => {
                let build = || RuleTables::new(graph, rule, mode, stop);
                kernel.copies_by_table(get_or_build(&self.rule_tables, build)?, starts, goal, stop)
            }
            Keeper::Paths => {
                let table = get_or_build(&self.move_table, || {
                    rule.check_formulas(graph, stop)?;
                    MoveTable::new(graph, stop)
                })?;
                Ok(Box::new(PathCopies::new(table, rule, starts, goal)))
            }
        }
    }

    /// An estimate of the mean chance from the `starts`, each of which has one copy. They must be
    /// viable.
    pub fn repeat(&self, starts: &[Square], mut random: SplitMix, stop: &Stop) -> Result<Repeat> {
        let mut copies = self.copies(starts, stop)?;
        let copy_count = starts.len() as f64;
        let mut weights = vec![1.0; starts.len()];
        // A copy that is alive when it has chosen the last square has met the goal.
        let all_moves = self.graph.square_count() as u64 - 1;
        let all_edges = (self.graph.square_count() * self.graph.move_count()) as f64 / 2.0;

        let mut made = 0;
        let mut moves = 0;
        let mut stage_length = all_moves / FIRST_STAGE_DIVISOR;
        while made < all_moves {
            stage_length = stage_length.min((all_moves - made) / LATE_STAGE_DIVISOR).max(1);
            let stage =
                Stage { steps: made..made + stage_length, seed: SplitMix::new(random.draw()) };
            let reports = copies.walk(&stage, stop)?;
            let mut dropped = 0.0;
            for (weight, report) in weights.iter_mut().zip(&reports) {
                moves += report.moves;
                if report.edges.is_none() {
                    *weight = 0.0;
                    dropped += 1.0;
                }
            }
            if dropped == copy_count {
                return Ok(Repeat { estimate: 0.0, moves, reached: made + 1 });
            }

            made += stage_length;
            if made < all_moves {
                let share_made = made as f64 / all_moves as f64;
                let progress = Progress { share_made, all_edges };
                for (from, to) in resample(&mut weights, &reports, random.uniform(), progress) {
                    copies.duplicate(from, to);
                }
                stop.check()?;
            }
            let growth = (TARGET_LOSS * copy_count / dropped).clamp(LEAST_GROWTH, MOST_GROWTH);
            stage_length = (stage_length as f64 * growth).round() as u64;
        }
        let estimate = weights.iter().sum::<f64>() / copy_count;
        Ok(Repeat { estimate, moves, reached: made + 1 })
    }
}
