//! Cutting a walk into phases, in each of which its rule is simpler.
//!
//! A condition on `step` or `remaining` alone, as in `if(remaining < 100, a, b)`, is true for some
//! runs of steps and false for the others, in every walk. So within a run it is a constant.

use std::array;

use knightlab_base::Result;
use knightlab_base::expr::Score;
use knightlab_base::stop::Stop;

use super::{Criterion, FormulaCriterion, SLOTS, WalkVariable};
use crate::board::Graph;

/// Each phase has tables of its own, so a rule that would have more is left in one.
pub(crate) const MOST_PHASES: usize = 4;

/// Some steps of a walk, and the criteria that decide them just as the rule's own would.
pub(crate) struct Phase {
    /// The number of squares visited when its last choice is made. The last phase never ends.
    pub last_step: u32,
    pub criteria: Vec<Criterion>,
}

/// Whether [`phases`] may give more than one, on some graph.
pub(crate) fn may_have_phases(criteria: &[Criterion]) -> bool {
    let slots = WalkVariable::OF_PROGRESS.map(WalkVariable::slot);
    formulas(criteria).any(|formula| formula.score.mentions(&slots) > 0)
}

/// The phases of a walk, in order.
pub(crate) fn phases(criteria: &[Criterion], graph: &Graph, stop: &Stop) -> Result<Vec<Phase>> {
    let slots = WalkVariable::OF_PROGRESS.map(WalkVariable::slot);
    let mut conditions = Vec::new();
    for formula in formulas(criteria) {
        conditions.extend(formula.score_on(graph.frame()).conditions(&slots));
    }

    let Some(runs) = runs(&conditions, graph.square_count() as u32, stop)? else {
        let criteria = simplified(criteria, graph, &[], &[]);
        return Ok(vec![Phase { last_step: u32::MAX, criteria }]);
    };
    let phase = |ConditionRun { last_step, truths }| Phase {
        last_step,
        criteria: simplified(criteria, graph, &conditions, &truths),
    };
    Ok(runs.into_iter().map(phase).collect())
}

/// The criteria, given whether each of the `conditions` holds. A formula that becomes a constant
/// would keep every candidate, and so is left out.
fn simplified(
    criteria: &[Criterion],
    graph: &Graph,
    conditions: &[Score],
    truths: &[bool],
) -> Vec<Criterion> {
    let mut simpler = Vec::new();
    for criterion in criteria {
        let Criterion::Formula(formula) = criterion else {
            simpler.push(criterion.clone());
            continue;
        };
        let score = formula.score_on(graph.frame()).assuming(conditions, truths);
        if !score.is_constant() {
            simpler.push(Criterion::Formula(FormulaCriterion::new(score, formula.extreme)));
        }
    }
    simpler
}

fn formulas(criteria: &[Criterion]) -> impl Iterator<Item = &FormulaCriterion> {
    criteria.iter().filter_map(|criterion| match criterion {
        Criterion::Formula(formula) => Some(formula),
        Criterion::BuiltIn(_) | Criterion::Custom(_) => None,
    })
}

/// Consecutive steps during which no condition changes.
struct ConditionRun {
    last_step: u32,
    /// Whether each condition holds.
    truths: Vec<bool>,
}

/// A step at which a condition is first evaluated, or differs from the step before.
struct TruthChange {
    step: u32,
    /// The condition's index among the conditions.
    condition: usize,
    truth: bool,
}

/// The runs of a walk over this many `squares`. It is `None` if there are no conditions or too
/// many runs, or if the quick arithmetic cannot vouch for a condition at some step.
fn runs(conditions: &[Score], squares: u32, stop: &Stop) -> Result<Option<Vec<ConditionRun>>> {
    let mut changes = Vec::new();
    for (index, condition) in conditions.iter().enumerate() {
        match changes_of(condition, index, squares, stop)? {
            Some(more) => changes.extend(more),
            None => return Ok(None),
        }
    }
    changes.sort_by_key(|change| change.step);

    let mut runs: Vec<ConditionRun> = Vec::new();
    let mut truths = vec![false; conditions.len()];
    for at_one_step in changes.chunk_by(|a, b| a.step == b.step) {
        for change in at_one_step {
            truths[change.condition] = change.truth;
        }
        if let Some(previous) = runs.last_mut() {
            previous.last_step = at_one_step[0].step - 1;
        }
        runs.push(ConditionRun { last_step: u32::MAX, truths: truths.clone() });
    }
    Ok((1..=MOST_PHASES).contains(&runs.len()).then_some(runs))
}

/// The changes of the condition that has this `index`, or `None` if they are too many or the quick
/// arithmetic cannot vouch for one.
fn changes_of(
    condition: &Score,
    index: usize,
    squares: u32,
    stop: &Stop,
) -> Result<Option<Vec<TruthChange>>> {
    const AT_ONCE: usize = 32;
    let step_slot = WalkVariable::Step.slot();
    let remaining_slot = WalkVariable::Remaining.slot();
    let mut values = [[0; AT_ONCE]; SLOTS];
    let mut changes = Vec::new();
    let mut latest_truth = None;

    // The last square has no choice to make, so its step is left out.
    for (chunk, first_step) in (0..).zip((1..squares).step_by(AT_ONCE)) {
        stop.check_now_and_then(chunk)?;
        values[step_slot] = array::from_fn(|offset| i64::from(first_step) + offset as i64);
        values[remaining_slot] = values[step_slot].map(|step| i64::from(squares) - step);
        for (step, value) in (first_step..squares).zip(condition.eval_quickly(&values)) {
            let Some(value) = value else { return Ok(None) };
            let truth = value.real() != 0.0;
            if latest_truth != Some(truth) {
                latest_truth = Some(truth);
                changes.push(TruthChange { step, condition: index, truth });
            }
        }
        if changes.len() > MOST_PHASES {
            return Ok(None);
        }
    }
    Ok(Some(changes))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::graph;
    use crate::walk::rule::Dependence;
    use crate::walk::tests::rule_of;

    /// Each phase's last step on 10x10, and the number of its criteria that read the walk.
    fn phase_summaries(rule: &str) -> Vec<(u32, usize)> {
        let reads_walk =
            |criterion: &&Criterion| matches!(criterion.dependence(), Dependence::Walk(_));
        let summary =
            |phase: &Phase| (phase.last_step, phase.criteria.iter().filter(reads_walk).count());
        let phases = phases(&rule_of(rule).criteria, &graph("10"), &Stop::default()).unwrap();
        phases.iter().map(summary).collect()
    }

    #[test]
    fn a_formula_of_the_endgame_is_one_of_position_until_then() {
        for rule in [
            "least(if(remaining<30, lookahead_sum, 0)-x)",
            "least(if(w*h-step<30, lookahead_sum, 0)-x)",
            "least((step>70)*(2.5*lookahead_min-lookahead_sum)-x)",
            "least(remaining<30 and degree>1)+near-edge",
        ] {
            assert_eq!(phase_summaries(rule), [(70, 0), (u32::MAX, 1)], "{rule}");
        }
        let two = "least(if(step<=5, dx, x))+most(if(remaining<30, dx, y))";
        assert_eq!(phase_summaries(two), [(5, 1), (70, 0), (u32::MAX, 1)]);
    }

    #[test]
    fn a_condition_that_changes_often_or_may_fail_makes_no_phases() {
        for condition in ["step%2==0", "1/(step-50)>0", "step>x"] {
            assert_eq!(phase_summaries(&format!("least(if({condition}, dx, x))")), [(u32::MAX, 1)]);
        }
    }
}
