//! Measuring a tiny chance of success by splitting.
//!
//! Some hundreds of copies walk side by side, in stages. Each stands for a share of all walks, its
//! *weight*. After a stage, those that can no longer become a tour are dropped, and their places go
//! to copies of the others, among which the weight is divided. On average that leaves every walk's
//! weight as it was, so the weight that reaches the goal is an unbiased estimate of the chance.

mod regions;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result};
use regions::RegionSearch;
use serde::{Deserialize, Serialize};

use super::path::Path;
use super::rule::pick_at_random;
use super::stream::Stream;
use super::table::MoveTable;
use super::trail::EndsOnly;
use super::walker::shared;
use super::{Heuristic, MoveList, MoveSet, Moves, Rule, TieBreak};
use crate::board::{Goal, Graph, Square};

type LightPath<'a> = Path<'a, true, EndsOnly>;

/// The share of the copies that a stage should lose.
const USUAL_LOSS: f64 = 0.2;

/// A walk whose unvisited squares have more edges among them has a smoother border, and is less
/// likely to cut some off later. This is how much such copies are favoured: the logarithm of the
/// factor for one standard deviation. On 400x400, 0 and 1 both gave more variance.
const FAVOUR: f64 = 0.6;

/// One estimate, independent of all others.
// Journals hold this type: a change to its fields needs a new key for the units that store it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Repeat {
    /// It is 0 if every copy died.
    pub estimate: f64,
    pub moves: u64,
    /// The squares that its copies had visited before the stage that was their last.
    pub reached: u64,
}

/// A rule on a graph. Threads share its table of moves, which is built when it is first needed.
pub struct Splitter<'a> {
    graph: &'a Graph,
    rule: &'a Rule,
    goal: Goal,
    table: OnceLock<Result<MoveTable>>,
}

struct WalkCopy<'a> {
    path: LightPath<'a>,
    /// It is 0 once the copy has died.
    weight: f64,
    /// The edges among unvisited squares that its moves have removed.
    edges_lost: u64,
}

impl<'a> Splitter<'a> {
    /// Refuses a heuristic whose copies would not part, or could come back to life.
    pub fn check_heuristic(heuristic: &Heuristic) -> Result<()> {
        let rule = heuristic.require_rule("splitting")?;
        if heuristic.rescue().is_some() {
            return Err(Error::new(
                "splitting drops a walk at its dead end, so it cannot have a rescue",
            )
            .fix("leave the rescue out, or use kind = \"walks\""));
        } else if rule.tie_break != TieBreak::Random {
            return Err(Error::new(
                "this rule makes no random choice, so it has one walk from each start",
            )
            .fix("let it break its ties at random, or use kind = \"walks\""));
        }
        Ok(())
    }

    pub fn check_graph(graph: &Graph) -> Result<()> {
        let most = EndsOnly::MOST_NEIGHBOURS;
        if graph.move_count() <= most {
            return Ok(());
        }
        Err(Error::new(format!(
            "splitting takes at most {most} moves from a square, and {graph} has more"
        ))
        .fix("use kind = \"walks\""))
    }

    /// The memory of a repeat with so many copies.
    pub fn bytes(graph: &Graph, copies: u64) -> u64 {
        let each = graph.index_count() as u64 + 2 * size_of::<WalkCopy<'_>>() as u64;
        MoveTable::bytes(graph)
            + RegionSearch::BYTES_PER_SQUARE * graph.index_count() as u64
            + copies * each
    }

    /// The graph and the heuristic must have passed their checks.
    pub fn new(graph: &'a Graph, heuristic: &'a Heuristic, goal: Goal) -> Splitter<'a> {
        Splitter {
            graph,
            rule: heuristic.rule().expect("`check_heuristic` has passed it"),
            goal,
            table: OnceLock::new(),
        }
    }

    /// An estimate of the mean chance from the `starts`, each of which has one copy.
    pub fn repeat(&self, starts: &[Square], mut mix: SplitMix, stop: &Stop) -> Result<Repeat> {
        let table = shared(&self.table, || {
            self.rule.check_formulas(self.graph, stop)?;
            MoveTable::new(self.graph, stop)
        })?;
        let count = starts.len() as f64;
        let squares = self.graph.square_count() as u64;
        let copy = |path| WalkCopy { path, weight: 1.0, edges_lost: 0 };
        let paths = Path::light_ones(table, starts.iter().copied());
        let mut copies: Vec<_> = paths.into_iter().map(copy).collect();
        let mut stream = Stream::of_trial(SplitMix::new(mix.draw()), 0);
        let mut search = RegionSearch::new(self.graph.index_count());
        let mut reached = 1;
        let mut moves = 0;
        let mut length = squares / 20;
        while reached < squares {
            // Most walks are lost near their ends, so the stages shorten there.
            length = length.min((squares - reached) / 4).max(1);
            for copy in &mut copies {
                stop.check()?;
                let visited = if table.is_wide() {
                    self.walk::<MoveList>(copy, length, &mut stream, stop)?
                } else {
                    self.walk::<Moves>(copy, length, &mut stream, stop)?
                };
                moves += visited.len() as u64;
                let path = &copy.path;
                let is_stuck = (visited.len() as u64) < length;
                if is_stuck || path.is_hopeless(self.goal) || search.is_cut(path, &visited) {
                    copy.weight = 0.0;
                }
            }
            let lost = copies.iter().filter(|copy| copy.weight == 0.0).count() as f64 / count;
            if lost == 1.0 {
                return Ok(Repeat { estimate: 0.0, moves, reached });
            }
            reached += length;
            if reached < squares {
                resample(&mut copies, mix.uniform());
            }
            length = (length as f64 * (USUAL_LOSS / lost).clamp(0.5, 1.5)).round() as u64;
        }
        let tours = copies.iter().filter(|copy| copy.path.meets(self.goal));
        let estimate = tours.fold(0.0, |sum, copy| sum + copy.weight) / count;
        Ok(Repeat { estimate, moves, reached })
    }

    /// Makes up to `length` moves, and gives their squares.
    fn walk<M: MoveSet>(
        &self,
        copy: &mut WalkCopy<'_>,
        length: u64,
        stream: &mut Stream,
        stop: &Stop,
    ) -> Result<Vec<u32>> {
        let move_count = self.graph.move_count();
        let none = M::default();
        let mut visited = Vec::with_capacity(length as usize);
        for made in 0..length {
            let ties = copy.path.ties(self.rule, &none)?;
            let Some(by) = pick_at_random(move_count, ties, stream.draw()) else { break };
            let square = copy.path.advance(by);
            copy.edges_lost += u64::from(copy.path.degree_of(square));
            visited.push(square);
            stop.check_now_and_then(made)?;
        }
        Ok(visited)
    }
}

/// Gives every place to a living copy, by systematic resampling from an `offset` below 1. A copy
/// that expects k places gets k rounded up or down, each with its weight over k.
fn resample(copies: &mut [WalkCopy<'_>], offset: f64) {
    let shares = shares(copies);
    let scale = copies.len() as f64 / shares.iter().sum::<f64>();
    let last = shares.iter().rposition(|&share| share > 0.0);
    let mut sum = offset;
    let mut given = 0;
    let mut vacant = Vec::new();
    let mut extra = Vec::new();
    for (place, share) in shares.iter().enumerate() {
        sum += share * scale;
        // Rounding must not leave a place empty, or make one too many.
        let end = if Some(place) == last {
            copies.len()
        } else {
            (sum as usize).clamp(given, copies.len())
        };
        match end - given {
            0 => vacant.push(place),
            places => {
                copies[place].weight /= share * scale;
                extra.extend(std::iter::repeat_n(place, places - 1));
            }
        }
        given = end;
    }
    for (to, from) in vacant.into_iter().zip(extra) {
        let [to, from] = copies.get_disjoint_mut([to, from]).expect("a vacant place has no copies");
        to.path.copy_from(&from.path);
        (to.weight, to.edges_lost) = (from.weight, from.edges_lost);
    }
}

/// What each copy's places should be in proportion to. Any choice that is above 0 for the living
/// leaves the estimate unbiased; a good one lowers its variance.
fn shares(copies: &[WalkCopy<'_>]) -> Vec<f64> {
    let living =
        || copies.iter().filter(|copy| copy.weight > 0.0).map(|copy| copy.edges_lost as f64);
    let count = living().count() as f64;
    let mean = living().sum::<f64>() / count;
    let deviation =
        (living().map(|lost| (lost - mean) * (lost - mean)).sum::<f64>() / count).sqrt();
    let weight = copies.iter().map(|copy| copy.weight).sum::<f64>() / copies.len() as f64;
    // While few walks have been lost, choosing among them would only add noise.
    let slope = FAVOUR * (1.0 - weight).max(0.0) / (deviation + 1.0);
    let share = |copy: &WalkCopy<'_>| {
        if copy.weight > 0.0 {
            copy.weight / weight * libm::exp(slope * (mean - copy.edges_lost as f64))
        } else {
            0.0
        }
    };
    copies.iter().map(share).collect()
}
