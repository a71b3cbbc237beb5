//! Families of rules: heuristics with the key `params`.

use crate::lab::{Lab, number};

/// Roth's rule, and 81 versions of it whose centre is shifted by `a` and `b`.
const SHIFTED: &str = r#"kind = "walks"
boards = [8, 9]
trials = 3
heuristics = [
  "roth",
  { name = "shifted", rule = "degree+most(hypot(x-cx-a, y-cy-b))", params = { a = "-2..2 step 0.5", b = "-1..1 step 0.25" } },
]

[[figure]]
name = "map"
type = "heat-map"
x = "a"
y = "b"
value = "viable_rate"
where = "width == 8"

[[claim]]
says = "Each value of a has its rows."
holds = "count(a == -0.5 where not missing(a)) == 18"
"#;

#[test]
fn a_family_is_a_heuristic_for_each_combination_with_its_values_as_columns() {
    let lab = Lab::new();
    lab.write("family.toml", SHIFTED);
    let printed = lab.run("run family.toml").exits(0).prints("The best of 82 heuristics").stdout;
    assert!(printed.lines().count() < 13, "{printed}");

    let rows = lab.rows("results/family/rates.csv");
    assert_eq!(rows.len(), 2 * 82);
    let row = |name: &str| rows.iter().find(|row| row["heuristic"] == name).unwrap();
    let shifted = row("shifted(a=-0.5,b=1)");
    assert_eq!(shifted["rule"], "degree+most(hypot(x-cx+0.5,y-cy-1))+random");
    assert_eq!([number(shifted, "a"), number(shifted, "b")], [-0.5, 1.0]);
    assert_eq!(row("roth")["a"], "");
    assert_eq!(row("shifted(a=0,b=0)")["squares_visited"], row("roth")["squares_visited"]);
    let starts = lab.rows("results/family/starts.csv");
    let start = starts.iter().find(|row| row["heuristic"] == "shifted(a=-0.5,b=1)").unwrap();
    assert_eq!([&start["a"], &start["b"]], ["-0.5", "1"]);

    for figure in ["map", "parameters"] {
        assert!(lab.read(&format!("results/family/{figure}.svg")).contains("−0.25"), "{figure}");
    }
    // The figure ranks the best 15 heuristics, of which one is Roth's own rule.
    assert_eq!(lab.read("results/family/rate.svg").matches("shifted(").count(), 14);
    lab.run("verify results/family --all").exits(0);
}

#[test]
fn shorthands_and_functions_mean_what_they_say() {
    let lab = Lab::new();
    let walk = |rule: &str| {
        let args = ["tour", "12x9", "--start", "4,3", "--heuristic", rule, "--format", "csv"];
        let outcome = lab.run_args(&args);
        assert!(outcome.stdout.lines().count() > 9, "{rule}: {}", outcome.stderr);
        outcome.stdout
    };
    for [rule, same] in [
        ["degree+most(hypot(x-cx, y-cy))", "roth"],
        ["keep-home+degree+most(from_start)", "homing"],
        ["degree+least(round(1000*sin(atan2(dy, dx))))", "degree+least(dy)"],
        ["degree+least(round(1000*cos(atan2(dy, dx))))", "degree+least(dx)"],
    ] {
        assert_eq!(walk(rule), walk(same), "{rule}");
    }
}

#[test]
fn bad_parameters_are_refused_before_anything_runs() {
    let lab = Lab::new();
    for (params, cause) in [
        ("a = [1], b = [1]", "does not use the parameter `b`"),
        ("b = [1]", "unknown name `a`"),
        ("a = '2..1'", "empty"),
        ("a = []", "empty"),
        ("a = '0..1 step 0'", "a step above 0"),
        ("a = '1..1000000'", "1,000,000 combinations"),
        ("a = [1], x = [1]", "`x` cannot name a parameter"),
        ("a = [1], rate = [1]", "a column `rate`"),
        ("a = ['one']", "not a number"),
        ("", "from 1 to 32 parameters"),
    ] {
        let heuristic = format!("{{ rule = 'degree+least(a*x)', params = {{ {params} }} }}");
        lab.refuses(&format!("kind = 'walks'\nboards = 8\nheuristics = [{heuristic}]"), cause);
    }
}
