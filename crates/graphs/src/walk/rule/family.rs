//! A rule with parameters, which stands for a rule for each choice of their values.

use knightlab_base::expr::{Expr, is_free_name};
use knightlab_base::{Error, Result, text};

use super::parse::split;
use super::variable::formula_names;

pub struct RuleFamily {
    parts: Vec<Part>,
    parameter_count: usize,
}

/// What stands between two `+`.
enum Part {
    Fixed(String),
    /// `least` or `most`, and its expression, in which the parameters follow the other names.
    Formula(String, Expr),
}

impl RuleFamily {
    /// Refuses a name that an expression would take for something else.
    pub fn check_name(name: &str) -> Result<()> {
        if is_free_name(name) && !formula_names().contains(&name) {
            return Ok(());
        }
        Err(Error::new(format!("`{}` cannot name a parameter", text::excerpt(name))).fix(
            "use a word, such as `a` or `weight`, that is not a variable or a function of rules",
        ))
    }

    pub fn parse(spelling: &str, parameters: &[&str]) -> Result<RuleFamily> {
        let names = [&formula_names(), parameters].concat();
        let part = |item: &str| {
            let call = item.strip_suffix(')').and_then(|call| call.split_once('('));
            Ok(match call.map(|(word, source)| (text::fold(word), source)) {
                Some((word, source)) if word == "least" || word == "most" => {
                    Part::Formula(word, Expr::parse(source, &names)?)
                }
                _ => Part::Fixed(item.into()),
            })
        };
        let parts = split(spelling)?.into_iter().map(part).collect::<Result<_>>()?;
        Ok(RuleFamily { parts, parameter_count: parameters.len() })
    }

    /// The place of the first parameter that it does not use.
    pub fn unused(&self) -> Option<usize> {
        let first = formula_names().len();
        let uses = |part: &Part, place: usize| matches!(part, Part::Formula(_, expr) if expr.slots().contains(&(first + place)));
        (0..self.parameter_count).find(|&place| !self.parts.iter().any(|part| uses(part, place)))
    }

    /// The rule with these values.
    pub fn spell(&self, values: &[f64]) -> String {
        let names = formula_names();
        let parts = self.parts.iter().map(|part| match part {
            Part::Fixed(item) => item.clone(),
            Part::Formula(word, expr) => format!("{word}({})", expr.filled(&names, values)),
        });
        Vec::from_iter(parts).join("+")
    }
}
