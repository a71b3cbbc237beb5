//! Drawing a chart: parting its data into series, and what else all of its forms share.

use super::axes::{Axes, AxisStyle};
use super::data::{Data, Datum};
use super::font::NORMAL;
use super::legend::{LegendEntry, Swatch};
use super::panel::{Panel, PanelContent};
use super::scale::{Extent, Scale};
use super::spec::{Form, Look};
use super::{Chart, Colour, Marker, Palette, Picture, Size, Stroke};
use super::{bars, heat, histogram, lines, palette};
use crate::error::Result;
use crate::text;

/// How far an axis runs beyond its data, as a share of their range.
pub(super) const PADDING: f64 = 0.035;

/// One of a chart's quantities, in the rows that have one value of its `series` column.
pub(super) struct Series {
    pub swatch: Swatch,
    /// Its colour and shape, even if its swatch has no marker.
    pub marker: Marker,
    pub data: Vec<Datum>,
}

impl Data {
    /// Draws the chart with a `note` at the foot.
    pub fn draw(self, size: Size, palette: &Palette, note: Option<&str>) -> Result<Picture> {
        Ok(Picture::of(&self.panel(size, palette, note)?, size))
    }

    pub(super) fn panel(
        mut self,
        size: Size,
        palette: &Palette,
        note: Option<&str>,
    ) -> Result<Panel> {
        if let Some(error) = self.refusal {
            return Err(error);
        }
        self.chart.label_axes();
        let (width, _) = size.as_drawn();
        let lists = if self.is_empty() { 0 } else { self.lists.len() };
        let series = (0..lists).map(|list| self.take_series(list, palette, width));
        let (legend, mut all): (Vec<_>, Vec<_>) = series.unzip();
        let Data { chart, categories, .. } = &self;
        let mut content = match &chart.form {
            _ if all.is_empty() => no_data(chart),
            Form::Line | Form::Scatter => lines::content(chart, all),
            Form::Bars | Form::Intervals => bars::content(chart, &categories.list, all, width),
            Form::Histogram => histogram::content(chart, all),
            Form::HeatMap { y } => heat::content(chart, y, all.remove(0).data),
        }?;
        content.legend.splice(..0, legend);
        content.lay_out(size, chart.title.as_deref(), note)
    }

    /// With several quantities for each name, colour tells the name and dashes the quantity.
    fn take_series(&mut self, list: usize, palette: &Palette, width: f64) -> (LegendEntry, Series) {
        let mut data = std::mem::take(&mut self.lists[list]);
        let Chart { form, ys, overlays, .. } = &self.chart;
        let (series, quantity) = (list / ys.len(), list % ys.len());
        let (y, has_named_overlay) = (&ys[quantity], overlays.iter().any(|o| !o.label.is_empty()));
        let (label, hue, pattern) = match self.series().nth(series) {
            None if ys.len() == 1 && !has_named_overlay => (String::new(), 0, 0),
            None => (y.name().into(), quantity, quantity),
            Some((column, name)) => {
                let number = palette.number(column, name).unwrap_or(series);
                let name = if name.is_empty() { "(empty)" } else { name };
                match ys.len() {
                    1 => (name.into(), number, number),
                    _ => (format!("{name}: {}", y.name()), number, quantity),
                }
            }
        };
        if matches!(form, Form::Line | Form::Scatter) {
            data.sort_by(|a, b| a.x.total_cmp(&b.x));
        }
        let style @ (_, marker) = palette::style(hue, pattern);
        let swatch = self.swatch(&data, y.look, style, width);
        ((swatch, label), Series { swatch, marker, data })
    }

    /// How much of its line and marker a series shows, on a page that is `width` points wide.
    fn swatch(&self, data: &[Datum], look: Look, style: (Stroke, Marker), width: f64) -> Swatch {
        let (stroke, marker) = style;
        let (count, is_alone) = (data.len() as f64, self.lists.len() == 1);
        let is_loose = data.len() == 1 || data.windows(2).any(|pair| pair[0].x == pair[1].x);
        match (&self.chart.form, look) {
            (Form::Bars, _) => Swatch::hatched(stroke.colour, stroke.dash),
            (Form::Intervals, _) => Marker { radius: 2.0, ..marker }.into(),
            (Form::Histogram, _) if is_alone => stroke.colour.into(),
            (Form::Histogram, _) => stroke.into(),
            (_, Look::Points) => marker.scaled(1.3).hollow().into(),
            (form, _) if is_loose || *form == Form::Scatter => {
                marker.scaled((10.0 / count.sqrt()).clamp(0.6, 1.0)).into()
            }
            (_, Look::Line) => stroke.into(),
            _ if is_alone && count > width / 6.0 => stroke.into(),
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
    let (x, y) = (Scale::fit(&chart.x_axis, None, 0.0)?, Scale::fit(&chart.y_axis, None, 0.0)?);
    let axes = Axes { style: AxisStyle::Lines, ..Axes::new(x, y) };
    Ok(PanelContent::new(axes, Vec::new(), |plot| {
        plot.text((plot.x.value(0.5), plot.y.value(0.5)), 0.0, "No data", NORMAL, Colour::GREY);
    }))
}
