//! Breadth-first search between opposite corners, with a flat queue.

use crate::padded::Padded;

/// The memory of a search, kept from one board to the next.
#[derive(Default)]
pub struct Search {
    reached: Vec<bool>,
    queue: Vec<u32>,
}

impl Search {
    pub fn corner_to_corner(&mut self, side: usize) -> Option<u64> {
        let layout = Padded::new(side);
        self.reached.resize(layout.cells(), true);
        self.queue.resize(side * side, 0);
        let reached = &mut self.reached[..];
        let queue = &mut self.queue[..];
        // The border counts as reached, so no search enters it.
        reached.fill(true);
        for y in 0..side {
            reached[layout.cell((0, y))..][..side].fill(false);
        }

        let start = layout.cell((0, 0));
        let goal = layout.cell((side - 1, side - 1));
        (reached[start], queue[0]) = (true, start as u32);
        let mut level = 0..1;
        let mut distance = 0;
        while !reached[goal] && !level.is_empty() {
            let mut end = level.end;
            for place in level.clone() {
                let from = queue[place] as usize;
                for offset in layout.offsets() {
                    let to = from.wrapping_add_signed(offset);
                    if !reached[to] {
                        (reached[to], queue[end]) = (true, to as u32);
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
