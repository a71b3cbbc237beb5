//! The plotters backend that all figures are drawn on. Unlike plotters' own SVG backend, it has a
//! physical size, dashed lines, stretched images, and text of several lines at its true size.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::convert::Infallible;
use std::iter::{Empty, empty};
use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};
use knightlab_base::Result;
use plotters::coord::Shift;
use plotters::element::{Drawable, PointCollection};
use plotters::prelude::{DrawingArea, DrawingBackend};
use plotters::style::text_anchor::{HPos, VPos};
use plotters_backend::{BackendColor, BackendStyle, BackendTextStyle, DrawingErrorKind};

use crate::chart::Typeface;
use crate::chart::lettering::font::{self, LEADING};
use crate::chart::lettering::typeface::{Face, Glyph};

/// Plotters' coordinates are whole numbers, so their unit is a small part of a point.
pub(crate) const UNITS_PER_POINT: f64 = 20.0;

/// Why the results of plotters' methods can be unwrapped.
pub(crate) const INFALLIBLE: &str = "drawing into a String cannot fail";

/// A rectangle of the page, measured in units from its top left corner.
pub(crate) type Area = DrawingArea<SvgBackend, Shift>;

/// A position on the page, in units.
type Pixel = plotters_backend::BackendCoord;

type DrawResult<T = ()> = Result<T, DrawingErrorKind<Infallible>>;

/// Collects the elements of one SVG.
pub(crate) struct SvgBackend {
    size: (u32, u32),
    typeface: Typeface,
    body: String,
}

/// A length in points, in plotters' units.
pub(crate) fn units(points: f64) -> i32 {
    (points * UNITS_PER_POINT).round() as i32
}

/// An area's width and height in points. Neither is 0, so each can be the range of an axis.
pub(crate) fn size(area: &Area) -> [f64; 2] {
    let (width, height) = area.dim_in_pixel();
    [width, height].map(|side| f64::from(side.max(1)) / UNITS_PER_POINT)
}

/// The width and the height of a page, in points.
pub(crate) struct Dimensions {
    pub width: f64,
    pub height: f64,
}

/// The SVG of what `draw` puts on a white page. The page has the `drawn` dimensions while it is
/// drawn on, and the `printed` ones on paper.
pub(crate) fn document(
    drawn: Dimensions,
    printed: Dimensions,
    typeface: &Typeface,
    draw: impl FnOnce(&Area),
) -> String {
    let across = units(drawn.width) as u32;
    let down = units(drawn.height) as u32;
    let Dimensions { width, height } = printed;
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
fn families(face: &Face) -> String {
    format!("'{}', {}", face.family, face.substitutes)
}

/// Whether one of the faces in a line lacks a character that another has. resvg would then typeset
/// the whole line in one font, so each run of glyphs must be given its own x position.
fn needs_explicit_positions(glyphs: &[Glyph], typeface: &Typeface) -> bool {
    let has_all =
        |face: usize| glyphs.iter().all(|glyph| typeface.faces[face].has(glyph.character));
    let faces: BTreeSet<_> = glyphs.iter().map(|glyph| glyph.face).collect();
    faces.len() > 1 && !faces.into_iter().all(has_all)
}

/// One line of text in type of this `size`, with a span for each run that is not plain. If it has a
/// `left` edge, every run is placed from there.
fn spans(glyphs: &[Glyph], typeface: &Typeface, size: f64, mut left: Option<f64>) -> String {
    let mut markup = String::new();
    let mut rise = 0.0;
    for run in glyphs.chunk_by(|a, b| a.face == b.face && a.style == b.style && b.gap == 0.0) {
        let mut attributes = String::new();
        if let Some(left) = &mut left {
            attributes += &format!(" x=\"{left:.0}\"");
            *left += size * typeface.advance(run);
        }
        attributes += &span_attributes(run[0], typeface, size, rise);
        rise = run[0].style.rise;

        let text = span_text(run);
        if attributes.is_empty() {
            markup += &text;
        } else {
            markup += &format!("<tspan{attributes}>{text}</tspan>");
        }
    }
    markup
}

/// The attributes of a span that begins with this `glyph`, after one whose baseline had
/// `previous_rise`.
fn span_attributes(glyph: Glyph, typeface: &Typeface, size: f64, previous_rise: f64) -> String {
    let face = &typeface.faces[glyph.face];
    let mut attributes = String::new();
    if glyph.gap > 0.0 {
        attributes += &format!(" dx=\"{:.0}\"", size * glyph.gap);
    }
    if glyph.face > 0 {
        attributes += &format!(" font-family=\"{}\"", families(face));
    }
    if face.is_italic {
        attributes += " font-style=\"italic\"";
    }
    if glyph.style.scale != 1.0 {
        attributes += &format!(" font-size=\"{:.0}\"", size * glyph.style.scale);
    }
    if glyph.style.rise != previous_rise {
        attributes += &format!(" dy=\"{:.0}\"", size * (previous_rise - glyph.style.rise));
    }
    attributes
}

/// The characters of a span, escaped for XML.
fn span_text(run: &[Glyph]) -> String {
    let mut text: String = run.iter().map(|glyph| glyph.character).collect();
    // Some viewers drop a space that stands alone between two spans.
    if text.trim().is_empty() {
        text = text.replace(' ', "\u{a0}");
    }
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Dashes the lines that `draw` draws. `lengths` has those of the dashes and gaps, in points.
pub(crate) fn dashed(area: &Area, lengths: &[f64], draw: impl FnOnce()) {
    if lengths.is_empty() {
        return draw();
    }
    let lengths: Vec<_> =
        lengths.iter().map(|length| format!("{:.2}", length * UNITS_PER_POINT)).collect();
    let group = format!("<g stroke-dasharray=\"{}\">", lengths.join(" "));
    area.draw(&RawSvg { line: group }).expect(INFALLIBLE);
    draw();
    area.draw(&RawSvg { line: "</g>".into() }).expect(INFALLIBLE);
}

/// How a viewer should enlarge an image.
pub(crate) enum ImageScaling {
    /// The pixels keep their edges.
    Crisp,
    Smooth,
}
/// Stretches a PNG over an area.
pub(crate) fn image(area: &Area, png: &[u8], scaling: ImageScaling) {
    let (x, y) = area.get_base_pixel();
    let (width, height) = area.dim_in_pixel();
    let rendering = match scaling {
        ImageScaling::Crisp => "optimizeSpeed",
        ImageScaling::Smooth => "optimizeQuality",
    };
    let line = format!(
        "<image x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" \
         preserveAspectRatio=\"none\" image-rendering=\"{rendering}\" \
         xlink:href=\"data:image/png;base64,{}\"/>",
        BASE64_STANDARD.encode(png),
    );
    area.draw(&RawSvg { line }).expect(INFALLIBLE);
}

/// A plotters element that is a line of SVG, for what [`DrawingBackend`] has no method for.
struct RawSvg {
    line: String,
}

impl PointCollection<'_, Pixel> for &RawSvg {
    type Point = Pixel;
    type IntoIter = Empty<Pixel>;

    fn point_iter(self) -> Self::IntoIter {
        empty()
    }
}

impl Drawable<SvgBackend> for RawSvg {
    fn draw<I>(&self, _: I, backend: &mut SvgBackend, _: (u32, u32)) -> DrawResult {
        backend.write(&self.line)
    }
}

impl SvgBackend {
    fn write(&mut self, line: &str) -> DrawResult {
        self.body.extend([line, "\n"]);
        Ok(())
    }

    /// Fills the shape that has this tag and these attributes.
    fn fill(&mut self, shape: &str, style: &impl BackendStyle) -> DrawResult {
        if style.color().alpha == 0.0 {
            return Ok(());
        }
        self.write(&format!("<{shape} {}/>", paint("fill", style.color())))
    }

    /// Outlines the shape that has this tag and these attributes.
    fn outline(&mut self, shape: &str, style: &impl BackendStyle) -> DrawResult {
        if style.color().alpha == 0.0 {
            return Ok(());
        }
        let stroke = paint("stroke", style.color());
        self.write(&format!("<{shape} {stroke} stroke-width=\"{}\"/>", style.stroke_width()))
    }
}

/// The attributes that give a `fill` or a `stroke` its colour.
fn paint(part: &str, colour: BackendColor) -> String {
    let BackendColor { rgb: (red, green, blue), alpha } = colour;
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

    fn ensure_prepared(&mut self) -> DrawResult {
        Ok(())
    }

    fn present(&mut self) -> DrawResult {
        Ok(())
    }

    fn draw_pixel(&mut self, pixel: Pixel, colour: BackendColor) -> DrawResult {
        let (x, y) = pixel;
        self.fill(&format!("rect x=\"{x}\" y=\"{y}\" width=\"1\" height=\"1\""), &colour)
    }

    fn draw_line<S: BackendStyle>(&mut self, from: Pixel, to: Pixel, style: &S) -> DrawResult {
        self.draw_path([from, to], style)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        top_left: Pixel,
        bottom_right: Pixel,
        style: &S,
        is_filled: bool,
    ) -> DrawResult {
        let (x, y) = top_left;
        let (right, bottom) = bottom_right;
        let width = right - x;
        let height = bottom - y;
        let rectangle = format!("rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\"");
        if is_filled { self.fill(&rectangle, style) } else { self.outline(&rectangle, style) }
    }

    fn draw_path<S: BackendStyle, I>(&mut self, points: I, style: &S) -> DrawResult
    where
        I: IntoIterator<Item = Pixel>,
    {
        self.outline(&format!("polyline points=\"{}\"", point_list(points)), style)
    }

    fn fill_polygon<S: BackendStyle, I>(&mut self, corners: I, style: &S) -> DrawResult
    where
        I: IntoIterator<Item = Pixel>,
    {
        self.fill(&format!("polygon points=\"{}\"", point_list(corners)), style)
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        centre: Pixel,
        radius: u32,
        style: &S,
        is_filled: bool,
    ) -> DrawResult {
        let (x, y) = centre;
        let circle = format!("circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\"");
        if is_filled { self.fill(&circle, style) } else { self.outline(&circle, style) }
    }

    fn draw_text<S: BackendTextStyle>(
        &mut self,
        text: &str,
        style: &S,
        position: Pixel,
    ) -> DrawResult {
        let (x, y) = position;
        let size = style.size();
        let fill = paint("fill", style.color());
        let (anchor, share_before) = match style.anchor().h_pos {
            HPos::Left => ("start", 0.0),
            HPos::Center => ("middle", 0.5),
            HPos::Right => ("end", 1.0),
        };
        // The first baseline, in type sizes below `position`. Centring goes by the height of
        // digits.
        let later_lines = font::height(text, 1.0) - LEADING;
        let first_baseline = match style.anchor().v_pos {
            VPos::Top => 0.76,
            VPos::Center => 0.35 - later_lines / 2.0,
            VPos::Bottom => -0.4 - later_lines,
        };
        // Plotters numbers its rotations in quarter turns.
        let turn = match 90 * style.transform() as i32 {
            0 => String::new(),
            degrees => format!(" transform=\"rotate({degrees} {x} {y})\""),
        };

        for (index, line) in text.lines().enumerate() {
            let y = y + ((first_baseline + index as f64 * LEADING) * size).round() as i32;
            let typeface = &self.typeface;
            let glyphs = typeface.glyphs(line);
            let left = needs_explicit_positions(&glyphs, typeface)
                .then(|| f64::from(x) - share_before * size * typeface.advance(&glyphs));
            let anchor = if left.is_some() { "start" } else { anchor };
            let line = spans(&glyphs, typeface, size, left);
            self.write(&format!(
                "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" text-anchor=\"{anchor}\" \
                 {fill}{turn}>\n{line}\n</text>"
            ))?;
        }
        Ok(())
    }

    fn estimate_text_size<S: BackendTextStyle>(
        &self,
        text: &str,
        style: &S,
    ) -> DrawResult<(u32, u32)> {
        Ok((
            self.typeface.width(text, style.size()) as u32,
            font::height(text, style.size()) as u32,
        ))
    }
}
