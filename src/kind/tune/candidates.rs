//! The rules among which a search chooses.

use knightlab_base::keys::Keys;
use knightlab_base::{Result, text};
use knightlab_graphs::walk::Heuristic;

use crate::kind::keys::{Family, HeuristicRequirements, NamedHeuristic, Unstepped};

/// A family with no more rules than this is raced whole, as a list.
const FEW_RULES: u64 = 100;

/// The rules that may win a search.
pub(super) enum Candidates {
    /// Rules that all enter one race.
    Listed(Vec<NamedHeuristic>),
    /// Too many rules to race, among which the search moves from the point `initial`.
    Family { family: Family, initial: Vec<u64> },
}

impl Candidates {
    /// Reads the key `heuristics`, or else `rule`, `params` and `initial`.
    pub fn read(keys: &Keys, requirements: HeuristicRequirements<'_>) -> Result<Candidates> {
        let Some(node) = keys.get("heuristics") else {
            return Candidates::read_family(keys, requirements);
        };
        if let Some(other) = ["rule", "params", "initial"].iter().find_map(|key| keys.get(key)) {
            let cause =
                "a search has `heuristics` to race, or a `rule` with `params`, and not both";
            return Err(other.error(cause).fix("remove one or the other"));
        }
        Ok(Candidates::Listed(NamedHeuristic::read_all(Some(node), requirements)?))
    }

    fn read_family(keys: &Keys, requirements: HeuristicRequirements<'_>) -> Result<Candidates> {
        let rule = keys.require("rule", "\"degree+most(hypot(x-cx-a, y-cy))\"")?;
        let params = keys.require("params", "{ a = \"-3..3\" }")?;
        let family = Family::read(rule, params, Unstepped::AnyNumber, requirements.tables)?;
        let initial = initial_point(&family, keys)?;
        let first = rule.locate(heuristic_at(&family, &initial))?;
        rule.locate(requirements.require(&first.heuristic))?;

        if family.size() > FEW_RULES {
            return Ok(Candidates::Family { family, initial });
        }
        let all: Result<_> = family.points().map(|point| heuristic_at(&family, &point)).collect();
        Ok(Candidates::Listed(rule.locate(all)?))
    }

    /// The candidate that stands for all of them in checks and estimates.
    pub fn first(&self) -> Result<NamedHeuristic> {
        match self {
            Candidates::Listed(all) => Ok(all[0].clone()),
            Candidates::Family { family, initial } => heuristic_at(family, initial),
        }
    }

    /// The names of their parameters.
    pub fn parameters(&self) -> Vec<String> {
        match self {
            Candidates::Listed(all) => NamedHeuristic::parameters(all).names,
            Candidates::Family { family, .. } => {
                family.parameters.iter().map(|parameter| parameter.name.clone()).collect()
            }
        }
    }

    /// Whether any candidate has a name that differs from its rule.
    pub fn have_names(&self) -> bool {
        match self {
            Candidates::Listed(all) => {
                all.iter().any(|named| named.name != named.heuristic.to_string())
            }
            Candidates::Family { .. } => false,
        }
    }

    /// Says what the search is, as in "a race of 4 rules".
    pub fn describe(&self) -> String {
        match self {
            Candidates::Listed(all) => {
                format!("a race of {}", text::counted(all.len() as u64, "rule"))
            }
            Candidates::Family { family, .. } => {
                let parameters = text::counted(family.parameters.len() as u64, "parameter");
                format!("a search of {parameters}")
            }
        }
    }
}

/// The candidate at a point of a family. Its rule is also its name.
pub(super) fn heuristic_at(family: &Family, point: &[u64]) -> Result<NamedHeuristic> {
    let member = family.member(point);
    let heuristic: Heuristic = member.rule.parse()?;
    Ok(NamedHeuristic { name: heuristic.to_string(), heuristic, parameters: member.parameters })
}

/// The middle of each parameter's values, unless the key `initial` gives it another value.
fn initial_point(family: &Family, keys: &Keys) -> Result<Vec<u64>> {
    let names: Vec<_> = family.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
    let initial = keys.read("initial", |node| node.table(&names))?;

    let mut point = Vec::new();
    for parameter in &family.parameters {
        let Some(node) = initial.and_then(|initial| initial.get(&parameter.name)) else {
            point.push((parameter.count() - 1) / 2);
            continue;
        };
        let Some(place) = parameter.nearest(node.real()?) else {
            let cause = format!("this is outside the values of `{}`", parameter.name);
            return Err(node.error(cause).fix("change one or the other"));
        };
        point.push(place);
    }
    Ok(point)
}
