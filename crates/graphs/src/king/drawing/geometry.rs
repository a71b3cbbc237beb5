//! Points and segments with whole coordinates, compared exactly.

use std::cmp::Ordering;

/// No coordinate is further from 0, so a cross product fits 64 bits and a product of two fits 128.
pub(super) const MAX_COORDINATE: i32 = 1 << 29;

/// A point of a drawing. Its coordinates are whole numbers, with y upwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DrawingPoint {
    pub x: i32,
    pub y: i32,
}

impl DrawingPoint {
    pub(in crate::king) const fn new(x: i32, y: i32) -> DrawingPoint {
        DrawingPoint { x, y }
    }

    fn vector_to(self, other: DrawingPoint) -> [i64; 2] {
        [i64::from(other.x - self.x), i64::from(other.y - self.y)]
    }

    /// Whether `a` and `b` lie on one ray from this point.
    pub(super) fn has_on_one_ray(self, a: DrawingPoint, b: DrawingPoint) -> bool {
        let [ax, ay] = self.vector_to(a);
        let [bx, by] = self.vector_to(b);
        ax * by == ay * bx && ax * bx + ay * by > 0
    }
}

/// The straight line between two points.
#[derive(Clone, Copy, Debug)]
pub(super) struct LineSegment {
    pub start: DrawingPoint,
    pub end: DrawingPoint,
}

/// What two segments have in common.
pub(super) enum SegmentMeeting {
    Apart,
    /// They share one point inside both, this far along the first.
    Cross(SegmentFraction),
    /// An end of one lies on the other: 0 and 1 are the first's ends, 2 and 3 the second's.
    Touch(usize),
}

impl LineSegment {
    /// A cross product, which is positive if `point` is to the left of this segment's line,
    /// negative if it is to the right, and 0 if it is on it. Its size is in proportion to the
    /// distance.
    fn side(self, point: DrawingPoint) -> i64 {
        let [ax, ay] = self.start.vector_to(self.end);
        let [bx, by] = self.start.vector_to(point);
        ax * by - ay * bx
    }

    /// Whether `point` is in the upright rectangle that has this segment as a diagonal.
    fn spans(self, point: DrawingPoint) -> bool {
        let between = |a: i32, b: i32, value: i32| a.min(b) <= value && value <= a.max(b);
        between(self.start.x, self.end.x, point.x) && between(self.start.y, self.end.y, point.y)
    }

    #[inline]
    pub fn meet(self, other: LineSegment) -> SegmentMeeting {
        let on_one_side = |a: i64, b: i64| (a > 0 && b > 0) || (a < 0 && b < 0);
        let start_side = other.side(self.start);
        let end_side = other.side(self.end);
        if on_one_side(start_side, end_side) {
            return SegmentMeeting::Apart;
        }
        let other_start_side = self.side(other.start);
        let other_end_side = self.side(other.end);
        if on_one_side(other_start_side, other_end_side) {
            return SegmentMeeting::Apart;
        }

        if start_side != 0 && end_side != 0 && other_start_side != 0 && other_end_side != 0 {
            return SegmentMeeting::Cross(SegmentFraction {
                numerator: start_side.abs(),
                denominator: (start_side - end_side).abs(),
            });
        }

        // Some end is in line with the other segment, and may be on it.
        let touches = [
            start_side == 0 && other.spans(self.start),
            end_side == 0 && other.spans(self.end),
            other_start_side == 0 && self.spans(other.start),
            other_end_side == 0 && self.spans(other.end),
        ];
        match touches.iter().position(|&touches| touches) {
            Some(end) => SegmentMeeting::Touch(end),
            None => SegmentMeeting::Apart,
        }
    }

    /// The point this far `along` the segment, with each coordinate rounded down.
    pub fn floor_at(self, along: SegmentFraction) -> DrawingPoint {
        let floor = |start: i32, end: i32| {
            let scaled = i128::from(end - start) * i128::from(along.numerator);
            start + scaled.div_euclid(along.denominator.into()) as i32
        };
        DrawingPoint::new(floor(self.start.x, self.end.x), floor(self.start.y, self.end.y))
    }

    /// The point this far `along` the segment in floating point, which is exact enough for
    /// pictures.
    pub fn approximately_at(self, along: SegmentFraction) -> (f64, f64) {
        let share = along.numerator as f64 / along.denominator as f64;
        let interpolate = |start: i32, end: i32| f64::from(start) + share * f64::from(end - start);
        (interpolate(self.start.x, self.end.x), interpolate(self.start.y, self.end.y))
    }
}

/// How far along a segment a point is, as a positive fraction that need not be in lowest terms.
#[derive(Clone, Copy, Debug)]
pub(super) struct SegmentFraction {
    numerator: i64,
    denominator: i64,
}

impl SegmentFraction {
    pub fn compare(self, other: SegmentFraction) -> Ordering {
        let left = i128::from(self.numerator) * i128::from(other.denominator);
        let right = i128::from(other.numerator) * i128::from(self.denominator);
        left.cmp(&right)
    }
}
