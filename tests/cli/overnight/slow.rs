//! Units that take far longer than their estimates.

use super::*;

/// Each is one unit of many slow walks.
const EXPERIMENTS: [&str; 3] = [
    "kind = 'walks'\nboards = 120\ngoal = 'closed'\nstarts = { sample = 16 }\ntrials = 2
     heuristics = [{ rule = 'warnsdorff', rescue = 'euler' }]",
    "kind = 'walks'\nboards = 200\nstarts = { sample = 32 }
     heuristics = ['least(degree*100+lookahead_sum)+far-from-centre']",
    "kind = 'orders'\nboards = 100\nstarts = { sample = 5 }\norders = { sample = 20 }
     rule = 'least(degree*100+lookahead_sum)'",
];

#[test]
fn short_runs_advance_within_a_unit_and_end_with_the_bytes_of_an_unbroken_one() {
    for experiment in EXPERIMENTS {
        let lab = lab_with(&format!("{experiment}\n[figures]\ndefaults = false"));
        let journal = || fs::metadata(lab.path(JOURNAL)).map_or(0, |file| file.len());
        // The limit grows until a walk fits in it, however slow the machine is.
        let mut limits = std::iter::successors(Some(0.02), |seconds| Some(seconds * 1.3));
        while journal() == 0 {
            lab.run(&format!("run race.toml --time-limit {:.3}s", limits.next().unwrap())).exits(3);
        }
        let status = lab.run("status results/race").exits(3).prints("0 of 1 unit");
        assert!(!status.stdout.contains(" 0% of the work"), "{}", status.stdout);
        lab.run("run race.toml").exits(0).says("already in the journal");
        assert_like_one_run(&lab, "");
    }
}

#[test]
fn a_dry_run_says_when_it_cannot_know_the_time() {
    let lab = lab_with("kind = 'walks'\nboards = 10000\npiece = 'king'\nstarts = 'corner'");
    lab.run("run race.toml --dry-run --memory 64G").exits(0).prints("the true time is unknown");
    let plan = lab.run("run race.toml --dry-run --set boards=8").exits(0).prints("time: about");
    assert!(!plan.stdout.contains("unknown"));
}
