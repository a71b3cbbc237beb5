//! A [`Score`] compiled to a list of operations, each of which works on eight cases at once.
//!
//! The caller chooses which parts of the score are the program's *inputs*, and may look their
//! values up in tables. Values are floating-point numbers, with NaN for any that is in doubt.
//!
//! A *case* is one set of values of the variables. A value is *in doubt* if it may have been
//! rounded or has met a fault, and must then be evaluated exactly.

use std::cmp::Ordering::{Equal, Greater, Less};

use super::quick::{EXACT_BELOW, eval_in_floats, map, nan_if_large, zip};
use crate::expr::syntax::tree::{Ast, Function, Operator, Relation};
use crate::expr::{Number, Score};

/// One value for each of eight cases.
pub type Reals = [f64; 8];

/// A program's inputs, and after them the result of each operation.
pub type Registers = [Reals; MOST_REGISTERS];

/// Indices of registers are taken modulo this power of two, which shows the compiler that they need
/// no bounds check.
const MOST_REGISTERS: usize = 64;

/// One step of a program. Its operands are indices into the [`Registers`].
enum Operation {
    /// Operands with their weights, added from the left as the expression has them.
    Sum(Vec<(f64, usize)>),
    Product(usize, usize),
    SquareRoot(usize),
    /// 1 if the operand is in this relation to the number, and otherwise 0.
    Compare {
        operand: usize,
        relation: Relation,
        number: f64,
    },
    /// Any other node, whose variables are registers.
    Other(Ast),
}

/// The operations that give a score from its inputs. Each writes to the next free register.
pub struct Program {
    input_count: usize,
    operations: Vec<Operation>,
    /// What each operation calculates, so that a part that comes twice is calculated once.
    nodes: Vec<Ast>,
}

impl Program {
    /// The inputs and the program, or `None` if they would not fit in the registers.
    ///
    /// `can_look_up_together` says whether the variables in some slots can be looked up together.
    /// An input is a largest part of the score whose variables can, or else a single variable.
    pub fn new(
        score: &Score,
        can_look_up_together: impl Fn(&[usize]) -> bool,
    ) -> Option<(Vec<Score>, Program)> {
        let mut root = score.expr.root.clone();
        let mut inputs = Vec::new();
        root.replace(&mut |node| {
            let slots = node.slots();
            let is_input = matches!(node, Ast::Variable(_))
                || (!slots.is_empty() && can_look_up_together(&slots));
            if !is_input {
                return None;
            }
            let input = score.with_root(node.clone());
            let known = inputs.iter().position(|known| *known == input);
            let input_index = known.unwrap_or(inputs.len());
            if known.is_none() {
                inputs.push(input);
            }
            Some(Ast::Variable(input_index))
        });
        let mut program =
            Program { input_count: inputs.len(), operations: Vec::new(), nodes: Vec::new() };
        let last_register = program.compile(&root);
        (last_register < MOST_REGISTERS).then_some((inputs, program))
    }

    /// Whether the score is nothing but its one input.
    #[inline]
    pub fn is_its_input(&self) -> bool {
        self.operations.is_empty()
    }

    /// The score's values, once the inputs' are in the first `registers`.
    #[inline(always)]
    pub fn run(&self, registers: &mut Registers) -> Reals {
        let mut latest = registers[0];
        for (register, operation) in (self.input_count..).zip(&self.operations) {
            let read = |register: usize| registers[register % MOST_REGISTERS];
            latest = match operation {
                Operation::Sum(terms) => {
                    // No term or partial sum is further from 0 than `magnitude`.
                    let mut sum = [0.0; 8];
                    let mut magnitude = [0.0; 8];
                    for &(weight, register) in terms {
                        let term = map(read(register), |value| weight * value);
                        sum = zip(sum, term, |sum, term| sum + term);
                        magnitude = zip(magnitude, term, |magnitude, term| magnitude + term.abs());
                    }
                    zip(sum, magnitude, |sum, size| if size < EXACT_BELOW { sum } else { f64::NAN })
                }
                Operation::Product(a, b) => zip(read(*a), read(*b), |a, b| nan_if_large(a * b)),
                Operation::SquareRoot(square) => map(read(*square), f64::sqrt),
                Operation::Compare { operand, relation, number } => {
                    let below = f64::from(relation.accepts(Less));
                    let equal = f64::from(relation.accepts(Equal));
                    let above = f64::from(relation.accepts(Greater));
                    map(read(*operand), |value| {
                        let unequal = if value < *number { below } else { above };
                        let truth = if value == *number { equal } else { unequal };
                        if value.is_nan() { value } else { truth }
                    })
                }
                Operation::Other(node) => eval_in_floats(node, &registers[..]),
            };
            registers[register % MOST_REGISTERS] = latest;
        }
        latest
    }

    /// Adds the operations of a node, and gives the register of its result.
    fn compile(&mut self, node: &Ast) -> usize {
        if let Some(index) = self.nodes.iter().position(|known| known == node) {
            return self.input_count + index;
        }
        let operation = match node {
            Ast::Variable(input) => return *input,
            Ast::Arithmetic(Operator::Plus | Operator::Minus, _) => {
                Operation::Sum(self.compile_terms(node))
            }
            _ if as_weighted(node).is_some() => Operation::Sum(self.compile_terms(node)),
            Ast::Arithmetic(Operator::Times, pair) => {
                Operation::Product(self.compile(&pair[0]), self.compile(&pair[1]))
            }
            Ast::Arithmetic(Operator::Power, pair)
                if pair[1] == Ast::Number(Number::Integer(2)) =>
            {
                let base = self.compile(&pair[0]);
                Operation::Product(base, base)
            }
            Ast::Call(Function::Sqrt, square) => Operation::SquareRoot(self.compile(&square[0])),
            Ast::Compare(operand, rest) => match rest[..] {
                [(relation, Ast::Number(number))] if number.real().abs() < EXACT_BELOW => {
                    Operation::Compare {
                        operand: self.compile(operand),
                        relation,
                        number: number.real(),
                    }
                }
                _ => self.compile_other(node),
            },
            // The parts of an `if` are not compiled separately, since a branch may not be needed.
            Ast::Call(Function::If, _) => Operation::Other(node.clone()),
            _ => self.compile_other(node),
        };
        self.nodes.push(node.clone());
        self.operations.push(operation);
        self.input_count + self.operations.len() - 1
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
        Operation::Other(node)
    }

    /// Compiles the terms of a sum, and gives the weight and the register of each, from the left.
    fn compile_terms(&mut self, node: &Ast) -> Vec<(f64, usize)> {
        let Ast::Arithmetic(operator @ (Operator::Plus | Operator::Minus), pair) = node else {
            return vec![self.compile_term(node)];
        };
        let mut terms = self.compile_terms(&pair[0]);
        let (weight, register) = self.compile_term(&pair[1]);
        let sign = if *operator == Operator::Minus { -1.0 } else { 1.0 };
        terms.push((sign * weight, register));
        terms
    }

    /// Compiles one term of a sum, and gives its weight and its register.
    fn compile_term(&mut self, node: &Ast) -> (f64, usize) {
        let (weight, operand) = as_weighted(node).unwrap_or((1.0, node));
        (weight, self.compile(operand))
    }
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
