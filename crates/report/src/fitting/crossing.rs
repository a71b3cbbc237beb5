//! The key `solve`, which finds the *crossing*: the input at which a model of one input has a given
//! value.

use knightlab_base::Result;
use knightlab_base::expr::Expr;
use knightlab_base::stats::Quantity;

use crate::fitting::FloatRange;
use crate::fitting::model::CurvePoint;

/// The steps in which the range of the data is searched.
const STEPS: i32 = 200;

/// A crossing is looked for up to so many times the data's range beyond them.
const FURTHEST_RANGES: i32 = 10;

/// The most steps of Newton's method or of bisection.
const MOST_ITERATIONS: usize = 100;

/// The most times that one step of Newton's method is halved.
const MOST_HALVINGS: usize = 60;

/// Why there is no one crossing.
pub(crate) enum NoCrossing {
    Never,
    Several,
}

/// The input at which a model has its target, as a function of the parameters.
pub(crate) struct TargetCrossing<'a> {
    model: &'a Expr,
    target: f64,
    /// The input at which the crossing lies for the best parameters.
    best: f64,
    /// A distance that is too small to matter.
    precision: f64,
}

impl<'a> TargetCrossing<'a> {
    /// The crossing among the data, or else the nearest beyond them.
    pub fn find(
        model: &'a Expr,
        parameters: &[f64],
        target: f64,
        span: FloatRange,
    ) -> Result<TargetCrossing<'a>, NoCrossing> {
        let step = (span.high - span.low) / f64::from(STEPS);
        let residual = |x: f64| Some(CurvePoint::new(model, x).value(parameters)? - target);
        let root_in_step = |index: i32| {
            let left = span.low + f64::from(index) * step;
            root_between(&residual, left, span.low + f64::from(index + 1) * step)
        };
        let mut steps_beyond_data =
            (0..STEPS * FURTHEST_RANGES).flat_map(|away| [STEPS + away, -1 - away]);
        let best = match (0..STEPS).filter_map(root_in_step).collect::<Vec<_>>()[..] {
            [] => steps_beyond_data.find_map(root_in_step).ok_or(NoCrossing::Never)?,
            [only] => only,
            _ => return Err(NoCrossing::Several),
        };
        Ok(TargetCrossing { model, target, best, precision: 1e-10 * step })
    }

    /// Follows the crossing to other parameters, by Newton's method.
    fn follow(&self, parameters: &[f64]) -> Option<f64> {
        let residual =
            |x: f64| Some(CurvePoint::new(self.model, x).value(parameters)? - self.target);
        let mut x = self.best;
        for _ in 0..MOST_ITERATIONS {
            let current = residual(x)?;
            let newton_step = -current / CurvePoint::new(self.model, x).steepness(parameters)?;
            if newton_step.abs() <= self.precision + 1e-13 * x.abs() {
                return Some(x + newton_step);
            }
            // Where the curve is flat, a full step goes far past the crossing.
            let steps = std::iter::successors(Some(newton_step), |step| Some(step / 2.0));
            let is_nearer =
                |next: &f64| residual(*next).is_some_and(|next| next.abs() < current.abs());
            x = steps.take(MOST_HALVINGS).map(|step| x + step).find(is_nearer)?;
        }
        None
    }
}

impl Quantity for TargetCrossing<'_> {
    fn with_slopes(&self, parameters: &[f64]) -> Option<(f64, Vec<f64>)> {
        let x = self.follow(parameters)?;
        let point = CurvePoint::new(self.model, x);
        let steepness = point.steepness(parameters).filter(|&steepness| steepness != 0.0)?;
        let (_, slopes) = point.with_slopes(parameters)?;
        Some((x, slopes.iter().map(|slope| -slope / steepness).collect()))
    }
}

/// Where the `residual` passes through 0, by bisection.
fn root_between(
    residual: &impl Fn(f64) -> Option<f64>,
    mut left: f64,
    mut right: f64,
) -> Option<f64> {
    let at_left = residual(left)?;
    let at_right = residual(right)?;
    if (at_left > 0.0) == (at_right > 0.0) {
        return None;
    }
    for _ in 0..MOST_ITERATIONS {
        let middle = f64::midpoint(left, right);
        if (residual(middle)? > 0.0) == (at_left > 0.0) {
            left = middle;
        } else {
            right = middle;
        }
    }
    // The sign also changes at a pole or a step, where the residual is not small.
    (residual(left)?.abs() <= 1e-6 * at_left.abs().max(at_right.abs())).then_some(left)
}
