//! Drawing a squaregraph with a rhombus for each face.
//!
//! Going in at a side of the outline and across each face to its opposite side traces a strip. With
//! the outline spread evenly around a circle each strip is a chord, and no three chords all cross
//! one another. Drawing the edges that a strip crosses at right angles to its chord gives the dual
//! of that arrangement of chords, in which no faces overlap. A grid comes out as a grid.

use std::f64::consts::PI;

use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result, text};

use super::mesh::{FaceSide, Mesh, turned};
use crate::king::DrawingPoint;
use crate::king::buckets::Buckets;

/// The length of an edge. No vertex is then too far from the first for crossings to be found
/// exactly.
const EDGE_LENGTH: f64 = 24_000.0;

/// The most sides of the outline. Directions differ by at least π over this number, which is more
/// than rounding to whole coordinates changes them.
const MAX_OUTLINE: usize = 40_000;

/// The position of each vertex. The first face's first side points to the right.
pub(super) fn vertex_positions(mesh: &Mesh<'_>, outline: &[FaceSide]) -> Result<Vec<DrawingPoint>> {
    if outline.len() > MAX_OUTLINE {
        let sides = text::grouped(outline.len());
        let limit = text::grouped(MAX_OUTLINE);
        let cause = format!("listed faces may have {limit} outer sides, and these have {sides}");
        return Err(Error::limit(cause).fix("use a smaller graph, or draw it as a polyomino"));
    }
    let directions = directions(mesh, outline);
    let half_turn = outline.len();
    let full_turn = 2 * half_turn;
    let sides_leaving =
        Buckets::from_pairs(mesh.vertex_count(), mesh.side_count(), &Stop::default(), |side| {
            std::iter::once((mesh.tail(side), side as u32))
        })?;

    // Each vertex that is placed gives the positions of its neighbours.
    let mut points = vec![None; mesh.vertex_count()];
    let mut pending = vec![(mesh.tail(0), DrawingPoint::default())];
    while let Some((vertex, point)) = pending.pop() {
        let was_placed = points[vertex as usize].replace(point).is_some();
        if was_placed {
            continue;
        }
        for &side in sides_leaving.get(vertex as usize) {
            let side = side as FaceSide;
            let direction = (directions[side] + full_turn - directions[0]) % full_turn;
            let [dx, dy] = edge_vector(direction, half_turn);
            pending.push((mesh.head(side), DrawingPoint::new(point.x + dx, point.y + dy)));
        }
    }
    Ok(points.into_iter().map(|point| point.expect("the graph is connected")).collect())
}

/// The vector of an edge whose angle is `direction`, in units of which `half_turn` make π.
fn edge_vector(direction: usize, half_turn: usize) -> [i32; 2] {
    // Opposite sides must get exactly opposite vectors, whatever the rounding.
    let sign = if direction < half_turn { 1 } else { -1 };
    let (sine, cosine) = libm::sincos(PI * (direction % half_turn) as f64 / half_turn as f64);
    let dx = (EDGE_LENGTH * cosine).round() as i32;
    let dy = (EDGE_LENGTH * sine).round() as i32;
    [sign * dx, sign * dy]
}

/// The direction of each side, in half turns divided by the length of the outline.
fn directions(mesh: &Mesh<'_>, outline: &[FaceSide]) -> Vec<usize> {
    let mut index_in_outline = vec![0; mesh.side_count()];
    for (index, &side) in outline.iter().enumerate() {
        index_in_outline[side] = index;
    }

    let mut directions = vec![0; mesh.side_count()];
    for (entrance_index, &entrance) in outline.iter().enumerate() {
        // The sides by which the strip enters each of its faces.
        let strip = || std::iter::successors(Some(entrance), |&side| mesh.twin(turned(side, 2)));
        let exit = turned(strip().last().unwrap_or(entrance), 2);
        let mut exit_index = index_in_outline[exit];
        if exit_index < entrance_index {
            exit_index += outline.len();
        }
        // The sides point towards the middle of the arc that runs anticlockwise from the entrance
        // to the exit.
        let direction = (entrance_index + exit_index) % (2 * outline.len());
        for side in strip() {
            directions[side] = direction;
        }
    }
    directions
}
