//! A rule as the kernels follow it: phase by phase, and in each phase stage by stage.
//!
//! A *phase* is a run of steps during which the rule's conditions on `step` and `remaining` do not
//! change. Its first few criteria may be ones that the moves' [keys](super::cpu::keys) follow by
//! themselves. The last few may depend on nothing but the square, or on nothing but its *offset*
//! from the start, and are *ranked* once for the whole graph. Those in between are *staged*: they
//! are scored at each tie, which is slower.

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::by_tiles::{DegreeFirst, PaddedBoard, Rankable};
use super::cpu::keys::RankBits;
use super::scorer::{Scorer, StagedCriterion, as_formula_on};
use crate::board::{Graph, Square};
use crate::walk::Rule;
use crate::walk::path::MOVES_PER_CHUNK;
use crate::walk::rule::{
    BuiltIn, Criterion, Dependence, MOST_PHASES, Phase, check_formulas, may_have_phases, phases,
};

/// Some criteria, cut into the parts that are applied in different ways.
#[derive(Clone, Copy)]
pub(super) struct Stages<'a> {
    /// Whether the criteria begin with `keep-home`, which matters only near the start.
    pub keeps_home: bool,
    /// Whether `degree` comes first, or straight after `keep-home`. The keys hold it already.
    pub by_degree: bool,
    /// Whether the criteria begin with `degree+lookahead-sum`.
    pub by_lookahead: bool,
    /// The criteria that are scored when there is a tie.
    pub staged: &'a [Criterion],
    /// The last criteria, as far back as the walk so far makes no difference to them.
    pub ranked: &'a [Criterion],
}

impl<'a> Stages<'a> {
    /// The stages of the kernel for tiles.
    pub fn on_tiles(criteria: &'a [Criterion]) -> Stages<'a> {
        let mut rest = criteria;
        let keeps_home = strip_first(&mut rest, BuiltIn::KeepHome);
        let by_degree = strip_first(&mut rest, BuiltIn::Degree);
        let by_lookahead =
            by_degree && !keeps_home && strip_first(&mut rest, BuiltIn::LookaheadSum);
        let ranked_count = rest.iter().rev().map_while(Rankable::new).count();
        let (staged, ranked) = rest.split_at(rest.len() - ranked_count);
        Stages { keeps_home, by_degree, by_lookahead, staged, ranked }
    }

    /// The stages of the kernel that has a table of moves.
    pub fn by_table(criteria: &'a [Criterion], graph: &Graph) -> Stages<'a> {
        let mut rest = criteria;
        let by_degree = strip_first(&mut rest, BuiltIn::Degree);
        // Keys have room for the ranks of eight moves only.
        let can_be_ranked = |criterion: &&Criterion| {
            graph.move_count() <= MOVES_PER_CHUNK
                && matches!(criterion.dependence(), Dependence::Square(_))
        };
        let ranked_count = rest.iter().rev().take_while(can_be_ranked).count();
        let (staged, ranked) = rest.split_at(rest.len() - ranked_count);
        Stages { keeps_home: false, by_degree, by_lookahead: false, staged, ranked }
    }
}

/// Takes off the first of the `criteria` if it is the `wanted` one, and tells whether it was.
fn strip_first(criteria: &mut &[Criterion], wanted: BuiltIn) -> bool {
    let Some(rest) = criteria.strip_prefix(&[Criterion::BuiltIn(wanted)]) else { return false };
    *criteria = rest;
    true
}

/// How a kernel keeps a graph.
pub(super) trait KernelLayout {
    /// How each square ranks its neighbours.
    type Ranks;

    fn graph(&self) -> &Graph;

    /// The layout of the *board of offsets*, if the kernel follows its walks there too. On that board
    /// every walk starts from the centre, so a formula of the offset is one of position.
    fn offsets(&self) -> Option<&Self> {
        None
    }

    /// How this kernel cuts up the criteria.
    fn stages<'c>(&self, criteria: &'c [Criterion]) -> Stages<'c>;

    /// The ranks by some criteria, which must be the ranked ones of this kernel's stages.
    fn ranks(&self, criteria: &[Criterion], stop: &Stop) -> Result<Self::Ranks>;

    /// The index of a square in a table that has an entry for each.
    fn entry(&self, square: Square) -> usize;

    /// The length of such a table. Every move leads to an entry of it, even a move off the board.
    fn entry_count(&self) -> usize;
}

/// How a kernel evaluates the formulas that read the walk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FormulaMode {
    /// One candidate at a time, with no tables.
    AsWritten,
    /// Split into phases and tables, which takes memory and is several times as fast. Some
    /// tables pay only if there are enough `walks`.
    Tabled { walks: u64 },
}

impl FormulaMode {
    /// The quicker way for so many `walks` of this rule on this graph.
    pub fn quickest(rule: &Rule, graph: &Graph, walks: u64) -> FormulaMode {
        // Making larger tables would take seconds, even for a few short walks.
        const MOST_TABLED_SQUARES: usize = 1 << 24;
        let stages = if PaddedBoard::suits(graph) {
            Stages::on_tiles(&rule.criteria)
        } else {
            Stages::by_table(&rule.criteria, graph)
        };
        let fits =
            graph.move_count() <= MOVES_PER_CHUNK && graph.index_count() <= MOST_TABLED_SQUARES;
        let tables_pay = fits && stages.staged.iter().any(Scorer::suits);
        if tables_pay { FormulaMode::Tabled { walks } } else { FormulaMode::AsWritten }
    }

    /// The quickest way that `fits` in memory. If the way for so many `walks` does not, it gives up
    /// the tables that only many walks pay for, and then all the tables.
    pub fn quickest_that(
        rule: &Rule,
        graph: &Graph,
        walks: u64,
        fits: impl Fn(FormulaMode) -> bool,
    ) -> FormulaMode {
        let modes = [walks, 1].map(|walks| FormulaMode::quickest(rule, graph, walks));
        modes.into_iter().find(|&mode| fits(mode)).unwrap_or(FormulaMode::AsWritten)
    }

    /// The quicker way for a phase of so many `steps`. A few short endgames are not worth tables of
    /// the whole board.
    fn for_phase(self, steps: u32, graph: &Graph) -> FormulaMode {
        /// The squares that can be tabled in the time of one step without tables.
        const SQUARES_PER_STEP: u64 = 8;
        let fewest_walks =
            graph.index_count() as u64 / (SQUARES_PER_STEP * u64::from(steps.max(1)));
        if self.has_tables_for(fewest_walks) { self } else { FormulaMode::AsWritten }
    }

    /// Whether it makes a table that needs so many walks to pay.
    pub fn has_tables_for(self, fewest_walks: u64) -> bool {
        matches!(self, FormulaMode::Tabled { walks } if walks >= fewest_walks)
    }
}

/// The [`Stages`] of one phase of a walk, with their tables.
pub(super) struct PhaseTables<Ranks> {
    /// The number of squares visited when the phase's last choice is made.
    pub last_step: u32,
    pub keeps_home: bool,
    pub by_degree: bool,
    pub by_lookahead: bool,
    pub staged: Vec<StagedCriterion>,
    pub ranks: Ranks,
    /// The ranks on the [board of offsets](KernelLayout::offsets), which stand for the phase's last
    /// criteria if those read only the offset.
    pub ranks_by_offset: Option<Ranks>,
    /// The ranks of the moves after each possible last move. They stand for the phase's final
    /// criterion if that reads only those two moves, and are otherwise empty.
    pub ranks_by_last_move: Vec<RankBits>,
    /// Ranks that stand for the staged criterion on some squares. Only the kernel for tiles adds them.
    pub degree_first: Option<DegreeFirst>,
}

/// Ranks as many of the last `criteria` as read only the offset, and takes those off. It is `None`
/// if there are none, or if one has no value for some offset, which a walk may never meet.
fn rank_by_offset<L: KernelLayout>(
    layout: &L,
    criteria: &mut &[Criterion],
    stop: &Stop,
) -> Option<L::Ranks> {
    let offsets = layout.offsets()?;
    let origin = offsets.graph().frame().centre();
    let of_offset = |criterion| as_formula_on(criterion, layout.graph())?.of_offset(origin);
    let mut last: Vec<_> =
        criteria.iter().rev().map_while(of_offset).map(Criterion::Formula).collect();
    if last.is_empty() {
        return None;
    }
    last.reverse();
    let ranks = offsets.ranks(&last, stop).ok()?;
    *criteria = &criteria[..criteria.len() - last.len()];
    Some(ranks)
}

impl<Ranks> PhaseTables<Ranks> {
    fn new<L: KernelLayout<Ranks = Ranks>>(
        layout: &L,
        phase: &Phase,
        mode: FormulaMode,
        stop: &Stop,
    ) -> Result<Self> {
        let mut stages = layout.stages(&phase.criteria);
        // A key has room for one rank: by position, by offset or by the last move.
        let mut ranks_by_offset = None;
        if stages.ranked.is_empty() && mode != FormulaMode::AsWritten {
            ranks_by_offset = rank_by_offset(layout, &mut stages.staged, stop);
            stop.check()?;
        }

        let mut staged = Vec::new();
        for criterion in stages.staged {
            staged.push(StagedCriterion::new(criterion, layout, mode, stop)?);
        }

        let mut ranks_by_last_move = Vec::new();
        if stages.ranked.is_empty()
            && ranks_by_offset.is_none()
            && let Some(ranks) = staged.last().and_then(StagedCriterion::ranks_by_last_move)
        {
            ranks_by_last_move = ranks;
            staged.pop();
        }

        Ok(PhaseTables {
            last_step: phase.last_step,
            keeps_home: stages.keeps_home,
            by_degree: stages.by_degree,
            by_lookahead: stages.by_lookahead,
            staged,
            ranks: layout.ranks(stages.ranked, stop)?,
            ranks_by_offset,
            ranks_by_last_move,
            degree_first: None,
        })
    }

    /// The phase in which a walk that has visited so many `squares` makes its next choice.
    pub fn after(all: &[Self], squares: u64) -> &Self {
        let phase = all.iter().find(|phase| squares < phase.last_step.into());
        phase.expect("the last phase never ends")
    }
}

/// Every phase of a rule, in order.
pub(super) fn phase_tables<L: KernelLayout>(
    layout: &L,
    rule: &Rule,
    mode: FormulaMode,
    stop: &Stop,
) -> Result<Vec<PhaseTables<L::Ranks>>> {
    let graph = layout.graph();
    // The ranked criteria need no check, since ranking evaluates them on every square.
    check_formulas(layout.stages(&rule.criteria).staged, graph, stop)?;

    if mode != FormulaMode::AsWritten {
        let phases = phases(&rule.criteria, graph, stop)?;
        let mut steps_before = 0;
        let tables = phases.iter().map(|phase| {
            let steps_after = phase.last_step.min(graph.square_count() as u32);
            let steps = steps_after - std::mem::replace(&mut steps_before, steps_after);
            PhaseTables::new(layout, phase, mode.for_phase(steps, graph), stop)
        });
        match tables.collect() {
            Ok(all) => return Ok(all),
            // Ranking a phase's formula may fail on a square where no walk would evaluate it
            // during that phase. That is no fault of the rule, which is then followed as written.
            Err(_) => stop.check()?,
        }
    }
    let only_phase = Phase { last_step: u32::MAX, criteria: rule.criteria.clone() };
    Ok(vec![PhaseTables::new(layout, &only_phase, FormulaMode::AsWritten, stop)?])
}

/// A bound on the memory of [`phase_tables`], given the layout's number of entries and the memory
/// of one set of its ranks.
pub(super) fn phase_bytes(
    stages: Stages<'_>,
    mode: FormulaMode,
    entry_count: usize,
    rank_bytes: u64,
) -> u64 {
    if mode == FormulaMode::AsWritten {
        return if stages.ranked.is_empty() { 0 } else { rank_bytes };
    }
    let phases = if may_have_phases(stages.staged) { MOST_PHASES } else { 1 };
    let tables: usize = stages.staged.iter().map(Scorer::most_tables).sum();
    phases as u64 * (rank_bytes + (tables * entry_count * size_of::<f64>()) as u64)
}
