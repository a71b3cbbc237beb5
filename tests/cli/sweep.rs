//! The library's sweeps against the program.

use knightlab::{Board, Goal, Heuristic, Rescue, RescueMethod, Square, Sweep};

use crate::lab::Lab;

const RESCUES: [Option<RescueMethod>; 4] =
    [None, Some(RescueMethod::Backtrack), Some(RescueMethod::Euler), Some(RescueMethod::Restart)];

/// Its budget is small enough for some rescues to fail.
fn sweep(board: Board, goal: Goal, method: Option<RescueMethod>) -> Sweep {
    let mut heuristic: Heuristic = "warnsdorff".parse().unwrap();
    if let Some(method) = method {
        heuristic = heuristic.with_rescue(Rescue::new(method, 60)).unwrap();
    }
    Sweep::new(board, heuristic).goal(goal).seed(5).trials(9)
}

#[test]
fn a_sweep_has_the_tallies_of_an_experiment() {
    for (goal, method) in
        [Goal::Open, Goal::Closed].into_iter().flat_map(|g| RESCUES.map(|m| (g, m)))
    {
        let rescue = method.map_or(String::new(), |it| format!(", rescue = '{it}', budget = 60"));
        let lab = Lab::new();
        let keys = "kind = 'walks'\nboards = [6, '3x10', 7, '5x4:cylinder']\nseed = 5\ntrials = 9";
        let heuristics = format!("heuristics = [{{ rule = 'warnsdorff'{rescue} }}]");
        lab.write("w.toml", format!("{keys}\ngoal = '{goal}'\n{heuristics}"));
        lab.run("run w.toml --no-figures").exits(0);
        let rows = lab.rows("results/w/starts.csv");
        assert_eq!(rows.len(), 36 + 30 + 49 + 20);
        for row in rows {
            let start = Square::new(row["x"].parse().unwrap(), row["y"].parse().unwrap());
            let sweep = sweep(row["board"].parse().unwrap(), goal, method);
            let tally = &sweep.run(&[start]).unwrap()[0];
            let ours = [tally.walks, tally.tours, tally.closed, tally.squares_visited];
            let theirs = ["walks", "tours", "closed", "squares_visited"].map(|it| &*row[it]);
            assert_eq!(ours.map(|count| count.to_string()), theirs, "{goal} {row:?}");
            let lengths = (0..9).map(|trial| sweep.walk(start, trial).unwrap().len() as u64);
            assert_eq!(lengths.sum::<u64>(), tally.squares_visited, "{goal} {row:?}");
        }
    }
}

#[test]
fn a_sweep_replays_the_walk_that_the_program_does() {
    for method in RESCUES {
        let rescue = method.map_or(String::new(), |it| format!("--rescue {it} --budget 60"));
        let options = "--heuristic warnsdorff --closed --seed 5 --trial 3 --format moves";
        let shown = Lab::new().run(&format!("tour 8 {options} {rescue}")).stdout;
        let shown: Vec<Square> = shown.lines().map(|line| line.parse().unwrap()).collect();
        let sweep = sweep("8".parse().unwrap(), Goal::Closed, method);
        assert_eq!(sweep.walk(Square::CORNER, 3), Ok(shown));
        assert!(sweep.walk(Square::new(9, 1), 3).is_err());
    }
}
