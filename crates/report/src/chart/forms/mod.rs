//! The forms of figure, each of which makes the content of a panel.
//!
//! This file splits a chart's data into series, and hands them to the module for the chart's form.

mod bars;
mod diagram_panel;
mod heat;
mod histogram;
mod lines;
mod overlay;
mod whiskers;
mod zeros;

use knightlab_base::{Result, text};

use self::bars::BarLook;
use crate::chart::data::{CurveKey, Datum, Facet, NAME_SEPARATOR};
use crate::chart::lettering::font::NORMAL;
use crate::chart::page::axes::{Axes, AxisStyle};
use crate::chart::page::legend::{LegendEntry, Swatch};
use crate::chart::page::panel::PanelContent;
use crate::chart::page::scale::{Extent, Scale};
use crate::chart::spec::OverlaySource;
use crate::chart::style::palette::SeriesStyle;
use crate::chart::{
    Chart, Colour, Data, FittedCurve, Form, Look, Marker, NameCell, Palette, Typeface,
};

/// A line is marked at every point if they are at least this many points apart, and else at none:
/// a few markers would be taken for the only data.
const MARKER_ROOM: f64 = 5.0;

/// How far an axis runs beyond its data, as a share of their range.
pub(crate) const PADDING: f64 = 0.035;

/// One of a chart's quantities, in the rows that have one value of its `series` column.
pub(crate) struct Series {
    pub swatch: Swatch,
    /// The colour and the shape of the series, which it has even if its swatch shows no marker.
    pub marker: Marker,
    pub data: Vec<Datum>,
}

/// What a panel is drawn with.
#[derive(Clone, Copy)]
pub(crate) struct Canvas<'a> {
    pub palette: &'a Palette,
    pub typeface: &'a Typeface,
    /// About the width of the panel, in points.
    pub width: f64,
}

/// A cell as a figure shows it. Dimensions at its start get a multiplication sign, so that `3x4 mm`
/// becomes `3×4 mm`.
fn display_name(cell: &str) -> String {
    if cell.is_empty() {
        return "(empty)".into();
    }
    let (dimensions, rest) = cell.split_at(cell.find([':', ' ']).unwrap_or(cell.len()));
    let is_length = |length: &str| length == "n" || length.parse::<u32>().is_ok();
    if dimensions.split('x').all(is_length) {
        dimensions.replace('x', "×") + rest
    } else {
        cell.into()
    }
}

impl Data {
    /// The chart of one facet, with its labels, its title and only its own fitted curves.
    pub(crate) fn chart_of(
        &self,
        facet: usize,
        palette: &Palette,
        styles: &[SeriesStyle],
    ) -> Chart {
        let mut chart = self.chart.clone();
        chart.label_axes();
        if let Some(NameCell { column, name }) = self.facet_name(facet) {
            // A bare number or truth value would not say what it is a value of.
            let is_word = name.parse::<f64>().is_err() && name.parse::<bool>().is_err();
            let default_label = if is_word { String::new() } else { format!("{column} =") };
            let label = chart.facet_label.as_ref().unwrap_or(&default_label);
            chart.title = Some(format!("{label} {}", display_name(name)));
        }

        let fitted = &self.facets[facet].fitted;
        for (index, overlay) in chart.overlays.iter_mut().enumerate() {
            let OverlaySource::Fit { columns, curves } = &mut overlay.source else { continue };
            let has = |name| fitted.contains(&CurveKey { overlay: index, name });
            curves.retain(|curve| has(None) || has(Some(curve.names.join(NAME_SEPARATOR))));
            for curve in curves {
                let style = match self.series_of_curve(columns, curve) {
                    Some(series) => Some(styles[series * self.chart.ys.len()]),
                    None => self
                        .colouring_name(facet, columns, curve)
                        .and_then(|cell| palette.style(cell)),
                };
                curve.colour = style.map(|style| style.colour);
            }
        }
        chart
    }

    /// The chart's series that a curve was fitted to, if the fit's `columns` are those of the
    /// chart's series.
    fn series_of_curve(&self, columns: &[String], curve: &FittedCurve) -> Option<usize> {
        if columns != self.chart.series {
            return None;
        }
        let name = curve.names.join(NAME_SEPARATOR);
        self.series.list.iter().position(|series| *series == name)
    }

    /// The part of a curve's name that stands in the column by which the facet is coloured.
    fn colouring_name<'a>(
        &self,
        facet: usize,
        columns: &'a [String],
        curve: &'a FittedCurve,
    ) -> Option<NameCell<'a>> {
        let coloured_by = match self.chart.series.first() {
            Some(column) => column.as_str(),
            None => self.sole_name(facet)?.column,
        };
        let (column, name) =
            columns.iter().zip(&curve.names).find(|(column, _)| *column == coloured_by)?;
        Some(NameCell { column, name })
    }

    /// The panel of one facet. `chart` is what [`Data::chart_of`] gives for that facet.
    pub(crate) fn content(
        &self,
        facet: usize,
        chart: &Chart,
        styles: &[SeriesStyle],
        canvas: Canvas<'_>,
    ) -> Result<PanelContent> {
        let mut all_series = Vec::new();
        let mut legend = Vec::new();
        if !self.facets[facet].is_empty() {
            for (list, &style) in styles.iter().enumerate() {
                let series = self.series(facet, list, style, canvas);
                if !series.data.is_empty() {
                    legend.push(LegendEntry {
                        swatch: series.swatch,
                        label: self.legend_label(list),
                    });
                }
                all_series.push(series);
            }
        }

        let mut content = match &chart.form {
            _ if all_series.is_empty() => no_data(chart),
            Form::Line | Form::Scatter => lines::content(chart, all_series),
            Form::Bars | Form::Intervals => {
                let looks = self.category_looks(canvas.palette);
                bars::content(chart, &self.categories.list, all_series, looks, canvas)
            }
            Form::Histogram => histogram::content(chart, all_series),
            Form::HeatMap { y } => heat::content(chart, y, &all_series[0].data),
        }?;
        content.legend.splice(..0, legend);
        Ok(PanelContent { title: chart.title.clone(), ..content })
    }

    /// A look for each category, or none if the categories have no styles of their own.
    fn category_looks(&self, palette: &Palette) -> Vec<BarLook> {
        let styles =
            self.styled_categories(palette).into_iter().filter_map(|cell| palette.style(cell));
        styles
            .map(|style| BarLook {
                swatch: self.swatch(&[], Look::Default, style, 0.0),
                colour: style.colour,
            })
            .collect()
    }

    /// The data of one list, in the order in which they are drawn.
    pub(crate) fn drawn_data(&self, facet: &Facet, list: usize) -> Vec<Datum> {
        let mut data = facet.lists.get(list).cloned().unwrap_or_default();
        if matches!(self.chart.form, Form::Line | Form::Scatter) {
            data.sort_by(|a, b| a.x.total_cmp(&b.x));
        }
        data
    }

    fn series(&self, facet: usize, list: usize, style: SeriesStyle, canvas: Canvas<'_>) -> Series {
        let data = self.drawn_data(&self.facets[facet], list);
        let look = self.chart.ys[list % self.chart.ys.len()].look;
        let sole_style = self.sole_name(facet).and_then(|cell| canvas.palette.style(cell));
        let style = sole_style.unwrap_or(style);
        Series {
            swatch: self.swatch(&data, look, style, canvas.width),
            marker: style.marker(),
            data,
        }
    }

    /// What the legend calls a list. It is empty if there is nothing to tell the list apart from.
    fn legend_label(&self, list: usize) -> String {
        let Chart { ys, overlays, .. } = &self.chart;
        let quantity = ys[list % ys.len()].name();
        let parts = self.series_name(list / ys.len());
        let series =
            parts.iter().map(|part| display_name(part.name)).collect::<Vec<_>>().join(", ");
        let has_named_overlay = overlays.iter().any(|overlay| !overlay.label.is_empty());
        let shares_legend = ys.len() > 1 || (has_named_overlay && self.facets.len() == 1);
        if parts.is_empty() && shares_legend {
            quantity.into()
        } else if ys.len() > 1 {
            format!("{series}: {quantity}")
        } else {
            series
        }
    }

    /// How much of its line and marker a series shows, in a panel that is `width` points wide.
    pub(crate) fn swatch(
        &self,
        data: &[Datum],
        look: Look,
        style: SeriesStyle,
        width: f64,
    ) -> Swatch {
        let stroke = style.stroke();
        let marker = style.marker();
        let count = data.len() as f64;
        let is_alone = self.series_count() <= 1 && self.chart.ys.len() == 1;
        // No line can join a lone point, or two points that have the same x.
        let is_unjoinable = data.len() == 1 || data.windows(2).any(|pair| pair[0].x == pair[1].x);
        // A line through the data would hide the fitted one.
        let is_fitted = look == Look::Default
            && self
                .chart
                .overlays
                .iter()
                .any(|overlay| matches!(overlay.source, OverlaySource::Fit { .. }));
        match (&self.chart.form, look) {
            (Form::Bars, _) => Swatch::hatched(stroke.colour, stroke.dash),
            (Form::Intervals, _) => Marker { radius: 2.0, ..marker }.into(),
            (Form::Histogram, _) if is_alone => stroke.colour.into(),
            (Form::Histogram, _) => stroke.into(),
            (_, Look::Points) => marker.scaled(1.3).hollow().into(),
            (form, _) if is_unjoinable || is_fitted || *form == Form::Scatter => {
                // The more points there are, the smaller their markers.
                marker.scaled((6.0 / count.sqrt()).clamp(0.6, 1.0)).into()
            }
            _ if look == Look::Line || count * MARKER_ROOM > width => stroke.into(),
            _ => Swatch { marker: Some(marker), ..stroke.into() },
        }
    }
}

impl Chart {
    /// Gives each axis that has no label the name of what it shows. Several quantities are left to
    /// the legend.
    fn label_axes(&mut self) {
        self.x_axis.label.get_or_insert(self.x.clone());
        if let Form::HeatMap { y } = &self.form {
            self.y_axis.label.get_or_insert(y.clone());
        }
        if let [y] = &self.ys[..] {
            let name = y.name().into();
            self.values_axis().label.get_or_insert(name);
        }
    }

    /// The axis of values for bars, which stand on zero.
    fn scale_from_zero(&self, values: impl Iterator<Item = f64>) -> Result<Scale> {
        let mut axis = self.y_axis.clone();
        let mut extent = Extent::of(values, &axis);
        match &mut extent {
            // The shortest bar must have a length.
            Some(extent) if axis.log => extent.low /= 2.0,
            Some(extent) if extent.low < 0.0 => extent.high = extent.high.max(0.0),
            _ if !axis.log && axis.high.is_none_or(|high| high > 0.0) => {
                axis.low.get_or_insert(0.0);
            }
            _ => {}
        }
        Scale::fit(&axis, extent, PADDING)
    }
}

/// The note, if any is needed, on how many values a logarithmic axis cannot show.
fn unshown_note(count: usize) -> Vec<String> {
    if count == 0 {
        return Vec::new();
    }
    let values = text::counted(count as u64, "value");
    vec![format!("Not shown on the log scale: {values} of 0 or less.")]
}

/// Empty axes, with the words "No data".
fn no_data(chart: &Chart) -> Result<PanelContent> {
    let x = Scale::fit(&chart.x_axis, None, 0.0)?;
    let y = Scale::fit(&chart.y_axis, None, 0.0)?;
    let axes = Axes { style: AxisStyle::Lines, ..Axes::new(x, y) };
    Ok(PanelContent::new(axes, Vec::new(), |plot| {
        plot.text((plot.x.value(0.5), plot.y.value(0.5)), 0.0, "No data", NORMAL, Colour::GREY);
    }))
}
