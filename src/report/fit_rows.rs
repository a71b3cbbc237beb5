//! `fits.csv`, and what the terminal says of each fit.

use super::digits::Digits;
use super::fit::SOLUTION;
use super::fitting::{Fitted, FittedSeries, Solution};
use super::quantity::Reading;
use super::writer::Writer;
use crate::format::table::table;
use crate::stats::{Confidence, Fit, LEAST_P_VALUE, Misfit};
use crate::text;

/// A model is called wrong if its p-value is below this.
const MISFIT: f64 = 0.01;

/// The terminal shows so many series of a fit.
const MOST_SENTENCES: usize = 8;

table! {
    /// One parameter of one series. The columns from `rows` on are of the whole series.
    pub(super) struct FitRow in "fits" {
        fit: String, series: String, parameter: String,
        estimate: Option<f64>, low: Option<f64>, high: Option<f64>, standard_error: Option<f64>,
        rows: usize, freedom: Option<usize>, deviance: Option<f64>, chi_square: Option<f64>,
        p_value: Option<f64>, verdict: &'static str, confidence: Confidence,
    }
}

fn verdict(fit: Option<&Fit>) -> &'static str {
    match fit.map(|fit| fit.misfit.p_value) {
        None => "not converged",
        Some(None) => "untested",
        Some(Some(..MISFIT)) => "misfit",
        Some(Some(_)) => "no detectable misfit",
    }
}

/// The rows of a fit. What the user should hear of it goes to the `writer`.
pub(super) fn rows(fitted: &Fitted<'_>, writer: &mut Writer<'_>) -> Vec<FitRow> {
    let (block, mut all) = (fitted.block, Vec::new());
    for (place, series) in fitted.series.iter().enumerate() {
        let (name, fit) = (series.names.join(", "), series.fit.as_ref().ok());
        let subject = match series.names.is_empty() {
            true => format!("the fit {}", block.name),
            false => format!("the fit {} of {}", block.name, text::excerpt(&name)),
        };
        let estimate = |at: usize| fit.map(|fit| (fit.parameters[at], fit.error(at)));
        let mut estimates = Vec::from_iter(
            block.parameters.iter().enumerate().map(|(at, it)| (it.0.as_str(), estimate(at))),
        );
        if let Some(target) = block.solve {
            estimates.push((SOLUTION, solution(fitted, series, target, &subject, writer)));
        }
        let (misfit, reach) = (fit.map(|fit| fit.misfit), fit.map_or(0.0, |fit| fit.reach));
        let rows = Vec::from_iter(estimates.into_iter().map(|(parameter, estimate)| {
            let [estimate, low, high, standard_error] =
                estimate.map_or([None; 4], |(value, error)| {
                    [value, value - reach * error, value + reach * error, error].map(Some)
                });
            FitRow {
                fit: block.name.clone(),
                series: name.clone(),
                parameter: parameter.into(),
                estimate,
                low,
                high,
                standard_error,
                rows: series.rows,
                freedom: misfit.map(|it| it.freedom),
                deviance: misfit.map(|it| it.deviance),
                chi_square: misfit.map(|it| it.chi_square),
                p_value: misfit.and_then(|it| Some(it.p_value?.max(LEAST_P_VALUE))),
                verdict: verdict(fit),
                confidence: fitted.confidence,
            }
        }));
        match &series.fit {
            Ok(fit) => {
                writer
                    .made
                    .digest
                    .extend((place < MOST_SENTENCES).then(|| sentence(&subject, &rows)));
                warn(fit, &subject, block.widens, writer);
            }
            Err(unfit) => writer.made.failures.push(format!(
                "{subject} does not converge, and is not drawn: {}",
                unfit.explain()
            )),
        }
        all.extend(rows);
    }
    if fitted.has_repeats {
        writer.notice(format!(
            "the fit {} takes a board from two sources; if they have one seed, it counts the same walks twice",
            block.name
        ));
    }
    if fitted.are_clustered && !block.widens {
        writer.notice(format!(
            "the fit {} counts walks from the same starts as independent, so its intervals are too narrow; \
             use of = \"effective_walks\" and successes = \"viable_rate * effective_walks\", or widen = true",
            block.name
        ));
    }
    all
}

fn solution(
    fitted: &Fitted<'_>,
    series: &FittedSeries,
    target: f64,
    subject: &str,
    writer: &mut Writer<'_>,
) -> Option<(f64, f64)> {
    let [low, high] = series.span;
    let (found, notice) = match fitted.solve(series.fit.as_ref().ok()?, series.span, target) {
        Solution::At(x, error) if (low..=high).contains(&x) => return Some((x, error)),
        Solution::At(x, error) => {
            (Some((x, error)), "only beyond its data, so its solution is an extrapolation")
        }
        Solution::None => (None, "nowhere near its data, so it has no solution"),
        Solution::Several => {
            (None, "more than once, so it has no one solution; keep fewer rows with `where`")
        }
    };
    writer.notice(format!("{subject} reaches {target} {notice}"));
    found
}

fn warn(fit: &Fit, subject: &str, widens: bool, writer: &mut Writer<'_>) {
    if let Misfit { p_value: Some(p_value @ ..MISFIT), .. } = fit.misfit {
        let advice =
            if widens { "its intervals are widened" } else { "its intervals are too narrow" };
        writer.notice(format!(
            "{subject} misses by more than chance (p < {MISFIT}{}): the model is wrong, and {advice}",
            if p_value < 1e-6 { ", by far" } else { "" }
        ));
    }
    if fit.is_at_a_bound {
        writer.notice(format!(
            "{subject} reaches a rate of 0 or 1, where its intervals are rough; a logistic model would not"
        ));
    }
}

fn sentence(subject: &str, rows: &[FitRow]) -> String {
    let estimates = rows.iter().filter_map(|row| {
        let reading =
            Reading { cell: row.estimate?.to_string(), band: Some([row.low?, row.high?]) };
        Some(format!("{} = {}", row.parameter, Digits::default().spell(&[&reading])[0].plain()))
    });
    format!(
        "T{} gives {}: {}.",
        &subject[1..],
        Vec::from_iter(estimates).join(", "),
        rows[0].verdict
    )
}
