//! One heuristic on one board: independent repeats of splitting, until their mean is precise enough.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use knightlab_base::stats::{MeanOfRepeats, looks};
use knightlab_base::{Error, Result, named_enum, text};
use knightlab_graphs::board::{Graph, StartList, StartMemory, Starts};
use knightlab_graphs::walk::{Repeat, Splitter};
use knightlab_runner::{Batch, Results, Unit};

use super::Rare;
use crate::kind::keys::NamedHeuristic;

/// Fewer could agree by luck.
const FEWEST_REPEATS: u64 = 16;

/// A case gives up if no copy has lived to the end at the first look after this many.
const MOST_VAIN_REPEATS: usize = 200;

/// A larger board loses more walks on the way, and needs more copies for a repeat to vary by less
/// than its mean. They are kept within a gibibyte.
const FEWEST_COPIES: u64 = 256;
const SQUARES_PER_COPY: u64 = 1000;
const MOST_BYTES: u64 = 1 << 30;

const NANOSECONDS_PER_MOVE: f64 = 40.0;

/// Keeps its streams apart from those of plain walks.
const STREAM_WORD: u64 = u64::MAX;

named_enum! {
    pub(super) enum StoppedBy {
        Target = "target",
        Budget = "budget",
        /// Every copy of every repeat died, so there is no estimate.
        Died = "died",
    }
}

pub(super) struct Outcome {
    pub repeats: Vec<Repeat>,
    pub estimate: Option<MeanOfRepeats>,
    pub stopped_by: StoppedBy,
}

/// Its units share it, so that its tables are built once in a round.
pub(super) struct RareCase<'a> {
    plan: &'a Rare,
    pub graph: &'a Graph,
    pub named: &'a NamedHeuristic,
    pub copies: u64,
    /// Each copy begins at one of these, at random.
    viable: Starts,
    starts: OnceLock<StartList<'a>>,
    splitter: Splitter<'a>,
}

impl<'a> RareCase<'a> {
    pub fn new(plan: &'a Rare, graph: &'a Graph, named: &'a NamedHeuristic) -> RareCase<'a> {
        let squares = graph.square_count() as u64;
        let most =
            (MOST_BYTES / graph.index_count() as u64).min(plan.budget / FEWEST_REPEATS / squares);
        let usual = (squares / SQUARES_PER_COPY).max(FEWEST_COPIES).min(most).max(2);
        RareCase {
            plan,
            graph,
            named,
            copies: plan.copies.unwrap_or(usual),
            viable: plan.starts.viable(graph, plan.goal),
            starts: OnceLock::new(),
            splitter: Splitter::new(graph, &named.heuristic, plan.goal),
        }
    }

    /// Refuses a case whose first repeat would not fit in the budget, or in `memory` bytes.
    pub fn check_size(&self, memory: u64) -> Result<()> {
        let graph = self.graph;
        let copies = text::grouped(self.copies);
        if self.most_repeats() == 0 {
            let moves = text::grouped(self.most_moves());
            return Err(Error::new(format!(
                "{copies} copies on {graph} can take {moves} moves, more than the budget"
            ))
            .fix("raise `budget`, to many times that"));
        } else if self.bytes() > memory {
            let needed = text::size(self.bytes());
            let free = text::size(memory);
            return Err(Error::new(format!(
                "{copies} copies on {graph} need {needed} of {free} free"
            ))
            .fix("use a smaller board or fewer `copies`, or allow more with --memory"));
        }
        Ok(())
    }

    fn bytes(&self) -> u64 {
        StartMemory::new(&self.viable, self.graph, self.plan.goal)
            .with(Splitter::bytes(self.graph, self.copies))
    }

    /// Of one repeat.
    fn most_moves(&self) -> u64 {
        self.copies * self.graph.square_count() as u64
    }

    /// It goes by the moves that a repeat can make, since those that it does make depend on its luck.
    fn most_repeats(&self) -> u64 {
        self.plan.budget / self.most_moves()
    }

    fn repeat_seconds(&self) -> f64 {
        self.most_moves() as f64 * NANOSECONDS_PER_MOVE / 1e9
    }

    pub fn most_seconds(&self) -> f64 {
        self.most_repeats() as f64 * self.repeat_seconds()
    }

    /// The numbers of repeats after which it may stop.
    pub fn looks(&self) -> impl Iterator<Item = u64> + use<> {
        looks(FEWEST_REPEATS, self.most_repeats())
    }

    pub fn batch(self: Arc<Self>, numbers: Range<u64>) -> Batch<'a> {
        let count = numbers.end - numbers.start;
        Batch::new(count, count, numbers.map(move |number| self.unit(number).into_any()))
    }

    fn unit(self: &Arc<Self>, number: u64) -> Unit<'a, Repeat> {
        let (case, &Rare { goal, seed, .. }) = (self.clone(), self.plan);
        let (RareCase { graph, copies, viable, .. }, rule) = (&**self, &self.named.heuristic);
        let key = format!(
            "repeat {} {rule} {goal} seed {seed} starts {viable} copies {copies} number {number}",
            graph.key()
        );
        let unit = Unit::new(key, self.repeat_seconds(), move |work| {
            let RareCase { graph, copies, ref viable, .. } = *case;
            let starts = case.starts.get_or_init(|| StartList::new(viable, graph, goal, seed));
            let count = viable.count(graph, goal);
            let mut mix = graph.random(seed).absorb(STREAM_WORD).absorb(number);
            let starts: Vec<_> =
                (0..copies).map(|_| starts.get(mix.below(count) as usize)).collect();
            case.splitter.repeat(&starts, mix, work.stop)
        });
        unit.memory(self.bytes()).by(format!("repeat {rule}")).about(graph)
    }

    /// How it ends, if the `results` hold enough to tell.
    pub fn outcome(self: &Arc<Self>, results: &Results) -> Result<Option<Outcome>> {
        let mut made = 0;
        for look in self.looks() {
            if !self.clone().batch(std::mem::replace(&mut made, look)..look).finished_in(results) {
                break;
            } else if let Some(outcome) = self.outcome_after(look, results)? {
                return Ok(Some(outcome));
            }
        }
        Ok(None)
    }

    /// How it ends, if it does so after this many repeats, which the `results` hold.
    pub fn outcome_after(
        self: &Arc<Self>,
        made: u64,
        results: &Results,
    ) -> Result<Option<Outcome>> {
        let repeats = (0..made).filter_map(|number| results.get(&self.unit(number)).transpose());
        let repeats: Vec<Repeat> = repeats.collect::<Result<_>>()?;
        let estimates: Vec<_> = repeats.iter().map(|repeat| repeat.estimate).collect();
        let estimate = MeanOfRepeats::of(&estimates, self.copies, self.plan.confidence);
        let estimate = estimate.map(|estimate| estimate.diluted(self.viable_share()));
        let is_spent = made == self.most_repeats();
        let stopped_by = match estimate {
            Some(it) if it.is_within(self.plan.precision) => Some(StoppedBy::Target),
            Some(_) => is_spent.then_some(StoppedBy::Budget),
            None => (is_spent || repeats.len() >= MOST_VAIN_REPEATS).then_some(StoppedBy::Died),
        };
        Ok(stopped_by.map(|stopped_by| Outcome { repeats, estimate, stopped_by }))
    }

    /// Of the starts that the rate is over. A sample stands for all the viable ones.
    fn viable_share(&self) -> f64 {
        let count = |starts: &Starts| starts.count(self.graph, self.plan.goal) as f64;
        match self.plan.starts {
            Starts::Viable | Starts::Sample(_) => 1.0,
            Starts::All | Starts::Listed { .. } => count(&self.viable) / count(&self.plan.starts),
        }
    }
}
