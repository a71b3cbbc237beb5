//! `knightlab king`, and the kinds `king` and `kinggraphs`.

use crate::lab::Lab;

/// A squaregraph of five faces around the vertex `o`.
const FIVE_FACES: &str = "o a v b\no b w c\no c x d\no d y e\no e z a\n";

#[test]
fn the_table_keeps_apart_what_is_certified_quoted_and_only_bounded() {
    let lab = Lab::new();
    lab.write("k.toml", "kind = 'king'\nboards = ['2x5', 3, '3x5', '3x20', 8]");
    let crossings = || -> Vec<String> {
        let columns =
            ["crossings_rerouted", "crossings_best", "crossing_number", "crossing_number_basis"];
        let table = lab.rows("results/k/king.csv");
        table.iter().map(|row| columns.map(|column| row[column].as_str()).join(",")).collect()
    };
    lab.run("run k.toml").exits(0).prints("on 5 of 5 boards");
    let mut expected = [
        ",0,0,planar",
        "0,0,0,planar",
        "4,2,,upper-bound",
        "34,17,,upper-bound",
        "45,45,45,theorem",
    ];
    assert_eq!(crossings(), expected);
    lab.run("run k.toml --set certify=true --no-figures").exits(0).says("leaves out 2 boards");
    expected[2] = "4,2,2,certified";
    assert_eq!(crossings(), expected);
}

#[test]
fn the_table_of_drawings_holds_every_vertex_and_crossing() {
    let lab = Lab::new();
    lab.write("k.toml", "kind = 'king'\nboards = 4\ndraw = 4");
    lab.run("run k.toml").exits(0);
    let table = lab.rows("results/k/drawings.csv");
    let count = |drawing: &str, part: &str| {
        table.iter().filter(|row| row["drawing"] == drawing && row["part"] == part).count()
    };
    let drawings = ["4x4 straight", "4x4 rerouted", "4x4 ring"];
    assert_eq!(drawings.map(|drawing| count(drawing, "crossing")), [9, 5, 4]);
    assert_eq!(drawings.map(|drawing| count(drawing, "vertex")), [16; 3]);
    lab.run("king 4 --figure best.svg").exits(0);
    for figure in ["results/k/drawing-4x4-ring.svg", "best.svg"] {
        assert!(lab.read(figure).contains("4 crossings"));
    }
}

#[test]
fn one_board_is_counted_or_refused() {
    let lab = Lab::new();
    lab.run("king 8").exits(0).prints("(2n-2)(2n-1) = 210").prints("3:4 5:24 8:36");
    lab.run("king 3x6").exits(0).prints("not proved");
    lab.run("king 3x6 --certify").exits(0).prints("3: an exhaustive search");
    lab.run("king 8 --certify").exits(2).says("at most 6 crossings");
    lab.run("king 2x9 --drawing rerouted --figure k.svg").exits(2).says("no rerouted drawing");
    lab.run("king 8:torus").exits(2).says("flat rectangles only");
    lab.run("king 30000").exits(2).says("at most 25,000,000 squares");
}

#[test]
fn each_export_holds_every_edge() {
    let lab = Lab::new();
    let count = |line: &str, mark: &str| lab.run(line).exits(0).stdout.matches(mark).count();
    // The king's graph of 8x8 has 210 edges.
    assert_eq!(count("king 8 --format graphml", "<edge "), 210);
    assert_eq!(count("king 8 --format dot", " -- "), 210);
    assert_eq!(count("king 8 --format edges", "\n"), 210);
}

#[test]
fn the_knights_graph_is_exported_by_export_and_not_by_king() {
    let lab = Lab::new();
    let count = |line: &str, mark: &str| lab.run(line).exits(0).stdout.matches(mark).count();
    // The knight's graph of 8x8 has 168 edges, and that of the torus has four for each square.
    assert_eq!(count("export 8 --format dot", " -- "), 168);
    assert_eq!(count("export 8:torus --format edges", "\n"), 256);
    assert_eq!(count("export 3 --format graphml", "<node "), 9);
    lab.run("export 3 --format edges").exits(0).prints("1,1 3,2\n").says("no edge (1 here)");
    lab.run("king 8 --knight --format dot").exits(2).says("unexpected argument '--knight'");
}

#[test]
fn a_drawn_rectangle_exports_as_the_kings_graph() {
    let lab = Lab::new();
    lab.write("shape.txt", "\u{feff}###\r\n###\r\n");
    let from_faces = lab.run("king --squaregraph shape.txt --format dot").exits(0);
    assert_eq!(from_faces.stdout, lab.run("king 4x3 --format dot").stdout);
}

#[test]
fn a_squaregraph_is_counted_or_its_fault_is_named() {
    let lab = Lab::new();
    lab.write("five.txt", FIVE_FACES);
    lab.run("king --squaregraph five.txt").exits(0).prints("11 (1 interior)").prints("25; V");
    lab.write("three.txt", "o a v b\no b w c\no c x a\n");
    lab.run("king --squaregraph three.txt").exits(2).says("three.txt: the interior vertex `o`");
    let graph = format!("[[graph]]\nname = '=five'\nshape = '''\n{FIVE_FACES}'''\n");
    lab.write("k.toml", format!("kind = 'kinggraphs'\n{graph}"));
    lab.run("run k.toml").exits(0);
    assert!(
        lab.read("results/k/kinggraphs.csv").ends_with("'=five,5,11,1,25,25,3:5 5:5 10:1,5,true\n")
    );
    lab.write("k.toml", format!("kind = 'kinggraphs'\n{graph}{graph}"));
    lab.run("run k.toml").exits(2).says("two graphs are named");
}
