//! `knightlab route`, and the kinds `diagonal` and `distances`.

use crate::lab::{Lab, rows};

#[test]
fn the_diagonal_table_states_the_exceptions_and_counts_the_routes() {
    let lab = Lab::new();
    lab.write("d.toml", "kind = 'diagonal'\nboards = ['1..8', 99]\nroutes = true");
    lab.run("run d.toml").exits(0).prints("agree on 9 of 9 boards");
    let table = lab.read("results/d/diagonal.csv");
    let expected = "n,formula,bfs,lower_bound,route_moves,agrees,shortest_routes\n\
        1,0,0,0,0,true,1\n2,,,2,,true,0\n3,4,4,2,4,true,2\n4,2,2,2,2,true,2\n5,4,4,4,4,true,8\n\
        6,4,4,4,4,true,4\n7,4,4,4,4,true,6\n8,6,6,6,6,true,108\n99,66,66,66,66,true,";
    assert!(table.starts_with(expected), "{table}");
    lab.run("run d.toml --set routes=false --no-figures").exits(0);
    assert!(lab.read("results/d/diagonal.csv").ends_with("\n99,66,66,66,66,true\n"));
}

#[test]
fn a_wrong_formula_fails_loudly() {
    let lab = Lab::new();
    lab.write("d.toml", "kind = 'diagonal'\nboards = '4..6'\nformula = 'ceil(2*(n-1)/3)'");
    lab.run("run d.toml").exits(1).says("FAILED: n = 5: the formula gives 3 moves, the search 4");
    let table = lab.rows("results/d/diagonal.csv");
    let agrees: Vec<_> = table.iter().map(|row| &row["agrees"]).collect();
    assert_eq!(agrees, ["true", "false", "true"]);
    lab.run("run d.toml --set formula=n/3").exits(2).says("no number of moves for n = 4");
}

#[test]
fn each_kind_refuses_the_boards_that_it_cannot_take() {
    let lab = Lab::new();
    lab.run("run diagonal --set boards=8x4").exits(2).says("needs a square board");
    lab.run("run distances --set maps=2000").exits(2).says("at most 1,000,000 squares");
    assert!(!lab.path("results").exists());
}

#[test]
fn distances_leave_empty_what_no_route_makes_finite() {
    let lab = Lab::new();
    lab.write("d.toml", "kind = 'distances'\nboards = [1, 3, 4, 8]\nmaps = 3");
    lab.run("run d.toml").exits(0);
    assert!(lab.read("results/d/distances.csv").ends_with(
        "connected\n1x1,1,1,0,0,0,1,true\n3x3,3,3,4,,,8,false\n4x4,4,4,2,5,5,16,true\n8x8,8,8,6,6,6,64,true\n"
    ));
    let squares = lab.rows("results/d/squares.csv");
    let distances: Vec<_> = squares.iter().map(|row| &row["distance"]).collect();
    assert_eq!(distances, ["0", "3", "2", "3", "", "1", "2", "1", "4"]);
}

#[test]
fn a_route_minds_the_corner_and_may_not_exist() {
    let lab = Lab::new();
    lab.run("route 8 --from a1 --to b2").exits(0).prints("from 1,1 to 2,2: 4 moves");
    lab.run("route 8x8:torus --to b2 --count").exits(0).prints("2 moves").prints("routes   2\n");
    lab.run("route 3 --to b2").exits(1).says("there is no route");
    lab.run("route 2").exits(1).says("there is no route");
    lab.run("route 8 --to 9,9").exits(2).says("off the 8x8 board");
    lab.run("route 0").exits(2).says("cannot be 0");
}

#[test]
fn a_route_is_drawn_on_any_shape() {
    let lab = Lab::new();
    for (board, moves) in [("1000", "666 moves"), ("7x6:torus", "2 moves"), ("4x4x4", "3 moves")] {
        lab.run(&format!("route {board} --figure route.svg")).exits(0).prints(moves);
        assert!(lab.read("route.svg").contains(moves));
    }
}

#[test]
fn a_listed_route_is_made_of_knight_moves() {
    for (board, last) in [("99", vec![99, 99]), ("20x3", vec![20, 3]), ("4x5x6", vec![4, 5, 6])] {
        let table = rows(&Lab::new().run(&format!("route {board} --format csv")).exits(0).stdout);
        let axes = &["x", "y", "z"][..last.len()];
        let squares: Vec<Vec<i32>> = table
            .iter()
            .map(|row| axes.iter().map(|&axis| row[axis].parse().unwrap()).collect())
            .collect();
        assert_eq!(squares.first(), Some(&vec![1; last.len()]));
        assert_eq!(squares.last(), Some(&last));
        for pair in squares.windows(2) {
            let squared_length: i32 =
                pair[0].iter().zip(&pair[1]).map(|(a, b)| (a - b).pow(2)).sum();
            assert_eq!(squared_length, 5, "{pair:?} is no knight's move");
        }
    }
}

#[test]
fn the_diagonal_is_argued_and_says_whether_it_was_searched() {
    let lab = Lab::new();
    lab.run("route 99 --format vectors").exits(0).prints("34(1,2) + (2,-1) + 31(2,1)\n");
    lab.run("route 5").exits(0).prints("3k + 2").prints("at least 3 moves").prints("finds 4 too");
    for side in ["1000000000000", "1e12x1e12", "10^12 --from a1 --to 1e12,1e12"] {
        let answer = lab.run(&format!("route {side}")).exits(0);
        answer.prints(": 666,666,666,666 moves").prints("BFS did not check");
    }
    lab.run("route 1e12 --to b2").exits(2).says("too large to search");
    for side in ["1000000000001", "1e30", "10^99"] {
        lab.run(&format!("route {side}")).exits(2).says("up to 10^12");
    }
}
