//! What failed when a finished folder was made. A run says so once, and the manifest remembers it.
//!
//! A *paper* is an experiment that reads the tables of other experiments, which are its *sources*.

use knightlab_base::{Error, Result};

use crate::experiment::{Experiment, ResultFolder, migrations};

/// What failed when a folder's tables and report were made.
#[derive(Default)]
pub(crate) struct RecordedFailures {
    /// The checks and claims that are false, and the fits that do not converge.
    pub messages: Vec<String>,
    /// Why some figure, value, fit or typeset table is missing.
    pub missing_part: Option<Error>,
}

impl ResultFolder {
    /// This folder's failures and, for a paper, those of its sources. All their tables must be
    /// there.
    pub fn failures_with_sources(&self, experiment: &Experiment) -> Result<RecordedFailures> {
        let mut all_failures = self.failures(experiment)?;
        let Some(paper) = &experiment.paper else { return Ok(all_failures) };
        for source in paper.sources(self) {
            let context = source.in_words();
            let failures = source.folder.failures(source.experiment)?;
            for message in failures.messages {
                all_failures.messages.push(format!("{context}: {message}"));
            }
            all_failures.missing_part = all_failures
                .missing_part
                .or(failures.missing_part.map(|error| error.within(context)));
        }
        Ok(all_failures)
    }

    /// The failures of this folder alone.
    pub fn failures(&self, experiment: &Experiment) -> Result<RecordedFailures> {
        let manifest = self.manifest()?;
        if !manifest.recorded.failures {
            return migrations::find_unrecorded_failures(self, &manifest, experiment);
        }
        let missing_part = manifest.lacks_parts.then(|| {
            Error::new("a figure, value, fit or typeset table could not be made")
                .fix(format!("see why, and make it: knightlab plot {}", self.argument()))
        });
        let messages = [manifest.failed_checks, manifest.failures].concat();
        Ok(RecordedFailures { messages, missing_part })
    }
}
