//! How each sort of value is spelt in a table.

use std::fmt::Write;

use num_bigint::BigUint;

use crate::board::Board;

/// Put before text that a spreadsheet would run as a formula, and before text that begins with it.
pub(super) const TEXT_MARK: char = '\'';

/// Whether a cell holding this text must begin with [`TEXT_MARK`].
pub(super) fn needs_mark(text: &str) -> bool {
    text.starts_with(['\t', '\r', TEXT_MARK]) || text.trim_start().starts_with(['=', '+', '-', '@'])
}

/// A value that can stand in a table.
pub(crate) trait Cell {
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

impl Cell for bool {
    fn spell(&self, out: &mut String) {
        out.push_str(if *self { "true" } else { "false" });
    }
}

/// Twelve significant digits, so that the last bits of a sum do not show. NaN is an empty cell.
impl Cell for f64 {
    fn spell(&self, out: &mut String) {
        if self.is_finite() {
            let rounded: f64 =
                format!("{self:.11e}").parse().expect("Rust reads the reals that it writes");
            write!(out, "{}", rounded + 0.0).expect("a String takes any text");
        }
    }
}

impl Cell for BigUint {
    fn spell(&self, out: &mut String) {
        out.push_str(&self.to_string());
    }
}

impl Cell for Board {
    fn spell(&self, out: &mut String) {
        out.push_str(&self.to_string());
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

macro_rules! integer_cells {
    ($($integer:ty),*) => {$(
        impl Cell for $integer {
            fn spell(&self, out: &mut String) {
                out.push_str(itoa::Buffer::new().format(*self));
            }
        }
    )*};
}

integer_cells!(u8, u32, u64, u128, usize, i32, i64);

#[cfg(test)]
mod tests {
    use super::*;

    fn spelt(cell: &dyn Cell) -> String {
        let mut text = String::new();
        cell.spell(&mut text);
        text
    }

    #[test]
    fn text_cannot_become_a_formula_but_numbers_stay_numbers() {
        assert_eq!(spelt(&"=1+1"), "'=1+1");
        assert_eq!(spelt(&" @x"), "' @x");
        assert_eq!(spelt(&"'tis"), "''tis");
        assert_eq!(spelt(&-3), "-3");
    }

    #[test]
    fn reals_have_twelve_digits() {
        assert_eq!(spelt(&(0.1 + 0.2)), "0.3");
        assert_eq!(spelt(&(2.0 / 3.0)), "0.666666666667");
        assert_eq!(spelt(&-0.0), "0");
        assert_eq!(spelt(&f64::NAN), "");
    }
}
