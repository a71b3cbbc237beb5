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
use knightlab_graphs::walk::{Heuristic, Kernel, Order, Rule, TieBreak};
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

/// The most pairs of a board and an order, which are the rows of `orders.csv`.
const MAX_ROWS: usize = 50_000_000;

/// The most squares that all the walks may visit. It is about 50 days of one thread.
const MAX_WORK: f64 = 1e15;

/// The checked keys of an `orders` experiment.
struct Orders {
    graphs: Vec<Graph>,
    unused_columns: Vec<&'static str>,
    starts: Starts,
    /// The orders to try, sorted by their digits.
    orders: Vec<Order>,
    /// The criteria. Each order in turn replaces this rule's random tie-break.
    rule: Rule,
    goal: Goal,
    seed: u64,
    kernel: Kernel,
    resources: Resources,
}

fn plan(keys: &Keys, context: &Context) -> Result<Box<dyn Plan>> {
    let graphs = keys::graphs(keys, context.files, require_eight_moves)?;
    let order_count = keys.read("orders", read_order_count)?.unwrap_or(Order::COUNT);
    let plan = Orders {
        starts: keys::starts(keys, &graphs, context.files)?,
        orders: sample_orders(order_count, context.seed),
        rule: match keys.get("rule") {
            Some(node) => read_rule(node)?,
            None => "degree".parse()?,
        },
        goal: keys::goal(keys)?,
        seed: context.seed,
        kernel: context.machine.kernel,
        resources: context.machine.resources,
        unused_columns: super::unused_columns(&graphs, keys),
        graphs,
    };
    keys.require("boards", "8")?.locate(plan.check_size())?;
    Ok(Box::new(plan))
}

fn require_eight_moves(graph: &Graph) -> Result<()> {
    let fix = "use kind = \"walks\", with heuristics such as degree+first";
    let piece = graph
        .require_geometry("trying the orders of a piece's moves")
        .map_err(|error| error.fix(fix))?;
    let is_box = false;
    let moves = piece.steps(is_box).len();
    if moves != 8 {
        let cause = format!("the orders are those of 8 moves, and `{piece}` has {moves}");
        return Err(Error::new(cause).fix(fix));
    }
    Ok(())
}

/// Reads the key `orders`, and returns how many it asks for.
fn read_order_count(node: &Node) -> Result<u64> {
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

/// Draws `count` different orders at random, sorted by their digits.
fn sample_orders(count: u64, seed: u64) -> Vec<Order> {
    let shuffled = Shuffle::new(Order::COUNT, SplitMix::new(seed));
    let mut indices: Vec<u64> = shuffled.take(count as usize).collect();
    indices.sort_unstable();
    indices.into_iter().map(Order::nth).collect()
}

/// Reads the key `rule`, which must leave its last ties to be broken.
fn read_rule(node: &Node) -> Result<Rule> {
    let heuristic: Heuristic = node.parse()?;
    let rule = node.locate(heuristic.require_rule("an order of moves"))?;
    if rule.tie_break != TieBreak::Random {
        let cause = "this rule has its own order, and leaves no tie for another to break";
        return Err(node.error(cause).fix("give only criteria, as in degree+near-edge"));
    }
    Ok(rule.clone())
}

impl Orders {
    /// A case for each board that has a start.
    fn cases(&self) -> impl Iterator<Item = OrdersCase<'_>> + Send {
        self.graphs.iter().map(|graph| OrdersCase::new(self, graph)).filter(|case| case.walks() > 0)
    }

    /// Refuses an experiment that has no walk, or that needs too many rows, moves or bytes.
    fn check_size(&self) -> Result<()> {
        let make_smaller = "use fewer boards, or a sample: orders = { sample = 1000 }";
        if self.graphs.len().saturating_mul(self.orders.len()) > MAX_ROWS {
            let cause = format!("boards times orders may be at most {}", text::grouped(MAX_ROWS));
            return Err(Error::limit(cause).fix(make_smaller));
        }

        let work: f64 = self.cases().map(|case| case.most_squares()).sum();
        if work > MAX_WORK {
            let cause = format!("this is more work than {} moves", text::grouped(MAX_WORK));
            return Err(Error::limit(cause).fix(make_smaller));
        }
        if work == 0.0 {
            return Err(Error::new("none of these boards has a viable start")
                .fix("use other boards, or starts = \"all\""));
        }

        for case in self.cases() {
            case.require_memory(self.resources.memory)?;
        }
        Ok(())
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
        match self.graphs.iter().find(|graph| self.starts.count(graph, self.goal) == 0) {
            Some(graph) => vec![format!("{graph}: a board with no viable start gets no row")],
            None => Vec::new(),
        }
    }

    fn units(&self) -> Units<'_> {
        Batch::flatten(self.batches())
    }

    fn batches(&self) -> Batches<'_> {
        Box::new(self.cases().map(|case| Arc::new(case).batch()))
    }

    fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<Findings> {
        Ok(Findings { summary_lines: tables::write(self, results, tables)?, ..Findings::default() })
    }
}
