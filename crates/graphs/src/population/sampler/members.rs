//! A weighted population of partial tours, and drawing it again from itself.

use crate::population::schedule::Slot;

/// Sums are kept in this many parts, so that the processor can add several numbers at once.
const PARTS: usize = 8;

pub(super) struct Members {
    /// The row of each member in turn.
    pub rows: Vec<Slot>,
    pub weights: Vec<f64>,
    /// Each member's node in the last generation of the history.
    nodes: Vec<u32>,
    /// The first member that each descends from.
    founders: Vec<u32>,
}

impl Members {
    /// This many members with the same `row`.
    pub fn new(row: &[Slot], size: usize) -> Members {
        Members {
            rows: row.repeat(size),
            weights: vec![1.0; size],
            nodes: vec![0; size],
            founders: (0..size as u32).collect(),
        }
    }

    /// Gives the members' nodes as the parents of a new generation, which has a node for each member.
    pub fn take_nodes(&mut self) -> Vec<u32> {
        std::mem::replace(&mut self.nodes, (0..self.weights.len() as u32).collect())
    }

    pub fn mean_weight(&self) -> f64 {
        mean_of(&self.weights, |weight| weight)
    }

    /// Divides the weights by their `mean`, and gives their variance after that.
    pub fn divide_weights(&mut self, mean: f64) -> f64 {
        let factor = mean.recip();
        for weight in &mut self.weights {
            *weight *= factor;
        }
        mean_of(&self.weights, |weight| weight * weight) - 1.0
    }

    /// Replaces the members by copies in proportion to their weights, whose mean must be 1. A member
    /// that is drawn stays where it is, so only its further copies are written.
    pub fn resample(&mut self, offset: f64) {
        let size = self.weights.len();
        let drawn = draw_by_weight(&self.weights, size, offset);

        // These loops have no branch, since what is drawn cannot be foreseen.
        let mut is_drawn = vec![false; size];
        let mut to_copy = vec![0; size];
        let mut copy_count = 0;
        for &member in &drawn {
            to_copy[copy_count] = member;
            copy_count += usize::from(std::mem::replace(&mut is_drawn[member as usize], true));
        }
        let mut vacancies = vec![0; size];
        let mut vacancy_count = 0;
        for (place, &is_drawn) in (0u32..).zip(&is_drawn) {
            vacancies[vacancy_count] = place;
            vacancy_count += usize::from(!is_drawn);
        }

        let row_length = self.rows.len() / size;
        for (&member, &place) in to_copy[..copy_count].iter().zip(&vacancies) {
            let member = member as usize;
            let place = place as usize;
            self.rows
                .copy_within(member * row_length..(member + 1) * row_length, place * row_length);
            self.nodes[place] = self.nodes[member];
            self.founders[place] = self.founders[member];
        }
        self.weights.fill(1.0);
    }

    /// The chance that two members, drawn by weight, have the same founder. The mean weight must be 1.
    pub fn kinship(&self) -> f64 {
        let size = self.weights.len();
        let mut shares = vec![0.0; size];
        for (&founder, weight) in self.founders.iter().zip(&self.weights) {
            shares[founder as usize] += weight / size as f64;
        }
        shares.iter().map(|share| share * share).sum()
    }
}

fn mean_of(weights: &[f64], function: impl Fn(f64) -> f64) -> f64 {
    let (chunks, rest) = weights.as_chunks::<PARTS>();
    let mut sums = [0.0; PARTS];
    for chunk in chunks {
        for (sum, &weight) in sums.iter_mut().zip(chunk) {
            *sum += function(weight);
        }
    }
    let of_rest: f64 = rest.iter().map(|&weight| function(weight)).sum();
    (sums.iter().sum::<f64>() + of_rest) / weights.len() as f64
}

/// Draws `count` members by their `weights`, whose mean is 1, and gives them in ascending order.
///
/// The draws are evenly spaced along the running total of the weights, from an `offset` below 1. That
/// is systematic resampling, which adds less noise than independent draws.
pub(super) fn draw_by_weight(weights: &[f64], count: usize, offset: f64) -> Vec<u32> {
    // Rounding can leave the last draw just beyond the total. It must not fall to a dead member.
    let living = &weights[..=weights.iter().rposition(|&weight| weight > 0.0).unwrap_or(0)];
    let scale = count as f64 / weights.len() as f64;

    // Each member claims the next draw. One that gets no draw is overwritten by the member after it.
    let mut drawn = vec![0; count + 1];
    let mut position = offset;
    for (member, weight) in (0..).zip(living) {
        drawn[(position as u32 as usize).min(count)] = member;
        position += weight * scale;
    }
    drawn.truncate(count);
    let mut latest = 0;
    for member in &mut drawn {
        latest = latest.max(*member);
        *member = latest;
    }
    drawn
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn over_all_offsets_each_member_is_drawn_in_proportion_to_its_weight() {
        let weights = [0.0, 2.5, 0.25, 0.0, 3.25, 0.0];
        for count in [1, 6, 9] {
            let mut times_drawn = [0.0; 6];
            for offset in 0..240 {
                for member in draw_by_weight(&weights, count, (f64::from(offset) + 0.5) / 240.0) {
                    times_drawn[member as usize] += 1.0;
                }
            }
            assert_eq!(times_drawn, weights.map(|weight| weight * 40.0 * count as f64));
        }
    }
}
