//! Budgets and rounds for hard graphs, fixed edges, and counts between two squares.

use crate::lab::Lab;

/// Six vertices in a ring, with four chords. Three of its six closed tours have both fixed edges.
const FIXED: &str = "TYPE : HCP\nDIMENSION : 6\nEDGE_DATA_FORMAT : EDGE_LIST\nEDGE_DATA_SECTION\n\
                     1 2\n2 3\n3 4\n4 5\n5 6\n6 1\n1 4\n2 5\n3 6\n1 3\n-1\nFIXED_EDGES :\n1 4\n2 5\n-1\nEOF\n";

/// The generalised Petersen graph with step 2. It has a closed tour unless `n` is 5 modulo 6.
fn petersen(n: usize) -> String {
    let edges = (0..n).flat_map(|i| [(i, (i + 1) % n), (i, n + i), (n + i, n + (i + 2) % n)]);
    let lines: Vec<String> = edges.map(|(a, b)| format!("e {} {}\n", a + 1, b + 1)).collect();
    format!("p edge {} {}\n{}", 2 * n, 3 * n, lines.concat())
}

#[test]
fn what_a_budget_leaves_is_undecided_and_a_larger_one_carries_on() {
    let lab = Lab::new();
    lab.write("easy.col", petersen(6));
    lab.write("hard.col", petersen(3599));
    let keys = "boards = ['hard.col', 'easy.col']\nstarts = []\n[[tour]]\nboard = 'hard.col'\ngoal = 'closed'";
    lab.write("t.toml", format!("kind = 'tours'\n{keys}"));
    let verdicts = || {
        let rows = lab.rows("results/t/existence.csv").into_iter();
        let mut cells: Vec<String> =
            rows.map(|row| format!("{}/{}", row["closed"], row["undecided"])).collect();
        cells.push(lab.rows("results/t/tours.csv")[0]["outcome"].clone());
        cells
    };
    lab.run("run t.toml --set budget=100ms").exits(0).prints("hard.col: undecided");
    assert_eq!(verdicts(), ["/true", "true/false", "undecided"]);

    lab.run("run t.toml --set budget=21s --prepare").exits(0);
    lab.run("status results/t").exits(3).prints("round 2").prints("later rounds: up to about 41 s");
    for shard in ["0/3", "2/3"] {
        lab.run(&format!(
            "run t.toml --set budget=21s --shard {shard} --out shard-{}",
            &shard[..1]
        ))
        .exits(0);
    }
    lab.run("merge results/t shard-0/t shard-2/t").exits(0);
    assert_eq!(verdicts(), ["false/false", "true/false", "impossible"]);
}

#[test]
fn starts_that_a_budget_leaves_get_no_verdict() {
    let lab = Lab::new();
    lab.write("hard.col", petersen(83));
    lab.write("t.toml", "kind = 'tours'\nboards = 'hard.col'\nbudget = 1");
    lab.run("run t.toml").exits(0);
    assert_eq!(lab.rows("results/t/existence.csv")[0]["tour_starts"], "");
    let start = lab.rows("results/t/starts.csv").remove(100);
    assert_eq!([&start["tour"], &start["reason"]], ["", "undecided"]);
    lab.run("run t.toml --set budget=1m").exits(0);
    let board = lab.rows("results/t/existence.csv").remove(0);
    assert_eq!([&board["tour_starts"], &board["closed"]], ["166", "false"]);
    lab.refuses("kind = 'tours'\nboards = 5\nbudget = '0s'", "cannot be 0");
}

#[test]
fn fixed_edges_are_honoured_or_refused_by_name() {
    let lab = Lab::new();
    lab.write("fixed.hcp", FIXED);
    for method in ["sweep", "search"] {
        lab.run(&format!("count fixed.hcp --method {method}"))
            .exits(0)
            .prints("closed tours: 3 undirected");
    }
    lab.write("found.txt", lab.run("tour fixed.hcp --closed").exits(0).stdout);
    lab.run("check found.txt --board fixed.hcp").exits(0);
    lab.write("ring.txt", "1 2 3 4 5 6");
    lab.run("check ring.txt --board fixed.hcp")
        .exits(1)
        .prints("lacks the fixed edge between vertex 1 and vertex 4");
    lab.write("completed.txt", lab.run("tour fixed.hcp --complete ring.txt").exits(0).stdout);
    lab.run("check completed.txt --board fixed.hcp").exits(0);

    for line in ["export fixed.hcp", "route fixed.hcp", "tour fixed.hcp --heuristic warnsdorff"] {
        lab.run(line).exits(2).says("fixed edges");
    }
    for kind in ["walks", "exact", "rare", "tours", "contest", "distances"] {
        lab.refuses(&format!("kind = '{kind}'\nboards = 'fixed.hcp'"), "fixed edges");
    }
    lab.write("stray.hcp", FIXED.replace("2 5\n-1\nEOF", "2 6\n-1\nEOF"));
    lab.run("count stray.hcp").exits(2).says("the fixed edge 2 6 is not among the edges");
}

/// The values are those of a plain program, and of OEIS A001184.
#[test]
fn tours_between_two_squares_are_counted() {
    let lab = Lab::new();
    lab.run("count 5 --start a1 --end e5").exits(0).prints("tours from 1,1 to 5,5: 56");
    lab.run("count 5 --start a1 --end a2").exits(0).prints("tours from 1,1 to 1,2: 0");
    lab.run("count 5 --start a1").exits(2);
    let keys = "kind = 'count'\npiece = 'wazir'\nboards = ['5x4', 5, 7, 9]\nstart = 'corner'";
    lab.write("c.toml", format!("{keys}\nend = 'far-corner'"));
    lab.run("run c.toml").exits(0);
    let counts = lab.rows("results/c/counts.csv");
    assert_eq!(
        counts.iter().map(|row| &row["paths"]).collect::<Vec<_>>(),
        ["20", "104", "111712", "2688307514"]
    );
    lab.refuses(keys, "`end` is missing");
}
