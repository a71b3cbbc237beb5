use libm::exp;

use super::*;
use crate::random::SplitMix;

/// A function of `a + b x`, where x is the number of the row; and its derivative.
struct Linked(fn(f64) -> f64, fn(f64) -> f64);

const LOGISTIC: Linked = Linked(logistic, |at| logistic(at) * logistic(-at));
const EXPONENTIAL: Linked = Linked(exp, exp);
const LINE: Linked = Linked(|at| at, |_| 1.0);

fn logistic(at: f64) -> f64 {
    1.0 / (1.0 + exp(-at))
}

impl Model for Linked {
    fn value(&self, parameters: &[f64], row: usize) -> Option<f64> {
        Some(self.0(parameters[0] + parameters[1] * row as f64)).filter(|it| it.is_finite())
    }

    fn with_slopes(&self, parameters: &[f64], row: usize) -> Option<(f64, Vec<f64>)> {
        let slope = self.1(parameters[0] + parameters[1] * row as f64);
        Some((self.value(parameters, row)?, vec![slope, slope * row as f64]))
    }
}

fn counts(successes: &[f64], trials: f64) -> Vec<Measurement> {
    successes.iter().map(|&successes| Measurement::Count { successes, trials }).collect()
}

fn fit(model: &Linked, measurements: &[Measurement], first: [f64; 2]) -> Result<Fit, Unfit> {
    Fit::new(model, measurements, &first, (Confidence::USUAL, false))
}

#[test]
fn intervals_and_bands_cover_and_only_a_wrong_model_is_called_one() {
    let mut mix = SplitMix::new(1);
    let [mut slopes, mut bands, mut false_alarms, mut alarms] = [0; 4];
    for _ in 0..1000 {
        let successes = (0..12).map(|row| {
            let rate = logistic(3.0 - 0.5 * f64::from(row));
            (0..100).filter(|_| mix.uniform() < rate).count() as f64
        });
        let rows = counts(&Vec::from_iter(successes), 100.0);
        let right = fit(&LOGISTIC, &rows, [0.0; 2]).unwrap();
        let [_, low, high] = right.predict(&LOGISTIC, 11).unwrap();
        slopes += u32::from((right.parameters[1] + 0.5).abs() < right.reach * right.error(1));
        bands += u32::from((low..high).contains(&logistic(-2.5)));
        false_alarms += u32::from(right.misfit.p_value < Some(0.01));
        alarms +=
            u32::from(fit(&EXPONENTIAL, &rows, [-0.1; 2]).unwrap().misfit.p_value < Some(0.01));
    }
    println!(
        "of 1,000: {slopes} slopes, {bands} bands, {false_alarms} false alarms, {alarms} true ones"
    );
    assert!([slopes, bands].iter().all(|covered| (930..970).contains(covered)));
    assert!(false_alarms < 22 && alarms > 990);
}

#[test]
fn the_start_does_not_matter_even_if_it_gives_no_rate() {
    let rows = counts(&[900.0, 700.0, 560.0, 420.0, 350.0], 1000.0);
    let best = fit(&EXPONENTIAL, &rows, [-0.1; 2]).unwrap().parameters;
    for first in [[0.0; 2], [2.0, 1.0], [-20.0, 0.0], [0.0, -9.0]] {
        let found = fit(&EXPONENTIAL, &rows, first).unwrap().parameters;
        assert!((0..2).all(|at| (found[at] - best[at]).abs() < 1e-6), "{first:?}: {found:?}");
    }
}

#[test]
fn a_rate_that_is_held_at_one_is_said_to_be_and_keeps_an_interval() {
    let held = fit(&EXPONENTIAL, &counts(&[100.0, 99.0, 80.0, 50.0], 100.0), [-0.5, -0.1]).unwrap();
    assert!(held.is_at_a_bound && held.parameters[0].abs() < 1e-6 && held.error(0) > 0.005);
    // SciPy finds the same slope when the last rate is held at 1.
    let rising = counts(&[56., 60., 58., 59., 60., 59., 59., 59., 60., 60., 60., 60., 60.], 60.0);
    let rising = fit(&EXPONENTIAL, &rising, [-0.1, 0.0]).unwrap();
    assert!(rising.is_at_a_bound && (rising.parameters[1] - 0.002_158_743).abs() < 1e-8);
    let far = counts(&[100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 100.0, 95.0, 40.0, 2.0], 100.0);
    assert!(!fit(&LOGISTIC, &far, [0.0; 2]).unwrap().is_at_a_bound);
}

#[test]
fn data_without_a_finite_best_fit_get_none() {
    for successes in [[9.0; 4], [0.0; 4], [9.0, 9.0, 0.0, 0.0], [9.0, 4.0, 0.0, 0.0]] {
        assert_eq!(
            fit(&LOGISTIC, &counts(&successes, 9.0), [0.0; 2]).err(),
            Some(Unfit::Undetermined)
        );
    }
    assert_eq!(fit(&LINE, &[Measurement::Plain(1.0); 2], [0.0; 2]).err(), Some(Unfit::TooFewRows));
    assert_eq!(fit(&EXPONENTIAL, &counts(&[1.0; 3], 9.0), [1e3; 2]).err(), Some(Unfit::BadStart));
}

#[test]
fn plain_values_show_a_wrong_model_by_runs_and_an_exact_law_by_none() {
    let plain =
        |law: fn(f64) -> f64| Vec::from_iter((0..20).map(|x| Measurement::Plain(law(x.into()))));
    assert!(fit(&LINE, &plain(|x| x * x), [0.0; 2]).unwrap().misfit.p_value.unwrap() < 0.001);
    assert!(fit(&LINE, &plain(|x| x + x % 2.0), [0.0; 2]).unwrap().misfit.p_value.unwrap() > 0.5);
    let exact = fit(&LINE, &plain(|x| 0.1 * x), [1.0; 2]).unwrap();
    assert!(exact.misfit.p_value.is_none() && (exact.parameters[1] - 0.1).abs() < 1e-12);
}
