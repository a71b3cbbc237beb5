//! One heuristic on one board: independent repeats of splitting, until their mean is precise enough.
//!
//! *Splitting* makes many walks, called *copies*, side by side, and replaces those that die with
//! clones of the living. One such run is a *repeat*, and gives one estimate of the rate. A *look*
//! is a number of repeats after which the results are checked, to see whether to stop.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use knightlab_base::stats::{MeanOfRepeats, looks};
use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result, named_enum, text};
use knightlab_graphs::board::{Graph, StartList, StartMemory, Starts};
use knightlab_graphs::walk::{Repeat, Splitter};
use knightlab_runner::{Batch, Results, Unit};

use super::Rare;
use crate::kind::keys::NamedHeuristic;

/// The repeats before the first look at their results. Fewer could agree by luck.
const FEWEST_REPEATS: u64 = 16;

/// A case gives up if no copy has lived to the end at the first look after this many repeats.
const MOST_REPEATS_WITHOUT_SUCCESS: usize = 200;

/// By default a repeat has at least this many copies, if the budget and the memory allow.
const FEWEST_COPIES: u64 = 256;

/// A larger board loses more walks on the way, and needs more copies for a repeat to vary by less
/// than its mean. By default it gets one for every so many squares.
const SQUARES_PER_COPY: u64 = 1000;

/// The default number of copies must fit in this much memory. Each copy takes a byte for each
/// square.
const MOST_BYTES: u64 = 1 << 30;

/// This is mixed into the seed of every repeat, to keep its random stream apart from a plain walk's.
const STREAM_SALT: u64 = u64::MAX;

named_enum! {
    /// Why the repeats of a case ended, as the column `stopped_by` says.
    pub(super) enum RepeatsEnding {
        Target = "target",
        Budget = "budget",
        /// Every copy of every repeat died, so there is no estimate.
        Died = "died",
    }
}

/// What a finished case found.
pub(super) struct RareOutcome {
    pub repeats: Vec<Repeat>,
    /// This is `None` if every copy died.
    pub estimate: Option<MeanOfRepeats>,
    pub ending: RepeatsEnding,
}

/// One heuristic on one board. Its units share it, so that the splitter's tables are built once in
/// a round.
pub(super) struct RareCase<'a> {
    plan: &'a Rare,
    pub graph: &'a Graph,
    pub named: &'a NamedHeuristic,
    /// The number of walks that a repeat makes side by side.
    pub copies: u64,
    /// Each copy begins at one of these, at random.
    viable_starts: Starts,
    start_list: OnceLock<StartList<'a>>,
    splitter: Splitter<'a>,
}

impl<'a> RareCase<'a> {
    pub fn new(plan: &'a Rare, graph: &'a Graph, named: &'a NamedHeuristic) -> RareCase<'a> {
        let copies = plan.copies.unwrap_or_else(|| default_copies(graph, plan.budget));
        let splitter = Splitter::new(graph, &named.heuristic, plan.goal, plan.kernel);
        RareCase {
            plan,
            graph,
            named,
            copies,
            viable_starts: plan.starts.viable(graph, plan.goal),
            start_list: OnceLock::new(),
            splitter: splitter.within(copies, plan.memory_per_thread),
        }
    }

    /// Refuses a case whose first repeat would not fit in the budget, or in `memory` bytes.
    pub fn check_size(&self, memory: u64) -> Result<()> {
        let copies = format!("{} copies on {}", text::grouped(self.copies), self.graph);
        if self.most_repeats() == 0 {
            let moves = text::grouped(self.most_moves_per_repeat());
            let cause = format!("{copies} can take {moves} moves, more than the budget");
            return Err(Error::limit(cause).fix("raise `budget`, to many times that"));
        }
        if self.bytes() > memory {
            let needed = text::size(self.bytes());
            let free = text::size(memory);
            return Err(Error::limit(format!("{copies} need {needed} of {free} free"))
                .fix("use a smaller board or fewer `copies`, or allow more with --memory"));
        }
        Ok(())
    }

    /// The memory of one repeat.
    fn bytes(&self) -> u64 {
        let starts = StartMemory::new(&self.viable_starts, self.graph, self.plan.goal);
        starts.with(self.splitter.bytes(self.copies))
    }

    fn most_moves_per_repeat(&self) -> u64 {
        self.copies * self.graph.square_count() as u64
    }

    /// The repeats that the budget allows. Each is charged all the moves that it could make, since
    /// those that it does make depend on its luck.
    fn most_repeats(&self) -> u64 {
        self.plan.budget / self.most_moves_per_repeat()
    }

    fn seconds_per_repeat(&self) -> f64 {
        self.most_moves_per_repeat() as f64 * self.splitter.nanoseconds_per_move() as f64 / 1e9
    }

    /// An estimate of the time that its whole budget takes on one thread.
    pub fn most_seconds(&self) -> f64 {
        self.most_repeats() as f64 * self.seconds_per_repeat()
    }

    /// The numbers of repeats after which it may stop.
    pub fn looks(&self) -> impl Iterator<Item = u64> + use<> {
        looks(FEWEST_REPEATS, self.most_repeats())
    }

    /// A unit for each repeat of these numbers.
    pub fn batch(self: Arc<Self>, numbers: Range<u64>) -> Batch<'a> {
        let count = numbers.end - numbers.start;
        Batch::new(count, count, numbers.map(move |number| self.unit(number).into_any()))
    }

    fn unit(self: &Arc<Self>, number: u64) -> Unit<'a, Repeat> {
        let Rare { goal, seed, .. } = self.plan;
        let rule = &self.named.heuristic;
        let key = format!(
            "repeat {} {rule} {goal} seed {seed} starts {} copies {} number {number}",
            self.graph.key(),
            self.viable_starts,
            self.copies
        );
        let case = self.clone();
        Unit::new(key, self.seconds_per_repeat(), move |work| case.repeat(number, work.stop))
            .memory(self.bytes())
            .by(format!("repeat {rule}"))
            .about(self.graph)
    }

    /// Makes the repeat of this number.
    fn repeat(&self, number: u64, stop: &Stop) -> Result<Repeat> {
        let Rare { goal, seed, .. } = *self.plan;
        let list = self
            .start_list
            .get_or_init(|| StartList::new(&self.viable_starts, self.graph, goal, seed));
        let start_count = self.viable_starts.count(self.graph, goal);
        let mut random_stream = self.graph.random(seed).absorb(STREAM_SALT).absorb(number);
        let starts: Vec<_> =
            (0..self.copies).map(|_| list.get(random_stream.below(start_count) as usize)).collect();
        self.splitter.repeat(&starts, random_stream, stop)
    }

    /// The outcome, if the `results` hold every repeat up to a look at which the case ends.
    pub fn outcome(self: &Arc<Self>, results: &Results) -> Result<Option<RareOutcome>> {
        let mut repeats_made = 0;
        for look in self.looks() {
            if !self.clone().batch(repeats_made..look).finished_in(results) {
                break;
            }
            repeats_made = look;
            if let Some(outcome) = self.outcome_after(repeats_made, results)? {
                return Ok(Some(outcome));
            }
        }
        Ok(None)
    }

    /// The outcome, if the case ends after this many repeats, which the `results` must hold.
    pub fn outcome_after(
        self: &Arc<Self>,
        repeats_made: u64,
        results: &Results,
    ) -> Result<Option<RareOutcome>> {
        let mut repeats = Vec::new();
        for number in 0..repeats_made {
            if let Some(repeat) = results.get(&self.unit(number))? {
                repeats.push(repeat);
            }
        }
        let estimates: Vec<_> = repeats.iter().map(|repeat| repeat.estimate).collect();
        let over_viable = MeanOfRepeats::of(&estimates, self.copies, self.plan.confidence);
        let estimate = over_viable.map(|estimate| estimate.diluted(self.viable_share()));

        let is_budget_spent = repeats_made == self.most_repeats();
        let ending = match estimate {
            Some(estimate) if estimate.is_within(self.plan.precision) => RepeatsEnding::Target,
            Some(_) if is_budget_spent => RepeatsEnding::Budget,
            None if is_budget_spent || repeats.len() >= MOST_REPEATS_WITHOUT_SUCCESS => {
                RepeatsEnding::Died
            }
            _ => return Ok(None),
        };
        Ok(Some(RareOutcome { repeats, estimate, ending }))
    }

    /// The viable share of the starts that the rate is over. A sample stands for all the viable starts.
    fn viable_share(&self) -> f64 {
        let count = |starts: &Starts| starts.count(self.graph, self.plan.goal) as f64;
        match self.plan.starts {
            Starts::Viable | Starts::Sample(_) => 1.0,
            Starts::All | Starts::Listed { .. } => {
                count(&self.viable_starts) / count(&self.plan.starts)
            }
        }
    }
}

/// The copies of a repeat if the experiment does not give them. Splitting takes at least two.
fn default_copies(graph: &Graph, budget: u64) -> u64 {
    let squares = graph.square_count() as u64;
    let wanted = (squares / SQUARES_PER_COPY).max(FEWEST_COPIES);
    let within_memory = MOST_BYTES / graph.index_count() as u64;
    let within_budget = budget / FEWEST_REPEATS / squares;
    wanted.min(within_memory).min(within_budget).max(2)
}
