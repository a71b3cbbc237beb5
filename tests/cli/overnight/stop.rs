//! Stopping a run, and looking at one that is going.

use super::*;

#[test]
fn a_signal_stops_a_run_in_the_middle_of_a_huge_board_and_keeps_the_rest() {
    for signal in STOPPING_SIGNALS {
        let lab = lab_with(ENDLESS);
        let run = Background::endless(&lab, "run race.toml");
        run.signal(&signal.to_string()).exits(128 + signal).says("run the same command again");
        lab.run("status results/race").exits(3).prints("unfinished").prints("left: 2000x2000");
        lab.run("run race.toml --set boards=[5,6]").exits(0).says("100% of the work");
    }
}

#[test]
fn a_time_limit_stops_the_whole_queue_with_status_3() {
    let lab = lab_with(ENDLESS);
    lab.write("next.toml", RACE);
    let run = Background::start(&lab, "run race.toml next.toml --time-limit 0.3s --threads 1");
    run.wait().exits(3).says("The time limit is reached").says("run the same command again");
    assert!(!lab.path("results/next").exists());
}

#[test]
fn a_running_folder_shows_its_status_and_partial_figures_and_refuses_other_writers() {
    let lab = lab_with(ENDLESS);
    lab.write("first.toml", RACE);
    let run = Background::endless(&lab, "run race.toml");
    lab.run("status results/race").exits(3).prints("state: running").prints("time left: about");
    lab.run("plot results/race").exits(0).says("marked as partial");
    let rates = lab.rows("results/race/partial/rates.csv");
    assert_eq!(rates.iter().map(|row| &row["board"]).collect::<Vec<_>>(), ["5x5", "6x6"]);
    assert!(lab.read("results/race/partial/rate.svg").to_lowercase().contains("partial"));
    assert!(!lab.path("results/race/rates.csv").exists());
    for line in
        ["run first.toml race.toml --fresh", "run race.toml --shard 0/2", "merge results/race"]
    {
        lab.run(line).exits(2).says("another knightlab is running in results/race");
    }
    assert!(!lab.path("results/first").exists());

    assert_eq!(run.signal("KILL").status, None);
    lab.run("status results/race").exits(3).prints("state: unfinished");
    lab.run("run race.toml --set boards=[5,6]").exits(0).says("100% of the work");
    assert!(!lab.path("results/race/partial").exists());
    lab.run("status results/race").exits(0).prints("state: finished");
}

#[test]
fn a_stopped_folder_carries_on_without_its_file_or_options() {
    let figure =
        "[[figure]]\nname = 'mine'\nx = 'width'\ny = 'rate'\noverlay = { file = 'theirs.csv' }";
    let lab = Lab::new();
    lab.write("source/race.toml", format!("{RACE}{figure}"));
    lab.write("source/theirs.csv", "x,y\n6,0.5\n");
    lab.run("run source/race.toml --set seed=5 --out single").exits(0);
    lab.run("run source/race.toml --set seed=5 --out elsewhere --time-limit 0s").exits(3);
    lab.write("source/race.toml", "broken");
    fs::remove_file(lab.path("source/theirs.csv")).unwrap();
    lab.run("status elsewhere/race").exits(3).prints("to carry on: knightlab run elsewhere/race");
    lab.run("run elsewhere/race").exits(0);
    assert_same(&lab, "elsewhere/race", "single/race");
}

#[test]
fn a_run_that_cannot_notice_the_stop_is_ended_all_the_same() {
    let lab = Lab::new();
    // Opening a named pipe waits for a writer, and none comes.
    shell(&lab, "mkfifo race.toml").exits(0);
    let run = Background::start(&lab, "run race.toml --time-limit 0s");
    run.wait().exits(3).says("The time limit is reached");
}

#[test]
fn a_hangup_is_ignored_under_nohup() {
    let lab = lab_with(ENDLESS);
    let line = "trap '' HUP; \"$0\" run race.toml & until test -s results/race/journal/main.journal
        do sleep 0.05; done; kill -HUP $!; sleep 2; kill -TERM $!; wait $!";
    shell(&lab, line).exits(TERMINATED);
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_at_a_terminal_ends_a_shell_loop() {
    let lab = lab_with(ENDLESS);
    if shell(&lab, "command -v script && command -v bash").status != Some(0) {
        return println!("there is no `script` to make a terminal with, or no bash");
    }
    lab.write(
        "loop.sh",
        r#"for turn in 1 2; do "$1" run race.toml --time-limit 20s; echo "went on"; done"#,
    );
    let line = r#"(until test -s results/race/journal/main.journal; do sleep 0.05; done; printf '\003'; sleep 2) |
        KNIGHTLAB="$0" script -qec 'exec bash loop.sh "$KNIGHTLAB"' /dev/null"#;
    let screen = shell(&lab, line).exits(INTERRUPTED).prints("Interrupted").stdout;
    assert!(!screen.contains("went on"), "{screen}");
}

#[test]
fn a_signal_leaves_no_temporary_folder() {
    let lab = lab_with("kind = 'diagonal'\nboards = '4..9'");
    lab.run("run race.toml").exits(0);
    // Reading a named pipe waits for a writer, and none comes.
    shell(&lab, "mkdir tmp; cd results/race; rm diagonal.csv; mkfifo diagonal.csv").exits(0);
    for (line, pattern) in [
        ("verify results/race", "tmp/.tmp*"),
        ("plot results/race", "results/race/.knightlab-*"),
        ("count 7x8 --closed --threads 1", "tmp/.tmp*"),
    ] {
        let script = format!(
            "TMPDIR=$PWD/tmp \"$0\" {line} & until ls -d {pattern}; do sleep 0.02; done; kill -INT $!; wait $!"
        );
        shell(&lab, &script).exits(INTERRUPTED);
        assert_ne!(shell(&lab, &format!("ls -d {pattern}")).status, Some(0), "{line}");
    }
}
