//! Drawing a chart: parting its data into series, and what else all of its forms share.

use knightlab_base::{Result, text};

use super::axes::{Axes, AxisStyle};
use super::data::{Data, Datum, Facet, JOINT};
use super::font::NORMAL;
use super::legend::{LegendEntry, Swatch};
use super::palette::Style;
use super::panel::PanelContent;
use super::scale::{Extent, Scale};
use super::spec::{Form, Look, OverlaySource};
use super::{Chart, Colour, Marker, Palette, Typeface, bars, heat, histogram, lines};

/// A line is marked at every point if they are at least this many points apart, and else at none:
/// a few markers would pass for the only data.
const MARKER_ROOM: f64 = 5.0;

/// How far an axis runs beyond its data, as a share of their range.
pub(super) const PADDING: f64 = 0.035;

/// One of a chart's quantities, in the rows that have one value of its `series` column.
pub(super) struct Series {
    pub swatch: Swatch,
    /// Its colour and shape, even if its swatch has no marker.
    pub marker: Marker,
    pub data: Vec<Datum>,
}

/// What a panel is drawn with.
#[derive(Clone, Copy)]
pub(super) struct Canvas<'a> {
    pub palette: &'a Palette,
    pub typeface: &'a Typeface,
    /// About the width of the panel, in points.
    pub width: f64,
}

/// A cell as a figure shows it: `8x8:torus` is `8×8:torus`.
pub(super) fn shown(cell: &str) -> String {
    let (sides, rest) = cell.split_at(cell.find([':', ' ']).unwrap_or(cell.len()));
    let is_side = |side: &str| side == "n" || side.parse::<u32>().is_ok();
    match cell {
        "" => "(empty)".into(),
        _ if sides.split('x').all(is_side) => sides.replace('x', "×") + rest,
        _ => cell.into(),
    }
}

impl Data {
    /// The chart of one facet, with its labels, its title and just its own fitted curves.
    pub(super) fn chart_of(&self, facet: usize, palette: &Palette, styles: &[Style]) -> Chart {
        let mut chart = self.chart.clone();
        chart.label_axes();
        if let Some((column, name)) = self.facet_name(facet) {
            let is_word = name.parse::<f64>().is_err() && name.parse::<bool>().is_err();
            let usual = if is_word { String::new() } else { format!("{column} =") };
            chart.title =
                Some(format!("{} {}", chart.facet_label.as_ref().unwrap_or(&usual), shown(name)));
        }
        let fitted = &self.facets[facet].fitted;
        let coloured_by =
            self.chart.series.first().map(String::as_str).or(self.sole_name(facet).map(|it| it.0));
        for (place, overlay) in chart.overlays.iter_mut().enumerate() {
            let OverlaySource::Fit { columns, curves } = &mut overlay.source else { continue };
            let has = |name| fitted.contains(&(place, name));
            curves.retain(|curve| has(None) || has(Some(curve.names().join(JOINT))));
            for curve in curves {
                let name = columns
                    .iter()
                    .zip(curve.names())
                    .find(|(column, _)| Some(column.as_str()) == coloured_by);
                let usual = name.and_then(|(column, name)| palette.style(column, name));
                let series =
                    self.series.list.iter().position(|it| *it == curve.names().join(JOINT));
                let own = series.filter(|_| *columns == self.chart.series);
                let own = own.map(|series| styles[series * self.chart.ys.len()]);
                curve.colour = own.or(usual).map(|style| style.colour);
            }
        }
        chart
    }

    /// The panel of one facet, whose `chart` is [its own](Data::chart_of).
    pub(super) fn content(
        &self,
        facet: usize,
        chart: &Chart,
        styles: &[Style],
        canvas: Canvas<'_>,
    ) -> Result<PanelContent> {
        let lists = if self.facets[facet].is_empty() {
            0
        } else {
            self.series_count().max(1) * chart.ys.len()
        };
        let series = (0..lists).map(|list| self.series(facet, list, styles[list], canvas));
        let (legend, mut all): (Vec<_>, Vec<_>) = series.unzip();
        let legend = legend.into_iter().zip(&all).filter(|(_, series)| !series.data.is_empty());
        let legend = Vec::from_iter(legend.map(|(entry, _)| entry));
        let mut content = match &chart.form {
            _ if all.is_empty() => no_data(chart),
            Form::Line | Form::Scatter => lines::content(chart, all),
            Form::Bars | Form::Intervals => {
                let own = self
                    .styled_categories(canvas.palette)
                    .filter_map(|(column, name)| canvas.palette.style(column, name));
                let looks =
                    own.map(|style| (self.swatch(&[], Look::Usual, style, 0.0), style.colour));
                bars::content(chart, &self.categories.list, (all, looks.collect()), canvas)
            }
            Form::Histogram => histogram::content(chart, all),
            Form::HeatMap { y } => heat::content(chart, y, all.remove(0).data),
        }?;
        content.legend.splice(..0, legend);
        Ok(PanelContent { title: chart.title.clone(), ..content })
    }

    /// The data of one list, in the order in which they are drawn.
    pub(super) fn drawn_data(&self, facet: &Facet, list: usize) -> Vec<Datum> {
        let mut data = facet.lists.get(list).cloned().unwrap_or_default();
        if matches!(self.chart.form, Form::Line | Form::Scatter) {
            data.sort_by(|a, b| a.x.total_cmp(&b.x));
        }
        data
    }

    fn series(
        &self,
        facet: usize,
        list: usize,
        style: Style,
        canvas: Canvas<'_>,
    ) -> (LegendEntry, Series) {
        let data = self.drawn_data(&self.facets[facet], list);
        let Chart { ys, overlays, .. } = &self.chart;
        let y = &ys[list % ys.len()];
        let has_named_overlay = overlays.iter().any(|overlay| !overlay.label.is_empty());
        let parts = self.series_name(list / ys.len());
        let sole =
            self.sole_name(facet).and_then(|(column, name)| canvas.palette.style(column, name));
        let style = sole.unwrap_or(style);
        let mut label = parts.iter().map(|(_, name)| shown(name)).collect::<Vec<_>>().join(", ");
        if parts.is_empty() && (ys.len() > 1 || has_named_overlay && self.facets.len() == 1) {
            label = y.name().into();
        } else if ys.len() > 1 {
            label = format!("{label}: {}", y.name());
        }
        let swatch = self.swatch(&data, y.look, style, canvas.width);
        ((swatch, label), Series { swatch, marker: style.marker(), data })
    }

    /// How much of its line and marker a series shows, in a panel that is `width` points wide.
    pub(super) fn swatch(&self, data: &[Datum], look: Look, style: Style, width: f64) -> Swatch {
        let stroke = style.stroke();
        let marker = style.marker();
        let count = data.len() as f64;
        let is_alone = self.series_count() <= 1 && self.chart.ys.len() == 1;
        let is_loose = data.len() == 1 || data.windows(2).any(|pair| pair[0].x == pair[1].x);
        // A line through the data would hide the fitted one.
        let is_fitted = look == Look::Usual
            && self.chart.overlays.iter().any(|it| matches!(it.source, OverlaySource::Fit { .. }));
        match (&self.chart.form, look) {
            (Form::Bars, _) => Swatch::hatched(stroke.colour, stroke.dash),
            (Form::Intervals, _) => Marker { radius: 2.0, ..marker }.into(),
            (Form::Histogram, _) if is_alone => stroke.colour.into(),
            (Form::Histogram, _) => stroke.into(),
            (_, Look::Points) => marker.scaled(1.3).hollow().into(),
            (form, _) if is_loose || is_fitted || *form == Form::Scatter => {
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
    pub(super) fn scale_from_zero(&self, values: impl Iterator<Item = f64>) -> Result<Scale> {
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
pub(super) fn unshown_note(count: usize) -> Vec<String> {
    let values = text::counted(count as u64, "value");
    let note = format!("Not shown on the log scale: {values} of 0 or less.");
    if count > 0 { vec![note] } else { Vec::new() }
}

fn no_data(chart: &Chart) -> Result<PanelContent> {
    let x = Scale::fit(&chart.x_axis, None, 0.0)?;
    let y = Scale::fit(&chart.y_axis, None, 0.0)?;
    let axes = Axes { style: AxisStyle::Lines, ..Axes::new(x, y) };
    Ok(PanelContent::new(axes, Vec::new(), |plot| {
        plot.text((plot.x.value(0.5), plot.y.value(0.5)), 0.0, "No data", NORMAL, Colour::GREY);
    }))
}
