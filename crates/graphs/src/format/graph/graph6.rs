//! McKay's graph6: a graph on each line, as its number of vertices and then a bit for each pair of
//! them, six bits to a character. A line that begins with a colon is in sparse6.

use std::io::{self, Write};

use knightlab_base::{Error, Result, text};

use super::edges::{self, Edges};
use super::{GraphFile, MAX_GRAPHS, Reading, require_number, sparse6};
use crate::board::Adjacency;

/// The character that stands for six zero bits.
const ZERO: u8 = b'?';

/// Six bits that are all set, which announce a longer number of vertices.
const LONGER: u8 = 63;

/// The most vertices of all the graphs that are read from one file. A few bytes of sparse6 can ask
/// for millions.
const MAX_ALL_VERTICES: u64 = 200_000_000;

pub(super) fn read(file: GraphFile<'_>, number: Option<usize>) -> Result<Reading> {
    let lines = file.lines().map(|(line, text)| {
        (line, text.trim_start_matches(">>graph6<<").trim_start_matches(">>sparse6<<"))
    });
    let lines = lines.filter(|(_, text)| !text.is_empty());
    let count = lines.clone().count();
    if count == 0 {
        return Err(Error::new("the file holds no graph").fix("give it one on each line"));
    } else if count > MAX_GRAPHS {
        let [count, limit] = [count, MAX_GRAPHS].map(text::grouped);
        return Err(Error::new(format!(
            "a file may hold at most {limit} graphs, and this has {count}"
        ))
        .fix("split it into several"));
    }
    require_number(number, count)?;
    let wanted = (1..).zip(lines).filter(|&(place, _)| number.is_none_or(|it| it == place));
    let mut all_vertices = 0;
    for (_, (line, text)) in wanted.clone() {
        all_vertices += file.locate(line, Encoded::of(text))?.vertices;
    }
    if all_vertices > MAX_ALL_VERTICES {
        let limit = text::grouped(MAX_ALL_VERTICES);
        return Err(Error::new(format!(
            "a file's graphs may have at most {limit} vertices in all"
        ))
        .fix("split it into several"));
    }
    let is_sparse = wanted.clone().all(|(_, (_, text))| text.starts_with(':'));
    let layout = if is_sparse { "sparse6" } else { "graph6" };
    let mut reading = Reading { graphs: Vec::new(), layout: layout.into(), loops: 0 };
    for (place, (line, text)) in wanted {
        let name = if count == 1 { file.name.into() } else { format!("{}#{place}", file.name) };
        let edges = file.locate(line, Encoded::of(text).and_then(Encoded::decode))?;
        reading.loops += edges.loop_count();
        reading.graphs.push(file.locate(line, edges.into_graph(&name))?);
    }
    Ok(reading)
}

/// One line.
struct Encoded<'a> {
    is_sparse: bool,
    vertices: u64,
    /// The characters after the number of vertices.
    edges: &'a [u8],
}

impl<'a> Encoded<'a> {
    fn of(line: &'a str) -> Result<Encoded<'a>> {
        const FULL: u8 = ZERO + LONGER;
        if line.starts_with('&') || line.starts_with(">>digraph6") {
            return Err(edges::directed("the format digraph6"));
        } else if line.starts_with(';') {
            return Err(Error::new("this line is in incremental sparse6")
                .fix("convert the file with nauty's `copyg -s`"));
        }
        let characters = line.strip_prefix(':').unwrap_or(line).as_bytes();
        if characters.is_empty() || !characters.iter().all(|byte| (ZERO..=FULL).contains(byte)) {
            return Err(edges::bad_line(line, "graph6 has only the characters from ? to ~"));
        }
        let (size, edges) = match characters {
            [FULL, FULL, rest @ ..] => rest.split_at(rest.len().min(6)),
            [FULL, rest @ ..] => rest.split_at(rest.len().min(3)),
            short => short.split_at(1),
        };
        let vertices = size.iter().fold(0, |number, &byte| number << 6 | u64::from(byte - ZERO));
        edges::require_few_vertices(vertices)?;
        Ok(Encoded { is_sparse: line.starts_with(':'), vertices, edges })
    }

    fn decode(self) -> Result<Edges<'a>> {
        let mut graph = Edges::among(self.vertices)?;
        let sixes: Vec<_> = self.edges.iter().map(|byte| byte - ZERO).collect();
        if self.is_sparse {
            sparse6::add_edges(&mut graph, &sixes)?;
        } else {
            add_edges(&mut graph, &sixes)?;
        }
        Ok(graph)
    }
}

/// Adds the edges whose bits are set among the `pairs`.
fn add_edges(graph: &mut Edges<'_>, pairs: &[u8]) -> Result<()> {
    let vertices = graph.vertex_count() as u64;
    let bits = vertices * vertices.saturating_sub(1) / 2;
    let padding = pairs.last().map_or(0, |last| last % (1 << (bits.next_multiple_of(6) - bits)));
    if pairs.len() as u64 != bits.div_ceil(6) || padding != 0 {
        return Err(Error::new(format!(
            "this line is not the graph6 of {vertices} vertices, as it says"
        ))
        .fix("it may be cut short or run into the next; write the file again"));
    }
    edges::require_few_edges(pairs.iter().map(|six| u64::from(six.count_ones())).sum())?;
    // The pairs are (0,1), (0,2), (1,2), (0,3) and so on.
    let mut higher = 1;
    let mut first_pair = 0;
    for (place, &six) in (0u64..).zip(pairs).filter(|&(_, &six)| six != 0) {
        for pair in (0..6).filter(|bit| six << bit & 32 != 0).map(|bit| 6 * place + bit) {
            while pair >= first_pair + higher {
                first_pair += higher;
                higher += 1;
            }
            graph.join((pair - first_pair) as u32, higher as u32)?;
        }
    }
    Ok(())
}

/// The most vertices that are written. The text grows with the square of their number.
pub(super) const MAX_WRITTEN: usize = 50_000;

pub(super) fn write(graph: &Adjacency, out: &mut impl Write) -> io::Result<()> {
    let vertices = graph.vertex_count();
    let six = |shift: usize| (vertices >> shift) as u8 & LONGER;
    let mut sixes =
        if vertices < 63 { vec![six(0)] } else { vec![LONGER, six(12), six(6), six(0)] };
    let first = sixes.len();
    sixes.resize(first + (vertices * (vertices - 1) / 2).div_ceil(6), 0);
    for [lower, higher] in graph.edges().map(|edge| edge.map(|end| end as usize)) {
        let pair = higher * (higher - 1) / 2 + lower;
        sixes[first + pair / 6] |= 32 >> (pair % 6);
    }
    for six in &mut sixes {
        *six += ZERO;
    }
    out.write_all(&sixes)?;
    writeln!(out)
}
