//! The keys `starts` and `goal`: where walks begin, and how they must end.
//!
//! A start is *viable* if no theorem rules out a tour from it.

use std::collections::BTreeMap;

use knightlab_base::keys::{Keys, Node};
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Goal, Graph, Square, Starts};
use knightlab_graphs::format::board::BoardFiles;

use super::NamedHeuristic;

const MAX_SAMPLE: u64 = 10_000_000;

/// The words that the key `starts` knows, which are suggested for a misspelt one.
const START_WORDS: [&str; 4] = ["all", "viable", "corner", "centre"];

/// Reads the key `starts`, or takes every square without it. A listed square must be on all the
/// `graphs`.
pub(in crate::kind) fn starts(
    keys: &Keys,
    graphs: &[Graph],
    files: &BoardFiles<'_>,
) -> Result<Starts> {
    let Some(node) = keys.get("starts") else { return Ok(Starts::All) };
    let items = node.some_items("starts")?;
    if let [only] = items {
        if only.is_table() {
            let size = only.table(&["sample"])?.require("sample", "50")?;
            return Ok(Starts::Sample(size.count("the sample", 1..=MAX_SAMPLE)?));
        }
        match text::fold(&only.text()?).as_str() {
            "all" => return Ok(Starts::All),
            "viable" => return Ok(Starts::Viable),
            _ => {}
        }
    }
    if graphs.iter().any(|graph| graph.piece().is_none()) {
        listed_by_board(items, graphs, files)
    } else {
        listed_for_all_boards(items, graphs)
    }
}

/// Reads a list of starts that are the same squares on all the `boards`, apart from the centre.
fn listed_for_all_boards(items: &[Node], boards: &[Graph]) -> Result<Starts> {
    let mut squares = Vec::new();
    let mut has_centre = false;
    for item in items {
        let spelling = listed_spelling(item)?;
        match text::fold(&spelling).as_str() {
            "centre" => {
                for board in boards {
                    item.locate(board.centre())?;
                }
                has_centre = true;
            }
            "corner" => squares.push(Square::CORNER),
            word if !word.contains(|letter: char| letter.is_ascii_digit()) => {
                return Err(Error::unknown("start", &spelling, &START_WORDS).at(item.place()));
            }
            _ => {
                let square = square(item)?;
                for board in boards {
                    item.locate(board.require(square))?;
                }
                squares.push(square);
            }
        }
    }
    Ok(Starts::listed(squares, has_centre))
}

/// Reads a list of starts separately for each graph, since one name may be a different vertex of
/// each.
fn listed_by_board(items: &[Node], graphs: &[Graph], files: &BoardFiles<'_>) -> Result<Starts> {
    let mut by_board = BTreeMap::<String, Vec<Square>>::new();
    for item in items {
        let spelling = listed_spelling(item)?;
        let is_corner = text::fold(&spelling) == "corner";
        for graph in graphs {
            let square = item.locate(files.square(graph, &spelling))?;
            // A shape's corner must have the same journal key as in an experiment without graphs.
            let square = if is_corner && graph.piece().is_some() { Square::CORNER } else { square };
            by_board.entry(graph.board_name()).or_default().push(square);
        }
    }
    Ok(Starts::by_board(by_board))
}

/// The text of one item of a list of starts. It refuses those that must stand alone.
fn listed_spelling(item: &Node) -> Result<String> {
    let must_be_alone = |what: &str| {
        item.error(format!("{what} cannot be one of several starts")).fix("give it alone")
    };
    if item.is_table() {
        return Err(must_be_alone("a sample"));
    }
    let spelling = spelling(item)?;
    match text::fold(&spelling).as_str() {
        word @ ("all" | "viable") => Err(must_be_alone(&format!("`{word}`"))),
        _ => Ok(spelling),
    }
}

/// The text of an item, in which `[2, 3]` becomes `2,3`.
fn spelling(item: &Node) -> Result<String> {
    match item.items() {
        [x, y] => Ok(format!("{},{}", x.text()?, y.text()?)),
        _ => item.text(),
    }
}

/// Reads one square of a list: `"a1"`, `"2,3"` or `[2, 3]`.
pub(in crate::kind) fn square(item: &Node) -> Result<Square> {
    let spelling = spelling(item)?;
    if spelling.trim().bytes().all(|byte| byte.is_ascii_digit()) {
        let error = item.error(format!("`{}` is not a square", text::excerpt(spelling.trim())));
        return Err(error.fix("put each square in quotes, as in [\"2,3\", \"a1\"]"));
    }
    item.locate(spelling.parse())
}

/// Reads the key `goal`, which is `open` by default.
pub(in crate::kind) fn goal(keys: &Keys) -> Result<Goal> {
    Ok(keys.read("goal", |node| node.choice("goal", &Goal::NAMED))?.unwrap_or(Goal::Open))
}

/// Reads the key `tours`, which lists the sorts of tour to count.
pub(in crate::kind) fn goals(tours: &Node) -> Result<Vec<Goal>> {
    let items = tours.some_items("tours")?;
    items.iter().map(|item| item.choice("sort of tour", &Goal::NAMED)).collect()
}

/// The error for an experiment that would have no row, because no heuristic has a start.
pub(in crate::kind) fn no_start_error(heuristics: &[NamedHeuristic], graphs: &[Graph]) -> Error {
    let error = Error::new("no heuristic has a start on any of these boards");
    match heuristics.iter().find_map(|named| named.describe_domain(graphs)) {
        Some(domain) => error.fix(domain),
        None => error.fix("`viable` and samples need a board that has a tour"),
    }
}
