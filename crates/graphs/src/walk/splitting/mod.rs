//! Measuring a tiny chance of success by splitting.
//!
//! Some hundreds of walks, the *copies*, are made side by side in *stages* of some moves each. A
//! copy stands for a share of all walks, its *weight*. After a stage, those that can no longer
//! become a tour are dropped, and are replaced by duplicates of the others, among which the weight
//! is divided. On average that leaves every walk's weight as it was, so the weight that reaches the
//! goal is an unbiased estimate of the chance.

mod regions;
mod resample;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result};
use serde::{Deserialize, Serialize};

use self::regions::RegionSearch;
use self::resample::resample;
use super::once::get_or_build;
use super::path::{EndsOnly, MoveTable, WalkPath};
use super::rule::pick_at_random;
use super::stream::Stream;
use super::{Heuristic, MoveList, MoveSet, Moves, Rule, TieBreak};
use crate::board::{Goal, Graph, Square};

/// A path that is quick to copy, and can tell when it is hopeless.
type LightPath<'a> = WalkPath<'a, true, EndsOnly>;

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
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Repeat {
    /// The estimate of the chance. It is 0 if every copy was dropped.
    pub estimate: f64,
    /// The moves that all its copies made.
    pub moves: u64,
    /// The squares that its copies had visited at the end of the last stage that any survived.
    pub reached: u64,
}

/// A rule on a graph. Threads share its table of moves, which is built when it is first needed.
pub struct Splitter<'a> {
    graph: &'a Graph,
    rule: &'a Rule,
    goal: Goal,
    table: OnceLock<Result<MoveTable>>,
}

/// One of the walks that a repeat makes side by side.
struct WalkCopy<'a> {
    path: LightPath<'a>,
    /// The share of all walks that the copy stands for, or 0 once it has been dropped.
    weight: f64,
    /// The edges among unvisited squares that its moves have removed.
    edges_lost: u64,
}

impl<'a> WalkCopy<'a> {
    fn new(path: LightPath<'a>) -> WalkCopy<'a> {
        WalkCopy { path, weight: 1.0, edges_lost: 0 }
    }

    fn is_alive(&self) -> bool {
        self.weight > 0.0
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

    /// The memory of a repeat with so many copies.
    pub fn bytes(graph: &Graph, copies: u64) -> u64 {
        let indices = graph.index_count() as u64;
        let per_copy = indices + 2 * size_of::<WalkCopy<'_>>() as u64;
        MoveTable::bytes(graph) + RegionSearch::BYTES_PER_SQUARE * indices + copies * per_copy
    }

    /// The graph and the heuristic must have passed their checks.
    pub fn new(graph: &'a Graph, heuristic: &'a Heuristic, goal: Goal) -> Splitter<'a> {
        let rule = heuristic.rule().expect("`check_heuristic` has passed it");
        Splitter { graph, rule, goal, table: OnceLock::new() }
    }

    /// An estimate of the mean chance from the `starts`, each of which has one copy.
    pub fn repeat(&self, starts: &[Square], mut random: SplitMix, stop: &Stop) -> Result<Repeat> {
        let table = get_or_build(&self.table, || {
            self.rule.check_formulas(self.graph, stop)?;
            MoveTable::new(self.graph, stop)
        })?;
        let copy_count = starts.len() as f64;
        let squares = self.graph.square_count() as u64;
        let paths = LightPath::from_each(table, starts);
        let mut copies: Vec<WalkCopy<'_>> = paths.into_iter().map(WalkCopy::new).collect();
        let mut stream = Stream::of_trial(SplitMix::new(random.draw()), 0);
        let mut search = RegionSearch::new(self.graph.index_count());

        let mut reached = 1;
        let mut moves = 0;
        let mut stage_length = squares / FIRST_STAGE_DIVISOR;
        while reached < squares {
            stage_length = stage_length.min((squares - reached) / LATE_STAGE_DIVISOR).max(1);
            moves += self.run_stage(&mut copies, stage_length, &mut stream, &mut search, stop)?;

            let dropped = copies.iter().filter(|copy| copy.weight == 0.0).count();
            let loss = dropped as f64 / copy_count;
            if loss == 1.0 {
                return Ok(Repeat { estimate: 0.0, moves, reached });
            }
            reached += stage_length;
            if reached < squares {
                resample(&mut copies, random.uniform());
            }
            let growth = (TARGET_LOSS / loss).clamp(LEAST_GROWTH, MOST_GROWTH);
            stage_length = (stage_length as f64 * growth).round() as u64;
        }

        let mut weight_of_tours = 0.0;
        for copy in copies.iter().filter(|copy| copy.path.meets(self.goal)) {
            weight_of_tours += copy.weight;
        }
        Ok(Repeat { estimate: weight_of_tours / copy_count, moves, reached })
    }

    /// Walks each copy on by `length` moves, and drops those that can then no longer become a
    /// tour. Gives the number of moves made.
    fn run_stage(
        &self,
        copies: &mut [WalkCopy<'_>],
        length: u64,
        stream: &mut Stream,
        search: &mut RegionSearch,
        stop: &Stop,
    ) -> Result<u64> {
        let mut moves = 0;
        for copy in copies {
            stop.check()?;
            let visited = if copy.path.table().is_wide() {
                self.walk::<MoveList>(copy, length, stream, stop)?
            } else {
                self.walk::<Moves>(copy, length, stream, stop)?
            };
            moves += visited.len() as u64;
            let path = &copy.path;
            let is_stuck = (visited.len() as u64) < length;
            if is_stuck || path.is_hopeless(self.goal) || search.is_cut(path, &visited) {
                copy.weight = 0.0;
            }
        }
        Ok(moves)
    }

    /// Makes up to `length` moves, and gives the squares that they reach.
    fn walk<M: MoveSet>(
        &self,
        copy: &mut WalkCopy<'_>,
        length: u64,
        stream: &mut Stream,
        stop: &Stop,
    ) -> Result<Vec<u32>> {
        let move_count = self.graph.move_count();
        let none_tried = M::default();
        let mut visited = Vec::with_capacity(length as usize);
        for made in 0..length {
            let ties = copy.path.ties(self.rule, &none_tried)?;
            let Some(by) = pick_at_random(move_count, ties, stream.draw()) else { break };
            let square = copy.path.advance(by);
            copy.edges_lost += u64::from(copy.path.degree_of(square));
            visited.push(square);
            stop.check_now_and_then(made)?;
        }
        Ok(visited)
    }
}
