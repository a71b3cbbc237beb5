//! The `tours` kind: which boards have tours, and single tours stored as tables.

mod existence;
mod figures;
mod named;
mod rounds;

use existence::Existence;
pub(crate) use figures::parse_diagram;
use knightlab_base::keys::{Keys, Node};
use knightlab_base::table::Tables;
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::Graph;
use knightlab_runner::{Results, Steering, Units};
use named::NamedTour;
use rounds::TourRounds;

use super::{Context, Findings, Kind, Plan};

pub(super) const KIND: Kind = Kind {
    name: "tours",
    summary: "which boards and starts have tours; single tours and walks, stored and drawn",
    revision: 1,
    table_revision: 2,
    keys: &["boards", "piece", "starts", "per_start", "tour"],
    starter: r#"kind = "tours"
boards = "3..10x3..10"       # decides which of these have tours, from which starts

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

[[figure]]
name = "pinwheel"
type = "tour"
tour = "pinwheel"
numbers = false
"#,
    plan,
    outputs: figures::OUTPUTS,
};

struct Tours {
    existence: Existence,
    named: Vec<NamedTour>,
    unused_columns: Vec<&'static str>,
}

fn plan(keys: &Keys, context: &Context) -> Result<Box<dyn Plan>> {
    if keys.get("tour").is_none_or(|blocks| blocks.items().is_empty())
        || keys.get("starts").is_some()
    {
        keys.require("boards", "\"3..10x3..10\", or add a [[tour]] block")?;
    }
    let existence = Existence::read(keys, context)?;
    let named = NamedTour::read_all(keys, &existence.graphs, context)?;
    let names: Vec<&str> = named.iter().map(|tour| tour.name.as_str()).collect();
    for block in keys.get("figure").map_or(&[][..], Node::items) {
        if let Some(node) = block.any_table()?.get("tour")
            && !names.contains(&node.text()?.trim())
        {
            return node.locate(Err(Error::unknown("tour", &node.text()?, &names)));
        }
    }
    let toured = named.iter().map(|tour| &tour.job.request.graph);
    let graphs: Vec<_> = existence.graphs.iter().chain(toured).cloned().collect();
    let blocks = keys.get("tour").map_or(&[][..], Node::items).iter().flat_map(Node::any_table);
    let names_a_piece = blocks.chain([keys]).any(|keys| keys.get("piece").is_some());
    let unused_columns = super::unused_columns(&graphs, names_a_piece);
    Ok(Box::new(Tours { existence, named, unused_columns }))
}

/// About the time that one tour takes to find, unless a search is hard.
fn seconds(graph: &Graph) -> f64 {
    let per_square = if graph.knight_board().is_some() { 2e-8 } else { 2e-6 };
    2e-4 + per_square * graph.square_count() as f64
}

impl Plan for Tours {
    fn describe(&self) -> String {
        let boards = super::keys::describe(&self.existence.graphs);
        format!("{boards} to decide, {}", text::counted(self.named.len() as u64, "tour"))
    }

    fn units(&self) -> Units<'_> {
        let boards =
            self.existence.graphs.iter().map(|graph| self.existence.unit(graph).into_any());
        Box::new(boards.chain(self.named.iter().map(|tour| tour.unit().into_any())))
    }

    fn steering(&self) -> Option<Box<dyn Steering<'_> + '_>> {
        if self.named.iter().any(|tour| tour.job.may_start_anywhere) {
            return Some(Box::new(TourRounds::new(self)));
        }
        None
    }

    fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<Findings> {
        tables.omit(&self.unused_columns);
        let mut digest = Vec::new();
        if !self.existence.graphs.is_empty() {
            digest.push(self.existence.tabulate(results, tables)?);
        }
        if !self.named.is_empty() {
            digest.push(named::tabulate(&self.named, results, tables)?);
        }
        Ok(Findings { digest, ..Findings::default() })
    }
}
