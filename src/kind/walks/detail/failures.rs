//! The key `failures`: how far failed walks got, when and where they were first doomed, where they
//! died, and which squares they left.
//!
//! Only walks from *viable* starts count, which are those that no theorem rules out.

use std::collections::BTreeMap;
use std::sync::Arc;

use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Graph, Square};
use knightlab_graphs::walk::{Doom, DoomFinder, WalkTrace, WantedWalks};
use knightlab_runner::{Results, Unit};
use serde::{Deserialize, Deserializer, Serialize};

use crate::kind::blocks;
use crate::kind::walks::WalkCase;
use crate::kind::walks::case::SliceWalks;

/// Every unit stores two numbers for each square, so the boards must be modest.
const MAX_SQUARES: usize = 1_000_000;

/// The memory for each square: 16 bytes in a unit's map, as many in the map that is being added to
/// it, and some for encoding it.
const BYTES_PER_SQUARE: u64 = 40;

/// About the time that keeping the paths, and examining those that fail, adds to each square.
const EXAMINING_NANOSECONDS: u64 = 3;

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
    /// How many met each doom. It is `None` if some of the walks are from a record that ends before
    /// this field, as those of the first releases do.
    #[serde(deserialize_with = "none_if_absent")]
    pub dooms: Option<BTreeMap<Doom, u64>>,
}

fn none_if_absent<'de, D: Deserializer<'de>>(
    record: D,
) -> Result<Option<BTreeMap<Doom, u64>>, D::Error> {
    Ok(Option::deserialize(record).unwrap_or_default())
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

    pub fn empty(graph: &Graph) -> FailureMap {
        FailureMap {
            lengths: BTreeMap::new(),
            died: vec![0; graph.index_count()],
            stranded: vec![0; graph.index_count()],
            dooms: Some(BTreeMap::new()),
        }
    }

    /// Adds the `path` of a failed walk of a case.
    pub fn record(&mut self, case: &WalkCase<'_>, path: &[Square], stop: &Stop) -> Result<()> {
        let doom = case.doom_finder.find(path, stop)?;
        if let Some(dooms) = &mut self.dooms {
            *dooms.entry(doom).or_default() += 1;
        }
        *self.lengths.entry(path.len() as u64).or_default() += 1;
        self.died[case.graph.index(path[path.len() - 1])] += 1;
        for count in &mut self.stranded {
            *count += 1;
        }
        for &square in path {
            self.stranded[case.graph.index(square)] -= 1;
        }
        Ok(())
    }

    /// Whether a stored map that has no dooms is otherwise the same as a fresh one.
    fn lacks_only_dooms(stored: &FailureMap, fresh: &FailureMap) -> bool {
        let FailureMap { lengths, died, stranded, dooms } = stored;
        dooms.is_none()
            && *lengths == fresh.lengths
            && *died == fresh.died
            && *stranded == fresh.stranded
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
        self.dooms = self.dooms.take().zip(other.dooms).map(|(mut dooms, more)| {
            for (doom, count) in more {
                *dooms.entry(doom).or_default() += count;
            }
            dooms
        });
    }
}

impl<'a> WalkCase<'a> {
    /// The units that map the failures.
    pub fn failure_units(
        self: Arc<Self>,
    ) -> impl Iterator<Item = Unit<'a, FailureMap>> + Send + use<'a> {
        let graph = self.graph;
        let nanoseconds =
            EXAMINING_NANOSECONDS + self.named.heuristic.nanoseconds_per_square(graph, u64::MAX);
        let map_bytes = BYTES_PER_SQUARE * graph.index_count() as u64 + DoomFinder::bytes(graph);
        let walker_bytes = self.memory_to_trace(map_bytes);
        blocks::cut(self.start_count, self.trials, self.trace_work()).map(move |block| {
            let empty = move || FailureMap::empty(graph);
            self.unit("failures", &block, nanoseconds, empty, move |case, sum, walks, stop| {
                sum.add(case.map_failures(walks, walker_bytes, stop)?);
                Ok(())
            })
            .compared_by(FailureMap::lacks_only_dooms)
            .memory(self.start_memory().with(walker_bytes + map_bytes))
        })
    }

    /// Makes those of some `walks` whose starts are viable, and maps the ones that fail. The walker
    /// may use `memory` bytes.
    fn map_failures(&self, walks: SliceWalks<'_>, memory: u64, stop: &Stop) -> Result<FailureMap> {
        let is_viable = |&start: &Square| self.graph.is_viable(start, self.plan.goal);
        let starts: Vec<Square> = walks.starts.iter().copied().filter(is_viable).collect();
        let mut map = FailureMap::empty(self.graph);
        let mut record = |_, trace: WalkTrace| map.record(self, &trace.squares, stop);
        self.walker.trace_each(
            &starts,
            walks.trials,
            WantedWalks::Failed,
            memory,
            &mut record,
            stop,
        )?;
        Ok(map)
    }

    /// The failures of a finished case, if the experiment asks for them.
    pub fn failures(self: &Arc<Self>, results: &Results) -> Result<Option<FailureMap>> {
        if !self.maps_failures() {
            return Ok(None);
        }
        if self.named.heuristic.is_external() {
            return self.external_failures(results).map(Some);
        }
        let mut sum: Option<FailureMap> = None;
        for unit in self.clone().failure_units() {
            let Some(more) = results.get(&unit)? else { continue };
            match &mut sum {
                Some(sum) => sum.add(more),
                None => sum = Some(more),
            }
        }
        Ok(sum)
    }
}
