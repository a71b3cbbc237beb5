//! The ways in which a rule's criteria are put into the keys.
//!
//! The inner loop is compiled once for each [`Chooser`], so that a rule pays only for what it uses.
//!
//! Each move has a [key](crate::walk::kernel::cpu::keys), and the move with the least key is made.
//! A lane holds one walk. [`stages`](crate::walk::kernel::stages) explains phases, and staged and
//! ranked criteria.

use super::TilePhase;
use super::lane::TileLane;
use crate::walk::kernel::cpu::keys::MoveKeys;
use crate::walk::{MoveSet, Moves, Position};

/// Says how to change keys that hold degrees, so that the least are those that a phase prefers.
pub(super) trait Chooser {
    /// Whether it scores the staged criteria, which may fail. Only then may the lanes be in
    /// different phases.
    const SCORES: bool = false;

    /// Whether it records each move, and applies any ranks that depend on the previous move.
    const NOTES_MOVES: bool = Self::SCORES;

    /// Whether it follows the knight on the board of offsets, and applies any ranks by offset.
    const FOLLOWS_OFFSET: bool = Self::SCORES;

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

    /// The keys before any look-ahead, score or rank, given those that hold the `degrees`, the lane
    /// and its stride.
    #[inline(always)]
    fn keys<K: MoveKeys>(degrees: K, _: &TileLane<'_>, _: usize) -> K {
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
    fn keys<K: MoveKeys>(degrees: K, _: &TileLane<'_>, _: usize) -> K {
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

/// A phase of `degree` that depends on the start, as in `homing`: it keeps a way home, or ends in
/// ranks `BY_OFFSET`, or both. It may end in ranks by position instead.
pub(super) struct ByStart<const BY_OFFSET: bool>;

impl<const BY_OFFSET: bool> Chooser for ByStart<BY_OFFSET> {
    const FOLLOWS_OFFSET: bool = BY_OFFSET;

    #[inline(always)]
    fn is_ranked(phase: &TilePhase) -> bool {
        !BY_OFFSET && phase.ranks.exist()
    }

    #[inline(always)]
    fn keys<K: MoveKeys>(degrees: K, lane: &TileLane<'_>, stride: usize) -> K {
        if lane.is_within_two_moves_of_start(stride) {
            keeping_home(degrees, lane)
        } else {
            degrees
        }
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
    fn keys<K: MoveKeys>(degrees: K, lane: &TileLane<'_>, stride: usize) -> K {
        let may_be_near = lane.is_within_two_moves_of_start(stride) || lane.layout().seams.exist();
        let keys = if may_be_near { keeping_home(degrees, lane) } else { degrees };
        keys.degrees_if(lane.phase().by_degree)
    }
}

/// The `keys` that are left by `keep-home`, if the lane's phase begins with it.
#[inline(always)]
fn keeping_home<K: MoveKeys>(keys: K, lane: &TileLane<'_>) -> K {
    // Nothing here asks for the step, so any round will do.
    let view = lane.view(u64::MAX);
    if !lane.phase().keeps_home || view.ways_home() != 1 {
        return keys;
    }
    // A knight with only one move must make it, even if that takes the last way home.
    let is_forced = !keys.without_degrees().ties().is_tie();
    // All eight moves or none, without a branch.
    let all_if_forced = 0xff * u32::from(is_forced);
    keys.keep(Moves(view.sparing_way_home().0 | all_if_forced))
}
