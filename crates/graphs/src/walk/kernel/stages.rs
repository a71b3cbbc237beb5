//! A rule as the kernels follow it: phase by phase, and in each phase stage by stage.

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::keys::RankBits;
use super::layout::PaddedBoard;
use super::ranks::Rankable;
use super::scorer::{Scorer, StagedCriterion};
use crate::board::{Graph, Square};
use crate::walk::Rule;
use crate::walk::rule::{
    BuiltIn, Criterion, Dependence, MOST_PHASES, Phase, check_formulas, may_have_phases, phases,
};
use crate::walk::table::ROW;

/// Some criteria, cut into the parts that are applied in different ways.
#[derive(Clone, Copy)]
pub(super) struct Stages<'a> {
    /// Whether they begin with `keep-home`, which matters only near the start.
    pub keeps_home: bool,
    /// Whether `degree` is first, or next, which the keys hold already.
    pub by_degree: bool,
    /// Whether `lookahead-sum` comes straight after that.
    pub by_lookahead: bool,
    /// Scored when there is a tie.
    pub staged: &'a [Criterion],
    /// The last ones, if the walk so far makes no difference to them.
    pub ranked: &'a [Criterion],
}

impl<'a> Stages<'a> {
    pub fn on_tiles(mut rest: &'a [Criterion]) -> Stages<'a> {
        let keeps_home = take(&mut rest, BuiltIn::KeepHome);
        let by_degree = take(&mut rest, BuiltIn::Degree);
        let by_lookahead = by_degree && !keeps_home && take(&mut rest, BuiltIn::LookaheadSum);
        let ranked = rest.iter().rev().map_while(Rankable::of).count();
        let (staged, ranked) = rest.split_at(rest.len() - ranked);
        Stages { keeps_home, by_degree, by_lookahead, staged, ranked }
    }

    /// Keys have room for the ranks of eight moves only.
    pub fn by_table(mut rest: &'a [Criterion], graph: &Graph) -> Stages<'a> {
        let by_degree = take(&mut rest, BuiltIn::Degree);
        let is_ranked = |it: &&Criterion| {
            graph.move_count() <= ROW && matches!(it.dependence(), Dependence::Square(_))
        };
        let (staged, ranked) =
            rest.split_at(rest.len() - rest.iter().rev().take_while(is_ranked).count());
        Stages { keeps_home: false, by_degree, by_lookahead: false, staged, ranked }
    }
}

/// Takes off the first of the `criteria` if it is the `wanted` one, and tells whether it was.
fn take(criteria: &mut &[Criterion], wanted: BuiltIn) -> bool {
    criteria.strip_prefix(&[Criterion::BuiltIn(wanted)]).map(|rest| *criteria = rest).is_some()
}

/// How a kernel keeps a graph.
pub(super) trait Layout {
    /// How each square ranks its neighbours.
    type Ranks;

    fn graph(&self) -> &Graph;
    fn stages<'c>(&self, criteria: &'c [Criterion]) -> Stages<'c>;
    fn ranks(&self, criteria: &[Criterion], stop: &Stop) -> Result<Self::Ranks>;
    /// Where a table with an entry for each square has this one's.
    fn place(&self, square: Square) -> usize;
    /// The length of such a table. Every move leads to a place in it, even a move off the board.
    fn place_count(&self) -> usize;
}

/// Whether formulas that read the walk are split into phases and tables. That takes memory, and
/// makes them several times as fast.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::walk) enum Formulas {
    AsWritten,
    Tabled,
}

impl Formulas {
    /// The quicker way for this rule and graph.
    pub fn quickest(rule: &Rule, graph: &Graph) -> Formulas {
        // Making larger tables would take seconds, even for a few short walks.
        const LARGEST: usize = 1 << 24;
        let stages = if PaddedBoard::suits(graph) {
            Stages::on_tiles(&rule.criteria)
        } else {
            Stages::by_table(&rule.criteria, graph)
        };
        let fits = graph.move_count() <= ROW && graph.index_count() <= LARGEST;
        let gains = fits && stages.staged.iter().any(Scorer::suits);
        if gains { Formulas::Tabled } else { Formulas::AsWritten }
    }
}

/// The [`Stages`] of one phase of a walk, with their tables.
pub(super) struct PhaseTables<Ranks> {
    /// See [`Phase::last_step`].
    pub last_step: u32,
    pub keeps_home: bool,
    pub by_degree: bool,
    pub by_lookahead: bool,
    pub staged: Vec<StagedCriterion>,
    pub ranks: Ranks,
    /// The ranks after each move, if it has no others and its last criterion reads only moves.
    pub ranks_by_last_move: Vec<RankBits>,
}

impl<Ranks> PhaseTables<Ranks> {
    /// The phase in which a walk that has visited so many `squares` makes its next choice.
    pub fn after(all: &[Self], squares: u64) -> &Self {
        let phase = all.iter().find(|phase| squares < phase.last_step.into());
        phase.expect("the last phase never ends")
    }
}

/// Every phase of a rule, in order.
pub(super) fn phase_tables<L: Layout>(
    layout: &L,
    (rule, formulas): (&Rule, Formulas),
    stop: &Stop,
) -> Result<Vec<PhaseTables<L::Ranks>>> {
    let graph = layout.graph();
    let tables = |Phase { last_step, criteria }: Phase, formulas| {
        let Stages { keeps_home, by_degree, by_lookahead, staged, ranked } =
            layout.stages(&criteria);
        let staged = staged.iter().map(|it| StagedCriterion::new(it, layout, formulas, stop));
        let mut staged: Vec<_> = staged.collect::<Result<_>>()?;
        let by_last_move = staged
            .last()
            .filter(|_| ranked.is_empty())
            .and_then(StagedCriterion::ranks_by_last_move);
        staged.truncate(staged.len() - usize::from(by_last_move.is_some()));
        let ranks = layout.ranks(ranked, stop)?;
        let ranks_by_last_move = by_last_move.unwrap_or_default();
        Ok(PhaseTables {
            last_step,
            keeps_home,
            by_degree,
            by_lookahead,
            staged,
            ranks,
            ranks_by_last_move,
        })
    };
    check_formulas(layout.stages(&rule.criteria).staged, graph, stop)?;
    if formulas == Formulas::Tabled {
        let phases = phases(&rule.criteria, graph, stop)?.into_iter();
        // A phase's ranks may meet a fault on a square where no walk would, during that phase.
        match phases.map(|phase| tables(phase, formulas)).collect::<Result<_>>() {
            Ok(all) => return Ok(all),
            Err(_) => stop.check()?,
        }
    }
    let whole = Phase { last_step: u32::MAX, criteria: rule.criteria.clone() };
    Ok(vec![tables(whole, Formulas::AsWritten)?])
}

/// A bound on the memory of [`phase_tables`], given that of one set of ranks.
pub(super) fn phase_bytes(
    stages: Stages<'_>,
    formulas: Formulas,
    (place_count, rank_bytes): (usize, u64),
) -> u64 {
    if formulas == Formulas::AsWritten {
        return if stages.ranked.is_empty() { 0 } else { rank_bytes };
    }
    let phases = if may_have_phases(stages.staged) { MOST_PHASES } else { 1 };
    let tables: usize = stages.staged.iter().map(Scorer::most_tables).sum();
    phases as u64 * (rank_bytes + (tables * place_count * size_of::<f64>()) as u64)
}
