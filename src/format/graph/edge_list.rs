//! A list of edges: the names of two vertices on each line, perhaps followed by a weight or by the
//! attributes that networkx writes.

use super::GraphFile;
use super::edges::{self, Edges};
use crate::board::Graph;
use crate::error::{Error, Result};
use crate::text;

const EXPECTED: &str = "give the names of two vertices on each line, and begin a comment with #";

/// The names that tables give their first two columns.
const HEADERS: [[&str; 2]; 4] =
    [["source", "target"], ["from", "to"], ["node1", "node2"], ["vertex1", "vertex2"]];

/// One line.
#[derive(Clone, Copy)]
struct ListedEdge<'a> {
    ends: [&'a str; 2],
    weight: Option<&'a str>,
}

impl<'a> ListedEdge<'a> {
    /// Commas part the names unless spaces do, as in `1,1 2,3`.
    fn read(line: &'a str) -> Result<ListedEdge<'a>> {
        let before = |text: &'a str, mark| text.split_once(mark).map_or(text, |(first, _)| first);
        let bare = before(before(line, " {"), " #").trim();
        let split = |is_gap: fn(char) -> bool| {
            let words = bare.split(is_gap).map(|word| word.trim_matches([',', ';', '"', ' ']));
            Vec::from_iter(words.filter(|word| !word.is_empty()))
        };
        let words = match bare.contains(char::is_whitespace) {
            true if bare.contains('\t') => split(|c| c == '\t'),
            true => split(char::is_whitespace),
            false if bare.contains(';') => split(|c| c == ';'),
            false => split(|c| c == ','),
        };
        match words[..] {
            _ if bare.contains("->") => Err(edges::directed("an arrow")),
            [a, b] => Ok(ListedEdge { ends: [a, b], weight: None }),
            [a, b, weight] => Ok(ListedEdge { ends: [a, b], weight: Some(weight) }),
            _ => Err(edges::bad_line(line, EXPECTED)),
        }
    }

    fn numbers(self) -> Option<[u64; 2]> {
        Some([self.ends[0].parse().ok()?, self.ends[1].parse().ok()?])
    }
}

pub(super) fn read(file: GraphFile<'_>) -> Result<Graph> {
    let lines = file.lines().filter(|(_, line)| !line.starts_with(['#', '%']));
    let is_header = |(_, line): &(usize, &str)| {
        let is = |edge: ListedEdge<'_>| HEADERS.iter().any(|&it| edge.ends.map(text::fold) == it);
        ListedEdge::read(line).is_ok_and(is)
    };
    let mut lines = lines.peekable();
    lines.next_if(is_header);
    let (mut graph, mut first, mut others) = (Edges::default(), None, OtherEdges::default());
    for (number, line) in lines {
        let edge = file.locate(number, ListedEdge::read(line))?;
        let (_, like): (usize, ListedEdge<'_>) = *first.get_or_insert((number, edge));
        // A third word on some lines only is more likely a third vertex than a weight.
        let is_weight = |word: &str| word.parse::<f64>().is_ok();
        if edge.weight.map(is_weight) != like.weight.map(|_| true) {
            return file.locate(number, Err(edges::bad_line(line, EXPECTED)));
        }
        let joined = graph.named(edge.ends[0]).and_then(|a| Ok((a, graph.named(edge.ends[1])?)));
        file.locate(number, joined.and_then(|(a, b)| graph.join(a, b)))?;
        if first.is_some_and(|(line, _)| line != number) {
            others.add(edge, like);
        }
    }
    let Some((number, first)) = first else {
        return Err(Error::new("the file holds no edge").fix(EXPECTED));
    };
    file.locate(number, others.require_like(first))?;
    graph.into_graph(file.name)
}

/// What the lines after the first have in common.
#[derive(Default)]
struct OtherEdges {
    count: u64,
    has_words: bool,
    highest: u64,
    /// Whether they name each end of the first.
    repeats: [bool; 2],
}

impl OtherEdges {
    fn add(&mut self, edge: ListedEdge<'_>, first: ListedEdge<'_>) {
        self.count += 1;
        self.has_words |= edge.numbers().is_none();
        self.highest = edge.numbers().into_iter().flatten().fold(self.highest, u64::max);
        for (repeats, end) in self.repeats.iter_mut().zip(first.ends) {
            *repeats |= edge.ends.contains(&end);
        }
    }

    /// Refuses a first line that may be a heading, or the numbers of vertices and edges.
    fn require_like(&self, first: ListedEdge<'_>) -> Result<()> {
        let what = match first.numbers() {
            _ if self.count == 0 || self.has_words || self.repeats == [true; 2] => return Ok(()),
            None => "a heading",
            Some([vertices, edges])
                if edges == self.count && (self.highest..=self.highest + 1).contains(&vertices) =>
            {
                "the numbers of vertices and edges"
            }
            Some(_) => return Ok(()),
        };
        Err(Error::new(format!("the first line may be {what}, and not an edge"))
            .fix("if it is, put # before it; if it is an edge, move it further down"))
    }
}
