//! Several experiments in one command, and folders that cannot be used.

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;

use super::*;

#[test]
fn every_experiment_is_checked_before_the_first_starts() {
    let lab = lab_with(RACE);
    lab.write("typo.toml", format!("{RACE}sede = 2"));
    lab.write("other/Race.toml", RACE);
    lab.write("huge.toml", "kind = 'diagonal'\nboards = 10000");
    lab.run("run race.toml typo.toml").exits(2).says("typo.toml:6:1");
    lab.run("run race.toml absent.toml").exits(2).says("absent.toml");
    lab.run("run race.toml other").exits(2).says("would share the result folder");
    lab.run("run race.toml huge.toml --name both").exits(2).says("--name is for one");
    lab.run("run race.toml huge.toml --memory 1M").exits(2).says("needs about");
    assert!(!lab.path("results").exists());
}

#[test]
fn one_that_fails_does_not_stop_the_rest_and_the_most_serious_status_wins() {
    let lab = lab_with(RACE);
    lab.write("wrong.toml", "kind = 'diagonal'\nboards = '4..9'\nformula = 'n'");
    lab.write("blocked.toml", RACE);
    lab.write("endless.toml", ENDLESS);
    lab.write("results/blocked/journal/timings.csv/in the way", "");
    lab.run("run wrong.toml race.toml").exits(1).says("FAILED").prints("In results/race");
    lab.run("run blocked.toml wrong.toml")
        .exits(2)
        .says("error: blocked")
        .prints("In results/wrong");
    for (first, status) in [("wrong", 3), ("blocked", 2)] {
        lab.run(&format!("run {first}.toml endless.toml --time-limit 0s")).exits(status);
    }
}

#[test]
fn editing_a_file_after_the_launch_changes_nothing() {
    let lab = lab_with(RACE);
    // A named pipe holds the queue back, once it has read the file before it.
    shell(&lab, "mkfifo gate.toml").exits(0);
    let run = Background::start(&lab, "run race.toml gate.toml");
    let mut gate = File::create(lab.path("gate.toml")).unwrap();
    lab.write("race.toml", format!("{RACE}seed = 2"));
    std::io::Write::write_all(&mut gate, RACE.as_bytes()).unwrap();
    drop(gate);
    run.wait().exits(0);
    assert_same(&lab, "results/race", "results/gate");
}

#[test]
fn a_folder_of_files_is_not_searched_recursively() {
    let lab = Lab::new();
    lab.write("all/race.toml", RACE);
    lab.write("all/overnight/broken.toml", "broken");
    lab.run("run all --dry-run").exits(0).prints("race (walks)");
}

#[test]
fn a_folder_of_someone_elses_files_is_not_written_in() {
    let lab = lab_with(RACE);
    lab.write("results/race/rates.csv", "mine");
    lab.run("run race.toml --fresh").exits(2).says("rates.csv was not written by knightlab");
    assert_eq!(lab.read("results/race/rates.csv"), "mine");
    lab.run("run race.toml --out race.toml").exits(2).says("a file is in the way");
    lab.run("run race.toml --name ../up").exits(2).says("cannot be the name");
}

#[test]
fn an_unwritable_folder_is_an_error_and_can_still_be_read() {
    const NOBODY: u32 = 65_534;
    let lab = finished();
    let before = fs::read(lab.path(JOURNAL)).unwrap();
    // Permissions do not bind root, and no one else may be able to reach the program where it is.
    let is_root = lab.path(JOURNAL).metadata().unwrap().uid() == 0;
    shell(&lab, "cp \"$0\" knightlab && chmod -R a+rX,a-w knightlab race.toml results").exits(0);
    fs::set_permissions(lab.path(""), fs::Permissions::from_mode(0o755)).unwrap();
    let run = |line: &str| {
        let mut command = Command::new(lab.path("knightlab"));
        command.args(line.split(' ')).current_dir(lab.path(""));
        Outcome::of(if is_root { command.uid(NOBODY) } else { &mut command })
    };
    for line in ["run race.toml --set trials=9", "run race.toml --name new"] {
        run(line).exits(2).says("cannot write results/").says("change the permissions");
    }
    run("status results/race").exits(0);
    run("verify results/race").exits(0);
    assert_eq!(fs::read(lab.path(JOURNAL)).unwrap(), before);
    shell(&lab, "chmod -R u+w results").exits(0);
}

#[test]
fn the_lesser_of_two_grants_of_memory_counts_since_either_may_be_inherited() {
    let lab = lab_with("kind = 'walks'\nboards = 5000\nstarts = 'corner'");
    for (per_node, per_cpu) in [(9000, 5), (10, 9000)] {
        let grants = format!("SLURM_MEM_PER_NODE={per_node} SLURM_MEM_PER_CPU={per_cpu}");
        let line = format!("{grants} SLURM_CPUS_ON_NODE=2 \"$0\" run race.toml --prepare");
        shell(&lab, &line).exits(2).says("of 9.0 MiB free");
    }
}
