//! The keys `starts` and `goal`: where walks begin, and how they must end.

use std::collections::BTreeMap;

use knightlab_base::keys::{Keys, Node};
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Goal, Graph, Square, Starts};
use knightlab_graphs::format::board::BoardFiles;

const MAX_SAMPLE: u64 = 10_000_000;

/// Reads the key, or takes every square without it. A listed square must be on all the `graphs`.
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
        return listed_by_board(items, graphs, files);
    }
    let listed = items.iter().map(|item| square_of_boards(item, &listed_spelling(item)?, graphs));
    let listed: Vec<Option<Square>> = listed.collect::<Result<_>>()?;
    Ok(Starts::listed(listed.iter().flatten().copied().collect(), listed.contains(&None)))
}

/// The squares that some items spell on each graph, since a name may be any of its vertices.
fn listed_by_board(items: &[Node], graphs: &[Graph], files: &BoardFiles<'_>) -> Result<Starts> {
    let mut by_board = BTreeMap::<String, Vec<Square>>::new();
    for item in items {
        let spelling = listed_spelling(item)?;
        let is_corner = text::fold(&spelling) == "corner";
        for graph in graphs {
            let square = item.locate(files.square(graph, &spelling))?;
            // A shape's corner has the same key as in an experiment without graphs.
            let square = if is_corner && graph.piece().is_some() { Square::CORNER } else { square };
            by_board.entry(graph.board_name()).or_default().push(square);
        }
    }
    Ok(Starts::by_board(by_board))
}

pub(in crate::kind) fn goal(keys: &Keys) -> Result<Goal> {
    Ok(keys.read("goal", |node| node.choice("goal", &Goal::NAMED))?.unwrap_or(Goal::Open))
}

/// The error for an experiment that would have no row.
pub(in crate::kind) fn no_start(heuristics: &[super::NamedHeuristic], graphs: &[Graph]) -> Error {
    let limit = heuristics.iter().find_map(|named| named.limit_on(graphs));
    let fix = limit.unwrap_or_else(|| "`viable` and samples need a board that has a tour".into());
    Error::new("no heuristic has a start on any of these boards").fix(fix)
}

/// One item of a list, unless it cannot be in one.
fn listed_spelling(item: &Node) -> Result<String> {
    let alone = |what: &str| {
        item.error(format!("{what} cannot be one of several starts")).fix("give it alone")
    };
    if item.is_table() {
        return Err(alone("a sample"));
    }
    let spelling = spelling(item)?;
    match text::fold(&spelling).as_str() {
        word @ ("all" | "viable") => Err(alone(&format!("`{word}`"))),
        _ => Ok(spelling),
    }
}

/// A square that all the `boards` have; `None` is the centre.
fn square_of_boards(item: &Node, spelling: &str, boards: &[Graph]) -> Result<Option<Square>> {
    const WORDS: [&str; 4] = ["all", "viable", "corner", "centre"];
    match text::fold(spelling).as_str() {
        "centre" => {
            item.locate(boards.iter().try_for_each(|board| board.centre().map(drop))).map(|()| None)
        }
        "corner" => Ok(Some(Square::CORNER)),
        word if !word.contains(|c: char| c.is_ascii_digit()) => {
            item.locate(Err(Error::unknown("start", spelling, &WORDS)))
        }
        _ => {
            let square = square(item)?;
            item.locate(boards.iter().try_for_each(|board| board.require(square).map(drop)))?;
            Ok(Some(square))
        }
    }
}

fn spelling(item: &Node) -> Result<String> {
    match item.items() {
        [x, y] => Ok(format!("{},{}", x.text()?, y.text()?)),
        _ => item.text(),
    }
}

/// One square of a list: `"a1"`, `"2,3"` or `[2, 3]`.
pub(in crate::kind) fn square(item: &Node) -> Result<Square> {
    let spelling = spelling(item)?;
    if spelling.trim().bytes().all(|byte| byte.is_ascii_digit()) {
        let error = item.error(format!("`{}` is not a square", text::excerpt(spelling.trim())));
        return Err(error.fix("put each square in quotes, as in [\"2,3\", \"a1\"]"));
    }
    item.locate(spelling.parse())
}
