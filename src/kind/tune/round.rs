//! One round of a search: each entrant makes the same walks, which no other round makes.
//!
//! An *entrant* is a candidate rule in the round. A *block* is some trials from some starts of one
//! board. A *part* is some blocks, and makes one unit of work for each entrant.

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

/// The most moves of a block. A block of a large board may have more, so that the kernel has enough
/// walks to interleave. Blocks are gathered into a unit until it has half as many moves as this.
const UNIT_MOVES: u64 = 1 << 26;

/// The entrants of a round and the walks that each of them makes.
#[derive(Clone)]
pub(super) struct SearchRound<'a> {
    /// Rounds are numbered from 1.
    pub number: u64,
    pub entrants: Vec<Arc<NamedHeuristic>>,
    pub sample: Arc<RoundSample<'a>>,
}

/// The walks that each entrant of a round makes.
pub(super) struct RoundSample<'a> {
    plan: &'a Tune,
    /// The round's own seed, which chooses its starts and its ties.
    seed: u64,
    boards: Vec<BoardSample<'a>>,
    pub walks: u64,
    /// The most moves that the walks can take.
    pub moves: u64,
}

/// The walks of a round on one board.
struct BoardSample<'a> {
    graph: &'a Graph,
    starts: Starts,
    start_count: u64,
    trials: u64,
}

/// Some of a round's walks, which make one unit for each entrant.
#[derive(Default)]
struct SamplePart {
    /// The index of a board in the round, with a block of that board.
    blocks: Vec<(usize, WalkBlock)>,
    /// The most moves that the walks can take.
    moves: u64,
    /// The end of the units' keys, which says which walks these are.
    key: String,
}

/// What became of an entrant's walks.
// Journals hold this type: a change to its fields needs a new key for the units that store it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct EntrantScore {
    pub failures: u64,
    /// Whether a formula had no value. That is one candidate's loss, and does not end the search.
    /// Where it had none is not kept, since each kernel may meet another such square first.
    pub is_undefined: bool,
}

impl<'a> BoardSample<'a> {
    /// About this many `walks` from viable starts, with as few trials as the starts allow.
    fn new(plan: &Tune, graph: &'a Graph, walks: u64) -> BoardSample<'a> {
        let viable = plan.starts.viable(graph, plan.goal);
        let most_starts = viable.count(graph, plan.goal).min(plan.starts.count(graph, plan.goal));
        let trials = walks.div_ceil(most_starts);
        let starts = match viable {
            Starts::Listed { .. } => viable,
            _ => Starts::Sample(walks.div_ceil(trials)),
        };
        BoardSample { graph, start_count: starts.count(graph, plan.goal), starts, trials }
    }

    fn walks(&self) -> u64 {
        self.start_count * self.trials
    }

    fn most_moves(&self) -> u64 {
        self.walks().saturating_mul(self.graph.square_count() as u64)
    }
}

impl<'a> RoundSample<'a> {
    /// About this many `walks`, spread evenly over as many of the boards as they can fill.
    pub fn new(plan: &'a Tune, round: u64, walks: u64) -> RoundSample<'a> {
        let mut mix = SplitMix::new(plan.seed).absorb(round);
        let seed = mix.draw();

        let total_boards = plan.graphs.len() as u64;
        let board_count = (walks / WALKS_PER_BOARD).clamp(1, total_boards);
        let mut board_indices: Vec<_> =
            Shuffle::new(total_boards, mix).take(board_count as usize).collect();
        board_indices.sort_unstable();

        let walks_each = walks.div_ceil(board_count);
        let boards: Vec<_> = board_indices
            .into_iter()
            .map(|board_index| {
                BoardSample::new(plan, &plan.graphs[board_index as usize], walks_each)
            })
            .collect();
        let walks = boards.iter().map(BoardSample::walks).sum();
        let moves = boards.iter().map(BoardSample::most_moves).fold(0, u64::saturating_add);
        RoundSample { plan, seed, boards, walks, moves }
    }

    /// Cuts the walks into parts. Small boards share one, and a large board has several.
    fn parts(&self) -> Vec<Arc<SamplePart>> {
        let mut parts = Vec::new();
        let mut part = SamplePart::default();
        for (board_index, board) in self.boards.iter().enumerate() {
            let squares = board.graph.square_count() as u64;
            let most_walks = (UNIT_MOVES / squares).max(WALKS_PER_BOARD);
            for block in blocks::by_trial(board.start_count, board.trials, most_walks) {
                part.moves += block.walks() * squares;
                part.key += &format!(
                    "; {} {} {:?} {:?}",
                    board.graph.key(),
                    board.starts,
                    block.starts,
                    block.trials
                );
                part.blocks.push((board_index, block));
                if part.moves >= UNIT_MOVES / 2 {
                    parts.push(Arc::new(std::mem::take(&mut part)));
                }
            }
        }
        if part.moves > 0 {
            parts.push(Arc::new(part));
        }
        parts
    }

    /// The unit in which one entrant makes the walks of one part.
    fn unit<'s>(
        &'s self,
        heuristic: &'s Heuristic,
        part: Arc<SamplePart>,
    ) -> Unit<'s, EntrantScore> {
        let key = format!("search {heuristic} {} seed {}{}", self.plan.goal, self.seed, part.key);
        let graphs = part.blocks.iter().map(|(board_index, _)| self.boards[*board_index].graph);
        let largest = graphs.max_by_key(|graph| graph.index_count()).expect("a part has a block");
        let thread_bytes = self.plan.machine.resources.memory_per_thread();
        let memory = self.plan.walker(largest, heuristic, self.seed).memory(u64::MAX, thread_bytes);
        let nanoseconds = part.moves * heuristic.nanoseconds_per_square(largest, u64::MAX);

        let unit = Unit::new(key, nanoseconds as f64 / 1e9, move |work| {
            match self.count_failures(heuristic, &part, memory, work.stop) {
                Ok(failures) => Ok(EntrantScore { failures, is_undefined: false }),
                Err(error) if error.kind() == ErrorKind::Stopped => Err(error),
                Err(_) => Ok(EntrantScore { failures: 0, is_undefined: true }),
            }
        });
        unit.memory(memory).by("search".into())
    }

    /// Makes the walks of a part. The walker may use `memory` bytes.
    fn count_failures(
        &self,
        heuristic: &Heuristic,
        part: &SamplePart,
        memory: u64,
        stop: &Stop,
    ) -> Result<u64> {
        let goal = self.plan.goal;
        let mut failures = 0;
        for (board_index, block) in &part.blocks {
            let BoardSample { graph, starts, .. } = &self.boards[*board_index];
            let starts =
                StartList::new(starts, graph, goal, self.seed).squares(block.starts.clone());
            let walker = self.plan.walker(graph, heuristic, self.seed).expecting(block.walks());
            for tally in walker.tally(&starts, block.trials.clone(), memory, stop)? {
                failures += tally.walks - tally.successes(goal);
            }
        }
        Ok(failures)
    }
}

impl SearchRound<'_> {
    /// The most moves that the round can take.
    pub fn moves(&self) -> u64 {
        self.sample.moves.saturating_mul(self.entrants.len() as u64)
    }

    /// The score of each entrant, if the `results` hold them all. An entrant whose formula had no
    /// value has failed every walk.
    pub fn scores(&self, results: &Results) -> Result<Option<Vec<EntrantScore>>> {
        let parts = self.sample.parts();
        let mut scores = Vec::new();
        for entrant in &self.entrants {
            let mut sum = EntrantScore::default();
            for part in &parts {
                let unit = self.sample.unit(&entrant.heuristic, part.clone());
                let Some(score) = results.get(&unit)? else { return Ok(None) };
                sum.failures += score.failures;
                sum.is_undefined |= score.is_undefined;
            }
            if sum.is_undefined {
                sum.failures = self.sample.walks;
            }
            scores.push(sum);
        }
        Ok(Some(scores))
    }
}

impl Round for SearchRound<'_> {
    fn batches(&self) -> Batches<'_> {
        let units = self.sample.parts().into_iter().flat_map(move |part| {
            let entrants = self.entrants.iter();
            entrants
                .map(move |entrant| self.sample.unit(&entrant.heuristic, part.clone()).into_any())
        });
        Batch::singles(Box::new(units))
    }
}
