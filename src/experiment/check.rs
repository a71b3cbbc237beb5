//! All that is checked before a run begins. Nothing is written.

use std::path::{Path, PathBuf};

use super::{Experiment, ResultFolder, RunOptions, Source};
use crate::error::Result;
use crate::runner::{Results, Survey};

/// The folder that takes result folders, unless another is named.
pub(crate) const DEFAULT_OUT: &str = "results";

/// An experiment that has passed every check, with its folder and what is done of it there.
pub(crate) struct CheckedRun {
    pub experiment: Experiment,
    pub folder: ResultFolder,
    pub survey: Survey,
    /// Whether the journal holds anything, of use or not.
    pub has_records: bool,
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
        Ok(CheckedRun { experiment, folder, survey, has_records: !results.is_empty() })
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
