//! What failed when a finished folder was made. A run says so once, and the manifest remembers it.

use knightlab_base::scratch::Scratch;
use knightlab_base::{Error, Result};

use super::finish::{self, Presentation};
use super::{Experiment, ResultFolder};

/// The most failures of one sort that a manifest keeps. A check can fail on every row.
const MOST_RECORDED: usize = 20;

#[derive(Default)]
pub(crate) struct Failures {
    /// The checks and claims that are false, and the fits that do not converge.
    pub messages: Vec<String>,
    /// Why some figure, value, fit or typeset table is missing.
    pub unmade: Option<Error>,
}

/// Those of the `messages` that a manifest keeps.
pub(super) fn recorded(messages: &[String]) -> Vec<String> {
    messages.iter().take(MOST_RECORDED).cloned().collect()
}

impl ResultFolder {
    /// Its failures and those of its sources. Its tables, and theirs, must all be there.
    pub fn failures(&self, experiment: &Experiment) -> Result<Failures> {
        let mut failures = self.own_failures(experiment)?;
        for (source, folder) in experiment.source_folders(self) {
            let context = format!("the source `{}`", source.source.name);
            let Failures { messages, unmade } = folder.own_failures(source)?;
            failures.messages.extend(messages.iter().map(|it| format!("{context}: {it}")));
            failures.unmade = failures.unmade.or(unmade.map(|error| error.within(context)));
        }
        Ok(failures)
    }

    pub(super) fn own_failures(&self, experiment: &Experiment) -> Result<Failures> {
        let manifest = self.manifest()?;
        let Some(of_report) = &manifest.failures else {
            // The first two releases recorded none, so the report is made again to find them.
            let scratch = Scratch::new()?;
            let presentation = Presentation {
                tables: self.path(),
                figures: manifest.derived.iter().any(|name| finish::is_figure(name)),
                formats: &[],
                provenance: Vec::new(),
                partial: false,
            };
            let tables = manifest.table_files();
            let made = presentation.make(experiment, self, &tables, &[], scratch.path())?;
            return Ok(Failures { messages: made.failures, unmade: made.fault });
        };
        let unmade = manifest.lacks_parts.then(|| {
            Error::new("a figure, value, fit or typeset table could not be made")
                .fix(format!("see why, and make it: knightlab plot {}", self.argument()))
        });
        Ok(Failures { messages: [&manifest.failed_checks[..], of_report].concat(), unmade })
    }
}
