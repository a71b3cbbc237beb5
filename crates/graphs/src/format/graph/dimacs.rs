//! The DIMACS format: `p edge VERTICES EDGES`, and then `e 1 2` for each edge.

use knightlab_base::{Error, Result, parse};

use super::edges::{self, Edges};
use super::{GraphFile, Reading};

const EXPECTED: &str = "begin with `p edge VERTICES EDGES`, write each edge as `e 1 2`, \
                        and begin a comment with c";

fn lines(file: GraphFile<'_>) -> impl Iterator<Item = (usize, &str)> {
    file.lines().filter(|(_, line)| !line.starts_with(['c', '#', '%']))
}

/// Whether a file begins with a line for the problem, and then one for an edge.
pub(super) fn is_evident(file: GraphFile<'_>) -> bool {
    let mut rows = lines(file).map(|(_, line)| line.split_whitespace().take(4).collect::<Vec<_>>());
    let (Some(problem), Some(edge)) = (rows.next(), rows.next()) else { return false };
    matches!(problem[..], ["p", _, _, ..]) && matches!(edge[..], ["e" | "a" | "n", _, _, ..])
}

pub(super) fn read(file: GraphFile<'_>) -> Result<Reading> {
    let mut lines = lines(file);
    let Some((first, problem)) = lines.next() else {
        return Err(Error::new("the file holds no graph").fix(EXPECTED));
    };
    let (mut graph, promised) = file.locate(first, header(problem))?;
    let mut listed = 0;
    for (number, line) in lines {
        let joined = match line.split_whitespace().collect::<Vec<_>>()[..] {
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
    let reading = graph.into_reading(file.name, "DIMACS")?;
    // Published files count an edge once or twice, and list it once or twice.
    let distinct = reading.graphs[0].listed_edges().map_or(0, |edges| edges.edge_count() as u64);
    let with_loops = [distinct, 2 * distinct].map(|count| count + reading.loops);
    if [listed, distinct, 2 * distinct].contains(&promised) || with_loops.contains(&promised) {
        return Ok(reading);
    }
    file.locate(first, Err(edges::miscounted(promised, "edge", listed)))
}

/// The graph without its edges, and their number.
fn header(line: &str) -> Result<(Edges<'_>, u64)> {
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["p", "sp" | "arc" | "max" | "min", ..] => Err(edges::directed("its sort of problem")),
        // The graphs of the FHCP Challenge Set do not name their sort of problem.
        ["p", "edge" | "edges" | "col", vertices, edges] | ["p", vertices, edges] => {
            let graph = Edges::among(parse::count(vertices)?)?;
            let edges = parse::count(edges)?;
            edges::require_few_edges(edges).map(|()| (graph, edges))
        }
        _ => Err(edges::bad_line(line, EXPECTED)),
    }
}
