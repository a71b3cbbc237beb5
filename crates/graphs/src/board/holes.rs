//! The squares that a board lacks.

use knightlab_base::{Error, Result};

/// The squares that are removed from a board. At least one square is always left.
#[derive(Debug)]
pub(super) struct Holes {
    /// By [`Board::index`](super::Board::index).
    is_hole: Vec<bool>,
    count: usize,
}

impl Holes {
    /// The holes that are marked in a list by index, or `None` if there is no hole.
    pub fn new(is_hole: Vec<bool>) -> Result<Option<Holes>> {
        let count = is_hole.iter().filter(|&&is_hole| is_hole).count();
        if count == is_hole.len() {
            return Err(Error::new("this board has no square").fix("leave it at least one"));
        }
        Ok((count > 0).then_some(Holes { is_hole, count }))
    }

    #[inline]
    pub fn contains(&self, index: usize) -> bool {
        self.is_hole[index]
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn indices(&self) -> impl Iterator<Item = usize> {
        (0..self.is_hole.len()).filter(|&index| self.is_hole[index])
    }
}
