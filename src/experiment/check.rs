//! All that is checked before a run begins. Nothing is written.

use std::path::{Path, PathBuf};

use knightlab_base::{Error, Result, files};
use knightlab_runner::{Results, Survey};

use super::paper::Freshness;
use super::set_aside::{TablesAtRisk, Work};
use super::{Experiment, ResultFolder, RunOptions, Source};

/// The folder that takes result folders, unless another is named.
pub(crate) const DEFAULT_OUT: &str = "results";

/// An experiment that has passed every check, with its folder and what is done of it there.
pub(crate) struct CheckedRun {
    pub experiment: Experiment,
    pub folder: ResultFolder,
    pub options: RunOptions,
    pub survey: Survey,
    /// Whether the journal holds anything, of use or not.
    pub has_records: bool,
    /// If it is run only because a paper needs it: why it is not up to date.
    pub needed: Option<&'static str>,
}

impl CheckedRun {
    /// The experiments that an argument names, each with the folder that takes its result folder.
    pub fn find(argument: &Path, out: Option<&Path>) -> Result<Vec<(Source, PathBuf)>> {
        if let Some(folder) = ResultFolder::at(argument)? {
            return Ok(vec![(folder.source()?, out.map_or_else(|| folder.parent(), Into::into))]);
        }
        let out = out.unwrap_or(Path::new(DEFAULT_OUT));
        Ok(Source::find(argument)?.into_iter().map(|source| (source, out.into())).collect())
    }

    pub fn new(
        source: Source,
        out: &Path,
        overrides: &[String],
        options: &RunOptions,
    ) -> Result<Self> {
        let experiment = Experiment::new(source, overrides, options.machine)?;
        let name = &experiment.source.name;
        let folder = ResultFolder::plan(out, name)?;
        let results = options.earlier_results(&experiment, &folder)?;
        let survey = experiment.survey(options.shard, &results)?;
        survey
            .require_memory(options.machine.resources.memory)
            .map_err(|error| error.within(name))?;
        let has_records = !results.is_empty();
        Ok(CheckedRun { experiment, folder, options: *options, survey, has_records, needed: None })
    }

    /// What will become of the folder's tables, if its journal cannot make them again.
    pub fn tables_at_risk(&self) -> Result<Option<TablesAtRisk>> {
        let results = self.options.earlier_results(&self.experiment, &self.folder)?;
        let work = Work { experiment: &self.experiment, results: &results };
        self.folder.tables_at_risk(work, self.options.fresh)
    }

    /// The `asked` runs with the papers last, each after those of its sources that have to be run.
    /// Nothing of a source is discarded or overridden on a paper's account.
    pub fn with_sources(mut asked: Vec<CheckedRun>) -> Result<Vec<CheckedRun>> {
        asked.sort_by_key(|run| run.experiment.sources.len());
        let mut runs: Vec<CheckedRun> = Vec::new();
        for paper in asked {
            for source in &paper.experiment.sources {
                let folder = paper.folder.sibling(source.name());
                if let Some(run) = runs.iter().find(|run| run.folder.path() == folder.path()) {
                    if run.experiment.identity() != source.experiment.identity() {
                        let cause = format!(
                            "the paper {} needs another experiment in {}",
                            paper.experiment.source.name,
                            folder.path().display()
                        );
                        return Err(Error::new(cause)
                            .fix("run them one at a time, or keep them apart with --out"));
                    }
                } else if let Freshness::Stale(reason) = folder.freshness(&source.experiment)? {
                    let out = files::parent(folder.path());
                    let options = RunOptions { fresh: false, ..paper.options };
                    runs.push(CheckedRun {
                        needed: Some(reason),
                        ..CheckedRun::new(source.written.clone(), out, &[], &options)?
                    });
                }
            }
            runs.push(paper);
        }
        Ok(runs)
    }
}

impl RunOptions {
    /// The results in the `folder` that the run would keep.
    pub fn earlier_results(
        &self,
        experiment: &Experiment,
        folder: &ResultFolder,
    ) -> Result<Results> {
        if self.fresh {
            Ok(Results::empty(&experiment.scope()))
        } else {
            folder.results(experiment)
        }
    }
}
