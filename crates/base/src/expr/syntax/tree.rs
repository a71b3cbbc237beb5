//! The shape of a parsed expression, and the spellings of its operators and functions.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::iter::once;
use std::ops::RangeInclusive;

use crate::expr::Number;
use crate::named_enum;

/// A node of an expression's syntax tree.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ast {
    Number(Number),
    /// The variable in this slot, which is its index among the expression's names.
    Variable(usize),
    Truth(bool),
    /// A numeral whose digits a [`Number`] would not keep.
    Huge(Box<str>),
    Text(Box<str>),
    Negate(Box<Ast>),
    Arithmetic(Operator, Box<[Ast; 2]>),
    /// A chain such as `a < b <= c`: its first operand, and each later one with its relation.
    Compare(Box<Ast>, Vec<(Relation, Ast)>),
    /// `a in (b, c)`.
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
                for node in &**pair {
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
            Ast::Call(_, arguments) => {
                for node in arguments {
                    node.visit(visitor);
                }
            }
        }
    }

    /// The nodes directly below this one.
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

    /// Replaces each node for which `replacement` gives another, and does not look below such a
    /// node.
    pub fn replace(&mut self, replacement: &mut impl FnMut(&Ast) -> Option<Ast>) {
        if let Some(new_node) = replacement(self) {
            *self = new_node;
            return;
        }
        for child in self.children_mut() {
            child.replace(replacement);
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

    /// Whether it is a plain number or truth.
    pub fn is_constant(&self) -> bool {
        matches!(self, Ast::Number(_) | Ast::Truth(_))
    }

    /// Whether the node's value is surely true or false, whatever its variables hold.
    pub fn is_condition(&self) -> bool {
        match self {
            Ast::Truth(_) | Ast::Compare(..) | Ast::In(..) => true,
            Ast::Not(_) | Ast::Logic(..) | Ast::Call(Function::Missing, _) => true,
            Ast::Call(Function::If, parts) => parts[1..].iter().all(Ast::is_condition),
            _ => false,
        }
    }

    /// Whether the node's value is true or false if its variables are, as the cells of a table can
    /// be.
    pub fn may_be_condition(&self) -> bool {
        match self {
            Ast::Variable(_) => true,
            Ast::Call(Function::If, parts) => parts[1..].iter().all(Ast::may_be_condition),
            _ => self.is_condition(),
        }
    }

    /// Whether `test` accepts every operand, at any depth, that must be true or false.
    pub fn all_conditions(&self, test: fn(&Ast) -> bool) -> bool {
        let mut all_pass = true;
        self.visit(&mut |node| all_pass &= node.conditions().iter().all(test));
        all_pass
    }

    /// The operands that must be true or false.
    fn conditions(&self) -> &[Ast] {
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
pub(crate) enum Level {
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

/// How tightly a binary operator binds.
#[derive(Clone, Copy)]
pub(crate) struct Precedence {
    pub level: Level,
    /// The loosest level that its left operand can have without brackets.
    pub left: Level,
    /// The same for its right operand.
    pub right: Level,
}

named_enum! {
    /// An operator of arithmetic.
    pub(crate) enum Operator {
        Plus = "+",
        Minus = "-",
        Times = "*",
        Over = "/",
        Modulo = "%",
        Power = "^",
    }
}

impl Operator {
    pub fn precedence(self) -> Precedence {
        match self {
            Operator::Plus | Operator::Minus => {
                Precedence { level: Level::Sum, left: Level::Sum, right: Level::Product }
            }
            Operator::Times | Operator::Over | Operator::Modulo => {
                Precedence { level: Level::Product, left: Level::Product, right: Level::Sign }
            }
            Operator::Power => {
                Precedence { level: Level::Power, left: Level::Atom, right: Level::Sign }
            }
        }
    }
}

named_enum! {
    /// An operator that joins two conditions.
    pub(crate) enum Connective {
        And = "and",
        Or = "or",
    }
}

impl Connective {
    pub fn precedence(self) -> Precedence {
        match self {
            Connective::And => {
                Precedence { level: Level::And, left: Level::And, right: Level::Not }
            }
            Connective::Or => Precedence { level: Level::Or, left: Level::Or, right: Level::And },
        }
    }

    /// The value of one operand that settles the whole: false for `and`, and true for `or`.
    #[inline]
    pub fn decisive(self) -> bool {
        self == Connective::Or
    }
}

named_enum! {
    /// An operator of comparison.
    pub(crate) enum Relation {
        Equal = "==",
        Unequal = "!=",
        Less = "<",
        AtMost = "<=",
        Greater = ">",
        AtLeast = ">=",
    }
}

impl Relation {
    /// Whether it holds between two values that are in this order.
    #[inline]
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
    /// A function of the values of one row.
    pub(crate) enum Function {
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
    /// How many arguments it takes.
    pub fn argument_counts(self) -> RangeInclusive<usize> {
        match self {
            Function::Min | Function::Max => 2..=usize::MAX,
            Function::Hypot => 2..=3,
            Function::Atan2 => 2..=2,
            Function::If => 3..=3,
            _ => 1..=1,
        }
    }

    /// Arguments to show in an error.
    pub fn example_arguments(self) -> &'static str {
        match self {
            Function::Min | Function::Max | Function::Hypot => "a, b",
            Function::Atan2 => "y, x",
            Function::If => "a > 0, b, c",
            _ => "a",
        }
    }
}

named_enum! {
    /// A function of all the rows.
    pub(crate) enum Reducer {
        Sum = "sum",
        Count = "count",
        Min = "min",
        Max = "max",
        Mean = "mean",
    }
}

/// A total over rows, such as `sum(argument where filter)`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Aggregate {
    pub reducer: Reducer,
    pub argument: Ast,
    pub filter: Option<Ast>,
}

/// What `word` stands for in the `NAMED` list of one of these enums.
pub(crate) fn named<T: Copy>(all: &[(&str, T)], word: &str) -> Option<T> {
    all.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|&(_, item)| item)
}
