//! Adding the files of the `compare` command to a folder.

use knightlab_base::Result;
use knightlab_base::table::TableFile;
use knightlab_report::{ImageFormat, Report, ReportRequest};
use knightlab_runner::Observer;

use crate::compare::{self, Comparison};
use crate::experiment::{Experiment, ResultFolder};

/// Replaces the folder's comparison, and gives the names of its files. The charts are drawn as the
/// `experiment`'s `[figures]` says, and also in these `formats` and in those that they had before.
pub(crate) fn add_comparison(
    folder: &ResultFolder,
    experiment: &Result<Experiment>,
    comparison: &Comparison,
    formats: &[ImageFormat],
    observer: &dyn Observer,
) -> Result<Vec<String>> {
    let (_lock, update) = match folder.parent_if_preview() {
        // The run may still be going, and hold the lock on its folder.
        Some(unfinished) => (None, unfinished.update_partial(observer)?),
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

    let draft = update.draft();
    let mut written = comparison.write(draft)?;
    let tables: Vec<_> = written.iter().map(|file| TableFile::new("", draft, file)).collect();
    let formats = &formats_to_draw(folder, &update.old.comparison, formats);
    let drawn = report.draw(&ReportRequest { formats, ..ReportRequest::new("", &tables, draft) });
    for notice in &drawn.notices {
        observer.notice(notice);
    }
    if let Some(error) = drawn.error {
        return Err(error);
    }
    written.extend(drawn.files);

    let mut manifest = update.old.clone();
    manifest.comparison.clone_from(&written);
    update.commit(manifest)?.into_result()?;
    Ok(written)
}

/// SVG, the formats that are requested, and those of the `earlier_files` that
/// are still there.
fn formats_to_draw(
    folder: &ResultFolder,
    earlier_files: &[String],
    requested_formats: &[ImageFormat],
) -> Vec<ImageFormat> {
    let mut formats = Vec::new();
    for format in ImageFormat::ALL {
        let was_drawn = earlier_files
            .iter()
            .any(|name| name.ends_with(format.name()) && folder.path().join(name).exists());
        if format == ImageFormat::Svg || requested_formats.contains(&format) || was_drawn {
            formats.push(format);
        }
    }
    formats
}
