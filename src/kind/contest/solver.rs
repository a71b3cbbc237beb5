//! The key `solvers`.

use std::sync::Arc;
use std::time::Duration;

use knightlab_base::keys::Node;
use knightlab_base::{Result, text};
use knightlab_graphs::board::Graph;
use knightlab_graphs::walk::Heuristic;
use rustc_hash::FxHashSet;

use crate::export;
use crate::kind::Context;
use crate::kind::keys::{self, HeuristicRequirements, NamedHeuristic, PROGRAM_KEYS};
use crate::program::Program;

/// The name of knightlab's own solver.
pub(super) const OWN_NAME: &str = "knightlab";

/// A change to knightlab's own solver that makes its stored times misleading raises this.
const OWN_REVISION: u32 = 1;

pub(super) enum SolverMethod {
    /// What `knightlab tour` does.
    Own,
    /// A heuristic, which tries start after start.
    Walks(Heuristic),
    Command(Arc<Program>),
}

pub(super) struct NamedSolver {
    pub name: String,
    pub method: SolverMethod,
    /// All that determines its runs, apart from the machine.
    pub key: String,
}

impl NamedSolver {
    fn new(name: &str, method: SolverMethod) -> NamedSolver {
        let key = match &method {
            SolverMethod::Own => format!("{OWN_NAME} {OWN_REVISION}"),
            SolverMethod::Walks(heuristic) => format!("walks {}", heuristic.key()),
            SolverMethod::Command(program) => program.key(),
        };
        NamedSolver { name: name.trim().into(), method, key }
    }

    /// Reads the solvers of a contest on these `graphs`.
    pub fn read_all(
        node: &Node,
        graphs: &[Graph],
        time_limit: Duration,
        context: &Context,
    ) -> Result<Vec<NamedSolver>> {
        let mut solvers = Vec::new();
        let mut taken_names = FxHashSet::default();
        for item in node.some_items("solvers")? {
            for solver in read_item(item, graphs, time_limit, context)? {
                item.locate(keys::take_name(&solver.name, "solver", &mut taken_names))?;
                solvers.push(solver);
            }
        }
        Ok(solvers)
    }
}

/// The solvers of one item of the list. A rule with `params` is several.
fn read_item(
    item: &Node,
    graphs: &[Graph],
    time_limit: Duration,
    context: &Context,
) -> Result<Vec<NamedSolver>> {
    if item.text().is_ok_and(|name| text::fold(&name) == OWN_NAME) {
        return Ok(vec![NamedSolver::new(OWN_NAME, SolverMethod::Own)]);
    }
    if keys::is_command(item) {
        let keys = item.table(PROGRAM_KEYS)?;
        for graph in graphs {
            item.locate(export::require_exportable(graph))?;
        }
        let name = keys.require("name", "\"theirs\"")?.text()?;
        let program = context.programs.read(keys, time_limit)?;
        return Ok(vec![NamedSolver::new(&name, SolverMethod::Command(program))]);
    }
    let requirements =
        HeuristicRequirements { graphs, tables: &[], programs: None, check: &|_| Ok(()) };
    let heuristics = NamedHeuristic::read_all(Some(item), requirements)?.into_iter();
    Ok(heuristics
        .map(|named| NamedSolver::new(&named.name, SolverMethod::Walks(named.heuristic)))
        .collect())
}
