//! Lists of edges and of neighbours, in the layouts that people and their libraries save.

use proptest::prelude::*;

use super::{named_edges, read};
use crate::board::any_graph;

/// The edges of a file as `a-b` with `/` between them, in a fixed order.
#[track_caller]
fn edges(name: &str, text: &str) -> String {
    let graph = read(name, text).unwrap_or_else(|error| panic!("{text}\n{error}"));
    named_edges(&graph).iter().map(|ends| ends.join("-")).collect::<Vec<_>>().join("/")
}

#[test]
fn every_layout_of_one_numbered_graph_gives_it() {
    for text in [
        "1\t2\n1 3\n2   3 # a remark\n3 4 #another",
        "1\t\t2\n1\t\t3\n2\t\t3\n3\t\t4",
        "1|2|{}\n1|3|{}\n2|3|{}\n3|4|{'colour': 'a, #b'}",
        "1;2;2,5\n1;3;1\n2;3;0,5\n3;4;NA",
        "1 2\t2.5\n1 3\t1\n2 3\t1\n3 4\t1",
        "1 2 red\n1 3 red\n2 3 blue\n3 4 red",
        "1 - 2\n1 - 3\n2 - 3\n3 - 4",
        "1-2\n1-3\n2-3\n3-4",
        "1 -- 2;\n1 -- 3;\n2 -- 3;\n3 -- 4;",
        "[1, 2],\n[1, 3],\n[2, 3],\n[3, 4]",
        "(1, 2, {'weight': 2})\n(1, 3, {})\n(2, 3, {})\n(3, 4, {})",
        "1 2\n1 3\n2 2\n2 3\n3 4",
        "4 4\n1 2\n1 3\n2 3\n3 4",
        "4 4\n1 2 0.5\n1 3 1\n2 3 1\n3 4 1",
        "sep=;\nMy graph;;\n;;\nWeight;To;From\n5;2;1\n;3;1\n5;3;2\n5;4;3\n;;",
        "\tsource\ttarget\n0\t1\t2\n1\t1\t3\n2\t2\t3\n3\t3\t4",
        "source target\n1 2 5\n1 3 5\n2 3 1\n3 4 2",
        "\"from\" \"to\"\n\"7\" 1 2\n\"2\" 1 3\n\"3\" 2 3\n\"4\" 3 4",
        "# weight,source,target\n5,1,2\n7,1,3\n5,2,3\n8,3,4",
        "# id source target\n10 1 2\n20 1 3\n30 2 3\n40 3 4",
        "V1 V2\n1 1 2\n2 1 3\n3 2 3\n4 3 4",
        ",0,1\n0,1,2\n1,1,3\n2,2,3\n3,3,4",
        "id,left,right,cost\n7,1,2,1\n8,1,3,1\n9,2,3,1\n5,3,4,1",
        "% sym positive\n% 4 4 4\n1 2 1 100\n1 3 1 101\n2 3 1 102\n3 4 1 103",
        "# Directed graph: g.txt\n1 2\n2 1\n1 3\n3 1\n2 3\n3 2\n3 4\n4 3",
        "#make.py\n# GMT Mon Jan  1 00:00:00 2024\n# \n1 2 3\n2 3\n3 4\n4",
        "1: [2, 3]\n2: [3]\n3: [4]\n4: []",
        "c from a collection\np 4 4\ne 1 2\ne 1 3\ne 2 3\ne 3 4",
        "%MatrixMarket matrix array real symmetric\n4 4\n0\n1\n2.5\n0\n0\n1\n0\n0\n1\n0",
    ] {
        for name in ["g.edges", "g.txt", "g.csv.gz"] {
            assert_eq!(edges(name, text), "1-2/1-3/2-3/3-4", "{text}");
        }
    }
}

#[test]
fn names_keep_their_spaces_commas_and_quotation_marks() {
    for (text, expected) in [
        ("Node 1,Node 2\nNode 2,Node 3", "Node 1-Node 2/Node 2-Node 3"),
        ("Ann,New York\nNew York,Bo\nBo,El Paso", "Ann-New York/Bo-El Paso/Bo-New York"),
        ("Lee, J\tWu, K\nWu, K\tLi", "Lee, J-Wu, K/Li-Wu, K"),
        ("\"Lee, J\",\"5\"\" nail\"\nx,\"Lee, J\"", "5\" nail-Lee, J/Lee, J-x"),
        ("\"a \\\"b\\\"\" \"c d\"", "a \"b\"-c d"),
        ("Hall,Room #2\nRoom #2,Room #3 # far", "Hall-Room #2/Room #2-Room #3"),
        ("(0, 1),(0, 2),{}\n(0, 2),(1, 2),{}", "(0, 1)-(0, 2)/(0, 2)-(1, 2)"),
        ("('a', 'b c')\n('b c', 'd')", "a-b c/b c-d"),
        ("1 1\t2 3\n2 3\t3 1", "1 1-2 3/2 3-3 1"),
        ("1,1,1 2,3,1\n2,3,1 1,1,2", "1,1,1-2,3,1/1,1,2-2,3,1"),
        ("1,1 2,3\n2,3 hub\nhub 1,1", "1,1-2,3/1,1-hub/2,3-hub"),
        ("city_a,city_b\nRome,Oslo\nOslo,Lima", "Lima-Oslo/Oslo-Rome"),
        ("0,1\nRome,Oslo\nOslo,Lima", "Lima-Oslo/Oslo-Rome"),
        ("0,Rome,Oslo\n1,Oslo,Lima", "Lima-Oslo/Oslo-Rome"),
        ("Bill,Ann\nBill,\"bill\"", "Ann-Bill/Bill-bill"),
        ("New York: El Paso\nEl Paso: New York", "El Paso-New York"),
    ] {
        assert_eq!(edges("g.edges", text), expected, "{text}");
    }
}

#[test]
fn a_first_line_that_only_looks_like_a_heading_is_an_edge() {
    for (text, expected) in [
        ("node1 node2\nnode2 node3", "node1-node2/node2-node3"),
        ("1 2\n2 3", "1-2/2-3"),
        ("v1 v2\nv3 v4\nv4 v5", "v1-v2/v3-v4/v4-v5"),
        ("u v\nv w", "u-v/v-w"),
        ("a b\nc d", "a-b/c-d"),
        ("0,1\n1,2\n2,3", "0-1/1-2/2-3"),
        ("1 2 5\n2 3 7\n3 1 2", "1-2/1-3/2-3"),
    ] {
        assert_eq!(edges("g.edges", text), expected, "{text}");
    }
}

#[test]
fn a_layout_that_is_mixed_or_in_doubt_is_refused_with_its_cause() {
    for (text, cause) in [
        (
            "1,2\n2,3\n3 4",
            "g.txt:3: cannot read the line `3 4`: those above it have names separated by commas",
        ),
        ("1 2\n2, 3\n3 1", "`2,` has a separator"),
        ("a,b\nb,c 2.5\nc,a", "may be one name, or a name and a weight"),
        (
            "1,1 A\n1,2 A\n1,1 B\n1,2 B",
            "may be separated by commas, as `1` and `1 A`, or by spaces",
        ),
        ("New York Boston\nBoston Reno", "is no weight"),
        ("0,1,2\n1,1,6\n2,1,4\n3,2,3", "may number the rows"),
        ("from\tto\n3\t1\t2\n1\t1\t3\n4\t2\t3\n2\t3\t4", "may number the rows"),
        ("0 1 4\n1 0 2\n2 1 3\n3 2 4\n4 3 0", ".adjlist"),
        ("1 2 3 4\n2 1 3 4\n3 1 2 4\n4 1 2 3", "4 columns"),
        ("e 1 2\ne 2 3", "`e` is on every line"),
        ("0 1 1\n1 0 1\n1 1 0", "a matrix"),
        (",a,b\na,0,1\nb,1,0", "a matrix"),
        ("x1,y1,x2,y2\n1,1,2,3\n2,3,3,1", "does not say which columns"),
        ("Id,Label\n1,Rome\n2,Oslo", "does not say which columns"),
        ("home,away\nRome,Oslo\nOslo,Lima", "may be a heading"),
        ("0,1\n1,2\n1,3\n2,3", "the heading that pandas gives"),
        ("4 3\n1 2\n2 3\n3 4", "the numbers of vertices and edges"),
        ("3 9\n1 2\n2 3", "the numbers of vertices and edges"),
        ("source,target\n1,2\nsource,target\n2,3", "g.txt:3: this line repeats the heading"),
        ("source,target\n1,2.0\n2,3.0", "`2.0` and `2`"),
        ("source,target\nRome,Oslo\nOslo,Lima\nLima,Rome\nrome,Oslo", "`rome` and `Rome`"),
        ("1,2\n2,3\n3,NA", "missing value"),
        ("1,2\n#REF!,3\n2,3", "g.txt:2: `#REF!` marks a missing value"),
        ("#rust,#go\nc,#go", "may be edges or comments"),
        ("# a\nb 1\nc 1\n# b\nc 2", "LGL"),
        ("[(1, 2), (2, 3)]", "cannot read the line"),
        ("Source,Target,Type\n1,2,Directed", "no edge leads back from `2` to `1`"),
        ("# Directed graph: g.txt\n1 2\n2 1\n2 3", "no edge leads back from `3` to `2`"),
        ("% bip unweighted\n1 1\n1 2", "bipartite"),
        ("# Nodes: 4 Edges: 2\n1 2\n2 3", "promises 4 vertices"),
    ] {
        let message = read("g.txt", text).expect_err(text).to_string();
        assert!(message.contains(cause), "{text}\n{message}");
        assert!(message.contains("fix: "), "{text}\n{message}");
    }
}

proptest! {
    #[test]
    fn a_table_of_any_graph_is_read_rightly_or_refused(
        graph in any_graph(3..9),
        name in prop::sample::select(&["{}", "v{}", "Node {}", "({}, 1)", "{},1", "\"Lee, {}\""][..]),
        separator in prop::sample::select(&[" ", "\t", ",", ", ", ";", "|", " -- "][..]),
        has_heading: bool,
        last_field in prop::sample::select(&[None, Some("{}"), Some("2.5"), Some("{'weight': 1}")][..]),
    ) {
        let is_bare = !name.starts_with(['(', '"']);
        let would_be_cut = is_bare && name.contains(separator.chars().next().unwrap());
        prop_assume!(!would_be_cut);
        let name_of = |vertex: u32| name.replace("{}", &(vertex + 1).to_string());
        let mut lines = Vec::new();
        if has_heading {
            lines.push(format!("source{separator}target"));
        }
        let mut expected = Vec::new();
        for edge in graph.numbered_edges() {
            let ends = edge.map(name_of);
            let fields: Vec<&str> = ends.iter().map(String::as_str).chain(last_field).collect();
            lines.push(fields.join(separator));
            expected.push(ends.map(|end| end.replace('"', "")));
        }
        match read("g.edges", &lines.join("\n")) {
            Ok(read_back) => prop_assert_eq!(named_edges(&read_back), expected, "{:?}", lines),
            // A few lines may not show their layout.
            Err(error) => prop_assert!(expected.len() < 8, "{:?}: {}", lines, error),
        }
    }
}
