//! The interval of a sum of estimates, from the interval of each.
//!
//! Adding the distances to each end in quadrature fails for rare events, whose intervals are
//! lopsided: the lower ends are too near. A score interval with ends `l` and `h` about `v` is
//! `v + s ± √(s² + (v − l)(h − v))`, where `s` is its shift from `v` and the product is its
//! variance, times z². Variances add, while the shift of pooled counts stays that of one. So this
//! gives the score interval of the pooled counts, and the usual interval for symmetric parts.

use std::collections::BTreeMap;

use crate::stats::Confidence;
use crate::{Error, Result};

/// How an estimate was measured.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    /// The number of independent trials that it is worth, if it is a rate and that is known.
    pub size: Option<f64>,
    pub confidence: Confidence,
    /// Names the random numbers that it used. Estimates that used the same ones may err together,
    /// and are assumed to.
    pub stream: String,
}

impl Sample {
    /// The standard error, times z, of a `value` that was measured in this way and has these ends.
    fn error(&self, value: f64, low: f64, high: f64) -> f64 {
        let z = self.confidence.z;
        let product = ((value - low) * (high - value)).max(0.0);
        match self.size {
            None => product.sqrt(),
            // Wilson's product is too small for few trials, and over many rows that would add up.
            Some(size @ 2.0..) => (product * (size + z * z) / (size - 1.0)).sqrt(),
            // One trial shows no variance, so it gets the most that a rate can have.
            Some(size) => (high - low) * (size + z * z) / (2.0 * z),
        }
    }
}

/// A sum of estimates, with what is needed to give it an interval.
#[derive(Clone, Debug, Default)]
pub struct Total {
    /// The number of estimates.
    pub count: f64,
    sum: f64,
    /// The sums of the estimates' ends, which would be the interval if all erred together.
    sum_of_lows: f64,
    sum_of_highs: f64,
    streams: BTreeMap<String, StreamSums>,
    /// The level that all the estimates share, once there is one.
    confidence: Option<Confidence>,
}

/// Sums over the estimates of one [stream](Sample::stream).
#[derive(Clone, Copy, Debug, Default)]
struct StreamSums {
    /// The sum of the estimates' standard errors, times z.
    error: f64,
    /// How far the middles of their intervals lie above their values.
    shift: f64,
}

impl Total {
    /// Adds an estimate with the low and high `ends` of its interval. It is refused if its level of
    /// confidence differs from that of the others.
    pub fn add(&mut self, value: f64, ends: [f64; 2], sample: Sample) -> Result<()> {
        let confidence = sample.confidence;
        let known = *self.confidence.get_or_insert(confidence);
        if known != confidence {
            let cause = format!("intervals of {known} and of {confidence} cannot be combined");
            return Err(Error::new(cause)
                .fix("give the sources one `confidence`, or keep one of them with `where`"));
        }

        let [low, high] = ends;
        self.count += 1.0;
        self.sum += value;
        self.sum_of_lows += low;
        self.sum_of_highs += high;
        if low < high {
            let error = sample.error(value, low, high);
            let stream = self.streams.entry(sample.stream).or_default();
            stream.error += error;
            stream.shift = stream.shift + f64::midpoint(low, high) - value;
        }
        Ok(())
    }

    /// The low and the high end of the sum's interval, or `None` if nothing has been added.
    pub fn interval(&self) -> Option<[f64; 2]> {
        if self.count == 0.0 {
            return None;
        }
        let squared_error: f64 = self.streams.values().map(|sums| sums.error * sums.error).sum();
        let reach = |shift: f64| (shift * shift + squared_error).sqrt();
        // Each end takes the shift that moves it furthest out.
        let shifts = || self.streams.values().map(|sums| sums.shift);
        let down = shifts().reduce(f64::min).unwrap_or(0.0);
        let up = shifts().reduce(f64::max).unwrap_or(0.0);
        let low = (self.sum + down - reach(down)).max(self.sum_of_lows);
        let high = (self.sum + up + reach(up)).min(self.sum_of_highs);
        Some([low, high])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::SplitMix;
    use crate::stats::Estimate;

    fn stream(name: &str) -> Sample {
        Sample { stream: name.into(), ..Sample::default() }
    }

    /// The interval of the mean rate of independent rows, each given as its successes and its
    /// trials.
    fn of_counts(counts: impl Iterator<Item = (u32, u32)>) -> [f64; 2] {
        let mut total = Total::default();
        for (successes, trials) in counts {
            let size = f64::from(trials);
            let Estimate { rate, low, high, .. } =
                Estimate::wilson(f64::from(successes) / size, size, Confidence::USUAL);
            let sample = Sample { size: Some(size), ..stream(&total.count.to_string()) };
            total.add(rate, [low, high], sample).unwrap();
        }
        total.interval().unwrap().map(|end| end / total.count)
    }

    #[test]
    fn symmetric_parts_add_in_quadrature_and_one_part_keeps_its_interval() {
        let mut total = Total::default();
        total.add(10.0, [7.0, 13.0], stream("a")).unwrap();
        total.add(5.0, [5.0, 5.0], stream("b")).unwrap();
        total.add(1.0, [0.0, 2.0], stream("c")).unwrap();
        // One stream's errors add as they are.
        total.add(0.0, [-3.0, 3.0], stream("c")).unwrap();
        assert_eq!(total.interval(), Some([11.0, 21.0]));
        let alone = Estimate::wilson(0.3, 10.0, Confidence::USUAL);
        assert_eq!(of_counts([(3, 10)].into_iter()), [alone.low, alone.high]);
    }

    #[test]
    fn rare_events_get_the_interval_of_their_pooled_count() {
        for counts in [[0; 6], [0, 1, 0, 0, 2, 0], [3, 1, 4, 1, 5, 9]] {
            let rate = f64::from(counts.iter().sum::<u32>()) / 6e5;
            let pooled = Estimate::wilson(rate, 6e5, Confidence::USUAL);
            let [low, high] = of_counts(counts.into_iter().map(|count| (count, 100_000)));
            assert!((low - pooled.low).abs() + (high - pooled.high).abs() < 1e-3 * high);
        }
    }

    #[test]
    fn the_mean_of_rates_is_covered_from_one_trial_up_and_near_either_end() {
        let mut mix = SplitMix::new(1);
        for (rows, trials, ends) in [
            (30, 1, [0.1, 0.9]),
            (30, 2, [0.5, 0.5]),
            (30, 5, [0.0, 1.0]),
            (3, 20, [0.2, 0.6]),
            (30, 20, [0.4, 0.6]),
            (20, 100, [0.001, 0.02]),
            (20, 100, [0.95, 0.999]),
        ] {
            let step = (ends[1] - ends[0]) / f64::from(rows - 1);
            let covers = |_: &u32| {
                let [low, high] = of_counts((0..rows).map(|row| {
                    let rate = ends[0] + step * f64::from(row);
                    ((0..trials).filter(|_| mix.uniform() < rate).count() as u32, trials)
                }));
                (low..=high).contains(&f64::midpoint(ends[0], ends[1]))
            };
            let covered = (0..2000).filter(covers).count();
            println!("{rows} rows of {trials} trials, {ends:?}: {covered} of 2,000");
            assert!(covered >= 1860, "{covered}: {rows}, {trials}, {ends:?}");
        }
    }
}
