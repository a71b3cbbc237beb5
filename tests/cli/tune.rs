//! The `tune` kind.

use crate::lab::{Lab, Outcome, Row, number, rows, source};

const BOARDS: &str =
    "boards = '20..30'\nconfirm = { boards = '31..34', starts = { sample = 300 } }";

/// Runs a `tune` experiment with these keys, and returns what it printed and the winner's row.
fn run(lab: &Lab, keys: &str) -> (Outcome, Row) {
    lab.write("search.toml", format!("kind = 'tune'\n{keys}"));
    let outcome = lab.run("run search.toml --no-figures").exits(0);
    (outcome, lab.rows("results/search/best.csv").remove(0))
}

#[test]
fn it_finds_a_planted_optimum() {
    // Roth's rule, except in a share of the steps that grows with the distance from (2, -1).
    let rule = "least(if(step % 97 + 1 < 3*hypot(a-2, b+1), 0, degree))+far-from-centre";
    let lab = Lab::new();
    let keys = format!(
        "boards = '10..14'\nconfirm = {{ boards = 30, starts = {{ sample = 200 }} }}\n\
         rule = '{rule}'\nparams = {{ a = '-3..3', b = '-3..3' }}\nbudget = 6e6"
    );
    let (outcome, best) = run(&lab, &keys);
    outcome.prints("It is better than warnsdorff");
    assert!((number(&best, "a") - 2.0).hypot(number(&best, "b") + 1.0) <= 1.0 / 3.0, "{best:?}");
    assert!(number(&best, "search_moves") <= 6e6);
    let candidates = lab.rows("results/search/candidates.csv");
    assert_eq!(["a", "b", "round"].map(|column| &candidates[0][column]), ["0", "0", "1"]);
}

#[test]
fn a_race_drops_clear_losers_early_and_gives_the_rest_more_walks() {
    let lab = Lab::new();
    let heuristics = "['random', 'degree+near-corner', 'roth', 'outside-in']";
    let (_, best) = run(&lab, &format!("{BOARDS}\nheuristics = {heuristics}\nbudget = 1e7"));
    assert!(["roth", "degree+near-corner"].contains(&best["heuristic"].as_str()), "{best:?}");

    let rows = lab.rows("results/search/candidates.csv");
    let walks = |name: &str| -> f64 {
        rows.iter().filter(|row| row["heuristic"] == name).map(|row| number(row, "walks")).sum()
    };
    let first_round = 64.0;
    assert_eq!(walks("random"), first_round, "{rows:?}");
    assert!(walks("roth") > first_round, "{rows:?}");
}

#[test]
fn the_confirmation_is_a_walks_experiment_on_the_other_boards() {
    let lab = Lab::new();
    let (_, best) = run(&lab, &format!("{BOARDS}\nheuristics = 'roth'\nbudget = 1e6\nseed = 5"));
    let plain = "boards = '31..34'\nstarts = { sample = 300 }\nheuristics = ['roth', 'warnsdorff']\nseed = 5";
    lab.write("plain.toml", format!("kind = 'walks'\n{plain}"));
    lab.run("run plain.toml --no-figures").exits(0);
    let rates = lab.rows("results/plain/rates.csv");
    let failures = |name: &str| -> f64 {
        let rows = rates.iter().filter(|row| row["heuristic"] == name);
        rows.map(|row| number(row, "walks") - number(row, "tours")).sum()
    };
    // Each of four boards has 300 starts.
    assert_eq!(number(&best, "walks"), 1200.0);
    assert_eq!(number(&best, "failures"), failures("roth"));
    assert_eq!(number(&best, "baseline_failures"), failures("warnsdorff"));
    let ratio = failures("roth") / failures("warnsdorff");
    assert!((number(&best, "failure_ratio") - ratio).abs() < 1e-9);
}

/// On a square board, a rule's mirror images and rotations are exactly as good as it is.
#[test]
fn among_equally_good_candidates_it_seldom_reports_a_gain() {
    let lab = Lab::new();
    let images = "{ rule = 'degree+least(a*x+b*y)', params = { a = [-1, 1], b = [-1, 1] } }, \
        { rule = 'degree+most(a*x+b*y+0)', params = { a = [-2, 2], b = [-2, 2] } }";
    let keys = format!(
        "boards = '8..12'\nheuristics = [{images}]\nbaseline = 'degree+least(x+y)'\nbudget = 1e6\n\
         confirm = {{ boards = '13..16', starts = {{ sample = 60 }}, trials = 5 }}"
    );
    let mut differences = 0;
    for seed in 0..20 {
        let (outcome, best) = run(&lab, &format!("{keys}\nseed = {seed}"));
        assert!(number(&best, "baseline_failures") > 0.0);
        if best["verdict"] == "no detectable difference" {
            outcome.prints("No gain over");
        } else {
            differences += 1;
        }
    }
    assert!(differences <= 2, "{differences} of 20");
}

#[test]
fn a_candidate_whose_formula_fails_loses_and_the_search_goes_on() {
    let keys = format!(
        "{BOARDS}\nrule = 'degree+most(hypot(x-cx, y-cy)/a)'\nparams = {{ a = [-1, 0, 1] }}\nbudget = 1e6"
    );
    let (outcome, best) = run(&Lab::new(), &keys);
    outcome.prints("a formula had no value");
    assert_eq!(best["a"], "1");
    let hopeless = format!("{BOARDS}\nheuristics = ['least(sqrt(-step))', 'random']\nbudget = 1e6");
    let (_, best) = run(&Lab::new(), &hopeless);
    assert_eq!(best["heuristic"], "random");
}

#[test]
fn the_tuned_heuristics_are_the_winners_of_the_shipped_searches() {
    // A packaged crate has no results.
    if !source("results").exists() {
        return;
    }
    let listing = Lab::new().run("list").exits(0).stdout;
    for (search, name) in
        [("roth", "roth-tuned"), ("homing", "homing-tuned"), ("roth-large", "roth-large")]
    {
        let best =
            std::fs::read_to_string(source(&format!("results/tune-{search}/best.csv"))).unwrap();
        let line =
            listing.lines().find(|line| line.trim().starts_with(&format!("{name} "))).unwrap();
        assert!(line.ends_with(&format!(" {}", rows(&best)[0]["rule"])), "{line}");
    }
}

#[test]
fn bad_searches_are_refused_before_anything_runs() {
    let lab = Lab::new();
    let family = "rule = 'degree+least(a*x)'\nparams = { a = '-3..3' }\nbudget = 1e7";
    for (keys, cause) in [
        (
            format!("{family}\nboards = '8..12'\nconfirm = {{ boards = '12..14' }}"),
            "overlaps the search",
        ),
        (
            format!("{family}\nboards = 8\nconfirm = {{ boards = {{ name = 'b', board = 8 }} }}"),
            "overlaps the search",
        ),
        (
            format!("{family}\nboards = '6x8'\nconfirm = {{ boards = '8x6' }}"),
            "overlaps the search",
        ),
        (format!("{family}\nboards = 8"), "`confirm` is missing"),
        (format!("{family}\nboards = 4\nconfirm = {{ boards = 8 }}"), "no start is viable"),
        (format!("{family}\nboards = 8\nconfirm = {{ boards = 4 }}"), "no start is viable"),
        (format!("{family}\n{BOARDS}\ninitial = {{ a = 4 }}"), "outside the values"),
        (format!("{family}\n{BOARDS}\nheuristics = 'roth'"), "not both"),
        (format!("{family}\n{BOARDS}\nbaseline = ['roth', 'pohl']"), "one heuristic"),
        (format!("{family}\n{BOARDS}\nbaseline = 'squirrel-cull'"), "not defined from every start"),
        (format!("{}\n{BOARDS}", family.replace("1e7", "1000")), "the first round"),
        (format!("{}\n{BOARDS}", family.replace("-3..3", "3..-3")), "empty"),
        (format!("{}\n{BOARDS}", family.replace("a*x", "x")), "does not use"),
    ] {
        lab.refuses(&format!("kind = 'tune'\n{keys}"), cause);
    }
}
