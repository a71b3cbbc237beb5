//! The figures of the `tours` kind, drawn from its tables.

use knightlab_base::keys::{Keys, Node};
use knightlab_base::table::RowType;
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Board, Graph, Piece, Square};
use knightlab_graphs::format::board::BoardFiles;
use knightlab_graphs::tour::SquarePath;
use knightlab_report::chart::{Chart, Diagram};
use knightlab_report::{DrawFigure, Figure, FigureType, Outputs, TableFolder};

use super::existence::{ExistenceRow, TourStartRow};
use super::named::{HoleRow, PathRow, TourRow};
use crate::charts::FolderBoards;
use crate::charts::boards::PieceBoards;
use crate::charts::sizes::Sizes;
use crate::draw::{degree_diagram, path_diagram, require_drawable};
use crate::kind::keys;

pub(super) const OUTPUTS: Outputs = Outputs {
    tables: &[
        ExistenceRow::SCHEMA,
        TourStartRow::SCHEMA,
        TourRow::SCHEMA,
        PathRow::SCHEMA,
        HoleRow::SCHEMA,
    ],
    figures,
    types: &[
        FigureType { name: "tour", keys: &["tour", "numbers"] },
        FigureType { name: "degrees", keys: &["board", "piece"] },
    ],
    ..Outputs::EMPTY
};

/// Checks a `[[figure]]` of one of the types above.
pub(crate) fn parse_diagram(
    figure_type: &FigureType,
    keys: &Keys,
    files: &BoardFiles<'_>,
) -> Result<DrawFigure> {
    match figure_type.name {
        "tour" => tour_block(keys, files),
        _ => degrees_block(keys, files),
    }
}

/// Further tours are drawn only if a `[[figure]]` asks.
const MOST_DRAWN: usize = 50;

fn figures(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    let has_starts = folder.distinct("existence", ["starts"])? != [["0"]];
    for of in PieceBoards::all(&folder.boards("existence")?).into_iter().filter(|_| has_starts) {
        let are_rectangles =
            of.boards.iter().all(|board| board.whole.is_some_and(Board::is_rectangle));
        if !are_rectangles || !Sizes::of_boards("existence", &of.boards).fill_a_plane() {
            continue;
        }
        let chart =
            Chart::heat_map("existence", "width", "height", "100 * tour_starts / max(starts, 1)")
                .mark("tour_starts == 0", "no tour")
                .value_range(0.0, 100.0)
                .labels("Width", "Height")
                .value_label("Starts with a tour (%)");
        figures.push(Figure::chart(
            of.name("existence"),
            "Which rectangles have tours, and from how many starts.",
            of.select(chart),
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

/// The path of each name, if it has one on a board, in one pass over the table.
fn paths(folder: &TableFolder<'_>, names: &[&str]) -> Result<Vec<Option<SquarePath>>> {
    let mut found: Vec<Option<(Graph, Vec<_>)>> = vec![None; names.len()];
    if folder.has("paths") {
        let (mut table, PathRow { name, board, piece, step, x, y, z, vertex }) =
            folder.open::<PathRow>()?;
        while let Some(row) = table.next_row()? {
            let name = name.text(row)?;
            let Some(place) = names.iter().position(|&wanted| wanted == name) else {
                continue;
            };
            if vertex.text(row).is_ok_and(|vertex| !vertex.is_empty()) {
                continue;
            }
            let (graph, steps) = match &mut found[place] {
                Some(known) => known,
                new => {
                    let piece = piece.text(row).map_or(Ok(Piece::knight().clone()), str::parse);
                    let graph =
                        piece.and_then(|piece| stored_graph(folder, board.text(row)?, &piece));
                    new.insert((graph.map_err(|error| error.at(row.place()))?, Vec::new()))
                }
            };
            let z = if z.is_present() { z.read(row)? } else { 1 };
            let square = graph.require(Square { x: x.read(row)?, y: y.read(row)?, z });
            steps.push((step.read(row)?, square.map_err(|error| error.at(row.place()))?));
        }
    }
    let path = |(graph, mut steps): (Graph, Vec<(u32, Square)>)| {
        steps.sort_unstable();
        SquarePath::new(graph, steps.into_iter().map(|(_, square)| square))
    };
    Ok(found.into_iter().map(|found| found.map(path)).collect())
}

/// The board of a name in the tables, with a piece on it.
fn stored_graph(folder: &TableFolder<'_>, name: &str, piece: &Piece) -> Result<Graph> {
    let mut frame = name.parse::<Board>();
    let mut holes = Vec::new();
    if frame.is_err() && folder.has("holes") {
        let (mut table, fields) = folder.open::<HoleRow>()?;
        while let Some(row) = table.next_row()? {
            if fields.board.text(row)? == name {
                frame = Ok(fields.frame.read(row)?);
                let z = if fields.z.is_present() { fields.z.read(row)? } else { None }.unwrap_or(1);
                holes.extend(fields.x.read(row)?.zip(fields.y.read(row)?).map(|(x, y)| Square {
                    x,
                    y,
                    z,
                }));
            }
        }
    }
    let whole = Graph::of_piece(frame?, piece);
    require_drawable(&whole)?;
    whole.without(&holes)
}

fn tour_block(keys: &Keys, _: &BoardFiles<'_>) -> Result<DrawFigure> {
    let name = keys.require("tour", "\"8x8\"")?.text()?;
    let numbered = keys.read("numbers", Node::boolean)?;
    Ok(Box::new(move |folder| -> Result<Diagram> {
        let path = paths(folder, &[name.trim()])?.pop().flatten().ok_or_else(|| {
            Error::new(format!("the tour `{}` has no path to draw", text::excerpt(&name)))
                .fix("tours.csv says why, unless it is of a graph; remove the figure, or ask for another tour")
        })?;
        Ok(path_diagram(&path, numbered))
    }))
}

fn degrees_block(keys: &Keys, files: &BoardFiles<'_>) -> Result<DrawFigure> {
    let node = keys.require("board", "8")?;
    let piece = keys.read("piece", Node::parse)?.unwrap_or(Piece::knight().clone());
    let graph = keys::one_graph(node, &piece, &[], files)?;
    node.locate(require_drawable(&graph))?;
    Ok(Box::new(move |_| Ok(degree_diagram(&graph))))
}
