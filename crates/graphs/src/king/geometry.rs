//! Points and segments with whole coordinates, compared exactly.

use std::cmp::Ordering;

/// No coordinate is further from 0, so a cross product fits 64 bits and a product of two fits 128.
pub(super) const MAX_COORDINATE: i32 = 1 << 29;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    pub(super) const fn new(x: i32, y: i32) -> Point {
        Point { x, y }
    }

    fn to(self, other: Point) -> [i64; 2] {
        [i64::from(other.x - self.x), i64::from(other.y - self.y)]
    }

    /// Whether `a` and `b` lie on one ray from this point.
    pub(super) fn sees_in_line(self, a: Point, b: Point) -> bool {
        let [ax, ay] = self.to(a);
        let [bx, by] = self.to(b);
        ax * by == ay * bx && ax * bx + ay * by > 0
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Segment(pub Point, pub Point);

/// What two segments have in common.
pub(super) enum Meeting {
    Apart,
    /// One point inside both, this far along the first.
    Cross(Fraction),
    /// An end of one lies on the other: 0 and 1 are the first's ends, 2 and 3 the second's.
    Touch(usize),
}

impl Segment {
    /// Positive if `point` is to the left, negative to the right, and 0 in line.
    fn side(self, point: Point) -> i64 {
        let [ax, ay] = self.0.to(self.1);
        let [bx, by] = self.0.to(point);
        ax * by - ay * bx
    }

    fn spans(self, point: Point) -> bool {
        let between = |a: i32, b: i32, c: i32| a.min(b) <= c && c <= a.max(b);
        between(self.0.x, self.1.x, point.x) && between(self.0.y, self.1.y, point.y)
    }

    #[inline]
    pub fn meet(self, other: Segment) -> Meeting {
        let one_side = |a: i64, b: i64| (a > 0 && b > 0) || (a < 0 && b < 0);
        let start = other.side(self.0);
        let end = other.side(self.1);
        if one_side(start, end) {
            return Meeting::Apart;
        }
        let sides = [start, end, self.side(other.0), self.side(other.1)];
        if one_side(sides[2], sides[3]) {
            return Meeting::Apart;
        }
        if sides.iter().all(|&side| side != 0) {
            return Meeting::Cross(Fraction { above: start.abs(), below: (start - end).abs() });
        }
        let ends = [(self.0, other), (self.1, other), (other.0, self), (other.1, self)];
        let touches = |&at: &usize| sides[at] == 0 && ends[at].1.spans(ends[at].0);
        (0..4).find(touches).map_or(Meeting::Apart, Meeting::Touch)
    }

    /// The point `along` this segment, each coordinate rounded down.
    pub fn floor_at(self, along: Fraction) -> Point {
        let floor = |start: i32, end: i32| {
            let scaled = i128::from(end - start) * i128::from(along.above);
            start + scaled.div_euclid(along.below.into()) as i32
        };
        Point::new(floor(self.0.x, self.1.x), floor(self.0.y, self.1.y))
    }

    /// The point `along` this segment, nearly: for pictures.
    pub fn near(self, along: Fraction) -> (f64, f64) {
        let share = along.above as f64 / along.below as f64;
        let near = |start: i32, end: i32| f64::from(start) + share * f64::from(end - start);
        (near(self.0.x, self.1.x), near(self.0.y, self.1.y))
    }
}

/// A positive fraction, not in lowest terms.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fraction {
    above: i64,
    below: i64,
}

impl Fraction {
    pub fn compare(self, other: Fraction) -> Ordering {
        let product = |a: i64, b: i64| i128::from(a) * i128::from(b);
        product(self.above, other.below).cmp(&product(other.above, self.below))
    }
}
