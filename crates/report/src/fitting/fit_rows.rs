//! `fits.csv`, and what the terminal says of each fit.

use knightlab_base::stats::{
    Confidence, Fit, Inference, LEAST_P_VALUE, MISFIT_LEVEL, Misfit, Widening,
};
use knightlab_base::table::table;
use knightlab_base::text;

use crate::blocks::fit::SOLUTION;
use crate::chart::Band;
use crate::fitting::crossing::NoCrossing;
use crate::fitting::{Fitted, FittedSeries};
use crate::output::writer::ReportWriter;
use crate::typeset::digits;

/// The terminal shows so many series of a fit.
const MOST_SENTENCES: usize = 8;

table! {
    /// One parameter of one series. The columns from `rows` on are of the whole series.
    pub(crate) struct FitRow in "fits" {
        fit: String,
        series: String,
        parameter: String,
        estimate: Option<f64>,
        low: Option<f64>,
        high: Option<f64>,
        standard_error: Option<f64>,
        rows: usize,
        freedom: Option<usize>,
        deviance: Option<f64>,
        chi_square: Option<f64>,
        p_value: Option<f64>,
        verdict: &'static str,
        confidence: Confidence,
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
pub(crate) fn rows(fitted: &Fitted<'_>, writer: &mut ReportWriter<'_>) -> Vec<FitRow> {
    let block = fitted.block;
    let mut all_rows = Vec::new();
    for (index, series) in fitted.series.iter().enumerate() {
        let fit_name = match series.names() {
            [] => format!("the fit {}", block.name),
            names => format!("the fit {} of {}", block.name, text::excerpt(&names.join(", "))),
        };
        let mut rows = Vec::new();
        for (number, parameter) in block.parameters.iter().enumerate() {
            rows.push(row(fitted, series, &parameter.name, series.parameter(number)));
        }
        if let Some(target) = block.solve {
            rows.push(row(fitted, series, SOLUTION, solution(series, target, &fit_name, writer)));
        }
        match &series.fit {
            Ok(fit) => {
                if index < MOST_SENTENCES {
                    writer.summary.lines.push(sentence(&fit_name, &rows));
                }
                tell_of_misfit(fit, &fit_name, block.widening, writer);
                tell_of_open_ends(&rows, &fit_name, writer);
            }
            Err(unfit) => writer.summary.failures.push(format!(
                "{fit_name} does not converge, and is not drawn: {}",
                unfit.explain()
            )),
        }
        all_rows.extend(rows);
    }

    let mut tell_of_omitted = |count: usize, reason: &str| {
        if count > 0 {
            let rows = text::counted(count as u64, "row");
            writer.notice(format!("the fit {} leaves out {rows} {reason}", block.name));
        }
    };
    tell_of_omitted(fitted.repeated_rows, "that another source has too");
    tell_of_omitted(fitted.unweighted_rows, "whose band has an open end or no width");
    all_rows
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
        estimate: inference.map(|inference| inference.value),
        low: inference.and_then(|inference| inference.low),
        high: inference.and_then(|inference| inference.high),
        standard_error: inference.map(|inference| inference.standard_error),
        rows: series.row_count(),
        freedom: misfit.map(|misfit| misfit.freedom),
        deviance: misfit.map(|misfit| misfit.deviance),
        chi_square: misfit.map(|misfit| misfit.chi_square),
        p_value: misfit.and_then(|misfit| Some(misfit.p_value?.max(LEAST_P_VALUE))),
        verdict: verdict(fit),
        confidence: fitted.confidence,
    }
}

/// The input at which a series reaches the `target`. If there is none among its data, the `writer`
/// gets a notice. `fit_name` is what messages call the fit of this series.
fn solution(
    series: &FittedSeries<'_>,
    target: f64,
    fit_name: &str,
    writer: &mut ReportWriter<'_>,
) -> Option<Inference> {
    let outcome = series.solve(series.fit.as_ref().ok()?, target);
    let remark = match &outcome {
        Ok(x) if (series.span.low..=series.span.high).contains(&x.value) => return outcome.ok(),
        Ok(_) => "only beyond its data, so its solution is an extrapolation",
        Err(NoCrossing::Never) => "nowhere near its data, so it has no solution",
        Err(NoCrossing::Several) => {
            "more than once, so it has no one solution; keep fewer rows with `where`"
        }
    };
    writer.notice(format!("{fit_name} reaches {target} {remark}"));
    outcome.ok()
}

fn tell_of_misfit(fit: &Fit, fit_name: &str, widening: Widening, writer: &mut ReportWriter<'_>) {
    if let Misfit { p_value: Some(p_value @ ..MISFIT_LEVEL), .. } = fit.misfit {
        let degree = if p_value < 1e-6 { ", by far" } else { "" };
        let intervals = match widening {
            Widening::Never => "its intervals are too narrow",
            _ => "its intervals allow for the scatter, but not for a wrong shape",
        };
        writer.notice(format!(
            "{fit_name} misses by more than chance (p < {MISFIT_LEVEL}{degree}): the model is wrong, and {intervals}"
        ));
    }
}

fn tell_of_open_ends(rows: &[FitRow], fit_name: &str, writer: &mut ReportWriter<'_>) {
    for row in rows.iter().filter(|row| row.estimate.is_some()) {
        let side = match (row.low, row.high) {
            (Some(_), Some(_)) => continue,
            (Some(_), None) => "from above, so its `high` is",
            (None, Some(_)) => "from below, so its `low` is",
            (None, None) => "at all, so its `low` and `high` are",
        };
        writer.notice(format!(
            "the rows of {fit_name} do not bound `{}` {side} empty",
            row.parameter
        ));
    }
}

/// The estimates and the verdict of one series. The `fit_name` begins with "the".
fn sentence(fit_name: &str, rows: &[FitRow]) -> String {
    let mut estimates = Vec::new();
    for row in rows {
        if let Some(estimate) = row.estimate {
            let band = Band { low: row.low, high: row.high };
            estimates.push(format!(
                "{} = {}",
                row.parameter,
                digits::format_estimate(estimate, band)
            ));
        }
    }
    let fit_name = fit_name.replacen("the", "The", 1);
    format!("{fit_name} gives {}: {}.", estimates.join(", "), rows[0].verdict)
}
