//! What the tables of a `walks` experiment say about its viable starts.
//!
//! A *case* is one heuristic on one board. A start is *viable* if no theorem rules out a tour from
//! it.

use std::collections::BTreeMap;
use std::path::Path;

use knightlab_base::stats::{Confidence, Proportion};
use knightlab_base::table::{Field, Row, RowType};
use knightlab_base::{Error, Result, parse, text};
use knightlab_graphs::board::{Goal, Square};
use rustc_hash::FxHashMap;

use crate::charts::{BoardLabel, BoardLabels, LabelColumns};
use crate::kind::walks::rows::{RateRow, StartRow, TimingRow};

/// Where chance enters the rate of a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ChanceSource {
    /// The starts are enumerated, and the heuristic makes no random choice.
    None,
    /// The starts are enumerated, and the walks are random.
    Walks,
    /// The starts are sampled.
    Starts,
}

/// The source of chance that each value of the column `interval_method` implies.
const CHANCE_BY_METHOD: [(&str, ChanceSource); 4] = [
    ("none", ChanceSource::None),
    ("wilson", ChanceSource::Walks),
    ("stratified", ChanceSource::Walks),
    ("clustered", ChanceSource::Starts),
];

/// The walks of one heuristic from the viable starts of one board.
#[derive(Clone, Debug)]
pub(super) struct MeasuredCase {
    pub chance: ChanceSource,
    pub total: Proportion,
    pub starts: u64,
    /// The number of independent walks that would give as narrow an interval. `None` means that the
    /// rate is exact.
    pub effective_walks: Option<f64>,
    /// The walks from each start, sorted by square. It is empty if `starts.csv` lacks the board.
    pub by_start: Vec<(Square, Proportion)>,
    pub seconds_per_walk: Option<f64>,
}

impl MeasuredCase {
    /// Whether its walks are known to be random. With one walk from each sampled start, the tables
    /// do not say.
    pub fn is_random(&self) -> bool {
        self.chance == ChanceSource::Walks || self.total.trials > self.starts
    }

    pub fn walks_from(&self, start: Square) -> Option<Proportion> {
        let index = self.by_start.binary_search_by_key(&start, |&(start, _)| start).ok()?;
        let (_, walks) = self.by_start[index];
        Some(walks)
    }

    /// Whether its sorted starts are all different, have equal trials, and add up to its total.
    fn starts_add_up(&self) -> bool {
        let trials_each = self.total.trials / self.starts;
        let successes: u128 =
            self.by_start.iter().map(|(_, walks)| u128::from(walks.successes)).sum();
        self.by_start.len() as u64 == self.starts
            && self.by_start.is_sorted_by(|(earlier, _), (later, _)| earlier < later)
            && self.by_start.iter().all(|(_, walks)| walks.trials == trials_each)
            && successes == self.total.successes.into()
    }
}

/// All the cases of an experiment that have a viable start.
#[derive(Default)]
pub(super) struct Measurements {
    /// The goal of every row, once one has been read.
    pub goal: Option<Goal>,
    pub confidence: Confidence,
    /// The names of the heuristics, in the order of the table.
    pub names: Vec<String>,
    /// The index of each name in `names`.
    indices: FxHashMap<String, usize>,
    /// Each board's cases, by the index of the heuristic's name.
    pub boards: BTreeMap<BoardLabel, BTreeMap<usize, MeasuredCase>>,
    labels: BoardLabels,
}

/// The columns of a table that count walks.
struct CountFields<'a> {
    tours: &'a Field<u64>,
    closed: &'a Field<u64>,
    walks: &'a Field<u64>,
}

/// One row of the timings.
struct CaseTiming {
    /// The index of the board among the labels.
    board: usize,
    heuristic: String,
    seconds_per_walk: Option<f64>,
}

impl Measurements {
    /// Reads `rates.csv`, and `starts.csv` if the folder has it.
    pub fn read(folder: &Path) -> Result<Measurements> {
        let rates = RateRow::path(folder);
        if !rates.exists() {
            return Err(Error::new(format!("{} has no rates.csv", folder.display()))
                .fix("name the folder of a finished experiment whose kind is \"walks\""));
        }
        let mut measurements = Measurements::default();
        measurements.read_rates(folder)?;
        if measurements.boards.is_empty() {
            return Err(Error::new(format!("{} has no walk from a viable start", rates.display()))
                .fix("finish the run, or use boards that have tours"));
        }

        let starts = StartRow::path(folder);
        if starts.exists() {
            measurements.read_starts(folder)?;
            measurements.sort_and_check_starts().map_err(|error| error.at(starts.display()))?;
        }
        Ok(measurements)
    }

    fn read_rates(&mut self, folder: &Path) -> Result<()> {
        let (mut reader, fields) = RateRow::open(folder)?;
        let columns = LabelColumns::of(&reader)?;
        let counts = CountFields {
            tours: &fields.tours,
            closed: &fields.closed,
            walks: &fields.viable_walks,
        };
        while let Some(row) = reader.next_row()? {
            let fault = |cause: &str| damaged_table(cause).at(row.place());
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

            let index = self.heuristic_index(heuristic);
            let board = self.labels.index_of(columns, row)?;
            if fields.viable_walks.read(row)? == 0 {
                continue;
            }
            let total = self.successes(row, &counts)?;
            let starts = match fields.walks.read(row)?.checked_div(fields.starts.read(row)?) {
                Some(trials) if total.trials.is_multiple_of(trials) => total.trials / trials,
                _ => return Err(fault("the walks are not shared evenly among the starts")),
            };

            let method = fields.interval_method.text(row)?;
            let chance = parse::choice("interval method", method, &CHANCE_BY_METHOD)
                .map_err(|error| error.at(row.place()))?;
            let effective_walks = fields.effective_walks.read(row)?.filter(|&size| size > 0.0);
            if effective_walks.is_none() != (chance == ChanceSource::None) {
                return Err(fault("effective_walks does not fit the interval method"));
            }

            let case = MeasuredCase {
                chance,
                total,
                starts,
                effective_walks,
                by_start: Vec::new(),
                seconds_per_walk: None,
            };
            let cases = self.boards.entry(self.labels.get(board).clone()).or_default();
            if cases.insert(index, case).is_some() {
                return Err(fault("this board and heuristic have a row already"));
            }
        }
        Ok(())
    }

    fn read_starts(&mut self, folder: &Path) -> Result<()> {
        let (mut reader, fields) = StartRow::open(folder)?;
        let columns = LabelColumns::of(&reader)?;
        let counts =
            CountFields { tours: &fields.tours, closed: &fields.closed, walks: &fields.walks };
        while let Some(row) = reader.next_row()? {
            let board = self.labels.index_of(columns, row)?;
            if !fields.viable.read(row)? {
                continue;
            }
            let walks = self.successes(row, &counts)?;
            let Some(case) = self.case(board, fields.heuristic.text(row)?) else {
                let cause = "rates.csv has no row for this board and heuristic";
                return Err(damaged_table(cause).at(row.place()));
            };
            let z = if fields.z.is_present() { fields.z.read(row)? } else { 1 };
            let start = Square { x: fields.x.read(row)?, y: fields.y.read(row)?, z };
            case.by_start.push((start, walks));
        }
        Ok(())
    }

    /// The walks of a row, and how many of them reach the goal.
    fn successes(&self, row: Row<'_>, counts: &CountFields<'_>) -> Result<Proportion> {
        let field = if self.goal == Some(Goal::Closed) { counts.closed } else { counts.tours };
        let successes = field.read(row)?;
        let trials = counts.walks.read(row)?;
        if trials == 0 || successes > trials {
            let walks = text::counted(trials, "walk");
            let cause = format!("there cannot be {successes} tours in {walks}");
            return Err(damaged_table(&cause).at(row.place()));
        }
        Ok(Proportion { successes, trials })
    }

    /// Sorts each case's starts, which must add up to its total.
    fn sort_and_check_starts(&mut self) -> Result<()> {
        for (board, cases) in &mut self.boards {
            for (&index, case) in cases {
                case.by_start.sort_unstable_by_key(|&(start, _)| start);
                if !case.by_start.is_empty() && !case.starts_add_up() {
                    let name = text::excerpt(&self.names[index]);
                    let cause = format!("the rows of `{name}` on {board} disagree with rates.csv");
                    return Err(damaged_table(&cause));
                }
            }
        }
        Ok(())
    }

    /// Gives each case its time, if `folder` has timings. After an error no case has one.
    pub fn read_timings(&mut self, folder: &Path) -> Result<()> {
        if !TimingRow::path(folder).exists() {
            return Ok(());
        }
        let (mut reader, fields) = TimingRow::open(folder)?;
        let columns = LabelColumns::of(&reader)?;
        let mut timings = Vec::new();
        while let Some(row) = reader.next_row()? {
            let walks = fields.walks.read(row)?.max(1) as f64;
            timings.push(CaseTiming {
                seconds_per_walk: fields.seconds.read(row)?.map(|seconds| seconds / walks),
                board: self.labels.index_of(columns, row)?,
                heuristic: fields.heuristic.text(row)?.to_owned(),
            });
        }

        for timing in timings {
            if let Some(case) = self.case(timing.board, &timing.heuristic) {
                case.seconds_per_walk = timing.seconds_per_walk;
            }
        }
        Ok(())
    }

    /// The index of a heuristic's name, which is added if it is new.
    pub fn heuristic_index(&mut self, name: &str) -> usize {
        *self.indices.entry(name.into()).or_insert_with(|| {
            self.names.push(name.into());
            self.names.len() - 1
        })
    }

    /// The case of a named heuristic on the board at this index among the labels.
    fn case(&mut self, board: usize, name: &str) -> Option<&mut MeasuredCase> {
        let cases = self.boards.get_mut(self.labels.get(board))?;
        cases.get_mut(self.indices.get(name)?)
    }
}

/// The error for a table that no run could have written.
fn damaged_table(cause: &str) -> Error {
    Error::new(cause).fix("run the experiment again to restore its tables; finished work is kept")
}
