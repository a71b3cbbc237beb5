//! An allowance for the strata that a sample has missed.
//!
//! Rare successes or failures tend to gather in a few strata. A sample that misses those has both
//! too low a count and too low a variance, so the plain t interval often misses.
//!
//! A *stratum* is a group of trials with a true rate of its own.

// These three weights were chosen by simulation from the measured rates of real strata. With less,
// a sample of ten too often leaves no room for the bad strata that it missed. With more, intervals
// pass twice the width that they need.

/// A missed stratum is supposed to lie this many standard deviations of the strata away.
const DEVIATIONS: f64 = 2.0;

/// The same, on the side that has more of the rarer outcome.
const DEVIATIONS_OF_RARER_OUTCOME: f64 = 4.0;

/// The weight of a further term, which matters when the strata differ by as much as their rate.
const SKEW: f64 = 3.0;

/// A sample of so many strata misses a given fifth of the population about one time in ten.
const FEW_STRATA: f64 = 10.0;

/// How much the sampled strata differ.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scatter {
    /// The number of strata in the sample.
    pub strata: f64,
    /// The variance between their measured rates.
    pub between: f64,
    /// What that would be if all had the same true rate.
    pub by_chance: f64,
    /// p(1 - p) at their mean rate p.
    pub spread: f64,
}

impl Scatter {
    /// How far from the others a missed stratum is supposed to be. It shrinks with the rate, is 0
    /// for strata that look alike, and grows quickly once they differ by as much as the rate
    /// itself.
    pub fn unseen_distance(self) -> f64 {
        self.distance(self.between - self.by_chance, DEVIATIONS)
    }

    /// How far off a missed stratum is supposed to be if it has more of the rarer outcome, which
    /// can be much further. A few strata cannot show that their scatter is all chance, so only half
    /// of what chance explains is taken from it.
    ///
    /// The extra distance fades in a large sample, which seldom misses a whole region. It also
    /// fades below one event a stratum, where the small count already makes an interval wide.
    pub fn far_unseen_distance(self) -> f64 {
        let events_each = self.spread * self.spread / self.by_chance;
        let weight = (events_each.min(1.0) * (FEW_STRATA / self.strata).min(1.0)).powi(2);
        let excess = self.between - self.by_chance * (1.0 - weight / 2.0);
        self.distance(excess, DEVIATIONS + weight * (DEVIATIONS_OF_RARER_OUTCOME - DEVIATIONS))
    }

    /// The distance for an `excess` of variance over what chance explains. It is never more than
    /// the standard deviation of one trial.
    fn distance(self, excess: f64, deviations: f64) -> f64 {
        if excess <= 0.0 || self.spread == 0.0 {
            return 0.0;
        }
        (deviations * excess.sqrt() + SKEW * excess / self.spread).min(self.spread.sqrt())
    }
}
