//! Graph files as people save them, their vertices' names, and verdicts that must not be false.

use std::fs;
use std::process::Command;

use crate::lab::{Lab, source};

/// A folder with a copy of each of these files or folders of `tests/data`.
fn lab(data: &[&str]) -> Lab {
    let lab = Lab::new();
    for name in data {
        let from = source(&format!("tests/data/{name}"));
        let copied = Command::new("cp").arg("-R").args([from, lab.path("")]).status().unwrap();
        assert!(copied.success(), "{name}");
    }
    lab
}

/// The cells of one column of a table.
fn column(lab: &Lab, table: &str, name: &str) -> Vec<String> {
    lab.rows(table).iter().map(|row| row[name].clone()).collect()
}

/// The names of the files in `forms`, each of which holds the same graph.
fn form_names(lab: &Lab) -> Vec<String> {
    let entries = fs::read_dir(lab.path("forms")).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn every_form_of_one_graph_gives_its_counts_and_says_what_was_read() {
    let lab = lab(&["graphs/forms"]);
    let names = form_names(&lab);
    assert_eq!(names.len(), 23);
    for name in names {
        let counted =
            lab.run(&format!("count forms/{name}")).exits(0).says("6 vertices and 10 edges");
        let counts =
            "closed tours: 6 undirected, 12 directed\nopen tours: 48 undirected, 96 directed";
        assert_eq!(counted.stdout, format!("{name}\n{counts}\n"));
    }
    lab.run("count forms/pandas.csv").says("`New York` and `Boston`");
    lab.run("count forms/loop.col").says("dropped 1 loop");
}

#[test]
fn a_shape_may_have_spaces_between_its_cells() {
    let lab = lab(&["boards/spaced.txt"]);
    lab.run("count spaced.txt --piece king")
        .exits(0)
        .prints(": 71 undirected")
        .prints(": 1,690 undirected");
}

#[test]
fn the_folder_of_a_packed_file_stands_alone() {
    let lab = lab(&["graphs/forms"]);
    lab.write("e.toml", "kind = 'count'\nboards = ['forms/packed.col.gz', 'forms/snap.txt']");
    lab.run("run e.toml").exits(0);
    fs::remove_dir_all(lab.path("forms")).unwrap();
    for command in ["verify results/e --all", "plot results/e", "run results/e --fresh"] {
        lab.run(command).exits(0);
    }
    assert_eq!(column(&lab, "results/e/counts.csv", "open_undirected"), ["48", "48"]);
}

#[test]
fn a_vertex_goes_by_its_name_and_a_clash_with_a_number_is_refused() {
    let lab = lab(&["graphs/forms"]);
    lab.run_args(&["tour", "forms/pandas.csv", "--start", "El Paso", "--end", "Reno"])
        .exits(0)
        .says("from vertex El Paso to vertex Reno");
    lab.run("route forms/loop.col --from 5 --to number:1").exits(0).prints("vertex 5 to vertex 1");
    lab.run("tour forms/pandas.csv --start Bostn").exits(2).says("did you mean `Boston`?");
    lab.run("tour forms/pandas.csv --start b1").exits(2).says("has no vertex `b1`");

    lab.write("board.edges", lab.run("export 6").stdout);
    lab.run("tour board.edges --start 2,1").exits(2).says("`name:2,1` or `number:2`");
    for (spelling, name) in
        [("name:2,1", "2,1"), ("number:2", "3,2"), ("4,4", "4,4"), ("1,1", "1,1")]
    {
        let found = lab.run(&format!("tour board.edges --start {spelling}")).exits(0);
        assert_eq!(found.stdout.lines().next(), Some(name));
    }
    lab.refuses(
        "kind = 'walks'\nboards = 'board.edges'\nstarts = '2,1'",
        "`name:2,1` or `number:2`",
    );
}

#[test]
fn a_start_is_found_by_its_name_in_each_graph() {
    let lab = Lab::new();
    // These graphs differ only in their vertices' names, so their units have one key.
    lab.write("end.edges", "v1 b\nb c\n");
    lab.write("middle.edges", "a v1\nv1 c\n");
    let boards = "boards = ['end.edges', 'middle.edges']\nstarts = 'v1'";
    for (kind, table, result, expected) in [
        ("walks", "starts", "tours", ["1", "0"]),
        ("exact", "exact", "tours", ["1", "0"]),
        ("tours", "starts", "tour", ["true", "false"]),
    ] {
        lab.write(&format!("{kind}.toml"), format!("kind = '{kind}'\n{boards}"));
        lab.run(&format!("run {kind}.toml --no-figures")).exits(0);
        lab.run(&format!("verify results/{kind} --all")).exits(0);
        let table = format!("results/{kind}/{table}.csv");
        assert_eq!(column(&lab, &table, "vertex"), ["v1", "v1"]);
        assert_eq!(column(&lab, &table, result), expected);
    }
}

#[test]
fn without_a_start_a_tour_may_begin_anywhere() {
    let lab = lab(&["boards/square-sums-15.edges"]);
    lab.run("tour square-sums-15.edges").exits(0).says("from vertex 8 to vertex 9");
    lab.run("tour 8 --remove c1").exits(0);
    for options in ["--start corner", "--end 9", "--heuristic warnsdorff"] {
        lab.run(&format!("tour square-sums-15.edges {options}")).exits(1).says("from vertex 1");
    }
    // No argument rules out a tour from these graphs' first vertices, so those are searched first.
    lab.write("kite.edges", "hub a\na b\nb hub\nhub tail\n");
    lab.run("tour kite.edges").exits(0).says("to vertex tail");
    lab.write("three.edges", "o a\na b\nb o\no c\nc d\nd o\no e\ne f\nf o\n");
    lab.run("tour three.edges").exits(1).says("has no tour: a complete search finds none");
}

#[test]
fn a_stored_search_from_the_corner_is_kept_and_other_starts_are_added() {
    let lab = lab(&["wrong-verdicts/corner"]);
    lab.run("status corner").exits(3).prints("3 of 4 units");
    lab.run("run corner --no-figures").exits(0);
    assert_eq!(column(&lab, "corner/tours.csv", "outcome"), ["tour", "tour", "impossible"]);
    assert_eq!(
        column(&lab, "corner/tours.csv", "vertex")[0],
        column(&lab, "corner/paths.csv", "vertex")[0]
    );
    lab.run("verify corner --all").exits(0);
}

#[test]
fn two_squares_have_no_closed_tour() {
    let lab = Lab::new();
    lab.write("two.edges", "a b");
    for board in ["2x1:torus", "1x2:torus", "1x2:cylinder", "2x1 --piece king", "two.edges"] {
        lab.run(&format!("tour {board} --closed")).exits(1).says("at least 3 squares");
        lab.run(&format!("tour {board} --closed --heuristic random --rescue euler")).exits(1);
        lab.run(&format!("count {board}"))
            .exits(0)
            .prints("closed tours: 0 ")
            .prints("open tours: 1 ");
        lab.write("tour", lab.run(&format!("tour {board}")).exits(0).stdout);
        lab.run(&format!("check tour --board {board}")).exits(0).prints("An open tour");
    }
    for (kind, table, none) in [
        ("walks", "rates", "0"),
        ("exact", "totals", "0"),
        ("orders", "totals", "0"),
        ("tours", "existence", "false"),
    ] {
        lab.write(&format!("{kind}.toml"), format!("kind = '{kind}'\nboards = '2x1:torus'"));
        lab.run(&format!("run {kind}.toml --no-figures")).exits(0);
        assert_eq!(column(&lab, &format!("results/{kind}/{table}.csv"), "closed"), [none]);
    }
    lab.refuses("kind = 'rare'\nboards = '2x1:torus'\ngoal = 'closed'", "no start is viable");
}

#[test]
fn only_the_stored_walks_of_two_squares_are_made_again() {
    let lab = lab(&["wrong-verdicts/two-squares"]);
    assert_eq!(column(&lab, "two-squares/rates.csv", "closed"), ["2", "2", "0"]);
    lab.run("status two-squares").exits(3).prints("1 of 3 units");
    lab.run("run two-squares --no-figures").exits(0);
    assert_eq!(column(&lab, "two-squares/rates.csv", "closed"), ["0", "0", "0"]);
}

#[test]
fn a_paper_takes_no_closed_tour_of_two_squares_from_a_clone() {
    let lab = lab(&["wrong-verdicts/two-squares-exact"]);
    assert_eq!(column(&lab, "two-squares-exact/exact.csv", "closed"), ["1", "1"]);
    lab.run("status two-squares-exact").prints("before a correction");
    lab.write("paper.toml", "kind = 'paper'\nfrom = 'two-squares-exact'");
    lab.run("run paper.toml --out . --no-figures").exits(0);
    assert_eq!(column(&lab, "two-squares-exact/exact.csv", "closed"), ["0", "0"]);
}

#[test]
fn starts_that_were_not_asked_about_are_not_counted_as_none() {
    let lab = Lab::new();
    lab.write("e.toml", "kind = 'tours'\nboards = '5..7x5..7'\nstarts = []");
    lab.run("run e.toml").exits(0);
    for name in ["viable_starts", "tour_starts"] {
        assert_eq!(column(&lab, "results/e/existence.csv", name), [""; 9]);
    }
}

#[test]
fn a_sound_path_among_fillers_gets_both_readings_and_no_verdict() {
    let lab = lab(&["tours/holes-as-dots.txt", "tours/ragged.txt"]);
    let grid = lab.read("holes-as-dots.txt");
    for filler in [" .", " 0", "-1", " _", " -"] {
        lab.write("grid", grid.replace(" .", filler));
        let doubt = lab.run("check grid").exits(2).says("An open tour of 6x5 less");
        assert_eq!(doubt.says("stops after 26 of 30 squares").stdout, "");
    }
    lab.write("shape.txt", ".####.\n######\n######\n######\n##..##\n");
    lab.run("check holes-as-dots.txt --board shape.txt").exits(0);
    lab.run("check holes-as-dots.txt --board 6x5").exits(1);
    lab.write("slip", grid.replace("10 15", "15 10"));
    lab.run("check slip").exits(1).prints("is not a knight's move");

    lab.run("check ragged.txt").exits(2).says("a tour of a shape");
    lab.write("staggered", " 1  4  7 10\n   12  9  2  5\n 3  6  8 11\n");
    lab.run("check staggered").exits(2).says("indented differently");
}

#[test]
fn a_stored_start_keeps_the_meaning_that_it_was_stored_with() {
    let lab = lab(&["wrong-verdicts/vertices"]);
    // `2,1` and `c1` are the names of vertices 3 and 5, and were stored as vertices 2 and 3.
    lab.run("run vertices --no-figures").exits(0);
    lab.run("verify vertices --all").exits(0);
    lab.run("run vertices --fresh --no-figures").exits(0);
    assert_eq!(column(&lab, "vertices/starts.csv", "x"), ["2", "3"]);

    lab.run("run vertices --set starts=2,1").exits(2).says("`number:2`");
    lab.run("run vertices --set starts=c1 --no-figures").exits(0);
    assert_eq!(column(&lab, "vertices/starts.csv", "vertex"), ["c1"]);
    lab.run("run vertices --fresh --no-figures").exits(0);
    assert_eq!(column(&lab, "vertices/starts.csv", "vertex"), ["c1"]);
    lab.run("verify vertices --all").exits(0);
}

#[test]
fn a_stored_list_of_edges_opens_although_a_new_run_refuses_it() {
    let lab = lab(&["wrong-verdicts/mixed"]);
    lab.run("status mixed").exits(0);
    lab.run("verify mixed --all").exits(0);
    lab.run("run mixed --fresh --no-figures").exits(0).says("its layout is in doubt");
    assert_eq!(column(&lab, "mixed/counts.csv", "open_undirected"), ["6"]);

    lab.write("other.edges", "a,b\nb c\n");
    let boards = format!("boards='{}'", lab.path("other.edges").display());
    lab.run_args(&["run", "mixed", "--set", &boards]).exits(2).says("cannot read the line `b c`");
}

#[test]
fn an_experiment_says_what_it_read_in_a_few_lines() {
    let lab = lab(&["graphs/forms"]);
    let boards: Vec<String> = form_names(&lab).iter().map(|name| format!("forms/{name}")).collect();
    lab.write("e.toml", format!("kind = 'count'\nboards = {boards:?}"));
    let run = lab.run("run e.toml --no-figures").exits(0).says("read 18 more files: 18 graphs");
    // Five files have a line each, and the rest share a sixth.
    assert_eq!(run.stderr.matches("6 vertices and 10 edges").count(), 6);
    assert!(!lab.read("results/e/manifest.toml").contains(".gz\" = "));
}

#[test]
fn a_paper_takes_no_count_of_a_graph_that_was_misread() {
    for has_journal in [true, false] {
        let lab = lab(&["wrong-verdicts/misread", "graphs/forms/names-with-spaces.edges"]);
        if !has_journal {
            fs::remove_dir_all(lab.path("misread/journal")).unwrap();
        }
        assert_eq!(column(&lab, "misread/counts.csv", "closed_undirected"), ["0"]);
        let status = lab.run("status misread").prints("before a correction");
        status.exits(if has_journal { 3 } else { 0 });
        lab.write("misread.toml", "kind = 'count'\nboards = 'names-with-spaces.edges'");
        lab.write("paper.toml", "kind = 'paper'\nfrom = 'misread.toml'");
        lab.run("run paper.toml --out . --no-figures").exits(0);
        assert_eq!(column(&lab, "misread/counts.csv", "closed_undirected"), ["6"]);
    }
}
