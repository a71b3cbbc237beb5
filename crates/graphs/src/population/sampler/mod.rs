//! The sweep that keeps a random population of partial tours: sequential Monte Carlo.
//!
//! Each *member* chooses its edges at random, in proportion to what they leave it worth, and its
//! *weight* makes up for that. When the weights have grown uneven, the population is drawn again from
//! itself. The product of the mean weights is an unbiased estimate of the number of cycles.

mod members;
mod plain;
mod step;

use std::ops::Range;

use knightlab_base::Result;
use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;
use members::{Members, draw_by_weight};
use step::Group;

use super::beliefs::{Beliefs, Weighting};
use super::guide::Guide;
use super::history::History;
use super::pairs::ArcPairs;
use super::schedule::{Choice, NO_EDGES, Schedule};

/// The weights are looked at after this many steps. A group of members makes them all in turn, while
/// its rows are in the processor's cache.
const STEPS_PER_BLOCK: usize = 4;
const MEMBERS_PER_GROUP: usize = 64;

/// The population is drawn again when the variance of its weights, whose mean is 1, passes this.
const MOST_VARIANCE_OF_WEIGHTS: f64 = 0.7;

/// News spreads through the beliefs by diffusion, so a larger graph needs more passes. Beliefs that have
/// not settled can hide a collapse.
const FEWEST_PASSES: usize = 200;
const VERTICES_PER_PASS: usize = 4;

/// A sweep of one graph in one order, ready to be repeated.
pub(crate) struct Sampler {
    schedule: Schedule,
    guide: Guide,
}

/// The population at the end of a sweep that some members have survived.
pub(crate) struct Survivors<'a> {
    /// The natural logarithm of the estimated number of cycles.
    pub log_count: f64,
    /// The chance that two survivors, drawn by weight, descend from the same first member. While it is
    /// small, it is about the relative variance of the estimate.
    pub kinship: f64,
    schedule: &'a Schedule,
    history: History,
    /// Their mean is 1.
    weights: Vec<f64>,
}

impl Survivors<'_> {
    /// This many cycles, drawn by weight. Each is a fair draw, but they are not independent.
    pub fn cycles(
        &self,
        count: usize,
        random: &mut SplitMix,
    ) -> impl Iterator<Item = Vec<u32>> + use<'_> {
        let drawn = draw_by_weight(&self.weights, count, random.uniform());
        drawn.into_iter().map(|member| self.schedule.cycle(&self.history.choices(member as usize)))
    }
}

impl Sampler {
    pub fn new(schedule: Schedule, stop: &Stop) -> Result<Sampler> {
        let no_pairs = ArcPairs::new(&schedule, &[]);
        let passes = FEWEST_PASSES.max(schedule.step_count() / VERTICES_PER_PASS);
        let beliefs =
            Beliefs::settle(&schedule, Weighting::even(&schedule, &no_pairs), passes, stop)?;
        let guide = Guide::new(&schedule, &beliefs);
        Ok(Sampler { schedule, guide })
    }

    /// Makes one sweep with `size` members. Gives `None` if they all die.
    pub fn sweep(
        &self,
        size: usize,
        random: &mut SplitMix,
        stop: &Stop,
    ) -> Result<Option<Survivors<'_>>> {
        let mut members = Members::new(&self.schedule.empty_row(), size);
        let mut history = History::default();
        let mut log_count = self.guide.log_first_worth;

        let step_count = self.schedule.step_count();
        for first in (0..step_count).step_by(STEPS_PER_BLOCK) {
            stop.check()?;
            let steps = first..step_count.min(first + STEPS_PER_BLOCK);
            let choices = self.advance(&mut members, steps.clone(), random);
            history.push(members.take_nodes(), choices);

            let mean = members.mean_weight();
            if !mean.is_normal() {
                return Ok(None);
            }
            log_count += libm::log(mean);
            let variance = members.divide_weights(mean);
            if variance > MOST_VARIANCE_OF_WEIGHTS && steps.end < step_count {
                members.resample(random.uniform());
            }
        }

        let kinship = members.kinship();
        Ok(Some(Survivors {
            log_count,
            kinship,
            schedule: &self.schedule,
            history,
            weights: members.weights,
        }))
    }

    /// Makes some `steps`, and gives the choices of all the members in the first, then in the next.
    fn advance(
        &self,
        members: &mut Members,
        steps: Range<usize>,
        random: &mut SplitMix,
    ) -> Vec<Choice> {
        let size = members.weights.len();
        let row_length = self.schedule.slot_count();
        let mut choices = vec![NO_EDGES; size * steps.len()];
        for first in (0..size).step_by(MEMBERS_PER_GROUP) {
            let end = size.min(first + MEMBERS_PER_GROUP);
            for (step, choices) in steps.clone().zip(choices.chunks_exact_mut(size)) {
                let group = Group {
                    schedule: &self.schedule,
                    step,
                    guide: &self.guide.steps[step],
                    rows: &mut members.rows[first * row_length..end * row_length],
                    weights: &mut members.weights[first..end],
                    choices: &mut choices[first..end],
                };
                group.advance(random);
            }
        }
        choices
    }
}
