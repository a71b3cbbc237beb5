//! The closed or the open tours of one graph, and the stages of the work on them.
//!
//! A case makes independent *repeats* with one *population* until their mean is precise enough. If that
//! population collapses, it begins again with a larger one. A *look* is a number of repeats after which
//! the results are checked, to see what comes next.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use knightlab_base::random::SplitMix;
use knightlab_base::stats::looks;
use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Goal, Graph};
use knightlab_graphs::count::GraphTours;
use knightlab_graphs::tour::{CountRepeat, DrawSettings, SweepCost, TourSampler};
use knightlab_runner::{Batch, Results, Unit};

use super::Estimates;
use super::count::{EstimatedCount, MeasuredCount, PooledCount};
use super::sample::Sample;
use crate::kind::keys::WorkBudget;

/// The repeats before the first look. With fewer, stopping at the first narrow interval would cost
/// coverage.
const FEWEST_REPEATS: u64 = 32;

/// The first population is the power of two that is at least each of these, if the budget allows. The
/// knight's boards need about that.
const USUAL_POPULATION: u64 = 2048;
const USUAL_MEMBERS_PER_SQUARE: u64 = 3;

/// A budget that does not allow these is refused, since the population would surely collapse.
const LEAST_POPULATION: u64 = 512;
const LEAST_MEMBERS_PER_SQUARE: u64 = 2;
/// A wide board needs more: a member for each square, for every so many squares of its width.
const WIDTH_PER_MEMBER: u64 = 32;

/// A population that has collapsed or died is followed by one this many times as large. If its kinship
/// was below `NARROW_MISS`, twice as large is enough.
const GROWTH: u64 = 4;
const NARROW_MISS: f64 = 0.16;

/// What a random stream is for. It is mixed into the seed, so the numbers must not change.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Repeat = 1,
    DrawSettings = 2,
    Draw = 3,
}

/// The work of one case in one round.
#[derive(Clone)]
pub(super) enum Stage {
    Repeats(RepeatStage),
    /// Finding how to draw the sample.
    DrawSettings(Sample),
    Draws(Sample, DrawSettings),
}

/// The repeats between two looks.
#[derive(Clone)]
pub(super) struct RepeatStage {
    population: u64,
    numbers: Range<u64>,
    /// What the smaller populations have left of the budget.
    work_left: u64,
}

/// What follows a [`RepeatStage`].
enum AfterRepeats {
    More(RepeatStage),
    Ended(CaseOutcome),
}

/// What the repeats of a case came to.
pub(crate) struct CaseOutcome {
    pub count: EstimatedCount,
    /// The last population and its repeats. Both are 0 if the count is exact.
    pub population: u64,
    pub repeats: u64,
}

pub(super) struct EstimateCase<'a> {
    pub plan: &'a Estimates,
    pub graph: &'a Graph,
    pub goal: Goal,
    pub cost: SweepCost,
    /// The units of a round share it, once one of them has prepared it.
    sampler: Mutex<Option<Arc<TourSampler>>>,
}

impl<'a> EstimateCase<'a> {
    pub fn new(plan: &'a Estimates, graph: &'a Graph, goal: Goal) -> EstimateCase<'a> {
        EstimateCase { plan, graph, goal, cost: SweepCost::of(graph), sampler: Mutex::default() }
    }

    /// The count, if it takes no work.
    fn exact_count(&self) -> Option<EstimatedCount> {
        match self.graph.obstacle(self.goal) {
            Some(obstacle) => Some(EstimatedCount::Impossible(obstacle)),
            None => (self.graph.square_count() == 1).then_some(EstimatedCount::SingleSquare),
        }
    }

    /// Refuses a case whose first look would not fit in the budget, or in `memory` bytes.
    pub fn check_size(&self, memory: u64) -> Result<()> {
        if self.exact_count().is_some() {
            return Ok(());
        }
        TourSampler::check_graph(self.graph)?;
        let subject = format!("an estimate of the {} tours of {}", self.goal, self.graph);
        let population = self.first_population();
        if self.plan.settings.population.is_none() && population > self.cost.most_members() {
            let members = text::grouped(population);
            return Err(Error::limit(format!(
                "{subject} needs a population of {members}, which is too large to hold"
            ))
            .fix("use a smaller board"));
        }
        if self.most_repeats(population, self.plan.settings.budget.work) < FEWEST_REPEATS {
            let needed = WorkBudget { work: FEWEST_REPEATS * self.work_per_repeat(population) };
            return Err(Error::limit(format!("{subject} needs {needed}, more than the budget"))
                .fix("raise the budget, or use a smaller board"));
        }
        if self.cost.bytes(population) > memory {
            let needed = text::size(self.cost.bytes(population));
            let free = text::size(memory);
            return Err(Error::limit(format!(
                "{subject} needs {needed} of memory, and {free} is free"
            ))
            .fix("use a smaller board, or allow more with --memory"));
        }
        Ok(())
    }

    pub fn first_population(&self) -> u64 {
        self.plan.settings.population.unwrap_or_else(|| {
            let squares = self.graph.square_count() as u64;
            let usual =
                USUAL_POPULATION.max(USUAL_MEMBERS_PER_SQUARE * squares).next_power_of_two();
            let affordable =
                self.plan.settings.budget.work / (FEWEST_REPEATS * self.cost.work_per_member);
            usual.min(affordable).min(self.cost.most_members()).max(self.least_population())
        })
    }

    fn least_population(&self) -> u64 {
        let squares = self.graph.square_count() as u64;
        let mut sides = self.graph.frame().sides();
        sides.sort_unstable();
        let for_width = squares * u64::from(sides[1]) / WIDTH_PER_MEMBER;
        LEAST_POPULATION.max(LEAST_MEMBERS_PER_SQUARE * squares).max(for_width)
    }

    fn most_repeats(&self, population: u64, work: u64) -> u64 {
        work / self.work_per_repeat(population)
    }

    fn work_per_repeat(&self, population: u64) -> u64 {
        population * self.cost.work_per_member
    }

    /// The first look at a `population`, if it is affordable with the `work_left`.
    fn first_look(&self, population: u64, work_left: u64) -> Option<RepeatStage> {
        let is_affordable = self.most_repeats(population, work_left) >= FEWEST_REPEATS;
        is_affordable.then_some(RepeatStage { population, numbers: 0..FEWEST_REPEATS, work_left })
    }

    pub fn first_stage(&self) -> Option<Stage> {
        if self.exact_count().is_some() {
            return None;
        }
        self.first_look(self.first_population(), self.plan.settings.budget.work).map(Stage::Repeats)
    }

    /// What follows a `stage`, whose results must be among the `results`.
    pub fn stage_after(
        self: &Arc<Self>,
        stage: &Stage,
        results: &Results,
    ) -> Result<Option<Stage>> {
        Ok(match stage {
            Stage::Repeats(stage) => match self.after_repeats(stage, results)? {
                AfterRepeats::More(next) => Some(Stage::Repeats(next)),
                AfterRepeats::Ended(outcome) => {
                    self.sample_after(&outcome).map(Stage::DrawSettings)
                }
            },
            &Stage::DrawSettings(sample) => {
                let settings = results.get(&self.draw_settings_unit(sample))?.flatten();
                settings.map(|settings| Stage::Draws(sample, settings))
            }
            Stage::Draws(..) => None,
        })
    }

    /// The sample that is drawn after this `outcome`, if one is.
    pub fn sample_after(&self, outcome: &CaseOutcome) -> Option<Sample> {
        let has_sample =
            self.plan.sample_size > 0 && matches!(outcome.count, EstimatedCount::Measured(_));
        let most_members = (GROWTH * outcome.population).min(self.cost.most_members());
        has_sample.then_some(Sample { most_members })
    }

    pub fn batch(self: Arc<Self>, stage: &Stage) -> Batch<'a> {
        match stage {
            Stage::Repeats(RepeatStage { population, numbers, .. }) => {
                let population = *population;
                let count = numbers.end - numbers.start;
                Batch::new(
                    count,
                    count,
                    numbers
                        .clone()
                        .map(move |number| self.repeat_unit(population, number).into_any()),
                )
            }
            &Stage::DrawSettings(sample) => {
                Batch::new(1, 1, std::iter::once(self.draw_settings_unit(sample).into_any()))
            }
            &Stage::Draws(sample, settings) => self.draw_batch(sample, settings),
        }
    }

    fn repeat_unit(
        self: &Arc<Self>,
        population: u64,
        number: u64,
    ) -> Unit<'a, Option<CountRepeat>> {
        let key = format!("repeat {} population {population} number {number}", self.key());
        let case = self.clone();
        Unit::new(key, self.cost.seconds(population), move |work| {
            let random = case.random(Purpose::Repeat).absorb(population).absorb(number);
            case.sampler(work.stop)?.repeat(population, random, work.stop)
        })
        .memory(self.cost.bytes(population))
        .by("repeat".into())
        .about(self.graph)
    }

    /// What the key of each of its units holds.
    pub fn key(&self) -> String {
        format!("{} {} seed {}", self.graph.key(), self.goal, self.plan.settings.seed)
    }

    pub fn random(&self, purpose: Purpose) -> SplitMix {
        let is_closed = self.goal == Goal::Closed;
        self.graph.random(self.plan.settings.seed).absorb(purpose as u64).absorb(is_closed.into())
    }

    pub fn sampler(&self, stop: &Stop) -> Result<Arc<TourSampler>> {
        let mut prepared = self.sampler.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(sampler) = &*prepared {
            return Ok(sampler.clone());
        }
        let sampler = TourSampler::new(&GraphTours::all(self.graph, self.goal), stop)?;
        Ok(prepared.insert(Arc::new(sampler)).clone())
    }

    fn after_repeats(
        self: &Arc<Self>,
        stage: &RepeatStage,
        results: &Results,
    ) -> Result<AfterRepeats> {
        let &RepeatStage { population, work_left, .. } = stage;
        let settings = self.plan.settings;
        let made = stage.numbers.end;
        let mut repeats = Vec::new();
        for number in 0..made {
            repeats.extend(results.get(&self.repeat_unit(population, number))?);
        }

        let (count, next) = match MeasuredCount::pool(&repeats, population, &settings) {
            PooledCount::Measured(count) if count.is_precise => {
                (EstimatedCount::Measured(count), None)
            }
            PooledCount::Measured(count) => {
                let mut later_looks =
                    looks(FEWEST_REPEATS, self.most_repeats(population, work_left));
                let next = later_looks.find(|&look| look > made);
                (
                    EstimatedCount::Measured(count),
                    next.map(|look| RepeatStage { numbers: made..look, ..*stage }),
                )
            }
            PooledCount::Collapsed { kinship } => {
                let growth = if kinship < NARROW_MISS { 2 } else { GROWTH };
                (EstimatedCount::Collapsed, self.larger_population(stage, growth))
            }
            PooledCount::Died => (EstimatedCount::Died, self.larger_population(stage, GROWTH)),
        };
        Ok(match next {
            Some(stage) => AfterRepeats::More(stage),
            None => AfterRepeats::Ended(CaseOutcome { count, population, repeats: made }),
        })
    }

    /// The first look at a population that is `growth` times that of a `stage`, if it is allowed.
    fn larger_population(&self, stage: &RepeatStage, growth: u64) -> Option<RepeatStage> {
        let population = growth * stage.population;
        if self.plan.settings.population.is_some() || population > self.cost.most_members() {
            return None;
        }
        let spent = stage.numbers.end * self.work_per_repeat(stage.population);
        self.first_look(population, stage.work_left - spent)
    }

    /// The outcome, if the `results` hold every repeat up to the look at which the case ends.
    pub fn outcome(self: &Arc<Self>, results: &Results) -> Result<Option<CaseOutcome>> {
        let Some(Stage::Repeats(mut stage)) = self.first_stage() else {
            return Ok(self.exact_count().map(|count| CaseOutcome {
                count,
                population: 0,
                repeats: 0,
            }));
        };
        while self.clone().batch(&Stage::Repeats(stage.clone())).finished_in(results) {
            match self.after_repeats(&stage, results)? {
                AfterRepeats::More(next) => stage = next,
                AfterRepeats::Ended(outcome) => return Ok(Some(outcome)),
            }
        }
        Ok(None)
    }

    /// About the seconds of one thread that its count takes, if it is like a board of the knight.
    pub fn usual_seconds(&self) -> f64 {
        if self.exact_count().is_some() {
            return 0.0;
        }
        // The relative variance of a repeat is about this, divided by its population.
        let variance = 50.0 + self.graph.square_count() as f64 / 4.0;
        let members = variance * (2.0 / self.plan.settings.precision).powi(2);
        let members = (members as u64).max(FEWEST_REPEATS * self.first_population());
        self.cost.seconds(members).min(self.plan.settings.budget.seconds())
    }

    /// About the most seconds of one thread that it can take.
    pub fn most_seconds(&self) -> f64 {
        if self.exact_count().is_some() {
            return 0.0;
        }
        self.plan.settings.budget.seconds() + self.usual_sample_seconds()
    }
}
