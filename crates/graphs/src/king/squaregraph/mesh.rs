//! Gluing faces along their sides, and checking that the result lies in the plane as a squaregraph.

use std::ops::Range;

use knightlab_base::{Error, Result};
use rustc_hash::FxHashMap;

use super::parse::Faces;

/// A side of a face, pointing anticlockwise around it. Its number is 4 times that of the face, plus
/// that of the corner which it leaves.
pub(super) type FaceSide = usize;

/// A cycle of sides that have no face beyond them: the outline of the whole graph, or of a hole.
type Boundary = Vec<FaceSide>;

fn face_of(side: FaceSide) -> usize {
    side / 4
}

fn sides_of(face: usize) -> Range<FaceSide> {
    4 * face..4 * face + 4
}

/// The side that is `turns` further around the same face.
pub(super) fn turned(side: FaceSide, turns: usize) -> FaceSide {
    4 * face_of(side) + (side + turns) % 4
}

/// Faces that all run the same way round, and how their sides pair up.
pub(super) struct Mesh<'a> {
    /// The faces as they were written, for messages.
    given: &'a Faces,
    /// Each face's vertices, anticlockwise.
    corners: Vec<[u32; 4]>,
    /// For each side, the same edge as a side of the face beyond it.
    twins: Vec<Option<FaceSide>>,
}

impl<'a> Mesh<'a> {
    /// Glues the faces together, or says why they do not fit.
    pub fn new(given: &'a Faces) -> Result<Mesh<'a>> {
        let mut mesh = Mesh { given, corners: given.corners.clone(), twins: Vec::new() };
        mesh.glue()?;
        mesh.orient()?;
        Ok(mesh)
    }

    pub fn vertex_count(&self) -> usize {
        self.given.names.len()
    }

    pub fn side_count(&self) -> usize {
        4 * self.corners.len()
    }

    /// The vertex that a side leaves.
    pub fn tail(&self, side: FaceSide) -> u32 {
        self.corners[face_of(side)][side % 4]
    }

    /// The vertex that a side leads to.
    pub fn head(&self, side: FaceSide) -> u32 {
        self.tail(turned(side, 1))
    }

    /// The same edge as a side of the face beyond, if there is one.
    pub fn twin(&self, side: FaceSide) -> Option<FaceSide> {
        self.twins[side]
    }

    /// Pairs up the sides that join the same two vertices.
    fn glue(&mut self) -> Result<()> {
        let mut first_on_edge = FxHashMap::default();
        self.twins = vec![None; self.side_count()];
        for side in 0..self.side_count() {
            let tail = self.tail(side);
            let head = self.head(side);
            let edge = [tail.min(head), tail.max(head)];
            let first: FaceSide = *first_on_edge.entry(edge).or_insert(side);
            if first != side {
                self.require_can_glue(first, side)?;
                self.twins[first] = Some(side);
                self.twins[side] = Some(first);
            }
        }
        Ok(())
    }

    /// Refuses a `side` that cannot be the twin of the `first` side on its edge.
    fn require_can_glue(&self, first: FaceSide, side: FaceSide) -> Result<()> {
        let first_corners = &self.corners[face_of(first)];
        if self.corners[face_of(side)].iter().all(|corner| first_corners.contains(corner)) {
            let face = self.given.describe_face(face_of(side));
            let other = self.given.describe_face(face_of(first));
            return Err(Error::new(format!("{face} has the same vertices as {other}"))
                .fix("list each bounded face once, and leave out the outer face"));
        }
        if self.twins[first].is_some() {
            let face = self.given.describe_face(face_of(side));
            let from = self.given.describe_vertex(self.tail(side));
            let to = self.given.describe_vertex(self.head(side));
            return Err(Error::new(format!("{face} is the third on the edge from {from} to {to}"))
                .fix("in the plane an edge has at most two faces; check the vertices' order"));
        }
        Ok(())
    }

    /// Reverses faces until every two that share an edge run along it in opposite directions.
    fn orient(&mut self) -> Result<()> {
        let reversals = self.reversals()?;
        if !reversals.contains(&Some(true)) {
            return Ok(());
        }
        for (corners, reversal) in self.corners.iter_mut().zip(reversals) {
            if reversal == Some(true) {
                corners.reverse();
            }
        }
        // Reversing a face renumbers its sides.
        self.glue()
    }

    /// For each face, whether it must be reversed. The first of each group of faces that share
    /// edges stays as it is, and decides the rest.
    fn reversals(&self) -> Result<Vec<Option<bool>>> {
        let mut reversals: Vec<Option<bool>> = vec![None; self.corners.len()];
        for first in 0..reversals.len() {
            if reversals[first].is_some() {
                continue;
            }
            let mut pending = vec![(first, false)];
            while let Some((face, reverse)) = pending.pop() {
                match reversals[face] {
                    Some(settled) if settled == reverse => continue,
                    Some(_) => return Err(self.not_plane_error("a twisted band", face)),
                    None => reversals[face] = Some(reverse),
                }
                for side in sides_of(face) {
                    let Some(twin) = self.twin(side) else { continue };
                    let run_the_same_way = self.tail(twin) == self.tail(side);
                    let reverse_neighbour = if run_the_same_way { !reverse } else { reverse };
                    pending.push((face_of(twin), reverse_neighbour));
                }
            }
        }
        Ok(reversals)
    }

    /// The sides on the outer face, in order around it, or the reason why this is no squaregraph.
    pub fn outline(&self) -> Result<Vec<FaceSide>> {
        let next_free_sides = self.link_free_sides()?;
        self.require_connected()?;
        let mut boundaries = trace_boundaries(next_free_sides);
        if boundaries.len() > 1 {
            return Err(self.hole_error(&boundaries));
        }

        // Each edge is two sides, or one side and a step of the outline.
        let outline = boundaries.pop().unwrap_or_default();
        let edge_count = (self.side_count() + outline.len()) / 2;
        let obeys_euler = self.vertex_count() + self.corners.len() == edge_count + 1;
        if outline.is_empty() || !obeys_euler {
            return Err(self.not_plane_error("a surface with a handle", 0));
        }
        Ok(outline)
    }

    /// For each free side, which is one without a twin, the next along its boundary. It checks the
    /// faces around each vertex on the way.
    fn link_free_sides(&self) -> Result<Vec<Option<FaceSide>>> {
        let mut sides_by_tail: Vec<FaceSide> = (0..self.side_count()).collect();
        sides_by_tail.sort_by_key(|&side| self.tail(side));

        let mut next_free_sides = vec![None; self.side_count()];
        for leaving in sides_by_tail.chunk_by(|&a, &b| self.tail(a) == self.tail(b)) {
            let free: Vec<FaceSide> =
                leaving.iter().copied().filter(|&side| self.twin(side).is_none()).collect();
            self.check_vertex(leaving, &free)?;

            // Each free side begins a fan of faces. The boundary comes in along the fan's last
            // face, and leaves by the first side of the next fan.
            for (index, &first) in free.iter().enumerate() {
                let last = self.fan(first).last().unwrap_or(first);
                let arriving = turned(last, 3);
                next_free_sides[arriving] = Some(free[(index + 1) % free.len()]);
            }
        }
        Ok(next_free_sides)
    }

    /// Checks the faces at one vertex, given all the sides `leaving` it and the `free` ones of
    /// those.
    fn check_vertex(&self, leaving: &[FaceSide], free: &[FaceSide]) -> Result<()> {
        let vertex = self.tail(leaving[0]);
        let is_interior = free.is_empty();
        let fan_starts = if is_interior { &leaving[..1] } else { free };
        let sides_in_fans: usize = fan_starts.iter().map(|&first| self.fan(first).count()).sum();
        if sides_in_fans < leaving.len() {
            let vertex = self.given.describe_vertex(vertex);
            let cause = format!("faces surround the vertex {vertex}, and yet more meet there");
            return Err(Error::new(cause).fix("check whether two vertices have one name"));
        }
        if is_interior && leaving.len() < 4 {
            let vertex = self.given.describe_vertex(vertex);
            let count = leaving.len();
            let cause = format!("the interior vertex {vertex} has only {count} neighbours");
            let fix = "in a squaregraph, four or more faces surround each interior vertex";
            return Err(Error::new(cause).fix(fix));
        }
        Ok(())
    }

    /// The sides that leave a vertex, from `first` on anticlockwise for as long as faces adjoin.
    fn fan(&self, first: FaceSide) -> impl Iterator<Item = FaceSide> {
        let next = move |&side: &FaceSide| self.twin(turned(side, 3)).filter(|&next| next != first);
        std::iter::successors(Some(first), next)
    }

    fn require_connected(&self) -> Result<()> {
        let mut components = petgraph::unionfind::UnionFind::new(self.vertex_count());
        for side in 0..self.side_count() {
            components.union(self.tail(side), self.head(side));
        }
        let is_apart = |corners: &[u32; 4]| !components.equiv(corners[0], self.tail(0));
        let Some(apart) = self.corners.iter().position(is_apart) else { return Ok(()) };

        let apart = self.given.describe_face(apart);
        let first = self.given.describe_face(0);
        Err(Error::new(format!("nothing joins {apart} to {first}"))
            .fix("give one connected graph, with no header, and no blank line inside a polyomino"))
    }

    /// The error for faces with several `boundaries`. It names the shortest that is not known to be
    /// the outer one, which for a polyomino is the one through its first vertex.
    fn hole_error(&self, boundaries: &[Boundary]) -> Error {
        const MOST_SHOWN: usize = 8;

        let is_outer = |boundary: &[FaceSide]| {
            self.given.grid.is_some() && boundary.iter().any(|&side| self.tail(side) == 0)
        };
        let hole = boundaries
            .iter()
            .min_by_key(|boundary| (is_outer(boundary), boundary.len()))
            .expect("there are several boundaries");

        let shown = hole.iter().take(MOST_SHOWN);
        let names: Vec<String> =
            shown.map(|&side| self.given.describe_vertex(self.tail(side))).collect();
        let names = names.join(", ");
        let sides = hole.len();
        let more = if sides > MOST_SHOWN { ", ..." } else { "" };
        Error::new(format!("the faces leave a hole of {sides} sides at {names}{more}"))
            .fix("fill it with faces: every bounded face must be given, and be a quadrilateral")
    }

    /// The error for a `face` that is part of a `shape` such as a twisted band.
    fn not_plane_error(&self, shape: &str, face: usize) -> Error {
        let face = self.given.describe_face(face);
        Error::new(format!("{face} is part of {shape}, which does not lie in the plane"))
            .fix("check whether two vertices have one name, and the order of each face's vertices")
    }
}

/// Follows each free side to the next, until all are sorted into cycles.
fn trace_boundaries(mut next_free_sides: Vec<Option<FaceSide>>) -> Vec<Boundary> {
    let mut boundaries = Vec::new();
    for first in 0..next_free_sides.len() {
        let mut boundary = Vec::new();
        let mut side = first;
        while let Some(next) = next_free_sides[side].take() {
            boundary.push(side);
            side = next;
        }
        if !boundary.is_empty() {
            boundaries.push(boundary);
        }
    }
    boundaries
}
