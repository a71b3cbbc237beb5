//! Where the inputs of a formula's [program](knightlab_base::expr::Program) come from.
//!
//! A part of the formula that depends on the square alone, on its *offset* from the start, or on
//! the move and the move before, is looked up in a table. A value that floating point cannot vouch
//! for is *in doubt*, and is NaN there. Any other input is a single variable.

use std::array;

use knightlab_base::Result;
use knightlab_base::expr::{Number, Reals, Register, Score, map};
use knightlab_base::stop::Stop;

use super::cell::DEGREE_UNIT;
use super::cpu::keys::{DEGREE_SHIFT, MoveKeys};
use super::cpu::{Instructions, Lookaheads};
use super::scorer::EightMoves;
use super::stages::KernelLayout;
use crate::board::{Graph, Move, Square, Step};
use crate::walk::Position;
use crate::walk::rule::{SLOTS, WalkVariable, along_row, is_of_offset, starting_from};

/// The index that stands for the last move when a walk has made none.
pub(super) const NO_MOVE: usize = 8;

/// No degree or look-ahead among eight moves is above this.
const MOST_OF_COUNT: f64 = 64.0;

/// The values of a part for each last move and each move.
type MovesTable = [Reals; NO_MOVE + 1];

/// The inputs of one program, each with the index of its register.
#[derive(Default)]
pub(super) struct Inputs {
    /// Tables that have an entry for each square.
    of_square: Vec<(usize, Vec<f64>)>,
    /// Tables that have an entry for each offset.
    of_offset: Vec<(usize, Vec<f64>)>,
    of_moves: Vec<(usize, MovesTable)>,
    same_for_all_moves: Vec<(usize, WalkVariable)>,
    degree: Option<usize>,
    lookahead_sum: Option<usize>,
    lookahead_min: Option<usize>,
}

/// What a table has an entry for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Square,
    Offset,
}

/// The entries that the targets of eight moves have in some tables.
#[derive(Clone, Copy)]
pub(crate) struct TargetEntries {
    entries: [usize; 8],
    /// All the entries are below this.
    end: usize,
}

impl TargetEntries {
    #[inline(always)]
    pub fn new(entries: [usize; 8]) -> TargetEntries {
        TargetEntries { entries, end: entries.into_iter().fold(0, usize::max).saturating_add(1) }
    }

    /// # Safety
    /// Every entry must be below `end`.
    #[inline(always)]
    pub unsafe fn below(entries: [usize; 8], end: usize) -> TargetEntries {
        TargetEntries { entries, end }
    }

    /// One check for all eight entries takes half the time of one for each.
    #[inline(always)]
    fn look_up(&self, table: &[f64]) -> Reals {
        assert!(self.end <= table.len());
        // SAFETY: every entry is below `end`.
        map(self.entries, |entry| unsafe { *table.get_unchecked(entry) })
    }
}

/// Puts one walk's values in its set of each register.
pub(super) struct Loader<'a, I> {
    pub cpu: I,
    pub registers: &'a mut [Register],
    pub set: usize,
}

impl<I: Instructions> Loader<'_, I> {
    #[inline(always)]
    fn put(&mut self, register: usize, values: Reals) {
        self.cpu.store(values, &mut self.registers[register].0[self.set]);
    }
}

impl Inputs {
    /// Whether one table can hold a part of a formula.
    pub fn can_look_up(part: &Score, layout: &impl KernelLayout) -> bool {
        is_of_square(part)
            || is_of_moves(part)
            || (layout.offsets().is_some() && is_of_offset(part))
    }

    /// Adds a part that can be looked up, or else is a single variable. Gives a bound on its distance
    /// from 0.
    pub fn add(
        &mut self,
        register: usize,
        part: &Score,
        layout: &impl KernelLayout,
        stop: &Stop,
    ) -> Result<f64> {
        // This passes over NaN.
        let bound = |table: &[f64]| table.iter().map(|value| value.abs()).fold(0.0, f64::max);
        if is_of_moves(part) {
            let table = move_table(part, layout.graph());
            self.of_moves.push((register, table));
            return Ok(bound(table.as_flattened()));
        }
        let (tables, table) = if is_of_square(part) {
            (&mut self.of_square, square_table(part, layout, stop)?)
        } else if let Some(offsets) = layout.offsets().filter(|_| is_of_offset(part)) {
            let of_position = starting_from(part, offsets.graph().frame().centre());
            (&mut self.of_offset, square_table(&of_position, offsets, stop)?)
        } else {
            let variable = WalkVariable::in_slot(part.slots()[0]).expect("it is not of the square");
            return Ok(self.add_variable(register, variable, layout.graph()));
        };
        let bound = bound(&table);
        tables.push((register, table));
        Ok(bound)
    }

    fn add_variable(&mut self, register: usize, variable: WalkVariable, graph: &Graph) -> f64 {
        match variable {
            WalkVariable::Degree => self.degree = Some(register),
            WalkVariable::LookaheadSum => self.lookahead_sum = Some(register),
            WalkVariable::LookaheadMin => self.lookahead_min = Some(register),
            _ => {
                assert!(variable.is_same_for_every_move(), "`{variable}` needs an input");
                self.same_for_all_moves.push((register, variable));
                return graph.index_count() as f64;
            }
        }
        MOST_OF_COUNT
    }

    /// The table of the first part that reads only the move and the last move.
    pub fn first_table_of_moves(&self) -> Option<&MovesTable> {
        self.of_moves.first().map(|(_, table)| table)
    }

    /// What its tables are of, if it reads nothing but the degree and tables of one kind of place.
    pub fn place_beside_degree(&self) -> Option<Place> {
        if self.reads_lookaheads()
            || !self.of_moves.is_empty()
            || !self.same_for_all_moves.is_empty()
        {
            return None;
        }
        match (self.of_square.is_empty(), self.of_offset.is_empty()) {
            (_, true) => Some(Place::Square),
            (true, false) => Some(Place::Offset),
            (false, false) => None,
        }
    }

    /// Loads a set for each degree that a candidate can have, in which all the `targets` have that
    /// degree. The inputs must be just [the degree and a place](Inputs::place_beside_degree).
    pub fn load_each_degree(&self, targets: TargetEntries, registers: &mut [Register]) {
        if let Some(register) = self.degree {
            registers[register].0 = array::from_fn(|degree| [degree as f64; 8]);
        }
        for (register, table) in self.of_square.iter().chain(&self.of_offset) {
            registers[*register].0 = [targets.look_up(table); 8];
        }
    }

    #[inline(always)]
    pub fn reads_lookaheads(&self) -> bool {
        self.lookahead_sum.is_some() || self.lookahead_min.is_some()
    }

    #[inline(always)]
    pub fn load_lookaheads<I: Instructions>(
        &self,
        lookaheads: Lookaheads<I::MoveKeys>,
        loader: &mut Loader<'_, I>,
    ) {
        if let Some(register) = self.lookahead_sum {
            loader.put(register, lookaheads.sums.reals(DEGREE_UNIT.ilog2()));
        }
        if let Some(register) = self.lookahead_min {
            loader.put(register, lookaheads.minima.reals(DEGREE_UNIT.ilog2()));
        }
    }

    /// Loads all but the look-aheads, given a walk and the keys that hold its moves' `degrees`.
    #[inline(always)]
    pub fn load_others<I: Instructions>(
        &self,
        view: impl EightMoves,
        degrees: I::MoveKeys,
        loader: &mut Loader<'_, I>,
    ) {
        if let Some(register) = self.degree {
            loader.put(register, degrees.reals(DEGREE_SHIFT));
        }
        if !self.of_square.is_empty() {
            let targets = view.targets();
            for (register, table) in &self.of_square {
                loader.put(*register, targets.look_up(table));
            }
        }
        if !self.of_offset.is_empty() {
            let offsets = view.offsets();
            for (register, table) in &self.of_offset {
                loader.put(*register, offsets.look_up(table));
            }
        }
        for (register, table) in &self.of_moves {
            loader.put(*register, table[view.last_move().map_or(NO_MOVE, Move::index)]);
        }
        for &(register, variable) in &self.same_for_all_moves {
            loader.put(register, [value_for_all_moves(variable, view); 8]);
        }
    }
}

/// Whether the square alone decides a part.
fn is_of_square(part: &Score) -> bool {
    part.slots().iter().all(|&slot| WalkVariable::in_slot(slot).is_none())
}

/// Whether the move and the last move alone decide a part.
fn is_of_moves(part: &Score) -> bool {
    let is_of_moves = |variable| {
        WalkVariable::OF_MOVE.contains(&variable) || WalkVariable::OF_LAST_MOVE.contains(&variable)
    };
    part.slots().iter().all(|&slot| WalkVariable::in_slot(slot).is_some_and(is_of_moves))
}

/// The value of a variable that is the same for every move.
#[inline(never)]
fn value_for_all_moves(variable: WalkVariable, view: impl Position) -> f64 {
    variable.value(&view, Move::from_index(0)) as f64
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
fn move_table(part: &Score, graph: &Graph) -> MovesTable {
    let step = |by: usize| -> Step { graph.steps().get(by).copied().unwrap_or_default() };
    array::from_fn(|last| {
        let mut values = [[0; 8]; SLOTS];
        for axis in 0..3 {
            values[WalkVariable::OF_MOVE[axis].slot()] = array::from_fn(|by| step(by)[axis].into());
            values[WalkVariable::OF_LAST_MOVE[axis].slot()] = [step(last)[axis].into(); 8];
        }
        let mut scores = part.eval_quickly(&values);
        array::from_fn(|_| scores.next().flatten().map_or(f64::NAN, Number::real))
    })
}
