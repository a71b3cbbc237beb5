//! Drawing a squaregraph with a rhombus for each face.
//!
//! Going in at a side of the outline and across each face to its opposite side traces a strip. With
//! the outline spread evenly round a circle each strip is a chord, and no three chords all cross one
//! another. Drawing the edges that a strip crosses at right angles to its chord gives the dual of
//! that arrangement of chords, in which no faces overlap. A grid comes out as a grid.

use std::f64::consts::PI;

use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result, text};

use super::mesh::{FaceSide, Mesh, turned};
use crate::king::Point;
use crate::king::buckets::Buckets;

/// The length of an edge. No vertex is then too far from the first for the crossing counter.
const LENGTH: f64 = 24_000.0;

/// Directions differ by at least π over this, which is more than rounding to whole numbers moves them.
const MAX_OUTLINE: usize = 40_000;

/// Each vertex's place. The first face's first side points to the right.
pub(super) fn place(mesh: &Mesh<'_>, outline: &[FaceSide]) -> Result<Vec<Point>> {
    if outline.len() > MAX_OUTLINE {
        let [sides, limit] = [outline.len(), MAX_OUTLINE].map(text::grouped);
        let cause = format!("listed faces may have {limit} outer sides, and these have {sides}");
        return Err(Error::new(cause).fix("use a smaller graph, or draw it as a polyomino"));
    }
    let directions = directions(mesh, outline);
    let step = |side: FaceSide| {
        let half_turn = outline.len();
        let direction = (directions[side] + 2 * half_turn - directions[0]) % (2 * half_turn);
        // Opposite sides must get exactly opposite steps, whatever the rounding.
        let sign = if direction < half_turn { 1 } else { -1 };
        let (sine, cosine) = libm::sincos(PI * (direction % half_turn) as f64 / half_turn as f64);
        [cosine, sine].map(|share| sign * (LENGTH * share).round() as i32)
    };
    let leaving =
        Buckets::gather(mesh.vertex_count(), mesh.side_count(), &Stop::default(), |side| {
            std::iter::once((mesh.tail(side), side as u32))
        })?;
    let mut points = vec![None; mesh.vertex_count()];
    let mut pending = vec![(mesh.tail(0), Point::default())];
    while let Some((vertex, at)) = pending.pop() {
        if points[vertex as usize].replace(at).is_none() {
            pending.extend(leaving.get(vertex as usize).iter().map(|&side| {
                let [dx, dy] = step(side as FaceSide);
                (mesh.head(side as FaceSide), Point::new(at.x + dx, at.y + dy))
            }));
        }
    }
    Ok(points.into_iter().map(|point| point.expect("the graph is connected")).collect())
}

/// The direction of each side, in half turns divided by the length of the outline.
fn directions(mesh: &Mesh<'_>, outline: &[FaceSide]) -> Vec<usize> {
    let mut position = vec![0; mesh.side_count()];
    for (at, &side) in (0..).zip(outline) {
        position[side] = at;
    }
    let mut directions = vec![0; mesh.side_count()];
    for (from, &entrance) in outline.iter().enumerate() {
        let strip = || std::iter::successors(Some(entrance), |&side| mesh.twin(turned(side, 2)));
        let to = position[turned(strip().last().unwrap_or(entrance), 2)];
        // Towards the middle of the arc that runs anticlockwise from the entrance to the exit.
        let direction =
            (from + to + if to < from { outline.len() } else { 0 }) % (2 * outline.len());
        for side in strip() {
            directions[side] = direction;
        }
    }
    directions
}
