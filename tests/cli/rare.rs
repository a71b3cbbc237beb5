//! The `rare` kind.

use std::ops::Range;

use crate::lab::{Lab, Outcome, Row, number};

/// Runs a `rare` experiment with these keys, and returns what it printed and its rows.
fn run(keys: &str) -> (Outcome, Vec<Row>) {
    let lab = Lab::new();
    lab.write("seldom.toml", format!("kind = 'rare'\n{keys}"));
    let outcome = lab.run("run seldom.toml").exits(0);
    (outcome, lab.rows("results/seldom/rare.csv"))
}

fn interval(row: &Row) -> Range<f64> {
    number(row, "rate_low")..number(row, "rate_high")
}

#[test]
fn it_agrees_with_100_000_plain_trials_of_an_independent_program() {
    let (_, rows) = run("boards = 200\nstarts = 'corner'\ncopies = 40\nprecision = 0.4");
    let interval = interval(&rows[0]);
    let rate_of_plain_trials = 0.0219;
    assert!(interval.contains(&rate_of_plain_trials), "{rows:?}");
    let half_width = (interval.end - interval.start) / 2.0;
    assert!(half_width <= 0.4 * number(&rows[0], "rate"), "{rows:?}");
    assert_eq!(rows[0]["stopped_by"], "target");
}

#[test]
fn its_rate_is_over_the_chosen_starts_as_the_exact_one_is() {
    let lab = Lab::new();
    lab.write("exact.toml", "kind = 'exact'\nboards = 7");
    lab.run("run exact.toml --no-figures").exits(0);
    let exact = &lab.rows("results/exact/totals.csv")[0];
    for (starts, column) in
        [("'all'", "p_tour"), ("'viable'", "viable_p_tour"), ("{ sample = 1 }", "viable_p_tour")]
    {
        let (_, rows) =
            run(&format!("boards = 7\nstarts = {starts}\nprecision = 0.02\nconfidence = 0.999"));
        let interval = interval(&rows[0]);
        assert!(interval.contains(&number(exact, column)), "{starts}: {interval:?}");
    }
}

#[test]
fn when_every_copy_dies_there_is_no_rate() {
    let (outcome, rows) = run("boards = 12\nheuristics = 'most(degree)'\ncopies = 10");
    outcome.prints("not measured").prints("Every copy died");
    let cells = ["rate", "rate_low", "rate_high", "surviving_repeats", "stopped_by"]
        .map(|column| &rows[0][column]);
    assert_eq!(cells, ["", "", "", "0", "died"]);
}

#[test]
fn a_rate_that_rests_on_one_repeat_has_no_interval() {
    let (outcome, rows) = run("boards = 8\nbudget = 1e4\ncopies = 100");
    outcome.prints("(no interval)");
    let cells = ["effective_repeats", "rate_low", "rate_high"].map(|column| &rows[0][column]);
    assert_eq!(cells, ["1", "", ""]);
}

#[test]
fn a_rate_that_rests_on_a_few_repeats_has_no_upper_end() {
    let (outcome, rows) =
        run("boards = 12\nstarts = 'corner'\nheuristics = 'random'\nbudget = 7e5");
    outcome.prints("or more), from 18 repeats");
    assert!(number(&rows[0], "rate_low") < 3.4e-13, "{rows:?}");
    assert_eq!(rows[0]["rate_high"], "");
}

#[test]
fn short_memory_changes_only_the_speed() {
    let keys =
        "boards = 120\nstarts = 'corner'\nheuristics = 'homing-tuned'\ncopies = 4\nbudget = 2e5";
    let (_, roomy) = run(keys);
    let lab = Lab::new();
    lab.write("seldom.toml", format!("kind = 'rare'\n{keys}"));
    lab.run("run seldom.toml --memory 4M --no-figures").exits(0);
    assert_eq!(lab.rows("results/seldom/rare.csv"), roomy);
}

#[test]
fn the_budget_is_never_passed() {
    let (outcome, rows) = run("boards = [4, 20]\nprecision = 0.0001\nbudget = 1e6");
    outcome.prints("the budget ran out").says("4x4: no start is viable");
    assert_eq!(rows.len(), 1);
    assert_eq!(rows[0]["stopped_by"], "budget");
    assert!((9e5..=1e6).contains(&number(&rows[0], "moves")));
}

#[test]
fn what_cannot_be_split_is_refused_before_anything_runs() {
    let lab = Lab::new();
    for (keys, cause) in [
        ("boards = 8\nheuristics = 'roth-original'", "makes no random choice"),
        ("boards = 8\nheuristics = { rule = 'degree', rescue = 'euler' }", "cannot have a rescue"),
        ("boards = 8\nprecision = 0", "cannot be 0"),
        ("boards = 8\nbudget = 0", "cannot be 0"),
        ("boards = 80\nbudget = 1000", "more than the budget"),
        ("boards = 7\ngoal = 'closed'", "no start is viable"),
        ("boards = 9000\ncopies = 1e6\nbudget = 1e15", "fewer `copies`"),
    ] {
        lab.refuses(&format!("kind = 'rare'\n{keys}"), cause);
    }
}
