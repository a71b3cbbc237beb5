//! The physical size of a figure.

use super::font;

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
    /// What fits one column of LaTeX's two-column `article`, on A4 and letter paper; and both columns.
    pub const COLUMN: Size = Size { width: 77.0, height: None, font: 8.0 };
    pub const PAGE: Size = Size { width: 158.0, ..Size::COLUMN };
    /// One column of many journals, and both.
    pub const SINGLE: Size = Size { width: 85.0, ..Size::COLUMN };
    pub const DOUBLE: Size = Size { width: 175.0, ..Size::COLUMN };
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
