//! The figures of the `tours` kind, drawn from its tables.

use super::existence::{ExistenceRow, TourStartRow};
use super::named::{PathRow, TourRow};
use crate::board::{Board, Square};
use crate::chart::{Chart, Diagram};
use crate::draw::{degree_diagram, path_diagram, require_drawable};
use crate::error::{Error, Result};
use crate::format::keys::{Keys, Node};
use crate::format::table::RowType;
use crate::report::size_charts::Sizes;
use crate::report::{DrawFigure, Figure, FigureType, Outputs, TableFolder};
use crate::text;
use crate::tour::KnightPath;

pub(super) const OUTPUTS: Outputs = Outputs {
    tables: &[ExistenceRow::SCHEMA, TourStartRow::SCHEMA, TourRow::SCHEMA, PathRow::SCHEMA],
    figures,
    types: &[
        FigureType { name: "tour", keys: &["tour", "numbers"], parse: tour_block },
        FigureType { name: "degrees", keys: &["board"], parse: degrees_block },
    ],
    ..Outputs::EMPTY
};

/// Further tours are drawn only if a `[[figure]]` asks.
const MOST_DRAWN: usize = 50;

fn figures(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    let boards = folder.distinct("existence", ["board"])?;
    let is_rectangle = |[board]: &[String; 1]| board.parse().is_ok_and(Board::is_rectangle);
    if folder.has("existence")
        && boards.iter().all(is_rectangle)
        && Sizes::of(folder, "existence")?.fill_a_plane()
    {
        let chart =
            Chart::heat_map("existence", "width", "height", "100 * tour_starts / max(starts, 1)")
                .mark("tour_starts == 0", "no tour")
                .value_range(0.0, 100.0)
                .labels("Width", "Height")
                .value_label("Starts with a tour (%)");
        figures.push(Figure::chart(
            "existence",
            "Which rectangles have tours, and from how many starts.",
            chart,
        ));
    }
    let mut tours = folder.distinct("tours", ["name", "summary"])?;
    tours.truncate(MOST_DRAWN);
    let names: Vec<&str> = tours.iter().map(|[name, _]| name.as_str()).collect();
    for ([name, summary], path) in tours.iter().zip(paths(folder, &names)?) {
        figures.extend(path.map(|path| Figure::diagram(name, summary, path_diagram(&path, None))));
    }
    Ok(figures)
}

/// The path of each name, if it has one, in one pass over the table.
fn paths(folder: &TableFolder<'_>, names: &[&str]) -> Result<Vec<Option<KnightPath>>> {
    let mut found: Vec<Option<(Board, Vec<_>)>> = vec![None; names.len()];
    if folder.has("paths") {
        let (mut table, PathRow { name, board, step, x, y, z }) = folder.open::<PathRow>()?;
        while let Some(row) = table.next_row()? {
            let name = name.text(row)?;
            let Some(place) = names.iter().position(|&wanted| wanted == name) else {
                continue;
            };
            let (board, steps) = match &mut found[place] {
                Some(known) => known,
                new => new.insert((require_drawable(board.read(row)?)?, Vec::new())),
            };
            let z = if z.is_present() { z.read(row)? } else { 1 };
            let square = board.require(Square { x: x.read(row)?, y: y.read(row)?, z });
            steps.push((step.read(row)?, square.map_err(|error| error.at(row.place()))?));
        }
    }
    let path = |(board, mut steps): (Board, Vec<(u32, Square)>)| {
        steps.sort_unstable();
        KnightPath::new(board, steps.into_iter().map(|(_, square)| square))
    };
    Ok(found.into_iter().map(|found| found.map(path)).collect())
}

fn tour_block(keys: &Keys) -> Result<DrawFigure> {
    let name = keys.require("tour", "\"8x8\"")?.text()?;
    let numbered = keys.read("numbers", Node::boolean)?;
    Ok(Box::new(move |folder| -> Result<Diagram> {
        let path = paths(folder, &[name.trim()])?.pop().flatten().ok_or_else(|| {
            Error::new(format!("the tour `{}` has no path to draw", text::excerpt(&name)))
                .fix("tours.csv says why; remove the figure, or ask for another tour")
        })?;
        Ok(path_diagram(&path, numbered))
    }))
}

fn degrees_block(keys: &Keys) -> Result<DrawFigure> {
    let node = keys.require("board", "8")?;
    let board = node.locate(require_drawable(node.parse()?))?;
    Ok(Box::new(move |_| Ok(degree_diagram(board))))
}
