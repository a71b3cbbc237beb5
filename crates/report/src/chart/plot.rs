//! The rectangle between a figure's axes, in which plotters draws series in the data's coordinates.

use plotters::element::{Drawable, PointCollection};
use plotters::prelude::*;

use super::scale::Scale;
use super::svg::{self, Area, INFALLIBLE, SvgBackend, units};
use super::{Colour, Dash, Marker, MarkerShape, Point, Stroke, clip, font};

/// A plotters chart that draws only what is within the ends of its axes.
pub(super) struct Plot<'a> {
    pub context: ChartContext<'a, SvgBackend, Cartesian2d<&'a Scale, &'a Scale>>,
    pub x: &'a Scale,
    pub y: &'a Scale,
}

impl<'a> Plot<'a> {
    pub fn new(builder: &mut ChartBuilder<'_, '_, SvgBackend>, x: &'a Scale, y: &'a Scale) -> Self {
        Plot { context: builder.build_cartesian_2d(x, y).expect(INFALLIBLE), x, y }
    }

    /// The two opposite corners of all of it.
    pub fn corners(&self) -> [Point; 2] {
        [(self.x.low, self.y.low), (self.x.high, self.y.high)]
    }

    /// How far along each axis a point is, from 0 to 1 if it is inside.
    fn shares(&self, (x, y): Point) -> Point {
        (self.x.share(x), self.y.share(y))
    }

    pub fn contains(&self, point: Point) -> bool {
        clip::contains(self.shares(point))
    }

    fn values(&self, shares: Vec<Point>) -> Vec<Point> {
        shares.into_iter().map(|(x, y)| (self.x.value(x), self.y.value(y))).collect()
    }

    /// The part of it between two opposite corners.
    pub fn area(&self, corners: [Point; 2]) -> Area {
        let whole = self.context.plotting_area().strip_coord_spec();
        let (xs, ys) = whole.get_pixel_range();
        let [a, b] = corners.map(|corner| {
            let (x, y) = self.context.backend_coord(&corner);
            (x.clamp(xs.start, xs.end) - xs.start, y.clamp(ys.start, ys.end) - ys.start)
        });
        whole.shrink((a.0.min(b.0), a.1.min(b.1)), (a.0.abs_diff(b.0), a.1.abs_diff(b.1)))
    }

    pub fn draw<E>(&mut self, series: impl IntoIterator<Item = E>)
    where
        E: Drawable<SvgBackend>,
        for<'e> &'e E: PointCollection<'e, Point>,
    {
        self.context.draw_series::<_, E, E, _>(series).expect(INFALLIBLE);
    }

    /// A point with a NaN leaves a gap.
    pub fn line(&mut self, points: impl IntoIterator<Item = Point>, stroke: Stroke) {
        let area = self.context.plotting_area().strip_coord_spec();
        let lengths: Vec<f64> = stroke.dash.pattern().iter().map(|n| n * stroke.width).collect();
        for piece in clip::line(points.into_iter().map(|at| self.shares(at)).collect()) {
            let series = LineSeries::new(self.values(piece), stroke);
            svg::dashed(&area, &lengths, || self.draw(series));
        }
    }

    /// A polygon that lets what is under it show.
    pub fn band(&mut self, corners: impl IntoIterator<Item = Point>, colour: Colour) {
        let inside = clip::polygon(corners.into_iter().map(|at| self.shares(at)).collect());
        self.draw([Polygon::new(self.values(inside), colour.mix(0.22))]);
    }

    /// A rectangle, ruled in the direction that stands for `hatching`, so that bars differ in
    /// greyscale.
    pub fn bar(&mut self, corners: [Point; 2], colour: Colour, hatching: Dash) {
        const GAP: f64 = 3.0;
        self.draw([Rectangle::new(corners, colour.filled())]);
        let slope = match hatching {
            Dash::Solid | Dash::Squares => return,
            Dash::Dashed => 1.0,
            Dash::Dotted => -1.0,
            Dash::Chain => 0.0,
        };
        let area = self.area(corners);
        let [width, height] = svg::size(&area);
        let x = Scale::linear(0.0, width);
        let y = Scale::linear(0.0, height);
        let mut bar = Plot::new(&mut ChartBuilder::on(&area), &x, &y);
        for index in 0..((height + 2.0 * width) / GAP) as usize {
            let y = height + width - GAP * (index as f64 + 0.5);
            bar.line([(0.0, y), (width, y + slope * width)], Stroke::new(Colour::WHITE, 0.5));
        }
    }

    /// A hollow marker lets what is under it show.
    pub fn markers(&mut self, points: impl IntoIterator<Item = Point>, marker: Marker) {
        let Marker { shape, colour, radius, hollow } = marker;
        let pen = Stroke::new(colour, radius * if hollow { 0.3 } else { 0.5 });
        let pen = ShapeStyle { filled: !hollow, ..pen.into() };
        let corners = shape.corners().iter().map(|(x, y)| (units(x * radius), units(y * radius)));
        let outline: Vec<_> = corners.clone().chain(corners.take(1)).collect();
        let element = |at: Point, radius: i32, pen: ShapeStyle| {
            let at = EmptyElement::at(at);
            match shape {
                MarkerShape::Cross => (at + Cross::new((0, 0), radius, pen)).into_dyn(),
                MarkerShape::Circle => (at + Circle::new((0, 0), radius, pen)).into_dyn(),
                _ if hollow => (at + PathElement::new(outline.clone(), pen)).into_dyn(),
                _ => (at + Polygon::new(&outline[1..], pen)).into_dyn(),
            }
        };
        let inside: Vec<_> = points.into_iter().filter(|&at| self.contains(at)).collect();
        self.draw(PointSeries::of_element(inside, units(radius).max(1), pen, &element));
    }

    /// A short line at each point. Its ends are given in points of the page, rightwards and down.
    pub fn segments(&mut self, at: impl IntoIterator<Item = Point>, ends: [Point; 2], pen: Stroke) {
        let ends = ends.map(|(x, y)| (units(x), units(y)));
        let inside: Vec<_> = at.into_iter().filter(|&at| self.contains(at)).collect();
        self.draw(inside.into_iter().map(|at| EmptyElement::at(at) + PathElement::new(ends, pen)));
    }

    /// One line of text, centred `rise` points above a point.
    pub fn text(&mut self, at: Point, rise: f64, text: &str, size: f64, colour: Colour) {
        let text = Text::new(font::printable(text), (0, -units(rise)), font::style(size, colour));
        self.draw([EmptyElement::at(at) + text]);
    }
}
