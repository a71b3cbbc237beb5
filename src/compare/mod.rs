//! Ranking the heuristics of a `walks` experiment, from its tables alone.
//!
//! The tables are read into [`Measured`]. On each board, only the [`SharedStarts`] count; from
//! those, each heuristic gets a [`Standing`] against the baseline, or against each of the others.

#[cfg(test)]
mod calibration;
mod choice;
mod figures;
mod files;
mod measured;
mod shared;
mod standing;
#[cfg(test)]
mod stopping_tests;

use std::collections::BTreeSet;
use std::path::Path;

pub(crate) use choice::{Choice, KEY};
pub(crate) use files::OUTPUTS;
use knightlab_base::stats::{Confidence, Proportion};
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::Goal;
use measured::Measured;
use shared::{SharedStarts, Test};
pub(crate) use standing::Standing;

use crate::charts::BoardLabel;
use crate::charts::shares::NEAR_ALL;

/// The summary of a run names so many heuristics, from the best.
const MOST_TOLD: usize = 8;

/// The heuristics ranked, best first, overall and on each board.
pub(crate) struct Comparison {
    pub goal: Goal,
    pub confidence: Confidence,
    /// None if all pairs are compared.
    pub baseline: Option<String>,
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
}

impl Comparison {
    /// Reads the tables in `folder`, and the timings in the folder `journal` if there are any.
    pub fn read(folder: &Path, journal: Option<&Path>, choice: &Choice) -> Result<Comparison> {
        let mut measured = Measured::read(folder)?;
        let unread = journal.and_then(|journal| measured.read_timings(journal).err());
        let mut comparison = Comparison::of(&measured, choice)?;
        comparison.notices.extend(unread.map(|error| format!("no costs are shown: {error}")));
        Ok(comparison)
    }

    fn of(measured: &Measured, choice: &Choice) -> Result<Comparison> {
        let mut compared = choice.places(&measured.names)?;
        let mut notices = Vec::new();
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
        let (overall, boards) =
            standing::rank(&names, &choice.pairs(names.len()), &by_board, measured.confidence);
        notices.extend(pooling(&boards));
        let goal = measured.goal.unwrap_or(Goal::Open);
        let baseline = (!choice.all_pairs).then(|| names[0].into());
        Ok(Comparison { goal, confidence: measured.confidence, baseline, overall, boards, notices })
    }
    /// Whether some pair is so near 100% that its failures say more than its rates.
    pub fn is_near_all(&self) -> bool {
        self.overall.iter().any(|Overall { standing, .. }| {
            standing.gap.is_some_and(|gap| standing.rate.min(gap.baseline_rate) >= NEAR_ALL)
        })
    }

    /// The verdicts over all the boards, in a sentence for each baseline.
    pub fn digest(&self) -> Vec<String> {
        let standings =
            || self.overall.iter().map(|each| &each.standing).filter(|it| it.gap.is_some());
        let sentence = |baseline: &String| {
            let verdicts = standings().filter(|it| it.baseline == *baseline);
            let verdicts = verdicts
                .take(MOST_TOLD)
                .map(|it| format!("{} ({})", text::excerpt(&it.name), it.verdict()));
            format!("Against {}: {}.", text::excerpt(baseline), Vec::from_iter(verdicts).join(", "))
        };
        BTreeSet::from_iter(standings().map(|it| &it.baseline))
            .into_iter()
            .take(MOST_TOLD)
            .map(sentence)
            .collect()
    }
}

/// A notice, if some boards had no rows for their starts.
fn pooling(boards: &[OnBoard]) -> Option<String> {
    let is_pooled = |on: &&OnBoard| {
        on.standings.iter().any(|it| it.gap.is_some_and(|gap| gap.method == Test::Pooled))
    };
    let pooled = Some(boards.iter().filter(is_pooled).count()).filter(|&count| count > 0)?;
    Some(format!(
        "on {} of {} the comparison fell back on `pooled`, which is cautious, for want of rows in starts.csv; per_start = true pairs the starts",
        text::grouped(pooled),
        text::counted(boards.len() as u64, "board")
    ))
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
    let starts = widest.iter().sum();
    let name = &measured.names[compared[narrowest(measured, compared)]];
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
