//! The `contest` kind.

use std::fs;

use crate::lab::{Lab, number};

/// A ring, which has a closed tour; a path, which has none by a theorem; and Petersen's graph, which
/// has none by a search.
fn lab_with(solvers: &str) -> Lab {
    let lab = Lab::new();
    lab.write("graphs/1.edges", "1 2\n2 3\n3 4\n4 5\n5 1\n");
    lab.write("graphs/2.edges", "1 2\n2 3\n3 4\n4 5\n");
    lab.write("graphs/3.g6", "IheA@GUAo\n");
    let keys = "kind = 'contest'\nboards = 'graphs/'\ngoal = 'closed'\ntime_limit = '1s'";
    lab.write("duel.toml", format!("{keys}\nsolvers = [{solvers}]"));
    lab
}

fn command(name: &str, script: &str) -> String {
    format!("{{ name = '{name}', command = ['sh', '-c', '{script}'] }}")
}

fn outcomes(lab: &Lab, solver: &str) -> Vec<String> {
    let runs = lab.rows("results/duel/runs.csv").into_iter().filter(|row| row["solver"] == solver);
    runs.map(|row| format!("{} {}", row["outcome"], row["settled"])).collect()
}

#[test]
fn each_run_is_judged_and_a_wrong_solver_is_caught() {
    let commands = [
        command("denier", "echo none"),
        command("fixed", "echo 3 4 5 1 2"),
        command("broken", "echo oops >&2; exit 1"),
    ];
    let lab =
        lab_with(&format!("'warnsdorff', 'degree+first', 'knightlab', {}", commands.join(", ")));
    lab.run("run duel.toml").exits(2).says("--allow-commands");
    lab.run("run duel.toml --allow-commands").exits(1).says("1.edges has no tour").prints("oops");
    for (solver, expected) in [
        ("knightlab", ["tour true", "none true", "none true"]),
        ("warnsdorff", ["tour true", "gave up false", "timeout false"]),
        ("degree+first", ["tour true", "gave up false", "gave up false"]),
        ("denier", ["wrong false", "none true", "none true"]),
        ("fixed", ["tour true", "invalid false", "gave up false"]),
        ("broken", ["crashed false"; 3]),
    ] {
        assert_eq!(outcomes(&lab, solver), expected, "{solver}");
    }

    let standings = lab.rows("results/duel/standings.csv");
    assert_eq!(
        [&standings[0]["solver"], &standings[1]["solver"], &standings[1]["wrong"]],
        ["knightlab", "denier", "1"]
    );
    let runs = lab.rows("results/duel/runs.csv");
    let settled = runs.iter().filter(|row| row["solver"] == "denier" && row["settled"] == "true");
    let seconds: f64 = settled.map(|row| number(row, "seconds")).sum();
    assert!((number(&standings[1], "par2") - (seconds + 2.0) / 3.0).abs() < 1e-9);
    assert_eq!(number(&standings[5], "par2"), 2.0);
    assert!(lab.read("results/duel/cactus.svg").contains("Runs settled"));
    assert!(lab.read("results/duel/leaders.svg").contains("denier: time (s)"));
}

#[test]
fn a_none_that_nothing_proves_settles_nothing() {
    let lab = lab_with(&command("denier", "echo none"));
    lab.run("run duel.toml --allow-commands").exits(0).prints("2 answers of `none`");
    assert_eq!(outcomes(&lab, "denier"), ["none false", "none true", "none false"]);
}

#[test]
fn runs_are_sharded_and_kept_and_their_tours_are_verified() {
    let lab = lab_with(&format!("'knightlab', {}", command("logged", "echo >> calls")));
    lab.run("run duel.toml --allow-commands --shard 1/2").exits(0);
    lab.run("merge results/duel").exits(3);
    lab.run("run duel.toml --allow-commands --shard 0/2").exits(0);
    lab.run("merge results/duel").exits(0);
    let first_runs = lab.read("results/duel/runs.csv");
    lab.run("run duel.toml --allow-commands --set repeats=2").exits(0);
    assert_eq!(lab.rows("results/duel/runs.csv").len(), 12);
    lab.run("run duel.toml --allow-commands").exits(0);
    assert_eq!(lab.read("results/duel/runs.csv"), first_runs);

    lab.run("verify results/duel --allow-commands")
        .exits(0)
        .prints("6 units that depend on the clock");
    fs::remove_dir_all(lab.path("results/duel/journal")).unwrap();
    lab.run("verify results/duel --allow-commands").exits(0).prints("checked 1 tour");
    assert_eq!(lab.read("calls").len(), 6);
    lab.write(
        "results/duel/found.csv",
        "board,solver,repeat,path\n1.edges,knightlab,0,1 3 2 4 5\n",
    );
    lab.run("verify results/duel --allow-commands").exits(1).says("this is no closed tour");
}
