//! Folders written by other releases. The fixtures are never made again: they stand for the folders
//! that users have kept.

use super::*;
use crate::lab::{rows, source};

fn fixture(name: &str) -> Lab {
    let lab = Lab::new();
    copy_folder(&source("tests/data/format-1").join(name), &lab.path("results/race"));
    lab
}

/// The fixtures' starts are sampled, and the intervals of such starts have since been corrected.
fn is_of_an_interval(column: &str) -> bool {
    column.ends_with("_low") || column.ends_with("_high") || column == "effective_walks"
}

/// Later releases may add columns, and must keep these.
fn assert_cells_are_those_of_the_finished_fixture(lab: &Lab) {
    for table in ["rates", "starts", "effort", "coverage", "dead_ends"] {
        let path = source(&format!("tests/data/format-1/finished/{table}.csv"));
        let old = rows(&fs::read_to_string(path).unwrap());
        let new = lab.rows(&format!("results/race/{table}.csv"));
        assert_eq!(old.len(), new.len(), "{table}");
        for (old, new) in old.iter().zip(&new) {
            for (column, cell) in old.iter().filter(|(column, _)| !is_of_an_interval(column)) {
                assert_eq!(new[column], *cell, "{table}: {column}");
            }
        }
    }
}

#[test]
fn a_finished_folder_of_format_1_is_brought_up_to_date_without_computing() {
    let lab = fixture("finished");
    let journal = fs::read(lab.path(JOURNAL)).unwrap();
    lab.run("status results/race").exits(0).prints("100% of the work");
    lab.run("verify results/race --all").exits(1).says("rates.csv:2: rate_low is");
    lab.run("plot results/race").exits(0);
    lab.run("run results/race").exits(0);
    lab.run("verify results/race --all").exits(0);
    assert_eq!(fs::read(lab.path(JOURNAL)).unwrap(), journal);
    assert_cells_are_those_of_the_finished_fixture(&lab);
}

#[test]
fn a_half_finished_folder_of_format_1_computes_only_its_other_half() {
    let lab = fixture("half-finished");
    lab.run("status results/race").exits(3).prints("6 of 12 units");
    lab.run("run results/race").exits(0);
    assert_eq!(units_computed(&lab, "results/race"), [6, 6]);
    assert_cells_are_those_of_the_finished_fixture(&lab);
}

#[test]
fn a_folder_of_a_newer_format_is_refused_by_name_and_left_alone() {
    let lab = fixture("finished");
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

#[test]
fn a_damaged_manifest_is_refused_and_its_fix_costs_no_work() {
    let lab = finished();
    for damage in ["", "format = ", "format = 1\nderived = ['../../race.toml']"] {
        lab.write("results/race/manifest.toml", damage);
        lab.run("run race.toml --fresh").exits(2).says("the manifest is damaged").says("delete it");
    }
    fs::remove_file(lab.path("results/race/manifest.toml")).unwrap();
    lab.run("run race.toml").exits(0).says("100% of the work");
    assert_like_one_run(&lab, "");
}
