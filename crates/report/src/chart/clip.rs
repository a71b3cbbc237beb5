//! Cutting lines and polygons to the square from (0, 0) to (1, 1). Plotters only moves each point
//! that is outside an area to its edge, which would change the slope of a line.

use super::Point;

/// How far a point is inside each edge.
const EDGES: [fn(Point) -> f64; 4] = [|at| at.0, |at| 1.0 - at.0, |at| at.1, |at| 1.0 - at.1];

/// Rounding must not lose a point that is on an edge.
const TOLERANCE: f64 = 1e-6;

pub(super) fn contains(point: Point) -> bool {
    EDGES.iter().all(|depth| depth(point) >= -TOLERANCE)
}

/// The pieces of a line that are inside. A point with a NaN leaves a gap.
pub(super) fn line(points: Vec<Point>) -> Vec<Vec<Point>> {
    let points = EDGES.into_iter().fold(points, with_crossings);
    points.split(|&at| !contains(at)).filter(|piece| piece.len() > 1).map(Vec::from).collect()
}

/// The part of a polygon that is inside.
pub(super) fn polygon(corners: Vec<Point>) -> Vec<Point> {
    EDGES.into_iter().fold(corners, |mut corners, depth| {
        corners.extend(corners.first().copied());
        let mut corners = with_crossings(corners, depth);
        corners.pop();
        corners.retain(|&at| depth(at) >= -TOLERANCE);
        corners
    })
}

/// A line with a point added wherever it crosses an edge.
fn with_crossings(points: Vec<Point>, depth: fn(Point) -> f64) -> Vec<Point> {
    let crossing = |a: Point, b: Point| {
        let from = depth(a);
        let to = depth(b);
        let share = from / (from - to);
        let between = |a: f64, b: f64| a * (1.0 - share) + b * share;
        let crosses = from.min(to) < -TOLERANCE && from.max(to) > 0.0;
        crosses.then(|| (between(a.0, b.0), between(a.1, b.1)))
    };
    let later = points.windows(2).flat_map(|pair| [crossing(pair[0], pair[1]), Some(pair[1])]);
    points.first().copied().into_iter().chain(later.flatten()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tenths(points: &[Point]) -> Vec<(i32, i32)> {
        points.iter().map(|(x, y)| ((10.0 * x).round() as i32, (10.0 * y).round() as i32)).collect()
    }

    #[test]
    fn a_line_that_leaves_and_returns_keeps_its_slopes() {
        let pieces = line(vec![(0.0, 0.0), (0.4, 2.0), (0.8, 0.0), (0.9, 0.1)]);
        let pieces: Vec<_> = pieces.iter().map(|piece| tenths(piece)).collect();
        assert_eq!(pieces, [vec![(0, 0), (2, 10)], vec![(6, 10), (8, 0), (9, 1)]]);
    }

    #[test]
    fn a_polygon_loses_the_corner_that_is_outside() {
        let kept = polygon(vec![(0.0, 0.0), (0.4, 2.0), (0.8, 0.0)]);
        assert_eq!(tenths(&kept), [(0, 0), (2, 10), (6, 10), (8, 0)]);
    }
}
