//! Drawing a [`Diagram`].

use knightlab_base::{Error, Result, text};
use plotters::prelude::Rectangle;

use super::axes::{Aspect, Axes, AxisStyle};
use super::diagram::{Element, ElementKind};
use super::font::{NORMAL, SMALL};
use super::panel::PanelContent;
use super::plot::Plot;
use super::scale::{Extent, Scale, TickValues};
use super::{
    Axis, Colour, Dash, Diagram, Marker, MarkerShape, Point, Size, Stroke, Typeface, cells,
};

/// In all elements together. More would make a huge file whose detail no page can show.
const MAX_POINTS: usize = 300_000;

/// Cells smaller than this many points get thinner lines and smaller dots.
const ROOMY_CELL: f64 = 10.0;
const LARGEST_CELL: f64 = 30.0;

/// In points on paper: smaller text is left out, and so are dark cells that would only shimmer.
const SMALLEST_TYPE: f64 = 3.5;
const SMALLEST_DARK_CELL: f64 = 2.5;

const BORDER: Stroke = Stroke::new(Colour::GREY, 0.5);

/// The least and greatest coordinates of some points.
fn bounds(points: impl Iterator<Item = Point>) -> Option<(Point, Point)> {
    points.map(|point| (point, point)).reduce(|(low, high), (point, _)| {
        ((low.0.min(point.0), low.1.min(point.1)), (high.0.max(point.0), high.1.max(point.1)))
    })
}

impl Diagram {
    fn bounds(&self) -> (Point, Point) {
        let corners = self.elements.iter().flat_map(Element::corners);
        let (low, high) = bounds(corners).unwrap_or_default();
        (low, (high.0.max(low.0 + 1.0), high.1.max(low.1 + 1.0)))
    }

    pub(super) fn is_cramped_in_a_column(&self) -> bool {
        let (low, high) = self.bounds();
        let has_text = self.elements.iter().any(|e| matches!(e.kind, ElementKind::Text { .. }));
        let most_cells = if has_text { 10.0 } else { 24.0 };
        (high.0 - low.0).max(high.1 - low.1) > most_cells
    }

    /// Its panel, on a page of this `size`.
    pub(super) fn content(&self, size: Size) -> Result<PanelContent> {
        let points: usize = self.elements.iter().map(|element| element.points.len()).sum();
        if points > MAX_POINTS {
            let [points, limit] = [points, MAX_POINTS].map(text::grouped);
            let cause = format!("the drawing has {points} points; the limit is {limit}");
            return Err(Error::new(cause).fix("draw something smaller"));
        }
        let elements = self.elements.clone();
        let legend = self.legend.clone();
        let content = PanelContent::new(self.axes_round_elements()?, Vec::new(), move |plot| {
            let cell = plot.x.length / (plot.x.high - plot.x.low);
            let type_size = type_size(&elements, &plot.x.typeface, cell);
            for each in &elements {
                each.draw(plot, cell, type_size, size.enlargement());
            }
        });
        Ok(PanelContent { legend, title: self.title.clone(), ..content })
    }

    fn axes_round_elements(&self) -> Result<Axes> {
        let (low, high) = self.bounds();
        let boards = self.elements.iter().filter(|element| {
            matches!(element.kind, ElementKind::Checkerboard | ElementKind::Cells { .. })
        });
        let (first, last) = bounds(boards.flat_map(Element::corners)).unwrap_or((low, high));
        let scale = |low, high, first: f64, last: f64| Scale {
            tick_values: TickValues::Cells { first: first.ceil(), last: last.floor(), step: 1.0 },
            ..Scale::linear(low, high)
        };
        let x = scale(low.0, high.0, first.0, last.0);
        let y = scale(low.1, high.1, first.1, last.1);
        let colour_bar = self.colour_bar.clone().map(|(label, low, high)| {
            let axis = Axis { label: Some(label), ..Axis::default() };
            Scale::fit(&axis, Extent::of([low, high], &axis), 0.0)
        });
        let across = high.0 - low.0;
        let up = high.1 - low.1;
        let has_labels = self.elements.iter().any(|e| matches!(e.kind, ElementKind::Label(_)));
        Ok(Axes {
            colour_bar: colour_bar.transpose()?,
            aspect: Aspect::Squares { across, up, largest: LARGEST_CELL },
            style: if self.axes { AxisStyle::Numbers } else { AxisStyle::Hidden },
            headroom: if has_labels { NORMAL } else { 0.0 },
            ..Axes::new(x, y)
        })
    }
}

/// The size at which all the text fits cells whose side is `cell` points.
fn type_size(elements: &[Element], typeface: &Typeface, cell: f64) -> f64 {
    let sizes = elements.iter().filter_map(|element| match &element.kind {
        ElementKind::Text { text, on_disc, .. } => {
            Some(cell * if *on_disc { 0.42 } else { 0.85 } / typeface.width(text, 1.0).max(1.1))
        }
        _ => None,
    });
    sizes.fold(NORMAL, f64::min)
}

impl Element {
    /// The bottom left and top right corners of the room that it needs.
    fn corners(&self) -> [Point; 2] {
        let (low, high) = bounds(self.points.iter().copied()).unwrap_or_default();
        let is_thin = matches!(self.kind, ElementKind::Line { .. } | ElementKind::Label(_));
        let margin = if is_thin { 0.0 } else { 0.5 };
        [(low.0 - margin, low.1 - margin), (high.0 + margin, high.1 + margin)]
    }

    /// `cell` is the side of a cell and `size` that of its text, before their `enlargement`.
    fn draw(&self, plot: &mut Plot<'_>, cell: f64, size: f64, enlargement: f64) {
        let points = || self.points.iter().copied();
        let corners = self.corners();
        let shrinkage = (cell / ROOMY_CELL).min(1.0);
        match self.kind {
            ElementKind::Checkerboard => {
                let [(left, bottom), (right, top)] = corners;
                plot.bar(corners, Colour(0xFA, 0xFA, 0xFA), Dash::Solid);
                // The dark cells of a row are the dashes of one thick line.
                let dark = Stroke::new(Colour::LIGHT_GREY, cell).dash(Dash::Squares);
                let rows = if cell * enlargement < SMALLEST_DARK_CELL { 0.0 } else { top - bottom };
                for row in 0..rows as usize {
                    let x = left + (row % 2) as f64;
                    let y = bottom + row as f64 + 0.5;
                    plot.line([(x, y), (right, y)], dark);
                }
                plot.draw([Rectangle::new(corners, BORDER)]);
            }
            ElementKind::Cells { columns, ref colours } => {
                let size = (columns, colours.len() / columns);
                cells::draw(&plot.area(corners), size, |x, y| colours[y * columns + x]);
                plot.draw([Rectangle::new(corners, BORDER)]);
            }
            ElementKind::Cell(colour) => plot.bar(corners, colour, Dash::Solid),
            ElementKind::Line { stroke, shrinks: false } => plot.line(points(), stroke),
            ElementKind::Line { stroke, shrinks: true } => match stroke.colour.outline() {
                Some(colour) => {
                    plot.line(points(), Stroke { colour, ..stroke }.scaled(1.15 * shrinkage));
                    plot.line(points(), stroke.scaled(0.6 * shrinkage));
                }
                None => plot.line(points(), stroke.scaled(shrinkage)),
            },
            ElementKind::Marker { marker, shrinks } => {
                let (marker, rim) =
                    if shrinks { (marker.scaled(shrinkage), 1.0) } else { (marker, 1.3) };
                if marker.hollow || !shrinks {
                    let white = Marker::new(marker.shape, Colour::WHITE, marker.radius * rim);
                    plot.markers(points(), white);
                }
                plot.markers(points(), marker);
            }
            ElementKind::Text { .. } if size * enlargement < SMALLEST_TYPE => {}
            ElementKind::Text { ref text, mut colour, on_disc } => {
                if on_disc {
                    let radius =
                        (0.3 * cell).min(1.15 * size.max(0.6 * plot.x.typeface.width(text, size)));
                    let rim = colour.outline().unwrap_or(colour);
                    let ring = Marker::new(MarkerShape::Circle, rim, radius);
                    plot.markers(points(), ring);
                    plot.markers(points(), Marker { colour: Colour::WHITE, ..ring }.scaled(0.86));
                    colour = Colour::BLACK;
                }
                plot.text(self.points[0], 0.0, text, size, colour);
            }
            ElementKind::Label(ref text) => {
                plot.text(self.points[0], 0.8 * SMALL, text, SMALL, Colour::BLACK);
            }
        }
    }
}
