//! How each type of value is written in a table, and read back.

use std::fmt::Write;

use num_bigint::BigUint;

use super::{Column, Row};
use crate::Result;
use crate::stats::Confidence;

/// This is put before text that a spreadsheet would run as a formula. It is also put before text
/// that begins with it, so that reading can always remove it.
pub(super) const TEXT_MARK: char = '\'';

/// From here up, the twelve digits of a floating-point number do not reach its units.
const ROUNDED_UNITS_FROM: f64 = 1e12;

/// Below this, a number that rounding leaves unchanged is written without an exponent.
const EXACT_PLAIN_BELOW: f64 = 1e15;

/// Whether a cell holding this text must begin with [`TEXT_MARK`].
pub(super) fn needs_mark(text: &str) -> bool {
    text.starts_with(['\t', '\r', TEXT_MARK]) || text.trim_start().starts_with(['=', '+', '-', '@'])
}

/// A value that can stand in a table.
pub trait Cell {
    /// Appends the cell's text, before CSV quoting.
    fn spell(&self, out: &mut String);
}

impl Cell for str {
    fn spell(&self, out: &mut String) {
        if needs_mark(self) {
            out.push(TEXT_MARK);
        }
        out.push_str(self);
    }
}

impl Cell for String {
    fn spell(&self, out: &mut String) {
        self.as_str().spell(out);
    }
}

/// Twelve significant digits, so that the last bits of a sum do not show. NaN is an empty cell.
impl Cell for f64 {
    fn spell(&self, out: &mut String) {
        if !self.is_finite() {
            return;
        }
        let with_exponent = format!("{self:.11e}");
        let rounded: f64 = with_exponent.parse().expect("Rust reads the numbers that it writes");
        // Zeros in the place of digits that were rounded off would pass for those of a count.
        let is_exact = rounded == *self && rounded.abs() < EXACT_PLAIN_BELOW;
        if is_exact || rounded.abs() < ROUNDED_UNITS_FROM {
            // Adding 0 turns -0 into 0.
            write!(out, "{}", rounded + 0.0).expect("a String takes any text");
        } else {
            out.push_str(&with_exponent);
        }
    }
}

impl Cell for Confidence {
    fn spell(&self, out: &mut String) {
        self.level().spell(out);
    }
}

/// A value that does not exist is an empty cell.
impl<T: Cell> Cell for Option<T> {
    fn spell(&self, out: &mut String) {
        if let Some(value) = self {
            value.spell(out);
        }
    }
}

impl<T: Cell + ?Sized> Cell for &T {
    fn spell(&self, out: &mut String) {
        (**self).spell(out);
    }
}

/// Implements [`Cell`] for types that are written as they display.
#[macro_export]
macro_rules! displayed_cells {
    ($($type:ty),*) => {$(
        impl $crate::table::Cell for $type {
            fn spell(&self, out: &mut String) {
                use std::fmt::Write;
                write!(out, "{self}").expect("a String takes any text");
            }
        }
    )*};
}

displayed_cells!(bool, u32, u64, usize, i32, BigUint);

/// A value that can be read from a table.
pub trait FromCell: Sized {
    fn read(row: Row<'_>, column: Column) -> Result<Self>;
}

/// Implements [`FromCell`] for types that one method of [`Row`] reads.
macro_rules! from_cells {
    ($($type:ty => $read:expr,)*) => {$(
        impl FromCell for $type {
            fn read(row: Row<'_>, column: Column) -> Result<Self> {
                $read(row, column)
            }
        }
    )*};
}

from_cells! {
    bool => Row::boolean,
    u32 => Row::integer,
    u64 => Row::integer,
    usize => Row::integer,
    f64 => Row::real,
    Option<f64> => Row::number,
}

impl FromCell for Option<u32> {
    fn read(row: Row<'_>, column: Column) -> Result<Self> {
        if row.text(column).is_empty() { Ok(None) } else { row.integer(column).map(Some) }
    }
}

impl FromCell for Confidence {
    fn read(row: Row<'_>, column: Column) -> Result<Self> {
        Confidence::new(row.real(column)?).map_err(|error| error.at(row.place()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(cell: &dyn Cell) -> String {
        let mut text = String::new();
        cell.spell(&mut text);
        text
    }

    #[test]
    fn text_cannot_become_a_formula_but_numbers_stay_numbers() {
        assert_eq!(written(&"=1+1"), "'=1+1");
        assert_eq!(written(&" @x"), "' @x");
        assert_eq!(written(&"'tis"), "''tis");
        assert_eq!(written(&-3), "-3");
    }

    #[test]
    fn floats_have_twelve_digits() {
        assert_eq!(written(&(0.1 + 0.2)), "0.3");
        assert_eq!(written(&(2.0 / 3.0)), "0.666666666667");
        assert_eq!(written(&(2e25 / 3.0)), "6.66666666667e24");
        assert_eq!(written(&-0.0), "0");
        assert_eq!(written(&f64::NAN), "");
    }
}
