//! Figures: charts of tables, and diagrams drawn in their own coordinates. Nothing here knows chess.
//!
//! A [`Chart`] says what to draw from a table, and a [`Collector`] gathers its [`Data`]; a
//! [`Diagram`] is a list of shapes. Either becomes a [`Picture`]: one SVG of a physical size, drawn
//! with plotters, from which PDF and PNG are converted.

// What to draw.
mod chart;
mod data;
mod diagram;
mod page;
mod palette;
mod style;

// Each form of figure.
mod bars;
mod heat;
mod histogram;
mod lines;
mod numeric;
mod overlay;
mod plot;
mod sketch;

// The parts of a page.
mod area;
mod canvas;
mod cells;
mod font;
mod frame;
mod scale;
mod sheet;
mod ticks;

// Files.
#[cfg(feature = "convert")]
mod convert;
mod picture;

#[cfg(test)]
mod tests;

pub(crate) use chart::{Axis, Chart, Combine, Form, Overlay, Y};
pub(crate) use data::{Collector, Data};
pub(crate) use diagram::{Diagram, Field, Point, Swatch};
pub(crate) use page::{Format, Size};
pub(crate) use palette::Palette;
pub(crate) use picture::{DEFAULT_DPI, Picture};
pub(crate) use style::{Colour, Dash, Marker, Shape, Stroke};
