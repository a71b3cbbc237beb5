//! Drawing a chart: what all of its forms share.

use plotters::style::text_anchor::HPos;

use super::chart::{Axis, Form, Look};
use super::data::{Data, Datum};
use super::frame::{Frame, Layout, Proportion, Ruling, Side};
use super::palette::Style;
use super::scale::{Extent, Scale};
use super::sheet::Sheet;
use super::{Chart, Colour, Palette, Picture, Point, Size, Stroke, bars, heat, histogram, lines};
use crate::error::Result;
use crate::text;

/// How far an axis runs beyond its data, as a share of their range.
pub(super) const MARGIN: f64 = 0.035;

/// One quantity of one series.
pub(super) struct Trace {
    /// Empty if the chart has no other.
    pub label: String,
    pub style: Style,
    pub look: Look,
    pub data: Vec<Datum>,
}

impl Data {
    /// Draws the chart with a `note` at the foot.
    pub fn draw(self, size: Size, palette: &Palette, note: Option<&str>) -> Result<Picture> {
        if let Some(error) = self.refusal {
            return Err(error);
        }
        let mut sheet = Sheet::new(size);
        self.chart.title.iter().for_each(|title| sheet.title(title));
        note.iter().for_each(|note| sheet.note(note));
        if self.is_empty() {
            draw_empty(&mut sheet, &self.chart)?;
            return Ok(sheet.finish());
        }
        let styles: Vec<_> = (0..self.lists.len()).map(|list| self.style(list, palette)).collect();
        let Data { chart, categories, lists, .. } = self;
        let traces = lists.into_iter().zip(styles);
        let traces = traces.map(|(data, (label, style, look))| Trace { label, style, look, data });
        let traces: Vec<Trace> = traces.collect();
        match &chart.form {
            Form::Line | Form::Scatter => lines::draw(&mut sheet, &chart, traces),
            Form::Bars | Form::Intervals => {
                bars::draw(&mut sheet, &chart, &categories.list, &traces)
            }
            Form::Histogram => histogram::draw(&mut sheet, &chart, &traces),
            Form::HeatMap { y } => heat::draw(&mut sheet, &chart, y, &traces[0].data),
        }?;
        Ok(sheet.finish())
    }

    /// With several quantities in several series, colour tells the series and dashes the quantity.
    fn style(&self, list: usize, palette: &Palette) -> (String, Style, Look) {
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
        (label, Style::numbered(hue, pattern), y.look)
    }
}

impl Axis {
    pub(super) fn side(&self, scale: Scale, column: &str) -> Side {
        Side { scale, label: self.label.as_deref().unwrap_or(column).into() }
    }
}

impl Chart {
    /// The name of what it shows, unless that is left to the legend.
    pub(super) fn quantity(&self) -> &str {
        match &self.ys[..] {
            [y] => y.label.as_ref().unwrap_or(&y.value),
            _ => "",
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
        Scale::fit(&axis, extent, MARGIN)
    }
}

/// Says how many values a logarithmic axis cannot show.
pub(super) fn note_unshown(sheet: &mut Sheet, count: usize) {
    if count > 0 {
        let values = text::counted(count as u64, "value");
        sheet.note(&format!("Not shown on the log scale: {values} of 0 or less."));
    }
}

impl Frame {
    /// Draws the part of a line, given on the page, that is inside.
    pub(super) fn line(&self, sheet: &mut Sheet, places: &[Point], stroke: Stroke) {
        for piece in self.area.clip_line(places) {
            sheet.canvas.line(&piece, stroke.scaled(sheet.weight));
        }
    }

    /// An upright or level interval with a cap at each end that is inside.
    pub(super) fn error_bar(&self, sheet: &mut Sheet, ends: [Point; 2], colour: Colour, cap: f64) {
        let stroke = Stroke::new(colour, 0.7);
        if ends[0] == ends[1] {
            return;
        }
        self.line(sheet, &ends, stroke);
        let (dx, dy) = if ends[0].0 == ends[1].0 { (cap, 0.0) } else { (0.0, cap) };
        for (x, y) in ends {
            self.line(sheet, &[(x - dx, y - dy), (x + dx, y + dy)], stroke);
        }
    }
}

impl Scale {
    /// On a logarithmic axis, an interval that reaches 0 runs off the low end.
    pub(super) fn or_below(&self, value: f64) -> f64 {
        if self.log && value <= 0.0 { self.low / 10.0 } else { value }
    }
}

fn draw_empty(sheet: &mut Sheet, chart: &Chart) -> Result<()> {
    let side = |axis: &Axis, column| Scale::fit(axis, None, 0.0).map(|s| axis.side(s, column));
    let (x, y) = (side(&chart.x_axis, &chart.x)?, side(&chart.y_axis, chart.quantity())?);
    let layout =
        Layout { x, y, colour_bar: None, proportion: Proportion::Landscape, ruling: Ruling::Axes };
    let area = layout.draw(sheet)?.area;
    let middle = (area.left + area.width() / 2.0, area.top + area.height() / 2.0);
    sheet.canvas.text(middle, &["No data".into()], sheet.font, Colour::GREY, HPos::Center);
    Ok(())
}
