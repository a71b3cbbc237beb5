//! Default charts whose axes are chosen by looking at the numbers.

use knightlab_base::Result;
use knightlab_report::chart::{Chart, Data, Form, LARGEST_ON_A_LOG_AXIS, Y};
use knightlab_report::{Figure, TableFolder};

/// A share is near 100% from here.
pub(crate) const NEAR_ALL: f64 = 0.9;

/// More series than this hide one another's bands, and get a panel each.
const MOST_BANDS: usize = 5;

/// A chart of a `share` from 0 to 1, which is of successes. `chart` has all but that.
pub(crate) fn share_figure(
    name: String,
    caption: &str,
    chart: Chart,
    share: Y,
    folder: &TableFolder<'_>,
) -> Result<Figure> {
    let plain = chart.clone().y(share.clone()).y_range(0.0, 1.0);
    let data = folder.preview(&plain)?;
    let (least, most) = data
        .values()
        .fold((1.0_f64, 0.0_f64), |(least, most), (it, _)| (least.min(it), most.max(it)));
    // The charts of different pieces must measure the same.
    let whole = folder.preview(&Chart { matches: Vec::new(), ..plain.clone() })?;
    let mut shown = plain.clone();
    let mut caption = caption.to_owned();
    if is_crowded_near_all(&whole) {
        shown = failure_chart(chart, &share);
        caption += " It shows the share that fails, on a logarithmic axis.";
    } else if most - least < 0.5 {
        shown = shown.y_range(None, None);
    }
    if data.series_count() > MOST_BANDS && shown.form == Form::Line && share.band.is_some() {
        shown.facet = shown.series.pop();
    }
    Ok(Figure::chart(name, caption, shown).or_plain(plain))
}

/// Whether half of the shares are near 100% but short of it, or two thirds are near it or may be.
fn is_crowded_near_all(data: &Data) -> bool {
    let near = || data.values().filter(|&(share, _)| share >= NEAR_ALL);
    let count = data.values().count();
    let short = near().filter(|&(share, _)| share < 1.0).count();
    let uncertain = near().filter(|&(share, is_uncertain)| share < 1.0 || is_uncertain).count();
    count > 1 && short > 0 && (2 * short >= count || 3 * uncertain >= 2 * count)
}

/// What a `share` of successes lacks, on a logarithmic axis.
pub(crate) fn failure_chart(chart: Chart, share: &Y) -> Chart {
    let rest = |share: &String| format!("1 - {share}");
    let band = share.band.as_ref().map(|(low, high)| (rest(high), rest(low)));
    let mut chart = chart.y(Y { band, ..Y::new(rest(&share.value)) }).log_y();
    chart.y_axis.label = Some("Share of walks that fail".into());
    chart
}

/// A chart of a `count` on a logarithmic axis, or of its `logarithm` if it outgrows the reals.
/// `chart` has all but that, and its y axis has the count's label.
pub(crate) fn count_figure(
    name: String,
    caption: &str,
    chart: Chart,
    [count, logarithm]: [&str; 2],
    folder: &TableFolder<'_>,
) -> Result<Figure> {
    let mut plain = chart.clone().y(logarithm);
    for label in &mut plain.y_axis.label {
        label.push_str(" (log10)");
    }
    let fits =
        folder.preview(&plain)?.values().all(|(it, _)| libm::exp10(it) < LARGEST_ON_A_LOG_AXIS);
    let shown = if fits { chart.y(count).log_y() } else { plain.clone() };
    Ok(Figure::chart(name, caption, shown).or_plain(plain))
}
