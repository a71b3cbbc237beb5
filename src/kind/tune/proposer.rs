//! Proposing points near the best ones: the cross-entropy method, with a normal distribution for
//! each parameter. It is written out so that a seed gives the same search for good.

use knightlab_base::random::SplitMix;

/// A standard deviation at the beginning, and the least that it shrinks to, as shares of the range.
const FIRST_DEVIATION: f64 = 0.2;
const LEAST_DEVIATION: f64 = 0.01;

/// The weight of the latest generation in a variance. More would let one unlucky draw end the search.
const LEARNING: f64 = 0.25;

pub(super) struct Proposer {
    axes: Vec<Axis>,
    mix: SplitMix,
}

/// In places among one parameter's values.
struct Axis {
    last: f64,
    mean: f64,
    deviation: f64,
}

impl Axis {
    fn with_deviation(self, deviation: f64) -> Axis {
        // A neighbouring value must stay within reach.
        Axis { deviation: deviation.max(LEAST_DEVIATION * self.last).max(0.4), ..self }
    }
}

impl Proposer {
    /// `counts` are the numbers of the parameters' values.
    pub fn new(counts: impl Iterator<Item = u64>, initial: &[u64], mix: SplitMix) -> Proposer {
        let axis = |(count, &place): (u64, &u64)| {
            let last = (count - 1) as f64;
            Axis { last, mean: place as f64, deviation: 0.0 }.with_deviation(FIRST_DEVIATION * last)
        };
        Proposer { axes: counts.zip(initial).map(axis).collect(), mix }
    }

    /// The points of a generation.
    pub fn size(&self) -> usize {
        (12 + 2 * self.axes.len()).min(32)
    }

    pub fn centre(&self) -> Vec<u64> {
        self.axes.iter().map(|axis| axis.mean.round() as u64).collect()
    }

    /// Different points, the centre first. There may be fewer than [`Proposer::size`].
    pub fn propose(&mut self) -> Vec<Vec<u64>> {
        let size = self.size();
        let mut points = vec![self.centre()];
        for _ in 0..4 * size {
            let place = |axis: &Axis| {
                (axis.mean + axis.deviation * self.mix.normal()).clamp(0.0, axis.last)
            };
            let point: Vec<_> =
                self.axes.iter().map(place).map(|place| place.round() as u64).collect();
            if points.len() < size && !points.contains(&point) {
                points.push(point);
            }
        }
        points
    }

    /// Moves to the mean of the `best` points, and spreads as far as they lay from the old mean.
    pub fn learn(&mut self, best: &[&[u64]]) {
        let count = best.len() as f64;
        for (index, axis) in self.axes.iter_mut().enumerate() {
            let offsets = best.iter().map(|point| point[index] as f64 - axis.mean);
            let spread = offsets.clone().map(|offset| offset * offset).sum::<f64>() / count;
            let variance = (1.0 - LEARNING) * axis.deviation * axis.deviation + LEARNING * spread;
            let mean = axis.mean + offsets.sum::<f64>() / count;
            *axis = Axis { mean, ..*axis }.with_deviation(variance.sqrt());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_closes_in_on_the_least_of_a_noisy_bowl_even_at_an_edge() {
        let optimum = [100, 480, 600, 0, 2];
        let mut noise = SplitMix::new(2);
        let counts = [601, 601, 601, 601, 3];
        let mut proposer =
            Proposer::new(counts.into_iter(), &[300, 300, 300, 300, 1], SplitMix::new(1));
        for _ in 0..40 {
            let mut points = proposer.propose();
            points.sort_by_cached_key(|point| {
                let misses =
                    (0..5).map(|at| (point[at].abs_diff(optimum[at]) * 601 / counts[at]).pow(2));
                misses.sum::<u64>() + noise.below(500)
            });
            proposer.learn(&points.iter().take(5).map(Vec::as_slice).collect::<Vec<_>>());
        }
        let found = proposer.centre();
        assert!((0..5).all(|at| found[at].abs_diff(optimum[at]) <= counts[at] / 40), "{found:?}");
    }
}
