//! TSPLIB's Hamiltonian cycle problem: lines of `KEYWORD : value`, then `EDGE_DATA_SECTION`, and
//! perhaps a section of *fixed* edges, which every tour must have.

use knightlab_base::{Error, Result, parse};

use crate::format::graph::collector::{self, EdgeCollector};
use crate::format::graph::{GraphFile, GraphsInFile};

const EXPECTED: &str = "give TYPE : HCP, DIMENSION and EDGE_DATA_FORMAT, and then \
                        EDGE_DATA_SECTION with the edges";

/// What a section lists.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SectionContents {
    Edges,
    FixedEdges,
}

impl SectionContents {
    /// What follows a line, if that is the heading of a section.
    fn after(line: &str) -> Option<SectionContents> {
        let heading = line.trim_end_matches([':', ' ', '\t']);
        let is = |keyword: &str| heading.eq_ignore_ascii_case(keyword);
        if is("EDGE_DATA_SECTION") {
            return Some(SectionContents::Edges);
        }
        // TSPLIB's manual has the first spelling, and one of its own files the second.
        (is("FIXED_EDGES_SECTION") || is("FIXED_EDGES")).then_some(SectionContents::FixedEdges)
    }
}

/// What stands before the sections.
#[derive(Default)]
struct TsplibHeader<'a> {
    /// The graph without its edges, once `DIMENSION` has been read.
    graph: Option<EdgeCollector<'a>>,
    /// Whether a vertex is followed by all its neighbours and -1, and not by just one.
    has_lists: bool,
}

impl TsplibHeader<'_> {
    fn read(&mut self, line: &str) -> Result<()> {
        let (keyword, value) = line.split_once(':').or(line.split_once(' ')).unwrap_or((line, ""));
        let value = value.trim();
        match keyword.trim().to_ascii_uppercase().as_str() {
            "NAME" | "COMMENT" => {}
            // These describe weights and coordinates, which make no difference to the edges.
            "EDGE_WEIGHT_TYPE" | "EDGE_WEIGHT_FORMAT" | "NODE_COORD_TYPE" | "DISPLAY_DATA_TYPE" => {
            }
            "TYPE" if value.eq_ignore_ascii_case("HCP") => {}
            "TYPE" if value.eq_ignore_ascii_case("ATSP") => {
                return Err(collector::directed("ATSP"));
            }
            "DIMENSION" => self.graph = Some(EdgeCollector::among(parse::count(value)?)?),
            "EDGE_DATA_FORMAT" => {
                let formats = [("EDGE_LIST", false), ("ADJ_LIST", true)];
                self.has_lists = parse::choice("format of edges", value, &formats)?;
            }
            _ => return Err(collector::bad_line(line, EXPECTED)),
        }
        Ok(())
    }
}

/// Whether a file's first lines lead up to the section of edges.
pub(in crate::format::graph) fn is_evident(file: GraphFile<'_>) -> bool {
    const LONGEST_HEADER: usize = 50;
    file.lines().take(LONGEST_HEADER).any(|(_, line)| line.starts_with("EDGE_DATA_SECTION"))
}

/// The sections, as far as they have been read.
struct Sections<'a> {
    graph: EdgeCollector<'a>,
    has_lists: bool,
    /// What is being listed, or `None` after the -1 that ends a section.
    current: Option<SectionContents>,
    /// The vertex whose neighbour or neighbours come next.
    from: Option<u32>,
}

impl Sections<'_> {
    fn is_in_lists(&self) -> bool {
        self.has_lists && self.current == Some(SectionContents::Edges)
    }

    fn read_line(&mut self, line: &str) -> Result<()> {
        if let Some(contents) = SectionContents::after(line) {
            self.require_ended()?;
            self.current = Some(contents);
            return Ok(());
        }
        for word in line.split_whitespace() {
            self.read_word(word, line)?;
        }
        // A list of neighbours may run over several lines, but a single edge may not.
        if self.from.is_some() && !self.is_in_lists() {
            return Err(collector::bad_line(line, "give two vertices for each edge"));
        }
        Ok(())
    }

    fn read_word(&mut self, word: &str, line: &str) -> Result<()> {
        match (word, self.from, self.current) {
            ("-1" | "EOF", None, _) => self.current = None,
            ("-1", Some(_), _) if self.is_in_lists() => self.from = None,
            (_, _, None) => return Err(collector::bad_line(line, "put it before the last -1")),
            (_, None, _) => self.from = Some(self.graph.numbered(word)?),
            (_, Some(from), Some(contents)) => {
                let to = self.graph.numbered(word)?;
                match contents {
                    SectionContents::Edges => self.graph.join(from, to)?,
                    SectionContents::FixedEdges => self.graph.fix(from, to),
                }
                if !self.is_in_lists() {
                    self.from = None;
                }
            }
        }
        Ok(())
    }

    fn require_ended(&self) -> Result<()> {
        if self.current.is_none() {
            return Ok(());
        }
        Err(Error::new("the edges do not end with -1").fix("add it, unless the file is cut short"))
    }
}

pub(in crate::format::graph) fn read(file: GraphFile<'_>) -> Result<GraphsInFile> {
    let mut lines = file.lines();
    let mut header = TsplibHeader::default();
    let (mut latest_line, first_section) = loop {
        let Some((number, line)) = lines.next() else {
            return Err(Error::new("the file has no edges").fix(EXPECTED));
        };
        match SectionContents::after(line) {
            Some(contents) => break (number, contents),
            None => file.locate(number, header.read(line))?,
        }
    };
    let Some(graph) = header.graph else {
        let error = Error::new("DIMENSION does not come before the edges").fix(EXPECTED);
        return Err(error.at(file.place(latest_line)));
    };

    let mut sections =
        Sections { graph, has_lists: header.has_lists, current: Some(first_section), from: None };
    for (number, line) in lines {
        file.locate(number, sections.read_line(line))?;
        latest_line = number;
    }
    file.locate(latest_line, sections.require_ended())?;
    sections.graph.finish(file.name, "TSPLIB")
}
