//! `knightlab tour`, `knightlab check` and the `tours` kind.

use std::process::Stdio;

use crate::lab::{Lab, rows};

#[test]
fn a_tour_in_any_format_passes_the_check() {
    let lab = Lab::new();
    for (board, options, verdict) in [
        ("8", "--start d4 --closed", "A closed tour of 8x8 from 4,4"),
        ("33x5", "--start centre", "An open tour of 33x5 from 17,3"),
        ("8x4", "", "An open tour of 8x4 from 1,1"),
        ("10", "--symmetry quarter-turn", "with quarter-turn symmetry"),
        ("3x10", "--symmetry mirror", "with mirror symmetry"),
        ("4x3x2", "--closed", "A closed tour of 4x3x2 from 1,1,1"),
    ] {
        for format in ["grid", "csv", "moves"] {
            let tour = lab.run(&format!("tour {board} {options} --format {format}"));
            lab.write("tour.txt", tour.exits(0).says(verdict).stdout);
            lab.run("check tour.txt").exits(0).prints(verdict).prints("Warnsdorff's rule");
        }
    }
}

#[test]
fn when_there_is_no_tour_the_reason_is_given() {
    let lab = Lab::new();
    for (request, reason) in [
        ("5 --start 2,1", "5x5 has no tour from 2,1: every move changes colour"),
        ("31621 --closed", "needs an even number of squares"),
        ("8x4 --start 1,2", "across a side of 4"),
        ("8x3 --start 3,2", "a complete search finds none"),
        ("8 --symmetry quarter-turn", "the side must be 6, 10, 14"),
        ("8 --symmetry mirror", "one side must be odd"),
        ("5x6 --symmetry half-turn", "a complete search finds none"),
    ] {
        assert_eq!(lab.run(&format!("tour {request}")).exits(1).says(reason).stdout, "");
    }
}

#[test]
fn a_stuck_walk_is_shown_and_is_not_taken_for_a_proof() {
    let lab = Lab::new();
    let mut successful_walks = 0;
    let mut starts_with_tours = 0;
    for start in (1..=7).flat_map(|x| (1..=3).map(move |y| format!("{x},{y}"))) {
        let walk = lab.run(&format!("tour 7x3 --start {start} --heuristic degree+order:67812345"));
        assert_eq!(walk.stdout.lines().count(), 3);
        successful_walks += u32::from(walk.status == Some(0));
        starts_with_tours += u32::from(!walk.stderr.contains("has no tour"));
    }
    assert_eq!(successful_walks, 4);
    assert_eq!(starts_with_tours, 10);
}

#[test]
fn a_rescue_finishes_a_walk_or_spends_its_budget() {
    let lab = Lab::new();
    let walk = "tour 7 --heuristic warnsdorff --trial 0";
    lab.run(&format!("{walk} --figure walk.svg")).exits(1).says("Yet 7x7 does have a tour");
    assert!(lab.read("walk.svg").contains("16 stranded"));
    lab.run(&format!("{walk} --rescue backtrack")).exits(0).says("of rescue");
    lab.run(&format!("{walk} --rescue backtrack --budget 1")).exits(3).says("Gave up");
}

#[test]
fn eulers_method_completes_a_failed_walk_and_closes_an_open_tour() {
    let lab = Lab::new();
    lab.write("stuck.txt", lab.run("tour 8 --start c4 --heuristic random").exits(1).stdout);
    lab.run("check stuck.txt").exits(2).says("If they are holes");
    lab.run("check stuck.txt --board 8").exits(1).prints("it stops after");
    let open = lab.run("tour 8 --complete stuck.txt").exits(0).says("found by Euler's method");
    lab.write("open.txt", open.stdout);
    lab.run("tour 8 --complete open.txt --closed").exits(0).says("A closed tour of 8x8 from 3,4");
    lab.write("wrong.txt", "a1 b3 b4");
    lab.run("tour 8 --complete wrong.txt").exits(2).says("wrong.txt: the path cannot be completed");
}

#[test]
fn check_names_the_board_or_the_first_fault() {
    let lab = Lab::new();
    for (text, status, verdict) in [
        ("[[0,3,6,9],[11,8,1,4],[2,5,10,7]]", 0, "An open tour of 4x3 from 1,3 to 1,2"),
        ("[[0,3,6,9],[11,8,1,4],[2,5,10,3]]", 1, "the number 3 is on both"),
        ("a1 b3 e3", 1, "move 2, from 2,3 to 5,3, is not a knight's move"),
    ] {
        lab.write("a tour é.txt", text);
        lab.run_args(&["check", "a tour é.txt"]).exits(status).prints(verdict);
    }
    lab.write("torus.txt", lab.run("tour 5x5:torus --closed").stdout);
    lab.run("check torus.txt").exits(1).prints("check it with --board 5x5:");
    lab.run("check torus.txt --board 5x5:torus").exits(0).prints("A closed tour of 5x5:torus");
}

#[test]
fn each_grid_of_a_file_is_judged_and_one_that_is_no_tour_says_how_it_was_read() {
    let lab = Lab::new();
    let labelled = "3 | 1 4 7 2 | 3\n2 | 12 9 10 5 | 2\n1 | 3 6 11 8 | 1\n";
    lab.write("two.txt", format!("{}\nAnother:\n{labelled}", lab.run("tour 5").stdout));
    lab.run("check two.txt")
        .exits(1)
        .prints("path 1 (lines 1 to 5): An open tour of 5x5")
        .prints("path 2 (lines 8 to 10): Not a tour of 4x3: move 1, from 1,3 to 4,3")
        .prints("Read as a grid of move numbers for 4x3, top row first (lines 8 to 10); labels ignored: left, right.");
    lab.run("check two.txt --figure two.svg").exits(2).says("several paths");
    lab.write("totals.txt", "1 4 7 10 22\n12 9 2 5 28\n3 6 11 8 28\n");
    assert_eq!(lab.run("check totals.txt").exits(2).says("without totals").stdout, "");
}

#[test]
fn eulers_method_takes_a_path_of_indices() {
    let lab = Lab::new();
    lab.write("path.txt", "[0, 17, 34, 51]");
    lab.run("tour 8 --complete path.txt").exits(0).says("of 8x8 from 1,1");
    lab.write("path.txt", "[1, 18, 35, 52]");
    lab.run("tour 8 --complete path.txt").exits(2).says("not clearly the indices");
}

#[test]
fn the_degrees_of_the_chessboard_rise_from_2_to_8() {
    let quarter = [[2, 3, 4, 4], [3, 4, 6, 6], [4, 6, 8, 8], [4, 6, 8, 8]];
    let printed = Lab::new().run("tour 8 --degrees").exits(0).stdout;
    let degrees: Vec<u32> = printed.split_whitespace().map(|cell| cell.parse().unwrap()).collect();
    let from_edge = |line: usize| line.min(7 - line);
    let expected: Vec<u32> =
        (0..64).map(|index| quarter[from_edge(index / 8)][from_edge(index % 8)]).collect();
    assert_eq!(degrees, expected);
}

#[test]
fn bad_requests_name_their_fault() {
    let lab = Lab::new();
    for (request, message) in [
        ("tour 4000000000", "at most 1,000,000,000 squares"),
        ("tour 8 --start 0,0", "counted from 1"),
        ("tour 8 --start i1", "is off the 8x8 board"),
        ("tour 8 --symmetry half-trun", "did you mean `half-turn`?"),
        ("tour 8:torus --symmetry mirror", "flat rectangles only"),
        ("tour 8 --trial 3", "belong to a greedy walk"),
        ("tour 8 --figure tour.gif", ".svg, .pdf or .png"),
        ("tour 30000 --figure tour.svg", "a picture has at most"),
        ("check absent.txt", "cannot read absent.txt"),
    ] {
        lab.run(request).exits(2).says(message);
    }
}

#[test]
fn a_closed_pipe_leaves_the_status_as_it_is() {
    let lab = Lab::new();
    for (args, status) in
        [(&["tour", "300"][..], 0), (&["tour", "300", "--heuristic", "random"], 1)]
    {
        let mut command = lab.command(args);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        drop(child.stdout.take());
        assert_eq!(child.wait().unwrap().code(), Some(status));
    }
}

/// An experiment with a symmetric tour, a tour that does not exist, and a figure of the first.
const EXPERIMENT: &str = r#"kind = "tours"
boards = ["7x3", 6]
[[tour]]
name = "=first"
board = 6
symmetry = "half-turn"
[[tour]]
board = 5
start = "2,1"
[[figure]]
name = "plain"
type = "tour"
tour = "=first"
numbers = false
"#;

#[test]
fn an_experiment_stores_the_tours_that_the_command_finds() {
    let lab = Lab::new();
    lab.write("t.toml", EXPERIMENT);
    lab.run("run t.toml").exits(0);
    let existence = lab.rows("results/t/existence.csv");
    assert_eq!([&existence[0]["viable_starts"], &existence[0]["tour_starts"]], ["11", "10"]);
    assert_eq!([&existence[1]["quarter_turn"], &existence[1]["mirror"]], ["true", "false"]);
    assert_eq!(lab.rows("results/t/tours.csv")[1]["outcome"], "impossible");

    let squares = |table: &str| -> Vec<_> {
        rows(table).iter().map(|row| ["step", "x", "y"].map(|column| row[column].clone())).collect()
    };
    let printed = lab.run("tour 6 --symmetry half-turn --format csv").stdout;
    assert_eq!(squares(&lab.read("results/t/paths.csv")), squares(&printed));
    lab.run("check results/t/paths.csv").exits(0).prints("=first: A closed tour of 6x6");
    assert!(lab.read("results/t/plain.svg").contains("closing move"));
    lab.run("verify results/t").exits(0);
}

#[test]
fn a_faulty_experiment_is_refused_before_any_work() {
    let lab = Lab::new();
    for (old, new, message) in [
        ("tour = \"=first\"", "tour = \"=frist\"", "t.toml:13:8: unknown tour `=frist`"),
        ("board = 5\n", "board = 5\nname = \"=FIRST\"\n", "two tours are named"),
        ("board = 5\n", "board = 5\ntrial = 2\n", "`trial` means nothing without `heuristic`"),
        ("start = \"2,1\"", "path = \"a1 a2\"", "move 1, from 1,1 to 1,2, is not"),
        ("\"7x3\"", "\"1..99x1..99\"", "starts.csv would have 24,502,500 rows"),
        ("\"7x3\"", "9999", "9999x9999 has too many starts"),
    ] {
        lab.write("t.toml", EXPERIMENT.replace(old, new));
        lab.run("run t.toml").exits(2).says(message);
    }
    assert!(!lab.path("results").exists());
}

#[test]
fn a_replayed_walk_is_the_one_that_the_sweep_counted() {
    let lab = Lab::new();
    lab.write(
        "w.toml",
        "kind = 'walks'\nseed = 5\nboards = 7\nstarts = 'c3'\ntrials = 8\nheuristics = 'random'",
    );
    lab.run("run w.toml --no-figures").exits(0);
    let replay = "tour 7 --start c3 --heuristic random --seed 5 --format moves --trial";
    let squares = |trial| lab.run(&format!("{replay} {trial}")).stdout.lines().count();
    let visited: usize = (0..8).map(squares).sum();
    assert_eq!(lab.rows("results/w/rates.csv")[0]["squares_visited"], visited.to_string());
}

#[test]
fn the_shipped_experiment_bears_out_the_existence_theorems() {
    let lab = Lab::new();
    lab.run("run tours --no-figures").exits(0).prints("6 of 6 claims hold");
    let tours = lab.rows("results/tours/tours.csv");
    let rudrata = tours.iter().find(|row| row["name"] == "rudrata").unwrap();
    assert!(rudrata["summary"].ends_with("as it was given."), "{rudrata:?}");
}
