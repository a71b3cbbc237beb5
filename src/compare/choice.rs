//! Which heuristics are compared, and with what: the options of the command, or a `[compare]` table.

use knightlab_base::keys::Node;
use knightlab_base::{Error, Result, text};

/// The key of the table in an experiment.
pub(crate) const KEY: &str = "compare";

/// The most heuristics of which every pair is compared.
const MAX_PAIRED: usize = 30;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Choice {
    /// The first of the table, unless given.
    pub baseline: Option<String>,
    pub without: Vec<String>,
    /// Each is measured against every one before it, and not just the first.
    pub all_pairs: bool,
}

impl Choice {
    /// Reads `[compare]`, in an experiment with heuristics of these `names`.
    pub fn parse(node: &Node, names: &[String]) -> Result<Choice> {
        let keys = node.table(&["baseline", "without", "pairs"])?;
        let without = keys.get("without").map_or(&[][..], Node::items);
        let all_pairs =
            keys.read("pairs", |node| node.choice("pairs", &[("all", true), ("baseline", false)]))?;
        let choice = Choice {
            baseline: keys.read("baseline", Node::text)?,
            without: without.iter().map(Node::text).collect::<Result<_>>()?,
            all_pairs: all_pairs.unwrap_or(false),
        };
        node.locate(choice.places(names)).map(|_| choice)
    }

    /// The chosen heuristics' places among the `names`, the baseline's first.
    pub(super) fn places(&self, names: &[String]) -> Result<Vec<usize>> {
        let find = |name: &String| {
            let place = names.iter().position(|known| known.eq_ignore_ascii_case(name.trim()));
            place.ok_or_else(|| Error::unknown("heuristic", name, names))
        };
        let without = self.without.iter().map(find).collect::<Result<Vec<_>>>()?;
        let baseline = self.baseline.as_ref().map(find).transpose()?;
        if baseline.is_some_and(|baseline| without.contains(&baseline)) {
            return Err(
                Error::new("the baseline cannot be left out").fix("choose another baseline")
            );
        }
        if self.all_pairs && baseline.is_some() {
            return Err(Error::new("all pairs have no one baseline")
                .fix("give either a baseline or all pairs"));
        }
        let mut places: Vec<_> = (0..names.len()).filter(|at| !without.contains(at)).collect();
        places.sort_by_key(|&index| Some(index) != baseline);
        let found = text::counted(places.len() as u64, "heuristic");
        if places.len() < 2 {
            return Err(Error::new(format!("this leaves {found} to compare, and it takes two"))
                .fix(
                    "list several in the experiment, as in heuristics = [\"warnsdorff\", \"roth\"]",
                ));
        } else if self.all_pairs && places.len() > MAX_PAIRED {
            return Err(Error::new(format!(
                "all pairs are compared of at most {MAX_PAIRED}, not of {found}"
            ))
            .fix("leave some out, or give a baseline"));
        }
        Ok(places)
    }

    /// Each place among `count` compared heuristics, with the place that it is measured against.
    pub(super) fn pairs(&self, count: usize) -> Vec<(usize, Option<usize>)> {
        if self.all_pairs {
            (1..count).flat_map(|own| (0..own).map(move |other| (own, Some(other)))).collect()
        } else {
            (0..count).map(|own| (own, (own > 0).then_some(0))).collect()
        }
    }
}
