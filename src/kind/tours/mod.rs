//! The `tours` kind: which boards have tours, and single tours stored as tables.

mod decide;
mod effort;
mod existence;
mod existence_tables;
mod figures;
mod named;
mod named_tables;
mod rounds;
mod selection;
mod stored_paths;

use effort::SearchEffort;
use existence::Existence;
pub(crate) use figures::parse_diagram;
use knightlab_base::keys::{Keys, Node};
use knightlab_base::stop::Stop;
use knightlab_base::table::Tables;
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::Graph;
use knightlab_runner::{Results, Steering, Stored, Unit, Units};
use named::NamedTour;
use rounds::{ChainLink, TourRounds};

use super::{Context, Findings, Kind, Plan};

pub(super) const KIND: Kind = Kind {
    name: "tours",
    summary: "which boards and starts have tours; single tours and walks, stored and drawn",
    revision: 1,
    table_revision: 2,
    keys: &["boards", "piece", "starts", "per_start", "budget", "tour"],
    starter: r#"kind = "tours"
boards = "3..10x3..10"       # decides which of these have tours, from which starts
budget = "10m"               # about the most time for one board or tour; what is left is undecided

[[tour]]                     # each of these is stored in paths.csv and drawn
name = "pinwheel"
board = 10
symmetry = "quarter-turn"    # or "half-turn", "mirror"

[[tour]]
name = "greedy"
board = 7
start = "c3"
heuristic = "warnsdorff"     # one walk, even if it fails
trial = 0

[[tour]]
name = "zebra"
board = 10
piece = "zebra"
end = "b1"                   # the last square

[[tour]]
name = "mended"
board = 8
goal = "closed"
path = "a1 b3 c5 d7"         # completed by Euler's method

[[tour]]
name = "typical"
board = 8
uniform = true               # or fewest = "turns", most = "crossings", perhaps with effort = 10

[[figure]]
name = "pinwheel"
type = "tour"
tour = "pinwheel"
numbers = false
"#,
    plan,
    outputs: figures::OUTPUTS,
};

/// The time of finding one tour has a fixed part, and a part for each square. A hard search takes
/// longer. The knight's tours of whole boards are built, which is far quicker than searching for
/// them.
const SECONDS_PER_TOUR: f64 = 2e-4;
const SECONDS_PER_BUILT_SQUARE: f64 = 2e-8;
const SECONDS_PER_SEARCHED_SQUARE: f64 = 2e-6;

/// The checked keys of a `tours` experiment.
struct Tours {
    existence: Existence,
    /// The `[[tour]]` blocks.
    named: Vec<NamedTour>,
    unused_columns: Vec<&'static str>,
}

fn plan(keys: &Keys, context: &Context) -> Result<Box<dyn Plan>> {
    if blocks(keys, "tour").is_empty() || keys.get("starts").is_some() {
        keys.require("boards", "\"3..10x3..10\", or add a [[tour]] block")?;
    }
    let existence = Existence::read(keys, context)?;
    let named = NamedTour::read_all(keys, &existence.graphs, existence.first_effort, context)?;
    check_figures(keys, &named)?;

    let mut graphs = existence.graphs.clone();
    graphs.extend(named.iter().map(|tour| tour.graph().clone()));
    let mut unused_columns = super::unused_columns(&graphs, keys);
    // A tour may name a piece although the experiment does not.
    for block in blocks(keys, "tour") {
        if block.any_table()?.get("piece").is_some() {
            unused_columns.retain(|&column| column != "piece");
        }
    }
    if named.iter().all(|tour| tour.selection.is_none()) {
        unused_columns.extend(["turns", "crossings", "proved"]);
    }
    Ok(Box::new(Tours { existence, named, unused_columns }))
}

/// The blocks such as `[[tour]]` that have this key, of which there may be none.
fn blocks<'k>(keys: &'k Keys, key: &str) -> &'k [Node] {
    keys.get(key).map(Node::items).unwrap_or_default()
}

/// Refuses a `[[figure]]` of a tour that the experiment does not have.
fn check_figures(keys: &Keys, tours: &[NamedTour]) -> Result<()> {
    let names: Vec<&str> = tours.iter().map(|tour| tour.name.as_str()).collect();
    for figure in blocks(keys, "figure") {
        let Some(node) = figure.any_table()?.get("tour") else { continue };
        let name = node.text()?;
        if !names.contains(&name.trim()) {
            return Err(Error::unknown("tour", &name, &names).at(node.place()));
        }
    }
    Ok(())
}

/// An estimate of the time that one tour takes to find.
fn seconds_per_tour(graph: &Graph) -> f64 {
    let is_built = graph.knight_board().is_some();
    let per_square = if is_built { SECONDS_PER_BUILT_SQUARE } else { SECONDS_PER_SEARCHED_SQUARE };
    SECONDS_PER_TOUR + per_square * graph.square_count() as f64
}

/// The unit of an attempt with some `effort`. A first attempt is expected to take the time that it
/// takes `if_easy`, and a later one all of its effort.
fn attempt_unit<'a, T: Stored + 'a>(
    key: String,
    effort: SearchEffort,
    if_easy: f64,
    attempt: impl Fn(&Stop) -> Result<T> + Send + Sync + 'a,
) -> Unit<'a, T> {
    if effort.is_first() {
        return Unit::new(key, if_easy, move |work| attempt(work.stop));
    }
    Unit::new(key, effort.seconds(), move |work| attempt(work.stop)).by("hard search".into())
}

impl Plan for Tours {
    fn describe(&self) -> String {
        let boards = super::keys::describe(&self.existence.graphs);
        format!("{boards} to decide, {}", text::counted(self.named.len() as u64, "tour"))
    }

    fn units(&self) -> Units<'_> {
        let boards = self.existence.first_attempts().map(|attempt| attempt.unit().into_any());
        let tours = self.named.iter().map(|tour| tour.first_attempt().unit().into_any());
        Box::new(boards.chain(tours))
    }

    fn steering(&self) -> Option<Box<dyn Steering<'_> + '_>> {
        let may_be_hard = self.existence.first_attempts().any(|attempt| attempt.effort().is_some())
            || self.named.iter().any(|tour| tour.spec.may_be_hard() || tour.selection.is_some());
        may_be_hard.then(|| Box::new(TourRounds::new(self)) as _)
    }

    fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<Findings> {
        tables.omit(&self.unused_columns);
        let mut summary_lines = Vec::new();
        if !self.existence.graphs.is_empty() {
            summary_lines =
                existence_tables::write(&self.existence, &self.unused_columns, results, tables)?;
        }
        if !self.named.is_empty() {
            summary_lines.push(named_tables::write(&self.named, results, tables)?);
        }
        Ok(Findings { summary_lines, ..Findings::default() })
    }
}
