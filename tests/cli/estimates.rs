//! Estimated counts, uniform tours and extreme tours.

use std::collections::{BTreeMap, BTreeSet};

use crate::lab::{Lab, Row, number};

#[test]
fn an_estimate_holds_the_exact_count_and_is_the_same_from_the_command_on_any_threads() {
    let lab = Lab::new();
    lab.write(
        "e.toml",
        "kind = 'estimate'\nboards = [1, 5, 6]\ntours = ['open', 'closed']\nprecision = 0.2\nconfidence = 0.999",
    );
    lab.run("run e.toml").exits(0);
    let rows = lab.rows("results/e/estimates.csv");
    let cells = |column: &str| rows.iter().map(|row| row[column].as_str()).collect::<Vec<_>>();
    assert_eq!(
        cells("stopped_by"),
        ["theorem", "theorem", "theorem", "target", "target", "target"]
    );
    assert_eq!(cells("log10")[..3], ["", "0", ""]);
    for (row, exact) in rows[3..].iter().zip([864f64, 9862.0, 3_318_960.0]) {
        let [low, high] = ["log10_low", "log10_high"].map(|column| number(row, column));
        assert!(low < exact.log10() && exact.log10() < high && high - low < 0.2, "{row:?}");
    }

    let count = 10f64.powf(number(&rows[4], "log10"));
    let about = format!("closed tours: about {} undirected", (count / 10.0).round() * 10.0);
    lab.run("count 6 --estimate --precision 0.1 --threads 1").exits(0).prints(&about);
    lab.run("count 5 --estimate --precision 0.1")
        .exits(0)
        .prints("closed tours: exactly 0")
        .prints("open tours: about 8");
}

#[test]
fn a_population_that_collapses_or_dies_gives_no_number() {
    let lab = Lab::new();
    lab.write("petersen.g6", "IheA@GUAo\n");
    lab.write(
        "e.toml",
        "kind = 'estimate'\nboards = [12, 'petersen.g6']\npopulation = 40\nsample = 5",
    );
    lab.run("run e.toml").exits(0).prints("2 counts could not be measured");
    let rows = lab.rows("results/e/estimates.csv");
    for (row, ending) in rows.iter().zip(["collapsed", "died"]) {
        let cells =
            ["stopped_by", "log10", "log10_low", "log10_high", "turns"].map(|column| &row[column]);
        assert_eq!(cells, [ending, "", "", "", ""]);
    }
    assert_eq!((rows.len(), lab.rows("results/e/samples.csv").len()), (2, 0));
    lab.run("count petersen.g6 --estimate --budget 0.05s").exits(3).prints("not measured");
}

#[test]
fn a_population_grows_until_it_does_not_collapse_and_a_budget_ends_the_repeats() {
    let lab = Lab::new();
    lab.write(
        "e.toml",
        "kind = 'estimate'\nboards = 10\npiece = 'zebra'\nprecision = 0.001\nbudget = '0.6s'",
    );
    lab.run("run e.toml").exits(0).prints("the budget ran out");
    let row = lab.rows("results/e/estimates.csv").remove(0);
    assert_eq!([&row["stopped_by"], &row["population"]], ["budget", "8192"]);
    assert!((number(&row, "log10") - 80_320f64.log10()).abs() < 0.07);
}

#[test]
fn a_sample_meets_every_tour_and_its_moves_add_up() {
    let lab = Lab::new();
    lab.write("e.toml", "kind = 'estimate'\nboards = '5x6'\nprecision = 0.2\nsample = 120");
    lab.run("run e.toml").exits(0);
    let mut measures: BTreeMap<String, BTreeSet<[String; 2]>> = BTreeMap::new();
    for row in lab.rows("results/e/samples.csv") {
        measures
            .entry(row["edges"].clone())
            .or_default()
            .insert([row["turns"].clone(), row["crossings"].clone()]);
    }
    assert_eq!(measures.values().map(BTreeSet::len).collect::<Vec<_>>(), [1; 8]);

    let moves = lab.rows("results/e/moves.csv");
    let total: f64 = moves.iter().map(|row| number(row, "share")).sum();
    assert!(moves.len() == 62 && (total - 30.0).abs() < 1e-6);
    let from_corner = moves.iter().filter(|row| row["x"] == "1" && row["y"] == "1");
    assert_eq!(from_corner.map(|row| number(row, "share")).collect::<Vec<_>>(), [1.0; 2]);
    assert_eq!(lab.read("results/e/moves-5x6-closed.svg").matches("Share of tours").count(), 1);
}

#[test]
fn a_chosen_tour_keeps_its_ends_and_claims_only_what_is_proved() {
    let lab = Lab::new();
    lab.run("tour 6 --closed --uniform --start c3")
        .exits(0)
        .says("closed tour of 6x6 from 3,3")
        .says("drawn uniformly");
    lab.run("tour 5 --uniform --start a1 --end e5").exits(0).says("from 1,1 to 5,5");
    lab.run("tour 5 --end b2 --fewest crossings")
        .exits(0)
        .says("38 crossings, the fewest possible among those with these ends");
    lab.run("tour 5 --start b2 --fewest crossings")
        .exits(0)
        .says("37 crossings, the fewest possible among those with that start");
    lab.run("tour 5 --closed --uniform").exits(1).says("has no closed tour");
    lab.run("tour 1 --fewest turns").exits(0).says("0 turns, the fewest possible");
    lab.run("tour 6 --closed --fewest turns").exits(0).says("32 turns, the fewest possible");
    lab.run("tour 30 --closed --fewest turns --time-limit 0.5s")
        .exits(3)
        .says("the fewest found, before the time limit");
}

#[test]
fn chosen_tours_are_stored_and_more_effort_carries_on() {
    let lab = Lab::new();
    let experiment = |effort: u32| {
        format!(
            "kind = 'tours'\n[[tour]]\nname = 'any'\nboard = '3x10'\ngoal = 'closed'\nuniform = true\n\
             [[tour]]\nname = 'none'\nboard = 4\nmost = 'turns'\n\
             [[tour]]\nname = 'rook'\nboard = 6\npiece = 'wazir'\ngoal = 'closed'\nfewest = 'turns'\neffort = {effort}"
        )
    };
    let cells = |row: &Row| ["outcome", "proved"].map(|column| row[column].clone()).join(" ");
    for effort in [1, 3] {
        lab.write("t.toml", experiment(effort));
        lab.run("run t.toml").exits(0);
        let rows = lab.rows("results/t/tours.csv");
        assert_eq!(
            rows.iter().map(cells).collect::<Vec<_>>(),
            ["tour ", "impossible ", "tour true"]
        );
        assert_eq!([&rows[2]["turns"], &rows[2]["crossings"]], ["12", "0"]);
    }
    lab.run("verify results/t --all").exits(0);
    for shard in ["0/2", "1/2"] {
        lab.run(&format!("run t.toml --shard {shard} --out shared")).exits(0);
    }
    lab.run("merge shared/t").exits(0);
    assert_eq!(lab.read("shared/t/paths.csv"), lab.read("results/t/paths.csv"));
}

#[test]
fn what_cannot_be_done_is_refused_with_the_way_forward() {
    let lab = Lab::new();
    for (line, words) in [
        ("count 10", "--estimate"),
        ("count 30 --piece king", "--estimate"),
        ("count 1000 --estimate", "at most 100,000 squares"),
        ("count 300 --estimate", "too large to hold"),
        ("count 200 --estimate", "more than the budget"),
        ("count 8 --estimate --precision 0", "the precision cannot be 0"),
        ("count 8 --precision 0.1", "--estimate"),
        ("count 8 --estimate --symmetric", "cannot be used with"),
        ("tour 1000 --uniform", "at most 22,500 squares"),
        ("tour 200 --fewest turns", "at most 40,000 edges"),
        ("tour 8:torus --fewest turns", "use a flat board"),
        ("tour 8 --fewest turn", "turns"),
        ("tour 8 --effort 2", "--fewest turns"),
        ("tour 8 --uniform --most turns", "cannot be used with"),
    ] {
        lab.run(line).exits(2).says(words);
    }
    lab.write("t.toml", "kind = 'tours'\n[[tour]]\nboard = 8\nuniform = true\nmost = 'turns'");
    lab.run("run t.toml").exits(2).says("both `uniform` and `most`");
}
