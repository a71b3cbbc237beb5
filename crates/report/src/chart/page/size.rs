//! The physical size of a figure.

use crate::chart::lettering::font;

const POINTS_PER_MILLIMETRE: f64 = 72.0 / 25.4;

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
    /// One column of LaTeX's two-column `article`, on A4 and letter paper.
    pub const COLUMN: Size = Size { width: 77.0, height: None, font: 8.0 };
    /// Both columns of that page.
    pub const PAGE: Size = Size { width: 158.0, ..Size::COLUMN };
    /// One column of many journals.
    pub const SINGLE: Size = Size { width: 85.0, ..Size::COLUMN };
    /// Both columns of those journals.
    pub const DOUBLE: Size = Size { width: 175.0, ..Size::COLUMN };
    /// A 16:9 slide.
    pub const SLIDE: Size = Size { width: 254.0, height: Some(142.875), font: 16.0 };

    /// How many times larger a figure is on paper than as it is drawn, with type of the normal
    /// size.
    pub(crate) fn enlargement(self) -> f64 {
        self.font / font::NORMAL
    }

    /// The width in points, before the figure is enlarged.
    pub(crate) fn drawn_width(self) -> f64 {
        self.drawn_length(self.width)
    }

    /// The height in points, if one is given, before the figure is enlarged.
    pub(crate) fn drawn_height(self) -> Option<f64> {
        self.height.map(|height| self.drawn_length(height))
    }

    fn drawn_length(self, millimetres: f64) -> f64 {
        millimetres * POINTS_PER_MILLIMETRE / self.enlargement()
    }
}
