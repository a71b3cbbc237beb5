//! The key `per_walk`: a row for each walk, with its end, its turns and its crossings.

use std::ops::Range;
use std::sync::Arc;

use knightlab_base::Result;
use knightlab_base::stop::Stop;
use knightlab_base::table::Tables;
use knightlab_graphs::board::Square;
use knightlab_graphs::tour::{Measurer, Measures};
use knightlab_graphs::walk::Walker;
use knightlab_runner::Results;
use serde::{Deserialize, Serialize};

use super::WalkCase;
use super::rows::WalkRow;

/// The most walks of a unit, and the most work. A unit's walks are held in memory together.
const MOST_WALKS: u64 = 1 << 14;
const MOST_WORK: u64 = 1 << 28;

/// What became of one walk.
// Journals hold this type: a change to its fields needs a new key for the units that store it.
#[derive(Serialize, Deserialize)]
pub(super) struct SingleWalk {
    squares: u32,
    /// By [`Graph::index`](knightlab_graphs::board::Graph::index).
    end: u32,
    is_closed: bool,
    /// Only on a flat board.
    measures: Option<Measures>,
}

/// The most walks of a block, if each takes `work`.
pub(super) fn block_size(work: u64) -> u64 {
    (MOST_WORK / work).clamp(1, MOST_WALKS)
}

/// Each of the `starts` in the first of the `trials`, then in the next.
fn in_order(starts: &[Square], trials: Range<u64>) -> impl Iterator<Item = (Square, u64)> {
    trials.flat_map(move |trial| starts.iter().map(move |&start| (start, trial)))
}

pub(super) fn make(
    (walker, measurer): (&Walker<'_>, Option<&Measurer>),
    starts: &[Square],
    trials: Range<u64>,
    stop: &Stop,
) -> Result<Vec<SingleWalk>> {
    let graph = walker.graph();
    let single = |(start, trial)| {
        stop.check()?;
        let squares = walker.trace(start, trial, stop)?.squares;
        let end = squares[squares.len() - 1];
        let is_tour = squares.len() == graph.square_count();
        let is_closed = is_tour && graph.has_room_to_close() && graph.adjacent(end, start);
        let measures = measurer.map(|it| it.measure(squares.iter().copied(), is_closed));
        Ok(SingleWalk {
            squares: squares.len() as u32,
            end: graph.index(end) as u32,
            is_closed,
            measures,
        })
    };
    in_order(starts, trials).map(single).collect()
}

/// Writes the rows of a finished case, a unit at a time.
#[rustfmt::skip]
pub(super) fn write(case: &Arc<WalkCase<'_>>, results: &Results, tables: &mut Tables) -> Result<()> {
    let graph = case.graph;
    for (block, unit) in case.clone().single_walk_units() {
        let starts = case.starts().squares(block.starts);
        let walks = in_order(&starts, block.trials);
        for ((start, trial), walk) in walks.zip(results.get(&unit)?.unwrap_or_default()) {
            let Square { x, y, z } = start;
let end = graph.square(walk.end as usize);
            tables.write(&WalkRow {
                board: graph.clone(), piece: graph.piece().cloned(),
                heuristic: case.named.name.clone(), x, y, z, vertex: graph.vertex_name(start), trial,
                squares_visited: walk.squares,
                tour: walk.squares as usize == graph.square_count(), closed: walk.is_closed,
                end_x: end.x, end_y: end.y, end_z: end.z, end_vertex: graph.vertex_name(end),
                turns: walk.measures.map(|it| it.turns),
                crossings: walk.measures.map(|it| it.crossings),
            })?;
        }
    }
    Ok(())
}
