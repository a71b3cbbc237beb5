//! Programs as heuristics. They are shell scripts here, so that the tests need no other language.

use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::lab::{Lab, Row, number};

/// The ring of five vertices.
const RING: &str = "1 2\n2 3\n3 4\n4 5\n5 1\n";

/// Goes round the ring from the start, and stops short if the seed is odd. It logs its arguments.
const ROUND: &str = r#"echo "$@" >> calls
for step in 0 1 2 3 4; do
    echo $(( ($2 - 1 + step) % 5 + 1 ))
    if [ $step = 2 ] && [ $(($3 % 2)) = 1 ]; then exit; fi
done"#;

/// A lab with `ring.edges`, the `script` as `mine.sh`, and `mine.toml`. The heuristic has the further
/// `program_keys`, and the experiment the further `keys`.
fn lab_with(script: &str, program_keys: &str, keys: &str) -> Lab {
    let lab = Lab::new();
    lab.write("ring.edges", RING);
    lab.write("mine.sh", script);
    lab.write(
        "mine.toml",
        format!(
            "kind = 'walks'\nboards = 'ring.edges'\n{keys}\nheuristics = ['warnsdorff', \
             {{ name = 'mine', command = ['sh', 'mine.sh', '{{graph}}', '{{start}}', '{{seed}}']{program_keys} }}]"
        ),
    );
    lab
}

fn rate_row(lab: &Lab) -> Row {
    lab.rows("results/mine/rates.csv").remove(1)
}

fn calls(lab: &Lab) -> Vec<Vec<String>> {
    let log = fs::read_to_string(lab.path("calls")).unwrap_or_default();
    log.lines().map(|line| line.split(' ').map(String::from).collect()).collect()
}

#[test]
fn a_program_walks_once_for_each_trial_and_every_table_tells_of_those_walks() {
    let lab = lab_with(ROUND, "", "trials = 4\nper_walk = true\nfailures = ['ring.edges']");
    lab.run("run mine.toml --allow-commands").exits(0);
    let made = calls(&lab);
    assert_eq!(made.len(), 20);
    assert!(made.iter().all(|call| call[0] == made[0][0]), "the graph is written once");
    let tours = made.iter().filter(|call| call[2].parse::<i32>().unwrap() % 2 == 0).count() as f64;
    assert!((1.0..20.0).contains(&tours));

    let row = rate_row(&lab);
    let cells = ["walks", "tours", "closed", "squares_visited", "invalid", "timed_out"]
        .map(|name| number(&row, name));
    assert_eq!(cells, [20.0, tours, tours, 60.0 + 2.0 * tours, 0.0, 0.0]);
    let walks = lab.rows("results/mine/walks.csv");
    assert_eq!(
        walks.iter().filter(|row| row["heuristic"] == "mine" && row["tour"] == "true").count()
            as f64,
        tours
    );
    assert_eq!(number(&lab.rows("results/mine/coverage.csv")[0], "walks"), 20.0 - tours);

    lab.run("run mine.toml --allow-commands --set trials=5").exits(0);
    assert_eq!(calls(&lab).len(), 25);
    lab.run("verify results/mine --all --allow-commands").exits(0);
    lab.run("compare results/mine").exits(0).prints("worse");
}

#[test]
fn a_program_that_changes_the_shared_graph_stops_the_run_and_nothing_of_it_is_stored() {
    let lab = lab_with("tr 2 3 < $1 > $1.$$; mv -f $1.$$ $1; echo $2", "", "");
    for _ in 0..2 {
        lab.run("run mine.toml --allow-commands").exits(2).says("has changed or removed the file");
    }
    assert!(!lab.path("results/mine/rates.csv").exists());
}

#[test]
fn shards_and_targets_give_the_walks_of_one_run() {
    let lab = lab_with(ROUND, "", "trials = { failures = 3, max = 50 }");
    lab.run("run mine.toml --allow-commands --out single").exits(0);
    lab.run("run mine.toml --allow-commands --prepare").exits(0);
    lab.run("run results/mine --allow-commands --shard 1/2").exits(0);
    lab.run("merge results/mine").exits(0);
    assert_eq!(lab.read("results/mine/rates.csv"), lab.read("single/mine/rates.csv"));
    assert_eq!(rate_row(&lab)["stopped_by"], "target");
}

#[test]
fn nothing_runs_without_permission_and_no_shell_reads_the_words() {
    let lab = lab_with(ROUND, ", deterministic = true", "trials = 9");
    lab.write("paper.toml", "kind = 'paper'\nfrom = 'mine.toml'");
    for line in ["run mine.toml", "run mine.toml --dry-run", "submit mine.toml 2", "run paper.toml"]
    {
        lab.run(line).exits(2).says("sh mine.sh '{graph}'").says("--allow-commands");
    }
    lab.run("run mine.toml --set allow_commands=true").exits(2).says("unknown key");
    assert!(calls(&lab).is_empty() && !lab.path("results").exists());

    lab.run("run paper.toml --allow-commands").exits(0);
    assert_eq!(calls(&lab).len(), 5);
    for line in ["run results/mine", "verify results/mine", "verify results/paper"] {
        lab.run(line).exits(2).says("--allow-commands");
    }
    lab.run("run paper.toml").exits(0);
    fs::remove_file(lab.path("mine.sh")).unwrap();
    for line in
        ["status results/mine", "plot results/mine", "compare results/mine", "plot results/paper"]
    {
        lab.run(line).exits(0);
    }
    assert_eq!(calls(&lab).len(), 5);

    let experiment = r#"kind = 'walks'
boards = 3
starts = 'corner'
heuristics = [{ name = 'a', command = ['sh', '-c', 'printf %s "$0" > word; echo 1', "$(touch x); *\u001b{{}}"] }]"#;
    lab.write("words.toml", experiment);
    lab.run("run words.toml --set boards=5").exits(2).says("u{1b}");
    lab.run("run words.toml --set boards=5 --allow-commands").exits(0);
    assert_eq!(lab.read("word"), "$(touch x); *\u{1b}{}");
}

#[test]
fn every_placeholder_and_format_is_that_of_export() {
    let lab = Lab::new();
    lab.write(
        "mine.sh",
        "cp \"$1\" graph; out=$2; shift 2; echo \"$@\" > words; echo noise; echo b2 d1 > \"$out\"",
    );
    for format in ["edges", "dimacs", "tsplib", "graph6", "graphml", "dot"] {
        let words = "'{graph}', '{out}', '{start}', '{x},{y},{z}', '{width}x{height}x{depth}', '{vertices}', '{goal}'";
        lab.write(
            "mine.toml",
            format!(
                "kind = 'walks'\nboards = [{{ board = '4x3', remove = ['a1'] }}]\nstarts = 'b2'\ngoal = 'closed'\n\
                 heuristics = [{{ name = 'mine', format = '{format}', command = ['sh', 'mine.sh', {words}] }}]"
            ),
        );
        lab.run("run mine.toml --allow-commands --no-figures").exits(0);
        let exported = lab.run(&format!("export 4x3 --remove a1 --numbered --format {format}"));
        assert_eq!(lab.read("graph"), exported.stdout);
        fs::remove_file(lab.path("graph")).unwrap();
    }
    assert_eq!(lab.read("words"), "5 2,2,1 4x3x1 11 closed\n");
    assert_eq!(lab.rows("results/mine/rates.csv")[0]["squares_visited"], "2");
}

#[test]
fn an_invalid_answer_fails_its_walk_and_the_run() {
    for (script, fault) in [
        ("echo 1 3 2 4 5", "move 1, from vertex 1 to vertex 3, is not an edge"),
        ("echo 1 2 3 4 5 4", "returns to vertex 4"),
        ("echo 2 3 4 5 1", "begins on vertex 2, and not on vertex 1"),
        ("echo 0 1 2 3 4", "has the number 0"),
        ("yes 1", "longer than the limit"),
    ] {
        let lab = lab_with(script, "", "starts = 'corner'");
        lab.run("run mine.toml --allow-commands")
            .exits(1)
            .says(fault)
            .says("sh mine.sh '{graph}' 1 ");
        let row = rate_row(&lab);
        assert_eq!([&row["invalid"], &row["tours"], &row["rate"]], ["1", "0", "0"]);
    }
}

#[test]
fn a_program_that_breaks_stops_the_run_and_its_walk_is_not_stored() {
    for (script, cause) in [
        ("echo 1 2; echo out of luck >&2; exit 3", "out of luck"),
        ("cat", "printed no path"),
        ("echo hello", "printed no path that can be read"),
    ] {
        let lab = lab_with(&format!("[ -e mended ] && echo $2 && exit\n{script}"), "", "");
        lab.run("run mine.toml --allow-commands").exits(2).says(cause);
        lab.write("mended", "");
        lab.run("run mine.toml --allow-commands").exits(0);
        assert_eq!(rate_row(&lab)["squares_visited"], "5");
    }
    let lab = Lab::new();
    lab.write(
        "absent.toml",
        "kind = 'walks'\nboards = 5\nheuristics = [{ name = 'a', command = ['./absent'] }]",
    );
    lab.run("run absent.toml --allow-commands").exits(2).says("cannot start");
}

#[test]
fn work_is_keyed_by_the_files_and_a_folder_runs_only_with_those() {
    let lab = lab_with(ROUND, ", inputs = 'data'", "");
    lab.write("data", "one");
    lab.run("run mine.toml --allow-commands").exits(0);
    lab.write("data", "another");
    lab.run("status results/mine").exits(3).prints("data has been edited");
    lab.run("verify results/mine --allow-commands")
        .exits(2)
        .says("data, which a command needs, has changed");
    lab.run("run mine.toml --allow-commands").exits(0).says("already in the journal");
    assert_eq!(calls(&lab).len(), 10);

    fs::create_dir(lab.path("moved")).unwrap();
    for name in ["mine.sh", "data"] {
        fs::rename(lab.path(name), lab.path("moved").join(name)).unwrap();
    }
    lab.run("run results/mine --allow-commands").exits(2).says("is missing");
    lab.run("run results/mine --allow-commands --commands-in moved --fresh").exits(0);
    lab.run("verify results/mine --allow-commands --all").exits(0);
    assert_eq!(lab.read("moved/calls").lines().count(), 10);

    let lab = lab_with("echo $2; echo >> mine.sh", "", "");
    lab.run("run mine.toml --allow-commands").exits(2).says("has changed");
}

#[test]
fn verify_passes_over_walks_that_timed_out_and_no_others() {
    let script = "[ $2 = 1 ] && [ ! -e quick ] && sleep 600\n[ -e other ] && echo $2 $(($2 % 5 + 1)) || echo $2";
    let lab = lab_with(script, ", time_limit = '1s'", "");
    lab.run("run mine.toml --allow-commands").exits(0).prints("1 walk timed out");
    assert_eq!(rate_row(&lab)["timed_out"], "1");
    lab.write("quick", "");
    lab.run("verify results/mine --all --allow-commands").exits(0);
    lab.write("other", "");
    lab.run("verify results/mine --all --allow-commands").exits(1).says("came out differently");
    fs::remove_dir_all(lab.path("results/mine/journal")).unwrap();
    lab.run("verify results/mine --all --allow-commands").exits(3).says("depend on the clock");
}

fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(60), "it never happened that {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn no_child_or_grandchild_is_left_behind() {
    let is_alive = |pid: &str| {
        fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
    };
    let script =
        "trap '' INT TERM HUP\nsleep 600 &\nsleep 0.1\necho $$ $! > new; mv new pids\nwait";
    for (signal, time_limit) in [("0", "1s"), ("INT", "9m"), ("KILL", "9m")] {
        let lab = lab_with(script, &format!(", time_limit = '{time_limit}'"), "starts = 'corner'");
        let mut command = lab.command(&["run", "mine.toml", "--allow-commands"]);
        command.env("TMPDIR", lab.path("")).stdout(Stdio::null()).stderr(Stdio::null());
        let mut run = command.spawn().unwrap();
        wait_until("the program starts", || lab.path("pids").exists());
        let kill = format!("kill -s {signal} {}", run.id());
        std::process::Command::new("sh").args(["-c", &kill]).status().unwrap();
        assert_eq!(run.wait().unwrap().success(), signal == "0");
        let pids = lab.read("pids");
        wait_until("its processes end", || !pids.split_whitespace().any(is_alive));
    }
}

#[test]
fn bad_keys_are_refused() {
    let lab = Lab::new();
    for (kind, keys, cause) in [
        ("walks", "command = []", "list of words is empty"),
        ("walks", "command = 'python3 mine.py {graph}'", "no shell splits it"),
        ("walks", "command = ['a', '{grahp}']", "unknown placeholder"),
        ("walks", "command = ['a'], inputs = 'absent'", "is not a file"),
        ("walks", "command = ['a'], time_limit = '0s'", "cannot be 0"),
        ("walks", "command = ['a'], rescue = 'euler'", "unknown key"),
        ("exact", "command = ['a']", "needs a rule"),
    ] {
        lab.refuses(
            &format!("kind = '{kind}'\nboards = 5\nheuristics = [{{ name = 'a', {keys} }}]"),
            cause,
        );
    }
}
