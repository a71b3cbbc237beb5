//! Spelling a column of numbers for a reader.

use crate::expr::{Number, Value};
use crate::text;

/// A cell of a typeset table.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum TextCell {
    Empty,
    Text(String),
    /// Digits, with commas, a point and a sign; `<` or `>` before them, and `%` after.
    Number(String),
}

/// How a column's numbers are spelt.
#[derive(Clone, Copy, Default)]
pub(super) struct Digits {
    /// Without this, enough for three significant digits in the largest number.
    pub places: Option<usize>,
    pub percent: bool,
    /// Digits in this column are names.
    pub as_text: bool,
}

const MOST_PLACES: usize = 12;

impl Digits {
    pub fn spell(self, cells: &[&str]) -> Vec<TextCell> {
        let values: Vec<Value<'_>> = cells.iter().map(|cell| Value::read(cell)).collect();
        let as_text = self.as_text || values.iter().any(|value| matches!(value, Value::Text(_)));
        let factor = if self.percent { 100.0 } else { 1.0 };
        let reals = values.iter().filter_map(|value| value.real().ok().flatten());
        let reals: Vec<f64> = reals.map(|real| real.abs() * factor).collect();
        let places = self.places.unwrap_or_else(|| sensible_places(&reals));
        let is_share = reals.iter().all(|&real| real <= factor);
        let unit = if self.percent { "%" } else { "" };
        let entry = |(cell, value): (&&str, Value<'_>)| match value {
            Value::Missing => TextCell::Empty,
            _ if as_text => TextCell::Text((*cell).into()),
            Value::Truth(truth) => TextCell::Text(if truth { "yes" } else { "no" }.into()),
            // Through a real, a large count would lose digits.
            Value::Huge(_) | Value::Number(Number::Integer(_)) if !self.percent => {
                let zeros = format!("{:.places$}", 0.0);
                TextCell::Number(group(&format!("{value}{}", &zeros[1..])))
            }
            _ => {
                let real = value.real().ok().flatten().unwrap_or_default() * factor;
                TextCell::Number(round(real, places, is_share.then_some(factor)) + unit)
            }
        };
        cells.iter().zip(values).map(entry).collect()
    }
}

/// Three significant digits in the largest, and three places for shares, unless all are whole.
fn sensible_places(magnitudes: &[f64]) -> usize {
    if magnitudes.iter().all(|real| (real - real.round()).abs() <= 1e-13 * real) {
        return 0;
    }
    let largest = magnitudes.iter().copied().fold(0.0, f64::max);
    let leading = libm::log10(largest).ceil();
    (3.0 - leading).clamp(1.0, MOST_PLACES as f64) as usize
}

/// A rate of 0.9999 is not "1.000" and one of 0.0001 is not "0.000": a reader would take those for
/// "always" and "never". `whole` is what the shares in this column are of.
fn round(real: f64, places: usize, whole: Option<f64>) -> String {
    let spell = |real: f64| group(&format!("{real:.places$}"));
    let step = libm::exp10(-(places as f64));
    if real != 0.0 && spell(real.abs()) == spell(0.0) {
        return format!("{}{}", if real < 0.0 { ">-" } else { "<" }, spell(step));
    }
    match whole.filter(|&whole| real < whole && spell(real) == spell(whole)) {
        Some(whole) => format!(">{}", spell(whole - step)),
        None => spell(real),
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
        let texts = digits.spell(cells).into_iter().map(|entry| match entry {
            TextCell::Empty => "_".into(),
            TextCell::Text(text) | TextCell::Number(text) => text,
        });
        texts.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_rate_is_never_rounded_to_always_or_never() {
        let rates = ["0", "0.0001", "0.81234", "0.9999", "1", ""];
        assert_eq!(spelt(Digits::default(), &rates), "0.000 <0.001 0.812 >0.999 1.000 _");
        let percent = Digits { percent: true, ..Digits::default() };
        assert_eq!(spelt(percent, &rates), "0.0% <0.1% 81.2% >99.9% 100.0% _");
        assert_eq!(spelt(Digits::default(), &["-0.00001", "-0.5"]), ">-0.001 -0.500");
    }

    #[test]
    fn counts_keep_every_digit() {
        let counts = ["-1234", "9007199254740993", "19381952998732022416892"];
        let expected = "-1,234 9,007,199,254,740,993 19,381,952,998,732,022,416,892";
        assert_eq!(spelt(Digits::default(), &counts), expected);
    }

    #[test]
    fn digits_among_words_are_names() {
        assert_eq!(spelt(Digits::default(), &["12345678", "1e3", "roth"]), "12345678 1e3 roth");
    }
}
