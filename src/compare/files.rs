//! The tables of a comparison. They hold no timings, so they are reproducible.

use std::path::Path;

use knightlab_base::Result;
use knightlab_base::stats::{Confidence, LEAST_P_VALUE};
use knightlab_base::table::{RowType, Schema, Tables, table};
use knightlab_graphs::board::Goal;
use knightlab_graphs::walk::HEURISTIC_NAMES;
use knightlab_report::Outputs;

use super::{BoardRanking, Comparison, Standing, figures};
use crate::charts::BoardLabel;

/// The names of the two tables.
pub(super) const OVERALL: &str = StandingRow::SCHEMA.table;
pub(super) const BY_BOARD: &str = "compare-boards";

/// The tables and default figures that a comparison adds to a folder.
pub(crate) const OUTPUTS: Outputs = Outputs {
    tables: &[StandingRow::SCHEMA, Schema { table: BY_BOARD, ..StandingRow::SCHEMA }],
    figures: figures::default_figures,
    series: &HEURISTIC_NAMES,
    ..Outputs::EMPTY
};

/// The columns that only the table by board has.
const BY_BOARD_COLUMNS: &[&str] =
    &["board", "piece", "width", "height", "depth", "squares", "starts"];

/// The columns that only the overall table has.
const OVERALL_COLUMNS: &[&str] = &["boards", "first_failure", "first_below_half"];

table! {
    /// One heuristic, on one board or over all. Each table omits the columns of the other.
    struct StandingRow in "compare" {
        board: String,
        piece: Option<String>,
        width: u32,
        height: u32,
        depth: u32,
        squares: usize,
        starts: u64,
        rank: usize,
        heuristic: String,
        goal: Goal,
        rate: f64,
        baseline: String,
        difference: Option<f64>,
        difference_low: Option<f64>,
        difference_high: Option<f64>,
        p_value: Option<f64>,
        // The p-value after Holm's correction for the many tests of one table.
        p_holm: Option<f64>,
        verdict: String,
        method: Option<String>,
        boards: usize,
        // The smallest boards on which any walk, and most walks, failed.
        first_failure: Option<String>,
        first_below_half: Option<String>,
        baseline_rate: Option<f64>,
        walks: u64,
        failures: u64,
        baseline_walks: Option<u64>,
        baseline_failures: Option<u64>,
        failure_ratio: Option<f64>,
        failure_ratio_low: Option<f64>,
        failure_ratio_high: Option<f64>,
        confidence: Confidence,
    }
}

impl Comparison {
    /// Writes the two tables in `folder`, and returns their file names.
    pub fn write(&self, folder: &Path) -> Result<Vec<String>> {
        let mut tables = Tables::new(folder);
        self.write_overall(&mut tables)?;
        self.write_by_board(&mut tables)?;
        tables.commit()
    }

    fn write_overall(&self, tables: &mut Tables) -> Result<()> {
        tables.omit(BY_BOARD_COLUMNS);
        tables.begin::<StandingRow>()?;
        for overall in &self.overall {
            tables.write(&StandingRow {
                first_failure: overall.first_failure.as_ref().map(BoardLabel::to_string),
                first_below_half: overall.first_below_half.as_ref().map(BoardLabel::to_string),
                // Any board will do, since the columns about it are omitted.
                ..self.row(&self.boards[0], &overall.standing)
            })?;
        }
        Ok(())
    }

    fn write_by_board(&self, tables: &mut Tables) -> Result<()> {
        let mut unused = OVERALL_COLUMNS.to_vec();
        if self.boards.iter().all(|ranking| matches!(ranking.board.sides, [_, _, 1])) {
            unused.push("depth");
        }
        if self.boards[0].board.piece.is_none() {
            unused.push("piece");
        }
        tables.omit(&unused);

        tables.begin_as::<StandingRow>(BY_BOARD)?;
        for ranking in &self.boards {
            for standing in &ranking.standings {
                tables.write(&self.row(ranking, standing))?;
            }
        }
        Ok(())
    }

    fn row(&self, ranking: &BoardRanking, standing: &Standing) -> StandingRow {
        let board = &ranking.board;
        let [width, height, depth] = board.sides;
        let gap = standing.gap;
        let interval = gap.map(|gap| gap.interval());
        let ratio = gap.map(|gap| gap.failure_ratio).unwrap_or_default();
        StandingRow {
            board: board.name.clone(),
            piece: board.piece.clone(),
            width,
            height,
            depth,
            squares: board.squares,
            starts: ranking.starts,
            rank: standing.rank,
            heuristic: standing.name.clone(),
            goal: self.goal,
            rate: standing.rate,
            baseline: standing.baseline.clone(),
            difference: gap.map(|gap| gap.contrast.difference),
            difference_low: interval.map(|[low, _]| low),
            difference_high: interval.map(|[_, high]| high),
            p_value: gap.and_then(|gap| gap.contrast.p_value()).map(|p| p.max(LEAST_P_VALUE)),
            p_holm: gap.and_then(|gap| gap.p_holm).map(|p| p.max(LEAST_P_VALUE)),
            verdict: standing.verdict().to_string(),
            method: gap.map(|gap| gap.method.to_string()),
            boards: self.boards.len(),
            first_failure: None,
            first_below_half: None,
            baseline_rate: gap.map(|gap| gap.baseline_rate),
            walks: standing.walks.trials,
            failures: standing.walks.failures(),
            baseline_walks: gap.map(|gap| gap.baseline_walks.trials),
            baseline_failures: gap.map(|gap| gap.baseline_walks.failures()),
            failure_ratio: ratio.value,
            failure_ratio_low: ratio.low,
            failure_ratio_high: ratio.high,
            confidence: self.confidence,
        }
    }
}
