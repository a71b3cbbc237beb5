//! Drawing a [`Diagram`].

use plotters::style::text_anchor::HPos;

use super::area::Area;
use super::chart::Axis;
use super::diagram::Item;
use super::frame::{Frame, Layout, Proportion, Ruling, Side};
use super::scale::{Extent, Marks, Scale};
use super::sheet::Sheet;
use super::{Colour, Diagram, Field, Marker, Picture, Point, Size, Stroke, cells, font};
use crate::error::{Error, Result};
use crate::text;

/// Cells smaller than this many points get thinner lines and smaller dots.
const ROOMY_CELL: f64 = 10.0;
const LARGEST_CELL: f64 = 30.0;
const SMALLEST_TYPE: f64 = 3.5;

/// The least and greatest coordinates of some points.
fn bounds(points: impl Iterator<Item = Point>) -> Option<(Point, Point)> {
    points.map(|point| (point, point)).reduce(|(low, high), (point, _)| {
        ((low.0.min(point.0), low.1.min(point.1)), (high.0.max(point.0), high.1.max(point.1)))
    })
}

impl Item {
    /// The centres of its bottom left and top right cells, if it is a block of them.
    fn block(&self) -> Option<[Point; 2]> {
        let (first, columns, rows) = match self {
            Item::Checkerboard { first, columns, rows } => (*first, *columns, *rows),
            Item::Field(field) => (field.first, field.columns, field.rows()),
            _ => return None,
        };
        Some([first, (first.0 + columns as f64 - 1.0, first.1 + rows as f64 - 1.0)])
    }

    fn points(&self) -> &[Point] {
        match self {
            Item::Checkerboard { first, .. } | Item::Field(Field { first, .. }) => {
                std::slice::from_ref(first)
            }
            Item::Line(points, _) | Item::Trace(points, _) => points,
            Item::Cell(at, _) | Item::Dot(at, _) | Item::Marker(at, _) => std::slice::from_ref(at),
            Item::Text { at, .. } | Item::Label(at, _) => std::slice::from_ref(at),
        }
    }

    /// Points that the page must hold for all of it to show.
    fn reach(&self) -> impl Iterator<Item = Point> {
        let margin = match self {
            Item::Line(..) | Item::Trace(..) | Item::Label(..) => 0.0,
            _ => 0.5,
        };
        let points = self.points().iter().copied().chain(self.block().into_iter().flatten());
        points.flat_map(move |(x, y)| [(x - margin, y - margin), (x + margin, y + margin)])
    }
}

impl Field {
    fn rows(&self) -> usize {
        self.values.len() / self.columns.max(1)
    }

    fn colour(&self, column: usize, row: usize) -> Colour {
        let (value, (low, high)) =
            (f64::from(self.values[row * self.columns + column]), self.range);
        match value.is_nan() {
            true => Colour::WHITE,
            false => Colour::ramp(if high > low { (value - low) / (high - low) } else { 0.5 }),
        }
    }
}

impl Diagram {
    fn bounds(&self) -> (Point, Point) {
        let (low, high) = bounds(self.items.iter().flat_map(Item::reach)).unwrap_or_default();
        (low, (high.0.max(low.0 + 1.0), high.1.max(low.1 + 1.0)))
    }

    /// One column, or the width of a page if its cells would be cramped.
    pub fn natural_size(&self) -> Size {
        let (low, high) = self.bounds();
        let has_text = self.items.iter().any(|item| matches!(item, Item::Text { .. }));
        let most_cells = if has_text { 10.0 } else { 24.0 };
        if (high.0 - low.0).max(high.1 - low.1) > most_cells { Size::DOUBLE } else { Size::SINGLE }
    }

    /// Draws it with a `note` at the foot.
    pub fn draw(&self, size: Size, note: Option<&str>) -> Result<Picture> {
        let points: usize = self.items.iter().map(|item| item.points().len()).sum();
        if points > Diagram::MAX_POINTS {
            let [points, limit] = [points, Diagram::MAX_POINTS].map(text::grouped);
            return Err(Error::new(format!(
                "the drawing has {points} points; the limit is {limit}"
            ))
            .fix("draw something smaller"));
        }
        let mut sheet = Sheet::new(size);
        self.title.iter().for_each(|title| sheet.title(title));
        note.iter().for_each(|note| sheet.note(note));
        sheet.legend(&self.legend);
        if self.items.iter().any(|item| matches!(item, Item::Label(..))) {
            sheet.top += sheet.font;
        }
        let frame = self.layout(&sheet)?.draw(&mut sheet)?;
        let cell = frame.area.width() / (frame.x.high - frame.x.low);
        let mut sketch = Sketch { type_size: self.type_size(&sheet, cell), sheet, frame, cell };
        self.items.iter().for_each(|item| sketch.item(item));
        Ok(sketch.sheet.finish())
    }

    fn layout(&self, sheet: &Sheet) -> Result<Layout> {
        let (low, high) = self.bounds();
        let blocks = bounds(self.items.iter().filter_map(Item::block).flatten());
        let (first, last) = blocks.unwrap_or((low, high));
        let side = |low, high, first: f64, last: f64| {
            let marks = Marks::Cells { first: first.ceil(), last: last.floor(), step: 1.0 };
            Side { scale: Scale::linear(low, high, marks), label: String::new() }
        };
        let colour_bar = self.colour_bar.as_ref().map(|(label, low, high)| {
            let axis = Axis::default();
            let scale = Scale::fit(&axis, Extent::of([*low, *high], &axis), 0.0);
            scale.map(|scale| Side { scale, label: label.clone() })
        });
        let largest = LARGEST_CELL * sheet.weight;
        Ok(Layout {
            x: side(low.0, high.0, first.0, last.0),
            y: side(low.1, high.1, first.1, last.1),
            colour_bar: colour_bar.transpose()?,
            proportion: Proportion::Units { across: high.0 - low.0, up: high.1 - low.1, largest },
            ruling: if self.axes { Ruling::Numbers } else { Ruling::Nothing },
        })
    }

    /// The size at which all the text fits its cells.
    fn type_size(&self, sheet: &Sheet, cell: f64) -> f64 {
        let sizes = self.items.iter().filter_map(|item| match item {
            Item::Text { text, on_disc, .. } => {
                Some(cell * if *on_disc { 0.42 } else { 0.85 } / font::width(text, 1.0).max(1.1))
            }
            _ => None,
        });
        sizes.fold(sheet.font, f64::min)
    }
}

struct Sketch {
    sheet: Sheet,
    frame: Frame,
    /// The side of a cell, in points.
    cell: f64,
    type_size: f64,
}

impl Sketch {
    fn item(&mut self, item: &Item) {
        let places: Vec<Point> = item.points().iter().map(|&at| self.frame.place(at)).collect();
        let fineness = self.sheet.weight.min(self.cell / ROOMY_CELL);
        let canvas = &mut self.sheet.canvas;
        match item {
            Item::Checkerboard { columns, rows, .. } => {
                self.checkerboard(places[0], *columns, *rows)
            }
            Item::Field(field) => {
                let size = (field.columns, field.rows());
                let area = self.block(places[0], size);
                cells::draw(&mut self.sheet.canvas, area, size, |x, y| field.colour(x, y));
                self.border(area);
            }
            Item::Cell(_, colour) => {
                let area = self.block(places[0], (1, 1));
                self.sheet.canvas.fill(area, *colour);
            }
            Item::Line(_, stroke) => match stroke.colour.edge() {
                Some(colour) => {
                    canvas.line(&places, Stroke { colour, ..*stroke }.scaled(1.15 * fineness));
                    canvas.line(&places, stroke.scaled(0.6 * fineness));
                }
                None => canvas.line(&places, stroke.scaled(fineness)),
            },
            Item::Trace(_, stroke) => canvas.line(&places, stroke.scaled(self.sheet.weight)),
            Item::Dot(_, marker) => self.marker(places[0], marker.scaled(fineness), 1.0),
            Item::Marker(_, marker) => {
                self.marker(places[0], marker.scaled(self.sheet.weight), 1.3)
            }
            Item::Text { text, colour, on_disc, .. } => {
                self.text(places[0], text, *colour, *on_disc)
            }
            Item::Label(_, text) => {
                let (size, (x, y)) = (self.sheet.small, places[0]);
                let lines = [font::printable(text)];
                canvas.text((x, y - 0.8 * size), &lines, size, Colour::BLACK, HPos::Center);
            }
        }
    }

    /// The area of some columns and rows of cells, from the centre of the bottom left one.
    fn block(&self, (x, y): Point, (columns, rows): (usize, usize)) -> Area {
        let (left, bottom) = (x - self.cell / 2.0, y + self.cell / 2.0);
        let far = (left + columns as f64 * self.cell, bottom - rows as f64 * self.cell);
        Area::between((left, bottom), far)
    }

    fn checkerboard(&mut self, first: Point, columns: usize, rows: usize) {
        let (area, cell) = (self.block(first, (columns, rows)), self.cell);
        self.sheet.canvas.fill(area, Colour(0xFA, 0xFA, 0xFA));
        // The dark cells of a row are the dashes of one thick line. Tiny ones would only shimmer.
        for row in (0..rows).take_while(|_| cell >= 2.5) {
            let y = first.1 - row as f64 * cell;
            let ends = [(area.left + (row % 2) as f64 * cell, y), (area.right, y)];
            self.sheet.canvas.patterned_line(&ends, Stroke::new(Colour::LIGHT_GREY, cell), &[cell]);
        }
        self.border(area);
    }

    fn border(&mut self, area: Area) {
        self.sheet.canvas.line(&area.outline(), Stroke::new(Colour::GREY, 0.5 * self.sheet.weight));
    }

    /// A marker on a white one that is `backing` times as large.
    fn marker(&mut self, at: Point, marker: Marker, backing: f64) {
        if marker.hollow || backing > 1.0 {
            let white = Marker::new(marker.shape, Colour::WHITE, marker.radius * backing);
            self.sheet.canvas.marker(at, white);
        }
        self.sheet.canvas.marker(at, marker);
    }

    fn text(&mut self, at: Point, text: &str, mut colour: Colour, on_disc: bool) {
        if self.type_size < SMALLEST_TYPE {
            return;
        }
        let canvas = &mut self.sheet.canvas;
        if on_disc {
            let radius = (0.3 * self.cell)
                .min(1.15 * self.type_size.max(font::width(text, self.type_size) * 0.6));
            canvas.disc(at, radius, colour.edge().unwrap_or(colour));
            canvas.disc(at, 0.86 * radius, Colour::WHITE);
            colour = Colour::BLACK;
        }
        canvas.text(at, &[font::printable(text)], self.type_size, colour, HPos::Center);
    }
}
