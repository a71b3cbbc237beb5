//! How far failed walks got, where they died and which squares they left.
//!
//! Only walks from *viable* starts count, which are those that no theorem rules out.

use std::collections::BTreeMap;
use std::ops::Range;

use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Goal, Graph, Square};
use knightlab_graphs::walk::Walker;
use serde::{Deserialize, Serialize};

/// Every unit stores two numbers for each square, so the boards must be modest.
const MAX_SQUARES: usize = 1_000_000;

/// The memory for each square: 16 bytes in a unit's map, as many in the map that is being added to
/// it, and some for encoding it.
const BYTES_PER_SQUARE: u64 = 40;

/// The failed walks from viable starts. The lists are in the order of [`Graph::index`].
// Journals hold this type: a change to its fields needs a new key for the units that store it.
#[derive(Debug, Serialize, Deserialize)]
pub(in crate::kind::walks) struct FailureMap {
    /// How many failed after visiting each number of squares.
    pub lengths: BTreeMap<u64, u64>,
    /// How many ended on each square.
    pub died: Vec<u64>,
    /// How many left each square unvisited.
    pub stranded: Vec<u64>,
}

impl FailureMap {
    /// Refuses a board that is too large to be mapped.
    pub fn check_size(graph: &Graph) -> Result<()> {
        if graph.index_count() <= MAX_SQUARES {
            return Ok(());
        }
        let limit = text::grouped(MAX_SQUARES);
        Err(Error::limit(format!("failures are mapped on boards of at most {limit} squares"))
            .fix(format!("leave {graph} out of this list")))
    }

    /// The memory that a unit needs for its maps.
    pub fn bytes(graph: &Graph) -> u64 {
        BYTES_PER_SQUARE * graph.index_count() as u64
    }

    pub fn empty(graph: &Graph) -> FailureMap {
        FailureMap {
            lengths: BTreeMap::new(),
            died: vec![0; graph.index_count()],
            stranded: vec![0; graph.index_count()],
        }
    }

    /// Makes these `trials` from the viable ones of the `starts`, and maps the walks that fail. The
    /// walker may use `memory` bytes.
    pub fn find(
        walker: &Walker<'_>,
        memory: u64,
        goal: Goal,
        starts: &[Square],
        trials: Range<u64>,
        stop: &Stop,
    ) -> Result<FailureMap> {
        let graph = walker.graph();
        let mut failures = FailureMap::empty(graph);
        let mut record = |end: Square, visited: &[bool]| failures.record(graph.index(end), visited);
        let viable_starts: Vec<Square> =
            starts.iter().copied().filter(|&start| graph.is_viable(start, goal)).collect();
        walker.find_failures(&viable_starts, trials, memory, &mut record, stop)?;
        Ok(failures)
    }

    /// Adds a walk that has `visited` some squares, and ended on the one with the index `end`.
    pub fn record(&mut self, end: usize, visited: &[bool]) {
        let length = visited.iter().filter(|&&is_visited| is_visited).count();
        *self.lengths.entry(length as u64).or_default() += 1;
        self.died[end] += 1;
        for (count, &is_visited) in self.stranded.iter_mut().zip(visited) {
            *count += u64::from(!is_visited);
        }
    }

    /// The number of failed walks.
    pub fn count(&self) -> u64 {
        self.lengths.values().sum()
    }

    pub fn add(&mut self, other: FailureMap) {
        for (length, count) in other.lengths {
            *self.lengths.entry(length).or_default() += count;
        }
        for (count, more) in self.died.iter_mut().zip(other.died) {
            *count += more;
        }
        for (count, more) in self.stranded.iter_mut().zip(other.stranded) {
            *count += more;
        }
    }
}
