//! The `exact` kind: every tie followed, for the exact chance of a tour.
//!
//! The walks that a rule can make from one start form a *tie tree*, which branches at each tie. A
//! *case* is one heuristic on one board.

mod case;
mod tables;

use case::ExactCase;
use knightlab_base::keys::Keys;
use knightlab_base::table::Tables;
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Goal, Graph, Square, Starts};
use knightlab_graphs::walk::exact::TieTrees;
use knightlab_graphs::walk::{Heuristic, Rule};
use knightlab_runner::{Batch, Batches, Results, Unit, Units};

use super::keys::{self, HeuristicRequirements, NamedHeuristic};
use super::{Context, Findings, Kind, Plan};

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
const MAX_CASES: usize = 10_000;

/// A tree that is estimated to take longer than this, which is a month, gets a notice.
const NOTICE_SECONDS: f64 = 2.6e6;

/// The summary in the terminal shows only the last rows of the totals, up to this many.
const MOST_SENTENCES: usize = 8;

/// The checked keys of an `exact` experiment.
struct Exact {
    graphs: Vec<Graph>,
    unused_columns: Vec<&'static str>,
    heuristics: Vec<NamedHeuristic>,
    /// The rule of each heuristic, in the same order.
    rules: Vec<Rule>,
    starts: Starts,
    seed: u64,
}

/// One heuristic on one board, before anything is worked out about its trees.
#[derive(Clone, Copy)]
struct RuleOnBoard<'a> {
    plan: &'a Exact,
    graph: &'a Graph,
    named: &'a NamedHeuristic,
    rule: &'a Rule,
}

fn plan(keys: &Keys, context: &Context) -> Result<Box<dyn Plan>> {
    let graphs = keys::graphs(keys, context.files, TieTrees::check)?;
    let check = |heuristic: &Heuristic| {
        rule_for_tree(heuristic)?;
        Ok(())
    };
    let requirements = HeuristicRequirements {
        graphs: &graphs,
        tables: context.tables,
        programs: None,
        check: &check,
    };
    let heuristics = NamedHeuristic::read_all(keys.get("heuristics"), requirements)?;
    let rules = heuristics.iter().map(|named| rule_for_tree(&named.heuristic).cloned());

    let plan = Exact {
        rules: rules.collect::<Result<_>>()?,
        heuristics,
        starts: keys::starts(keys, &graphs, context.files)?,
        seed: context.seed,
        unused_columns: super::unused_columns(&graphs, keys),
        graphs,
    };
    keys.require("boards", "8")?.locate(plan.check_size())?;
    Ok(Box::new(plan))
}

/// The rule whose ties are followed. The heuristic must be a rule without a rescue.
fn rule_for_tree(heuristic: &Heuristic) -> Result<&Rule> {
    let rule = heuristic.require_rule("a tie tree")?;
    if heuristic.rescue().is_some() {
        return Err(Error::new("a tie tree ends at each dead end, so it cannot have a rescue")
            .fix("leave the rescue out, or use kind = \"walks\""));
    }
    Ok(rule)
}

impl Exact {
    /// Refuses an experiment with too many cases, or with no start.
    fn check_size(&self) -> Result<()> {
        keys::require_few_cases(self.graphs.len() * self.heuristics.len(), MAX_CASES)?;
        if self.pairs().all(|pair| pair.starts().is_empty()) {
            return Err(keys::no_start_error(&self.heuristics, &self.graphs));
        }
        Ok(())
    }

    /// Each heuristic on the first board, then each on the next.
    fn pairs(&self) -> impl Iterator<Item = RuleOnBoard<'_>> + Send {
        self.graphs.iter().flat_map(|graph| self.pairs_on(graph))
    }

    fn pairs_on<'a>(&'a self, graph: &'a Graph) -> impl Iterator<Item = RuleOnBoard<'a>> + Send {
        let heuristics = self.heuristics.iter().zip(&self.rules);
        heuristics.map(move |(named, rule)| RuleOnBoard { plan: self, graph, named, rule })
    }

    /// Writes the rows of one board if all its trees are finished, and returns a sentence for each
    /// heuristic that has a start there.
    fn tabulate_board(
        &self,
        graph: &Graph,
        results: &Results,
        tables: &mut Tables,
    ) -> Result<Vec<String>> {
        let mut finished_cases = Vec::new();
        for pair in self.pairs_on(graph) {
            match pair.case()?.outcomes(results)? {
                Some(outcomes) => finished_cases.push((pair.named, outcomes)),
                None => return Ok(Vec::new()),
            }
        }

        let mut sentences = Vec::new();
        for (named, outcomes) in finished_cases {
            if !outcomes.is_empty() {
                sentences.push(tables::write(tables, graph, named, &outcomes)?);
            }
        }
        Ok(sentences)
    }
}

impl<'a> RuleOnBoard<'a> {
    /// The number of starts that the experiment chooses on this board.
    fn chosen_count(self) -> u64 {
        self.plan.starts.count(self.graph, Goal::Open)
    }

    /// The chosen starts that the heuristic is defined from.
    fn starts(self) -> Vec<Square> {
        let mut starts = self.plan.starts.squares(self.graph, Goal::Open, self.plan.seed);
        starts.retain(|&start| self.named.heuristic.covers(self.graph, start));
        starts
    }

    /// Builds the tie trees. This fails if a formula of the rule has no value somewhere.
    fn case(self) -> Result<ExactCase<'a>> {
        ExactCase::new(self.graph, self.rule, self.starts())
    }

    fn batches(self) -> Batches<'a> {
        match self.case() {
            Ok(case) => case.batches(),
            Err(fault) => {
                // Listing units cannot fail, so the fault becomes a unit that reports it when run.
                let key = format!("fault {} {}", self.graph.key(), self.named.heuristic);
                let unit = Unit::<()>::new(key, 0.0, move |_| Err(fault.clone()));
                Batch::singles(Box::new(std::iter::once(unit.into_any())))
            }
        }
    }

    fn notice(self, remark: &str) -> String {
        format!("{} on {}: {remark}", text::excerpt(&self.named.name), self.graph)
    }
}

impl Plan for Exact {
    fn describe(&self) -> String {
        let trees = self.pairs().map(|pair| pair.starts().len() as u64).sum();
        format!(
            "{}, {}, {}",
            keys::describe(&self.graphs),
            text::counted(self.heuristics.len() as u64, "heuristic"),
            text::counted(trees, "tie tree")
        )
    }

    /// Each notice names only the first case that it applies to.
    fn notices(&self) -> Vec<String> {
        let mut notices = Vec::new();
        if let Some(pair) = self.pairs().find(|pair| pair.chosen_count() == 0) {
            notices.push(pair.notice("a board with no viable start gets no row"));
        }

        let skips_some_starts =
            |pair: &RuleOnBoard<'_>| (pair.starts().len() as u64) < pair.chosen_count();
        if let Some(pair) = self.pairs().find(skips_some_starts)
            && let Some(domain) = pair.named.heuristic.domain(pair.graph)
        {
            let starts = domain.description;
            notices.push(
                pair.notice(&format!("it is defined only from {starts}; other starts get no row")),
            );
        }

        let is_too_large = |pair: &RuleOnBoard<'_>| {
            pair.case().is_ok_and(|case| case.seconds_per_tree > NOTICE_SECONDS)
        };
        if let Some(pair) = self.pairs().find(is_too_large) {
            let remark = "this tie tree looks too large to finish; kind = \"walks\" samples it";
            notices.push(pair.notice(remark));
        }
        notices
    }

    fn units(&self) -> Units<'_> {
        Batch::flatten(self.batches())
    }

    fn batches(&self) -> Batches<'_> {
        Box::new(self.pairs().flat_map(RuleOnBoard::batches))
    }

    fn heuristics(&self) -> &[NamedHeuristic] {
        &self.heuristics
    }

    fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<Findings> {
        tables.omit(&self.unused_columns);
        tables.add_parameters(NamedHeuristic::parameters(&self.heuristics));
        tables.begin::<tables::ExactRow>()?;
        tables.begin::<tables::ExactTotalsRow>()?;

        let mut sentences = Vec::new();
        for graph in &self.graphs {
            sentences.extend(self.tabulate_board(graph, results, tables)?);
        }
        let summary_lines = sentences.split_off(sentences.len().saturating_sub(MOST_SENTENCES));
        Ok(Findings { summary_lines, ..Findings::default() })
    }
}
