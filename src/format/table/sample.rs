//! The columns that say how a row's intervals were found.

use super::{Column, FromCell, Reader, Row};
use crate::error::Result;
use crate::stats::{Confidence, SampleSize};

#[derive(Clone, Copy)]
pub(crate) struct SampleColumns {
    confidence: Option<Column>,
    effective_walks: Option<Column>,
}

impl SampleColumns {
    pub fn of(table: &Reader) -> SampleColumns {
        let [confidence, effective_walks] =
            ["confidence", "effective_walks"].map(|name| table.column(name).ok());
        SampleColumns { confidence, effective_walks }
    }

    /// The level of the row's intervals, which has a column only if the experiment chose it.
    pub fn confidence(self, row: Row<'_>) -> Result<Confidence> {
        self.confidence.map_or(Ok(Confidence::USUAL), |column| FromCell::read(row, column))
    }

    /// What its rate is worth, if the table says.
    pub fn size(self, row: Row<'_>) -> Result<Option<SampleSize>> {
        let size = self.effective_walks.map(|column| row.number(column)).transpose()?.flatten();
        size.map(|size| Ok((size, self.confidence(row)?))).transpose()
    }
}
