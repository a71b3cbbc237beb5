//! The keys that say how precise a rate is to be.

use knightlab_base::keys::{Keys, Node};
use knightlab_base::stats::{Confidence, Target};
use knightlab_base::{Error, Result};

const MAX_TRIALS: u64 = 1_000_000_000_000;

/// How many walks are made from each start.
#[derive(Clone, Copy)]
pub(in crate::kind) struct Trials {
    /// The most trials. Fewer are made only if the `target` is met sooner.
    pub most: u64,
    pub target: Option<Target>,
}

impl Trials {
    /// Reads the key `trials`, which is 1 by default.
    pub fn read(keys: &Keys) -> Result<Trials> {
        let Some(node) = keys.get("trials").filter(|node| node.is_table()) else {
            return Trials::fixed(keys);
        };
        let target_keys = node.table(&["successes", "failures", "precision", "max"])?;
        let count = |node: &Node| node.count("a target", 1..=MAX_TRIALS);
        let target = match ["successes", "failures", "precision"].map(|key| target_keys.get(key)) {
            [Some(node), None, None] => Target::Successes(count(node)?),
            [None, Some(node), None] => Target::Failures(count(node)?),
            [None, None, Some(node)] => Target::Precision(precision(node)?),
            _ => {
                return Err(node
                    .error("a target is exactly one of successes, failures and precision")
                    .fix("write it as in trials = { successes = 100, max = 1e7 }"));
            }
        };
        let most = target_keys.require("max", "1e7")?.count("the most trials", 1..=MAX_TRIALS)?;
        Ok(Trials { most, target: Some(target) })
    }

    /// Reads the key `trials` where it must be a number, and not a target.
    pub fn fixed(keys: &Keys) -> Result<Trials> {
        let most = keys.read("trials", |node| node.count("trials", 1..=MAX_TRIALS))?;
        Ok(Trials { most: most.unwrap_or(1), target: None })
    }
}

/// Reads a precision, which is an interval's half-width as a share of its estimate.
pub(in crate::kind) fn precision(node: &Node) -> Result<f64> {
    node.locate(checked_precision(node.real()?))
}

pub(crate) fn checked_precision(share: f64) -> Result<f64> {
    if share > 0.0 && share <= 1.0 {
        return Ok(share);
    }
    Err(Error::new(format!("the precision cannot be {share}"))
        .fix("use a share above 0 and at most 1, as in 0.1 for a tenth of the estimate"))
}

/// Reads the key `confidence`.
pub(in crate::kind) fn confidence(keys: &Keys) -> Result<Option<Confidence>> {
    keys.read("confidence", |node| node.locate(Confidence::new(node.real()?)))
}
