//! What the second release added to format 1: rounds, board files, other pieces, comparisons and papers.

use std::fs;
use std::path::{Path, PathBuf};

use super::super::{JOURNAL, copy_folder, units_computed};
use crate::lab::{Lab, rows, source};

/// Each has a `finished` folder, and an `unmerged` one in which only shard 0/2 has run. So has
/// `rare`, whose units have been revised.
const EXPERIMENTS: [&str; 4] = ["tune", "targets", "board-files", "pieces"];

fn stored(path: &str) -> PathBuf {
    source("tests/data/format-1-release-2").join(path)
}

/// A lab in which `results/race` is a copy of a stored folder.
fn lab_with_copy(folder: &str) -> Lab {
    println!("{folder}");
    let lab = Lab::new();
    copy_folder(&stored(folder), &lab.path("results/race"));
    lab
}

/// Intervals have been corrected since, and so has what is derived from them.
fn is_corrected(file: &str, column: &str) -> bool {
    let derived = ["low", "high", "standard_error", "effective_walks", "interval_method"];
    let is_of_interval =
        column.ends_with("_low") || column.ends_with("_high") || derived.contains(&column);
    is_of_interval || (file == "fits.csv" && column == "p_value")
}

/// Compares every table of the folder `old` with that of `new`, which may have more columns.
fn assert_cells_are_kept(old: &Path, new: &Path) {
    let mut tables = 0;
    for entry in fs::read_dir(old).unwrap() {
        let file = entry.unwrap().file_name().into_string().unwrap();
        // A paper's list of sources holds the checksums of corrected tables.
        if !file.ends_with(".csv") || file == "sources.csv" {
            continue;
        }
        tables += 1;
        let old_rows = rows(&fs::read_to_string(old.join(&file)).unwrap());
        let new_rows = rows(&fs::read_to_string(new.join(&file)).unwrap());
        assert_eq!(old_rows.len(), new_rows.len(), "{file}");
        for (old_row, new_row) in old_rows.iter().zip(&new_rows) {
            for (column, cell) in old_row.iter().filter(|(column, _)| !is_corrected(&file, column))
            {
                assert_eq!(new_row[column], *cell, "{file}: {column}");
            }
        }
    }
    assert!(tables > 0, "{} has no table", old.display());
}

#[test]
fn a_finished_folder_is_drawn_and_brought_up_to_date_without_computing() {
    for experiment in EXPERIMENTS {
        let finished = format!("{experiment}/finished");
        let lab = lab_with_copy(&finished);
        let journal = fs::read(lab.path(JOURNAL)).unwrap();
        lab.run("status results/race").exits(0);
        lab.run("plot results/race").exits(0);
        lab.run("run results/race").exits(0);
        lab.run("status results/race").exits(0);
        lab.run("verify results/race --all").exits(0);
        assert_eq!(fs::read(lab.path(JOURNAL)).unwrap(), journal);
        assert_cells_are_kept(&stored(&finished), &lab.path("results/race"));
    }
}

#[test]
fn an_unmerged_folder_computes_only_what_its_shard_left() {
    for experiment in EXPERIMENTS {
        let lab = lab_with_copy(&format!("{experiment}/unmerged"));
        lab.run("status results/race").exits(3);
        lab.run("run results/race --no-figures").exits(0);
        let finished = stored(&format!("{experiment}/finished"));
        let whole: toml::Table =
            fs::read_to_string(finished.join("provenance.toml")).unwrap().parse().unwrap();
        let computed: i64 = units_computed(&lab, "results/race").iter().sum();
        assert_eq!(Some(computed), whole["units"].as_integer());
        assert_cells_are_kept(&finished, &lab.path("results/race"));
    }
}

#[test]
fn a_folder_of_revised_units_is_drawn_and_its_tables_are_kept_when_it_is_computed_again() {
    let lab = lab_with_copy("rare/finished");
    let old = fs::read_to_string(stored("rare/finished/rare.csv")).unwrap();
    lab.run("plot results/race").exits(0);
    lab.run("status results/race").exits(3).prints("knightlab run results/race");
    lab.run("run results/race").exits(0);
    lab.run("verify results/race --all").exits(0);
    assert_eq!(fs::read_to_string(lab.path("results/race/set-aside-1/rare.csv")).unwrap(), old);
    assert_ne!(fs::read_to_string(lab.path("results/race/rare.csv")).unwrap(), old);
    assert_eq!(lab.rows("results/race/rare.csv").len(), rows(&old).len());
    lab_with_copy("rare/unmerged").run("run results/race").exits(0);
}

#[test]
fn a_paper_is_made_again_from_the_journals_of_its_sources() {
    let lab = Lab::new();
    copy_folder(&stored("paper/."), &lab.path("."));
    let journal = || fs::read(lab.path("results/sizes/journal/main.journal")).unwrap();
    let before = journal();
    lab.run("run article.toml").exits(0).prints("1 of 1 claim holds");
    lab.run("status results/article").exits(0);
    lab.run("verify results/article --all").exits(0);
    assert_eq!(journal(), before);
    for folder in ["results/sizes", "results/corners", "results/article"] {
        assert_cells_are_kept(&stored("paper").join(folder), &lab.path(folder));
    }
}
