//! Papers: which sources are run, what blocks read of them, and that nothing goes stale.

use super::*;
use crate::lab::number;

const PAPER: &str = r#"kind = "paper"
from = ["race.toml", "more/zebra.toml"]
value = [
  { name = "walks", value = "sum(walks)" },
  { name = "knight", where = "piece == 'knight'", value = "sum(walks)" },
  { name = "zebra", where = "experiment == 'zebra'", value = "sum(walks)" },
]
figure = [{ name = "both", x = "width", y = "rate", band = true, series = ["heuristic", "experiment"] }]
"#;

const ZEBRA: &str = "kind = 'walks'\nboards = 10\npiece = 'zebra'\ntrials = 2\nper_start = false\n";

/// The walks of [`RACE`]: two heuristics and four trials from each square.
const RACE_WALKS: f64 = 2.0 * 4.0 * 255.0;

/// The walks of [`ZEBRA`]: two trials from each square.
const ZEBRA_WALKS: f64 = 2.0 * 100.0;

fn paper_lab() -> Lab {
    let lab = lab_with(RACE);
    lab.write("more/zebra.toml", ZEBRA);
    lab.write("paper.toml", PAPER);
    lab
}

/// The numbers of the paper's `[[value]]` blocks.
fn values(lab: &Lab) -> Vec<f64> {
    lab.rows("results/paper/values.csv").iter().map(|row| number(row, "value")).collect()
}

#[test]
fn one_command_runs_the_sources_and_reads_them_as_one_table() {
    let lab = paper_lab();
    lab.run("run paper.toml --dry-run").exits(0).prints("zebra (walks)").prints("has not been run");
    assert!(!lab.path("results").exists());
    lab.run("run paper.toml").exits(0);
    assert_eq!(values(&lab), [RACE_WALKS + ZEBRA_WALKS, RACE_WALKS, ZEBRA_WALKS]);
    assert!(lab.read("results/paper/both.svg").contains("\npohl, race\n"));
    lab.run("verify results/paper --all").exits(0).prints("zebra: recomputed");
    let summary =
        knightlab::Run::new(lab.path("paper.toml")).out(lab.path("other")).finish().unwrap();
    let mut table = knightlab::Table::open(summary.folder, "values").unwrap();
    assert_eq!(
        table.next_row().unwrap().unwrap().number("value"),
        Ok(Some(RACE_WALKS + ZEBRA_WALKS))
    );
    assert_same(&lab, "other/paper", "results/paper");
}

#[test]
fn a_clone_computes_nothing_and_gives_the_same_bytes_even_with_fresh_or_new_blocks() {
    let lab = paper_lab();
    lab.run("run paper.toml").exits(0);
    let before = reproducible(&lab, "results/paper");
    for name in ["race", "zebra", "paper"] {
        fs::remove_dir_all(lab.path(&format!("results/{name}/journal"))).unwrap();
    }
    for command in ["run paper.toml --fresh", "run results/paper", "plot results/paper"] {
        lab.run(command).exits(0);
        assert!(reproducible(&lab, "results/paper") == before, "{command}");
    }
    lab.write("race.toml", format!("{RACE}[compare]\nbaseline = 'pohl'\n"));
    lab.write("paper.toml", format!("{PAPER}[[table]]\nname = 'verdicts'\ntable = 'compare'\ncolumns = ['experiment', 'baseline']"));
    lab.run("run paper.toml").exits(0);
    assert!(lab.read("results/paper/verdicts.md").contains("| race | pohl |"));
    assert!(!lab.path(JOURNAL).exists());
}

#[test]
fn a_source_that_changes_makes_the_paper_out_of_date_until_it_is_made_again() {
    let lab = paper_lab();
    lab.run("run paper.toml").exits(0);
    lab.write("more/zebra.toml", ZEBRA.replace("trials = 2", "trials = 3"));
    lab.run("plot results/paper")
        .exits(2)
        .says("the source `zebra` has the tables of other settings");
    lab.run("run more/zebra.toml").exits(0);
    lab.run("status results/paper").exits(3).prints("the source `zebra` has changed");
    lab.run("verify results/paper").exits(1).says("the source `zebra` has changed");
    lab.run("plot results/paper").exits(0);
    lab.run("status results/paper").exits(0);
    assert_eq!(values(&lab)[2], 300.0);

    let table = lab.read("results/zebra/rates.csv");
    lab.write("results/zebra/rates.csv", table.replace(",300,", ",301,"));
    lab.run("plot results/paper").exits(2).says("`zebra` has a table that is missing or edited");
    lab.run("run paper.toml").exits(0).says("rates.csv.edited-1");
    assert_eq!(values(&lab)[2], 300.0);
}

#[test]
fn shards_of_a_paper_are_shards_of_its_sources() {
    let lab = paper_lab();
    lab.run("run paper.toml --out single").exits(0);
    lab.run("run paper.toml --shard 1/2").exits(0);
    lab.run("merge results/paper").exits(3).says("the source `race` is unfinished");
    lab.run("plot results/paper").exits(2).says("the source `race` is unfinished");
    lab.run("run results/paper --shard 0/2").exits(0);
    lab.run("merge results/paper").exits(0);
    for name in ["race", "zebra", "paper"] {
        assert_same(&lab, &format!("results/{name}"), &format!("single/{name}"));
    }
}

#[test]
fn a_paper_is_not_made_from_a_source_that_was_stopped() {
    let lab = paper_lab();
    lab.write("race.toml", ENDLESS);
    lab.run("run paper.toml --time-limit 0.2s")
        .exits(3)
        .says("race: stopped")
        .says("paper: not started");
    assert!(!lab.path("results/paper").exists());
}

#[test]
fn a_paper_can_use_another_and_show_its_sources_figures_and_drawings() {
    let lab = paper_lab();
    lab.write("tours.toml", "kind = 'tours'\ntour = [{ name = 'small', board = 6 }]");
    lab.write(
        "outer.toml",
        "kind = 'paper'\nfrom = ['paper.toml', 'race.toml', 'tours']\nvalue = { name = 'n', value = 'sum(walks)' }\n\
         figure = { name = 'f', panels = ['paper/both', 'tours/small', { type = 'tour', tour = 'small' }] }",
    );
    lab.run("run outer.toml").exits(0);
    assert_eq!(number(&lab.rows("results/outer/values.csv")[0], "value"), RACE_WALKS + ZEBRA_WALKS);
    let svg = lab.read("results/outer/f.svg");
    assert!(svg.contains("\n(c)\n") && svg.matches("\n36\n").count() == 2);
}

#[test]
fn a_missing_circular_or_clashing_source_is_named_before_anything_is_written() {
    let lab = paper_lab();
    lab.write("more/race.toml", ZEBRA);
    lab.write("other.toml", "kind = 'paper'\nfrom = 'bad.toml'");
    for (keys, cause) in [
        ("from = 'gone.toml'", "the source `gone.toml`: gone.toml is missing"),
        ("from = 'warnsdorf'", "did you mean `warnsdorff`"),
        ("from = []", "the list of sources is empty"),
        ("from = 'bad.toml'", "circular: bad → bad"),
        ("from = ['race.toml', 'more/race.toml']", "would share the result folder `race`"),
        ("from = 'race.toml'\nseed = 2", "has no seed"),
        ("from = 'race.toml'\n[compare]", "only a walks experiment"),
        (
            "from = 'race.toml'\nfigure = { name = 'f', panels = ['rice/rate'] }",
            "unknown source `rice`",
        ),
    ] {
        lab.refuses(&format!("kind = 'paper'\n{keys}"), cause);
    }
    lab.write("bad.toml", "kind = 'paper'\nfrom = 'other.toml'");
    lab.run("run bad.toml").exits(2).says("circular: bad → other → bad");
    lab.run("run paper.toml more/race.toml").exits(2).says("needs another experiment");
    assert!(!lab.path("results").exists());
}

#[test]
fn a_stopped_run_does_not_spoil_whole_tables() {
    let lab = paper_lab();
    lab.run("run paper.toml").exits(0);
    fs::remove_dir_all(lab.path("results/race/journal")).unwrap();
    lab.run("run race.toml --prepare").exits(0);
    lab.run("run paper.toml").exits(0);
    lab.run("status results/paper").exits(0);
    assert!(!lab.path(JOURNAL).exists());
}

#[test]
fn a_sources_overlay_is_tracked_and_its_false_claim_is_told_of_every_time() {
    let lab = paper_lab();
    let blocks = "figure = { name = 'rate', overlay = { file = 'old.csv' } }\nclaim = { says = 'Never', holds = 'tours == 0' }";
    lab.write("race.toml", format!("{RACE}{blocks}"));
    lab.write(
        "paper.toml",
        "kind = 'paper'\nfrom = 'race.toml'\nfigure = { name = 'f', panels = 'race/rate' }",
    );
    lab.write("old.csv", "x,y\n5,0.5\n");
    lab.run("run paper.toml").exits(1);
    let first = lab.read("results/paper/f.svg");
    lab.write("old.csv", "x,y\n6,0.5\n");
    lab.run("run paper.toml").exits(0).says("a claim of the source `race` fails: Never");
    lab.run("run results/paper").exits(0);
    assert_ne!(lab.read("results/paper/f.svg"), first);
    lab.write("old.csv", "x,y\n7,0.5\n");
    lab.run("plot results/race").exits(1);
    lab.run("status results/paper").exits(3);
}

#[test]
fn the_same_walks_from_two_sources_narrow_no_interval_and_levels_are_not_mixed() {
    let lab = paper_lab();
    lab.write("twin.toml", RACE);
    let mean = |name: &str, rows: &str| {
        format!(
            "[[value]]\nname = '{name}'\nwhere = \"{rows}\"\nvalue = 'mean(rate)'\nband = true\n"
        )
    };
    let fit = "[[fit]]\nname = 'f'\nmodel = 'a'\nparams = { a = 0.5 }\nsuccesses = 'tours'\nof = 'walks'\n";
    let blocks = [mean("one", "experiment == 'race'"), mean("two", "true"), fit.into()].concat();
    lab.write("paper.toml", format!("kind = 'paper'\nfrom = ['race', 'twin']\n{blocks}"));
    lab.run("run paper.toml").exits(0).says("leaves out 10 rows that another source has too");
    let rows = lab.rows("results/paper/values.csv");
    for end in ["low", "high"] {
        assert!((number(&rows[0], end) - number(&rows[1], end)).abs() < 1e-9, "{end}");
    }
    lab.write("twin.toml", format!("{RACE}confidence = 0.5"));
    lab.run("run paper.toml").exits(2).says("different levels of confidence");
    assert_eq!(lab.rows("results/paper/values.csv").len(), 1);
}

#[test]
fn a_paper_uses_no_tables_from_before_a_correction() {
    for revision in ["units", "tables"] {
        let lab = paper_lab();
        lab.run("run paper.toml").exits(0);
        let right = lab.read("results/race/rates.csv");
        super::set_aside::supersede(&lab, revision);
        lab.run("status results/race").exits(if revision == "units" { 3 } else { 0 });
        lab.run("status results/paper").exits(3).prints("race has tables from before a correction");
        lab.run("plot results/paper").exits(2).says("before a correction");
        lab.run("run paper.toml").exits(0);
        assert_eq!(lab.read("results/race/rates.csv"), right);
        lab.run("status results/paper").exits(0);
    }
}

#[test]
fn each_row_gets_the_cells_of_the_columns_that_its_source_leaves_out() {
    let lab = Lab::new();
    lab.write("ring.edges", "a b\nb c\nc d\nd a\n");
    lab.write("row.txt", "###");
    let boards = "[5, 'ring.edges', 'row.txt', { name = 'again', board = 'ring.edges' }]";
    lab.write("mixed.toml", format!("kind = 'walks'\nboards = {boards}\ntrials = 2"));
    let full = "piece = 'king'\nboards = '2x2x2'\ntrials = { failures = 1, max = 3 }";
    lab.write("full.toml", format!("kind = 'walks'\n{full}"));
    lab.write("flat.toml", "kind = 'count'\nboards = '3x4'");
    lab.write(
        "holed.toml",
        "kind = 'count'\nboards = [{ name = 'h', board = 3, remove = ['b2'] }]",
    );
    // Each case is a table, a condition on its rows, a formula and its expected value. The boards
    // of `mixed` have 25, 4, 3 and 4 squares, with two trials from each.
    let cases = [
        ("rates", "piece == 'knight'", "sum(walks)", 2.0 * (25.0 + 3.0)),
        ("starts", "piece == 'knight'", "sum(walks)", 2.0 * (25.0 + 3.0)),
        ("rates", "trials == 2 and depth == 1", "sum(walks)", 2.0 * (25.0 + 3.0 + 4.0 + 4.0)),
        ("starts", "z == 1 and experiment == 'mixed'", "sum(walks)", 72.0),
        ("rates", "failure_z == 1 and experiment == 'mixed'", "sum(starts)", 25.0),
        ("counts", "true", "sum(squares)", 12.0 + 8.0),
    ];
    let mut paper = "kind = 'paper'\nfrom = ['mixed', 'full', 'flat', 'holed']\n".to_owned();
    for (index, (table, rows, value, _)) in cases.iter().enumerate() {
        let name = char::from(b'a' + index as u8);
        paper += &format!(
            "[[value]]\nname = '{name}'\ntable = '{table}'\nwhere = \"{rows}\"\nvalue = '{value}'\n"
        );
    }
    lab.write("paper.toml", paper);
    lab.run("run paper.toml --no-figures").exits(0);
    assert_eq!(values(&lab), cases.map(|(.., expected)| expected));
}
