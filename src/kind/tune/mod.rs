//! The `tune` kind: a search for the rule that fails least, and one fair test of the winner.

mod candidates;
mod proposer;
mod round;
mod search;
mod tables;

use candidates::Candidates;
use knightlab_base::keys::{Keys, Node};
use knightlab_base::stats::Confidence;
use knightlab_base::table::Tables;
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Goal, Graph, Shape, StartMemory, Starts};
use knightlab_graphs::walk::{Heuristic, Walker};
use knightlab_runner::{Results, Round, Steering};
use round::SearchRound;
use rustc_hash::FxHashSet;
use search::Search;

use super::keys::{self, NamedHeuristic, Setting, Trials};
use super::walks::Contest;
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

/// The name of the search's best rule in the rates of the confirmation.
const WINNER: &str = "winner";

struct Tune {
    candidates: Candidates,
    /// The boards of the search that have a viable start.
    graphs: Vec<Graph>,
    without_start: Vec<Graph>,
    starts: Starts,
    goal: Goal,
    /// For the search, in moves.
    budget: u64,
    confirmation: Contest,
    confidence: Option<Confidence>,
    seed: u64,
    machine: Machine,
}

fn plan(keys: &Keys, context: &Context) -> Result<Box<dyn Plan>> {
    let pieces = keys::pieces(keys)?;
    let goal = keys::goal(keys)?;
    let graphs = keys::graphs_with(keys, &pieces, context.files, |_| Ok(()))?;
    let starts = keys::starts(keys, &graphs, context.files)?;
    let confirm = keys.require("confirm", "{ boards = \"61..80\", starts = { sample = 1000 } }")?;
    let confirm_keys = confirm.table(&["boards", "starts", "trials"])?;
    let searched = FxHashSet::from_iter(graphs.iter().map(key_either_way_round));
    let unseen = keys::graphs_with(confirm_keys, &pieces, context.files, |graph| {
        require_unseen(graph, &searched)
    })?;
    let unseen_starts = keys::starts(
        if confirm_keys.get("starts").is_some() { confirm_keys } else { keys },
        &unseen,
        context.files,
    )?;
    let check = |heuristic: &Heuristic| {
        require_comparable(heuristic, [(&graphs, &starts), (&unseen, &unseen_starts)], goal)
    };
    let all_graphs = [&graphs[..], &unseen].concat();
    let setting = Setting { graphs: &all_graphs, tables: context.tables, check: &check };
    let candidates = Candidates::read(keys, setting)?;
    let baseline = read_baseline(keys.get("baseline"), setting)?;
    if !unseen.iter().any(|graph| unseen_starts.has_viable(graph, goal)) {
        return confirm.locate(Err(no_viable_start()));
    }
    let walks = (unseen, unseen_starts, Trials::fixed(confirm_keys)?);
    let confirmation =
        confirm.locate(Contest::new(walks, [candidates.first()?, baseline], keys, context))?;
    let (graphs, without_start) =
        graphs.into_iter().partition(|graph| starts.has_viable(graph, goal));
    let budget = keys.require("budget", "1e10")?;
    let plan = Tune {
        candidates,
        graphs,
        without_start,
        starts,
        goal,
        budget: budget.count("the budget", 1..=MAX_BUDGET)?,
        confirmation,
        confidence: keys::confidence(keys)?,
        seed: context.seed,
        machine: context.machine,
    };
    keys.require("boards", "8")?.locate(plan.check_size())?;
    budget.locate(Search::new(&plan).map(drop))?;
    Ok(Box::new(plan))
}

/// The same for two boards if one is the other turned round.
fn key_either_way_round(graph: &Graph) -> String {
    let Some(board) = graph.whole_board().filter(|board| board.shape() != Shape::Cylinder) else {
        return graph.key();
    };
    let mut sides = board.sides();
    sides.sort_unstable();
    format!(
        "{sides:?} {:?} {}",
        board.shape(),
        graph.piece().map_or(String::new(), ToString::to_string)
    )
}

fn require_unseen(graph: &Graph, searched: &FxHashSet<String>) -> Result<()> {
    if !searched.contains(&key_either_way_round(graph)) {
        return Ok(());
    }
    Err(Error::new(format!(
        "the confirmation overlaps the search: both have {graph}, which would flatter the winner"
    ))
    .fix("confirm on boards that are not in `boards`"))
}

/// Refuses a heuristic whose walks would not be like the others', in cost or in their starts.
fn require_comparable(
    heuristic: &Heuristic,
    walks: [(&[Graph], &Starts); 2],
    goal: Goal,
) -> Result<()> {
    heuristic.require_rule("a search")?;
    if heuristic.rescue().is_some() {
        return Err(Error::new(
            "a search compares greedy walks, so a heuristic cannot have a rescue",
        )
        .fix("leave the rescue out, or use kind = \"walks\""));
    }
    for (graphs, starts) in walks {
        // Each round draws its own sample.
        let starts = if let Starts::Sample(_) = starts { &Starts::Viable } else { starts };
        if let Some(graph) =
            graphs.iter().find(|it| heuristic.covered_starts(starts, it, goal, 0).is_some())
        {
            return Err(Error::new(format!(
                "`{heuristic}` is not defined from every start of {graph}"
            ))
            .fix("use starts = \"corner\" on square boards, or leave it out"));
        }
    }
    Ok(())
}

fn read_baseline(node: Option<&Node>, setting: Setting<'_>) -> Result<NamedHeuristic> {
    match (<[_; 1]>::try_from(NamedHeuristic::read_all(node, setting)?), node) {
        (Ok([baseline]), _)
            if !baseline.name.eq_ignore_ascii_case(WINNER) && baseline.parameters.is_empty() =>
        {
            Ok(baseline)
        }
        (_, node) => {
            let error = Error::new(format!(
                "the baseline is one heuristic, without `params`, and is not named `{WINNER}`"
            ))
            .fix("write it as in baseline = \"roth\"");
            Err(node.into_iter().fold(error, |error, node| error.at(node.place())))
        }
    }
}

fn no_viable_start() -> Error {
    Error::new("no start is viable on any of these boards")
        .fix("use boards and starts that can have such a tour")
}

impl Tune {
    fn check_size(&self) -> Result<()> {
        if self.graphs.is_empty() {
            return Err(no_viable_start());
        } else if self.graphs.len() > MAX_BOARDS {
            let limit = text::grouped(MAX_BOARDS);
            return Err(Error::new(format!("a search has at most {limit} boards"))
                .fix("use a step in the range"));
        }
        let first = self.candidates.first()?;
        self.graphs.iter().try_for_each(|graph| {
            let walker = self.walker(graph, &first.heuristic, self.seed).memory(1, 0);
            let starts = StartMemory::new(&self.starts.viable(graph, self.goal), graph, self.goal);
            starts.require(graph, [walker; 2], self.machine.resources.memory)
        })
    }

    fn walker<'a>(&self, graph: &Graph, heuristic: &'a Heuristic, seed: u64) -> Walker<'a> {
        Walker::new(graph, heuristic, self.goal, seed, self.machine.kernel)
    }

    fn confirmation_of(&self, winner: &NamedHeuristic) -> Contest {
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
        Vec::from_iter(keys::notice(
            &self.without_start,
            "no start is viable, so it is not searched",
        ))
    }

    fn steering(&self) -> Option<Box<dyn Steering<'_> + '_>> {
        Some(Box::new(TuneSteering { plan: self, stage: Stage::Unbegun }))
    }

    fn parameters(&self) -> Vec<String> {
        self.candidates.parameters()
    }

    fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<Findings> {
        tables::write(self, results, tables)
    }
}

struct TuneSteering<'a> {
    plan: &'a Tune,
    stage: Stage<'a>,
}

enum Stage<'a> {
    Unbegun,
    /// With the round that is under way.
    Searching(Box<Search<'a>>, SearchRound<'a>),
    Confirming,
}

impl<'a> Steering<'a> for TuneSteering<'a> {
    fn next_round(&mut self, results: &Results) -> Result<Option<Box<dyn Round + 'a>>> {
        let (search, next) = match std::mem::replace(&mut self.stage, Stage::Confirming) {
            Stage::Unbegun => {
                Search::new(self.plan).map(|(search, first)| (Box::new(search), Some(first)))?
            }
            Stage::Searching(mut search, round) => {
                let scores =
                    round.scores(results)?.expect("a round is finished before the next is chosen");
                let next = search.advance(&round, &scores)?;
                (search, next)
            }
            Stage::Confirming => return Ok(None),
        };
        let Some(round) = next else {
            return Ok(Some(Box::new(self.plan.confirmation_of(search.best()))));
        };
        self.stage = Stage::Searching(search, round.clone());
        Ok(Some(Box::new(round)))
    }

    fn most_seconds(&self) -> f64 {
        let Tune { candidates, graphs, budget, confirmation, .. } = self.plan;
        let pace =
            |first: NamedHeuristic| first.heuristic.nanoseconds_per_square(&graphs[0], u64::MAX);
        *budget as f64 * candidates.first().map_or(0, pace) as f64 / 1e9 + confirmation.seconds()
    }
}
