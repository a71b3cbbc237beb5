//! Replacing the dropped copies by duplicates of those that are left.
//!
//! A *copy* is one of the walks that [splitting](super) makes side by side, and its *weight* is the
//! share of all walks that it stands for. Each has a *slot* in an array of fixed length.

use std::iter::repeat_n;

use super::CopyReport;

// A walk whose unvisited squares have more edges among them is less likely to cut some off later.
// Such copies are *favoured* with more slots. Each constant here is the logarithm of a factor.

/// More edges mean a smoother border, which matters for the next few stages. This is the favour for
/// one standard deviation of edges.
const FAVOUR_PER_DEVIATION: f64 = 0.6;

/// On a large board they also mean a rounder region, which matters to the end: a long thin one is
/// all but sure to be cut. The favour for one edge is this, times the loss of the whole walk (the
/// logarithm of 1 over its chance), over the square root of the graph's edges, which goes by the
/// border's length. With Warnsdorff's rule on 800x800, 0.2 and 0.55 both gave more variance.
const FAVOUR_PER_LOSS: f64 = 0.35;

/// A greater loss than would ask for this much is not one of shape, as with random moves.
const MOST_FAVOUR_PER_EDGE: f64 = 0.008;

/// How far the copies have got.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    /// The share of their moves that they have made.
    pub share_made: f64,
    /// About the number of the graph's edges.
    pub all_edges: f64,
}

/// Gives every slot to a living copy, by systematic resampling from an `offset` below 1. A copy
/// that expects k slots gets k rounded up or down, each with its weight over k. This sets the
/// `weights`, and gives the pairs of slots from and to which copies must be duplicated.
pub(super) fn resample(
    weights: &mut [f64],
    reports: &[CopyReport],
    offset: f64,
    progress: Progress,
) -> Vec<(usize, usize)> {
    let shares = shares(weights, reports, progress);
    let slots_per_share = weights.len() as f64 / shares.iter().sum::<f64>();
    let last_alive = shares.iter().rposition(|&share| share > 0.0);

    let mut expected_so_far = offset;
    let mut given_so_far = 0;
    // `vacant` lists the copies that get no slot. `to_duplicate` lists each other copy once for
    // every slot that it gets beyond its own.
    let mut vacant = Vec::new();
    let mut to_duplicate = Vec::new();
    for (slot, share) in shares.iter().enumerate() {
        let expected = share * slots_per_share;
        expected_so_far += expected;
        // Rounding must not leave a slot empty, or make one too many.
        let given_after = if Some(slot) == last_alive {
            weights.len()
        } else {
            (expected_so_far as usize).clamp(given_so_far, weights.len())
        };
        let given = given_after - given_so_far;
        if given == 0 {
            vacant.push(slot);
        } else {
            weights[slot] /= expected;
            to_duplicate.extend(repeat_n(slot, given - 1));
        }
        given_so_far = given_after;
    }

    let duplications: Vec<(usize, usize)> = to_duplicate.into_iter().zip(vacant).collect();
    for &(from, to) in &duplications {
        weights[to] = weights[from];
    }
    duplications
}

/// For each copy, a number to which its expected number of slots is proportional. Any choice that
/// is above 0 for the living leaves the estimate unbiased; a good one lowers its variance.
fn shares(weights: &[f64], reports: &[CopyReport], progress: Progress) -> Vec<f64> {
    let edges = || reports.iter().filter_map(|report| report.edges).map(|edges| edges as f64);
    let alive = edges().count() as f64;
    let mean_edges = edges().sum::<f64>() / alive;
    let variance =
        edges().map(|edges| (edges - mean_edges) * (edges - mean_edges)).sum::<f64>() / alive;
    // Counting from the most keeps every factor from overflowing.
    let most_edges = edges().fold(0.0, f64::max);
    let mean_weight = weights.iter().sum::<f64>() / weights.len() as f64;

    // The mean weight is the share of all walks that are still alive. While few have been lost,
    // choosing among them would only add noise.
    let for_border = FAVOUR_PER_DEVIATION * (1.0 - mean_weight).max(0.0) / (variance.sqrt() + 1.0);
    let whole_loss = -libm::log(mean_weight) / progress.share_made;
    let for_shape = FAVOUR_PER_LOSS * whole_loss / progress.all_edges.sqrt();
    let slope = for_border.max(for_shape.min(MOST_FAVOUR_PER_EDGE));
    let share = |(weight, report): (&f64, &CopyReport)| match report.edges {
        Some(edges) => weight / mean_weight * libm::exp(slope * (edges as f64 - most_edges)),
        None => 0.0,
    };
    weights.iter().zip(reports).map(share).collect()
}
