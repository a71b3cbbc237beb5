//! The plotters backend that all figures are drawn on. Unlike plotters' own SVG backend, it has a
//! physical size, dashed lines, stretched images, and text of several lines at its true size.

use std::cell::RefCell;
use std::convert::Infallible;
use std::iter::{Empty, empty};
use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};
use plotters::coord::Shift;
use plotters::element::{Drawable, PointCollection};
use plotters::prelude::{DrawingArea, DrawingBackend};
use plotters::style::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingErrorKind,
};

use super::font::{self, LEADING};

/// Plotters' coordinates are whole numbers, so their unit is a small part of a point.
pub(super) const UNITS_PER_POINT: f64 = 20.0;

pub(super) const INFALLIBLE: &str = "drawing into a String cannot fail";

/// A rectangle of the page, measured in units from its top left corner.
pub(super) type Area = DrawingArea<SvgBackend, Shift>;

type Drawn<T = ()> = Result<T, DrawingErrorKind<Infallible>>;

pub(super) struct SvgBackend {
    size: (u32, u32),
    body: String,
}

pub(super) fn units(points: f64) -> i32 {
    (points * UNITS_PER_POINT).round() as i32
}

/// The SVG of what `draw` puts on a white page. The page measures `size` points while it is drawn
/// on, and `printed` points on paper.
pub(super) fn document(size: [f64; 2], printed: [f64; 2], draw: impl FnOnce(&Area)) -> String {
    let ([across, down], [width, height]) = (size.map(|side| units(side) as u32), printed);
    let backend = Rc::new(RefCell::new(SvgBackend { size: (across, down), body: String::new() }));
    draw(&Area::from(&backend));
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
         width=\"{width}pt\" height=\"{height}pt\" viewBox=\"0 0 {across} {down}\" \
         fill=\"none\" stroke-linejoin=\"round\" font-family=\"{}\">\n\
         <rect width=\"{across}\" height=\"{down}\" fill=\"#FFFFFF\"/>\n{}</svg>\n",
        font::FAMILY,
        backend.borrow().body
    )
}

/// Dashes the lines that `draw` draws. `lengths` has those of the dashes and gaps, in points.
pub(super) fn dashed(area: &Area, lengths: &[f64], draw: impl FnOnce()) {
    if lengths.is_empty() {
        return draw();
    }
    let lengths: Vec<_> = lengths.iter().map(|n| format!("{:.2}", n * UNITS_PER_POINT)).collect();
    RawSvg(format!("<g stroke-dasharray=\"{}\">", lengths.join(" "))).add_to(area);
    draw();
    RawSvg("</g>".into()).add_to(area);
}

/// Stretches a PNG over an area; a `crisp` one keeps the edges of its pixels.
pub(super) fn image(area: &Area, png: &[u8], crisp: bool) {
    let ((x, y), (width, height)) = (area.get_base_pixel(), area.dim_in_pixel());
    let rendering = if crisp { "optimizeSpeed" } else { "optimizeQuality" };
    let image = RawSvg(format!(
        "<image x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" \
         preserveAspectRatio=\"none\" image-rendering=\"{rendering}\" \
         xlink:href=\"data:image/png;base64,{}\"/>",
        BASE64_STANDARD.encode(png),
    ));
    image.add_to(area);
}

/// A plotters element that is a line of SVG, for what [`DrawingBackend`] has no method for.
struct RawSvg(String);

impl RawSvg {
    fn add_to(self, area: &Area) {
        area.draw(&self).expect(INFALLIBLE);
    }
}

impl PointCollection<'_, BackendCoord> for &RawSvg {
    type Point = BackendCoord;
    type IntoIter = Empty<BackendCoord>;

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
        let (colour, width) = (style.color(), style.stroke_width());
        match filled {
            _ if colour.alpha == 0.0 => Ok(()),
            true => self.write(&format!("<{shape} {}/>", paint("fill", colour))),
            false => {
                let stroke = paint("stroke", colour);
                self.write(&format!("<{shape} {stroke} stroke-width=\"{width}\"/>"))
            }
        }
    }
}

/// The attributes that give a `fill` or a `stroke` its colour.
fn paint(part: &str, BackendColor { rgb: (red, green, blue), alpha }: BackendColor) -> String {
    let opacity = if alpha < 1.0 { format!(" opacity=\"{alpha}\"") } else { String::new() };
    format!("{part}=\"#{red:02X}{green:02X}{blue:02X}\"{opacity}")
}

fn point_list(points: impl IntoIterator<Item = BackendCoord>) -> String {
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

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn draw_line<S: BackendStyle>(&mut self, a: BackendCoord, b: BackendCoord, style: &S) -> Drawn {
        self.draw_path([a, b], style)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        (x, y): BackendCoord,
        (right, bottom): BackendCoord,
        style: &S,
        filled: bool,
    ) -> Drawn {
        let (width, height) = (right - x, bottom - y);
        let rectangle = format!("rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\"");
        self.shape(&rectangle, style, filled)
    }

    fn draw_path<S: BackendStyle, I>(&mut self, points: I, style: &S) -> Drawn
    where
        I: IntoIterator<Item = BackendCoord>,
    {
        self.shape(&format!("polyline points=\"{}\"", point_list(points)), style, false)
    }

    fn fill_polygon<S: BackendStyle, I>(&mut self, corners: I, style: &S) -> Drawn
    where
        I: IntoIterator<Item = BackendCoord>,
    {
        self.shape(&format!("polygon points=\"{}\"", point_list(corners)), style, true)
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        (x, y): BackendCoord,
        radius: u32,
        style: &S,
        filled: bool,
    ) -> Drawn {
        self.shape(&format!("circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\""), style, filled)
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Drawn {
        let ((x, y), size, fill) = (at, style.size(), paint("fill", style.color()));
        let anchor = match style.anchor().h_pos {
            HPos::Left => "start",
            HPos::Center => "middle",
            HPos::Right => "end",
        };
        // The first baseline, in type sizes below `at`. It is capitals and digits that are centred.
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
            let line = line.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            self.write(&format!(
                "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" text-anchor=\"{anchor}\" \
                 {fill}{turn}>\n{line}\n</text>"
            ))
        })
    }

    fn estimate_text_size<S: BackendTextStyle>(&self, text: &str, style: &S) -> Drawn<(u32, u32)> {
        Ok((font::width(text, style.size()) as u32, font::height(text, style.size()) as u32))
    }
}
