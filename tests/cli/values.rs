//! `[[value]]` blocks, and the totals, intervals and mathematics of typeset tables.

use crate::lab::{Lab, number};

const WALKS: &str =
    "kind = 'walks'\nboards = [6, 8, 10]\ntrials = 5\nheuristics = ['warnsdorff', 'pohl']\n";

fn run(blocks: &str) -> Lab {
    let lab = Lab::new();
    lab.write("e.toml", format!("{WALKS}{blocks}"));
    lab.run("run e.toml --no-figures").exits(0);
    lab
}

#[test]
fn values_come_from_cells_totals_and_comparisons_with_their_intervals() {
    let lab = run(r#"compare = {}
        value = [
          { name = "walks", value = "sum(walks)" },
          { name = "one", where = "width == 8 and heuristic == 'pohl'", value = "rate", band = true, percent = true },
          { name = "mean", value = "mean(rate where heuristic == 'pohl')", band = true },
          { name = "rest", where = "heuristic == 'pohl'", value = "100 * (1 - mean(rate))", band = true },
          { name = "gain", table = "compare", where = "heuristic == 'pohl'", value = "difference", band = true },
          { name = "word", table = "compare", where = "heuristic == 'pohl'", value = "verdict" },
        ]"#);
    let (values, rates) = (lab.rows("results/e/values.csv"), lab.rows("results/e/rates.csv"));
    let parts = |at: usize| ["value", "low", "high"].map(|column| number(&values[at], column));
    assert_eq!(parts(1), ["rate", "rate_low", "rate_high"].map(|column| number(&rates[3], column)));
    let ([mean, low, high], [rest, least, most]) = (parts(2), parts(3));
    let pohl = || rates.iter().filter(|row| row["heuristic"] == "pohl");
    assert!((mean - pohl().map(|row| number(row, "rate")).sum::<f64>() / 3.0).abs() < 1e-9);
    // The mean of three is more precise than the mean of their intervals would say.
    let widths =
        pohl().map(|row| number(row, "rate_high") - number(row, "rate_low")).sum::<f64>() / 3.0;
    assert!(low < mean && mean < high && (0.5..0.8).contains(&((high - low) / widths)));
    assert!(
        [(rest, mean), (least, high), (most, low)]
            .iter()
            .all(|(a, b)| (a / 100.0 + b - 1.0).abs() < 1e-9)
    );
    assert!(parts(4)[0] < 0.0 && values[5]["value"] == "worse");

    let latex = lab.read("results/e/values.tex");
    let definition = |name: &str| {
        latex.lines().find_map(|line| line.split_once(&format!("{{{name}}}\\endcsname"))).unwrap().1
    };
    assert_eq!([definition("walks"), definition("word")], [r"{\ensuremath{2{,}000}}", "{worse}"]);
    assert!(definition("one").ends_with(r"\%}}") && definition("one.interval").contains(r"\%, "));
}

#[test]
fn a_value_that_cannot_be_had_is_an_error_and_is_not_defined() {
    let lab = run("value = { name = 'v', value = 'sum(walks)' }");
    for (keys, cause) in [
        ("value = 'rate'", "6 rows match"),
        ("value = 'rate', where = 'width == 7'", "no row matches"),
        ("value = 'min(rate where width > 99)'", "it is missing"),
    ] {
        lab.write("e.toml", format!("{WALKS}value = {{ name = 'v', {keys} }}"));
        lab.run("plot results/e").exits(2).says("value v: ").says(cause);
        assert!(!lab.read("results/e/values.tex").contains("{v}"));
    }
    for (keys, cause) in [
        ("value = { name = 'v', value = 'max(rate)', band = true }", "only one sum or one mean"),
        (
            "value = { name = 'v', value = 'tours', band = true }",
            "exactly one column that has an interval",
        ),
        (
            "value = { name = 'v', value = 'abs(rate - 0.5)', band = true }",
            "may both rise and fall",
        ),
        (
            "value = { name = 'v', value = 'abs(mean(rate) - 0.5)', band = true }",
            "may both rise and fall",
        ),
        ("value = { name = 'a}b', value = 'count()' }", "cannot be used"),
        ("value = { name = 'v', value = 'count()' }\ntable = { name = 'values' }", "used twice"),
        ("value = { name = 'v', table = 'compare', value = 'count()' }", "add [compare]"),
        ("table = { name = 't', total = 'sum', limit = 2 }", "that `limit` hides"),
    ] {
        lab.refuses(&format!("{WALKS}{keys}"), cause);
    }
}

#[test]
fn totals_group_the_rows_and_end_the_table() {
    let lab = run(r#"table = [
          { name = "grouped", columns = ["heuristic", "sum(walks)", "count()"], total = true, sort = "sum(tours)" },
          { name = "summed", where = "heuristic == 'pohl'", columns = ["board", "goal", "walks", { value = "width", total = "mean" }], total = "sum" },
          { name = "spread", columns = ["board", { value = "rate", band = true }], across = "heuristic", total = "mean" },
        ]
        value = { name = "v", where = "heuristic == 'pohl'", value = "mean(rate)", band = true }"#);
    let body = |name: &str| {
        Vec::from_iter(lab.read(&format!("results/e/{name}.md")).lines().skip(2).map(String::from))
    };
    assert_eq!(
        body("grouped"),
        ["| pohl | 1,000 | 3 |", "| warnsdorff | 1,000 | 3 |", "| All | 2,000 | 6 |"]
    );
    assert_eq!(body("summed")[2..], ["| 10x10 | open | 500 | 10 |", "| All | – | 1,000 | 8 |"]);
    let mean = ["value", "low", "high"]
        .map(|column| format!("{:.3}", number(&lab.rows("results/e/values.csv")[0], column)));
    assert!(body("spread")[3].starts_with("| Mean | "));
    assert!(
        body("spread")[3].ends_with(&format!("| {} [{}, {}] |", mean[0], mean[1], mean[2])),
        "{:?}",
        body("spread")
    );
    assert!(lab.read("results/e/spread.tex").contains("\\midrule\nMean & $"));
    lab.write(
        "e.toml",
        format!(
            "{WALKS}table = {{ name = 't', columns = ['heuristic', 'mean(rate)'], sort = 'rate' }}"
        ),
    );
    lab.run("plot results/e").exits(2).says("differ in what they are sorted by");
}

#[test]
fn dollars_are_mathematics_only_if_asked_and_what_pdflatex_lacks_is_named() {
    let table = "table = { name = 't', columns = [{ value = 'width', label = '$n_1$ 中' }] }\n";
    assert!(run(table).read("results/e/t.tex").contains(r"\ensuremath{\$}n\_1"));
    let lab = run(&format!("figures.math = true\n{table}"));
    assert!(lab.read("results/e/t.tex").contains("\n$n_1$ 中 "));
    assert!(lab.read("results/e/report.html").contains("<i>n</i><sub>1</sub>"));
    lab.run("plot results/e").exits(0).says("pdflatex will stop at `中` in t.tex");
    lab.refuses(
        &format!("{WALKS}figures.math = true\n{}", table.replace("1$", "1")),
        "a $ has no partner",
    );
}
