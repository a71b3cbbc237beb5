//! A figure's files. Every figure is drawn as SVG, and its PDF and PNG are converted from that.

#[cfg(feature = "convert")]
mod convert;
pub(super) mod picture;
pub(super) mod svg;
