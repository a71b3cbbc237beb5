//! `[[fit]]` blocks.

use std::fs;

use crate::lab::{Lab, number, rows, source};

const WALKS: &str = "kind = 'walks'\nboards = '20..60 step 10'\nstarts = { sample = 60 }\nper_start = false\n\
                     heuristics = ['warnsdorff', 'pohl']\n";
const COUNTS: &str = "successes = 'tours'\nof = 'viable_walks'\n";
const LOGISTIC: &str =
    "[[fit]]\nname = 'f'\nmodel = '1 / (1 + exp(a + b*width))'\nparams = { a = 0, b = 0 }\n";
const CHART: &str = "[[figure]]\nname = 'g'\nx = 'width'\ny = 'rate'\noverlay = { fit = 'f' }\n";

/// The colours of the two heuristics.
const WARNSDORFF_COLOUR: &str = "#0072B2";
const POHL_COLOUR: &str = "#D55E00";

#[test]
fn fits_agree_with_statsmodels_and_scipy_and_have_the_same_bytes_again() {
    let lab = Lab::new();
    let data = |name: &str| fs::read_to_string(source("tests/data/fits").join(name)).unwrap();
    lab.write("e.toml", data("experiment.toml"));
    lab.run("run e.toml").exits(0).says("the fit widened misses by more than chance");
    let found = lab.rows("results/e/fits.csv");
    let answers = rows(&data("answers.csv"));
    assert_eq!(found.len(), answers.len());
    for (row, answer) in found.iter().zip(&answers) {
        for (column, cell) in answer {
            // An empty answer is one that the other programs do not give.
            if cell.is_empty() && column != "series" {
                continue;
            }
            match cell.parse::<f64>() {
                Ok(wanted) => {
                    assert!((number(row, column) / wanted - 1.0).abs() < 1e-6, "{column}: {row:?}")
                }
                Err(_) => assert_eq!(row[column], *cell, "{column}: {row:?}"),
            }
        }
        let should_misfit = row["fit"] == "widened" || row["series"] == "pohl";
        assert_eq!(row["verdict"] == "misfit", should_misfit, "{row:?}");
    }
    let table = lab.read("results/e/fits.csv");
    lab.run("run e.toml --fresh --threads 1").exits(0);
    assert_eq!(lab.read("results/e/fits.csv"), table);
}

/// The colours of the bands in a figure.
fn bands(svg: &str) -> Vec<&str> {
    let bands = svg.lines().filter(|line| line.starts_with("<polygon") && line.contains("opacity"));
    bands.filter_map(|line| line.split("fill=\"").nth(1)?.split('"').next()).collect()
}

#[test]
fn each_series_gets_its_curve_in_its_colour_and_only_where_its_rows_are() {
    let lab = Lab::new();
    for (keys, expected) in [
        ("series = 'heuristic'", &[WARNSDORFF_COLOUR, POHL_COLOUR][..]),
        ("facet = 'heuristic'", &[WARNSDORFF_COLOUR, POHL_COLOUR]),
        ("where = \"heuristic == 'pohl'\"", &[POHL_COLOUR]),
    ] {
        lab.write(
            "e.toml",
            format!("{WALKS}{LOGISTIC}{COUNTS}series = 'heuristic'\n{CHART}{keys}"),
        );
        lab.run("run e.toml").exits(0);
        assert_eq!(bands(&lab.read("results/e/g.svg")), expected, "{keys}");
    }
}

#[test]
fn a_fit_that_does_not_converge_says_so_and_draws_nothing() {
    let lab = Lab::new();
    // Only the sum of the two parameters matters.
    let undetermined = LOGISTIC.replace("b*width", "b + 0*width");
    lab.write("e.toml", format!("{WALKS}{undetermined}{COUNTS}{CHART}"));
    lab.run("run e.toml").exits(1).says("the fit f does not converge").says("do not determine");
    let row = &lab.rows("results/e/fits.csv")[0];
    assert_eq!([&row["estimate"], &row["verdict"]], ["", "not converged"]);
    assert!(bands(&lab.read("results/e/g.svg")).is_empty());
}

#[test]
fn a_solution_beyond_the_data_or_not_unique_gets_a_notice() {
    let lab = Lab::new();
    let fit = "kind = 'diagonal'\nboards = '1..9'\n[[fit]]\nname = 'f'\ny = '(n-5)^2'\nmodel = 'a*(n-b)^2'\nparams = { a = 2, b = 3 }";
    for (target, notice, solution) in
        [(4, "more than once", None), (-1, "nowhere near", None), (25, "extrapolation", Some(10.0))]
    {
        lab.write("e.toml", format!("{fit}\nsolve = {target}"));
        lab.run("run e.toml --no-figures").exits(0).says(notice);
        // The solution's row follows those of the two parameters.
        let row = &lab.rows("results/e/fits.csv")[2];
        match solution {
            Some(solution) => assert_eq!(number(row, "estimate").round(), solution),
            None => assert_eq!(row["estimate"], ""),
        }
    }
}

#[test]
fn many_trials_from_a_few_sampled_starts_count_for_what_they_are_worth() {
    let lab = Lab::new();
    let walks = "kind = 'walks'\nboards = '24..48 step 6'\nstarts = { sample = 20 }\ntrials = 20\n";
    let by_hand = "successes = 'viable_rate * effective_walks'\nof = 'effective_walks'\n";
    let by_hand = format!("{}{by_hand}", LOGISTIC.replace("'f'", "'by-hand'"));
    lab.write("e.toml", format!("{walks}{LOGISTIC}{COUNTS}{by_hand}"));
    lab.run("run e.toml --no-figures").exits(0);
    let fits = lab.rows("results/e/fits.csv");
    // The second row of each fit is its slope.
    let ratio = number(&fits[1], "standard_error") / number(&fits[3], "standard_error");
    assert!((0.8..1.25).contains(&ratio), "{ratio}");
    let rates = lab.rows("results/e/rates.csv");
    assert!(rates.iter().map(|row| number(row, "effective_walks")).sum::<f64>() < 500.0);
}

#[test]
fn a_rate_with_its_band_is_fitted_as_its_count_on_any_scale() {
    let lab = Lab::new();
    let walks =
        "kind = 'walks'\nboards = '10..40'\nstarts = 'corner'\ntrials = 30\nheuristics = 'pohl'\n";
    let fit = |name: &str, model: &str, observed: &str| {
        format!("[[fit]]\nname = '{name}'\nmodel = '{model}'\nparams = {{ p = 0.1 }}\n{observed}\n")
    };
    let fits = [
        fit("counts", "p", "successes = 'walks - tours'\nof = 'walks'"),
        fit("failed", "p", "y = '1 - rate'\nband = true"),
        fit("percent", "100 * (1 - p)", "y = '100 * viable_rate'\nband = true"),
    ];
    lab.write("e.toml", format!("{walks}{}", fits.concat()));
    lab.run("run e.toml --no-figures").exits(0);
    let rows = lab.rows("results/e/fits.csv");
    // Six walks fail, of 30 on each of 31 boards.
    assert!((number(&rows[0], "estimate") - 6.0 / 930.0).abs() < 1e-9);
    for row in &rows[1..] {
        for column in ["estimate", "low", "high"] {
            assert!((number(row, column) / number(&rows[0], column) - 1.0).abs() < 1e-5, "{row:?}");
        }
    }
}

#[test]
fn the_same_walks_from_two_sources_count_once() {
    let lab = Lab::new();
    lab.write("first.toml", WALKS);
    lab.write("copy.toml", WALKS);
    lab.write("other.toml", format!("{WALKS}seed = 77"));
    let slope = |sources: &str| {
        let fit = format!("{LOGISTIC}{COUNTS}where = \"heuristic == 'warnsdorff'\"");
        lab.write("p.toml", format!("kind = 'paper'\nfrom = [{sources}]\n{fit}"));
        lab.run("run p.toml --no-figures").exits(0);
        lab.rows("results/p/fits.csv").remove(1)
    };
    let once = slope("'first.toml'");
    assert_eq!(slope("'first.toml', 'copy.toml'"), once);
    let with_other = slope("'first.toml', 'other.toml'");
    assert_eq!(with_other["rows"], "10");
    assert!(number(&with_other, "standard_error") < 0.85 * number(&once, "standard_error"));
}

#[test]
fn a_rate_that_a_theorem_makes_0_is_left_out_of_a_weighted_fit() {
    let lab = Lab::new();
    let fit = "[[fit]]\nname = 'f'\nmodel = 'a'\nparams = { a = 0.5 }\ny = 'rate'\nband = true";
    lab.write("e.toml", format!("kind = 'walks'\nboards = [4, 6, 8]\ntrials = 5\n{fit}"));
    lab.run("run e.toml --no-figures").exits(0).says("leaves out 1 row whose band");
    assert_eq!(lab.rows("results/e/fits.csv")[0]["rows"], "2");
}

#[test]
fn misses_that_alternate_with_the_side_are_a_misfit() {
    let lab = Lab::new();
    let fit = "[[fit]]\nname = 'f'\nmodel = 'a + b*n'\nparams = { a = 0, b = 1 }\ny = 'bfs'";
    lab.write("e.toml", format!("kind = 'diagonal'\nboards = '4..60'\n{fit}"));
    lab.run("run e.toml --no-figures").exits(0);
    assert_eq!(lab.rows("results/e/fits.csv")[0]["verdict"], "misfit");
}

#[test]
fn a_bad_fit_is_refused_before_any_work() {
    let lab = Lab::new();
    for (from, to, cause) in [
        ("b = 0", "b = 0, c = 1", "does not use `c`"),
        ("b = 0", "b = 0, tours = 1", "`tours` cannot name a parameter"),
        ("of = 'viable_walks'", "y = 'rate'", "either `successes` and `of`"),
        ("b*width", "b*width*height", "needs a model of one column"),
        ("x = 'width'", "x = 'squares'", "is a curve in `width`"),
        ("fit = 'f'", "fit = 'decay'", "unknown fit `decay`"),
        ("name = 'f'", "name = 'a b'", "cannot be used"),
    ] {
        lab.refuses(&format!("{WALKS}{LOGISTIC}{COUNTS}{CHART}").replace(from, to), cause);
    }
}
