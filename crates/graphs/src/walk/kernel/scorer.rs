//! Scoring all eight candidates of several walks at once.
//!
//! A [`Program`] puts a formula together from its [`Inputs`], in floating point. Where that cannot
//! vouch for a score, which is then *in doubt* and is NaN, the criterion itself is asked. So the
//! choices and the errors are always those of the formula as it was written.
//!
//! A *lane* holds one of the walks that take turns.

use knightlab_base::Result;
use knightlab_base::expr::{Program, Reals, Register, Score, map};
use knightlab_base::stop::Stop;

use super::MAX_LANES;
use super::cell::DEGREE_UNIT;
use super::cpu::keys::{RankBits, rank};
use super::cpu::{Instructions, Lookaheads};
use super::inputs::{Inputs, Loader, Place, TargetEntries};
use super::lane_set::LaneSet;
use super::stages::{FormulaMode, KernelLayout};
use crate::board::Graph;
use crate::walk::rule::{
    BuiltIn, Criterion, Extreme, FormulaCriterion, SquareVariable, WalkVariable,
};
use crate::walk::{MoveSet, Moves, Position};

/// What a kernel can tell of all eight moves, whether or not they can be made.
pub(super) trait EightMoves: Position + Copy {
    /// The targets' entries in the tables of the [`KernelLayout`].
    fn targets(&self) -> TargetEntries;

    /// The same for the tables of its [layout of offsets](KernelLayout::offsets).
    fn offsets(&self) -> TargetEntries;

    /// The look-aheads of some `moves`, counted one by one. Those of the others are 0.
    #[inline(never)]
    fn lookaheads<I: Instructions>(self, cpu: I, moves: Moves) -> Lookaheads<I::MoveKeys> {
        let mut sums = [0; 8];
        let mut minima = [0; 8];
        for by in moves {
            let lookahead = self.lookahead(by);
            sums[by.index()] = lookahead.sum as u16 * u16::from(DEGREE_UNIT);
            minima[by.index()] = lookahead.min as u16 * u16::from(DEGREE_UNIT);
        }
        Lookaheads { sums: cpu.keys_from(sums), minima: cpu.keys_from(minima) }
    }
}

/// A criterion that is scored at ties.
pub(super) struct StagedCriterion {
    criterion: Criterion,
    /// The quick way to score it, if there is one.
    scorer: Option<Scorer>,
}

impl StagedCriterion {
    pub fn new(
        criterion: &Criterion,
        layout: &impl KernelLayout,
        mode: FormulaMode,
        stop: &Stop,
    ) -> Result<StagedCriterion> {
        let scorer = match as_formula_on(criterion, layout.graph()) {
            Some(formula) if mode != FormulaMode::AsWritten => Scorer::new(&formula, layout, stop)?,
            _ => None,
        };
        Ok(StagedCriterion { criterion: criterion.clone(), scorer })
    }

    /// For each previous move, how the criterion ranks the eight moves. It is `None` if the
    /// criterion reads anything but those two moves, or if a score is in doubt.
    pub fn ranks_by_last_move(&self) -> Option<Vec<RankBits>> {
        let Scorer { inputs, program, sign, .. } = self.scorer.as_ref()?;
        let table = inputs.first_table_of_moves()?;
        if !program.is_its_input() || table.as_flattened().iter().any(|score| score.is_nan()) {
            return None;
        }
        let ranks = |scores: &Reals| RankBits::new(rank(scores.map(|score| sign * score)));
        Some(table.iter().map(ranks).collect())
    }

    /// The kind of place that it reads, if it reads nothing else but the degree.
    pub fn place_beside_degree(&self) -> Option<Place> {
        self.scorer.as_ref()?.inputs.place_beside_degree()
    }

    /// For each degree, the penalties that some `targets` would have with it, or NaN where one is in
    /// doubt. The criterion must read just [the degree and a place](Self::place_beside_degree).
    pub fn penalties_by_degree(
        &self,
        targets: TargetEntries,
        memory: &mut ScorerMemory,
    ) -> [Reals; 8] {
        let Scorer { inputs, program, sign } = self.scorer.as_ref().expect("it reads a place");
        let registers = memory.registers_for(program);
        inputs.load_each_degree(targets, registers);
        let scores = program.run(registers, 8);
        std::array::from_fn(|degree| map(scores[degree], |score| sign * score))
    }

    /// The `ties` that the criterion keeps, by its own evaluation of each.
    #[inline(never)]
    fn keep_one_by_one(&self, view: impl Position, ties: Moves) -> Result<Moves> {
        self.criterion.keep(&view, ties)
    }
}

/// The working memory of [`narrow`]. A register has a set of cases for each of the tied lanes.
#[derive(Default)]
pub(super) struct ScorerMemory(Vec<Register>);

impl ScorerMemory {
    #[inline(always)]
    fn registers_for(&mut self, program: &Program) -> &mut [Register] {
        if self.0.len() < program.register_count() {
            self.0.resize(program.register_count(), Register::default());
        }
        &mut self.0
    }
}

/// How a kernel shows the walk in each lane.
pub(super) struct TiedWalks<'a, K, V, L> {
    /// The keys of its first eight moves, with their degrees.
    degrees: &'a [K; MAX_LANES],
    /// Gives the walk in a lane.
    view: V,
    /// Gives the look-aheads of some moves in a lane. It is called only if a formula reads them.
    lookaheads: L,
}

impl<'a, K, V, L> TiedWalks<'a, K, V, L> {
    #[inline(always)]
    pub fn new(degrees: &'a [K; MAX_LANES], view: V, lookaheads: L) -> Self {
        TiedWalks { degrees, view, lookaheads }
    }
}

/// Narrows the `ties` of some `lanes` to those that the `criteria` keep, just as
/// [`crate::walk::rule::narrow`] would.
#[inline(always)]
pub(super) fn narrow<I: Instructions, V: EightMoves>(
    cpu: I,
    memory: &mut ScorerMemory,
    criteria: &[StagedCriterion],
    mut lanes: LaneSet,
    ties: &mut [Moves; MAX_LANES],
    walks: &TiedWalks<
        '_,
        I::MoveKeys,
        impl Fn(usize) -> V,
        impl Fn(usize, Moves) -> Lookaheads<I::MoveKeys>,
    >,
) -> Result<()> {
    let TiedWalks { degrees, view, lookaheads } = walks;
    for staged in criteria {
        // The lanes for which the program gives no answer.
        let mut undecided = lanes;
        if let Some(scorer) = &staged.scorer {
            let registers = memory.registers_for(&scorer.program);
            for (set, lane) in (0..MAX_LANES).zip(lanes) {
                let mut loader = Loader { cpu, registers, set };
                if scorer.inputs.reads_lookaheads() {
                    scorer.inputs.load_lookaheads(lookaheads(lane, ties[lane]), &mut loader);
                }
                scorer.inputs.load_others(view(lane), degrees[lane], &mut loader);
            }
            undecided = LaneSet::default();
            for (lane, &scores) in lanes.zip(scorer.program.run(registers, lanes.size())) {
                let penalties = map(scores, |score| scorer.sign * score);
                match cpu.lowest(penalties, ties[lane]) {
                    Some(kept) => ties[lane] = kept,
                    None => undecided.insert_if(lane, true),
                }
            }
        }
        for lane in undecided {
            ties[lane] = staged.keep_one_by_one(view(lane), ties[lane])?;
        }
        if !std::ptr::eq(staged, &criteria[criteria.len() - 1]) {
            lanes = lanes.those(|lane| ties[lane].is_tie());
        }
    }
    Ok(())
}

/// A formula with its tables.
pub(super) struct Scorer {
    inputs: Inputs,
    program: Program,
    /// The factor that makes a score a penalty: 1 for `least` and -1 for `most`.
    sign: f64,
}

impl Scorer {
    /// Whether a criterion can have a scorer.
    pub fn suits(criterion: &Criterion) -> bool {
        as_formula(criterion).is_some()
    }

    /// Whether a criterion has a scorer that reads where the walk began.
    pub fn reads_start(criterion: &Criterion) -> bool {
        let slots = [WalkVariable::StartX, WalkVariable::StartY].map(WalkVariable::slot);
        as_formula(criterion).is_some_and(|formula| formula.score.mentions(&slots) > 0)
    }

    /// A bound on the number of a criterion's tables that have an entry for each square.
    pub fn most_tables(criterion: &Criterion) -> usize {
        let coordinates = [SquareVariable::X, SquareVariable::Y, SquareVariable::Z];
        let slots = coordinates.map(|variable| variable as usize);
        as_formula(criterion).map_or(0, |formula| formula.score.mentions(&slots))
    }

    /// The scorer of a formula, or `None` if the formula is too long for a program. The board's
    /// width, height and depth must already have been put into the formula.
    fn new(
        formula: &FormulaCriterion,
        layout: &impl KernelLayout,
        stop: &Stop,
    ) -> Result<Option<Scorer>> {
        let can_look_up = |part: &Score| Inputs::can_look_up(part, layout);
        let Some((parts, mut program)) = Program::new(&formula.score, can_look_up) else {
            return Ok(None);
        };
        let mut inputs = Inputs::default();
        let mut bounds = Vec::new();
        for (register, part) in parts.iter().enumerate() {
            bounds.push(inputs.add(register, part, layout, stop)?);
        }
        program.bound_inputs(bounds);
        let sign = match formula.extreme {
            Extreme::Least => 1.0,
            Extreme::Most => -1.0,
        };
        Ok(Some(Scorer { inputs, program, sign }))
    }
}

/// A formula that keeps the same candidates as the criterion, if there is one.
fn as_formula(criterion: &Criterion) -> Option<FormulaCriterion> {
    let variable = match criterion {
        Criterion::Formula(formula) => return Some(formula.clone()),
        Criterion::BuiltIn(BuiltIn::Degree) => WalkVariable::Degree,
        Criterion::BuiltIn(BuiltIn::LookaheadSum) => WalkVariable::LookaheadSum,
        Criterion::BuiltIn(BuiltIn::LookaheadMin) => WalkVariable::LookaheadMin,
        Criterion::BuiltIn(BuiltIn::FarFromStart) => {
            return FormulaCriterion::parse("from_start", Extreme::Most).ok();
        }
        Criterion::BuiltIn(_) | Criterion::Custom(_) => return None,
    };
    FormulaCriterion::parse(variable.name(), Extreme::Least).ok()
}

/// The same, with the variables that are constant on this graph replaced by their values.
pub(super) fn as_formula_on(criterion: &Criterion, graph: &Graph) -> Option<FormulaCriterion> {
    let formula = as_formula(criterion)?;
    Some(FormulaCriterion::new(formula.score_on(graph.frame()), formula.extreme))
}
