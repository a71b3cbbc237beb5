//! The three walkers against one another, and against counts from an independent program.

use knightlab_base::stop::Stop;
use proptest::prelude::*;
use proptest::strategy::Strategy;

use super::*;
use crate::board::{Adjacency, Board, Goal, Graph, Square, any_graph, any_piece_on_a_board, graph};

pub(super) fn board(spelling: &str) -> Board {
    spelling.parse().unwrap()
}

pub(super) fn heuristic(rule: &str) -> Heuristic {
    rule.parse().unwrap()
}

fn rows(table: &'static str) -> impl Iterator<Item = Vec<&'static str>> {
    table.lines().skip(1).map(|line| line.split(',').collect())
}

pub(super) fn total(tallies: &[Tally]) -> Tally {
    let mut total = Tally::default();
    for tally in tallies {
        total.add(tally);
    }
    total
}

fn trace(
    heuristic: &Heuristic,
    graph: impl Into<Graph>,
    start: Square,
    goal: Goal,
    seed: u64,
) -> WalkTrace {
    let walker = Walker::new(graph, heuristic, goal, seed, Kernel::best());
    walker.trace(start, 0, &Stop::default()).unwrap()
}

fn sweep_from(board: Board, rule: &str, start: Square, trials: u64) -> Tally {
    Sweep::new(board, heuristic(rule)).trials(trials).run(&[start]).unwrap().remove(0)
}

/// How many standard deviations `successes` lies from what `probability` predicts.
fn surprise(successes: u64, trials: u64, probability: f64) -> f64 {
    let expected = trials as f64 * probability;
    (successes as f64 - expected).abs() / (expected * (1.0 - probability)).sqrt().max(1e-9)
}

#[test]
fn deterministic_rules_match_the_census() {
    for row in rows(include_str!("../../../../tests/data/census.csv")) {
        let starts: Vec<Square> = board(row[0]).squares().collect();
        let all = total(&Sweep::new(board(row[0]), heuristic(row[1])).run(&starts).unwrap());
        let found = [all.walks, all.tours, all.closed, all.squares_visited].map(|n| n.to_string());
        assert_eq!(found, row[2..], "{row:?}");
    }
}

#[test]
fn random_ties_give_the_exact_probabilities() {
    const TRIALS: u64 = 40_000;
    for row in rows(include_str!("../../../../tests/data/exact.csv")) {
        let start = Square::new(row[2].parse().unwrap(), row[3].parse().unwrap());
        let tally = sweep_from(board(row[0]), row[1], start, TRIALS);
        for (count, exact) in [(tally.tours, row[4]), (tally.closed, row[5])] {
            assert!(surprise(count, TRIALS, exact.parse().unwrap()) < 4.0, "{row:?}: {tally:?}");
        }
    }
}

#[test]
fn large_boards_agree_with_independent_samples() {
    for row in rows(include_str!("../../../../tests/data/sampled.csv")) {
        let board = board(row[0]);
        let trials = 8_000_000 / board.square_count() as u64;
        let walks: f64 = row[4].parse().unwrap();
        let tours: f64 = row[5].parse().unwrap();
        let ours = sweep_from(board, row[1], Square::CORNER, trials).tours;
        let both_errors = (1.0 + trials as f64 / walks).sqrt();
        assert!(surprise(ours, trials, tours / walks) < 3.5 * both_errors, "{row:?}: {ours}");
    }
}

/// These are promised: a failure here means that users' seeds would give other walks.
#[test]
fn the_random_streams_never_change() {
    let walk = |name: &str, start: &str, seed, trial| {
        let walk = heuristic("random").walk(board(name), start.parse().unwrap(), seed, trial);
        let squares: Vec<String> = walk.unwrap().iter().map(Square::to_string).collect();
        format!("{} ... {} squares", squares[..8].join(" "), squares.len())
    };
    assert_eq!(walk("8x8", "1,1", 1, 0), "1,1 2,3 1,5 3,6 4,4 6,5 8,4 7,2 ... 33 squares");
    assert_eq!(
        walk("9x7", "4,5", 2, 1_000_000_007),
        "4,5 5,7 6,5 4,4 2,3 3,1 1,2 2,4 ... 32 squares"
    );
    assert_eq!(walk("6x6:torus", "1,1", 1, 3), "1,1 2,5 4,4 6,5 1,3 2,1 4,6 5,2 ... 36 squares");
    assert_eq!(walk("6x6:cylinder", "1,1", 1, 3), "1,1 2,3 4,4 5,2 6,4 4,5 3,3 5,4 ... 26 squares");
    assert_eq!(
        walk("4x4x4", "2,2,2", u64::MAX, 1),
        "2,2,2 4,2,3 2,3,3 3,3 1,4 3,4,2 3,2 4,4 ... 62 squares"
    );
    let tally = sweep_from(board("50"), "warnsdorff", Square::CORNER, 100);
    assert_eq!((tally.tours, tally.squares_visited), (83, 246673));
}

#[test]
fn the_schedule_of_squirrel_and_cull_fails_only_on_74() {
    for side in 5..=120 {
        let board = Board::rectangle(side, side).unwrap();
        let corners = [(1, 1), (1, side), (side, 1), (side, side)].map(|(x, y)| Square::new(x, y));
        for tally in Sweep::new(board, heuristic("squirrel-cull")).run(&corners).unwrap() {
            assert_eq!(tally.squares_visited, if side == 74 { 5432 } else { side * side }.into());
        }
    }
    for (side, end) in [(75, Square::new(65, 5)), (112, Square::new(8, 10))] {
        let board = Board::rectangle(side, side).unwrap();
        let walk = heuristic("squirrel-cull").walk(board, Square::new(1, side), 1, 0).unwrap();
        assert_eq!(walk.last(), Some(&end));
    }
}

#[test]
fn roths_own_rule_fails_on_428() {
    let tours = |side| sweep_from(board(side), "roth-original", Square::CORNER, 1).tours;
    assert_eq!([tours("427"), tours("428")], [1, 0]);
}

#[test]
fn backtracking_finds_a_tour_exactly_where_there_is_one() {
    let rescue = Rescue { method: RescueMethod::Backtrack, budget: Rescue::MAX_BUDGET };
    let heuristic = heuristic("warnsdorff").with_rescue(rescue).unwrap();
    let table = include_str!("../../../../tests/data/tours-by-start.csv");
    for row in rows(table) {
        let start = Square::new(row[1].parse().unwrap(), row[2].parse().unwrap());
        let can_close = board(row[0]).is_viable(start, Goal::Closed);
        for (goal, exists) in [(Goal::Open, row[3] != "0"), (Goal::Closed, can_close)] {
            let expected = if exists { Ending::Success } else { Ending::NoTour };
            assert_eq!(
                trace(&heuristic, board(row[0]), start, goal, 1).ending,
                expected,
                "{row:?} {goal}"
            );
        }
    }
}

/// Every built-in criterion, and every variable both alone and beside one that the walk changes.
pub(super) fn every_criterion() -> Vec<String> {
    let formulas = rule::formula_names().into_iter().flat_map(|name| {
        [format!("least({name} % 3)"), format!("most(({name} + degree) % 3 > 0)")]
    });
    rule::BuiltIn::ALL.iter().map(ToString::to_string).chain(formulas).collect()
}

/// The built-in criteria are few beside the formulas, so they are given a share of their own.
pub(super) fn any_criterion() -> impl Strategy<Value = String> {
    let mixed = &["most(abs(x - y) / w)", "most(dx * last_dx > 0)", "least(x * y % 3)"][..];
    prop_oneof![
        3 => prop::sample::select(&rule::BuiltIn::ALL[..]).prop_map(|it| it.to_string()),
        2 => prop::sample::select(every_criterion()),
        1 => prop::sample::select(mixed).prop_map(String::from),
    ]
}

pub(super) fn any_rule() -> impl Strategy<Value = String> {
    let middle = prop::collection::vec(any_criterion(), 0..4);
    let last = prop::sample::select(&["random", "order:34261578", "order:87654321"][..]);
    let first = prop::sample::select(
        &[None, Some("degree"), Some("degree+lookahead-sum"), Some("keep-home+degree")][..],
    );
    (first, middle, last).prop_map(|(first, middle, last)| {
        first
            .into_iter()
            .chain(middle.iter().map(String::as_str))
            .chain([last])
            .collect::<Vec<_>>()
            .join("+")
    })
}

/// A rule that a graph can be walked by: `rule` itself, or what is left of it without geometry.
pub(super) fn readable_on(graph: &Graph, rule: &str) -> Heuristic {
    let heuristic = heuristic(rule);
    let mut rule = heuristic.rule().unwrap().clone();
    rule.criteria.retain(|criterion| graph.piece().is_some() || !criterion.needs_geometry());
    rule.into()
}

#[test]
fn a_tie_of_any_size_falls_uniformly() {
    const EACH: u64 = 400;
    for leaves in [3, 8, 9, 32, 33, 100] {
        let star = Adjacency::from_edges(
            leaves as usize + 1,
            (1..=leaves).map(|leaf| [0, leaf]).collect(),
        );
        let star = Graph::of_vertices("star", star, Vec::new()).unwrap();
        let rule = heuristic("warnsdorff");
        let walker = Walker::new(star, &rule, Goal::Open, 1, Kernel::best());
        let mut ends = vec![0; leaves as usize + 2];
        let trials = EACH * u64::from(leaves);
        let mut count = |end: Square, _: &[bool]| ends[end.x as usize] += 1;
        walker
            .find_failures(&[Square::CORNER], 0..trials, (u64::MAX, &mut count), &Stop::default())
            .unwrap();
        let is_fair = |&count: &u64| surprise(count, trials, 1.0 / f64::from(leaves)) < 4.0;
        assert!(ends[2..].iter().all(is_fair), "{ends:?}");
    }
}

/// Promised, like the knight's.
#[test]
fn the_streams_of_other_pieces_and_shapes_never_change() {
    let visited = |graph: Graph| {
        let start = graph.corner();
        let rule = heuristic("random");
        let walker = Walker::new(graph, &rule, Goal::Open, 1, Kernel::best());
        walker.tally(&[start], 0..100, u64::MAX, &Stop::default()).unwrap()[0].squares_visited
    };
    let listed = Graph::of_vertices("", graph("9 fiveleaper").adjacency(), Vec::new()).unwrap();
    let graphs = [graph("12 zebra"), graph("8 king+knight"), graph("frame.txt"), listed];
    assert_eq!(graphs.map(visited), [4875, 4699, 7017, 4972]);
}

proptest! {
    #[test]
    fn backtracking_decides_any_graph(graph in any_graph(1..8), seed: u64) {
        let rescue = Rescue { method: RescueMethod::Backtrack, budget: Rescue::MAX_BUDGET };
        let (rule, tours) = (heuristic("random").with_rescue(rescue).unwrap(), crate::board::directed_tours(&graph));
        for (start, goal) in graph.squares().flat_map(|start| Goal::ALL.map(|goal| (start, goal))) {
            let closes = |tour: &[Square]| tour.len() > 2 && graph.adjacent(start, tour[tour.len() - 1]);
            let exists = tours.iter().any(|tour| tour[0] == start && (goal == Goal::Open || closes(tour)));
            let trace = Walker::new(&graph, &rule, goal, seed, Kernel::best()).trace(start, 0, &Stop::default());
            prop_assert_eq!(trace.unwrap().ending, if exists { Ending::Success } else { Ending::NoTour });
        }
    }

    #[test]
    fn a_traced_walk_is_the_plain_one_on_any_graph(
        graph in prop_oneof![any_piece_on_a_board(1..8), any_graph(1..60)],
        (rule, seed) in (any_rule(), any::<u64>()),
        pick in any::<prop::sample::Index>(),
    ) {
        let (heuristic, start) = (readable_on(&graph, &rule), *pick.get(&Vec::from_iter(graph.squares())));
        let trace = |kernel| {
            Walker::new(&graph, &heuristic, Goal::Closed, seed, kernel).trace(start, 2, &Stop::default())
        };
        prop_assert_eq!(trace(Kernel::best()), trace(Kernel::Plain));
    }

    #[test]
    fn a_rescued_walk_is_a_path_within_its_budget(
        graph in prop_oneof![any_piece_on_a_board(1..8), any_graph(1..60)],
        (seed, budget) in (any::<u64>(), 0..400u64),
        method in prop::sample::select(&RescueMethod::ALL[..]),
        goal in prop::sample::select(&[Goal::Open, Goal::Closed][..]),
        rule in prop::sample::select(&["warnsdorff", "random"][..]),
    ) {
        let start = graph.centre().unwrap_or(graph.corner());
        let rescued = heuristic(rule).with_rescue(Rescue { method, budget }).unwrap();
        let WalkTrace { squares, ending, rescue_moves } = trace(&rescued, &graph, start, goal, seed);
        let greedy = trace(&heuristic(rule), &graph, start, goal, seed).squares;
        prop_assert!(squares[0] == start && squares.len() >= greedy.len());
        prop_assert!(squares.windows(2).all(|pair| graph.adjacent(pair[0], pair[1])));
        let distinct: std::collections::BTreeSet<_> = squares.iter().collect();
        prop_assert_eq!(distinct.len(), squares.len());
        let closes = graph.has_room_to_close() && graph.adjacent(start, squares[squares.len() - 1]);
        let succeeded = squares.len() == graph.square_count() && (goal == Goal::Open || closes);
        prop_assert_eq!(ending == Ending::Success, succeeded);
        prop_assert!(rescue_moves <= budget);
        prop_assert!(ending != Ending::BudgetSpent || rescue_moves == budget);
    }
}
