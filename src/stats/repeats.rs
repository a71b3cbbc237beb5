//! The mean of independent, unbiased estimates of a small chance.
//!
//! Such estimates are skewed: most are too low, and a few far too high. So the interval is
//! symmetric in the logarithm, and has few degrees of freedom while a few estimates hold most of the sum.

use super::{Confidence, Estimate, critical_value};

/// Estimates that all agree still leave room for this many trials to have gone otherwise.
const UNSEEN_TRIALS: f64 = 3.0;

/// `None` unless some estimate is above 0. Each comes from `trials_each` trials.
pub(crate) fn mean_of_repeats(
    estimates: &[f64],
    trials_each: u64,
    confidence: Confidence,
) -> Option<Estimate> {
    let count = estimates.len() as f64;
    let mean = Some(estimates.iter().sum::<f64>() / count).filter(|&mean| mean > 0.0)?;
    // As multiples of the mean, since the square of a tiny number is 0.
    let squares: f64 = estimates.iter().map(|estimate| (estimate / mean) * (estimate / mean)).sum();
    let variance =
        if count > 1.0 { (squares - count).max(0.0) / (count * (count - 1.0)) } else { 1.0 };
    let grain = 1.0 / (count * trials_each as f64);
    let error = (variance + UNSEEN_TRIALS * grain * grain).sqrt();
    // The number of equal estimates that would be as evenly spread.
    let size = count * count / squares;
    let factor = libm::exp(critical_value((size - 1.0).max(1.0), confidence) * error);
    let [rate, low, high] = [mean, mean / factor, mean * factor].map(|chance| chance.min(1.0));
    Some(Estimate { rate, low, high, effective_size: Some(size) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_a_factor_either_way_however_tiny_the_mean() {
        // The error is √(1/3) / 2 of the mean, and 2.57 estimates give a t of 5.63.
        let found = mean_of_repeats(&[1e-200, 2e-200, 3e-200], 1 << 30, Confidence::USUAL).unwrap();
        assert!((found.rate / 2e-200 - 1.0).abs() < 1e-12);
        assert!((found.high / found.rate - found.rate / found.low).abs() < 1e-9);
        assert!((5.0..5.2).contains(&(found.high / found.rate)), "{found:?}");
        assert_eq!(mean_of_repeats(&[0.0; 9], 100, Confidence::USUAL), None);
        assert!(mean_of_repeats(&[1.0; 16], 100, Confidence::USUAL).unwrap().low < 0.998);
    }
}
