//! `knightlab compare`.

use crate::lab::{Lab, Row, number};

/// A lab with the finished experiment `results/race`.
fn race(keys: &str) -> Lab {
    let lab = Lab::new();
    lab.write("race.toml", format!("kind = 'walks'\n{keys}"));
    lab.run("run race.toml --no-figures").exits(0);
    lab
}

fn standing(lab: &Lab, name: &str) -> Row {
    lab.rows("results/race/compare.csv").into_iter().find(|row| row["heuristic"] == name).unwrap()
}

#[test]
fn a_known_difference_is_found_and_a_twin_is_not() {
    let lab = race(
        "boards = 8\nstarts = 'corner'\ntrials = 2000\n\
         heuristics = ['warnsdorff', 'pohl', { name = '=twin', rule = 'degree' }]",
    );
    lab.run("compare results/race").exits(0).prints("no detectable difference").prints("per walk");
    let pohl = standing(&lab, "pohl");
    assert_eq!([&pohl["rank"], &pohl["verdict"], &pohl["method"]], ["3", "worse", "paired"]);
    // From the tie trees.
    let truth = 0.718_75 - 0.979_578;
    assert!(number(&pohl, "difference_low") < truth && truth < number(&pohl, "difference_high"));
    let twin = standing(&lab, "'=twin");
    assert_eq!([&twin["rank"], &twin["difference"], &twin["p_holm"]], ["1", "0", "1"]);
    assert!(lab.read("results/race/compare.svg").contains("Gain over warnsdorff"));
    lab.run("compare results/race --baseline POHL").exits(0);
    assert_eq!(standing(&lab, "warnsdorff")["verdict"], "better");
}

#[test]
fn rules_without_chance_differ_exactly_and_boards_weigh_equally() {
    let rules = ["degree+order:12345678", "degree+order:87654321", "degree+order:13572468"];
    let lab = race(&format!("boards = [30, 3, 7, 6]\nheuristics = {rules:?}"));
    lab.run("compare results/race").exits(0).prints("3 boards").prints("exact");
    let rates = lab.rows("results/race/rates.csv");
    let mean = |rule: &str| {
        let own = rates.iter().filter(|row| row["heuristic"] == rule && row["board"] != "3x3");
        own.map(|row| number(row, "viable_rate")).sum::<f64>() / 3.0
    };
    assert_eq!(standing(&lab, rules[1])["verdict"], "equal", "it is the first one's mirror image");
    let third = standing(&lab, rules[2]);
    assert!((number(&third, "difference") - (mean(rules[2]) - mean(rules[0]))).abs() < 1e-9);
    assert_eq!(third["difference_low"], third["difference_high"]);
    assert_eq!([&third["method"], &third["p_value"]], ["exact", ""]);
    assert_eq!(lab.rows("results/race/compare-boards.csv")[0]["board"], "6x6");
}

#[test]
fn the_first_failure_and_the_fall_below_half_are_found_by_size() {
    let lab = race(
        "boards = [150, 5, 8]\nstarts = 'corner'\ntrials = 300\n\
         heuristics = ['warnsdorff', 'roth-original', 'random']",
    );
    lab.run("compare results/race").exits(0);
    let sizes =
        |name| ["first_failure", "first_below_half"].map(|at| standing(&lab, name)[at].clone());
    assert_eq!(sizes("warnsdorff"), ["8x8", "150x150"]);
    assert_eq!(sizes("roth-original"), ["", ""]);
    assert_eq!(sizes("random"), ["5x5", "5x5"]);
}

#[test]
fn the_method_fits_the_starts_and_the_rows_that_there_are() {
    let lab = race(
        "boards = [6, 20, 22]\nstarts = { sample = 40 }\ntrials = 5\nper_start = [6, 20]\n\
         goal = 'closed'\nheuristics = ['warnsdorff', 'homing']",
    );
    lab.run("compare results/race").exits(0).prints("Closed tours");
    let rows = lab.rows("results/race/compare-boards.csv");
    let homing = rows.iter().filter(|row| row["heuristic"] == "homing");
    assert!(homing.clone().map(|row| &row["method"]).eq(["paired", "clustered", "pooled"]));
    let rates = lab.rows("results/race/rates.csv");
    let theirs = rates.iter().filter(|row| row["heuristic"] == "homing");
    assert!(homing.map(|row| &row["rate"]).eq(theirs.map(|row| &row["viable_rate"])));
    assert_eq!(standing(&lab, "homing")["method"], "mixed");
}

#[test]
fn a_difference_of_rare_rates_is_found_from_sampled_starts_and_printed_with_counts() {
    for (per_start, method) in [(true, "clustered"), (false, "pooled")] {
        let lab = race(&format!(
            "boards = 6\nstarts = {{ sample = 20 }}\ntrials = 5e4\nper_start = {per_start}\n\
             heuristics = ['random', {{ name = 'early', rule = 'least(if(step<4,degree,0))' }}]"
        ));
        let tours = &lab.rows("results/race/rates.csv")[0]["tours"];
        lab.run("compare results/race").exits(0).prints(&format!("{tours} of 1,000,000: "));
        let early = standing(&lab, "early");
        assert_eq!([&early["verdict"], &early["method"]], ["better", method]);
        assert!(number(&early, "difference_high") < 3e-4);
    }
}

#[test]
fn the_one_walk_of_1x1_does_not_hide_a_difference() {
    let lab = race("boards = [1, 20]\nheuristics = ['random', 'roth']");
    lab.run("compare results/race").exits(0);
    assert!(number(&standing(&lab, "roth"), "difference_low") > 0.45);
}

#[test]
fn only_shared_boards_and_starts_count() {
    let keys = "boards = [8, '8x6']\ntrials = 20\nheuristics = ['pohl', 'roth', 'squirrel-cull']";
    let lab = race(keys);
    lab.run("compare results/race").exits(0).says("4 of 112 starts on 1 of 2 boards");
    let is_corner = |row: &&Row| ["x", "y"].iter().all(|at| ["1", "8"].contains(&&*row[*at]));
    let starts = lab.rows("results/race/starts.csv");
    let own = starts.iter().filter(|row| row["board"] == "8x8" && row["heuristic"] == "pohl");
    let tours: f64 = own.filter(is_corner).map(|row| number(row, "tours")).sum();
    assert_eq!(number(&standing(&lab, "pohl"), "rate"), tours / 80.0);
    lab.run("compare results/race --without squirrel-cull").exits(0).prints("2 boards");

    let lab = race(&format!("{keys}\nper_start = false"));
    lab.run("compare results/race").exits(0).says("`squirrel-cull` is left out");
    lab.run("compare results/race --baseline squirrel-cull").exits(2).says("per_start = true");
}

#[test]
fn its_files_hold_no_timings_and_last_as_long_as_the_tables() {
    let lab = race("boards = [6, 8]\nheuristics = ['warnsdorff', 'roth']");
    lab.run("compare results/race").exits(0);
    let files = ["compare.csv", "compare-boards.csv", "compare.svg", "compare-boards.svg"];
    let read = || files.map(|file| lab.read(&format!("results/race/{file}")));
    let first = read();
    std::fs::remove_file(lab.path("results/race/journal/timings.csv")).unwrap();
    assert!(!lab.run("compare results/race").exits(0).stdout.contains("per walk"));
    lab.run("plot results/race").exits(0);
    lab.run("run race.toml --no-figures").exits(0);
    assert_eq!(read(), first);
    lab.run("run race.toml --no-figures --set trials=2").exits(0);
    assert!(!files.iter().any(|file| lab.path("results/race").join(file).exists()));
}

#[test]
fn a_row_of_totals_is_named_as_the_fault() {
    let lab = race("boards = 6\nheuristics = ['warnsdorff', 'roth']");
    let rates = lab.read("results/race/rates.csv");
    let empty_cells = ",".repeat(rates.lines().next().unwrap().matches(',').count());
    lab.write("results/race/rates.csv", format!("{rates}Total{empty_cells}\n"));
    lab.run("compare results/race").exits(2).says("rates.csv:4").says("such as totals");
}

#[test]
fn what_cannot_be_compared_is_refused_with_a_fix() {
    let lab = race("boards = 6\nheuristics = ['warnsdorff', 'roth']");
    lab.run("compare results").exits(2).says("results/race");
    lab.run("compare results/race --baseline rot").exits(2).says("did you mean `roth`?");
    lab.run("compare results/race --without roth").exits(2).says("it takes two");
    let starts = lab.read("results/race/starts.csv");
    let last_row = starts.trim_end().rfind('\n').unwrap();
    lab.write("results/race/starts.csv", &starts[..=last_row]);
    lab.run("compare results/race").exits(2).says("`roth` on 6x6 disagree with rates.csv");
    lab.write("results/race/starts.csv", starts.replace("roth", "renamed"));
    lab.run("compare results/race").exits(2).says("starts.csv:38: rates.csv has no row");
    lab.run("run race.toml --set trials=2 --shard 0/2").exits(0);
    lab.run("compare results/race").exits(3).says("unfinished");
    lab.run("run race.toml --no-figures --name none --set boards=3").exits(0);
    lab.run("compare results/none").exits(2).says("no walk from a viable start");
    lab.write("tree.toml", "kind = 'exact'\nboards = 5");
    lab.run("run tree.toml --no-figures").exits(0);
    lab.run("compare results/tree").exits(2).says("\"walks\"");
}

const THREE: &str =
    "kind = 'walks'\nboards = [12, 16]\ntrials = 20\nheuristics = ['warnsdorff', 'pohl', 'roth']\n";

#[test]
fn an_experiments_own_comparison_is_the_commands_with_failures_and_their_ratio() {
    let lab = Lab::new();
    lab.write("e.toml", THREE);
    lab.run("run e.toml").exits(0);
    lab.run("compare results/e --baseline roth").exits(0).prints("ratio");
    let plain = lab.rows("results/e/compare.csv");
    assert!(!plain[0].contains_key("failure_ratio"));

    lab.write("e.toml", format!("{THREE}[compare]\nbaseline = 'roth'"));
    lab.run("plot results/e").exits(0).prints("Against roth: ");
    let full = lab.rows("results/e/compare.csv");
    assert!(
        plain
            .iter()
            .zip(&full)
            .all(|(plain, full)| plain.iter().all(|(name, cell)| full[name] == *cell))
    );
    for row in full.iter().filter(|row| row["verdict"] != "baseline") {
        let [own, theirs, low, ratio, high] =
            ["rate", "baseline_rate", "failure_ratio_low", "failure_ratio", "failure_ratio_high"]
                .map(|column| crate::lab::number(row, column));
        assert!(
            (ratio - (1.0 - own) / (1.0 - theirs)).abs() < 1e-6 && low < ratio && ratio < high,
            "{row:?}"
        );
    }
    assert!(lab.read("results/e/report.html").contains("compare-ratio.svg"));
    lab.run("compare results/e --baseline pohl")
        .exits(0)
        .prints("against pohl")
        .prints("Nothing is written");
    assert_eq!(lab.rows("results/e/compare.csv"), full);

    lab.write("e.toml", THREE);
    lab.run("run e.toml").exits(0);
    assert!(
        !lab.path("results/e/compare.csv").exists() && !lab.path("results/e/compare.svg").exists()
    );
}

#[test]
fn all_pairs_are_one_family_for_holm_and_pooling_is_told_of() {
    let lab = Lab::new();
    lab.write("e.toml", format!("{THREE}per_start = [12]\n[compare]\npairs = 'all'"));
    lab.run("run e.toml").exits(0).says("on 1 of 2 boards the comparison fell back on `pooled`");
    let rows = lab.rows("results/e/compare-boards.csv");
    let mut tests: Vec<_> = rows
        .iter()
        .map(|row| ["p_value", "p_holm"].map(|it| crate::lab::number(row, it)))
        .collect();
    tests.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let mut corrected = 0.0_f64;
    for (place, [raw, found]) in tests.into_iter().enumerate() {
        corrected = corrected.max(raw * (6 - place) as f64).min(1.0);
        assert!((found - corrected).abs() < 1e-9, "{found} is not {corrected}");
    }
    let overall = lab.rows("results/e/compare.csv");
    let mut pairs: Vec<_> =
        overall.iter().map(|row| format!("{} {}", row["heuristic"], row["baseline"])).collect();
    pairs.sort();
    assert_eq!(pairs, ["pohl warnsdorff", "roth pohl", "roth warnsdorff"]);
    for (keys, cause) in [
        ("baseline = 'rot'", "did you mean `roth`"),
        ("baseline = 'roth'\npairs = 'all'", "no one baseline"),
    ] {
        lab.refuses(&format!("{THREE}[compare]\n{keys}"), cause);
    }
}
