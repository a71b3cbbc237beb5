//! The boards whose tours are to be decided, and the starts from which they are looked for.

use knightlab_base::keys::Keys;
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Goal, Graph, Square, Starts};
use knightlab_graphs::tour::Symmetry;

use super::decide::BoardAttempt;
use super::effort::SearchEffort;
use crate::kind::Context;
use crate::kind::keys::{self, Subset};

/// The most squares that the tours of one board may have between them: a few minutes' work.
const MAX_WORK: u64 = 10_000_000_000;

/// The most starts of one board.
const MAX_STARTS: u64 = 1_000_000;

/// The most rows of `starts.csv`.
const MAX_START_ROWS: u64 = 10_000_000;

pub(super) struct Existence {
    pub graphs: Vec<Graph>,
    /// The starts from which an open tour is looked for.
    pub starts: Starts,
    /// The boards that get rows in `starts.csv`.
    pub per_start: Subset,
    pub first_effort: SearchEffort,
    pub names_a_budget: bool,
    pub seed: u64,
}

/// The value of `starts = []`, with which only closed tours are looked for. A search for an open
/// tour can be hard where that for a closed one is not.
fn no_starts() -> Starts {
    let has_centre = false;
    Starts::listed(Vec::new(), has_centre)
}

impl Existence {
    /// Reads the keys `boards`, `piece`, `starts`, `per_start` and `budget`. There may be no board.
    pub fn read(keys: &Keys, context: &Context) -> Result<Existence> {
        let files = context.files;
        let graphs = match keys.get("boards") {
            Some(_) => keys::graphs(keys, files, |_| Ok(()))?,
            None => Vec::new(),
        };
        let per_start =
            Subset::read_among(keys, "per_start", &graphs, files)?.unwrap_or(Subset::All);
        let starts = match keys.get("starts") {
            Some(node) if node.items().is_empty() => no_starts(),
            _ => keys::starts(keys, &graphs, files)?,
        };

        let existence = Existence {
            graphs,
            starts,
            per_start,
            first_effort: SearchEffort::read_first(keys)?,
            names_a_budget: keys.get("budget").is_some(),
            seed: context.seed,
        };
        if let Some(boards) = keys.get("boards") {
            boards.locate(existence.check_size())?;
        }
        Ok(existence)
    }

    /// Refuses a board with too much to decide, or too many rows for the starts of all the boards.
    fn check_size(&self) -> Result<()> {
        let mut rows = 0;
        for graph in &self.graphs {
            let starts = self.starts.count(graph, Goal::Open);
            let work = || self.most_tours(graph) * graph.square_count() as u64;
            if starts > MAX_STARTS || work() > MAX_WORK {
                return Err(Error::limit(format!("{graph} has too many starts to decide"))
                    .fix("choose fewer, as in starts = \"corner\" or starts = { sample = 20 }"));
            }
            if self.per_start.includes(graph) {
                rows += starts;
            }
        }
        if rows > MAX_START_ROWS {
            let rows = text::grouped(rows);
            let limit = text::grouped(MAX_START_ROWS);
            let cause = format!("starts.csv would have {rows} rows, and the limit is {limit}");
            let fix = "name a few boards in per_start, or set per_start = false";
            return Err(Error::limit(cause).fix(fix));
        }
        Ok(())
    }

    /// About the most tours that are found on a board.
    pub fn most_tours(&self, graph: &Graph) -> u64 {
        if graph.obstacle(Goal::Closed).is_none() {
            // One closed tour settles every start, and then there is one for each symmetry.
            return 1 + Symmetry::ALL.len() as u64;
        }
        self.starts.count(graph, Goal::Open).min(graph.viable_count(Goal::Open) as u64)
    }

    /// The first attempt on each board.
    pub fn first_attempts(&self) -> impl Iterator<Item = BoardAttempt<'_>> + Send {
        self.graphs.iter().map(|graph| BoardAttempt::first(self, graph))
    }

    pub fn starts_on(&self, graph: &Graph) -> Vec<Square> {
        self.starts.squares(graph, Goal::Open, self.seed)
    }

    pub fn asks_for_starts(&self) -> bool {
        self.starts != no_starts()
    }
}
