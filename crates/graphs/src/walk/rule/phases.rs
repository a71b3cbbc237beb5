//! Cutting a walk into phases, in each of which its rule is simpler.
//!
//! A condition on `step` or `remaining` alone, as in `if(remaining < 100, a, b)`, is true for some
//! runs of steps and false for the others, in every walk. So within a run it is a constant.

use std::array;

use knightlab_base::Result;
use knightlab_base::expr::Score;
use knightlab_base::stop::Stop;

use super::{Criterion, Formula, SLOTS, WalkVariable};
use crate::board::Graph;

/// Each phase has tables of its own, so a rule that would have more is left in one.
pub(in crate::walk) const MOST_PHASES: usize = 4;

/// Some steps of a walk, and the criteria that decide them just as the rule's own would.
pub(in crate::walk) struct Phase {
    /// The number of squares visited when its last choice is made. The last phase never ends.
    pub last_step: u32,
    pub criteria: Vec<Criterion>,
}

/// Whether [`phases`] may give more than one, on some graph.
pub(in crate::walk) fn may_have_phases(criteria: &[Criterion]) -> bool {
    let slots = WalkVariable::OF_PROGRESS.map(WalkVariable::slot);
    formulas(criteria).any(|formula| formula.score.mentions(&slots) > 0)
}

/// The phases of a walk, in order.
pub(in crate::walk) fn phases(
    criteria: &[Criterion],
    graph: &Graph,
    stop: &Stop,
) -> Result<Vec<Phase>> {
    let slots = WalkVariable::OF_PROGRESS.map(WalkVariable::slot);
    let of_formula = |formula: &Formula| formula.score_on(graph.frame()).conditions(&slots);
    let mut conditions: Vec<_> = formulas(criteria).flat_map(of_formula).collect();
    let runs = runs(&conditions, graph.square_count() as u32, stop)?.unwrap_or_else(|| {
        conditions.clear();
        vec![(u32::MAX, Vec::new())]
    });
    let phase = |(last_step, truths): (u32, Vec<bool>)| {
        let simpler = |criterion: &Criterion| {
            let Criterion::Formula(formula) = criterion else { return Some(criterion.clone()) };
            let score = formula.score_on(graph.frame()).assuming(&conditions, &truths);
            (!score.is_constant()).then(|| Criterion::Formula(Formula::new(score, formula.is_most)))
        };
        Phase { last_step, criteria: criteria.iter().filter_map(simpler).collect() }
    };
    Ok(runs.into_iter().map(phase).collect())
}

fn formulas(criteria: &[Criterion]) -> impl Iterator<Item = &Formula> {
    criteria.iter().filter_map(|criterion| match criterion {
        Criterion::Formula(formula) => Some(formula),
        Criterion::BuiltIn(_) | Criterion::Custom(_) => None,
    })
}

/// The last step of a run, and whether each condition holds during it.
type Run = (u32, Vec<bool>);

/// `None` if there are no conditions or too many runs, or if a condition is ever in doubt.
fn runs(conditions: &[Score], squares: u32, stop: &Stop) -> Result<Option<Vec<Run>>> {
    const AT_ONCE: usize = 32;
    let [step_slot, remaining_slot] = WalkVariable::OF_PROGRESS.map(WalkVariable::slot);
    let mut values = [[0; AT_ONCE]; SLOTS];
    // Each step at which a condition is not what it was, with its place and its new truth.
    let mut changes = Vec::new();
    for (place, condition) in conditions.iter().enumerate() {
        let mut latest = None;
        let mut count = 0;
        // The last square has no choice to make.
        for (chunk, first) in (0..).zip((1..squares).step_by(AT_ONCE)) {
            stop.check_now_and_then(chunk)?;
            values[step_slot] = array::from_fn(|at| i64::from(first) + at as i64);
            values[remaining_slot] = values[step_slot].map(|step| i64::from(squares) - step);
            for (step, value) in (first..squares).zip(condition.eval_quickly(&values)) {
                let Some(truth) = value.map(|value| value.real() != 0.0) else { return Ok(None) };
                if latest.replace(truth) != Some(truth) {
                    changes.push((step, place, truth));
                    count += 1;
                }
            }
            if count > MOST_PHASES {
                return Ok(None);
            }
        }
    }
    changes.sort_unstable();
    let mut runs = Vec::<Run>::new();
    let mut truths = vec![false; conditions.len()];
    for at_one_step in changes.chunk_by(|a, b| a.0 == b.0) {
        for &(_, place, truth) in at_one_step {
            truths[place] = truth;
        }
        if let Some((last_step, _)) = runs.last_mut() {
            *last_step = at_one_step[0].0 - 1;
        }
        runs.push((u32::MAX, truths.clone()));
    }
    Ok((1..=MOST_PHASES).contains(&runs.len()).then_some(runs))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::graph;
    use crate::walk::rule::Dependence;

    /// Each phase's last step on 10x10, and the number of its criteria that read the walk.
    fn cut(rule: &str) -> Vec<(u32, usize)> {
        let rule = crate::walk::tests::heuristic(rule).rule().unwrap().clone();
        let reads_walk = |it: &&Criterion| matches!(it.dependence(), Dependence::Walk(_));
        let phases = phases(&rule.criteria, &graph("10"), &Stop::default()).unwrap();
        phases
            .iter()
            .map(|it| (it.last_step, it.criteria.iter().filter(reads_walk).count()))
            .collect()
    }

    #[test]
    fn a_formula_of_the_endgame_is_one_of_position_until_then() {
        for rule in [
            "least(if(remaining<30, lookahead_sum, 0)-x)",
            "least(if(w*h-step<30, lookahead_sum, 0)-x)",
            "least((step>70)*(2.5*lookahead_min-lookahead_sum)-x)",
            "least(remaining<30 and degree>1)+near-edge",
        ] {
            assert_eq!(cut(rule), [(70, 0), (u32::MAX, 1)], "{rule}");
        }
        let two = "least(if(step<=5, dx, x))+most(if(remaining<30, dx, y))";
        assert_eq!(cut(two), [(5, 1), (70, 0), (u32::MAX, 1)]);
    }

    #[test]
    fn a_condition_that_changes_often_or_may_fail_makes_no_phases() {
        for condition in ["step%2==0", "1/(step-50)>0", "step>x"] {
            assert_eq!(cut(&format!("least(if({condition}, dx, x))")), [(u32::MAX, 1)]);
        }
    }
}
