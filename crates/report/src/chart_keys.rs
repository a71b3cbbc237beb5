//! The keys of a `[[figure]]` block that describe a chart.

use knightlab_base::keys::{Keys, Node};
use knightlab_base::{Result, text};

use super::Catalog;
use super::catalog::Columns;
use super::context::BlockContext;
use super::fit::FitBlock;
use super::overlay::{OverlayBlock, STYLES};
use super::scope::Scope;
use crate::chart::{Axis, Chart, Combine, Form, Y};

/// Makes a chart of a table and its x.
type Constructor = fn(&str, &str) -> Chart;

pub(super) const TYPES: [(&str, Constructor); 7] = [
    ("line", Chart::line),
    ("scatter", Chart::scatter),
    ("bars", Chart::bars),
    ("intervals", Chart::intervals),
    ("histogram", Chart::histogram),
    ("heat-map", unplaced_heat_map),
    ("heatmap", unplaced_heat_map),
];

/// The keys that say what a new chart shows.
pub(super) const DATA: &[&str] = &["table", "x", "y", "value", "band", "series", "combine", "mark"];

/// The keys that can also be applied to a default chart.
pub(super) const ADJUSTMENTS: &[&str] = &[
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

/// Those of them that depend on what the y axis measures.
const OF_Y: &[&str] = &["y_label", "y_range", "log_y", "overlay"];

const COMBINES: [(&str, Combine); 4] =
    [("mean", Combine::Mean), ("sum", Combine::Sum), ("min", Combine::Min), ("max", Combine::Max)];

fn unplaced_heat_map(table: &str, x: &str) -> Chart {
    Chart { form: Form::HeatMap { y: String::new() }, ..Chart::line(table, x) }
}

pub(super) fn chart(keys: &Keys, catalog: &Catalog) -> Result<Chart> {
    let schema = catalog.table_of(keys)?;
    let term = |key: &str| schema.term(keys.require(key, &format!("\"{}\"", schema.columns[0]))?);
    let new = keys.read("type", |node| node.choice("type of figure", &TYPES))?;
    let mut chart = new.unwrap_or(Chart::line)(schema.table, &term("x")?);
    refuse_foreign_keys(keys, &chart)?;
    chart.series = schema.series(keys)?;
    chart.combine = keys.read("combine", |node| node.choice("way to combine", &COMBINES))?;
    if let Form::HeatMap { y } = &mut chart.form {
        *y = term("y")?;
        chart.ys.push(Y::new(term("value")?));
        chart.mark = keys.read("mark", |node| mark(node, schema))?;
    } else if chart.form != Form::Histogram || keys.get("y").is_some() {
        let ys = keys.require("y", "\"a column\"")?.some_items("quantities")?;
        chart.ys = ys.iter().map(|node| quantity(node, schema)).collect::<Result<_>>()?;
    }
    if let Some(node) = keys.get("band") {
        if chart.ys.len() > 1 && node.boolean().is_err() {
            return Err(node.error("one band cannot belong to several quantities").fix(
                "give each its own, as in y = [{ value = \"a\", band = [\"a_low\", \"a_high\"] }]",
            ));
        }
        for y in &mut chart.ys {
            y.band = schema.band(keys, &y.value)?;
        }
    }
    let is_extreme = matches!(chart.combine, Some(Combine::Min | Combine::Max));
    match keys.get("combine").filter(|_| is_extreme && chart.ys.iter().any(|y| y.band.is_some())) {
        Some(node) => Err(node
            .error("the intervals of several rows can be combined only for a mean or a sum")
            .fix("change combine, or remove the band")),
        None => Ok(chart),
    }
}

/// Refuses a key that this form of chart would ignore.
fn refuse_foreign_keys(keys: &Keys, chart: &Chart) -> Result<()> {
    let is_map = matches!(chart.form, Form::HeatMap { .. });
    let is_histogram = chart.form == Form::Histogram;
    let rules: [(bool, &[&str]); 5] = [
        (!is_map, &["value", "mark", "value_label", "value_range", "log_value"]),
        (is_map, &["series", "band", "log_x", "log_y", "overlay"]),
        (!is_histogram, &["bins"]),
        (is_histogram, &["band", "combine"]),
        (chart.has_categories(), &["x_range", "log_x"]),
    ];
    let foreign = rules.iter().filter(|(applies, _)| *applies).flat_map(|(_, keys)| *keys);
    match foreign.into_iter().find_map(|key| Some((key, keys.get(key)?))) {
        Some((key, node)) => Err(node
            .error(format!("this type of figure has no use for `{key}`"))
            .fix("remove it, or change the type")),
        None => Ok(()),
    }
}

fn quantity(node: &Node, schema: &Columns) -> Result<Y> {
    if !node.is_table() {
        return schema.term(node).map(Y::new);
    }
    let keys = node.table(&["value", "label", "band", "style"])?;
    let mut y = Y::new(schema.term(keys.require("value", "\"a column\"")?)?);
    y.label = keys.read("label", Node::text)?;
    y.band = schema.band(keys, &y.value)?;
    Ok(match keys.read("style", |node| node.choice("style", &STYLES))? {
        Some(true) => y.line(),
        Some(false) => y.points(),
        None => y,
    })
}

fn mark(node: &Node, schema: &Columns) -> Result<(String, String)> {
    if !node.is_table() {
        return Ok((schema.condition(node)?, node.text()?));
    }
    let keys = node.table(&["where", "label"])?;
    let condition = schema.condition(keys.require("where", "\"not viable\"")?)?;
    let label = keys.read("label", Node::text)?.unwrap_or_else(|| condition.clone());
    Ok((condition, label))
}

/// What a block changes about a chart, which may not be known until the tables are.
#[derive(Default)]
pub(super) struct Adjustments {
    keys: Option<Keys>,
    pub overlays: Vec<OverlayBlock>,
}

impl Adjustments {
    pub fn parse(keys: &Keys, context: BlockContext<'_>) -> Result<Adjustments> {
        // All that can be wrong whatever the chart is found now.
        adjust_axes(keys, &mut Chart::line("", ""))?;
        let overlays = keys.get("overlay").map_or(&[][..], Node::items);
        let overlays = overlays.iter().map(|node| OverlayBlock::parse(node, context));
        Ok(Adjustments { keys: Some(keys.clone()), overlays: overlays.collect::<Result<_>>()? })
    }

    /// Whether any depends on what the y axis measures.
    pub fn concern_y(&self) -> bool {
        self.keys.iter().any(|keys| OF_Y.iter().any(|key| keys.get(key).is_some()))
    }

    /// Without a `scope`, the `fits` that it overlays have no curves yet.
    pub fn apply(
        &self,
        mut chart: Chart,
        catalog: &Catalog,
        fits: &[FitBlock],
        scope: Option<&Scope<'_>>,
    ) -> Result<Chart> {
        let Some(keys) = &self.keys else { return Ok(chart) };
        refuse_foreign_keys(keys, &chart)?;
        adjust_axes(keys, &mut chart)?;
        if let Some(schema) = catalog.table(&chart.table) {
            chart.filters.extend(schema.filter(keys)?);
            chart.facet = keys.read("facet", |node| schema.term(node))?.or(chart.facet);
            // Each panel's title names it already.
            chart.series.retain(|column| Some(column) != chart.facet.as_ref());
        }
        self.overlays.iter().try_fold(chart, |chart, overlay| overlay.add_to(chart, fits, scope))
    }

    /// An error if there are any, for a figure that is not a chart.
    pub fn refuse(&self) -> Result<()> {
        match ADJUSTMENTS.iter().find_map(|key| Some((key, self.keys.as_ref()?.get(key)?))) {
            Some((key, node)) => {
                Err(node.error(format!("a drawing has no use for `{key}`")).fix("remove it"))
            }
            None => Ok(()),
        }
    }
}

fn adjust_axes(keys: &Keys, chart: &mut Chart) -> Result<()> {
    let bins = keys.read("bins", |node| node.count("the number of bins", 1..=1000))?;
    chart.bins = bins.map(|bins| bins as usize).or(chart.bins);
    chart.facet_label = keys.read("facet_label", Node::text)?.or(chart.facet_label.take());
    adjust_axis(keys, "x", &mut chart.x_axis)?;
    adjust_axis(keys, "y", &mut chart.y_axis)?;
    adjust_axis(keys, "value", &mut chart.value_axis)
}

fn adjust_axis(keys: &Keys, name: &str, axis: &mut Axis) -> Result<()> {
    axis.label = keys.read(&format!("{name}_label"), Node::text)?.or(axis.label.take());
    if let Some(log) = keys.read(&format!("log_{name}"), Node::boolean)? {
        axis.log = log;
        // A default range from 0 gives way.
        axis.low = axis.low.filter(|&low| low > 0.0 || !log);
    }
    let Some(range) = keys.get(&format!("{name}_range")) else { return Ok(()) };
    let [low, high] = range.items() else {
        return Err(range
            .error("a range has two ends")
            .fix("write it as in [0, 1] or [0, \"auto\"]"));
    };
    let end = |end: &Node| (text::fold(&end.text()?) != "auto").then(|| end.real()).transpose();
    (axis.low, axis.high) = (end(low)?, end(high)?);
    range.locate(axis.check())
}
