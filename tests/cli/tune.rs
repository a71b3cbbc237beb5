//! The `tune` kind.

use crate::lab::{Lab, Outcome, Row, number, rows, source};

const BOARDS: &str =
    "boards = '20..30'\nconfirm = { boards = '31..34', starts = { sample = 300 } }";

fn run(lab: &Lab, keys: &str) -> (Outcome, Row) {
    lab.write("search.toml", format!("kind = 'tune'\n{keys}"));
    (
        lab.run("run search.toml --no-figures").exits(0),
        lab.rows("results/search/best.csv").remove(0),
    )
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
    let (_, best) = run(
        &lab,
        &format!(
            "{BOARDS}\nheuristics = ['random', 'degree+near-corner', 'roth', 'outside-in']\nbudget = 1e7"
        ),
    );
    assert!(["roth", "degree+near-corner"].contains(&best["heuristic"].as_str()), "{best:?}");
    let rows = lab.rows("results/search/candidates.csv");
    let walks = |name: &str| {
        rows.iter().filter(|it| it["heuristic"] == name).map(|it| number(it, "walks")).sum::<f64>()
    };
    assert!(walks("random") == 64.0 && walks("roth") > 64.0, "{rows:?}");
}

#[test]
fn the_confirmation_is_a_walks_experiment_on_the_other_boards() {
    let lab = Lab::new();
    let (_, best) = run(&lab, &format!("{BOARDS}\nheuristics = 'roth'\nbudget = 1e6\nseed = 5"));
    let plain = "boards = '31..34'\nstarts = { sample = 300 }\nheuristics = ['roth', 'warnsdorff']\nseed = 5";
    lab.write("plain.toml", format!("kind = 'walks'\n{plain}"));
    lab.run("run plain.toml --no-figures").exits(0);
    let rates = lab.rows("results/plain/rates.csv");
    let failures = |side| {
        rates.iter().skip(side).step_by(2).map(|it| 300.0 - number(it, "tours")).sum::<f64>()
    };
    let found = ["walks", "failures", "baseline_failures"].map(|column| number(&best, column));
    assert_eq!(found, [1200.0, failures(0), failures(1)]);
    assert!((number(&best, "failure_ratio") - failures(0) / failures(1)).abs() < 1e-9);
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
    let verdicts: Vec<_> =
        (0..20).map(|seed| run(&lab, &format!("{keys}\nseed = {seed}")).1).collect();
    assert!(verdicts.iter().all(|best| number(best, "baseline_failures") > 0.0));
    let gains =
        verdicts.iter().filter(|best| best["verdict"] != "no detectable difference").count();
    assert!(gains <= 2, "{gains} of 20");
    run(&lab, &keys).0.prints("No gain over");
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
    assert_eq!(run(&Lab::new(), &hopeless).1["heuristic"], "random");
}

#[test]
fn the_tuned_heuristics_are_the_winners_of_the_shipped_searches() {
    let listing = Lab::new().run("list").exits(0).stdout;
    // A packaged crate has no results.
    for name in ["roth", "homing"].into_iter().filter(|_| source("results").exists()) {
        let best =
            std::fs::read_to_string(source(&format!("results/tune-{name}/best.csv"))).unwrap();
        let line = listing
            .lines()
            .find(|line| line.trim().starts_with(&format!("{name}-tuned ")))
            .unwrap();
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
