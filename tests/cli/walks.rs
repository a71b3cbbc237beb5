//! The `walks` kind, as a user runs it.

use crate::lab::{Lab, Outcome, Row, number};

/// Runs a `walks` experiment with these keys, into `results/w`.
fn walk(keys: &str) -> Lab {
    let lab = Lab::new();
    lab.write("w.toml", format!("kind = 'walks'\n{keys}"));
    lab.run("run w.toml --no-figures").exits(0);
    lab
}

/// Some cells of a row. Both the `columns` and the cells are separated by spaces.
fn cells(row: &Row, columns: &str) -> String {
    columns.split(' ').map(|column| row[column].as_str()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_deterministic_rule_is_walked_once_and_needs_no_interval() {
    let lab = walk("boards = '7x3'\ntrials = 50\nheuristics = 'degree+order:67812345'");
    let row = &lab.rows("results/w/rates.csv")[0];
    assert_eq!(cells(row, "walks tours viable_walks interval_method"), "21 4 11 none");
    assert_eq!(cells(row, "rate_low rate_high"), cells(row, "rate rate"));
    assert_eq!(lab.rows("results/w/starts.csv").len(), 21);
}

#[test]
fn the_interval_fits_how_the_starts_were_chosen() {
    for (starts, method) in [
        ("'corner'", "wilson"),
        ("['a1', 'centre']", "stratified"),
        ("['a1', 'b1']", "wilson"),
        ("'all'", "stratified"),
        ("{ sample = 5 }", "clustered"),
    ] {
        let lab = walk(&format!("boards = 7\ntrials = 200\nstarts = {starts}"));
        let row = &lab.rows("results/w/rates.csv")[0];
        assert_eq!(row["interval_method"], method);
        assert!(number(row, "rate_low") < number(row, "rate"));
        assert!(number(row, "viable_rate") < number(row, "viable_rate_high"));
    }
}

#[test]
fn a_rare_rate_from_sampled_starts_has_a_narrow_interval_and_is_printed_with_its_counts() {
    let lab = walk("boards = 6\nstarts = { sample = 20 }\ntrials = 1e5\nheuristics = 'random'");
    let row = &lab.rows("results/w/rates.csv")[0];
    let rate = number(row, "rate");
    let low = number(row, "rate_low");
    let high = number(row, "rate_high");
    assert!(rate / 2.0 < low && high < 2.0 * rate && rate < 1e-4, "{low} to {high}");
    let counts = format!("{} of 2,000,000: {rate:.1e} (95% interval ", row["tours"]);
    lab.run("run w.toml --no-figures").exits(0).prints(&counts).prints("e-5 to ");
}

#[test]
fn a_sample_without_a_tour_is_told_to_take_more_starts() {
    let lab = walk("boards = 12\nstarts = { sample = 20 }\ntrials = 50\nheuristics = 'random'");
    let shown = "0 of 1,000: 0% (95% interval 0% to 16.2%)";
    lab.run("run w.toml --no-figures").exits(0).prints(shown).prints("only more starts");
    let all = lab.run("run w.toml --no-figures --set starts=all").exits(0);
    let all = all.prints("0 of 7,200: 0% (95% interval 0% to 5.4e-4)");
    assert!(!all.stdout.contains("more starts"));
}

#[test]
fn a_board_without_a_tour_has_a_rate_but_no_viable_rate() {
    let rows = walk("boards = [1, 4]").rows("results/w/rates.csv");
    assert_eq!(cells(&rows[0], "board tours closed rate viable_rate"), "1x1 1 0 1 1");
    assert_eq!(cells(&rows[1], "board rate viable_walks viable_rate"), "4x4 0 0 ");
    assert_eq!(cells(&rows[1], "rate_low rate_high interval_method"), "0 0 none");
}

#[test]
fn the_histograms_of_a_closed_goal_take_in_closed_tours_alone() {
    const WALKS: &str = "kind = 'walks'\nboards = 6\nper_walk = true\ntrials = 3\n";
    const RELABELLED: &str = "[[figure]]\nname = 'turns-6x6'\ny_label = 'Closed tours'\n";
    // The goal changes no walk.
    let lab = Lab::new();
    lab.write("closed.toml", format!("{WALKS}goal = 'closed'"));
    lab.write("chosen.toml", format!("{WALKS}{RELABELLED}where = 'closed'"));
    lab.write("open.toml", format!("{WALKS}{RELABELLED}"));
    lab.run("run closed.toml chosen.toml open.toml").exits(0);
    let figure = |name: &str| lab.read(&format!("results/{name}/turns-6x6.svg"));
    assert!(figure("closed") == figure("chosen"));
    assert!(figure("closed") != figure("open"));
}

/// An empty name leaves the choice of a kernel to the program.
const BEST_KERNEL: &str = "";

/// Runs `w.toml` afresh with these options and this kernel, and compares the tables with `results/w`.
fn assert_same_tables(lab: &Lab, options: &str, kernel: &str) {
    let line = format!("run w.toml --no-figures --fresh --name other {options}");
    let mut command = lab.command(&line.split_whitespace().collect::<Vec<_>>());
    Outcome::of(command.env("KNIGHTLAB_KERNEL", kernel)).exits(0);

    let mut compared = 0;
    for entry in std::fs::read_dir(lab.path("results/w")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if name.ends_with(".csv") {
            let first = lab.read(&format!("results/w/{name}"));
            let other = lab.read(&format!("results/other/{name}"));
            assert!(first == other, "{name} with {options} {kernel}");
            compared += 1;
        }
    }
    assert!(compared >= 2, "the rates and the starts are always there");
}

#[test]
fn the_tables_depend_on_neither_threads_nor_kernel_nor_memory() {
    let lab =
        walk("boards = ['5..12', '3x20', 40]\ntrials = 3\nheuristics = ['warnsdorff', 'roth']");
    assert_same_tables(&lab, "--threads 1", "portable");
    assert_same_tables(&lab, "--threads 9 --memory 250K", BEST_KERNEL);
}

#[test]
fn boards_walked_together_give_the_tables_of_boards_walked_alone() {
    let heuristics = "['warnsdorff', 'degree+order:12345678', 'squirrel-cull', 'pohl']";
    let lab = walk(&format!(
        "boards = ['5..30', '3x20', '6x6:torus']\nstarts = 'corner'\ntrials = 2\nheuristics = {heuristics}"
    ));
    assert_same_tables(&lab, "", "plain");
    assert_same_tables(&lab, "--threads 9 --memory 100K", BEST_KERNEL);
    // Boards that are partly done go on alone, and new ones together.
    let more = "--set trials=5 --set boards=5..40";
    lab.run(&format!("run w.toml --no-figures {more}")).exits(0).says("already");
    assert_same_tables(&lab, more, "plain");
}

#[test]
fn every_kernel_maps_the_same_failures() {
    for goal in ["open", "closed"] {
        let lab = walk(&format!(
            "boards = [6, '13x9']\nfailures = [6, '13x9']\ntrials = 9\ngoal = '{goal}'\n\
             heuristics = ['warnsdorff', 'random', 'degree+order:12345678', 'squirrel-cull']"
        ));
        assert_same_tables(&lab, "", "plain");
        assert_same_tables(&lab, "", "portable");
    }
}

#[test]
fn a_walk_does_not_depend_on_what_else_the_experiment_holds() {
    let alone = walk("boards = 30\ntrials = 40\nstarts = '3,4'");
    let heuristics = "['pohl', { name = 'mine', rule = 'degree' }]";
    let among = walk(&format!(
        "boards = [9, 30]\ntrials = 40\nstarts = ['a1', 'c4']\nheuristics = {heuristics}"
    ));
    let columns = "board x y tours squares_visited failure_trial";
    let last = |lab: &Lab| cells(lab.rows("results/w/starts.csv").last().unwrap(), columns);
    assert_eq!(last(&alone), last(&among));
}

#[test]
fn the_closed_goal_changes_what_rates_and_viability_count() {
    let rows = walk("boards = [7, 8]\ntrials = 20\ngoal = 'closed'").rows("results/w/rates.csv");
    assert_eq!(cells(&rows[0], "rate viable_walks"), "0 0");
    let walks = 64.0 * 20.0;
    assert!((number(&rows[1], "rate") - number(&rows[1], "closed") / walks).abs() < 1e-9);
}

#[test]
fn squirrel_cull_gets_rows_only_from_the_corners_of_square_boards() {
    let lab = Lab::new();
    lab.write("w.toml", "kind = 'walks'\nboards = [8, '8x6']\nheuristics = 'squirrel-cull'");
    lab.run("run w.toml --no-figures").exits(0).says("corners of a square board");
    let rows = lab.rows("results/w/rates.csv");
    assert_eq!(rows.len(), 1);
    assert_eq!(cells(&rows[0], "board walks tours"), "8x8 4 4");
}

#[test]
fn only_an_experiment_with_a_box_has_a_third_coordinate() {
    let lab = walk("boards = [5, '4x3x2']");
    assert_eq!(lab.rows("results/w/rates.csv")[1]["depth"], "2");
    assert_eq!(cells(lab.rows("results/w/starts.csv").last().unwrap(), "x y z"), "4 3 2");
    assert!(!walk("boards = 5").rows("results/w/starts.csv")[0].contains_key("z"));
}

#[test]
fn a_rescue_keeps_no_tour_apart_from_a_spent_budget() {
    let rescue = |budget| {
        let heuristic = format!(
            "{{ rule = 'degree+order:67812345', rescue = 'backtrack', budget = {budget} }}"
        );
        walk(&format!("boards = '7x3'\nheuristics = [{heuristic}]"))
    };
    let patient = rescue(100_000);
    let hasty = rescue(5);
    let columns = "tours no_tour budget_spent";
    assert_eq!(cells(&patient.rows("results/w/rates.csv")[0], columns), "10 11 0");
    let hasty = &hasty.rows("results/w/rates.csv")[0];
    assert!(number(hasty, "budget_spent") > 0.0);
    let curve = patient.rows("results/w/effort.csv");
    assert_eq!(cells(&curve[0], "budget successes"), "0 4");
    assert_eq!(cells(&curve[3], "budget successes"), format!("5 {}", hasty["tours"]));
}

#[test]
fn the_maps_of_failures_add_up_to_the_rates() {
    let lab = walk("boards = 20\ntrials = 9\nfailures = 20");
    let rates = &lab.rows("results/w/rates.csv")[0];
    let sum = |table: &str, column| -> f64 {
        lab.rows(&format!("results/w/{table}.csv")).iter().map(|row| number(row, column)).sum()
    };
    let failed = number(rates, "walks") - number(rates, "tours");
    assert!(failed > 0.0);
    assert_eq!([sum("coverage", "walks"), sum("dead_ends", "died")], [failed; 2]);
    let squares = 20.0 * 20.0;
    let unvisited = squares * number(rates, "walks") - number(rates, "squares_visited");
    assert_eq!(sum("dead_ends", "stranded"), unvisited);
}

#[test]
fn a_mistake_is_refused_with_its_place_before_anything_is_written() {
    for (keys, message) in [
        ("boards = 8\nheuristics = ['Warnsdorf']", "w.toml:3:15: unknown heuristic"),
        ("boards = 8\ntrails = 3", "did you mean `trials`?"),
        ("boards = 8\ntrials = 0", "trials cannot be 0"),
        ("boards = [8, 5]\nstarts = 'h8'", "off the 5x5 board"),
        ("boards = 8\nstarts = '0,0'", "counted from 1"),
        ("boards = 8\nstarts = [3, 3]", "in quotes"),
        ("boards\u{a0}= 8", "non-breaking space"),
        ("boards = 8\nstarts = 'conrer'", "did you mean `corner`?"),
        ("boards = 8\nheuristics = ['pohl', 'Pohl']", "two heuristics are named"),
        ("boards = 8\nheuristics = [{ rule = 'pohl', budget = 5 }]", "has none"),
        ("boards = 8\nheuristics = [{ rule = 'squirrel-cull', rescue = 'restart' }]", "same walk"),
        ("boards = '8x6'\nheuristics = 'squirrel-cull'", "no heuristic has a start"),
        ("boards = '5..30000'", "the limit"),
    ] {
        let lab = Lab::new();
        lab.write("w.toml", format!("kind = 'walks'\n{keys}"));
        lab.run("run w.toml").exits(2).says(message).says("w.toml:").says("fix:");
        assert!(!lab.path("results").exists());
    }
}
