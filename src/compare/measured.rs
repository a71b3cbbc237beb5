//! What the tables of a `walks` experiment say about its viable starts.

use std::collections::BTreeMap;
use std::path::Path;

use knightlab_base::stats::{Confidence, Proportion};
use knightlab_base::table::{Field, Row, RowType};
use knightlab_base::{Error, Result, parse, text};
use knightlab_graphs::board::{Goal, Square};
use rustc_hash::FxHashMap;

use crate::charts::{BoardLabel, BoardLabels, LabelColumns};
use crate::kind::walks::rows::{RateRow, StartRow, TimingRow};

const RUN_AGAIN: &str = "run the experiment again to restore its tables; finished work is kept";

/// How a case's starts and trials were chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Chance {
    /// A rule that never draws, from enumerated starts.
    None,
    /// Random walks from enumerated starts.
    InWalks,
    /// Sampled starts.
    InStarts,
}

/// By the `interval_method` of a rate.
const CHANCES: [(&str, Chance); 4] = [
    ("none", Chance::None),
    ("wilson", Chance::InWalks),
    ("stratified", Chance::InWalks),
    ("clustered", Chance::InStarts),
];

/// The walks of one heuristic from the viable starts of one board.
#[derive(Clone, Debug)]
pub(super) struct MeasuredCase {
    pub chance: Chance,
    pub total: Proportion,
    pub starts: u64,
    pub effective_walks: Option<f64>,
    /// Sorted by square; empty if the board has no rows for its starts.
    pub by_start: Vec<(Square, Proportion)>,
    pub seconds_a_walk: Option<f64>,
}

impl MeasuredCase {
    /// Whether chance has a say in its walks. One walk from each sampled start does not tell.
    pub fn is_random(&self) -> bool {
        self.chance == Chance::InWalks || self.total.trials > self.starts
    }
}

#[derive(Default)]
pub(super) struct Measured {
    /// That of every row, once there is one.
    pub goal: Option<Goal>,
    pub confidence: Confidence,
    /// In the order of the table.
    pub names: Vec<String>,
    places: FxHashMap<String, usize>,
    /// Each board's cases, by the place of the heuristic's name.
    pub boards: BTreeMap<BoardLabel, BTreeMap<usize, MeasuredCase>>,
    labels: BoardLabels,
}

impl Measured {
    pub fn read(folder: &Path) -> Result<Measured> {
        let rates = RateRow::path(folder);
        let starts = StartRow::path(folder);
        if !rates.exists() {
            return Err(Error::new(format!("{} has no rates.csv", folder.display()))
                .fix("name the folder of a finished experiment whose kind is \"walks\""));
        }
        let mut measured = Measured::default();
        measured.read_rates(folder)?;
        if measured.boards.is_empty() {
            return Err(Error::new(format!("{} has no walk from a viable start", rates.display()))
                .fix("finish the run, or use boards that have tours"));
        }
        if starts.exists() {
            measured.read_starts(folder)?;
            measured.check_starts().map_err(|error| error.at(starts.display()))?;
        }
        Ok(measured)
    }

    fn read_rates(&mut self, folder: &Path) -> Result<()> {
        let (mut reader, fields) = RateRow::open(folder)?;
        let columns = LabelColumns::of(&reader)?;
        while let Some(row) = reader.next_row()? {
            let fault = |cause: &str| Error::new(cause).fix(RUN_AGAIN).at(row.place());
            let heuristic = fields.heuristic.text(row)?;
            if heuristic.is_empty() {
                let fix = "remove rows that were added to the table, such as totals";
                return Err(Error::new("this row names no heuristic").fix(fix).at(row.place()));
            }
            let goal = fields.goal.read(row)?;
            if *self.goal.get_or_insert(goal) != goal {
                return Err(fault("this row's goal is not that of the rows before it"));
            }
            if fields.confidence.is_present() {
                self.confidence = fields.confidence.read(row)?;
            }
            let place = self.place(heuristic);
            let board = self.labels.place(columns, row)?;
            if fields.viable_walks.read(row)? == 0 {
                continue;
            }
            let total =
                self.successes(row, [&fields.tours, &fields.closed, &fields.viable_walks])?;
            let each = fields.walks.read(row)?.checked_div(fields.starts.read(row)?);
            let Some(each) = each.filter(|&each| total.trials.is_multiple_of(each)) else {
                return Err(fault("the walks are not shared evenly among the starts"));
            };
            let chance =
                parse::choice("interval method", fields.interval_method.text(row)?, &CHANCES);
            let chance = chance.map_err(|error| error.at(row.place()))?;
            let effective_walks = fields.effective_walks.read(row)?.filter(|&size| size > 0.0);
            if effective_walks.is_none() != (chance == Chance::None) {
                return Err(fault("effective_walks does not fit the interval method"));
            }
            let starts = total.trials / each;
            let case = MeasuredCase {
                chance,
                total,
                starts,
                effective_walks,
                by_start: Vec::new(),
                seconds_a_walk: None,
            };
            if self
                .boards
                .entry(self.labels.get(board).clone())
                .or_default()
                .insert(place, case)
                .is_some()
            {
                return Err(fault("this board and heuristic have a row already"));
            }
        }
        Ok(())
    }

    fn read_starts(&mut self, folder: &Path) -> Result<()> {
        let (mut reader, fields) = StartRow::open(folder)?;
        let columns = LabelColumns::of(&reader)?;
        while let Some(row) = reader.next_row()? {
            let board = self.labels.place(columns, row)?;
            if fields.viable.read(row)? {
                let walks = self.successes(row, [&fields.tours, &fields.closed, &fields.walks])?;
                let Some(case) = self.case(board, fields.heuristic.text(row)?) else {
                    let error = Error::new("rates.csv has no row for this board and heuristic");
                    return Err(error.fix(RUN_AGAIN).at(row.place()));
                };
                let z = if fields.z.is_present() { fields.z.read(row)? } else { 1 };
                let start = Square { x: fields.x.read(row)?, y: fields.y.read(row)?, z };
                case.by_start.push((start, walks));
            }
        }
        Ok(())
    }

    /// The walks of a row that reach the goal.
    fn successes(
        &self,
        row: Row<'_>,
        [tours, closed, walks]: [&Field<u64>; 3],
    ) -> Result<Proportion> {
        let successes = if self.goal == Some(Goal::Closed) { closed } else { tours }.read(row)?;
        let trials = walks.read(row)?;
        if trials > 0 && successes <= trials {
            return Ok(Proportion { successes, trials });
        }
        let cause =
            format!("there cannot be {successes} tours in {}", text::counted(trials, "walk"));
        Err(Error::new(cause).fix(RUN_AGAIN).at(row.place()))
    }

    /// Sorts each case's starts, which must add up to its total.
    fn check_starts(&mut self) -> Result<()> {
        for (board, cases) in &mut self.boards {
            for (&place, case) in cases.iter_mut().filter(|(_, case)| !case.by_start.is_empty()) {
                case.by_start.sort_unstable_by_key(|&(start, _)| start);
                let parts = || case.by_start.iter().map(|(_, part)| part);
                let successes: u128 = parts().map(|part| u128::from(part.successes)).sum();
                let is_whole = case.by_start.len() as u64 == case.starts
                    && case.by_start.is_sorted_by(|a, b| a.0 < b.0)
                    && parts().all(|part| part.trials == case.total.trials / case.starts)
                    && successes == case.total.successes.into();
                if !is_whole {
                    let name = text::excerpt(&self.names[place]);
                    let cause = format!("the rows of `{name}` on {board} disagree with rates.csv");
                    return Err(Error::new(cause).fix(RUN_AGAIN));
                }
            }
        }
        Ok(())
    }

    pub fn read_timings(&mut self, folder: &Path) -> Result<()> {
        if !TimingRow::path(folder).exists() {
            return Ok(());
        }
        let (mut reader, fields) = TimingRow::open(folder)?;
        let mut costs = Vec::new();
        let columns = LabelColumns::of(&reader)?;
        while let Some(row) = reader.next_row()? {
            let walks = fields.walks.read(row)?.max(1) as f64;
            let cost = fields.seconds.read(row)?.map(|seconds| seconds / walks);
            costs.push((
                self.labels.place(columns, row)?,
                fields.heuristic.text(row)?.to_owned(),
                cost,
            ));
        }
        for (board, name, cost) in costs {
            if let Some(case) = self.case(board, &name) {
                case.seconds_a_walk = cost;
            }
        }
        Ok(())
    }

    /// The place of a name, which is added if it is new.
    pub fn place(&mut self, name: &str) -> usize {
        *self.places.entry(name.into()).or_insert_with(|| {
            self.names.push(name.into());
            self.names.len() - 1
        })
    }

    /// `board` is a place among the labels.
    fn case(&mut self, board: usize, name: &str) -> Option<&mut MeasuredCase> {
        self.boards.get_mut(self.labels.get(board))?.get_mut(self.places.get(name)?)
    }
}
