//! The starts of one board as a list that takes little memory, and how much memory that is.

use std::fmt::Display;
use std::ops::Range;

use knightlab_base::{Error, Result, text};

use super::Starts;
use crate::board::{Goal, Graph, Square};

/// The same squares as [`Starts::squares`], held as indices.
pub struct StartList<'a> {
    graph: &'a Graph,
    /// `None` if every index of the graph is a start, so that no list is needed.
    indices: Option<Vec<u32>>,
}

impl<'a> StartList<'a> {
    pub fn new(starts: &Starts, graph: &'a Graph, goal: Goal, seed: u64) -> StartList<'a> {
        let is_listed = !is_every_index(starts.count(graph, goal), graph);
        StartList { graph, indices: is_listed.then(|| starts.indices(graph, goal, seed)) }
    }

    /// The start at a position in the list, counted from 0.
    pub fn get(&self, position: usize) -> Square {
        match &self.indices {
            Some(indices) => self.graph.square(indices[position] as usize),
            None => self.graph.square(position),
        }
    }

    pub fn squares(&self, positions: Range<usize>) -> Vec<Square> {
        positions.map(|position| self.get(position)).collect()
    }
}

fn is_every_index(count: u64, graph: &Graph) -> bool {
    count == graph.index_count() as u64
}

/// What a [`StartList`] takes, in bytes.
#[derive(Clone, Copy)]
pub struct StartMemory {
    start_count: u64,
    /// The bytes of the finished list.
    list: u64,
    /// The bytes for drawing a sample, which are freed as soon as the list is made.
    shuffle: u64,
}

impl StartMemory {
    pub fn new(starts: &Starts, graph: &Graph, goal: Goal) -> StartMemory {
        let count = starts.count(graph, goal);
        if is_every_index(count, graph) {
            return StartMemory { start_count: count, list: 0, shuffle: 0 };
        }
        let list = count * size_of::<u32>() as u64;
        StartMemory { start_count: count, list, shuffle: starts.shuffle_bytes(graph, goal) }
    }

    /// The peak of making the list and then doing `work` of this many bytes with it.
    pub fn with(self, work: u64) -> u64 {
        self.list + self.shuffle.max(work)
    }

    /// What an `allowance` leaves for the work.
    pub fn left_of(self, allowance: u64) -> u64 {
        allowance.saturating_sub(self.list)
    }

    /// Refuses a `case`, which is one heuristic on one graph, if its list and its work do not fit
    /// in `free` bytes. `bytes` is `[walker, work]`: the memory of one walker, and that of all the
    /// work including the walker. If the walker alone would fit, the error names the starts as the
    /// cause.
    pub fn require(self, case: impl Display, bytes: [u64; 2], free: u64) -> Result<()> {
        let [walker, work] = bytes;
        let needed = self.with(work);
        if needed <= free {
            return Ok(());
        }
        let shortage = format!("{case} needs {} of {} free", text::size(needed), text::size(free));
        if walker > free {
            let fix = "use a smaller board, or allow more with --memory";
            return Err(Error::limit(shortage).fix(fix));
        }
        let starts = text::counted(self.start_count, "start");
        Err(Error::limit(format!("{shortage}, because of its {starts}"))
            .fix("use fewer starts, as in starts = { sample = 1000 }, or allow more with --memory"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::any_graph;

    proptest! {
        #[test]
        fn a_list_has_the_squares_of_its_choice_of_starts(graph in any_graph(1..12), size in 1..14u64) {
            let list = |starts: Starts| {
                let count = starts.count(&graph, Goal::Open) as usize;
                StartList::new(&starts, &graph, Goal::Open, 1).squares(0..count)
            };
            let viable = graph.squares().filter(|&square| graph.is_viable(square, Goal::Open));
            prop_assert_eq!(list(Starts::All), graph.squares().collect::<Vec<_>>());
            prop_assert_eq!(list(Starts::Viable), viable.collect::<Vec<_>>());
            let sample = Starts::Sample(size);
            prop_assert_eq!(sample.squares(&graph, Goal::Open, 1), list(sample));
        }
    }
}
