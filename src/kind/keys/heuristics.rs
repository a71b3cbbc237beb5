//! The `heuristics` key: the heuristics of an experiment, under their names.

use knightlab_base::keys::{Keys, Node};
use knightlab_base::table::{Parameters, Schema};
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::Graph;
use knightlab_graphs::walk::{Heuristic, Rescue, RescueMethod};
use rustc_hash::FxHashSet;

use super::{Family, Unstepped};

const MAX_HEURISTICS: usize = 10_000;
const MAX_NAME_LENGTH: usize = 1000;

/// A heuristic under the name that the tables give it.
#[derive(Clone, Debug)]
pub(crate) struct NamedHeuristic {
    pub name: String,
    pub heuristic: Heuristic,
    /// The values that were filled in to make its rule.
    pub parameters: Vec<(String, f64)>,
}

/// What the heuristics of an experiment must suit.
#[derive(Clone, Copy)]
pub(in crate::kind) struct Setting<'a> {
    pub graphs: &'a [Graph],
    /// Those that gain the columns of parameters.
    pub tables: &'a [Schema],
    /// Refuses a heuristic that the kind of experiment cannot take.
    pub check: &'a dyn Fn(&Heuristic) -> Result<()>,
}

impl Setting<'_> {
    pub fn require(&self, heuristic: &Heuristic) -> Result<()> {
        (self.check)(heuristic)?;
        let without_geometry = self.graphs.iter().find(|graph| graph.piece().is_none());
        without_geometry.map_or(Ok(()), |graph| heuristic.require_readable(graph))
    }
}

impl NamedHeuristic {
    /// Reads a key such as `heuristics`, or takes Warnsdorff's rule without it.
    pub(in crate::kind) fn read_all(
        node: Option<&Node>,
        setting: Setting<'_>,
    ) -> Result<Vec<NamedHeuristic>> {
        let Some(node) = node else {
            return Ok(vec![NamedHeuristic::new("warnsdorff", "warnsdorff".parse()?)]);
        };
        let mut heuristics = Vec::new();
        let mut names = FxHashSet::default();
        for item in node.some_items("heuristics")? {
            for named in
                NamedHeuristic::read(item, MAX_HEURISTICS - heuristics.len(), setting.tables)?
            {
                item.locate(setting.require(&named.heuristic))?;
                let name = text::excerpt(&named.name);
                if named.name.is_empty() || named.name.len() > MAX_NAME_LENGTH {
                    let error = item.error(format!("`{name}` cannot name a heuristic"));
                    return Err(
                        error.fix("add a short name, as in { name = \"mine\", rule = ... }")
                    );
                }
                if !names.insert(named.name.to_ascii_lowercase()) {
                    let error = item.error(format!("two heuristics are named `{name}`"));
                    return Err(error.fix("remove one, or give it another name"));
                }
                heuristics.push(named);
            }
        }
        Ok(heuristics)
    }

    pub fn new(name: &str, heuristic: Heuristic) -> NamedHeuristic {
        NamedHeuristic { name: name.trim().into(), heuristic, parameters: Vec::new() }
    }

    /// Whether its name is one that stands for its rule in every experiment.
    pub fn is_named_as_usual(&self) -> bool {
        self.name
            .parse::<Heuristic>()
            .is_ok_and(|usual| usual.to_string() == self.heuristic.to_string())
    }

    /// Says which starts it is defined from, unless it can begin anywhere on all the `graphs`.
    pub fn limit_on(&self, graphs: &[Graph]) -> Option<String> {
        let domain = graphs.iter().find_map(|graph| self.heuristic.domain(graph))?;
        Some(format!("{} is defined only from {}", self.heuristic, domain.description))
    }

    /// The parameters of some heuristics, by their names.
    pub fn parameters(heuristics: &[NamedHeuristic]) -> Parameters {
        let mut parameters = Parameters::default();
        for named in heuristics {
            parameters.add(&named.name, &named.parameters);
        }
        parameters
    }

    /// The heuristics of one item, if there is `room` for so many.
    fn read(item: &Node, room: usize, tables: &[Schema]) -> Result<Vec<NamedHeuristic>> {
        if room == 0 {
            return item.locate(Err(too_many().fix("split it into several files")));
        } else if !item.is_table() {
            return Ok(vec![NamedHeuristic::new(&item.text()?, item.parse()?)]);
        }
        let keys = item.table(&["name", "rule", "params", "rescue", "budget"])?;
        let rule = keys.require("rule", "\"degree+near-edge\"")?;
        let name = keys.read("name", Node::text)?;
        let named = |spelling: String, parameters: Vec<(String, f64)>| {
            let heuristic = with_rescue(rule.locate(spelling.parse())?, keys)?;
            let rescue = heuristic.rescue().map(|rescue| format!(" with {}", rescue.method));
            let values: Vec<_> =
                parameters.iter().map(|(name, value)| format!("{name}={value}")).collect();
            let name = match &name {
                Some(name) if values.is_empty() => name.clone(),
                Some(name) => format!("{}({})", name.trim(), values.join(",")),
                None => spelling.trim().to_owned() + &rescue.unwrap_or_default(),
            };
            Ok(NamedHeuristic { parameters, ..NamedHeuristic::new(&name, heuristic) })
        };
        let Some(params) = keys.get("params") else {
            return Ok(vec![named(rule.text()?, Vec::new())?]);
        };
        let family = Family::read(rule, params, Unstepped::WholeNumbers, tables)?;
        if family.size() > room as u64 {
            let error = too_many()
                .within(format!("these values have {} combinations", text::grouped(family.size())));
            return params.locate(Err(
                error.fix("use larger steps, or let kind = \"tune\" search among them")
            ));
        }
        family
            .points()
            .map(|point| family.at(&point))
            .map(|(rule, values)| named(rule, values))
            .collect()
    }
}

/// Refuses more than `most` pairs of a board and a heuristic.
pub(in crate::kind) fn require_few_cases(count: usize, most: usize) -> Result<()> {
    if count <= most {
        return Ok(());
    }
    Err(Error::new(format!("boards times heuristics may be at most {}", text::grouped(most)))
        .fix("split the experiment into several files"))
}

fn too_many() -> Error {
    Error::new(format!(
        "an experiment may have at most {} heuristics",
        text::grouped(MAX_HEURISTICS)
    ))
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
