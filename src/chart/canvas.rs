//! Shapes and text, placed in points and drawn by plotters into one SVG.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::area::Area;
use super::{Colour, Dash, Marker, Picture, Point, Shape, Stroke, font};

/// Plotters' coordinates are whole numbers, so each is a small part of a point.
const UNITS_PER_POINT: f64 = 20.0;

/// Larger than any page, in plotters' units.
const EXTENT: u32 = 1 << 24;

pub(super) type Surface<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

#[derive(Default)]
pub(super) struct Canvas {
    body: String,
}

pub(super) fn units(points: f64) -> i32 {
    (points * UNITS_PER_POINT).round() as i32
}

fn place((x, y): Point) -> (i32, i32) {
    (units(x), units(y))
}

fn rgb(Colour(red, green, blue): Colour) -> RGBColor {
    RGBColor(red, green, blue)
}

pub(super) fn pen(colour: Colour, width: f64) -> ShapeStyle {
    rgb(colour).stroke_width(units(width).max(1).unsigned_abs())
}

pub(super) fn type_style(size: f64, colour: Colour) -> TextStyle<'static> {
    // Plotters divides the size by this when it writes SVG.
    (font::FAMILY, f64::from(units(size)) * 1.24).into_font().color(&rgb(colour))
}

impl Canvas {
    /// Adds whatever `paint` draws with plotters.
    pub fn draw(&mut self, paint: impl FnOnce(&Surface<'_>) -> Drawn) {
        let mut svg = String::new();
        paint(&SVGBackend::with_string(&mut svg, (EXTENT, EXTENT)).into_drawing_area())
            .expect("drawing into a String cannot fail");
        let (_, shapes) = svg.split_once('\n').expect("the opening tag has a line of its own");
        // A quotation mark in text is escaped, so this matches only attributes.
        self.body.extend(shapes.trim_end_matches("</svg>\n").split(" opacity=\"1\""));
    }

    pub fn line(&mut self, points: &[Point], stroke: Stroke) {
        let pattern: Vec<f64> = stroke.dash.pattern().iter().map(|n| n * stroke.width).collect();
        self.patterned_line(points, stroke, &pattern);
    }

    /// A line whose dashes and gaps have the lengths in `pattern`.
    pub fn patterned_line(&mut self, points: &[Point], stroke: Stroke, pattern: &[f64]) {
        let path: Vec<_> = points.iter().copied().map(place).collect();
        let path = PathElement::new(path, pen(stroke.colour, stroke.width));
        if pattern.is_empty() {
            return self.draw(|surface| surface.draw(&path));
        }
        let lengths: Vec<_> =
            pattern.iter().map(|length| format!("{:.2}", length * UNITS_PER_POINT)).collect();
        self.body += &format!("<g stroke-dasharray=\"{}\">\n", lengths.join(" "));
        self.draw(|surface| surface.draw(&path));
        self.body += "</g>\n";
    }

    pub fn polygon(&mut self, corners: &[Point], colour: Colour, opacity: f64) {
        let corners: Vec<_> = corners.iter().copied().map(place).collect();
        self.draw(|surface| surface.draw(&Polygon::new(corners, rgb(colour).mix(opacity))));
    }

    pub fn fill(&mut self, area: Area, colour: Colour) {
        let corners = [place((area.left, area.top)), place((area.right, area.bottom))];
        self.draw(|surface| surface.draw(&Rectangle::new(corners, rgb(colour).filled())));
    }

    /// Rules an area in the direction that stands for `dash`, so that fills differ in greyscale.
    pub fn hatch(&mut self, area: Area, dash: Dash, weight: f64) {
        let slope = match dash {
            Dash::Solid => return,
            Dash::Dashed => -1.0,
            Dash::Dotted => 1.0,
            Dash::Chain => 0.0,
        };
        let (gap, width) = (3.0 * weight, area.width());
        for index in 0..((area.height() + 2.0 * width) / gap) as usize {
            let y = area.top - width + gap * (index as f64 + 0.5);
            for piece in area.clip_line(&[(area.left, y), (area.right, y + slope * width)]) {
                self.line(&piece, Stroke::new(Colour::WHITE, 0.5 * weight));
            }
        }
    }

    pub fn disc(&mut self, centre: Point, radius: f64, colour: Colour) {
        let disc = Circle::new(place(centre), units(radius).max(1), rgb(colour).filled());
        self.draw(|surface| surface.draw(&disc));
    }

    /// A hollow marker lets what is under it show.
    pub fn marker(&mut self, at: Point, marker: Marker) {
        let Marker { shape, colour, radius, hollow } = marker;
        let stroke = Stroke::new(colour, radius * if hollow { 0.3 } else { 0.5 });
        let corners = shape.corners().iter().map(|(x, y)| (at.0 + x * radius, at.1 + y * radius));
        let mut corners: Vec<Point> = corners.collect();
        match (shape, hollow) {
            (Shape::Cross, _) => corners.chunks(2).for_each(|arm| self.line(arm, stroke)),
            (Shape::Circle, false) => self.disc(at, radius, colour),
            (Shape::Circle, true) => {
                let ring = Circle::new(place(at), units(radius), pen(colour, stroke.width));
                self.draw(|surface| surface.draw(&ring));
            }
            (_, false) => self.polygon(&corners, colour, 1.0),
            (_, true) => {
                corners.push(corners[0]);
                self.line(&corners, stroke);
            }
        }
    }

    /// Lines of text whose middle is level with `at`.
    pub fn text(&mut self, at: Point, lines: &[String], size: f64, colour: Colour, align: HPos) {
        let style = type_style(size, colour).pos(Pos::new(align, VPos::Center));
        for (line, offset) in lines.iter().zip(offsets(lines.len(), size)) {
            self.draw(|surface| surface.draw_text(line, &style, place((at.0, at.1 + offset))));
        }
    }

    /// Lines of text that read upwards, centred on `at`.
    pub fn upright_text(&mut self, at: Point, lines: &[String], size: f64) {
        let style = type_style(size, Colour::BLACK)
            .pos(Pos::new(HPos::Center, VPos::Center))
            .transform(FontTransform::Rotate270);
        for (line, offset) in lines.iter().zip(offsets(lines.len(), size)) {
            self.draw(|surface| surface.draw_text(line, &style, place((at.0 + offset, at.1))));
        }
    }

    /// Stretches a PNG over an area; a `crisp` one keeps the edges of its pixels.
    pub fn image(&mut self, area: Area, png: &[u8], crisp: bool) {
        let [x, y, width, height] = [area.left, area.top, area.width(), area.height()].map(units);
        self.body += &format!(
            "<image x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" \
             preserveAspectRatio=\"none\" image-rendering=\"{}\" \
             xlink:href=\"data:image/png;base64,{}\"/>\n",
            if crisp { "optimizeSpeed" } else { "optimizeQuality" },
            BASE64_STANDARD.encode(png),
        );
    }

    pub fn finish(self, width: f64, height: f64) -> Picture {
        let (across, down) = place((width, height));
        let [width, height] = [across, down].map(|length| f64::from(length) / UNITS_PER_POINT);
        let lacking: BTreeSet<char> =
            self.body.chars().filter(|&c| !c.is_ascii() && !font::has(c)).collect();
        let svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
             width=\"{width}pt\" height=\"{height}pt\" viewBox=\"0 0 {across} {down}\" \
             stroke-linejoin=\"round\">\n\
             <rect width=\"{across}\" height=\"{down}\" fill=\"#FFFFFF\"/>\n{}</svg>\n",
            self.body
        );
        Picture { svg, width, height, lacking: lacking.into_iter().collect() }
    }
}

/// Where each of some lines stands from their middle. Plotters centres small letters, and the eye
/// centres capitals and digits.
fn offsets(lines: usize, size: f64) -> impl Iterator<Item = f64> {
    let middle = (lines as f64 - 1.0) / 2.0;
    (0..lines).map(move |line| ((line as f64 - middle) * font::LEADING + 0.08) * size)
}
