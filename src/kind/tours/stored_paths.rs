//! Reading tours back from `paths.csv` and `holes.csv`, so that they can be drawn.

use knightlab_base::{Error, Result};
use knightlab_graphs::board::{Board, Graph, Piece, Square};
use knightlab_graphs::tour::SquarePath;
use knightlab_report::TableFolder;

use super::named_tables::{HoleRow, PathRow};
use crate::draw::require_drawable;

/// The rows of one tour that have been read so far.
#[derive(Clone)]
struct PathSteps {
    graph: Graph,
    /// The number of each step, with its square. The table may have been sorted in another order.
    steps: Vec<(u32, Square)>,
}

impl PathSteps {
    fn into_path(mut self) -> SquarePath {
        self.steps.sort_unstable();
        SquarePath::new(self.graph, self.steps.into_iter().map(|(_, square)| square))
    }
}

/// The path of each of the `names`, in one pass over the table. A path is `None` if the tour was
/// not found, or if it is on a graph without coordinates.
pub(super) fn read(folder: &TableFolder<'_>, names: &[&str]) -> Result<Vec<Option<SquarePath>>> {
    let mut paths: Vec<Option<PathSteps>> = vec![None; names.len()];
    if folder.has("paths") {
        read_steps(folder, names, &mut paths)?;
    }
    Ok(paths.into_iter().map(|path| path.map(PathSteps::into_path)).collect())
}

/// Adds each row of one of the `names` to the path at the same index.
fn read_steps(
    folder: &TableFolder<'_>,
    names: &[&str],
    paths: &mut [Option<PathSteps>],
) -> Result<()> {
    let (mut table, fields) = folder.open::<PathRow>()?;
    while let Some(row) = table.next_row()? {
        let name = fields.name.text(row)?;
        let Some(index) = names.iter().position(|&wanted| wanted == name) else { continue };
        if fields.vertex.text(row).is_ok_and(|vertex| !vertex.is_empty()) {
            continue;
        }

        let at_row = |error: Error| error.at(row.place());
        let path = match &mut paths[index] {
            Some(path) => path,
            unseen => {
                // The table has no column for the piece if that is always the knight.
                let piece = match fields.piece.text(row) {
                    Ok(piece) => piece.parse().map_err(at_row)?,
                    Err(_) => Piece::knight().clone(),
                };
                let graph =
                    stored_graph(folder, fields.board.text(row)?, &piece).map_err(at_row)?;
                unseen.insert(PathSteps { graph, steps: Vec::new() })
            }
        };
        let z = if fields.z.is_present() { fields.z.read(row)? } else { 1 };
        let square = Square { x: fields.x.read(row)?, y: fields.y.read(row)?, z };
        path.steps.push((fields.step.read(row)?, path.graph.require(square).map_err(at_row)?));
    }
    Ok(())
}

/// The board that has this `name` in the tables, with a piece on it. A name that is not a size is
/// that of a shape, whose frame and holes are in `holes.csv`.
fn stored_graph(folder: &TableFolder<'_>, name: &str, piece: &Piece) -> Result<Graph> {
    let mut frame = name.parse::<Board>();
    let mut holes = Vec::new();
    if frame.is_err() && folder.has("holes") {
        let (mut table, fields) = folder.open::<HoleRow>()?;
        while let Some(row) = table.next_row()? {
            if fields.board.text(row)? != name {
                continue;
            }
            frame = Ok(fields.frame.read(row)?);
            let z = if fields.z.is_present() { fields.z.read(row)? } else { None };
            if let (Some(x), Some(y)) = (fields.x.read(row)?, fields.y.read(row)?) {
                holes.push(Square { x, y, z: z.unwrap_or(1) });
            }
        }
    }
    let without_holes = Graph::of_piece(frame?, piece);
    require_drawable(&without_holes)?;
    without_holes.without(&holes)
}
