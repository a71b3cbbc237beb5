//! The `[[tour]]` blocks of an experiment: their keys and their units.

use knightlab_base::keys::{Keys, Node};
use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Goal, Graph, Piece};
use knightlab_graphs::format;
use knightlab_graphs::format::tour::Written;
use knightlab_graphs::tour::{
    Origin, Preference, Product, Selection, SquarePath, TourOutcome, TourRequest, TourSpec,
};
use knightlab_graphs::walk::Heuristic;
use knightlab_runner::{Results, Unit};
use serde::{Deserialize, Serialize};

use super::effort::SearchEffort;
use super::rounds::ChainLink;
use super::selection::{self, SelectionAttempt};
use crate::draw::require_drawable;
use crate::kind::{Context, keys};

/// The keys of a block.
const KEYS: &[&str] = &[
    "name",
    "board",
    "piece",
    "start",
    "end",
    "goal",
    "seed",
    "symmetry",
    "path",
    "heuristic",
    "trial",
    "rescue",
    "budget",
    "uniform",
    "fewest",
    "most",
    "effort",
];

/// A block may have only one key of each of these lists.
const CLASHING_KEYS: [&[&str]; 2] =
    [&["symmetry", "path", "heuristic", "uniform", "fewest", "most"], &["path", "start"]];

/// Pairs of keys of which the first needs the second.
const DEPENDENT_KEYS: [[&str; 2]; 3] =
    [["trial", "heuristic"], ["rescue", "heuristic"], ["budget", "rescue"]];

const MAX_TOURS: usize = 1000;

/// One `[[tour]]`.
pub(super) struct NamedTour {
    pub name: String,
    pub spec: TourSpec,
    /// The choice among its tours, unless any will do.
    pub selection: Option<Selection>,
    first_effort: SearchEffort,
}

/// A [`Product`], which is a tour or the account of a failure to find one, as the journal stores
/// it.
// Journals hold this type: a change to its fields needs a new key for the units that store it.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredProduct {
    outcome: TourOutcome,
    /// The [`Graph::index`] of each square of the path.
    indices: Vec<u32>,
    account: String,
}

impl NamedTour {
    /// Reads every block of an experiment. A block may name one of the `known_graphs` boards by its
    /// name.
    pub fn read_all(
        keys: &Keys,
        known_graphs: &[Graph],
        first_effort: SearchEffort,
        context: &Context,
    ) -> Result<Vec<NamedTour>> {
        let pieces = keys::pieces(keys)?;
        let mut tours = Vec::new();
        for block in super::blocks(keys, "tour") {
            let tour = block.locate(NamedTour::read(
                block.table(KEYS)?,
                &pieces,
                known_graphs,
                first_effort,
                context,
            ))?;
            block.locate(tour.check_against(&tours))?;
            tours.push(tour);
        }
        Ok(tours)
    }

    /// Reads the `keys` of one block. It must name its piece if the experiment has several `pieces`.
    fn read(
        keys: &Keys,
        pieces: &[Piece],
        known_graphs: &[Graph],
        first_effort: SearchEffort,
        context: &Context,
    ) -> Result<NamedTour> {
        let piece = match pieces {
            [only] if keys.get("piece").is_none() => only.clone(),
            _ => keys.require("piece", "\"zebra\"")?.parse()?,
        };
        let board = keys.require("board", "8")?;
        let graph = keys::one_graph(board, &piece, known_graphs, context.files)?;
        if graph.piece().is_some() {
            board.locate(require_drawable(&graph))?;
        }

        let goal = keys::goal(keys)?;
        let seed = keys.read("seed", |node| node.count("the seed", 0..=u64::MAX))?;
        let read_square = |node: &Node| node.locate(context.files.square(&graph, &node.text()?));
        let start = keys.read("start", read_square)?;
        let end = keys.read("end", read_square)?;
        let origin = read_origin(keys, &graph)?;
        let name = keys.read("name", Node::text)?.unwrap_or(graph.to_string()).trim().to_owned();

        // No other start need be tried on a graph that has no tour, nor on a knight's whole board,
        // which has a tour from its corner if it has any.
        let corner_decides = graph.knight_board().is_some() || graph.obstacle(Goal::Open).is_some();
        let mut spec =
            TourSpec::new(graph, [start, end], goal, seed.unwrap_or(context.seed), origin)?;
        let preference = selection::read_preference(keys)?;
        let selection =
            preference.map(|preference| Selection::new(&spec, preference)).transpose()?;
        if corner_decides {
            spec.may_start_anywhere = false;
        }
        if name.is_empty() {
            return Err(Error::new("the tour's name is empty").fix("give one, or remove the key"));
        }
        Ok(NamedTour { name, spec, selection, first_effort })
    }

    /// Refuses a tour that the tables could not tell from the `earlier` ones, or that is one too many.
    fn check_against(&self, earlier: &[NamedTour]) -> Result<()> {
        if earlier.iter().any(|other| other.name.to_lowercase() == self.name.to_lowercase()) {
            let cause = format!("two tours are named `{}`", text::excerpt(&self.name));
            return Err(Error::new(cause).fix("give each its own, as in name = \"second\""));
        }
        if earlier.len() == MAX_TOURS {
            let cause = format!("an experiment may have at most {MAX_TOURS} tours");
            return Err(Error::limit(cause).fix("split it into several files"));
        }

        let board_name = self.graph().board_name();
        for other in earlier.iter().map(NamedTour::graph) {
            let has_same_name = other.own_name().is_some() && other.board_name() == board_name;
            if has_same_name && !other.has_squares_of(self.graph()) {
                let cause =
                    format!("two different boards are named `{}`", text::excerpt(&board_name));
                return Err(Error::new(cause).fix("give each its own name"));
            }
        }
        Ok(())
    }

    pub fn graph(&self) -> &Graph {
        &self.spec.request.graph
    }

    pub fn first_attempt(&self) -> TourAttempt<'_> {
        TourAttempt { tour: self, is_from_other_starts: false, effort: self.first_effort }
    }

    /// The choice that follows once a search has come to the `stored` product, if one does.
    fn selection_after(&self, stored: &StoredProduct) -> Option<SelectionAttempt<'_>> {
        let selection = self.selection.as_ref().filter(|_| stored.outcome == TourOutcome::Tour)?;
        let first = SquarePath::from_indices(self.graph(), stored.indices.clone());
        Some(SelectionAttempt { name: &self.name, selection, first })
    }

    /// The tour or the failure that it ended with, if the `results` hold that.
    pub fn finished(&self, results: &Results) -> Result<Option<FinishedTour>> {
        let Some(stored) = self.first_attempt().last_outcome(results)? else { return Ok(None) };
        let Some(attempt) = self.selection_after(&stored) else {
            let StoredProduct { outcome, indices, account } = stored;
            let path = SquarePath::from_indices(self.graph(), indices);
            return Ok(Some(FinishedTour {
                product: Product { outcome, path, account },
                is_proved: None,
            }));
        };
        Ok(attempt.best(results)?.map(|best| {
            let account = attempt.selection.account(&best);
            let is_extreme = attempt.selection.preference != Preference::Uniform;
            let product = Product { outcome: TourOutcome::Tour, path: best.path, account };
            FinishedTour { product, is_proved: is_extreme.then_some(best.is_proved) }
        }))
    }
}

pub(super) struct FinishedTour {
    pub product: Product,
    /// If it is an extreme tour, whether it is proved that none is better.
    pub is_proved: Option<bool>,
}

/// One attempt to make a tour: from its first start, or from the other squares if that has none.
#[derive(Clone, Copy)]
pub(super) struct TourAttempt<'a> {
    tour: &'a NamedTour,
    is_from_other_starts: bool,
    effort: SearchEffort,
}

impl<'a> TourAttempt<'a> {
    /// The choice that follows this attempt, if the `results` show that one does.
    pub fn selection_after(self, results: &Results) -> Result<Option<SelectionAttempt<'a>>> {
        Ok(results.get(&self.unit())?.and_then(|stored| self.tour.selection_after(&stored)))
    }

    /// About the time of the choice that follows if it finds a tour.
    pub fn selection_seconds(self) -> f64 {
        self.tour.selection.as_ref().map_or(0.0, Selection::seconds)
    }

    fn make(self, stop: &Stop) -> Result<StoredProduct> {
        let spec = &self.tour.spec;
        let Product { outcome, path, account } = if self.is_from_other_starts {
            spec.run_from_other_starts(self.effort.work, stop)?
        } else {
            spec.run_from_start(self.effort.work, stop)?
        };
        Ok(StoredProduct { outcome, indices: path.into_indices(), account })
    }

    /// Whether a `fresh` search bears out a `stored` one that came out otherwise. Which tour is found,
    /// and with how much effort, may differ between releases.
    fn is_borne_out(self, stored: &StoredProduct, fresh: &StoredProduct) -> bool {
        let request = &self.tour.spec.request;
        let outcomes = [stored.outcome, fresh.outcome];
        let path = SquarePath::from_indices(&request.graph, stored.indices.clone());
        let start =
            path.squares().next().filter(|_| self.is_from_other_starts).unwrap_or(request.start);
        self.tour.spec.may_be_hard()
            && (stored.outcome == fresh.outcome || outcomes.contains(&TourOutcome::Undecided))
            && (stored.outcome != TourOutcome::Tour
                || TourRequest { start, ..request.clone() }.vouch_for(path).is_ok())
    }
}

impl<'a> ChainLink<'a> for TourAttempt<'a> {
    type Outcome = StoredProduct;

    fn unit(&self) -> Unit<'a, StoredProduct> {
        let attempt = *self;
        let TourAttempt { tour, effort, .. } = attempt;
        let mut key = tour.spec.key();
        if self.is_from_other_starts {
            key += " from other starts";
        }
        key += &self.effort().map(SearchEffort::key_suffix).unwrap_or_default();
        super::attempt_unit(key, effort, super::seconds_per_tour(tour.graph()), move |stop| {
            attempt.make(stop)
        })
        .compared_by(move |stored, fresh| attempt.is_borne_out(stored, fresh))
        .memory(tour.spec.memory() + effort.extra_bytes())
        .about(&tour.name)
    }

    fn next(&self, stored: &StoredProduct) -> Option<Self> {
        if stored.outcome == TourOutcome::Undecided {
            return Some(TourAttempt { effort: self.effort.next()?, ..*self });
        }
        let tries_others =
            !self.is_from_other_starts && self.tour.spec.needs_other_starts(stored.outcome);
        tries_others
            .then_some(TourAttempt { is_from_other_starts: true, ..self.tour.first_attempt() })
    }

    fn effort(&self) -> Option<SearchEffort> {
        self.tour.spec.may_be_hard().then_some(self.effort)
    }
}

/// Reads the keys that say how a tour is made: `symmetry`, `path`, or `heuristic` with its own keys.
fn read_origin(keys: &Keys, graph: &Graph) -> Result<Origin> {
    check_combination(keys)?;
    if let Some(symmetry) = keys.read("symmetry", Node::parse)? {
        return Ok(Origin::Symmetric(symmetry));
    }
    if let Some(node) = keys.get("path") {
        let lines: Vec<String> = node.items().iter().map(Node::text).collect::<Result<_>>()?;
        let place = format!("{}: path", node.place());
        let parsed_paths =
            node.locate(format::tour::read(&place, lines.join("\n"), graph.into()))?;
        return Ok(Origin::Path(node.locate(Written::only_path(parsed_paths))?));
    }
    if let Some(heuristic) = keys.read("heuristic", Node::parse::<Heuristic>)? {
        let trial = keys.read("trial", |node| node.count("the trial", 0..=u64::MAX))?;
        return Ok(Origin::Walk(keys::with_rescue(heuristic, keys)?, trial.unwrap_or(0)));
    }
    Ok(Origin::Any)
}

/// Refuses keys of a block that clash, and a key without another that it needs.
fn check_combination(keys: &Keys) -> Result<()> {
    for clashing in CLASHING_KEYS {
        let mut given = clashing.iter().filter_map(|&key| Some((key, keys.get(key)?)));
        if let (Some((first, _)), Some((second, node))) = (given.next(), given.next()) {
            let cause = format!("a tour cannot have both `{first}` and `{second}`");
            return Err(node.error(cause).fix("remove one"));
        }
    }
    for [key, needed] in DEPENDENT_KEYS {
        if keys.get(needed).is_none()
            && let Some(node) = keys.get(key)
        {
            let cause = format!("`{key}` means nothing without `{needed}`");
            return Err(node.error(cause).fix("add that, or remove this"));
        }
    }
    Ok(())
}
