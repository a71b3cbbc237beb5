//! Runs that are killed, stopped, extended, queued and divided, with real processes and signals.
#![cfg(unix)]

mod consistency;
mod every_kind;
mod format;
mod identity;
mod journal;
mod large;
mod ownership;
mod paper;
mod progress;
mod queue;
mod rounds;
mod set_aside;
mod shards;
mod slow;
mod staleness;
mod stop;
mod submit;
mod verify;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::process::{Child, Command};
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use sha2::{Digest, Sha256};
use signal_hook::consts::{SIGALRM, SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};

use crate::lab::{Lab, Outcome};

/// About ten units of work, done in an instant.
const RACE: &str = r#"kind = "walks"
boards = "5..9"
heuristics = ["warnsdorff", "pohl"]
trials = 4
per_start = [6]
"#;

/// Two boards that are done at once, and one that takes many minutes.
const ENDLESS: &str = r#"kind = "walks"
boards = [5, 6, 2000]
starts = "corner"
trials = 20_000
per_start = false
"#;

const JOURNAL: &str = "results/race/journal/main.journal";

/// The signals after which a run saves its work and ends.
const STOPPING_SIGNALS: [i32; 7] = [SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU, SIGALRM];

/// The exit statuses after SIGINT and SIGTERM: 128 plus the number of the signal.
const INTERRUPTED: i32 = 128 + SIGINT;
const TERMINATED: i32 = 128 + SIGTERM;

/// A lab that holds `race.toml`.
fn lab_with(experiment: &str) -> Lab {
    let lab = Lab::new();
    lab.write("race.toml", experiment);
    lab
}

/// A lab in which [`RACE`] has been run.
fn finished() -> Lab {
    let lab = lab_with(RACE);
    lab.run("run race.toml").exits(0);
    lab
}

/// The files of a result folder that are meant to be the same however they were computed.
fn reproducible(lab: &Lab, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(lab.path(folder)).unwrap().map(Result::unwrap);
    let names = entries.map(|entry| entry.file_name().into_string().unwrap());
    names
        .filter(|name| !["journal", "provenance.toml", "report.html"].contains(&name.as_str()))
        .filter(|name| name != "partial" && !name.starts_with(".knightlab-"))
        .filter(|name| !name.starts_with("set-aside-"))
        .map(|name| (name.clone(), fs::read(lab.path(folder).join(name)).unwrap()))
        .collect()
}

/// Asserts that a `folder` has the reproducible files of the `expected` one, and nothing left over.
#[track_caller]
fn assert_same(lab: &Lab, folder: &str, expected: &str) {
    let found = reproducible(lab, folder);
    let wanted = reproducible(lab, expected);
    for entry in fs::read_dir(lab.path(folder)).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(name != "partial" && !name.starts_with(".knightlab-"), "{name} is left over");
    }
    assert_eq!(found.keys().collect::<Vec<_>>(), wanted.keys().collect::<Vec<_>>());
    assert!(wanted.keys().any(|name| name.ends_with(".csv")), "{expected} has no table");
    for (name, bytes) in &wanted {
        assert!(found[name] == *bytes, "{folder}/{name} differs from {expected}/{name}");
    }
}

/// Asserts that `results/race` is what one unbroken run of `race.toml` gives with these options.
#[track_caller]
fn assert_like_one_run(lab: &Lab, options: &str) {
    lab.run(&format!("run race.toml --out single --fresh {options}")).exits(0);
    assert_same(lab, "results/race", "single/race");
}

/// Leaves in `results/race` only what a clone of a repository would have.
fn as_cloned(lab: &Lab) {
    for ignored in lab.read("results/race/.gitignore").lines() {
        shell(lab, &format!("rm -rf results/race{ignored}")).exits(0);
    }
    assert!(!lab.path(JOURNAL).exists());
}

fn sha256(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().concat()
}

fn provenance(lab: &Lab, folder: &str) -> toml::Table {
    lab.read(&format!("{folder}/provenance.toml")).parse().unwrap()
}

/// The units that each run in a finished folder computed.
fn units_computed(lab: &Lab, folder: &str) -> Vec<i64> {
    let provenance = provenance(lab, folder);
    let runs = provenance["run"].as_array().unwrap().iter();
    runs.filter_map(|run| run.get("units_computed")?.as_integer()).collect()
}

fn copy_folder(from: &std::path::Path, to: &std::path::Path) {
    fs::create_dir_all(to.parent().unwrap()).unwrap();
    assert!(Command::new("cp").arg("-R").args([from, to]).status().unwrap().success());
}

/// Makes the processes that are started from here on begin with no stopping signal ignored.
///
/// A script's background job ignores SIGINT, `nohup` ignores SIGHUP, and children inherit that. A
/// signal that has a handler is reset to its default in a child instead. So each ignored signal gets
/// a handler that does nothing, and this process goes on surviving it.
fn give_children_default_signals() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        // Only Linux tells safe code which signals are ignored.
        let Ok(status) = fs::read_to_string("/proc/self/status") else { return };
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:")).unwrap();
        let mask = u128::from_str_radix(mask.trim(), 16).unwrap();
        for signal in STOPPING_SIGNALS {
            // The mask has a bit for each signal, with signal 1 in its lowest.
            if mask & (1 << (signal - 1)) != 0 {
                signal_hook::flag::register(signal, Arc::default()).unwrap();
            }
        }
    });
}

/// Runs a line of shell, in which `$0` is the program.
fn shell(lab: &Lab, line: &str) -> Outcome {
    give_children_default_signals();
    let mut command = Command::new("sh");
    command.args(["-c", line, env!("CARGO_BIN_EXE_knightlab")]).current_dir(lab.path(""));
    Outcome::of(&mut command)
}

/// Waits until the `condition` holds, and fails after two minutes.
#[track_caller]
fn eventually(mut condition: impl FnMut() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(30));
    }
}

/// A run in the background, which is killed if its test ends first.
struct Background<'a> {
    lab: &'a Lab,
    child: Child,
}

impl<'a> Background<'a> {
    fn start(lab: &'a Lab, line: &str) -> Background<'a> {
        give_children_default_signals();
        let mut command = lab.command(&line.split_whitespace().collect::<Vec<_>>());
        let stdout = File::create(lab.path("stdout")).unwrap();
        let stderr = File::create(lab.path("stderr")).unwrap();
        Background { lab, child: command.stdout(stdout).stderr(stderr).spawn().unwrap() }
    }

    /// Starts a run of [`ENDLESS`], and waits until it is in the middle of the huge board.
    fn endless(lab: &'a Lab, line: &str) -> Background<'a> {
        let run = Background::start(lab, &format!("{line} --threads 1"));
        eventually(|| lab.run("status results/race").stdout.contains("done: 5x5, 6x6\n"));
        run
    }

    /// Sends a signal, by its name or number, and waits for the end.
    fn signal(self, name: &str) -> Outcome {
        shell(self.lab, &format!("kill -{name} {}", self.child.id())).exits(0);
        self.wait()
    }

    fn wait(mut self) -> Outcome {
        eventually(|| self.child.try_wait().unwrap().is_some());
        let status = self.child.wait().unwrap().code();
        Outcome { status, stdout: self.lab.read("stdout"), stderr: self.lab.read("stderr") }
    }
}

impl Drop for Background<'_> {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}
