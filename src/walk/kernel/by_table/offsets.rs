//! The moves of a graph, as distances between the indices of squares.
//!
//! Most squares of a board have the same distances, and share one row of them. So the table stays
//! in the processor's cache, where one with a row for each square would not.

use rustc_hash::FxHashMap;

use crate::board::Graph;
use crate::error::Result;
use crate::stop::Stop;
use crate::walk::table::{MoveTable, ROW};

/// With more different rows than this, sharing gains little, and later ones are not looked for.
const MOST_SHARED: usize = 1 << 12;

/// A move that cannot be made has the offset 0. Every other leads to a square, which the kernel's
/// safety relies on.
pub(super) struct OffsetTable {
    pub graph: Graph,
    /// The length of a row, a multiple of [`ROW`].
    width: usize,
    /// By [`Graph::index`], the place in `offsets` at which each square's row begins.
    row_starts: Vec<u32>,
    offsets: Vec<i32>,
}

impl OffsetTable {
    /// The graph must [have short rows](MoveTable::has_short_rows).
    pub fn new(graph: &Graph, stop: &Stop) -> Result<OffsetTable> {
        let (width, count) = (MoveTable::width(graph), graph.index_count());
        let (mut row_starts, mut offsets) = (Vec::with_capacity(count), Vec::new());
        let (mut shared, mut row) = (FxHashMap::<Vec<i32>, u32>::default(), vec![0; width]);
        for index in 0..count {
            stop.check_now_and_then(index as u64)?;
            row.fill(0);
            for (by, to) in graph.neighbours(graph.square(index)) {
                row[by.index()] = graph.index(to) as i32 - index as i32;
            }
            row_starts.push(shared.get(&row).copied().unwrap_or_else(|| {
                let start = u32::try_from(offsets.len()).expect("a graph's size is limited");
                if shared.len() < MOST_SHARED {
                    shared.insert(row.clone(), start);
                }
                offsets.extend_from_slice(&row);
                start
            }));
        }
        Ok(OffsetTable { graph: graph.clone(), width, row_starts, offsets })
    }

    /// Its memory, if no rows are shared.
    pub fn bytes(graph: &Graph) -> u64 {
        MoveTable::bytes(graph) + (graph.index_count() * size_of::<u32>()) as u64
    }

    pub fn width(&self) -> usize {
        self.width
    }

    #[inline(always)]
    pub fn row(&self, from: u32) -> &[i32] {
        &self.offsets[self.row_starts[from as usize] as usize..][..self.width]
    }

    /// Like [`OffsetTable::row`], in eights.
    ///
    /// # Safety
    /// `from` must be the index of a square, and the width must be `N` times [`ROW`].
    #[inline(always)]
    pub unsafe fn row_unchecked<const N: usize>(&self, from: u32) -> &[[i32; ROW]; N] {
        // SAFETY: there is a start for each square, and a whole row after each start.
        unsafe {
            let start = *self.row_starts.get_unchecked(from as usize);
            &*self.offsets.as_ptr().add(start as usize).cast()
        }
    }

    /// The squares a move away.
    #[inline(always)]
    pub fn neighbours(&self, from: u32) -> impl Iterator<Item = u32> {
        let possible = self.row(from).iter().filter(|&&offset| offset != 0);
        possible.map(move |&offset| from.wrapping_add_signed(offset))
    }

    /// Where each of the first eight moves leads; to `from` itself, if it cannot be made.
    #[inline(always)]
    pub fn first_targets(&self, from: u32) -> [usize; ROW] {
        let row = &self.row(from)[..ROW];
        std::array::from_fn(|by| from.wrapping_add_signed(row[by]) as usize)
    }
}
