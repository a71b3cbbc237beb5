//! Gluing faces along their sides, and checking that the result lies in the plane as a squaregraph.

use knightlab_base::{Error, Result};
use rustc_hash::FxHashMap;

use super::parse::Faces;

/// A side of a face, pointing anticlockwise round it: 4 times the face, plus the corner it leaves.
pub(super) type FaceSide = usize;

/// The side that is `turns` further round the same face.
pub(super) fn turned(side: FaceSide, turns: usize) -> FaceSide {
    side / 4 * 4 + (side + turns) % 4
}

/// Faces that all run the same way round, and how their sides pair up.
pub(super) struct Mesh<'a> {
    given: &'a Faces,
    corners: Vec<[u32; 4]>,
    /// For each side, the same edge as a side of the face beyond it.
    twins: Vec<Option<FaceSide>>,
}

impl<'a> Mesh<'a> {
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
        self.corners[side / 4][side % 4]
    }

    /// The vertex that a side leads to.
    pub fn head(&self, side: FaceSide) -> u32 {
        self.tail(turned(side, 1))
    }

    pub fn twin(&self, side: FaceSide) -> Option<FaceSide> {
        self.twins[side]
    }

    fn glue(&mut self) -> Result<()> {
        let mut first_on_edge = FxHashMap::default();
        self.twins = vec![None; self.side_count()];
        for side in 0..self.side_count() {
            let a = self.tail(side);
            let b = self.head(side);
            let first: FaceSide = *first_on_edge.entry((a.min(b), a.max(b))).or_insert(side);
            if first == side {
                continue;
            }
            let face = side / 4;
            let other = first / 4;
            if self.corners[face].iter().all(|corner| self.corners[other].contains(corner)) {
                let [face, other] = [face, other].map(|face| self.given.face(face));
                return Err(Error::new(format!("{face} has the same vertices as {other}"))
                    .fix("list each bounded face once, and leave out the outer face"));
            }
            if self.twins[first].is_some() {
                let [a, b] = [a, b].map(|vertex| self.given.vertex(vertex));
                let face = self.given.face(face);
                return Err(Error::new(format!("{face} is the third on the edge from {a} to {b}"))
                    .fix("in the plane an edge has at most two faces; check the vertices' order"));
            }
            (self.twins[first], self.twins[side]) = (Some(side), Some(first));
        }
        Ok(())
    }

    /// Reverses faces until every two that share an edge run along it in opposite directions.
    fn orient(&mut self) -> Result<()> {
        let mut reversed: Vec<Option<bool>> = vec![None; self.corners.len()];
        for first in 0..reversed.len() {
            let mut pending = Vec::from_iter(reversed[first].is_none().then_some((first, false)));
            while let Some((face, reverse)) = pending.pop() {
                match reversed[face].replace(reverse) {
                    Some(settled) if settled == reverse => continue,
                    Some(_) => return Err(self.not_plane("a twisted band", face)),
                    None => (),
                }
                pending.extend((4 * face..4 * face + 4).filter_map(|side| {
                    let twin = self.twin(side)?;
                    Some((twin / 4, reverse != (self.tail(twin) == self.tail(side))))
                }));
            }
        }
        if !reversed.contains(&Some(true)) {
            return Ok(());
        }
        let faces = self.corners.iter_mut().zip(reversed);
        for (face, _) in faces.filter(|&(_, reversed)| reversed == Some(true)) {
            face.reverse();
        }
        self.glue()
    }

    /// The sides on the outer face, in order round it, or the reason why this is no squaregraph.
    pub fn outline(&self) -> Result<Vec<FaceSide>> {
        let mut onward = self.link_free_sides()?;
        self.require_connected()?;
        let mut rims: Vec<Vec<FaceSide>> = Vec::new();
        for first in 0..self.side_count() {
            let mut side = first;
            let steps = std::iter::from_fn(|| {
                onward[side].take().map(|next| std::mem::replace(&mut side, next))
            });
            rims.extend(Some(Vec::from_iter(steps)).filter(|rim| !rim.is_empty()));
        }
        if rims.len() > 1 {
            return Err(self.hole(&rims));
        }
        // Each edge is two sides, or one side and a step of the outline.
        let edges = (self.side_count() + rims.first().map_or(0, Vec::len)) / 2;
        let obeys_euler = self.vertex_count() + self.corners.len() == edges + 1;
        rims.pop()
            .filter(|_| obeys_euler)
            .ok_or_else(|| self.not_plane("a surface with a handle", 0))
    }

    /// Checks the faces round each vertex. Gives for each side without a twin the next along its rim.
    fn link_free_sides(&self) -> Result<Vec<Option<FaceSide>>> {
        let mut leaving: Vec<FaceSide> = (0..self.side_count()).collect();
        leaving.sort_by_key(|&side| self.tail(side));
        let mut onward = vec![None; self.side_count()];
        for sides in leaving.chunk_by(|&a, &b| self.tail(a) == self.tail(b)) {
            let vertex = || self.given.vertex(self.tail(sides[0]));
            let free: Vec<FaceSide> =
                sides.iter().copied().filter(|&side| self.twin(side).is_none()).collect();
            let firsts = if free.is_empty() { &sides[..1] } else { &free[..] };
            if firsts.iter().map(|&first| self.fan(first).count()).sum::<usize>() < sides.len() {
                let cause =
                    format!("faces surround the vertex {}, and yet more meet there", vertex());
                return Err(Error::new(cause).fix("check whether two vertices have one name"));
            }
            if free.is_empty() && sides.len() < 4 {
                let vertex = vertex();
                let count = sides.len();
                let cause = format!("the interior vertex {vertex} has only {count} neighbours");
                let fix = "in a squaregraph, four or more faces surround each interior vertex";
                return Err(Error::new(cause).fix(fix));
            }
            for (&first, &next) in free.iter().zip(free.iter().cycle().skip(1)) {
                let last = self.fan(first).last().unwrap_or(first);
                onward[turned(last, 3)] = Some(next);
            }
        }
        Ok(onward)
    }

    /// The sides that leave a vertex, from `first` on anticlockwise for as long as faces adjoin.
    fn fan(&self, first: FaceSide) -> impl Iterator<Item = FaceSide> {
        let next = move |&side: &FaceSide| self.twin(turned(side, 3)).filter(|&next| next != first);
        std::iter::successors(Some(first), next)
    }

    fn require_connected(&self) -> Result<()> {
        let mut parts = petgraph::unionfind::UnionFind::new(self.vertex_count());
        for side in 0..self.side_count() {
            parts.union(self.tail(side), self.head(side));
        }
        match self.corners.iter().position(|face| !parts.equiv(face[0], self.tail(0))) {
            Some(apart) => {
                let [apart, first] = [apart, 0].map(|face| self.given.face(face));
                Err(Error::new(format!("nothing joins {apart} to {first}")).fix(
                    "give one connected graph, with no header, and no blank line inside a polyomino",
                ))
            }
            None => Ok(()),
        }
    }

    /// The outer rim of a polyomino holds its first vertex; of other faces, the longest is taken for it.
    fn hole(&self, rims: &[Vec<FaceSide>]) -> Error {
        const MOST_SHOWN: usize = 8;
        let is_outer = |rim: &[FaceSide]| {
            self.given.grid.is_some() && rim.iter().any(|&side| self.tail(side) == 0)
        };
        let rim = rims
            .iter()
            .min_by_key(|rim| (is_outer(rim), rim.len()))
            .expect("there are several rims");
        let names = rim.iter().take(MOST_SHOWN).map(|&side| self.given.vertex(self.tail(side)));
        let sides = rim.len();
        let names = names.collect::<Vec<_>>().join(", ");
        let more = if sides > MOST_SHOWN { ", ..." } else { "" };
        Error::new(format!("the faces leave a hole of {sides} sides at {names}{more}"))
            .fix("fill it with faces: every bounded face must be given, and be a quadrilateral")
    }

    fn not_plane(&self, shape: &str, face: usize) -> Error {
        let face = self.given.face(face);
        Error::new(format!("{face} is part of {shape}, which does not lie in the plane"))
            .fix("check whether two vertices have one name, and the order of each face's vertices")
    }
}
