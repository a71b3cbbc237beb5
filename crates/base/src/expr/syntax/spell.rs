//! From a tree to its canonical spelling, which has lower-case words and no needless spaces or
//! brackets.

use super::tree::{Aggregate, Ast, Level, Precedence, Reducer};
use crate::expr::Number;

/// A node's spelling, with these `names` for its variables.
pub(crate) fn spell(node: &Ast, names: &[&str]) -> String {
    at_level(node, Level::Or, names)
}

/// The spelling of a total over rows.
pub(crate) fn spell_aggregate(aggregate: &Aggregate, names: &[&str]) -> String {
    let name = aggregate.reducer;
    match (&aggregate.argument, &aggregate.filter) {
        (Ast::Truth(true), None) if aggregate.reducer == Reducer::Count => format!("{name}()"),
        (argument, None) => format!("{name}({})", spell(argument, names)),
        (argument, Some(filter)) => {
            format!("{name}({} where {})", spell(argument, names), spell(filter, names))
        }
    }
}

/// The node's spelling, in brackets if it binds less tightly than `loosest_level`.
fn at_level(node: &Ast, loosest_level: Level, names: &[&str]) -> String {
    let part = |node, loosest_level| at_level(node, loosest_level, names);
    let list =
        |nodes: &[Ast]| nodes.iter().map(|node| spell(node, names)).collect::<Vec<_>>().join(",");
    let (level, spelling) = match node {
        // The point keeps a whole `f64` from being read back as an integer.
        Ast::Number(Number::Real(real)) if real.fract() == 0.0 => {
            (Level::Atom, format!("{real}.0"))
        }
        Ast::Number(number) => (Level::Atom, number.to_string()),
        Ast::Variable(slot) => (Level::Atom, names[*slot].to_string()),
        Ast::Truth(truth) => (Level::Atom, truth.to_string()),
        Ast::Huge(digits) => (Level::Atom, digits.to_string()),
        Ast::Text(text) if text.contains('\'') => (Level::Atom, format!("\"{text}\"")),
        Ast::Text(text) => (Level::Atom, format!("'{text}'")),
        Ast::Negate(inner) => (Level::Sign, format!("-{}", part(inner, Level::Sign))),
        Ast::Not(inner) => (Level::Not, format!("not {}", part(inner, Level::Not))),
        Ast::Arithmetic(operator, pair) => {
            let Precedence { level, left, right } = operator.precedence();
            (level, format!("{}{operator}{}", part(&pair[0], left), part(&pair[1], right)))
        }
        Ast::Logic(connective, pair) => {
            let Precedence { level, left, right } = connective.precedence();
            (level, format!("{} {connective} {}", part(&pair[0], left), part(&pair[1], right)))
        }
        Ast::Compare(first, rest) => {
            let mut chain = part(first, Level::Sum);
            for (relation, node) in rest {
                chain += relation.name();
                chain += &part(node, Level::Sum);
            }
            (Level::Comparison, chain)
        }
        Ast::In(item, options) => {
            (Level::Comparison, format!("{} in ({})", part(item, Level::Sum), list(options)))
        }
        Ast::Call(function, items) => (Level::Atom, format!("{function}({})", list(items))),
    };
    if level < loosest_level { format!("({spelling})") } else { spelling }
}
