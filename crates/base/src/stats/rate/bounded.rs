//! The interval of the mean of a population whose values lie between 0 and 1, such as rates.
//!
//! A t interval fails when a few members that the sample missed are far from the rest. So each end
//! here supposes one more member at the worst value that there can be. The end is a quantile of the
//! mean of them all under uniformly random weights, which is Gaffke's bound (cited at second hand).
//! For values of just 0 and 1 it is the exact interval of Clopper and Pearson.

use crate::stats::distributions::student::beta_quantile;
use crate::stats::{Confidence, Estimate};

impl Estimate {
    /// The estimate from a random sample of `values`, of which there must be at least one.
    pub fn of_bounded_sample(values: &[f64], confidence: Confidence) -> Estimate {
        let complements: Vec<f64> = values.iter().map(|value| 1.0 - value).collect();
        let count = values.len() as f64;
        Estimate {
            rate: values.iter().sum::<f64>() / count,
            low: lower_limit(values, confidence),
            high: 1.0 - lower_limit(&complements, confidence),
            effective_size: Some(count),
        }
    }
}

/// The weighted mean of the values and a 0 is taken to have the beta distribution with its own mean
/// and variance, between 0 and the greatest value.
fn lower_limit(values: &[f64], confidence: Confidence) -> f64 {
    let greatest = values.iter().copied().fold(0.0, f64::max);
    if greatest == 0.0 {
        return 0.0;
    }
    let count = values.len() as f64 + 1.0;
    let scaled = values.iter().map(|value| value / greatest);
    let mean = scaled.clone().sum::<f64>() / count;
    let mean_square = scaled.map(|value| value * value).sum::<f64>() / count;
    let variance = (mean_square - mean * mean) / (count + 1.0);
    let size = mean * (1.0 - mean) / variance - 1.0;
    greatest * beta_quantile(mean * size, (1.0 - mean) * size, confidence.tail / 2.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::SplitMix;

    /// The expected values are SciPy's quantiles of the beta distribution.
    #[test]
    fn successes_and_failures_get_the_interval_of_clopper_and_pearson() {
        for (successes, failures, low, high) in
            [(0, 10, 0.0, 0.308_497), (3, 7, 0.066_740, 0.652_453), (1, 0, 0.025, 1.0)]
        {
            let values = [vec![1.0; successes], vec![0.0; failures]].concat();
            let estimate = Estimate::of_bounded_sample(&values, Confidence::USUAL);
            assert!((estimate.low - low).abs() < 1e-6, "{estimate:?}");
            assert!((estimate.high - high).abs() < 1e-6, "{estimate:?}");
        }
    }

    #[test]
    fn the_interval_covers_even_if_a_few_members_are_far_from_the_rest() {
        /// Makes a member of the population from a uniform number.
        type Population = fn(f64) -> f64;
        let populations: [(Population, f64); 4] = [
            (|uniform| uniform, 0.5),
            (|uniform| uniform.powi(9), 0.1),
            (|uniform| if uniform < 0.05 { 0.0 } else { 0.98 }, 0.931),
            (|uniform| if uniform < 0.02 { 1.0 } else { 0.1 * uniform }, 0.069_98),
        ];
        let mut random = SplitMix::new(1);
        for (member, mean) in populations {
            for size in [2, 10, 30, 100] {
                let mut covered = 0;
                for _ in 0..400 {
                    let values: Vec<f64> = (0..size).map(|_| member(random.uniform())).collect();
                    let estimate = Estimate::of_bounded_sample(&values, Confidence::USUAL);
                    covered += u32::from((estimate.low..=estimate.high).contains(&mean));
                }
                assert!(covered >= 372, "{covered} of 400 at {mean} with {size}");
            }
        }
    }

    #[test]
    fn a_large_sample_gets_an_interval_little_wider_than_the_normal_one() {
        let values: Vec<f64> = (0..400).map(|index| f64::from(index) / 399.0).collect();
        let normal = 1.96 * (1.0f64 / 12.0 / 400.0).sqrt();
        let ratio = Estimate::of_bounded_sample(&values, Confidence::USUAL).half_width() / normal;
        assert!((1.0..1.1).contains(&ratio), "{ratio}");
    }
}
