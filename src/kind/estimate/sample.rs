//! The units that draw a uniform sample of a case's tours.

use std::sync::Arc;

use knightlab_base::Result;
use knightlab_base::stop::Stop;
use knightlab_graphs::board::{Goal, Graph};
use knightlab_graphs::tour::{DrawSettings, Measures, SquarePath};
use knightlab_runner::{Batch, Results, Unit};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::case::{EstimateCase, Purpose};

/// A unit makes about this many seconds of draws, and at most this many.
const SECONDS_PER_UNIT: f64 = 1.0;
const MOST_DRAWS_PER_UNIT: u64 = 500;

const CHECKSUM_BYTES: usize = 16;

/// A move in either direction, by the [`Graph::index`] of its squares, the lower first.
pub(super) type Move = [u32; 2];

/// A sample that is to be drawn.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// Its draws use the least population that does not collapse, up to this. It follows from the
    /// population that the count needed.
    pub most_members: u64,
}

// Journals hold this type and the next: a change to either needs a new key for the units that store it.
#[derive(Serialize, Deserialize)]
pub(super) struct SampledTour {
    pub measures: Option<Measures>,
    /// A hash of its moves.
    pub checksum: [u8; CHECKSUM_BYTES],
}

/// Some consecutive draws.
#[derive(Serialize, Deserialize)]
pub(super) struct Draws {
    pub tours: Vec<SampledTour>,
    /// How many of them use each move that any uses, in ascending order of the moves.
    pub uses: Vec<(Move, u32)>,
}

impl<'a> EstimateCase<'a> {
    /// Its result is `None` if every population that is allowed collapses.
    pub fn draw_settings_unit(self: &Arc<Self>, sample: Sample) -> Unit<'a, Option<DrawSettings>> {
        let key = format!("draw settings {}", self.sample_key(sample));
        let seconds = DrawSettings::seconds_to_find(self.cost, self.first_population());
        let case = self.clone();
        Unit::new(key, seconds, move |work| {
            let random = case.random(Purpose::DrawSettings);
            case.sampler(work.stop)?.draw_settings(sample.most_members, random, work.stop)
        })
        .memory(self.cost.bytes(sample.most_members))
        .by("draw settings".into())
        .about(self.graph)
    }

    fn sample_key(&self, sample: Sample) -> String {
        format!("{} population at most {}", self.key(), sample.most_members)
    }

    /// About the seconds of one thread that the sample takes.
    pub fn usual_sample_seconds(&self) -> f64 {
        self.plan.sample_size as f64
            * DrawSettings::seconds_per_draw(self.cost, self.first_population())
    }

    fn draws_per_unit(&self, settings: DrawSettings) -> u64 {
        let seconds = DrawSettings::seconds_per_draw(self.cost, settings.population);
        ((SECONDS_PER_UNIT / seconds) as u64).clamp(1, MOST_DRAWS_PER_UNIT)
    }

    fn draw_units(
        self: Arc<Self>,
        sample: Sample,
        settings: DrawSettings,
    ) -> impl Iterator<Item = Unit<'a, Draws>> + Send {
        let size = self.plan.sample_size;
        let per_unit = self.draws_per_unit(settings);
        (0..size).step_by(per_unit as usize).map(move |first| {
            let end = size.min(first + per_unit);
            let key = format!("draws {} from {first} to {end}", self.sample_key(sample));
            let seconds = (end - first) as f64
                * DrawSettings::seconds_per_draw(self.cost, settings.population);
            let case = self.clone();
            Unit::new(key, seconds, move |work| case.draw(settings, first..end, work.stop))
                .memory(self.cost.bytes(settings.population))
                .by("draws".into())
                .about(self.graph)
        })
    }

    pub fn draw_batch(self: Arc<Self>, sample: Sample, settings: DrawSettings) -> Batch<'a> {
        let count = self.plan.sample_size.div_ceil(self.draws_per_unit(settings));
        Batch::new(count, count, self.draw_units(sample, settings).map(Unit::into_any))
    }

    fn draw(
        &self,
        settings: DrawSettings,
        numbers: std::ops::Range<u64>,
        stop: &Stop,
    ) -> Result<Draws> {
        let sampler = self.sampler(stop)?;
        let mut tours = Vec::new();
        let mut uses: FxHashMap<Move, u32> = FxHashMap::default();
        for number in numbers {
            let drawn =
                sampler.draw(settings, &mut self.random(Purpose::Draw).absorb(number), stop)?;
            let mut hash = Sha256::new();
            for each in sorted_moves(&drawn.path, self.goal) {
                hash.update(each.map(u32::to_le_bytes).as_flattened());
                *uses.entry(each).or_default() += 1;
            }
            let hash = hash.finalize();
            tours.push(SampledTour {
                measures: drawn.measures,
                checksum: std::array::from_fn(|index| hash[index]),
            });
        }
        let mut uses: Vec<(Move, u32)> = uses.into_iter().collect();
        uses.sort_unstable();
        Ok(Draws { tours, uses })
    }

    /// Hands the draws to `take` in order, if the `results` hold them all. Returns whether they do.
    pub fn read_sample(
        self: &Arc<Self>,
        sample: Sample,
        results: &Results,
        mut take: impl FnMut(Draws) -> Result<()>,
    ) -> Result<bool> {
        let Some(Some(settings)) = results.get(&self.draw_settings_unit(sample))? else {
            return Ok(false);
        };
        if !self.clone().draw_batch(sample, settings).finished_in(results) {
            return Ok(false);
        }
        for unit in self.clone().draw_units(sample, settings) {
            if let Some(draws) = results.get(&unit)? {
                take(draws)?;
            }
        }
        Ok(true)
    }
}

fn sorted_moves(tour: &SquarePath, goal: Goal) -> Vec<Move> {
    let indices = tour.indices();
    let closing = indices.first().filter(|_| goal == Goal::Closed);
    let steps = indices.iter().zip(indices[1..].iter().chain(closing));
    let mut moves: Vec<Move> = steps.map(|(&from, &to)| [from.min(to), from.max(to)]).collect();
    moves.sort_unstable();
    moves
}

/// Every move of a graph, in ascending order.
pub(super) fn all_moves(graph: &Graph) -> Vec<Move> {
    let indices: Vec<u32> = graph.squares().map(|square| graph.index(square) as u32).collect();
    graph.adjacency().edges().map(|ends| ends.map(|end| indices[end as usize])).collect()
}
