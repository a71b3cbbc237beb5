//! Reading numbers, amounts and choices as people write them.

use crate::text::{excerpt, fold};
use crate::{Error, Result};

/// A span of time must be shorter than this, which is about 32 years, so that a clock can reach it.
const LONGEST_SECONDS: f64 = 1e9;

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
    let is_ambiguous = fraction.len() == 3 && !plain.contains('e');
    let fraction = fraction.trim_end_matches('0');
    let digits = format!("{whole}{fraction}");
    if is_ambiguous || whole.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(not_whole());
    }

    // The exponent must move the point past every digit of the fraction. What is left adds zeros.
    let exponent: u32 = exponent.parse().map_err(|_| not_whole())?;
    let places = u32::try_from(fraction.len()).map_err(|_| not_whole())?;
    let zeros = exponent.checked_sub(places).ok_or_else(not_whole)?;
    let scale = 10u64.checked_pow(zeros).ok_or_else(too_large)?;
    let unscaled: u64 = digits.parse().map_err(|_| too_large())?;
    unscaled.checked_mul(scale).ok_or_else(too_large)
}

/// The option that `word` names, however it is capitalised. `what` is the noun by which an error
/// calls the options, such as "goal".
pub fn choice<T: Copy>(what: &str, word: &str, options: &[(&str, T)]) -> Result<T> {
    let folded = fold(word);
    for &(name, option) in options {
        if fold(name) == folded {
            return Ok(option);
        }
    }
    let names: Vec<&str> = options.iter().map(|&(name, _)| name).collect();
    Err(Error::unknown(what, word, &names))
}

/// Reads a span of time such as `90s`, `30m`, `8h`, `1.5d` or `1h30m`, in seconds.
pub fn duration(text: &str) -> Result<f64> {
    // Letter case makes no difference, so `2M` is two minutes and not humantime's two months.
    match humantime::parse_duration(&text.to_lowercase()) {
        Ok(span) if span.as_secs_f64() < LONGEST_SECONDS => Ok(span.as_secs_f64()),
        _ => Err(Error::new(format!("`{}` is not a span of time", excerpt(text)))
            .fix("give whole numbers with their units, as in 90s, 30m, 1h20m or 2d")),
    }
}

/// Reads an amount of memory such as `500M` or `16GiB`, in bytes. Every unit is a power of 1,024.
pub fn size(text: &str) -> Result<u64> {
    // Whoever writes a bare `8` does not mean eight bytes.
    let has_unit = text.trim().ends_with(char::is_alphabetic);
    match parse_size::Config::new().with_binary().parse_size(text.trim()) {
        Ok(bytes) if has_unit => Ok(bytes),
        _ => Err(Error::new(format!("`{}` is not an amount of memory", excerpt(text)))
            .fix("give a number with its unit, as in 500M or 16GiB")),
    }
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
    fn spans_of_time_are_read_in_any_letter_case() {
        for (text, seconds) in [
            ("0s", 0.0),
            ("90s", 90.0),
            ("30m", 1800.0),
            ("8h", 28_800.0),
            ("2d", 172_800.0),
            ("1.5d", 129_600.0),
            ("1h30m", 5400.0),
            ("1h 30m", 5400.0),
            ("0.5S", 0.5),
            ("0.03ms", 3e-5),
            ("2M", 120.0),
        ] {
            assert_eq!(duration(text), Ok(seconds), "{text}");
        }
    }

    #[test]
    fn a_fraction_that_is_finer_than_its_unit_allows_is_refused_and_not_rounded() {
        assert_eq!(duration("0.026000s"), Ok(0.026));
        for text in ["0.026000000000000002s", "1.333h"] {
            assert!(duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn every_unit_of_memory_is_a_power_of_1024() {
        for (text, bytes) in [
            ("250K", 250 << 10),
            ("500M", 500 << 20),
            ("4G", 4 << 30),
            ("16GiB", 16 << 30),
            ("1.5 GiB", 3 << 29),
            ("1536mb", 3 << 29),
        ] {
            assert_eq!(size(text), Ok(bytes), "{text}");
        }
    }

    #[test]
    fn amounts_need_their_units() {
        for text in ["", "8", "-1h", "-1G", "h", "G", "1h30", "1x", "1e3"] {
            assert!(duration(text).is_err() && size(text).is_err(), "{text}");
        }
    }

    proptest! {
        #[test]
        fn a_span_of_time_is_never_negative_or_endless(text in "[0-9.hmsé -]{0,12}") {
            if let Ok(seconds) = duration(&text) {
                prop_assert!((0.0..LONGEST_SECONDS).contains(&seconds));
            }
        }

        #[test]
        fn any_count_reads_back(number: u64) {
            prop_assert_eq!(count(&number.to_string()), Ok(number));
        }
    }
}
