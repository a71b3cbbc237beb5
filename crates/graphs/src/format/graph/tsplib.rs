//! TSPLIB's Hamiltonian cycle problem: lines of `KEYWORD : value`, then `EDGE_DATA_SECTION`.

use knightlab_base::{Error, Result, parse};

use super::edges::{self, Edges};
use super::{GraphFile, Reading};

const EXPECTED: &str = "give TYPE : HCP, DIMENSION and EDGE_DATA_FORMAT, and then \
                        EDGE_DATA_SECTION with the edges";

/// What stands before the edges.
#[derive(Default)]
struct Header<'a> {
    graph: Option<Edges<'a>>,
    /// Whether a vertex is followed by all its neighbours and -1, and not by just one.
    has_lists: bool,
}

impl Header<'_> {
    /// Takes in a line, and says whether the edges follow it.
    fn read(&mut self, line: &str) -> Result<bool> {
        let (keyword, value) = line.split_once(':').or(line.split_once(' ')).unwrap_or((line, ""));
        let value = value.trim();
        match keyword.trim().to_ascii_uppercase().as_str() {
            "NAME" | "COMMENT" => {}
            // These describe weights and places, which make no difference to the edges.
            "EDGE_WEIGHT_TYPE" | "EDGE_WEIGHT_FORMAT" | "NODE_COORD_TYPE" | "DISPLAY_DATA_TYPE" => {
            }
            "TYPE" if value.eq_ignore_ascii_case("HCP") => {}
            "TYPE" if value.eq_ignore_ascii_case("ATSP") => return Err(edges::directed("ATSP")),
            "DIMENSION" => self.graph = Some(Edges::among(parse::count(value)?)?),
            "EDGE_DATA_FORMAT" => {
                let formats = [("EDGE_LIST", false), ("ADJ_LIST", true)];
                self.has_lists = parse::choice("format of edges", value, &formats)?;
            }
            "EDGE_DATA_SECTION" if value.is_empty() => return Ok(true),
            _ => return Err(edges::bad_line(line, EXPECTED)),
        }
        Ok(false)
    }
}

/// Whether a file's first lines lead up to the section of edges.
pub(super) fn is_evident(file: GraphFile<'_>) -> bool {
    const LONGEST_HEADER: usize = 50;
    file.lines().take(LONGEST_HEADER).any(|(_, line)| line.starts_with("EDGE_DATA_SECTION"))
}

pub(super) fn read(file: GraphFile<'_>) -> Result<Reading> {
    let mut lines = file.lines();
    let mut header = Header::default();
    let mut last = loop {
        let (number, line) =
            lines.next().ok_or(Error::new("the file has no edges").fix(EXPECTED))?;
        if file.locate(number, header.read(line))? {
            break number;
        }
    };
    let no_size = || Error::new("DIMENSION does not come before the edges").fix(EXPECTED);
    let mut graph = file.locate(last, header.graph.ok_or_else(no_size))?;
    let mut from = None;
    let mut has_ended = false;
    for (number, line) in lines {
        last = number;
        let mut read_word = |word: &str| {
            match (word, from) {
                ("-1" | "EOF", None) => has_ended = true,
                ("-1", Some(_)) if header.has_lists => from = None,
                _ if word.starts_with("FIXED_EDGES") => {
                    return Err(Error::new("fixed edges cannot be demanded of a tour")
                        .fix("remove that section"));
                }
                _ if has_ended => return Err(edges::bad_line(line, "put it before the last -1")),
                (_, None) => from = Some(graph.numbered(word)?),
                (_, Some(vertex)) => {
                    graph.join(vertex, graph.numbered(word)?)?;
                    from = from.filter(|_| header.has_lists);
                }
            }
            Ok(())
        };
        file.locate(number, line.split_whitespace().try_for_each(&mut read_word))?;
        if from.is_some() && !header.has_lists {
            return file
                .locate(number, Err(edges::bad_line(line, "give two vertices for each edge")));
        }
    }
    let unended =
        Error::new("the edges do not end with -1").fix("add it, unless the file is cut short");
    if has_ended {
        graph.into_reading(file.name, "TSPLIB")
    } else {
        file.locate(last, Err(unended))
    }
}
