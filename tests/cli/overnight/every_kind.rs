//! One mechanism serves every kind of experiment.

use std::time::Instant;

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

use super::*;

/// Each kind, its keys, and the rest of a larger experiment. The keys end inside an array: a bracket
/// closes that for the small experiment, and the rest continues and closes it.
const KINDS: &[(&str, &str, &str)] = &[
    ("walks", "trials = 9\nfailures = [7]\nper_start = [7]\nboards = ['5..12'", ", 20]"),
    ("exact", "boards = [5", ", 6]"),
    ("orders", "orders = { sample = 300 }\nboards = [5", ", 6]"),
    ("diagonal", "routes = true\nboards = ['1..20'", ", '21..60']"),
    ("distances", "maps = [8]\nboards = ['1..8x1..8'", ", '20..30']"),
    ("king", "draw = [4]\nboards = ['1..6x1..6'", ", '10..20']"),
    (
        "kinggraphs",
        "graph = [{ name = 'a', shape = 'a b c d' }",
        ", { name = 'b', shape = 'e f g h' }]",
    ),
    ("tours", "tour = [{ name = 'a', board = 8 }]\nboards = ['3..6x3..6'", ", '7..9']"),
    ("count", "boards = ['3x4..12'", ", '4x5..6', 5]"),
    (
        "walks",
        "trials = 9\npiece = ['zebra', 'king']\nper_walk = true\nfailures = ['cut']\n\
         boards = [{ name = 'cut', board = 9, remove = ['a1'] }",
        ", 12]",
    ),
    ("count", "piece = 'king'\nper_start = [3]\nboards = [3", ", 6]"),
    ("count", "method = 'search'\nboards = ['4x4:torus'", ", '5x5']"),
];

/// Calls `test` with a lab that holds the kind's `small.toml`, its larger `race.toml`, and the
/// results of that in `single/race`; and with the time that those took.
fn for_each_kind(mut test: impl FnMut(&Lab, Duration)) {
    for (kind, keys, more) in KINDS {
        println!("kind = {kind}");
        let (lab, time) = lab_with_single_run(&format!("kind = '{kind}'\n{keys}{more}"));
        lab.write("small.toml", format!("kind = '{kind}'\n{keys}]"));
        test(&lab, time);
    }
}

pub(super) fn lab_with_single_run(experiment: &str) -> (Lab, Duration) {
    let lab = lab_with(experiment);
    let began = Instant::now();
    lab.run("run race.toml --out single --threads 1").exits(0);
    (lab, began.elapsed())
}

#[test]
fn no_kind_is_left_out_of_these_tests() {
    let refusal = Lab::new().run("new ?").exits(2).stderr;
    let kinds = refusal.trim().split_once("one of: ").unwrap().1.split(", ");
    for kind in kinds {
        let mut tested = KINDS.iter().map(|it| it.0).chain(rounds::KINDS.iter().map(|it| it.0));
        // A paper has no units, and `paper.rs` holds it to the same through its sources.
        assert!(kind == "paper" || tested.any(|tested| tested == kind), "{kind} is not tested");
    }
}

/// Kills runs that take about `time`, checks the last, and gives the number that were cut short.
pub(super) fn kill_at_random(lab: &Lab, time: Duration) -> u32 {
    let mut random = SplitMix64::seed_from_u64(3);
    let mut kills = 0;
    let expected = reproducible(lab, "single/race");
    for attempt in 0..8 {
        let fresh = if attempt == 4 { "--fresh" } else { "" };
        let mut run = Background::start(lab, &format!("run race.toml {fresh}"));
        let share = f64::from(random.next_u32()) / f64::from(u32::MAX);
        std::thread::sleep(time.min(Duration::from_millis(300)).mul_f64(share));
        run.child.kill().unwrap();
        kills += u32::from(run.wait().status.is_none());
        for (name, bytes) in expected.iter().filter(|(name, _)| *name != "manifest.toml") {
            let found = fs::read(lab.path("results/race").join(name));
            assert!(found.ok().is_none_or(|found| found == *bytes), "{name} is half written");
        }
    }
    lab.run("run race.toml").exits(0);
    assert_same(lab, "results/race", "single/race");
    kills
}

#[test]
fn runs_killed_at_random_moments_end_with_the_bytes_of_an_unbroken_one() {
    let mut kills = 0;
    for_each_kind(|lab, time| kills += kill_at_random(lab, time));
    assert!(kills >= 8, "only {kills} runs were still going when they were killed");
}

#[test]
fn more_boards_reuse_the_work_and_equal_a_fresh_run_that_verifies() {
    for_each_kind(|lab, _| {
        lab.run("run small.toml --name race").exits(0);
        lab.run("run race.toml").exits(0).says("already in the journal");
        assert_same(lab, "results/race", "single/race");
        let computed: i64 = units_computed(lab, "results/race").iter().sum();
        assert_eq!([computed], units_computed(lab, "single/race")[..]);
        lab.run("verify results/race --all").exits(0).prints("the checksum holds");
    });
}

#[test]
fn merged_shards_equal_a_single_run() {
    for_each_kind(|lab, _| {
        lab.run("run race.toml --shard 1/2").exits(0);
        lab.run("merge results/race").exits(3).says("shards: 0/2.");
        lab.run("plot results/race").exits(0).says("partial");
        lab.run("run race.toml --shard 0/2").exits(0);
        lab.run("merge results/race").exits(0);
        assert_same(lab, "results/race", "single/race");
    });
}

#[test]
fn a_clone_verifies_on_a_sample_of_any_size() {
    for_each_kind(|lab, _| {
        fs::remove_dir_all(lab.path("single/race/journal")).unwrap();
        for time in ["0.03ms", "0.3ms", "3ms"] {
            let verdict = lab.run(&format!("verify single/race --time {time}"));
            assert!(matches!(verdict.status, Some(0 | 3)), "{}", verdict.stderr);
        }
    });
}
