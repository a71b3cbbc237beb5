//! The plotters backend that all figures are drawn on. Unlike plotters' own SVG backend, it has a
//! physical size, dashed lines, stretched images, and text of several lines at its true size.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::convert::Infallible;
use std::iter::{Empty, empty};
use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};
use plotters::coord::Shift;
use plotters::element::{Drawable, PointCollection};
use plotters::prelude::{DrawingArea, DrawingBackend};
use plotters::style::text_anchor::{HPos, VPos};
use plotters_backend::{BackendColor, BackendStyle, BackendTextStyle, DrawingErrorKind};

use super::Typeface;
use super::font::{self, LEADING};
use super::typeface::{Face, Glyph};

/// Plotters' coordinates are whole numbers, so their unit is a small part of a point.
pub(super) const UNITS_PER_POINT: f64 = 20.0;

pub(super) const INFALLIBLE: &str = "drawing into a String cannot fail";

/// A rectangle of the page, measured in units from its top left corner.
pub(super) type Area = DrawingArea<SvgBackend, Shift>;

/// A place on the page, in units.
type Pixel = plotters_backend::BackendCoord;

type Drawn<T = ()> = Result<T, DrawingErrorKind<Infallible>>;

pub(super) struct SvgBackend {
    size: (u32, u32),
    typeface: Typeface,
    body: String,
}

pub(super) fn units(points: f64) -> i32 {
    (points * UNITS_PER_POINT).round() as i32
}

/// An area's width and height in points. Neither is 0, so each can be the range of an axis.
pub(super) fn size(area: &Area) -> [f64; 2] {
    <[u32; 2]>::from(area.dim_in_pixel()).map(|side| f64::from(side.max(1)) / UNITS_PER_POINT)
}

/// The SVG of what `draw` puts on a white page. The page measures `size` points while it is drawn
/// on, and `printed` points on paper.
pub(super) fn document(
    size: [f64; 2],
    printed: [f64; 2],
    typeface: &Typeface,
    draw: impl FnOnce(&Area),
) -> String {
    let [across, down] = size.map(|side| units(side) as u32);
    let [width, height] = printed;
    let backend = Rc::new(RefCell::new(SvgBackend {
        size: (across, down),
        typeface: typeface.clone(),
        body: String::new(),
    }));
    draw(&Area::from(&backend));
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
         width=\"{width}pt\" height=\"{height}pt\" viewBox=\"0 0 {across} {down}\" \
         fill=\"none\" stroke-linejoin=\"round\" font-family=\"{}\">\n\
         <rect width=\"{across}\" height=\"{down}\" fill=\"#FFFFFF\"/>\n{}</svg>\n",
        families(&typeface.faces[0]),
        backend.borrow().body
    )
}

/// The value of `font-family`.
fn families(Face { family, substitutes, .. }: &Face) -> String {
    format!("'{family}', {substitutes}")
}

/// Whether one of the faces in a line lacks a character that another has. resvg would then set all
/// of the line in one font, unless each run is given a place of its own.
fn needs_places(glyphs: &[Glyph], typeface: &Typeface) -> bool {
    let has_all =
        |face: usize| glyphs.iter().all(|glyph| typeface.faces[face].has(glyph.character));
    let faces = BTreeSet::from_iter(glyphs.iter().map(|glyph| glyph.face));
    faces.len() > 1 && !faces.into_iter().all(has_all)
}

/// One line of text in type of this `size`, with a span for each run that is not plain. If it has a
/// `left` edge, every run is placed from there.
fn spans(glyphs: &[Glyph], typeface: &Typeface, size: f64, mut left: Option<f64>) -> String {
    let mut markup = String::new();
    let mut rise = 0.0;
    for run in glyphs.chunk_by(|a, b| (a.face, a.setting) == (b.face, b.setting) && b.gap == 0.0) {
        let face = &typeface.faces[run[0].face];
        let setting = run[0].setting;
        let attributes = [
            left.map(|left| format!(" x=\"{left:.0}\"")),
            (run[0].gap > 0.0).then(|| format!(" dx=\"{:.0}\"", size * run[0].gap)),
            (run[0].face > 0).then(|| format!(" font-family=\"{}\"", families(face))),
            face.is_italic.then(|| " font-style=\"italic\"".into()),
            (setting.scale != 1.0).then(|| format!(" font-size=\"{:.0}\"", size * setting.scale)),
            (setting.rise != rise).then(|| format!(" dy=\"{:.0}\"", size * (rise - setting.rise))),
        ];
        rise = setting.rise;
        left = left.map(|left| left + size * typeface.advance(run));
        let text = String::from_iter(run.iter().map(|glyph| glyph.character));
        // Some viewers drop a space that stands alone between two spans.
        let text = if text.trim().is_empty() { text.replace(' ', "\u{a0}") } else { text };
        let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        markup += &match String::from_iter(attributes.into_iter().flatten()) {
            none if none.is_empty() => text,
            attributes => format!("<tspan{attributes}>{text}</tspan>"),
        };
    }
    markup
}

/// Dashes the lines that `draw` draws. `lengths` has those of the dashes and gaps, in points.
pub(super) fn dashed(area: &Area, lengths: &[f64], draw: impl FnOnce()) {
    if lengths.is_empty() {
        return draw();
    }
    let lengths: Vec<_> = lengths.iter().map(|n| format!("{:.2}", n * UNITS_PER_POINT)).collect();
    let group = format!("<g stroke-dasharray=\"{}\">", lengths.join(" "));
    area.draw(&RawSvg(group)).expect(INFALLIBLE);
    draw();
    area.draw(&RawSvg("</g>".into())).expect(INFALLIBLE);
}

/// Stretches a PNG over an area; a `crisp` one keeps the edges of its pixels.
pub(super) fn image(area: &Area, png: &[u8], crisp: bool) {
    let (x, y) = area.get_base_pixel();
    let (width, height) = area.dim_in_pixel();
    let rendering = if crisp { "optimizeSpeed" } else { "optimizeQuality" };
    let image = RawSvg(format!(
        "<image x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" \
         preserveAspectRatio=\"none\" image-rendering=\"{rendering}\" \
         xlink:href=\"data:image/png;base64,{}\"/>",
        BASE64_STANDARD.encode(png),
    ));
    area.draw(&image).expect(INFALLIBLE);
}

/// A plotters element that is a line of SVG, for what [`DrawingBackend`] has no method for.
struct RawSvg(String);

impl PointCollection<'_, Pixel> for &RawSvg {
    type Point = Pixel;
    type IntoIter = Empty<Pixel>;

    fn point_iter(self) -> Self::IntoIter {
        empty()
    }
}

impl Drawable<SvgBackend> for RawSvg {
    fn draw<I>(&self, _: I, backend: &mut SvgBackend, _: (u32, u32)) -> Drawn {
        backend.write(&self.0)
    }
}

impl SvgBackend {
    fn write(&mut self, line: &str) -> Drawn {
        self.body.extend([line, "\n"]);
        Ok(())
    }

    /// Fills or outlines the shape that has this tag and these attributes.
    fn shape(&mut self, shape: &str, style: &impl BackendStyle, filled: bool) -> Drawn {
        let colour = style.color();
        let width = style.stroke_width();
        let paint = match filled {
            _ if colour.alpha == 0.0 => return Ok(()),
            true => paint("fill", colour),
            false => format!("{} stroke-width=\"{width}\"", paint("stroke", colour)),
        };
        self.write(&format!("<{shape} {paint}/>"))
    }
}

/// The attributes that give a `fill` or a `stroke` its colour.
fn paint(part: &str, BackendColor { rgb: (red, green, blue), alpha }: BackendColor) -> String {
    let opacity = if alpha < 1.0 { format!(" opacity=\"{alpha}\"") } else { String::new() };
    format!("{part}=\"#{red:02X}{green:02X}{blue:02X}\"{opacity}")
}

fn point_list(points: impl IntoIterator<Item = Pixel>) -> String {
    points.into_iter().map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
}

impl DrawingBackend for SvgBackend {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): Pixel, colour: BackendColor) -> Drawn {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn draw_line<S: BackendStyle>(&mut self, a: Pixel, b: Pixel, style: &S) -> Drawn {
        self.draw_path([a, b], style)
    }

    fn draw_rect<S: BackendStyle>(&mut self, a: Pixel, b: Pixel, style: &S, fill: bool) -> Drawn {
        let (x, y) = a;
        let width = b.0 - a.0;
        let height = b.1 - a.1;
        let rectangle = format!("rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\"");
        self.shape(&rectangle, style, fill)
    }

    fn draw_path<S: BackendStyle, I>(&mut self, points: I, style: &S) -> Drawn
    where
        I: IntoIterator<Item = Pixel>,
    {
        self.shape(&format!("polyline points=\"{}\"", point_list(points)), style, false)
    }

    fn fill_polygon<S: BackendStyle, I>(&mut self, corners: I, style: &S) -> Drawn
    where
        I: IntoIterator<Item = Pixel>,
    {
        self.shape(&format!("polygon points=\"{}\"", point_list(corners)), style, true)
    }

    fn draw_circle<S: BackendStyle>(&mut self, at: Pixel, r: u32, style: &S, fill: bool) -> Drawn {
        self.shape(&format!("circle cx=\"{}\" cy=\"{}\" r=\"{r}\"", at.0, at.1), style, fill)
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: Pixel) -> Drawn {
        let (x, y) = at;
        let size = style.size();
        let fill = paint("fill", style.color());
        let (anchor, before) = match style.anchor().h_pos {
            HPos::Left => ("start", 0.0),
            HPos::Center => ("middle", 0.5),
            HPos::Right => ("end", 1.0),
        };
        // The first baseline, in type sizes below `at`. Centring goes by the height of digits.
        let later_lines = font::height(text, 1.0) - LEADING;
        let first = match style.anchor().v_pos {
            VPos::Top => 0.76,
            VPos::Center => 0.35 - later_lines / 2.0,
            VPos::Bottom => -0.4 - later_lines,
        };
        let turn = match 90 * style.transform() as i32 {
            0 => String::new(),
            degrees => format!(" transform=\"rotate({degrees} {x} {y})\""),
        };
        text.lines().enumerate().try_for_each(|(index, line)| {
            let y = y + ((first + index as f64 * LEADING) * size).round() as i32;
            let typeface = &self.typeface;
            let glyphs = self.typeface.glyphs(line);
            let left = needs_places(&glyphs, typeface)
                .then(|| f64::from(x) - before * size * typeface.advance(&glyphs));
            let anchor = left.map_or(anchor, |_| "start");
            let line = spans(&glyphs, typeface, size, left);
            self.write(&format!(
                "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" text-anchor=\"{anchor}\" \
                 {fill}{turn}>\n{line}\n</text>"
            ))
        })
    }

    fn estimate_text_size<S: BackendTextStyle>(&self, text: &str, style: &S) -> Drawn<(u32, u32)> {
        Ok((
            self.typeface.width(text, style.size()) as u32,
            font::height(text, style.size()) as u32,
        ))
    }
}
