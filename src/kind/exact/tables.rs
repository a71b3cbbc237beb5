//! The tables, summary and default figures of the `exact` kind.

use knightlab_base::stats::show_probability;
use knightlab_base::table::{RowType, Tables, table};
use knightlab_base::{Result, text};
use knightlab_graphs::board::{Goal, Graph, Piece, Square};
use knightlab_graphs::walk::HEURISTIC_NAMES;
use knightlab_graphs::walk::exact::TreeOutcome;
use knightlab_report::chart::{Chart, Y};
use knightlab_report::{Figure, Outputs, TableFolder};
use num_bigint::BigUint;

use crate::charts::FolderBoards;
use crate::charts::boards::{by_board, mapped, square_map};
use crate::charts::rules::Merit;
use crate::charts::shares::share_figure;
use crate::kind::keys::NamedHeuristic;

table! {
    /// One heuristic from one start.
    pub(super) struct ExactRow in "exact" {
        board: Graph, piece: Option<Piece>,
        heuristic: String, x: u32, y: u32, z: u32, vertex: Option<String>,
        p_tour: f64, p_closed: f64, paths: BigUint, tours: BigUint, closed: BigUint, viable: bool,
    }
}

table! {
    /// One heuristic on one board.
    pub(super) struct ExactTotalsRow in "totals" {
        board: Graph, piece: Option<Piece>, width: u32, height: u32, depth: u32, squares: usize,
        heuristic: String, rule: String, starts: usize,
        p_tour: f64, p_closed: f64, paths: BigUint, tours: BigUint, closed: BigUint,
        viable_starts: usize, viable_p_tour: Option<f64>,
    }
}

pub(super) const OUTPUTS: Outputs = Outputs {
    tables: &[ExactRow::SCHEMA, ExactTotalsRow::SCHEMA],
    figures,
    series: &HEURISTIC_NAMES,
    ..Outputs::EMPTY
};

/// Writes the rows of a case, and gives a sentence about it if it has a start.
#[rustfmt::skip]
pub(super) fn write(
    tables: &mut Tables,
    graph: &Graph,
    named: &NamedHeuristic,
    outcomes: &[(Square, TreeOutcome)],
) -> Result<Option<String>> {
    let mut sum = TreeOutcome::default();
let mut viable_starts = 0;
    for (start @ Square { x, y, z }, outcome) in outcomes.iter().cloned() {
        let viable = graph.is_viable(start, Goal::Open);
        sum.add(&outcome);
        viable_starts += usize::from(viable);
        let TreeOutcome { p_tour, p_closed, paths, tours, closed } = outcome;
        tables.write(&ExactRow {
            board: graph.clone(), piece: graph.piece().cloned(),
            heuristic: named.name.clone(), x, y, z, vertex: graph.vertex_name(start),
            p_tour, p_closed, paths, tours, closed, viable,
        })?;
    }
    let from = match outcomes {
        [] => return Ok(None),
        [(start, _)] => graph.name(*start),
        _ => text::counted(outcomes.len() as u64, "start"),
    };
    let viable_p_tour = (viable_starts > 0).then(|| sum.p_tour / viable_starts as f64);
    let TreeOutcome { p_tour, p_closed, paths, tours, closed } = sum.chosen_from(outcomes.len());
    let sentence = format!(
        "{} from {from} of {graph}: a tour with probability {}; {} of {} paths.",
        text::excerpt(&named.name), show_probability(p_tour),
        text::grouped(&tours), text::grouped(&paths),
    );
    let [width, height, depth] = graph.frame().sides();
    tables.write(&ExactTotalsRow {
        board: graph.clone(), piece: graph.piece().cloned(), width, height, depth,
        squares: graph.square_count(), heuristic: named.name.clone(),
        rule: named.heuristic.to_string(), starts: outcomes.len(),
        p_tour, p_closed, paths, tours, closed, viable_starts, viable_p_tour,
    })?;
    Ok(Some(sentence))
}

fn figures(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    const CHANCE: &str = "Probability of a tour";
    let mut pairs = Vec::new();
    for (board, [name, starts]) in
        folder.distinct_boards("totals", "totals", ["heuristic", "starts"])?
    {
        if starts.parse().is_ok_and(|starts: usize| 2 * starts >= board.squares.max(9)) {
            pairs.push((board, name));
        }
    }
    let boards = folder.boards("totals")?;
    let heuristics = folder.distinct("totals", ["heuristic"])?;
    let caption = "The exact probability of a tour, averaged over the viable starts.";
    let figure = |(name, chart): (String, Chart)| {
        share_figure(name, caption, chart, Y::new("viable_p_tour"), folder)
    };
    let charts = by_board(("probability", "totals"), &boards, heuristics.len(), CHANCE);
    let y = Y::new("viable_p_tour");
    let merit = Merit {
        table: "totals",
        y,
        label: CHANCE,
        is_logarithmic: false,
        counts: "viable_starts > 0",
    };
    let ranking = merit.ranking("probability", folder)?;
    let mut figures = ranking.map_or_else(|| charts.into_iter().map(figure).collect(), Ok)?;
    figures.extend(merit.against_parameters(folder)?);
    for pair @ (board, name) in &mapped(pairs) {
        let chart = square_map("exact", "p_tour", pair)
            .labels("Start column", "Start row")
            .value_label(CHANCE)
            .mark("not viable", "No tour starts here");
        let caption = format!("The exact success of {name} from each square of {board}.");
        figures.push(Figure::chart(format!("starts-{}-{name}", board.stem()), caption, chart));
    }
    Ok(figures)
}
