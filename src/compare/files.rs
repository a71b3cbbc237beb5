//! The tables and charts of a comparison. They hold no timings, so they are reproducible.

use std::path::Path;

use super::{Comparison, Standing};
use crate::board::Board;
use crate::chart::{Chart, Collector, Data, ImageFormat, Overlay, Palette, Size, Y};
use crate::error::Result;
use crate::files;
use crate::format::table::{Cell, Reader, TableWriter, Tables};
use crate::report::Print;
use crate::report::board_charts::by_board;
use crate::text;
use crate::walk::HEURISTIC_NAMES;

const OVERALL: &str = "compare";
const BY_BOARD: &str = "compare-boards";

#[rustfmt::skip]
const STANDING: &[&str] = &[
    "rank", "heuristic", "goal", "rate", "baseline", "difference", "difference_low",
    "difference_high", "p_value", "p_holm", "verdict", "method",
];

impl Comparison {
    /// Writes the tables and charts in `folder`, and gives their file names.
    pub fn write(
        &mut self,
        folder: &Path,
        print: &Print,
        formats: &[ImageFormat],
    ) -> Result<Vec<String>> {
        let tables = Tables::new(folder);
        self.tabulate(&tables)?;
        let mut written = tables.commit()?;
        let charts = self.charts().into_iter().map(|chart| collect(folder, chart));
        let charts = charts.collect::<Result<Vec<Data>>>()?;
        let series = self.heuristics.iter().map(|name| ("heuristic", name.as_str()));
        let palette = Palette::new(&HEURISTIC_NAMES, series);
        for data in charts {
            let name = data.chart().table.clone();
            match data.draw(print.size(Size::SINGLE), &palette, None) {
                Ok(picture) => {
                    for &format in formats {
                        let file = format!("{name}.{}", format.extension());
                        files::replace(&folder.join(&file), &picture.encode(format, print.dpi())?)?;
                        written.push(file);
                    }
                }
                Err(error) => self.notices.push(format!("the chart {name} is left out: {error}")),
            }
        }
        Ok(written)
    }

    fn tabulate(&self, tables: &Tables) -> Result<()> {
        let omitted = crate::kind::unused_columns(self.boards.iter().map(|on| on.board));
        let columns = [STANDING, &["boards", "first_failure", "first_below_half"]].concat();
        let mut table = tables.create_without(OVERALL, &columns, omitted)?;
        for each in &self.overall {
            let last: [&dyn Cell; _] =
                [&self.boards.len(), &each.first_failure, &each.first_below_half];
            self.write_row(&mut table, &[], &each.standing, &last)?;
        }
        table.finish()?;

        let first = ["board", "width", "height", "depth", "squares", "starts"];
        let mut table = tables.create_without(BY_BOARD, &[&first, STANDING].concat(), omitted)?;
        for on in &self.boards {
            let (board, squares) = (on.board, on.board.square_count());
            let first: [&dyn Cell; _] =
                [&board, &board.width(), &board.height(), &board.depth(), &squares, &on.starts];
            for standing in &on.standings {
                self.write_row(&mut table, &first, standing, &[])?;
            }
        }
        table.finish()
    }

    #[rustfmt::skip]
    fn write_row(
        &self,
        table: &mut TableWriter<'_>,
        before: &[&dyn Cell],
        standing: &Standing,
        after: &[&dyn Cell],
    ) -> Result<()> {
        let Standing { name, rank, rate, gap } = standing;
        let contrast = gap.map(|gap| gap.contrast);
        let [low, high] = contrast.map_or([None; 2], |contrast| contrast.interval().map(Some));
        let own: [&dyn Cell; _] = [
            rank, name, &self.goal, rate, &self.baseline,
            &contrast.map(|contrast| contrast.difference), &low, &high,
            &contrast.and_then(|contrast| contrast.p_value()).map(not_vanishing),
            &gap.and_then(|gap| gap.p_holm).map(not_vanishing),
            &standing.verdict().to_string(), &gap.map(|gap| gap.method.to_string()),
        ];
        table.row(&[before, &own, after].concat())
    }

    fn charts(&self) -> Vec<Chart> {
        let label = format!("Gain over {} (points)", text::excerpt(&self.baseline));
        let mut charts = vec![Chart::intervals(OVERALL, "heuristic").labels("", &label)];
        if self.boards.len() > 1 {
            let boards: Vec<Board> = self.boards.iter().map(|on| on.board).collect();
            charts.push(by_board(BY_BOARD, &boards, &label));
        }
        let finish = |chart: Chart| {
            let gain = Y::new("100 * difference");
            let chart = chart.y(gain.band("100 * difference_low", "100 * difference_high"));
            chart.filter("verdict != 'baseline'").overlay(Overlay::formula("0", ""))
        };
        charts.into_iter().map(finish).collect()
    }
}

/// Far out in the tail an approximate test's digits mean nothing, and would fill a cell with zeros.
fn not_vanishing(p_value: f64) -> f64 {
    p_value.max(1e-12)
}

fn collect(folder: &Path, chart: Chart) -> Result<Data> {
    let mut reader = Reader::open(&folder.join(format!("{}.csv", chart.table)), STANDING)?;
    let mut collector = Collector::new(chart, &reader)?;
    while let Some(row) = reader.next_row()? {
        collector.add(row)?;
    }
    Ok(collector.finish())
}
