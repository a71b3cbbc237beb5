//! Rows whose trials are not independent. The trials of one row may come from a few sampled strata,
//! and those of several rows may use the same random numbers.
//!
//! A *stratum* is a group of trials with a true rate of its own, and a *stream* is the random
//! numbers that a row used.

use std::collections::BTreeMap;

use super::Measurement;

/// A row of a fit.
#[derive(Clone, Copy, Debug)]
pub struct Observation {
    pub measurement: Measurement,
    /// The row's true variance, over the one that its measurement implies.
    pub inflation: f64,
    /// Rows with the same number here may err together, and are assumed to do so in whichever way
    /// is worst.
    pub stream: usize,
}

/// How the trials of a count were gathered in sampled strata.
#[derive(Clone, Copy, Debug)]
pub struct Clustering {
    /// The number of strata.
    pub strata: f64,
    /// The number of independent trials that they are worth, if the sample shows that.
    pub effective_trials: Option<f64>,
}

/// Scales counts from sampled strata down to the independent trials that they are worth.
/// `clusterings` has an entry for each of the `observations`.
///
/// A row's own effective number of trials depends on its luck, so weights taken from it would bias
/// the fit. Rows with equally many trials in a stratum therefore share one scale, and what is
/// particular to a row is kept as its `inflation`.
pub fn allow_for_clusters(observations: &mut [Observation], clusterings: &[Option<Clustering>]) {
    let mut groups: BTreeMap<u64, Vec<ClusteredCount>> = BTreeMap::new();
    for (row, (observation, clustering)) in observations.iter().zip(clusterings).enumerate() {
        if let Measurement::Count { successes, trials } = observation.measurement
            && let Some(Clustering { strata, effective_trials }) = *clustering
        {
            let inflation =
                effective_trials.map(|effective_trials| (trials / effective_trials).max(1.0));
            let trials_each = (trials / strata).ceil() as u64;
            groups.entry(trials_each).or_default().push(ClusteredCount {
                row,
                successes,
                trials,
                inflation,
            });
        }
    }
    for (trials_each, counts) in groups {
        let known_inflations: Vec<_> = counts.iter().filter_map(|count| count.inflation).collect();
        // At worst, all the trials of a stratum end alike.
        let shared_inflation = match known_inflations.len() {
            0 => trials_each as f64,
            count => known_inflations.iter().sum::<f64>() / count as f64,
        };
        for ClusteredCount { row, successes, trials, inflation } in counts {
            let observation = &mut observations[row];
            observation.measurement = Measurement::Count {
                successes: successes / shared_inflation,
                trials: trials / shared_inflation,
            };
            observation.inflation = inflation.map_or(1.0, |inflation| inflation / shared_inflation);
        }
    }
}

/// A row that is a count from sampled strata.
struct ClusteredCount {
    row: usize,
    successes: f64,
    trials: f64,
    /// The row's trials over what they are worth, if the sample shows that.
    inflation: Option<f64>,
}
