//! No run loses tables, and none leaves a copy that is not needed.

use super::*;

const RATES: &str = "results/race/rates.csv";
const MANIFEST: &str = "results/race/manifest.toml";
const ASIDE: &str = "results/race/set-aside-1";

/// A lab with the finished [`RACE`] as a clone would have it.
fn cloned() -> Lab {
    let lab = finished();
    as_cloned(&lab);
    lab
}

#[track_caller]
fn assert_nothing_is_set_aside(lab: &Lab, run: &Outcome) {
    assert!(!lab.path(ASIDE).exists() && !run.stderr.contains("set aside"), "{}", run.stderr);
}

/// Makes the tables look like those of a release before a correction that raised this `revision`.
pub(super) fn supersede(lab: &Lab, revision: &str) {
    let mut manifest: toml::Table = lab.read(MANIFEST).parse().unwrap();
    manifest["revisions"][revision] = 0.into();
    let bound = &lab.rows(RATES)[0]["rate_low"];
    let rates = lab.read(RATES).replacen(&format!(",{bound},"), ",0.001,", 1);
    assert_ne!(rates, lab.read(RATES));
    manifest["table"][0]["sha256"] = sha256(&rates).into();
    lab.write(RATES, rates);
    lab.write(MANIFEST, manifest.to_string());
}

#[test]
fn tables_that_no_journal_can_make_again_are_set_aside_whichever_command_replaces_them() {
    let ways: [&[&str]; 6] = [
        &["run race.toml --set boards=10"],
        &["run results/race --set seed=2"],
        &["run other/race.toml"],
        &["run race.toml --set seed=2 --shard 0/1", "merge results/race"],
        &["run other/paper.toml"],
        &["run paper/race.toml"],
    ];
    let original = cloned();
    original.write("other/race.toml", "kind = 'diagonal'\nboards = '4..6'");
    original.write("other/paper.toml", "kind = 'paper'\nfrom = 'race.toml'");
    original.write("paper/race.toml", "kind = 'paper'\nfrom = 'small.toml'");
    original.write("paper/small.toml", "kind = 'diagonal'\nboards = 4");
    let old = reproducible(&original, "results/race");
    for commands in ways {
        let lab = Lab::new();
        copy_folder(&original.path("."), &lab.path("."));
        lab.run(&format!("{} --dry-run", commands[0])).exits(0).prints(ASIDE).prints("rates.csv");
        assert!(reproducible(&lab, "results/race") == old);
        let (last, earlier) = commands.split_last().unwrap();
        for command in earlier {
            lab.run(command).exits(0);
        }
        lab.run(last).exits(0).says(&format!("set aside in {ASIDE}"));
        assert!(reproducible(&lab, ASIDE) == old, "{commands:?}");
        lab.run("status results/race").exits(0);
        lab.run(&format!("status {ASIDE}")).exits(0);
    }
}

#[test]
fn the_library_sets_tables_aside_too() {
    let lab = cloned();
    let old = lab.read(RATES);
    let run = knightlab::Run::new(lab.path("results/race")).set("seed=2");
    assert!(run.finish().unwrap().notices.iter().any(|notice| notice.contains("set-aside-1")));
    assert_eq!(lab.read(&format!("{ASIDE}/rates.csv")), old);
}

#[test]
fn nothing_is_set_aside_if_the_tables_are_the_same_or_the_journal_can_make_the_old_ones() {
    let lab = cloned();
    for options in ["", "--fresh", "--fresh --set boards=5..10", "--set seed=2"] {
        assert_nothing_is_set_aside(&lab, &lab.run(&format!("run race.toml {options}")).exits(0));
    }
}

#[test]
fn the_tables_of_another_kind_or_of_an_edited_board_are_set_aside_despite_their_journal() {
    let lab = finished();
    lab.write("other/race.toml", "kind = 'count'\nboards = 'ring.edges'");
    lab.write("other/ring.edges", "a b\nb c\nc d\nd a\n");
    lab.run("run other/race.toml --dry-run").exits(0).prints(ASIDE);
    lab.run("run other/race.toml").exits(0).says(ASIDE);
    assert!(lab.path(ASIDE).join("rates.csv").exists());

    lab.write("other/ring.edges", "a b\nb c\nc d\nd a\na c\n");
    lab.run("run other/race.toml").exits(0).says("set-aside-2");
    lab.run("verify results/race/set-aside-2 --all").exits(0);
    assert_eq!(lab.rows("results/race/set-aside-2/counts.csv")[0]["open_undirected"], "4");
}

#[test]
fn fresh_keeps_the_tables_until_it_has_new_ones_and_then_sets_them_aside_once() {
    let lab = finished();
    let old = reproducible(&lab, "results/race");
    let fresh = "run race.toml --fresh --set seed=2";
    lab.run(&format!("{fresh} --dry-run")).exits(0).prints("after --fresh").prints(ASIDE);
    lab.run(&format!("{fresh} --prepare")).exits(0).says(ASIDE);
    lab.run(&format!("{fresh} --time-limit 0s")).exits(3);
    assert!(reproducible(&lab, "results/race") == old);
    // This fails after the old tables are copied, and before they are replaced.
    lab.write("results/race/provenance.toml", "mine");
    lab.run("run results/race").exits(2).says("provenance.toml was not written");
    assert_eq!(lab.read(RATES).as_bytes(), old["rates.csv"]);
    fs::remove_file(lab.path("results/race/provenance.toml")).unwrap();
    lab.run("run results/race").exits(0).says(ASIDE);
    assert!(reproducible(&lab, ASIDE) == old);
    assert!(!lab.path("results/race/set-aside-2").exists());
    lab.run("run race.toml --fresh --set seed=3").exits(0).says("set-aside-2");
}

#[test]
fn a_folder_that_is_set_aside_has_the_experiment_and_boards_that_made_its_tables() {
    let lab = lab_with("kind = 'walks'\nboards = 'shape.txt'\ntrials = 3");
    lab.write("shape.txt", "#####\n#####\n####.\n#####\n");
    lab.run("run race.toml").exits(0);
    as_cloned(&lab);
    fs::remove_file(lab.path("shape.txt")).unwrap();
    lab.write("results/race/experiment.toml", "kind = 'walks'\nboards = 5");
    lab.run("run results/race").exits(0).says(ASIDE);
    lab.run(&format!("verify {ASIDE} --all")).exits(0).prints("rates.csv: the checksum holds");
    lab.run(&format!("plot {ASIDE}")).exits(0);
    // The shape has 19 squares, each with three trials.
    assert_eq!(lab.rows(&format!("{ASIDE}/rates.csv"))[0]["walks"], "57");
}

#[test]
fn corrected_tables_are_told_of_and_are_set_aside_only_without_their_journal() {
    for has_journal in [true, false] {
        let lab = finished();
        let right = lab.read(RATES);
        supersede(&lab, "tables");
        let old = lab.read(RATES);
        if !has_journal {
            as_cloned(&lab);
        }
        lab.run("plot results/race").exits(0).says("before a correction");
        lab.run("compare results/race").exits(0).says("before a correction");
        lab.run("status results/race").exits(0).prints("before a correction");
        lab.run("verify results/race").exits(1).says("before a correction");
        let plan = lab.run("run race.toml --dry-run").exits(0).stdout;
        assert_eq!(plan.contains(ASIDE), !has_journal, "{plan}");
        // By the time of the merge, the journal has the work in either case.
        lab.run("run race.toml --shard 0/1").exits(0);
        let merged = lab.run("merge results/race").exits(0);
        if has_journal {
            assert_nothing_is_set_aside(&lab, &merged);
        } else {
            assert_eq!(lab.read(&format!("{ASIDE}/rates.csv")), old);
        }
        assert_eq!(units_computed(&lab, "results/race"), [10]);
        assert_eq!(lab.read(RATES), right);
        assert!(!lab.path("results/race/compare.csv").exists());
        lab.run("status results/race").exits(0);
    }
}
