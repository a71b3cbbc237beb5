//! The key `per_walk`: a row for each walk, with its end, its turns and its crossings.
//!
//! A *case* is one heuristic on one board. Its walks are cut into *blocks*, each of which is one
//! unit of work.

use std::sync::Arc;

use knightlab_base::Result;
use knightlab_base::stop::Stop;
use knightlab_base::table::Tables;
use knightlab_graphs::board::{Graph, Square};
use knightlab_graphs::tour::{Measurer, Measures};
use knightlab_graphs::walk::{Reach, WalkIndex, WalkTrace, WantedWalks};
use knightlab_runner::{Results, Unit};
use serde::{Deserialize, Serialize};

use crate::kind::blocks::{self, WalkBlock};
use crate::kind::walks::WalkCase;
use crate::kind::walks::case::SliceWalks;
use crate::kind::walks::rows::WalkRow;

/// The most walks of a unit, and the most work. A unit's walks are held in memory together.
const MOST_WALKS: u64 = 1 << 14;
const MOST_WORK: u64 = 1 << 28;

/// About the time that keeping and measuring a path adds to each square.
const MEASURING_NANOSECONDS: u64 = 4;

/// What became of one walk.
// Journals hold this type: a change to its fields needs a new key for the units that store it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(in crate::kind::walks) struct SingleWalk {
    /// The number of squares that the walk visited.
    squares: u32,
    /// The [`Graph::index`] of the last square.
    end: u32,
    is_closed: bool,
    /// The turns and crossings, or `None` if the board is not flat.
    measures: Option<Measures>,
}

impl SingleWalk {
    /// A traced walk, which is measured if there is a `measurer`. A forfeited one visits no square.
    pub fn of(trace: &WalkTrace, graph: &Graph, measurer: Option<&Measurer>) -> SingleWalk {
        let squares = &trace.squares;
        let end = graph.index(squares[squares.len() - 1]) as u32;
        if trace.forfeit.is_some() {
            return SingleWalk { squares: 0, end, is_closed: false, measures: None };
        }
        let is_closed = Reach::of_path(squares, graph).is_closed;
        SingleWalk {
            squares: squares.len() as u32,
            end,
            is_closed,
            measures: measurer.map(|measurer| measurer.measure(squares.iter().copied(), is_closed)),
        }
    }

    pub fn reach(&self, graph: &Graph) -> Reach {
        Reach::new(graph, self.squares as usize, || self.is_closed)
    }

    fn row(&self, case: &WalkCase<'_>, start: Square, trial: u64) -> WalkRow {
        let graph = case.graph;
        let end = graph.square(self.end as usize);
        WalkRow {
            board: graph.clone(),
            piece: graph.piece().cloned(),
            heuristic: case.named.name.clone(),
            x: start.x,
            y: start.y,
            z: start.z,
            vertex: graph.vertex_name(start),
            trial,
            squares_visited: self.squares,
            tour: self.squares as usize == graph.square_count(),
            closed: self.is_closed,
            end_x: end.x,
            end_y: end.y,
            end_z: end.z,
            end_vertex: graph.vertex_name(end),
            turns: self.measures.map(|measures| measures.turns),
            crossings: self.measures.map(|measures| measures.crossings),
        }
    }
}

/// The most walks of a block, if each takes `work`.
pub(in crate::kind::walks) fn block_size(work: u64) -> u64 {
    (MOST_WORK / work).clamp(1, MOST_WALKS)
}

impl<'a> WalkCase<'a> {
    /// The units that list single walks, each with its block. A list has each start's first trial,
    /// then each start's next.
    pub fn single_walk_units(
        self: Arc<Self>,
    ) -> impl Iterator<Item = (WalkBlock, Unit<'a, Vec<SingleWalk>>)> + Send + use<'a> {
        let walks = self.walks() as u64;
        let nanoseconds =
            MEASURING_NANOSECONDS + self.named.heuristic.nanoseconds_per_square(self.graph, walks);
        let measuring_bytes = Measurer::bytes(self.graph);
        let walker_bytes = self.memory_to_trace(measuring_bytes);
        let block_size = block_size(self.trace_work());
        blocks::by_trial(self.start_count, self.trials, block_size).map(move |block| {
            let unit = self.unit(
                "single",
                &block,
                nanoseconds,
                Vec::new,
                move |case, list, walks, stop| {
                    list.extend(case.list_walks(walks, walker_bytes, stop)?);
                    Ok(())
                },
            );
            (block, unit.memory(self.start_memory().with(walker_bytes + measuring_bytes)))
        })
    }

    fn list_walks(
        &self,
        walks: SliceWalks<'_>,
        memory: u64,
        stop: &Stop,
    ) -> Result<Vec<SingleWalk>> {
        let SliceWalks { starts, trials, .. } = walks;
        let first_trial = trials.start;
        let mut list =
            vec![SingleWalk::default(); starts.len() * (trials.end - first_trial) as usize];
        let mut add = |WalkIndex { start_index, trial }, trace: WalkTrace| {
            let position = (trial - first_trial) as usize * starts.len() + start_index;
            list[position] = SingleWalk::of(&trace, self.graph, self.measurer());
            Ok(())
        };
        self.walker.trace_each(starts, trials, WantedWalks::All, memory, &mut add, stop)?;
        Ok(list)
    }
}

/// Writes a row for each walk of a finished case, a unit at a time.
pub(in crate::kind::walks) fn write(
    case: &Arc<WalkCase<'_>>,
    results: &Results,
    tables: &mut Tables,
) -> Result<()> {
    if case.named.heuristic.is_external() {
        return case.read_external_walks(results, |start, trial, external| {
            tables.write(&external.walk.row(case, start, trial))
        });
    }
    for (block, unit) in case.clone().single_walk_units() {
        let starts = case.starts().squares(block.starts);
        let walks = results.get(&unit)?.unwrap_or_default();
        let order = block.trials.flat_map(|trial| starts.iter().map(move |&start| (start, trial)));
        for ((start, trial), walk) in order.zip(walks) {
            tables.write(&walk.row(case, start, trial))?;
        }
    }
    Ok(())
}
