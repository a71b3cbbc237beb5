//! A [`Score`] compiled to a list of operations, each of which works on many cases at once.
//!
//! The caller chooses which parts of the score are the program's *inputs*, and may look their
//! values up in tables. Values are floating-point numbers, with NaN for any that is in doubt.
//!
//! A *case* is one set of values of the variables. A value is *in doubt* if it may have been
//! rounded or has met a fault, and must then be evaluated exactly.

use std::cmp::Ordering::{Equal, Greater, Less};

use super::quick::{EXACT_BELOW, eval_in_floats, nan_if_large};
use crate::expr::syntax::tree::{Ast, Function, Operator, Relation};
use crate::expr::{Number, Score};

/// One value for each of eight cases, which are a *set*.
pub type Reals = [f64; 8];

/// An input of a program, or the result of an operation, for up to eight sets of cases. It is
/// aligned so that no vector lies across two lines of the cache.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Register(pub [Reals; 8]);

/// An operation works on this many cases or on twice as many. A loop over just the sets that are
/// wanted would end at a point that the processor could not predict.
const HALF: usize = 32;

/// The registers of a longer program would crowd the cache.
const MOST_REGISTERS: usize = 256;

/// One step of a program. Its operands are the indices of earlier registers.
enum Operation {
    Constant(f64),
    Weighted(f64, usize),
    /// The first operand, plus the second times a weight.
    AddWeighted(usize, f64, usize),
    Product(usize, usize),
    Quotient(usize, usize),
    SquareRoot(usize),
    Magnitude(usize),
    /// 1 if the operand is in this relation to the number, and otherwise 0.
    Compare(usize, Relation, f64),
    /// Any other node, and the register of each of its variables.
    Other(Ast, Vec<usize>),
}

/// The operations that give a score from its inputs. Each writes to the next free register.
pub struct Program {
    input_count: usize,
    operations: Vec<Operation>,
    /// What each operation calculates, so that a part that comes twice is calculated once.
    nodes: Vec<Ast>,
    /// The register of the score itself.
    result: usize,
    /// Whether some value may be so large that it is in doubt.
    may_be_large: bool,
}

impl Program {
    /// The inputs and the program, or `None` if that would be too long.
    ///
    /// An input is a largest part of the score that `can_look_up` accepts, or else a single
    /// variable.
    pub fn new(
        score: &Score,
        can_look_up: impl Fn(&Score) -> bool,
    ) -> Option<(Vec<Score>, Program)> {
        let mut root = score.expr.root.clone();
        let mut inputs = Vec::new();
        root.replace(&mut |node| {
            let input = score.with_root(node.clone());
            let is_input = matches!(node, Ast::Variable(_))
                || (!input.slots().is_empty() && can_look_up(&input));
            if !is_input {
                return None;
            }
            let known = inputs.iter().position(|known| *known == input);
            let input_index = known.unwrap_or(inputs.len());
            if known.is_none() {
                inputs.push(input);
            }
            Some(Ast::Variable(input_index))
        });
        let mut program = Program {
            input_count: inputs.len(),
            operations: Vec::new(),
            nodes: Vec::new(),
            result: 0,
            may_be_large: true,
        };
        program.result = program.compile(&root);
        (program.register_count() <= MOST_REGISTERS).then_some((inputs, program))
    }

    pub fn register_count(&self) -> usize {
        self.input_count + self.operations.len()
    }

    /// Whether the score is nothing but its one input.
    pub fn is_its_input(&self) -> bool {
        self.operations.is_empty()
    }

    /// Promises that no input that is a number will be further from 0 than its one of the `bounds`.
    /// If no sum or product can then be large, the program stops looking for such.
    pub fn bound_inputs(&mut self, mut bounds: Vec<f64>) {
        assert_eq!(bounds.len(), self.input_count);
        self.may_be_large = false;
        for operation in &self.operations {
            let bound = match *operation {
                Operation::Constant(number) => number.abs(),
                Operation::Weighted(weight, a) => weight.abs() * bounds[a],
                Operation::AddWeighted(a, weight, b) => bounds[a] + weight.abs() * bounds[b],
                Operation::Product(a, b) => bounds[a] * bounds[b],
                Operation::SquareRoot(a) => bounds[a].sqrt(),
                Operation::Magnitude(a) => bounds[a],
                Operation::Compare(..) => 1.0,
                // These always look for large values, and so give none.
                Operation::Quotient(..) | Operation::Other(..) => EXACT_BELOW - 1.0,
            };
            self.may_be_large |= bound.is_nan() || bound >= EXACT_BELOW;
            bounds.push(bound);
        }
    }

    /// The score in so many `sets` of cases, whose inputs are in the first `registers`. There must
    /// be [enough](Program::register_count) of those.
    #[inline(always)]
    pub fn run<'r>(&self, registers: &'r mut [Register], sets: usize) -> &'r [Reals] {
        if self.may_be_large {
            self.run_with(registers, sets, nan_if_large);
        } else {
            self.run_with(registers, sets, |value| value);
        }
        &registers[self.result].0[..sets]
    }

    /// `check` turns a value that may have been rounded into NaN.
    #[inline(always)]
    fn run_with(&self, registers: &mut [Register], sets: usize, check: impl Fn(f64) -> f64) {
        for (index, operation) in (self.input_count..).zip(&self.operations) {
            let (earlier, later) = registers.split_at_mut(index);
            let mut step = Step { earlier, result: &mut later[0], sets };
            match *operation {
                Operation::Constant(number) => step.result.0 = [[number; 8]; 8],
                Operation::Weighted(weight, a) => step.combine(a, a, |a, _| check(weight * a)),
                Operation::AddWeighted(a, weight, b) => {
                    step.combine(a, b, |a, b| check(a + check(weight * b)))
                }
                Operation::Product(a, b) => step.combine(a, b, |a, b| check(a * b)),
                Operation::Quotient(a, b) => step.combine(a, b, |a, b| nan_if_large(a / b)),
                Operation::SquareRoot(a) => step.combine(a, a, |a, _| a.sqrt()),
                Operation::Magnitude(a) => step.combine(a, a, |a, _| a.abs()),
                Operation::Compare(a, relation, number) => {
                    let below = f64::from(relation.accepts(Less));
                    let equal = f64::from(relation.accepts(Equal));
                    let above = f64::from(relation.accepts(Greater));
                    // NaN is in no relation to the number, and so is kept.
                    step.combine(a, a, |value, _| {
                        let truth = if value < number { below } else { value };
                        let truth = if value > number { above } else { truth };
                        if value == number { equal } else { truth }
                    })
                }
                Operation::Other(ref node, ref variables) => step.evaluate(node, variables),
            }
        }
    }

    /// Adds the operations of a node, and gives the register of its result.
    fn compile(&mut self, node: &Ast) -> usize {
        if let Some(index) = self.nodes.iter().position(|known| known == node) {
            return self.input_count + index;
        }
        let operation = match node {
            Ast::Variable(input) => return *input,
            Ast::Number(number) => Operation::Constant(nan_if_large(number.real())),
            Ast::Arithmetic(operator @ (Operator::Plus | Operator::Minus), pair) => {
                let first = self.compile(&pair[0]);
                // The phases of a rule leave many a `+ 0` behind.
                if matches!(pair[1], Ast::Number(number) if number.real() == 0.0) {
                    return first;
                }
                let sign = if *operator == Operator::Minus { -1.0 } else { 1.0 };
                let (weight, second) = as_weighted(&pair[1]).unwrap_or((1.0, &pair[1]));
                Operation::AddWeighted(first, sign * weight, self.compile(second))
            }
            _ => match as_weighted(node) {
                Some((weight, operand)) => Operation::Weighted(weight, self.compile(operand)),
                None => self.compile_unweighted(node),
            },
        };
        self.nodes.push(node.clone());
        self.operations.push(operation);
        self.register_count() - 1
    }

    /// Compiles the parts of a node that is no weighted sum, and gives the operation that joins them.
    fn compile_unweighted(&mut self, node: &Ast) -> Operation {
        match node {
            Ast::Arithmetic(Operator::Times, pair) => {
                Operation::Product(self.compile(&pair[0]), self.compile(&pair[1]))
            }
            Ast::Arithmetic(Operator::Over, pair) => {
                Operation::Quotient(self.compile(&pair[0]), self.compile(&pair[1]))
            }
            Ast::Arithmetic(Operator::Power, pair)
                if pair[1] == Ast::Number(Number::Integer(2)) =>
            {
                let base = self.compile(&pair[0]);
                Operation::Product(base, base)
            }
            Ast::Call(Function::Sqrt, square) => Operation::SquareRoot(self.compile(&square[0])),
            Ast::Call(Function::Abs, signed) => Operation::Magnitude(self.compile(&signed[0])),
            Ast::Compare(operand, rest) => match rest[..] {
                [(relation, Ast::Number(number))] if number.real().abs() < EXACT_BELOW => {
                    Operation::Compare(self.compile(operand), relation, number.real())
                }
                _ => self.compile_other(node),
            },
            // The parts of an `if` are not compiled separately, since a branch may not be needed.
            Ast::Call(Function::If, _) => other(node.clone()),
            _ => self.compile_other(node),
        }
    }

    /// Compiles the parts of a node that has no operation of its own, and gives the operation that
    /// evaluates the node from their registers.
    fn compile_other(&mut self, node: &Ast) -> Operation {
        let mut node = node.clone();
        for part in node.children_mut() {
            if !part.is_constant() {
                *part = Ast::Variable(self.compile(part));
            }
        }
        other(node)
    }
}

/// The operation that evaluates a node whose variables are registers.
fn other(mut node: Ast) -> Operation {
    let registers = node.slots();
    node.replace(&mut |node| match node {
        Ast::Variable(register) => registers.binary_search(register).ok().map(Ast::Variable),
        _ => None,
    });
    Operation::Other(node, registers)
}

/// What one operation reads and writes.
struct Step<'a> {
    earlier: &'a [Register],
    result: &'a mut Register,
    sets: usize,
}

impl Step<'_> {
    /// Combines two earlier registers, case by case.
    #[inline(always)]
    fn combine(&mut self, a: usize, b: usize, combine: impl Fn(f64, f64) -> f64) {
        let a = self.earlier[a].0.as_flattened();
        let b = self.earlier[b].0.as_flattened();
        let result = self.result.0.as_flattened_mut();
        for half in 0..2 {
            // Reading all before writing any shows the compiler that it may use vectors.
            let mut values = [0.0; HALF];
            for (case, value) in (half * HALF..).zip(&mut values) {
                *value = combine(a[case], b[case]);
            }
            result[half * HALF..][..HALF].copy_from_slice(&values);
            if self.sets * 8 <= HALF {
                break;
            }
        }
    }

    /// Evaluates a node, whose variables are these registers.
    #[inline(never)]
    fn evaluate(&mut self, node: &Ast, registers: &[usize]) {
        const FEW: usize = 8;
        let mut few = [[0.0; 8]; FEW];
        let mut many = Vec::new();
        let variables = if registers.len() <= FEW {
            &mut few[..]
        } else {
            many.resize(registers.len(), [0.0; 8]);
            &mut many[..]
        };
        for set in 0..self.sets {
            for (variable, &register) in variables.iter_mut().zip(registers) {
                *variable = self.earlier[register].0[set];
            }
            self.result.0[set] = evaluate_set(node, variables);
        }
    }
}

/// A node's values in one set of cases. If it were inlined in a loop, the compiler would test the
/// fields of every kind of node in advance, which valgrind reports as a use of undefined bytes.
#[inline(never)]
fn evaluate_set(node: &Ast, variables: &[Reals]) -> Reals {
    eval_in_floats(node, variables)
}

/// The constant factor and the other operand of a node such as `2*x` or `-x`.
fn as_weighted(node: &Ast) -> Option<(f64, &Ast)> {
    match node {
        Ast::Negate(inner) => Some((-1.0, inner)),
        Ast::Arithmetic(Operator::Times, pair) => match &**pair {
            [Ast::Number(weight), other] | [other, Ast::Number(weight)] => {
                Some((weight.real(), other))
            }
            _ => None,
        },
        _ => None,
    }
}
