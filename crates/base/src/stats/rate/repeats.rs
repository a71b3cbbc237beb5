//! The mean of independent, unbiased estimates of a small chance.
//!
//! Such estimates are skewed: most are too low, and a few far too high. A sample that lacks those
//! few has both too low a mean and too little scatter. So the interval is taken in the logarithm,
//! reaches further up than down while it is wide, and has no upper end while a few estimates hold
//! most of the sum.
//!
//! Each of the estimates is called a *repeat*.

use libm::exp;

use crate::stats::{Confidence, critical_value};

/// Estimates that all agree still leave room for this many trials to have gone otherwise.
const UNSEEN_TRIALS: f64 = 3.0;

/// The fewest effective repeats that give an upper end. With fewer, the estimates that would raise
/// the mean most have often not been seen, and nothing shows how large they are.
const FEWEST_FOR_UPPER_END: f64 = 10.0;

/// The upper end moves out by `SKEW` times what the relative standard error has above
/// `SMALL_ERROR`. Both were chosen by drawing samples from thousands of repeats of ten real cases.
const SKEW: f64 = 5.0;
const SMALL_ERROR: f64 = 0.125;

/// A mean with those ends of its interval that can be trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeanOfRepeats {
    pub rate: f64,
    pub low: Option<f64>,
    pub high: Option<f64>,
    /// The effective number of estimates: their count if all are equal, and about 1 if one holds
    /// nearly all of the sum.
    pub effective_repeats: f64,
}

impl MeanOfRepeats {
    /// The mean of the `estimates`, each of which comes from `trials_each` trials. It is `None` if
    /// no estimate is above 0.
    pub fn of(estimates: &[f64], trials_each: u64, confidence: Confidence) -> Option<Self> {
        let mean = MeanOfRepeats::unbounded(estimates, trials_each, confidence)?;
        let at_most_one = |chance: f64| chance.min(1.0);
        Some(MeanOfRepeats {
            rate: at_most_one(mean.rate),
            low: mean.low.map(at_most_one),
            high: mean.high.map(at_most_one),
            ..mean
        })
    }

    /// The same, for a positive quantity that need not be a chance.
    pub fn unbounded(estimates: &[f64], trials_each: u64, confidence: Confidence) -> Option<Self> {
        let count = estimates.len() as f64;
        let mean = estimates.iter().sum::<f64>() / count;
        if mean.is_nan() || mean <= 0.0 {
            return None;
        }
        // The estimates are taken as multiples of the mean, since the square of a tiny number is 0.
        let squares: f64 =
            estimates.iter().map(|estimate| (estimate / mean) * (estimate / mean)).sum();
        let effective_repeats = count * count / squares;
        // One estimate alone does not show how much they differ.
        if estimates.iter().filter(|&&estimate| estimate > 0.0).count() < 2 {
            return Some(MeanOfRepeats { rate: mean, low: None, high: None, effective_repeats });
        }

        // The error is relative to the mean, so the ends are factors of it.
        let variance = (squares - count).max(0.0) / (count * (count - 1.0));
        let one_trial = 1.0 / (count * trials_each as f64);
        let error = (variance + UNSEEN_TRIALS * one_trial * one_trial).sqrt();
        let down = critical_value((effective_repeats - 1.0).max(1.0), confidence) * error;
        let up = down + SKEW * (error - SMALL_ERROR).max(0.0);
        Some(MeanOfRepeats {
            rate: mean,
            low: Some(mean / exp(down)),
            high: (effective_repeats >= FEWEST_FOR_UPPER_END).then(|| mean * exp(up)),
            effective_repeats,
        })
    }

    /// Whether the interval has both ends, and a half-width of at most this `share` of the rate.
    pub fn is_within(self, share: f64) -> bool {
        self.low.zip(self.high).is_some_and(|(low, high)| (high - low) / 2.0 <= share * self.rate)
    }

    /// The mean for a whole of which this is a `share`, when the rest is certain to fail.
    #[must_use]
    pub fn diluted(self, share: f64) -> Self {
        MeanOfRepeats {
            rate: self.rate * share,
            low: self.low.map(|low| low * share),
            high: self.high.map(|high| high * share),
            ..self
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mean(estimates: &[f64]) -> MeanOfRepeats {
        MeanOfRepeats::of(estimates, 1 << 30, Confidence::USUAL).unwrap()
    }

    #[test]
    fn a_narrow_interval_is_a_factor_either_way_however_tiny_the_mean() {
        // These have 32.4 effective repeats, which give a t of 2.038, and an error of 1 / (3√35).
        let estimated_mean = mean(&[1e-200, 2e-200].repeat(18));
        let factor = exp(2.038 / (3.0 * 35_f64.sqrt()));
        assert!((estimated_mean.rate / 1.5e-200 - 1.0).abs() < 1e-12);
        assert!(
            (estimated_mean.high.unwrap() / estimated_mean.rate - factor).abs() < 1e-3,
            "{estimated_mean:?}"
        );
        assert!(
            (estimated_mean.rate / estimated_mean.low.unwrap() - factor).abs() < 1e-3,
            "{estimated_mean:?}"
        );
    }

    #[test]
    fn estimates_that_all_agree_leave_some_doubt() {
        let estimated_mean = MeanOfRepeats::of(&[1.0; 16], 100, Confidence::USUAL).unwrap();
        assert!(
            estimated_mean.low.unwrap() < 0.998 && estimated_mean.high == Some(1.0),
            "{estimated_mean:?}"
        );
    }

    #[test]
    fn an_end_that_the_repeats_cannot_support_is_left_out() {
        assert_eq!(MeanOfRepeats::of(&[0.0; 9], 100, Confidence::USUAL), None);

        let one_survivor = mean(&[0.0, 0.0, 0.3]);
        assert_eq!((one_survivor.low, one_survivor.high), (None, None));

        // These have 2.57 effective repeats, which give a t of 5.63, and an error of √(1/3) / 2.
        let few = mean(&[0.1, 0.2, 0.3]);
        assert!((5.0..5.2).contains(&(few.rate / few.low.unwrap())), "{few:?}");
        assert!(few.high.is_none() && !few.is_within(1e9));
    }
}
