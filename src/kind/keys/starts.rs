//! The `starts` key: which squares of each board are walked from.

use crate::board::{Board, Square, Starts};
use crate::error::{Error, Result};
use crate::format::keys::{Keys, Node};
use crate::text;

const MAX_SAMPLE: u64 = 10_000_000;

/// Reads the key, or takes every square without it. A listed square must be on all the `boards`.
pub(in crate::kind) fn starts(keys: &Keys, boards: &[Board]) -> Result<Starts> {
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
    let listed = items.iter().map(|item| listed_square(item, boards));
    let listed: Vec<Option<Square>> = listed.collect::<Result<_>>()?;
    Ok(Starts::listed(listed.iter().flatten().copied().collect(), listed.contains(&None)))
}

/// The error for an experiment that would have no row.
pub(in crate::kind) fn no_start() -> Error {
    Error::new("no heuristic has a start on any of these boards").fix(
        "squirrel-cull needs a square board's corner; `viable` and samples need a board \
         that has a tour",
    )
}

/// One item of a list; `None` is the centre.
fn listed_square(item: &Node, boards: &[Board]) -> Result<Option<Square>> {
    const WORDS: [&str; 4] = ["all", "viable", "corner", "centre"];
    let alone = |what: &str| {
        item.error(format!("{what} cannot be one of several starts")).fix("give it alone")
    };
    if item.is_table() {
        return Err(alone("a sample"));
    }
    let spelling = match item.items() {
        [x, y] => format!("{},{}", x.text()?, y.text()?),
        _ => item.text()?,
    };
    let square = match text::fold(&spelling).as_str() {
        "centre" => return Ok(None),
        "corner" => Square::CORNER,
        word @ ("all" | "viable") => return Err(alone(&format!("`{word}`"))),
        word if !word.contains(|c: char| c.is_ascii_digit()) => {
            return item.locate(Err(Error::unknown("start", &spelling, &WORDS)));
        }
        word if word.bytes().all(|byte| byte.is_ascii_digit()) => {
            let error = item.error(format!("`{}` is not a square", text::excerpt(word)));
            return Err(error.fix("put each square in quotes, as in starts = [\"2,3\", \"a1\"]"));
        }
        _ => item.locate(spelling.parse())?,
    };
    item.locate(boards.iter().try_for_each(|board| board.require(square).map(drop)))?;
    Ok(Some(square))
}
