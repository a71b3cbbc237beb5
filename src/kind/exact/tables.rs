//! The tables, summary and default figures of the `exact` kind.
//!
//! A *case* is one heuristic on one board. A start is *viable* if no theorem rules out a tour from
//! it.

use knightlab_base::stats::show_probability;
use knightlab_base::table::{RowType, Tables, table};
use knightlab_base::{Result, text};
use knightlab_graphs::board::{Goal, Graph, Piece, Square};
use knightlab_graphs::walk::HEURISTIC_NAMES;
use knightlab_graphs::walk::exact::TreeOutcome;
use knightlab_report::chart::Y;
use knightlab_report::{Figure, Outputs, TableFolder};
use num_bigint::BigUint;

use crate::charts::FolderBoards;
use crate::charts::boards::{CaseLabel, by_board, cases_to_map, square_map};
use crate::charts::rules::Merit;
use crate::charts::shares::share_figure;
use crate::kind::keys::NamedHeuristic;
use crate::kind::start_maps::is_worth_a_map;

table! {
    /// One heuristic from one start.
    pub(super) struct ExactRow in "exact" {
        board: Graph,
        piece: Option<Piece>,
        heuristic: String,
        x: u32,
        y: u32,
        z: u32,
        vertex: Option<String>,
        // The probabilities of a tour and of a closed tour.
        p_tour: f64,
        p_closed: f64,
        // The different walks that the ties allow, and how many of them are tours and closed tours.
        paths: BigUint,
        tours: BigUint,
        closed: BigUint,
        viable: bool,
    }
}

table! {
    /// One heuristic on one board.
    pub(super) struct ExactTotalsRow in "totals" {
        board: Graph,
        piece: Option<Piece>,
        width: u32,
        height: u32,
        depth: u32,
        squares: usize,
        heuristic: String,
        rule: String,
        starts: usize,
        p_tour: f64,
        p_closed: f64,
        paths: BigUint,
        tours: BigUint,
        closed: BigUint,
        viable_starts: usize,
        viable_p_tour: Option<f64>,
    }
}

pub(super) const OUTPUTS: Outputs = Outputs {
    tables: &[ExactRow::SCHEMA, ExactTotalsRow::SCHEMA],
    figures,
    series: &HEURISTIC_NAMES,
    ..Outputs::EMPTY
};

/// What the figures call the chance of a tour.
const CHANCE_LABEL: &str = "Probability of a tour";

/// Writes the rows of a case that has at least one start, and returns a sentence about it.
pub(super) fn write(
    tables: &mut Tables,
    graph: &Graph,
    named: &NamedHeuristic,
    outcomes: &[(Square, TreeOutcome)],
) -> Result<String> {
    let mut sum = TreeOutcome::default();
    let mut viable_starts = 0;
    for (start, outcome) in outcomes {
        let row = start_row(graph, named, *start, outcome.clone());
        tables.write(&row)?;
        sum.add(outcome);
        viable_starts += usize::from(row.viable);
    }

    let viable_p_tour = (viable_starts > 0).then(|| sum.p_tour / viable_starts as f64);
    let TreeOutcome { p_tour, p_closed, paths, tours, closed } = sum.chosen_from(outcomes.len());
    let [width, height, depth] = graph.frame().sides();
    let totals = ExactTotalsRow {
        board: graph.clone(),
        piece: graph.piece().cloned(),
        width,
        height,
        depth,
        squares: graph.square_count(),
        heuristic: named.name.clone(),
        rule: named.heuristic.to_string(),
        starts: outcomes.len(),
        p_tour,
        p_closed,
        paths,
        tours,
        closed,
        viable_starts,
        viable_p_tour,
    };
    tables.write(&totals)?;

    let starts = match outcomes {
        [(start, _)] => graph.name(*start),
        _ => text::counted(outcomes.len() as u64, "start"),
    };
    Ok(format!(
        "{} from {starts} of {graph}: a tour with probability {}; {} of {} paths.",
        text::excerpt(&named.name),
        show_probability(totals.p_tour),
        text::grouped(&totals.tours),
        text::grouped(&totals.paths),
    ))
}

fn start_row(
    graph: &Graph,
    named: &NamedHeuristic,
    start: Square,
    outcome: TreeOutcome,
) -> ExactRow {
    let TreeOutcome { p_tour, p_closed, paths, tours, closed } = outcome;
    ExactRow {
        board: graph.clone(),
        piece: graph.piece().cloned(),
        heuristic: named.name.clone(),
        x: start.x,
        y: start.y,
        z: start.z,
        vertex: graph.vertex_name(start),
        p_tour,
        p_closed,
        paths,
        tours,
        closed,
        viable: graph.is_viable(start, Goal::Open),
    }
}

fn figures(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    let merit = Merit {
        table: "totals",
        y: Y::new("viable_p_tour"),
        label: CHANCE_LABEL,
        is_logarithmic: false,
        row_filter: "viable_starts > 0",
    };
    let mut figures = match merit.ranking("probability", folder)? {
        Some(ranking) => ranking,
        None => chances_by_board(folder)?,
    };
    figures.extend(merit.against_parameters(folder)?);
    figures.extend(start_maps(folder)?);
    Ok(figures)
}

fn chances_by_board(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    let boards = folder.boards("totals")?;
    let heuristics = folder.distinct("totals", ["heuristic"])?;
    let caption = "The exact probability of a tour, averaged over the viable starts.";
    by_board("probability", "totals", &boards, heuristics.len(), CHANCE_LABEL)
        .into_iter()
        .map(|(name, chart)| share_figure(name, caption, chart, Y::new("viable_p_tour"), folder))
        .collect()
}

/// A map of the chance from each square, for cases that start from at least half of their squares.
fn start_maps(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    let mut cases = Vec::new();
    for (board, [name, starts]) in
        folder.distinct_boards("totals", "totals", ["heuristic", "starts"])?
    {
        if is_worth_a_map(&starts, board.squares) {
            cases.push(CaseLabel { board, heuristic: name });
        }
    }

    let mut figures = Vec::new();
    for case in &cases_to_map(cases) {
        let CaseLabel { board, heuristic: name } = case;
        let chart = square_map("exact", "p_tour", case)
            .labels("Start column", "Start row")
            .value_label(CHANCE_LABEL)
            .mark("not viable", "No tour starts here");
        let caption = format!("The exact success of {name} from each square of {board}.");
        figures.push(Figure::chart(format!("starts-{}-{name}", board.stem()), caption, chart));
    }
    Ok(figures)
}
