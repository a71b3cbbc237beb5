//! The reader on tours as people write them, on faulty ones, and on what knightlab writes.

mod forms;

use knightlab_base::stop::Stop;
use proptest::prelude::*;

use super::*;
use crate::board::{Goal, Shape, Square, any_graph, any_piece_on_a_board, graph};
use crate::format::tour::Notation;
use crate::tour::{self, Answer, SquarePath, TourRequest};
use crate::walk::{Kernel, Walker};

/// An open tour of 4x3.
const SQUARES: &str = "a3 c2 a1 b3 d2 b1 c3 d1 b2 d3 c1 a2";

/// The knight's paths in a text.
fn read_all(text: &str, board: Option<Board>) -> Result<Vec<Written>> {
    read("t", text.into(), Given { graph: board.map(Graph::from).as_ref(), piece: None })
}

fn read_first(text: &str, board: Option<Board>) -> Result<Written> {
    Ok(read_all(text, board)?.remove(0))
}

/// Why a text is refused, or else the first fault of its path.
fn fault(text: &str) -> String {
    match read_first(text, None) {
        Ok(written) => written.first_fault().unwrap(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn a_tour_reads_the_same_however_it_is_written() {
    let squares = || SQUARES.split(' ').map(|square| square.parse::<Square>().unwrap());
    let listing = |spell: fn(usize, Square) -> String| {
        squares().enumerate().map(|(step, square)| spell(step, square)).collect::<String>()
    };
    let expected = SquarePath::new(graph("4x3"), squares());
    assert_eq!(tour::check(&expected), Ok(Goal::Open));
    for text in [
        "[[0,3,6,9],[11,8,1,4],[2,5,10,7]]",
        " 1  4  7 10\n12  9  2  5\n 3  6 11  8\n",
        "1\t4\t7\t10\n\n12\t9\t2\t5\n\n3\t6\t11\t8\n\n",
        "Tour 1 of 4 x 3;;;\n1;4;7;10\n12;9;2;5\n3;6;11;8\nfound in 2 ms",
        "1,0;4,0;7,0;10,0\n12,0;9,0;2,0;5,0\n3,0;6,0;11,0;8,0",
        "\"1\",\"4\",\"7\",\"10\"\n12, 9, 2, 5,\n3.0, 6.0,11.0, 8.0",
        "{\"tour\": [\n [\n1,\n4,\n7,\n10\n ],\n [12, 9,\n2, 5],\n [3, 6, 11,\n8]\n]}",
        "1.0e+00 4.0e+00 7.0e+00 1.0e+01\n1.2e+01 9 2 5\n3 6 1.1E+01 8",
        "[1 4 7 10; 12 9 2 5; 3 6 11 8]",
        "int b[3][4] = {{1, 4, 7, 10},\n  {12, 9, 2, 5},\n  {3, 6, 11, 8}};",
        "array([[ 0.,  3.,  6.,  9.],\n [11.,  8.,  1.,  4.],\n [ 2.,  5., 10.,  7.]])",
        "[01][04][07][10]\n[12][09][02][05]\n[03][06][11][08]",
        "+--+--+\n3 | 1| 4| 7|10|\n2 |12| 9| 2| 5|\n1 | 3| 6|11| 8|\n+--+--+\n a b c d",
        ",0,1,2,3\n0,1,4,7,10\n1,12,9,2,5\n2,3,6,11,8",
        SQUARES,
        &format!("# by Euler\nA tour from a3\n{}", SQUARES.to_uppercase().replace(' ', ",\n")),
        &SQUARES.replace(' ', "-"),
        &SQUARES.replace(' ', " -> N"),
        &listing(|_, square| format!("{square} ")),
        &listing(|_, square| format!("({square}) -> ")),
        &listing(|step, square| format!("{}. ({square})\n", step + 1)),
        &listing(|_, Square { x, y, .. }| format!("[{}, {}], ", x - 1, y - 1)),
        &format!("step,x,y\n{}", listing(|step, square| format!("{step},{square}\n"))),
        &format!("Y;X\n{}", listing(|_, Square { x, y, .. }| format!("{y};{x}\n"))),
    ] {
        let read = read_first(text, None).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!((&read.path, read.misnumbered), (&expected, None), "{text}");
    }
}

#[test]
fn the_first_fault_of_a_text_or_of_its_path_is_named() {
    for (text, message) in [
        ("1 4 7 10\n12 9 2 5\n3 6 11 4", "the number 4 is on both 4,1 and 2,3"),
        ("1 4 7 10\n12 9 2 5\n3 6 11 9", "no square has the number 8, and the number 9 is on both"),
        ("0 3 6 9\n11 8 1 4\n2 5 10 0", "the number 0 is on both"),
        ("1 4 7 2\n12 9 10 5\n3 6 11 8", "move 1, from 1,3 to 4,3, is not a knight's move"),
        ("1 4 7 10\n12 9 2\n3 6 11 8", "t:2: this row has 3 numbers, and that on line 1 has 4"),
        ("1 4 7 1O\n12 9 2 5\n3 6 11 8", "t:1: `1O` is not"),
        ("1 4 7 10\n12 9 2 5\n3 6 11 8.5", "t:3: `8.5` is not"),
        ("#N/A,4,7,10\n12,9,2,5\n3,6,11,8", "t:1: `N/A` is not"),
        ("step,x\n1,1\n2,2\n", "unknown column `y`"),
        ("a1\nb3\noops\nc5", "t:3: `oops` is not"),
        ("a1 b3 c5 dd7 e5 f7", "t:1: `dd7` is not"),
        ("1,1 2,3 0,4", "the square 0,4 has a coordinate of 0"),
        ("1,1 4000000000,4000000000", "at most 1,000,000,000 squares"),
        ("step,x,y\n1,1,1\n3,2,3\n", "no square has the number 2"),
        ("", "there is no tour here"),
        (&"[".repeat(100_000), "there is no tour here"),
    ] {
        assert!(fault(text).contains(message), "{text}: {}", fault(text));
    }
}

#[test]
fn a_text_with_a_stray_or_missing_token_is_refused_with_its_cause() {
    for (text, message) in [
        ("1 4 7\n12 9 2 5\n3 6 11 8", "t:1: this row has 3 numbers, and that on line 2 has 4"),
        ("1 4 7 10\n12 ? 2 5\n3 6 11 8", "t:2: `?` is not"),
        ("-- 4 7 10\n12 -- 2 5\n3 6 -- 8", "t:1: `--` is not"),
        ("1,4,7,10\n12,,2,5\n3,6,11,8", "t:2: a cell is empty"),
        ("1 4 7 10\nl2 9 2 5\n3 6 11 8", "t:2: `l2` stands among numbers"),
        ("1 4 7 10\n12 9 2 5\nx x x 8", "t:3: `x` is not"),
        ("1 4 7 10\n12 # 2 5\n3 6 11 8", "t:2: `#` is not"),
        ("S 4 7 10\n12 9 2 5\n3 6 11 8", "t:1: `S` is not"),
        ("a1 b3\n55 d7", "t:2: `55` is neither a square nor the next move number"),
        ("a1 b3\nc5 ? f8", "t:2: `?` is not"),
        ("a1\nb3\nc5\ndd7", "t:4: `dd7` is not"),
        ("(1,1) (2,3) (3,x)", "t:1: `x` is not"),
        ("DIMENSION: 12\nTOUR_SECTION\n1\n13\n-1", "t:4: `13` is not the index of a square"),
        ("[FEN \"8/8/8/8/8/8/8/NN6 w - - 0 1\"]\n1. Nb3", "t:1: the position has 2 knights"),
        ("Start: (0, 0)\nNo solution", "there is no tour here"),
    ] {
        let error = read_first(text, None).expect_err(text).to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn a_walk_on_a_named_board_may_tour_a_part_of_it() {
    for (text, length) in [(SQUARES.into(), 12), (format!("b5 {SQUARES}"), 13)] {
        let read = read_first(&text, Some("8".parse().unwrap())).unwrap();
        assert_eq!((read.path.len(), read.first_fault()), (length, None));
    }
}

#[test]
fn unvisited_squares_may_be_dots_or_zeros() {
    let one_short = read_first("1 4 7 10\n0 9 2 5\n3 6 11 8", None).unwrap();
    assert_eq!((one_short.path.len(), one_short.first_fault()), (11, None));
    for text in
        ["1 . . .\n. . 2 .\n3 . . .", "1 − − −\n−1 − 2 −\n3 − − −", "1 0 0 0\n0 0 2 0\n3 0 0 0"]
    {
        let read = read_first(text, None).unwrap();
        assert_eq!((read.path.len(), read.first_fault()), (3, None));
    }
}

/// The open tour from the corner that a seed gives, if there is one.
fn find_tour(board: Board, seed: u64) -> Option<SquarePath> {
    let request = TourRequest {
        graph: board.into(),
        start: Square::CORNER,
        end: None,
        goal: Goal::Open,
        symmetry: None,
        seed,
    };
    match tour::find(&request, &Stop::default()).unwrap() {
        Answer::Tour(tour, _) => Some(tour),
        Answer::Impossible(_) => None,
    }
}

fn text_of(tour: &SquarePath, notation: Notation) -> String {
    let mut bytes = Vec::new();
    notation.write(tour, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn layers_may_be_separated_by_blank_lines_or_brackets() {
    let tour = find_tour("4x3x2".parse().unwrap(), 1).unwrap();
    let grid = text_of(&tour, Notation::Grid).replace("z = 1\n", "").replace("z = 2\n", "");
    let nested = format!("[[[{}]]]", grid.trim().replace("\n\n", "]],[[").replace('\n', "],["));
    for text in [grid, nested] {
        assert_eq!(read_first(&text, None).unwrap().path, tour, "{text}");
    }
}

/// Asserts that a text was refused with a fix, or gave paths that lie in their frames, which must
/// be any that was given.
#[track_caller]
fn assert_refused_or_in_frame(outcome: Result<Vec<Written>>, given: Option<Board>) {
    match outcome {
        Err(error) => assert!(error.to_string().contains("fix: "), "{error}"),
        Ok(paths) => {
            assert!(!paths.is_empty());
            for Written { path, .. } in paths {
                assert_eq!(path.frame(), given.unwrap_or(path.frame()));
                assert!(path.squares().all(|square| path.frame().contains(square)));
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..Default::default()
    })]

    #[test]
    fn a_tour_is_read_back_from_each_notation(
        board in "[12]?[1-9]x[1-9](x[2-4]|:torus|:cylinder)?", seed: u64,
    ) {
        let board: Board = board.parse().unwrap();
        let is_wrapped = matches!(board.shape(), Shape::Torus | Shape::Cylinder);
        if let Some(tour) = &find_tour(board, seed) {
            for notation in [Notation::Grid, Notation::Csv, Notation::Moves] {
                for given in [Some(board), is_wrapped.then_some(board)] {
                    prop_assert_eq!(&read_first(&text_of(tour, notation), given).unwrap().path, tour);
                }
            }
        }
    }

    #[test]
    fn a_walk_on_any_graph_reads_back(
        graph in prop_oneof![any_graph(3..20), any_piece_on_a_board(3..8)],
        seed: u64,
    ) {
        let heuristic = "warnsdorff".parse().unwrap();
        let walker = Walker::new(&graph, &heuristic, Goal::Open, seed, Kernel::best());
        let trace = walker.trace(graph.corner(), 0, &Stop::default()).unwrap();
        let walk = SquarePath::new(&graph, trace.squares);
        // A walk that is no tour may be refused as doubtful, but is never misread.
        for notation in [Notation::Grid, Notation::Csv, Notation::Moves] {
            match read("t", text_of(&walk, notation), (&graph).into()) {
                Ok(all) => {
                    prop_assert_eq!(all.len(), 1);
                    prop_assert_eq!(&all[0].path, &walk);
                }
                Err(error) => prop_assert!(tour::check(&walk).is_err(), "{}", error),
            }
        }
    }

    #[test]
    fn any_text_is_refused_with_a_fix_or_gives_paths_in_the_given_graph(
        text in "([0-3]|[0-3] |a1|x,y\n|TOUR_SECTION\n|-1 |-- |[\n,#]){0,30}",
        graph in prop_oneof![any_graph(1..5), any_piece_on_a_board(1..4)],
    ) {
        let outcome = read("t", text, (&graph).into());
        assert_refused_or_in_frame(outcome, Some(graph.frame()));
    }

    #[test]
    fn any_text_is_refused_with_a_fix_or_gives_paths_on_their_boards(
        text in "([0-3]|[0-3] |a1|Né|x,y\n|z=1|TOUR_SECTION\n|-1 |4294967295|[\n,;.>·()|#A-]|\\[|\\]){0,30}",
        named: bool,
    ) {
        let board = named.then(|| "2x3".parse().unwrap());
        assert_refused_or_in_frame(read_all(&text, board), board);
    }
}
