//! Strategies that are not rules: their tallies, their random numbers, their faults and their
//! names.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use crate::board::{Board, Goal, Graph, Square, Starts, graph};
use crate::walk::tests::heuristic;
use crate::walk::*;

/// Walks as a rule does, but does not tell the walker so.
struct Disguised {
    rule: Rule,
    times_prepared: Arc<AtomicUsize>,
}

impl Strategy for Disguised {
    fn prepare(&self, graph: &Graph, goal: Goal, stop: &Stop) -> Result<MakePath<'_>> {
        self.times_prepared.fetch_add(1, Ordering::Relaxed);
        self.rule.prepare(graph, goal, stop)
    }
}

/// Gives one path, whatever it is asked.
struct FixedPath(Vec<Square>);

impl Strategy for FixedPath {
    fn prepare(&self, _: &Graph, _: Goal, _: &Stop) -> Result<MakePath<'_>> {
        Ok(Box::new(|_| Ok(self.0.clone())))
    }
}

/// Stays on its start, and is defined only from the corner and from a square off the board.
struct FromTheCorner;

impl Strategy for FromTheCorner {
    fn prepare(&self, _: &Graph, _: Goal, _: &Stop) -> Result<MakePath<'_>> {
        Ok(Box::new(|attempt| Ok(vec![attempt.start()])))
    }

    fn is_random(&self) -> bool {
        false
    }

    fn domain(&self, _: &Graph) -> Option<Domain> {
        let starts = vec![Square::CORNER, Square::new(99, 99)];
        Some(Domain { starts, description: "the corner" })
    }
}

#[test]
fn a_strategy_is_kept_to_its_domain_and_is_walked_once_unless_it_is_random() {
    let board = graph("5");
    let limited = Heuristic::new("cornered", 1, FromTheCorner).unwrap();
    let covered = limited.covered_starts(&Starts::All, &board, Goal::Open, 1).unwrap();
    assert_eq!(covered.squares(&board, Goal::Open, 1), [Square::CORNER]);

    let sweep = Sweep::on_graph(&board, limited).trials(10);
    assert_eq!(sweep.run(&[Square::CORNER]).unwrap()[0].walks, 1);
    let error = sweep.run(&[Square::new(2, 2)]).unwrap_err();
    assert_eq!(error.cause(), "`cornered@1` is not defined from 2,2 of 5x5");
}

/// The manual promises these numbers, so that a seed gives a strategy the same walks for good.
#[test]
fn an_attempts_random_numbers_are_pairs_of_its_streams_draws() {
    let stream = stream::Stream::of_trial(knightlab_base::random::SplitMix::new(1), 0);
    let mut attempt = Attempt {
        graph: &graph("5"),
        start: Square::CORNER,
        stream,
        stop: &Stop::default(),
        kernel: Kernel::Plain,
        rescue: None,
        greedy: None,
        rescue_report: None,
        forfeit: None,
    };
    let mut twin = stream;
    let high = u64::from(twin.draw().0);
    let low = u64::from(twin.draw().0);
    assert_eq!(attempt.random_bits(), (high << 32) + low);
    // The top byte of the next draw decides a number below 256.
    assert_eq!(attempt.random_below(256), (twin.draw().0 >> 24) as usize);
    assert_eq!(attempt.random_below(0), 0);
}

#[test]
fn the_general_path_gives_the_tallies_of_the_kernels_and_prepares_once() {
    for spelling in ["7x6", "6x6:torus", "cross.txt", "8 king"] {
        let graph = graph(spelling);
        let starts: Vec<Square> = graph.squares().take(12).collect();
        let fast = heuristic("degree+near-edge");
        let times_prepared = Arc::new(AtomicUsize::new(0));
        let rule = fast.rule().unwrap().clone();
        let disguised = Disguised { rule, times_prepared: times_prepared.clone() };
        let traced = Heuristic::new("disguised", 1, disguised).unwrap();
        let tallies = |heuristic| {
            let sweep = Sweep::on_graph(&graph, heuristic).goal(Goal::Closed).seed(5);
            sweep.trials(20).run(&starts).unwrap()
        };
        assert_eq!(tallies(traced), tallies(fast), "{spelling}");
        assert_eq!(times_prepared.load(Ordering::Relaxed), 1);
    }
}

#[test]
fn a_path_that_is_no_walk_is_refused_with_its_fault() {
    let board = Board::rectangle(5, 5).unwrap();
    let cases: [(&[(u32, u32)], &str); 5] = [
        (&[], "does not begin with its start"),
        (&[(2, 3)], "does not begin with its start"),
        (&[(1, 1), (2, 2)], "square 2, 2,2, is not a move from the one before"),
        (&[(1, 1), (2, 3), (1, 1)], "square 3, 1,1, was visited before"),
        (&[(1, 1), (0, 3)], "square 2, 0,3, is off the board"),
    ];
    for (squares, fault) in cases {
        let path = squares.iter().map(|&(x, y)| Square::new(x, y)).collect();
        let heuristic = Heuristic::new("fixed", 1, FixedPath(path)).unwrap();
        let error = Sweep::new(board, heuristic).run(&[Square::CORNER]).unwrap_err();
        assert!(error.cause().contains(fault), "{error}");
    }
}

#[test]
fn only_a_rule_can_have_a_rescue() {
    let fixed = Heuristic::new("fixed", 1, FixedPath(Vec::new())).unwrap();
    let error = fixed.with_rescue(Rescue::new(RescueMethod::Euler, 10)).unwrap_err();
    assert_eq!(error.cause(), "a rescue needs a rule, and `fixed@1` is not one");
}

#[test]
fn a_registered_name_has_one_meaning_and_one_version() {
    let register = |name| register_heuristic(name, 2, FixedPath(Vec::new()));
    register("only-once").unwrap();
    for taken in ["only-once", "roth-tuned", "first", "degree", "least"] {
        assert_eq!(register(taken).unwrap_err().cause(), format!("the name `{taken}` is taken"));
        assert!(register_criterion(taken, 1, |_: &Candidate<'_>| 0.0).is_err());
    }
    let parsed = |spelling: &str| match spelling.parse::<Heuristic>() {
        Ok(heuristic) => heuristic.key(),
        Err(error) => error.cause().into(),
    };
    assert_eq!(parsed("Only_Once"), "only-once@2");
    assert_eq!(parsed("only-once@2"), "only-once@2");
    assert_eq!(parsed("only-once@1"), "this program has `only-once@2`, not `only-once@1`");
    assert_eq!(parsed("degree+only-once"), "`only-once` is a whole heuristic, not a criterion");
}
