//! One step of some members, which is where a sweep spends its time.

use std::hint::select_unpredictable;

use knightlab_base::random::SplitMix;

use crate::population::guide::{StepGuide, Target};
use crate::population::schedule::{Choice, Schedule, Slot, degree};

/// Some members that are about to make one step.
pub(super) struct Group<'a> {
    pub schedule: &'a Schedule,
    pub step: usize,
    pub guide: &'a StepGuide,
    pub rows: &'a mut [Slot],
    pub weights: &'a mut [f64],
    /// Where each member's choice is recorded, unless it adds no edge.
    pub choices: &'a mut [Choice],
}

/// The total weights of the choices among one target and those after it.
#[derive(Clone, Copy, Default)]
struct Totals {
    of_one_edge: f64,
    of_two_edges: f64,
}

impl Group<'_> {
    pub fn advance(self, random: &mut SplitMix) {
        let targets = &self.guide.targets;
        // With a known number of targets, the compiler unrolls the loops over them.
        match targets.len() {
            2 => self.advance_with_few::<2>(random),
            3 => self.advance_with_few::<3>(random),
            4 => self.advance_with_few::<4>(random),
            5 => self.advance_with_few::<5>(random),
            count => self.advance_with(targets, &mut vec![Totals::default(); count], random),
        }
    }

    fn advance_with_few<const COUNT: usize>(self, random: &mut SplitMix) {
        let targets: [Target; COUNT] = std::array::from_fn(|index| self.guide.targets[index]);
        self.advance_with(&targets, &mut [Totals::default(); COUNT], random);
    }

    #[inline(always)]
    fn advance_with(self, targets: &[Target], totals: &mut [Totals], stream: &mut SplitMix) {
        let Group { schedule, step, guide, rows, weights, choices } = self;
        let own = guide.slot;
        // A copy can stay in a register.
        let mut random = *stream;
        let rows = rows.chunks_exact_mut(schedule.slot_count());
        for ((row, weight), choice) in rows.zip(weights).zip(choices) {
            let own_degree = degree(own, row[usize::from(own)]);
            let mut factor = guide.if_finished[own_degree];
            let mut all = Totals::default();
            for (target, total) in targets.iter().zip(&mut *totals).rev() {
                let degree = degree(target.slot, row[usize::from(target.slot)]);
                factor *= target.if_passed[degree];
                all.of_two_edges += target.if_joined[degree] * all.of_one_edge;
                all.of_one_edge += target.if_joined[degree];
                *total = all;
            }
            let of_all_choices = [all.of_two_edges, all.of_one_edge, 1.0][own_degree];
            *weight *= factor * of_all_choices;

            if own_degree < 2 && of_all_choices > 0.0 {
                let [first, second] = choose(totals, own_degree == 0, random.draw());
                let first_slot =
                    select_unpredictable(first == 0, own, targets[first.max(1) - 1].slot);
                // Cycles are seldom closed early, so it costs less to lose those members than to look ahead.
                if !schedule.join(step, row, [first_slot, targets[second - 1].slot]) {
                    *weight = 0.0;
                }
                *choice = [first as u16, second as u16];
            }
            row[usize::from(own)] = own;
        }
        *stream = random;
    }
}

/// Draws the ends of a [`Choice`] by their weights.
#[inline(always)]
fn choose(totals: &[Totals], needs_two_edges: bool, random_bits: u64) -> [usize; 2] {
    let share = |bits: u32| (f64::from(bits) + 0.5) / (1u64 << u32::BITS) as f64;
    // The totals fall from target to target, so those above a threshold count the ends up to the one drawn.
    let threshold = share(random_bits as u32) * totals[0].of_two_edges;
    let first = totals.iter().filter(|total| total.of_two_edges > threshold).count();
    let first = first * usize::from(needs_two_edges);
    let threshold = share((random_bits >> u32::BITS) as u32) * totals[first].of_one_edge;
    [first, totals.iter().filter(|total| total.of_one_edge > threshold).count()]
}
