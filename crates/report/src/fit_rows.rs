//! `fits.csv`, and what the terminal says of each fit.

use knightlab_base::stats::{
    Confidence, Fit, Inference, LEAST_P_VALUE, MISFIT_LEVEL, Misfit, Widening,
};
use knightlab_base::table::table;
use knightlab_base::text;

use super::digits::spell_estimate;
use super::fit::SOLUTION;
use super::fitting::{Fitted, FittedSeries, NoCrossing};
use super::writer::Writer;
use crate::chart::Band;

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
        Some(Some(..MISFIT_LEVEL)) => "misfit",
        Some(Some(_)) => "no detectable misfit",
    }
}

/// The rows of a fit. What the user should hear of it goes to the `writer`.
pub(super) fn rows(fitted: &Fitted<'_>, writer: &mut Writer<'_>) -> Vec<FitRow> {
    let block = fitted.block;
    let mut all = Vec::new();
    for (place, series) in fitted.series.iter().enumerate() {
        let subject = match series.names() {
            [] => format!("the fit {}", block.name),
            names => format!("the fit {} of {}", block.name, text::excerpt(&names.join(", "))),
        };
        let mut rows = Vec::new();
        for (parameter, (name, _)) in block.parameters.iter().enumerate() {
            rows.push(row(fitted, series, name, series.parameter(parameter)));
        }
        if let Some(target) = block.solve {
            rows.push(row(fitted, series, SOLUTION, solution(series, target, &subject, writer)));
        }
        match &series.fit {
            Ok(fit) => {
                if place < MOST_SENTENCES {
                    writer.made.digest.push(sentence(&subject, &rows));
                }
                tell_of_misfit(fit, &subject, block.widening, writer);
                tell_of_open_ends(&rows, &subject, writer);
            }
            Err(unfit) => writer.made.failures.push(format!(
                "{subject} does not converge, and is not drawn: {}",
                unfit.explain()
            )),
        }
        all.extend(rows);
    }
    for (count, reason) in [
        (fitted.repeats, "that another source has too"),
        (fitted.weightless, "whose band has an open end or no width"),
    ] {
        if count > 0 {
            let rows = text::counted(count as u64, "row");
            writer.notice(format!("the fit {} leaves out {rows} {reason}", block.name));
        }
    }
    all
}

fn row(
    fitted: &Fitted<'_>,
    series: &FittedSeries<'_>,
    parameter: &str,
    inference: Option<Inference>,
) -> FitRow {
    let fit = series.fit.as_ref().ok();
    let misfit = fit.map(|fit| fit.misfit);
    let inference = inference.as_ref();
    FitRow {
        fit: fitted.block.name.clone(),
        series: series.names().join(", "),
        parameter: parameter.into(),
        estimate: inference.map(|it| it.value),
        low: inference.and_then(|it| it.low),
        high: inference.and_then(|it| it.high),
        standard_error: inference.map(|it| it.standard_error),
        rows: series.row_count(),
        freedom: misfit.map(|it| it.freedom),
        deviance: misfit.map(|it| it.deviance),
        chi_square: misfit.map(|it| it.chi_square),
        p_value: misfit.and_then(|it| Some(it.p_value?.max(LEAST_P_VALUE))),
        verdict: verdict(fit),
        confidence: fitted.confidence,
    }
}

fn solution(
    series: &FittedSeries<'_>,
    target: f64,
    subject: &str,
    writer: &mut Writer<'_>,
) -> Option<Inference> {
    let found = series.solve(series.fit.as_ref().ok()?, target);
    let remark = match &found {
        Ok(x) if (series.span.low..=series.span.high).contains(&x.value) => return found.ok(),
        Ok(_) => "only beyond its data, so its solution is an extrapolation",
        Err(NoCrossing::Never) => "nowhere near its data, so it has no solution",
        Err(NoCrossing::Several) => {
            "more than once, so it has no one solution; keep fewer rows with `where`"
        }
    };
    writer.notice(format!("{subject} reaches {target} {remark}"));
    found.ok()
}

fn tell_of_misfit(fit: &Fit, subject: &str, widening: Widening, writer: &mut Writer<'_>) {
    if let Misfit { p_value: Some(p_value @ ..MISFIT_LEVEL), .. } = fit.misfit {
        let degree = if p_value < 1e-6 { ", by far" } else { "" };
        let intervals = match widening {
            Widening::Never => "its intervals are too narrow",
            _ => "its intervals allow for the scatter, but not for a wrong shape",
        };
        writer.notice(format!(
            "{subject} misses by more than chance (p < {MISFIT_LEVEL}{degree}): the model is wrong, and {intervals}"
        ));
    }
}

fn tell_of_open_ends(rows: &[FitRow], subject: &str, writer: &mut Writer<'_>) {
    for row in rows.iter().filter(|row| row.estimate.is_some()) {
        let side = match (row.low, row.high) {
            (Some(_), Some(_)) => continue,
            (Some(_), None) => "from above, so its `high` is",
            (None, Some(_)) => "from below, so its `low` is",
            (None, None) => "at all, so its `low` and `high` are",
        };
        writer
            .notice(format!("the rows of {subject} do not bound `{}` {side} empty", row.parameter));
    }
}

fn sentence(subject: &str, rows: &[FitRow]) -> String {
    let estimates = rows.iter().filter_map(|row| {
        let band = Band { low: row.low, high: row.high };
        Some(format!("{} = {}", row.parameter, spell_estimate(row.estimate?, band)))
    });
    format!(
        "T{} gives {}: {}.",
        &subject[1..],
        Vec::from_iter(estimates).join(", "),
        rows[0].verdict
    )
}
