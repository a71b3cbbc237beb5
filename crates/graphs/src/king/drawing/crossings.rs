//! Finding the crossings of any drawing from its coordinates, in exact arithmetic.
//!
//! Each edge is cut at its bends into straight *parts*. A grid of square *cells* is laid over the
//! drawing, and only the parts that pass through one cell are compared.

use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result};

use super::Drawing;
use super::geometry::{DrawingPoint, LineSegment, MAX_COORDINATE, SegmentFraction, SegmentMeeting};
use super::grid::CellGrid;
use crate::king::buckets::Buckets;

/// Comparing this many pairs of segments takes about a millisecond.
const PAIRS_BETWEEN_POLLS: usize = 1 << 18;

impl Drawing<'_> {
    /// The number of crossings. A degenerate drawing, which has no such number, is an error.
    pub fn count_crossings(&self, stop: &Stop) -> Result<u64> {
        let mut count = 0;
        EdgeParts::of(self, stop)?.find_crossings(stop, |_, _| count += 1)?;
        Ok(count)
    }

    /// Where the crossings are, for pictures.
    pub fn crossings(&self, stop: &Stop) -> Result<Vec<(f64, f64)>> {
        let mut points = Vec::new();
        EdgeParts::of(self, stop)?
            .find_crossings(stop, |segment, along| points.push(segment.approximately_at(along)))?;
        Ok(points)
    }
}

/// A straight part of an edge, or a vertex that has no edge.
#[derive(Clone, Copy)]
struct EdgePart {
    /// Indices into [`EdgeParts::points`]. Parts may share an end, and otherwise only cross.
    ends: [u32; 2],
    /// The number of the edge that it is part of, or [`NO_EDGE`].
    edge: u32,
}

/// The edge of a part that stands for a vertex with no edge.
const NO_EDGE: u32 = u32::MAX;

/// A part, with the coordinates of its ends at hand.
#[derive(Clone, Copy)]
struct PlacedPart {
    part: EdgePart,
    segment: LineSegment,
}

/// A drawing, cut at its bends into straight parts.
struct EdgeParts {
    /// The vertices, then the bends.
    points: Vec<DrawingPoint>,
    vertex_count: u32,
    parts: Vec<EdgePart>,
}

impl EdgeParts {
    fn of(drawing: &Drawing<'_>, stop: &Stop) -> Result<EdgeParts> {
        let mut points = drawing.points.clone();
        let mut parts = Vec::with_capacity(drawing.graph.edges().len());
        for (edge, (ends, bends)) in (0u32..).zip(drawing.edges()) {
            stop.check_now_and_then(edge.into())?;
            let [mut from, to] = ends;
            for &bend in bends {
                let bend_index = points.len() as u32;
                points.push(bend);
                parts.push(EdgePart { ends: [from, bend_index], edge });
                from = bend_index;
            }
            parts.push(EdgePart { ends: [from, to], edge });
        }

        for part in &parts {
            let [from, to] = part.ends.map(|end| points[end as usize]);
            if from == to {
                return Err(degenerate("an edge has no length", from));
            }
        }

        // A vertex with no edge becomes a part too, so that an edge through it is noticed.
        for (vertex, degree) in (0..).zip(drawing.graph.degrees(stop)?) {
            if degree == 0 {
                parts.push(EdgePart { ends: [vertex; 2], edge: NO_EDGE });
            }
        }

        let allowed = -MAX_COORDINATE..=MAX_COORDINATE;
        assert!(
            points.iter().all(|point| allowed.contains(&point.x) && allowed.contains(&point.y))
        );
        Ok(EdgeParts { points, vertex_count: drawing.points.len() as u32, parts })
    }

    fn segment(&self, part: EdgePart) -> LineSegment {
        let [start, end] = part.ends;
        LineSegment { start: self.points[start as usize], end: self.points[end as usize] }
    }

    fn placed(&self, part: EdgePart) -> PlacedPart {
        PlacedPart { part, segment: self.segment(part) }
    }

    /// Calls `on_crossing` once for each crossing, with one of its segments and how far along that
    /// it is.
    fn find_crossings(
        &self,
        stop: &Stop,
        on_crossing: impl FnMut(LineSegment, SegmentFraction),
    ) -> Result<()> {
        let grid = CellGrid::over(&self.points, 2 * self.points.len());
        self.find_on(&grid, stop, on_crossing)
    }

    /// Compares the parts within each cell. Two parts may share several cells, so a crossing is
    /// reported only from the one cell that holds it.
    fn find_on(
        &self,
        grid: &CellGrid,
        stop: &Stop,
        mut on_crossing: impl FnMut(LineSegment, SegmentFraction),
    ) -> Result<()> {
        let parts_by_cell =
            Buckets::from_pairs(grid.cell_count(), self.parts.len(), stop, |index| {
                grid.cells_along(self.segment(self.parts[index]))
                    .map(move |cell| (cell, index as u32))
            })?;

        let mut in_cell = Vec::new();
        let mut crossings = Vec::new();
        let mut pairs_since_poll = 0;
        for cell in 0..grid.cell_count() {
            let indices = parts_by_cell.get(cell).iter();
            in_cell.extend(indices.map(|&index| self.placed(self.parts[index as usize])));

            pairs_since_poll += in_cell.len() * in_cell.len();
            if pairs_since_poll > PAIRS_BETWEEN_POLLS {
                pairs_since_poll = 0;
                stop.check()?;
            }

            while let Some(placed) = in_cell.pop() {
                self.cross_all(placed, &in_cell, &mut crossings)?;
                for along in crossings.drain(..) {
                    if grid.cell_of(placed.segment.floor_at(along)) as usize == cell {
                        on_crossing(placed.segment, along);
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds to `crossings` the points along one part where the `others` cross it.
    fn cross_all(
        &self,
        placed: PlacedPart,
        others: &[PlacedPart],
        crossings: &mut Vec<SegmentFraction>,
    ) -> Result<()> {
        let PlacedPart { part, segment } = placed;
        for &other in others {
            if let Some(SharedEnd { point, far_ends: [a, b] }) = shared_end(placed, other) {
                if point.has_on_one_ray(a, b) {
                    return Err(degenerate("two edges overlap", point));
                }
                continue;
            }
            match segment.meet(other.segment) {
                SegmentMeeting::Apart => (),
                SegmentMeeting::Cross(along) if part.edge == other.part.edge => {
                    return Err(degenerate("an edge crosses itself", segment.floor_at(along)));
                }
                SegmentMeeting::Cross(along) => crossings.push(along),
                SegmentMeeting::Touch(end) => {
                    let four_ends = [part.ends, other.part.ends];
                    return Err(self.touch_error(four_ends.as_flattened()[end]));
                }
            }
        }

        crossings.sort_unstable_by(|a, b| a.compare(*b));
        for pair in crossings.windows(2) {
            if pair[0].compare(pair[1]).is_eq() {
                return Err(degenerate("three edges cross", segment.floor_at(pair[0])));
            }
        }
        Ok(())
    }

    /// The error for an edge that passes through the point of this index.
    fn touch_error(&self, point: u32) -> Error {
        let fault = if point < self.vertex_count {
            "an edge passes through a vertex"
        } else {
            "an edge touches a bend"
        };
        degenerate(fault, self.points[point as usize])
    }
}

/// An end that two parts have in common.
struct SharedEnd {
    point: DrawingPoint,
    /// The other end of each part.
    far_ends: [DrawingPoint; 2],
}

fn shared_end(a: PlacedPart, b: PlacedPart) -> Option<SharedEnd> {
    let [a_start, a_end] = a.part.ends;
    let [b_start, b_end] = b.part.ends;
    let LineSegment { start, end } = a.segment;
    if a_start == b_start {
        Some(SharedEnd { point: start, far_ends: [end, b.segment.end] })
    } else if a_start == b_end {
        Some(SharedEnd { point: start, far_ends: [end, b.segment.start] })
    } else if a_end == b_start {
        Some(SharedEnd { point: end, far_ends: [start, b.segment.end] })
    } else if a_end == b_end {
        Some(SharedEnd { point: end, far_ends: [start, b.segment.start] })
    } else {
        None
    }
}

/// The error for a drawing that has no number of crossings.
#[cold]
fn degenerate(fault: &str, point: DrawingPoint) -> Error {
    let DrawingPoint { x, y } = point;
    Error::new(format!("the drawing is degenerate: {fault} at ({x}, {y})"))
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::king::graph::{EdgeList, all_pairs};

    /// The crossings of a drawing in which only the edge from 0 to 1 has `bends`.
    fn count(points: &[(i32, i32)], edges: &[(u32, u32)], bends: &[(i32, i32)]) -> Result<u64> {
        let to_points = |points: &[(i32, i32)]| -> Vec<DrawingPoint> {
            points.iter().map(|&(x, y)| DrawingPoint::new(x, y)).collect()
        };
        let graph = EdgeList::of_edges(edges);
        let mut drawing = Drawing::straight(&graph, to_points(&points[..graph.vertex_count()]));
        if !bends.is_empty() {
            drawing.bend(0, 1, &to_points(bends));
        }
        drawing.count_crossings(&Stop::default())
    }

    #[test]
    fn every_four_points_in_convex_position_make_one_crossing() {
        let points = [0, 1, 3, 9, 20, 47, 101].map(|x| (x, x * x));
        let edges: Vec<_> = all_pairs(&[0, 1, 2, 3, 4, 5, 6]).collect();
        // There are 35 ways to choose four of seven points.
        assert_eq!(count(&points, &edges, &[]), Ok(35));
    }

    #[test]
    fn each_degeneracy_is_refused() {
        let refused = |points: &[(i32, i32)], edges: &[(u32, u32)], bends: &[_], fault: &str| {
            let message = count(points, edges, bends).unwrap_err().to_string();
            assert!(message.contains(fault), "{message}");
        };
        let two = [(0, 1), (2, 3)];
        refused(&[(0, 0), (4, 0), (2, 0), (2, 2)], &two, &[], "through a vertex at (2, 0)");
        refused(&[(0, 0), (4, 0), (2, 0), (6, 0)], &two, &[], "through a vertex");
        refused(&[(0, 0), (4, 0), (4, 0), (6, 1)], &two, &[], "through a vertex");
        refused(&[(0, 0), (2, 0), (4, 0)], &[(0, 2)], &[], "through a vertex");
        refused(&[(0, 0), (4, 0), (2, 0)], &[(0, 1), (0, 2)], &[], "overlap");
        refused(&[(1, 1), (1, 1)], &[(0, 1)], &[], "no length");
        refused(&[(0, 0), (4, 0), (0, 2), (4, 2)], &two, &[(2, 2)], "touches a bend");
        refused(&[(0, 0), (4, 0)], &[(0, 1)], &[(4, 4), (0, 4)], "crosses itself");
        let through_a_half = [(0, 0), (1, 1), (1, 0), (0, 1), (-1, 0), (2, 1)];
        refused(&through_a_half, &[(0, 1), (2, 3), (4, 5)], &[], "three edges");
    }

    #[test]
    fn a_near_miss_is_told_from_a_touch_at_the_largest_coordinates() {
        const MAX: i32 = MAX_COORDINATE;
        let from = |x, y| {
            count(&[(-MAX, -MAX), (MAX, MAX - 1), (x, y), (MAX, -MAX)], &[(0, 1), (2, 3)], &[])
        };
        assert_eq!(from(MAX - 1, MAX - 2), Ok(0));
        assert_eq!(from(1 - MAX, 1 - MAX), Ok(1));
    }

    /// The number of crossings without a grid, or `None` for a degenerate drawing.
    fn count_over_all_pairs(parts: &EdgeParts) -> Option<usize> {
        let all: Vec<PlacedPart> = parts.parts.iter().map(|&part| parts.placed(part)).collect();
        let mut count = 0;
        for (index, &placed) in all.iter().enumerate() {
            let mut crossings = Vec::new();
            parts.cross_all(placed, &all[..index], &mut crossings).ok()?;
            count += crossings.len();
        }
        Some(count)
    }

    proptest! {
        #[test]
        fn the_grid_finds_what_comparing_all_pairs_finds(
            scale in prop_oneof![Just(4_000_000), Just(300_000), Just(1)],
            points in vec((-MAX_COORDINATE / 8..MAX_COORDINATE / 8, -60_000_000..60_000_000), 16),
            edges in vec((0..16u32, 0..16u32), 1..24),
            cells in 4..4000usize,
        ) {
            let graph = EdgeList::of_edges(&edges);
            let points = points.iter().map(|&(x, y)| DrawingPoint::new(x / scale, y / scale));
            let points = points.take(graph.vertex_count()).collect();
            let drawing = Drawing::straight(&graph, points);
            if let Ok(parts) = EdgeParts::of(&drawing, &Stop::default()) {
                let mut count = 0;
                let grid = CellGrid::over(&parts.points, cells);
                let on_grid = parts.find_on(&grid, &Stop::default(), |_, _| count += 1);
                let on_grid = on_grid.is_ok().then_some(count);
                prop_assert_eq!(on_grid, count_over_all_pairs(&parts));
            }
        }
    }
}
