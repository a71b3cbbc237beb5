//! The mean of independent values that each come with a random weight.

use super::{Confidence, critical_value};

/// A mean and its interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WeightedMean {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

impl WeightedMean {
    /// The ratio estimate from at least two pairs of a value and its weight, with the delta method's interval.
    pub fn of(weighted_values: &[(f64, f64)], confidence: Confidence) -> WeightedMean {
        let sum = |term: &dyn Fn(f64, f64) -> f64| -> f64 {
            weighted_values.iter().map(|&(value, weight)| term(value, weight)).sum()
        };
        let total = sum(&|_, weight| weight);
        let mean = sum(&|value, weight| value * weight) / total;
        let squares = sum(&|value, weight| weight * (value - mean) * weight * (value - mean));
        let effective_count = total * total / sum(&|_, weight| weight * weight);
        let freedom = (effective_count - 1.0).max(1.0);
        let error = (squares * effective_count / freedom).sqrt() / total;
        let half_width = critical_value(freedom, confidence) * error;
        WeightedMean { mean, low: mean - half_width, high: mean + half_width }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_weights_give_the_interval_of_student_and_a_heavier_value_counts_for_more() {
        // The standard error is 1 / √3, and the t of 2 degrees of freedom is 4.3027.
        let even = WeightedMean::of(&[(1.0, 7.0), (2.0, 7.0), (3.0, 7.0)], Confidence::USUAL);
        assert!((even.mean - 2.0).abs() < 1e-12 && (even.high - 4.4841).abs() < 1e-3, "{even:?}");
        assert_eq!(WeightedMean::of(&[(1.0, 3.0), (5.0, 1.0)], Confidence::USUAL).mean, 2.0);
    }
}
