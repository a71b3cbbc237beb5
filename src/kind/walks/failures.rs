//! How far failed walks got, where they died and which squares they left.

use std::collections::BTreeMap;
use std::ops::Range;

use knightlab_base::Result;
use knightlab_base::stop::Stop;
use knightlab_graphs::board::{Goal, Graph, Square};
use knightlab_graphs::walk::Walker;
use serde::{Deserialize, Serialize};

/// The failed walks from viable starts. The lists are by [`Graph::index`].
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Failures {
    /// How many failed after visiting each number of squares.
    pub lengths: BTreeMap<u64, u64>,
    pub died: Vec<u64>,
    pub stranded: Vec<u64>,
}

impl Failures {
    /// Every unit stores two numbers for each square, so the boards must be modest.
    pub const MAX_SQUARES: usize = 1_000_000;

    /// The memory of a unit's lists, of those of the walks being added, and of their encoding.
    pub fn bytes(graph: &Graph) -> u64 {
        40 * graph.index_count() as u64
    }

    pub fn none(graph: &Graph) -> Failures {
        let [died, stranded] = [(); 2].map(|()| vec![0; graph.index_count()]);
        Failures { lengths: BTreeMap::new(), died, stranded }
    }

    pub fn find(
        (walker, memory): (&Walker<'_>, u64),
        goal: Goal,
        starts: &[Square],
        trials: Range<u64>,
        stop: &Stop,
    ) -> Result<Failures> {
        let graph = walker.graph();
        let mut failures = Failures::none(graph);
        let mut record = |end: Square, visited: &[bool]| {
            let length = visited.iter().filter(|&&is_visited| is_visited).count();
            *failures.lengths.entry(length as u64).or_default() += 1;
            failures.died[graph.index(end)] += 1;
            for (count, &is_visited) in failures.stranded.iter_mut().zip(visited) {
                *count += u64::from(!is_visited);
            }
        };
        let viable: Vec<Square> =
            starts.iter().copied().filter(|&start| graph.is_viable(start, goal)).collect();
        walker.find_failures(&viable, trials, (memory, &mut record), stop)?;
        Ok(failures)
    }

    pub fn count(&self) -> u64 {
        self.lengths.values().sum()
    }

    pub fn add(&mut self, other: Failures) {
        for (length, count) in other.lengths {
            *self.lengths.entry(length).or_default() += count;
        }
        let ours = self.died.iter_mut().chain(&mut self.stranded);
        for (count, more) in ours.zip(other.died.iter().chain(&other.stranded)) {
            *count += more;
        }
    }
}
