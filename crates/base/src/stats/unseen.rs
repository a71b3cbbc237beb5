//! An allowance for the strata that a sample has missed.
//!
//! Rare successes or failures tend to gather in a few strata. A sample that misses those has both
//! too low a count and too low a variance, so the plain t interval often misses.

/// The weights in the distance of a missed stratum were chosen by simulation, from the rates of each
/// start of real boards. With less, ten starts of 20x20 too often leave no room for the bad ones in
/// its middle; with more, intervals pass twice the width that they need.
const DEVIATIONS: f64 = 2.0;
const DEVIATIONS_OF_RARER_OUTCOME: f64 = 4.0;
const SKEW: f64 = 3.0;

/// So many strata miss a fifth of the whole in one sample out of ten.
const FEW_STRATA: f64 = 10.0;

/// How much the sampled strata differ.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scatter {
    pub strata: f64,
    /// The variance between their measured rates.
    pub between: f64,
    /// What that would be if all had the same true rate.
    pub by_chance: f64,
    /// p(1 - p) at their mean rate p.
    pub spread: f64,
}

impl Scatter {
    /// How far from the others a missed stratum is supposed to be. It shrinks with the rate, is 0 for
    /// strata that look alike, and grows quickly once they differ by as much as the rate itself.
    pub fn unseen_distance(self) -> f64 {
        self.distance(self.between - self.by_chance, DEVIATIONS)
    }

    /// The same for a stratum that has more of the rarer outcome, which can be much further off. A few
    /// strata cannot show that their scatter is all chance, so only half of chance is taken from it.
    ///
    /// This fades in a large sample, which seldom misses a whole region, and below one event a stratum,
    /// where the small count already makes an interval wide.
    pub fn far_unseen_distance(self) -> f64 {
        let events_each = self.spread * self.spread / self.by_chance;
        let weight = (events_each.min(1.0) * (FEW_STRATA / self.strata).min(1.0)).powi(2);
        let excess = self.between - self.by_chance * (1.0 - weight / 2.0);
        self.distance(excess, DEVIATIONS + weight * (DEVIATIONS_OF_RARER_OUTCOME - DEVIATIONS))
    }

    /// It never passes the standard deviation of one trial.
    fn distance(self, excess: f64, deviations: f64) -> f64 {
        if excess <= 0.0 || self.spread == 0.0 {
            return 0.0;
        }
        (deviations * excess.sqrt() + SKEW * excess / self.spread).min(self.spread.sqrt())
    }
}
