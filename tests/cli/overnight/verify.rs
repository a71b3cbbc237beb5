//! `knightlab verify`.

use super::*;

const RATES: &str = "results/race/rates.csv";

/// Replaces the rates. A `careful` editor brings their checksum up to date too.
fn rewrite_rates(lab: &Lab, text: &str, careful: bool) {
    if careful {
        let manifest = lab.read("results/race/manifest.toml");
        let old = sha256(&lab.read(RATES));
        assert!(manifest.contains(&old));
        lab.write("results/race/manifest.toml", manifest.replace(&old, &sha256(text)));
    }
    lab.write(RATES, text);
}

#[test]
fn an_edited_cell_is_found_with_or_without_the_journal_whatever_its_checksum_says() {
    for (cloned, careful) in [(false, false), (false, true), (true, false), (true, true)] {
        let lab = finished();
        if cloned {
            as_cloned(&lab);
        }
        lab.run("verify results/race").exits(0).prints("recomputed 10 of 10 units");
        // The 49 starts of 7x7 have four trials each.
        rewrite_rates(&lab, &lab.read(RATES).replacen(",196,", ",197,", 1), careful);
        lab.run("verify results/race")
            .exits(1)
            .says("rates.csv")
            .says("walks is `197`, and should be `196`");
    }
}

#[test]
fn an_edit_outside_the_sample_is_found_by_its_checksum() {
    let lab = finished();
    as_cloned(&lab);
    lab.run("verify results/race --time 0s").exits(3).says("no result could be recomputed");
    rewrite_rates(&lab, &lab.read(RATES).replacen(",196,", ",197,", 1), false);
    lab.run("verify results/race --time 0s").exits(1).says("does not match its checksum");
}

#[test]
fn a_missing_table_or_row_and_a_changed_experiment_are_found() {
    let lab = finished();
    let experiment = lab.read("results/race/experiment.toml");
    lab.write("results/race/experiment.toml", format!("seed = 2\n{experiment}"));
    lab.run("verify results/race").exits(1).says("should be");
    lab.write("results/race/experiment.toml", experiment);
    rewrite_rates(&lab, lab.read(RATES).trim_end().rsplit_once('\n').unwrap().0, true);
    fs::remove_file(lab.path("results/race/starts.csv")).unwrap();
    lab.run("verify results/race")
        .exits(1)
        .says("ends before row 10")
        .says("starts.csv is missing");
}

#[test]
fn a_record_that_is_wrong_under_a_good_checksum_is_found() {
    let lab = finished();
    let mut bytes = fs::read(lab.path(JOURNAL)).unwrap();
    let end = 44 + u64::from_le_bytes(bytes[4..12].try_into().unwrap()) as usize;
    // The payload begins with the number of starts, and the walks from the first.
    bytes[45] += 1;
    let checksum = crc32fast::hash(&bytes[..end]).to_le_bytes();
    bytes[end..end + 4].copy_from_slice(&checksum);
    lab.write(JOURNAL, bytes);
    lab.run("verify results/race").exits(1).says("came out differently from the journal's record");
}

#[test]
fn a_table_from_a_release_with_fewer_columns_verifies() {
    let lab = finished();
    let rates = lab.read(RATES);
    let narrower = rates.lines().map(|line| line.rsplit_once(',').unwrap().0.to_owned() + "\n");
    let narrower: String = narrower.collect();
    rewrite_rates(&lab, &narrower, false);
    lab.run("verify results/race").exits(1);
    lab.write(RATES, rates);
    rewrite_rates(&lab, &narrower, true);
    lab.run("verify results/race").exits(0);
}

#[test]
fn running_a_committed_experiment_again_leaves_git_with_nothing_to_report() {
    let lab = finished();
    let committed = reproducible(&lab, "results/race");
    as_cloned(&lab);
    for line in [
        "run race.toml --threads 3",
        "plot results/race",
        "run results/race",
        "run race.toml --no-figures",
    ] {
        lab.run(line).exits(0);
        as_cloned(&lab);
        assert!(reproducible(&lab, "results/race") == committed, "{line} changed a file");
        assert_eq!(fs::read_dir(lab.path("results/race")).unwrap().count(), committed.len());
    }
}
