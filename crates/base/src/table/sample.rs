//! The columns that say how a row's intervals were found.

use super::{Column, FromCell, Reader, Row};
use crate::Result;
use crate::stats::{Confidence, Sample};

#[derive(Clone, Copy)]
pub struct SampleColumns {
    confidence: Option<Column>,
    effective_walks: Option<Column>,
    /// `board` and `piece`, which with the seed choose the random numbers.
    stream: [Option<Column>; 2],
}

impl SampleColumns {
    pub fn of(table: &Reader) -> SampleColumns {
        let [confidence, effective_walks, board, piece] =
            ["confidence", "effective_walks", "board", "piece"].map(|name| table.column(name).ok());
        SampleColumns { confidence, effective_walks, stream: [board, piece] }
    }

    /// The level of the row's intervals, which has a column only if the experiment chose it.
    pub fn confidence(self, row: Row<'_>) -> Result<Confidence> {
        self.confidence.map_or(Ok(Confidence::USUAL), |column| FromCell::read(row, column))
    }

    pub fn read(self, row: Row<'_>) -> Result<Sample> {
        Ok(Sample {
            size: self.effective_walks.map(|column| row.number(column)).transpose()?.flatten(),
            confidence: self.confidence(row)?,
            stream: self
                .stream
                .map(|column| column.map_or("", |column| row.text(column)))
                .join(" "),
        })
    }
}
