//! Reading a rule that is written out as its criteria.

use std::str::FromStr;
use std::sync::LazyLock;

use knightlab_base::{Error, Result, text};

use super::custom::RegisteredCriterion;
use super::{BuiltIn, Criterion, Extreme, FormulaCriterion, Rule, TieBreak};
use crate::walk::heuristic::names;

/// The most criteria that a rule may have, its tie-break among them.
const MAX_CRITERIA: usize = 32;

/// The spelling of each criterion, with a description of the candidates that it keeps.
pub static CRITERIA: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    let others = [
        ("least(EXPR)", "the lowest value of an expression, as in least(x * y)"),
        ("most(EXPR)", "the highest value of an expression"),
        ("first", "the lowest move number"),
        ("order:12345678", "the earliest move in that order"),
        ("random", "one of them, uniformly; implied last"),
    ];
    let built_in = BuiltIn::ALL.map(|built_in| (built_in.name(), built_in.meaning()));
    built_in.into_iter().chain(others).collect()
});

/// What stands between two `+` of a rule.
enum RuleItem {
    Criterion(Criterion),
    TieBreak(TieBreak),
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(spelling: &str) -> Result<Rule> {
        let items = split(spelling)?;
        let mut criteria = Vec::new();
        let mut tie_break = None;
        let is_whole_rule = items.len() == 1;
        for item in items {
            match (read_item(item, is_whole_rule)?, tie_break) {
                (RuleItem::Criterion(criterion), None) => criteria.push(criterion),
                (RuleItem::TieBreak(last), None) => tie_break = Some(last),
                // Every rule is said to end in an implied `random`, so writing it is no mistake.
                (RuleItem::TieBreak(TieBreak::Random), Some(_)) => {}
                (_, Some(_)) => {
                    let cause = format!("`{}` would never be used", text::excerpt(item));
                    return Err(Error::new(cause).fix(
                        "`random`, `first` and `order:` leave a single move, so put them last",
                    ));
                }
            }
        }
        Ok(Rule { criteria, tie_break: tie_break.unwrap_or(TieBreak::Random) })
    }
}

/// Cuts a rule at each `+` outside brackets.
pub(super) fn split(rule: &str) -> Result<Vec<&str>> {
    let mut depth = 0usize;
    let is_separator = |character: char| {
        match character {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        character == '+' && depth == 0
    };
    let items: Vec<&str> = rule.split(is_separator).take(MAX_CRITERIA + 1).map(str::trim).collect();
    if items.len() > MAX_CRITERIA {
        return Err(Error::limit(format!("a rule may have at most {MAX_CRITERIA} criteria"))
            .fix("combine some in one least(...)"));
    }
    if items.contains(&"") {
        return Err(Error::new(format!("a criterion is missing in `{}`", text::excerpt(rule)))
            .fix("join criteria with one +, as in degree+near-edge"));
    }
    Ok(items)
}

fn read_item(item: &str, is_whole_rule: bool) -> Result<RuleItem> {
    // The argument is a formula in brackets, an order after a colon, or a version after an `@`.
    let (word, argument) = item.split_at(item.find(['(', ':', '@']).unwrap_or(item.len()));
    let word = text::fold(word);
    Ok(match word.as_str() {
        "order" => {
            let digits = argument.strip_prefix(':').unwrap_or(argument);
            RuleItem::TieBreak(TieBreak::Order(digits.parse()?))
        }
        "random" if argument.is_empty() => RuleItem::TieBreak(TieBreak::Random),
        "first" if argument.is_empty() => RuleItem::TieBreak(TieBreak::First),
        "least" => RuleItem::Criterion(read_formula(&word, Extreme::Least, argument)?),
        "most" => RuleItem::Criterion(read_formula(&word, Extreme::Most, argument)?),
        _ => match find_criterion(&word, argument)? {
            Some(criterion) => RuleItem::Criterion(criterion),
            None => return Err(unknown_name_error(item, is_whole_rule)),
        },
    })
}

fn read_formula(word: &str, extreme: Extreme, brackets: &str) -> Result<Criterion> {
    let Some(source) = brackets.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) else {
        return Err(Error::new(format!("`{word}` takes an expression in one pair of brackets"))
            .fix(format!("write it as in {word}(x + y)")));
    };
    Ok(Criterion::Formula(FormulaCriterion::parse(source, extreme)?))
}

/// The custom or built-in criterion that `word` names, if there is one.
fn find_criterion(word: &str, argument: &str) -> Result<Option<Criterion>> {
    let customs = RegisteredCriterion::all();
    if let Some(custom) = customs.iter().find(|custom| text::fold(&custom.name) == word) {
        return Ok(Some(at_version(custom, argument)?));
    }
    if !argument.is_empty() {
        return Ok(None);
    }
    let built_in = BuiltIn::ALL.into_iter().find(|built_in| built_in.name() == word);
    Ok(built_in.map(Criterion::BuiltIn))
}

/// A custom criterion, if `version` (as in `@2`) is empty or is the one that this program has.
fn at_version(custom: &RegisteredCriterion, version: &str) -> Result<Criterion> {
    if version.is_empty() || version == format!("@{}", custom.version) {
        return Ok(Criterion::Custom(custom.clone()));
    }
    let asked = text::excerpt(&format!("{}{version}", custom.name));
    Err(Error::new(format!("this program has `{custom}`, not `{asked}`"))
        .fix(format!("write `{}` to use this one", custom.name)))
}

/// The error for an `item` that names no criterion. If it is the whole rule, the user may have
/// meant a heuristic.
fn unknown_name_error(item: &str, is_whole_rule: bool) -> Error {
    if let Some(error) = names::misplaced(item) {
        return error;
    }
    let mut known = if is_whole_rule { names::all() } else { Vec::new() };
    // `random` is both a heuristic and a criterion.
    known.retain(|name| name != "random");
    known.extend(CRITERIA.iter().map(|&(name, _)| name.into()));
    known.extend(RegisteredCriterion::all().into_iter().map(|custom| custom.name));
    Error::unknown(if is_whole_rule { "heuristic" } else { "criterion" }, item, &known)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::walk::rule::formula_names;
    use crate::walk::{HEURISTIC_NAMES, Heuristic};

    /// How a heuristic displays once it is parsed, or else the error's message.
    fn display_or_error(spelling: &str) -> String {
        match spelling.parse::<Heuristic>() {
            Ok(heuristic) => heuristic.to_string(),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn one_rule_has_one_spelling() {
        assert_eq!(display_or_error(" Warnsdorff "), "degree+random");
        assert_eq!(display_or_error("Degree + far_from_center"), display_or_error("roth"));
        assert_eq!(display_or_error("degree+order: 12345678+random"), "degree+order:12345678");
        assert_eq!(display_or_error("least((x) + Y)"), display_or_error("least(x+y)+random"));
    }

    #[test]
    fn everything_that_is_listed_parses() {
        for name in HEURISTIC_NAMES.into_iter().chain(CRITERIA.iter().map(|&(name, _)| name)) {
            let heuristic: Heuristic = name.replace("EXPR", "x").parse().unwrap();
            assert_eq!(heuristic.to_string().parse(), Ok(heuristic));
        }
    }

    #[test]
    fn every_criterion_and_variable_is_documented() {
        let page = include_str!("../../../../../docs/heuristics.md");
        for name in BuiltIn::ALL.map(BuiltIn::name).into_iter().chain(formula_names()) {
            assert!(page.contains(&format!("`{name}`")), "docs/heuristics.md lacks {name}");
        }
    }

    #[test]
    fn a_mistake_is_named_with_its_fix() {
        for (rule, advice) in [
            ("Warnsdorf", "did you mean `warnsdorff`?"),
            ("degree+near-egde", "did you mean `near-edge`?"),
            ("pohl+near-edge", "`degree+lookahead-sum` in its place"),
            ("random+degree", "put them last"),
            ("degree+", "missing"),
            ("least(x", "one pair of brackets"),
            ("least(degre)", "did you mean `degree`?"),
            ("order:1234", "digits 1 to 8"),
        ] {
            assert!(display_or_error(rule).contains(advice), "{rule}: {}", display_or_error(rule));
        }
    }

    proptest! {
        #[test]
        fn whatever_parses_reads_back(
            spelling in "(degree|least|most|random|order:|87654321|x|step|é|[()+ @:*2]){0,9}",
        ) {
            if let Ok(rule) = spelling.parse::<Rule>() {
                prop_assert_eq!(rule.to_string().parse(), Ok(rule));
            }
        }
    }
}
