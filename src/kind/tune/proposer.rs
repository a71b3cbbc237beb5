//! Proposing points near the best ones: the cross-entropy method, with a normal distribution for
//! each parameter. It is written out so that a seed gives the same search in every release.
//!
//! A *point* gives the index of a value for each parameter. A *generation* is the points that are
//! proposed together.

use knightlab_base::random::SplitMix;

/// A standard deviation at the beginning, and the least that it shrinks to, as shares of the range.
const FIRST_DEVIATION: f64 = 0.2;
const LEAST_DEVIATION: f64 = 0.01;

/// The least standard deviation in steps between values, which keeps a neighbouring value within
/// reach.
const LEAST_DEVIATION_IN_STEPS: f64 = 0.4;

/// The weight of the latest generation in a variance. More would let one unlucky draw end the search.
const LEARNING_RATE: f64 = 0.25;

/// A generation has a fixed number of points and some more for each parameter, up to a limit.
const FIXED_POINTS: usize = 12;
const POINTS_PER_PARAMETER: usize = 2;
const MOST_POINTS: usize = 32;

/// The draws for each point that is wanted. Some of them repeat a point, and are of no use.
const DRAWS_PER_POINT: usize = 4;

/// Proposes the points of each generation, and learns from the best of them.
pub(super) struct Proposer {
    /// A distribution for each parameter.
    distributions: Vec<IndexDistribution>,
    random: SplitMix,
}

/// A normal distribution over the indices of one parameter's values.
struct IndexDistribution {
    /// The index of the greatest value.
    last_index: f64,
    mean: f64,
    deviation: f64,
}

impl IndexDistribution {
    /// The deviation is raised to the least that is allowed.
    fn new(last_index: f64, mean: f64, deviation: f64) -> IndexDistribution {
        let deviation = deviation.max(LEAST_DEVIATION * last_index).max(LEAST_DEVIATION_IN_STEPS);
        IndexDistribution { last_index, mean, deviation }
    }

    fn draw(&self, random: &mut SplitMix) -> u64 {
        (self.mean + self.deviation * random.normal()).clamp(0.0, self.last_index).round() as u64
    }

    /// Moves to the mean of the `best` indices, and spreads as far as they lay from the old mean.
    fn learn(&mut self, best: &[u64]) {
        let count = best.len() as f64;
        let offsets = best.iter().map(|&index| index as f64 - self.mean);
        let spread = offsets.clone().map(|offset| offset * offset).sum::<f64>() / count;
        let variance =
            (1.0 - LEARNING_RATE) * self.deviation * self.deviation + LEARNING_RATE * spread;
        let mean = self.mean + offsets.sum::<f64>() / count;
        *self = IndexDistribution::new(self.last_index, mean, variance.sqrt());
    }
}

impl Proposer {
    /// `counts` are the numbers of the parameters' values, and `initial` is the first centre.
    pub fn new(counts: impl Iterator<Item = u64>, initial: &[u64], random: SplitMix) -> Proposer {
        let mut distributions = Vec::new();
        for (count, &index) in counts.zip(initial) {
            let last_index = (count - 1) as f64;
            distributions.push(IndexDistribution::new(
                last_index,
                index as f64,
                FIRST_DEVIATION * last_index,
            ));
        }
        Proposer { distributions, random }
    }

    /// The point that is nearest to the means.
    pub fn centre(&self) -> Vec<u64> {
        self.distributions.iter().map(|distribution| distribution.mean.round() as u64).collect()
    }

    /// The different points of a generation, of which the centre is the first.
    pub fn propose(&mut self) -> Vec<Vec<u64>> {
        let wanted =
            (FIXED_POINTS + POINTS_PER_PARAMETER * self.distributions.len()).min(MOST_POINTS);
        let mut points = vec![self.centre()];
        // Every draw is made even once there are enough points. Stopping early would change the
        // later generations of every stored search.
        for _ in 0..DRAWS_PER_POINT * wanted {
            let point: Vec<u64> = self
                .distributions
                .iter()
                .map(|distribution| distribution.draw(&mut self.random))
                .collect();
            if points.len() < wanted && !points.contains(&point) {
                points.push(point);
            }
        }
        points
    }

    /// Moves each distribution towards the `best` points of a generation.
    pub fn learn(&mut self, best: &[&[u64]]) {
        for (parameter, distribution) in self.distributions.iter_mut().enumerate() {
            let indices: Vec<u64> = best.iter().map(|point| point[parameter]).collect();
            distribution.learn(&indices);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The number of values of each of five parameters, and the point at which the error is least.
    const COUNTS: [u64; 5] = [601, 601, 601, 601, 3];
    const OPTIMUM: [u64; 5] = [100, 480, 600, 0, 2];

    /// The squared distance from the optimum, with every parameter scaled to the same range.
    fn squared_error(point: &[u64]) -> u64 {
        let distance = |axis: usize| point[axis].abs_diff(OPTIMUM[axis]) * 601 / COUNTS[axis];
        (0..point.len()).map(|axis| distance(axis).pow(2)).sum()
    }

    #[test]
    fn the_centre_nears_the_minimum_of_a_noisy_quadratic_even_at_an_edge() {
        let mut noise = SplitMix::new(2);
        let mut proposer =
            Proposer::new(COUNTS.into_iter(), &[300, 300, 300, 300, 1], SplitMix::new(1));
        for _ in 0..40 {
            let mut points = proposer.propose();
            points.sort_by_cached_key(|point| squared_error(point) + noise.below(500));
            let best: Vec<&[u64]> = points.iter().take(5).map(Vec::as_slice).collect();
            proposer.learn(&best);
        }

        let centre = proposer.centre();
        for (axis, index) in centre.iter().enumerate() {
            assert!(index.abs_diff(OPTIMUM[axis]) <= COUNTS[axis] / 40, "{centre:?}");
        }
    }
}
