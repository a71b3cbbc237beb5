//! Writing the files of a report. One part that cannot be made does not hold back the rest, so that
//! nothing in the folder is left showing older numbers.

use std::path::Path;

use knightlab_base::table::{RowType, Tables};
use knightlab_base::{Error, Result, files, text};

use crate::typeset::escape;

/// What a report wrote and found.
#[derive(Debug, Default)]
pub struct ReportSummary {
    /// The names of the files written.
    pub files: Vec<String>,
    /// Sentences for the terminal, such as "3 of 3 claims hold".
    pub lines: Vec<String>,
    /// What the user should know although nothing failed.
    pub notices: Vec<String>,
    /// One message for each claim that fails, and each fit that does not converge.
    pub failures: Vec<String>,
    /// The error of the first part that could not be made.
    pub error: Option<Error>,
}

/// Writes files into a folder, and keeps a summary of what happened.
pub(crate) struct ReportWriter<'a> {
    pub folder: &'a Path,
    pub summary: ReportSummary,
}

impl<'a> ReportWriter<'a> {
    pub fn new(folder: &'a Path) -> ReportWriter<'a> {
        ReportWriter { folder, summary: ReportSummary::default() }
    }

    pub fn write(&mut self, file: &str, bytes: &[u8]) {
        match files::replace(&self.folder.join(file), bytes) {
            Ok(()) => self.summary.files.push(file.into()),
            Err(error) => self.fail(error),
        }
    }

    /// Writes a text, with a notice if it is LaTeX with characters that pdfLaTeX cannot typeset.
    pub fn write_text(&mut self, file: &str, text: &str) {
        let unsupported = escape::beyond_pdflatex(text);
        if file.ends_with(".tex") && !unsupported.is_empty() {
            self.notice(format!(
                "pdflatex will stop at `{}` in {file}; use other characters, or xelatex or lualatex with a font that has them",
                text::excerpt(&unsupported)
            ));
        }
        self.write(file, text.as_bytes());
    }

    pub fn write_table<R: RowType>(&mut self, rows: &[R]) {
        match write_rows(self.folder, rows) {
            Ok(files) => self.summary.files.extend(files),
            Err(error) => self.fail(error),
        }
    }

    /// Adds a notice, unless it has been given already.
    pub fn notice(&mut self, notice: String) {
        if !self.summary.notices.contains(&notice) {
            self.summary.notices.push(notice);
        }
    }

    /// Records an error. Only the first is kept.
    pub fn fail(&mut self, error: Error) {
        self.summary.error.get_or_insert(error);
    }

    /// The value of a part that could be made. If it could not, its error is recorded.
    pub fn keep_error<T>(&mut self, part: Result<T>) -> Option<T> {
        match part {
            Ok(value) => Some(value),
            Err(error) => {
                self.fail(error);
                None
            }
        }
    }
}

/// Writes a table, and gives the names of the files written.
fn write_rows<R: RowType>(folder: &Path, rows: &[R]) -> Result<Vec<String>> {
    let mut tables = Tables::new(folder);
    tables.begin::<R>()?;
    for row in rows {
        tables.write(row)?;
    }
    tables.commit()
}
