//! A rule as a strategy: it makes one walk at a time, and keeps its path.

use std::sync::OnceLock;

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::{Attempt, MakePath, RescueReport, Strategy};
use crate::board::{Goal, Graph, Square};
use crate::walk::once::get_or_build;
use crate::walk::path::{MoveTable, RuleWalk};
use crate::walk::{Kernel, MoveList, Moves, Rule, TieBreak, plain};

impl Strategy for Rule {
    fn prepare(&self, graph: &Graph, goal: Goal, stop: &Stop) -> Result<MakePath<'_>> {
        self.check_formulas(graph, stop)?;
        // The plain walker needs no table, so the first walk that does need one builds it.
        let table = OnceLock::new();
        Ok(Box::new(move |attempt| {
            let Attempt { graph, start, stream, stop, .. } = *attempt;
            if attempt.kernel == Kernel::Plain && attempt.rescue.is_none() {
                return plain::walk(graph, self, start, stream, stop);
            }
            let table = get_or_build(&table, || MoveTable::new(graph, stop))?;
            walk_by_table(self, table, goal, attempt)
        }))
    }

    fn is_random(&self) -> bool {
        self.tie_break == TieBreak::Random
    }

    fn rule(&self) -> Option<&Rule> {
        Some(self)
    }
}

/// Makes one walk with its rescue, and notes in the `attempt` how it ended.
fn walk_by_table(
    rule: &Rule,
    table: &MoveTable,
    goal: Goal,
    attempt: &mut Attempt<'_>,
) -> Result<Vec<Square>> {
    let Attempt { start, stream, stop, rescue, .. } = *attempt;
    let greedy = attempt.greedy.take();
    let trace = if table.is_wide() {
        RuleWalk::<MoveList>::new(table, rule, start, goal, stream, stop).finish(greedy, rescue)?
    } else {
        RuleWalk::<Moves>::new(table, rule, start, goal, stream, stop).finish(greedy, rescue)?
    };
    attempt.rescue_report = Some(RescueReport { ending: trace.ending, moves: trace.rescue_moves });
    Ok(trace.squares)
}
