//! The text in a figure: its fonts, its sizes, and how it is measured and wrapped.

pub(super) mod font;
pub(super) mod typeface;
