//! Scoring all eight candidates at once.
//!
//! The parts of a formula that depend on the square alone, or on the move and the move before, are
//! looked up in tables. A [`Program`] puts them together. Where that leaves a score in doubt, the
//! criterion itself is asked, so the choices and the faults are always its own.

use std::array;

use knightlab_base::Result;
use knightlab_base::expr::{Number, Program, Reals, Registers, Score, map};
use knightlab_base::stop::Stop;

use super::keys::{Instructions, RankBits};
use super::ranks::rank;
use super::stages::{Formulas, Layout};
use super::tile::{DEGREE_UNIT, degree};
use crate::board::{Graph, Move, Square, Step};
use crate::walk::rule::{
    BuiltIn, Criterion, Formula, SLOTS, SquareVariable, WalkVariable, along_row,
};
use crate::walk::{MoveSet, Moves, Position};

/// For each move, its look-ahead's sum, and then each one's minimum, times [`DEGREE_UNIT`].
pub(super) type Lookaheads = [[u16; 8]; 2];

/// The number that stands for the move before the first.
pub(super) const NO_MOVE: usize = 8;

/// What a kernel can tell of all eight moves, whether or not they can be made.
pub(super) trait Neighbours: Position + Copy {
    /// The targets' places in the tables of the [`Layout`].
    fn places(&self) -> [usize; 8];

    fn cells(&self) -> [u8; 8];

    /// Those of some `moves`, counted one by one.
    #[inline(never)]
    fn lookaheads(self, moves: Moves) -> Lookaheads {
        let [mut sums, mut minima] = Lookaheads::default();
        for by in moves {
            let lookahead = self.lookahead(by);
            sums[by.index()] = lookahead.sum as u16 * u16::from(DEGREE_UNIT);
            minima[by.index()] = lookahead.min as u16 * u16::from(DEGREE_UNIT);
        }
        [sums, minima]
    }
}

/// A criterion that is scored at ties.
pub(super) struct StagedCriterion {
    criterion: Criterion,
    scorer: Option<Scorer>,
}

impl StagedCriterion {
    pub fn new(
        criterion: &Criterion,
        layout: &impl Layout,
        formulas: Formulas,
        stop: &Stop,
    ) -> Result<StagedCriterion> {
        let formula = as_formula(criterion).filter(|_| formulas == Formulas::Tabled);
        let scorer = formula.map(|formula| Scorer::new(&formula, layout, stop)).transpose()?;
        Ok(StagedCriterion { criterion: criterion.clone(), scorer: scorer.flatten() })
    }

    /// How it ranks the moves after each move, if nothing else has a say and none is in doubt.
    pub fn ranks_by_last_move(&self) -> Option<Vec<RankBits>> {
        let Scorer { inputs, program, sign, .. } = self.scorer.as_ref()?;
        let ([Input::OfMoves(table)], true) = (&inputs[..], program.is_its_input()) else {
            return None;
        };
        let ranks = |scores: &Reals| RankBits::of(rank(scores.map(|score| sign * score)));
        table
            .as_flattened()
            .iter()
            .all(|it| !it.is_nan())
            .then(|| table.iter().map(ranks).collect())
    }

    #[inline(never)]
    fn keep_one_by_one(&self, view: impl Position, ties: Moves) -> Result<Moves> {
        self.criterion.keep(&view, ties)
    }
}

/// Like [`narrow`](crate::walk::rule::narrow), for two or more `ties`.
#[inline(always)]
pub(super) fn narrow(
    (cpu, registers): (impl Instructions, &mut Registers),
    criteria: &[StagedCriterion],
    (view, lookaheads): (impl Neighbours, impl Fn(Moves) -> Lookaheads),
    mut ties: Moves,
) -> Result<Moves> {
    for (place, staged) in criteria.iter().enumerate() {
        if place > 0 && !ties.is_tie() {
            break;
        }
        let mut kept = None;
        if let Some(scorer) = &staged.scorer {
            if scorer.lookaheads != [None; 2] {
                scorer.look_ahead(lookaheads(ties), registers);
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
enum Input {
    /// By the target's place.
    OfSquare(Vec<f64>),
    /// By the move before.
    OfMoves(Box<[Reals; NO_MOVE + 1]>),
    Degree,
    Lookahead,
    /// A variable that is the same for every move.
    Shared(WalkVariable),
}

/// A formula with its tables.
pub(super) struct Scorer {
    inputs: Vec<Input>,
    /// The places among the inputs of the two [`Lookaheads`], which are found together.
    lookaheads: [Option<usize>; 2],
    program: Program,
    /// What makes a score a penalty.
    sign: f64,
}

impl Scorer {
    /// Whether a criterion can have one.
    pub fn suits(criterion: &Criterion) -> bool {
        as_formula(criterion).is_some()
    }

    /// A bound on its tables that have an entry for each square.
    pub fn most_tables(criterion: &Criterion) -> usize {
        let coordinates = [SquareVariable::X, SquareVariable::Y, SquareVariable::Z];
        let slots = coordinates.map(|variable| variable as usize);
        as_formula(criterion).map_or(0, |formula| formula.score.mentions(&slots))
    }

    /// `None` if the formula is too long. Its width, height and depth must have been worked out.
    fn new(formula: &Formula, layout: &impl Layout, stop: &Stop) -> Result<Option<Scorer>> {
        let of_moves = WalkVariable::OF_MOVES.map(|three| three.map(WalkVariable::slot));
        let is_of_square =
            |slots: &[usize]| slots.iter().all(|&it| WalkVariable::in_slot(it).is_none());
        let is_of_moves =
            |slots: &[usize]| slots.iter().all(|it| of_moves.as_flattened().contains(it));
        let is_table = |slots: &[usize]| is_of_square(slots) || is_of_moves(slots);
        let Some((parts, program)) = Program::new(&formula.score, is_table) else {
            return Ok(None);
        };
        let input = |part: &Score| {
            Ok(match WalkVariable::in_slot(part.slots()[0]) {
                None => Input::OfSquare(square_table(part, layout, stop)?),
                Some(_) if is_of_moves(part.slots()) => {
                    Input::OfMoves(move_table(part, layout.graph()))
                }
                Some(WalkVariable::Degree) => Input::Degree,
                Some(WalkVariable::LookaheadSum | WalkVariable::LookaheadMin) => Input::Lookahead,
                Some(variable) => {
                    assert!(variable.is_same_for_every_move(), "`{variable}` needs an input");
                    Input::Shared(variable)
                }
            })
        };
        let inputs: Vec<Input> = parts.iter().map(input).collect::<Result<_>>()?;
        let lookaheads = [WalkVariable::LookaheadSum, WalkVariable::LookaheadMin]
            .map(|variable| parts.iter().position(|part| part.slots() == [variable.slot()]));
        let sign = if formula.is_most { -1.0 } else { 1.0 };
        Ok(Some(Scorer { inputs, lookaheads, program, sign }))
    }

    #[inline(always)]
    fn look_ahead(&self, lookaheads: Lookaheads, registers: &mut Registers) {
        for (place, units) in self.lookaheads.into_iter().zip(lookaheads) {
            if let Some(place) = place {
                registers[place] = map(units, |it| f64::from(it / u16::from(DEGREE_UNIT)));
            }
        }
    }

    /// The penalty of each move, or NaN where that is in doubt, once it has looked ahead.
    #[inline(always)]
    fn penalties(&self, view: &impl Neighbours, registers: &mut Registers) -> Reals {
        for (input, register) in self.inputs.iter().zip(&mut *registers) {
            *register = match input {
                Input::OfSquare(table) => map(view.places(), |place| table[place]),
                Input::OfMoves(table) => table[view.last_move().map_or(NO_MOVE, Move::index)],
                Input::Degree => map(view.cells(), |cell| f64::from(degree(cell) as i32)),
                Input::Lookahead => continue,
                Input::Shared(variable) => [shared(*variable, *view); 8],
            };
        }
        map(self.program.run(registers), |score| self.sign * score)
    }
}

#[inline(never)]
fn shared(variable: WalkVariable, view: impl Position) -> f64 {
    variable.value(&view, Move::from_index(0)) as f64
}

fn as_formula(criterion: &Criterion) -> Option<Formula> {
    let variable = match criterion {
        Criterion::Formula(formula) => return Some(formula.clone()),
        Criterion::BuiltIn(BuiltIn::Degree) => WalkVariable::Degree,
        Criterion::BuiltIn(BuiltIn::LookaheadSum) => WalkVariable::LookaheadSum,
        Criterion::BuiltIn(BuiltIn::LookaheadMin) => WalkVariable::LookaheadMin,
        Criterion::BuiltIn(_) | Criterion::Custom(_) => return None,
    };
    Formula::parse(variable.name(), false).ok()
}

fn square_table(part: &Score, layout: &impl Layout, stop: &Stop) -> Result<Vec<f64>> {
    let board = layout.graph().frame();
    let mut table = vec![0.0; layout.place_count()];
    for row in 0..board.height() * board.depth() {
        stop.check()?;
        let first = Square { x: 1, y: row % board.height() + 1, z: row / board.height() + 1 };
        along_row(part, board, first, |square, value| {
            table[layout.place(square)] = value.map_or(f64::NAN, Number::real);
            Ok(())
        })?;
    }
    Ok(table)
}

fn move_table(part: &Score, graph: &Graph) -> Box<[Reals; NO_MOVE + 1]> {
    let step = |by: usize| -> Step { graph.steps().get(by).copied().unwrap_or_default() };
    Box::new(array::from_fn(|last| {
        let [of_move, of_last] = WalkVariable::OF_MOVES;
        let mut values = [[0; 8]; SLOTS];
        for axis in 0..3 {
            values[of_move[axis].slot()] = array::from_fn(|by| step(by)[axis].into());
            values[of_last[axis].slot()] = [step(last)[axis].into(); 8];
        }
        let mut scores = part.eval_quickly(&values);
        array::from_fn(|_| scores.next().flatten().map_or(f64::NAN, Number::real))
    }))
}
