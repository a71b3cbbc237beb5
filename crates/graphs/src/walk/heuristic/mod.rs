//! Heuristics: a strategy for attempting a tour, under its name and with perhaps a rescue.
//!
//! `strategy` has the trait, which `greedy` implements for rules and `squirrel_cull` for the
//! published schedule. `names` finds a heuristic by its name.

mod greedy;
pub(super) mod names;
mod rescue;
mod squirrel_cull;
mod strategy;
#[cfg(test)]
mod tests;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use knightlab_base::{Error, Result, text};
use rustc_hash::FxHashSet;

pub use self::names::{HEURISTIC_NAMES, HEURISTICS, register_heuristic};
pub use self::rescue::{Rescue, RescueMethod};
pub(super) use self::strategy::RescueReport;
pub use self::strategy::{Attempt, Domain, MakePath, Strategy};
use super::{Rule, Sweep};
use crate::board::{Board, Goal, Graph, Square, Starts};

/// A [`Strategy`] under the spelling that identifies it, with perhaps a rescue for its dead ends.
///
/// It parses from a name such as `warnsdorff` or a rule such as `degree+near-edge`, and displays
/// as its rule.
///
/// ```
/// # use knightlab_graphs as knightlab;
/// let roth: knightlab::Heuristic = "roth".parse()?;
/// assert_eq!(roth.to_string(), "degree+far-from-centre+random");
/// # Ok::<(), knightlab::Error>(())
/// ```
#[derive(Clone)]
pub struct Heuristic {
    /// Two strategies with one spelling make the same walks.
    spelling: Arc<str>,
    strategy: Arc<dyn Strategy>,
    rescue: Option<Rescue>,
}

impl Heuristic {
    /// A strategy of your own, which displays as `name@version`. [`Strategy`] has an example.
    ///
    /// Stored work is keyed by that spelling. Raise the version whenever you change what the
    /// strategy does, or old walks will be taken for new ones.
    ///
    /// # Errors
    /// If the name is not made of lower-case letters, digits and hyphens.
    pub fn new(name: &str, version: u32, strategy: impl Strategy) -> Result<Heuristic> {
        names::require_plain(name, "heuristic")?;
        Ok(Heuristic::with_spelling(format!("{name}@{version}"), strategy))
    }

    /// The squares of one walk: the same as that trial of any sweep or experiment with this seed
    /// and the open goal. [`Sweep::walk`] takes any goal.
    ///
    /// ```
    /// # use knightlab_graphs as knightlab;
    /// use knightlab::{Board, Heuristic, Square};
    ///
    /// let heuristic: Heuristic = "degree+order:12345678".parse()?;
    /// let walk = heuristic.walk(Board::rectangle(8, 8)?, Square::CORNER, 1, 0)?;
    /// assert_eq!(walk[..2], [Square::CORNER, Square::new(2, 3)]);
    /// # Ok::<(), knightlab::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the start is off the board, the heuristic is not defined there, or a score is not finite.
    pub fn walk(&self, board: Board, start: Square, seed: u64, trial: u64) -> Result<Vec<Square>> {
        Sweep::new(board, self.clone()).seed(seed).walk(start, trial)
    }

    /// The same rule, going on after a dead end. [`Rescue`] has an example.
    ///
    /// # Errors
    /// If the budget is above 10^12, the heuristic is not a rule, or the rescue would restart a
    /// rule that makes no random choice.
    pub fn with_rescue(self, rescue: Rescue) -> Result<Heuristic> {
        if rescue.budget > Rescue::MAX_BUDGET {
            return Err(Error::limit(format!("the budget cannot be {}", rescue.budget))
                .fix(format!("use at most {}", text::grouped(Rescue::MAX_BUDGET))));
        }
        self.require_rule("a rescue")?;
        if rescue.method == RescueMethod::Restart && !self.strategy.is_random() {
            return Err(Error::new(format!("restarting `{self}` would repeat the same walk"))
                .fix("let the rule break its ties at random, or use backtrack or euler"));
        }
        Ok(Heuristic { rescue: Some(rescue), ..self })
    }
}

// For knightlab's own crates, and no part of the library's promise.
#[doc(hidden)]
impl Heuristic {
    /// Two strategies with one `spelling` must make the same walks.
    pub fn with_spelling(spelling: String, strategy: impl Strategy) -> Heuristic {
        Heuristic { spelling: spelling.into(), strategy: Arc::new(strategy), rescue: None }
    }

    pub(crate) fn strategy(&self) -> &dyn Strategy {
        &*self.strategy
    }

    /// All that determines its walks, for the keys of stored work.
    pub fn key(&self) -> String {
        match self.rescue {
            Some(Rescue { method, budget }) => format!("{self} {method} {budget}"),
            None => self.to_string(),
        }
    }

    /// How it goes on after a dead end, if it does.
    pub fn rescue(&self) -> Option<Rescue> {
        self.rescue
    }

    /// The rule that it follows, or `None` if its strategy is not a rule.
    pub fn rule(&self) -> Option<&Rule> {
        self.strategy.rule()
    }

    /// The heuristic's rule, or an error saying that `purpose` ("a tie tree") needs one.
    pub fn require_rule(&self, purpose: &str) -> Result<&Rule> {
        self.rule().ok_or_else(|| {
            Error::new(format!("{purpose} needs a rule, and `{self}` is not one")).fix(
                "use a rule such as degree+near-edge here; kind = \"walks\" takes any heuristic",
            )
        })
    }

    /// See [`Strategy::is_external`].
    pub fn is_external(&self) -> bool {
        self.strategy.is_external()
    }

    /// Whether two trials from one start can differ.
    pub fn is_random(&self) -> bool {
        let rescue_is_random =
            self.rescue.is_some_and(|rescue| rescue.method == RescueMethod::Euler);
        self.strategy.is_random() || rescue_is_random
    }

    /// The starts that it is limited to on this graph, or `None` if it can begin anywhere.
    pub fn domain(&self, graph: &Graph) -> Option<Domain> {
        self.strategy.domain(graph)
    }

    /// Whether it is defined from this square.
    pub fn covers(&self, graph: &Graph, start: Square) -> bool {
        self.domain(graph).is_none_or(|domain| domain.starts.contains(&start))
    }

    /// Those of the `starts` that it is defined from, or `None` if that is all of them.
    pub fn covered_starts(
        &self,
        starts: &Starts,
        graph: &Graph,
        goal: Goal,
        seed: u64,
    ) -> Option<Starts> {
        let mut squares = self.domain(graph)?.starts;
        squares.retain(|&square| graph.contains(square));
        match starts {
            // These two may be millions of squares, which are not listed.
            Starts::All => {}
            Starts::Viable => squares.retain(|&square| graph.is_viable(square, goal)),
            _ => {
                let domain: FxHashSet<Square> = squares.into_iter().collect();
                squares = starts.squares(graph, goal, seed);
                squares.retain(|square| domain.contains(square));
            }
        }
        let covered = Starts::listed(squares, false);
        let leaves_some_out = covered.count(graph, goal) < starts.count(graph, goal);
        leaves_some_out.then_some(covered)
    }

    /// Refuses a graph that lacks what its rule reads, such as coordinates, or that has fixed edges.
    pub fn require_readable(&self, graph: &Graph) -> Result<()> {
        graph.require_no_fixed_edges()?;
        match self.rule() {
            Some(rule) => rule.require_readable(graph),
            None => Ok(()),
        }
    }

    /// `start`, or an error if this heuristic has no walk from there.
    pub(crate) fn require(&self, graph: &Graph, start: Square) -> Result<Square> {
        self.require_readable(graph)?;
        graph.require(start)?;
        match self.domain(graph) {
            Some(domain) if !domain.starts.contains(&start) => {
                let start = graph.name(start);
                Err(Error::new(format!("`{self}` is not defined from {start} of {graph}"))
                    .fix(format!("it is defined only from {}", domain.description)))
            }
            _ => Ok(start),
        }
    }
}

#[doc(hidden)]
impl From<Rule> for Heuristic {
    fn from(rule: Rule) -> Heuristic {
        Heuristic::with_spelling(rule.to_string(), rule)
    }
}

impl FromStr for Heuristic {
    type Err = Error;

    fn from_str(spelling: &str) -> Result<Heuristic> {
        match names::find(spelling)? {
            Some(named) => Ok(named),
            None => Ok(spelling.parse::<Rule>()?.into()),
        }
    }
}

impl PartialEq for Heuristic {
    fn eq(&self, other: &Heuristic) -> bool {
        self.spelling == other.spelling && self.rescue == other.rescue
    }
}

impl fmt::Display for Heuristic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelling)
    }
}

impl fmt::Debug for Heuristic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Heuristic").field(&self.key()).finish()
    }
}
