//! The `tune` kind: a search for the rule that fails least, and one fair test of the winner.
//!
//! That test is the *confirmation*: the winner against a baseline, on boards that the search never
//! saw.

mod candidates;
mod confirmation;
mod proposer;
mod round;
mod search;
mod tables;

use candidates::Candidates;
use confirmation::{ConfirmationWalks, WINNER};
use knightlab_base::keys::Keys;
use knightlab_base::stats::Confidence;
use knightlab_base::table::Tables;
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Goal, Graph, StartMemory, Starts};
use knightlab_graphs::walk::{Heuristic, Walker};
use knightlab_runner::{Results, Round, Steering};
use round::SearchRound;
use search::RuleSearch;

use super::keys::{self, HeuristicRequirements, NamedHeuristic};
use super::walks::Challenge;
use super::{Context, Findings, Kind, Machine, Plan};

pub(super) const KIND: Kind = Kind {
    name: "tune",
    summary: "the best of a family or a list of rules, tested against a baseline on other boards",
    revision: 1,
    table_revision: 2,
    keys: &[
        "rule",
        "params",
        "initial",
        "heuristics",
        "boards",
        "piece",
        "starts",
        "goal",
        "baseline",
        "budget",
        "confirm",
        "confidence",
    ],
    starter: r#"kind = "tune"
title = "An endgame for Roth's rule"
rule = "degree+least(if(remaining < 70, a*lookahead_min + b*lookahead_sum, 0) - hypot(x-cx, y-cy))"
params = { a = "-5..5", b = "-5..5" }  # ranges or lists; or, in place of both keys, heuristics = [...]
boards = "30..60"                      # many sizes, or the winner will suit only a few
starts = "viable"
baseline = "roth"
budget = 2e9                           # the most moves that the search may make
confirm = { boards = "61..80", starts = { sample = 1000 }, trials = 1 }
"#,
    plan,
    outputs: tables::OUTPUTS,
};

const MAX_BUDGET: u64 = 1_000_000_000_000_000;
const MAX_BOARDS: usize = 10_000;

/// The checked keys of a `tune` experiment.
struct Tune {
    candidates: Candidates,
    /// The boards of the search that have a viable start.
    graphs: Vec<Graph>,
    /// The other boards of the search, which only get a notice.
    graphs_without_start: Vec<Graph>,
    starts: Starts,
    goal: Goal,
    /// The most moves of the search. The confirmation does not count towards it.
    budget: u64,
    /// The test against the baseline, in which the first candidate stands in for the winner.
    confirmation: Challenge,
    /// The key `confidence`. The tables have its column only if it is given.
    confidence: Option<Confidence>,
    seed: u64,
    machine: Machine,
}

fn plan(keys: &Keys, context: &Context) -> Result<Box<dyn Plan>> {
    let pieces = keys::pieces(keys)?;
    let goal = keys::goal(keys)?;
    let graphs = keys::graphs_with(keys, &pieces, context.files, |_| Ok(()))?;
    let starts = keys::starts(keys, &graphs, context.files)?;
    let confirmation_walks = ConfirmationWalks::read(keys, &pieces, &graphs, context.files)?;

    let check = |heuristic: &Heuristic| {
        require_greedy_rule(heuristic)?;
        require_every_start(heuristic, &graphs, &starts, goal)?;
        require_every_start(heuristic, &confirmation_walks.graphs, &confirmation_walks.starts, goal)
    };
    let all_graphs = [&graphs[..], &confirmation_walks.graphs].concat();
    let requirements = HeuristicRequirements {
        graphs: &all_graphs,
        tables: context.tables,
        programs: None,
        check: &check,
    };
    let candidates = Candidates::read(keys, requirements)?;
    let baseline = confirmation::read_baseline(keys, requirements)?;
    let confirmation =
        confirmation_walks.into_challenge(candidates.first()?, baseline, keys, context)?;

    let (graphs, graphs_without_start) =
        graphs.into_iter().partition(|graph| starts.has_viable(graph, goal));
    let budget = keys.require("budget", "1e10")?;
    let plan = Tune {
        candidates,
        graphs,
        graphs_without_start,
        starts,
        goal,
        budget: budget.count("the budget", 1..=MAX_BUDGET)?,
        confirmation,
        confidence: keys::confidence(keys)?,
        seed: context.seed,
        machine: context.machine,
    };
    keys.require("boards", "8")?.locate(plan.check_size())?;
    // Beginning the search checks that the budget covers its first round.
    budget.locate(RuleSearch::new(&plan))?;
    Ok(Box::new(plan))
}

/// Refuses a heuristic whose walks could cost more than a move for each square, which is all that
/// the budget allows for.
fn require_greedy_rule(heuristic: &Heuristic) -> Result<()> {
    heuristic.require_rule("a search")?;
    if heuristic.rescue().is_some() {
        let cause = "a search compares greedy walks, so a heuristic cannot have a rescue";
        return Err(Error::new(cause).fix("leave the rescue out, or use kind = \"walks\""));
    }
    Ok(())
}

/// Refuses a heuristic that is not defined from all the `starts`, since every candidate must make
/// the same walks.
fn require_every_start(
    heuristic: &Heuristic,
    graphs: &[Graph],
    starts: &Starts,
    goal: Goal,
) -> Result<()> {
    // Each round draws its own sample, so any viable start may come up. That leaves no use for a seed.
    let starts = if let Starts::Sample(_) = starts { &Starts::Viable } else { starts };
    let any_seed = 0;
    for graph in graphs {
        if heuristic.covered_starts(starts, graph, goal, any_seed).is_some() {
            let cause = format!("`{heuristic}` is not defined from every start of {graph}");
            let fix = "use starts = \"corner\" on square boards, or leave it out";
            return Err(Error::new(cause).fix(fix));
        }
    }
    Ok(())
}

fn no_viable_start() -> Error {
    Error::new("no start is viable on any of these boards")
        .fix("use boards and starts that can have such a tour")
}

impl Tune {
    /// Refuses a search that has no board or too many, or a board that does not fit in memory.
    fn check_size(&self) -> Result<()> {
        if self.graphs.is_empty() {
            return Err(no_viable_start());
        }
        if self.graphs.len() > MAX_BOARDS {
            let limit = text::grouped(MAX_BOARDS);
            return Err(Error::limit(format!("a search has at most {limit} boards"))
                .fix("use a step in the range"));
        }

        let first = self.candidates.first()?;
        for graph in &self.graphs {
            let walker_bytes = self.walker(graph, &first.heuristic, self.seed).memory(1, 0);
            let starts = StartMemory::new(&self.starts.viable(graph, self.goal), graph, self.goal);
            starts.require(graph, [walker_bytes, walker_bytes], self.machine.resources.memory)?;
        }
        Ok(())
    }

    fn walker<'a>(&self, graph: &Graph, heuristic: &'a Heuristic, seed: u64) -> Walker<'a> {
        Walker::new(graph, heuristic, self.goal, seed, self.machine.kernel)
    }

    fn confirmation_of(&self, winner: &NamedHeuristic) -> Challenge {
        self.confirmation.with_challenger(NamedHeuristic { name: WINNER.into(), ..winner.clone() })
    }
}

impl Plan for Tune {
    fn describe(&self) -> String {
        format!(
            "{} on {}, in at most {}; then the winner against {} on {}",
            self.candidates.describe(),
            keys::describe(&self.graphs),
            text::counted(self.budget, "move"),
            text::excerpt(&self.confirmation.baseline().name),
            text::counted(self.confirmation.board_count() as u64, "other board"),
        )
    }

    fn notices(&self) -> Vec<String> {
        let remark = "no start is viable, so it is not searched";
        keys::notice(&self.graphs_without_start, remark).into_iter().collect()
    }

    fn steering(&self) -> Option<Box<dyn Steering<'_> + '_>> {
        Some(Box::new(TuneSteering { plan: self, stage: TuneStage::NotBegun }))
    }

    fn parameters(&self) -> Vec<String> {
        self.candidates.parameters()
    }

    fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<Findings> {
        tables::write(self, results, tables)
    }
}

/// Chooses the rounds of the search, and then one round for the confirmation.
struct TuneSteering<'a> {
    plan: &'a Tune,
    stage: TuneStage<'a>,
}

/// What the round that was chosen last is for.
enum TuneStage<'a> {
    NotBegun,
    Searching { search: Box<RuleSearch<'a>>, round: SearchRound<'a> },
    Confirming,
}

impl<'a> Steering<'a> for TuneSteering<'a> {
    fn next_round(&mut self, results: &Results) -> Result<Option<Box<dyn Round + 'a>>> {
        match &mut self.stage {
            TuneStage::NotBegun => {
                let (search, round) = RuleSearch::new(self.plan)?;
                self.stage =
                    TuneStage::Searching { search: Box::new(search), round: round.clone() };
                Ok(Some(Box::new(round)))
            }
            TuneStage::Searching { search, round } => {
                let scores =
                    round.scores(results)?.expect("a round is finished before the next is chosen");
                if let Some(next) = search.advance(round, &scores)? {
                    *round = next.clone();
                    return Ok(Some(Box::new(next)));
                }
                let confirmation = self.plan.confirmation_of(search.best());
                self.stage = TuneStage::Confirming;
                Ok(Some(Box::new(confirmation)))
            }
            TuneStage::Confirming => Ok(None),
        }
    }

    fn most_seconds(&self) -> f64 {
        let Tune { candidates, graphs, budget, confirmation, .. } = self.plan;
        let nanoseconds_per_move = match candidates.first() {
            Ok(first) => first.heuristic.nanoseconds_per_square(&graphs[0], u64::MAX),
            Err(_) => 0,
        };
        *budget as f64 * nanoseconds_per_move as f64 / 1e9 + confirmation.seconds()
    }
}
