//! Figures: charts of tables, and diagrams drawn in their own coordinates. Nothing here knows chess.
//!
//! A [`Chart`] says what to draw from a table, and a [`Collector`] gathers its [`Data`]; a
//! [`Diagram`] is a list of shapes. A [`Sheet`] lays some of those out as panels, which plotters draws.
//! The result is a [`Picture`]: one SVG of a physical size, from which PDF and PNG are converted.
//!
//! Lengths are in points, as they are when the type is 8 points. A figure with other type is drawn
//! on a page that is smaller or larger in proportion, and enlarged as a whole.

// What to draw.
mod band;
mod collector;
mod data;
mod diagram;
mod numeric;
mod palette;
mod sheet;
mod size;
mod spec;
mod style;
mod typeface;

// Each form of figure.
mod bars;
mod diagram_panel;
mod heat;
mod histogram;
mod lines;
mod looks;
mod overlay;
mod series;
mod whiskers;
mod zeros;

// The parts of a page.
mod axes;
mod cells;
mod clip;
mod font;
mod legend;
mod page;
mod panel;
mod plot;
mod scale;
mod ticks;

// Files.
#[cfg(feature = "convert")]
mod convert;
mod picture;
mod svg;

#[cfg(test)]
mod tests;

pub(crate) use band::{Band, BandTotal};
pub(crate) use collector::Collector;
pub use data::Data;
pub use diagram::{Diagram, Point};
pub(crate) use palette::Palette;
pub use picture::ImageFormat;
pub(crate) use picture::{DEFAULT_DPI, Picture};
pub use scale::LARGEST_ON_A_LOG_AXIS;
pub(crate) use sheet::{Arrangement, MAX_PANELS, Share, Sheet, Subject};
pub(crate) use size::Size;
pub(crate) use spec::{Axis, FittedCurve};
pub use spec::{Chart, Combine, Form, Overlay, Y};
pub use style::{Colour, Dash, Marker, MarkerShape, Stroke};
pub(crate) use typeface::Typeface;
