//! The keys of a `[[figure]]` block that can change any chart, whether it is new or a default one.
//!
//! A *default* chart is one that the kind of experiment draws without being asked.

use knightlab_base::keys::{Keys, Node};
use knightlab_base::{Result, text};

use crate::Catalog;
use crate::blocks::fit::FitBlock;
use crate::blocks::overlay::OverlayBlock;
use crate::blocks::{BlockContext, chart_keys};
use crate::catalog::scope::Scope;
use crate::chart::{Axis, Chart};

pub(super) const KEYS: &[&str] = &[
    "where",
    "facet",
    "facet_label",
    "x_label",
    "y_label",
    "value_label",
    "x_range",
    "y_range",
    "value_range",
    "log_x",
    "log_y",
    "log_value",
    "bins",
    "overlay",
];

/// The keys whose meaning depends on what the y axis measures.
const KEYS_OF_Y: &[&str] = &["y_label", "y_range", "log_y", "overlay"];

/// What a block changes about a chart. A default chart is not known until the tables exist, so the
/// keys are kept until then.
#[derive(Default)]
pub(super) struct Adjustments {
    keys: Option<Keys>,
    pub overlays: Vec<OverlayBlock>,
}

impl Adjustments {
    pub fn parse(keys: &Keys, context: BlockContext<'_>) -> Result<Adjustments> {
        // Trying the keys on a blank chart finds the mistakes that do not depend on the chart.
        adjust_axes(keys, &mut Chart::line("", ""))?;
        let nodes = keys.get("overlay").map_or(&[][..], Node::items);
        let overlays = nodes.iter().map(|node| OverlayBlock::parse(node, context));
        Ok(Adjustments { keys: Some(keys.clone()), overlays: overlays.collect::<Result<_>>()? })
    }

    /// Whether any adjustment depends on what the y axis measures.
    pub fn depend_on_y(&self) -> bool {
        let Some(keys) = &self.keys else { return false };
        KEYS_OF_Y.iter().any(|key| keys.get(key).is_some())
    }

    /// Applies the adjustments to a chart. `scope` is `None` before the tables exist, and an
    /// overlaid fit is then checked but has no curves.
    pub fn apply(
        &self,
        mut chart: Chart,
        catalog: &Catalog,
        fits: &[FitBlock],
        scope: Option<&Scope<'_>>,
    ) -> Result<Chart> {
        let Some(keys) = &self.keys else { return Ok(chart) };
        chart_keys::refuse_unused_keys(keys, &chart)?;
        adjust_axes(keys, &mut chart)?;
        if let Some(columns) = catalog.table(&chart.table) {
            chart.filters.extend(columns.filter(keys)?);
            if let Some(node) = keys.get("facet") {
                chart.facet = Some(columns.term(node)?);
            }
            // The title of each panel already names the facet's value.
            chart.series.retain(|column| Some(column) != chart.facet.as_ref());
        }
        for overlay in &self.overlays {
            chart = overlay.add_to(chart, fits, scope)?;
        }
        Ok(chart)
    }

    /// Fails if there is any adjustment, since none applies to a figure that is not a chart.
    pub fn refuse_for_drawing(&self) -> Result<()> {
        let Some(keys) = &self.keys else { return Ok(()) };
        for key in KEYS {
            if let Some(node) = keys.get(key) {
                return Err(node
                    .error(format!("a drawing has no use for `{key}`"))
                    .fix("remove it"));
            }
        }
        Ok(())
    }
}

fn adjust_axes(keys: &Keys, chart: &mut Chart) -> Result<()> {
    if let Some(node) = keys.get("bins") {
        chart.bins = Some(node.count("the number of bins", 1..=1000)? as usize);
    }
    if let Some(node) = keys.get("facet_label") {
        chart.facet_label = Some(node.text()?);
    }
    adjust_axis(keys, "x", &mut chart.x_axis)?;
    adjust_axis(keys, "y", &mut chart.y_axis)?;
    adjust_axis(keys, "value", &mut chart.value_axis)
}

/// Applies the keys `NAME_label`, `log_NAME` and `NAME_range`.
fn adjust_axis(keys: &Keys, name: &str, axis: &mut Axis) -> Result<()> {
    if let Some(node) = keys.get(&format!("{name}_label")) {
        axis.label = Some(node.text()?);
    }
    if let Some(node) = keys.get(&format!("log_{name}")) {
        axis.log = node.boolean()?;
        // A default range that begins at 0 cannot stay on a logarithmic axis.
        if axis.log && axis.low.is_some_and(|low| low <= 0.0) {
            axis.low = None;
        }
    }

    let Some(range) = keys.get(&format!("{name}_range")) else { return Ok(()) };
    let [low, high] = range.items() else {
        return Err(range
            .error("a range has two ends")
            .fix("write it as in [0, 1] or [0, \"auto\"]"));
    };
    axis.low = parse_range_end(low)?;
    axis.high = parse_range_end(high)?;
    range.locate(axis.check())
}

/// A number, or `None` for `"auto"`.
fn parse_range_end(node: &Node) -> Result<Option<f64>> {
    if text::fold(&node.text()?) == "auto" { Ok(None) } else { node.real().map(Some) }
}
