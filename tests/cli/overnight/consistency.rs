//! A result folder never shows one thing and holds another.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

use super::format::fixture;
use super::*;

const STORED: &str = "results/race/experiment.toml";

/// A claim that holds if each start is walked this many times.
fn claim(trials: u32) -> String {
    format!("[[claim]]\nsays = 'The trials are made'\nholds = 'walks == {trials} * starts'\n")
}

#[test]
fn a_clone_with_crlf_line_ends_behaves_as_any_other() {
    let lab = Lab::new();
    let experiment = |trials| format!("description = '''\nTwo\nlines'''\n{RACE}{}", claim(trials));
    lab.write("race.toml", experiment(4));
    lab.run("run race.toml").exits(0);
    lab.run("compare results/race").exits(0);
    as_cloned(&lab);
    for (name, bytes) in reproducible(&lab, "results/race") {
        let text = String::from_utf8(bytes).unwrap();
        lab.write(&format!("results/race/{name}"), text.replace('\n', "\r\n"));
    }
    let checkout = reproducible(&lab, "results/race");
    lab.run("verify results/race --time 0s").exits(3);
    lab.run("verify results/race").exits(0).prints("rates.csv: the checksum holds");
    for command in ["status", "plot", "compare", "run"] {
        let Outcome { stdout, stderr, .. } = lab.run(&format!("{command} results/race")).exits(0);
        assert!(!(stdout + &stderr).contains("has been"), "{command} finds an edit");
        assert!(reproducible(&lab, "results/race") == checkout, "{command} changes a file");
    }
    lab.write("race.toml", experiment(5).replace('\n', "\r\n"));
    lab.run("plot results/race").exits(1).says("FAILED");
    assert!(!lab.path("results/race/experiment.toml.edited-1").exists());
}

#[test]
fn tables_are_not_taken_for_those_of_an_experiment_that_was_edited_since() {
    for (key, replacement) in [("trials", "trials = 3"), ("goal", "goal = 'closed'\ntrials = 4")] {
        let lab = lab_with(&format!("{RACE}{}", claim(4)));
        lab.run("run race.toml").exits(0);
        // One of the edits is made in a clone, which has no journal to judge by.
        if key == "goal" {
            as_cloned(&lab);
        }
        lab.write(STORED, lab.read(STORED).replacen("trials = 4", replacement, 1));
        let reason = format!("`{key}` has been changed");
        lab.run("plot results/race").exits(2).says(&reason).says("knightlab run results/race");
        lab.run("status results/race").exits(3).prints("out of date").prints(&reason);
        lab.run("verify results/race").exits(1).says(&reason);
        lab.run("compare results/race").says(&reason);
        let claim_fails = i32::from(key == "trials");
        lab.run("run results/race").exits(claim_fails);
        lab.run("status results/race").exits(claim_fails).prints("state: finished");
    }
}

#[test]
fn an_edited_experiment_of_the_first_release_is_judged_by_its_journal() {
    let lab = fixture("published/finished");
    let stored = lab.read(STORED);
    lab.write(STORED, stored.replace("trials = 3", "trials = 9"));
    lab.run("plot results/race").exits(2).says("the journal lacks its work");
    lab.write(STORED, stored.replace("tours > 0", "tours < 0"));
    lab.run("plot results/race").exits(1).says("does not record which keys");
}

#[test]
fn plot_says_which_of_two_edited_experiments_it_uses() {
    let lab = finished();
    lab.write(STORED, format!("title = 'Here'\n{}", lab.read(STORED)));
    lab.write("race.toml", format!("{RACE}{}", claim(5)));
    lab.run("plot results/race").exits(0).says("race.toml is not");
}

#[test]
fn a_figure_whose_block_or_overlay_has_changed_is_not_left_behind() {
    let figure =
        "[[figure]]\nname = 'mine'\nx = 'width'\ny = 'rate'\noverlay = { file = 'xy.csv' }\n";
    let lab = lab_with(&format!("{RACE}{figure}"));
    let changes = [
        ("race.toml", format!("{RACE}{figure}{}", claim(4)), true),
        ("xy.csv", "x,y\n6,0.7\n".into(), false),
        ("race.toml", format!("{RACE}{figure}where = 'width > 6'"), false),
    ];
    lab.write("xy.csv", "x,y\n6,0.5\n");
    for (file, text, is_kept) in changes {
        lab.run("run race.toml").exits(0);
        lab.write(file, text);
        lab.run("run race.toml --no-figures").exits(0);
        assert_eq!(lab.path("results/race/mine.svg").exists(), is_kept);
    }
}

#[test]
fn a_finished_folder_stays_finished_when_a_run_or_a_late_shard_has_nothing_to_compute() {
    let lab = finished();
    lab.run("run race.toml --shard 1/2").exits(0);
    lab.run("status results/race").exits(0);
    // The run is held up between reading the journal and writing the tables.
    let lock = File::open(lab.path("results/race/journal/update.lock")).unwrap();
    lock.lock().unwrap();
    lab.run("run race.toml --time-limit 0s").exits(3);
    lab.run("status results/race").exits(0).prints("state: finished");
}

#[test]
fn an_update_that_was_killed_half_way_is_completed_by_the_next() {
    let lab = finished();
    let other = "--set seed=2 --set per_start=[7]";
    lab.run(&format!("run race.toml --out single {other}")).exits(0);
    let draft = "results/race/.knightlab-draft";
    for (name, bytes) in reproducible(&lab, "single/race") {
        let is_moved = ["rates.csv", "starts-7x7-pohl.svg"].contains(&name.as_str());
        lab.write(&format!("{}/{name}", if is_moved { "results/race" } else { draft }), bytes);
    }
    let run = lab.run("run race.toml --no-figures --set trials=5").exits(0);
    assert!(!run.stderr.contains("edited"), "{}", run.stderr);
    assert_like_one_run(&lab, "--no-figures --set trials=5");
}

#[test]
fn kills_while_tables_and_figures_are_made_never_leave_a_finished_folder_with_old_numbers() {
    const SETTINGS: [&str; 3] =
        ["", "--set seed=2 --set per_start=[7,8]", "--set trials=5 --set failures=[6]"];
    let lab = lab_with(&format!("{RACE}{}", claim(4).replace("==", ">=")));
    let mut time = Duration::ZERO;
    let expected = SETTINGS.map(|options| {
        lab.run(&format!("run race.toml {options}")).exits(0);
        let began = Instant::now();
        lab.run(&format!("run race.toml {options}")).exits(0);
        time = time.max(began.elapsed());
        reproducible(&lab, "results/race")
    });
    let mut random = SplitMix64::seed_from_u64(5);
    let mut kills = 0;
    for _ in 0..60 {
        let mut pick =
            |options: &[&'static str]| options[random.next_u32() as usize % options.len()];
        let run = ["run race.toml", pick(&SETTINGS), pick(&["", "", "--no-figures"])].join(" ");
        let line = match pick(&["run", "run", "run", "fresh", "plot", "resume"]) {
            "plot" => "plot results/race".into(),
            "resume" => "run results/race --no-figures".into(),
            "fresh" => run + " --fresh",
            _ => run,
        };
        let signal = pick(&["KILL", "KILL", "TERM"]);
        let run = Background::start(&lab, &line);
        // The signal comes at a random moment, up to a little after the run would end.
        std::thread::sleep(time.mul_f64(1.2 * f64::from(random.next_u32()) / f64::from(u32::MAX)));
        let ended = run.signal(signal);
        assert!(matches!(ended.status, None | Some(0 | TERMINATED)), "{line}: {}", ended.stderr);
        kills += u32::from(ended.status != Some(0));
        assert!(lab.path("results/race/rates.csv").exists(), "{line} has removed the tables");
        if lab.run("status results/race").status != Some(0) {
            continue;
        }
        let found = reproducible(&lab, "results/race");
        let stored = &found["experiment.toml"];
        let shown = expected.iter().find(|files| files["experiment.toml"] == *stored).unwrap();
        for (name, bytes) in found.iter().filter(|(name, _)| *name != "manifest.toml") {
            assert!(shown.get(name) == Some(bytes), "after {line}, {name} is of other settings");
        }
    }
    assert!(kills >= 5, "only {kills} runs were still going when they were killed");
    lab.run("run race.toml").exits(0);
    assert_like_one_run(&lab, "");
}

#[test]
fn a_missing_table_is_named_and_costs_no_figure() {
    let lab = finished();
    fs::remove_file(lab.path("results/race/starts.csv")).unwrap();
    let before = reproducible(&lab, "results/race");
    lab.run("status results/race").exits(3).prints("a table is missing");
    lab.run("plot results/race").exits(2).says("starts.csv is missing");
    assert!(reproducible(&lab, "results/race") == before);
}

#[test]
fn a_figure_of_the_first_release_goes_when_the_experiment_changes() {
    let lab = fixture("published/finished");
    lab.run("run results/race --no-figures --set figure=[{name='mine',x='width',y='tours'}]")
        .exits(0);
    assert!(!lab.path("results/race/mine.svg").exists());
}

#[test]
fn a_comparison_of_a_preview_goes_with_it() {
    let lab = finished();
    lab.run("run race.toml --set boards=5..10 --prepare").exits(0);
    lab.run("plot results/race").exits(0);
    lab.run("compare results/race/partial").exits(0);
    lab.run("run results/race").exits(0);
    assert_like_one_run(&lab, "--set boards=5..10");
}
