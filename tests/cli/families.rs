//! Random families of boards.

use crate::lab::{Lab, number};

const POCKED: &str = "{ name = 'pocked', board = 6, holes = [1, 2], instances = 12 }";

#[test]
fn a_familys_rate_is_the_mean_of_all_its_instances() {
    let lab = Lab::new();
    let keys = "starts = { sample = 4 }\nheuristics = ['warnsdorff', 'pohl']\n[compare]";
    let sparse = "{ name = 'sparse', random = 'gnp', vertices = 9, p = 0.5, instances = 3 }";
    lab.write("f.toml", format!("kind = 'walks'\nboards = [{POCKED}, {sparse}]\n{keys}"));
    lab.run("run f.toml").exits(0).prints("pocked(6x6,holes=2), pohl: ");
    let rates = lab.rows("results/f/rates.csv");
    assert!(rates.iter().any(|row| row["walks"] == "0"), "some instance has no viable start");
    let families = lab.rows("results/f/families.csv");
    assert_eq!(families.len(), 6);
    for family in &families {
        let columns = ["family", "holes", "vertices", "p", "heuristic"];
        let rows: Vec<_> = rates
            .iter()
            .filter(|row| columns.iter().all(|&name| row[name] == family[name]))
            .collect();
        let mean = rows.iter().map(|row| number(row, "rate")).sum::<f64>() / rows.len() as f64;
        assert_eq!(rows.len(), if family["family"] == "pocked" { 12 } else { 3 });
        assert!((number(family, "rate") - mean).abs() < 1e-9);
        assert!(number(family, "rate_low") <= mean && mean <= number(family, "rate_high"));
    }
    assert_eq!(
        lab.rows("results/f/compare.csv").iter().filter(|row| row["method"] == "instances").count(),
        1
    );
    assert!(lab.read("results/f/family-pocked.svg").contains("Holes"));
    lab.run("verify results/f --all").exits(0);

    let more = POCKED.replace("12", "20");
    lab.write("g.toml", format!("kind = 'walks'\nboards = [5, {more}]\n{keys}"));
    lab.run("run g.toml").exits(0);
    let larger = lab.rows("results/g/rates.csv");
    assert_eq!([&larger[0]["family"], &larger[2]["instance"]], ["", "1"]);
    for row in rates.iter().filter(|row| row["family"] == "pocked") {
        let columns = ["board", "heuristic", "squares_visited"];
        assert!(larger.iter().any(|other| columns.iter().all(|&name| other[name] == row[name])));
    }
}

/// A graph of four vertices has a closed tour in 10 of its 64 forms, and an open one in 34.
#[test]
fn the_share_with_a_tour_is_near_the_exact_one_and_agrees_with_the_counts() {
    let lab = Lab::new();
    let boards =
        "boards = [{ name = 'four', random = 'gnp', vertices = 4, p = 0.5, instances = 600 }]";
    lab.write(
        "t.toml",
        format!("kind = 'tours'\n{boards}\n[[tour]]\nboard = 'four(vertices=4,p=0.5)#2'"),
    );
    lab.write("c.toml", format!("kind = 'count'\n{boards}"));
    lab.run("run t.toml c.toml").exits(0);
    let family = lab.rows("results/t/families.csv").remove(0);
    let counts = lab.rows("results/c/counts.csv");
    for (rate, count, exact) in
        [("rate", "open_directed", 34.0), ("closed_rate", "closed_directed", 10.0)]
    {
        let share = counts.iter().filter(|row| row[count] != "0").count() as f64 / 600.0;
        assert!((number(&family, rate) - share).abs() < 1e-9);
        let interval =
            number(&family, &format!("{rate}_low"))..number(&family, &format!("{rate}_high"));
        assert!(
            interval.contains(&(exact / 64.0)) && interval.end - interval.start < 0.09,
            "{interval:?}"
        );
    }
    assert_eq!(
        [&counts[1]["family"], &counts[1]["instance"], &counts[1]["p"]],
        ["four", "2", "0.5"]
    );
}

#[test]
fn a_rules_parameter_is_refused_only_where_its_column_is_taken() {
    let lab = Lab::new();
    let rule = "heuristics = [{ rule = 'least(p*degree)', params = { p = [1, 2] } }]";
    let sparse = "{ name = 'sparse', random = 'gnp', vertices = 9, p = 0.5, instances = 3 }";
    lab.refuses(&format!("kind = 'walks'\nboards = [{sparse}]\n{rule}"), "a column `p` already");
    lab.write("f.toml", format!("kind = 'walks'\nboards = [{POCKED}]\n{rule}"));
    lab.run("run f.toml").exits(0);
    assert_eq!(lab.rows("results/f/families.csv")[1]["p"], "2");
}

#[test]
fn impossible_and_huge_families_are_refused() {
    let lab = Lab::new();
    for (keys, cause) in [
        ("board = 4, holes = 3, balanced = true, instances = 1", "half of each colour"),
        ("board = 4, holes = 16, instances = 1", "no room for 16 holes"),
        ("board = 4, holes = 2", "`instances` is missing"),
        ("board = 4, instances = 2", "`holes` is missing"),
        ("board = 4, holes = 2, instances = 0", "cannot be 0"),
        ("board = 9000, holes = 2, instances = 1000", "too much to draw"),
        ("random = 'regular', degree = 3, vertices = 5, instances = 1", "no graph of 5 vertices"),
        ("random = 'regular', p = 0.5, vertices = 6, instances = 1", "unknown key `p`"),
        ("random = 'gnp', p = 1.5, vertices = 6, instances = 1", "cannot be 1.5"),
        ("random = 'gnp', p = 0.5, vertices = 1e6, instances = 1", "too much to draw"),
        ("random = 'tree', vertices = 6, instances = 1", "unknown random graph"),
    ] {
        lab.refuses(&format!("kind = 'walks'\nboards = [{{ name = 'a', {keys} }}]"), cause);
    }
}
