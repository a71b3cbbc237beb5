//! The ways in which a rule's criteria are put into the keys.

use std::cell::OnceCell;

use super::Stages;
use super::keys::MoveKeys;
use super::view::View;
use crate::error::Error;
use crate::walk::rule::narrow;
use crate::walk::{MoveSet, Moves};

/// Changes keys that hold degrees so that the rule's favourites are least.
pub(super) trait Chooser: Copy {
    /// Whether it scores candidates one by one, which may ask for the previous move, and may fail.
    const SCORES: bool = false;

    /// Whether a lane's order may change during a walk.
    const SWITCHES: bool = false;

    /// Whether it has more to say when the least keys tie.
    const LOOKS_AT_TIES: bool = false;

    /// Whether `lookahead-sum` comes between the degree and this chooser.
    fn looks_ahead(self) -> bool {
        false
    }

    /// Whether the ranks by position come after this chooser.
    fn is_ranked(self) -> bool;

    #[inline(always)]
    fn keys<K: MoveKeys>(self, degrees: K, _: &View<'_>) -> K {
        degrees
    }

    /// Rules out some of the least keys, after `lookahead-sum` has.
    #[inline(always)]
    fn untie<K: MoveKeys>(self, keys: K, _: &View<'_>) -> K {
        keys
    }
}

/// A rule that the keys alone can follow. It has, or lacks, each of these in turn: `degree`,
/// `lookahead-sum`, and criteria that are ranked once for the board.
#[derive(Clone, Copy)]
pub(super) struct ByKeys<const DEGREE: bool, const AHEAD: bool, const RANKED: bool>;

impl<const DEGREE: bool, const AHEAD: bool, const RANKED: bool> Chooser
    for ByKeys<DEGREE, AHEAD, RANKED>
{
    const LOOKS_AT_TIES: bool = AHEAD;

    fn looks_ahead(self) -> bool {
        AHEAD
    }

    fn is_ranked(self) -> bool {
        RANKED
    }

    #[inline(always)]
    fn keys<K: MoveKeys>(self, degrees: K, _: &View<'_>) -> K {
        degrees.degrees_if(DEGREE)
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

/// Any rule.
#[derive(Clone, Copy)]
pub(super) struct Staged<'a> {
    pub stages: Stages<'a>,
    /// Takes the first score that could not be computed.
    pub fault: &'a OnceCell<Error>,
}

impl Staged<'_> {
    /// A fault rules out every move, which ends the walk.
    #[inline(never)]
    fn narrow(&self, view: View<'_>, ties: Moves) -> Moves {
        narrow(self.stages.staged, &view, ties).unwrap_or_else(|fault| {
            self.fault.get_or_init(|| fault);
            Moves::default()
        })
    }
}

impl Chooser for Staged<'_> {
    const SCORES: bool = true;
    const LOOKS_AT_TIES: bool = true;

    fn looks_ahead(self) -> bool {
        self.stages.by_lookahead
    }

    fn is_ranked(self) -> bool {
        !self.stages.ranked.is_empty()
    }

    #[inline(always)]
    fn keys<K: MoveKeys>(self, mut degrees: K, view: &View<'_>) -> K {
        if self.stages.keeps_home && view.may_lose_way_home() {
            let is_forced = !degrees.degrees_if(false).ties().is_tie();
            degrees =
                degrees.keep(Moves(view.sparing_way_home().0 | (0xff * u32::from(is_forced))));
        }
        degrees.degrees_if(self.stages.by_degree)
    }

    #[inline(always)]
    fn untie<K: MoveKeys>(self, keys: K, view: &View<'_>) -> K {
        if self.stages.staged.is_empty() {
            return keys;
        }
        keys.keep(self.narrow(*view, keys.ties()))
    }
}
