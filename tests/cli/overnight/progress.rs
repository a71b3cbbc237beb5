//! What a run says before it starts and while it goes.

use super::*;

#[test]
fn a_dry_run_gives_the_size_and_time_and_writes_nothing() {
    let lab = lab_with(ENDLESS);
    let plan = lab.run("run race.toml --threads 2 --dry-run --fresh").exits(0);
    plan.prints("3 boards, 1 heuristic, 60,000 walks").prints(" on 2 threads");
    assert!(!lab.path("results").exists());
    let lab = finished();
    lab.run("run race.toml --set boards=5..10 --dry-run").exits(0).prints("12 units, 2 left to do");
    lab.run("run race.toml --fresh --dry-run").exits(0).prints("10 units, 10 left to do");
    lab.run("status results/race").exits(0).prints("10 of 10 units");
}

#[test]
fn a_log_gets_plain_lines_and_quiet_gets_none() {
    let lab = lab_with(RACE);
    assert_eq!(lab.run("run race.toml").exits(0).stderr, "race: computing\n");
    let quiet = lab.run("run race.toml --fresh --quiet").exits(0);
    assert_eq!(quiet.stdout + &quiet.stderr, "");
}

#[test]
fn the_provenance_tells_of_the_program_and_the_machine() {
    let lab = lab_with(RACE);
    shell(&lab, "KNIGHTLAB_KERNEL=portable exec \"$0\" run race.toml --threads 3").exits(0);
    let run = &provenance(&lab, "results/race")["run"][0];
    assert_eq!(run["version"].as_str(), Some(env!("CARGO_PKG_VERSION")));
    assert_eq!(run["kernel"].as_str(), Some("portable"));
    assert_eq!(run["threads"].as_integer(), Some(3));
    assert!(run["cpu"].is_str() && run["started"].is_str() && run["seconds"].is_float());
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_gets_a_bar_that_is_cleared_at_the_end() {
    let lab = lab_with(RACE);
    if shell(&lab, "command -v script").status != Some(0) {
        return println!("there is no `script` to make a terminal with");
    }
    let line = r#"TERM=xterm KNIGHTLAB="$0" script -qec '"$KNIGHTLAB" run race.toml' /dev/null"#;
    let screen = shell(&lab, line).exits(0).prints("░").stdout;
    let erase_line = "\x1b[2K";
    let (_, last) = screen.rsplit_once(erase_line).unwrap();
    assert!(last.starts_with("race\r\n") && !last.contains('░'), "{screen:?}");
}
