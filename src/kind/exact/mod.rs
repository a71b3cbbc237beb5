//! The `exact` kind: every tie followed, for the exact chance of a tour.

mod case;
mod tables;

use case::ExactCase;
use knightlab_base::keys::Keys;
use knightlab_base::table::Tables;
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Goal, Graph, Square, Starts};
use knightlab_graphs::walk::Heuristic;
use knightlab_graphs::walk::exact::TieTrees;
use knightlab_runner::{Batch, Batches, Results, Unit, Units};

use super::{Context, Findings, Kind, Plan, keys};
use crate::kind::keys::{NamedHeuristic, Setting};

pub(super) const KIND: Kind = Kind {
    name: "exact",
    summary: "the exact chance that a heuristic finishes a tour, by following every tie",
    revision: 1,
    table_revision: 1,
    keys: &["boards", "piece", "starts", "heuristics"],
    starter: r#"kind = "exact"
title = "Every tie followed"
boards = "5..8"     # Warnsdorff's rule takes about a minute for each start of 10x10
starts = "all"      # or "viable", "corner", "centre", ["a1", "2,3"], { sample = 5 }
heuristics = ["warnsdorff", "pohl", { name = "mine", rule = "degree+near-edge" }]
"#,
    plan,
    outputs: tables::OUTPUTS,
};

/// The most pairs of a board and a heuristic.
const MAX_PAIRS: usize = 10_000;

/// A tree that is guessed to take longer, in seconds, gets a notice: a month.
const DAUNTING: f64 = 2.6e6;

/// The terminal shows the last of the totals.
const MOST_SENTENCES: usize = 8;

struct Exact {
    graphs: Vec<Graph>,
    unused_columns: Vec<&'static str>,
    heuristics: Vec<NamedHeuristic>,
    starts: Starts,
    seed: u64,
}

fn plan(keys: &Keys, context: &Context) -> Result<Box<dyn Plan>> {
    let graphs = keys::graphs(keys, context.files, TieTrees::check)?;
    let setting = Setting { graphs: &graphs, tables: context.tables, check: &refuse_rescue };
    let plan = Exact {
        heuristics: NamedHeuristic::read_all(keys.get("heuristics"), setting)?,
        starts: keys::starts(keys, &graphs, context.files)?,
        seed: context.seed,
        unused_columns: super::unused_columns(&graphs, keys.get("piece").is_some()),
        graphs,
    };
    keys.require("boards", "8")?.locate(plan.check_size())?;
    Ok(Box::new(plan))
}

fn refuse_rescue(heuristic: &Heuristic) -> Result<()> {
    heuristic.require_rule("a tie tree")?;
    if heuristic.rescue().is_none() {
        return Ok(());
    }
    Err(Error::new("a tie tree ends at each dead end, so it cannot have a rescue")
        .fix("leave the rescue out, or use kind = \"walks\""))
}

impl Exact {
    fn check_size(&self) -> Result<()> {
        keys::require_few_cases(self.graphs.len() * self.heuristics.len(), MAX_PAIRS)?;
        if self.pairs().all(|(graph, named)| self.starts(graph, named).is_empty()) {
            return Err(keys::no_start(&self.heuristics, &self.graphs));
        }
        Ok(())
    }

    fn pairs(&self) -> impl Iterator<Item = (&Graph, &NamedHeuristic)> + Send {
        self.graphs.iter().flat_map(|graph| self.heuristics.iter().map(move |each| (graph, each)))
    }

    fn starts(&self, graph: &Graph, named: &NamedHeuristic) -> Vec<Square> {
        let mut starts = self.starts.squares(graph, Goal::Open, self.seed);
        starts.retain(|&start| named.heuristic.covers(graph, start));
        starts
    }

    fn case<'a>(&self, graph: &'a Graph, named: &'a NamedHeuristic) -> Result<ExactCase<'a>> {
        ExactCase::new(
            graph,
            named.heuristic.require_rule("a tie tree")?,
            self.starts(graph, named),
        )
    }
}

impl Plan for Exact {
    fn describe(&self) -> String {
        let trees = self.pairs().map(|(graph, named)| self.starts(graph, named).len() as u64);
        format!(
            "{}, {}, {}",
            keys::describe(&self.graphs),
            text::counted(self.heuristics.len() as u64, "heuristic"),
            text::counted(trees.sum(), "tie tree")
        )
    }

    fn notices(&self) -> Vec<String> {
        let first = |holds: &dyn Fn(&Graph, &NamedHeuristic) -> bool, what: &str| {
            let (graph, named) = self.pairs().find(|&(graph, named)| holds(graph, named))?;
            Some(format!("{} on {graph}: {what}", text::excerpt(&named.name)))
        };
        let chosen = |graph: &Graph| self.starts.count(graph, Goal::Open);
        let notices = [
            first(&|graph, _| chosen(graph) == 0, "a board with no viable start gets no row"),
            first(
                &|graph, named| (self.starts(graph, named).len() as u64) < chosen(graph),
                "it is defined only from the corners of a square board, for the knight; other starts get no row",
            ),
            first(
                &|graph, named| self.case(graph, named).is_ok_and(|it| it.seconds > DAUNTING),
                "this tie tree looks too large to finish; kind = \"walks\" samples it",
            ),
        ];
        notices.into_iter().flatten().collect()
    }

    fn units(&self) -> Units<'_> {
        Batch::flatten(self.batches())
    }

    fn batches(&self) -> Batches<'_> {
        Box::new(self.pairs().flat_map(|(graph, named)| {
            match self.case(graph, named) {
                Ok(case) => case.batches(),
                // A formula has no value somewhere. Running the unit reports that.
                Err(fault) => {
                    let key = format!("fault {} {}", graph.key(), named.heuristic);
                    let unit = Unit::<()>::new(key, 0.0, move |_| Err(fault.clone()));
                    Batch::singles(Box::new(std::iter::once(unit.into_any())))
                }
            }
        }))
    }

    fn heuristics(&self) -> &[NamedHeuristic] {
        &self.heuristics
    }

    fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<Findings> {
        tables.omit(&self.unused_columns);
        tables.add_parameters(NamedHeuristic::parameters(&self.heuristics));
        tables.begin::<tables::ExactRow>()?;
        tables.begin::<tables::ExactTotalsRow>()?;
        let mut digest = Vec::new();
        for graph in &self.graphs {
            let outcomes = |named| self.case(graph, named)?.outcomes(results);
            let found: Result<Option<Vec<_>>> = self.heuristics.iter().map(outcomes).collect();
            for (named, outcomes) in self.heuristics.iter().zip(found?.unwrap_or_default()) {
                digest.extend(tables::write(tables, graph, named, &outcomes)?);
            }
        }
        digest.drain(..digest.len().saturating_sub(MOST_SENTENCES));
        Ok(Findings { digest, ..Findings::default() })
    }
}
