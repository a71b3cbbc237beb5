//! The key `solve`: where a model of one input has a given value.

use knightlab_base::expr::Expr;
use knightlab_base::stats::Quantity;

use super::Span;
use super::model::CurvePoint;

/// The steps in which the range of the data is searched.
const STEPS: i32 = 200;

/// A crossing is looked for up to so many times the data's range beyond them.
const FURTHEST: i32 = 10;

/// Why there is no one crossing.
pub(crate) enum NoCrossing {
    Never,
    Several,
}

/// The input at which a model has its target, as a function of the parameters.
pub(super) struct Crossing<'a> {
    model: &'a Expr,
    target: f64,
    /// Where it lies at the best parameters.
    best: f64,
    /// A distance that is too small to matter.
    precision: f64,
}

impl<'a> Crossing<'a> {
    /// The crossing among the data, or else the nearest beyond them.
    pub fn find(
        model: &'a Expr,
        parameters: &[f64],
        target: f64,
        span: Span,
    ) -> Result<Crossing<'a>, NoCrossing> {
        let step = (span.high - span.low) / f64::from(STEPS);
        let miss = |x: f64| Some(CurvePoint::new(model, x).value(parameters)? - target);
        let in_step = |index: i32| {
            let left = span.low + f64::from(index) * step;
            root_between(&miss, left, span.low + f64::from(index + 1) * step)
        };
        let mut beyond = (0..STEPS * FURTHEST).flat_map(|away| [STEPS + away, -1 - away]);
        let best = match (0..STEPS).filter_map(in_step).collect::<Vec<_>>()[..] {
            [] => beyond.find_map(in_step).ok_or(NoCrossing::Never)?,
            [only] => only,
            _ => return Err(NoCrossing::Several),
        };
        Ok(Crossing { model, target, best, precision: 1e-10 * step })
    }

    /// Follows the crossing to other parameters, by Newton's method.
    fn at(&self, parameters: &[f64]) -> Option<f64> {
        let miss = |x: f64| Some(CurvePoint::new(self.model, x).value(parameters)? - self.target);
        let mut x = self.best;
        for _ in 0..100 {
            let missed = miss(x)?;
            let whole_step = -missed / CurvePoint::new(self.model, x).steepness(parameters)?;
            if whole_step.abs() <= self.precision + 1e-13 * x.abs() {
                return Some(x + whole_step);
            }
            // Where the curve is flat, a whole step goes far past the crossing.
            let steps = std::iter::successors(Some(whole_step), |step| Some(step / 2.0));
            let is_nearer = |next: &f64| miss(*next).is_some_and(|next| next.abs() < missed.abs());
            x = steps.take(60).map(|step| x + step).find(is_nearer)?;
        }
        None
    }
}

impl Quantity for Crossing<'_> {
    fn with_slopes(&self, parameters: &[f64]) -> Option<(f64, Vec<f64>)> {
        let x = self.at(parameters)?;
        let point = CurvePoint::new(self.model, x);
        let steepness = point.steepness(parameters).filter(|&steepness| steepness != 0.0)?;
        let (_, slopes) = point.with_slopes(parameters)?;
        Some((x, slopes.iter().map(|slope| -slope / steepness).collect()))
    }
}

/// Where `miss` passes through 0, by bisection.
fn root_between(miss: &impl Fn(f64) -> Option<f64>, mut left: f64, mut right: f64) -> Option<f64> {
    let at_left = miss(left)?;
    let at_right = miss(right)?;
    if (at_left > 0.0) == (at_right > 0.0) {
        return None;
    }
    for _ in 0..100 {
        let middle = f64::midpoint(left, right);
        if (miss(middle)? > 0.0) == (at_left > 0.0) {
            left = middle;
        } else {
            right = middle;
        }
    }
    // A pole or a step changes sides too.
    (miss(left)?.abs() <= 1e-6 * at_left.abs().max(at_right.abs())).then_some(left)
}
