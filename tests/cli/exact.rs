//! The `exact` and `orders` kinds.

use std::fs;

use crate::lab::{Lab, Row, number, rows, source};

/// The sum of one column.
fn total(rows: &[Row], column: &str) -> f64 {
    rows.iter().map(|row| number(row, column)).sum()
}

#[test]
fn the_shipped_trees_match_an_independent_program_and_their_claims() {
    let lab = Lab::new();
    lab.run("run exact").exits(0).prints("4 of 4 claims hold");
    let trees = lab.rows("results/exact/exact.csv");
    let mut compared = 0;
    for expected in rows(&fs::read_to_string(source("tests/data/exact.csv")).unwrap()) {
        let heuristic = if expected["rule"] == "degree+random" { "warnsdorff" } else { "pohl" };
        let agrees = |row: &Row, columns: [&str; 3]| {
            columns.iter().all(|&column| row[column] == expected[column])
        };
        let same_tree = trees
            .iter()
            .find(|row| row["heuristic"] == heuristic && agrees(row, ["board", "x", "y"]));
        let Some(row) = same_tree else { continue };

        assert!(agrees(row, ["paths", "tours", "closed"]), "{row:?}");
        for column in ["p_tour", "p_closed"] {
            assert!((number(row, column) - number(&expected, column)).abs() < 1e-9, "{row:?}");
        }
        compared += 1;
    }
    assert_eq!(compared, 36);
    assert!(lab.read("results/exact/starts-8x8-warnsdorff.svg").contains("Probability"));
}

#[test]
fn threads_and_shards_give_the_same_bytes() {
    let lab = Lab::new();
    lab.write("t.toml", "kind = 'exact'\nboards = [6, 8]");
    lab.run("run t.toml --threads 3 --name whole --no-figures").exits(0).prints("8,656,104");
    for shard in 0..2 {
        lab.run(&format!("run t.toml --threads 1 --shard {shard}/2")).exits(0);
    }
    lab.run("merge results/t").exits(0);
    assert_eq!(lab.read("results/t/exact.csv"), lab.read("results/whole/exact.csv"));
}

#[test]
fn sampled_walks_agree_with_the_tree_on_every_shape() {
    let lab = Lab::new();
    let shared = "boards = ['6x5', '5x4:cylinder', '3x4x2']\nstarts = ['1,1', '2,1']\n\
                  heuristics = ['homing', 'degree+most(dx*last_dx)', 'degree+order:87654321']";
    lab.write("tree.toml", format!("kind = 'exact'\n{shared}"));
    lab.write("walks.toml", format!("kind = 'walks'\ntrials = 1000\n{shared}"));
    lab.run("run tree.toml walks.toml --no-figures").exits(0);
    let trees = lab.rows("results/tree/exact.csv");
    let walks = lab.rows("results/walks/starts.csv");
    // There are three boards, three heuristics and two starts.
    assert_eq!(trees.len(), 18);
    assert_eq!(walks.len(), 18);
    for (tree, walks) in trees.iter().zip(&walks) {
        for (chance, count) in [("p_tour", "tours"), ("p_closed", "closed")] {
            let chance = number(tree, chance);
            let expected = number(walks, "walks") * chance;
            let standard_error = (expected * (1.0 - chance)).sqrt();
            let error = (number(walks, count) - expected).abs();
            assert!(error <= 4.0 * standard_error, "{tree:?} {walks:?}");
        }
    }
}

#[test]
fn what_has_no_tree_is_refused_with_a_fix() {
    let lab = Lab::new();
    for (keys, advice) in [
        ("boards = 33", "at most 1,024 squares"),
        ("boards = 5\nheuristics = [{ rule = 'pohl', rescue = 'euler' }]", "leave the rescue out"),
        ("boards = '5x6'\nheuristics = 'squirrel-cull'", "the corners of a square board"),
        ("boards = 5\nheuristics = 'degree+least(1/(x-3))'", "has no value at 3,1"),
    ] {
        lab.write("bad.toml", format!("kind = 'exact'\n{keys}"));
        lab.run("run bad.toml").exits(2).says(advice);
    }
    lab.write("vast.toml", "kind = 'exact'\nboards = 20\nstarts = 'corner'");
    lab.run("run vast.toml --time-limit 0.3s").exits(3).says("too large to finish");
}

#[test]
fn a_heuristic_gets_trees_only_from_the_starts_that_it_is_defined_from() {
    let lab = Lab::new();
    lab.write("t.toml", "kind = 'exact'\nboards = 6\nheuristics = 'squirrel-cull'");
    let notice = "squirrel-cull on 6x6: it is defined only from the corners of a square board";
    lab.run("run t.toml --no-figures").exits(0).says(notice);
    let rows = lab.rows("results/t/exact.csv");
    let starts: Vec<_> = rows.iter().map(|row| format!("{},{}", row["x"], row["y"])).collect();
    assert_eq!(starts, ["1,1", "6,1", "1,6", "6,6"]);
}

#[test]
fn all_orders_on_8x8_give_the_published_failures() {
    let lab = Lab::new();
    // A quarter of the starts is enough, since the rest are their mirror images under other orders.
    let starts: Vec<String> =
        (0..16).map(|index| format!("'{},{}'", index % 4 + 1, index / 4 + 1)).collect();
    lab.write("o.toml", format!("kind = 'orders'\nboards = 8\nstarts = [{}]", starts.join(",")));
    lab.run("run o.toml").exits(0);
    let orders = lab.rows("results/o/orders.csv");
    assert_eq!(orders.len(), 40_320);
    assert_eq!(4.0 * total(&orders, "failures"), 78_832.0);
    assert_eq!(total(&lab.rows("results/o/starts.csv"), "tours"), total(&orders, "tours"));
    assert!(lab.read("results/o/failures-8x8.svg").contains("Orders"));
}

#[test]
fn each_order_makes_the_walks_of_its_rule() {
    let lab = Lab::new();
    let shared = "boards = [7, '6x5:cylinder']\ngoal = 'closed'";
    let keys = "orders = { sample = 5 }\nrule = 'degree+near-edge'";
    lab.write("o.toml", format!("kind = 'orders'\n{keys}\n{shared}"));
    lab.run("run o.toml --no-figures").exits(0);
    let orders = lab.rows("results/o/orders.csv");
    let rule = |row: &Row| format!("degree+near-edge+order:{}", row["order"]);
    // The first five rows are the sampled orders on the first board.
    let rules: Vec<String> = orders[..5].iter().map(rule).collect();
    lab.write("w.toml", format!("kind = 'walks'\nheuristics = {rules:?}\n{shared}"));
    lab.run("run w.toml --no-figures").exits(0);
    let counts = |row: &Row| ["board", "walks", "tours", "closed"].map(|name| row[name].clone());
    assert!(orders.iter().map(counts).eq(lab.rows("results/w/rates.csv").iter().map(counts)));

    let totals = &lab.rows("results/o/totals.csv")[1];
    let closed = |row: &&Row| number(row, "closed") as i64;
    // Among tied orders the table names the first, and `max_by_key` takes the last.
    let best = orders[5..].iter().rev().max_by_key(closed);
    let worst = orders[5..].iter().min_by_key(closed);
    assert_eq!(totals["best_order"], best.unwrap()["order"]);
    assert_eq!(totals["worst_order"], worst.unwrap()["order"]);
}

#[test]
fn bad_orders_are_refused_with_a_fix() {
    let lab = Lab::new();
    for (keys, advice) in [
        ("boards = 8\norders = { sample = 50000 }", "from 1 to 40,320"),
        ("boards = 8\norders = '12345678'", "degree+order:12345678"),
        ("boards = 8\nrule = 'squirrel-cull'", "only criteria"),
        ("boards = 3\nstarts = 'viable'", "viable start"),
        ("boards = 5000", "sample"),
    ] {
        lab.write("bad.toml", format!("kind = 'orders'\n{keys}"));
        lab.run("run bad.toml").exits(2).says(advice);
    }
}
