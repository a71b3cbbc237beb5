//! The library runs experiments and reads tables as the program does.

use knightlab::{Run, Table};

use crate::lab::Lab;

const EXPERIMENT: &str = r#"kind = "walks"
boards = [4, 7]
starts = "viable"
heuristics = ["pohl", { name = "=mine", rule = "degree" }]

[[claim]]
says = "Every walk is a tour."
holds = "rate == 1"
"#;

fn lab_and_run() -> (Lab, Run) {
    let lab = Lab::new();
    lab.write("mine.toml", EXPERIMENT);
    let run = Run::new(lab.path("mine.toml")).out(lab.path("own")).set("trials=20").threads(1);
    (lab, run)
}

#[test]
fn a_run_writes_what_the_program_writes_and_tells_what_it_prints() {
    let (lab, run) = lab_and_run();
    let summary = run.finish().unwrap();
    let printed = lab.run("run mine.toml --set trials=20").exits(1);
    assert_eq!(lab.read("own/mine/manifest.toml"), lab.read("results/mine/manifest.toml"));
    assert_eq!(summary.tables, ["rates.csv", "starts.csv"]);
    printed.prints(&summary.digest[0]).says(&summary.notices[0]).says(&summary.failures[0]);

    let mut table = Table::open(&summary.folder, "rates").unwrap();
    for (expected, name) in lab.rows("own/mine/rates.csv").iter().zip(["pohl", "=mine"]) {
        let row = table.next_row().unwrap().unwrap();
        assert_eq!(row.text("heuristic"), Ok(name));
        assert_eq!(row.number("rate"), Ok(Some(expected["rate"].parse().unwrap())));
        assert_eq!(row.number("budget"), Ok(None));
        assert!(row.number("rat").unwrap_err().to_string().contains("did you mean `rate`?"));
    }
    assert!(table.next_row().unwrap().is_none());
}

#[test]
fn tables_that_are_not_those_of_the_folders_experiment_are_refused() {
    let (lab, run) = lab_and_run();
    let folder = run.finish().unwrap().folder;
    let refusal = |table| Table::open(&folder, table).err().unwrap().to_string();
    assert!(refusal("rate").contains("did you mean `rates`?"));
    let stored = lab.read("own/mine/experiment.toml");
    lab.write("own/mine/experiment.toml", stored.replace("20", "30"));
    assert!(refusal("rates").contains("`trials` has been changed"));
    lab.write("own/mine/experiment.toml", stored);
    lab.run("run own/mine --set trials=40 --prepare").exits(0);
    assert!(refusal("rates").contains("is unfinished"));
    Run::new(&folder).finish().unwrap();
    let mut table = Table::open(&folder, "starts.csv").unwrap();
    assert_eq!(table.next_row().unwrap().unwrap().text("walks"), Ok("40"));
}

#[test]
fn bad_input_is_an_error_and_writes_nothing() {
    let (lab, run) = lab_and_run();
    assert!(run.set("trails=2").finish().unwrap_err().to_string().contains("`trials`"));
    lab.write("other.toml", EXPERIMENT);
    let both = Run::new(lab.path("")).out(lab.path("own")).finish();
    assert!(both.unwrap_err().to_string().contains("several experiments"));
    assert!(!lab.path("own").exists());
}
