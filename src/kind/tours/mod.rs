//! The `tours` kind: which boards have tours, and single tours stored as tables.

mod existence;
mod figures;
mod named;

use super::{Context, Findings, Kind, Plan};
use crate::board::Board;
use crate::error::{Error, Result};
use crate::format::keys::{Keys, Node};
use crate::format::table::Tables;
use crate::runner::{Results, Units};
use crate::text;
use existence::Existence;
use named::NamedTour;

pub(super) const KIND: Kind = Kind {
    name: "tours",
    summary: "which boards and starts have tours; single tours and walks, stored and drawn",
    revision: 1,
    keys: &["boards", "starts", "per_start", "tour"],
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
}

fn plan(keys: &Keys, context: &Context) -> Result<Box<dyn Plan>> {
    if keys.get("tour").is_none_or(|blocks| blocks.items().is_empty())
        || keys.get("starts").is_some()
    {
        keys.require("boards", "\"3..10x3..10\", or add a [[tour]] block")?;
    }
    let named = NamedTour::read_all(keys, context.seed)?;
    let names: Vec<&str> = named.iter().map(|tour| tour.name.as_str()).collect();
    for block in keys.get("figure").map_or(&[][..], Node::items) {
        if let Some(node) = block.any_table()?.get("tour")
            && !names.contains(&node.text()?.trim())
        {
            return node.locate(Err(Error::unknown("tour", &node.text()?, &names)));
        }
    }
    Ok(Box::new(Tours { existence: Existence::read(keys, context.seed)?, named }))
}

/// About the time that one tour takes to find.
fn seconds(board: Board) -> f64 {
    2e-4 + 2e-8 * board.square_count() as f64
}

impl Plan for Tours {
    fn describe(&self) -> String {
        let boards = text::counted(self.existence.boards.len() as u64, "board");
        format!("{boards} to decide, {}", text::counted(self.named.len() as u64, "tour"))
    }

    fn units(&self) -> Units<'_> {
        let boards =
            self.existence.boards.iter().map(|&board| self.existence.unit(board).into_any());
        Box::new(boards.chain(self.named.iter().map(|tour| tour.unit().into_any())))
    }

    fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<Findings> {
        let toured = self.named.iter().map(|tour| &tour.job.request.board);
        tables.omit(super::unused_columns(self.existence.boards.iter().chain(toured).copied()));
        let mut digest = Vec::new();
        if !self.existence.boards.is_empty() {
            digest.push(self.existence.tabulate(results, tables)?);
        }
        if !self.named.is_empty() {
            digest.push(named::tabulate(&self.named, results, tables)?);
        }
        Ok(Findings { digest, ..Findings::default() })
    }
}
