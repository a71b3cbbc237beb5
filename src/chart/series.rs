//! Drawing a chart: parting its data into series, and what else all of its forms share.

use super::axes::{Axes, AxisStyle};
use super::data::{Data, Datum};
use super::palette::Style;
use super::panel::{Panel, PanelContent};
use super::scale::{Extent, Scale};
use super::spec::{Form, Look};
use super::{Chart, Colour, Palette, Picture, Size, bars, font, heat, histogram, lines};
use crate::error::Result;
use crate::text;

/// How far an axis runs beyond its data, as a share of their range.
pub(super) const PADDING: f64 = 0.035;

/// One of a chart's quantities, in the rows that have one value of its `series` column.
pub(super) struct Series {
    /// Empty if the chart has no other.
    pub label: String,
    pub style: Style,
    pub look: Look,
    pub data: Vec<Datum>,
}

impl Data {
    /// Draws the chart with a `note` at the foot.
    pub fn draw(mut self, size: Size, palette: &Palette, note: Option<&str>) -> Result<Picture> {
        if let Some(error) = self.refusal {
            return Err(error);
        }
        let is_empty = self.is_empty();
        let lists = std::mem::take(&mut self.lists).into_iter().enumerate();
        let mut series: Vec<_> =
            lists.map(|(list, data)| self.styled(list, data, palette)).collect();
        self.chart.label_axes();
        let (chart, (width, _)) = (&self.chart, size.as_drawn());
        let content = match &chart.form {
            _ if is_empty => no_data(chart),
            Form::Line | Form::Scatter => lines::content(chart, &mut series, width),
            Form::Bars | Form::Intervals => {
                bars::content(chart, &self.categories.list, &series, width)
            }
            Form::Histogram => histogram::content(chart, &series),
            Form::HeatMap { y } => heat::content(chart, y, &series[0].data),
        }?;
        Ok(Picture::of(&Panel::new(content, chart.title.as_deref(), note, size)?, size))
    }

    /// With several quantities in several series, colour tells the series and dashes the quantity.
    fn styled(&self, list: usize, data: Vec<Datum>, palette: &Palette) -> Series {
        let ys = &self.chart.ys;
        let (series, quantity) = (list / ys.len(), list % ys.len());
        let y = &ys[quantity];
        let y_label = y.label.as_ref().unwrap_or(&y.value);
        let (label, hue, pattern) = match self.series().nth(series) {
            None if ys.len() == 1 && self.chart.overlays.iter().all(|o| o.label.is_empty()) => {
                (String::new(), 0, 0)
            }
            None => (y_label.clone(), quantity, quantity),
            Some((column, name)) => {
                let number = palette.number(column, name).unwrap_or(series);
                let name = if name.is_empty() { "(empty)" } else { name };
                match ys.len() {
                    1 => (name.into(), number, number),
                    _ => (format!("{name}: {y_label}"), number, quantity),
                }
            }
        };
        Series { label, style: Style::numbered(hue, pattern), look: y.look, data }
    }
}

impl Chart {
    /// Gives each axis that has no label the name of what it shows. Several quantities are left to
    /// the legend.
    fn label_axes(&mut self) {
        self.x_axis.label.get_or_insert(self.x.clone());
        let mut values = &mut self.y_axis;
        if let Form::HeatMap { y } = &self.form {
            values.label.get_or_insert(y.clone());
            values = &mut self.value_axis;
        }
        if let [y] = &self.ys[..] {
            values.label.get_or_insert(y.label.as_ref().unwrap_or(&y.value).clone());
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
    Vec::from_iter(
        (count > 0).then(|| format!("Not shown on the log scale: {values} of 0 or less.")),
    )
}

fn no_data(chart: &Chart) -> Result<PanelContent<'_>> {
    let (x, y) = (Scale::fit(&chart.x_axis, None, 0.0)?, Scale::fit(&chart.y_axis, None, 0.0)?);
    let middle = (x.value(0.5), y.value(0.5));
    Ok(PanelContent {
        legend: Vec::new(),
        axes: Axes { style: AxisStyle::Lines, ..Axes::new(x, y) },
        draw_data: Box::new(move |plot| {
            plot.text(middle, 0.0, "No data", font::NORMAL, Colour::GREY)
        }),
        notes: Vec::new(),
    })
}
