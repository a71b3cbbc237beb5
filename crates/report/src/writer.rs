//! Writing the files of a report. One part that cannot be made does not hold back the rest, so that
//! nothing in the folder is left showing older numbers.

use std::path::Path;

use knightlab_base::table::{RowType, Tables};
use knightlab_base::{Error, files, text};

use super::escape;

/// What a report wrote and found.
#[derive(Debug, Default)]
pub struct ReportSummary {
    /// The names of the files written.
    pub files: Vec<String>,
    /// Sentences for the terminal, such as "3 of 3 claims hold".
    pub digest: Vec<String>,
    /// What the user should know although nothing failed.
    pub notices: Vec<String>,
    /// One message for each claim that fails, and each fit that does not converge.
    pub failures: Vec<String>,
    /// Why the first part that could not be made could not.
    pub error: Option<Error>,
}

pub(super) struct Writer<'a> {
    pub folder: &'a Path,
    pub made: ReportSummary,
}

impl Writer<'_> {
    pub fn write(&mut self, file: &str, bytes: &[u8]) {
        match files::replace(&self.folder.join(file), bytes) {
            Ok(()) => self.made.files.push(file.into()),
            Err(error) => self.fail(error),
        }
    }

    /// Writes a text, and tells if it is LaTeX that pdfLaTeX cannot set.
    pub fn write_text(&mut self, file: &str, text: &str) {
        let beyond = escape::beyond_pdflatex(text);
        if file.ends_with(".tex") && !beyond.is_empty() {
            self.notice(format!(
                "pdflatex will stop at `{}` in {file}; use other characters, or xelatex or lualatex with a font that has them",
                text::excerpt(&beyond)
            ));
        }
        self.write(file, text.as_bytes());
    }

    pub fn write_table<R: RowType>(&mut self, rows: &[R]) {
        let mut tables = Tables::new(self.folder);
        let written =
            tables.begin::<R>().and_then(|()| rows.iter().try_for_each(|row| tables.write(row)));
        let files = self.part(written.and_then(|()| tables.commit()));
        self.made.files.extend(files.unwrap_or_default());
    }

    pub fn notice(&mut self, notice: String) {
        if !self.made.notices.contains(&notice) {
            self.made.notices.push(notice);
        }
    }

    pub fn fail(&mut self, error: Error) {
        self.made.error.get_or_insert(error);
    }

    /// The value of a part that could be made.
    pub fn part<T>(&mut self, part: Result<T, Error>) -> Option<T> {
        part.map_err(|error| self.fail(error)).ok()
    }
}
