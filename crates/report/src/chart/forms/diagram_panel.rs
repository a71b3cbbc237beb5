//! Drawing a [`Diagram`].

use knightlab_base::{Error, Result, text};
use plotters::prelude::Rectangle;

use crate::chart::diagram::{Element, ElementKind};
use crate::chart::lettering::font::{NORMAL, SMALL};
use crate::chart::page::axes::{Aspect, Axes, AxisStyle};
use crate::chart::page::cells;
use crate::chart::page::panel::PanelContent;
use crate::chart::page::plot::Plot;
use crate::chart::page::scale::{Extent, Scale, TickValues};
use crate::chart::{
    Axis, Colour, Dash, Diagram, Marker, MarkerShape, Point, Size, Stroke, Typeface,
};

/// The most points in all elements together. More would make a huge file whose detail no page can
/// show.
const MAX_POINTS: usize = 300_000;

/// Cells smaller than this many points get thinner lines and smaller dots.
const ROOMY_CELL: f64 = 10.0;
/// The greatest side of a cell, in points.
const LARGEST_CELL: f64 = 30.0;

/// Text that would be smaller than this many points on paper is left out.
const SMALLEST_TYPE: f64 = 3.5;
/// A checkerboard whose cells are smaller than this on paper would only shimmer, and is left plain.
const SMALLEST_DARK_CELL: f64 = 2.5;

const BORDER: Stroke = Stroke::new(Colour::GREY, 0.5);

/// The least and greatest coordinates of some points.
#[derive(Clone, Copy, Default)]
struct BoundingBox {
    left: f64,
    bottom: f64,
    right: f64,
    top: f64,
}

impl BoundingBox {
    /// `None` if there are no points.
    fn around(points: impl Iterator<Item = Point>) -> Option<BoundingBox> {
        let boxes = points.map(|(x, y)| BoundingBox { left: x, bottom: y, right: x, top: y });
        boxes.reduce(|all, next| BoundingBox {
            left: all.left.min(next.left),
            bottom: all.bottom.min(next.bottom),
            right: all.right.max(next.right),
            top: all.top.max(next.top),
        })
    }

    fn width(self) -> f64 {
        self.right - self.left
    }

    fn height(self) -> f64 {
        self.top - self.bottom
    }
}

/// The sizes that depend on how large a diagram's cells turn out.
#[derive(Clone, Copy)]
struct CellMetrics {
    /// The side of a cell, in points.
    side: f64,
    /// The size of the text in cells, in points.
    type_size: f64,
    /// How many times larger both are on paper.
    enlargement: f64,
}

impl CellMetrics {
    /// The factor for lines and dots that shrink with the cells.
    fn shrinkage(self) -> f64 {
        (self.side / ROOMY_CELL).min(1.0)
    }
}

impl Diagram {
    /// The box around all elements, which is at least one cell wide and high.
    fn bounds(&self) -> BoundingBox {
        let corners = self.elements.iter().flat_map(Element::corners);
        let mut bounds = BoundingBox::around(corners).unwrap_or_default();
        bounds.right = bounds.right.max(bounds.left + 1.0);
        bounds.top = bounds.top.max(bounds.bottom + 1.0);
        bounds
    }

    /// Whether the diagram has too many cells for one column of a paper.
    pub(crate) fn is_cramped_in_a_column(&self) -> bool {
        let bounds = self.bounds();
        let has_text =
            self.elements.iter().any(|element| matches!(element.kind, ElementKind::Text { .. }));
        let most_cells = if has_text { 10.0 } else { 24.0 };
        bounds.width().max(bounds.height()) > most_cells
    }

    /// The diagram's panel, on a page of this `size`.
    pub(crate) fn content(&self, size: Size) -> Result<PanelContent> {
        let points: usize = self.elements.iter().map(|element| element.points.len()).sum();
        if points > MAX_POINTS {
            let points = text::grouped(points);
            let limit = text::grouped(MAX_POINTS);
            let cause = format!("the drawing has {points} points; the limit is {limit}");
            return Err(Error::limit(cause).fix("draw something smaller"));
        }
        let elements = self.elements.clone();
        let content = PanelContent::new(self.axes_around_elements()?, Vec::new(), move |plot| {
            let side = plot.x.length / (plot.x.high - plot.x.low);
            let type_size = type_size(&elements, &plot.x.typeface, side);
            let metrics = CellMetrics { side, type_size, enlargement: size.enlargement() };
            for element in &elements {
                element.draw(plot, metrics);
            }
        });
        Ok(PanelContent { legend: self.legend.clone(), title: self.title.clone(), ..content })
    }

    /// Axes that hold every element. Only the columns and rows of blocks of cells are numbered, if
    /// there are such blocks.
    fn axes_around_elements(&self) -> Result<Axes> {
        let bounds = self.bounds();
        let blocks = self.elements.iter().filter(|element| {
            matches!(element.kind, ElementKind::Checkerboard | ElementKind::Cells { .. })
        });
        let numbered = BoundingBox::around(blocks.flat_map(Element::corners)).unwrap_or(bounds);
        let scale = |low, high, first: f64, last: f64| Scale {
            tick_values: TickValues::Cells { first: first.ceil(), last: last.floor(), step: 1.0 },
            ..Scale::linear(low, high)
        };
        let x = scale(bounds.left, bounds.right, numbered.left, numbered.right);
        let y = scale(bounds.bottom, bounds.top, numbered.bottom, numbered.top);

        let mut axes = Axes::new(x, y);
        if let Some(bar) = &self.colour_bar {
            let axis = Axis { label: Some(bar.label.clone()), ..Axis::default() };
            axes.colour_bar = Some(Scale::fit(&axis, Extent::of([bar.low, bar.high], &axis), 0.0)?);
        }
        axes.aspect =
            Aspect::Squares { across: bounds.width(), up: bounds.height(), largest: LARGEST_CELL };
        axes.style = if self.axes { AxisStyle::Numbers } else { AxisStyle::Hidden };
        if self.elements.iter().any(|element| matches!(element.kind, ElementKind::Label(_))) {
            axes.headroom = NORMAL;
        }
        Ok(axes)
    }
}

/// The size of type at which all the text fits cells of this `side`.
fn type_size(elements: &[Element], typeface: &Typeface, side: f64) -> f64 {
    let mut size = NORMAL;
    for element in elements {
        if let ElementKind::Text { text, on_disc, .. } = &element.kind {
            let share_of_cell = if *on_disc { 0.42 } else { 0.85 };
            size = size.min(side * share_of_cell / typeface.width(text, 1.0).max(1.1));
        }
    }
    size
}

impl Element {
    /// The bottom left and top right corners of the room that it needs.
    fn corners(&self) -> [Point; 2] {
        let BoundingBox { left, bottom, right, top } =
            BoundingBox::around(self.points.iter().copied()).unwrap_or_default();
        let is_thin = matches!(self.kind, ElementKind::Line { .. } | ElementKind::Label(_));
        let margin = if is_thin { 0.0 } else { 0.5 };
        [(left - margin, bottom - margin), (right + margin, top + margin)]
    }

    fn draw(&self, plot: &mut Plot<'_>, metrics: CellMetrics) {
        let points = || self.points.iter().copied();
        let corners = self.corners();
        let shrinkage = metrics.shrinkage();
        match self.kind {
            ElementKind::Checkerboard => draw_checkerboard(plot, corners, metrics),
            ElementKind::Cells { columns, ref colours } => {
                let rows = colours.len() / columns;
                cells::draw(&plot.area(corners), columns, rows, |x, y| colours[y * columns + x]);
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
            ElementKind::Marker { marker, shrinks: true } => {
                let marker = marker.scaled(shrinkage);
                if marker.hollow {
                    plot.markers(points(), Marker::new(marker.shape, Colour::WHITE, marker.radius));
                }
                plot.markers(points(), marker);
            }
            ElementKind::Marker { marker, shrinks: false } => {
                let rim = Marker::new(marker.shape, Colour::WHITE, marker.radius * 1.3);
                plot.markers(points(), rim);
                plot.markers(points(), marker);
            }
            ElementKind::Text { .. } if metrics.type_size * metrics.enlargement < SMALLEST_TYPE => {
            }
            ElementKind::Text { ref text, colour, on_disc: true } => {
                draw_badge(plot, self.points[0], text, colour, metrics)
            }
            ElementKind::Text { ref text, colour, on_disc: false } => {
                plot.text(self.points[0], 0.0, text, metrics.type_size, colour)
            }
            ElementKind::Label(ref text) => {
                plot.text(self.points[0], 0.8 * SMALL, text, SMALL, Colour::BLACK)
            }
        }
    }
}

fn draw_checkerboard(plot: &mut Plot<'_>, corners: [Point; 2], metrics: CellMetrics) {
    let [(left, bottom), (right, top)] = corners;
    plot.bar(corners, Colour(0xFA, 0xFA, 0xFA), Dash::Solid);
    if metrics.side * metrics.enlargement >= SMALLEST_DARK_CELL {
        // The dark cells of a row are the dashes of one thick line.
        let dark = Stroke::new(Colour::LIGHT_GREY, metrics.side).dash(Dash::Squares);
        for row in 0..(top - bottom) as usize {
            let x = left + (row % 2) as f64;
            let y = bottom + row as f64 + 0.5;
            plot.line([(x, y), (right, y)], dark);
        }
    }
    plot.draw([Rectangle::new(corners, BORDER)]);
}

/// Draws black text on a white disc that has a ring of this `colour`.
fn draw_badge(
    plot: &mut Plot<'_>,
    centre: Point,
    text: &str,
    colour: Colour,
    metrics: CellMetrics,
) {
    let size = metrics.type_size;
    let width = plot.x.typeface.width(text, size);
    let radius = (0.3 * metrics.side).min(1.15 * size.max(0.6 * width));
    let ring = Marker::new(MarkerShape::Circle, colour.outline().unwrap_or(colour), radius);
    plot.markers([centre], ring);
    plot.markers([centre], Marker { colour: Colour::WHITE, ..ring }.scaled(0.86));
    plot.text(centre, 0.0, text, size, Colour::BLACK);
}
