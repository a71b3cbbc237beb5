//! Rectangles on the page, and cutting shapes to them, which plotters does not do.

use super::Point;

/// In points from the top left corner of the page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Area {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Area {
    /// The rectangle with these opposite corners.
    pub fn between(a: Point, b: Point) -> Area {
        Area { left: a.0.min(b.0), top: a.1.min(b.1), right: a.0.max(b.0), bottom: a.1.max(b.1) }
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub fn outline(self) -> [Point; 5] {
        let Area { left, top, right, bottom } = self;
        [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
    }

    pub fn contains(self, point: Point) -> bool {
        self.depths(point).iter().all(|&depth| depth >= 0.0)
    }

    /// The nearest point inside.
    pub fn confine(self, (x, y): Point) -> Point {
        (x.clamp(self.left, self.right), y.clamp(self.top, self.bottom))
    }

    /// How far a point is inside each edge. Rounding must not lose a point that is on one.
    fn depths(self, (x, y): Point) -> [f64; 4] {
        [x - self.left, self.right - x, y - self.top, self.bottom - y].map(|depth| depth + 1e-6)
    }

    /// The pieces of a line that are inside.
    pub fn clip_line(self, points: &[Point]) -> Vec<Vec<Point>> {
        let mut pieces: Vec<Vec<Point>> = Vec::new();
        let mut continues = false;
        for pair in points.windows(2) {
            let (mut enters, mut leaves) = (0.0f64, 1.0f64);
            for (from, to) in self.depths(pair[0]).into_iter().zip(self.depths(pair[1])) {
                match (from < 0.0, to < 0.0) {
                    (true, true) => leaves = -1.0,
                    (true, false) => enters = enters.max(from / (from - to)),
                    (false, true) => leaves = leaves.min(from / (from - to)),
                    (false, false) => {}
                }
            }
            if enters <= leaves {
                let [first, last] = [enters, leaves].map(|share| self.along(pair, share));
                match pieces.last_mut().filter(|_| continues) {
                    Some(piece) => piece.push(last),
                    None => pieces.push(vec![first, last]),
                }
            }
            continues = self.contains(pair[1]);
        }
        pieces
    }

    /// The part of a polygon that is inside.
    pub fn clip_polygon(self, corners: Vec<Point>) -> Vec<Point> {
        (0..4).fold(corners, |corners, edge| {
            let mut kept = Vec::new();
            for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                let (from, to) = (self.depths(a)[edge], self.depths(b)[edge]);
                if from >= 0.0 {
                    kept.push(a);
                }
                if (from < 0.0) != (to < 0.0) {
                    kept.push(towards(a, b, from / (from - to)));
                }
            }
            kept
        })
    }

    fn along(self, pair: &[Point], share: f64) -> Point {
        self.confine(towards(pair[0], pair[1], share))
    }
}

fn towards(a: Point, b: Point, share: f64) -> Point {
    (a.0 * (1.0 - share) + b.0 * share, a.1 * (1.0 - share) + b.1 * share)
}

#[cfg(test)]
mod tests {
    use super::*;

    const AREA: Area = Area { left: 0.0, top: 0.0, right: 10.0, bottom: 10.0 };

    fn rounded(points: &[Point]) -> Vec<(i32, i32)> {
        points.iter().map(|&(x, y)| (x.round() as i32, y.round() as i32)).collect()
    }

    #[test]
    fn a_line_that_leaves_and_returns_keeps_its_slopes() {
        let pieces = AREA.clip_line(&[(0.0, 0.0), (4.0, 20.0), (8.0, 0.0), (9.0, 1.0)]);
        let pieces: Vec<_> = pieces.iter().map(|piece| rounded(piece)).collect();
        assert_eq!(pieces, [vec![(0, 0), (2, 10)], vec![(6, 10), (8, 0), (9, 1)]]);
    }

    #[test]
    fn a_polygon_loses_the_corner_that_is_outside() {
        let kept = AREA.clip_polygon(vec![(0.0, 0.0), (4.0, 20.0), (8.0, 0.0)]);
        assert_eq!(rounded(&kept), [(0, 0), (2, 10), (6, 10), (8, 0)]);
    }
}
