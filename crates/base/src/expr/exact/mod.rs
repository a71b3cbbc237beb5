//! Arithmetic at any size, for expressions over tables.
//!
//! A [`computed`] value holds its number as an [`amount`]. That is an exact [`fraction`], a small
//! floating-point number with its error ([`real`]), or a large inexact number between [`bounds`].
//! Numbers are read by [`numeral`] and written by [`decimal`].

pub(super) mod amount;
mod bounds;
pub(super) mod computed;
pub(super) mod decimal;
pub(super) mod fraction;
pub(super) mod numeral;
pub(super) mod real;
#[cfg(test)]
mod tests;
