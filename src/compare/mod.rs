//! Ranking the heuristics of a `walks` experiment, from its tables alone.
//!
//! The tables are read into [`Measured`]. On each board, only the [`SharedStarts`] count; from
//! those, each heuristic gets a [`Standing`] against the baseline.

#[cfg(test)]
mod calibration;
mod files;
mod measured;
mod shared;
mod standing;
#[cfg(test)]
mod stopping_tests;

use std::path::Path;

use crate::board::Goal;
use crate::error::{Error, Result};
use crate::format::table::BoardLabel;
use crate::stats::{Confidence, Proportion};
use crate::text;
use measured::Measured;
use shared::SharedStarts;

pub(crate) use standing::Standing;

/// The heuristics to compare, by name.
#[derive(Default)]
pub(crate) struct Choice<'a> {
    /// The first of the table, unless given.
    pub baseline: Option<&'a str>,
    pub without: &'a [String],
}

/// The heuristics ranked, best first, overall and on each board.
pub(crate) struct Comparison {
    pub goal: Goal,
    pub confidence: Confidence,
    pub baseline: String,
    /// Every heuristic of the folder, in the table's order, which decides their styles.
    heuristics: Vec<String>,
    pub overall: Vec<Overall>,
    /// From the fewest squares to the most.
    pub boards: Vec<OnBoard>,
    /// What was left out, and why.
    pub notices: Vec<String>,
}

/// One heuristic over all the shared boards.
pub(crate) struct Overall {
    pub standing: Standing,
    /// The walks behind the rate; none if the boards have unequal numbers of them.
    pub counts: Option<Proportion>,
    pub first_failure: Option<BoardLabel>,
    pub first_below_half: Option<BoardLabel>,
    /// The mean over the boards, if the folder has timings.
    pub seconds_a_walk: Option<f64>,
}

pub(crate) struct OnBoard {
    pub board: BoardLabel,
    pub starts: u64,
    pub standings: Vec<Standing>,
    /// The walks behind each standing's rate.
    pub counts: Vec<Proportion>,
}

impl Comparison {
    /// Reads the tables in `folder`, and the timings in the folder `journal` if there are any.
    pub fn read(folder: &Path, journal: &Path, choice: &Choice<'_>) -> Result<Comparison> {
        let mut measured = Measured::read(folder)?;
        let unread = measured.read_timings(journal).err();
        let mut comparison = Comparison::of(&measured, choice)?;
        comparison.notices.extend(unread.map(|error| format!("no costs are shown: {error}")));
        Ok(comparison)
    }

    fn of(measured: &Measured, choice: &Choice<'_>) -> Result<Comparison> {
        let (mut compared, mut notices) = (compared(measured, choice)?, Vec::new());
        let by_board = loop {
            let by_board: Vec<SharedStarts<'_>> = SharedStarts::all(measured, &compared).collect();
            if !by_board.is_empty() {
                break by_board;
            }
            let place = narrowest(measured, &compared);
            let name = text::excerpt(&measured.names[compared.remove(place)]);
            if compared.len() < 2 || (place == 0 && choice.baseline.is_some()) {
                return Err(Error::new(format!("`{name}` shares no viable start with the others"))
                    .fix("run them all from the same starts, or with per_start = true"));
            }
            notices
                .push(format!("`{name}` is left out: it shares no viable start with the others"));
        };
        notices.extend(losses(measured, &compared, &by_board));
        let names: Vec<&str> =
            compared.iter().map(|&index| measured.names[index].as_str()).collect();
        let (overall, boards) = standing::rank(&names, &by_board, measured.confidence);
        let (goal, baseline) = (measured.goal.unwrap_or(Goal::Open), names[0].into());
        Ok(Comparison {
            goal,
            confidence: measured.confidence,
            baseline,
            heuristics: measured.names.clone(),
            overall,
            boards,
            notices,
        })
    }
}

/// The chosen heuristics' places among the measured ones, the baseline's first.
fn compared(measured: &Measured, choice: &Choice<'_>) -> Result<Vec<usize>> {
    let find = |name: &str| {
        let place = measured.names.iter().position(|known| known.eq_ignore_ascii_case(name.trim()));
        place.ok_or_else(|| Error::unknown("heuristic", name, &measured.names))
    };
    let without = choice.without.iter().map(|name| find(name)).collect::<Result<Vec<_>>>()?;
    let baseline = choice.baseline.map(find).transpose()?;
    if baseline.is_some_and(|baseline| without.contains(&baseline)) {
        return Err(Error::new("the baseline cannot be left out").fix("choose another baseline"));
    }
    let mut compared: Vec<usize> =
        (0..measured.names.len()).filter(|at| !without.contains(at)).collect();
    compared.sort_by_key(|&index| Some(index) != baseline);
    if compared.len() < 2 {
        let found = text::counted(compared.len() as u64, "heuristic");
        return Err(Error::new(format!("this leaves {found} to compare, and it takes two"))
            .fix("list several in the experiment, as in heuristics = [\"warnsdorff\", \"roth\"]"));
    }
    Ok(compared)
}

/// The place of the last of the `compared` heuristics with fewest starts.
fn narrowest(measured: &Measured, compared: &[usize]) -> usize {
    let starts = |index: usize| -> u64 {
        measured.boards.values().filter_map(|cases| Some(cases.get(&index)?.starts)).sum()
    };
    (0..compared.len()).rev().min_by_key(|&place| starts(compared[place])).unwrap_or(0)
}

/// A notice, if some `compared` heuristic has viable starts that the others do not share.
fn losses(
    measured: &Measured,
    compared: &[usize],
    by_board: &[SharedStarts<'_>],
) -> Option<String> {
    let widest = measured.boards.values().filter_map(|cases| {
        compared.iter().filter_map(|index| Some(cases.get(index)?.starts)).max()
    });
    let widest: Vec<u64> = widest.collect();
    let shared: u64 = by_board.iter().map(|shared| shared.starts).sum();
    let (starts, name) =
        (widest.iter().sum(), &measured.names[compared[narrowest(measured, compared)]]);
    let name = text::shell_word(&text::excerpt(name));
    let advice = if compared.len() > 2 { format!("; try --without {name}") } else { String::new() };
    (shared < starts).then(|| {
        format!(
            "only what all the heuristics share counts: {} of {} on {} of {}{advice}",
            text::grouped(shared),
            text::counted(starts, "start"),
            text::grouped(by_board.len()),
            text::counted(widest.len() as u64, "board"),
        )
    })
}
