//! Finding the crossings of any drawing from its coordinates, in exact arithmetic.

use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result};

use super::buckets::Buckets;
use super::drawing::Drawing;
use super::geometry::{Fraction, MAX_COORDINATE, Meeting, Point, Segment};
use super::grid::CellGrid;

/// About a millisecond's work.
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
        let mut places = Vec::new();
        EdgeParts::of(self, stop)?
            .find_crossings(stop, |segment, along| places.push(segment.near(along)))?;
        Ok(places)
    }
}

/// A straight part of an edge, or a vertex that has no edge.
#[derive(Clone, Copy)]
struct EdgePart {
    /// Indices into [`EdgeParts::points`]. Parts may share an end, and otherwise only cross.
    ends: [u32; 2],
    edge: u32,
}

struct EdgeParts {
    /// The vertices, then the bends.
    points: Vec<Point>,
    vertex_count: u32,
    parts: Vec<EdgePart>,
}

impl EdgeParts {
    fn of(drawing: &Drawing<'_>, stop: &Stop) -> Result<EdgeParts> {
        let mut points = drawing.points.clone();
        let mut parts = Vec::with_capacity(drawing.graph.edges().len());
        for (edge, ([mut from, to], bends)) in (0u32..).zip(drawing.edges()) {
            stop.check_now_and_then(edge.into())?;
            for &bend in bends {
                let at = points.len() as u32;
                points.push(bend);
                parts.push(EdgePart { ends: [from, at], edge });
                from = at;
            }
            parts.push(EdgePart { ends: [from, to], edge });
        }
        let mut ends = parts.iter().map(|part| part.ends.map(|end| points[end as usize]));
        if let Some([place, _]) = ends.find(|[from, to]| from == to) {
            return Err(degenerate("an edge has no length", place));
        }
        let lone = (0..).zip(drawing.graph.degrees(stop)?).filter(|&(_, degree)| degree == 0);
        parts.extend(lone.map(|(vertex, _)| EdgePart { ends: [vertex; 2], edge: u32::MAX }));
        let allowed = -MAX_COORDINATE..=MAX_COORDINATE;
        assert!(points.iter().all(|at| allowed.contains(&at.x) && allowed.contains(&at.y)));
        Ok(EdgeParts { points, vertex_count: drawing.points.len() as u32, parts })
    }

    fn segment(&self, part: EdgePart) -> Segment {
        Segment(self.points[part.ends[0] as usize], self.points[part.ends[1] as usize])
    }

    fn find_crossings(&self, stop: &Stop, found: impl FnMut(Segment, Fraction)) -> Result<()> {
        self.find_on(&CellGrid::over(&self.points, 2 * self.points.len()), stop, found)
    }

    /// Compares the parts within each cell. A crossing belongs to the one cell that holds it.
    fn find_on(
        &self,
        grid: &CellGrid,
        stop: &Stop,
        mut found: impl FnMut(Segment, Fraction),
    ) -> Result<()> {
        let cells = Buckets::gather(grid.cell_count(), self.parts.len(), stop, |index| {
            grid.cells_along(self.segment(self.parts[index])).map(move |cell| (cell, index as u32))
        })?;
        let mut near = Vec::new();
        let mut crossings = Vec::new();
        let mut unpolled = 0;
        for cell in 0..grid.cell_count() {
            let parts = cells.get(cell).iter().map(|&index| self.parts[index as usize]);
            near.extend(parts.map(|part| (part, self.segment(part))));
            unpolled += near.len() * near.len();
            if unpolled > PAIRS_BETWEEN_POLLS {
                unpolled = 0;
                stop.check()?;
            }
            while let Some((part, segment)) = near.pop() {
                self.cross_all(part, segment, &near, &mut crossings)?;
                for along in crossings.drain(..) {
                    if grid.cell_of(segment.floor_at(along)) as usize == cell {
                        found(segment, along);
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds to `crossings` the places along one part where the `others` cross it.
    fn cross_all(
        &self,
        part: EdgePart,
        segment: Segment,
        others: &[(EdgePart, Segment)],
        crossings: &mut Vec<Fraction>,
    ) -> Result<()> {
        for &(other, other_segment) in others {
            if let Some([joint, a, b]) = joint(part, segment, other, other_segment) {
                if joint.sees_in_line(a, b) {
                    return Err(degenerate("two edges overlap", joint));
                }
                continue;
            }
            match segment.meet(other_segment) {
                Meeting::Apart => (),
                Meeting::Cross(along) if part.edge == other.edge => {
                    return Err(degenerate("an edge crosses itself", segment.floor_at(along)));
                }
                Meeting::Cross(along) => crossings.push(along),
                Meeting::Touch(at) => {
                    return Err(self.touched([part.ends, other.ends].as_flattened()[at]));
                }
            }
        }
        crossings.sort_unstable_by(|a, b| a.compare(*b));
        match crossings.windows(2).find(|pair| pair[0].compare(pair[1]).is_eq()) {
            Some(pair) => Err(degenerate("three edges cross", segment.floor_at(pair[0]))),
            None => Ok(()),
        }
    }

    fn touched(&self, end: u32) -> Error {
        let what =
            if end < self.vertex_count { "passes through a vertex" } else { "touches a bend" };
        degenerate(&format!("an edge {what}"), self.points[end as usize])
    }
}

/// If two parts have an end in common: that end, and the other end of each.
fn joint(a: EdgePart, on_a: Segment, b: EdgePart, on_b: Segment) -> Option<[Point; 3]> {
    let [first, second] = a.ends;
    match b.ends {
        [end, _] if end == first => Some([on_a.0, on_a.1, on_b.1]),
        [_, end] if end == first => Some([on_a.0, on_a.1, on_b.0]),
        [end, _] if end == second => Some([on_a.1, on_a.0, on_b.1]),
        [_, end] if end == second => Some([on_a.1, on_a.0, on_b.0]),
        _ => None,
    }
}

#[cold]
fn degenerate(fault: &str, Point { x, y }: Point) -> Error {
    Error::new(format!("the drawing is degenerate: {fault} at ({x}, {y})"))
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::king::graph::{EdgeList, all_pairs};

    fn count(points: &[(i32, i32)], edges: &[(u32, u32)], bends: &[(i32, i32)]) -> Result<u64> {
        let place = |points: &[(i32, i32)]| -> Vec<Point> {
            points.iter().map(|&(x, y)| Point::new(x, y)).collect()
        };
        let graph = EdgeList::of_edges(edges);
        let mut drawing = Drawing::straight(&graph, place(&points[..graph.vertex_count()]));
        if !bends.is_empty() {
            drawing.bend(0, 1, &place(bends));
        }
        drawing.count_crossings(&Stop::default())
    }

    #[test]
    fn every_four_points_in_convex_position_make_one_crossing() {
        let points = [0, 1, 3, 9, 20, 47, 101].map(|x| (x, x * x));
        let edges: Vec<_> = all_pairs(&[0, 1, 2, 3, 4, 5, 6]).collect();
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
        const M: i32 = MAX_COORDINATE;
        let from = |x, y| count(&[(-M, -M), (M, M - 1), (x, y), (M, -M)], &[(0, 1), (2, 3)], &[]);
        assert_eq!(from(M - 1, M - 2), Ok(0));
        assert_eq!(from(1 - M, 1 - M), Ok(1));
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
            let points = points.iter().map(|&(x, y)| Point::new(x / scale, y / scale));
            let drawing = Drawing::straight(&graph, points.take(graph.vertex_count()).collect());
            if let Ok(parts) = EdgeParts::of(&drawing, &Stop::default()) {
                let mut count = 0;
                let grid = CellGrid::over(&parts.points, cells);
                let on_grid = parts.find_on(&grid, &Stop::default(), |_, _| count += 1);
                let all: Vec<_> = parts.parts.iter().map(|&p| (p, parts.segment(p))).collect();
                let plain = (0..all.len()).map(|at| {
                    let mut crossings = Vec::new();
                    parts.cross_all(all[at].0, all[at].1, &all[..at], &mut crossings).ok()?;
                    Some(crossings.len())
                });
                prop_assert_eq!(on_grid.ok().map(|()| count), plain.sum::<Option<usize>>());
            }
        }
    }
}
