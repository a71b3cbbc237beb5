//! Expressions over tables, on counts that 64 bits do not hold.

use num_bigint::BigInt;
use proptest::prelude::*;

use super::fraction::Fraction;
use super::numeral::Numeral;
use crate::expr::*;

/// A large count, a rate, the count's logarithm as a table has it, and the count as a spreadsheet
/// saves it.
const NAMES: [&str; 4] = ["c", "rate", "log", "saved"];
const CELLS: [&str; 4] =
    ["167684692779501442536722432", "0.999999", "26.2244934195", "1.67685E+26"];

/// The cell that an expression in the [`CELLS`] gives.
fn text(source: &str) -> Result<String, Fault> {
    Expr::parse(source, &NAMES).unwrap().compute(&CELLS.map(Value::read))?.text()
}

#[test]
fn whole_numbers_are_exact_at_any_size() {
    for (source, expected) in [
        ("c / 2", "83842346389750721268361216"),
        ("c * 0.5 + 1", "83842346389750721268361217"),
        ("1 - c", "-167684692779501442536722431"),
        ("-c % 1000", "568"),
        ("c^2 / c - c", "0"),
        ("1/3 * c * 3", CELLS[0]),
        ("floor(c / 1000)", "167684692779501442536722"),
        ("ceil(c / 1000)", "167684692779501442536723"),
        ("round(-(c + 1) / 2)", "-83842346389750721268361217"),
        ("max(c, c + 1, 7) - min(abs(-c), c + 2)", "1"),
        ("floor((2^62 + 1) / 3)", "1537228672809129301"),
        ("(2^53 + 1) / 2", "4503599627370496.500"),
        ("2^64", "18446744073709551616"),
        ("1e30 + 1", "1000000000000000000000000000001"),
        ("floor((10^2000 + 1) * 7 / (10^2000 + 2))", "6"),
        ("sqrt(c^2) - c", "0"),
        ("floor(sqrt(10^60 - 1)) - 10^30", "-1"),
        ("log10(1e400)", "400"),
        ("(-1)^(c + 1)", "-1"),
    ] {
        assert_eq!(text(source).as_deref(), Ok(expected), "{source}");
    }
}

#[test]
fn other_numbers_show_only_the_digits_that_they_have() {
    for (source, expected) in [
        ("sqrt(2) * 10^30", "1.41421356237e30"),
        ("sqrt(2 * 10^800)", "1.41421356237e400"),
        ("round(10^log)", "1.67684693e26"),
        ("saved / 2", "8.384e25"),
        ("(1 - rate) * c", "1.677e20"),
        ("1 - rate", "0.000001"),
        ("log10(c) - log", "0"),
        ("1 / 10^400", "1.00000000000e-400"),
        ("(10^400)^(1/200)", "100"),
        ("2 / 3", "0.666666666667"),
    ] {
        assert_eq!(text(source).as_deref(), Ok(expected), "{source}");
    }
}

#[test]
fn a_comparison_is_exact_or_is_refused_if_rounding_would_decide_it() {
    for source in [
        "c + 0.5 > c",
        "c + rate > c",
        "c / 3 < (c + 1) / 3",
        "(c + 1) / c > (c + 2) / (c + 1)",
        "c / 2 != 83842346389750721268361217",
        "(c + 1) / 2 == 83842346389750721268361216.5",
        "sqrt(c + 1) > sqrt(c)",
        "10^23 == 1e23",
        "10^400 * rate < 1e400",
        "rate == 0.999999 and c > 1.6e26",
        "1 / 49 * 49 == 1",
    ] {
        assert_eq!(text(source).as_deref(), Ok("true"), "{source}");
    }
    for source in [
        "log(c + 1) == log(c)",
        "saved > c",
        "c * rate % 2",
        "10^log - c",
        "sin(c)",
        "c^rate > c^rate",
    ] {
        assert_eq!(text(source), Err(Fault::TooFewDigits), "{source}");
    }
}

#[test]
fn absurd_sizes_are_refused() {
    assert_eq!(text("(10^100000 - 10^99999) % 7"), Err(Fault::TooManyDigits));
    assert_eq!(text("(9 * 10^99999 + 3) % 10").as_deref(), Ok("3"));
    for source in ["9^9^9", "c^c", "exp(c)", "2.5^1e9", "10^60000 * 10^60000"] {
        assert_eq!(text(source), Err(Fault::TooManyDigits), "{source}");
    }
    assert!(Expr::parse("1e999999999", &NAMES).unwrap_err().cause().contains("100,000 digits"));
    assert_eq!(text("0.5^1e9").as_deref(), Ok("0"));
}

#[test]
fn totals_are_exact() {
    let source = "sum(n) == 2^64 + 1 and mean(n) * 3 == sum(n) and max(n) - min(n) == 2^63";
    let Ok(Formula::Totals(mut totals)) = Formula::parse(source, &["n"]) else { panic!() };
    for cell in ["9223372036854775807", "9223372036854775809", "1"] {
        totals.add(&[Value::read(cell)]).unwrap();
    }
    let values: Vec<_> = totals.values().map(|(_, value)| value.unwrap().text().unwrap()).collect();
    assert_eq!(values[..2], ["18446744073709551617", "6148914691236517205.667"]);
    assert_eq!(totals.hold(), Ok(true));
}

#[test]
fn a_score_rounds_long_numerals_and_keeps_to_64_bits() {
    let score = Score::parse("x * 0.33333333333333333333 + 1e19", &["x"]).unwrap();
    assert_eq!(score.to_string(), "x*0.3333333333333333+10000000000000000000.0");
    assert_eq!(Score::parse("x^64", &["x"]).unwrap().eval(&[2]), Err(Fault::Overflow));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_quotient_and_its_remainder_give_the_number_back(
        a in "-?[1-9][0-9]{0,40}",
        b in "[1-9][0-9]{0,22}",
    ) {
        let compute = |source| {
            let expr = Expr::parse(source, &["a", "b"]).unwrap();
            expr.compute(&[Value::read(&a), Value::read(&b)]).unwrap().text().unwrap()
        };
        let whole = |source| compute(source).parse::<BigInt>().unwrap();
        let dividend = whole("a");
        let divisor = whole("b");
        let quotient = whole("floor(a / b)");
        let remainder = whole("a % b");
        prop_assert!(BigInt::ZERO <= remainder && remainder < divisor);
        prop_assert_eq!(dividend.to_string(), (quotient * divisor + remainder).to_string());
        prop_assert_eq!(&dividend.to_string(), &a);
    }

    #[test]
    fn numerals_are_read_and_floats_are_written_as_rust_does(
        numeral in "-?[1-9]\\.[0-9]{0,25}e-?[0-9]{1,2}",
        places in 0..6usize,
    ) {
        let real: f64 = numeral.parse().unwrap();
        prop_assert_eq!(Numeral::parse(&numeral).unwrap().value.real(), real);
        prop_assert_eq!(Fraction::from_real(real).real(), real);
        let decimal = Decimal::from_real(real);
        prop_assert_eq!(decimal.scientific(places), format!("{real:.places$e}"));
        if real.abs() < 1e6 {
            prop_assert_eq!(decimal.fixed(places), format!("{real:.places$}"));
        }
    }

    #[test]
    fn the_bounds_of_a_function_hold_its_value(count in "[1-9][0-9]{13,500}") {
        for source in ["exp(log(c)) / c", "(c^(1/3))^3 / c", "10^log10(c) / c", "sqrt(c)^2 / c"] {
            let expr = Expr::parse(source, &["c"]).unwrap();
            let ratio = expr.compute(&[Value::read(&count)]).unwrap().text().unwrap();
            prop_assert_eq!(ratio, "1", "{}", source);
        }
    }
}
