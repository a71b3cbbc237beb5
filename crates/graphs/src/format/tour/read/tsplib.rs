//! TSPLIB's tour file: lines of `KEYWORD : value`, then `TOUR_SECTION` and tours that end in -1.

use knightlab_base::{Error, Result, parse, text};

use super::block::line_span;
use super::indices::{self, Numbering};
use super::{Given, Written, doubt, parts, vertices};

const SECTION: &str = "TOUR_SECTION";

pub(super) fn has_tour_section(text: &str) -> bool {
    text.lines().any(|line| line.trim_start().starts_with(SECTION))
}

/// The nodes of one tour, and the first and last lines that have some.
struct Nodes {
    numbers: Vec<u32>,
    lines: (u32, u32),
}

pub(super) fn read(origin: &str, text: &str, given: Given<'_>) -> Result<Vec<Written>> {
    let mut lines = (1..).zip(text.lines().map(str::trim));
    let mut dimension = None;
    let mut first_nodes = None;
    for (line, content) in lines.by_ref() {
        if let Some(rest) = content.strip_prefix(SECTION) {
            first_nodes = Some((line, rest.trim_start_matches([' ', '\t', ':'])));
            break;
        }
        if let Some(value) = content.strip_prefix("DIMENSION") {
            let count = squares(value.trim_start_matches([' ', '\t', ':']), given);
            dimension = Some(count.map_err(|error| error.at(format!("{origin}:{line}")))?);
        }
    }
    let highest =
        dimension.or(given.graph.filter(|it| it.piece().is_none()).map(|it| it.square_count()));
    let tours = tours(origin, first_nodes.into_iter().chain(lines), highest)?;
    if tours.is_empty() {
        return Err(Error::new(format!("no tour follows {SECTION}"))
            .fix("list the squares' indices under it, and end with -1"));
    }
    let read = |nodes: &Nodes| {
        let place = format!("{origin}:{}", nodes.lines.0);
        let written = path(nodes, given, dimension).map_err(|error| error.at(place))?;
        Ok((written, line_span(nodes.lines.0, nodes.lines.1)))
    };
    tours.iter().map(read).collect::<Result<_>>().map(parts::named)
}

/// The value of `DIMENSION`.
fn squares(value: &str, given: Given<'_>) -> Result<usize> {
    let count = parse::count(value)?.min(u32::MAX.into()) as usize;
    match given.graph.filter(|board| board.square_count() != count) {
        Some(board) => Err(Error::new(format!("{board} does not have {count} squares"))
            .fix("correct DIMENSION or the board")),
        None => Ok(count),
    }
}

fn tours<'a>(
    origin: &str,
    lines: impl Iterator<Item = (u32, &'a str)>,
    dimension: Option<usize>,
) -> Result<Vec<Nodes>> {
    let mut tours = Vec::new();
    let mut open = None;
    let words = lines.flat_map(|(line, text)| text.split_whitespace().map(move |w| (line, w)));
    for (line, word) in words.take_while(|&(_, word)| word != "EOF") {
        if matches!(word, "-1" | "−1") {
            tours.extend(open.take());
            continue;
        }
        let is_node = |&number: &u32| dimension.is_none_or(|count| number as usize <= count);
        let number = word.parse().ok().filter(is_node).ok_or_else(|| {
            Error::new(format!("`{}` is not the index of a square", text::excerpt(word)))
                .fix("give whole numbers from 1 to DIMENSION, and end each tour with -1")
                .at(format!("{origin}:{line}"))
        })?;
        let nodes = open.get_or_insert_with(|| Nodes { numbers: Vec::new(), lines: (line, line) });
        nodes.numbers.push(number);
        nodes.lines.1 = line;
    }
    tours.extend(open);
    Ok(tours)
}

fn path(nodes: &Nodes, given: Given<'_>, dimension: Option<usize>) -> Result<Written> {
    let mut written = match given.graph.filter(|graph| graph.piece().is_none()) {
        Some(graph) => {
            let first = u32::from(!nodes.numbers.contains(&0));
            if first == 0 && nodes.numbers.contains(&(graph.square_count() as u32)) {
                return Err(Error::new("the nodes run from 0 to the number of vertices")
                    .fix("number them from 1"));
            }
            vertices::numbered(graph, nodes.numbers.iter().map(|it| it - first).collect(), first)
        }
        None => {
            match indices::index_layout(&nodes.numbers, given, dimension) {
                Some(Numbering::Indices { board, first }) => {
                    indices::read(&nodes.numbers, &given.on(board), first)
                }
                _ => {
                    return Err(Error::new("the nodes are not clearly the squares of a board, row by row")
                    .fix("number the squares along each row from 1, and give --board and any --piece"));
                }
            }
        }
    };
    if !written.is_tour() {
        doubt::require_sure(&written.path, given)?;
    }
    let lines = line_span(nodes.lines.0, nodes.lines.1);
    written.reading = format!("a TSPLIB tour of {} ({lines})", written.reading);
    Ok(written)
}
