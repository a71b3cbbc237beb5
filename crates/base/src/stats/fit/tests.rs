//! Seeded simulations of fits. `cargo test fit::tests -- --nocapture` prints the shares.

use libm::exp;

use super::*;
use crate::random::SplitMix;
use crate::stats::{Confidence, Design, Strata};

/// The model `function(a + b x)`, where x is the number of the row.
struct Linked {
    function: fn(f64) -> f64,
    derivative: fn(f64) -> f64,
}

const LOGISTIC: Linked = Linked { function: logistic, derivative: |x| logistic(x) * logistic(-x) };
const EXPONENTIAL: Linked = Linked { function: exp, derivative: exp };
const LINE: Linked = Linked { function: |x| x, derivative: |_| 1.0 };

fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + exp(-x))
}

fn if_finite(value: f64) -> Option<f64> {
    value.is_finite().then_some(value)
}

impl Model for Linked {
    fn value(&self, parameters: &[f64], row: usize) -> Option<f64> {
        if_finite((self.function)(parameters[0] + parameters[1] * row as f64))
    }

    fn with_slopes(&self, parameters: &[f64], row: usize) -> Option<(f64, Vec<f64>)> {
        let slope = (self.derivative)(parameters[0] + parameters[1] * row as f64);
        Some((self.value(parameters, row)?, vec![slope, slope * row as f64]))
    }
}

/// `a exp(b x)`, whose first parameter is a small positive quantity when events are rare.
struct Scaled;

impl Model for Scaled {
    fn value(&self, parameters: &[f64], row: usize) -> Option<f64> {
        if_finite(parameters[0] * exp(parameters[1] * row as f64))
    }

    fn with_slopes(&self, parameters: &[f64], row: usize) -> Option<(f64, Vec<f64>)> {
        let value = Model::value(self, parameters, row)?;
        Some((value, vec![exp(parameters[1] * row as f64), value * row as f64]))
    }
}

/// A model's value at one row.
struct AtRow<'a> {
    model: &'a dyn Model,
    row: usize,
}

impl Quantity for AtRow<'_> {
    fn with_slopes(&self, parameters: &[f64]) -> Option<(f64, Vec<f64>)> {
        self.model.with_slopes(parameters, self.row)
    }
}

/// Rows that each have a stream of their own.
fn independent(measurements: impl IntoIterator<Item = Measurement>) -> Vec<Observation> {
    let observation = |(stream, measurement)| Observation { measurement, inflation: 1.0, stream };
    measurements.into_iter().enumerate().map(observation).collect()
}

fn counts(successes: &[f64], trials: f64) -> Vec<Observation> {
    independent(successes.iter().map(|&successes| Measurement::Count { successes, trials }))
}

/// Values without errors, from a `law` of the row's number.
fn plain(rows: u32, mut law: impl FnMut(f64) -> f64) -> Vec<Observation> {
    independent((0..rows).map(|x| Measurement::Plain(law(x.into()))))
}

fn fit(
    model: &dyn Model,
    observations: &[Observation],
    first_guesses: [f64; 2],
) -> Result<Fit, Unfit> {
    let inputs = &[(0..observations.len()).map(|row| row as f64).collect::<Vec<_>>()];
    let confidence = Confidence::USUAL;
    Fit::new(
        model,
        &Problem {
            observations,
            inputs,
            first_guesses: &first_guesses,
            confidence,
            widening: Widening::OnMisfit,
        },
    )
}

/// The ends of a quantity's interval, with a missing one as infinite.
fn interval(fit: &Fit, model: &dyn Model, quantity: &dyn Quantity) -> [f64; 2] {
    let inference = fit.infer(model, quantity).unwrap();
    [inference.low.unwrap_or(f64::NEG_INFINITY), inference.high.unwrap_or(f64::INFINITY)]
}

/// 1 if the interval holds the truth, and otherwise 0, for counting.
fn holds(ends: [f64; 2], truth: f64) -> u32 {
    let [low, high] = ends;
    u32::from((low..=high).contains(&truth))
}

/// 1 if the model is called wrong, and otherwise 0, for counting.
fn is_misfit(fit: &Fit) -> u32 {
    u32::from(fit.misfit.p_value.is_some_and(|p_value| p_value < MISFIT_LEVEL))
}

/// A random number of successes.
fn binomial(trials: u64, chance: f64, mix: &mut SplitMix) -> u64 {
    (0..trials).filter(|_| mix.uniform() < chance).count() as u64
}

#[test]
fn intervals_and_bands_cover_and_only_a_wrong_model_is_called_one() {
    let mut mix = SplitMix::new(1);
    let mut slopes = 0;
    let mut bands = 0;
    let mut false_alarms = 0;
    let mut alarms = 0;
    for _ in 0..1000 {
        let successes =
            (0..12).map(|row| binomial(100, logistic(3.0 - 0.5 * f64::from(row)), &mut mix));
        let rows = counts(&successes.map(|count| count as f64).collect::<Vec<_>>(), 100.0);
        let right = fit(&LOGISTIC, &rows, [0.0; 2]).unwrap();
        slopes += holds(interval(&right, &LOGISTIC, &Parameter(1)), -0.5);
        bands += holds(
            interval(&right, &LOGISTIC, &AtRow { model: &LOGISTIC, row: 11 }),
            logistic(-2.5),
        );
        false_alarms += is_misfit(&right);
        alarms += is_misfit(&fit(&EXPONENTIAL, &rows, [-0.1; 2]).unwrap());
    }
    println!(
        "of 1,000: {slopes} slopes, {bands} bands, {false_alarms} false alarms, {alarms} true ones"
    );
    assert!([slopes, bands].iter().all(|covered| (930..970).contains(covered)));
    assert!(false_alarms < 22 && alarms > 990);
}

#[test]
fn a_handful_of_events_gives_a_positive_interval_and_no_false_misfit() {
    let mut mix = SplitMix::new(2);
    let mut fits = 0;
    let mut covered = 0;
    let mut false_alarms = 0;
    for _ in 0..1000 {
        let successes =
            (0..12).map(|row| binomial(300, 0.01 * exp(-0.4 * f64::from(row)), &mut mix));
        let rows = counts(&successes.map(|count| count as f64).collect::<Vec<_>>(), 300.0);
        let Ok(fitted) = fit(&Scaled, &rows, [0.01, 0.0]) else { continue };
        let ends = interval(&fitted, &Scaled, &Parameter(0));
        assert!(ends[0] > 0.0, "{ends:?}: {rows:?}");
        fits += 1;
        covered += holds(ends, 0.01);
        false_alarms += is_misfit(&fitted);
    }
    println!("few events, of {fits}: {covered} cover, {false_alarms} false alarms");
    assert!(fits > 980 && covered > 920 && false_alarms < 15);
}

#[test]
fn an_interval_does_not_depend_on_how_the_model_is_written() {
    let rows = counts(&[2.0, 1.0, 0.0, 1.0, 0.0], 1000.0);
    let direct = interval(&fit(&Scaled, &rows, [0.01, 0.0]).unwrap(), &Scaled, &Parameter(0));
    let of_logarithm = fit(&EXPONENTIAL, &rows, [-1.0, 0.0]).unwrap();
    let by_logarithm = interval(&of_logarithm, &EXPONENTIAL, &Parameter(0)).map(exp);
    for end in 0..2 {
        assert!(
            (direct[end] / by_logarithm[end] - 1.0).abs() < 1e-5,
            "{direct:?} {by_logarithm:?}"
        );
    }
}

#[test]
fn pooling_sparse_rows_does_not_hide_events_that_the_model_rules_out() {
    let rows = counts(&[5000.0, 600.0, 60.0, 6.0, 1.0, 0.0, 0.0, 0.0, 0.0, 2.0], 10_000.0);
    assert_eq!(is_misfit(&fit(&EXPONENTIAL, &rows, [-1.0; 2]).unwrap()), 1);
}

/// The strata of a row differ greatly, or have rare failures that gather in some of them.
#[test]
fn many_trials_from_a_few_sampled_strata_are_covered() {
    let design = Design::Clustered { population: 1 << 40, is_random: true };
    for level in [1.5, 6.0] {
        let mut mix = SplitMix::new(3);
        let mut covered = [0; 2];
        for _ in 0..300 {
            let mut measurements = Vec::new();
            let mut clusterings = Vec::new();
            for row in 0..12 {
                let failing = logistic(0.1 * f64::from(row) - level);
                let stratum = |_| {
                    let chance = failing * if mix.below(2) == 0 { 0.1 } else { 1.9 };
                    20 - binomial(20, chance, &mut mix)
                };
                let strata = Strata::new(20, (0..20).map(stratum));
                let estimate = strata.estimate(design, Confidence::USUAL).unwrap();
                let effective_trials =
                    if strata.total().is_constant() { None } else { estimate.effective_size };
                measurements.push(Measurement::Count {
                    successes: strata.successes() as f64,
                    trials: 400.0,
                });
                clusterings.push(Some(Clustering { strata: 20.0, effective_trials }));
            }
            let mut rows = independent(measurements);
            allow_for_clusters(&mut rows, &clusterings);
            let fitted = fit(&LOGISTIC, &rows, [0.0; 2]).unwrap();
            covered[0] += holds(interval(&fitted, &LOGISTIC, &Parameter(0)), level);
            covered[1] += holds(interval(&fitted, &LOGISTIC, &Parameter(1)), -0.1);
        }
        println!("sampled strata at {level}, of 300: {covered:?}");
        assert!(covered.iter().all(|&count| count >= 279), "{covered:?}");
    }
}

#[test]
fn rows_of_one_stream_are_worth_no_more_than_one_of_them() {
    /// Each row of `LOGISTIC` twice.
    struct Doubled;
    impl Model for Doubled {
        fn value(&self, parameters: &[f64], row: usize) -> Option<f64> {
            Model::value(&LOGISTIC, parameters, row / 2)
        }
        fn with_slopes(&self, parameters: &[f64], row: usize) -> Option<(f64, Vec<f64>)> {
            LOGISTIC.with_slopes(parameters, row / 2)
        }
    }
    let rows = counts(&[90.0, 72.0, 55.0, 31.0], 100.0);
    let twice: Vec<_> = rows.iter().flat_map(|&row| [row, row]).collect();
    let single = interval(&fit(&LOGISTIC, &rows, [0.0; 2]).unwrap(), &LOGISTIC, &Parameter(1));
    let double = interval(&fit(&Doubled, &twice, [0.0; 2]).unwrap(), &Doubled, &Parameter(1));
    assert!((0..2).all(|end| (single[end] - double[end]).abs() < 1e-6), "{single:?} {double:?}");
}

#[test]
fn scatter_beyond_chance_widens_the_intervals_by_itself() {
    let mut mix = SplitMix::new(4);
    let mut covered = 0;
    for _ in 0..300 {
        let measurement = |row| {
            let value = 2.0 * f64::from(row) + 4.0 * mix.normal();
            Measurement::Weighted { value, error: 1.0 }
        };
        let fitted = fit(&LINE, &independent((0..10).map(measurement)), [0.0; 2]).unwrap();
        covered += holds(interval(&fitted, &LINE, &Parameter(1)), 2.0);
    }
    assert!(covered >= 276, "{covered} of 300");
}

#[test]
fn rare_rates_with_their_lopsided_bands_are_covered() {
    let mut mix = SplitMix::new(5);
    let mut covered = [0; 2];
    for _ in 0..500 {
        let estimate = |_| {
            let strata = Strata::new(200, [binomial(200, 0.01, &mut mix)]);
            strata.estimate(Design::Single, Confidence::USUAL).unwrap()
        };
        let estimates: Vec<_> = (0..31).map(estimate).collect();
        let by_ends = estimates.iter().map(|row| {
            Measurement::with_interval(row.rate, [row.low, row.high], Confidence::USUAL)
        });
        let by_width = estimates.iter().map(|row| Measurement::Weighted {
            value: row.rate,
            error: row.half_width() / Confidence::USUAL.z,
        });
        for (count, rows) in covered.iter_mut().zip([independent(by_ends), independent(by_width)]) {
            let fitted = fit(&Scaled, &rows, [0.02, 0.0]).unwrap();
            *count += holds(interval(&fitted, &Scaled, &AtRow { model: &Scaled, row: 15 }), 0.01);
        }
    }
    println!("lopsided bands, of 500, by their ends and by their widths alone: {covered:?}");
    assert!(covered[0] >= 460 && covered[1] < 400, "{covered:?}");
}

#[test]
fn the_start_does_not_matter_even_if_it_gives_no_rate() {
    let rows = counts(&[900.0, 700.0, 560.0, 420.0, 350.0], 1000.0);
    let best = fit(&EXPONENTIAL, &rows, [-0.1; 2]).unwrap().best.parameters;
    for first_guesses in [[0.0; 2], [2.0, 1.0], [-20.0, 0.0], [0.0, -9.0]] {
        let parameters = fit(&EXPONENTIAL, &rows, first_guesses).unwrap().best.parameters;
        assert!(
            (0..2).all(|index| (parameters[index] - best[index]).abs() < 1e-6),
            "{first_guesses:?}: {parameters:?}"
        );
    }
}

/// The expected values are SciPy's, from a search with the rates held at or below 1.
#[test]
fn a_rate_that_is_held_at_one_has_an_interval_that_ends_there() {
    let held = fit(&EXPONENTIAL, &counts(&[100.0, 99.0, 80.0, 50.0], 100.0), [-0.5, -0.1]).unwrap();
    let [low, high] = interval(&held, &EXPONENTIAL, &Parameter(0));
    assert!(held.parameters()[0].abs() < 1e-6 && high.abs() < 1e-6 && low < -0.005, "{low} {high}");
    let rising = counts(&[56., 60., 58., 59., 60., 59., 59., 59., 60., 60., 60., 60., 60.], 60.0);
    let rising = fit(&EXPONENTIAL, &rising, [-0.1, 0.0]).unwrap();
    assert!((rising.parameters()[1] - 0.002_158_743).abs() < 1e-8);
    let [low, high] = interval(&rising, &EXPONENTIAL, &Parameter(1));
    assert!((low - 0.000899000).abs() < 1e-6 && (high - 0.003786347).abs() < 1e-6, "{low} {high}");
}

#[test]
fn an_end_that_the_data_do_not_bound_is_missing() {
    /// The row at which `LOGISTIC` is a half.
    struct Midpoint;
    impl Quantity for Midpoint {
        fn with_slopes(&self, parameters: &[f64]) -> Option<(f64, Vec<f64>)> {
            let value = -parameters[0] / parameters[1];
            Some((value, vec![-1.0 / parameters[1], -value / parameters[1]]))
        }
    }
    let flat = fit(&LOGISTIC, &counts(&[18.0, 17.0, 17.0, 15.0], 20.0), [0.0; 2]).unwrap();
    let midpoint = flat.infer(&LOGISTIC, &Midpoint).unwrap();
    assert!(midpoint.low.unwrap() > 3.0 && midpoint.high.is_none(), "{midpoint:?}");
}

#[test]
fn data_without_a_finite_best_fit_get_none() {
    for successes in [[9.0; 4], [0.0; 4], [9.0, 9.0, 0.0, 0.0], [9.0, 4.0, 0.0, 0.0]] {
        assert_eq!(
            fit(&LOGISTIC, &counts(&successes, 9.0), [0.0; 2]).err(),
            Some(Unfit::Undetermined)
        );
    }
    assert_eq!(fit(&LINE, &plain(2, |_| 1.0), [0.0; 2]).err(), Some(Unfit::TooFewRows));
    assert_eq!(fit(&EXPONENTIAL, &counts(&[1.0; 3], 9.0), [1e3; 2]).err(), Some(Unfit::BadStart));
}

#[test]
fn plain_values_show_a_bend_or_a_cycle_and_an_exact_law_shows_nothing() {
    let laws: [fn(f64) -> f64; 7] = [
        |x| x * x,
        |x| exp(x / 4.0),
        |x| (x + 1.0).sqrt(),
        |x| x + x % 2.0,
        |x| 2.0 * (x / 3.0).floor(),
        |x| (x / 4.0).floor(),
        |x| x + x % 2.0 * (3.0 + x / 10.0),
    ];
    for (index, law) in laws.into_iter().enumerate() {
        for rows in [9, 20, 200] {
            let fitted = fit(&LINE, &plain(rows, law), [0.0; 2]).unwrap();
            assert_eq!(is_misfit(&fitted), 1, "law {index}, {rows} rows: {:?}", fitted.misfit);
        }
    }
    let exact = fit(&LINE, &plain(20, |x| 0.1 * x), [1.0; 2]).unwrap();
    assert!(exact.misfit.p_value.is_none() && (exact.parameters()[1] - 0.1).abs() < 1e-12);
}

#[test]
fn plain_noise_is_seldom_called_a_misfit_even_if_its_size_varies() {
    let mut mix = SplitMix::new(6);
    for rows in [6, 15, 60] {
        for growth in [0.0, 3.0] {
            let mut alarms = 0;
            for _ in 0..1000 {
                let noisy = |x: f64| x + mix.normal() * exp(growth * x / f64::from(rows));
                alarms += is_misfit(&fit(&LINE, &plain(rows, noisy), [0.0; 2]).unwrap());
            }
            println!("{rows} plain rows, growth {growth}: {alarms} false alarms in 1,000");
            assert!(
                alarms <= if growth == 0.0 { 15 } else { 40 },
                "{alarms}: {rows} rows, growth {growth}"
            );
        }
    }
}

/// A logistic curve over many rows, which counts how often it is worked out.
#[derive(Default)]
struct Counted {
    evaluations: std::cell::Cell<usize>,
}

impl Counted {
    const ROWS: usize = 20_000;

    fn x(row: usize) -> f64 {
        30.0 + 40.0 * row as f64 / Counted::ROWS as f64
    }
}

impl Model for Counted {
    fn value(&self, parameters: &[f64], row: usize) -> Option<f64> {
        self.evaluations.set(self.evaluations.get() + 1);
        Some(logistic(parameters[0] + parameters[1] * Counted::x(row)))
    }

    fn with_slopes(&self, parameters: &[f64], row: usize) -> Option<(f64, Vec<f64>)> {
        let value = self.value(parameters, row)?;
        let slope = value * (1.0 - value);
        Some((value, vec![slope, slope * Counted::x(row)]))
    }
}

#[test]
fn an_interval_from_many_rows_takes_few_passes_over_them() {
    let mut mix = SplitMix::new(8);
    let successes = (0..Counted::ROWS)
        .map(|row| binomial(2, logistic(3.0 - 0.05 * Counted::x(row)), &mut mix) as f64);
    let model = Counted::default();
    let fitted = fit(&model, &counts(&successes.collect::<Vec<_>>(), 2.0), [0.0; 2]).unwrap();
    for quantity in [
        &Parameter(1) as &dyn Quantity,
        &AtRow { model: &model, row: 0 },
        &AtRow { model: &model, row: 9000 },
    ] {
        model.evaluations.set(0);
        let [low, high] = interval(&fitted, &model, quantity);
        let passes = model.evaluations.get() / Counted::ROWS;
        assert!(low < high && high - low < 0.03 && passes < 70, "{low} {high} {passes}");
    }
}
