//! The key `params`: the values that the parameters of a rule may take.

use knightlab_base::keys::Node;
use knightlab_base::table::Schema;
use knightlab_base::{Error, Result, text};
use knightlab_graphs::walk::RuleFamily;

const MAX_PARAMETERS: usize = 32;
const MAX_PLACES: i32 = 9;

/// Below this, a real holds every whole number with digits to spare.
const LARGEST: f64 = 1e12;

/// What a range without a step stands for.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::kind) enum Unstepped {
    WholeNumbers,
    /// From 200 to 2,000 round numbers, which keeps a rule short enough to print.
    AnyNumber,
}

/// A rule with the values of its parameters. A *point* is a place among the values of each.
pub(in crate::kind) struct Family {
    rule: RuleFamily,
    pub parameters: Vec<Parameter>,
}

pub(in crate::kind) struct Parameter {
    pub name: String,
    values: Values,
}

enum Values {
    /// Ascending.
    Listed(Vec<f64>),
    /// The first two are whole numbers of a decimal unit, so that steps of 0.1 reach exactly 0.3.
    Stepped { first: f64, step: f64, units_in_one: f64, count: u64 },
}

impl Family {
    /// No parameter may have the name of a column of the `tables`.
    pub fn read(
        rule: &Node,
        params: &Node,
        unstepped: Unstepped,
        tables: &[Schema],
    ) -> Result<Family> {
        let entries: Vec<_> = params.any_table()?.iter().collect();
        if !(1..=MAX_PARAMETERS).contains(&entries.len()) {
            let error = params.error(format!("a rule has from 1 to {MAX_PARAMETERS} parameters"));
            return Err(
                error.fix("write them as in params = { a = \"-2..2 step 0.5\", b = [0, 1] }")
            );
        }
        let parameter = |&(name, node): &(&str, &Node)| {
            node.locate(RuleFamily::check_name(name))?;
            if tables.iter().any(|schema| schema.columns.contains(&name)) {
                let error = node.error(format!("the tables have a column `{name}` already"));
                return Err(error.fix("give the parameter another name"));
            }
            Ok(Parameter { name: name.into(), values: Values::read(node, unstepped)? })
        };
        let parameters = entries.iter().map(parameter).collect::<Result<_>>()?;
        let names: Vec<_> = entries.iter().map(|&(name, _)| name).collect();
        let rule = rule.locate(RuleFamily::parse(&rule.text()?, &names))?;
        if let Some((name, node)) = rule.unused().map(|place| entries[place]) {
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
            let mut point = vec![0; self.parameters.len()];
            for (place, parameter) in point.iter_mut().zip(&self.parameters).rev() {
                *place = number % parameter.count();
                number /= parameter.count();
            }
            point
        })
    }

    /// The rule at a point, and each parameter's name and value.
    pub fn at(&self, point: &[u64]) -> (String, Vec<(String, f64)>) {
        let values: Vec<_> =
            self.parameters.iter().zip(point).map(|(it, &place)| it.value(place)).collect();
        let names = self.parameters.iter().map(|parameter| parameter.name.clone());
        (self.rule.spell(&values), names.zip(values).collect())
    }
}

impl Parameter {
    pub fn count(&self) -> u64 {
        match &self.values {
            Values::Listed(values) => values.len() as u64,
            Values::Stepped { count, .. } => *count,
        }
    }

    fn value(&self, place: u64) -> f64 {
        match &self.values {
            Values::Listed(values) => values[place as usize],
            Values::Stepped { first, step, units_in_one, .. } => {
                (first + place as f64 * step) / units_in_one
            }
        }
    }

    /// The place of the value that is nearest to this one, if that is between its ends.
    pub fn nearest(&self, value: f64) -> Option<u64> {
        if !(self.value(0)..=self.value(self.count() - 1)).contains(&value) {
            return None;
        }
        match &self.values {
            Values::Listed(_) => {
                let distance = |place: &u64| (self.value(*place) - value).abs();
                (0..self.count()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
            }
            Values::Stepped { first, step, units_in_one, .. } => {
                Some(((value * units_in_one - first) / step).round() as u64)
            }
        }
    }
}

impl Values {
    fn read(node: &Node, unstepped: Unstepped) -> Result<Values> {
        let items = node.some_items("values")?;
        if let [only] = items
            && only.text()?.contains("..")
        {
            return only.locate(Values::range(&only.text()?, unstepped));
        }
        let number = |item: &Node| item.locate(number(&item.text()?));
        let mut values: Vec<f64> = items.iter().map(number).collect::<Result<_>>()?;
        values.sort_by(f64::total_cmp);
        values.dedup();
        Ok(Values::Listed(values))
    }

    fn range(spelling: &str, unstepped: Unstepped) -> Result<Values> {
        let plain = spelling.to_lowercase().replace("..=", "..");
        let shown = text::excerpt(spelling);
        let (range, step) = match plain.split_once("step") {
            Some((range, step)) => (range, Some(number(step)?)),
            None => (plain.as_str(), None),
        };
        // Three dots could be read in two ways.
        let ends = range.split_once("..").filter(|(_, last)| !last.starts_with('.'));
        let (first, last) = ends.ok_or_else(|| not_a_number(spelling))?;
        let first = number(first)?;
        let last = number(last)?;
        if first > last {
            return Err(Error::new(format!("the range `{shown}` runs backwards, so it is empty"))
                .fix(format!("write {last}..{first}")));
        }
        let step = match (step, unstepped) {
            (Some(step), _) if step > 0.0 => step,
            (None, _) if first == last => 1.0,
            (None, Unstepped::WholeNumbers) if first.fract() == 0.0 && last.fract() == 0.0 => 1.0,
            (None, Unstepped::AnyNumber) => {
                let power = libm::log10((last - first) / 200.0).floor().max(-f64::from(MAX_PLACES));
                number(&format!("1e{power}"))?
            }
            _ => {
                return Err(Error::new(format!("the range `{shown}` needs a step above 0"))
                    .fix("write it as in \"-2..2 step 0.5\""));
            }
        };
        let fits =
            |&scale: &f64| [first, last, step].iter().all(|&value| is_whole_at(value, scale));
        let units_in_one = scales().find(fits).ok_or_else(|| too_long(spelling))?;
        let [first, last, step] = [first, last, step].map(|value| (value * units_in_one).round());
        Ok(Values::Stepped { first, step, units_in_one, count: ((last - first) / step) as u64 + 1 })
    }
}

/// 1, 10, 100 and so on.
fn scales() -> impl Iterator<Item = f64> {
    (0..=MAX_PLACES).map(|places| f64::from(10i32.pow(places as u32)))
}

fn is_whole_at(value: f64, scale: f64) -> bool {
    (value * scale).round() / scale == value && (value * scale).abs() < LARGEST
}

/// A number that a table's cell can hold exactly.
fn number(spelling: &str) -> Result<f64> {
    let value = spelling.trim().replace('−', "-").parse::<f64>().ok().filter(|it| it.is_finite());
    let value = value.ok_or_else(|| not_a_number(spelling))?;
    scales()
        .any(|scale| is_whole_at(value, scale))
        .then_some(value + 0.0)
        .ok_or_else(|| too_long(spelling))
}

fn not_a_number(spelling: &str) -> Error {
    Error::new(format!("`{}` is not a number or a range of numbers", text::excerpt(spelling.trim())))
        .fix("write a list such as [0, 0.5], or one range such as \"-2..2 step 0.5\", with decimal points")
}

fn too_long(spelling: &str) -> Error {
    Error::new(format!("`{}` has too many digits for a parameter", text::excerpt(spelling.trim())))
        .fix(format!("use at most 12, and at most {MAX_PLACES} after the point"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn range(spelling: &str, unstepped: Unstepped) -> Result<Parameter> {
        Ok(Parameter { name: "a".into(), values: Values::range(spelling, unstepped)? })
    }

    fn values(spelling: &str) -> String {
        match range(spelling, Unstepped::WholeNumbers) {
            Ok(it) => {
                (0..it.count()).map(|at| it.value(at).to_string()).collect::<Vec<_>>().join(" ")
            }
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn steps_are_decimal_and_both_ends_are_included() {
        assert_eq!(values("-0.3..0.3 step 0.1"), "-0.3 -0.2 -0.1 0 0.1 0.2 0.3");
        assert_eq!(values("−1 ..= 2"), "-1 0 1 2");
        assert_eq!(values("0..1 STEP 0.4"), "0 0.4 0.8");
        let any = range("-3..3", Unstepped::AnyNumber).unwrap();
        assert_eq!((any.count(), any.nearest(0.004), any.nearest(3.1)), (601, Some(300), None));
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
            if let Ok(it) = range(&spelling, if is_any { Unstepped::AnyNumber } else { Unstepped::WholeNumbers }) {
                let last = it.count() - 1;
                prop_assert!(last == 0 || it.value(last - 1) < it.value(last));
                prop_assert_eq!([0, last].map(|at| it.nearest(it.value(at))), [Some(0), Some(last)]);
            }
        }
    }
}
