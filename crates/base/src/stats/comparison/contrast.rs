//! The difference between two rates whose trials come in pairs, in the same strata.
//!
//! The two trials of a pair may be correlated in any way, and only each side's totals are known.
//! So a variance is either taken between strata, where it includes whatever correlation there is,
//! or bounded by supposing that as many pairs disagree as the totals allow.
//!
//! A *stratum* is a group of trials with a true rate of its own. The two rates are the two *sides*,
//! and an array of two has a value for each side. A pair *disagrees* if just one of its trials
//! succeeds. The *grain* is how far one more disagreement would move the difference.

use crate::stats::rate::unseen::Scatter;
use crate::stats::{Confidence, Proportion, critical_value, two_sided_tail};

/// Every variance is raised as if this many more pairs had disagreed. With few disagreements or
/// none, that keeps the test as cautious as a sign test, and gives the interval width.
const UNSEEN_PAIRS: f64 = 3.0;

/// Fewer sampled strata than this may all differ by the same amount by luck.
const FEW_STRATA: f64 = 10.0;

/// Sampled strata look alike if they vary by less than this many times what chance explains.
const ALIKE_VARIANCE_RATIO: f64 = 3.0;

/// From this many strata on, their variance is steady enough to compete with the bound.
const MANY_STRATA: usize = 30;

/// Below this a difference is rounding, left by a sum of fractions.
pub const ROUNDING: f64 = 1e-13;

/// A rate over several strata whose own rates are not known.
#[derive(Clone, Copy, Debug)]
pub struct Pool {
    pub total: Proportion,
    /// The number of independent observations: its trials, or its strata if those were sampled.
    pub pieces: u64,
    /// The number of independent trials that would give so wide an interval. An exact rate has
    /// none.
    pub effective_size: Option<f64>,
}

/// An estimate of one rate less another.
#[derive(Clone, Copy, Debug)]
pub struct Contrast {
    pub difference: f64,
    /// The uncertainty of the difference, or `None` if it is exact.
    noise: Option<ContrastNoise>,
}

/// How uncertain a difference is.
#[derive(Clone, Copy, Debug)]
struct ContrastNoise {
    /// On average, at least the variance of the difference.
    variance: f64,
    /// The degrees of freedom of that variance.
    freedom: f64,
    /// How far one more disagreement would move the difference.
    grain: f64,
    /// The grain to use instead if one side of a sample always had the same outcome. Nothing then
    /// shows how its strata differ, so a missed stratum might disagree in every trial.
    worst_grain: Option<f64>,
}

impl Contrast {
    /// A difference that involves no chance.
    pub fn exact(difference: f64) -> Contrast {
        Contrast { difference, noise: None }
    }

    fn noisy(difference: f64, variance: f64, freedom: f64, grain: f64) -> Contrast {
        let noise = ContrastNoise { variance, freedom: freedom.max(1.0), grain, worst_grain: None };
        Contrast { difference, noise: Some(noise) }
    }

    /// Allows for a sample of so many `strata` in which one of the `totals` has only one outcome.
    fn allowing_for_constant_side(mut self, totals: [Proportion; 2], strata: f64) -> Contrast {
        if let Some(noise) = &mut self.noise
            && totals.into_iter().any(Proportion::is_constant)
        {
            noise.worst_grain = Some(1.0 / strata);
        }
        self
    }

    /// The contrast from trials of every stratum of interest, given the counts of both sides in
    /// each. A side whose outcomes are not random has one trial in each stratum.
    pub fn stratified(pairs: &[[Proportion; 2]], are_random: [bool; 2]) -> Contrast {
        let random_sides = [0, 1].into_iter().filter(|&side| are_random[side]);
        let fewest = random_sides.map(|side| pairs[0][side].trials).min().unwrap_or(1);
        let count = pairs.len() as f64;
        let trials = fewest as f64;
        let (difference, between) = mean_and_its_variance(&differences(pairs));
        let grain = 1.0 / (count * trials);
        let paired = Contrast::noisy(difference, between, count - 1.0, grain);
        if trials == 1.0 {
            return paired;
        }

        // The variance if, in each stratum, as many pairs disagreed as its counts allow.
        let spreads = pairs.iter().map(|[a, b]| widest_spread(a.rate(), b.rate()));
        let bound = spreads.sum::<f64>() / (count * count * (trials_each(pairs) - 1.0))
            + pairs.iter().copied().map(unpaired_variance).sum::<f64>() / (count * count);
        // The variance between strata also holds their true differences, so it can be the larger.
        if pairs.len() >= MANY_STRATA && between < bound {
            return paired;
        }
        Contrast::noisy(difference, bound, count * (trials - 1.0), grain)
    }

    /// The contrast from a random sample of strata. Each stratum is one observation, however many
    /// trials it has.
    pub fn clustered(pairs: &[[Proportion; 2]]) -> Contrast {
        let count = pairs.len() as f64;
        let differences = differences(pairs);
        let (difference, variance) = mean_and_its_variance(&differences);
        let totals = [0, 1].map(|side| Proportion {
            successes: pairs.iter().map(|pair| pair[side].successes).sum(),
            trials: pairs.iter().map(|pair| pair[side].trials).sum(),
        });

        let chance = pairs.iter().flatten().map(|side| side.variance_of_rate()).sum::<f64>();
        let spread = totals[0].spread().max(totals[1].spread());
        let scatter =
            Scatter { strata: count, between: variance * count, by_chance: chance / count, spread };

        // One more disagreeing stratum is supposed to differ by the largest of three steps. At the
        // first, the unseen pairs add as much variance as one stratum at the distance of a missed
        // one.
        let unseen_step = scatter.far_unseen_distance() / UNSEEN_PAIRS.sqrt();
        let one_trial = 1.0 / pairs[0][0].trials.min(pairs[0][1].trials) as f64;
        let mut typical_step = typical_size(&differences);
        if look_alike(count, totals, variance * count * count, chance) {
            // Without this limit, the interval would stay wide however many trials there were.
            let deviations = differences.iter().map(|each| (each - difference).abs());
            typical_step = typical_step.min(deviations.fold(0.0, f64::max));
        }
        let step = typical_step.max(unseen_step).max(one_trial);
        Contrast::noisy(difference, variance, count - 1.0, step / count)
            .allowing_for_constant_side(totals, count)
    }

    /// The contrast of two rates over the same strata, when only their totals are known.
    pub fn pooled(a: Pool, b: Pool) -> Contrast {
        let totals = [a.total, b.total];
        let difference = a.total.rate() - b.total.rate();
        let Some(grain) = [a, b].into_iter().filter_map(Pool::grain).max_by(f64::total_cmp) else {
            return Contrast::exact(difference);
        };
        let pieces = a.pieces.max(b.pieces) as f64;
        if pieces == 1.0 {
            return Contrast::noisy(difference, difference * difference, 1.0, 1.0);
        }

        // Two bounds on the variance hold under any correlation: that the errors are opposed, and
        // that as many pairs disagree as the totals allow.
        let opposed_variance = (a.error() + b.error()) * (a.error() + b.error());
        let widest_variance = widest_spread(a.total.rate(), b.total.rate()) / (pieces - 1.0);

        let are_pieces_trials = pieces == a.total.trials.max(b.total.trials) as f64;
        if are_pieces_trials {
            let are_both_random = a.effective_size.is_some() && b.effective_size.is_some();
            let unpaired = if are_both_random { unpaired_variance(totals) } else { 0.0 };
            let fewest = if are_both_random { a.pieces.min(b.pieces) as f64 } else { pieces };
            let variance = opposed_variance.min(widest_variance + unpaired);
            return Contrast::noisy(difference, variance, fewest - 1.0, grain);
        }

        // The pieces are sampled strata. How they differ is already in the effective sizes.
        let is_alike = |pool: Pool| {
            let by_chance = pool.total.spread() / pool.total.trials as f64;
            look_alike(pieces, totals, pool.error() * pool.error(), by_chance)
        };
        let typical_step = if is_alike(a) && is_alike(b) { 0.0 } else { difference.abs() };
        let grain = grain.max(typical_step / pieces);
        Contrast::noisy(difference, opposed_variance.min(widest_variance), pieces - 1.0, grain)
            .allowing_for_constant_side(totals, pieces)
    }

    /// This many times the difference, which gives it that weight in a [mean](Contrast::mean).
    #[must_use]
    pub fn scaled(self, factor: f64) -> Contrast {
        let noise = self.noise.map(|noise| ContrastNoise {
            variance: noise.variance * factor * factor,
            freedom: noise.freedom,
            grain: noise.grain * factor,
            worst_grain: noise.worst_grain.map(|grain| grain * factor),
        });
        Contrast { difference: self.difference * factor, noise }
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
        let variance_of_variance: f64 =
            noises().map(|each| each.variance * each.variance / each.freedom).sum();
        let freedom = if variance_of_variance > 0.0 {
            variance * variance / variance_of_variance
        } else {
            noises().map(|noise| noise.freedom).sum()
        };

        // The worst grain applies only if every part has one. Otherwise the parts without a success
        // or without a failure would hide any rare difference in the others.
        let worst_grain = noises().try_fold(0.0, |most, noise| Some(noise.worst_grain?.max(most)));
        let noise = ContrastNoise {
            variance: variance / (count * count),
            freedom: freedom.max(1.0),
            grain: grain / count,
            worst_grain: worst_grain.map(|grain| grain / count),
        };
        Contrast { difference, noise: Some(noise) }
    }

    /// The low and the high end of the difference's interval.
    pub fn interval(self, confidence: Confidence) -> [f64; 2] {
        let half_width = match self.noise {
            Some(noise) => critical_value(noise.freedom, confidence) * noise.error(),
            None => 0.0,
        };
        let low = self.difference - half_width;
        let high = self.difference + half_width;
        [low.clamp(-1.0, 1.0), high.clamp(-1.0, 1.0)]
    }

    /// The two-sided p-value of "the rates are equal", or `None` if the difference is exact.
    pub fn p_value(self) -> Option<f64> {
        self.noise.map(|noise| two_sided_tail(self.difference / noise.error(), noise.freedom))
    }
}

impl ContrastNoise {
    /// The standard error of the difference, with the allowance for unseen pairs.
    fn error(self) -> f64 {
        let grain = self.worst_grain.unwrap_or(self.grain);
        (self.variance + UNSEEN_PAIRS * grain * grain).sqrt()
    }
}

impl Pool {
    /// The standard error of the rate, which is 0 if it is exact.
    fn error(self) -> f64 {
        self.effective_size.map_or(0.0, |size| (self.total.spread() / size).sqrt())
    }
    /// How far one more success would move the rate, or `None` if the rate is exact.
    fn grain(self) -> Option<f64> {
        let size = self.effective_size?;
        let trials = self.total.trials as f64;
        Some(1.0 / if self.total.is_constant() { trials } else { size.min(trials) })
    }
}

/// The typical size of a stratum's difference, among those that have one.
fn typical_size(differences: &[f64]) -> f64 {
    let squares: f64 = differences.iter().map(|each| each * each).sum();
    let sizes: f64 = differences.iter().map(|each| each.abs()).sum();
    squares / sizes.max(ROUNDING)
}

/// Whether a sample of `count` strata is evidence that they are alike, given a `variance` that was
/// measured between them and what it would be `by_chance` alone. A constant side is no evidence.
fn look_alike(count: f64, totals: [Proportion; 2], variance: f64, by_chance: f64) -> bool {
    count >= FEW_STRATA
        && !totals.into_iter().any(Proportion::is_constant)
        && variance < ALIKE_VARIANCE_RATIO * by_chance
}

/// The trials in a stratum of the side that has more.
fn trials_each(pairs: &[[Proportion; 2]]) -> f64 {
    pairs[0][0].trials.max(pairs[0][1].trials) as f64
}

/// What the variance of a difference gains because one side stopped after fewer trials.
fn unpaired_variance(sides: [Proportion; 2]) -> f64 {
    let [a, b] = sides;
    let (fewer, more) = if a.trials < b.trials { (a, b) } else { (b, a) };
    fewer.variance_of_rate() * (1.0 - fewer.trials as f64 / more.trials as f64)
}

/// For each stratum, the first side's rate less the second's.
fn differences(pairs: &[[Proportion; 2]]) -> Vec<f64> {
    pairs.iter().map(|[a, b]| a.rate() - b.rate()).collect()
}

/// The mean of some values, and the variance of that mean. For a lone value that is its square,
/// which is on average no less than its variance.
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
    fn assert_near(actual: [f64; 2], expected: [f64; 2]) {
        assert!((0..2).all(|end| (actual[end] - expected[end]).abs() < 1e-4), "{actual:?}");
    }

    #[test]
    fn one_stratum_supposes_that_the_failures_never_coincide() {
        // 300 of 1,000 pairs can disagree: 0.1 ± 1.9623 √(0.29 / 999 + 3 / 1000²).
        let contrast = Contrast::stratified(&pairs(1000, &[[900, 800]]), [true; 2]);
        assert_near(contrast.interval(Confidence::USUAL), [0.0664, 0.1336]);
    }

    #[test]
    fn sampled_strata_get_a_paired_t_interval() {
        // Differences 0.1, 0.2 and 0.3. Chance explains a variance of 0.003367, so a missed stratum
        // is 4 √0.008316 + 3 × 0.008316 / 0.2456 = 0.4664 away: 0.2 ± 4.3027 √(0.01 / 3 + (0.4664 /
        // 3)²).
        let contrast = Contrast::clustered(&pairs(100, &[[20, 10], [90, 70], [60, 30]]));
        assert_near(contrast.interval(Confidence::USUAL), [-0.5135, 0.9135]);
    }

    #[test]
    fn a_part_without_a_success_does_not_hide_a_rare_difference_in_another() {
        let rare = [[75, 7], [30, 2], [49, 6], [15, 1]].repeat(5);
        let rare = Contrast::clustered(&pairs(1_000_000, &rare));
        let none = Contrast::clustered(&pairs(1_000_000, &[[0, 0]; 20]));
        let [low, high] = Contrast::mean(&[rare, none]).interval(Confidence::USUAL);
        assert!(0.0 < low && high < 1e-4, "{low} to {high}");
        // Three more strata might have disagreed throughout: 2.0930 √3 / 20.
        assert_near(Contrast::mean(&[none]).interval(Confidence::USUAL), [-0.1813, 0.1813]);
    }

    /// The flawless side may always fail in a ninth of all the strata, and so be the worse.
    #[test]
    fn a_flawless_sample_of_ten_does_not_beat_a_rate_of_97_percent() {
        let contrast = Contrast::clustered(&pairs(1000, &[[1000, 965], [1000, 975]].repeat(5)));
        assert!(contrast.interval(Confidence::USUAL)[0] < 8.0 / 9.0 - 0.97);
    }

    #[test]
    fn like_a_sign_test_it_needs_six_disagreements_that_all_go_one_way() {
        let p_value = |wins: usize| {
            let outcomes = [vec![[1, 0]; wins], vec![[1, 1]; 1000]].concat();
            Contrast::stratified(&pairs(1, &outcomes), [true; 2]).p_value().unwrap()
        };
        assert!(p_value(5) > 0.05 && p_value(6) < 0.05);
    }

    #[test]
    fn only_exact_parts_make_an_exact_mean() {
        let exact = [0.1, 0.2, -0.3].map(Contrast::exact);
        assert_eq!(Contrast::mean(&exact).interval(Confidence::USUAL), [0.0, 0.0]);
        assert_eq!(Contrast::mean(&exact).p_value(), None);
        let flawless = Contrast::stratified(&pairs(50, &[[50, 50]]), [true; 2]);
        assert!(
            Contrast::mean(&[Contrast::exact(0.0), flawless]).interval(Confidence::USUAL)[1] > 0.03
        );
    }
}
