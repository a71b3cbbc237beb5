//! Whether the result folder of a paper's source holds what the paper needs.
//!
//! A *paper* is an experiment that reads the tables of other experiments, which are its *sources*.

use std::fmt;

use knightlab_base::Result;

use super::PaperSource;

/// Why a source has to be run before a paper can use it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StaleSource {
    NotRun,
    Unfinished,
    OtherWork,
    Corrected,
    DamagedTable,
    DamagedInputCopy,
}

/// The words that follow the source's name in a sentence.
impl fmt::Display for StaleSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            StaleSource::NotRun => "has not been run",
            StaleSource::Unfinished => "is unfinished",
            StaleSource::OtherWork => "has the tables of other settings",
            StaleSource::Corrected => "has tables from before a correction",
            StaleSource::DamagedTable => "has a table that is missing or edited",
            StaleSource::DamagedInputCopy => "has a copy of a board that is missing or edited",
        })
    }
}

impl PaperSource<'_> {
    /// Why the source has to be run, or `None` if its tables are right. Right tables need no
    /// journal, so those of a fresh clone will do. They will also do if another run was begun and
    /// stopped.
    pub fn why_stale(&self) -> Result<Option<StaleSource>> {
        let folder = &self.folder;
        let difference = folder.identity()?.compare(&self.experiment.identity);
        let reason = if folder.manifest()?.tables.is_empty() {
            StaleSource::NotRun
        } else if difference.work.is_some() {
            StaleSource::OtherWork
        } else if difference.correction.is_some() {
            StaleSource::Corrected
        } else if !folder.has_intact_tables()? {
            StaleSource::DamagedTable
        } else if !self.experiment.inputs.iter().all(|input| input.is_copied_in(folder.path())) {
            StaleSource::DamagedInputCopy
        } else {
            return Ok(None);
        };
        Ok(Some(if folder.is_unfinished() { StaleSource::Unfinished } else { reason }))
    }

    /// Whether its tables are right, but what is made from them may not be.
    pub(super) fn needs_only_redrawing(&self) -> Result<bool> {
        Ok(self.why_stale()?.is_none() && !self.has_current_report()?)
    }

    fn has_current_report(&self) -> Result<bool> {
        let manifest = self.folder.manifest()?;
        let difference = manifest.identity.compare(&self.experiment.identity);
        if !difference.presentation.is_empty() || !self.folder.stores(self.experiment) {
            return Ok(false);
        }
        if let Some(paper) = &self.experiment.paper
            && paper.changed_source(&self.folder)?.is_some()
        {
            return Ok(false);
        }
        for table in self.tables()? {
            let file = format!("{}.csv", table.table);
            if !table.path.exists() || manifest.is_edited(self.folder.path(), &file)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
