//! The rules among which a search chooses.

use knightlab_base::keys::{Keys, Node};
use knightlab_base::{Error, Result, text};

use crate::kind::keys::{Family, NamedHeuristic, Setting, Unstepped};

/// A family with no more rules than this is raced whole.
const FEW_RULES: u64 = 100;

pub(super) enum Candidates {
    Listed(Vec<NamedHeuristic>),
    /// With the point that the search begins from.
    Family(Family, Vec<u64>),
}

impl Candidates {
    pub fn read(keys: &Keys, setting: Setting<'_>) -> Result<Candidates> {
        if let Some(node) = keys.get("heuristics") {
            if let Some(other) = ["rule", "params", "initial"].iter().find_map(|key| keys.get(key))
            {
                let error = other.error(
                    "a search has `heuristics` to race, or a `rule` with `params`, and not both",
                );
                return Err(error.fix("remove one or the other"));
            }
            return NamedHeuristic::read_all(Some(node), setting).map(Candidates::Listed);
        }
        let rule = keys.require("rule", "\"degree+most(hypot(x-cx-a, y-cy))\"")?;
        let params = keys.require("params", "{ a = \"-3..3\" }")?;
        let family = Family::read(rule, params, Unstepped::AnyNumber, setting.tables)?;
        let initial = initial_point(&family, keys.get("initial"))?;
        rule.locate(at(&family, &initial).and_then(|first| setting.require(&first.heuristic)))?;
        if family.size() > FEW_RULES {
            return Ok(Candidates::Family(family, initial));
        }
        let all = family.points().map(|point| at(&family, &point));
        rule.locate(all.collect::<Result<_>>().map(Candidates::Listed))
    }

    /// One that stands for all in checks and estimates.
    pub fn first(&self) -> Result<NamedHeuristic> {
        match self {
            Candidates::Listed(all) => Ok(all[0].clone()),
            Candidates::Family(family, initial) => at(family, initial),
        }
    }

    pub fn parameters(&self) -> Vec<String> {
        match self {
            Candidates::Listed(all) => NamedHeuristic::parameters(all).names,
            Candidates::Family(family, _) => {
                family.parameters.iter().map(|it| it.name.clone()).collect()
            }
        }
    }

    /// Whether any has a name beside its rule.
    pub fn have_names(&self) -> bool {
        matches!(self, Candidates::Listed(all) if all.iter().any(|it| it.name != it.heuristic.to_string()))
    }

    pub fn describe(&self) -> String {
        match self {
            Candidates::Listed(all) => {
                format!("a race of {}", text::counted(all.len() as u64, "rule"))
            }
            Candidates::Family(family, _) => {
                format!(
                    "a search of {}",
                    text::counted(family.parameters.len() as u64, "parameter")
                )
            }
        }
    }
}

/// The rule at a point, which is also its name.
pub(super) fn at(family: &Family, point: &[u64]) -> Result<NamedHeuristic> {
    let (rule, parameters) = family.at(point);
    let heuristic = rule.parse()?;
    Ok(NamedHeuristic { name: format!("{heuristic}"), heuristic, parameters })
}

/// The middle of each parameter's values, unless the key `initial` gives it another.
fn initial_point(family: &Family, initial: Option<&Node>) -> Result<Vec<u64>> {
    let names: Vec<_> = family.parameters.iter().map(|it| it.name.as_str()).collect();
    let given = initial.map(|node| node.table(&names)).transpose()?;
    let places = family.parameters.iter().map(|parameter| {
        let Some(node) = given.and_then(|keys| keys.get(&parameter.name)) else {
            return Ok((parameter.count() - 1) / 2);
        };
        let outside = || {
            Error::new(format!("this is outside the values of `{}`", parameter.name))
                .fix("change one or the other")
        };
        node.locate(parameter.nearest(node.real()?).ok_or_else(outside))
    });
    places.collect()
}
