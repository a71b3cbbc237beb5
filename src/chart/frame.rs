//! Laying out axes, their labels and a colour bar, and the space between them that the data get.

use plotters::prelude::{ChartBuilder, TRANSPARENT};
use plotters::style::text_anchor::HPos;

use super::area::Area;
use super::canvas::{pen, type_style, units};
use super::font::{self, LEADING};
use super::scale::{Marks, Scale};
use super::sheet::Sheet;
use super::ticks::Room;
use super::{Colour, Point, Stroke, cells};
use crate::error::{Error, Result};

/// The length of a tick, in sizes of its label. Plotters sets the label as far again beyond it.
const TICK: f64 = 0.32;

/// An axis and its label.
pub(super) struct Side {
    pub scale: Scale,
    pub label: String,
}

/// The shape of the space for the data, as far as the page allows.
#[derive(Clone, Copy)]
pub(super) enum Proportion {
    /// The full width, and a height that suits it.
    Landscape,
    /// The full width, and this many points high.
    Height(f64),
    /// This many units across and up, each of at most so many points.
    Units { across: f64, up: f64, largest: f64 },
}

/// How much of the axes is drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ruling {
    Nothing,
    /// Numbers alone.
    Numbers,
    /// Lines and ticks too.
    Axes,
    /// And a faint grid from the y axis.
    Rows,
    /// And a faint grid from the x axis.
    Columns,
}

pub(super) struct Layout {
    pub x: Side,
    pub y: Side,
    pub colour_bar: Option<Side>,
    pub proportion: Proportion,
    pub ruling: Ruling,
}

/// Axes that have been drawn.
pub(super) struct Frame {
    pub area: Area,
    pub x: Scale,
    pub y: Scale,
}

impl Frame {
    /// Where a point of the data is on the page.
    pub fn place(&self, (x, y): Point) -> Point {
        let Area { left, bottom, .. } = self.area;
        (left + self.x.share(x) * self.area.width(), bottom - self.y.share(y) * self.area.height())
    }
}

impl Side {
    fn label_lines(&self, sheet: &Sheet, length: f64) -> Vec<String> {
        font::wrap(&self.label, sheet.font, length + 2.0 * sheet.small, 3)
    }

    /// The room that the ticks and their labels take beside the axis.
    fn tick_depth(&self, sheet: &Sheet, horizontal: bool) -> f64 {
        let ticks = self.scale.ticks.iter().map(|tick| match horizontal {
            true => tick.lines.len() as f64 * LEADING * sheet.small - 0.25 * sheet.small,
            false => font::widest(&tick.lines, sheet.small),
        });
        ticks.reduce(f64::max).map_or(0.0, |labels| labels + 2.0 * TICK * sheet.small)
    }

    fn label_depth(&self, sheet: &Sheet, length: f64) -> f64 {
        match self.label_lines(sheet, length).len() {
            0 => 0.0,
            lines => (lines as f64 * LEADING + 0.3) * sheet.font,
        }
    }

    /// Chooses the ticks for an axis of this `length`, and gives the room that all of it takes.
    fn fit(&mut self, sheet: &Sheet, length: f64, horizontal: bool) -> f64 {
        self.scale.choose_ticks(Room { length, horizontal, size: sheet.small });
        self.tick_depth(sheet, horizontal) + self.label_depth(sheet, length)
    }

    /// How far the labels of a horizontal axis reach beyond its `end`, which is 0 or 1.
    fn overhang(&self, sheet: &Sheet, length: f64, end: f64) -> f64 {
        let beyond = self.scale.ticks.iter().map(|tick| {
            let inside = (end - self.scale.share(tick.at)).abs() * length;
            font::widest(&tick.lines, sheet.small) / 2.0 - inside
        });
        beyond.fold(0.3 * sheet.small, f64::max)
    }
}

impl Layout {
    pub fn draw(mut self, sheet: &mut Sheet) -> Result<Frame> {
        let area = self.arrange(sheet)?;
        if self.ruling != Ruling::Nothing {
            self.draw_axes(sheet, area);
            self.draw_labels(sheet, area);
        }
        if let Some(bar) = &self.colour_bar {
            draw_colour_bar(sheet, bar, area);
        }
        Ok(Frame { area, x: self.x.scale, y: self.y.scale })
    }

    /// Ticks depend on the axes' lengths and those on the ticks' labels, so it goes round a few times.
    fn arrange(&mut self, sheet: &mut Sheet) -> Result<Area> {
        let (mut width, mut height) = (0.8 * sheet.width, 0.6 * sheet.width);
        let above = 0.6 * sheet.small;
        let [mut left, mut right, mut below, mut body] = [0.0; 4];
        for _ in 0..3 {
            (left, below) = match self.ruling {
                Ruling::Nothing => (0.0, above),
                _ => (self.y.fit(sheet, height, false), self.x.fit(sheet, width, true)),
            };
            left = left.max(self.x.overhang(sheet, width, 0.0));
            right = self.x.overhang(sheet, width, 1.0);
            if let Some(bar) = &mut self.colour_bar {
                let length = bar_length(sheet, height);
                right = right.max(2.0 * sheet.small + bar.fit(sheet, length, false));
            }
            let room = sheet.height_left().map(|room| room - above - below);
            let across = sheet.inner_width() - left - right;
            let least = if self.colour_bar.is_some() { bar_length(sheet, 0.0) } else { sheet.font };
            if across < 3.0 * sheet.font
                || room.is_some_and(|room| room < least.max(2.0 * sheet.font))
            {
                return Err(Error::new("the labels and the legend leave no room for the data")
                    .fix("use a larger size, a smaller font, or fewer series"));
            }
            (width, height) = self.proportion.within(sheet, across, room);
            body = room.unwrap_or(height.max(least));
        }
        let left = sheet.margin + left + (sheet.inner_width() - left - right - width) / 2.0;
        let top = sheet.top + above + (body - height) / 2.0;
        sheet.top = (top + height + below).max(sheet.top + 2.0 * above + body);
        Ok(Area::between((left, top), (left + width, top + height)))
    }

    fn draw_axes(&self, sheet: &mut Sheet, area: Area) {
        let (small, weight) = (sheet.small, sheet.weight);
        let below = units(2.0 * small);
        sheet.canvas.draw(|surface| {
            let size = (units(area.right), units(area.height()) + below);
            let surface = surface.clone().shrink((0, units(area.top)), size);
            let mut chart = ChartBuilder::on(&surface)
                .y_label_area_size(units(area.left))
                .x_label_area_size(below)
                .build_cartesian_2d(&self.x.scale, &self.y.scale)?;
            let mut mesh = chart.configure_mesh();
            mesh.bold_line_style(TRANSPARENT)
                .light_line_style(pen(Colour::LIGHT_GREY, 0.4 * weight))
                .axis_style(pen(Colour::BLACK, 0.5 * weight))
                .set_all_tick_mark_size(units(TICK * small))
                .label_style(type_style(small, Colour::BLACK));
            if self.ruling != Ruling::Columns {
                mesh.disable_x_mesh();
            }
            if self.ruling != Ruling::Rows {
                mesh.disable_y_mesh();
            }
            if self.ruling == Ruling::Numbers {
                mesh.axis_style(TRANSPARENT);
            }
            mesh.draw()
        });
        // Plotters' ticks are all of one length.
        let (rule, length) = (Stroke::new(Colour::BLACK, 0.4 * weight), 0.55 * TICK * small);
        for tick in self.x.scale.ticks.iter().filter(|tick| tick.is_minor()) {
            let x = area.left + self.x.scale.share(tick.at) * area.width();
            sheet.canvas.line(&[(x, area.bottom), (x, area.bottom + length)], rule);
        }
        for tick in self.y.scale.ticks.iter().filter(|tick| tick.is_minor()) {
            let y = area.bottom - self.y.scale.share(tick.at) * area.height();
            sheet.canvas.line(&[(area.left - length, y), (area.left, y)], rule);
        }
    }

    fn draw_labels(&self, sheet: &mut Sheet, area: Area) {
        let (small, beyond) = (sheet.small, 2.0 * TICK * sheet.small);
        if let Marks::Names(_) = self.x.scale.marks {
            for tick in &self.x.scale.ticks {
                let x = area.left + self.x.scale.share(tick.at) * area.width();
                let y =
                    area.bottom + beyond + (tick.lines.len() as f64 * LEADING - 0.5) * small / 2.0;
                sheet.canvas.text((x, y), &tick.lines, small, Colour::BLACK, HPos::Center);
            }
        }
        if let Marks::Names(_) = self.y.scale.marks {
            for tick in &self.y.scale.ticks {
                let at =
                    (area.left - beyond, area.bottom - self.y.scale.share(tick.at) * area.height());
                sheet.canvas.text(at, &tick.lines, small, Colour::BLACK, HPos::Right);
            }
        }
        let depth = self.x.tick_depth(sheet, true) + self.x.label_depth(sheet, area.width()) / 2.0;
        let lines = self.x.label_lines(sheet, area.width());
        let at = (area.left + area.width() / 2.0, area.bottom + depth);
        sheet.canvas.text(at, &lines, sheet.font, Colour::BLACK, HPos::Center);
        let depth =
            self.y.tick_depth(sheet, false) + self.y.label_depth(sheet, area.height()) / 2.0;
        let lines = self.y.label_lines(sheet, area.height());
        let at = (area.left - depth - 0.2 * sheet.font, area.top + area.height() / 2.0);
        sheet.canvas.upright_text(at, &lines, sheet.font);
    }
}

impl Proportion {
    /// The width and height, given the room for each; a page may be as tall as it needs.
    fn within(self, sheet: &Sheet, width: f64, height: Option<f64>) -> (f64, f64) {
        match self {
            Proportion::Landscape => (
                width,
                height.unwrap_or((0.55 * sheet.width).min(0.2 * sheet.width + 10.5 * sheet.font)),
            ),
            Proportion::Height(natural) => (width, height.unwrap_or(natural)),
            Proportion::Units { across, up, largest } => {
                let unit =
                    (width / across).min(height.unwrap_or(1.1 * sheet.width) / up).min(largest);
                (unit * across, unit * up)
            }
        }
    }
}

fn bar_length(sheet: &Sheet, beside: f64) -> f64 {
    beside.clamp(9.0 * sheet.small, 32.0 * sheet.small)
}

fn draw_colour_bar(sheet: &mut Sheet, bar: &Side, beside: Area) {
    const SHADES: usize = 64;
    let (small, length) = (sheet.small, bar_length(sheet, beside.height()));
    let middle = beside.top + beside.height() / 2.0;
    let (left, right) = (beside.right + small, beside.right + 2.0 * small);
    let area = Area::between((left, middle - length / 2.0), (right, middle + length / 2.0));
    let shade = |_, row| Colour::ramp(row as f64 / (SHADES - 1) as f64);
    cells::draw(&mut sheet.canvas, area, (1, SHADES), shade);
    let rule = Stroke::new(Colour::BLACK, 0.4 * sheet.weight);
    sheet.canvas.line(&area.outline(), rule);
    for tick in &bar.scale.ticks {
        let y = area.bottom - bar.scale.share(tick.at) * length;
        let reach = TICK * small * if tick.is_minor() { 0.55 } else { 1.0 };
        sheet.canvas.line(&[(right, y), (right + reach, y)], rule);
        let at = (right + 2.0 * TICK * small, y);
        sheet.canvas.text(at, &tick.lines, small, Colour::BLACK, HPos::Left);
    }
    let depth = bar.tick_depth(sheet, false) + bar.label_depth(sheet, length) / 2.0;
    let lines = bar.label_lines(sheet, length);
    sheet.canvas.upright_text((right + depth, middle), &lines, sheet.font);
}
