//! Opening one table of a result folder for a program to read.

use std::path::Path;

use knightlab_base::table::Reader;
use knightlab_base::{Error, ErrorKind, Result, parse};

use crate::experiment::{ExperimentEdit, ResultFolder};

/// Opens the table of this `name`. It refuses a folder that is unfinished, or whose experiment has
/// been changed since it was run.
pub(crate) fn open_table(path: &Path, name: &str) -> Result<Reader> {
    let folder = ResultFolder::open(path)?;
    if folder.is_unfinished() {
        let cause = format!("{} is unfinished", folder.path().display());
        return Err(
            Error::of_kind(ErrorKind::OutOfDate, cause).fix("run its experiment to the end")
        );
    }
    if let ExperimentEdit::Work(reason) = folder.experiment_edit()? {
        return Err(folder.out_of_date(&reason));
    }

    let manifest = folder.manifest()?;
    let computed = manifest.tables.iter().map(|table| table.file.as_str());
    let derived = manifest.made_from_tables().filter(|file| file.ends_with(".csv"));
    let options: Vec<(&str, &str)> =
        computed.chain(derived).map(|file| (file.trim_end_matches(".csv"), file)).collect();
    let file = parse::choice("table", name.trim_end_matches(".csv"), &options)?;
    Reader::open(&folder.path().join(file), &[])
}
