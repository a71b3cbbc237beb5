//! The `kinggraphs` kind: squaregraphs with both diagonals of every face.
//!
//! A *squaregraph* is a plane graph whose inner faces have four sides, and whose inner vertices
//! have at least four edges.

use knightlab_base::keys::{Keys, Node};
use knightlab_base::table::{RowType, Tables, table};
use knightlab_base::{Error, Result, text};
use knightlab_graphs::king::{KinggraphCensus, Squaregraph};
use knightlab_report::Outputs;
use knightlab_runner::{Results, Unit, Units};
use sha2::{Digest, Sha256};

use super::drawings::{self, DrawingRow};
use super::format_degrees;
use crate::draw::GraphGeometry;
use crate::kind::{Context, Findings, Kind, Plan};

pub(in crate::kind) const KIND: Kind = Kind {
    name: "kinggraphs",
    summary: "squaregraphs, from faces or a polyomino, with both diagonals of every face",
    revision: 1,
    table_revision: 1,
    keys: &["graph"],
    starter: r#"kind = "kinggraphs"

[[graph]]
name = "three in a row"
# One face a line: its four vertices, in order round it.
shape = """
a b f e
b c g f
c d h g
"""

[[graph]]
name = "T"
# Or a polyomino: # for a face and . for none.
shape = """
###
.#.
"""
"#,
    plan,
    outputs: Outputs {
        tables: &[KinggraphRow::SCHEMA, DrawingRow::SCHEMA],
        figures: drawings::figures,
        ..Outputs::EMPTY
    },
};

table! {
    /// The counts of one kinggraph.
    struct KinggraphRow in "kinggraphs" {
        name: String,
        faces: u64,
        vertices: u64,
        interior_vertices: u64,
        edges: u64,
        edges_formula: u64,
        degrees: String,
        crossings_straight: u64,
        agrees: bool,
    }
}

/// A checked `kinggraphs` experiment.
struct KinggraphsPlan {
    graphs: Vec<NamedSquaregraph>,
}

/// One `[[graph]]` of the experiment.
struct NamedSquaregraph {
    name: String,
    /// The SHA-256 of the shape's text, which stands for it in the key of its unit.
    hash: String,
    squaregraph: Squaregraph,
}

fn plan(keys: &Keys, _: &Context) -> Result<Box<dyn Plan>> {
    let blocks = keys.require("graph", "[{ name = \"domino\", shape = \"##\" }]")?;
    let blocks = blocks.some_items("graphs")?;
    if let Some(extra) = blocks.get(drawings::MAX_GRAPHS) {
        let cause = format!("an experiment may have at most {} graphs", drawings::MAX_GRAPHS);
        return extra.locate(Err(Error::limit(cause).fix("put the others in a second file")));
    }

    let mut graphs: Vec<NamedSquaregraph> = Vec::new();
    for block in blocks {
        let graph = NamedSquaregraph::parse(block)?;
        if graphs.iter().any(|other| other.name == graph.name) {
            let cause = format!("two graphs are named `{}`", text::excerpt(&graph.name));
            return Err(block.error(cause).fix("rename one"));
        }
        graphs.push(graph);
    }
    Ok(Box::new(KinggraphsPlan { graphs }))
}

impl NamedSquaregraph {
    fn parse(block: &Node) -> Result<NamedSquaregraph> {
        let keys = block.table(&["name", "shape"])?;
        let name = keys.require("name", "\"domino\"")?;
        let shape = keys.require("shape", "\"##\"")?;
        if name.text()?.trim().is_empty() {
            return Err(name.error("a graph's name is empty").fix("give it a name"));
        }
        let shape_text = shape.text()?;
        Ok(NamedSquaregraph {
            name: name.text()?.trim().into(),
            hash: text::hex(&Sha256::digest(&shape_text)),
            squaregraph: shape.locate(shape_text.parse())?,
        })
    }

    /// The unit that gives the kinggraph's counts and its drawing. The drawing is `None` if it is
    /// too large to show.
    fn unit(&self) -> Unit<'_, (KinggraphCensus, Option<GraphGeometry>)> {
        let seconds = 1e-5 + 5e-6 * self.squaregraph.face_count() as f64;
        Unit::new(format!("kinggraph {}", self.hash), seconds, |work| {
            let graph = self.squaregraph.kinggraph(work.stop)?;
            let census = KinggraphCensus::of(&self.squaregraph, &graph, work.stop)?;
            if GraphGeometry::check_size(census.edges).is_err() {
                return Ok((census, None));
            }
            let geometry = GraphGeometry::of(&self.squaregraph.draw(&graph), work.stop)?;
            Ok((census, Some(geometry)))
        })
        .about(&self.name)
    }
}

impl Plan for KinggraphsPlan {
    fn describe(&self) -> String {
        text::counted(self.graphs.len() as u64, "graph")
    }

    fn units(&self) -> Units<'_> {
        Box::new(self.graphs.iter().map(|graph| graph.unit().into_any()))
    }

    fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<Findings> {
        tables.begin::<KinggraphRow>()?;
        tables.begin::<DrawingRow>()?;

        let mut findings = Findings::default();
        let mut agreeing_graphs = 0;
        for graph in &self.graphs {
            let Some((census, geometry)) = results.get(&graph.unit())? else { continue };
            let name = text::excerpt(&graph.name);
            let disagreements = census.disagreements();
            tables.write(&KinggraphRow {
                name: graph.name.clone(),
                faces: census.faces,
                vertices: census.vertices,
                interior_vertices: census.interior_vertices,
                edges: census.edges,
                edges_formula: census.edges_formula(),
                degrees: format_degrees(&census.degrees),
                crossings_straight: census.crossings,
                agrees: disagreements.is_empty(),
            })?;
            match geometry {
                Some(geometry) => drawings::write(&geometry, &graph.name, tables)?,
                None => findings.summary_lines.push(format!("`{name}` is too large to draw.")),
            }
            agreeing_graphs += usize::from(disagreements.is_empty());
            findings.failures.extend(disagreements.iter().map(|fault| format!("{name}: {fault}")));
        }

        let graphs = self.describe();
        let summary = format!(
            "Edges and crossings agree with the formulas on {agreeing_graphs} of {graphs}."
        );
        findings.summary_lines.insert(0, summary);
        Ok(findings)
    }
}
