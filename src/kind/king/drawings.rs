//! The table of drawings of graphs, and the figures made from it.

use knightlab_base::table::{RowType, Tables, table};
use knightlab_base::{Error, Result, text};
use knightlab_report::chart::Point;
use knightlab_report::{Figure, TableFolder};

use crate::draw::GraphGeometry;

table! {
    /// A point of a vertex, an edge or a crossing. Each sort of `part` is numbered from 1.
    pub(super) struct DrawingRow in "drawings" {
        drawing: String, part: &'static str, number: usize, x: f64, y: f64,
    }
}

/// The most graphs that one experiment draws.
pub(super) const MAX_GRAPHS: usize = 100;

pub(super) fn write(sketch: &GraphGeometry, name: &str, tables: &mut Tables) -> Result<()> {
    let mut part = |part, items: &mut dyn Iterator<Item = &[Point]>| {
        (1..).zip(items).try_for_each(|(number, points)| {
            points.iter().try_for_each(|&(x, y)| {
                tables.write(&DrawingRow { drawing: name.into(), part, number, x, y })
            })
        })
    };
    part("vertex", &mut sketch.vertices.chunks(1))?;
    part("edge", &mut sketch.edges.iter().map(Vec::as_slice))?;
    part("crossing", &mut sketch.crossings.chunks(1))
}

/// A figure for each drawing in the folder's table.
pub(super) fn figures(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    let figure = |(name, sketch): (String, GraphGeometry)| {
        let crossings = text::counted(sketch.crossings.len() as u64, "crossing");
        let caption = format!("The drawing “{name}”, with {crossings}.");
        Figure::diagram(format!("drawing-{name}"), caption, sketch.diagram())
    };
    let sketches = if folder.has(DrawingRow::SCHEMA.table) { read(folder)? } else { Vec::new() };
    Ok(sketches.into_iter().map(figure).collect())
}

fn read(folder: &TableFolder<'_>) -> Result<Vec<(String, GraphGeometry)>> {
    let (mut reader, fields) = folder.open::<DrawingRow>()?;
    let mut sketches: Vec<(String, GraphGeometry)> = Vec::new();
    while let Some(row) = reader.next_row()? {
        let fault = |cause: &str| {
            Error::new(cause).fix("run the experiment again to restore the table").at(row.place())
        };
        let drawing = fields.drawing.text(row)?;
        let point = (fields.x.read(row)?, fields.y.read(row)?);
        let known = sketches.iter().rposition(|(name, _)| name == drawing);
        let index = known.unwrap_or_else(|| {
            sketches.push((drawing.into(), GraphGeometry::default()));
            sketches.len() - 1
        });
        let GraphGeometry { vertices, edges, crossings } = &mut sketches[index].1;
        match (text::fold(fields.part.text(row)?).as_str(), fields.number.read(row)?) {
            ("vertex", _) => vertices.push(point),
            ("crossing", _) => crossings.push(point),
            ("edge", next) if next == edges.len() + 1 => edges.push(vec![point]),
            ("edge", last @ 1..) if last == edges.len() => edges[last - 1].push(point),
            ("edge", _) => return Err(fault("the edges are out of order")),
            _ => return Err(fault("the part is not vertex, edge or crossing")),
        }
    }
    Ok(sketches)
}
