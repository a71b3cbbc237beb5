//! The library finds, checks and counts tours as the program does, and can be followed and cancelled.

use std::time::Duration;

use knightlab::{
    ErrorKind, Goal, Graph, MakePath, Progress, Result, Run, SearchOutcome, Square, Stop, Strategy,
    Sweep, Table, Tour, TourSearch, count_tours, register_heuristic,
};

use crate::lab::Lab;

fn graph(spelling: &str) -> Graph {
    Graph::open(spelling).unwrap()
}

#[track_caller]
fn found(search: &TourSearch) -> Tour {
    match search.run().unwrap() {
        SearchOutcome::Found(tour) => tour,
        SearchOutcome::Impossible(reason) => panic!("{reason}"),
    }
}

#[test]
fn a_search_gives_the_tour_that_the_program_prints() {
    let tour =
        found(&TourSearch::new(&graph("8")).goal(Goal::Closed).start(Square::new(4, 4)).seed(5));
    let printed = Lab::new().run("tour 8 --closed --start d4 --seed 5 --format csv").exits(0);
    let rows = crate::lab::rows(&printed.stdout);
    let squares: Vec<String> =
        rows.iter().map(|row| format!("{},{}", row["x"], row["y"])).collect();
    assert_eq!(tour.squares().map(|square| square.to_string()).collect::<Vec<_>>(), squares);
    let turns = tour.turns().unwrap();
    let crossings = tour.crossings().unwrap();
    printed.says(&tour.to_string()).says(&format!("{turns} turns and {crossings} crossings"));
    assert!(tour.is_closed());
}

#[test]
fn no_tour_is_an_answer_and_not_an_error() {
    let outcome = TourSearch::new(&graph("5")).goal(Goal::Closed).run().unwrap();
    let SearchOutcome::Impossible(reason) = outcome else { panic!("{outcome:?}") };
    Lab::new().run("tour 5 --closed").exits(1).says(&format!("no closed tour: {reason}."));
}

#[test]
fn the_checker_names_each_fault_and_takes_any_squares() {
    let board = graph("5");
    let tour = found(&TourSearch::new(&board).between(Square::CORNER, Square::new(3, 3)));
    let squares: Vec<Square> = tour.squares().collect();
    assert_eq!(squares[24], Square::new(3, 3));
    assert_eq!(Tour::check(&board, &squares), Ok(tour));
    for (path, fault) in [
        (&[][..], "it stops after 0 of 25 squares"),
        (&squares[..24], "never visits 3,3"),
        (&[squares[0], squares[1], squares[0]], "move 2 returns to 1,1"),
        (&[Square::CORNER, Square::new(0, u32::MAX)], "is off the board"),
    ] {
        let error = Tour::check(&board, path).unwrap_err();
        assert!(error.cause().contains(fault), "{error}");
    }
}

#[test]
fn a_graph_of_a_callers_own_is_searched_and_counted() {
    // The complete graph on five vertices has 4!/2 cycles and 5!/2 paths through every vertex.
    let edges = (0..5).flat_map(|from| (0..from).map(move |to| (from, to)));
    let complete = Graph::from_edges("complete", 5, edges).unwrap();
    let count = |goal| count_tours(&complete, goal, &Stop::default()).unwrap().undirected;
    assert_eq!([count(Goal::Closed), count(Goal::Open)], [12u8.into(), 60u8.into()]);
    let tour = found(&TourSearch::new(&complete).goal(Goal::Closed));
    assert_eq!((tour.squares().count(), tour.turns()), (5, None));
}

#[test]
fn a_caller_can_tell_errors_apart() {
    let lab = Lab::new();
    let missing = lab.path("missing.g6");
    let error = Graph::open(missing.to_str().unwrap()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Io(std::io::ErrorKind::NotFound));
    assert_eq!(error.path(), Some(&*missing));

    assert_eq!(Graph::open("8x").unwrap_err().kind(), ErrorKind::Input);
    let outside = TourSearch::new(&graph("8")).start(Square::new(9, 1)).run();
    assert_eq!(outside.unwrap_err().kind(), ErrorKind::Input);
    assert_eq!(Graph::open("100000").unwrap_err().kind(), ErrorKind::Limit);
    let hopeless = count_tours(&graph("30"), Goal::Closed, &Stop::default());
    assert_eq!(hopeless.unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn every_long_call_can_be_cancelled() {
    let stop = Stop::after(Duration::ZERO);
    let zebra = graph("40").with_piece(&"zebra".parse().unwrap()).unwrap();
    let sweep = Sweep::on_graph(&zebra, "warnsdorff".parse().unwrap()).trials(1 << 40).stop(&stop);
    let errors = [
        sweep.run(&[Square::CORNER]).unwrap_err(),
        TourSearch::new(&zebra).goal(Goal::Closed).stop(&stop).run().unwrap_err(),
        count_tours(&graph("6x20"), Goal::Closed, &stop).unwrap_err(),
    ];
    assert_eq!(errors.map(|error| error.kind()), [ErrorKind::Stopped; 3]);
}

#[test]
fn a_cancelled_run_keeps_its_work_and_the_same_call_carries_on() {
    let lab = Lab::new();
    lab.write("mine.toml", "kind = 'walks'\nboards = '5..40'\nstarts = 'corner'\ntrials = 200");
    let run = Run::new(lab.path("mine.toml")).out(lab.path("own")).threads(1);

    let stop = Stop::default();
    let cancel_halfway = |progress: Progress<'_>| {
        if progress.done >= 0.5 {
            stop.request();
        }
    };
    assert_eq!(run.finish_with(&stop, cancel_halfway).unwrap_err().kind(), ErrorKind::Stopped);
    let refusal = Table::open(lab.path("own/mine"), "rates").err().unwrap();
    assert_eq!(refusal.kind(), ErrorKind::OutOfDate);

    let shares_heard = |run: &Run| {
        let mut shares = Vec::new();
        let listen = |progress: Progress<'_>| {
            assert_eq!((progress.experiment, progress.round), ("mine", None));
            shares.push(progress.done);
        };
        run.finish_with(&Stop::default(), listen).unwrap();
        assert!(shares.is_sorted() && shares[0] == 0.0 && shares[shares.len() - 1] > 0.999);
        shares.len()
    };
    let resumed = shares_heard(&run);
    let whole = shares_heard(&run.out(lab.path("whole")));
    assert!(resumed < whole, "{resumed} steps after resuming, and {whole} from the start");
    assert_eq!(lab.read("own/mine/rates.csv"), lab.read("whole/mine/rates.csv"));

    let mut table = Table::open(lab.path("own/mine"), "rates").unwrap();
    let first_board = move || table.next_row().unwrap().unwrap().text("board").unwrap().to_owned();
    assert_eq!(std::thread::spawn(first_board).join().unwrap(), "5x5");
}

/// Finds one closed tour for each graph, and follows it from wherever it starts.
struct FollowOneTour;

impl Strategy for FollowOneTour {
    fn prepare(&self, graph: &Graph, _: Goal, stop: &Stop) -> Result<MakePath<'_>> {
        let cycle: Vec<Square> = match TourSearch::new(graph).goal(Goal::Closed).stop(stop).run()? {
            SearchOutcome::Found(tour) => tour.squares().collect(),
            SearchOutcome::Impossible(_) => Vec::new(),
        };
        Ok(Box::new(move |attempt| {
            let start = attempt.start();
            Ok(match cycle.iter().position(|&square| square == start) {
                Some(index) => [&cycle[index..], &cycle[..index]].concat(),
                None => vec![start],
            })
        }))
    }

    fn is_random(&self) -> bool {
        false
    }
}

#[test]
fn a_registered_strategy_is_a_heuristic_of_experiment_files() {
    let version = 3;
    register_heuristic("follower", version, FollowOneTour).unwrap();
    let lab = Lab::new();
    let keys = "boards = [5, 6]\nheuristics = 'follower'";
    lab.write(
        "mine.toml",
        format!("kind = 'walks'\n{keys}\ntrials = 9\nper_walk = true\nfailures = 5"),
    );
    Run::new(lab.path("mine.toml")).out(lab.path("own")).finish().unwrap();
    let cells = |row: &crate::lab::Row| {
        ["board", "rule", "walks", "closed", "squares_visited"].map(|column| row[column].clone())
    };
    let rows: Vec<_> = lab.rows("own/mine/rates.csv").iter().map(cells).collect();
    assert_eq!(
        rows,
        [["5x5", "follower@3", "25", "0", "25"], ["6x6", "follower@3", "36", "36", "1296"]]
    );

    for kind in ["exact", "rare"] {
        lab.write("bad.toml", format!("kind = '{kind}'\n{keys}"));
        let error = Run::new(lab.path("bad.toml")).out(lab.path("own")).finish().unwrap_err();
        assert!(error.cause().ends_with("needs a rule, and `follower@3` is not one"), "{error}");
    }
}
