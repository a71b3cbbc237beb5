//! Experiments whose work depends on their results keep the promises of the others.

use super::every_kind::{kill_at_random, lab_with_single_run};
use super::*;

/// An experiment in rounds, with two targets or budgets.
pub(super) struct ExperimentInRounds {
    pub kind: &'static str,
    /// The keys, which end just before the value of the target or budget.
    keys: &'static str,
    /// The ending that asks for less work.
    loose: &'static str,
    /// The ending that asks for more work.
    tight: &'static str,
}

pub(super) const KINDS: &[ExperimentInRounds] = &[
    ExperimentInRounds {
        kind: "walks",
        keys: "boards = '6..12 factor 1.3'\nheuristics = ['warnsdorff', 'pohl']\nstarts = ['a1', 'b2']\n\
         failures = [8]\ntrials = { max = 3000, precision = ",
        loose: "0.5 }",
        tight: "0.2 }",
    },
    ExperimentInRounds {
        kind: "rare",
        keys: "boards = [6, 8]\ngoal = 'closed'\ncopies = 30\nprecision = ",
        loose: "0.5",
        tight: "0.1",
    },
    ExperimentInRounds {
        kind: "estimate",
        keys: "boards = ['5x6', '3x10']\nsample = 20\nprecision = ",
        loose: "0.5",
        tight: "0.02",
    },
    ExperimentInRounds {
        kind: "tune",
        keys: "boards = '8..12'\nconfirm = { boards = 13 }\nrule = 'degree+most(hypot(x-cx-a, y-cy))'\n\
         params = { a = '-9..9' }\nbudget = ",
        loose: "1e6",
        tight: "2e6",
    },
];

/// Calls `test` with a lab that holds the kind's `loose.toml`, its `race.toml`, and the results of
/// that in `single/race`; and with the time that those took.
fn for_each_kind(mut test: impl FnMut(&Lab, Duration)) {
    for ExperimentInRounds { kind, keys, loose, tight } in KINDS {
        println!("kind = {kind}");
        let (lab, time) = lab_with_single_run(&format!("kind = '{kind}'\n{keys}{tight}"));
        lab.write("loose.toml", format!("kind = '{kind}'\n{keys}{loose}"));
        test(&lab, time);
    }
}

fn all_units(lab: &Lab, folder: &str) -> i64 {
    units_computed(lab, folder).iter().sum()
}

#[test]
fn runs_killed_at_random_moments_end_with_the_bytes_of_an_unbroken_one() {
    let mut kills = 0;
    for_each_kind(|lab, time| kills += kill_at_random(lab, time));
    assert!(kills >= 3, "only {kills} runs were still going when they were killed");
}

#[test]
fn a_tighter_target_reuses_the_work_and_equals_a_fresh_run_that_verifies() {
    for_each_kind(|lab, _| {
        lab.run("run loose.toml --name race").exits(0);
        lab.run("run race.toml").exits(0).says("already in the journal");
        assert_same(lab, "results/race", "single/race");
        let computed = units_computed(lab, "results/race");
        let fresh = all_units(lab, "single/race");
        // The second run has work to do, but reuses more than half of the first run's.
        assert!(computed[1] > 0, "{computed:?}");
        assert!(computed[1] < fresh - computed[0] / 2, "{computed:?} and {fresh}");
        lab.run("verify results/race --all").exits(0).prints("the checksum holds");
        as_cloned(lab);
        lab.run("verify results/race --all")
            .exits(0)
            .prints(&format!("recomputed {fresh} of {fresh} units"));
        for time in ["0.03ms", "3ms"] {
            let verdict = lab.run(&format!("verify results/race --time {time}"));
            // Status 3 means that nothing could be recomputed in so short a time.
            assert!(matches!(verdict.status, Some(0 | 3)), "{}", verdict.stderr);
        }
    });
}

#[test]
fn shards_side_by_side_do_each_unit_once() {
    for_each_kind(|lab, _| {
        lab.run("run race.toml --prepare").exits(0);
        let start = |index| {
            Background::start(lab, &format!("run results/race --threads 1 --shard {index}/3"))
        };
        for shard in [0, 1, 2].map(start) {
            shard.wait().exits(0);
        }
        lab.run("merge results/race").exits(0);
        assert_same(lab, "results/race", "single/race");
        assert_eq!(all_units(lab, "results/race"), all_units(lab, "single/race"));
    });
}

#[test]
fn a_shard_does_not_wait_for_one_that_is_absent() {
    for_each_kind(|lab, _| {
        lab.run("run race.toml --shard 0/2 --time-limit 0s").exits(3);
        lab.run("merge results/race").exits(3).says("up to round 1");
        lab.run("plot results/race").exits(0).says("partial");
        lab.run("run race.toml --shard 1/2").exits(0).says("shard 0/2 is not running");
        lab.run("run loose.toml --name race --out other --prepare").exits(0);
        lab.run("merge results/race other/race").exits(2).says("different experiment");
        lab.run("merge results/race").exits(0);
        assert_same(lab, "results/race", "single/race");
    });
}
