//! The ways in which a rule's criteria are put into the keys.

use std::cell::OnceCell;

use super::keys::Keys;
use super::view::View;
use crate::error::Error;
use crate::walk::Moves;
use crate::walk::rule::{Criterion, narrow};

/// Changes keys that hold degrees so that the rule's favourites are least.
pub(super) trait Chooser: Copy {
    /// Whether it may ask for the previous move.
    const LOOKS_BACK: bool = false;

    /// Whether a lane's order may change during a walk.
    const SWITCHES: bool = false;

    /// Whether a walk can end in a fault.
    const CAN_FAIL: bool = false;

    /// Whether it has more to say when the least keys tie.
    const LOOKS_AT_TIES: bool = false;

    /// Whether `lookahead-sum` comes between the degree and this chooser.
    fn looks_ahead(self) -> bool {
        false
    }

    /// Whether the ranks by position come after this chooser.
    fn is_ranked(self) -> bool;

    #[inline(always)]
    fn keys<K: Keys>(self, degrees: K, _: &View<'_>) -> K {
        degrees
    }

    /// Rules out some of the least keys, after `lookahead-sum` has.
    #[inline(always)]
    fn untie<K: Keys>(self, keys: K, _: &View<'_>) -> K {
        keys
    }
}

/// The rule `degree`, and with `RANKED` criteria of position after it.
#[derive(Clone, Copy)]
pub(super) struct ByDegree<const RANKED: bool>;

impl<const RANKED: bool> Chooser for ByDegree<RANKED> {
    fn is_ranked(self) -> bool {
        RANKED
    }
}

/// The rule `squirrel-cull`.
#[derive(Clone, Copy)]
pub(super) struct Scheduled;

impl Chooser for Scheduled {
    const SWITCHES: bool = true;

    fn is_ranked(self) -> bool {
        false
    }
}

/// Criteria of position alone, or none at all.
#[derive(Clone, Copy)]
pub(super) struct Blind {
    pub is_ranked: bool,
}

impl Chooser for Blind {
    fn is_ranked(self) -> bool {
        self.is_ranked
    }

    #[inline(always)]
    fn keys<K: Keys>(self, degrees: K, _: &View<'_>) -> K {
        degrees.degrees_if(false)
    }
}

/// Pohl's look-ahead sum, and perhaps criteria of position after it.
#[derive(Clone, Copy)]
pub(super) struct LookingAhead {
    pub is_ranked: bool,
}

impl Chooser for LookingAhead {
    const LOOKS_AT_TIES: bool = true;

    fn looks_ahead(self) -> bool {
        true
    }

    fn is_ranked(self) -> bool {
        self.is_ranked
    }
}

/// Any rule.
#[derive(Clone, Copy)]
pub(super) struct Staged<'a> {
    pub keeps_home: bool,
    pub by_degree: bool,
    pub by_lookahead: bool,
    pub criteria: &'a [Criterion],
    pub is_ranked: bool,
    /// Takes the first score that could not be computed.
    pub fault: &'a OnceCell<Error>,
}

impl Staged<'_> {
    /// A fault rules out every move, which ends the walk.
    #[inline(never)]
    fn narrow(&self, view: View<'_>, ties: Moves) -> Moves {
        narrow(self.criteria, &view, ties).unwrap_or_else(|fault| {
            self.fault.get_or_init(|| fault);
            Moves::default()
        })
    }
}

impl Chooser for Staged<'_> {
    const LOOKS_BACK: bool = true;
    const CAN_FAIL: bool = true;
    const LOOKS_AT_TIES: bool = true;

    fn looks_ahead(self) -> bool {
        self.by_lookahead
    }

    fn is_ranked(self) -> bool {
        self.is_ranked
    }

    #[inline(always)]
    fn keys<K: Keys>(self, mut degrees: K, view: &View<'_>) -> K {
        if self.keeps_home && view.may_lose_way_home() {
            let is_forced = !degrees.degrees_if(false).ties().is_tie();
            degrees =
                degrees.keep(Moves(view.sparing_way_home().0 | (0xff * u32::from(is_forced))));
        }
        degrees.degrees_if(self.by_degree)
    }

    #[inline(always)]
    fn untie<K: Keys>(self, keys: K, view: &View<'_>) -> K {
        if self.criteria.is_empty() {
            return keys;
        }
        keys.keep(self.narrow(*view, keys.ties()))
    }
}
