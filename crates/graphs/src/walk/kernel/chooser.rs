//! The ways in which a rule's criteria are put into the keys. Each has a loop of its own.

use super::TilePhase;
use super::keys::MoveKeys;
use super::view::View;
use crate::walk::{MoveSet, Moves};

/// Changes keys that hold degrees so that the favourites of a lane's phase are least.
pub(super) trait Chooser {
    /// Whether it scores the staged criteria, which may fail. Only then may the lanes be in
    /// different phases.
    const SCORES: bool = false;

    /// Whether it notes each move, and follows any ranks by the last one.
    const NOTES_MOVES: bool = Self::SCORES;

    /// Whether a lane's order may change during a walk.
    const SWITCHES: bool = false;

    /// Whether it has more to say when the least keys tie.
    const LOOKS_AT_TIES: bool = false;

    /// Whether `lookahead-sum` comes after the degree.
    fn looks_ahead(_: &TilePhase) -> bool {
        false
    }

    /// Whether the ranks by position come last.
    fn is_ranked(phase: &TilePhase) -> bool;

    #[inline(always)]
    fn keys<K: MoveKeys>(degrees: K, _: &TilePhase, _: &View<'_>) -> K {
        degrees
    }
}

/// A phase that the keys alone can follow. It has, or lacks, each of these in turn: `degree`,
/// `lookahead-sum`, and criteria that are ranked once for the board.
pub(super) struct ByKeys<const DEGREE: bool, const AHEAD: bool, const RANKED: bool>;

impl<const DEGREE: bool, const AHEAD: bool, const RANKED: bool> Chooser
    for ByKeys<DEGREE, AHEAD, RANKED>
{
    const LOOKS_AT_TIES: bool = AHEAD;

    fn looks_ahead(_: &TilePhase) -> bool {
        AHEAD
    }

    fn is_ranked(_: &TilePhase) -> bool {
        RANKED
    }

    #[inline(always)]
    fn keys<K: MoveKeys>(degrees: K, _: &TilePhase, _: &View<'_>) -> K {
        degrees.degrees_if(DEGREE)
    }
}

/// A phase of `degree`, and then of ranks by the last move.
pub(super) struct ByLastMove;

impl Chooser for ByLastMove {
    const NOTES_MOVES: bool = true;

    fn is_ranked(_: &TilePhase) -> bool {
        false
    }
}

/// The lowest degree, and then the order that the lane's schedule has in force.
pub(super) struct Scheduled;

impl Chooser for Scheduled {
    const SWITCHES: bool = true;

    fn is_ranked(_: &TilePhase) -> bool {
        false
    }
}

/// Any phase of any other rule.
pub(super) struct Staged;

impl Chooser for Staged {
    const SCORES: bool = true;
    const LOOKS_AT_TIES: bool = true;

    #[inline(always)]
    fn looks_ahead(phase: &TilePhase) -> bool {
        phase.by_lookahead
    }

    #[inline(always)]
    fn is_ranked(phase: &TilePhase) -> bool {
        phase.ranks.exist()
    }

    #[inline(always)]
    fn keys<K: MoveKeys>(mut degrees: K, phase: &TilePhase, view: &View<'_>) -> K {
        if phase.keeps_home && view.may_lose_way_home() {
            let is_forced = !degrees.degrees_if(false).ties().is_tie();
            degrees =
                degrees.keep(Moves(view.sparing_way_home().0 | (0xff * u32::from(is_forced))));
        }
        degrees.degrees_if(phase.by_degree)
    }
}
