//! Running an experiment, and reading its tables, from a Rust program.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};

use knightlab_base::stop::Stop;
use knightlab_base::table::{Reader, Row};
use knightlab_base::{Error, Result};
use knightlab_graphs::walk::Kernel;
use knightlab_runner::{Observer, Resources};

use crate::experiment::{CheckedRun, RunEnd, RunOptions, Summary, open_table, run};
use crate::kind::Machine;

/// Does what `knightlab run` does for one experiment, and prints nothing.
#[derive(Clone, Debug)]
#[must_use]
pub struct Run {
    experiment: PathBuf,
    out: Option<PathBuf>,
    overrides: Vec<String>,
    threads: Option<usize>,
}

impl Run {
    /// `experiment` is a file, a result folder or the name of a built-in experiment.
    pub fn new(experiment: impl Into<PathBuf>) -> Run {
        Run { experiment: experiment.into(), out: None, overrides: Vec::new(), threads: None }
    }

    /// Sets the folder that takes the result folder, as `--out` does.
    pub fn out(self, folder: impl Into<PathBuf>) -> Run {
        Run { out: Some(folder.into()), ..self }
    }

    /// Overrides a key, as in `trials=100`, as `--set` does.
    pub fn set(mut self, assignment: impl Into<String>) -> Run {
        self.overrides.push(assignment.into());
        self
    }

    /// Uses at most this many threads, and at least one, instead of every core.
    pub fn threads(self, threads: usize) -> Run {
        Run { threads: Some(threads.max(1)), ..self }
    }

    /// Computes what the folder's journal lacks, and writes the tables, figures and report.
    ///
    /// # Errors
    /// Where the command would exit with 2. A claim that fails is among [`Summary::failures`].
    pub fn finish(&self) -> Result<Summary> {
        let found = CheckedRun::find(&self.experiment, self.out.as_deref())?;
        let Ok([(source, out)]) = <[_; 1]>::try_from(found) else {
            let cause = format!("{} holds several experiments", self.experiment.display());
            return Err(Error::new(cause).fix("run them one at a time"));
        };
        let machine =
            Machine { resources: Resources::free(self.threads, None), kernel: Kernel::best() };
        let options = RunOptions { machine, shard: None, fresh: false, figures: true };
        let asked = CheckedRun::new(source, &out, &self.overrides, &options)?;
        // A paper comes after its sources, whose notices and failures it reports too.
        let mut earlier = Summary::default();
        for CheckedRun { experiment, folder, options, .. } in CheckedRun::with_sources(vec![asked])?
        {
            let (observer, notices) = mpsc::channel();
            let RunEnd::Finished(mut summary) =
                run(&experiment, &folder, &options, &Stop::default(), &NoticeSender(observer))?
            else {
                return Err(Error::stopped());
            };
            summary.notices.splice(
                ..0,
                earlier.notices.into_iter().chain(experiment.notices()).chain(notices.try_iter()),
            );
            summary.failures.splice(..0, earlier.failures);
            earlier = summary;
        }
        Ok(earlier)
    }
}

struct NoticeSender(Sender<String>);

impl Observer for NoticeSender {
    fn notice(&self, message: &str) {
        self.0.send(message.into()).expect("the receiver outlives the run");
    }
}

/// A table of a result folder, read a row at a time, even after a spreadsheet has saved it.
pub struct Table(Reader);

impl Table {
    /// Opens one of the folder's tables, by a `name` such as `rates` or `fits`.
    ///
    /// # Errors
    /// If there is none, or the folder is unfinished or its experiment has since been changed.
    pub fn open(folder: impl AsRef<Path>, name: &str) -> Result<Table> {
        open_table(folder.as_ref(), name).map(Table)
    }

    /// The names of its columns.
    pub fn columns(&self) -> &[String] {
        self.0.names()
    }

    /// The next row, or an error that names the line at fault.
    pub fn next_row(&mut self) -> Result<Option<TableRow<'_>>> {
        Ok(self.0.next_row()?.map(TableRow))
    }
}

/// A row of a [`Table`].
pub struct TableRow<'a>(Row<'a>);

impl<'a> TableRow<'a> {
    /// The cell in this column. Counts too long for an `f64` keep all their digits here.
    pub fn text(&self, column: &str) -> Result<&'a str> {
        Ok(self.0.text(self.0.table().column(column)?))
    }

    /// The number in this column, or `None` if the cell is empty.
    pub fn number(&self, column: &str) -> Result<Option<f64>> {
        self.0.number(self.0.table().column(column)?)
    }
}
