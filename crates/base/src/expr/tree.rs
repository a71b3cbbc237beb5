//! The shape of a parsed expression, and the spellings of its operators and functions.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::iter::once;
use std::ops::RangeInclusive;

use super::Number;
use crate::named_enum;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Ast {
    Number(Number),
    Variable(usize),
    Truth(bool),
    /// A numeral whose digits a [`Number`] would not keep.
    Huge(Box<str>),
    Text(Box<str>),
    Negate(Box<Ast>),
    Arithmetic(Operator, Box<[Ast; 2]>),
    /// `a < b <= c`.
    Compare(Box<Ast>, Vec<(Relation, Ast)>),
    In(Box<Ast>, Vec<Ast>),
    Not(Box<Ast>),
    Logic(Connective, Box<[Ast; 2]>),
    Call(Function, Vec<Ast>),
}

impl Ast {
    /// Calls `visitor` on this node and all below it.
    pub fn visit(&self, visitor: &mut impl FnMut(&Ast)) {
        visitor(self);
        match self {
            Ast::Number(_) | Ast::Variable(_) | Ast::Truth(_) => {}
            Ast::Huge(_) | Ast::Text(_) => {}
            Ast::Negate(inner) | Ast::Not(inner) => inner.visit(visitor),
            Ast::Arithmetic(_, pair) | Ast::Logic(_, pair) => {
                for node in pair.iter() {
                    node.visit(visitor);
                }
            }
            Ast::Compare(first, rest) => {
                first.visit(visitor);
                for (_, node) in rest {
                    node.visit(visitor);
                }
            }
            Ast::In(first, rest) => {
                first.visit(visitor);
                for node in rest {
                    node.visit(visitor);
                }
            }
            Ast::Call(_, arguments) => arguments.iter().for_each(|node| node.visit(visitor)),
        }
    }

    pub fn children_mut(&mut self) -> Vec<&mut Ast> {
        match self {
            Ast::Number(_) | Ast::Variable(_) | Ast::Truth(_) => Vec::new(),
            Ast::Huge(_) | Ast::Text(_) => Vec::new(),
            Ast::Negate(inner) | Ast::Not(inner) => vec![inner],
            Ast::Arithmetic(_, pair) | Ast::Logic(_, pair) => pair.iter_mut().collect(),
            Ast::Compare(first, rest) => {
                once(&mut **first).chain(rest.iter_mut().map(|(_, node)| node)).collect()
            }
            Ast::In(first, rest) => once(&mut **first).chain(rest).collect(),
            Ast::Call(_, arguments) => arguments.iter_mut().collect(),
        }
    }

    /// Replaces each of the largest nodes that have a `replacement`.
    pub fn replace(&mut self, replacement: &mut impl FnMut(&Ast) -> Option<Ast>) {
        match replacement(self) {
            Some(new) => *self = new,
            None => self.children_mut().into_iter().for_each(|child| child.replace(replacement)),
        }
    }

    /// The variables that it reads, ascending.
    pub fn slots(&self) -> Vec<usize> {
        let mut slots = BTreeSet::new();
        self.visit(&mut |node| {
            if let Ast::Variable(slot) = node {
                slots.insert(*slot);
            }
        });
        slots.into_iter().collect()
    }

    pub fn is_constant(&self) -> bool {
        matches!(self, Ast::Number(_) | Ast::Truth(_))
    }

    /// Whether its value is true or false, supposing that this is so of `variables`.
    pub fn is_condition(&self, variables: bool) -> bool {
        match self {
            Ast::Variable(_) => variables,
            Ast::Truth(_) | Ast::Compare(..) | Ast::In(..) => true,
            Ast::Not(_) | Ast::Logic(..) | Ast::Call(Function::Missing, _) => true,
            Ast::Call(Function::If, parts) => parts[1..].iter().all(|n| n.is_condition(variables)),
            _ => false,
        }
    }

    /// The operands that must be true or false.
    pub fn conditions(&self) -> &[Ast] {
        match self {
            Ast::Not(inner) => std::slice::from_ref(inner),
            Ast::Logic(_, pair) => &pair[..],
            Ast::Call(Function::If, parts) => &parts[..1],
            _ => &[],
        }
    }
}

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Sign,
    Power,
    Atom,
}

named_enum! {
    pub(super) enum Operator {
        Plus = "+",
        Minus = "-",
        Times = "*",
        Over = "/",
        Modulo = "%",
        Power = "^",
    }
}

impl Operator {
    /// Its own level, and the loosest that its left and right operands have without brackets.
    pub fn levels(self) -> [Level; 3] {
        match self {
            Operator::Plus | Operator::Minus => [Level::Sum, Level::Sum, Level::Product],
            Operator::Power => [Level::Power, Level::Atom, Level::Sign],
            _ => [Level::Product, Level::Product, Level::Sign],
        }
    }
}

named_enum! {
    pub(super) enum Connective {
        And = "and",
        Or = "or",
    }
}

impl Connective {
    /// Like [`Operator::levels`].
    pub fn levels(self) -> [Level; 3] {
        match self {
            Connective::And => [Level::And, Level::And, Level::Not],
            Connective::Or => [Level::Or, Level::Or, Level::And],
        }
    }

    /// The value of one operand that settles the whole.
    pub fn decisive(self) -> bool {
        self == Connective::Or
    }
}

named_enum! {
    pub(super) enum Relation {
        Equal = "==",
        Unequal = "!=",
        Less = "<",
        AtMost = "<=",
        Greater = ">",
        AtLeast = ">=",
    }
}

impl Relation {
    pub fn accepts(self, order: Ordering) -> bool {
        match self {
            Relation::Equal => order.is_eq(),
            Relation::Unequal => order.is_ne(),
            Relation::Less => order.is_lt(),
            Relation::AtMost => order.is_le(),
            Relation::Greater => order.is_gt(),
            Relation::AtLeast => order.is_ge(),
        }
    }
}

named_enum! {
    pub(super) enum Function {
        Abs = "abs",
        Min = "min",
        Max = "max",
        Floor = "floor",
        Ceil = "ceil",
        Round = "round",
        Sqrt = "sqrt",
        Exp = "exp",
        Log = "log",
        Log10 = "log10",
        Sin = "sin",
        Cos = "cos",
        Atan2 = "atan2",
        Hypot = "hypot",
        If = "if",
        Missing = "missing",
    }
}

impl Function {
    /// How many arguments it takes, and an example of them.
    pub fn arguments(self) -> (RangeInclusive<usize>, &'static str) {
        match self {
            Function::Min | Function::Max => (2..=usize::MAX, "a, b"),
            Function::Hypot => (2..=3, "a, b"),
            Function::Atan2 => (2..=2, "y, x"),
            Function::If => (3..=3, "a > 0, b, c"),
            _ => (1..=1, "a"),
        }
    }
}

named_enum! {
    /// A function of all the rows.
    pub(super) enum Reducer {
        Sum = "sum",
        Count = "count",
        Min = "min",
        Max = "max",
        Mean = "mean",
    }
}

/// `sum(argument where filter)`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Aggregate {
    pub total: Reducer,
    pub argument: Ast,
    pub filter: Option<Ast>,
}

/// What `word` stands for in the `NAMED` list of one of these enums.
pub(super) fn named<T: Copy>(all: &[(&str, T)], word: &str) -> Option<T> {
    all.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|&(_, item)| item)
}
