//! The tables that are built once for a rule on a board of tiles, and that all its walks then read.
//!
//! A lane holds one of the walks that take turns. [`stages`](crate::walk::kernel::stages) explains
//! phases, and staged and ranked criteria.

use std::sync::atomic::AtomicBool;

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::cells::{LaneCells, SpareCells};
use super::degree_first::DegreeFirst;
use super::layout::{CellLayout, PaddedBoard};
use super::ranks::Ranks;
use super::trail::Trail;
use crate::board::Graph;
use crate::walk::kernel::scorer::Scorer;
use crate::walk::kernel::stages::{FormulaMode, PhaseTables, Stages, phase_bytes, phase_tables};
use crate::walk::{Rule, TieBreak};

/// The tables of one phase of a walk on tiles.
pub(super) type TilePhase = PhaseTables<Ranks>;

/// All that the walks of one rule on one board share, between lanes and between threads.
pub(crate) struct TileTables<'a> {
    pub(super) rule: &'a Rule,
    pub(super) layout: CellLayout,
    /// The phases in order. There is at least one.
    pub(super) phases: Vec<TilePhase>,
    pub spares: SpareCells,
    /// Whether the latest walks covered so little of the board that the next should log waypoints.
    /// On a large board that is assumed until walks have shown otherwise.
    pub(super) has_short_walks: AtomicBool,
}

impl<'a> TileTables<'a> {
    /// The tables of a graph that is laid out as `padded`.
    pub fn new(
        graph: &Graph,
        padded: PaddedBoard,
        rule: &'a Rule,
        mode: FormulaMode,
        stop: &Stop,
    ) -> Result<TileTables<'a>> {
        let mut layout = CellLayout::new(graph, padded);
        layout.offsets = board_of_offsets(padded, rule, mode)
            .map(|offsets| Box::new(CellLayout::new(&offsets, PaddedBoard::new(&offsets))));
        let mut phases = phase_tables(&layout, rule, mode, stop)?;
        if mode.has_tables_for(DegreeFirst::FEWEST_WALKS) {
            for phase in &mut phases {
                phase.degree_first = DegreeFirst::new(&layout, phase, stop)?;
            }
        }
        let has_short_walks = AtomicBool::new(LaneCells::is_large(padded));
        Ok(TileTables { rule, layout, phases, spares: SpareCells::default(), has_short_walks })
    }

    /// Whether its walks can take turns with those of other boards. They can if a step needs
    /// nothing of its own board but the cells: no seams, offsets or ranks, and one phase.
    pub fn can_share_lanes(&self) -> bool {
        let is_plain = !self.layout.seams.exist() && self.layout.offsets.is_none();
        is_plain && matches!(&self.phases[..], [only] if !only.ranks.exist())
    }

    /// The memory of the tables and of this many lanes.
    pub fn bytes(padded: PaddedBoard, rule: &Rule, mode: FormulaMode, lanes: usize) -> u64 {
        let stages = Stages::on_tiles(&rule.criteria);
        // Any table may be one of offsets, which is the larger kind.
        let offsets = board_of_offsets(padded, rule, mode).map(|board| PaddedBoard::new(&board));
        let tabled = offsets.unwrap_or(padded);
        let phases = phase_bytes(stages, mode, tabled.cell_count(), Ranks::bytes(tabled));
        let layouts = padded.bytes() + offsets.map_or(0, PaddedBoard::bytes);
        layouts + phases + LaneCells::bytes(padded) * lanes as u64
    }

    /// The further memory of a lane that keeps its path, or `None` if none can.
    pub fn path_bytes(padded: PaddedBoard) -> Option<u64> {
        Trail::suits(padded).then(|| Trail::BYTES_PER_ENTRY * padded.board.square_count() as u64)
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

    /// The rough cost of a square of one of so many `walks`. The numbers are all nanoseconds.
    pub fn nanoseconds_per_square(rule: &Rule, walks: u64) -> u64 {
        let walks = walks.max(1);
        if let TieBreak::Scheduled(_) = rule.tie_break {
            // One walk of a schedule serves every start.
            return (5 / walks).max(1);
        }
        let stages = Stages::on_tiles(&rule.criteria);
        let step = if stages.by_lookahead { 8 } else { 3 };
        // After `degree` there are fewer ties to score.
        let per_staged_criterion = if stages.by_degree { 6 } else { 15 };
        let scoring = stages.staged.len() as u64 * per_staged_criterion;
        // The layout and the ranks are made once, however few the walks.
        let setup = 2 + 30 * stages.ranked.len() as u64;
        step + scoring + setup / walks
    }
}

/// The [board of offsets](PaddedBoard::offsets), if the rule's walks are to be followed on it.
fn board_of_offsets(padded: PaddedBoard, rule: &Rule, mode: FormulaMode) -> Option<Graph> {
    let reads_start = rule.criteria.iter().any(Scorer::reads_start);
    // Making a table of offsets takes about as long as making a few walks without it.
    let tables: usize = rule.criteria.iter().map(Scorer::most_tables).sum();
    padded.offsets().filter(|_| reads_start && mode.has_tables_for(tables as u64))
}
