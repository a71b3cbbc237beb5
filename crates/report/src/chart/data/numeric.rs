//! Reading the numbers for one key of a chart, and choosing the error if a cell holds text.

use knightlab_base::expr::Computed;
use knightlab_base::table::{Reader, Row, Term};
use knightlab_base::{Error, Result, text};

/// A column or expression that must give numbers. Text among numbers is a mistake in that cell, but
/// a column with nothing but text is a mistake in the figure's block.
pub(crate) struct Numeric {
    /// The key of the block, such as `x`, that gave the `source`.
    key: &'static str,
    source: String,
    pub term: Term,
    has_numbers: bool,
    /// The first text before any number, and the error to give for that cell if a number follows.
    first_text: Option<(String, Error)>,
}

impl Numeric {
    pub fn new(key: &'static str, source: &str, table: &Reader) -> Result<Numeric> {
        let term = Term::new(source, table)?;
        Ok(Numeric { key, source: source.into(), term, has_numbers: false, first_text: None })
    }

    /// The row's number. Until there has been a number, text counts as missing.
    pub fn real(&mut self, row: Row<'_>) -> Result<Option<f64>> {
        match self.term.real(row) {
            Ok(None) => Ok(None),
            Ok(number) => {
                self.has_numbers = true;
                match self.first_text.take() {
                    Some((_, error)) => Err(error),
                    None => Ok(number),
                }
            }
            Err(error) => match self.term.value(row) {
                Ok(Computed::Text(cell)) if !self.has_numbers => {
                    self.first_text.get_or_insert_with(|| (text::excerpt(cell), error));
                    Ok(None)
                }
                _ => Err(error),
            },
        }
    }

    /// The error if there was text and no number. Call it after the last row.
    pub fn refusal(&self) -> Option<Error> {
        let (cell, _) = self.first_text.as_ref()?;
        let key = self.key;
        let source = text::excerpt(&self.source);
        let error =
            Error::new(format!("`{key}` needs numbers, but `{source}` is text, such as `{cell}`"));
        Some(error.fix(match key {
            "x" => "give x a column of numbers, or use type = \"bars\", whose x may be text".into(),
            _ => format!("give {key} a column of numbers"),
        }))
    }
}
