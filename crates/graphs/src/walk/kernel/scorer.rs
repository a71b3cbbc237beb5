//! Scoring all eight candidates at once.
//!
//! The parts of a formula that depend on the square alone, or on the move and the move before, are
//! looked up in tables. A [`Program`] puts them together in floating point. Where that cannot vouch
//! for a score, which is then *in doubt* and is NaN, the criterion itself is asked. So the choices
//! and the errors are always those of the formula as it was written.

use std::array;

use knightlab_base::Result;
use knightlab_base::expr::{Number, Program, Reals, Registers, Score, map};
use knightlab_base::stop::Stop;

use super::cell::{DEGREE_UNIT, degree};
use super::cpu::keys::{RankBits, rank};
use super::cpu::{Instructions, Lookaheads};
use super::stages::{FormulaMode, KernelLayout};
use crate::board::{Graph, Move, Square, Step};
use crate::walk::rule::{
    BuiltIn, Criterion, Extreme, FormulaCriterion, SLOTS, SquareVariable, WalkVariable, along_row,
};
use crate::walk::{MoveSet, Moves, Position};

/// The index that stands for the last move when a walk has made none.
pub(super) const NO_MOVE: usize = 8;

/// What a kernel can tell of all eight moves, whether or not they can be made.
pub(super) trait EightMoves: Position + Copy {
    /// The indices of the targets' entries in the tables of the [`KernelLayout`].
    fn target_entries(&self) -> [usize; 8];

    /// The targets' cells.
    fn cells(&self) -> [u8; 8];

    /// The look-aheads of some `moves`, counted one by one. Those of the others are 0.
    #[inline(never)]
    fn lookaheads(self, moves: Moves) -> Lookaheads<[u16; 8]> {
        let mut sums = [0; 8];
        let mut minima = [0; 8];
        for by in moves {
            let lookahead = self.lookahead(by);
            sums[by.index()] = lookahead.sum as u16 * u16::from(DEGREE_UNIT);
            minima[by.index()] = lookahead.min as u16 * u16::from(DEGREE_UNIT);
        }
        Lookaheads { sums, minima }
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
        let scorer = match as_formula(criterion) {
            Some(formula) if mode == FormulaMode::Tabled => Scorer::new(&formula, layout, stop)?,
            _ => None,
        };
        Ok(StagedCriterion { criterion: criterion.clone(), scorer })
    }

    /// For each previous move, how the criterion ranks the eight moves. It is `None` if the
    /// criterion reads anything but those two moves, or if a score is in doubt.
    pub fn ranks_by_last_move(&self) -> Option<Vec<RankBits>> {
        let Scorer { inputs, program, sign, .. } = self.scorer.as_ref()?;
        let [ScorerInput::OfMoves(table)] = &inputs[..] else { return None };
        if !program.is_its_input() || table.as_flattened().iter().any(|score| score.is_nan()) {
            return None;
        }
        let ranks = |scores: &Reals| RankBits::new(rank(scores.map(|score| sign * score)));
        Some(table.iter().map(ranks).collect())
    }

    /// The `ties` that the criterion keeps, by its own evaluation of each.
    #[inline(never)]
    fn keep_one_by_one(&self, view: impl Position, ties: Moves) -> Result<Moves> {
        self.criterion.keep(&view, ties)
    }
}

/// Those of two or more `ties` that the `criteria` keep, just as [`crate::walk::rule::narrow`]
/// would give. `lookaheads` is called only if some formula reads them.
#[inline(always)]
pub(super) fn narrow(
    cpu: impl Instructions,
    registers: &mut Registers,
    criteria: &[StagedCriterion],
    view: impl EightMoves,
    lookaheads: impl Fn(Moves) -> Lookaheads<[u16; 8]>,
    mut ties: Moves,
) -> Result<Moves> {
    for (index, staged) in criteria.iter().enumerate() {
        if index > 0 && !ties.is_tie() {
            break;
        }
        let mut kept = None;
        if let Some(scorer) = &staged.scorer {
            if scorer.sum_input.is_some() || scorer.minimum_input.is_some() {
                scorer.load_lookaheads(lookaheads(ties), registers);
            }
            kept = cpu.lowest(scorer.penalties(&view, registers), ties);
        }
        ties = match kept {
            Some(kept) => kept,
            None => staged.keep_one_by_one(view, ties)?,
        };
    }
    Ok(ties)
}

/// Where a program's input comes from.
enum ScorerInput {
    /// A table of a part that reads only the square, with an entry for each square.
    OfSquare(Vec<f64>),
    /// A table of a part that reads only the move and the last move, by the last move.
    OfMoves(Box<[Reals; NO_MOVE + 1]>),
    Degree,
    /// Either look-ahead. The two are found together, before the other inputs.
    Lookahead,
    /// A variable that is the same for every move.
    SameForAll(WalkVariable),
}

/// A formula with its tables.
pub(super) struct Scorer {
    /// Input `i` is loaded into register `i`.
    inputs: Vec<ScorerInput>,
    /// The index among the inputs of `lookahead_sum`, if the formula reads it.
    sum_input: Option<usize>,
    /// The index among the inputs of `lookahead_min`, if the formula reads it.
    minimum_input: Option<usize>,
    program: Program,
    /// The factor that makes a score a penalty: 1 for `least` and -1 for `most`.
    sign: f64,
}

impl ScorerInput {
    /// The input for one of the parts into which [`Program::new`] has cut a formula. A part is a
    /// single variable, or reads only what one table can hold.
    fn new(part: &Score, layout: &impl KernelLayout, stop: &Stop) -> Result<ScorerInput> {
        Ok(match WalkVariable::in_slot(part.slots()[0]) {
            None => ScorerInput::OfSquare(square_table(part, layout, stop)?),
            Some(_) if are_of_moves(part.slots()) => {
                ScorerInput::OfMoves(move_table(part, layout.graph()))
            }
            Some(WalkVariable::Degree) => ScorerInput::Degree,
            Some(WalkVariable::LookaheadSum | WalkVariable::LookaheadMin) => ScorerInput::Lookahead,
            Some(variable) => {
                assert!(variable.is_same_for_every_move(), "`{variable}` needs an input");
                ScorerInput::SameForAll(variable)
            }
        })
    }
}

/// Whether the square alone decides the variables in these slots.
fn are_of_square(slots: &[usize]) -> bool {
    slots.iter().all(|&slot| WalkVariable::in_slot(slot).is_none())
}

/// Whether the move and the last move alone decide the variables in these slots.
fn are_of_moves(slots: &[usize]) -> bool {
    let is_of_moves = |variable| {
        WalkVariable::OF_MOVE.contains(&variable) || WalkVariable::OF_LAST_MOVE.contains(&variable)
    };
    slots.iter().all(|&slot| WalkVariable::in_slot(slot).is_some_and(is_of_moves))
}

impl Scorer {
    /// Whether a criterion can have a scorer.
    pub fn suits(criterion: &Criterion) -> bool {
        as_formula(criterion).is_some()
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
        let fits_a_table = |slots: &[usize]| are_of_square(slots) || are_of_moves(slots);
        let Some((parts, program)) = Program::new(&formula.score, fits_a_table) else {
            return Ok(None);
        };
        let index_of = |variable: WalkVariable| {
            parts.iter().position(|part| part.slots() == [variable.slot()])
        };
        Ok(Some(Scorer {
            inputs: parts
                .iter()
                .map(|part| ScorerInput::new(part, layout, stop))
                .collect::<Result<_>>()?,
            sum_input: index_of(WalkVariable::LookaheadSum),
            minimum_input: index_of(WalkVariable::LookaheadMin),
            program,
            sign: match formula.extreme {
                Extreme::Least => 1.0,
                Extreme::Most => -1.0,
            },
        }))
    }

    /// Puts the look-aheads that the formula reads in their registers.
    #[inline(always)]
    fn load_lookaheads(&self, lookaheads: Lookaheads<[u16; 8]>, registers: &mut Registers) {
        if let Some(index) = self.sum_input {
            registers[index] =
                map(lookaheads.sums, |units| f64::from(units / u16::from(DEGREE_UNIT)));
        }
        if let Some(index) = self.minimum_input {
            registers[index] =
                map(lookaheads.minima, |units| f64::from(units / u16::from(DEGREE_UNIT)));
        }
    }

    /// The penalty of each move, or NaN where that is in doubt. Any look-aheads must be loaded.
    #[inline(always)]
    fn penalties(&self, view: &impl EightMoves, registers: &mut Registers) -> Reals {
        for (input, register) in self.inputs.iter().zip(&mut *registers) {
            *register = match input {
                ScorerInput::OfSquare(table) => map(view.target_entries(), |entry| table[entry]),
                ScorerInput::OfMoves(table) => table[view.last_move().map_or(NO_MOVE, Move::index)],
                ScorerInput::Degree => map(view.cells(), |cell| f64::from(degree(cell) as i32)),
                ScorerInput::Lookahead => continue,
                ScorerInput::SameForAll(variable) => [value_for_all_moves(*variable, *view); 8],
            };
        }
        map(self.program.run(registers), |score| self.sign * score)
    }
}

/// The value of a variable that is the same for every move.
#[inline(never)]
fn value_for_all_moves(variable: WalkVariable, view: impl Position) -> f64 {
    variable.value(&view, Move::from_index(0)) as f64
}

/// A formula that keeps the same candidates as the criterion, if there is one.
fn as_formula(criterion: &Criterion) -> Option<FormulaCriterion> {
    let variable = match criterion {
        Criterion::Formula(formula) => return Some(formula.clone()),
        Criterion::BuiltIn(BuiltIn::Degree) => WalkVariable::Degree,
        Criterion::BuiltIn(BuiltIn::LookaheadSum) => WalkVariable::LookaheadSum,
        Criterion::BuiltIn(BuiltIn::LookaheadMin) => WalkVariable::LookaheadMin,
        Criterion::BuiltIn(_) | Criterion::Custom(_) => return None,
    };
    FormulaCriterion::parse(variable.name(), Extreme::Least).ok()
}

/// The value of a part at each square's entry, or NaN where it is in doubt.
fn square_table(part: &Score, layout: &impl KernelLayout, stop: &Stop) -> Result<Vec<f64>> {
    let board = layout.graph().frame();
    let mut table = vec![0.0; layout.entry_count()];
    for row in 0..board.height() * board.depth() {
        stop.check()?;
        let first = Square { x: 1, y: row % board.height() + 1, z: row / board.height() + 1 };
        along_row(part, board, first, |square, value| {
            table[layout.entry(square)] = value.map_or(f64::NAN, Number::real);
            Ok(())
        })?;
    }
    Ok(table)
}

/// The value of a part for each last move and each move, or NaN where it is in doubt.
fn move_table(part: &Score, graph: &Graph) -> Box<[Reals; NO_MOVE + 1]> {
    let step = |by: usize| -> Step { graph.steps().get(by).copied().unwrap_or_default() };
    Box::new(array::from_fn(|last| {
        let mut values = [[0; 8]; SLOTS];
        for axis in 0..3 {
            values[WalkVariable::OF_MOVE[axis].slot()] = array::from_fn(|by| step(by)[axis].into());
            values[WalkVariable::OF_LAST_MOVE[axis].slot()] = [step(last)[axis].into(); 8];
        }
        let mut scores = part.eval_quickly(&values);
        array::from_fn(|_| scores.next().flatten().map_or(f64::NAN, Number::real))
    }))
}
