//! Finding out what has been edited in a finished folder since knightlab wrote it.

use knightlab_base::{Error, Result};

use super::manifest::Manifest;
use super::{Experiment, RESOLVED_FILE, ResultFolder, Source, checksum, load};

/// How a finished folder's `experiment.toml` stands to its tables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ExperimentEdit {
    None,
    /// Only titles, figures, typeset tables or claims are changed.
    Presentation,
    /// It asks for other tables. The text says how that is known.
    Work(String),
    /// It is changed, and the folder is too old to record what its tables were made from.
    Unknown,
}

impl ResultFolder {
    pub fn experiment_edit(&self) -> Result<ExperimentEdit> {
        let manifest = self.manifest()?;
        let stored = self.stored()?;
        if !manifest.is_edited(self.path(), RESOLVED_FILE)?
            || manifest.experiment == Some(checksum::of_bytes(stored.keys.to_toml()))
        {
            return Ok(ExperimentEdit::None);
        }
        let Some(old) = self.source_of_tables(&manifest) else {
            return self.edit_by_journal(stored);
        };
        Ok(match load::changed_key(&load::work(&old), &load::work(&stored)) {
            Some(key) => ExperimentEdit::Work(format!("`{key}` has been changed")),
            None => ExperimentEdit::Presentation,
        })
    }

    fn edit_by_journal(&self, stored: Source) -> Result<ExperimentEdit> {
        let experiment = Experiment::for_reading(stored)?;
        let results = self.results(&experiment)?;
        if results.is_empty() || experiment.survey(None, &results)?.units_left == 0 {
            return Ok(ExperimentEdit::Unknown);
        }
        Ok(ExperimentEdit::Work("it has been edited, and the journal lacks its work".into()))
    }

    /// The error for an [`ExperimentEdit::Work`].
    pub fn out_of_date(&self, reason: &str) -> Error {
        Error::new(format!("the tables are not those of this experiment: {reason}"))
            .fix(format!("undo the edit, or {}", self.advice_to_run()))
            .at(self.path().join(RESOLVED_FILE).display())
    }

    /// Fails if a table that the manifest lists is gone.
    pub fn require_tables(&self) -> Result<()> {
        let tables = self.manifest()?.table_files().into_iter();
        match tables.map(|table| self.path().join(table)).find(|path| !path.exists()) {
            Some(path) => Err(Error::new(format!("{} is missing", path.display()))
                .fix(format!("restore it, or make it again: knightlab run {}", self.argument()))),
            None => Ok(()),
        }
    }

    /// A notice for each table that does not match its checksum.
    pub fn edited_tables(&self) -> Result<Vec<String>> {
        let manifest = self.manifest()?;
        let tables = manifest.tables.iter().map(|table| table.file.as_str());
        self.edited(&manifest, tables, "changed since it was computed")
    }

    /// A notice for each figure, or other file made from the tables, that has been edited.
    pub fn edited_figures(&self) -> Result<Vec<String>> {
        let manifest = self.manifest()?;
        self.edited(&manifest, manifest.made_from_tables(), "edited since it was made")
    }

    fn edited<'a>(
        &self,
        manifest: &Manifest,
        names: impl Iterator<Item = &'a str>,
        how: &str,
    ) -> Result<Vec<String>> {
        let mut notices = Vec::new();
        for name in names {
            if manifest.is_edited(self.path(), name)? {
                notices.push(format!("{} has been {how}", self.path().join(name).display()));
            }
        }
        Ok(notices)
    }
}
