//! Squaregraphs, and the kinggraphs made by adding both diagonals of each face.
//!
//! A squaregraph is a plane graph whose bounded faces are quadrilaterals and whose interior
//! vertices have four or more neighbours.

mod mesh;
mod parse;
mod rhombi;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::str::FromStr;

use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result};
use mesh::Mesh;
use parse::Faces;
use serde::{Deserialize, Serialize};

use super::census::FormulaChecks;
use super::graph::all_pairs;
use super::{Drawing, DrawingPoint, EdgeList};

/// A connected squaregraph, drawn so that every face is a parallelogram.
#[derive(Debug)]
pub struct Squaregraph {
    names: Vec<String>,
    /// Each face's vertices, in order around it.
    faces: Vec<[u32; 4]>,
    /// The position of each vertex.
    points: Vec<DrawingPoint>,
    /// The number of vertices that are not on the outer face.
    interior_vertices: usize,
}

/// Reads a list of faces or a drawn polyomino, and checks that it is a squaregraph.
impl FromStr for Squaregraph {
    type Err = Error;

    fn from_str(text: &str) -> Result<Squaregraph> {
        let given = Faces::parse(text)?;
        let mesh = Mesh::new(&given)?;
        let outline = mesh.outline()?;
        let points = match &given.grid {
            Some(points) => points.clone(),
            None => rhombi::vertex_positions(&mesh, &outline)?,
        };

        let mut outer: Vec<u32> = outline.iter().map(|&side| mesh.tail(side)).collect();
        outer.sort_unstable();
        outer.dedup();
        let interior_vertices = points.len() - outer.len();
        Ok(Squaregraph { names: given.names, faces: given.corners, points, interior_vertices })
    }
}

impl Squaregraph {
    pub fn face_count(&self) -> usize {
        self.faces.len()
    }

    /// Each vertex's name, which holds only letters, digits and `_ - . , '`.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Each vertex's coordinates, in lengths of a side.
    pub fn places(&self) -> Vec<(f64, f64)> {
        let [a, b, ..] = self.faces[0].map(|vertex| self.points[vertex as usize]);
        let side = libm::hypot((a.x - b.x).into(), (a.y - b.y).into());
        self.points
            .iter()
            .map(|point| (f64::from(point.x) / side, f64::from(point.y) / side))
            .collect()
    }

    /// The graph in which two vertices are joined when they are on one face.
    pub fn kinggraph(&self, stop: &Stop) -> Result<EdgeList> {
        EdgeList::from_pairs(self.names.len(), self.faces.len(), stop, |face| {
            all_pairs(&self.faces[face])
        })
    }

    /// Draws this squaregraph's `kinggraph` with straight edges.
    pub fn draw<'a>(&self, kinggraph: &'a EdgeList) -> Drawing<'a> {
        Drawing::straight(kinggraph, self.points.clone())
    }
}

/// Counts made on a kinggraph and its drawing.
#[derive(Debug, Serialize, Deserialize)]
pub struct KinggraphCensus {
    pub faces: u64,
    pub vertices: u64,
    pub interior_vertices: u64,
    pub edges: u64,
    /// How many vertices have each degree.
    pub degrees: BTreeMap<u32, u64>,
    /// The crossings of the straight drawing.
    pub crossings: u64,
}

impl KinggraphCensus {
    pub fn of(squaregraph: &Squaregraph, kinggraph: &EdgeList, stop: &Stop) -> Result<Self> {
        Ok(KinggraphCensus {
            faces: squaregraph.face_count() as u64,
            vertices: kinggraph.vertex_count() as u64,
            interior_vertices: squaregraph.interior_vertices as u64,
            edges: kinggraph.edges().len() as u64,
            degrees: kinggraph.degree_distribution(stop)?,
            crossings: squaregraph.draw(kinggraph).count_crossings(stop)?,
        })
    }

    /// The number of edges, V + 3F - 1. Euler's formula gives V + F - 1 sides, and each face has
    /// two diagonals.
    pub fn edges_formula(&self) -> u64 {
        self.vertices + 3 * self.faces - 1
    }

    /// A sentence for each count that is not what its formula says.
    pub fn disagreements(&self) -> Vec<String> {
        let mut checks = FormulaChecks::default();
        checks.compare("edges", self.edges, self.edges_formula());
        checks.compare("crossings", self.crossings, self.faces);
        checks.disagreements
    }
}
