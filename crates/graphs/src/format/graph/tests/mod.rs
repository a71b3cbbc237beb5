//! The readers on what networkx 3 and nauty 2.8 write, on faulty files, and on what we write.

mod layouts;

use knightlab_base::ErrorKind;
use proptest::prelude::*;

use super::*;
use crate::board::{Square, any_graph};
use crate::format::board::BoardFiles;

/// The one graph in a file of this name and text.
fn read(name: &str, text: &str) -> Result<Graph> {
    BoardFiles::new(&|_| Ok(text.into())).graph(name)
}

/// The graphs in a file of `tests/data/graphs`.
fn stored(name: &str) -> Result<Vec<Graph>> {
    let path = format!("{}/../../tests/data/graphs/{name}", env!("CARGO_MANIFEST_DIR"));
    BoardFiles::default().graphs(&path).map(Option::unwrap)
}

/// A graph's edges by the names of their ends, in a fixed order.
fn named_edges(graph: &Graph) -> Vec<[String; 2]> {
    let name = |vertex: u32| graph.vertex_name(Square::new(vertex + 1, 1)).unwrap();
    let mut edges: Vec<_> = graph.numbered_edges().map(|edge| edge.map(name)).collect();
    for edge in &mut edges {
        edge.sort();
    }
    edges.sort();
    edges
}

#[test]
fn the_files_of_networkx_give_one_graph() {
    let graphml = stored("petersen.graphml").unwrap().remove(0);
    assert_eq!(graphml, stored("petersen.g6").unwrap()[0]);
    assert_eq!(named_edges(&graphml).len(), 15);
    for name in ["petersen.edges", "petersen-weighted.edges", "petersen-data.edges"] {
        let listed = stored(name).unwrap().remove(0);
        assert_eq!(named_edges(&listed), named_edges(&graphml), "{name}");
        assert_eq!(listed.vertex_names()[..4], ["v0", "v1", "v4", "v5"]);
    }
}

#[test]
fn the_files_of_nauty_are_read() {
    let graph6 = stored("random70.g6").unwrap();
    assert_eq!(graph6, stored("random70.col").unwrap());
    assert_eq!(graph6[0].square_count(), 70);
    let connected = stored("connected5.g6").unwrap();
    assert_eq!(connected.len(), 21);
    assert_eq!(connected[20].to_string(), "connected5.g6#21");
    assert_eq!(stored("random70.s6").unwrap(), graph6);
    assert_eq!(stored("connected5.s6").unwrap(), connected);
    assert_eq!(stored("connected5.g6#21").unwrap()[0].numbered_edges().count(), 10);
    for (name, cause) in [
        ("connected5.g6#22", "no graph #22"),
        ("digraph6.g6", "digraph6.g6:1: the format digraph6 makes this a directed graph"),
        ("directed.graphml", "directed.graphml:3: edgedefault=\"directed\""),
    ] {
        let message = stored(name).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_triangle_with_a_tail_is_the_same_however_it_is_written() {
    let expected = read("g.g6", "Cx").unwrap();
    assert_eq!(expected.numbered_edges().collect::<Vec<_>>(), [[0, 1], [0, 2], [1, 2], [2, 3]]);
    for (name, text) in [
        ("g.edges", "# a remark\na b\nb a\n\nb  c # twice\nc a\nc d\n"),
        ("g.edges", "Source,Target\n\"a\",\"b\"\nb,c\nc,a\nc,d"),
        ("g.edges", "New York\tRome\nRome\tOslo\nOslo\tNew York\nOslo\tLima"),
        ("g.edges", "1,1 2,3\n2,3 3,1\n3,1 1,1\n3,1 5,2"),
        ("g.edges", "7, 8\n8, 9\n9, 7\n9, 0"),
        ("g.adjlist", "a b c\nb c\nc d\nd"),
        ("g.col", "p edge 4 5\ne 1 2\ne 1 3\ne 2 2\ne 2 3\ne 3 4"),
        ("g.COL", "c remark\np edge 4 8\ne 1 2\ne 2 1\ne 1 3\ne 3 1\ne 2 3\ne 3 2\ne 3 4\ne 4 3"),
        (
            "g.hcp",
            "NAME: g\nTYPE : HCP\nDIMENSION:4\nEDGE_DATA_SECTION\n 1 2\n1 3\n2 3\n3 4\n-1\nEOF",
        ),
        (
            "g.hcp",
            "DIMENSION : 4\nEDGE_DATA_FORMAT : ADJ_LIST\nEDGE_DATA_SECTION\n1 2 3 -1\n3 2\n4 -1\n-1",
        ),
    ] {
        assert_eq!(read(name, text), Ok(expected.clone()), "{text}");
    }
}

#[test]
fn the_padding_of_sparse6_is_no_edge_and_its_loops_are_dropped() {
    for (line, vertices, edges) in [(":An", 2, 1), (":CcJ", 4, 3), (":AJ", 2, 1)] {
        let graph = read("g.s6", line).unwrap();
        assert_eq!((graph.square_count(), graph.numbered_edges().count()), (vertices, edges));
    }
}

#[test]
fn the_vertices_of_gml_go_by_their_labels_if_those_differ() {
    let names = |label: &str| {
        let nodes =
            format!(r#"node [ id 7 label "S&#227;o & [x]" ] node [ id 8 label "{label}" ]"#);
        let text = format!("# remark\ngraph [ edge [ source 7 target 8 ] {nodes} ]");
        read("g.gml", &text).unwrap().vertex_names().to_vec()
    };
    assert_eq!(names("&quot;b"), ["São & [x]", "\"b"]);
    assert_eq!(names("S&#227;o & [x]"), ["7", "8"]);
}

#[test]
fn a_fault_is_named_with_its_line() {
    let tsplib = |edges: &str| format!("TYPE : HCP\nDIMENSION : 3\nEDGE_DATA_SECTION\n{edges}");
    let graphml = |edge: &str| {
        format!("<graphml><graph>\n<node id='a'/><node id='b'/>\n{edge}</graph></graphml>")
    };
    let matrix = |rest: &str| format!("%%MatrixMarket matrix coordinate real {rest}");
    let gml = |item: &str| format!("graph [ node [ id 1 ] node [ id 2 ]\n{item} ]");
    for (name, text, cause) in [
        ("g.edges", "a b\n\nc".into(), "g.edges:3: cannot read the line `c`"),
        ("g.edges", "1 2\n2 3 4".into(), "g.edges:2: cannot read"),
        ("g.edges", "a -> b".into(), "g.edges:1: an arrow makes this a directed graph"),
        ("g.edges", "3 2\n0 1\n1 2".into(), "g.edges:1: the first line may be the numbers"),
        ("g.edges", "left right\n1 2".into(), "g.edges:1: the first line may be a heading"),
        ("g.col", "p edge 3 1\ne 1 4".into(), "g.col:2: the vertex 4 is out of range"),
        ("g.col", "p edge 3 1\na 1 2".into(), "g.col:2: an arc"),
        ("g.col", "c\np edge 3 3\ne 1 2".into(), "g.col:2: this line promises 3 edges"),
        (
            "g.col",
            "p edge 10000001 1".into(),
            "g.col:1: a graph may have at most 10,000,000 vertices",
        ),
        ("g.hcp", tsplib("0 1\n-1"), "g.hcp:4: the vertex 0 is out of range"),
        ("g.hcp", tsplib("1 2\n3\n-1"), "g.hcp:5: cannot read"),
        ("g.hcp", tsplib("1 2\n2 3"), "g.hcp:5: the edges do not end with -1"),
        ("g.hcp", "TYPE : ATSP".into(), "g.hcp:1: ATSP makes this a directed graph"),
        ("g.g6", "Cx\nDx".into(), "g.g6:2: this line is not the graph6 of 5 vertices"),
        ("g.g6", "~~~~~~~~".into(), "g.g6:1: a graph may have at most"),
        ("g.g6", "@\n".repeat(MAX_GRAPHS + 1), "at most 1,000,000 graphs"),
        (
            "g.graphml",
            graphml("<edge source='a' target='c'/>"),
            "g.graphml:3: no node has the id `c`",
        ),
        (
            "g.graphml",
            graphml("<edge source='a' target='b' directed='true'/>"),
            "g.graphml:3: directed",
        ),
        ("g.graphml", graphml("<edge"), "g.graphml:3: this is not XML"),
        ("g.s6", ":Bc~~~".into(), "g.s6:1: this line is not the sparse6 of 3 vertices"),
        ("g.s6", ":~~??dWA?\n".repeat(30), "vertices in all"),
        ("g.mtx", matrix("symmetric\n3 3 2\n2 1 1"), "g.mtx:2: this line promises 2 lines"),
        ("g.mtx", matrix("general\n2 3 1\n2 1 1"), "g.mtx:2: a matrix of 2 by 3 is not square"),
        ("g.mtx", matrix("general\n3 3 1\n2 1 1"), "no edge leads back from 1 to 2"),
        ("g.mtx", matrix("symmetric\n3 3 1\n2 1 0"), "g.mtx:3: an entry of 0"),
        ("g.gml", "graph [ node [ id 1 ]\n".into(), "a bracket is not closed"),
        ("g.gml", gml("edge [ source 1 target 3 ]"), "g.gml:2: no node has the id `3`"),
        ("g.gml", gml("node [ id 1 ]"), "g.gml:2: two nodes have the id `1`"),
        ("g.gml", gml("directed 1 edge [ source 1 target 2 ]"), "makes this a directed graph"),
        ("g.adjlist", "1 2\n2 {}\n3 {}".into(), "g.adjlist:2: the line `2 {}` has attributes"),
        ("g.gexf.gz", String::new(), "the format of g.gexf.gz is unknown"),
    ] {
        let message = read(name, &text).unwrap_err().to_string();
        assert!(message.contains(cause) && message.contains("fix: "), "{message}");
    }
}

#[test]
fn a_valid_file_that_is_too_large_is_past_a_limit() {
    for (name, text) in [("g.col", "p edge 10000001 1".into()), ("g.s6", ":~~??dWA?\n".repeat(30))]
    {
        assert_eq!(read(name, &text).unwrap_err().kind(), ErrorKind::Limit, "{name}");
    }
}

#[test]
fn a_refusal_stands_unless_a_second_reader_takes_the_file() {
    let find = |_: &str| Ok("a,b\nb c\n".into());
    let files = BoardFiles::new(&find).with_second_reader(|path, _| {
        let edges = vec![["a", "b"], ["b", "c"]];
        (path == "stored.edges").then_some(NamedEdges { edges, layout: "two edges" })
    });
    assert_eq!(named_edges(&files.graph("stored.edges").unwrap()), [["a", "b"], ["b", "c"]]);
    let refusal = files.graph("new.edges").unwrap_err();
    assert!(refusal.cause().starts_with("cannot read the line `b c`"), "{refusal}");
}

proptest! {
    #[test]
    fn what_is_written_reads_back(graph in any_graph(1..70), stem in "[a-z0-9<>&'é]{0,3}") {
        let name = |vertex: u32| format!("v{stem}{vertex}");
        let export = Export { title: "g", graph: &graph.adjacency(), name: Some(&name), place: None };
        let read_back = |file: &str, format| {
            let mut bytes = Vec::new();
            export.write(format, &mut bytes).unwrap();
            read(file, &String::from_utf8(bytes).unwrap())
        };
        let named = read_back("g.graphml", GraphFormat::Graphml).unwrap();
        prop_assert_eq!(&named.vertex_names()[0], &name(0));
        prop_assert_eq!(&named, &graph);
        prop_assert_eq!(&read_back("g.g6", GraphFormat::Graph6).unwrap(), &graph);
        prop_assert_eq!(&read_back("g.hcp", GraphFormat::Tsplib).unwrap(), &graph);
        let listed = read_back("g.edges", GraphFormat::Edges).map(|found| named_edges(&found));
        prop_assert_eq!(listed.unwrap_or_default(), named_edges(&named));
    }

    #[test]
    fn any_text_is_read_or_refused_with_a_fix(
        text in "([0-3] |[ \t\n,;:#~?@A-Eé\"'(){}|]|\\[|\\]|-1|--|source|target|graph |node |id |%%MatrixMarket matrix array real general\n|e |p edge |DIMENSION : |EDGE_DATA_SECTION\n|ADJ_LIST|<graph>|</graph>|<node id='1'/>){0,20}",
    ) {
        for (ending, _) in ENDINGS {
            let fault = read(&format!("g.{ending}"), &text).err();
            prop_assert!(fault.is_none_or(|fault| fault.to_string().contains("fix: ")));
        }
    }
}
