//! One mechanism serves every kind of experiment.

use std::time::Instant;

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

use super::*;

/// A small experiment of some kind, and a larger one that includes its work.
struct Extensible {
    kind: &'static str,
    /// The keys of both. They end inside an array, which a bracket closes for the small experiment.
    keys: &'static str,
    /// What continues and closes that array for the larger experiment.
    more: &'static str,
}

const KINDS: &[Extensible] = &[
    Extensible {
        kind: "walks",
        keys: "trials = 9\nfailures = [7]\nper_start = [7]\nboards = ['5..12'",
        more: ", 20]",
    },
    Extensible { kind: "exact", keys: "boards = [5", more: ", 6]" },
    Extensible { kind: "orders", keys: "orders = { sample = 300 }\nboards = [5", more: ", 6]" },
    Extensible { kind: "diagonal", keys: "routes = true\nboards = ['1..20'", more: ", '21..60']" },
    Extensible {
        kind: "distances",
        keys: "maps = [8]\nboards = ['1..8x1..8'",
        more: ", '20..30']",
    },
    Extensible { kind: "king", keys: "draw = [4]\nboards = ['1..6x1..6'", more: ", '10..20']" },
    Extensible {
        kind: "kinggraphs",
        keys: "graph = [{ name = 'a', shape = 'a b c d' }",
        more: ", { name = 'b', shape = 'e f g h' }]",
    },
    Extensible {
        kind: "tours",
        keys: "tour = [{ name = 'a', board = 8 }]\nboards = ['3..6x3..6'",
        more: ", '7..9']",
    },
    Extensible {
        kind: "tours",
        keys: "budget = 20\nboards = [{ name = 'cubic', random = 'regular', degree = 3, vertices = 60, instances = 4 }",
        more: ", { name = 'pocked', board = 6, holes = 2, instances = 9 }]",
    },
    Extensible { kind: "count", keys: "boards = ['3x4..12'", more: ", '4x5..6', 5]" },
    Extensible {
        kind: "walks",
        keys: "trials = 9\npiece = ['zebra', 'king']\nper_walk = true\nfailures = ['cut']\n\
         boards = [{ name = 'cut', board = 9, remove = ['a1'] }",
        more: ", 12]",
    },
    Extensible {
        kind: "count",
        keys: "piece = 'king'\nper_start = [3]\nboards = [3",
        more: ", 6]",
    },
    Extensible {
        kind: "count",
        keys: "method = 'search'\nboards = ['4x4:torus'",
        more: ", '5x5']",
    },
];

/// Calls `test` with a lab that holds the kind's `small.toml`, its larger `race.toml`, and the
/// results of that in `single/race`; and with the time that those took.
fn for_each_kind(mut test: impl FnMut(&Lab, Duration)) {
    for Extensible { kind, keys, more } in KINDS {
        println!("kind = {kind}");
        let (lab, time) = lab_with_single_run(&format!("kind = '{kind}'\n{keys}{more}"));
        lab.write("small.toml", format!("kind = '{kind}'\n{keys}]"));
        test(&lab, time);
    }
}

/// A lab in which the `experiment` has been run into `single/race`, and the time that took.
pub(super) fn lab_with_single_run(experiment: &str) -> (Lab, Duration) {
    let lab = lab_with(experiment);
    let began = Instant::now();
    lab.run("run race.toml --out single --threads 1").exits(0);
    (lab, began.elapsed())
}

#[test]
fn no_kind_is_left_out_of_these_tests() {
    let refusal = Lab::new().run("new ?").exits(2).stderr;
    let (_, kinds) = refusal.trim().split_once("one of: ").unwrap();
    let mut tested: Vec<&str> = KINDS.iter().map(|case| case.kind).collect();
    tested.extend(rounds::KINDS.iter().map(|case| case.kind));
    // A paper has no units, and `paper.rs` tests it through its sources. A contest's tables hold times,
    // so it has tests of its own.
    for kind in kinds.split(", ").filter(|kind| !["paper", "contest"].contains(kind)) {
        assert!(tested.contains(&kind), "{kind} is not tested");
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
            // A killed run may not have made the file yet.
            let path = lab.path("results/race").join(name);
            if path.exists() {
                assert!(fs::read(path).unwrap() == *bytes, "{name} is half written");
            }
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
            // Status 3 means that nothing could be recomputed in so short a time.
            assert!(matches!(verdict.status, Some(0 | 3)), "{}", verdict.stderr);
        }
    });
}
