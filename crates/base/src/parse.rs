//! Reading numbers, amounts and choices as people write them.

use crate::text::{excerpt, fold};
use crate::{Error, Result};

/// Reads a whole number written as `1000000`, `1_000_000`, `1e6` or `1.5e6`, exactly.
pub fn count(text: &str) -> Result<u64> {
    let not_whole = || {
        Error::new(format!("`{}` is not a whole number of 0 or more", excerpt(text)))
            .fix("write digits, as in 1000, 1_000 or 1e3")
    };
    let too_large =
        || Error::new(format!("`{}` is too large", excerpt(text))).fix("use a smaller number");
    let plain = text.trim().trim_start_matches('+').replace('_', "").to_ascii_lowercase();
    let (mantissa, exponent) = plain.split_once('e').unwrap_or((&plain, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    // "1.000" is one in English and a thousand in German.
    let ambiguous = fraction.len() == 3 && !plain.contains('e');
    let fraction = fraction.trim_end_matches('0');
    let digits = format!("{whole}{fraction}");
    if ambiguous || whole.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(not_whole());
    }
    let exponent: u32 = exponent.parse().map_err(|_| not_whole())?;
    let zeros = u32::try_from(fraction.len()).ok().and_then(|places| exponent.checked_sub(places));
    let scale = 10u64.checked_pow(zeros.ok_or_else(not_whole)?).ok_or_else(too_large)?;
    digits.parse::<u64>().ok().and_then(|value| value.checked_mul(scale)).ok_or_else(too_large)
}

/// The option that `word` names, however it is capitalised; `what` is their sort, such as "goal".
pub fn choice<T: Copy>(what: &str, word: &str, options: &[(&str, T)]) -> Result<T> {
    let folded = fold(word);
    options.iter().find(|(name, _)| fold(name) == folded).map(|&(_, option)| option).ok_or_else(
        || {
            let names: Vec<&str> = options.iter().map(|&(name, _)| name).collect();
            Error::unknown(what, word, &names)
        },
    )
}

/// Reads a span of time such as `90s`, `30m`, `8h`, `1.5d` or `1h30m`, in seconds.
pub fn duration(text: &str) -> Result<f64> {
    let unit = |one: &str| humantime::parse_duration(one).ok().map(|span| span.as_secs_f64());
    sum_of_amounts(text, unit).filter(|&seconds| seconds < 1e9).ok_or_else(|| {
        Error::new(format!("`{}` is not a span of time", excerpt(text)))
            .fix("give a number with its unit, as in 90s, 30m, 8h or 2d")
    })
}

/// Reads an amount of memory such as `500M` or `16GiB`, in bytes. Every unit is a power of 1,024.
pub fn size(text: &str) -> Result<u64> {
    let binary = parse_size::Config::new().with_binary();
    let unit = |one: &str| binary.parse_size(one).ok().map(|bytes| bytes as f64);
    sum_of_amounts(text, unit).map(|bytes| bytes as u64).ok_or_else(|| {
        Error::new(format!("`{}` is not an amount of memory", excerpt(text)))
            .fix("give a number with its unit, as in 500M or 16GiB")
    })
}

/// Adds up one or more numbers, each followed by a unit. `unit` is asked only what one of it is
/// worth, as in `1h`, because the crates refuse amounts such as `.5h`, `0.001h` and `1g512m`.
fn sum_of_amounts(text: &str, unit: impl Fn(&str) -> Option<f64>) -> Option<f64> {
    let plain = text.to_lowercase().replace(' ', "");
    let mut rest = plain.as_str();
    let mut sum = None;
    while !rest.is_empty() {
        let (number, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.')?);
        let name;
        (name, rest) =
            after.split_at(after.find(|c: char| !c.is_alphabetic()).unwrap_or(after.len()));
        let worth = unit(&format!("1{name}")).filter(|_| !name.is_empty())?;
        *sum.get_or_insert(0.0) += number.parse::<f64>().ok()? * worth;
    }
    sum
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn counts_are_read_in_every_usual_spelling() {
        for text in ["1500000", "1_500_000", "1.5e6", "15E5", " +1500000.0 ", "1.5e+6"] {
            assert_eq!(count(text), Ok(1_500_000), "{text}");
        }
    }

    #[test]
    fn doubtful_counts_are_refused() {
        for text in ["", "-1", "1.5", "1e-3", "1,000", "1.000", "1e20", "e5", "0x10"] {
            assert!(count(text).is_err(), "{text}");
        }
    }

    #[test]
    fn amounts_need_their_units() {
        assert_eq!(duration("1h 30m"), Ok(5400.0));
        assert_eq!(duration("0.5S"), Ok(0.5));
        assert_eq!(
            [duration(".5h"), duration("0.001H"), duration("2M")],
            [1800.0, 3.6, 120.0].map(Ok)
        );
        assert_eq!(["1.5 GiB", "1536mb", "1G512M"].map(size), [3 << 29; 3].map(Ok));
        for text in ["", "8", "-1h", "h", "1h30", "1x"] {
            assert!(duration(text).is_err() && size(text).is_err(), "{text}");
        }
    }

    proptest! {
        #[test]
        fn a_span_of_time_is_never_negative_or_endless(text in "[0-9.hmsé -]{0,12}") {
            prop_assert!(duration(&text).iter().all(|seconds| (0.0..1e9).contains(seconds)));
        }

        #[test]
        fn any_count_reads_back(number: u64) {
            prop_assert_eq!(count(&number.to_string()), Ok(number));
        }
    }
}
