//! Finding the failures of a folder of the first two releases, whose manifests record none.

use knightlab_base::Result;
use knightlab_base::scratch::Scratch;

use crate::experiment::folder::is_figure;
use crate::experiment::folder::manifest::Manifest;
use crate::experiment::run::ReportJob;
use crate::experiment::{Experiment, FigureChoice, RecordedFailures, ResultFolder};

/// Makes the folder's report again in a scratch folder, to see what fails.
pub(crate) fn find_unrecorded_failures(
    folder: &ResultFolder,
    manifest: &Manifest,
    experiment: &Experiment,
) -> Result<RecordedFailures> {
    let has_figures = manifest.derived.iter().any(|name| is_figure(name));
    let job = ReportJob {
        figures: FigureChoice::draw_if(has_figures),
        ..ReportJob::new(experiment, folder, folder.path())
    };
    let scratch = Scratch::new()?;
    let made = job.write(&manifest.table_files(), &[], scratch.path())?;
    Ok(RecordedFailures { messages: made.failures, missing_part: made.fault })
}
