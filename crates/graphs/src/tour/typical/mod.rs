//! What the tours of a graph are like as a whole: about how many there are, and a typical one.
//!
//! A *repeat* is one sweep with a random *population* of partial tours, and gives an unbiased estimate.
//! `pool` tells whether some repeats can be trusted, and `draw` makes uniform draws of them.

mod draw;
mod pool;
#[cfg(test)]
mod tests;

pub use draw::{DrawSettings, DrawnTour};
use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result, text};
pub use pool::{CountRepeat, PooledRepeats};

use super::as_cycles::TourCycles;
use crate::board::Graph;
use crate::count::GraphTours;
use crate::population::{Sampler, Survivors, order};

const MAX_SQUARES: usize = 100_000;

/// A population may have at most this many members, and take at most this much memory.
const MAX_POPULATION: u64 = 1 << 22;
const MAX_BYTES: u64 = 2 << 30;

/// The bytes of a member beside its row, most of which are its share of the history.
const BYTES_PER_MEMBER: u64 = 400;
/// The bytes of the schedule, the beliefs and the guide.
const BYTES_PER_EDGE: u64 = 400;

/// Each order is tried by this many sweeps, with at least this population.
const TRIAL_SWEEPS: usize = 2;
const TRIAL_POPULATION: usize = 4096;

/// A repeat measures one tour for every so many members. More would add little, since they are related.
const MEMBERS_PER_MEASURED_TOUR: usize = 32;

/// What sweeps of a graph cost, known without preparing for them. It is the same on every machine.
#[derive(Clone, Copy, Debug)]
pub struct SweepCost {
    /// The nanoseconds that one member takes for a whole sweep.
    pub work_per_member: u64,
    bytes_per_member: u64,
    fixed_bytes: u64,
}

impl SweepCost {
    pub fn of(graph: &Graph) -> SweepCost {
        let edges = graph.most_edges() as u64;
        SweepCost {
            work_per_member: 6 * graph.square_count() as u64 + 2 * edges,
            bytes_per_member: BYTES_PER_MEMBER + 2 * order::most_open_vertices(graph) as u64,
            fixed_bytes: BYTES_PER_EDGE * edges,
        }
    }

    pub fn seconds(self, population: u64) -> f64 {
        self.work_per_member as f64 * population as f64 * 1e-9
    }

    pub fn bytes(self, population: u64) -> u64 {
        self.fixed_bytes + self.bytes_per_member * population
    }

    /// The largest population, which is a power of two.
    pub fn most_members(self) -> u64 {
        MAX_POPULATION.min(1 << (MAX_BYTES / self.bytes_per_member).max(1).ilog2())
    }
}

/// Sweeps the tours of one graph.
pub struct TourSampler {
    cycles: TourCycles,
    sampler: Sampler,
}

impl TourSampler {
    /// Refuses a graph that it cannot take.
    pub fn check_graph(graph: &Graph) -> Result<()> {
        graph.require_no_fixed_edges()?;
        if graph.square_count() > MAX_SQUARES {
            let limit = text::grouped(MAX_SQUARES);
            return Err(Error::limit(format!(
                "tours are estimated and sampled on at most {limit} squares"
            ))
            .fix(format!("use a smaller board than {graph}")));
        }
        Ok(())
    }

    /// Prepares the sweep in the order whose trials leave the survivors least related. The graph must
    /// have two squares or more.
    pub fn new(tours: &GraphTours, stop: &Stop) -> Result<TourSampler> {
        TourSampler::check_graph(&tours.graph)?;
        let cycles = TourCycles::new(tours);
        let orders = order::candidates(&tours.graph, &cycles.joined);
        let trial_count = if orders.len() == 1 { 0 } else { TRIAL_SWEEPS };
        let most_members = SweepCost::of(&tours.graph).most_members() as usize;
        let population = TRIAL_POPULATION.max(tours.graph.square_count()).min(most_members);

        let mut best: Option<(f64, Sampler)> = None;
        for order in orders {
            let sampler = Sampler::new(cycles.schedule(&cycles.joined.adjacency, order)?, stop)?;
            // The trials have a stream of their own, so the choice cannot bias a repeat.
            let random = &mut SplitMix::new(0);
            let mut kinship = 0.0;
            for _ in 0..trial_count {
                // To die is worse than to have one founder.
                kinship += sampler
                    .sweep(population, random, stop)?
                    .map_or(2.0, |survivors| survivors.kinship);
            }
            if best.as_ref().is_none_or(|(least, _)| kinship < *least) {
                best = Some((kinship, sampler));
            }
        }
        let (_, sampler) = best.expect("every graph has an order");
        Ok(TourSampler { cycles, sampler })
    }

    /// Makes one repeat. Gives `None` if every member dies, which makes its estimate 0.
    pub fn repeat(
        &self,
        population: u64,
        mut random: SplitMix,
        stop: &Stop,
    ) -> Result<Option<CountRepeat>> {
        let population = population as usize;
        let Some(survivors) = self.sampler.sweep(population, &mut random, stop)? else {
            return Ok(None);
        };
        let tour_count = population.div_ceil(MEMBERS_PER_MEASURED_TOUR);
        let mut mean_measures = None;
        for cycle in survivors.cycles(tour_count, &mut random) {
            stop.check()?;
            let Some(measures) = self.cycles.measure(&self.cycles.tour(cycle)?) else { break };
            let [turns, crossings] = mean_measures.get_or_insert([0.0; 2]);
            *turns += measures.turns as f64;
            *crossings += measures.crossings as f64;
        }
        let mean_measures = mean_measures.map(|sums| sums.map(|sum| sum / tour_count as f64));
        Ok(Some(CountRepeat { mean_measures, ..CountRepeat::of(&survivors) }))
    }

    /// The logarithm of the estimate of a repeat by the plain twin, for benchmarks.
    pub fn plain_repeat(&self, population: u64, mut random: SplitMix) -> Option<f64> {
        self.sampler.plain_sweep(population as usize, &mut random)
    }
}

impl CountRepeat {
    fn of(survivors: &Survivors<'_>) -> CountRepeat {
        CountRepeat {
            log_count: survivors.log_count,
            kinship: survivors.kinship,
            mean_measures: None,
        }
    }
}
