//! The `kinggraphs` kind: squaregraphs with both diagonals of every face.

use sha2::{Digest, Sha256};

use super::{drawings, spell_degrees};
use crate::draw::GraphGeometry;
use crate::error::Result;
use crate::format::keys::{Keys, Node};
use crate::format::table::Tables;
use crate::kind::{Context, Findings, Kind, Plan};
use crate::king::{KinggraphCensus, Squaregraph};
use crate::report::Gallery;
use crate::runner::{Results, Tasks, Unit};
use crate::text;

pub(in crate::kind) const KIND: Kind = Kind {
    name: "kinggraphs",
    summary: "squaregraphs, from faces or a polyomino, with both diagonals of every face",
    revision: 1,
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
    gallery: Gallery {
        tables: &[("kinggraphs", COLUMNS), (drawings::TABLE, drawings::COLUMNS)],
        figures: drawings::figures,
        ..Gallery::EMPTY
    },
};

const COLUMNS: &[&str] = &[
    "name",
    "faces",
    "vertices",
    "interior_vertices",
    "edges",
    "edges_formula",
    "degrees",
    "crossings_straight",
    "agrees",
];

struct Kinggraphs(Vec<Named>);

struct Named {
    name: String,
    /// Of the shape's text.
    hash: String,
    squaregraph: Squaregraph,
}

fn plan(keys: &Keys, _: &Context) -> Result<Box<dyn Plan>> {
    let blocks = keys.require("graph", "[{ name = \"domino\", shape = \"##\" }]")?;
    let blocks = blocks.some_items("graphs")?;
    if let Some(extra) = blocks.get(drawings::MAX_GRAPHS) {
        let cause = format!("an experiment may have at most {} graphs", drawings::MAX_GRAPHS);
        return Err(extra.error(cause).fix("put the others in a second file"));
    }
    let mut graphs: Vec<Named> = Vec::new();
    for block in blocks {
        let graph = Named::parse(block)?;
        if graphs.iter().any(|other| other.name == graph.name) {
            let cause = format!("two graphs are named `{}`", text::excerpt(&graph.name));
            return Err(block.error(cause).fix("rename one"));
        }
        graphs.push(graph);
    }
    Ok(Box::new(Kinggraphs(graphs)))
}

impl Named {
    fn parse(block: &Node) -> Result<Named> {
        let keys = block.table(&["name", "shape"])?;
        let (name, shape) = (keys.require("name", "\"domino\"")?, keys.require("shape", "\"##\"")?);
        if name.text()?.trim().is_empty() {
            return Err(name.error("a graph's name is empty").fix("give it a name"));
        }
        let spelling = shape.text()?;
        Ok(Named {
            name: name.text()?.trim().into(),
            hash: text::hex(&Sha256::digest(&spelling)),
            squaregraph: shape.locate(spelling.parse())?,
        })
    }

    /// Its counts, and its drawing unless that is too large to show.
    fn unit(&self) -> Unit<'_, (KinggraphCensus, Option<GraphGeometry>)> {
        let seconds = 1e-5 + 5e-6 * self.squaregraph.face_count() as f64;
        Unit::new(format!("kinggraph {}", self.hash), seconds, |work| {
            let graph = self.squaregraph.kinggraph(work.stop)?;
            let census = KinggraphCensus::of(&self.squaregraph, &graph, work.stop)?;
            let drawing = GraphGeometry::check_size(census.edges)
                .ok()
                .map(|()| self.squaregraph.draw(&graph));
            Ok((census, drawing.map(|drawing| GraphGeometry::of(&drawing, work.stop)).transpose()?))
        })
        .about(&self.name)
    }
}

impl Plan for Kinggraphs {
    fn describe(&self) -> String {
        text::counted(self.0.len() as u64, "graph")
    }

    fn tasks(&self) -> Tasks<'_> {
        Box::new(self.0.iter().map(|graph| graph.unit().task()))
    }

    fn tabulate(&self, results: &Results, tables: &Tables) -> Result<Findings> {
        let mut table = tables.create("kinggraphs", COLUMNS)?;
        let mut drawings = tables.create(drawings::TABLE, drawings::COLUMNS)?;
        let (mut findings, mut agreeing) = (Findings::default(), 0);
        for graph in &self.0 {
            let Some((census, sketch)) = results.get(&graph.unit())? else { continue };
            let (name, disagreements) = (text::excerpt(&graph.name), census.disagreements());
            table.cells(&[
                &graph.name,
                &census.faces,
                &census.vertices,
                &census.interior_vertices,
            ])?;
            table.cells(&[
                &census.edges,
                &census.edges_formula(),
                &spell_degrees(&census.degrees),
            ])?;
            table.row(&[&census.crossings, &disagreements.is_empty()])?;
            match sketch {
                Some(sketch) => drawings::write(&sketch, &graph.name, &mut drawings)?,
                None => findings.digest.push(format!("`{name}` is too large to draw.")),
            }
            agreeing += usize::from(disagreements.is_empty());
            findings.failures.extend(disagreements.iter().map(|fault| format!("{name}: {fault}")));
        }
        table.finish()?;
        drawings.finish()?;
        let graphs = self.describe();
        let digest =
            format!("Edges and crossings agree with the formulas on {agreeing} of {graphs}.");
        findings.digest.insert(0, digest);
        Ok(findings)
    }
}
