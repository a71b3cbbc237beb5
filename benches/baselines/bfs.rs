//! Breadth-first search between opposite corners, with a flat queue.

use crate::knight::Coordinates;
use crate::padded::Padded;

/// The memory of a search, kept from one board to the next.
#[derive(Default)]
pub struct CornerSearch {
    reached: Vec<bool>,
    queue: Vec<u32>,
}

impl CornerSearch {
    /// The fewest moves across the square board of this `side`, if a route joins its corners.
    pub fn corner_to_corner(&mut self, side: usize) -> Option<u64> {
        let layout = Padded::new(side);
        self.reached.resize(layout.cells(), true);
        self.queue.resize(side * side, 0);
        let reached = &mut self.reached[..];
        let queue = &mut self.queue[..];
        // The border counts as reached, so no search enters it.
        reached.fill(true);
        for y in 0..side {
            reached[layout.cell(Coordinates { x: 0, y })..][..side].fill(false);
        }

        let start = layout.cell(Coordinates::CORNER);
        let goal = layout.cell(Coordinates { x: side - 1, y: side - 1 });
        reached[start] = true;
        queue[0] = start as u32;
        // The indices in the queue of the squares at the present distance.
        let mut level = 0..1;
        let mut distance = 0;
        while !reached[goal] && !level.is_empty() {
            let mut end = level.end;
            for index in level.clone() {
                let from = queue[index] as usize;
                for offset in layout.offsets() {
                    let to = from.wrapping_add_signed(offset);
                    if !reached[to] {
                        reached[to] = true;
                        queue[end] = to as u32;
                        end += 1;
                    }
                }
            }
            level = level.end..end;
            distance += 1;
        }
        reached[goal].then_some(distance)
    }
}
