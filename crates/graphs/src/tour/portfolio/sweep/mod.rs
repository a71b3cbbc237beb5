//! The sweep: dynamic programming over a tree decomposition. It settles a graph that can be taken
//! apart by small cuts, however hard that graph is to search.
//!
//! At first each edge is a *part* of its own. The vertices are finished in turn, by merging all the
//! parts that reach them. As in the sweep that counts tours, a part keeps only its *states*, which
//! say how its paths look from outside. Each state remembers one pair of states that made it, and
//! those lead back to the edges of a cycle.

mod order;
mod part;

use knightlab_base::Result;
use order::Ordering;
use part::{EdgeCount, Merge, Part};

use crate::cycle::{CycleCover, CycleMethod, PossibleEdges, Progress, STEP_WORK};

/// The sweep gives up when one part has more states than this, or all so far have more than that.
/// It then holds about 300 MB.
const MOST_STATES_OF_A_PART: usize = 1_500_000;
const MOST_STATES_IN_ALL: usize = 16_000_000;

/// The work of making the part of one edge.
const EDGE_WORK: u64 = 100;

/// A part's index. The first parts are the edges, and each merge adds one.
type PartId = usize;

/// How a merged part was made.
struct MergeRecord {
    parts: [PartId; 2],
    /// For each of its states, the index of a state of each of the two parts.
    origins: Vec<[u32; 2]>,
}

pub(super) struct TreeSweep {
    graph: PossibleEdges,
    ordering: Ordering,
    /// The edges of each vertex.
    totals: Vec<EdgeCount>,
    /// `None` for a part that has been merged into another.
    parts: Vec<Option<Part>>,
    /// For each vertex, the parts that have had it on their borders.
    parts_at: Vec<Vec<PartId>>,
    /// The number of the order's vertices that are finished.
    finished_count: usize,
    /// The merge that is under way, and its two parts.
    merging: Option<(Merge, [PartId; 2])>,
    records: Vec<MergeRecord>,
    recorded_states: usize,
    /// The work of the merges that have ended.
    merged_work: u64,
}

impl TreeSweep {
    pub fn new(graph: PossibleEdges) -> TreeSweep {
        let mut totals = vec![EdgeCount::default(); graph.vertex_count];
        for edge in &graph.edges {
            for end in edge.ends {
                totals[end as usize].possible += 1;
                totals[end as usize].forced += u32::from(edge.is_forced);
            }
        }
        TreeSweep {
            ordering: Ordering::new(&graph),
            totals,
            parts: Vec::new(),
            parts_at: vec![Vec::new(); graph.vertex_count],
            finished_count: 0,
            merging: None,
            records: Vec::new(),
            recorded_states: 0,
            merged_work: 0,
            graph,
        }
    }

    /// Does a little of whatever comes next.
    fn advance(&mut self) -> Progress {
        if !self.ordering.is_complete() {
            return if self.ordering.advance() { Progress::Undecided } else { Progress::GaveUp };
        }
        if let Some(edge) = self.graph.edges.get(self.parts.len()) {
            self.add_part(Part::of_edge(edge.ends, edge.is_forced));
            self.merged_work += EDGE_WORK;
            return Progress::Undecided;
        }
        let Some((merge, parts)) = &mut self.merging else { return self.begin_merge() };
        if let Some(origin) = merge.advance() {
            let parts = *parts;
            return Progress::Found(self.cycle(parts, origin));
        }
        let state_count = merge.origins.len();
        if state_count > MOST_STATES_OF_A_PART
            || self.recorded_states + state_count > MOST_STATES_IN_ALL
        {
            return Progress::GaveUp;
        }
        if merge.is_done() { self.end_merge() } else { Progress::Undecided }
    }

    fn add_part(&mut self, part: Part) {
        for open in &part.border {
            self.parts_at[open.vertex as usize].push(self.parts.len());
        }
        self.parts.push(Some(part));
    }

    /// Begins to merge the two largest parts at the next vertex, or moves on if it is finished.
    fn begin_merge(&mut self) -> Progress {
        // A part with no border has no state, so the sweep ends before the order can run out.
        let vertex = self.ordering.order[self.finished_count];
        let at_vertex = &mut self.parts_at[vertex as usize];
        at_vertex.retain(|&id| self.parts[id].is_some());
        at_vertex.sort_by_key(|&id| self.parts[id].as_ref().map(|part| part.states.len()));
        let [.., second, first] = at_vertex[..] else {
            self.finished_count += 1;
            return Progress::Undecided;
        };
        let ids = [first, second];
        let [first, second] = ids.map(|id| self.parts[id].take().expect("it has not been merged"));
        match Merge::new(first, second, &self.totals) {
            Some(merge) => {
                self.merging = Some((merge, ids));
                Progress::Undecided
            }
            None => Progress::GaveUp,
        }
    }

    fn end_merge(&mut self) -> Progress {
        let (Merge { merged, mut origins, work, .. }, parts) =
            self.merging.take().expect("a merge is under way");
        self.merged_work += work;
        if merged.states.is_empty() {
            return Progress::NoCycle;
        }
        origins.shrink_to_fit();
        self.recorded_states += origins.len();
        self.records.push(MergeRecord { parts, origins });
        self.add_part(merged);
        Progress::Undecided
    }

    /// The cycle that these `states` of two `parts` make.
    fn cycle(&self, parts: [PartId; 2], states: [u32; 2]) -> Vec<u32> {
        let edges = &self.graph.edges;
        let mut taken = Vec::with_capacity(self.graph.vertex_count);
        let mut pending: Vec<(PartId, u32)> = parts.into_iter().zip(states).collect();
        while let Some((part, state)) = pending.pop() {
            match edges.get(part) {
                Some(edge) if state == Part::TAKEN => taken.push(edge.ends),
                Some(_) => {}
                None => {
                    let record = &self.records[part - edges.len()];
                    pending.extend(record.parts.into_iter().zip(record.origins[state as usize]));
                }
            }
        }
        CycleCover::new(self.graph.vertex_count, taken).cycle_through(0)
    }
}

impl CycleMethod for TreeSweep {
    fn step(&mut self) -> Result<Progress> {
        let enough = self.work() + STEP_WORK;
        let mut progress = Progress::Undecided;
        while progress == Progress::Undecided && self.work() < enough {
            progress = self.advance();
        }
        Ok(progress)
    }

    fn work(&self) -> u64 {
        let under_way = self.merging.as_ref().map_or(0, |(merge, _)| merge.work);
        self.ordering.work + self.merged_work + under_way
    }
}
