//! Spelling a column of numbers for a reader.

use libm::{exp10, log10};

use super::quantity::Reading;
use crate::expr::{Number, Value};
use crate::format::math;
use crate::stats::LEAST_P_VALUE;
use crate::text;

/// A cell of a typeset table. A number has digits, with commas, a point, a sign and perhaps an
/// exponent after `e`; `<` or `>` before them, and `%` after.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum TextCell {
    Empty,
    Text(String),
    Number(String),
    /// A number, and the ends of its interval.
    Estimate([String; 3]),
}

impl TextCell {
    /// With no markup.
    pub fn plain(&self) -> String {
        match self {
            TextCell::Empty => "–".into(),
            TextCell::Text(text) => text.clone(),
            TextCell::Number(number) => math::with_power(number),
            TextCell::Estimate(numbers) => {
                let [value, low, high] = numbers.each_ref().map(|number| math::with_power(number));
                format!("{value} [{low}, {high}]")
            }
        }
    }
}

/// How a column's numbers are spelt. What is not given is chosen to suit them.
#[derive(Clone, Copy, Default)]
pub(super) struct Digits {
    /// After the point.
    pub places: Option<usize>,
    pub scientific: Option<bool>,
    pub percent: bool,
    /// Digits in this column are names.
    pub as_text: bool,
    /// It may hold p-values, of which the smallest is only a bound.
    pub has_p_values: bool,
}

const MOST_PLACES: usize = 12;

/// The most places that are added to tell numbers apart, or for a narrow interval.
const MOST_ADDED: usize = 4;

#[derive(Clone, Copy)]
struct Notation {
    places: usize,
    is_scientific: bool,
    /// What the numbers are shares of, if they all are.
    whole: Option<f64>,
}

/// A number, and its interval if that has width.
type Measured = (f64, Option<[f64; 2]>);

impl Digits {
    pub fn spell(self, readings: &[&Reading]) -> Vec<TextCell> {
        let values: Vec<Value<'_>> = readings.iter().map(|it| Value::read(&it.cell)).collect();
        let as_text = self.as_text || values.iter().any(|value| matches!(value, Value::Text(_)));
        let (factor, unit) = if self.percent { (100.0, "%") } else { (1.0, "") };
        let numbers = values.iter().zip(readings).filter_map(|(value, reading)| {
            let band = reading.band.filter(|[low, high]| low < high);
            Some((factor * value.real().ok()??, band.map(|ends| ends.map(|end| factor * end))))
        });
        let notation = self.notation(&Vec::from_iter(numbers), factor);
        let spell = |real: f64| {
            let is_bound = self.has_p_values && real == LEAST_P_VALUE && notation.is_scientific;
            format!("{}{}{unit}", if is_bound { "<" } else { "" }, notation.spell(real * factor))
        };
        let entry = |(reading, value): (&&Reading, Value<'_>)| {
            let number = match value {
                Value::Missing => return TextCell::Empty,
                _ if as_text => return TextCell::Text(reading.cell.clone()),
                Value::Truth(truth) => {
                    return TextCell::Text(if truth { "yes" } else { "no" }.into());
                }
                // Through a real, a large count would lose digits, or not fit.
                Value::Huge(digits) if !self.percent && notation.is_scientific => {
                    notation.spell_huge(digits)
                }
                Value::Huge(_) | Value::Number(Number::Integer(_))
                    if !self.percent && !notation.is_scientific =>
                {
                    group(&format!("{value}{}", &format!("{:.*}", notation.places, 0.0)[1..]))
                }
                _ => spell(value.real().ok().flatten().unwrap_or_default()),
            };
            match reading.band {
                Some([low, high]) if low < high => {
                    TextCell::Estimate([number, spell(low), spell(high)])
                }
                _ => TextCell::Number(number),
            }
        };
        readings.iter().zip(values).map(entry).collect()
    }

    /// `whole` is what the numbers would be shares of.
    fn notation(self, numbers: &[Measured], whole: f64) -> Notation {
        let sizes = || numbers.iter().map(|(real, _)| real.abs()).filter(|&size| size > 0.0);
        let (least, most) = (sizes().fold(f64::MAX, f64::min), sizes().fold(0.0, f64::max));
        let needs_exponents = self.places.is_none() && (least < 1e-5 || most > 0.0 && most < 1e-4);
        let is_scientific = self.scientific.unwrap_or(needs_exponents);
        let notation =
            |places| Notation { places, is_scientific, whole: (most <= whole).then_some(whole) };
        if let Some(places) = self.places {
            return notation(places);
        }
        // The places that give a number of this size its first digit.
        let first_digit = |size: f64| -log10(size).floor();
        let usual = match is_scientific {
            true => 2.0,
            false if sizes().all(|size| (size - size.round()).abs() <= 1e-13 * size) => 0.0,
            // Near 100%, the distance from there is what matters.
            false if most <= whole && least > 0.99 * whole => first_digit(whole - least) + 1.0,
            false => (3.0 - log10(most).ceil()).max(1.0),
        };
        let for_intervals = numbers.iter().filter_map(|&(real, band)| {
            let places = band.map(|[low, high]| first_digit((high - low) / 6.0))?;
            match is_scientific {
                true => (real != 0.0).then(|| (places - first_digit(real.abs())).max(1.0)),
                false => Some(places),
            }
        });
        let usual = (usual as usize).min(MOST_PLACES);
        let most_places = (usual + MOST_ADDED).min(MOST_PLACES);
        if let Some(places) = for_intervals.reduce(f64::max) {
            // An end such as ">99.9" would say too little.
            let ends = || numbers.iter().filter_map(|it| it.1).flatten();
            let is_clear = |it: &Notation| ends().all(|end| !it.spell(end).starts_with(['<', '>']));
            let places = (places as usize).min(most_places + MOST_ADDED);
            return (places..=places + 2).map(notation).find(is_clear).unwrap_or(notation(places));
        }
        let mut reals = Vec::from_iter(numbers.iter().map(|&(real, _)| real));
        reals.sort_by(f64::total_cmp);
        reals.dedup_by(|a, b| (*a - *b).abs() <= 1e-11 * a.abs());
        let tells_apart =
            |it: &Notation| reals.windows(2).all(|pair| it.spell(pair[0]) != it.spell(pair[1]));
        (usual..=most_places).map(notation).find(tells_apart).unwrap_or(notation(usual))
    }
}

impl Notation {
    /// A rate of 0.9999 is not "1.000" and one of 0.0001 is not "0.000": a reader would take those
    /// for "always" and "never".
    fn spell(self, real: f64) -> String {
        let Notation { places, is_scientific, whole } = self;
        if is_scientific {
            let spelt = if real == 0.0 { "0".into() } else { format!("{real:.places$e}") };
            return spelt.trim_end_matches("e0").into();
        }
        let spell = |real: f64| group(&format!("{real:.places$}"));
        let step = exp10(-(places as f64));
        if real != 0.0 && spell(real.abs()) == spell(0.0) {
            return format!("{}{}", if real < 0.0 { ">-" } else { "<" }, spell(step));
        }
        match whole.filter(|&whole| step < whole && real < whole && spell(real) == spell(whole)) {
            Some(whole) => format!(">{}", spell(whole - step)),
            None => spell(real),
        }
    }

    /// A count of more digits than a real holds, with an exponent.
    fn spell_huge(self, digits: &str) -> String {
        let (first, rest) = digits.split_at(17);
        let spelt = self.spell(first.parse().expect("they are digits"));
        let (digits, exponent) = spelt.split_once('e').expect("so large a number has an exponent");
        format!("{digits}e{}", exponent.parse::<usize>().expect("it is positive") + rest.len())
    }
}

fn group(number: &str) -> String {
    let digits = number.trim_start_matches('-');
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    format!("{}{}{fraction}", &number[..number.len() - digits.len()], text::grouped(whole))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelt(digits: Digits, cells: &[&str]) -> String {
        let readings =
            Vec::from_iter(cells.iter().map(|&cell| Reading { cell: cell.into(), band: None }));
        Vec::from_iter(digits.spell(&Vec::from_iter(&readings)).iter().map(TextCell::plain))
            .join(" ")
    }

    #[test]
    fn a_rate_is_never_rounded_to_always_or_never() {
        let rates = ["0", "0.0001", "0.81234", "0.9999", "1", ""];
        assert_eq!(spelt(Digits::default(), &rates), "0.000 <0.001 0.812 >0.999 1.000 –");
        let percent = Digits { percent: true, ..Digits::default() };
        assert_eq!(spelt(percent, &rates), "0.0% <0.1% 81.2% >99.9% 100.0% –");
        assert_eq!(spelt(Digits::default(), &["-0.00001", "-0.5"]), ">−0.001 −0.500");
        assert_eq!(spelt(percent, &["0.999482"]), "99.948%");
        assert_eq!(spelt(Digits { places: Some(0), ..Digits::default() }, &["0.7"]), "1");
        assert_eq!(
            spelt(Digits { has_p_values: true, ..Digits::default() }, &["1e-12"]),
            "<1.00×10⁻¹²"
        );
    }

    #[test]
    fn rows_that_differ_look_different() {
        assert_eq!(
            spelt(Digits::default(), &["0.5", "0.99991", "0.99997"]),
            "0.5000 0.9999 >0.9999"
        );
        assert_eq!(
            spelt(Digits::default(), &["0.31241", "0.31243", "0.31243"]),
            "0.31241 0.31243 0.31243"
        );
        assert_eq!(spelt(Digits::default(), &["0.36", "2.2e-8", "0"]), "3.60×10⁻¹ 2.20×10⁻⁸ 0");
    }

    #[test]
    fn an_interval_decides_the_digits() {
        for (cell, band, expected) in [
            ("0.0691775", [0.055_625, 0.085_618], "0.069 [0.056, 0.086]"),
            ("54.8123", [54.71, 54.92], "54.81 [54.71, 54.92]"),
            ("1300.4", [1230.2, 1370.9], "1,300 [1,230, 1,371]"),
            ("2.21e-8", [1.74e-8, 2.7e-8], "2.2×10⁻⁸ [1.7×10⁻⁸, 2.7×10⁻⁸]"),
            ("-0.46", [-0.913, -0.0104], "−0.46 [−0.91, −0.01]"),
            ("0.75", [0.75, 0.75], "0.750"),
        ] {
            let reading = Reading { cell: cell.into(), band: Some(band) };
            assert_eq!(Digits::default().spell(&[&reading])[0].plain(), expected);
        }
    }

    #[test]
    fn counts_keep_every_digit_unless_asked() {
        let counts = ["-1234", "9007199254740993", "19381952998732022416892"];
        let expected = "−1,234 9,007,199,254,740,993 19,381,952,998,732,022,416,892";
        assert_eq!(spelt(Digits::default(), &counts), expected);
        let scientific = Digits { scientific: Some(true), ..Digits::default() };
        assert_eq!(
            spelt(scientific, &[counts[2], &"9".repeat(400), "7"]),
            "1.94×10²² 1.00×10⁴⁰⁰ 7.00"
        );
    }

    #[test]
    fn digits_among_words_are_names() {
        assert_eq!(spelt(Digits::default(), &["12345678", "1e3", "roth"]), "12345678 1e3 roth");
    }
}
