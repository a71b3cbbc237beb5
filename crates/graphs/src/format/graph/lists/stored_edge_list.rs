//! A result folder's copy of a list of edges that keeps to no one layout.
//!
//! Folders of format 1 may hold such a file, and their tables are of the graph that results when
//! each line chooses its own separator. A folder must always open, so its copy is read that way.
//! The file passed that reading's checks when it was stored, and its checksum shows it unchanged.

use knightlab_base::{Result, text};

use crate::format::graph::collector::{self, EdgeCollector};
use crate::format::graph::{GraphFile, GraphsInFile};

/// The only first lines that this reading takes for a heading.
const HEADINGS: [[&str; 2]; 4] =
    [["source", "target"], ["from", "to"], ["node1", "node2"], ["vertex1", "vertex2"]];

/// Words that can follow "read as".
const LAYOUT: &str = "it was when its results were stored, although its layout is in doubt";

pub(in crate::format::graph) fn read(file: GraphFile<'_>) -> Result<GraphsInFile> {
    let mut graph = EdgeCollector::default();
    let lines = file.lines().filter(|(_, line)| !line.starts_with(['#', '%']));
    for (place, (number, line)) in lines.enumerate() {
        let ends = file.locate(number, ends(line))?;
        let is_heading = place == 0 && HEADINGS.iter().any(|&names| ends.map(text::fold) == names);
        if !is_heading {
            let source = graph.named(ends[0])?;
            let target = graph.named(ends[1])?;
            graph.join(source, target)?;
        }
    }
    graph.finish(file.name, LAYOUT)
}

/// The names of the two ends of a line's edge, which a weight, attributes or a comment may follow.
fn ends(line: &str) -> Result<[&str; 2]> {
    let end = [" {", " #"].iter().filter_map(|mark| line.find(mark)).min();
    let bare = line[..end.unwrap_or(line.len())].trim();
    let is_separator: fn(char) -> bool = if bare.contains('\t') {
        |mark| mark == '\t'
    } else if bare.contains(char::is_whitespace) {
        char::is_whitespace
    } else if bare.contains(';') {
        |mark| mark == ';'
    } else {
        |mark| mark == ','
    };
    let words = bare.split(is_separator).map(|word| word.trim_matches([',', ';', '"', ' ']));
    match words.filter(|word| !word.is_empty()).collect::<Vec<_>>()[..] {
        [source, target] | [source, target, _] => Ok([source, target]),
        _ => Err(collector::bad_line(line, "run the experiment's own file")),
    }
}
