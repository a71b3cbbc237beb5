//! The difference between two rates whose trials come in pairs, in the same strata.
//!
//! The two trials of a pair may be correlated in any way, and only each side's totals are known.
//! So a variance is either taken between strata, where it includes whatever correlation there is,
//! or bounded by supposing that as many pairs disagree as the totals allow.

use super::unseen::unseen_distance;
use super::{critical_value, two_sided_tail};

/// Every variance is raised as if this many more pairs had disagreed. With few disagreements or
/// none, that keeps the test as cautious as a sign test, and gives the interval width.
const UNSEEN_PAIRS: f64 = 3.0;

/// Fewer sampled strata than this may all differ by the same amount by luck.
const FEW_STRATA: usize = 10;

/// From this many strata on, their variance is steady enough to compete with the bound.
const MANY_STRATA: usize = 30;

/// Below this a difference is rounding, left by a sum of fractions.
pub(crate) const ROUNDING: f64 = 1e-13;

/// The successes of some trials. An outcome that involves no chance is a single trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Proportion {
    pub successes: u64,
    pub trials: u64,
}

impl Proportion {
    pub fn rate(self) -> f64 {
        self.successes as f64 / self.trials as f64
    }

    /// Whether every trial had the same outcome.
    pub fn is_constant(self) -> bool {
        self.successes == 0 || self.successes == self.trials
    }

    /// The sum of the `parts`, if they have equally many trials, so that its rate is their mean.
    pub fn sum_if_even(mut parts: impl Iterator<Item = Proportion>) -> Option<Proportion> {
        let first = parts.next()?;
        parts.try_fold(first, |sum, part| {
            (part.trials == first.trials).then_some(Proportion {
                successes: sum.successes + part.successes,
                trials: sum.trials + part.trials,
            })
        })
    }
}

/// A rate over several strata whose own rates are not known.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pool {
    pub total: Proportion,
    /// The number of independent pieces: trials, or strata if those were sampled.
    pub pieces: u64,
    /// The sample size behind its interval; none if the rate is exact.
    pub effective_size: Option<f64>,
}

/// An estimate of one rate less another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contrast {
    pub difference: f64,
    /// None if the difference is exact.
    noise: Option<Noise>,
}

#[derive(Clone, Copy, Debug)]
struct Noise {
    /// On average, at least the variance of the difference.
    variance: f64,
    freedom: f64,
    /// How far one more disagreement would move the difference.
    grain: f64,
    /// Replaces the grain for a sample in which each side always had the same outcome. Nothing
    /// then gives a scale, so a missed stratum might disagree in every trial.
    grain_without_scale: Option<f64>,
}

impl Contrast {
    pub fn exact(difference: f64) -> Contrast {
        Contrast { difference, noise: None }
    }

    fn noisy(difference: f64, variance: f64, freedom: f64, grain: f64) -> Contrast {
        let noise = Noise { variance, freedom: freedom.max(1.0), grain, grain_without_scale: None };
        Contrast { difference, noise: Some(noise) }
    }

    fn without_scale(self, grain_without_scale: Option<f64>) -> Contrast {
        Contrast { noise: self.noise.map(|noise| Noise { grain_without_scale, ..noise }), ..self }
    }

    /// Random trials of every stratum of interest; one side may be free of chance.
    pub fn stratified(pairs: &[[Proportion; 2]]) -> Contrast {
        let (count, trials) = (pairs.len() as f64, trials_each(pairs));
        let (difference, between) = mean_and_its_variance(&differences(pairs));
        let grain = 1.0 / (count * trials);
        let paired = Contrast::noisy(difference, between, count - 1.0, grain);
        if trials == 1.0 {
            return paired;
        }
        let spreads = pairs.iter().map(|[a, b]| widest_spread(a.rate(), b.rate()));
        let bound = spreads.sum::<f64>() / (count * count * (trials - 1.0));
        // The variance between strata also holds their true differences, so it can be the larger.
        if pairs.len() >= MANY_STRATA && between < bound {
            return paired;
        }
        Contrast::noisy(difference, bound, count * (trials - 1.0), grain)
    }

    /// A random sample of strata. Each is one observation, however many trials it has.
    pub fn clustered(pairs: &[[Proportion; 2]]) -> Contrast {
        let (count, differences) = (pairs.len() as f64, differences(pairs));
        let (difference, variance) = mean_and_its_variance(&differences);
        let totals = [0, 1].map(|side| Proportion {
            successes: pairs.iter().map(|pair| pair[side].successes).sum(),
            trials: pairs.iter().map(|pair| pair[side].trials).sum(),
        });
        let chance = pairs.iter().flatten().map(|side| variance_of_rate(*side)).sum::<f64>();
        let unseen = unseen_step(variance * count - chance / count, totals);
        let one_trial = 1.0 / pairs[0][0].trials.min(pairs[0][1].trials) as f64;
        let step = usual_step(&differences, difference).max(unseen).max(one_trial);
        Contrast::noisy(difference, variance, count - 1.0, step / count)
            .without_scale(totals.into_iter().all(Proportion::is_constant).then_some(1.0 / count))
    }

    /// Two pools of the same strata.
    pub fn pooled(a: Pool, b: Pool) -> Contrast {
        let totals = [a.total, b.total];
        let [rate_a, rate_b] = totals.map(Proportion::rate);
        let difference = rate_a - rate_b;
        let Some(grain) = [a, b].into_iter().filter_map(Pool::grain).max_by(f64::total_cmp) else {
            return Contrast::exact(difference);
        };
        let pieces = a.pieces.max(b.pieces) as f64;
        if pieces == 1.0 {
            return Contrast::noisy(difference, difference * difference, 1.0, 1.0);
        }
        let error = |Pool { total, effective_size, .. }| {
            effective_size.map_or(0.0, |size| (spread(total) / size).sqrt())
        };
        // Two bounds that hold under any correlation.
        let opposed = (error(a) + error(b)) * (error(a) + error(b));
        let variance = opposed.min(widest_spread(rate_a, rate_b) / (pieces - 1.0));
        if pieces == a.total.trials.max(b.total.trials) as f64 {
            return Contrast::noisy(difference, variance, pieces - 1.0, grain);
        }
        // The pieces are sampled strata. How they differ is already in the effective sizes.
        let usual = if pieces < FEW_STRATA as f64 { difference.abs() } else { 0.0 };
        let grain = grain.max(usual.max(unseen_step(0.0, totals)) / pieces);
        Contrast::noisy(difference, variance, pieces - 1.0, grain)
            .without_scale(totals.into_iter().all(Proportion::is_constant).then_some(1.0 / pieces))
    }

    /// The plain mean of independent contrasts, with Satterthwaite's degrees of freedom.
    pub fn mean(parts: &[Contrast]) -> Contrast {
        let count = parts.len() as f64;
        let mean = parts.iter().map(|part| part.difference).sum::<f64>() / count;
        let difference = if mean.abs() < ROUNDING { 0.0 } else { mean };
        let noises = || parts.iter().filter_map(|part| part.noise);
        let Some(grain) = noises().map(|noise| noise.grain).max_by(f64::total_cmp) else {
            return Contrast::exact(difference);
        };
        let variance: f64 = noises().map(|noise| noise.variance).sum();
        let doubt: f64 = noises().map(|each| each.variance * each.variance / each.freedom).sum();
        let freedom = match doubt > 0.0 {
            true => variance * variance / doubt,
            false => noises().map(|noise| noise.freedom).sum(),
        };
        // One part that has a scale lends it to the rest, or they would hide any rare difference.
        let without_scale =
            noises().try_fold(0.0, |most, noise| Some(noise.grain_without_scale?.max(most)));
        Contrast::noisy(difference, variance / (count * count), freedom, grain / count)
            .without_scale(without_scale.map(|grain| grain / count))
    }

    /// The ends of the 95% interval.
    pub fn interval(self) -> [f64; 2] {
        let half = self.noise.map_or(0.0, |noise| critical_value(noise.freedom) * noise.error());
        [-half, half].map(|offset| (self.difference + offset).clamp(-1.0, 1.0))
    }

    /// The two-sided p-value of "the rates are equal", unless the difference is exact.
    pub fn p_value(self) -> Option<f64> {
        self.noise.map(|noise| two_sided_tail(self.difference / noise.error(), noise.freedom))
    }
}

impl Noise {
    fn error(self) -> f64 {
        let grain = self.grain_without_scale.unwrap_or(self.grain);
        (self.variance + UNSEEN_PAIRS * grain * grain).sqrt()
    }
}

impl Pool {
    /// How far one more success would move the rate, unless it is exact.
    fn grain(self) -> Option<f64> {
        let (size, trials) = (self.effective_size?, self.total.trials as f64);
        Some(1.0 / if self.total.is_constant() { trials } else { size.min(trials) })
    }
}

/// The usual size of a stratum's difference, among those that have one. Enough strata that all lie
/// nearer than that to their `mean` show that they are alike.
fn usual_step(differences: &[f64], mean: f64) -> f64 {
    let sum_of = |f: fn(f64) -> f64| differences.iter().copied().map(f).sum::<f64>();
    let usual = sum_of(|d| d * d) / sum_of(f64::abs).max(ROUNDING);
    let farthest = differences.iter().map(|d| (d - mean).abs()).fold(0.0, f64::max);
    if differences.len() < FEW_STRATA { usual } else { usual.min(farthest) }
}

/// The step at which [`UNSEEN_PAIRS`] strata add as much variance as one that the sample missed.
/// `excess` is the variance of the strata's differences beyond what chance explains.
fn unseen_step(excess: f64, totals: [Proportion; 2]) -> f64 {
    let spread = spread(totals[0]).max(spread(totals[1]));
    // A constant side hides how its strata differ, so suppose that they do by the other's rate.
    let least = if totals.into_iter().any(Proportion::is_constant) { spread * spread } else { 0.0 };
    unseen_distance(excess.max(least), spread) / UNSEEN_PAIRS.sqrt()
}

/// The variance of one trial.
fn spread(part: Proportion) -> f64 {
    part.rate() * (1.0 - part.rate())
}

/// An unbiased estimate, or 0 from a single trial.
fn variance_of_rate(part: Proportion) -> f64 {
    spread(part) / (part.trials - 1).max(1) as f64
}

fn trials_each(pairs: &[[Proportion; 2]]) -> f64 {
    pairs[0][0].trials.max(pairs[0][1].trials) as f64
}

fn differences(pairs: &[[Proportion; 2]]) -> Vec<f64> {
    pairs.iter().map(|[a, b]| a.rate() - b.rate()).collect()
}

/// A lone value gives its square, which is on average no less than its variance.
fn mean_and_its_variance(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let mean = if mean.abs() < ROUNDING { 0.0 } else { mean };
    if values.len() == 1 {
        return (mean, mean * mean);
    }
    let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
    (mean, squares / (count * (count - 1.0)))
}

/// The greatest variance of the difference within a pair, given the two rates: each disagreement
/// takes a success and a failure.
fn widest_spread(a: f64, b: f64) -> f64 {
    ((a + b).min(2.0 - a - b) - (a - b) * (a - b)).max(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(trials: u64, successes: &[[u64; 2]]) -> Vec<[Proportion; 2]> {
        successes
            .iter()
            .map(|pair| pair.map(|successes| Proportion { successes, trials }))
            .collect()
    }

    #[track_caller]
    fn assert_near(found: [f64; 2], expected: [f64; 2]) {
        assert!((0..2).all(|end| (found[end] - expected[end]).abs() < 1e-4), "{found:?}");
    }

    #[test]
    fn one_stratum_supposes_that_the_failures_never_coincide() {
        // 300 of 1,000 pairs can disagree: 0.1 ± 1.9623 √(0.29 / 999 + 3 / 1000²).
        let contrast = Contrast::stratified(&pairs(1000, &[[900, 800]]));
        assert_near(contrast.interval(), [0.0664, 0.1336]);
    }

    #[test]
    fn sampled_strata_get_a_paired_t_interval() {
        // Differences 0.1, 0.2 and 0.3: 0.2 ± 4.3027 √(0.01 / 3 + 3 (0.14 / 0.6 / 3)²).
        let contrast = Contrast::clustered(&pairs(100, &[[20, 10], [90, 70], [60, 30]]));
        assert_near(contrast.interval(), [-0.4306, 0.8306]);
    }

    #[test]
    fn rare_successes_are_told_from_none_although_another_board_has_none_at_all() {
        let rare = [[75, 0], [30, 0], [49, 0], [15, 0]].repeat(5);
        let [rare, none] = [rare, vec![[0, 0]; 20]].map(|it| pairs(1_000_000, &it));
        let [rare, none] = [rare, none].map(|pairs| Contrast::clustered(&pairs));
        for contrast in [rare, Contrast::mean(&[rare, none])] {
            let [low, high] = contrast.interval();
            assert!(0.0 < low && high < 1e-4, "{low} to {high}");
        }
        // Three more starts might have disagreed throughout: 2.0930 √3 / 20.
        assert_near(Contrast::mean(&[none]).interval(), [-0.1813, 0.1813]);
    }

    #[test]
    fn like_a_sign_test_it_needs_six_disagreements_that_all_go_one_way() {
        let p_value = |wins: usize| {
            let outcomes = [vec![[1, 0]; wins], vec![[1, 1]; 1000]].concat();
            Contrast::stratified(&pairs(1, &outcomes)).p_value().unwrap()
        };
        assert!(p_value(5) > 0.05 && p_value(6) < 0.05);
    }

    #[test]
    fn only_exact_parts_make_an_exact_mean() {
        let exact = [0.1, 0.2, -0.3].map(Contrast::exact);
        assert_eq!(Contrast::mean(&exact).interval(), [0.0, 0.0]);
        assert_eq!(Contrast::mean(&exact).p_value(), None);
        let flawless = Contrast::stratified(&pairs(50, &[[50, 50]]));
        assert!(Contrast::mean(&[Contrast::exact(0.0), flawless]).interval()[1] > 0.03);
    }
}
