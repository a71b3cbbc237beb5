//! Choosing round values to mark on an axis, and spelling them.

use knightlab_base::text;

use super::font::SMALL;
use super::scale::{Scale, Tick, TickValues};
use crate::math;

impl Scale {
    /// As many as suit its length.
    pub fn choose_ticks(&mut self) {
        (self.ticks, self.minor_ticks) = match &self.tick_values {
            TickValues::Names(names) => (self.named_ticks(names), Vec::new()),
            _ if self.log => self.logarithmic_ticks(),
            _ => (self.even_ticks(), Vec::new()),
        };
        if self.is_bare {
            for tick in &mut self.ticks {
                tick.label.clear();
            }
        }
    }

    /// Whether neighbouring labels leave a `gap`, in type sizes, between them.
    fn has_room(&self, ticks: &[Tick], gap: f64) -> bool {
        let breadth = |tick: &Tick| {
            if self.horizontal {
                self.typeface.width(&tick.label, SMALL)
            } else {
                tick.label.lines().count() as f64 * SMALL
            }
        };
        ticks.windows(2).all(|pair| {
            let distance = (self.share(pair[1].at) - self.share(pair[0].at)).abs() * self.length;
            distance >= (breadth(&pair[0]) + breadth(&pair[1])) / 2.0 + gap * SMALL
        })
    }

    /// Every name, or every second, third and so on.
    fn named_ticks(&self, names: &[String]) -> Vec<Tick> {
        let tick = |(at, name): (usize, &String)| Tick { at: at as f64, label: name.clone() };
        let gap = if self.horizontal { 0.5 } else { 0.1 };
        (1..)
            .map(|step| names.iter().enumerate().step_by(step).map(tick).collect::<Vec<_>>())
            .find(|ticks| self.has_room(ticks, gap))
            .expect("one name has room")
    }

    /// Multiples of 1, 2 or 5 times a power of ten.
    fn even_ticks(&self) -> Vec<Tick> {
        let mut low = self.low;
        let mut high = self.high;
        let mut gap = 1.2;
        let mut most = 8;
        if self.horizontal {
            most = (self.length / (5.0 * SMALL)).clamp(9.0, 16.0) as usize;
        }
        if let TickValues::Cells { first, last, step } = self.tick_values {
            low = first;
            high = last;
            gap = 0.5;
            most = 12;
            let count = ((last - first) / step) as usize + 1;
            let each = labelled((0..count.min(most)).map(|n| first + n as f64 * step).collect(), 0);
            if count <= most && self.has_room(&each, gap) {
                return each;
            }
        }
        let mut power = libm::log10((self.high - self.low) / 20.0).floor() as i32;
        if !matches!(self.tick_values, TickValues::Reals) {
            power = power.max(0);
        }
        let mut chosen = Vec::new();
        for (digit, power) in (power..power + 4).flat_map(|p| [1.0, 2.0, 5.0].map(|d| (d, p))) {
            let step = digit * libm::exp10(power.into());
            let multiples = (low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64;
            let ticks = labelled(multiples.map(|n| n as f64 * step).collect(), power);
            if ticks.len() < 2 && !chosen.is_empty() && self.has_room(&chosen, 0.2) {
                break;
            }
            chosen = ticks;
            if chosen.len() <= most && self.has_room(&chosen, gap) {
                break;
            }
        }
        chosen
    }

    /// With the minor ticks between them.
    fn logarithmic_ticks(&self) -> (Vec<Tick>, Vec<f64>) {
        let first = self.transform(self.low).floor() as i32;
        let last = self.transform(self.high).ceil() as i32;
        let plain = self.low > 2e-5 && self.high < 9e5;
        let ticks_at = |digits: &[u8], stride: i32| -> Vec<Tick> {
            let powers = (first..=last).filter(|power| power % stride == 0);
            let tick = |digit: u8, power: i32| {
                let at = f64::from(digit) * libm::exp10(power.into());
                let label = if plain { decimal(at, power) } else { scientific(at, power) };
                Tick { at, label }
            };
            let ticks = powers.flat_map(|power| digits.iter().map(move |&d| tick(d, power)));
            ticks.filter(|tick| (-1e-9..=1.0 + 1e-9).contains(&self.share(tick.at))).collect()
        };
        let fine = ticks_at(&[1, 2, 5], 1);
        if fine.len() < 3 {
            return (self.even_ticks(), Vec::new());
        }
        let fine = Some(fine).filter(|_| ticks_at(&[1], 1).len() < 3);
        let coarse = [1, 2, 3, 5, 10, 20, 50, 100, 1000].into_iter().map(|n| ticks_at(&[1], n));
        let fits = |ticks: &Vec<Tick>| self.has_room(ticks, 0.8);
        let ticks = fine.into_iter().chain(coarse).find(fits).unwrap_or_default();
        let is_roomy = self.length / f64::from(last - first) > 2.0 * SMALL;
        let all = ticks_at(&[1, 2, 3, 4, 5, 6, 7, 8, 9], 1).into_iter().map(|tick| tick.at);
        let minor = all.filter(|&at| is_roomy && ticks.iter().all(|tick| tick.at != at)).collect();
        (ticks, minor)
    }
}

/// Ticks at `values`, which are multiples of ten to the `power`.
fn labelled(values: Vec<f64>, power: i32) -> Vec<Tick> {
    let largest = values.iter().fold(0.0, |most, value| value.abs().max(most));
    let plain = largest < 1e7 && power >= -5;
    let label = |at| if plain { decimal(at, power) } else { scientific(at, power) };
    values.into_iter().map(|at| Tick { at, label: label(at) }).collect()
}

fn decimal(value: f64, power: i32) -> String {
    let sign = if value < 0.0 { "−" } else { "" };
    let digits = format!("{:.*}", (-power).max(0) as usize, value.abs());
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    format!("{sign}{}{fraction}", text::grouped(whole))
}

/// `2.5×10⁷`, with digits down to ten to the `power`.
fn scientific(value: f64, power: i32) -> String {
    if value == 0.0 {
        return "0".into();
    }
    let places = (libm::log10(value.abs()).round() as i32 - power).clamp(0, 14) as usize;
    let spelt = format!("{value:.places$e}");
    let (digits, exponent) = spelt.split_once('e').expect("that format has an exponent");
    let digits =
        if places > 0 { digits.trim_end_matches('0').trim_end_matches('.') } else { digits };
    let spelt = math::with_power(&format!("{digits}e{exponent}"));
    spelt.strip_prefix("1×").unwrap_or(&spelt).into()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chart::Axis;
    use crate::chart::scale::Extent;

    fn scale(values: &[f64], axis: &Axis) -> Option<Scale> {
        let mut scale = Scale::fit(axis, Extent::of(values.iter().copied(), axis), 0.03).ok()?;
        scale.length = 125.0;
        scale.choose_ticks();
        Some(scale)
    }

    fn labels(values: &[f64], log: bool) -> String {
        let ticks = scale(values, &Axis { log, ..Axis::default() }).unwrap().ticks;
        ticks.into_iter().map(|tick| tick.label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_whole_where_the_values_are() {
        assert_eq!(labels(&[0.0, 0.5, 1.0], false), "0.0 0.2 0.4 0.6 0.8 1.0");
        assert_eq!(labels(&[5.0, 7.0], false), "5 6 7");
        assert_eq!(labels(&[5.0, 6.0], false), "5 6");
        assert_eq!(labels(&[8.0], false), "7 8 9");
        assert_eq!(labels(&[1.0], false), labels(&[0.0], false));
        assert_eq!(labels(&[-1e4, 2e4], false), "−10,000 −5,000 0 5,000 10,000 15,000 20,000");
        assert_eq!(labels(&[0.0, 2.6e13], false), "0 5×10¹² 10¹³ 1.5×10¹³ 2×10¹³ 2.5×10¹³");
    }

    #[test]
    fn a_logarithmic_axis_has_ticks_however_short_or_long() {
        assert_eq!(labels(&[0.0, 0.2, 0.8], true), "0.2 0.4 0.6 0.8");
        assert_eq!(labels(&[5.0, 100.0], true), "5 10 20 50 100");
        assert_eq!(labels(&[100.0, 1e5], true), "100 1,000 10,000 100,000");
        assert_eq!(labels(&[0.001, 1.0], true), "0.001 0.01 0.1 1");
        assert_eq!(labels(&[1.0, 1e13], true), "10⁰ 10² 10⁴ 10⁶ 10⁸ 10¹⁰ 10¹²");
    }

    fn value() -> impl Strategy<Value = f64> {
        prop_oneof![
            any::<f64>(),
            (-3..4).prop_map(f64::from),
            (0..9).prop_map(|n| 1.0 + f64::from(n) * 1e-12)
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 5000,
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_values_give_an_axis_with_ticks_on_it_or_an_error(
            values in prop::collection::vec(value(), 0..3),
            low in prop::option::of(value()),
            high in prop::option::of(value()),
            log: bool,
        ) {
            if let Some(scale) = scale(&values, &Axis { low, high, log, ..Axis::default() }) {
                prop_assert!(scale.low < scale.high && !scale.ticks.is_empty(), "{scale:?}");
                for &at in scale.ticks.iter().map(|tick| &tick.at).chain(&scale.minor_ticks) {
                    prop_assert!((-0.01..1.01).contains(&scale.share(at)), "{scale:?}");
                }
            }
        }
    }
}
