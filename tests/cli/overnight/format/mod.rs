//! Folders written by other releases. The fixtures are never made again: they stand for the folders
//! that users have kept.

mod second_release;

use std::collections::BTreeSet;

use super::*;
use crate::lab::{rows, source};

/// The names of the stored experiments. Each has a `finished` folder, and a `half-finished` one in which shard 0/2 has run.
fn experiments() -> Vec<String> {
    let entries = fs::read_dir(source("tests/data/format-1")).unwrap().map(Result::unwrap);
    let folders = entries.filter(|entry| entry.path().is_dir());
    folders.map(|entry| entry.file_name().into_string().unwrap()).collect()
}

/// A lab in which `results/race` is a copy of this folder of format 1.
pub(super) fn fixture(folder: &str) -> Lab {
    println!("{folder}");
    let lab = Lab::new();
    copy_folder(&source("tests/data/format-1").join(folder), &lab.path("results/race"));
    lab
}

fn stored(experiment: &str, file: &str) -> String {
    let path = source("tests/data/format-1").join(experiment).join("finished").join(file);
    fs::read_to_string(path).unwrap()
}

/// The one experiment whose starts are sampled.
const SAMPLED: &str = "walks";

/// The experiments with an interval that has been corrected since: of sampled starts, of a few events, or of a
/// board without a tour.
const CORRECTED: [&str; 4] = [SAMPLED, "published", "rescues", "wrapped"];

fn is_corrected(experiment: &str, column: &str) -> bool {
    let is_of_interval =
        column.ends_with("_low") || column.ends_with("_high") || column == "interval_method";
    let is_size_of_sample = experiment == SAMPLED && column == "effective_walks";
    (CORRECTED.contains(&experiment) && is_of_interval) || is_size_of_sample
}

/// Asserts that the tables have every stored cell that is not corrected. They may have more columns.
fn assert_cells_are_those_stored(lab: &Lab, experiment: &str) {
    let manifest: toml::Table = stored(experiment, "manifest.toml").parse().unwrap();
    for table in manifest["table"].as_array().unwrap() {
        let file = table["file"].as_str().unwrap();
        let old = rows(&stored(experiment, file));
        let new = lab.rows(&format!("results/race/{file}"));
        assert_eq!(old.len(), new.len(), "{file}");
        for (old, new) in old.iter().zip(&new) {
            for (column, cell) in old.iter().filter(|(name, _)| !is_corrected(experiment, name)) {
                assert_eq!(new[column], *cell, "{file}: {column}");
            }
        }
    }
}

#[test]
fn every_kind_of_the_first_release_has_a_stored_folder() {
    let kind = |experiment: &String| {
        let keys: toml::Table = stored(experiment, "experiment.toml").parse().unwrap();
        keys["kind"].as_str().unwrap().to_owned()
    };
    let kinds: BTreeSet<String> = experiments().iter().map(kind).collect();
    assert_eq!(
        kinds.into_iter().collect::<Vec<_>>().join(" "),
        "count diagonal distances exact king kinggraphs orders tours walks"
    );
}

#[test]
fn a_finished_folder_of_format_1_verifies_and_needs_no_computing() {
    for experiment in experiments() {
        let lab = fixture(&format!("{experiment}/finished"));
        let journal = fs::read(lab.path(JOURNAL)).unwrap();
        lab.run("status results/race").exits(0).prints("100% of the work");
        let has_corrections = CORRECTED.contains(&experiment.as_str());
        let verdict = lab.run("verify results/race --all").exits(has_corrections.into());
        if has_corrections {
            verdict.says("and should be").says("knightlab run results/race");
        }
        lab.run("plot results/race").exits(0);
        lab.run("run results/race").exits(0);
        lab.run("verify results/race --all").exits(0);
        assert_eq!(fs::read(lab.path(JOURNAL)).unwrap(), journal);
        assert_cells_are_those_stored(&lab, &experiment);
    }
}

#[test]
fn a_half_finished_folder_of_format_1_computes_only_its_other_half() {
    for experiment in experiments() {
        let lab = fixture(&format!("{experiment}/half-finished"));
        let status = lab.run("status results/race").exits(3);
        lab.run("run results/race").exits(0);
        let whole: toml::Table = stored(&experiment, "provenance.toml").parse().unwrap();
        let units = whole["units"].as_integer().unwrap();
        let computed = units_computed(&lab, "results/race");
        assert_eq!(computed[1..], [units - computed[0]]);
        status.prints(&format!("{} of {units} units", computed[0]));
        assert_cells_are_those_stored(&lab, &experiment);
    }
}

#[test]
fn failures_that_were_stored_without_their_dooms_get_them_from_a_fresh_run() {
    let lab = fixture("walks/finished");
    lab.run("run results/race").exits(0).prints("no dooms for").prints("--fresh");
    assert!(!lab.path("results/race/dooms.csv").exists());
    lab.run("run results/race --fresh").exits(0);
    let walks = |table: &str| -> u64 {
        let rows = lab.rows(&format!("results/race/{table}.csv"));
        rows.iter().map(|row| row["walks"].parse::<u64>().unwrap()).sum()
    };
    assert!(walks("dooms") > 0 && walks("dooms") == walks("coverage"));
}

#[test]
fn commands_print_what_the_first_release_printed() {
    let transcript = fs::read_to_string(source("tests/data/format-1/commands.txt")).unwrap();
    let commands: Vec<&str> = transcript.split("$ knightlab ").skip(1).collect();
    assert_eq!(commands.len(), 19);
    for command in commands {
        let (line, expected) = command.split_once('\n').unwrap();
        // This is the step to upgrade that the changelog gives.
        let line = &line.replace("king 3 --knight", "export 3");
        let Outcome { stdout, status, .. } = Lab::new().run(line);
        assert_eq!(format!("{stdout}[exits {}]\n", status.unwrap()), expected, "{line}");
    }
}

#[test]
fn a_folder_of_a_newer_format_is_refused_by_name_and_left_alone() {
    let lab = fixture("walks/finished");
    lab.write("race.toml", RACE);
    lab.write("results/race/manifest.toml", "format = 2\ntable = 'of a shape not yet known'");
    let before = reproducible(&lab, "results/race");
    for command in ["status", "verify", "plot", "merge", "compare", "run"] {
        let refusal = lab.run(&format!("{command} results/race")).exits(2);
        refusal.says("results/race is in result format 2").says("upgrade");
    }
    lab.run("run race.toml --fresh").exits(2).says("result format 2");
    assert!(reproducible(&lab, "results/race") == before);
}
