//! What the tables of a `walks` experiment say about its viable starts.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashMap;

use crate::board::{Board, Square};
use crate::error::{Error, Result};
use crate::format::table::{Column, Reader, Row};
use crate::parse;
use crate::stats::Proportion;
use crate::text;

const RUN_AGAIN: &str = "run the experiment again to restore its tables; finished work is kept";

/// How a heat's starts and trials were chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Chance {
    /// A rule that never draws, from enumerated starts.
    None,
    /// Random walks from enumerated starts.
    InWalks,
    /// Sampled starts.
    InStarts,
}

/// The walks of one heuristic from the viable starts of one board.
#[derive(Clone, Debug)]
pub(super) struct Heat {
    pub chance: Chance,
    pub total: Proportion,
    pub starts: u64,
    pub effective_walks: Option<f64>,
    /// Sorted by square; empty if the board has no rows for its starts.
    pub by_start: Vec<(Square, Proportion)>,
    pub seconds_a_walk: Option<f64>,
}

#[derive(Default)]
pub(super) struct Record {
    /// `open` or `closed`.
    pub goal: String,
    /// In the order of the table.
    pub names: Vec<String>,
    places: FxHashMap<String, usize>,
    /// Each board's heats, by the place of the heuristic's name.
    pub boards: BTreeMap<Board, BTreeMap<usize, Heat>>,
}

impl Record {
    pub fn read(folder: &Path) -> Result<Record> {
        let (rates, starts) = (folder.join("rates.csv"), folder.join("starts.csv"));
        if !rates.exists() {
            return Err(Error::new(format!("{} has no rates.csv", folder.display()))
                .fix("name the folder of a finished experiment whose kind is \"walks\""));
        }
        let mut record = Record::default();
        record.read_rates(&rates)?;
        if record.boards.is_empty() {
            return Err(Error::new(format!("{} has no walk from a viable start", rates.display()))
                .fix("finish the run, or use boards that have tours"));
        }
        if starts.exists() {
            record.read_starts(&starts)?;
            record.check_starts().map_err(|error| error.at(starts.display()))?;
        }
        Ok(record)
    }

    #[rustfmt::skip]
    fn read_rates(&mut self, path: &Path) -> Result<()> {
        let (mut reader, [
            board, heuristic, goal, walks, tours, closed, viable, starts, method, effective,
        ]) = Reader::with_columns(path, [
            "board", "heuristic", "goal", "walks", "tours", "closed", "viable_walks", "starts",
            "interval_method", "effective_walks",
        ])?;
        while let Some(row) = reader.next_row()? {
            let fault = |cause: &str| Error::new(cause).fix(RUN_AGAIN).at(row.place());
            if row.text(heuristic).is_empty() {
                let fix = "remove rows that were added to the table, such as totals";
                return Err(Error::new("this row names no heuristic").fix(fix).at(row.place()));
            }
            let (goal, successes) =
                choose(row, goal, "goal", &[("open", ("open", tours)), ("closed", ("closed", closed))])?;
            if !self.goal.is_empty() && self.goal != goal {
                return Err(fault("this row's goal is not that of the rows before it"));
            }
            self.goal = goal.into();
            let place = self.place(row.text(heuristic));
            if row.integer::<u64>(viable)? == 0 {
                continue;
            }
            let total = proportion(row, successes, viable)?;
            let each = row.integer::<u64>(walks)?.checked_div(row.integer(starts)?);
            let Some(each) = each.filter(|&each| total.trials.is_multiple_of(each)) else {
                return Err(fault("the walks are not shared evenly among the starts"));
            };
            let chance = choose(row, method, "interval method", &[
                ("none", Chance::None), ("wilson", Chance::InWalks),
                ("stratified", Chance::InWalks), ("clustered", Chance::InStarts),
            ])?;
            let effective_walks = row.number(effective)?.filter(|&size| size > 0.0);
            if effective_walks.is_none() != (chance == Chance::None) {
                return Err(fault("effective_walks does not fit the interval method"));
            }
            let starts = total.trials / each;
            let heat = Heat {
                chance, total, starts, effective_walks, by_start: Vec::new(), seconds_a_walk: None,
            };
            if self.boards.entry(row.parse(board)?).or_default().insert(place, heat).is_some() {
                return Err(fault("this board and heuristic have a row already"));
            }
        }
        Ok(())
    }

    fn read_starts(&mut self, path: &Path) -> Result<()> {
        let successes = if self.goal == "closed" { "closed" } else { "tours" };
        let names = ["board", "heuristic", "x", "y", "viable", "walks", successes];
        let (mut reader, [board, heuristic, x, y, viable, walks, successes]) =
            Reader::with_columns(path, names)?;
        let z = reader.has("z").then(|| reader.column("z")).transpose()?;
        // Reading a board's name takes longer than all the rest of a row.
        let mut known: Option<(String, Board)> = None;
        while let Some(row) = reader.next_row()? {
            let board = match &known {
                Some((name, parsed)) if name == row.text(board) => *parsed,
                _ => known.insert((row.text(board).into(), row.parse(board)?)).1,
            };
            if row.boolean(viable)? {
                let Some(heat) = self.heat(board, row.text(heuristic)) else {
                    let error = Error::new("rates.csv has no row for this board and heuristic");
                    return Err(error.fix(RUN_AGAIN).at(row.place()));
                };
                let z = z.map_or(Ok(1), |z| row.integer(z))?;
                let start = Square { x: row.integer(x)?, y: row.integer(y)?, z };
                heat.by_start.push((start, proportion(row, successes, walks)?));
            }
        }
        Ok(())
    }

    /// Sorts each heat's starts, which must add up to its total.
    fn check_starts(&mut self) -> Result<()> {
        for (board, heats) in &mut self.boards {
            for (&place, heat) in heats.iter_mut().filter(|(_, heat)| !heat.by_start.is_empty()) {
                heat.by_start.sort_unstable_by_key(|&(start, _)| start);
                let parts = || heat.by_start.iter().map(|(_, part)| part);
                let successes: u128 = parts().map(|part| u128::from(part.successes)).sum();
                let is_whole = heat.by_start.len() as u64 == heat.starts
                    && heat.by_start.is_sorted_by(|a, b| a.0 < b.0)
                    && parts().all(|part| part.trials == heat.total.trials / heat.starts)
                    && successes == heat.total.successes.into();
                if !is_whole {
                    let name = text::excerpt(&self.names[place]);
                    let cause = format!("the rows of `{name}` on {board} disagree with rates.csv");
                    return Err(Error::new(cause).fix(RUN_AGAIN));
                }
            }
        }
        Ok(())
    }

    pub fn read_timings(&mut self, path: &Path) -> Result<()> {
        if !path.exists() {
            return Ok(());
        }
        let (mut reader, [board, heuristic, walks, seconds]) =
            Reader::with_columns(path, ["board", "heuristic", "walks", "seconds"])?;
        let mut costs = Vec::new();
        while let Some(row) = reader.next_row()? {
            let walks = row.integer::<u64>(walks)?.max(1) as f64;
            let cost = row.number(seconds)?.map(|seconds| seconds / walks);
            costs.push((row.parse(board)?, row.text(heuristic).to_owned(), cost));
        }
        for (board, name, cost) in costs {
            if let Some(heat) = self.heat(board, &name) {
                heat.seconds_a_walk = cost;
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

    fn heat(&mut self, board: Board, name: &str) -> Option<&mut Heat> {
        self.boards.get_mut(&board)?.get_mut(self.places.get(name)?)
    }
}

fn choose<T: Copy>(row: Row<'_>, column: Column, what: &str, options: &[(&str, T)]) -> Result<T> {
    parse::choice(what, row.text(column), options).map_err(|error| error.at(row.place()))
}

fn proportion(row: Row<'_>, successes: Column, walks: Column) -> Result<Proportion> {
    let (successes, trials) = (row.integer(successes)?, row.integer(walks)?);
    if trials > 0 && successes <= trials {
        return Ok(Proportion { successes, trials });
    }
    let cause = format!("there cannot be {successes} tours in {}", text::counted(trials, "walk"));
    Err(Error::new(cause).fix(RUN_AGAIN).at(row.place()))
}
