//! A [`Score`] as a list of operations on eight values at once.
//!
//! The caller chooses which parts of the score are the *inputs*, and may look those up in tables.
//! Values are reals with NaN for any that is in doubt, as in [`score`](super::score).

use std::cmp::Ordering::{Equal, Greater, Less};

use super::score::{EXACT_BELOW, map, quick, trusted, zip};
use super::tree::{Ast, Function, Operator, Relation};
use super::{Number, Score};

/// One value for each of eight cases.
pub type Reals = [f64; 8];

/// A program's inputs, and after them the result of each operation.
pub type Registers = [Reals; MOST_REGISTERS];

const MOST_REGISTERS: usize = 64;

/// Its operands are places among the [`Registers`].
enum Operation {
    /// Weighted operands, added from the left as the expression has them.
    Sum(Vec<(f64, usize)>),
    Product(usize, usize),
    Root(usize),
    /// An operand against a number.
    Compare(usize, Relation, f64),
    /// Anything else, whose variables are registers.
    Other(Ast),
}

pub struct Program {
    input_count: usize,
    operations: Vec<Operation>,
    /// What each operation calculates, so that a part that comes twice is calculated once.
    nodes: Vec<Ast>,
}

impl Program {
    /// The inputs and the program, unless they would not fit in the registers. An input is a
    /// variable, or a largest part whose variables' slots are `together`.
    pub fn new(
        score: &Score,
        together: impl Fn(&[usize]) -> bool,
    ) -> Option<(Vec<Score>, Program)> {
        let mut root = score.0.root.clone();
        let mut inputs = Vec::new();
        root.replace(&mut |node| {
            let slots = node.slots();
            let is_input =
                matches!(node, Ast::Variable(_)) || !slots.is_empty() && together(&slots);
            is_input.then(|| {
                let input = score.with_root(node.clone());
                Ast::Variable(inputs.iter().position(|it| *it == input).unwrap_or_else(|| {
                    inputs.push(input);
                    inputs.len() - 1
                }))
            })
        });
        let mut program =
            Program { input_count: inputs.len(), operations: Vec::new(), nodes: Vec::new() };
        (program.compile(&root) < MOST_REGISTERS).then_some((inputs, program))
    }

    /// Whether the score is nothing but its one input.
    pub fn is_its_input(&self) -> bool {
        self.operations.is_empty()
    }

    /// The score's values, once the inputs' are in the first `registers`.
    #[inline(always)]
    pub fn run(&self, registers: &mut Registers) -> Reals {
        let mut latest = registers[0];
        for (place, operation) in (self.input_count..).zip(&self.operations) {
            let read = |place: usize| registers[place % MOST_REGISTERS];
            latest = match operation {
                Operation::Sum(terms) => {
                    // No term or partial sum is further from 0 than `reach`.
                    let mut sum = [0.0; 8];
                    let mut reach = [0.0; 8];
                    for &(weight, place) in terms {
                        let term = map(read(place), |value| weight * value);
                        sum = zip(sum, term, |sum, term| sum + term);
                        reach = zip(reach, term, |reach, term| reach + term.abs());
                    }
                    zip(sum, reach, |sum, reach| if reach < EXACT_BELOW { sum } else { f64::NAN })
                }
                Operation::Product(a, b) => zip(read(*a), read(*b), |a, b| trusted(a * b)),
                Operation::Root(square) => map(read(*square), f64::sqrt),
                Operation::Compare(operand, relation, number) => {
                    let [below, equal, above] =
                        [Less, Equal, Greater].map(|it| f64::from(relation.accepts(it)));
                    map(read(*operand), |value| {
                        let unequal = if value < *number { below } else { above };
                        let truth = if value == *number { equal } else { unequal };
                        if value.is_nan() { value } else { truth }
                    })
                }
                Operation::Other(node) => quick(node, &registers[..]),
            };
            registers[place % MOST_REGISTERS] = latest;
        }
        latest
    }

    /// Adds the operations of a node, and gives the place of its result.
    fn compile(&mut self, node: &Ast) -> usize {
        if let Some(place) = self.nodes.iter().position(|known| known == node) {
            return self.input_count + place;
        }
        let operation = match node {
            Ast::Variable(input) => return *input,
            Ast::Arithmetic(Operator::Plus | Operator::Minus, _) => {
                Operation::Sum(self.terms(node))
            }
            _ if weighted(node).is_some() => Operation::Sum(self.terms(node)),
            Ast::Arithmetic(Operator::Times, pair) => {
                Operation::Product(self.compile(&pair[0]), self.compile(&pair[1]))
            }
            Ast::Arithmetic(Operator::Power, pair)
                if pair[1] == Ast::Number(Number::Integer(2)) =>
            {
                let base = self.compile(&pair[0]);
                Operation::Product(base, base)
            }
            Ast::Call(Function::Sqrt, square) => Operation::Root(self.compile(&square[0])),
            Ast::Compare(operand, rest) => match rest[..] {
                [(relation, Ast::Number(number))] if number.real().abs() < EXACT_BELOW => {
                    Operation::Compare(self.compile(operand), relation, number.real())
                }
                _ => self.other(node),
            },
            // It may not need all its parts.
            Ast::Call(Function::If, _) => Operation::Other(node.clone()),
            _ => self.other(node),
        };
        self.nodes.push(node.clone());
        self.operations.push(operation);
        self.input_count + self.operations.len() - 1
    }

    /// The operation of a node, after those of its parts.
    fn other(&mut self, node: &Ast) -> Operation {
        let mut node = node.clone();
        for part in node.children_mut().into_iter().filter(|part| !part.is_constant()) {
            *part = Ast::Variable(self.compile(part));
        }
        Operation::Other(node)
    }

    fn terms(&mut self, node: &Ast) -> Vec<(f64, usize)> {
        let (mut terms, sign, last) = match node {
            Ast::Arithmetic(Operator::Plus, pair) => (self.terms(&pair[0]), 1.0, &pair[1]),
            Ast::Arithmetic(Operator::Minus, pair) => (self.terms(&pair[0]), -1.0, &pair[1]),
            _ => (Vec::new(), 1.0, node),
        };
        let (weight, operand) = weighted(last).unwrap_or((1.0, last));
        terms.push((sign * weight, self.compile(operand)));
        terms
    }
}

/// The number that a node multiplies something by, and that thing.
fn weighted(node: &Ast) -> Option<(f64, &Ast)> {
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
