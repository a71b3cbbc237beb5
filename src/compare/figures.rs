//! The default charts of a comparison.

use knightlab_base::{Result, text};
use knightlab_report::chart::{Chart, Overlay, Y};
use knightlab_report::{Figure, TableFolder};

use super::files::{BY_BOARD, OVERALL};
use crate::charts::FolderBoards;
use crate::charts::boards::by_board;
use crate::charts::shares::NEAR_PERFECT;

/// A measure of how far each heuristic is from its baseline.
struct GapMeasure {
    /// What follows the table's name in the figure's name.
    suffix: &'static str,
    label: String,
    y: Y,
    /// The value that means no difference, at which a line is drawn.
    neutral: &'static str,
    is_logarithmic: bool,
}

/// Charts of the gains, and of the ratios of failures if some pair is near 100%.
pub(super) fn default_figures(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    let baselines = folder.distinct(OVERALL, ["baseline"])?;
    let baseline = match &baselines[..] {
        [] => return Ok(Vec::new()),
        [[only]] => text::excerpt(only),
        _ => "the baseline".into(),
    };

    let mut measures = vec![GapMeasure {
        suffix: "",
        label: format!("Gain over {baseline} (points)"),
        y: Y::new("100 * difference").band("100 * difference_low", "100 * difference_high"),
        neutral: "0",
        is_logarithmic: false,
    }];
    if has_near_perfect_ratio(folder)? {
        measures.push(GapMeasure {
            suffix: "-ratio",
            label: format!("Failures over those of {baseline}"),
            y: Y::new("failure_ratio").band("failure_ratio_low", "failure_ratio_high"),
            neutral: "1",
            is_logarithmic: true,
        });
    }

    let mut figures = Vec::new();
    for measure in &measures {
        for (name, mut chart) in measure.charts(folder)? {
            // When all pairs are compared, each baseline gets its own part of the chart.
            chart.facet = if baselines.len() > 1 { Some("baseline".into()) } else { None };
            chart.facet_label = Some("against".into());
            figures.push(Figure::chart(name, format!("{}, with intervals.", measure.label), chart));
        }
    }
    Ok(figures)
}

/// Whether some pair is near 100% and has a ratio of failures to draw.
fn has_near_perfect_ratio(folder: &TableFolder<'_>) -> Result<bool> {
    let near_perfect = Chart::scatter(OVERALL, "rate")
        .y("failure_ratio")
        .filter(format!("min(rate, baseline_rate) >= {NEAR_PERFECT}"));
    Ok(!folder.preview(&near_perfect)?.is_empty())
}

impl GapMeasure {
    /// The overall chart, and charts by board if there are several boards. Each has its name.
    fn charts(&self, folder: &TableFolder<'_>) -> Result<Vec<(String, Chart)>> {
        let overall = Chart::intervals(OVERALL, "heuristic").labels("", &self.label);
        let mut charts = vec![(format!("{OVERALL}{}", self.suffix), overall)];

        let boards = folder.boards(BY_BOARD)?;
        // The instances of a family have no order along which to draw them.
        if boards.len() > 1 && !folder.has("families") {
            let name = format!("{BY_BOARD}{}", self.suffix);
            let heuristics = folder.distinct(OVERALL, ["heuristic"])?.len();
            // Counting at least two keeps the heuristics, and never the pieces, as the series.
            charts.extend(by_board(&name, BY_BOARD, &boards, heuristics.max(2), &self.label));
        }
        Ok(charts.into_iter().map(|(name, chart)| (name, self.add_to_chart(chart))).collect())
    }

    fn add_to_chart(&self, chart: Chart) -> Chart {
        let mut chart = chart
            .y(self.y.clone())
            .filter("verdict != 'baseline'")
            .overlay(Overlay::formula(self.neutral, ""));
        chart.y_axis.log = self.is_logarithmic;
        chart
    }
}
