//! `kind = "count"`: the exact numbers of tours.

mod gather;
mod plan;
mod tables;
mod units;

pub(crate) use gather::{BoardCounts, Total};
use knightlab_base::keys::Keys;
use knightlab_base::{Error, Result};
use knightlab_graphs::board::Goal;
use knightlab_graphs::count::CountMethod;
pub(crate) use plan::{CountPlan, Question};

use super::{Context, Kind, Plan};
use crate::kind::keys::{self, Subset};

pub(super) const KIND: Kind = Kind {
    name: "count",
    summary: "The exact numbers of closed and open tours of boards and graphs",
    revision: 1,
    table_revision: 1,
    keys: &["boards", "piece", "tours", "method", "symmetric", "per_start"],
    starter: r#"kind = "count"
title = "Tours of small boards"
boards = ["3x4..30", "5x5..8", 6]   # any boards, shapes or graphs that are narrow or have few tours
# piece = "king"
tours = ["closed", "open"]          # or just one: open tours take far longer on wide boards
symmetric = [6]                     # boards whose symmetric closed tours are counted; true for all
per_start = ["5x5"]                 # boards whose open tours are counted by start; true for all
"#,
    plan,
    outputs: tables::OUTPUTS,
};

fn plan(keys: &Keys, context: &Context) -> Result<Box<dyn Plan>> {
    let goals = keys.read("tours", |tours| {
        let items = tours.some_items("tours")?.iter();
        items.map(|item| item.choice("sort of tour", &Goal::NAMED)).collect::<Result<Vec<_>>>()
    })?;
    let wanted = |goal| goals.as_ref().is_none_or(|goals| goals.contains(&goal));
    let method = keys.read("method", |method| method.choice("method", &CountMethod::NAMED))?;
    let totals = Question {
        closed: wanted(Goal::Closed),
        open: wanted(Goal::Open),
        method: method.unwrap_or_default(),
        symmetric: false,
        per_start: false,
    };
    let graphs = keys::graphs(keys, context.files, |_| Ok(()))?;
    let subset = |key, question: Question| {
        let subset = Subset::read_among(keys, (key, false), &graphs, context.files)?;
        let mut chosen = graphs.iter().filter(|graph| subset.includes(graph));
        keys.read(key, |node| node.locate(chosen.try_for_each(|graph| question.check(graph))))?;
        Ok::<_, Error>(subset)
    };
    let symmetric = subset("symmetric", Question { symmetric: true, ..totals })?;
    let per_start = subset("per_start", Question { per_start: true, ..totals })?;
    let mut plan = CountPlan::new(super::unused_columns_beside_sides(&graphs, keys));
    for graph in &graphs {
        let [symmetric, per_start] = [&symmetric, &per_start].map(|subset| subset.includes(graph));
        keys.require("boards", "8")?
            .locate(plan.ask(graph, Question { symmetric, per_start, ..totals }))?;
    }
    Ok(Box::new(plan))
}
