//! The tables of counts, and their default figures.

use knightlab_base::table::{RowType, Tables, table};
use knightlab_base::{Result, text};
use knightlab_graphs::board::{Board, Graph, Piece, Square};
use knightlab_graphs::count::Isometry;
use knightlab_report::chart::{Chart, Combine};
use knightlab_report::{Figure, Outputs, TableFolder};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{BoardCounts, CountPlan, Total};
use crate::charts::FolderBoards;
use crate::charts::boards::{by_board, of_board};
use crate::charts::shares::count_figure;
use crate::kind::Findings;

table! {
    struct CountRow in "counts" {
        board: Graph, piece: Option<Piece>, width: u32, height: u32, depth: u32, squares: usize,
        family: Option<String>,
        closed_undirected: Option<BigUint>, closed_directed: Option<BigUint>,
        open_undirected: Option<BigUint>, open_directed: Option<BigUint>,
        closed_log10: Option<f64>, open_log10: Option<f64>,
        closed_method: Option<String>, open_method: Option<String>,
    }
}

table! {
    /// The closed tours of a board that each symmetry fixes.
    struct SymmetricRow in "symmetric" {
        board: Graph, closed_undirected: Option<BigUint>,
        half_turn: Option<u64>, quarter_turn: Option<u64>, left_right: Option<u64>,
        top_bottom: Option<u64>, diagonal: Option<u64>, classes: Option<BigUint>,
    }
}

table! {
    struct CountStartRow in "starts" {
        board: Graph, piece: Option<Piece>, x: u32, y: u32, z: u32, vertex: Option<String>,
        open_directed: BigUint,
    }
}

pub(super) const OUTPUTS: Outputs = Outputs {
    tables: &[CountRow::SCHEMA, SymmetricRow::SCHEMA, CountStartRow::SCHEMA],
    figures,
    ..Outputs::EMPTY
};

pub(super) fn write(
    plan: &CountPlan,
    counts: &[BoardCounts<'_>],
    tables: &mut Tables,
) -> Result<Findings> {
    tables.omit(&plan.unused_columns);
    tables.begin::<CountRow>()?;
    if plan.asked.iter().any(|asked| asked.symmetric.is_some()) {
        tables.begin::<SymmetricRow>()?;
    }
    if plan.asked.iter().any(|asked| asked.per_start.is_some()) {
        tables.begin::<CountStartRow>()?;
    }
    counts.iter().try_for_each(|counted| write_board(counted, tables))?;
    let failures = counts.iter().flat_map(BoardCounts::contradictions).collect();
    Ok(Findings { digest: digest(counts), failures })
}

#[rustfmt::skip]
fn write_board(counted: &BoardCounts<'_>, tables: &mut Tables) -> Result<()> {
    let graph = counted.graph;
let [width, height, depth] = counted.graph.frame().sides();
    let totals = [counted.closed.as_ref(), counted.open.as_ref()];
    let [closed_undirected, open_undirected] = totals.map(|total| Some(total?.undirected.clone()));
    let [closed_directed, open_directed] = totals.map(|total| Some(total?.directed.clone()));
    let [closed_log10, open_log10] = totals.map(|total| log10(&total?.undirected));
    let [closed_method, open_method] = totals.map(|total| Some(total?.counter.to_string()));
    if !counted.symmetric.is_empty() {
        let fixed = |by| counted.symmetric.iter().find(|fixed| fixed.0 == by).map(|fixed| fixed.1);
        tables.write(&SymmetricRow {
            board: graph.clone(), closed_undirected: closed_undirected.clone(),
            half_turn: fixed(Isometry::HalfTurn), quarter_turn: fixed(Isometry::QuarterTurn),
            left_right: fixed(Isometry::LeftRight), top_bottom: fixed(Isometry::TopBottom),
            diagonal: fixed(Isometry::Diagonal), classes: counted.classes(),
        })?;
    }
    for (start @ Square { x, y, z }, open_directed) in counted.starts.iter().cloned() {
        tables.write(&CountStartRow {
            board: graph.clone(), piece: graph.piece().cloned(), x, y, z,
            vertex: graph.vertex_name(start), open_directed,
        })?;
    }
    let rectangle = graph.whole_board().filter(|board| board.is_rectangle());
    tables.write(&CountRow {
        board: graph.clone(), piece: graph.piece().cloned(), width, height, depth,
        squares: graph.square_count(), family: rectangle.map(|_| format!("{}xn", width.min(height))),
        closed_undirected, closed_directed, open_undirected, open_directed,
        closed_log10, open_log10, closed_method, open_method,
    })
}

/// Counts outgrow the reals that charts and spreadsheets use, and their logarithms do not.
fn log10(number: &BigUint) -> Option<f64> {
    let dropped = number.bits().saturating_sub(64);
    let leading = (number >> dropped).to_f64().filter(|&leading| leading > 0.0)?;
    Some(libm::log10(leading) + dropped as f64 * std::f64::consts::LOG10_2)
}

/// The counts of the last few boards, which tend to be the largest.
fn digest(counts: &[BoardCounts<'_>]) -> Vec<String> {
    const MOST_SHOWN: usize = 3;
    let mut lines = Vec::new();
    if counts.len() > MOST_SHOWN {
        lines
            .push(format!("{} counted, ending with:", text::counted(counts.len() as u64, "board")));
    }
    for BoardCounts { graph, closed, open, .. } in
        &counts[counts.len().saturating_sub(MOST_SHOWN)..]
    {
        for (sort, total) in [("closed", closed), ("open", open)] {
            let Some(Total { undirected, directed, .. }) = total else { continue };
            let undirected = briefly(undirected);
            let directed = briefly(directed);
            lines.push(format!(
                "{graph}, {sort} tours: {undirected} undirected, {directed} directed"
            ));
        }
    }
    lines
}

fn briefly(number: &BigUint) -> String {
    match log10(number) {
        Some(power @ 24.0..) => format!("about 10^{power:.1}"),
        _ => text::grouped(number),
    }
}

fn figures(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    let boards = folder.boards("counts")?;
    let are_strips =
        boards.iter().all(|it| it.piece.is_none() && it.whole.is_some_and(Board::is_rectangle));
    for sort in ["closed", "open"].into_iter().filter(|_| boards.len() > 1) {
        let column = format!("{sort}_log10");
        let label = format!("Undirected {sort} tours");
        let charts = if are_strips {
            vec![(sort.into(), by_family(&label))]
        } else {
            by_board((sort, "counts"), &boards, 0, &label)
        };
        let caption =
            format!("How the number of {sort} tours grows. Boards with none are left out.");
        for (name, chart) in charts {
            let chart = chart.filter(format!("{column} >= 0"));
            let count = format!("{sort}_undirected");
            figures.push(count_figure(name, &caption, chart, [&count, &column], folder)?);
        }
    }
    for (board, []) in
        folder.distinct_boards("starts", "counts", [])?.iter().filter(|it| it.0.has_map())
    {
        let chart = of_board(Chart::heat_map("starts", "x", "y", "open_directed"), board)
            .value_label("Directed open tours");
        let caption = format!("The directed open tours of {board} from each square.");
        figures.push(Figure::chart(format!("starts-{}", board.stem()), caption, chart));
    }
    Ok(figures)
}

fn by_family(y_label: &str) -> Chart {
    Chart::line("counts", "max(width, height)")
        .series("family")
        // A board and its transpose are one point.
        .combine(Combine::Max)
        .labels("Longer side, n", y_label)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_beyond_the_reals_has_a_logarithm_and_zero_has_none() {
        assert!((log10(&BigUint::from(10u8).pow(5000)).unwrap() - 5000.0).abs() < 1e-9);
        assert_eq!(log10(&1000u32.into()), Some(3.0));
        assert_eq!(log10(&BigUint::ZERO), None);
    }
}
