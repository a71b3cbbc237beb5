//! The numbers of expressions over tables, where counts may have any size.
//!
//! Whole numbers and their quotients are exact. Anything inexact is calculated in floating point,
//! as a [`Real`] with an error, while all its numbers are below [`LARGE`]. Beyond that, rounding
//! could swallow the difference between two counts, so the result is held between bounds instead.

use std::cmp::Ordering;

use num_traits::{Signed, ToPrimitive};

use super::bounds::Bounds;
use super::fraction::{Fraction, Rounding};
use super::numeral::Numeral;
use super::real::{LARGE, Real};
use crate::expr::bits64::number::{angle, real_power};
use crate::expr::syntax::tree::Operator;
use crate::expr::{Fault, Number};

/// A number of any size. It is held in the first of these forms that suits it.
#[derive(Clone, Debug, PartialEq)]
pub enum Amount {
    Whole(i64),
    /// An exact number that is not whole, or does not fit in 64 bits.
    Exact(Fraction),
    /// An inexact number below 10^12.
    Real(Real),
    /// Any other inexact number.
    Between(Box<Bounds>),
}

/// The largest error in an angle at which its sine still has some digits.
const ROUGHEST_ANGLE: f64 = 1e-3;

impl Amount {
    /// A finite `f64` that has the digits of a table's cell.
    pub fn from_real(real: f64) -> Amount {
        let real = Real::from_cell(real);
        if real.value.abs() < LARGE {
            Amount::Real(real)
        } else {
            Amount::Between(Bounds::around_real(real.value, real.error).into())
        }
    }

    /// A number in an expression, which means just what is written.
    pub(crate) fn from_literal(numeral: &str) -> Result<Amount, Fault> {
        Amount::exact(Numeral::parse(numeral)?.value)
    }

    /// A large number in a table. If it has a point or an exponent, it is taken to have been
    /// rounded at its last digit.
    pub(crate) fn from_cell(numeral: &str) -> Result<Amount, Fault> {
        let Numeral { value, last_place } = Numeral::parse(numeral)?;
        if !numeral.contains(['.', 'e', 'E']) {
            return Amount::exact(value);
        }
        let half_unit = Fraction::power_of_ten(last_place).times_power_of_two(-1);
        Amount::between(Bounds::around(&value, &half_unit))
    }

    /// An exact number in its simplest form. It is a fault if it has too many digits.
    fn exact(fraction: Fraction) -> Result<Amount, Fault> {
        Ok(match fraction.whole().and_then(ToPrimitive::to_i64) {
            Some(whole) => Amount::Whole(whole),
            None => Amount::Exact(fraction.within_limit()?),
        })
    }

    /// The number within these bounds, which is exact if they are equal.
    fn between(bounds: Bounds) -> Result<Amount, Fault> {
        let Bounds { low, high } = bounds.shortened();
        if low == high {
            return Amount::exact(low);
        }
        Ok(Amount::Between(Bounds { low: low.within_limit()?, high: high.within_limit()? }.into()))
    }

    /// The number as a fraction, if it is exact.
    pub(crate) fn fraction(&self) -> Option<Fraction> {
        match self {
            Amount::Whole(whole) => Some((*whole).into()),
            Amount::Exact(fraction) => Some(fraction.clone()),
            Amount::Real(_) | Amount::Between(_) => None,
        }
    }

    /// The number as a [`Real`], or `None` if that would round a large number.
    pub(crate) fn small_real(&self) -> Option<Real> {
        match self {
            Amount::Whole(whole) => {
                let value = *whole as f64;
                (value.abs() < LARGE).then_some(Real { value, error: 0.0 })
            }
            Amount::Exact(fraction) => {
                fraction.is_made_of_numbers_below(LARGE).then(|| Real::nearest(fraction.real()))
            }
            Amount::Real(real) => Some(*real),
            Amount::Between(_) => None,
        }
    }

    fn bounds(&self) -> Bounds {
        match self {
            Amount::Whole(whole) => Fraction::from(*whole).into(),
            Amount::Exact(fraction) => fraction.clone().into(),
            Amount::Real(real) => Bounds::around_real(real.value, real.error),
            Amount::Between(bounds) => (**bounds).clone(),
        }
    }

    /// The nearest `f64`, which is infinite if the number is beyond that type's range.
    pub fn real(&self) -> f64 {
        match self {
            Amount::Whole(whole) => *whole as f64,
            Amount::Exact(fraction) => fraction.real(),
            Amount::Real(real) => real.value,
            Amount::Between(bounds) => bounds.middle().real(),
        }
    }

    /// The order of two numbers. It is a fault if rounding a large number leaves that in doubt.
    pub(crate) fn compare(&self, other: &Amount) -> Result<Ordering, Fault> {
        match (self, other) {
            (Amount::Whole(a), Amount::Whole(b)) => return Ok(a.cmp(b)),
            (Amount::Real(_), _) | (_, Amount::Real(_)) => {
                if let Some(a) = self.small_real()
                    && let Some(b) = other.small_real()
                {
                    return Ok(Number::Real(a.value).cmp(&Number::Real(b.value)));
                }
            }
            _ => {}
        }
        self.bounds().compare(&other.bounds())
    }

    /// A total order, for sorting. A number that is not exact stands at the middle of its bounds.
    pub fn sort_order(&self, other: &Amount) -> Ordering {
        match (self, other) {
            (Amount::Whole(a), Amount::Whole(b)) => a.cmp(b),
            (Amount::Real(a), Amount::Real(b)) => Number::Real(a.value).cmp(&Number::Real(b.value)),
            _ => self.bounds().middle().cmp(&other.bounds().middle()),
        }
    }

    /// The lesser of two numbers if `wanted` is `Less`, and otherwise the greater.
    pub(crate) fn extreme(self, other: Amount, wanted: Ordering) -> Result<Amount, Fault> {
        match other.compare(&self) {
            Ok(order) => Ok(if order == wanted { other } else { self }),
            // Their bounds overlap, so the result is known only between bounds too.
            Err(_) => {
                let pick = if wanted.is_lt() { Ord::min } else { Ord::max };
                Amount::between(self.bounds().pick(&other.bounds(), pick))
            }
        }
    }

    /// The product with a whole number.
    pub fn times(&self, factor: i64) -> Result<Amount, Fault> {
        self.combine(Operator::Times, &Amount::Whole(factor))
    }

    /// The result of an operator: exact if it can be, or else a small [`Real`], or else between
    /// bounds.
    pub(crate) fn combine(&self, operator: Operator, other: &Amount) -> Result<Amount, Fault> {
        if let Some(exact) = self.combine_exactly(operator, other)? {
            return Ok(exact);
        }
        if let Some(small) = self.combine_as_reals(operator, other)? {
            return Ok(small);
        }
        let a = self.bounds();
        let b = other.bounds();
        Amount::between(match operator {
            Operator::Plus => a.plus(&b),
            Operator::Minus => a.minus(&b),
            Operator::Times => a.times(&b),
            Operator::Over => a.over(&b)?,
            Operator::Modulo => a.modulo(&b)?,
            Operator::Power => a.power(&b)?,
        })
    }

    /// The result, if it and both operands are small enough to be [`Real`]s.
    fn combine_as_reals(
        &self,
        operator: Operator,
        other: &Amount,
    ) -> Result<Option<Amount>, Fault> {
        let Some(a) = self.small_real() else { return Ok(None) };
        let Some(b) = other.small_real() else { return Ok(None) };
        if matches!(operator, Operator::Over | Operator::Modulo) && b.value == 0.0 {
            return Err(Fault::DivisionByZero);
        }
        let result = Real::apply([a, b], |[a, b]| match operator {
            Operator::Plus => a + b,
            Operator::Minus => a - b,
            Operator::Times => a * b,
            Operator::Over => a / b,
            Operator::Modulo => a.rem_euclid(b),
            Operator::Power => real_power(a, b),
        });
        Ok(Amount::if_small(result))
    }

    /// The result of a calculation in floating point, or `None` if it failed or is large.
    fn if_small(real: Result<Real, Fault>) -> Option<Amount> {
        real.ok().filter(|real| real.value.abs() < LARGE).map(Amount::Real)
    }

    /// The result, if both operands are exact and it can be too.
    fn combine_exactly(&self, operator: Operator, other: &Amount) -> Result<Option<Amount>, Fault> {
        if let (Amount::Whole(a), Amount::Whole(b)) = (self, other)
            && let Ok(Number::Integer(whole)) =
                Number::Integer(*a).operate(operator, Number::Integer(*b))
        {
            return Ok(Some(Amount::Whole(whole)));
        }
        let Some(a) = self.fraction() else { return Ok(None) };
        let Some(b) = other.fraction() else { return Ok(None) };
        let result = match operator {
            Operator::Plus => a.plus(&b),
            Operator::Minus => a.minus(&b),
            Operator::Times => a.times(&b),
            Operator::Over => a.times(&b.reciprocal()?),
            Operator::Modulo => self.bounds().modulo(&other.bounds())?.low,
            Operator::Power => {
                let Some(exponent) = b.whole() else { return Ok(None) };
                let base = if exponent.is_negative() {
                    a.reciprocal().map_err(|_| Fault::NotFinite)?
                } else {
                    a.clone()
                };
                let Some(power) = base.power(&exponent.abs()) else { return Ok(None) };
                power
            }
        };
        // A quotient of whole numbers is kept however long it is, so that it rounds exactly.
        if a.whole().is_some() && b.whole().is_some() {
            Amount::exact(result).map(Some)
        } else {
            Amount::between(result.into()).map(Some)
        }
    }

    pub(crate) fn abs(&self) -> Result<Amount, Fault> {
        match self {
            Amount::Whole(0..) => Ok(self.clone()),
            Amount::Exact(fraction) => Amount::exact(fraction.abs()),
            Amount::Real(real) => Ok(Amount::Real(Real { value: real.value.abs(), ..*real })),
            _ => Amount::between(self.bounds().abs()),
        }
    }

    pub(crate) fn rounded(&self, rounding: Rounding) -> Result<Amount, Fault> {
        match self {
            Amount::Whole(_) => Ok(self.clone()),
            // An inexact number whose units are in doubt must not pass for an exact count.
            Amount::Real(real) if real.error < 0.5 => {
                Amount::exact(Fraction::from_real(real.value).rounded(rounding).into())
            }
            _ => Amount::between(self.bounds().rounded(rounding)),
        }
    }

    pub(crate) fn sqrt(&self) -> Result<Amount, Fault> {
        if self.fraction().is_some()
            && let Some(root) = self.bounds().sqrt()?.exact()
        {
            return Amount::exact(root.clone());
        }
        self.apply(f64::sqrt, Bounds::sqrt)
    }

    /// A function of one number, which is given in two forms: for a small `f64`, and for bounds.
    pub(crate) fn apply(
        &self,
        of_real: fn(f64) -> f64,
        of_bounds: fn(&Bounds) -> Result<Bounds, Fault>,
    ) -> Result<Amount, Fault> {
        if let Some(real) = self.small_real() {
            let result = Real::apply([real], |[real]| of_real(real));
            if let Some(small) = Amount::if_small(result) {
                return Ok(small);
            }
            // Bounds help only where the result was too large, which takes a positive argument.
            if real.value <= 0.0 {
                return Err(Fault::NotFinite);
            }
        }
        Amount::between(of_bounds(&self.bounds())?)
    }

    /// The sine or the cosine, neither of which changes faster than its angle.
    pub(crate) fn sine_or_cosine(&self, function: fn(f64) -> f64) -> Result<Amount, Fault> {
        if let Some(real) = self.small_real() {
            return Real::apply([real], |[real]| function(real)).map(Amount::Real);
        }
        let angle = self.real_of_any_size()?;
        if angle.error > ROUGHEST_ANGLE {
            return Err(Fault::TooFewDigits);
        }
        Amount::between(Bounds::around_real(function(angle.value), angle.error + f64::EPSILON))
    }

    /// The angle of the point (`x`, `self`).
    pub(crate) fn atan2(&self, x: &Amount) -> Result<Amount, Fault> {
        let of_reals = |y, x| Real::apply([y, x], |[y, x]| angle(y, x));
        if let Some(y) = self.small_real()
            && let Some(x) = x.small_real()
        {
            return of_reals(y, x).map(Amount::Real);
        }
        let angle = of_reals(self.real_of_any_size()?, x.real_of_any_size()?)?;
        Amount::between(Bounds::around_real(angle.value, 2.0 * angle.error))
    }

    /// The number as a [`Real`], however large it is.
    fn real_of_any_size(&self) -> Result<Real, Fault> {
        let nearest = Real::nearest(self.real());
        let error = nearest.error + self.bounds().width().real();
        if error.is_finite() { Ok(Real { error, ..nearest }) } else { Err(Fault::NotFinite) }
    }
}
