//! The library's sweeps against the program.

use knightlab::{Board, Goal, Heuristic, Rescue, RescueMethod, Square, Sweep};

use crate::lab::{Lab, Row};

const RESCUES: [Option<RescueMethod>; 4] =
    [None, Some(RescueMethod::Backtrack), Some(RescueMethod::Euler), Some(RescueMethod::Restart)];

/// The budget of a rescue is small enough for some rescues to fail.
const BUDGET: u64 = 60;
const SEED: u64 = 5;
const TRIALS: u64 = 9;

/// A sweep of Warnsdorff's rule, with a rescue by this `method`.
fn sweep(board: Board, goal: Goal, method: Option<RescueMethod>) -> Sweep {
    let mut heuristic: Heuristic = "warnsdorff".parse().unwrap();
    if let Some(method) = method {
        heuristic = heuristic.with_rescue(Rescue::new(method, BUDGET)).unwrap();
    }
    Sweep::new(board, heuristic).goal(goal).seed(SEED).trials(TRIALS)
}

/// The rows of `starts.csv` of an experiment that makes the walks of [`sweep`] on four boards.
fn experiment_rows(goal: Goal, method: Option<RescueMethod>) -> Vec<Row> {
    let rescue = match method {
        Some(method) => format!(", rescue = '{method}', budget = {BUDGET}"),
        None => String::new(),
    };
    let experiment = format!(
        "kind = 'walks'\nboards = [6, '3x10', 7, '5x4:cylinder']\nseed = {SEED}\ntrials = {TRIALS}\n\
         goal = '{goal}'\nheuristics = [{{ rule = 'warnsdorff'{rescue} }}]"
    );
    let lab = Lab::new();
    lab.write("w.toml", experiment);
    lab.run("run w.toml --no-figures").exits(0);
    lab.rows("results/w/starts.csv")
}

fn assert_sweep_gives_row(row: &Row, goal: Goal, method: Option<RescueMethod>) {
    let start = Square::new(row["x"].parse().unwrap(), row["y"].parse().unwrap());
    let sweep = sweep(row["board"].parse().unwrap(), goal, method);
    let tally = &sweep.run(&[start]).unwrap()[0];
    let counts = [tally.walks, tally.tours, tally.closed, tally.squares_visited];
    let cells = ["walks", "tours", "closed", "squares_visited"].map(|column| row[column].as_str());
    assert_eq!(counts.map(|count| count.to_string()), cells, "{goal} {row:?}");

    let lengths = (0..TRIALS).map(|trial| sweep.walk(start, trial).unwrap().len() as u64);
    assert_eq!(lengths.sum::<u64>(), tally.squares_visited, "{goal} {row:?}");
}

#[test]
fn a_sweep_has_the_tallies_of_an_experiment() {
    for goal in [Goal::Open, Goal::Closed] {
        for method in RESCUES {
            let rows = experiment_rows(goal, method);
            // There is a row for each square of the four boards.
            assert_eq!(rows.len(), 36 + 30 + 49 + 20);
            for row in &rows {
                assert_sweep_gives_row(row, goal, method);
            }
        }
    }
}

#[test]
fn a_sweep_replays_the_walk_that_the_program_does() {
    for method in RESCUES {
        let rescue = match method {
            Some(method) => format!("--rescue {method} --budget {BUDGET}"),
            None => String::new(),
        };
        let options =
            format!("--heuristic warnsdorff --closed --seed {SEED} --trial 3 --format moves");
        let shown = Lab::new().run(&format!("tour 8 {options} {rescue}")).stdout;
        let shown: Vec<Square> = shown.lines().map(|line| line.parse().unwrap()).collect();
        let sweep = sweep("8".parse().unwrap(), Goal::Closed, method);
        assert_eq!(sweep.walk(Square::CORNER, 3), Ok(shown));
        let off_the_board = sweep.walk(Square::new(9, 1), 3).unwrap_err().to_string();
        assert!(off_the_board.contains("off the 8x8 board"), "{off_the_board}");
    }
}
