//! A result folder's copy of a list of edges that keeps to no one layout.
//!
//! The second release let each line choose its own separator, which today's reader refuses. A folder
//! must always open as the graph that its tables are of, so its copy is still read that way. The
//! file passed that release's checks, and its checksum shows that it is unchanged.

use knightlab_base::text;
use knightlab_graphs::format::board::{self, BoardFiles, NamedEdges};

use crate::experiment::Source;

/// The only first lines that the second release took for a heading.
const HEADINGS: [[&str; 2]; 4] =
    [["source", "target"], ["from", "to"], ["node1", "node2"], ["vertex1", "vertex2"]];

/// Ends the notice that says how the file was read.
const LAYOUT: &str = "it was when its results were stored, although its layout is in doubt";

/// Makes `files` accept the lists of edges of which the folder of `source` has copies.
pub(crate) fn accept_stored_edge_lists<'a>(
    files: BoardFiles<'a>,
    source: &Source,
) -> BoardFiles<'a> {
    let copies = source.copied_inputs();
    files.with_second_reader(move |path, text| {
        let is_copy = copies.iter().any(|copy| copy == path);
        if !is_copy || !board::ending(path).eq_ignore_ascii_case("edges") {
            return None;
        }
        Some(NamedEdges { edges: parse_edges(text)?, layout: LAYOUT })
    })
}

/// The edges of a file, or `None` if one of its lines is not an edge.
fn parse_edges(text: &str) -> Option<Vec<[&str; 2]>> {
    let lines = text.lines().map(str::trim);
    let rows = lines.filter(|line| !line.is_empty() && !line.starts_with(['#', '%']));
    let mut edges = rows.map(parse_edge).collect::<Option<Vec<_>>>()?;
    let first = edges.first()?.map(text::fold);
    if HEADINGS.iter().any(|&heading| first == heading) {
        edges.remove(0);
    }
    Some(edges)
}

/// The names of the two ends of a line's edge, which a weight, attributes or a comment may follow.
fn parse_edge(line: &str) -> Option<[&str; 2]> {
    let end = [" {", " #"].iter().filter_map(|mark| line.find(mark)).min();
    let without_extras = line[..end.unwrap_or(line.len())].trim();
    let is_separator: fn(char) -> bool = if without_extras.contains('\t') {
        |mark| mark == '\t'
    } else if without_extras.contains(char::is_whitespace) {
        char::is_whitespace
    } else if without_extras.contains(';') {
        |mark| mark == ';'
    } else {
        |mark| mark == ','
    };
    let words =
        without_extras.split(is_separator).map(|word| word.trim_matches([',', ';', '"', ' ']));
    match words.filter(|word| !word.is_empty()).collect::<Vec<_>>()[..] {
        [source, target] | [source, target, _] => Some([source, target]),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_chooses_its_own_separator() {
        let text = "# roads\nFrom;To\na,b\n\nb c 2.5\nNew York\tc # far\n";
        assert_eq!(parse_edges(text).unwrap(), [["a", "b"], ["b", "c"], ["New York", "c"]]);
        assert_eq!(parse_edges("a,b\nc\n"), None);
    }
}
