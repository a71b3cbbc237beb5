//! Replacing the dropped copies by duplicates of those that are left.
//!
//! A *copy* is one of the walks that [splitting](super) makes side by side, and its *weight* is the
//! share of all walks that it stands for. Each has a *slot* in an array of fixed length.

use std::iter::repeat_n;

use super::WalkCopy;

/// A walk whose unvisited squares have more edges among them has a smoother border, and is less
/// likely to cut some off later. This is how much such copies are favoured: the logarithm of the
/// factor for one standard deviation. On 400x400, 0 and 1 both gave more variance.
const FAVOUR: f64 = 0.6;

/// Gives every slot to a living copy, by systematic resampling from an `offset` below 1. A copy
/// that expects k slots gets k rounded up or down, each with its weight over k.
pub(super) fn resample(copies: &mut [WalkCopy<'_>], offset: f64) {
    let shares = shares(copies);
    let slots_per_share = copies.len() as f64 / shares.iter().sum::<f64>();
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
            copies.len()
        } else {
            (expected_so_far as usize).clamp(given_so_far, copies.len())
        };
        let given = given_after - given_so_far;
        if given == 0 {
            vacant.push(slot);
        } else {
            copies[slot].weight /= expected;
            to_duplicate.extend(repeat_n(slot, given - 1));
        }
        given_so_far = given_after;
    }

    for (to, from) in vacant.into_iter().zip(to_duplicate) {
        let [to, from] = copies.get_disjoint_mut([to, from]).expect("a vacant slot has no copies");
        to.path.copy_from(&from.path);
        to.weight = from.weight;
        to.edges_lost = from.edges_lost;
    }
}

/// For each copy, a number to which its expected number of slots is proportional. Any choice that
/// is above 0 for the living leaves the estimate unbiased; a good one lowers its variance.
fn shares(copies: &[WalkCopy<'_>]) -> Vec<f64> {
    let losses = || copies.iter().filter(|copy| copy.is_alive()).map(|copy| copy.edges_lost as f64);
    let alive = losses().count() as f64;
    let mean_loss = losses().sum::<f64>() / alive;
    let variance =
        losses().map(|loss| (loss - mean_loss) * (loss - mean_loss)).sum::<f64>() / alive;
    let mean_weight = copies.iter().map(|copy| copy.weight).sum::<f64>() / copies.len() as f64;

    // The mean weight is the share of all walks that are still alive. While few have been lost,
    // choosing among them would only add noise.
    let slope = FAVOUR * (1.0 - mean_weight).max(0.0) / (variance.sqrt() + 1.0);
    let share = |copy: &WalkCopy<'_>| {
        if copy.is_alive() {
            copy.weight / mean_weight * libm::exp(slope * (mean_loss - copy.edges_lost as f64))
        } else {
            0.0
        }
    };
    copies.iter().map(share).collect()
}
