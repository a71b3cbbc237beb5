//! A path whose tail can be reversed in about the square root of its length.
//!
//! The squares stay where they were first stored, each in its *slot*. The slots are cut into
//! *segments*, each of which the path runs through forwards or backwards. A reversal cuts one
//! segment in two and turns the later ones round, without touching their squares. When the segments
//! grow too many, the squares are stored again in the path's order.

use std::ops::Range;

use super::NumberedPath;
use super::trail::Trail;

/// There may be this many segments for the square root of the number of squares. That balances the
/// time to turn them round with the time to store the squares again.
const SEGMENTS_PER_ROOT: usize = 3;

/// A segment's number must fit in 16 bits, even after a reversal and the moves that follow it.
const MOST_SEGMENTS: usize = 1 << 15;

/// What lies beyond an end of the path.
const NO_SQUARE: u32 = u32::MAX;

/// A path of at least one square. Squares are given by [`Graph::index`](crate::board::Graph::index).
pub(super) struct SegmentedPath {
    /// The square in each slot, and the slot of each square, from 1.
    stored: NumberedPath,
    /// The segment of each slot.
    segment_of: Vec<u16>,
    segments: Vec<Segment>,
    /// The course of each segment. They are a list of their own, so that a reversal can change
    /// several at once.
    courses: Vec<Course>,
    /// The list in which the squares will next be stored.
    spare: Vec<u32>,
    most_segments: usize,
    end: u32,
}

/// Some slots whose squares follow one another in the path.
struct Segment {
    slots: Range<u32>,
    /// The neighbours in the path that its lowest and its highest slot have outside it.
    beyond: [u32; 2],
}

/// How the path runs through a segment: twice the index in the path of the square in its lowest
/// slot, plus one if it runs from its highest.
#[derive(Clone, Copy)]
struct Course(i32);

impl Course {
    #[inline(always)]
    fn position(self) -> i32 {
        self.0 >> 1
    }

    /// What the path's next square adds to the slot: 1 or -1.
    #[inline(always)]
    fn direction(self) -> i32 {
        1 - 2 * (self.0 & 1)
    }

    /// The course of the part that begins so many slots higher.
    #[inline(always)]
    fn skipping(self, slots: u32) -> Course {
        Course(self.0 + 2 * self.direction() * slots as i32)
    }
}

/// Where a square of the path is stored.
#[derive(Clone, Copy)]
struct Place {
    slot: u32,
    segment: usize,
}

impl SegmentedPath {
    pub fn new(stored: NumberedPath) -> SegmentedPath {
        let mut path = SegmentedPath {
            end: stored.end(),
            most_segments: (SEGMENTS_PER_ROOT * stored.steps().len().isqrt()).min(MOST_SEGMENTS),
            stored,
            segment_of: Vec::new(),
            segments: Vec::new(),
            courses: Vec::new(),
            spare: Vec::new(),
        };
        path.make_one_segment();
        path
    }

    /// The same squares, in no particular order.
    pub fn into_stored(self) -> NumberedPath {
        self.stored
    }

    /// Makes all the slots one segment. They must be in the path's order.
    fn make_one_segment(&mut self) {
        self.segment_of.clear();
        self.segment_of.resize(self.length(), 0);
        self.segments.clear();
        self.courses.clear();
        self.add_segment(
            Segment { slots: 0..self.length() as u32, beyond: [NO_SQUARE; 2] },
            Course(0),
        );
    }

    fn add_segment(&mut self, segment: Segment, course: Course) {
        self.segments.push(segment);
        self.courses.push(course);
    }

    /// Replaces the contents of a list with the squares in order.
    pub fn copy_into(&self, squares: &mut Vec<u32>) {
        squares.resize(self.length(), 0);
        for (Segment { slots, .. }, course) in self.segments.iter().zip(&self.courses) {
            let stored = &self.stored.squares()[slots.start as usize..slots.end as usize];
            let position = course.position() as usize;
            if course.direction() > 0 {
                squares[position..][..stored.len()].copy_from_slice(stored);
            } else {
                for (to, &from) in squares[..=position].iter_mut().rev().zip(stored) {
                    *to = from;
                }
            }
        }
    }

    /// The step, from 1, at which a square is visited.
    pub fn step_of(&self, square: u32) -> Option<u32> {
        (self.stored.steps()[square as usize] != 0)
            .then(|| self.position(self.place(square)) as u32 + 1)
    }

    /// The square that follows one of the path's, or `None` if that is the end.
    #[inline(always)]
    pub fn after(&self, square: u32) -> Option<u32> {
        let place = self.place(square);
        let next = self.beside(place, self.courses[place.segment].direction());
        (next != NO_SQUARE).then_some(next)
    }

    /// Reverses all that follows a square. That square must be a move from the end, and must have
    /// one [after](SegmentedPath::after) it, which becomes the end.
    pub fn reverse_after(&mut self, square: u32) {
        if self.segments.len() >= self.most_segments {
            let mut squares = std::mem::take(&mut self.spare);
            self.copy_into(&mut squares);
            self.stored.reorder(&mut squares);
            self.spare = squares;
            self.make_one_segment();
        }

        let place = self.place(square);
        let direction = self.courses[place.segment].direction();
        let new_end = self.beside(place, direction);
        let kept = self.position(place);
        self.cut_below(place.segment, place.slot + u32::from(direction > 0));
        self.link(square, 1, self.end);
        self.link(self.end, 1, square);
        self.link(new_end, -1, NO_SQUARE);
        self.end = new_end;

        // The index of a square of the tail and the index that it gets have a fixed sum. Subtracting
        // a course from an odd number also turns it round.
        let sum = (kept + self.length() as i32).wrapping_mul(2).wrapping_add(1);
        for Course(course) in &mut self.courses {
            *course = if *course > 2 * kept + 1 { sum.wrapping_sub(*course) } else { *course };
        }
    }

    /// Cuts a segment just below a slot, unless it begins or ends there already.
    fn cut_below(&mut self, segment: usize, slot: u32) {
        let Segment { slots: Range { start, end }, beyond } = self.segments[segment];
        if slot == start || slot == end {
            return;
        }
        let squares = self.stored.squares();
        let lower = Segment { slots: start..slot, beyond: [beyond[0], squares[slot as usize]] };
        let upper = Segment { slots: slot..end, beyond: [squares[slot as usize - 1], beyond[1]] };
        let course = self.courses[segment];
        let mut parts = [(lower, course), (upper, course.skipping(slot - start))];

        // The shorter part becomes the new segment, since each of its slots must be told so.
        if slot - start < end - slot {
            parts.reverse();
        }
        let [longer, (shorter, course)] = parts;
        (self.segments[segment], self.courses[segment]) = longer;
        self.segment_of[shorter.slots.start as usize..shorter.slots.end as usize]
            .fill(self.segments.len() as u16);
        self.add_segment(shorter, course);
    }

    /// Notes the neighbour of a square that is the last of its segment, if `way` is 1, or the first,
    /// if it is -1.
    #[inline(always)]
    fn link(&mut self, square: u32, way: i32, neighbour: u32) {
        let segment = self.place(square).segment;
        let side = usize::from(way * self.courses[segment].direction() > 0);
        self.segments[segment].beyond[side] = neighbour;
    }

    #[inline(always)]
    fn place(&self, square: u32) -> Place {
        let slot = self.stored.steps()[square as usize] - 1;
        Place { slot, segment: self.segment_of[slot as usize] as usize }
    }

    /// The index in the path of the square at a place.
    #[inline(always)]
    fn position(&self, Place { slot, segment }: Place) -> i32 {
        self.courses[segment].skipping(slot - self.segments[segment].slots.start).position()
    }

    /// The neighbour in the path that a place has towards the higher slots, if `towards` is 1, or
    /// the lower, if it is -1.
    #[inline(always)]
    fn beside(&self, Place { slot, segment }: Place, towards: i32) -> u32 {
        let Segment { slots, beyond } = &self.segments[segment];
        let next = slot.wrapping_add_signed(towards);
        // Both are read, since the processor could not predict which is needed.
        let squares = self.stored.squares();
        let inside = squares[(next as usize).min(squares.len() - 1)];
        let outside = beyond[usize::from(towards > 0)];
        let is_inside = next.wrapping_sub(slots.start) < slots.end - slots.start;
        std::hint::select_unpredictable(is_inside, inside, outside)
    }
}

impl Trail for SegmentedPath {
    type Cell = u32;

    #[inline(always)]
    fn push(&mut self, square: u32) {
        let slot = self.length() as u32;
        let mut segment = self.place(self.end).segment;
        if self.segments[segment].slots.end == slot && self.courses[segment].direction() > 0 {
            self.segments[segment].slots.end += 1;
        } else {
            self.link(self.end, 1, square);
            segment = self.segments.len();
            let alone = Segment { slots: slot..slot + 1, beyond: [self.end, NO_SQUARE] };
            self.add_segment(alone, Course(2 * slot as i32));
        }
        self.stored.push(square);
        self.segment_of.push(segment as u16);
        self.end = square;
    }

    #[inline(always)]
    fn length(&self) -> usize {
        self.stored.length()
    }

    /// No reversal moves the start, so it keeps the first slot.
    #[inline(always)]
    fn start(&self) -> u32 {
        self.stored.start()
    }

    #[inline(always)]
    fn end(&self) -> u32 {
        self.end
    }

    #[inline(always)]
    fn before_end(&self) -> Option<u32> {
        let place = self.place(self.end);
        let previous = self.beside(place, -self.courses[place.segment].direction());
        (previous != NO_SQUARE).then_some(previous)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;

    use super::*;
    use crate::board::graph;

    proptest! {
        /// A change of `None` adds a square, and any other reverses a tail.
        #[test]
        fn it_follows_a_plain_list(changes in prop::collection::vec(any::<Option<Index>>(), 0..140)) {
            let mut plain = vec![0];
            let mut path = SegmentedPath::new(NumberedPath::new(&graph("12"), plain.clone()));
            for change in changes {
                match change.filter(|_| plain.len() > 2) {
                    None => {
                        path.push(plain.len() as u32);
                        plain.push(plain.len() as u32);
                    }
                    Some(pick) => {
                        let kept = pick.index(plain.len() - 2);
                        path.reverse_after(plain[kept]);
                        plain[kept + 1..].reverse();
                    }
                }

                let mut squares = Vec::new();
                path.copy_into(&mut squares);
                prop_assert_eq!(&squares, &plain);
                prop_assert_eq!(path.before_end(), plain.iter().rev().nth(1).copied());
                for (index, &square) in plain.iter().enumerate() {
                    prop_assert_eq!(path.step_of(square), Some(index as u32 + 1));
                    prop_assert_eq!(path.after(square), plain.get(index + 1).copied());
                }
            }
        }
    }
}
