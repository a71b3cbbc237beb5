//! The DIMACS format: `p edge VERTICES EDGES`, and then `e 1 2` for each edge.

use super::GraphFile;
use super::edges::{self, Edges};
use crate::board::Graph;
use crate::error::{Error, Result};
use crate::{parse, text};

const EXPECTED: &str = "begin with `p edge VERTICES EDGES`, write each edge as `e 1 2`, \
                        and begin a comment with c";

pub(super) fn read(file: GraphFile<'_>) -> Result<Graph> {
    let mut lines = file.lines().filter(|(_, line)| !line.starts_with('c'));
    let Some((first, problem)) = lines.next() else {
        return Err(Error::new("the file holds no graph").fix(EXPECTED));
    };
    let (mut graph, promised) = file.locate(first, header(problem))?;
    let mut listed = 0;
    for (number, line) in lines {
        let joined = match Vec::from_iter(line.split_whitespace())[..] {
            ["e", a, b] | ["e", a, b, _] => {
                listed += 1;
                graph.numbered(a).and_then(|a| graph.join(a, graph.numbered(b)?))
            }
            // The weight or colour of a vertex.
            ["n", vertex, _] => graph.numbered(vertex).map(drop),
            ["a", ..] => Err(edges::directed("an arc")),
            _ => Err(edges::bad_line(line, EXPECTED)),
        };
        file.locate(number, joined)?;
    }
    let graph = graph.into_graph(file.name)?;
    // Published files count an edge once or twice, and list it once or twice.
    let distinct = graph.listed_edges().map_or(0, |edges| edges.edge_count() as u64);
    if [listed, distinct, 2 * distinct].contains(&promised) {
        return Ok(graph);
    }
    let cause = format!(
        "this line promises {}, and the file has {listed}",
        text::counted(promised, "edge")
    );
    file.locate(
        first,
        Err(Error::new(cause).fix("correct the number, unless the file is cut short")),
    )
}

/// The graph without its edges, and their number.
fn header(line: &str) -> Result<(Edges<'_>, u64)> {
    match Vec::from_iter(line.split_whitespace())[..] {
        ["p", "edge" | "edges" | "col", vertices, edges] => {
            let (graph, edges) = (Edges::among(parse::count(vertices)?)?, parse::count(edges)?);
            edges::require_few_edges(edges).map(|()| (graph, edges))
        }
        ["p", "sp" | "arc" | "max" | "min", ..] => Err(edges::directed("its sort of problem")),
        _ => Err(edges::bad_line(line, EXPECTED)),
    }
}
