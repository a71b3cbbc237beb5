//! A floating-point number that keeps track of how far it may be from the number that it stands
//! for.

use crate::expr::Fault;

/// The significant digits of a floating-point number in a table.
pub(crate) const REAL_DIGITS: usize = 12;

/// From here up, the digits that a table gives a floating-point number do not reach its units.
pub(crate) const LARGE: f64 = 1e12;

/// An inexact number.
#[derive(Clone, Copy, Debug)]
pub struct Real {
    pub(crate) value: f64,
    /// An estimate of the most by which the value is wrong.
    pub(crate) error: f64,
}

impl Real {
    /// A number that was rounded to [`REAL_DIGITS`] when its table was written.
    pub(crate) fn from_cell(value: f64) -> Real {
        // Half a unit of the last digit is at most this share of the value.
        Real { value, error: value.abs() * (5.0 / LARGE) }
    }

    /// The `f64` that is nearest to some exact number.
    pub(crate) fn nearest(value: f64) -> Real {
        Real { value, error: value.abs() * f64::EPSILON }
    }

    /// A function of some inexact numbers. The result's error is found by moving each operand in
    /// turn by its own error, and adding up the changes.
    pub(crate) fn apply<const N: usize>(
        operands: [Real; N],
        function: impl Fn([f64; N]) -> f64,
    ) -> Result<Real, Fault> {
        let values = operands.map(|operand| operand.value);
        // Adding 0 turns -0 into 0.
        let value = function(values) + 0.0;
        if !value.is_finite() {
            return Err(Fault::NotFinite);
        }
        // The second term allows for a result that is too small for an `f64`.
        let mut error = value.abs() * f64::EPSILON + f64::MIN_POSITIVE * f64::EPSILON;
        for (index, operand) in operands.iter().enumerate() {
            let change = |step: f64| {
                let mut moved = values;
                moved[index] += step;
                (function(moved) - value).abs()
            };
            // The lesser change ignores a jump, such as a remainder's, and the edge of a domain.
            let least = change(operand.error).min(change(-operand.error));
            if least.is_finite() {
                error += least;
            }
        }
        Ok(Real { value, error })
    }
}

/// The errors are left out, since they only say how the values were found.
impl PartialEq for Real {
    fn eq(&self, other: &Real) -> bool {
        self.value == other.value
    }
}
