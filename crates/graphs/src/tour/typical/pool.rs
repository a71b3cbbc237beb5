//! Some independent repeats together, and whether their populations were large enough.
//!
//! A population has *collapsed* if its survivors descend from a few of its first members. The estimates
//! of such repeats are nearly always too low, and may agree well with each other, so their scatter does
//! not show it. Their *kinship* does.

use serde::{Deserialize, Serialize};

/// Above this kinship, the estimates begin to have a long tail that a few dozen repeats can miss.
pub(super) const MOST_KINSHIP: f64 = 0.1;

/// The relative variance of sound repeats is about their kinship. Much more is a long tail at work.
const MOST_VARIANCE: f64 = 3.0 * MOST_KINSHIP;

/// What a repeat has found, if some of its members survived.
// Journals hold this type: a change to its fields needs a new key for the units that store it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct CountRepeat {
    /// The natural logarithm of its estimate of the number of undirected tours.
    pub log_count: f64,
    /// The chance that two of its survivors, drawn by weight, descend from the same first member.
    pub kinship: f64,
    /// The mean turns and the mean crossings of its tours, if the board is flat.
    pub mean_measures: Option<[f64; 2]>,
}

pub struct PooledRepeats {
    /// The natural logarithm of the mean estimate.
    pub log_mean: f64,
    /// Each repeat's estimate, as a multiple of the mean.
    pub estimates: Vec<f64>,
    /// The mean kinship, weighted by the estimates.
    pub kinship: f64,
}

impl PooledRepeats {
    /// Pools two `repeats` or more. Gives `None` if they have all died.
    pub fn of(repeats: &[Option<CountRepeat>]) -> Option<PooledRepeats> {
        let survived = || repeats.iter().flatten();
        let greatest = survived().map(|repeat| repeat.log_count).reduce(f64::max)?;
        let sum: f64 = survived().map(|repeat| libm::exp(repeat.log_count - greatest)).sum();
        let log_mean = greatest + libm::log(sum / repeats.len() as f64);

        let estimate = |repeat: &CountRepeat| libm::exp(repeat.log_count - log_mean);
        let kinships: f64 = survived().map(|repeat| estimate(repeat) * repeat.kinship).sum();
        Some(PooledRepeats {
            log_mean,
            estimates: repeats.iter().map(|repeat| repeat.as_ref().map_or(0.0, estimate)).collect(),
            kinship: kinships / repeats.len() as f64,
        })
    }

    pub fn has_collapsed(&self) -> bool {
        let squares: f64 =
            self.estimates.iter().map(|estimate| (estimate - 1.0) * (estimate - 1.0)).sum();
        self.kinship > MOST_KINSHIP || squares / (self.estimates.len() - 1) as f64 > MOST_VARIANCE
    }
}
