//! The rectangle between a figure's axes, in which plotters draws series in the data's coordinates.

use plotters::element::{Drawable, PointCollection};
use plotters::prelude::{
    Cartesian2d, ChartBuilder, ChartContext, Circle, Color, Cross, EmptyElement, IntoDynElement,
    LineSeries, PathElement, PointSeries, Polygon, Rectangle, ShapeStyle, Text,
};

use crate::chart::image::svg::{self, Area, INFALLIBLE, SvgBackend, units};
use crate::chart::lettering::font;
use crate::chart::page::clip;
use crate::chart::page::scale::Scale;
use crate::chart::{Colour, Dash, Marker, MarkerShape, Point, Stroke};

/// How opaque the band around a line is.
const BAND_OPACITY: f64 = 0.22;

/// The distance between the lines of a hatching, in points.
const HATCH_GAP: f64 = 3.0;
/// A plotters chart that draws only what is within the ends of its axes.
pub(crate) struct Plot<'a> {
    pub context: ChartContext<'a, SvgBackend, Cartesian2d<&'a Scale, &'a Scale>>,
    pub x: &'a Scale,
    pub y: &'a Scale,
}

impl<'a> Plot<'a> {
    pub fn new(builder: &mut ChartBuilder<'_, '_, SvgBackend>, x: &'a Scale, y: &'a Scale) -> Self {
        Plot { context: builder.build_cartesian_2d(x, y).expect(INFALLIBLE), x, y }
    }

    /// The two opposite corners of the whole plot.
    pub fn corners(&self) -> [Point; 2] {
        [(self.x.low, self.y.low), (self.x.high, self.y.high)]
    }

    /// How far along each axis a point is, from 0 to 1 if it is inside.
    fn shares(&self, point: Point) -> Point {
        let (x, y) = point;
        (self.x.share(x), self.y.share(y))
    }

    pub fn contains(&self, point: Point) -> bool {
        clip::contains(self.shares(point))
    }

    /// The points that lie at these `shares` of the axes.
    fn values(&self, shares: Vec<Point>) -> Vec<Point> {
        shares.into_iter().map(|(x, y)| (self.x.value(x), self.y.value(y))).collect()
    }

    /// The part of the page between two opposite corners of the plot.
    pub fn area(&self, corners: [Point; 2]) -> Area {
        let plotting_area = self.context.plotting_area().strip_coord_spec();
        let (xs, ys) = plotting_area.get_pixel_range();
        let [(x0, y0), (x1, y1)] = corners.map(|corner| {
            let (x, y) = self.context.backend_coord(&corner);
            (x.clamp(xs.start, xs.end) - xs.start, y.clamp(ys.start, ys.end) - ys.start)
        });
        plotting_area.shrink((x0.min(x1), y0.min(y1)), (x0.abs_diff(x1), y0.abs_diff(y1)))
    }

    /// Draws any plotters elements, which are not cut at the ends of the axes.
    pub fn draw<E>(&mut self, series: impl IntoIterator<Item = E>)
    where
        E: Drawable<SvgBackend>,
        for<'e> &'e E: PointCollection<'e, Point>,
    {
        self.context.draw_series::<_, E, E, _>(series).expect(INFALLIBLE);
    }

    /// Draws a line through the points. A point with a NaN leaves a gap.
    pub fn line(&mut self, points: impl IntoIterator<Item = Point>, stroke: Stroke) {
        let area = self.context.plotting_area().strip_coord_spec();
        let lengths: Vec<f64> =
            stroke.dash.pattern().iter().map(|widths| widths * stroke.width).collect();
        for piece in clip::line(points.into_iter().map(|point| self.shares(point)).collect()) {
            let series = LineSeries::new(self.values(piece), stroke);
            svg::dashed(&area, &lengths, || self.draw(series));
        }
    }

    /// Draws a polygon that lets what is under it show.
    pub fn band(&mut self, corners: impl IntoIterator<Item = Point>, colour: Colour) {
        let inside = clip::polygon(corners.into_iter().map(|point| self.shares(point)).collect());
        self.draw([Polygon::new(self.values(inside), colour.mix(BAND_OPACITY))]);
    }

    /// Draws a rectangle, ruled in the direction that stands for `hatching`, so that bars differ in
    /// greyscale.
    pub fn bar(&mut self, corners: [Point; 2], colour: Colour, hatching: Dash) {
        self.draw([Rectangle::new(corners, colour.filled())]);
        let slope = match hatching {
            Dash::Solid | Dash::Squares => return,
            Dash::Dashed => 1.0,
            Dash::Dotted => -1.0,
            Dash::Chain => 0.0,
        };

        // The lines are drawn in a plot that is just the bar, which cuts them at its edges.
        let area = self.area(corners);
        let [width, height] = svg::size(&area);
        let x = Scale::linear(0.0, width);
        let y = Scale::linear(0.0, height);
        let mut bar = Plot::new(&mut ChartBuilder::on(&area), &x, &y);
        for index in 0..((height + 2.0 * width) / HATCH_GAP) as usize {
            let y = height + width - HATCH_GAP * (index as f64 + 0.5);
            bar.line([(0.0, y), (width, y + slope * width)], Stroke::new(Colour::WHITE, 0.5));
        }
    }

    /// Draws a marker at each point that is inside. A hollow marker lets what is under it show.
    pub fn markers(&mut self, points: impl IntoIterator<Item = Point>, marker: Marker) {
        let Marker { shape, colour, radius, hollow } = marker;
        let pen = Stroke::new(colour, radius * if hollow { 0.3 } else { 0.5 });
        let pen = ShapeStyle { filled: !hollow, ..pen.into() };

        // The outline ends where it begins, which a filled polygon does not need.
        let corners = shape.corners().iter().map(|(x, y)| (units(x * radius), units(y * radius)));
        let outline: Vec<_> = corners.clone().chain(corners.take(1)).collect();
        let element = |point: Point, radius: i32, pen: ShapeStyle| {
            let centre = EmptyElement::at(point);
            match shape {
                MarkerShape::Cross => (centre + Cross::new((0, 0), radius, pen)).into_dyn(),
                MarkerShape::Circle => (centre + Circle::new((0, 0), radius, pen)).into_dyn(),
                _ if hollow => (centre + PathElement::new(outline.clone(), pen)).into_dyn(),
                _ => (centre + Polygon::new(&outline[1..], pen)).into_dyn(),
            }
        };
        let inside: Vec<_> = points.into_iter().filter(|&point| self.contains(point)).collect();
        self.draw(PointSeries::of_element(inside, units(radius).max(1), pen, &element));
    }

    /// Draws a short line at each point that is inside. Its `ends` are offsets on the page, in
    /// points rightwards and down.
    pub fn segments(
        &mut self,
        points: impl IntoIterator<Item = Point>,
        ends: [Point; 2],
        pen: Stroke,
    ) {
        let ends = ends.map(|(x, y)| (units(x), units(y)));
        let inside: Vec<_> = points.into_iter().filter(|&point| self.contains(point)).collect();
        self.draw(
            inside.into_iter().map(|point| EmptyElement::at(point) + PathElement::new(ends, pen)),
        );
    }

    /// Writes one line of text, centred `rise` points above a point.
    pub fn text(&mut self, point: Point, rise: f64, text: &str, size: f64, colour: Colour) {
        let text = Text::new(font::printable(text), (0, -units(rise)), font::style(size, colour));
        self.draw([EmptyElement::at(point) + text]);
    }
}
