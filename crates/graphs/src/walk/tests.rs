//! The walkers against one another, against pinned walks, and against counts from an independent
//! program. The helpers here also serve the tests of the kernels and of the exact search.

use std::collections::BTreeSet;

use knightlab_base::stop::Stop;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::Strategy;

use super::*;
use crate::board::{
    Adjacency, Board, Goal, Graph, Square, any_graph, any_piece_on_a_board, directed_tours, graph,
};

pub(super) fn board(spelling: &str) -> Board {
    spelling.parse().unwrap()
}

pub(super) fn heuristic(spelling: &str) -> Heuristic {
    spelling.parse().unwrap()
}

/// The rule of a heuristic, which may be given by its name.
pub(super) fn rule_of(spelling: &str) -> Rule {
    heuristic(spelling).rule().unwrap().clone()
}

/// The rows below the header of a CSV table that has `N` columns.
pub(super) fn rows<const N: usize>(table: &str) -> impl Iterator<Item = [&str; N]> {
    table.lines().skip(1).map(|line| {
        let cells: Vec<&str> = line.split(',').collect();
        cells.try_into().unwrap()
    })
}

pub(super) fn total(tallies: &[Tally]) -> Tally {
    let mut total = Tally::default();
    for tally in tallies {
        total.add(tally);
    }
    total
}

/// The corners of a square board, of which the first is not the origin.
pub(super) fn corners(side: u32) -> [Square; 4] {
    [(side, 1), (1, 1), (1, side), (side, side)].map(|(x, y)| Square::new(x, y))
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
    const MIXED: &[&str] = &["most(abs(x - y) / w)", "most(dx * last_dx > 0)", "least(x * y % 3)"];
    prop_oneof![
        3 => select(&rule::BuiltIn::ALL[..]).prop_map(|built_in| built_in.to_string()),
        2 => select(every_criterion()),
        1 => select(MIXED).prop_map(String::from),
    ]
}

/// A rule that often has one of the beginnings that the kernels treat specially.
pub(super) fn any_rule() -> impl Strategy<Value = String> {
    const BEGINNINGS: &[&str] = &["", "degree+", "degree+lookahead-sum+", "keep-home+degree+"];
    const TIE_BREAKS: &[&str] = &["random", "order:34261578", "order:87654321"];
    let middle = prop::collection::vec(any_criterion(), 0..4);
    (select(BEGINNINGS), middle, select(TIE_BREAKS)).prop_map(|(beginning, mut rest, tie_break)| {
        rest.push(tie_break.into());
        format!("{beginning}{}", rest.join("+"))
    })
}

/// The rule, without any criteria that need a geometry that the graph lacks.
pub(super) fn readable_on(graph: &Graph, rule: &str) -> Heuristic {
    let mut rule = rule_of(rule);
    rule.criteria.retain(|criterion| graph.piece().is_some() || !criterion.needs_geometry());
    rule.into()
}

/// The first trial from a start.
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

fn square(x: &str, y: &str) -> Square {
    Square::new(x.parse().unwrap(), y.parse().unwrap())
}

/// The rule, with enough backtracking to search any small graph to the end.
fn backtracking(rule: &str) -> Heuristic {
    let rescue = Rescue::new(RescueMethod::Backtrack, Rescue::MAX_BUDGET);
    heuristic(rule).with_rescue(rescue).unwrap()
}

/// How many standard deviations `successes` lies from what `probability` predicts.
fn standard_deviations_off(successes: u64, trials: u64, probability: f64) -> f64 {
    let expected = trials as f64 * probability;
    (successes as f64 - expected).abs() / (expected * (1.0 - probability)).sqrt().max(1e-9)
}

#[test]
fn deterministic_rules_match_the_census() {
    for row in rows::<6>(include_str!("../../../../tests/data/census.csv")) {
        let [name, rule, expected @ ..] = row;
        let starts: Vec<Square> = board(name).squares().collect();
        let all = total(&Sweep::new(board(name), heuristic(rule)).run(&starts).unwrap());
        let actual = [all.walks, all.tours, all.closed, all.squares_visited];
        assert_eq!(actual.map(|count| count.to_string()), expected, "{row:?}");
    }
}

#[test]
fn random_ties_give_the_exact_probabilities() {
    const TRIALS: u64 = 40_000;
    for row in rows::<9>(include_str!("../../../../tests/data/exact.csv")) {
        let [name, rule, x, y, p_tour, p_closed, ..] = row;
        let tally = sweep_from(board(name), rule, square(x, y), TRIALS);
        for (count, exact) in [(tally.tours, p_tour), (tally.closed, p_closed)] {
            assert!(
                standard_deviations_off(count, TRIALS, exact.parse().unwrap()) < 4.0,
                "{row:?}: {tally:?}"
            );
        }
    }
}

#[test]
fn large_boards_agree_with_independent_samples() {
    for row in rows::<7>(include_str!("../../../../tests/data/sampled.csv")) {
        let [name, rule, _, _, walks, tours, ..] = row;
        let their_walks: f64 = walks.parse().unwrap();
        let their_rate = tours.parse::<f64>().unwrap() / their_walks;
        let board = board(name);
        let trials = 8_000_000 / board.square_count() as u64;
        let ours = sweep_from(board, rule, Square::CORNER, trials).tours;
        // Their rate is a sample too, which widens the expected difference.
        let both_errors = (1.0 + trials as f64 / their_walks).sqrt();
        assert!(
            standard_deviations_off(ours, trials, their_rate) < 3.5 * both_errors,
            "{row:?}: {ours}"
        );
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

/// These are promised, like the knight's.
#[test]
fn the_streams_of_other_pieces_and_shapes_never_change() {
    let visited = |graph: Graph| {
        let sweep = Sweep::on_graph(&graph, heuristic("random")).trials(100);
        sweep.run(&[graph.corner()]).unwrap()[0].squares_visited
    };
    let listed = Graph::of_vertices("", graph("9 fiveleaper").adjacency(), Vec::new()).unwrap();
    let graphs = [graph("12 zebra"), graph("8 king+knight"), graph("frame.txt"), listed];
    assert_eq!(graphs.map(visited), [4875, 4699, 7017, 4972]);
}

#[test]
fn the_schedule_of_squirrel_and_cull_fails_only_on_74() {
    for side in 5..=120 {
        let sweep = Sweep::new(Board::rectangle(side, side).unwrap(), heuristic("squirrel-cull"));
        let expected = if side == 74 { 5432 } else { u64::from(side * side) };
        for tally in sweep.run(&corners(side)).unwrap() {
            assert_eq!(tally.squares_visited, expected, "{side}");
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
    let heuristic = backtracking("warnsdorff");
    for row in rows::<4>(include_str!("../../../../tests/data/tours-by-start.csv")) {
        let [name, x, y, tours] = row;
        let start = square(x, y);
        let can_close = board(name).is_viable(start, Goal::Closed);
        for (goal, exists) in [(Goal::Open, tours != "0"), (Goal::Closed, can_close)] {
            let expected = if exists { Ending::Success } else { Ending::NoTour };
            let ending = trace(&heuristic, board(name), start, goal, 1).ending;
            assert_eq!(ending, expected, "{row:?} {goal}");
        }
    }
}

/// From the centre of a star, every leaf ties, and the walk ends on the one that it picks.
#[test]
fn a_tie_of_any_size_falls_uniformly() {
    const TRIALS_PER_LEAF: u64 = 400;
    for leaves in [3, 8, 9, 32, 33, 100] {
        let edges = (1..=leaves).map(|leaf| [0, leaf]).collect();
        let star = Adjacency::from_edges(leaves as usize + 1, edges);
        let star = Graph::of_vertices("star", star, Vec::new()).unwrap();
        let rule = heuristic("warnsdorff");
        let walker = Walker::new(star, &rule, Goal::Open, 1, Kernel::best());

        // The centre is the vertex whose x is 1, and the leaves follow it.
        let mut ends = vec![0; leaves as usize];
        let mut count = |_, trace: WalkTrace| {
            ends[trace.squares[1].x as usize - 2] += 1;
            Ok(())
        };
        let trials = TRIALS_PER_LEAF * u64::from(leaves);
        let stop = Stop::default();
        walker
            .trace_each(&[Square::CORNER], 0..trials, WantedWalks::All, u64::MAX, &mut count, &stop)
            .unwrap();
        let is_fair =
            |&count: &u64| standard_deviations_off(count, trials, 1.0 / f64::from(leaves)) < 4.0;
        assert!(ends.iter().all(is_fair), "{ends:?}");
    }
}

proptest! {
    #[test]
    fn backtracking_decides_any_graph(graph in any_graph(1..8), seed: u64) {
        let heuristic = backtracking("random");
        let tours = directed_tours(&graph);
        for start in graph.squares() {
            let from_start: Vec<_> = tours.iter().filter(|tour| tour[0] == start).collect();
            let can_close = from_start
                .iter()
                .any(|tour| tour.len() > 2 && graph.adjacent(start, tour[tour.len() - 1]));
            for (goal, exists) in [(Goal::Open, !from_start.is_empty()), (Goal::Closed, can_close)] {
                let expected = if exists { Ending::Success } else { Ending::NoTour };
                prop_assert_eq!(trace(&heuristic, &graph, start, goal, seed).ending, expected);
            }
        }
    }

    #[test]
    fn a_traced_walk_is_the_plain_one_on_any_graph(
        graph in prop_oneof![any_piece_on_a_board(1..8), any_graph(1..60)],
        rule in any_rule(),
        seed: u64,
        start: Index,
    ) {
        let heuristic = readable_on(&graph, &rule);
        let squares: Vec<Square> = graph.squares().collect();
        let trace = |kernel| {
            let walker = Walker::new(&graph, &heuristic, Goal::Closed, seed, kernel);
            walker.trace(*start.get(&squares), 2, &Stop::default())
        };
        prop_assert_eq!(trace(Kernel::best()), trace(Kernel::Plain));
    }

    #[test]
    fn a_rescued_walk_is_a_path_within_its_budget(
        graph in prop_oneof![any_piece_on_a_board(1..8), any_graph(1..60)],
        seed: u64,
        budget in 0..400u64,
        method in select(&RescueMethod::ALL[..]),
        goal in select(&Goal::ALL[..]),
        rule in select(&["warnsdorff", "random"][..]),
    ) {
        let start = graph.centre().unwrap_or(graph.corner());
        let rescued = heuristic(rule).with_rescue(Rescue::new(method, budget)).unwrap();
        let WalkTrace { squares, ending, rescue_moves, .. } = trace(&rescued, &graph, start, goal, seed);

        let greedy = trace(&heuristic(rule), &graph, start, goal, seed).squares;
        prop_assert!(squares[0] == start && squares.len() >= greedy.len());
        prop_assert!(squares.windows(2).all(|pair| graph.adjacent(pair[0], pair[1])));
        let distinct: BTreeSet<_> = squares.iter().collect();
        prop_assert_eq!(distinct.len(), squares.len());

        let closes = graph.has_room_to_close() && graph.adjacent(start, squares[squares.len() - 1]);
        let succeeded = squares.len() == graph.square_count() && (goal == Goal::Open || closes);
        prop_assert_eq!(ending == Ending::Success, succeeded);
        prop_assert!(rescue_moves <= budget);
        if ending == Ending::BudgetSpent {
            prop_assert_eq!(rescue_moves, budget);
        }
    }
}
