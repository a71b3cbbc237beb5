//! The table of drawings of graphs, and the figures made from it.

use knightlab_base::table::{RowType, Tables, table};
use knightlab_base::{Error, Result, text};
use knightlab_report::chart::Point;
use knightlab_report::{Figure, TableFolder};

use crate::draw::GraphGeometry;

table! {
    /// A point of a vertex, an edge or a crossing. Vertices, edges and crossings are each numbered
    /// from 1, and an edge has a row for each end and bend.
    pub(super) struct DrawingRow in "drawings" {
        drawing: String,
        // `vertex`, `edge` or `crossing`.
        part: &'static str,
        number: usize,
        x: f64,
        y: f64,
    }
}

/// The most graphs that one experiment draws.
pub(super) const MAX_GRAPHS: usize = 100;

/// Writes the rows of the drawing of this `name`.
pub(super) fn write(geometry: &GraphGeometry, name: &str, tables: &mut Tables) -> Result<()> {
    let mut write_point = |part, number, point: &Point| {
        let (x, y) = *point;
        tables.write(&DrawingRow { drawing: name.into(), part, number, x, y })
    };
    for (number, vertex) in (1..).zip(&geometry.vertices) {
        write_point("vertex", number, vertex)?;
    }
    for (number, edge) in (1..).zip(&geometry.edges) {
        for point in edge {
            write_point("edge", number, point)?;
        }
    }
    for (number, crossing) in (1..).zip(&geometry.crossings) {
        write_point("crossing", number, crossing)?;
    }
    Ok(())
}

/// A figure for each drawing in the folder's table.
pub(super) fn figures(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    if !folder.has(DrawingRow::SCHEMA.table) {
        return Ok(Vec::new());
    }
    let mut figures = Vec::new();
    for (name, geometry) in read(folder)? {
        let crossings = text::counted(geometry.crossings.len() as u64, "crossing");
        let caption = format!("The drawing “{name}”, with {crossings}.");
        figures.push(Figure::diagram(format!("drawing-{name}"), caption, geometry.diagram()));
    }
    Ok(figures)
}

/// Each drawing in the folder's table, with its name.
fn read(folder: &TableFolder<'_>) -> Result<Vec<(String, GraphGeometry)>> {
    let (mut reader, fields) = folder.open::<DrawingRow>()?;
    let mut drawings: Vec<(String, GraphGeometry)> = Vec::new();
    while let Some(row) = reader.next_row()? {
        let name = fields.drawing.text(row)?;
        let point = (fields.x.read(row)?, fields.y.read(row)?);
        let part = text::fold(fields.part.text(row)?);
        let number = fields.number.read(row)?;

        // A drawing's rows are usually together, so the latest drawing is tried first.
        let index = match drawings.iter().rposition(|(known, _)| known == name) {
            Some(index) => index,
            None => {
                drawings.push((name.into(), GraphGeometry::default()));
                drawings.len() - 1
            }
        };
        let (_, geometry) = &mut drawings[index];
        add_point(geometry, &part, number, point).map_err(|error| {
            error.fix("run the experiment again to restore the table").at(row.place())
        })?;
    }
    Ok(drawings)
}

/// Adds the point of one row. An edge's point must begin the next edge or continue the last.
fn add_point(geometry: &mut GraphGeometry, part: &str, number: usize, point: Point) -> Result<()> {
    let edge_count = geometry.edges.len();
    match part {
        "vertex" => geometry.vertices.push(point),
        "crossing" => geometry.crossings.push(point),
        "edge" if number == edge_count + 1 => geometry.edges.push(vec![point]),
        "edge" if number == edge_count && number > 0 => geometry.edges[number - 1].push(point),
        "edge" => return Err(Error::new("the edges are out of order")),
        _ => return Err(Error::new("the part is not vertex, edge or crossing")),
    }
    Ok(())
}
