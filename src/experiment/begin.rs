//! Readying a result folder for a run: storing its experiment, and discarding old work if asked.

use knightlab_base::{Result, files};
use knightlab_report::FileCopy;
use knightlab_runner::{Observer, journal_files};

use super::manifest::Manifest;
use super::origin::Launch;
use super::{Experiment, IGNORED, RESOLVED_FILE, ResultFolder, checksum, provenance};

impl ResultFolder {
    /// Marks the folder as ours, and `experiment` as under way. If `fresh`, discards the journal.
    pub(super) fn begin(
        &self,
        experiment: &Experiment,
        fresh: bool,
        observer: &dyn Observer,
    ) -> Result<()> {
        let old = Manifest::read(self.path())?;
        let is_lost = old.as_ref().is_none_or(|old| old.tables.is_empty() && !self.is_unfinished());
        // First, so that a kill at any later moment leaves a folder that knows it is unfinished.
        files::replace(&self.pending(), experiment.resolved().as_bytes())?;
        if is_lost {
            let mut manifest = old.unwrap_or_default();
            manifest.omits_files = self.path().join(RESOLVED_FILE).exists();
            manifest.write(self.path())?;
        }
        if fresh {
            self.discard_journal(observer)?;
        }
        self.keep_copies(experiment, observer)
    }

    /// Writes what every run leaves, whether or not it has work to do.
    pub(super) fn note_launch(&self, experiment: &Experiment) -> Result<()> {
        let ignore = self.path().join(".gitignore");
        if !ignore.exists() {
            files::replace(&ignore, IGNORED.as_bytes())?;
        }
        Launch::record(self, experiment)
    }

    /// Copies in the files of boards, overlays and fonts, so that carrying on needs nothing
    /// outside the folder.
    fn keep_copies(&self, experiment: &Experiment, observer: &dyn Observer) -> Result<()> {
        let is_there = |FileCopy { name, bytes }: &FileCopy| {
            checksum::holds(&self.path().join(name), &checksum::of_bytes(bytes)) == Ok(true)
        };
        let copies = || experiment.report.copies();
        if copies().all(is_there) && experiment.board_copies.iter().all(|it| it.is_in(self.path()))
        {
            return Ok(());
        }
        let update = self.update(observer)?;
        let mut manifest = update.old.clone();
        for FileCopy { name, bytes } in copies() {
            files::replace(&update.draft().join(name), bytes)?;
            manifest.derived.push(name.clone());
        }
        experiment.board_copies.iter().try_for_each(|copy| copy.keep(&update, &mut manifest))?;
        update.commit(manifest)?.into_result()
    }

    /// The tables, and all made from them, stay until the run has new ones.
    fn discard_journal(&self, observer: &dyn Observer) -> Result<()> {
        self.flag_tables_as_unjournalled()?;
        provenance::clear(self)?;
        for path in journal_files(&self.journal())? {
            files::remove(&path)?;
        }
        self.remove_partial(observer)
    }
}
