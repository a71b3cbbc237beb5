//! Trials that stop at a target, and the level of intervals.

use crate::lab::{Lab, Row, number};

/// Runs a `walks` experiment with these keys, and returns its rates.
fn rates(lab: &Lab, keys: &str) -> Vec<Row> {
    lab.write("race.toml", format!("kind = 'walks'\n{keys}"));
    lab.run("run race.toml --no-figures").exits(0);
    lab.rows("results/race/rates.csv")
}

fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

#[test]
fn each_case_stops_soon_after_its_target_with_the_walks_of_so_many_fixed_trials() {
    let lab = Lab::new();
    let common = "starts = 'corner'\nper_walk = true\nfailures = [7]";
    let keys = format!("{common}\nboards = [7, 8, 20]\ntrials = {{ failures = 100, max = 1e6 }}");
    let rows = rates(&lab, &keys);
    assert_eq!(column(&rows, "stopped_by"), ["target"; 3]);
    let walks: f64 = rows.iter().map(|row| number(row, "walks")).sum();
    assert_eq!(lab.rows("results/race/walks.csv").len() as f64, walks);

    for mut row in rows {
        let failures = number(&row, "walks") - number(&row, "tours");
        assert!((100.0..150.0).contains(&failures), "{row:?}");

        // An experiment with fixed trials lacks these two columns.
        let trials = row.remove("trials").unwrap();
        row.remove("stopped_by");
        let fixed = format!("{common}\nboards = '{}'\ntrials = {trials}", row["board"]);
        assert_eq!(rates(&Lab::new(), &fixed), [row]);
    }
}

#[test]
fn a_case_that_cannot_meet_its_target_stops_at_the_most_that_it_can_do() {
    let keys = "boards = [4, 5, 7]\nheuristics = ['warnsdorff', 'degree+first']\nstarts = 'corner'";
    let rows = rates(&Lab::new(), &format!("{keys}\ntrials = {{ failures = 50, max = 1000 }}"));
    assert_eq!(column(&rows, "stopped_by"), ["max", "max", "max", "max", "target", "max"]);
    assert_eq!(column(&rows, "trials")[..4], ["32", "1", "1000", "1"]);
}

#[test]
fn a_precision_is_reached_at_the_chosen_confidence() {
    let lab = Lab::new();
    let trials_at = |confidence: f64| {
        let keys = format!(
            "boards = '7..20 factor 1.6'\nheuristics = ['warnsdorff', 'quadrants']\n\
             confidence = {confidence}\ntrials = {{ precision = 0.2, max = 1e4 }}"
        );
        let rows = rates(&lab, &keys);
        assert_eq!(column(&rows, "width"), ["7", "7", "11", "11", "18", "18"]);
        for row in &rows {
            let rate = number(row, "viable_rate");
            let half_width =
                (number(row, "viable_rate_high") - number(row, "viable_rate_low")) / 2.0;
            assert!(half_width <= 0.2 * rate.min(1.0 - rate), "{row:?}");
            assert_eq!(number(row, "confidence"), confidence);
        }
        rows.iter().map(|row| number(row, "trials")).sum::<f64>()
    };
    assert!(trials_at(0.8) < 0.4 * trials_at(0.99));
    lab.run("compare results/race").exits(0).prints("99% interval");
}

#[test]
fn a_dry_run_and_the_status_say_what_is_not_yet_known() {
    let lab = Lab::new();
    lab.write("race.toml", "kind = 'walks'\nboards = 8\ntrials = { failures = 9, max = 100 }");
    lab.run("run race.toml --dry-run")
        .exits(0)
        .prints("at most 6,400 walks")
        .prints("later rounds: not yet known");
    lab.run("run race.toml --time-limit 0s").exits(3).says("0% of the work up to round 1");
    lab.run("status results/race").exits(3).prints("more rounds may follow");
}

#[test]
fn bad_targets_are_refused_before_anything_runs() {
    let lab = Lab::new();
    for (key, cause) in [
        ("trials = { successes = 0, max = 9 }", "a target cannot be 0"),
        ("trials = { precision = 0, max = 9 }", "the precision cannot be 0"),
        ("trials = { precision = 10, max = 9 }", "the precision cannot be 10"),
        ("trials = { failures = 9 }", "`max` is missing"),
        ("trials = { failures = 9, successes = 9, max = 9 }", "exactly one"),
        ("trials = { sucesses = 9, max = 9 }", "`successes`"),
        ("confidence = 95", "the confidence cannot be 95"),
    ] {
        lab.refuses(&format!("kind = 'walks'\nboards = 8\n{key}"), cause);
    }
}
