//! A case: the walks of every order from every start of one board, as units of work.
//!
//! An *order* is a ranking of the piece's eight moves, which breaks a rule's last ties. A *block*
//! is some orders from some starts, and makes one unit.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use knightlab_base::Result;
use knightlab_base::stop::Stop;
use knightlab_graphs::board::{Goal, Graph, StartList, StartMemory};
use knightlab_graphs::walk::{Heuristic, TieBreak, Walker};
use knightlab_runner::{Batch, Grid, Results, Slice, Unit};
use serde::{Deserialize, Serialize};

use super::Orders;

/// The squares that a unit walks, which take the fast kernel about a tenth of a second.
const SQUARES_PER_UNIT: u64 = 20_000_000;

/// On a very large board a unit still has this many walks.
const FEWEST_WALKS_PER_UNIT: u64 = 8;

/// Setting up the walker of an order costs as much as this many walks.
const SETUP_WALKS: u64 = 4;

/// How many of some walks were tours, and how many of those were closed.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Successes {
    pub tours: u64,
    pub closed: u64,
}

impl Successes {
    /// The number that meet the goal.
    pub fn meeting_goal(self, goal: Goal) -> u64 {
        match goal {
            Goal::Open => self.tours,
            Goal::Closed => self.closed,
        }
    }

    pub fn add(&mut self, other: Successes) {
        self.tours += other.tours;
        self.closed += other.closed;
    }
}

/// The walks of some orders from some starts, summed both ways.
// Journals hold this type: a change to its fields needs a new key for the units that store it.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct SuccessSums {
    pub by_order: Vec<Successes>,
    pub by_start: Vec<Successes>,
}

impl SuccessSums {
    fn new(orders: usize, starts: usize) -> SuccessSums {
        SuccessSums {
            by_order: vec![Successes::default(); orders],
            by_start: vec![Successes::default(); starts],
        }
    }

    /// Takes in the sums of the orders and starts at these `indices`.
    fn add(&mut self, indices: OrderBlock, more: SuccessSums) {
        for (sum, more) in self.by_order[indices.orders].iter_mut().zip(more.by_order) {
            sum.add(more);
        }
        for (sum, more) in self.by_start[indices.starts].iter_mut().zip(more.by_start) {
            sum.add(more);
        }
    }
}

/// Some orders from some starts, which are given by their indices.
#[derive(Clone)]
struct OrderBlock {
    orders: Range<usize>,
    starts: Range<usize>,
}

impl OrderBlock {
    /// Turns `indices` within this block into indices among all the board's orders and starts.
    fn absolute(&self, indices: &OrderBlock) -> OrderBlock {
        let first_order = self.orders.start;
        let first_start = self.starts.start;
        OrderBlock {
            orders: first_order + indices.orders.start..first_order + indices.orders.end,
            starts: first_start + indices.starts.start..first_start + indices.starts.end,
        }
    }
}

/// The most orders and starts of a block.
struct OrderBlockSize {
    orders: u64,
    starts: u64,
}

/// Every order from every start of one board.
pub(super) struct OrdersCase<'a> {
    plan: &'a Orders,
    pub graph: &'a Graph,
    start_count: u64,
    starts: OnceLock<StartList<'a>>,
}

impl<'a> OrdersCase<'a> {
    pub fn new(plan: &'a Orders, graph: &'a Graph) -> OrdersCase<'a> {
        let start_count = plan.starts.count(graph, plan.goal);
        OrdersCase { plan, graph, start_count, starts: OnceLock::new() }
    }

    pub fn starts(&self) -> &StartList<'a> {
        let Orders { starts, goal, seed, .. } = self.plan;
        self.starts.get_or_init(|| StartList::new(starts, self.graph, *goal, *seed))
    }

    pub fn walks(&self) -> u64 {
        self.start_count * self.plan.orders.len() as u64
    }

    /// The most squares that the walks can visit.
    pub fn most_squares(&self) -> f64 {
        self.walks() as f64 * self.graph.square_count() as f64
    }

    /// Refuses a board whose walks or tables would not fit in `free` bytes even on one thread.
    pub fn require_memory(&self, free: u64) -> Result<()> {
        let walker_bytes = self.walker(&self.without_order()).memory(self.start_count, 0);
        // The tables are made from the sums of every start.
        let peak_bytes = walker_bytes.max(self.start_count * size_of::<Successes>() as u64);
        self.start_memory().require(self.graph, [walker_bytes, peak_bytes], free)
    }

    fn start_memory(&self) -> StartMemory {
        StartMemory::new(&self.plan.starts, self.graph, self.plan.goal)
    }

    /// The plan's rule with its random ties, which stands for every order in keys and estimates.
    fn without_order(&self) -> Heuristic {
        self.plan.rule.clone().into()
    }

    fn walker<'h>(&self, heuristic: &'h Heuristic) -> Walker<'h> {
        let Orders { goal, seed, kernel, .. } = *self.plan;
        Walker::new(self.graph, heuristic, goal, seed, kernel)
    }

    /// All the units of the case.
    pub fn batch(self: Arc<Self>) -> Batch<'a> {
        let size = self.block_size();
        let orders = self.plan.orders.len() as u64;
        let count = orders.div_ceil(size.orders) * self.start_count.div_ceil(size.starts);
        Batch::new(count, self.walks(), self.units().map(|(_, unit)| unit.into_any()))
    }

    /// The unit of each block.
    fn units(
        self: Arc<Self>,
    ) -> impl Iterator<Item = (OrderBlock, Unit<'a, SuccessSums>)> + Send + use<'a> {
        let Orders { starts, orders, goal, seed, resources, .. } = self.plan;
        let graph = self.graph;
        let heuristic = self.without_order();
        let case_key = format!(
            "{} {heuristic} {goal} seed {seed} from {} {} orders",
            graph.key(),
            starts.on(graph),
            orders.len()
        );

        let walker = self.walker(&heuristic);
        let start_memory = self.start_memory();
        let spare_bytes = start_memory.left_of(resources.memory_per_thread());
        let walker_bytes = walker.memory(self.start_count, spare_bytes);
        let nanoseconds_per_walk =
            heuristic.nanoseconds_per_square(graph, u64::MAX) * graph.square_count() as u64;
        let at_once = walker.walks_at_once();
        let speed_class = walker.speed_class();

        self.blocks().map(move |block| {
            let key = format!("{case_key}: orders {:?}, starts {:?}", block.orders, block.starts);
            let order_count = block.orders.len();
            let start_count = block.starts.len();
            let walks = order_count as u64 * (start_count as u64 + SETUP_WALKS);
            let seconds = 1e-9 * walks as f64 * nanoseconds_per_walk as f64;

            // The rows of the grid are the block's orders, and its columns are the block's starts.
            let grid =
                Grid { rows: order_count as u64, columns: start_count, at_once: at_once.clone() };
            let empty = move || SuccessSums::new(order_count, start_count);
            let case = self.clone();
            let unit_block = block.clone();
            let add_slice = move |sum: &mut SuccessSums,
                                  Slice { rows, columns }: Slice,
                                  stop: &Stop| {
                let indices =
                    OrderBlock { orders: rows.start as usize..rows.end as usize, starts: columns };
                let more = case.walk(&unit_block.absolute(&indices), walker_bytes, stop)?;
                sum.add(indices, more);
                Ok(())
            };
            let unit = Unit::sliced(key, seconds, grid, empty, add_slice)
                .memory(start_memory.with(walker_bytes))
                .by(speed_class.clone())
                .about(graph);
            (block, unit)
        })
    }

    fn block_size(&self) -> OrderBlockSize {
        let walks =
            (SQUARES_PER_UNIT / self.graph.square_count() as u64).max(FEWEST_WALKS_PER_UNIT);
        let starts = walks.min(self.start_count);
        OrderBlockSize { orders: (walks / (starts + SETUP_WALKS)).max(1), starts }
    }

    /// All the blocks of the first orders, then those of the next.
    fn blocks(&self) -> impl Iterator<Item = OrderBlock> + Send + use<> {
        let size = self.block_size();
        let start_ranges = split_range(self.start_count as usize, size.starts as usize);
        split_range(self.plan.orders.len(), size.orders as usize).flat_map(move |orders| {
            start_ranges.clone().map(move |starts| OrderBlock { orders: orders.clone(), starts })
        })
    }

    /// Makes the walks of a block. Each walker may use `memory` bytes.
    fn walk(&self, block: &OrderBlock, memory: u64, stop: &Stop) -> Result<SuccessSums> {
        let orders = &self.plan.orders[block.orders.clone()];
        let starts = self.starts().squares(block.starts.clone());
        let mut sums = SuccessSums::new(orders.len(), starts.len());
        for (&order, of_order) in orders.iter().zip(&mut sums.by_order) {
            stop.check()?;
            let mut rule = self.plan.rule.clone();
            rule.tie_break = TieBreak::Order(order);
            // The rule makes no random choice, so one trial is enough.
            let tallies = self.walker(&rule.into()).tally(&starts, 0..1, memory, stop)?;
            for (tally, of_start) in tallies.iter().zip(&mut sums.by_start) {
                let successes = Successes { tours: tally.tours, closed: tally.closed };
                of_order.add(successes);
                of_start.add(successes);
            }
        }
        Ok(sums)
    }

    /// The whole board's sums, if every unit is finished.
    pub fn sums(self: &Arc<Self>, results: &Results) -> Result<Option<SuccessSums>> {
        // The sums can be large, so they are not allocated until every unit is known to be there.
        if !self.clone().units().all(|(_, unit)| results.has(&unit.into_any().label)) {
            return Ok(None);
        }
        let mut board_sums = SuccessSums::new(self.plan.orders.len(), self.start_count as usize);
        for (block, unit) in self.clone().units() {
            let Some(sums) = results.get(&unit)? else { return Ok(None) };
            board_sums.add(block, sums);
        }
        Ok(Some(board_sums))
    }
}

/// Cuts `0..count` into ranges of this `length`, of which the last may be shorter.
fn split_range(count: usize, length: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    (0..count).step_by(length).map(move |first| first..count.min(first + length))
}
