//! The table of drawings of graphs, and the figures made from it.

use crate::chart::Point;
use crate::draw::GraphGeometry;
use crate::error::{Error, Result};
use crate::format::table::TableWriter;
use crate::report::{Figure, Folder};
use crate::text;

pub(super) const TABLE: &str = "drawings";
pub(super) const COLUMNS: &[&str] = &["drawing", "part", "number", "x", "y"];

/// The most graphs that one experiment draws.
pub(super) const MAX_GRAPHS: usize = 100;

pub(super) fn write(sketch: &GraphGeometry, name: &str, table: &mut TableWriter<'_>) -> Result<()> {
    let mut part = |part: &str, items: &mut dyn Iterator<Item = &[Point]>| {
        (1u32..).zip(items).try_for_each(|(number, points)| {
            points.iter().try_for_each(|(x, y)| table.row(&[&name, &part, &number, x, y]))
        })
    };
    part("vertex", &mut sketch.vertices.chunks(1))?;
    part("edge", &mut sketch.edges.iter().map(Vec::as_slice))?;
    part("crossing", &mut sketch.crossings.chunks(1))
}

/// A figure for each drawing in the folder's table.
pub(super) fn figures(folder: &Folder<'_>) -> Result<Vec<Figure>> {
    let figure = |(name, sketch): (String, GraphGeometry)| {
        let crossings = text::counted(sketch.crossings.len() as u64, "crossing");
        let caption = format!("The drawing “{name}”, with {crossings}.");
        Figure::diagram(format!("drawing-{name}"), caption, sketch.diagram())
    };
    let sketches = if folder.has(TABLE) { read(folder)? } else { Vec::new() };
    Ok(sketches.into_iter().map(figure).collect())
}

fn read(folder: &Folder<'_>) -> Result<Vec<(String, GraphGeometry)>> {
    let (mut reader, [drawing, part, number, x, y]) =
        folder.open(TABLE, ["drawing", "part", "number", "x", "y"])?;
    let mut sketches: Vec<(String, GraphGeometry)> = Vec::new();
    while let Some(row) = reader.next_row()? {
        let fault = |cause: &str| {
            Error::new(cause).fix("run the experiment again to restore the table").at(row.place())
        };
        let point =
            row.number(x)?.zip(row.number(y)?).ok_or_else(|| fault("a coordinate is empty"))?;
        let known = sketches.iter().rposition(|(name, _)| name == row.text(drawing));
        let index = known.unwrap_or_else(|| {
            sketches.push((row.text(drawing).into(), GraphGeometry::default()));
            sketches.len() - 1
        });
        let GraphGeometry { vertices, edges, crossings } = &mut sketches[index].1;
        match (text::fold(row.text(part)).as_str(), row.integer::<usize>(number)?) {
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
