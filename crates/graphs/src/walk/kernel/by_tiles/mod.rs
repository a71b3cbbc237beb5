//! The kernel for the knight on a flat or wrapped board.
//!
//! The cells lie in tiles, so that a few vector instructions reach all of a square's neighbours,
//! and the board is padded, so that no move needs a bounds check.
//!
//! - Built once for a board, in `tables`: its `layout` in `tile`s, the `seams` of a wrapped board,
//!   the `ranks` by criteria of position, and those that put the `degree_first`.
//! - Kept for each walk: its `lane`, its `cells`, the `view` of them that criteria get, and perhaps
//!   the `trail` of its squares.
//! - The `loops`, in which `step` moves the lanes on as a `chooser` directs.
//! - What drives those: `dispatch` hands out whole walks, in `sync` if that pays, and `copies` makes
//!   the walks of splitting, which it examines in `blocks` and by a `flood`.
//!
//! A [cell](super::cell) is the byte that holds a square's degree, a *lane* holds one of the walks
//! that take turns, and a *round* is one step in every lane. [`tile`] defines bands, quads, anchors
//! and alignments.

mod blocks;
mod cells;
mod chooser;
mod copies;
mod degree_first;
mod dispatch;
mod flood;
mod lane;
mod layout;
mod loops;
mod ranks;
mod seams;
mod step;
mod sync;
mod tables;
pub(super) mod tile;
mod trail;
mod view;

use std::ops::Range;

use knightlab_base::random::SplitMix;

pub(super) use self::copies::TileCopies;
pub(crate) use self::copies::{bytes_of_tile_copies, can_copy_on_tiles};
pub(super) use self::degree_first::DegreeFirst;
pub(super) use self::dispatch::Dispatcher;
pub(super) use self::lane::Knight;
pub(crate) use self::layout::PaddedBoard;
pub(super) use self::ranks::Rankable;
#[cfg(test)]
pub(super) use self::seams::Seams;
use self::tables::TilePhase;
pub(crate) use self::tables::TileTables;
use crate::board::{Goal, Square};

/// Walks to be made on one board: each of the trials from each start.
pub(crate) struct BoardWalks<'a> {
    pub tables: &'a TileTables<'a>,
    pub starts: &'a [Square],
    pub trials: Range<u64>,
    pub goal: Goal,
    /// The seed mixed with the graph, from which the stream of every walk follows.
    pub graph_seed: SplitMix,
}
