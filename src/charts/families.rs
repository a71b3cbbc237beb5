//! Charts of the table `families`: a rate against whichever parameter of a random family varies.

use std::cmp::Reverse;

use knightlab_base::{Result, text};
use knightlab_report::chart::{Chart, Y};
use knightlab_report::{Figure, TableFolder};

use super::boards::MAX_FIGURES_PER_TYPE;

const TABLE: &str = "families";

/// The columns in which the rows of one name may differ, each with the label of its axis.
const PARAMETERS: [(&str, &str); 6] = [
    ("holes", "Holes"),
    ("p", "Probability of an edge"),
    ("vertices", "Vertices"),
    ("degree", "Degree"),
    ("width", "Width"),
    ("height", "Height"),
];

/// A figure for each name and piece in the table, if there is that table. It shows the `rates`, whose
/// axis has the `label`, for each value of the column `series`, if that is given.
pub(crate) fn family_figures(
    folder: &TableFolder<'_>,
    rates: &[Y],
    series: Option<&str>,
    label: &str,
) -> Result<Vec<Figure>> {
    if !folder.has(TABLE) {
        return Ok(Vec::new());
    }
    let has_pieces = folder.read(TABLE)?.has("piece");
    let confidence = folder.confidence(TABLE)?;
    // Without the column `piece`, the name stands in its place.
    let subjects =
        folder.distinct(TABLE, ["family", if has_pieces { "piece" } else { "family" }])?;

    let mut figures = Vec::new();
    for [name, piece] in subjects.into_iter().take(2 * MAX_FIGURES_PER_TYPE) {
        let mut chart = match &varying_parameters(folder, &name)?[..] {
            [] => Chart::intervals(TABLE, series.unwrap_or("family")).labels("", label),
            [(x, x_label), others @ ..] => {
                let mut chart = Chart::line(TABLE, x).labels(*x_label, label);
                chart.series.extend(series.map(String::from));
                if let Some((facet, facet_label)) = others.first() {
                    chart.facet = Some((*facet).into());
                    chart.facet_label = Some((*facet_label).into());
                }
                chart
            }
        };
        chart.ys = rates.to_vec();
        chart = chart.matching("family", &name).y_range(0.0, 1.0);

        let mut figure_name = format!("family-{name}");
        if has_pieces && !piece.is_empty() {
            chart = chart.matching("piece", &piece);
            figure_name += &format!("-{piece}");
        }
        let caption = format!(
            "{label} in {}, with {confidence} intervals for the whole family.",
            text::excerpt(&name)
        );
        figures.push(Figure::chart(figure_name, caption, chart));
    }
    Ok(figures)
}

/// Those of the [`PARAMETERS`] that vary under one `name`, with the one that has most values first.
fn varying_parameters(
    folder: &TableFolder<'_>,
    name: &str,
) -> Result<Vec<(&'static str, &'static str)>> {
    let table = folder.read(TABLE)?;
    let mut varying = Vec::new();
    for (column, label) in PARAMETERS {
        // A column such as `p` may instead hold a parameter of the heuristics.
        if table.has(column) && !folder.parameters().iter().any(|taken| taken == column) {
            let values = folder.distinct(TABLE, ["family", column])?;
            let count = values.iter().filter(|[family, _]| family == name).count();
            varying.extend((count > 1).then_some((count, (column, label))));
        }
    }
    varying.sort_by_key(|&(count, _)| Reverse(count));
    Ok(varying.into_iter().map(|(_, parameter)| parameter).collect())
}
