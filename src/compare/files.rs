//! The tables and charts of a comparison. They hold no timings, so they are reproducible.

use std::path::Path;

use super::{Comparison, OnBoard, Overall, Standing};
use crate::board::Goal;
use crate::chart::{Chart, Collector, Data, ImageFormat, Overlay, Palette, Size, Y};
use crate::error::Result;
use crate::files;
use crate::format::table::{BoardLabel, Reader, RowType, Tables, path_of, table};
use crate::report::board_charts::by_board;
use crate::report::{Print, plain_name};
use crate::text;
use crate::walk::HEURISTIC_NAMES;

const OVERALL: &str = StandingRow::SCHEMA.table;
const BY_BOARD: &str = "compare-boards";

table! {
    /// One heuristic, on one board or over all. Each of the two tables omits the other's columns.
    struct StandingRow in "compare" {
        board: String, piece: Option<String>,
        width: u32, height: u32, depth: u32, squares: usize, starts: u64,
        rank: usize, heuristic: String, goal: Goal, rate: f64, baseline: String,
        difference: Option<f64>, difference_low: Option<f64>, difference_high: Option<f64>,
        p_value: Option<f64>, p_holm: Option<f64>, verdict: String, method: Option<String>,
        boards: usize, first_failure: Option<String>, first_below_half: Option<String>,
    }
}

impl Comparison {
    /// Writes the tables and charts in `folder`, and gives their file names.
    pub fn write(
        &mut self,
        folder: &Path,
        print: &Print,
        formats: &[ImageFormat],
    ) -> Result<Vec<String>> {
        let mut tables = Tables::new(folder);
        self.tabulate(&mut tables)?;
        let mut written = tables.commit()?;
        let charts =
            self.charts().into_iter().map(|(name, chart)| Ok((name, collect(folder, chart)?)));
        let charts = charts.collect::<Result<Vec<(String, Data)>>>()?;
        let series = self.heuristics.iter().map(|name| ("heuristic", name.as_str()));
        let pieces =
            self.boards.iter().filter_map(|on| Some(("piece", on.board.piece.as_deref()?)));
        let palette = Palette::new(&HEURISTIC_NAMES, series.chain(pieces));
        for (name, data) in charts {
            match data.draw(print.size(Size::SINGLE), &palette, None) {
                Ok(picture) => {
                    for &format in formats {
                        let file = format!("{name}.{}", format.name());
                        files::replace(&folder.join(&file), &picture.encode(format, print.dpi())?)?;
                        written.push(file);
                    }
                }
                Err(error) => self.notices.push(format!("the chart {name} is left out: {error}")),
            }
        }
        Ok(written)
    }

    fn tabulate(&self, tables: &mut Tables) -> Result<()> {
        tables.omit(&["board", "piece", "width", "height", "depth", "squares", "starts"]);
        tables.begin::<StandingRow>()?;
        for Overall { standing, first_failure, first_below_half, .. } in &self.overall {
            let [first_failure, first_below_half] =
                [first_failure, first_below_half].map(|it| it.as_ref().map(BoardLabel::to_string));
            let row = self.row(&self.boards[0], standing);
            tables.write(&StandingRow { first_failure, first_below_half, ..row })?;
        }
        let mut unused = vec!["boards", "first_failure", "first_below_half"];
        unused.extend(self.boards.iter().all(|on| on.board.sides[2] == 1).then_some("depth"));
        unused.extend(self.boards[0].board.piece.is_none().then_some("piece"));
        tables.omit(&unused);
        tables.begin_as::<StandingRow>(BY_BOARD)?;
        let mut rows =
            self.boards.iter().flat_map(|on| on.standings.iter().map(move |it| (on, it)));
        rows.try_for_each(|(on, standing)| tables.write(&self.row(on, standing)))
    }

    #[rustfmt::skip]
    fn row(&self, OnBoard { board, starts, .. }: &OnBoard, standing: &Standing) -> StandingRow {
        let (gap, contrast) = (standing.gap, standing.gap.map(|gap| gap.contrast));
        let [low, high] = gap.map_or([None; 2], |it| it.interval().map(Some));
        let [width, height, depth] = board.sides;
        StandingRow {
            board: board.name.clone(), piece: board.piece.clone(), width, height, depth,
            squares: board.squares, starts: *starts,
            rank: standing.rank, heuristic: standing.name.clone(), goal: self.goal,
            rate: standing.rate, baseline: self.baseline.clone(),
            difference: contrast.map(|it| it.difference),
            difference_low: low, difference_high: high,
            p_value: contrast.and_then(|it| it.p_value()).map(not_vanishing),
            p_holm: gap.and_then(|gap| gap.p_holm).map(not_vanishing),
            verdict: standing.verdict().to_string(), method: gap.map(|gap| gap.method.to_string()),
            boards: self.boards.len(), first_failure: None, first_below_half: None,
        }
    }

    /// Each with the name of its files.
    fn charts(&self) -> Vec<(String, Chart)> {
        let label = format!("Gain over {} (points)", text::excerpt(&self.baseline));
        let mut charts =
            vec![(OVERALL.into(), Chart::intervals(OVERALL, "heuristic").labels("", &label))];
        if self.boards.len() > 1 {
            let boards: Vec<BoardLabel> = self.boards.iter().map(|on| on.board.clone()).collect();
            charts.extend(by_board((BY_BOARD, BY_BOARD), &boards, self.overall.len(), &label));
        }
        let finish = |(name, chart): (String, Chart)| {
            let gain = Y::new("100 * difference");
            let chart = chart.y(gain.band("100 * difference_low", "100 * difference_high"));
            (
                plain_name(&name),
                chart.filter("verdict != 'baseline'").overlay(Overlay::formula("0", "")),
            )
        };
        charts.into_iter().map(finish).collect()
    }
}

/// Far out in the tail an approximate test's digits mean nothing, and would fill a cell with zeros.
fn not_vanishing(p_value: f64) -> f64 {
    p_value.max(1e-12)
}

fn collect(folder: &Path, chart: Chart) -> Result<Data> {
    let mut reader = Reader::open(&path_of(folder, &chart.table), StandingRow::SCHEMA.columns)?;
    let mut collector = Collector::new(chart, &reader)?;
    while let Some(row) = reader.next_row()? {
        collector.add(row)?;
    }
    Ok(collector.finish())
}
