//! The tables of one rule on one board of tiles.

use std::sync::atomic::AtomicBool;

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::cells::{LaneCells, SpareCells};
use super::layout::{CellLayout, PaddedBoard};
use super::ranks::Ranks;
use super::stages::{Formulas, PhaseTables, Stages, phase_bytes, phase_tables};
use super::tile::TILE;
use crate::board::Graph;
use crate::walk::{Rule, TieBreak};

pub(super) type TilePhase = PhaseTables<Ranks>;

pub(in crate::walk) struct Prepared<'a> {
    pub(super) rule: &'a Rule,
    pub(super) layout: CellLayout,
    pub(super) phases: Vec<TilePhase>,
    pub spares: SpareCells,
    /// Whether the latest walks covered little of the board, so that the next should be logged.
    pub(super) has_short_walks: AtomicBool,
}

impl<'a> Prepared<'a> {
    /// For the `width`, see [`PaddedBoard::new`].
    pub fn new(
        (graph, width): (&Graph, u32),
        (rule, formulas): (&'a Rule, Formulas),
        stop: &Stop,
    ) -> Result<Prepared<'a>> {
        let layout = CellLayout::new(graph, width);
        let phases = phase_tables(&layout, (rule, formulas), stop)?;
        let (spares, has_short_walks) = Default::default();
        Ok(Prepared { rule, layout, phases, spares, has_short_walks })
    }

    /// Whether its steps need nothing of its own but its cells.
    pub fn can_share_lanes(&self) -> bool {
        !self.layout.seams.exist() && matches!(&self.phases[..], [only] if !only.ranks.exist())
    }

    /// The memory of the tables and of this many lanes.
    pub fn bytes(padded: PaddedBoard, (rule, formulas): (&Rule, Formulas), lanes: usize) -> u64 {
        let sizes = (padded.tile_count() * TILE, Ranks::bytes(padded));
        let phases = phase_bytes(Stages::on_tiles(&rule.criteria), formulas, sizes);
        padded.bytes() + phases + LaneCells::bytes(padded) * lanes as u64
    }

    /// Whether nothing is ranked or scored, so that nearly all its time goes on the lanes' steps.
    pub fn is_all_steps(rule: &Rule) -> bool {
        let Stages { staged, ranked, .. } = Stages::on_tiles(&rule.criteria);
        staged.is_empty() && ranked.is_empty()
    }

    /// Whether some criteria are worked out at every tie, which may take any amount of time.
    pub fn scores_ties(rule: &Rule) -> bool {
        !Stages::on_tiles(&rule.criteria).staged.is_empty()
    }

    /// Ranks are made however few the `walks`, and one walk of a schedule serves every start.
    pub fn nanoseconds_per_square(rule: &Rule, walks: u64) -> u64 {
        if let TieBreak::Scheduled(_) = rule.tie_break {
            return (5 / walks.max(1)).max(1);
        }
        let stages = Stages::on_tiles(&rule.criteria);
        let staged = stages.staged.len() as u64 * if stages.by_degree { 10 } else { 25 };
        let once = 2 + 30 * stages.ranked.len() as u64;
        3 + 5 * u64::from(stages.by_lookahead || stages.keeps_home) + staged + once / walks.max(1)
    }
}
