//! Adding a comparison to a folder: that of `[compare]`, or that of the command.

use std::path::Path;

use knightlab_base::Result;
use knightlab_base::table::TableFile;
use knightlab_report::{ImageFormat, Report, ReportRequest};
use knightlab_runner::Observer;

use super::{Experiment, ResultFolder};
use crate::compare::{self, Comparison};

impl Experiment {
    /// Writes the tables of its `[compare]`, from those in the folder `tables`, and gives their names.
    pub(super) fn write_comparison(
        &self,
        tables: &Path,
        target: &Path,
    ) -> Result<Option<(Comparison, Vec<String>)>> {
        let Some(choice) = &self.compare else { return Ok(None) };
        let comparison =
            Comparison::read(tables, None, choice).map_err(|error| error.within("[compare]"))?;
        let files = comparison.write(target, true)?;
        Ok(Some((comparison, files)))
    }
}

/// Replaces the folder's comparison, and gives the names of its files. The charts are printed as the
/// `experiment`'s `[figures]` says, and also in these `formats` and in those that they had before.
pub(crate) fn add_comparison(
    folder: &ResultFolder,
    experiment: &Result<Experiment>,
    comparison: &Comparison,
    formats: &[ImageFormat],
    observer: &dyn Observer,
) -> Result<Vec<String>> {
    let (_lock, update) = match folder.previewed() {
        Some(run) => (None, run.update_partial(observer)?),
        None => (Some(folder.lock(None)?), folder.update(observer)?),
    };
    // A comparison needs only the tables, so an experiment that cannot be read must not stop it.
    let report = match experiment {
        Ok(experiment) => experiment.report.of_defaults(&compare::OUTPUTS),
        Err(error) => {
            observer.notice(&format!("the charts ignore [figures]: {error}"));
            Report::default().of_defaults(&compare::OUTPUTS)
        }
    };
    let was_drawn = |extension: &str| {
        let mut names = update.old.comparison.iter();
        names.any(|name| name.ends_with(extension) && folder.path().join(name).exists())
    };
    let is_wanted = |format: &ImageFormat| {
        *format == ImageFormat::Svg || formats.contains(format) || was_drawn(format.name())
    };
    let formats = &ImageFormat::ALL.into_iter().filter(is_wanted).collect::<Vec<_>>();
    let mut written = comparison.write(update.draft(), comparison.baseline.is_none())?;
    let tables: Vec<_> =
        written.iter().map(|file| TableFile::new("", update.draft(), file)).collect();
    let drawn =
        report.draw(&ReportRequest { formats, ..ReportRequest::new("", &tables, update.draft()) });
    for notice in &drawn.notices {
        observer.notice(notice);
    }
    drawn.error.map_or(Ok(()), Err)?;
    written.extend(drawn.files);
    let mut manifest = update.old.clone();
    manifest.comparison.clone_from(&written);
    update.commit(manifest)?.into_result()?;
    Ok(written)
}
