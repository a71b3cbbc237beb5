//! Finding out what has been edited in a finished folder, or corrected in the code, since
//! knightlab wrote it.
//!
//! A folder's *manifest* lists the files that knightlab wrote there. A *correction* is a change in
//! a release that mends wrong results. A *block* is a `[[figure]]`, `[[table]]`, `[[fit]]`,
//! `[[value]]` or `[[claim]]`.

use knightlab_base::{Error, ErrorKind, Result};

use crate::experiment::folder::EXPERIMENT_FILE;
use crate::experiment::folder::manifest::Manifest;
use crate::experiment::identity::{CorrectedPart, Identity, WorkChange};
use crate::experiment::{ResultFolder, migrations};

/// How a finished folder's `experiment.toml` has been edited since its tables were made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ExperimentEdit {
    None,
    /// Only titles or blocks are changed.
    Presentation,
    /// The file asks for other tables. The text says how that is known.
    Work(String),
    /// The file is changed, and the folder does not record what its tables were made from.
    Unknown,
}

/// A correction in this release that a folder's tables were made without.
pub(crate) struct MissedCorrection {
    pub part: CorrectedPart,
    /// What to tell the user.
    pub advice: Error,
}

impl ResultFolder {
    pub fn experiment_edit(&self) -> Result<ExperimentEdit> {
        let manifest = self.manifest()?;
        let stored = self.stored_source()?;
        if !manifest.is_edited(self.path(), EXPERIMENT_FILE)? {
            return Ok(ExperimentEdit::None);
        }
        let edited = Identity::of_keys(&stored);
        // Comments and spacing are no edit.
        if edited.keys_checksum == manifest.experiment_checksum {
            return Ok(ExperimentEdit::None);
        }
        match manifest.identity.compare(&edited).work {
            None => Ok(ExperimentEdit::Presentation),
            Some(WorkChange::Unrecorded) => migrations::judge_edit_by_journal(self, stored),
            Some(change) => Ok(ExperimentEdit::Work(format!("{change} has been changed"))),
        }
    }

    /// The correction that the tables were made without, or `None` if this release has none for
    /// them.
    pub fn correction(&self) -> Result<Option<MissedCorrection>> {
        let manifest = self.manifest()?;
        if manifest.tables.is_empty() {
            return Ok(None);
        }
        let Some(source) = self.source_of_tables(&manifest).or_else(|| self.stored_source().ok())
        else {
            return Ok(None);
        };
        let difference = self.identity()?.compare(&Identity::of_keys(&source));
        let Some(part) = difference.correction else { return Ok(None) };

        let cause = "the tables were made before a correction that may change them";
        let advice = Error::of_kind(ErrorKind::OutOfDate, cause).fix(self.advice_to_run());
        Ok(Some(MissedCorrection { part, advice }))
    }

    /// The error for an [`ExperimentEdit::Work`].
    pub fn out_of_date(&self, reason: &str) -> Error {
        let cause = format!("the tables are not those of this experiment: {reason}");
        Error::of_kind(ErrorKind::OutOfDate, cause)
            .fix(format!("undo the edit, or {}", self.advice_to_run()))
            .at(self.path().join(EXPERIMENT_FILE).display())
    }

    fn advice_to_run(&self) -> String {
        format!("bring the tables up to date: knightlab run {}", self.argument())
    }

    /// The error for a report that is out of date although the tables are not.
    pub fn needs_plot(&self, cause: String) -> Error {
        Error::of_kind(ErrorKind::OutOfDate, cause)
            .fix(format!("bring it up to date: knightlab plot {}", self.argument()))
    }

    /// Fails if a table that the manifest lists is gone.
    pub fn require_tables(&self) -> Result<()> {
        for table in self.manifest()?.tables {
            let path = self.path().join(table.file);
            if !path.exists() {
                let fix =
                    format!("restore it, or make it again: knightlab run {}", self.argument());
                let cause = format!("{} is missing", path.display());
                return Err(Error::of_kind(ErrorKind::OutOfDate, cause).fix(fix));
            }
        }
        Ok(())
    }

    /// Whether every table that the manifest lists is there, and unedited.
    pub fn has_intact_tables(&self) -> Result<bool> {
        Ok(self.require_tables().is_ok() && self.edited_tables()?.is_empty())
    }

    /// A notice for each table that does not match its checksum.
    pub fn edited_tables(&self) -> Result<Vec<String>> {
        let manifest = self.manifest()?;
        let tables = manifest.tables.iter().map(|table| table.file.as_str());
        self.notices_of_edits(&manifest, tables, "changed since it was computed")
    }

    /// A notice for each figure, or other file made from the tables, that has been edited.
    pub fn edited_figures(&self) -> Result<Vec<String>> {
        let manifest = self.manifest()?;
        self.notices_of_edits(&manifest, manifest.made_from_tables(), "edited since it was made")
    }

    fn notices_of_edits<'a>(
        &self,
        manifest: &Manifest,
        names: impl Iterator<Item = &'a str>,
        what_happened: &str,
    ) -> Result<Vec<String>> {
        let mut notices = Vec::new();
        for name in names {
            if manifest.is_edited(self.path(), name)? {
                let path = self.path().join(name);
                notices.push(format!("{} has been {what_happened}", path.display()));
            }
        }
        Ok(notices)
    }
}
