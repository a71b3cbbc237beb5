//! Every tour that [`find`] returns has passed the checker, so these tests ask chiefly whether it
//! returns one exactly when it should.

use std::collections::BTreeSet;

use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;
use proptest::prelude::*;

use super::find::{Solver, TourMethod};
use super::knight::{Ends, PathProblem};
use super::*;
use crate::board::{Board, BoardList, Goal, Square};

pub(super) fn boards(spellings: &[&str]) -> Vec<Board> {
    let mut list = BoardList::default();
    for spelling in spellings {
        list.add(spelling).unwrap();
    }
    list.into_boards()
}

fn request(board: Board, start: Square, goal: Goal) -> TourRequest {
    TourRequest { graph: board.into(), start, end: None, goal, symmetry: None, seed: 1 }
}

fn tour(request: TourRequest) -> Option<SquarePath> {
    match find(&request, &Stop::default()).unwrap() {
        Answer::Tour(tour, _) => Some(tour),
        Answer::Impossible(_) => None,
    }
}

/// The plain twin of the search: whether any tour that extends `path` is `wanted`.
fn any_tour(
    board: Board,
    path: &mut Vec<Square>,
    wanted: &mut impl FnMut(&[Square]) -> bool,
) -> bool {
    if path.len() == board.square_count() {
        return wanted(path);
    }
    for (_, next) in board.neighbours(path[path.len() - 1]) {
        if path.contains(&next) {
            continue;
        }
        path.push(next);
        let is_found = any_tour(board, path, wanted);
        path.pop();
        if is_found {
            return true;
        }
    }
    false
}

/// Whether a complete search, without the theorems, finds a tour.
fn search_finds_tour(board: Board, ends: Ends) -> bool {
    let solver =
        &mut Solver { ties: SplitMix::new(1), stop: &Stop::default(), work_left: u64::MAX };
    PathProblem::new(board, ends).solve(solver).unwrap().is_some()
}

fn boards_of_all_shapes(squares: std::ops::RangeInclusive<usize>) -> Vec<Board> {
    let shapes = ["1..36x1..36", "1..36x1..36:cylinder", "1..36x1..36:torus", "1..9x1..9x2..9"];
    let mut all = boards(&shapes);
    all.retain(|board| squares.contains(&board.square_count()));
    all
}

/// The viable starts that have no tour. Where a closed tour exists, one start stands for all.
fn viable_starts_without_a_tour(boards: Vec<Board>) -> Vec<String> {
    let mut without = Vec::new();
    for board in boards {
        if board.obstacle(Goal::Closed).is_none() {
            assert!(tour(request(board, board.centre(), Goal::Closed)).is_some(), "{board}");
            continue;
        }
        let viable = board.squares().filter(|&start| board.is_viable(start, Goal::Open));
        let failing = viable.filter(|&start| tour(request(board, start, Goal::Open)).is_none());
        without.extend(failing.map(|start| format!("{board} {start}")));
    }
    without
}

/// The `tours` kind relies on this to try no other start.
#[test]
fn a_knights_board_with_any_tour_has_one_from_its_corner() {
    for board in boards(&["1..8x1..8", "1..6x1..6:cylinder", "1..4x1..4:torus", "2..3x2..3x2..5"]) {
        let request = request(board, Square::CORNER, Goal::Open);
        let reason = super::reason_for_none(&request, &Stop::default()).unwrap();
        assert_eq!(reason.is_some(), board.obstacle(Goal::Open).is_some(), "{board}");
    }
}

#[test]
fn tours_exist_from_the_starts_that_an_independent_count_gives() {
    for line in include_str!("../../../../tests/data/tours-by-start.csv").lines().skip(1) {
        let [board, x, y, count] = line.split(',').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let start = format!("{x},{y}").parse().unwrap();
        let found = tour(request(board.parse().unwrap(), start, Goal::Open));
        assert_eq!(found.is_some(), count != "0", "{line}");
    }
}

#[test]
fn the_answer_is_that_of_trying_every_path() {
    for board in boards_of_all_shapes(1..=16) {
        for start in board.squares() {
            for goal in [Goal::Open, Goal::Closed] {
                let mut serves = |path: &[Square]| {
                    goal == Goal::Open
                        || path.len() >= 3 && board.adjacent(path[path.len() - 1], start)
                };
                let exists = any_tour(board, &mut vec![start], &mut serves);
                let found = tour(request(board, start, goal));
                assert_eq!(found.is_some(), exists, "{board} {start} {goal}");
            }
        }
    }
}

#[test]
fn complete_search_finds_no_tour_that_a_theorem_rules_out() {
    for board in boards_of_all_shapes(3..=28) {
        let closes = search_finds_tour(board, Ends::Joined);
        assert_eq!(closes, board.obstacle(Goal::Closed).is_none(), "{board}");
        for start in board.squares().filter(|&start| !board.is_viable(start, Goal::Open)) {
            assert!(!search_finds_tour(board, Ends::From(start)), "{board} {start}");
        }
    }
}

/// These boards have every root, with every start in it and every set of neighbours, and every
/// other block that any rectangle has. So the construction works on them all.
#[test]
fn every_viable_start_of_a_rectangle_has_a_tour_but_for_six() {
    let without = viable_starts_without_a_tour(boards(&["1..23x1..23"]));
    assert_eq!(without, ["3x7 2,4", "3x8 2,3", "3x8 2,6", "7x3 4,2", "8x3 3,2", "8x3 6,2"]);
}

#[test]
fn every_viable_start_of_a_wrapped_board_has_a_tour() {
    for shape in ["cylinder", "torus"] {
        let sizes = ["6..25x6..25", "1..5x1..156", "6..84x1..5", "85..156x1"]
            .map(|sides| format!("{sides}:{shape}"));
        let boards = boards(&sizes.each_ref().map(String::as_str));
        assert_eq!(viable_starts_without_a_tour(boards), [""; 0]);
    }
}

#[test]
fn every_viable_start_of_a_small_box_has_a_tour() {
    assert_eq!(viable_starts_without_a_tour(boards(&["2..6x2..6x2..9"])), [""; 0]);
}

/// An odd side of 5 to 11 gives the roots that 13 or 15 does, with fewer neighbours to fit in.
#[test]
#[ignore = "takes a few minutes; it covers every block of every box"]
fn every_viable_start_of_any_box_has_a_tour() {
    let mut boxes = boards(&["2..15x2..15x2..15"]);
    boxes.retain(|board| {
        board.square_count().is_multiple_of(2)
            || board.sorted_sides().iter().all(|side| [3, 13, 15].contains(side))
    });
    assert_eq!(viable_starts_without_a_tour(boxes), [""; 0]);
}

#[test]
fn boards_that_make_backtrackers_crawl_are_toured() {
    for board in boards(&["41", "52", "59", "60", "66", "74", "3x1001", "1000x4"]) {
        assert!(tour(request(board, Square::CORNER, Goal::Open)).is_some(), "{board}");
    }
}

fn symmetric(board: Board, symmetry: Symmetry) -> TourRequest {
    TourRequest { symmetry: Some(symmetry), ..request(board, board.centre(), Goal::Closed) }
}

#[test]
fn every_symmetry_that_colours_allow_is_found_but_on_two_boards() {
    let mut without = Vec::new();
    for board in boards(&["3..46x3..46"]) {
        for symmetry in Symmetry::ALL {
            let answer = find(&symmetric(board, symmetry), &Stop::default()).unwrap();
            if matches!(answer, Answer::Impossible(Reason::Exhausted)) {
                without.push(format!("{board} {symmetry}"));
            }
        }
    }
    assert_eq!(without, ["3x12", "5x6", "6x5", "12x3"].map(|board| format!("{board} half-turn")));
}

#[test]
fn of_the_closed_tours_of_3x10_four_have_a_half_turn_and_four_a_mirror() {
    let board: Board = "3x10".parse().unwrap();
    let mut counts = [0; 3];
    any_tour(board, &mut vec![Square::CORNER, Square::new(2, 3)], &mut |squares| {
        let tour = SquarePath::new(board, squares.iter().copied());
        if check(&tour) == Ok(Goal::Closed)
            && let Some(symmetry) = Symmetry::of(&tour)
        {
            counts[symmetry as usize] += 1;
        }
        false
    });
    // The counts are of quarter turns, half turns and mirrors.
    assert_eq!(counts, [0, 4, 4]);
}

#[test]
fn complete_search_finds_no_symmetry_that_colours_rule_out() {
    for (board, symmetry) in
        [("8", Symmetry::QuarterTurn), ("6", Symmetry::Mirror), ("8x5", Symmetry::Mirror)]
    {
        let board = board.parse().unwrap();
        assert!(symmetry.obstacle(board).is_some(), "{board}");
        assert!(!search_finds_tour(board, Ends::Symmetric(symmetry)), "{board}");
    }
}

#[test]
fn eulers_method_completes_and_closes_on_every_small_rectangle() {
    for board in boards(&["3..12x3..12", "3x40", "100"]) {
        let mut path = SquarePath::new(board, [Square::CORNER]);
        for goal in
            [Goal::Open, Goal::Closed].into_iter().filter(|&goal| board.obstacle(goal).is_none())
        {
            let answer =
                complete(&request(board, Square::CORNER, goal), path, u64::MAX, &Stop::default());
            let Ok(Some(Answer::Tour(tour, TourMethod::Euler))) = answer else {
                panic!("{board} {goal}")
            };
            path = tour;
        }
    }
}

#[test]
fn when_eulers_method_does_not_finish_the_board_is_still_decided() {
    let board = "8x3".parse().unwrap();
    let start = Square::new(3, 2);
    let path = SquarePath::new(board, [start]);
    let answer = complete(&request(board, start, Goal::Open), path, u64::MAX, &Stop::default());
    assert!(matches!(answer, Ok(Some(Answer::Impossible(Reason::Exhausted)))));
}

fn any_board() -> impl Strategy<Value = Board> {
    let spelling = prop_oneof![
        "[1-6]?[1-9]x[1-6]?[1-9](:torus|:cylinder)?",
        "[1-5]x[1-9][0-9]{2}(:torus|:cylinder)?",
        "1?[1-9]x1?[1-9]x1?[1-9]",
    ];
    spelling.prop_map(|spelling| spelling.parse().unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..Default::default()
    })]

    #[test]
    fn any_tour_returned_is_what_was_asked_for(
        board in any_board(),
        start_index: usize,
        closed: bool,
        seed: u64,
    ) {
        let start = board.square(start_index % board.square_count());
        let goal = if closed { Goal::Closed } else { Goal::Open };
        if let Some(tour) = tour(TourRequest { seed, ..request(board, start, goal) }) {
            let goal_met = check(&tour).unwrap();
if closed {
prop_assert_eq!(goal_met, Goal::Closed);
}
            prop_assert_eq!(tour.squares().next(), Some(start));
        } else if board.is_viable(start, goal) {
            // The largest board with a viable start that has no tour is 3x8.
            prop_assert!(board.square_count() <= 24);
        }
    }
}

#[test]
fn a_tour_between_two_squares_is_found_exactly_where_there_is_one() {
    for spelling in ["3x4", "4x5", "3x7", "3x3 king", "3x4 wazir", "cross.txt", "3x3:torus"] {
        let graph = crate::board::graph(spelling);
        let tours = crate::board::directed_tours(&graph);
        let pairs: BTreeSet<_> = tours.iter().map(|tour| (tour[0], tour[tour.len() - 1])).collect();
        for (start, end) in graph.squares().flat_map(|a| graph.squares().map(move |b| (a, b))) {
            let wanted = TourRequest {
                graph: graph.clone(),
                end: Some(end),
                ..request(graph.frame(), start, Goal::Open)
            };
            assert_eq!(
                tour(wanted).is_some(),
                pairs.contains(&(start, end)),
                "{graph}: {start} to {end}"
            );
        }
    }
}
