//! The columns that say how a row's intervals were found.

use super::{Column, FromCell, Reader, Row};
use crate::Result;
use crate::stats::{Confidence, Sample};

/// The column with the number of independent trials that a row's rate is worth.
const SIZE_COLUMN: &str = "effective_walks";

/// The columns that, together with the seed, choose a row's random numbers.
const STREAM_COLUMNS: [&str; 2] = ["board", "piece"];

/// The columns of one table from which each row's [`Sample`] is read. Any of them may be absent.
#[derive(Clone, Copy)]
pub struct SampleColumns {
    confidence: Option<Column>,
    size: Option<Column>,
    stream: [Option<Column>; 2],
}

impl SampleColumns {
    pub fn of(table: &Reader) -> SampleColumns {
        let find = |name| table.optional(name);
        SampleColumns {
            confidence: find("confidence"),
            size: find(SIZE_COLUMN),
            stream: STREAM_COLUMNS.map(find),
        }
    }

    /// The level of the row's intervals, which has a column only if the experiment chose it.
    pub fn confidence(self, row: Row<'_>) -> Result<Confidence> {
        match self.confidence {
            Some(column) => Confidence::read(row, column),
            None => Ok(Confidence::USUAL),
        }
    }

    /// How the row's estimate was measured.
    pub fn read(self, row: Row<'_>) -> Result<Sample> {
        let size = match self.size {
            Some(column) => row.number(column)?,
            None => None,
        };
        let stream_cells = self.stream.map(|column| column.map_or("", |column| row.text(column)));
        Ok(Sample { size, confidence: self.confidence(row)?, stream: stream_cells.join(" ") })
    }
}
