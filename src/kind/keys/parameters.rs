//! The key `params`: the values that the parameters of a rule may take.

use knightlab_base::keys::Node;
use knightlab_base::table::{RowType, Schema};
use knightlab_base::{Error, Result, text};
use knightlab_graphs::walk::RuleFamily;

use crate::kind::families::FamilyRow;

const MAX_PARAMETERS: usize = 32;

/// The most digits that a value may have after its decimal point.
const MAX_DECIMALS: i32 = 9;

/// A value's digits, read as a whole number, must be below this. An `f64` then holds it exactly,
/// with digits to spare.
const DIGITS_LIMIT: f64 = 1e12;

/// With [`DefaultStep::AnyNumber`], the step is the largest power of ten that cuts the range into
/// at least this many steps.
const FEWEST_STEPS: f64 = 200.0;

/// What a range without a step stands for.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::kind) enum DefaultStep {
    WholeNumbers,
    /// From 200 to 2,000 round numbers, which keeps a rule short enough to print.
    AnyNumber,
}

/// A rule with the values that its parameters may take. A *point* chooses a value for each
/// parameter, by its index among that parameter's values.
pub(in crate::kind) struct Family {
    rule: RuleFamily,
    pub parameters: Vec<FamilyParameter>,
}

/// The rule at one point of a family.
pub(in crate::kind) struct FamilyMember {
    /// The text of the rule, with the values filled in.
    pub rule: String,
    /// Each parameter's name and value.
    pub parameters: Vec<(String, f64)>,
}

/// One parameter of a family, with the values that it may take.
pub(in crate::kind) struct FamilyParameter {
    pub name: String,
    values: ParameterValues,
}

/// The values of a parameter, in ascending order.
enum ParameterValues {
    Listed(Vec<f64>),
    /// `first` and `step` are whole numbers of a decimal unit, so that steps of 0.1 reach exactly 0.3.
    Stepped {
        first: f64,
        step: f64,
        units_in_one: f64,
        count: u64,
    },
}

impl Family {
    /// Reads the keys `rule` and `params`. No parameter may be named after a column of the `tables`.
    pub fn read(
        rule: &Node,
        params: &Node,
        default_step: DefaultStep,
        tables: &[Schema],
    ) -> Result<Family> {
        let entries: Vec<_> = params.any_table()?.iter().collect();
        if !(1..=MAX_PARAMETERS).contains(&entries.len()) {
            let error = params.error(format!("a rule has from 1 to {MAX_PARAMETERS} parameters"));
            let fix = "write them as in params = { a = \"-2..2 step 0.5\", b = [0, 1] }";
            return Err(error.fix(fix));
        }

        let mut parameters = Vec::new();
        for &(name, node) in &entries {
            node.locate(RuleFamily::check_name(name))?;
            // Only random boards bring the table of families, and their columns are checked later.
            let mut tables = tables.iter().filter(|schema| schema.table != FamilyRow::SCHEMA.table);
            if tables.any(|schema| schema.columns.contains(&name)) {
                let error = node.error(format!("the tables have a column `{name}` already"));
                return Err(error.fix("give the parameter another name"));
            }
            let values = ParameterValues::read(node, default_step)?;
            parameters.push(FamilyParameter { name: name.into(), values });
        }

        let names: Vec<_> = entries.iter().map(|&(name, _)| name).collect();
        let rule = rule.locate(RuleFamily::parse(&rule.text()?, &names))?;
        if let Some(index) = rule.unused() {
            let (name, node) = entries[index];
            let error = node.error(format!("the rule does not use the parameter `{name}`"));
            return Err(error.fix("remove it, or use it inside least(...) or most(...)"));
        }
        Ok(Family { rule, parameters })
    }

    /// The number of points, or the most that a `u64` holds.
    pub fn size(&self) -> u64 {
        self.parameters.iter().fold(1, |size, parameter| size.saturating_mul(parameter.count()))
    }

    /// Every point. The last parameter changes fastest.
    pub fn points(&self) -> impl Iterator<Item = Vec<u64>> {
        (0..self.size()).map(|mut number| {
            // The indices are the digits of `number`, where each digit's base is its parameter's
            // count.
            let mut point = vec![0; self.parameters.len()];
            for (index, parameter) in point.iter_mut().zip(&self.parameters).rev() {
                *index = number % parameter.count();
                number /= parameter.count();
            }
            point
        })
    }

    pub fn member(&self, point: &[u64]) -> FamilyMember {
        let mut values = Vec::new();
        let mut parameters = Vec::new();
        for (parameter, &index) in self.parameters.iter().zip(point) {
            let value = parameter.value(index);
            values.push(value);
            parameters.push((parameter.name.clone(), value));
        }
        FamilyMember { rule: self.rule.spell(&values), parameters }
    }
}

impl FamilyParameter {
    /// The number of its values, which is at least 1.
    pub fn count(&self) -> u64 {
        match &self.values {
            ParameterValues::Listed(values) => values.len() as u64,
            ParameterValues::Stepped { count, .. } => *count,
        }
    }

    fn value(&self, index: u64) -> f64 {
        match &self.values {
            ParameterValues::Listed(values) => values[index as usize],
            ParameterValues::Stepped { first, step, units_in_one, .. } => {
                (first + index as f64 * step) / units_in_one
            }
        }
    }

    /// The index of the value that is nearest to `wanted`, or `None` if `wanted` is outside their
    /// range.
    pub fn nearest(&self, wanted: f64) -> Option<u64> {
        if !(self.value(0)..=self.value(self.count() - 1)).contains(&wanted) {
            return None;
        }
        match &self.values {
            ParameterValues::Listed(_) => {
                let distance = |index: &u64| (self.value(*index) - wanted).abs();
                (0..self.count()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
            }
            ParameterValues::Stepped { first, step, units_in_one, .. } => {
                Some(((wanted * units_in_one - first) / step).round() as u64)
            }
        }
    }
}

impl ParameterValues {
    /// Reads one range, or a list of numbers.
    fn read(node: &Node, default_step: DefaultStep) -> Result<ParameterValues> {
        let items = node.some_items("values")?;
        if let [only] = items
            && only.text()?.contains("..")
        {
            return only.locate(ParameterValues::parse_range(&only.text()?, default_step));
        }
        let mut values = Vec::new();
        for item in items {
            values.push(item.locate(parse_number(&item.text()?))?);
        }
        values.sort_by(f64::total_cmp);
        values.dedup();
        Ok(ParameterValues::Listed(values))
    }

    /// Parses a range such as `-2..2 step 0.5`, which includes both its ends.
    fn parse_range(spelling: &str, default_step: DefaultStep) -> Result<ParameterValues> {
        let normalised = spelling.to_lowercase().replace("..=", "..");
        let (ends, given_step) = match normalised.split_once("step") {
            Some((ends, step)) => (ends, Some(parse_number(step)?)),
            None => (normalised.as_str(), None),
        };
        let (first, last) = match ends.split_once("..") {
            // Three dots could be read in two ways.
            Some((first, last)) if !last.starts_with('.') => (first, last),
            _ => return Err(not_a_number(spelling)),
        };
        let first = parse_number(first)?;
        let last = parse_number(last)?;

        let shown = text::excerpt(spelling);
        if first > last {
            return Err(Error::new(format!("the range `{shown}` runs backwards, so it is empty"))
                .fix(format!("write {last}..{first}")));
        }
        let step = match (given_step, default_step) {
            (Some(step), _) if step > 0.0 => step,
            (None, _) if first == last => 1.0,
            (None, DefaultStep::WholeNumbers) if first.fract() == 0.0 && last.fract() == 0.0 => 1.0,
            (None, DefaultStep::AnyNumber) => power_of_ten_step(last - first)?,
            _ => {
                return Err(Error::new(format!("the range `{shown}` needs a step above 0"))
                    .fix("write it as in \"-2..2 step 0.5\""));
            }
        };

        let units_in_one =
            scale_for(&[first, last, step]).ok_or_else(|| too_many_digits(spelling))?;
        let in_units = |value: f64| (value * units_in_one).round();
        let first = in_units(first);
        let step = in_units(step);
        let count = ((in_units(last) - first) / step) as u64 + 1;
        Ok(ParameterValues::Stepped { first, step, units_in_one, count })
    }
}

/// The step of a range of this `width` that stands for any number.
fn power_of_ten_step(width: f64) -> Result<f64> {
    let power = libm::log10(width / FEWEST_STEPS).floor().max(-f64::from(MAX_DECIMALS));
    parse_number(&format!("1e{power}"))
}

/// The least power of ten that makes whole numbers of all the `values`, or `None` if one has too
/// many digits.
fn scale_for(values: &[f64]) -> Option<f64> {
    let mut scales = (0..=MAX_DECIMALS).map(|decimals| f64::from(10i32.pow(decimals as u32)));
    scales.find(|&scale| {
        values.iter().all(|&value| {
            let scaled = value * scale;
            scaled.round() / scale == value && scaled.abs() < DIGITS_LIMIT
        })
    })
}

/// Parses a number that a table's cell can hold exactly.
fn parse_number(spelling: &str) -> Result<f64> {
    let value = match spelling.trim().replace('−', "-").parse::<f64>() {
        Ok(value) if value.is_finite() => value,
        _ => return Err(not_a_number(spelling)),
    };
    if scale_for(&[value]).is_none() {
        return Err(too_many_digits(spelling));
    }
    // Adding zero turns -0 into 0.
    Ok(value + 0.0)
}

fn not_a_number(spelling: &str) -> Error {
    let shown = text::excerpt(spelling.trim());
    Error::new(format!("`{shown}` is not a number or a range of numbers")).fix(
        "write a list such as [0, 0.5], or one range such as \"-2..2 step 0.5\", with decimal points",
    )
}

fn too_many_digits(spelling: &str) -> Error {
    let shown = text::excerpt(spelling.trim());
    Error::new(format!("`{shown}` has too many digits for a parameter"))
        .fix(format!("use at most 12, and at most {MAX_DECIMALS} after the point"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn range(spelling: &str, default_step: DefaultStep) -> Result<FamilyParameter> {
        Ok(FamilyParameter {
            name: "a".into(),
            values: ParameterValues::parse_range(spelling, default_step)?,
        })
    }

    /// The values of a range, separated by spaces, or else the error.
    fn values(spelling: &str) -> String {
        let parameter = match range(spelling, DefaultStep::WholeNumbers) {
            Ok(parameter) => parameter,
            Err(error) => return error.to_string(),
        };
        let values = (0..parameter.count()).map(|index| parameter.value(index).to_string());
        values.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn steps_are_decimal_and_both_ends_are_included() {
        assert_eq!(values("-0.3..0.3 step 0.1"), "-0.3 -0.2 -0.1 0 0.1 0.2 0.3");
        assert_eq!(values("−1 ..= 2"), "-1 0 1 2");
        assert_eq!(values("0..1 STEP 0.4"), "0 0.4 0.8");
        let any_number = range("-3..3", DefaultStep::AnyNumber).unwrap();
        assert_eq!(any_number.count(), 601);
        assert_eq!(any_number.nearest(0.004), Some(300));
        assert_eq!(any_number.nearest(3.1), None);
    }

    #[test]
    fn bad_ranges_name_their_fault() {
        for (spelling, fault) in [
            ("2..1", "empty"),
            ("0..1 step 0", "a step above 0"),
            ("0..1.5", "a step above 0"),
            ("0..1 step 0,5", "not a number"),
            ("0...5", "not a number"),
            ("0..1e13", "too many digits"),
        ] {
            assert!(values(spelling).contains(fault), "{spelling}: {}", values(spelling));
        }
    }

    proptest! {
        #[test]
        fn whatever_parses_has_ascending_values_that_are_found_again(
            spelling in "-?[0-9]{1,2}(\\.[0-9]|e-?[0-9])?\\.\\.([0-9]{1,3}|-|\\.|e| step ){1,4}",
            is_any: bool,
        ) {
            let default_step = if is_any { DefaultStep::AnyNumber } else { DefaultStep::WholeNumbers };
            if let Ok(parameter) = range(&spelling, default_step) {
                let last = parameter.count() - 1;
                prop_assert!(last == 0 || parameter.value(last - 1) < parameter.value(last));
                for index in [0, last] {
                    prop_assert_eq!(parameter.nearest(parameter.value(index)), Some(index));
                }
            }
        }
    }
}
