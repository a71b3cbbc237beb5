//! McKay's graph6: a graph on each line, as its number of vertices and then a bit for each pair of
//! them, six bits to a character. A line that begins with a colon is in sparse6.

use std::cell::OnceCell;
use std::io::{self, Write};
use std::ops::Range;

use knightlab_base::{Error, Result, text};

use super::sparse6;
use crate::board::Adjacency;
use crate::format::graph::collector::{self, EdgeCollector};
use crate::format::graph::{GraphFile, GraphsInFile, MAX_GRAPHS, require_number};

/// The character that stands for six zero bits.
const ZERO: u8 = b'?';

/// Six bits that are all set. At the start of a line they announce a longer number of vertices.
const ALL_SIX_BITS: u8 = 63;

/// The first of a character's six bits.
const FIRST_BIT: u8 = 0b10_0000;

/// The most vertices of all the graphs that are read from one file. A few bytes of sparse6 can ask
/// for millions.
const MAX_ALL_VERTICES: u64 = 200_000_000;

/// The line of one graph.
struct GraphLine<'a> {
    /// The graph's number in the file, from 1.
    graph_number: usize,
    line_number: usize,
    text: &'a str,
}

/// Where each graph of a file is, so that choosing one does not go through them all again.
#[derive(Default)]
pub(crate) struct GraphIndex(OnceCell<Vec<IndexedLine>>);

struct IndexedLine {
    line_number: usize,
    /// The bytes of the file's text that hold the graph.
    bytes: Range<usize>,
}

/// All of a file's graphs, or only the one of a `number` from 1.
pub(in crate::format::graph) fn read(
    file: GraphFile<'_>,
    number: Option<usize>,
) -> Result<GraphsInFile> {
    let lines = file.index.0.get_or_init(|| graph_lines(file));
    let count = lines.len();
    require_graph_count(count)?;
    require_number(number, count)?;
    let line = |graph_number: usize| {
        let IndexedLine { line_number, ref bytes } = lines[graph_number - 1];
        GraphLine { graph_number, line_number, text: &file.text[bytes.clone()] }
    };
    let wanted: Vec<GraphLine<'_>> =
        (number.unwrap_or(1)..=number.unwrap_or(count)).map(line).collect();
    require_few_vertices_in_all(file, &wanted)?;

    let is_sparse = wanted.iter().all(|line| line.text.starts_with(':'));
    let layout = if is_sparse { "sparse6" } else { "graph6" };
    let mut contents = GraphsInFile { graphs: Vec::new(), layout: layout.into(), loops: 0 };
    for GraphLine { graph_number, line_number, text } in wanted {
        let name =
            if count == 1 { file.name.into() } else { format!("{}#{graph_number}", file.name) };
        let edges =
            file.locate(line_number, EncodedGraph::of(text).and_then(EncodedGraph::decode))?;
        contents.loops += edges.loop_count();
        contents.graphs.push(file.locate(line_number, edges.into_graph(&name))?);
    }
    Ok(contents)
}

/// The lines that hold graphs, without the name of the format that may begin them.
fn graph_lines(file: GraphFile<'_>) -> Vec<IndexedLine> {
    let indexed = |(line_number, line): (usize, &str)| {
        let text = line.trim_start_matches(">>graph6<<").trim_start_matches(">>sparse6<<");
        let first = text.as_ptr().addr() - file.text.as_ptr().addr();
        (!text.is_empty()).then_some(IndexedLine { line_number, bytes: first..first + text.len() })
    };
    file.lines().filter_map(indexed).collect()
}

fn require_graph_count(count: usize) -> Result<()> {
    if count == 0 {
        return Err(Error::new("the file holds no graph").fix("give it one on each line"));
    }
    if count > MAX_GRAPHS {
        let count = text::grouped(count);
        let limit = text::grouped(MAX_GRAPHS);
        let cause = format!("a file may hold at most {limit} graphs, and this has {count}");
        return Err(Error::limit(cause).fix("split it into several"));
    }
    Ok(())
}

/// Refuses graphs that are too large together, before any memory is taken for them.
fn require_few_vertices_in_all(file: GraphFile<'_>, lines: &[GraphLine<'_>]) -> Result<()> {
    let mut vertices = 0;
    for line in lines {
        vertices += file.locate(line.line_number, EncodedGraph::of(line.text))?.vertices;
    }
    if vertices > MAX_ALL_VERTICES {
        let limit = text::grouped(MAX_ALL_VERTICES);
        let cause = format!("a file's graphs may have at most {limit} vertices in all");
        return Err(Error::limit(cause).fix("split it into several"));
    }
    Ok(())
}

/// A graph whose number of vertices has been read, but not yet its edges.
struct EncodedGraph<'a> {
    is_sparse: bool,
    vertices: u64,
    /// The characters after the number of vertices.
    edges: &'a [u8],
}

impl<'a> EncodedGraph<'a> {
    fn of(line: &'a str) -> Result<EncodedGraph<'a>> {
        const TILDE: u8 = ZERO + ALL_SIX_BITS;
        if line.starts_with('&') || line.starts_with(">>digraph6") {
            return Err(collector::directed("the format digraph6"));
        }
        if line.starts_with(';') {
            return Err(Error::new("this line is in incremental sparse6")
                .fix("convert the file with nauty's `copyg -s`"));
        }
        let characters = line.strip_prefix(':').unwrap_or(line).as_bytes();
        if characters.is_empty() || !characters.iter().all(|byte| (ZERO..=TILDE).contains(byte)) {
            return Err(collector::bad_line(line, "graph6 has only the characters from ? to ~"));
        }
        // The number of vertices takes one character, or three or six after one or two of `~`.
        let (size, edges) = match characters {
            [TILDE, TILDE, rest @ ..] => rest.split_at(rest.len().min(6)),
            [TILDE, rest @ ..] => rest.split_at(rest.len().min(3)),
            short => short.split_at(1),
        };
        let vertices = size.iter().fold(0, |number, &byte| number << 6 | u64::from(byte - ZERO));
        collector::require_few_vertices(vertices)?;
        Ok(EncodedGraph { is_sparse: line.starts_with(':'), vertices, edges })
    }

    fn decode(self) -> Result<EdgeCollector<'a>> {
        let mut graph = EdgeCollector::among(self.vertices)?;
        let sixes: Vec<_> = self.edges.iter().map(|byte| byte - ZERO).collect();
        if self.is_sparse {
            sparse6::add_edges(&mut graph, &sixes)?;
        } else {
            add_edges(&mut graph, &sixes)?;
        }
        Ok(graph)
    }
}

/// Adds the edges whose bits are set. Each of the `sixes` holds the bits of six pairs of vertices.
fn add_edges(graph: &mut EdgeCollector<'_>, sixes: &[u8]) -> Result<()> {
    let vertices = graph.vertex_count() as u64;
    let pairs = vertices * vertices.saturating_sub(1) / 2;
    let padding_bits = pairs.next_multiple_of(6) - pairs;
    let padding = sixes.last().map_or(0, |last| last % (1 << padding_bits));
    if sixes.len() as u64 != pairs.div_ceil(6) || padding != 0 {
        let cause = format!(
            "this line is not the graph6 of {vertices} vertices, the number it begins with"
        );
        return Err(
            Error::new(cause).fix("it may be cut short or run into the next; write the file again")
        );
    }
    collector::require_few_edges(sixes.iter().map(|six| u64::from(six.count_ones())).sum())?;

    // The pairs are (0,1), (0,2), (1,2), (0,3) and so on. Those with the same higher vertex make a
    // run, whose length is that vertex's number.
    let mut higher = 1;
    let mut run_start = 0;
    for (index, &six) in (0u64..).zip(sixes).filter(|&(_, &six)| six != 0) {
        for bit in (0..6).filter(|bit| six & (FIRST_BIT >> bit) != 0) {
            let pair = 6 * index + bit;
            while pair >= run_start + higher {
                run_start += higher;
                higher += 1;
            }
            graph.join((pair - run_start) as u32, higher as u32)?;
        }
    }
    Ok(())
}

/// The most vertices that are written. The text grows with the square of their number.
pub(in crate::format::graph) const MAX_WRITTEN: usize = 50_000;

/// Writes the line of a graph that has at most [`MAX_WRITTEN`] vertices.
pub(in crate::format::graph) fn write(graph: &Adjacency, out: &mut impl Write) -> io::Result<()> {
    let vertices = graph.vertex_count();
    let six = |shift: usize| (vertices >> shift) as u8 & ALL_SIX_BITS;
    let mut sixes = if vertices < ALL_SIX_BITS.into() {
        vec![six(0)]
    } else {
        vec![ALL_SIX_BITS, six(12), six(6), six(0)]
    };
    let edges_start = sixes.len();
    sixes.resize(edges_start + (vertices * (vertices - 1) / 2).div_ceil(6), 0);
    for [lower, higher] in graph.edges().map(|edge| edge.map(|end| end as usize)) {
        let pair = higher * (higher - 1) / 2 + lower;
        sixes[edges_start + pair / 6] |= FIRST_BIT >> (pair % 6);
    }
    for six in &mut sixes {
        *six += ZERO;
    }
    out.write_all(&sixes)?;
    writeln!(out)
}
