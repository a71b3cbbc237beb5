//! The `orders` kind: ties broken by each fixed order of the eight moves in turn.

mod case;
mod tables;

use std::sync::Arc;

use case::OrdersCase;
use knightlab_base::keys::{Keys, Node};
use knightlab_base::random::{Shuffle, SplitMix};
use knightlab_base::table::Tables;
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Goal, Graph, Starts};
use knightlab_graphs::walk::{Heuristic, Kernel, Order, TieBreak};
use knightlab_runner::{Batch, Batches, Resources, Results, Units};

use super::{Context, Findings, Kind, Plan, keys};

pub(super) const KIND: Kind = Kind {
    name: "orders",
    summary: "all 40,320 fixed move orders as tie-breaks, with the best and the worst",
    revision: 1,
    table_revision: 1,
    keys: &["boards", "piece", "starts", "orders", "rule", "goal"],
    starter: r#"kind = "orders"
title = "Move orders compared"
boards = [6, 8]
starts = "all"      # or "viable", "corner", "centre", ["a1", "2,3"], { sample = 50 }
orders = "all"      # or { sample = 1000 }
rule = "degree"     # the criteria that come before the order
goal = "open"       # or "closed": which tours count as successes
"#,
    plan,
    outputs: tables::OUTPUTS,
};

const MAX_ROWS: usize = 50_000_000;
/// In squares: about 50 days of one thread.
const MAX_WORK: f64 = 1e15;

struct Orders {
    graphs: Vec<Graph>,
    unused_columns: Vec<&'static str>,
    starts: Starts,
    /// Sorted by their digits.
    orders: Vec<Order>,
    /// The criteria; its own tie-break is never used.
    heuristic: Heuristic,
    goal: Goal,
    seed: u64,
    kernel: Kernel,
    resources: Resources,
}

fn plan(keys: &Keys, context: &Context) -> Result<Box<dyn Plan>> {
    let graphs = keys::graphs(keys, context.files, require_eight_moves)?;
    let count = keys.read("orders", read_count)?.unwrap_or(Order::COUNT);
    let shuffled = Shuffle::new(Order::COUNT, SplitMix::new(context.seed));
    let mut places: Vec<u64> = shuffled.take(count as usize).collect();
    places.sort_unstable();
    let plan = Orders {
        starts: keys::starts(keys, &graphs, context.files)?,
        orders: places.into_iter().map(Order::nth).collect(),
        heuristic: keys.read("rule", read_rule)?.map_or_else(|| "degree".parse(), Ok)?,
        goal: keys.read("goal", |node| node.choice("goal", &Goal::NAMED))?.unwrap_or(Goal::Open),
        seed: context.seed,
        kernel: context.machine.kernel,
        resources: context.machine.resources,
        unused_columns: super::unused_columns(&graphs, keys.get("piece").is_some()),
        graphs,
    };
    keys.require("boards", "8")?.locate(plan.check_size())?;
    Ok(Box::new(plan))
}

fn require_eight_moves(graph: &Graph) -> Result<()> {
    let fix = "use kind = \"walks\", with heuristics such as degree+first";
    let piece =
        graph.require_geometry("trying the orders of a piece's moves").map_err(|it| it.fix(fix))?;
    match piece.steps(false).len() {
        8 => Ok(()),
        moves => {
            Err(Error::new(format!("the orders are those of 8 moves, and `{piece}` has {moves}"))
                .fix(fix))
        }
    }
}

fn read_count(node: &Node) -> Result<u64> {
    if node.is_table() {
        let size = node.table(&["sample"])?.require("sample", "1000")?;
        return size.count("the sample", 1..=Order::COUNT);
    }
    node.choice("choice of orders", &[("all", Order::COUNT)]).map_err(|error| {
        error.fix(
            "write \"all\" or { sample = 1000 }; given orders are heuristics of kind = \"walks\", \
             as in degree+order:12345678",
        )
    })
}

fn read_rule(node: &Node) -> Result<Heuristic> {
    let heuristic: Heuristic = node.parse()?;
    if node.locate(heuristic.require_rule("an order of moves"))?.tie_break == TieBreak::Random {
        return Ok(heuristic);
    }
    let error = node.error("this rule has its own order, and leaves no tie for another to break");
    Err(error.fix("give only criteria, as in degree+near-edge"))
}

impl Orders {
    /// One for each board that has a start.
    fn cases(&self) -> impl Iterator<Item = OrdersCase<'_>> + Send {
        self.graphs.iter().map(|graph| OrdersCase::new(self, graph)).filter(|case| case.walks() > 0)
    }

    fn check_size(&self) -> Result<()> {
        let smaller = "use fewer boards, or a sample: orders = { sample = 1000 }";
        if self.graphs.len().saturating_mul(self.orders.len()) > MAX_ROWS {
            let limit = text::grouped(MAX_ROWS);
            let cause = format!("boards times orders may be at most {limit}");
            return Err(Error::new(cause).fix(smaller));
        }
        let work: f64 = self.cases().map(|case| case.squares()).sum();
        if work > MAX_WORK {
            let cause = format!("this is more work than {} moves", text::grouped(MAX_WORK));
            return Err(Error::new(cause).fix(smaller));
        }
        if work == 0.0 {
            return Err(Error::new("none of these boards has a viable start")
                .fix("use other boards, or starts = \"all\""));
        }
        self.cases().try_for_each(|case| case.require_memory(self.resources.memory))
    }
}

impl Plan for Orders {
    fn describe(&self) -> String {
        format!(
            "{}, {}, {}",
            keys::describe(&self.graphs),
            text::counted(self.orders.len() as u64, "order"),
            text::counted(self.cases().map(|case| case.walks()).sum(), "walk")
        )
    }

    fn notices(&self) -> Vec<String> {
        let empty = self.graphs.iter().find(|graph| self.starts.count(graph, self.goal) == 0);
        let notice = |board| format!("{board}: a board with no viable start gets no row");
        empty.map(notice).into_iter().collect()
    }

    fn units(&self) -> Units<'_> {
        Batch::flatten(self.batches())
    }

    fn batches(&self) -> Batches<'_> {
        Box::new(self.cases().map(|case| Arc::new(case).batch()))
    }

    fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<Findings> {
        Ok(Findings { digest: tables::write(self, results, tables)?, ..Findings::default() })
    }
}
