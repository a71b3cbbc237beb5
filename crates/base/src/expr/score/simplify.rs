//! Making a [`Score`] simpler with what is known in advance.
//!
//! The simpler score has exactly the same values and faults, and keeps its spelling, so that a
//! message names what the user wrote.

use crate::expr::syntax::tree::{Ast, Function, Operator};
use crate::expr::{Expr, Number, Score, Value};

/// No variable of a score that is simplified may be further from 0 than this.
const LARGEST_VARIABLE: f64 = (1u64 << 32) as f64;

/// Sums and products below this size surely do not overflow 64 bits.
const SAFE_MAGNITUDE: f64 = (1u64 << 62) as f64;

impl Score {
    /// The score for when the variables that are `known` have those values.
    pub fn given(&self, known: impl Fn(usize) -> Option<i64>) -> Score {
        self.replacing(|node| match node {
            Ast::Variable(slot) => known(*slot).map(|value| Ast::Number(Number::Integer(value))),
            _ => None,
        })
    }

    /// The score's largest parts that are true or false, and read no variables but those in
    /// `slots`.
    pub fn conditions(&self, slots: &[usize]) -> Vec<Score> {
        let mut conditions = Vec::new();
        self.expr.root.clone().replace(&mut |node| {
            if !node.is_condition() || !node.slots().iter().all(|slot| slots.contains(slot)) {
                return None;
            }
            conditions.push(self.with_root(node.clone()));
            // Replacing the node, in this copy, ends the search below it.
            Some(Ast::Truth(true))
        });
        conditions
    }

    /// The score for when each of some [`Score::conditions`] has the truth at the same index in
    /// `truths`.
    pub fn assuming(&self, conditions: &[Score], truths: &[bool]) -> Score {
        self.replacing(|node| {
            let index = conditions.iter().position(|condition| condition.expr.root == *node)?;
            Some(Ast::Truth(truths[index]))
        })
    }

    /// Whether it has one value, and cannot fail.
    pub fn is_constant(&self) -> bool {
        self.expr.root.is_constant()
    }

    /// A score with another tree and the same spelling.
    pub(crate) fn with_root(&self, root: Ast) -> Score {
        Score { expr: Expr { slots: root.slots(), root, spelling: self.expr.spelling.clone() } }
    }

    /// Replaces some nodes, and then works out whatever has become constant.
    fn replacing(&self, mut replacement: impl FnMut(&Ast) -> Option<Ast>) -> Score {
        let mut root = self.expr.root.clone();
        root.replace(&mut replacement);
        fold_constants(&mut root);
        self.with_root(root)
    }
}

/// Works out whatever the variables make no difference to.
fn fold_constants(node: &mut Ast) {
    for child in node.children_mut() {
        fold_constants(child);
    }
    let is_zero = |node: &Ast| node.is_constant() && magnitude(node) == 0.0;
    let has_constant_operands = node.children_mut().iter().all(|child| child.is_constant());
    let simpler = match &*node {
        Ast::Variable(_) => None,
        _ if has_constant_operands => constant_value(node),
        Ast::Call(Function::If, parts) => match parts[0] {
            Ast::Truth(true) => Some(parts[1].clone()),
            Ast::Truth(false) => Some(parts[2].clone()),
            _ => None,
        },
        Ast::Logic(connective, pair) => match pair[0] {
            Ast::Truth(truth) if truth == connective.decisive() => Some(Ast::Truth(truth)),
            Ast::Truth(_) => Some(pair[1].clone()),
            _ => None,
        },
        // A product with 0 is constant only if its other factor cannot fail.
        Ast::Arithmetic(Operator::Times, pair)
            if pair.iter().any(is_zero) && magnitude(node).is_finite() =>
        {
            constant_value(node)
        }
        _ => None,
    };
    if let Some(simpler) = simpler {
        *node = simpler;
    }
}

/// The value of a node that its variables make no difference to, or `None` if evaluating it is a
/// fault.
fn constant_value(node: &Ast) -> Option<Ast> {
    match node.eval(&|_| Value::Number(Number::Integer(0))) {
        Ok(Value::Number(number)) => Some(Ast::Number(number)),
        Ok(Value::Truth(truth)) => Some(Ast::Truth(truth)),
        _ => None,
    }
}

/// A bound on a node's distance from 0. It is not finite if the node might have no value.
fn magnitude(node: &Ast) -> f64 {
    let bound = match node {
        Ast::Number(number) => number.real().abs(),
        Ast::Truth(truth) => f64::from(*truth),
        Ast::Variable(_) => LARGEST_VARIABLE,
        Ast::Negate(inner) => magnitude(inner),
        Ast::Arithmetic(Operator::Plus | Operator::Minus, pair) => pair.iter().map(magnitude).sum(),
        Ast::Arithmetic(Operator::Times, pair) => pair.iter().map(magnitude).product(),
        _ => f64::INFINITY,
    };
    if bound < SAFE_MAGNITUDE { bound } else { f64::INFINITY }
}
