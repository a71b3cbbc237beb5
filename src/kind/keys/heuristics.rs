//! The `heuristics` key: the heuristics of an experiment, under their names.

use crate::error::Result;
use crate::format::keys::{Keys, Node};
use crate::text;
use crate::walk::{Heuristic, Rescue, RescueMethod};

const MAX_HEURISTICS: usize = 1000;
const MAX_NAME_LENGTH: usize = 1000;

/// A heuristic under the name that the tables give it.
#[derive(Clone, Debug)]
pub(in crate::kind) struct Entrant {
    pub name: String,
    pub heuristic: Heuristic,
}

impl Entrant {
    /// Reads the key, or takes Warnsdorff's rule without it. `check` refuses the heuristics that
    /// a kind of experiment cannot take.
    pub fn read_all(keys: &Keys, check: impl Fn(&Heuristic) -> Result<()>) -> Result<Vec<Entrant>> {
        let Some(node) = keys.get("heuristics") else {
            let name = "warnsdorff";
            return Ok(vec![Entrant { name: name.into(), heuristic: name.parse()? }]);
        };
        let items = node.some_items("heuristics")?;
        if items.len() > MAX_HEURISTICS {
            let limit = text::grouped(MAX_HEURISTICS);
            let error = node.error(format!("an experiment may have at most {limit} heuristics"));
            return Err(error.fix("split it into several files"));
        }
        let mut entrants: Vec<Entrant> = Vec::new();
        for item in items {
            let entrant = Entrant::read(item)?;
            item.locate(check(&entrant.heuristic))?;
            let name = text::excerpt(&entrant.name);
            if entrant.name.is_empty() || entrant.name.len() > MAX_NAME_LENGTH {
                let error = item.error(format!("`{name}` cannot name a heuristic"));
                return Err(error.fix("add a short name, as in { name = \"mine\", rule = ... }"));
            }
            if entrants.iter().any(|other| other.name.eq_ignore_ascii_case(&entrant.name)) {
                let error = item.error(format!("two heuristics are named `{name}`"));
                return Err(error.fix("remove one, or give it another name"));
            }
            entrants.push(entrant);
        }
        Ok(entrants)
    }

    fn read(item: &Node) -> Result<Entrant> {
        if !item.is_table() {
            return Ok(Entrant { name: item.text()?.trim().into(), heuristic: item.parse()? });
        }
        let keys = item.table(&["name", "rule", "rescue", "budget"])?;
        let rule = keys.require("rule", "\"degree+near-edge\"")?;
        let (mut heuristic, mut name): (Heuristic, _) = (rule.parse()?, rule.text()?);
        let budget =
            keys.read("budget", |node| node.count("the budget", 0..=Rescue::MAX_BUDGET))?;
        match (keys.get("rescue"), keys.get("budget")) {
            (Some(node), _) => {
                let method = node.choice("rescue", &RescueMethod::NAMED)?;
                let budget = budget.unwrap_or(Rescue::DEFAULT_BUDGET);
                heuristic = node.locate(heuristic.with_rescue(Rescue { method, budget }))?;
                name = format!("{} with {method}", name.trim());
            }
            (None, Some(node)) => {
                let error = node.error("a budget is for a rescue, and this heuristic has none");
                return Err(error.fix("add rescue = \"backtrack\", \"euler\" or \"restart\""));
            }
            (None, None) => {}
        }
        let name = keys.read("name", Node::text)?.unwrap_or(name);
        Ok(Entrant { name: name.trim().into(), heuristic })
    }
}
