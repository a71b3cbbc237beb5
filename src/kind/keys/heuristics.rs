//! The `heuristics` key: the heuristics of an experiment, under their names.

use crate::board::Graph;
use crate::error::Result;
use crate::format::keys::{Keys, Node};
use crate::text;
use crate::walk::{Heuristic, Rescue, RescueMethod};

const MAX_HEURISTICS: usize = 1000;
const MAX_NAME_LENGTH: usize = 1000;

/// A heuristic under the name that the tables give it.
#[derive(Clone, Debug)]
pub(in crate::kind) struct NamedHeuristic {
    pub name: String,
    pub heuristic: Heuristic,
}

impl NamedHeuristic {
    /// Reads the key, or takes Warnsdorff's rule without it. `check` refuses the heuristics that
    /// a kind of experiment cannot take, and all must suit the `graphs`.
    pub fn read_all(
        keys: &Keys,
        graphs: &[Graph],
        check: impl Fn(&Heuristic) -> Result<()>,
    ) -> Result<Vec<NamedHeuristic>> {
        let Some(node) = keys.get("heuristics") else {
            let name = "warnsdorff";
            return Ok(vec![NamedHeuristic { name: name.into(), heuristic: name.parse()? }]);
        };
        let items = node.some_items("heuristics")?;
        if items.len() > MAX_HEURISTICS {
            let limit = text::grouped(MAX_HEURISTICS);
            let error = node.error(format!("an experiment may have at most {limit} heuristics"));
            return Err(error.fix("split it into several files"));
        }
        let without_geometry = graphs.iter().find(|graph| graph.piece().is_none());
        let mut heuristics: Vec<NamedHeuristic> = Vec::new();
        for item in items {
            let named = NamedHeuristic::read(item)?;
            item.locate(check(&named.heuristic))?;
            item.locate(
                without_geometry.map_or(Ok(()), |it| named.heuristic.rule.require_readable(it)),
            )?;
            let name = text::excerpt(&named.name);
            if named.name.is_empty() || named.name.len() > MAX_NAME_LENGTH {
                let error = item.error(format!("`{name}` cannot name a heuristic"));
                return Err(error.fix("add a short name, as in { name = \"mine\", rule = ... }"));
            }
            if heuristics.iter().any(|other| other.name.eq_ignore_ascii_case(&named.name)) {
                let error = item.error(format!("two heuristics are named `{name}`"));
                return Err(error.fix("remove one, or give it another name"));
            }
            heuristics.push(named);
        }
        Ok(heuristics)
    }

    fn read(item: &Node) -> Result<NamedHeuristic> {
        if !item.is_table() {
            return Ok(NamedHeuristic {
                name: item.text()?.trim().into(),
                heuristic: item.parse()?,
            });
        }
        let keys = item.table(&["name", "rule", "rescue", "budget"])?;
        let rule = keys.require("rule", "\"degree+near-edge\"")?;
        let (heuristic, spelling) = (with_rescue(rule.parse()?, keys)?, rule.text()?);
        let rescue = heuristic.rescue.map(|rescue| format!(" with {}", rescue.method));
        let name = spelling.trim().to_owned() + &rescue.unwrap_or_default();
        let name = keys.read("name", Node::text)?.unwrap_or(name);
        Ok(NamedHeuristic { name: name.trim().into(), heuristic })
    }
}

/// Gives a heuristic what the keys `rescue` and `budget` ask for.
pub(in crate::kind) fn with_rescue(heuristic: Heuristic, keys: &Keys) -> Result<Heuristic> {
    let budget = keys.read("budget", |node| node.count("the budget", 0..=Rescue::MAX_BUDGET))?;
    match (keys.get("rescue"), keys.get("budget")) {
        (Some(node), _) => {
            let method = node.choice("rescue", &RescueMethod::NAMED)?;
            let budget = budget.unwrap_or(Rescue::DEFAULT_BUDGET);
            node.locate(heuristic.with_rescue(Rescue { method, budget }))
        }
        (None, Some(node)) => {
            let error = node.error("a budget is for a rescue, and this heuristic has none");
            Err(error.fix("add rescue = \"backtrack\", \"euler\" or \"restart\""))
        }
        (None, None) => Ok(heuristic),
    }
}
