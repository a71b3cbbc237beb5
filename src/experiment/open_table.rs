//! Opening one table of a result folder for a program to read.

use std::path::Path;

use knightlab_base::table::Reader;
use knightlab_base::{Error, Result, parse};

use super::{ExperimentEdit, ResultFolder};

/// Refuses a folder that is unfinished, or whose experiment has been changed since it was run.
pub(crate) fn open_table(path: &Path, name: &str) -> Result<Reader> {
    let folder = ResultFolder::open(path)?;
    if folder.is_unfinished() {
        let cause = format!("{} is unfinished", folder.path().display());
        return Err(Error::new(cause).fix("run its experiment to the end"));
    } else if let ExperimentEdit::Work(reason) = folder.experiment_edit()? {
        return Err(folder.out_of_date(&reason));
    }
    let manifest = folder.manifest()?;
    let derived = manifest.made_from_tables().filter(|file| file.ends_with(".csv"));
    let files = Vec::from_iter(manifest.table_files().into_iter().chain(derived.map(String::from)));
    let tables: Vec<_> = files.iter().map(|file| (file.trim_end_matches(".csv"), file)).collect();
    let file = parse::choice("table", name.trim_end_matches(".csv"), &tables)?;
    Reader::open(&folder.path().join(file), &[])
}
