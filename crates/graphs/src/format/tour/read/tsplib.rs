//! TSPLIB's tour file: lines of `KEYWORD : value`, then `TOUR_SECTION` and tours that end in -1.

use knightlab_base::{Error, Result, parse, text};

use super::free_text::indices::{self, Numbering};
use super::written::{PlacedPath, line_span, named};
use super::{Given, Written, doubt, vertices};
use crate::board::Graph;

const SECTION: &str = "TOUR_SECTION";

/// What may stand between a keyword and its value.
const AFTER_KEYWORD: [char; 3] = [' ', '\t', ':'];

pub(super) fn has_tour_section(text: &str) -> bool {
    text.lines().any(|line| line.trim_start().starts_with(SECTION))
}

/// The nodes of one tour, and the first and last lines that have some.
struct TourNodes {
    numbers: Vec<u32>,
    first_line: u32,
    last_line: u32,
}

pub(super) fn read(origin: &str, text: &str, given: Given<'_>) -> Result<Vec<Written>> {
    let mut lines = (1..).zip(text.lines().map(str::trim));
    let mut dimension = None;
    // The nodes may begin on the line of the section's keyword.
    let mut first_nodes = None;
    for (line, content) in lines.by_ref() {
        if let Some(rest) = content.strip_prefix(SECTION) {
            first_nodes = Some((line, rest.trim_start_matches(AFTER_KEYWORD)));
            break;
        }
        if let Some(value) = content.strip_prefix("DIMENSION") {
            let count = read_dimension(value.trim_start_matches(AFTER_KEYWORD), given);
            dimension = Some(count.map_err(|error| error.at(format!("{origin}:{line}")))?);
        }
    }

    let highest_node = dimension.or(given.graph_without_board().map(Graph::square_count));
    let tours = read_section(origin, first_nodes.into_iter().chain(lines), highest_node)?;
    if tours.is_empty() {
        return Err(Error::new(format!("no tour follows {SECTION}"))
            .fix("list the squares' indices under it, and end with -1"));
    }

    let mut paths = Vec::new();
    for TourNodes { numbers, first_line, last_line } in tours {
        let mut written = path(&numbers, given, dimension)
            .map_err(|error| error.at(format!("{origin}:{first_line}")))?;
        let lines = line_span(first_line, last_line);
        written.reading = format!("a TSPLIB tour of {} ({lines})", written.reading);
        paths.push(PlacedPath { written, lines });
    }
    Ok(named(paths))
}

/// The value of `DIMENSION`, which must be the size of any graph that is given.
fn read_dimension(value: &str, given: Given<'_>) -> Result<usize> {
    let count = parse::count(value)?.min(u32::MAX.into()) as usize;
    if let Some(graph) = given.graph
        && graph.square_count() != count
    {
        return Err(Error::new(format!("{graph} does not have {count} squares"))
            .fix("correct DIMENSION or the board"));
    }
    Ok(count)
}

/// The tours in the numbered lines of the section. The last may lack its -1.
fn read_section<'a>(
    origin: &str,
    lines: impl Iterator<Item = (u32, &'a str)>,
    highest_node: Option<usize>,
) -> Result<Vec<TourNodes>> {
    let mut tours = Vec::new();
    let mut current = None;
    let words =
        lines.flat_map(|(line, text)| text.split_whitespace().map(move |word| (line, word)));
    for (line, word) in words.take_while(|&(_, word)| word != "EOF") {
        if matches!(word, "-1" | "−1") {
            if let Some(tour) = current.take() {
                tours.push(tour);
            }
            continue;
        }
        let number =
            read_node(word, highest_node).map_err(|error| error.at(format!("{origin}:{line}")))?;
        let tour = current.get_or_insert_with(|| TourNodes {
            numbers: Vec::new(),
            first_line: line,
            last_line: line,
        });
        tour.numbers.push(number);
        tour.last_line = line;
    }
    if let Some(tour) = current {
        tours.push(tour);
    }
    Ok(tours)
}

fn read_node(word: &str, highest_node: Option<usize>) -> Result<u32> {
    match word.parse::<u32>() {
        Ok(number) if highest_node.is_none_or(|highest| number as usize <= highest) => Ok(number),
        _ => Err(Error::new(format!("`{}` is not the index of a square", text::excerpt(word)))
            .fix("give whole numbers from 1 to DIMENSION, and end each tour with -1")),
    }
}

/// The path through some nodes: a tour, or a path that surely is none.
fn path(nodes: &[u32], given: Given<'_>, dimension: Option<usize>) -> Result<Written> {
    let written = match given.graph_without_board() {
        Some(graph) => path_of_vertices(nodes, graph)?,
        None => path_of_squares(nodes, given, dimension)?,
    };
    if !written.is_tour() {
        doubt::require_sure(&written.path, given)?;
    }
    Ok(written)
}

/// The path on a file's graph, whose vertices some solvers number from 0.
fn path_of_vertices(nodes: &[u32], graph: &Graph) -> Result<Written> {
    let first = if nodes.contains(&0) { 0 } else { 1 };
    if first == 0 && nodes.contains(&(graph.square_count() as u32)) {
        let cause = "the nodes run from 0 to the number of vertices";
        return Err(Error::new(cause).fix("number them from 1"));
    }
    Ok(vertices::numbered(graph, nodes.iter().map(|node| node - first).collect(), first))
}

/// The path on a board, whose squares are numbered row by row.
fn path_of_squares(nodes: &[u32], given: Given<'_>, dimension: Option<usize>) -> Result<Written> {
    match indices::best_indices(nodes, given, dimension) {
        Some(Numbering::Indices { board, first }) => {
            Ok(indices::read(nodes, &given.on(board), first))
        }
        _ => Err(Error::new("the nodes are not clearly the squares of a board, row by row")
            .fix("number the squares along each row from 1, and give --board and any --piece")),
    }
}
