//! TSPLIB's Hamiltonian cycle problem: lines of `KEYWORD : value`, then `EDGE_DATA_SECTION`.

use knightlab_base::{Error, Result, parse};

use crate::format::graph::collector::{self, EdgeCollector};
use crate::format::graph::{GraphFile, GraphsInFile};

const EXPECTED: &str = "give TYPE : HCP, DIMENSION and EDGE_DATA_FORMAT, and then \
                        EDGE_DATA_SECTION with the edges";

/// What stands before the edges.
#[derive(Default)]
struct TsplibHeader<'a> {
    /// The graph without its edges, once `DIMENSION` has been read.
    graph: Option<EdgeCollector<'a>>,
    /// Whether a vertex is followed by all its neighbours and -1, and not by just one.
    has_lists: bool,
}

impl TsplibHeader<'_> {
    /// Takes in a line, and says whether the edges follow it.
    fn read(&mut self, line: &str) -> Result<bool> {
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
            "EDGE_DATA_SECTION" if value.is_empty() => return Ok(true),
            _ => return Err(collector::bad_line(line, EXPECTED)),
        }
        Ok(false)
    }
}

/// Whether a file's first lines lead up to the section of edges.
pub(in crate::format::graph) fn is_evident(file: GraphFile<'_>) -> bool {
    const LONGEST_HEADER: usize = 50;
    file.lines().take(LONGEST_HEADER).any(|(_, line)| line.starts_with("EDGE_DATA_SECTION"))
}

/// The section of edges, as far as it has been read.
struct EdgeSection<'a> {
    graph: EdgeCollector<'a>,
    has_lists: bool,
    /// The vertex whose neighbour or neighbours come next.
    from: Option<u32>,
    /// Whether the last -1 has been read.
    has_ended: bool,
}

impl EdgeSection<'_> {
    fn read_line(&mut self, line: &str) -> Result<()> {
        for word in line.split_whitespace() {
            self.read_word(word, line)?;
        }
        // A list of neighbours may run over several lines, but a single edge may not.
        if self.from.is_some() && !self.has_lists {
            return Err(collector::bad_line(line, "give two vertices for each edge"));
        }
        Ok(())
    }

    fn read_word(&mut self, word: &str, line: &str) -> Result<()> {
        match (word, self.from) {
            ("-1" | "EOF", None) => self.has_ended = true,
            ("-1", Some(_)) if self.has_lists => self.from = None,
            _ if word.starts_with("FIXED_EDGES") => {
                let cause = "fixed edges cannot be demanded of a tour";
                return Err(Error::new(cause).fix("remove that section"));
            }
            _ if self.has_ended => {
                return Err(collector::bad_line(line, "put it before the last -1"));
            }
            (_, None) => self.from = Some(self.graph.numbered(word)?),
            (_, Some(from)) => {
                let to = self.graph.numbered(word)?;
                self.graph.join(from, to)?;
                if !self.has_lists {
                    self.from = None;
                }
            }
        }
        Ok(())
    }
}

pub(in crate::format::graph) fn read(file: GraphFile<'_>) -> Result<GraphsInFile> {
    let mut lines = file.lines();
    let mut header = TsplibHeader::default();
    let mut latest_line = loop {
        let Some((number, line)) = lines.next() else {
            return Err(Error::new("the file has no edges").fix(EXPECTED));
        };
        let edges_follow = file.locate(number, header.read(line))?;
        if edges_follow {
            break number;
        }
    };
    let Some(graph) = header.graph else {
        let error = Error::new("DIMENSION does not come before the edges").fix(EXPECTED);
        return Err(error.at(file.place(latest_line)));
    };

    let mut section =
        EdgeSection { graph, has_lists: header.has_lists, from: None, has_ended: false };
    for (number, line) in lines {
        file.locate(number, section.read_line(line))?;
        latest_line = number;
    }
    if !section.has_ended {
        return Err(Error::new("the edges do not end with -1")
            .fix("add it, unless the file is cut short")
            .at(file.place(latest_line)));
    }
    section.graph.finish(file.name, "TSPLIB")
}
