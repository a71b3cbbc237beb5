//! Claims, typeset tables and the report.

use crate::figures::{experiment, with_rows};
use crate::lab::Lab;

/// A `[[claim]]` block with these further `keys`.
fn claim(keys: &str) -> String {
    format!("[[claim]]\nsays = 'It is so.'\n{keys}\n")
}

#[test]
fn a_claim_is_judged_with_its_measured_value_or_first_counterexample() {
    let cases = [
        (
            "where = 'width > 4'\nholds = 'diameter == ceil(2*width/3)'",
            "true",
            "diameter from 4 to 6, width from 5 to 9",
        ),
        ("holds = 'sum(diameter) == 30'", "true", "sum(diameter) = 30"),
        (
            "holds = 'diameter > 4'",
            "false",
            "untrue of 2 of 6 rows, first at line 3 (board = 5x5): diameter = 4",
        ),
        ("holds = 'count(diameter == 6) == 3'", "false", "count(diameter==6) = 2"),
        ("where = 'width > 9'\nholds = 'count() == 0'", "false", "no row matches"),
        (
            "holds = '1 / (width - 4) < 9'",
            "false",
            "it cannot be judged: line 2: there is a division by zero",
        ),
    ];
    let lab = experiment(&cases.map(|(keys, ..)| claim(keys)).concat());
    lab.run("run e.toml --no-figures").exits(1).prints("2 of 6 claims hold").says("no row matches");
    let rows = lab.rows("results/e/claims.csv");
    let verdicts: Vec<_> = rows.iter().map(|row| (&*row["holds"], &*row["evidence"])).collect();
    assert_eq!(verdicts, cases.map(|(_, holds, evidence)| (holds, evidence)));
}

#[test]
fn a_claim_does_not_hold_of_an_empty_cell() {
    let lab = with_rows(&claim("holds = 'not diameter > 9'"), "a,1,1,2\nb,1,1,\n");
    lab.run("plot results/e").exits(1).says("(board = b): diameter is missing");
}

#[test]
fn a_claim_must_read_a_known_column() {
    experiment(&claim("holds = '1 == 1'")).run("run e.toml").exits(2).says("reads nothing");
    experiment(&claim("holds = 'diamter == 1'")).run("run e.toml").exits(2).says("`diameter`?");
}

const TABLE: &str = "[[table]]\nname = 't'\n";

#[test]
fn a_table_is_sorted_cut_and_set_in_both_markups() {
    let keys = "columns = ['board', { value = 'width / height', label = 'Share', percent = true }, 'diameter']
        sort = 'diameter'\ndescending = true\nlimit = 2\nwhere = 'width > 0'";
    let rows = "e,1,1,\na_1,1,3,12000\nb,1,2,5\nc,0,1,99999\nd,1,1,7\nf,1,1,1\ng,1,1,2\n";
    let lab = with_rows(&format!("{TABLE}{keys}"), rows);
    lab.run("plot results/e").exits(0);
    let markdown = "| board | Share | diameter |\n| :-- | --: | --: |\n| a\\_1 | 33.3% | 12,000 |\n| d | 100.0% | 7 |\n";
    assert_eq!(lab.read("results/e/t.md"), markdown);
    let latex = r"\begin{tabular}{lrr}
\toprule
board & Share & diameter \\
\midrule
a\_1 & $33.3\%$ & $12{,}000$ \\
d & $100.0\%$ & $7$ \\
\bottomrule
\end{tabular}
";
    assert_eq!(lab.read("results/e/t.tex"), latex);
}

#[test]
fn across_makes_a_column_for_each_value() {
    let block = format!("{TABLE}columns = ['width', 'diameter']\nacross = 'board'");
    let lab = with_rows(&block, "a,1,0,10\nb,2,0,40\nb,1,0,20\n");
    lab.run("plot results/e").exits(0);
    let markdown = "| width | a | b |\n| --: | --: | --: |\n| 1 | 10 | 20 |\n| 2 | – | 40 |\n";
    assert_eq!(lab.read("results/e/t.md"), markdown);
    with_rows(&block, "a,1,0,10\na,1,0,40\n").run("plot results/e").exits(2).says("several rows");
}

#[test]
fn a_table_does_not_overwrite_the_users_own_file() {
    let lab = with_rows(TABLE, "a,1,1,1\n");
    lab.write("results/e/t.tex", "my paper");
    lab.run("plot results/e").exits(2).says("t.tex was not written by knightlab");
    assert_eq!(lab.read("results/e/t.tex"), "my paper");
}

#[test]
fn the_report_stands_alone_and_keeps_the_users_text_as_text() {
    let lab = Lab::new();
    lab.write(
        "e.toml",
        "kind = 'distances'\nboards = '4..9'\ntitle = '<i>T'\ndescription = '<i>D'
        [[claim]]\nsays = '=1+1 <i>C'\nsource = '@<i>S'\nholds = 'width<10'
        [[table]]\nname = 't'\ncaption = '<i>A'\ncolumns = { value = 'board', label = '<i>L' }
        [[figure]]\nname = 'diameter'\ncaption = '\"<i>F'",
    );
    lab.run("run e.toml").exits(0);
    let report = lab.read("results/e/report.html");
    for letter in "TDCSALF".chars() {
        assert!(report.contains(&format!("&#60;i&#62;{letter}")), "{letter}");
    }
    assert!(!report.contains("<i>"));

    // Every figure is embedded, and nothing else is linked.
    let svg_count = lab
        .path("results/e")
        .read_dir()
        .unwrap()
        .filter(|entry| entry.as_ref().unwrap().path().extension().is_some_and(|end| end == "svg"))
        .count();
    assert_eq!(report.matches("src=\"data:").count(), svg_count);
    assert_eq!(report.matches("src=\"").count(), svg_count);
    assert!(!report.contains("href"));

    assert!(report.contains("knightlab run "));
    assert!(report.contains("<td>9x9</td>"));
    let row = &lab.rows("results/e/claims.csv")[0];
    assert_eq!((&*row["claim"], &*row["source"]), ("'=1+1 <i>C", "'@<i>S"));
}

#[test]
fn a_result_table_that_a_spreadsheet_saved_gives_the_same_results() {
    let blocks = format!(
        "{}{TABLE}columns = ['board', 'diameter', 'connected']
        [[figure]]\nname = 'f'\nx = 'width'\ny = 'diameter'\nseries = 'connected'",
        claim("holds = 'connected and diameter < 2.5'")
    );
    let lab = with_rows(&blocks, "");
    let [clean, saved] = [
        "board,width,diameter,connected\n4x4,4,0.5,true\n5x5,5,2.25,true\n",
        "\u{feff}Results;;;\r\nDiameter;Connected;Board;Width\r\n0,5;TRUE;4x4;4\r\n\r\n2,25;TRUE; 5x5;5\r\n",
    ]
    .map(|table| {
        lab.write("results/e/distances.csv", table);
        lab.run("plot results/e").exits(0);
        ["f.svg", "t.tex", "claims.csv"].map(|file| lab.read(&format!("results/e/{file}")))
    });
    assert_eq!(clean, saved);
}

#[test]
fn an_unfinished_run_marks_its_figures_and_judges_no_claim() {
    let blocks = format!(
        "{}[[figure]]\nname = 'f'\nx = 'width'\ny = 'diameter'",
        claim("holds = 'width < 0'")
    );
    let lab = experiment(&blocks);
    lab.run("run e.toml --shard 0/2").exits(0);
    let outcome = lab.run("plot results/e").says("unfinished");
    assert!(!outcome.stderr.contains("FAILED"));
    assert!(!lab.path("results/e/partial/claims.csv").exists());
    assert!(lab.read("results/e/partial/f.svg").contains("Partial results"));
}
