//! The physical size and the file format of a figure.

use std::path::Path;

use super::font;
use crate::error::{Error, Result};
use crate::parse;

const POINTS_PER_MILLIMETRE: f64 = 72.0 / 25.4;

/// A figure's file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Format {
    Svg,
    Pdf,
    Png,
}

impl Format {
    /// Every format, by its extension.
    pub const ALL: [(&str, Format); 3] =
        [("svg", Format::Svg), ("pdf", Format::Pdf), ("png", Format::Png)];

    /// The format that a path's extension names. Call it before computing what is to be drawn.
    pub fn of(path: &Path) -> Result<Format> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let format = parse::choice("format", &extension, &Format::ALL).map_err(|_| {
            Error::new(format!("cannot tell a figure's format from the name {}", path.display()))
                .fix("end the name in .svg, .pdf or .png")
        })?;
        format.available()
    }

    /// This format, or an error if the program was built without it.
    pub fn available(self) -> Result<Format> {
        if self == Format::Svg || cfg!(feature = "convert") {
            return Ok(self);
        }
        let name = self.extension().to_uppercase();
        Err(Error::new(format!("this build of knightlab cannot write {name}"))
            .fix("use SVG, or build with the `convert` feature, which is on by default"))
    }

    pub fn extension(self) -> &'static str {
        Format::ALL[self as usize].0
    }
}

/// A figure's size on paper, with the size of type that suits it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Size {
    /// In millimetres.
    pub width: f64,
    /// In millimetres; without one, the figure is as tall as its content needs.
    pub height: Option<f64>,
    /// In points.
    pub font: f64,
}

impl Size {
    /// One column of a two-column paper.
    pub const SINGLE: Size = Size { width: 85.0, height: None, font: 8.0 };
    /// The full width of a page.
    pub const DOUBLE: Size = Size { width: 175.0, height: None, font: 8.0 };
    /// A 16:9 slide.
    pub const SLIDE: Size = Size { width: 254.0, height: Some(142.875), font: 16.0 };

    /// How many times larger a figure is on paper than as it is drawn, with type of the normal size.
    pub(super) fn enlargement(self) -> f64 {
        self.font / font::NORMAL
    }

    /// The width and height in points, before the figure is enlarged.
    pub(super) fn as_drawn(self) -> (f64, Option<f64>) {
        let points = |millimetres| millimetres * POINTS_PER_MILLIMETRE / self.enlargement();
        (points(self.width), self.height.map(points))
    }
}
