//! The ways in which a rule's criteria are put into the keys.
//!
//! The inner loop is compiled once for each [`Chooser`], so that a rule pays only for what it uses.
//!
//! Each move has a [key](crate::walk::kernel::cpu::keys), and the move with the least key is made.
//! A lane holds one walk. [`stages`](crate::walk::kernel::stages) explains phases, and staged and
//! ranked criteria.

use super::TilePhase;
use super::view::TileView;
use crate::walk::kernel::cpu::keys::MoveKeys;
use crate::walk::{MoveSet, Moves};

/// Says how to change keys that hold degrees, so that the least are those that a phase prefers.
pub(super) trait Chooser {
    /// Whether it scores the staged criteria, which may fail. Only then may the lanes be in
    /// different phases.
    const SCORES: bool = false;

    /// Whether it records each move, and applies any ranks that depend on the previous move.
    const NOTES_MOVES: bool = Self::SCORES;

    /// Whether a lane's order may change during a walk.
    const SWITCHES: bool = false;

    /// Whether it applies further criteria when the least keys tie.
    const LOOKS_AT_TIES: bool = false;

    /// Whether `lookahead-sum` comes after the degree.
    fn looks_ahead(_: &TilePhase) -> bool {
        false
    }

    /// Whether the ranks by position come last.
    fn is_ranked(phase: &TilePhase) -> bool;

    /// The keys before any look-ahead, score or rank, given those that hold the `degrees`.
    #[inline(always)]
    fn keys<K: MoveKeys>(degrees: K, _: &TilePhase, _: &TileView<'_>) -> K {
        degrees
    }
}

/// A phase that needs no scoring. The parameters say whether it has `degree`, then `lookahead-sum`,
/// and then criteria that are ranked once for the board.
pub(super) struct ByKeys<const DEGREE: bool, const AHEAD: bool, const RANKED: bool>;

/// No criterion at all.
pub(super) type ByNothing = ByKeys<false, false, false>;
/// Only criteria of position, as in `outside-in`.
pub(super) type ByRanks = ByKeys<false, false, true>;
/// Warnsdorff's rule.
pub(super) type ByDegree = ByKeys<true, false, false>;
/// `degree` and then criteria of position, as in `roth`.
pub(super) type ByDegreeAndRanks = ByKeys<true, false, true>;
/// `degree+lookahead-sum`, as in `pohl`.
pub(super) type ByLookahead = ByKeys<true, true, false>;
/// `degree+lookahead-sum` and then criteria of position.
pub(super) type ByLookaheadAndRanks = ByKeys<true, true, true>;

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
    fn keys<K: MoveKeys>(degrees: K, _: &TilePhase, _: &TileView<'_>) -> K {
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
pub(super) struct BySchedule;

impl Chooser for BySchedule {
    const SWITCHES: bool = true;

    fn is_ranked(_: &TilePhase) -> bool {
        false
    }
}

/// Any phase of any other rule.
pub(super) struct ByStages;

impl Chooser for ByStages {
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
    fn keys<K: MoveKeys>(mut degrees: K, phase: &TilePhase, view: &TileView<'_>) -> K {
        if phase.keeps_home && view.may_lose_way_home() {
            // A knight with only one move must make it, even if that takes the last way home.
            let is_forced = !degrees.without_degrees().ties().is_tie();
            let sparing = view.sparing_way_home();
            // All eight moves or none, without a branch.
            let all_if_forced = 0xff * u32::from(is_forced);
            degrees = degrees.keep(Moves(sparing.0 | all_if_forced));
        }
        degrees.degrees_if(phase.by_degree)
    }
}
