//! The squares on which a walk has been, each as the index of its [anchor](super::tile).

use super::layout::PaddedBoard;

/// A list of anchors. It cannot grow, since that would put a call in the kernel's inner loop, so it
/// ignores those for which it has no room. By default it has none.
#[derive(Default)]
pub(super) struct Trail {
    room: Box<[u32]>,
    length: usize,
}

impl Trail {
    /// The memory for each anchor.
    pub const BYTES_PER_ENTRY: u64 = size_of::<u32>() as u64;

    /// Whether the anchors of a board are small enough to be stored.
    pub fn suits(padded: PaddedBoard) -> bool {
        u32::try_from(padded.cell_count()).is_ok()
    }

    /// Empties it, and makes room for at least so many anchors.
    pub fn clear(&mut self, room: usize) {
        if self.room.len() < room {
            self.room = vec![0; room].into();
        }
        self.length = 0;
    }

    #[inline(always)]
    pub fn push(&mut self, anchor: usize) {
        if let Some(entry) = self.room.get_mut(self.length) {
            *entry = anchor as u32;
            self.length += 1;
        }
    }

    pub fn anchors(&self) -> &[u32] {
        &self.room[..self.length]
    }
}
