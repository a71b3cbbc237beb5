//! The moves of any graph, as a table with a row for each square and a column for each move.

use std::sync::{Mutex, OnceLock};

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::FreshCells;
use super::reversible::EmptyPath;
use crate::board::{Graph, Square};
use crate::walk::Moves;

/// A row is padded to a whole number of *chunks* of this many moves. A move that a square lacks
/// leads to a *dummy*: one of the `MOVES_PER_CHUNK` indices after the last square's. Each move of a
/// chunk has its own dummy, so that the processor need not finish changing one cell before it
/// begins on the next.
pub(crate) const MOVES_PER_CHUNK: usize = 8;

/// Where each move leads from each square, by [`Graph::index`].
pub(crate) struct MoveTable {
    pub graph: Graph,
    /// The length of every row, or 0 if the graph's own lists of neighbours serve as the rows.
    width: usize,
    /// The rows, one after another.
    targets: Vec<u32>,
    /// The cells that every new path on this graph copies.
    pub(super) fresh_cells: OnceLock<FreshCells<u32>>,
    /// The memory that earlier paths have left for the next ones.
    pub(super) spares: Mutex<Vec<EmptyPath>>,
}

impl MoveTable {
    pub fn new(graph: &Graph, stop: &Stop) -> Result<MoveTable> {
        let width = MoveTable::width(graph);
        let count = graph.index_count();
        let mut targets = Vec::with_capacity(count * width);
        if width > 0 {
            let dummies: Vec<u32> =
                (0..width).map(|column| (count + column % MOVES_PER_CHUNK) as u32).collect();
            for index in 0..count {
                stop.check_now_and_then(index as u64)?;
                targets.extend_from_slice(&dummies);
                for (by, to) in graph.neighbours(graph.square(index)) {
                    targets[index * width + by.index()] = graph.index(to) as u32;
                }
            }
        }
        Ok(MoveTable {
            graph: graph.clone(),
            width,
            targets,
            fresh_cells: OnceLock::new(),
            spares: Mutex::default(),
        })
    }

    /// The length of a row. One vertex of a file's graph may have very many neighbours and the
    /// others few, so rows of one length could waste any amount of memory. Such a graph gets 0.
    fn width(graph: &Graph) -> usize {
        match graph.move_count() {
            moves if moves > MOVES_PER_CHUNK && graph.listed_edges().is_some() => 0,
            moves => moves.max(1).next_multiple_of(MOVES_PER_CHUNK),
        }
    }

    /// The memory of a graph's table.
    pub fn bytes(graph: &Graph) -> u64 {
        (graph.index_count() * MoveTable::width(graph) * size_of::<u32>()) as u64
    }

    /// Whether a set of its moves needs a [`MoveList`](crate::walk::MoveList).
    pub fn is_wide(&self) -> bool {
        self.graph.move_count() > Moves::CAPACITY
    }

    /// The target of each move in turn.
    #[inline(always)]
    pub fn targets(&self, from: u32) -> &[u32] {
        match self.width {
            0 => self.graph.listed_edges().map_or(&[], |edges| edges.neighbours(from)),
            width => &self.targets[from as usize * width..][..width],
        }
    }

    /// Whether a graph's rows are of one length, and a set of its moves fits in bits.
    pub fn has_short_rows(graph: &Graph) -> bool {
        (1..=Moves::CAPACITY).contains(&MoveTable::width(graph))
    }

    /// All the rows, which must have `N` times [`MOVES_PER_CHUNK`] moves. Each target is below the
    /// number of rows plus [`MOVES_PER_CHUNK`], which the kernel's safety relies on.
    pub fn rows<const N: usize>(&self) -> &[[[u32; MOVES_PER_CHUNK]; N]] {
        assert_eq!(self.width, N * MOVES_PER_CHUNK);
        let (eights, _) = self.targets.as_chunks();
        let (rows, _) = eights.as_chunks();
        rows
    }

    /// The length of every row, if they [are short](MoveTable::has_short_rows).
    pub fn row_length(&self) -> usize {
        self.width
    }

    /// The squares a move away.
    #[inline(always)]
    pub fn neighbours(&self, from: u32) -> impl Iterator<Item = u32> {
        let count = self.graph.index_count() as u32;
        self.targets(from).iter().copied().filter(move |&to| to < count)
    }

    /// The square of each index.
    pub fn squares_of(&self, indices: &[u32]) -> Vec<Square> {
        indices.iter().map(|&index| self.graph.square(index as usize)).collect()
    }

    /// The number of a square's neighbours.
    pub fn degree(&self, square: u32) -> u32 {
        self.neighbours(square).count() as u32
    }
}
