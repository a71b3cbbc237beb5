//! A case: the walks of every order from every start of one board, as units of work.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use knightlab_base::Result;
use knightlab_base::stop::Stop;
use knightlab_graphs::board::{Goal, Graph, StartList, StartMemory};
use knightlab_graphs::walk::{TieBreak, Walker};
use knightlab_runner::{Batch, Grid, Results, Slice, Unit};
use serde::{Deserialize, Serialize};

use super::Orders;

/// About a tenth of a second of the fast kernel.
const SQUARES_A_UNIT: u64 = 20_000_000;

/// What setting an order up costs, in walks.
const SETTING_UP: u64 = 4;

/// The successes of some walks.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Successes {
    pub tours: u64,
    pub closed: u64,
}

impl Successes {
    pub fn towards(self, goal: Goal) -> u64 {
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
        let [by_order, by_start] = [orders, starts].map(|count| vec![Successes::default(); count]);
        SuccessSums { by_order, by_start }
    }

    /// Takes in the sums of the orders and starts at these places.
    fn add(&mut self, places: OrderBlock, more: SuccessSums) {
        let sums = self.by_order[places.orders].iter_mut().chain(&mut self.by_start[places.starts]);
        for (sum, more) in sums.zip(more.by_order.into_iter().chain(more.by_start)) {
            sum.add(more);
        }
    }
}

/// The places of a unit's orders and starts.
#[derive(Clone)]
pub(super) struct OrderBlock {
    orders: Range<usize>,
    starts: Range<usize>,
}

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
    pub fn squares(&self) -> f64 {
        self.walks() as f64 * self.graph.square_count() as f64
    }

    /// Refuses a board whose walks or tables would not fit in `free` bytes even on one thread.
    pub fn require_memory(&self, free: u64) -> Result<()> {
        let walker = self.walker().memory(self.start_count, 0);
        // The tables are made from the sums of every start.
        let work = walker.max(self.start_count * size_of::<Successes>() as u64);
        self.start_memory().require(self.graph, [walker, work], free)
    }

    fn start_memory(&self) -> StartMemory {
        StartMemory::new(&self.plan.starts, self.graph, self.plan.goal)
    }

    /// It costs what the walker of any order does.
    fn walker(&self) -> Walker<'a> {
        let Orders { heuristic, goal, seed, kernel, .. } = self.plan;
        Walker::new(self.graph, heuristic, *goal, *seed, *kernel)
    }

    pub fn batch(self: Arc<Self>) -> Batch<'a> {
        let (orders_each, starts_each) = self.block_sides();
        let orders = self.plan.orders.len() as u64;
        let count = orders.div_ceil(orders_each) * self.start_count.div_ceil(starts_each);
        Batch::new(count, self.walks(), self.units().map(|(_, unit)| unit.into_any()))
    }

    fn units(
        self: Arc<Self>,
    ) -> impl Iterator<Item = (OrderBlock, Unit<'a, SuccessSums>)> + Send + use<'a> {
        let Orders { starts, orders, heuristic, goal, seed, resources, .. } = self.plan;
        let graph = self.graph;
        let count = orders.len();
        let starts = starts.on(graph);
        let name =
            format!("{} {heuristic} {goal} seed {seed} from {starts} {count} orders", graph.key());
        let list = self.start_memory();
        let memory =
            self.walker().memory(self.start_count, list.left_of(resources.memory_per_thread()));
        let nanoseconds =
            heuristic.nanoseconds_per_square(graph, u64::MAX) * graph.square_count() as u64;
        let at_once = self.walker().walks_at_once();
        let method = self.walker().speed_class();
        self.blocks().map(move |block| {
            let OrderBlock { orders, starts } = &block;
            let key = format!("{name}: orders {orders:?}, starts {starts:?}");
            let walks = orders.len() as u64 * (starts.len() as u64 + SETTING_UP);
            let seconds = 1e-9 * walks as f64 * nanoseconds as f64;
            let case = self.clone();
            let first_order = orders.start;
            let first_start = starts.start;
            let add = move |sum: &mut SuccessSums, Slice { rows, columns }: Slice, stop: &Stop| {
                let places =
                    OrderBlock { orders: rows.start as usize..rows.end as usize, starts: columns };
                let walks = OrderBlock {
                    orders: first_order + places.orders.start..first_order + places.orders.end,
                    starts: first_start + places.starts.start..first_start + places.starts.end,
                };
                sum.add(places, case.walk(&walks, memory, stop)?);
                Ok(())
            };
            let rows = orders.len();
            let columns = starts.len();
            let grid = Grid { rows: rows as u64, columns, at_once: at_once.clone() };
            let unit =
                Unit::sliced(key, seconds, grid, move || SuccessSums::new(rows, columns), add);
            (block, unit.memory(list.with(memory)).by(method.clone()).about(graph))
        })
    }

    /// The most orders and starts of a block.
    fn block_sides(&self) -> (u64, u64) {
        let walks = (SQUARES_A_UNIT / self.graph.square_count() as u64).max(8);
        let starts_each = walks.min(self.start_count);
        ((walks / (starts_each + SETTING_UP)).max(1), starts_each)
    }

    fn blocks(&self) -> impl Iterator<Item = OrderBlock> + Send + use<> {
        let (orders_each, starts_each) = self.block_sides();
        let runs = |count: usize, each: usize| {
            (0..count).step_by(each).map(move |first| first..count.min(first + each))
        };
        let starts = runs(self.start_count as usize, starts_each as usize);
        runs(self.plan.orders.len(), orders_each as usize).flat_map(move |orders| {
            starts.clone().map(move |starts| OrderBlock { orders: orders.clone(), starts })
        })
    }

    fn walk(&self, block: &OrderBlock, memory: u64, stop: &Stop) -> Result<SuccessSums> {
        let Orders { orders, goal, seed, kernel, .. } = self.plan;
        let starts = &self.starts().squares(block.starts.clone());
        let mut sums = SuccessSums::new(block.orders.len(), starts.len());
        let mut rule = self.plan.heuristic.require_rule("an order of moves")?.clone();
        for (&order, of_order) in orders[block.orders.clone()].iter().zip(&mut sums.by_order) {
            stop.check()?;
            rule.tie_break = TieBreak::Order(order);
            let heuristic = rule.clone().into();
            let walker = Walker::new(self.graph, &heuristic, *goal, *seed, *kernel);
            let tallies = walker.tally(starts, 0..1, memory, stop)?;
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
        if !self.clone().units().all(|(_, unit)| results.has(&unit.into_any().label)) {
            return Ok(None);
        }
        let mut all = SuccessSums::new(self.plan.orders.len(), self.start_count as usize);
        for (block, unit) in self.clone().units() {
            let Some(sums) = results.get(&unit)? else { return Ok(None) };
            all.add(block, sums);
        }
        Ok(Some(all))
    }
}
