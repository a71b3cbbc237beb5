//! Adding the files of `knightlab compare` to a finished folder.

use super::ResultFolder;
use crate::compare::Comparison;
use crate::error::Result;
use crate::report::{ImageFormat, Print};
use crate::runner::Observer;

/// Replaces the folder's comparison, and gives the names of its files. The charts are printed as the
/// experiment's `[figures]` says, and also in these `formats` and in those that they had before.
pub(crate) fn add_comparison(
    folder: &ResultFolder,
    comparison: &mut Comparison,
    formats: &[ImageFormat],
    observer: &dyn Observer,
) -> Result<Vec<String>> {
    let (_lock, update, owner) = match folder.previewed() {
        Some(run) => (None, run.update_partial(observer)?, run),
        None => (Some(folder.lock(None)?), folder.update(observer)?, folder.clone()),
    };
    // A comparison needs only the tables, so an experiment that cannot be read must not stop it.
    let print = owner.source().and_then(|source| Print::for_all_figures(&source.keys));
    let print = print.unwrap_or_else(|error| {
        observer.notice(&format!("the charts ignore [figures]: {error}"));
        Print::default()
    });
    let was_drawn = |extension: &str| {
        let mut names = update.old.comparison.iter();
        names.any(|name| name.ends_with(extension) && folder.path().join(name).exists())
    };
    let is_wanted = |&(extension, format): &(&str, ImageFormat)| {
        format == ImageFormat::Svg
            || formats.contains(&format)
            || print.formats().contains(&format)
            || was_drawn(extension)
    };
    let mut formats = Vec::new();
    for (_, format) in ImageFormat::NAMED.into_iter().filter(is_wanted) {
        match format.available() {
            Ok(_) => formats.push(format),
            Err(error) => observer.notice(&error.to_string()),
        }
    }
    let mut manifest = update.old.clone();
    let written = comparison.write(update.draft(), &print, &formats)?;
    manifest.comparison.clone_from(&written);
    update.commit(manifest)?.into_result()?;
    Ok(written)
}
