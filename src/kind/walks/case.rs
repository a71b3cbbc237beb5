//! A case: the walks of one heuristic on one board, which make one row of the rates.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use knightlab_base::stats::Design;
use knightlab_base::stop::Stop;
use knightlab_base::{Result, text};
use knightlab_graphs::board::{Board, Graph, Square, StartList, StartMemory, Starts};
use knightlab_graphs::tour::Measurer;
use knightlab_graphs::walk::{CaseWalks, LaneGroup, Tally, Walker};
use knightlab_runner::{Batch, Grid, Grouping, Results, Slice, Stored, Unit};

use super::per_walk::{self, SingleWalk};
use super::{Failures, Walks};
use crate::kind::blocks::{self, Tier, WalkBlock};
use crate::kind::keys::NamedHeuristic;

/// What beginning and ending a walk cost, in squares.
const OVERHEAD: u64 = 8;

/// What a square counts for in anything but a tally of the knight's greedy walks on a whole
/// rectangle. It decides the [`blocks`], so it stays as it is however fast those become.
const TRACING: u64 = 16;

/// About the time of a square that is traced and measured.
const TRACED_NANOSECONDS: u64 = 70;

/// Its units share it, so that its tables are built once, and freed after the last of them.
pub(super) struct WalkCase<'a> {
    plan: &'a Walks,
    pub graph: &'a Graph,
    pub named: &'a NamedHeuristic,
    choice: Cow<'a, Starts>,
    pub start_count: u64,
    /// For each start.
    pub trials: u64,
    walker: Walker<'a>,
    starts: OnceLock<StartList<'a>>,
    measurer: OnceLock<Option<Measurer>>,
}

/// Some of a block's walks: these trials from these starts, which have these places in the block.
struct SomeWalks<'a> {
    starts: &'a [Square],
    places: Range<usize>,
    trials: Range<u64>,
}

impl<'a> WalkCase<'a> {
    pub fn new(plan: &'a Walks, graph: &'a Graph, named: &'a NamedHeuristic) -> WalkCase<'a> {
        let Walks { goal, seed, kernel, .. } = *plan;
        let heuristic = &named.heuristic;
        let narrowed = heuristic.covered_starts(&plan.starts, graph, goal, seed);
        let choice = narrowed.map_or(Cow::Borrowed(&plan.starts), Cow::Owned);
        WalkCase {
            plan,
            graph,
            named,
            start_count: choice.count(graph, goal),
            choice,
            trials: if heuristic.is_random() { plan.trials.most } else { 1 },
            walker: Walker::new(graph, heuristic, goal, seed, kernel),
            starts: OnceLock::new(),
            measurer: OnceLock::new(),
        }
    }

    /// The same case, if it stops after so many trials.
    #[must_use]
    pub fn stopped_at(self, trials: u64) -> WalkCase<'a> {
        WalkCase { trials, ..self }
    }

    pub fn starts(&self) -> &StartList<'a> {
        let Walks { goal, seed, .. } = *self.plan;
        self.starts.get_or_init(|| StartList::new(&self.choice, self.graph, goal, seed))
    }

    /// Whether the heuristic is not defined from some of the experiment's starts.
    pub fn is_narrowed(&self) -> bool {
        matches!(self.choice, Cow::Owned(_))
    }

    pub fn walks(&self) -> u128 {
        u128::from(self.start_count) * u128::from(self.trials)
    }

    /// The work of one walk, in squares of the fast kernel. Few rescues spend their whole budget.
    pub fn work(&self, is_traced: bool) -> u64 {
        let rescue = self.named.heuristic.rescue().map_or(0, |rescue| rescue.budget / 16);
        let squares = self.graph.square_count() as u64 + OVERHEAD + rescue;
        let is_fast = !is_traced
            && self.named.heuristic.rule().is_some()
            && self.named.heuristic.rescue().is_none()
            && self.graph.knight_board().is_some_and(Board::is_rectangle);
        if is_fast { squares } else { squares * TRACING }
    }

    /// Refuses a case whose walks or tables would not fit in `free` bytes even on one thread.
    pub fn require_memory(&self, free: u64) -> Result<()> {
        let walker = self.walker.memory(1, 0);
        let name = text::excerpt(&self.named.name);
        let case = format_args!("`{name}` on {}", self.graph);
        self.start_memory().require(case, [walker, walker + self.tally_bytes()], free)
    }

    fn start_memory(&self) -> StartMemory {
        StartMemory::new(&self.choice, self.graph, self.plan.goal)
    }

    /// The memory of the widest block's tallies: their sum, those being added, and their encoding.
    fn tally_bytes(&self) -> u64 {
        let widest = self.tiers().map(|tier| tier.starts_each).max().unwrap_or(0);
        3 * widest.min(self.start_count) * size_of::<Tally>() as u64
    }

    /// How it can share the kernel's lanes with other boards, if it is one unit of a few walks.
    pub fn shared_lanes(&self) -> Option<LaneGroup> {
        // Mapping failures would build its tables, and waiting for a group would keep them.
        let is_free = || self.tally_count() == 1 && !self.plan.failures.includes(self.graph);
        self.walker.lane_group(self.walks() as u64).filter(|_| is_free())
    }

    /// Every trial from these starts.
    pub fn walks_from<'s>(&'s self, starts: &'s [Square]) -> CaseWalks<'s, 'a> {
        (&self.walker, starts, 0..self.trials)
    }

    pub fn tiers(&self) -> Box<dyn Iterator<Item = Tier> + Send> {
        let starts = self.start_count;
        let trials = self.trials;
        let work = self.work(false);
        match self.plan.trials.target {
            Some(_) => Box::new(blocks::short_tiers(starts, trials, work)),
            None => Box::new(blocks::tiers(starts, trials, work)),
        }
    }

    fn tally_count(&self) -> u64 {
        self.tiers().map(Tier::block_count).sum()
    }

    /// An estimate of the time that its tallies take, like a unit's.
    pub fn seconds(&self) -> f64 {
        let walks = self.walks().min(u64::MAX.into()) as u64;
        self.seconds_for(walks, self.named.heuristic.nanoseconds_per_square(self.graph, walks))
    }

    fn seconds_for(&self, walks: u64, nanoseconds_per_square: u64) -> f64 {
        self.work(true) as f64 / TRACING as f64 * walks as f64 * nanoseconds_per_square as f64 / 1e9
    }

    /// How the walks were chosen, given how many starts an estimate is to cover.
    pub fn design(&self, starts: usize) -> Design {
        let is_random = self.named.heuristic.is_random();
        let population = self.graph.viable_count(self.plan.goal) as u64;
        match *self.choice {
            Starts::Sample(size) if size < population => {
                Design::Clustered { population, is_random }
            }
            _ if !is_random => Design::Census,
            _ if starts == 1 => Design::Single,
            _ => Design::Stratified,
        }
    }

    /// All its units: a batch for each sort that the experiment asks for.
    pub fn batches(
        self: Arc<Self>,
        grouping: impl Fn() -> Option<Grouping<'a>> + Send + 'a,
    ) -> impl Iterator<Item = Batch<'a>> + Send {
        std::iter::once(self.clone().tally_batch(0, grouping)).chain(self.detail_batches())
    }

    /// The units that tally the trials from the `first` on, with which a tier must begin.
    pub fn tally_batch(
        self: Arc<Self>,
        first: u64,
        grouping: impl Fn() -> Option<Grouping<'a>> + Send + 'a,
    ) -> Batch<'a> {
        let tiers = || self.tiers().filter(move |tier| tier.trials.start >= first);
        let count = tiers().map(Tier::block_count).sum();
        let walks = self.start_count * (self.trials - first);
        let tallies = self.clone().tally_units(tiers().flat_map(Tier::blocks));
        let tallies = tallies.map(move |(_, unit)| match grouping() {
            Some(grouping) => unit.into_any().grouped(grouping),
            None => unit.into_any(),
        });
        Batch::new(count, walks, tallies)
    }

    /// The units that make the walks again, to map their failures or to list them.
    pub fn detail_batches(self: Arc<Self>) -> impl Iterator<Item = Batch<'a>> + Send {
        let starts = self.start_count;
        let trials = self.trials;
        let work = self.work(true);
        let walks = self.walks() as u64;
        let failures = self.plan.failures.includes(self.graph).then(|| {
            let units = self.clone().failure_units().map(Unit::into_any);
            Batch::new(blocks::count(starts, trials, work), walks, units)
        });
        let single = self.plan.per_walk.includes(self.graph).then(|| {
            let units = self.clone().single_walk_units().map(|(_, unit)| unit.into_any());
            Batch::new(
                blocks::count_by_trial(starts, trials, per_walk::block_size(work)),
                walks,
                units,
            )
        });
        failures.into_iter().chain(single)
    }

    /// The units that tally each start of some `blocks`, each with the places of its starts.
    fn tally_units(
        self: Arc<Self>,
        blocks: impl Iterator<Item = WalkBlock> + Send,
    ) -> impl Iterator<Item = (Range<usize>, Unit<'a, Vec<Tally>>)> + Send {
        let walks = self.walks() as u64;
        let starts = self.start_memory();
        let tallies = self.tally_bytes();
        let offered =
            starts.left_of(self.plan.resources.memory_per_thread()).saturating_sub(tallies);
        let walker = self.walker.memory(walks, offered);
        let memory = starts.with(walker + tallies);
        let allowance = walker.max(offered);
        let nanoseconds = self.named.heuristic.nanoseconds_per_square(self.graph, walks);
        blocks.map(move |block| {
            let count = block.starts.len();
            let add = move |case: &WalkCase<'_>,
                            sum: &mut Vec<Tally>,
                            walks: SomeWalks<'_>,
                            stop: &Stop| {
                let more = case.walker.tally(walks.starts, walks.trials, allowance, stop)?;
                add_each(&mut sum[walks.places], &more);
                Ok(())
            };
            let empty = move || vec![Tally::default(); count];
            let unit = self.unit("tally", &block, nanoseconds, empty, add);
            (block.starts, unit.memory(memory))
        })
    }

    /// The units that map the failures, if the experiment asks for this board's.
    fn failure_units(self: Arc<Self>) -> impl Iterator<Item = Unit<'a, Failures>> + Send + use<'a> {
        let graph = self.graph;
        let goal = self.plan.goal;
        let trials = if self.plan.failures.includes(graph) { self.trials } else { 0 };
        let nanoseconds = 1 + self.named.heuristic.nanoseconds_per_square(graph, u64::MAX);
        let memory = self.walker.memory(u64::MAX, self.plan.resources.memory_per_thread());
        blocks::cut(self.start_count, trials, self.work(true)).map(move |block| {
            let add = move |case: &WalkCase<'_>,
                            sum: &mut Failures,
                            walks: SomeWalks<'_>,
                            stop: &Stop| {
                let SomeWalks { starts, trials, .. } = walks;
                sum.add(Failures::find((&case.walker, memory), goal, starts, trials, stop)?);
                Ok(())
            };
            let unit =
                self.unit("failures", &block, nanoseconds, move || Failures::none(graph), add);
            unit.memory(self.start_memory().with(memory + Failures::bytes(graph)))
        })
    }

    /// The units that list single walks, if the experiment asks for this board's.
    pub fn single_walk_units(
        self: Arc<Self>,
    ) -> impl Iterator<Item = (WalkBlock, Unit<'a, Vec<SingleWalk>>)> + Send + use<'a> {
        let graph = self.graph;
        let is_wanted = self.plan.per_walk.includes(self.graph);
        let trials = if is_wanted { self.trials } else { 0 };
        blocks::by_trial(self.start_count, trials, per_walk::block_size(self.work(true))).map(
            move |block| {
                let add = |case: &WalkCase<'_>,
                           list: &mut Vec<SingleWalk>,
                           walks: SomeWalks<'_>,
                           stop: &Stop| {
                    let measurer = case.measurer.get_or_init(|| Measurer::new(case.graph)).as_ref();
                    list.extend(per_walk::make(
                        (&case.walker, measurer),
                        walks.starts,
                        walks.trials,
                        stop,
                    )?);
                    Ok(())
                };
                let unit = self.unit("single", &block, TRACED_NANOSECONDS, Vec::new, add);
                let work = Walker::tracing_bytes(graph) + 2 * graph.index_count() as u64;
                (block, unit.memory(self.start_memory().with(work)))
            },
        )
    }

    /// A unit that adds up the walks of a block, trial by trial, so that a later run with more
    /// trials carries on from it.
    fn unit<T: Stored + 'a>(
        self: &Arc<Self>,
        sort: &str,
        block: &WalkBlock,
        nanoseconds_per_square: u64,
        empty: impl Fn() -> T + Send + Sync + 'a,
        add: impl Fn(&WalkCase<'_>, &mut T, SomeWalks<'_>, &Stop) -> Result<()> + Send + Sync + 'a,
    ) -> Unit<'a, T> {
        let case = self.clone();
        let WalkBlock { starts, trials } = block.clone();
        let Walks { goal, seed, .. } = self.plan;
        let heuristic = self.named.heuristic.key();
        let key = format!(
            "{sort} {} {heuristic} {goal} seed {seed} starts {} {}..{} trial {}",
            self.graph.key(),
            self.choice.on(self.graph),
            starts.start,
            starts.end,
            trials.start
        );
        let rows = trials.end - trials.start;
        let columns = starts.len();
        let seconds = self.seconds_for(columns as u64 * rows, nanoseconds_per_square);
        let grid = Grid { rows, columns, at_once: self.walker.walks_at_once() };
        let add = move |sum: &mut T, Slice { rows, columns }: Slice, stop: &Stop| {
            let walks = SomeWalks {
                starts: &case
                    .starts()
                    .squares(starts.start + columns.start..starts.start + columns.end),
                places: columns,
                trials: trials.start + rows.start..trials.start + rows.end,
            };
            add(&case, sum, walks, stop)
        };
        Unit::sliced(key, seconds, grid, empty, add)
            .extent(rows)
            .by(format!("{sort} {} {heuristic}", self.walker.speed_class()))
            .about(self.graph)
    }

    pub fn is_finished(self: &Arc<Self>, results: &Results) -> bool {
        self.clone().batches(|| None).all(|batch| batch.finished_in(results))
    }

    /// Hands each start of a finished case to `take` with its tally, and gives the seconds that they
    /// all took. The tiers are read side by side, so that only one block's tallies are held.
    pub fn read_tallies(
        self: &Arc<Self>,
        results: &Results,
        mut take: impl FnMut(Square, &Tally) -> Result<()>,
    ) -> Result<f64> {
        let units = |tier: Tier| self.clone().tally_units(tier.blocks()).peekable();
        let mut tiers: Vec<_> = self.tiers().map(units).collect();
        let mut ahead = VecDeque::new();
        let mut seconds = 0.0;
        for place in 0..self.start_count as usize {
            for units in &mut tiers {
                while let Some((places, unit)) = units.next_if(|(it, _)| it.start == place) {
                    ahead.resize(ahead.len().max(places.len()), Tally::default());
                    add_each(&mut ahead, &results.get(&unit)?.unwrap_or_default());
                    seconds += results.seconds(&unit).unwrap_or(0.0);
                }
            }
            take(self.starts().get(place), &ahead.pop_front().expect("a block has each start"))?;
        }
        Ok(seconds)
    }

    /// The failures of a finished case, if they were asked for.
    pub fn failures(self: &Arc<Self>, results: &Results) -> Result<Option<Failures>> {
        let mut all: Option<Failures> = None;
        for unit in self.clone().failure_units() {
            let Some(more) = results.get(&unit)? else { continue };
            match &mut all {
                Some(all) => all.add(more),
                None => all = Some(more),
            }
        }
        Ok(all)
    }
}

fn add_each<'t>(all: impl IntoIterator<Item = &'t mut Tally>, more: &[Tally]) {
    for (tally, more) in all.into_iter().zip(more) {
        tally.add(more);
    }
}
