//! Making a [`Score`] simpler with what is known in advance.
//!
//! The simpler score has exactly the same values and faults, and keeps its spelling, so that a
//! message names what the user wrote.

use super::tree::{Ast, Function, Operator};
use super::{Expr, Number, Score, Value};

/// No variable of a walk is further from 0.
const LARGEST_VARIABLE: f64 = (1u64 << 32) as f64;

impl Score {
    /// The score for when the variables that are `known` have those values.
    pub fn given(&self, known: impl Fn(usize) -> Option<i64>) -> Score {
        self.replacing(|node| match node {
            Ast::Variable(slot) => known(*slot).map(|value| Ast::Number(Number::Integer(value))),
            _ => None,
        })
    }

    /// Its largest parts that are true or false, and read no variables but those in `slots`.
    pub fn conditions(&self, slots: &[usize]) -> Vec<Score> {
        let mut found = Vec::new();
        self.0.root.clone().replace(&mut |node| {
            let fits = node.is_condition(false) && node.slots().iter().all(|it| slots.contains(it));
            found.extend(fits.then(|| self.with_root(node.clone())));
            fits.then_some(Ast::Truth(true))
        });
        found
    }

    /// The score for when each of some [`Score::conditions`] is true, or is false.
    pub fn assuming(&self, conditions: &[Score], truths: &[bool]) -> Score {
        self.replacing(|node| {
            let place = conditions.iter().position(|condition| condition.0.root == *node)?;
            Some(Ast::Truth(truths[place]))
        })
    }

    /// Whether it has one value, and cannot fail.
    pub fn is_constant(&self) -> bool {
        self.0.root.is_constant()
    }

    pub(super) fn with_root(&self, root: Ast) -> Score {
        Score(Expr { slots: root.slots(), root, spelling: self.0.spelling.clone() })
    }

    fn replacing(&self, mut replacement: impl FnMut(&Ast) -> Option<Ast>) -> Score {
        let mut root = self.0.root.clone();
        root.replace(&mut replacement);
        fold(&mut root);
        self.with_root(root)
    }
}

/// Works out whatever the variables make no difference to.
fn fold(node: &mut Ast) {
    node.children_mut().into_iter().for_each(fold);
    let is_zero = |node: &Ast| node.is_constant() && magnitude(node) == 0.0;
    let is_fixed = node.children_mut().iter().all(|child| child.is_constant());
    let simpler = match &*node {
        Ast::Variable(_) => None,
        _ if is_fixed => value(node),
        Ast::Call(Function::If, parts) => match parts[0] {
            Ast::Truth(truth) => Some(parts[if truth { 1 } else { 2 }].clone()),
            _ => None,
        },
        Ast::Logic(connective, pair) => match pair[0] {
            Ast::Truth(truth) => Some(pair[usize::from(truth != connective.decisive())].clone()),
            _ => None,
        },
        Ast::Arithmetic(Operator::Times, pair)
            if pair.iter().any(is_zero) && magnitude(node).is_finite() =>
        {
            value(node)
        }
        _ => None,
    };
    if let Some(simpler) = simpler {
        *node = simpler;
    }
}

/// The value of a node that its variables make no difference to, unless it has none.
fn value(node: &Ast) -> Option<Ast> {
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
    if bound < (1u64 << 62) as f64 { bound } else { f64::INFINITY }
}
