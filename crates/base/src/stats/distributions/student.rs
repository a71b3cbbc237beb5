//! Student's t distribution and Fisher's F distribution, both by way of the beta distribution.

use libm::{erfc, exp, lgamma, log, log1p};

use crate::stats::Confidence;

/// From this many degrees of freedom on, the distribution is taken as normal, which moves
/// [`critical_value`] by 0.0001%.
const NORMAL_FROM: f64 = 1e6;

/// Newton's method ends after so many steps, or at a step that is this share of its result.
const MOST_NEWTON_STEPS: usize = 100;
const NEWTON_TOLERANCE: f64 = 1e-8;

/// A continued fraction ends at this term, or at one that changes it by this share.
const LAST_TERM: u32 = 9_999;
const FRACTION_TOLERANCE: f64 = 1e-15;

/// The probability that a t variable with `freedom` degrees of freedom exceeds `t` in size.
pub(crate) fn two_sided_tail(t: f64, freedom: f64) -> f64 {
    if freedom >= NORMAL_FROM || t.is_infinite() {
        return erfc(t.abs() / std::f64::consts::SQRT_2);
    }
    beta_below(freedom / 2.0, 0.5, freedom / (freedom + t * t), t * t / (freedom + t * t))
}

/// The tail of Fisher's F distribution: the chance that so many `added` directions explain this
/// `share` of some normal errors' squares or more, when `freedom` directions are left.
pub(crate) fn f_tail(share: f64, added: f64, freedom: f64) -> f64 {
    beta_below(freedom / 2.0, added / 2.0, 1.0 - share, share)
}

/// The chance that a beta variable is below `x`. `rest` is 1 - x, which the caller can give more
/// accurately than a subtraction would.
fn beta_below(a: f64, b: f64, x: f64, rest: f64) -> f64 {
    // The fraction converges quickly on one side of the mean, and symmetry gives the other.
    if x < (a + 1.0) / (a + b + 2.0) {
        incomplete_beta(a, b, x, rest)
    } else {
        1.0 - incomplete_beta(b, a, rest, x)
    }
}

/// The point that a beta variable is below with this `probability`.
pub(crate) fn beta_quantile(a: f64, b: f64, probability: f64) -> f64 {
    const BISECTIONS: usize = 60;

    let mut low = 0.0;
    let mut high = 1.0;
    for _ in 0..BISECTIONS {
        let middle = f64::midpoint(low, high);
        if beta_below(a, b, middle, 1.0 - middle) < probability {
            low = middle;
        } else {
            high = middle;
        }
    }
    f64::midpoint(low, high)
}

/// The point that a t variable exceeds in size as often as an interval may miss.
pub(crate) fn critical_value(freedom: f64, confidence: Confidence) -> f64 {
    if freedom >= NORMAL_FROM {
        return confidence.z;
    }
    let half = (freedom + 1.0) / 2.0;
    let log_peak_density =
        lgamma(half) - lgamma(freedom / 2.0) - log(freedom * std::f64::consts::PI) / 2.0;
    // The tail is convex, so Newton's method climbs to the point from below.
    let mut t = confidence.z;
    for _ in 0..MOST_NEWTON_STEPS {
        let density = exp(log_peak_density - half * log1p(t * t / freedom));
        let step = (two_sided_tail(t, freedom) - confidence.tail) / (2.0 * density);
        t += step;
        if step < NEWTON_TOLERANCE * t {
            break;
        }
    }
    t
}

/// The regularised incomplete beta function at `x`, where `rest` is 1 - x, by the continued
/// fraction 8.17.22 of the NIST Digital Library of Mathematical Functions (cited at second hand).
fn incomplete_beta(a: f64, b: f64, x: f64, rest: f64) -> f64 {
    let numerator = |index: u32| {
        let m = f64::from(index / 2);
        let top = if index % 2 == 1 { -(a + m) * (a + b + m) } else { m * (b - m) };
        top * x / ((a + f64::from(index) - 1.0) * (a + f64::from(index)))
    };
    // Lentz's method: `upper` is the ratio of successive numerators, and `lower` the inverse ratio
    // of successive denominators.
    let mut fraction = 1.0;
    let mut upper = 1.0;
    let mut lower = 0.0;
    for index in 1..=LAST_TERM {
        upper = 1.0 + numerator(index) / upper;
        lower = 1.0 / (1.0 + numerator(index) * lower);
        fraction *= upper * lower;
        if index % 2 == 1 && (upper * lower - 1.0).abs() < FRACTION_TOLERANCE {
            break;
        }
    }
    exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log(rest)) / (a * fraction)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn critical_values_are_those_of_the_tables() {
        let table = [(1.0, 12.706_205), (2.0, 4.302_653), (9.0, 2.262_157), (120.0, 1.979_930)];
        for (freedom, expected) in table.into_iter().chain([(999_999.0, 1.959_966)]) {
            assert!(
                (critical_value(freedom, Confidence::USUAL) - expected).abs() < 1e-6,
                "{freedom}"
            );
        }
    }

    #[test]
    fn the_five_percent_point_of_f_with_3_and_10_degrees_is_that_of_the_tables() {
        let ratio = 3.708_265 * 3.0 / 10.0;
        assert!((f_tail(ratio / (1.0 + ratio), 3.0, 10.0) - 0.05).abs() < 1e-6);
    }

    #[test]
    fn tails_match_the_closed_forms_for_one_and_two_degrees() {
        for t in [0.0f64, 0.1, 1.0, -3.0, 400.0] {
            let cauchy = 1.0 - t.abs().atan() / std::f64::consts::FRAC_PI_2;
            assert!((two_sided_tail(t, 1.0) - cauchy).abs() < 1e-12, "{t}");
            assert!((two_sided_tail(t, 2.0) - 1.0 + t.abs() / (2.0 + t * t).sqrt()).abs() < 1e-12);
        }
    }
}
