//! One experiment on several machines.

use super::*;

const ONE_BOARD: &str = "kind = 'walks'\nboards = 30\nstarts = 'corner'\ntrials = 8000\n";

#[test]
fn shards_that_run_at_once_in_one_folder_divide_the_walks_of_a_single_board() {
    let lab = lab_with(ONE_BOARD);
    let start = |index| Background::start(&lab, &format!("run race.toml --shard {index}/3"));
    for shard in [0, 1, 2].map(start) {
        shard.wait().exits(0);
    }
    lab.run("status results/race").exits(3).prints("knightlab merge results/race");
    lab.run("merge results/race").exits(0);
    assert_like_one_run(&lab, "");
    let shares = units_computed(&lab, "results/race");
    assert_eq!(shares.len(), 3);
    assert_eq!([shares.iter().sum::<i64>()], units_computed(&lab, "single/race")[..]);
}

#[test]
fn shards_from_several_machines_are_gathered_into_the_first() {
    let lab = lab_with(RACE);
    for (index, machine) in ["results", "b", "c", "d"].iter().enumerate() {
        lab.run(&format!("run race.toml --shard {index}/4 --out {machine}")).exits(0);
    }
    lab.run("merge results/race c/race").exits(3).says("shards: 1/4, 3/4.");
    lab.run("status results/race").exits(3).prints("shards with work left: 1/4, 3/4\n");
    assert!(!lab.path("results/race/rates.csv").exists());
    lab.run("merge results/race b/race c/race d/race b/race results/race").exits(0);
    assert_like_one_run(&lab, "");
    let provenance = provenance(&lab, "results/race");
    let shards =
        provenance["run"].as_array().unwrap().iter().map(|run| run["shard"].as_str().unwrap());
    assert_eq!(shards.collect::<Vec<_>>(), ["0/4", "1/4", "2/4", "3/4"]);
}

#[test]
fn a_shard_of_another_experiment_is_refused() {
    let lab = lab_with(RACE);
    lab.run("run race.toml --shard 0/2").exits(0);
    for change in ["seed=2", "trials=5", "boards=5..8"] {
        lab.run(&format!("run race.toml --shard 1/2 --set {change} --out other")).exits(0);
        lab.run("merge results/race other/race").exits(2).says("holds a different experiment");
    }
    lab.run("run race.toml --shard 1/2 --set seed=2").exits(0);
    lab.run("merge results/race")
        .exits(2)
        .says("shard 0/2 in results/race was run for a different");
    assert!(!lab.path("results/race/rates.csv").exists());
}

#[test]
fn a_running_shard_keeps_out_its_twin_and_other_experiments_but_not_its_siblings() {
    let lab = lab_with(ENDLESS);
    let _shard = Background::endless(&lab, "run race.toml --shard 0/1");
    lab.run("run race.toml --shard 0/1").exits(2).says("another knightlab is running");
    lab.run("run race.toml --shard 1/2 --set seed=2").exits(2).says("a different experiment");
    lab.run("run race.toml --shard 1/2 --time-limit 0s").exits(3);
    lab.run("run race.toml --shard 1/2 --fresh").exits(2).says("discard the work of the others");
}

#[test]
fn a_merged_experiment_is_extended_by_any_number_of_shards_or_by_one_run() {
    let lab = lab_with(RACE);
    for shard in ["0/2", "1/2"] {
        lab.run(&format!("run race.toml --shard {shard}")).exits(0);
    }
    lab.run("merge results/race").exits(0);
    lab.run("run race.toml --set trials=9 --shard 0/2").exits(0);
    lab.run("merge results/race").exits(3).says("shards: 1/2.");
    lab.run("run race.toml --set trials=9 --shard 2/3").exits(0);
    lab.run("run results/race").exits(0);
    assert_like_one_run(&lab, "--set trials=9");
    assert_eq!(units_computed(&lab, "results/race").iter().sum::<i64>(), 20);
}

#[test]
fn a_folder_is_merged_on_a_machine_too_small_to_compute_it() {
    let lab = lab_with("kind = 'walks'\nboards = 1500\nstarts = 'corner'\nper_start = false");
    lab.run("run race.toml --shard 0/1").exits(0);
    let small = |line: &str| shell(&lab, &format!("SLURM_MEM_PER_NODE=1 exec \"$0\" {line}"));
    small("run race.toml --name again").exits(2).says("--memory");
    for command in ["merge", "status", "plot"] {
        small(&format!("{command} results/race")).exits(0);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_board_that_a_limit_on_memory_has_no_room_for_is_refused() {
    let lab = lab_with("kind = 'walks'\nboards = 31000\nstarts = 'corner'");
    shell(&lab, "ulimit -v 1000000; exec \"$0\" run race.toml").exits(2).says("--memory");
}

#[test]
fn a_slurm_job_uses_only_the_processors_it_was_given() {
    let lab = lab_with(RACE);
    for variables in ["SLURM_CPUS_ON_NODE=1", "SLURM_CPUS_ON_NODE=8 SLURM_CPUS_PER_TASK=1"] {
        let line = format!("{variables} exec \"$0\" run race.toml --dry-run");
        shell(&lab, &line).exits(0).prints("on 1 thread\n");
    }
}

#[test]
fn a_prepared_folder_holds_the_new_experiment_and_no_work() {
    let lab = finished();
    let larger = "--set boards=5..12";
    lab.run(&format!("run race.toml {larger} --fresh --prepare")).exits(0).says("stored");
    lab.run("status results/race").exits(3).prints("0 of 16 units");
    lab.write("race.toml", "broken");
    lab.run("run results/race --shard 0/1").exits(0);
    lab.run("merge results/race").exits(0);
    lab.write("race.toml", RACE);
    assert_like_one_run(&lab, larger);
}
