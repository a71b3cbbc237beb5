//! The DIMACS format: `p edge VERTICES EDGES`, and then `e 1 2` for each edge.

use knightlab_base::{Error, Result, parse};

use crate::format::graph::collector::{self, EdgeCollector};
use crate::format::graph::{GraphFile, GraphsInFile};

const EXPECTED: &str = "begin with `p edge VERTICES EDGES`, write each edge as `e 1 2`, \
                        and begin a comment with c";

/// The numbered lines that are not comments.
fn lines(file: GraphFile<'_>) -> impl Iterator<Item = (usize, &str)> {
    file.lines().filter(|(_, line)| !line.starts_with(['c', '#', '%']))
}

/// Whether a file begins with a line for the problem, and then one for an edge.
pub(in crate::format::graph) fn is_evident(file: GraphFile<'_>) -> bool {
    let mut rows = lines(file).map(|(_, line)| line.split_whitespace().take(3).collect::<Vec<_>>());
    let Some(problem) = rows.next() else { return false };
    let Some(edge) = rows.next() else { return false };
    matches!(problem[..], ["p", _, _]) && matches!(edge[..], ["e" | "a" | "n", _, _])
}

pub(in crate::format::graph) fn read(file: GraphFile<'_>) -> Result<GraphsInFile> {
    let mut lines = lines(file);
    let Some((problem_line, problem)) = lines.next() else {
        return Err(Error::new("the file holds no graph").fix(EXPECTED));
    };
    let (mut graph, promised) = file.locate(problem_line, read_problem(problem))?;

    let mut listed = 0;
    for (number, line) in lines {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["e", from, to] | ["e", from, to, _] => {
                listed += 1;
                file.locate(number, graph.join_numbered(from, to))?;
            }
            // This gives the weight or colour of a vertex, which only has to exist.
            ["n", vertex, _] => {
                file.locate(number, graph.numbered(vertex))?;
            }
            ["a", ..] => return Err(collector::directed("an arc").at(file.place(number))),
            _ => return Err(collector::bad_line(line, EXPECTED).at(file.place(number))),
        }
    }
    let contents = graph.finish(file.name, "DIMACS")?;

    // Published files count an edge once or twice, with or without the loops, and list it once or
    // twice.
    let distinct = contents.graphs[0].listed_edges().map_or(0, |edges| edges.edge_count() as u64);
    let loops = contents.loops;
    let plausible_counts = [listed, distinct, 2 * distinct, distinct + loops, 2 * distinct + loops];
    if !plausible_counts.contains(&promised) {
        return Err(collector::miscounted(promised, "edge", listed).at(file.place(problem_line)));
    }
    Ok(contents)
}

/// The graph without its edges, and the number of edges that the line promises.
fn read_problem(line: &str) -> Result<(EdgeCollector<'_>, u64)> {
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["p", "sp" | "arc" | "max" | "min", ..] => Err(collector::directed("its sort of problem")),
        // The graphs of the FHCP Challenge Set do not name their kind of problem.
        ["p", "edge" | "edges" | "col", vertices, edges] | ["p", vertices, edges] => {
            let graph = EdgeCollector::among(parse::count(vertices)?)?;
            let edges = parse::count(edges)?;
            collector::require_few_edges(edges)?;
            Ok((graph, edges))
        }
        _ => Err(collector::bad_line(line, EXPECTED)),
    }
}
