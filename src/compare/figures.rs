//! The default charts of a comparison.

use knightlab_base::{Result, text};
use knightlab_report::chart::{Chart, Overlay, Y};
use knightlab_report::{Figure, TableFolder};

use super::files::{BY_BOARD, OVERALL};
use crate::charts::FolderBoards;
use crate::charts::boards::by_board;
use crate::charts::shares::NEAR_ALL;

pub(super) fn defaults(folder: &TableFolder<'_>) -> Result<Vec<Figure>> {
    let baselines = folder.distinct(OVERALL, ["baseline"])?;
    let baseline = match &baselines[..] {
        [] => return Ok(Vec::new()),
        [[only]] => text::excerpt(only),
        _ => "the baseline".into(),
    };
    let boards = folder.boards(BY_BOARD)?;
    let heuristics = folder.distinct(OVERALL, ["heuristic"])?.len();
    // Overall and on each board, with a line at the level that means no difference.
    let figures = |suffix: &str, label: &str, y: Y, level: &str| {
        let overall = (
            format!("{OVERALL}{suffix}"),
            Chart::intervals(OVERALL, "heuristic").labels("", label),
        );
        let name = format!("{BY_BOARD}{suffix}");
        let on_boards = (boards.len() > 1)
            .then(|| by_board((&name, BY_BOARD), &boards, heuristics.max(2), label));
        let figure = |(name, chart): (String, Chart)| {
            let mut chart = chart
                .y(y.clone())
                .filter("verdict != 'baseline'")
                .overlay(Overlay::formula(level, ""));
            chart.facet = (baselines.len() > 1).then(|| "baseline".into());
            chart.facet_label = Some("against".into());
            chart.y_axis.log = level == "1";

            Figure::chart(name, format!("{label}, with intervals."), chart)
        };
        [overall].into_iter().chain(on_boards.unwrap_or_default()).map(figure).collect::<Vec<_>>()
    };
    let gain = Y::new("100 * difference").band("100 * difference_low", "100 * difference_high");
    let mut all = figures("", &format!("Gain over {baseline} (points)"), gain, "0");
    let near_all = Chart::scatter(OVERALL, "rate")
        .y("failure_ratio")
        .filter(format!("min(rate, baseline_rate) >= {NEAR_ALL}"));
    // The command's plain tables have no ratios.
    if folder.preview(&near_all).is_ok_and(|data| !data.is_empty()) {
        let ratio = Y::new("failure_ratio").band("failure_ratio_low", "failure_ratio_high");
        all.extend(figures("-ratio", &format!("Failures over those of {baseline}"), ratio, "1"));
    }
    Ok(all)
}
