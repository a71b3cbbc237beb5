//! The sampler's plain twin, for tests and benchmarks. It lists every choice of a member, and draws the
//! population again after every step.

use knightlab_base::random::SplitMix;

use super::Sampler;
use crate::population::schedule::{FULL, Slot, degree};

/// A way for one member to make a step.
struct Move {
    /// The indices of the targets that it joins.
    joined: Vec<usize>,
    weight: f64,
}

impl Sampler {
    /// The natural logarithm of an estimate of the number of cycles, or `None` if all the members die.
    pub fn plain_sweep(&self, size: usize, random: &mut SplitMix) -> Option<f64> {
        let mut rows = vec![self.schedule.empty_row(); size];
        let mut log_count = self.guide.log_first_worth;
        for step in 0..self.schedule.step_count() {
            let weights: Vec<f64> =
                rows.iter_mut().map(|row| self.plain_step(step, row, random)).collect();
            let mean = weights.iter().sum::<f64>() / size as f64;
            if mean == 0.0 {
                return None;
            }
            log_count += libm::log(mean);

            let mut position = random.uniform();
            let mut drawn = Vec::new();
            for (row, weight) in rows.iter().zip(weights) {
                position += weight / mean;
                while (drawn.len() as f64) < position.floor() && drawn.len() < size {
                    drawn.push(row.clone());
                }
            }
            rows = drawn;
        }
        Some(log_count)
    }

    /// Makes a random step of one member, and gives its weight.
    fn plain_step(&self, step: usize, row: &mut [Slot], random: &mut SplitMix) -> f64 {
        let guide = &self.guide.steps[step];
        let moves = self.plain_moves(step, row);
        let total: f64 = moves.iter().map(|each| each.weight).sum();
        let mut left = random.uniform() * total;
        let Some(chosen) = moves.iter().find(|each| {
            left -= each.weight;
            left < 0.0
        }) else {
            return 0.0;
        };

        for &target in &chosen.joined {
            let ends = [guide.slot, guide.targets[target].slot];
            let far_ends = ends.map(|end| row[usize::from(end)]);
            for end in ends {
                row[usize::from(end)] = FULL;
            }
            if far_ends[0] == ends[1] {
                if !self.schedule.is_whole_tour(step, row) {
                    return 0.0;
                }
            } else {
                row[usize::from(far_ends[0])] = far_ends[1];
                row[usize::from(far_ends[1])] = far_ends[0];
            }
        }
        row[usize::from(guide.slot)] = guide.slot;
        total
    }

    fn plain_moves(&self, step: usize, row: &[Slot]) -> Vec<Move> {
        let guide = &self.guide.steps[step];
        let degree_of = |slot: Slot| degree(slot, row[usize::from(slot)]);
        let targets = 0..guide.targets.len();
        let choices: Vec<Vec<usize>> = match degree_of(guide.slot) {
            0 => targets
                .flat_map(|second| (0..second).map(move |first| vec![first, second]))
                .collect(),
            1 => targets.map(|only| vec![only]).collect(),
            _ => vec![Vec::new()],
        };

        let mut moves = Vec::new();
        for joined in choices {
            let mut weight = guide.if_finished[degree_of(guide.slot)];
            for (index, target) in guide.targets.iter().enumerate() {
                weight *= target.if_passed[degree_of(target.slot)];
                if joined.contains(&index) {
                    weight *= target.if_joined[degree_of(target.slot)];
                }
            }
            moves.push(Move { joined, weight });
        }
        moves
    }
}
