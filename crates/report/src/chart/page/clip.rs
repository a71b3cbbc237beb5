//! Cutting lines and polygons to the square from (0, 0) to (1, 1). Plotters only moves each point
//! that is outside an area to its edge, which would change the slope of a line.

use crate::chart::Point;

/// How far a point is inside each edge.
const EDGES: [fn(Point) -> f64; 4] = [|(x, _)| x, |(x, _)| 1.0 - x, |(_, y)| y, |(_, y)| 1.0 - y];

/// Rounding must not lose a point that is on an edge.
const TOLERANCE: f64 = 1e-6;

pub(crate) fn contains(point: Point) -> bool {
    EDGES.iter().all(|depth| depth(point) >= -TOLERANCE)
}

/// The pieces of a line that are inside. A point with a NaN leaves a gap.
pub(super) fn line(mut points: Vec<Point>) -> Vec<Vec<Point>> {
    for depth in EDGES {
        points = with_crossings(&points, depth);
    }
    points.split(|&point| !contains(point)).filter(|piece| piece.len() > 1).map(Vec::from).collect()
}

/// The part of a polygon that is inside.
pub(super) fn polygon(mut corners: Vec<Point>) -> Vec<Point> {
    for depth in EDGES {
        let Some(&first) = corners.first() else { break };
        // The side from the last corner back to the first may cross the edge too.
        corners.push(first);
        corners = with_crossings(&corners, depth);
        corners.pop();
        corners.retain(|&corner| depth(corner) >= -TOLERANCE);
    }
    corners
}

/// A line with a point added wherever it crosses the edge whose `depth` is given.
fn with_crossings(points: &[Point], depth: fn(Point) -> f64) -> Vec<Point> {
    let Some(&first) = points.first() else { return Vec::new() };
    let mut line = vec![first];
    for pair in points.windows(2) {
        let from = depth(pair[0]);
        let to = depth(pair[1]);
        if from.min(to) < -TOLERANCE && from.max(to) > 0.0 {
            let (x0, y0) = pair[0];
            let (x1, y1) = pair[1];
            let share = from / (from - to);
            line.push((x0 * (1.0 - share) + x1 * share, y0 * (1.0 - share) + y1 * share));
        }
        line.push(pair[1]);
    }
    line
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
