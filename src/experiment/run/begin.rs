//! Readying a result folder for a run: storing its experiment, and discarding old work if asked.
//!
//! The *journal* stores the result of each *unit* of work. A folder's *manifest* lists the files
//! that knightlab wrote there.

use knightlab_base::{Result, files};
use knightlab_report::FileCopy;
use knightlab_runner::{Observer, journal_files};

use crate::experiment::folder::origin::Launch;
use crate::experiment::folder::{EXPERIMENT_FILE, GITIGNORE, checksum, provenance};
use crate::experiment::{Experiment, ResultFolder};

impl ResultFolder {
    /// Marks `experiment` as under way, and copies in the files that it names.
    pub(super) fn begin(&self, experiment: &Experiment, observer: &dyn Observer) -> Result<()> {
        self.mark_as_under_way(experiment)?;
        self.keep_copies(experiment, observer)
    }

    /// Begins, and discards the journal. The tables and figures stay until the run has new ones.
    pub(super) fn begin_afresh(
        &self,
        experiment: &Experiment,
        observer: &dyn Observer,
    ) -> Result<()> {
        self.mark_as_under_way(experiment)?;
        self.flag_tables_as_unjournalled()?;
        provenance::clear(self)?;
        for path in journal_files(&self.journal())? {
            files::remove(&path)?;
        }
        self.remove_partial(observer)?;
        self.keep_copies(experiment, observer)
    }

    /// Writes what every run leaves, whether or not it has work to do.
    pub(super) fn note_launch(&self, experiment: &Experiment) -> Result<()> {
        let gitignore = self.path().join(".gitignore");
        if !gitignore.exists() {
            files::replace(&gitignore, GITIGNORE.as_bytes())?;
        }
        self.record_commands_folder(experiment)?;
        Launch::record(self, experiment)
    }

    fn mark_as_under_way(&self, experiment: &Experiment) -> Result<()> {
        let has_manifest = self.has_manifest();
        let mut manifest = self.manifest()?;
        let needs_manifest = !has_manifest || (manifest.tables.is_empty() && !self.is_unfinished());
        // This comes first, so that a kill at any later moment leaves a folder marked as unfinished.
        files::replace(&self.pending_file(), experiment.stored_text().as_bytes())?;
        if needs_manifest {
            // If an experiment was finished here, the manifest that listed its files has been lost.
            manifest.omits_files = self.path().join(EXPERIMENT_FILE).exists();
            manifest.write(self.path())?;
        }
        Ok(())
    }

    /// Copies in the inputs, overlays and font, so that carrying on needs nothing outside the folder.
    fn keep_copies(&self, experiment: &Experiment, observer: &dyn Observer) -> Result<()> {
        let is_copied = |copy: &FileCopy| {
            let path = self.path().join(&copy.name);
            checksum::holds(&path, &checksum::of_bytes(&copy.bytes)) == Ok(true)
        };
        if experiment.report.copies().all(is_copied)
            && experiment.inputs.iter().all(|input| input.is_copied_in(self.path()))
        {
            return Ok(());
        }

        let update = self.update(observer)?;
        let mut manifest = update.old.clone();
        for copy in experiment.report.copies() {
            files::replace(&update.draft().join(&copy.name), &copy.bytes)?;
            manifest.derived.push(copy.name.clone());
        }
        update.keep_inputs(&experiment.inputs, &mut manifest)?;
        update.commit(manifest)?.into_result()
    }
}
