//! The default figures of the `estimate` kind.

use knightlab_base::Result;
use knightlab_base::table::RowType;
use knightlab_graphs::board::{Board, Graph, Piece, Square};
use knightlab_report::chart::Y;
use knightlab_report::{Figure, Outputs, TableFolder};

use super::tables::{EstimateRow, MoveRow, SampleRow};
use crate::charts::boards::{MAX_FIGURES_PER_TYPE, NO_HEURISTICS, by_board};
use crate::charts::{BoardLabel, FolderBoards};
use crate::draw::{UsedMove, moves_diagram};

pub(super) const OUTPUTS: Outputs = Outputs {
    tables: &[EstimateRow::SCHEMA, SampleRow::SCHEMA, MoveRow::SCHEMA],
    figures,
    ..Outputs::EMPTY
};

/// On a larger board, single moves cannot be told apart.
const MOST_SQUARES_TO_MAP: usize = 2500;

fn figures(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    let table = EstimateRow::SCHEMA.table;
    let boards = folder.boards(table)?;
    let confidence = folder.confidence(table)?;
    let mut figures = Vec::new();
    for [goal] in folder.distinct(table, ["tours"])? {
        if boards.len() > 1 {
            let caption = format!(
                "The estimated number of undirected {goal} tours, as a factor for each square, with {confidence} intervals."
            );
            let per_square = |column: &str| format!("10 ^ ({column} / squares)");
            let y =
                Y::new(per_square("log10")).band(per_square("log10_low"), per_square("log10_high"));
            for (name, chart) in by_board(&goal, table, &boards, NO_HEURISTICS, "Growth per square")
            {
                let chart = chart.matching("tours", &goal).filter("log10 > -1").y(y.clone());
                figures.push(Figure::chart(name, &caption, chart));
            }
        }
        if folder.has(MoveRow::SCHEMA.table) {
            figures.extend(move_maps(folder, &boards, &goal)?);
        }
    }
    Ok(figures)
}

/// A map of the moves of these tours on each of the largest `boards` that can have one.
fn move_maps(folder: &TableFolder<'_>, boards: &[BoardLabel], goal: &str) -> Result<Vec<Figure>> {
    let mut boards: Vec<&BoardLabel> = boards
        .iter()
        .filter(|board| board.can_be_heat_map() && board.squares <= MOST_SQUARES_TO_MAP)
        .collect();
    boards.sort_by_key(|board| std::cmp::Reverse(board.squares));
    boards.truncate(MAX_FIGURES_PER_TYPE);

    let mut moves: Vec<Vec<UsedMove>> = vec![Vec::new(); boards.len()];
    let (mut table, fields) = folder.open::<MoveRow>()?;
    while let Some(row) = table.next_row()? {
        let name = fields.board.text(row)?;
        let piece = fields.piece.text(row).ok();
        let index =
            boards.iter().position(|board| board.name == name && board.piece.as_deref() == piece);
        if let Some(index) = index
            && fields.tours.text(row)? == goal
        {
            let from = Square::new(fields.x.read(row)?, fields.y.read(row)?);
            let to = Square::new(fields.to_x.read(row)?, fields.to_y.read(row)?);
            moves[index].push(UsedMove { ends: [from, to], share: fields.share.read(row)? });
        }
    }

    let mut figures = Vec::new();
    for (board, moves) in boards.into_iter().zip(moves).filter(|(_, moves)| !moves.is_empty()) {
        let caption = format!("How many of the sampled {goal} tours of {board} use each move.");
        let diagram = moves_diagram(&graph_with(board, &moves)?, moves);
        figures.push(Figure::diagram(format!("moves-{}-{goal}", board.stem()), caption, diagram));
    }
    Ok(figures)
}

/// The graph of a `board` that has these `moves`. Any square without one is a hole, since it has a tour.
fn graph_with(board: &BoardLabel, moves: &[UsedMove]) -> Result<Graph> {
    let [width, height, _] = board.sides;
    let frame = board.whole.map_or_else(|| Board::rectangle(width, height), Ok)?;
    let piece = board.piece.as_deref().map_or_else(|| Ok(Piece::knight().clone()), str::parse)?;
    let mut has_move = vec![false; frame.square_count()];
    for square in moves.iter().flat_map(|each| each.ends) {
        has_move[frame.index(frame.require(square)?)] = true;
    }
    let holes: Vec<Square> =
        frame.squares().filter(|&square| !has_move[frame.index(square)]).collect();
    Graph::of_piece(frame, &piece).without(&holes)
}
