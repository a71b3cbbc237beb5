//! One round of a search: each entrant makes the same walks, which no other round makes.

use std::fmt::Write;
use std::sync::Arc;

use knightlab_base::random::{Shuffle, SplitMix};
use knightlab_base::stop::Stop;
use knightlab_base::{ErrorKind, Result};
use knightlab_graphs::board::{Graph, StartList, Starts};
use knightlab_graphs::walk::Heuristic;
use knightlab_runner::{Batch, Batches, Results, Round, Unit};
use serde::{Deserialize, Serialize};

use super::Tune;
use crate::kind::blocks::{self, WalkBlock};
use crate::kind::keys::NamedHeuristic;

/// With fewer walks on a board, making a rule's tables for it would take most of the time.
const WALKS_PER_BOARD: u64 = 16;

/// The moves of a unit, unless that would leave it too few walks to fill a kernel's lanes.
const UNIT_MOVES: u64 = 1 << 26;

#[derive(Clone)]
pub(super) struct SearchRound<'a> {
    /// From 1.
    pub number: u64,
    pub entrants: Vec<Arc<NamedHeuristic>>,
    pub sample: Arc<Sample<'a>>,
}

/// The walks of a round, cut into the parts that are units.
pub(super) struct Sample<'a> {
    plan: &'a Tune,
    seed: u64,
    boards: Vec<BoardWalks<'a>>,
    pub walks: u64,
    /// The most that they can take.
    pub moves: u64,
}

struct BoardWalks<'a> {
    graph: &'a Graph,
    starts: Starts,
    start_count: u64,
    trials: u64,
}

/// Some blocks of walks, each with the place of its board, and what says which they are.
#[derive(Default)]
struct Part {
    blocks: Vec<(usize, WalkBlock)>,
    moves: u64,
    key: String,
}

/// What became of an entrant's walks.
// Journals hold this type: a change to its fields needs a new key for the units that store it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Score {
    pub failures: u64,
    /// Whether a formula had no value. That is one candidate's loss, and does not end the search.
    /// Where it had none is not kept, since each kernel may meet another place first.
    pub is_undefined: bool,
}

impl<'a> Sample<'a> {
    /// About so many `walks`, spread evenly over as many of the boards as they can fill.
    pub fn new(plan: &'a Tune, round: u64, walks: u64) -> Sample<'a> {
        let mut mix = SplitMix::new(plan.seed).absorb(round);
        let seed = mix.draw();
        let all = plan.graphs.len() as u64;
        let count = (walks / WALKS_PER_BOARD).clamp(1, all);
        let mut places: Vec<_> = Shuffle::new(all, mix).take(count as usize).collect();
        let each = walks.div_ceil(count);
        places.sort_unstable();
        let on_board = |place: u64| {
            let graph = &plan.graphs[place as usize];
            let viable = plan.starts.viable(graph, plan.goal);
            let most = viable.count(graph, plan.goal).min(plan.starts.count(graph, plan.goal));
            let trials = each.div_ceil(most);
            let starts = match viable {
                Starts::Listed { .. } => viable,
                _ => Starts::Sample(each.div_ceil(trials)),
            };
            BoardWalks { graph, start_count: starts.count(graph, plan.goal), starts, trials }
        };
        let boards: Vec<_> = places.into_iter().map(on_board).collect();
        let walks = boards.iter().map(|on| on.start_count * on.trials).sum();
        let moves = boards
            .iter()
            .map(|on| (on.start_count * on.trials).saturating_mul(on.graph.square_count() as u64));
        Sample { plan, seed, walks, moves: moves.fold(0, u64::saturating_add), boards }
    }

    fn parts(&self) -> Vec<Arc<Part>> {
        let mut parts = Vec::new();
        let mut part = Part::default();
        for (place, BoardWalks { graph, starts, start_count, trials }) in
            self.boards.iter().enumerate()
        {
            let squares = graph.square_count() as u64;
            for block in
                blocks::by_trial(*start_count, *trials, (UNIT_MOVES / squares).max(WALKS_PER_BOARD))
            {
                let WalkBlock { starts: places, trials } = &block;
                part.moves += places.len() as u64 * (trials.end - trials.start) * squares;
                write!(part.key, "; {} {starts} {places:?} {trials:?}", graph.key())
                    .expect("a String takes any text");
                part.blocks.push((place, block));
                if part.moves >= UNIT_MOVES / 2 {
                    parts.push(std::mem::take(&mut part).into());
                }
            }
        }
        parts.extend((part.moves > 0).then(|| part.into()));
        parts
    }

    fn unit<'s>(&'s self, heuristic: &'s Heuristic, part: Arc<Part>) -> Unit<'s, Score> {
        let (Tune { goal, machine, .. }, seed) = (self.plan, self.seed);
        let graphs = part.blocks.iter().map(|(place, _)| self.boards[*place].graph);
        let largest = graphs.max_by_key(|graph| graph.index_count()).expect("a part has a block");
        let memory = self
            .plan
            .walker(largest, heuristic, seed)
            .memory(u64::MAX, machine.resources.memory_per_thread());
        let seconds =
            (part.moves * heuristic.nanoseconds_per_square(largest, u64::MAX)) as f64 / 1e9;
        let key = format!("search {heuristic} {goal} seed {seed}{}", part.key);
        let unit = Unit::new(key, seconds, move |work| {
            match self.failures(heuristic, &part, memory, work.stop) {
                Ok(failures) => Ok(Score { failures, is_undefined: false }),
                Err(error) if error.kind() != ErrorKind::Stopped => {
                    Ok(Score { failures: 0, is_undefined: true })
                }
                Err(error) => Err(error),
            }
        });
        unit.memory(memory).by("search".into())
    }

    fn failures(
        &self,
        heuristic: &Heuristic,
        part: &Part,
        memory: u64,
        stop: &Stop,
    ) -> Result<u64> {
        let mut failures = 0;
        for (place, block) in &part.blocks {
            let (BoardWalks { graph, starts, .. }, goal) = (&self.boards[*place], self.plan.goal);
            let starts =
                StartList::new(starts, graph, goal, self.seed).squares(block.starts.clone());
            let tallies = self.plan.walker(graph, heuristic, self.seed).tally(
                &starts,
                block.trials.clone(),
                memory,
                stop,
            )?;
            failures +=
                tallies.iter().map(|tally| tally.walks - tally.successes(goal)).sum::<u64>();
        }
        Ok(failures)
    }
}

impl SearchRound<'_> {
    /// The most that it can take.
    pub fn moves(&self) -> u64 {
        self.sample.moves.saturating_mul(self.entrants.len() as u64)
    }

    /// Each entrant's, if the `results` hold them all. One that is undefined has failed every walk.
    pub fn scores(&self, results: &Results) -> Result<Option<Vec<Score>>> {
        let parts = self.sample.parts();
        let mut scores = Vec::new();
        for entrant in &self.entrants {
            let mut sum = Score::default();
            for part in &parts {
                let Some(score) =
                    results.get(&self.sample.unit(&entrant.heuristic, part.clone()))?
                else {
                    return Ok(None);
                };
                sum = Score {
                    failures: sum.failures + score.failures,
                    is_undefined: sum.is_undefined || score.is_undefined,
                };
            }
            scores.push(if sum.is_undefined {
                Score { failures: self.sample.walks, ..sum }
            } else {
                sum
            });
        }
        Ok(Some(scores))
    }
}

impl Round for SearchRound<'_> {
    fn batches(&self) -> Batches<'_> {
        let units = self.sample.parts().into_iter().flat_map(move |part| {
            self.entrants
                .iter()
                .map(move |it| self.sample.unit(&it.heuristic, part.clone()).into_any())
        });
        Batch::singles(Box::new(units))
    }
}
