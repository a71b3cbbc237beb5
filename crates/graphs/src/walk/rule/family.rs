//! A rule with parameters, which stands for a rule for each choice of their values.

use knightlab_base::expr::{Expr, is_free_name};
use knightlab_base::{Error, Result, text};

use super::parse::split;
use super::variable::formula_names;

/// A rule whose formulas may use the names of parameters.
pub struct RuleFamily {
    items: Vec<FamilyItem>,
    parameter_count: usize,
}

/// What stands between two `+` of the rule.
enum FamilyItem {
    /// A criterion or a tie-break that cannot have parameters, as it was written.
    Fixed(String),
    Formula {
        /// `least` or `most`.
        word: String,
        /// The expression's variables are those of [`formula_names`], and then those of the
        /// parameters.
        expr: Expr,
    },
}

impl RuleFamily {
    /// Refuses a parameter's name that an expression would take for something else.
    pub fn check_name(name: &str) -> Result<()> {
        if is_free_name(name) && !formula_names().contains(&name) {
            return Ok(());
        }
        Err(Error::new(format!("`{}` cannot name a parameter", text::excerpt(name))).fix(
            "use a word, such as `a` or `weight`, that is not a variable or a function of rules",
        ))
    }

    pub fn parse(spelling: &str, parameters: &[&str]) -> Result<RuleFamily> {
        let mut names: Vec<&str> = formula_names();
        names.extend(parameters);
        let mut items = Vec::new();
        for item in split(spelling)? {
            items.push(FamilyItem::parse(item, &names)?);
        }
        Ok(RuleFamily { items, parameter_count: parameters.len() })
    }

    /// The index of the first parameter that the rule does not use, or `None` if it uses them all.
    pub fn unused(&self) -> Option<usize> {
        let first_slot = formula_names().len();
        let is_used = |slot| self.items.iter().any(|item| item.uses(slot));
        (0..self.parameter_count).find(|index| !is_used(first_slot + index))
    }

    /// The rule that has these values in place of the parameters.
    pub fn spell(&self, values: &[f64]) -> String {
        let names = formula_names();
        let spell_item = |item: &FamilyItem| match item {
            FamilyItem::Fixed(spelling) => spelling.clone(),
            FamilyItem::Formula { word, expr } => {
                format!("{word}({})", expr.filled(&names, values))
            }
        };
        let items: Vec<String> = self.items.iter().map(spell_item).collect();
        items.join("+")
    }
}

impl FamilyItem {
    fn parse(item: &str, names: &[&str]) -> Result<FamilyItem> {
        if let Some(call) = item.strip_suffix(')')
            && let Some((word, source)) = call.split_once('(')
        {
            let word = text::fold(word);
            if word == "least" || word == "most" {
                return Ok(FamilyItem::Formula { word, expr: Expr::parse(source, names)? });
            }
        }
        Ok(FamilyItem::Fixed(item.into()))
    }

    fn uses(&self, slot: usize) -> bool {
        match self {
            FamilyItem::Fixed(_) => false,
            FamilyItem::Formula { expr, .. } => expr.slots().contains(&slot),
        }
    }
}
