//! Ranking the heuristics of a `walks` experiment, from its tables alone.
//!
//! The tables are read into a [`Record`]. Each board's [`Ground`] is the starts that all the
//! heuristics share there; on it each gets a [`Standing`] against the baseline.

#[cfg(test)]
mod calibration;
mod files;
mod ground;
mod record;
mod standing;

use std::path::Path;

use crate::board::Board;
use crate::error::{Error, Result};
use crate::stats::Proportion;
use crate::text;
use ground::Ground;
use record::Record;

pub(crate) use standing::{Standing, Verdict};

/// The heuristics to compare, by name.
#[derive(Default)]
pub(crate) struct Choice<'a> {
    /// The first of the table, unless given.
    pub baseline: Option<&'a str>,
    pub without: &'a [String],
}

/// The heuristics ranked, best first, overall and on each board.
pub(crate) struct Comparison {
    /// `open` or `closed`.
    pub goal: String,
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
    pub first_failure: Option<Board>,
    pub first_below_half: Option<Board>,
    /// The mean over the boards, if the folder has timings.
    pub seconds_a_walk: Option<f64>,
}

pub(crate) struct OnBoard {
    pub board: Board,
    pub starts: u64,
    pub standings: Vec<Standing>,
    /// The walks behind each standing's rate.
    pub counts: Vec<Proportion>,
}

impl Comparison {
    /// Reads the tables in `folder`, and `timings` if there is such a file.
    pub fn read(folder: &Path, timings: &Path, choice: &Choice<'_>) -> Result<Comparison> {
        let mut record = Record::read(folder)?;
        let unread = record.read_timings(timings).err();
        let mut comparison = Comparison::of(&record, choice)?;
        comparison.notices.extend(unread.map(|error| format!("no costs are shown: {error}")));
        Ok(comparison)
    }

    fn of(record: &Record, choice: &Choice<'_>) -> Result<Comparison> {
        let (mut field, mut notices) = (field(record, choice)?, Vec::new());
        let grounds = loop {
            let grounds: Vec<Ground<'_>> = Ground::all(record, &field).collect();
            if !grounds.is_empty() {
                break grounds;
            }
            let place = narrowest(record, &field);
            let name = text::excerpt(&record.names[field.remove(place)]);
            if field.len() < 2 || (place == 0 && choice.baseline.is_some()) {
                return Err(Error::new(format!("`{name}` shares no viable start with the others"))
                    .fix("run them all from the same starts, or with per_start = true"));
            }
            notices
                .push(format!("`{name}` is left out: it shares no viable start with the others"));
        };
        notices.extend(losses(record, &field, &grounds));
        let names: Vec<&str> = field.iter().map(|&index| record.names[index].as_str()).collect();
        let (overall, boards) = standing::rank(&names, &grounds);
        let (goal, baseline) = (record.goal.clone(), names[0].into());
        Ok(Comparison {
            goal,
            baseline,
            heuristics: record.names.clone(),
            overall,
            boards,
            notices,
        })
    }
}

/// The chosen heuristics' places in the record, the baseline's first.
fn field(record: &Record, choice: &Choice<'_>) -> Result<Vec<usize>> {
    let find = |name: &str| {
        let place = record.names.iter().position(|known| known.eq_ignore_ascii_case(name.trim()));
        place.ok_or_else(|| Error::unknown("heuristic", name, &record.names))
    };
    let without = choice.without.iter().map(|name| find(name)).collect::<Result<Vec<_>>>()?;
    let baseline = choice.baseline.map(find).transpose()?;
    if baseline.is_some_and(|baseline| without.contains(&baseline)) {
        return Err(Error::new("the baseline cannot be left out").fix("choose another baseline"));
    }
    let mut field: Vec<usize> =
        (0..record.names.len()).filter(|at| !without.contains(at)).collect();
    field.sort_by_key(|&index| Some(index) != baseline);
    if field.len() < 2 {
        let found = text::counted(field.len() as u64, "heuristic");
        return Err(Error::new(format!("this leaves {found} to compare, and it takes two"))
            .fix("list several in the experiment, as in heuristics = [\"warnsdorff\", \"roth\"]"));
    }
    Ok(field)
}

/// The place in the `field` of the last of the heuristics with fewest starts.
fn narrowest(record: &Record, field: &[usize]) -> usize {
    let starts = |index: usize| -> u64 {
        record.boards.values().filter_map(|heats| Some(heats.get(&index)?.starts)).sum()
    };
    (0..field.len()).rev().min_by_key(|&place| starts(field[place])).unwrap_or(0)
}

/// A notice, if some of the `field`'s walks from viable starts are not on the `grounds`.
fn losses(record: &Record, field: &[usize], grounds: &[Ground<'_>]) -> Option<String> {
    let widest = record
        .boards
        .values()
        .filter_map(|heats| field.iter().filter_map(|index| Some(heats.get(index)?.starts)).max());
    let widest: Vec<u64> = widest.collect();
    let shared: u64 = grounds.iter().map(|ground| ground.starts).sum();
    let (starts, name) = (widest.iter().sum(), &record.names[field[narrowest(record, field)]]);
    let name = text::shell_word(&text::excerpt(name));
    let advice = if field.len() > 2 { format!("; try --without {name}") } else { String::new() };
    (shared < starts).then(|| {
        format!(
            "only what all the heuristics share counts: {} of {} on {} of {}{advice}",
            text::grouped(shared),
            text::counted(starts, "start"),
            text::grouped(grounds.len()),
            text::counted(widest.len() as u64, "board"),
        )
    })
}
