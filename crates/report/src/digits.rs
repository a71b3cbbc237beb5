//! Spelling a column of numbers for a reader.

use knightlab_base::expr::{Amount, Decimal, Value};
use knightlab_base::stats::LEAST_P_VALUE;
use knightlab_base::text;
use libm::{exp10, log10};

use super::quantity::Finding;
use crate::chart::Band;
use crate::math;

/// A cell of a typeset table. A number has digits, with commas, a point, a sign and perhaps an
/// exponent after `e`; `<` or `>` before them, and `%` after.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum TextCell {
    Empty,
    Text(String),
    Number(String),
    /// A number, and the ends of its interval, either of which may be [`OPEN_END`].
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

/// Stands for an end of an interval that is not known.
const OPEN_END: &str = "?";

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

/// A number as it is shown, and its interval if that has width.
struct Measured {
    decimal: Decimal,
    real: f64,
    band: Option<Band>,
}

impl Measured {
    /// A `factor` of 100 gives a percentage.
    fn of(finding: &Finding, factor: u8) -> Option<Measured> {
        let decimal = finding.amount.as_ref()?.times(factor.into()).ok()?.decimal().ok()?;
        let band = finding.band.filter(|band| band.has_width());
        Some(Measured {
            real: decimal.size(),
            decimal,
            band: band.map(|band| band.scaled(factor.into())),
        })
    }

    /// The width of its interval. One that is open is taken to be as wide on that side.
    fn width(&self) -> Option<f64> {
        let band = self.band?;
        let width = match band.closed() {
            Some([low, high]) => high - low,
            None => 2.0 * (band.ends().next()? - self.real).abs(),
        };
        (width > 0.0).then_some(width)
    }
}

/// An estimate and its interval as plain text, such as `0.25 [0.21, ?]`.
pub(super) fn spell_estimate(estimate: f64, band: Band) -> String {
    let amount = estimate.is_finite().then(|| Amount::from_real(estimate));
    let finding = Finding { cell: estimate.to_string(), amount, band: Some(band) };
    Digits::default().spell_column(&[&finding])[0].plain()
}

impl Digits {
    pub fn spell_column(self, findings: &[&Finding]) -> Vec<TextCell> {
        let is_text = |finding: &&Finding| matches!(Value::read(&finding.cell), Value::Text(_));
        let as_text = self.as_text || findings.iter().any(is_text);
        let factor = if self.percent { 100 } else { 1 };
        let unit = if self.percent { "%" } else { "" };
        let numbers: Vec<_> = findings.iter().map(|it| Measured::of(it, factor)).collect();
        let notation = self.notation(&numbers.iter().flatten().collect::<Vec<_>>(), factor.into());
        let spell = |decimal: &Decimal| {
            let is_bound = self.has_p_values
                && notation.is_scientific
                && decimal.size() == LEAST_P_VALUE * f64::from(factor);
            format!("{}{}{unit}", if is_bound { "<" } else { "" }, notation.spell(decimal))
        };
        let spell_end = |end: Option<f64>| match end.filter(|end| end.is_finite()) {
            Some(end) => spell(&Decimal::from_real(end)),
            None => OPEN_END.into(),
        };
        let entry = |(finding, number): (&&Finding, &Option<Measured>)| match (
            Value::read(&finding.cell),
            number,
        ) {
            (Value::Missing, _) => TextCell::Empty,
            _ if as_text => TextCell::Text(finding.cell.clone()),
            (Value::Truth(truth), _) => TextCell::Text(if truth { "yes" } else { "no" }.into()),
            (_, Some(Measured { decimal, band: Some(band), .. })) => {
                TextCell::Estimate([spell(decimal), spell_end(band.low), spell_end(band.high)])
            }
            (_, Some(Measured { decimal, .. })) => TextCell::Number(spell(decimal)),
            (_, None) => TextCell::Text(finding.cell.clone()),
        };
        findings.iter().zip(&numbers).map(entry).collect()
    }

    /// `whole` is what the numbers would be shares of.
    fn notation(self, numbers: &[&Measured], whole: f64) -> Notation {
        let sizes = || numbers.iter().map(|it| it.real.abs()).filter(|&size| size > 0.0);
        let least = sizes().fold(f64::MAX, f64::min);
        let most = sizes().fold(0.0, f64::max);
        let is_small = least < 1e-5 || most > 0.0 && most < 1e-4;
        let lacks_units = numbers.iter().any(|it| !it.decimal.has_units());
        let needs_exponents = self.places.is_none() && (is_small || lacks_units);
        let are_whole = numbers.iter().all(|it| !it.decimal.is_exact_fraction())
            && sizes().all(|size| (size - size.round()).abs() <= 1e-13 * size);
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
            false if are_whole => 0.0,
            // Near 100%, the distance from there is what matters.
            false if most <= whole && least > 0.99 * whole => first_digit(whole - least) + 1.0,
            false => (3.0 - log10(most).ceil()).max(1.0),
        };
        let for_intervals = numbers.iter().filter_map(|number| {
            let real = number.real;
            let places = first_digit(number.width()? / 6.0);
            if is_scientific {
                (real != 0.0).then(|| (places - first_digit(real.abs())).max(1.0))
            } else {
                Some(places)
            }
        });
        let usual = (usual as usize).min(MOST_PLACES);
        let most_places = (usual + MOST_ADDED).min(MOST_PLACES);
        if let Some(places) = for_intervals.reduce(f64::max) {
            // An end such as ">99.9" would say too little.
            let ends = || numbers.iter().filter_map(|it| it.band).flat_map(Band::ends);
            let is_clear =
                |it: &Notation| ends().all(|end| !it.spell_real(end).starts_with(['<', '>']));
            let places = (places as usize).min(most_places + MOST_ADDED);
            return (places..=places + 2).map(notation).find(is_clear).unwrap_or(notation(places));
        }
        let mut reals: Vec<_> = numbers.iter().map(|it| it.real).collect();
        reals.sort_by(f64::total_cmp);
        reals.dedup_by(|a, b| (*a - *b).abs() <= 1e-11 * a.abs());
        let tells_apart = |it: &Notation| {
            reals.windows(2).all(|pair| it.spell_real(pair[0]) != it.spell_real(pair[1]))
        };
        (usual..=most_places).map(notation).find(tells_apart).unwrap_or(notation(usual))
    }
}

impl Notation {
    /// A rate of 0.9999 is not "1.000" and one of 0.0001 is not "0.000": a reader would take those
    /// for "always" and "never".
    fn spell(self, decimal: &Decimal) -> String {
        let Notation { places, is_scientific, whole } = self;
        let real = decimal.size();
        if is_scientific {
            let spelt = if real == 0.0 { "0".into() } else { decimal.scientific(places) };
            return spelt.trim_end_matches("e0").into();
        }
        let fixed = |real: f64| format!("{real:.places$}");
        let step = exp10(-(places as f64));
        if real != 0.0 && fixed(real.abs()) == fixed(0.0) {
            return format!("{}{}", if real < 0.0 { ">-" } else { "<" }, fixed(step));
        }
        match whole.filter(|&whole| step < whole && real < whole && fixed(real) == fixed(whole)) {
            Some(whole) => format!(">{}", fixed(whole - step)),
            None => group(&decimal.fixed(places)),
        }
    }

    fn spell_real(self, real: f64) -> String {
        self.spell(&Decimal::from_real(real.clamp(f64::MIN, f64::MAX)))
    }
}

fn group(number: &str) -> String {
    let digits = number.trim_start_matches('-');
    let (whole, fraction) = digits.split_at(digits.find(['.', 'e']).unwrap_or(digits.len()));
    format!("{}{}{fraction}", &number[..number.len() - digits.len()], text::grouped(whole))
}

#[cfg(test)]
mod tests {
    use knightlab_base::expr::Computed;

    use super::*;

    fn finding(cell: &str) -> Finding {
        Finding::new(cell.into(), Computed::from_cell(Value::read(cell)).unwrap(), None)
    }

    fn spelt(digits: Digits, cells: &[&str]) -> String {
        let findings: Vec<_> = cells.iter().map(|&cell| finding(cell)).collect();
        digits
            .spell_column(&Vec::from_iter(&findings))
            .iter()
            .map(TextCell::plain)
            .collect::<Vec<_>>()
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
        for (cell, [low, high], expected) in [
            ("0.0691775", [0.055_625, 0.085_618], "0.069 [0.056, 0.086]"),
            ("54.8123", [54.71, 54.92], "54.81 [54.71, 54.92]"),
            ("1300.4", [1230.2, 1370.9], "1,300 [1,230, 1,371]"),
            ("2.21e-8", [1.74e-8, 2.7e-8], "2.2×10⁻⁸ [1.7×10⁻⁸, 2.7×10⁻⁸]"),
            ("-0.46", [-0.913, -0.0104], "−0.46 [−0.91, −0.01]"),
            ("0.75", [0.75, 0.75], "0.750"),
        ] {
            let band = Band { low: Some(low), high: Some(high) };
            assert_eq!(spell_estimate(cell.parse().unwrap(), band), expected);
        }
    }

    #[test]
    fn the_end_that_is_known_decides_the_digits_of_an_open_interval() {
        for (low, high, expected) in [
            (Some(54.71), None, "54.81 [54.71, ?]"),
            (None, Some(75.0), "55 [?, 75]"),
            (None, None, "54.8 [?, ?]"),
        ] {
            assert_eq!(spell_estimate(54.8123, Band { low, high }), expected);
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
    fn no_key_gives_a_real_more_digits_than_it_has() {
        let large = ["1.23456789012e25"];
        assert_eq!(spelt(Digits::default(), &large), "1.23×10²⁵");
        let plain = Digits { scientific: Some(false), ..Digits::default() };
        assert_eq!(spelt(plain, &large), "1.23456789012×10²⁵");
        let many = Digits { places: Some(9), ..Digits::default() };
        assert_eq!(spelt(many, &["1234567.1"]), "1,234,567.10000");
        let percent = Digits { percent: true, ..Digits::default() };
        assert_eq!(spelt(percent, &["9007199254740993"]), "900,719,925,474,099,300%");
    }

    #[test]
    fn digits_among_words_are_names() {
        assert_eq!(spelt(Digits::default(), &["12345678", "1e3", "roth"]), "12345678 1e3 roth");
    }
}
