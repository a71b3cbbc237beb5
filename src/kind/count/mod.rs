//! `kind = "count"`: the exact numbers of tours of rectangles.

mod census;
mod tables;
mod tally;
mod units;

use super::{Context, Kind};
use crate::board::{Board, BoardList, Goal};
use crate::count::CountMethod;
use crate::error::Result;
use crate::format::keys::{Keys, Node};
use crate::kind::Plan;
use crate::kind::keys;

pub(crate) use census::{Census, Question};
pub(crate) use tally::{Tally, Total};

pub(super) const KIND: Kind = Kind {
    name: "count",
    summary: "The exact numbers of closed and open tours of rectangles",
    revision: 1,
    keys: &["boards", "tours", "method", "symmetric", "per_start"],
    starter: r#"kind = "count"
title = "Tours of small boards"
boards = ["3x4..30", "5x5..8", 6]   # rectangles whose shorter side is at most 8
tours = ["closed", "open"]          # or just one: open tours take far longer on wide boards
symmetric = [6]                     # boards whose symmetric closed tours are counted; true for all
per_start = ["5x5"]                 # boards whose open tours are counted by start; true for all
"#,
    plan,
    gallery: tables::GALLERY,
};

fn plan(keys: &Keys, _: &Context) -> Result<Box<dyn Plan>> {
    let goals = keys.read("tours", |tours| {
        let items = tours.some_items("tours")?.iter();
        items.map(|item| item.choice("sort of tour", &Goal::NAMED)).collect::<Result<Vec<_>>>()
    })?;
    let wanted = |goal| goals.as_ref().is_none_or(|goals| goals.contains(&goal));
    let method = keys.read("method", |method| method.choice("method", CountMethod::NAMES))?;
    let totals = Question {
        closed: wanted(Goal::Closed),
        open: wanted(Goal::Open),
        method: method.unwrap_or_default(),
        symmetric: false,
        per_start: false,
    };
    let boards = keys::boards(keys, |board| totals.check(board))?;
    let subset = |key, question| keys.read(key, |node| subset(node, &boards, question));
    let symmetric = subset("symmetric", Question { symmetric: true, ..totals })?;
    let per_start = subset("per_start", Question { per_start: true, ..totals })?;
    let mut census = Census::default();
    for &board in &boards {
        let [symmetric, per_start] = [&symmetric, &per_start]
            .map(|subset| subset.as_ref().is_some_and(|boards| boards.contains(&board)));
        census.ask(board, Question { symmetric, per_start, ..totals })?;
    }
    Ok(Box::new(census))
}

/// Reads `true`, `false` or some of the `boards`, all of which must suit the `question`.
fn subset(node: &Node, boards: &[Board], question: Question) -> Result<Vec<Board>> {
    let chosen = match node.boolean() {
        Ok(true) => boards.to_vec(),
        Ok(false) => Vec::new(),
        Err(_) => {
            let mut list = BoardList::default();
            for item in node.items() {
                item.locate(list.add(&item.text()?))?;
            }
            list.into_boards()
        }
    };
    for &board in &chosen {
        node.locate(question.check(board))?;
        if !boards.contains(&board) {
            return Err(node
                .error(format!("{board} is not among the experiment's boards"))
                .fix("add it to `boards`, or leave it out here"));
        }
    }
    Ok(chosen)
}
