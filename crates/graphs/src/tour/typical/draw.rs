//! Independent, uniform draws of tours.
//!
//! One tour of a sweep's survivors is not quite uniform, since a sweep with a high estimate stands for
//! more tours than one with a low estimate. So a sweep is accepted with a chance in proportion to its
//! estimate, up to a *ceiling*. That is exactly uniform, but for what the estimates have above the ceiling.

use knightlab_base::Result;
use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;
use serde::{Deserialize, Serialize};

use super::pool::MOST_KINSHIP;
use super::{CountRepeat, PooledRepeats, SweepCost, TourSampler};
use crate::tour::{Measures, SquarePath};

/// The ceiling, as a multiple of the mean estimate. It is also the mean number of sweeps for a draw.
const CEILING: f64 = 3.0;

/// The repeats that must show a population to be large enough.
const TRIAL_REPEATS: usize = 16;

const LEAST_POPULATION: u64 = 64;

/// How the tours of one graph are drawn.
// Journals hold this type: a change to its fields needs a new key for the units that store it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct DrawSettings {
    pub population: u64,
    /// The natural logarithm of the ceiling.
    pub(super) log_ceiling: f64,
}

impl DrawSettings {
    /// About the seconds of one draw with this `population`.
    pub fn seconds_per_draw(cost: SweepCost, population: u64) -> f64 {
        CEILING * cost.seconds(population)
    }

    /// About the seconds that it takes to find the settings, if they have this `population`.
    pub fn seconds_to_find(cost: SweepCost, population: u64) -> f64 {
        2.0 * TRIAL_REPEATS as f64 * cost.seconds(population)
    }
}

pub struct DrawnTour {
    pub path: SquarePath,
    /// `None` unless the board is flat.
    pub measures: Option<Measures>,
}

impl TourSampler {
    /// Finds the least population that does not collapse, and its ceiling. Gives `None` if that needs
    /// more than `most_members`.
    pub fn draw_settings(
        &self,
        most_members: u64,
        mut random: SplitMix,
        stop: &Stop,
    ) -> Result<Option<DrawSettings>> {
        let first =
            LEAST_POPULATION.max(self.cycles.graph().square_count() as u64).next_power_of_two();
        let populations =
            std::iter::successors(Some(first.min(most_members)), |size| Some(2 * size));
        for population in populations.take_while(|&size| size <= most_members) {
            let mut repeats = Vec::new();
            // The trial ends as soon as it cannot pass.
            let mut kinship_left = MOST_KINSHIP * TRIAL_REPEATS as f64;
            while repeats.len() < TRIAL_REPEATS && kinship_left >= 0.0 {
                let survivors = self.sampler.sweep(population as usize, &mut random, stop)?;
                let repeat = survivors.as_ref().map(CountRepeat::of);
                kinship_left -= repeat.map_or(1.0, |repeat| repeat.kinship);
                repeats.push(repeat);
            }
            if kinship_left >= 0.0
                && let Some(pooled) = PooledRepeats::of(&repeats)
                && !pooled.has_collapsed()
            {
                let log_ceiling = pooled.log_mean + libm::log(CEILING);
                return Ok(Some(DrawSettings { population, log_ceiling }));
            }
        }
        Ok(None)
    }

    /// Draws one undirected tour, which the checker has passed.
    pub fn draw(
        &self,
        settings: DrawSettings,
        random: &mut SplitMix,
        stop: &Stop,
    ) -> Result<DrawnTour> {
        loop {
            let survivors = self.sampler.sweep(settings.population as usize, random, stop)?;
            if let Some(survivors) = survivors
                && random.uniform() < libm::exp(survivors.log_count - settings.log_ceiling)
                && let Some(cycle) = survivors.cycles(1, random).next()
            {
                let path = self.cycles.tour(cycle)?;
                return Ok(DrawnTour { measures: self.cycles.measure(&path), path });
            }
        }
    }
}
