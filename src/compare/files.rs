//! The tables of a comparison. They hold no timings, so they are reproducible.

use std::path::Path;

use knightlab_base::Result;
use knightlab_base::stats::{Confidence, LEAST_P_VALUE};
use knightlab_base::table::{RowType, Schema, Tables, table};
use knightlab_graphs::board::Goal;
use knightlab_graphs::walk::HEURISTIC_NAMES;
use knightlab_report::Outputs;

use super::{Comparison, OnBoard, Overall, Standing, figures};
use crate::charts::BoardLabel;

pub(super) const OVERALL: &str = StandingRow::SCHEMA.table;
pub(super) const BY_BOARD: &str = "compare-boards";

pub(crate) const OUTPUTS: Outputs = Outputs {
    tables: &[StandingRow::SCHEMA, Schema { table: BY_BOARD, ..StandingRow::SCHEMA }],
    figures: figures::defaults,
    series: &HEURISTIC_NAMES,
    ..Outputs::EMPTY
};

/// The first column that a comparison has only in full.
const FIRST_OF_FULL: &str = "baseline_rate";

table! {
    /// One heuristic, on one board or over all. Each of the two tables omits the other's columns.
    struct StandingRow in "compare" {
        board: String, piece: Option<String>,
        width: u32, height: u32, depth: u32, squares: usize, starts: u64,
        rank: usize, heuristic: String, goal: Goal, rate: f64, baseline: String,
        difference: Option<f64>, difference_low: Option<f64>, difference_high: Option<f64>,
        p_value: Option<f64>, p_holm: Option<f64>, verdict: String, method: Option<String>,
        boards: usize, first_failure: Option<String>, first_below_half: Option<String>,
        baseline_rate: Option<f64>, walks: u64, failures: u64,
        baseline_walks: Option<u64>, baseline_failures: Option<u64>,
        failure_ratio: Option<f64>, failure_ratio_low: Option<f64>, failure_ratio_high: Option<f64>,
        confidence: Confidence,
    }
}

impl Comparison {
    /// Writes the tables in `folder`, and gives their file names. They have the failures and their
    /// ratios only `in_full`, so that the command's plain tables stay as they were released.
    pub fn write(&self, folder: &Path, in_full: bool) -> Result<Vec<String>> {
        let mut tables = Tables::new(folder);
        let of_full =
            StandingRow::SCHEMA.columns.iter().copied().skip_while(|&name| name != FIRST_OF_FULL);
        let left_out: Vec<_> = of_full.filter(|_| !in_full).collect();
        tables.omit(
            &[&left_out[..], &["board", "piece", "width", "height", "depth", "squares", "starts"]]
                .concat(),
        );
        tables.begin::<StandingRow>()?;
        for Overall { standing, first_failure, first_below_half, .. } in &self.overall {
            let [first_failure, first_below_half] =
                [first_failure, first_below_half].map(|it| it.as_ref().map(BoardLabel::to_string));
            let row = self.row(&self.boards[0], standing);
            tables.write(&StandingRow { first_failure, first_below_half, ..row })?;
        }
        let mut unused = [&left_out[..], &["boards", "first_failure", "first_below_half"]].concat();
        unused.extend(self.boards.iter().all(|on| on.board.sides[2] == 1).then_some("depth"));
        unused.extend(self.boards[0].board.piece.is_none().then_some("piece"));
        tables.omit(&unused);
        tables.begin_as::<StandingRow>(BY_BOARD)?;
        let mut rows =
            self.boards.iter().flat_map(|on| on.standings.iter().map(move |it| (on, it)));
        rows.try_for_each(|(on, standing)| tables.write(&self.row(on, standing)))?;
        tables.commit()
    }

    #[rustfmt::skip]
    fn row(&self, OnBoard { board, starts, .. }: &OnBoard, standing: &Standing) -> StandingRow {
        let (gap, contrast) = (standing.gap, standing.gap.map(|gap| gap.contrast));
        let [low, high] = gap.map_or([None; 2], |it| it.interval().map(Some));
        let [width, height, depth] = board.sides;
let ratio = gap.map(|it| it.failure_ratio).unwrap_or_default();
        StandingRow {
            board: board.name.clone(), piece: board.piece.clone(), width, height, depth,
            squares: board.squares, starts: *starts,
            rank: standing.rank, heuristic: standing.name.clone(), goal: self.goal,
            rate: standing.rate, baseline: standing.baseline.clone(),
            difference: contrast.map(|it| it.difference),
            difference_low: low, difference_high: high,
            p_value: contrast.and_then(|it| Some(it.p_value()?.max(LEAST_P_VALUE))),
            p_holm: gap.and_then(|gap| Some(gap.p_holm?.max(LEAST_P_VALUE))),
            verdict: standing.verdict().to_string(), method: gap.map(|gap| gap.method.to_string()),
            boards: self.boards.len(), first_failure: None, first_below_half: None,
            baseline_rate: gap.map(|it| it.baseline_rate),
            walks: standing.walks.trials, failures: standing.walks.failures(),
            baseline_walks: gap.map(|it| it.baseline_walks.trials),
            baseline_failures: gap.map(|it| it.baseline_walks.failures()),
            failure_ratio: ratio.value, failure_ratio_low: ratio.low, failure_ratio_high: ratio.high,
            confidence: self.confidence,
        }
    }
}
