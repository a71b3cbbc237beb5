//! Finding and checking the experiments of `run` and `submit`, and printing their plans.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::summary;
use crate::error::{Error, Result};
use crate::experiment::{Experiment, Options, ResultFolder, Source};
use crate::runner::{Forecast, Resources, Results, Shard, Survey};
use crate::text;

const CORE_STUDIES: [&str; 3] = ["warnsdorff", "diagonal", "king"];

/// The options that say what to compute, and where its results go.
#[derive(clap::Args)]
pub(super) struct Settings {
    /// The folder that takes each experiment's result folder [default: results]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The result folder's name, instead of the file's stem
    #[arg(long)]
    name: Option<String>,
    /// Override a key of the experiment; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    overrides: Vec<String>,
    /// Discard the work, tables and figures that knightlab has in the result folder
    #[arg(long)]
    pub fresh: bool,
    /// Write the tables and judge the claims, but draw nothing
    #[arg(long)]
    pub no_figures: bool,
}

impl Settings {
    pub fn options(&self, resources: Resources, shard: Option<Shard>) -> Options {
        Options { resources, shard, fresh: self.fresh, figures: !self.no_figures }
    }

    fn out(&self) -> &Path {
        self.out.as_deref().unwrap_or(Path::new("results"))
    }
}

/// An experiment that has passed every check.
pub(super) struct Job {
    pub experiment: Experiment,
    pub folder: ResultFolder,
    pub survey: Survey,
    /// Whether the journal holds anything, of use or not.
    pub has_records: bool,
}

/// Reads and checks every experiment, before any is started.
pub(super) fn check(
    experiments: &[PathBuf],
    settings: &Settings,
    options: &Options,
) -> Result<Vec<Job>> {
    let mut entries = Vec::new();
    for argument in experiments {
        entries.extend(find(argument, settings)?);
    }
    if experiments.is_empty() {
        for name in CORE_STUDIES {
            entries.push((Source::built_in(name)?, settings.out().into()));
        }
    }
    match (&settings.name, &mut entries[..]) {
        (None, _) => {}
        (Some(name), [(source, _)]) => source.name.clone_from(name),
        (Some(_), _) => {
            return Err(Error::new("--name is for one experiment, and there are several")
                .fix("run them one at a time, or keep them apart with --out"));
        }
    }
    require_distinct_names(&entries.iter().map(|(source, _)| source).collect::<Vec<_>>())?;
    let job = |(source, out): (Source, PathBuf)| {
        let experiment = Experiment::new(source, &settings.overrides, options.resources)?;
        let name = &experiment.source.name;
        let folder = ResultFolder::plan(&out, name)?;
        let results = earlier_results(&experiment, &folder, options)?;
        let survey = Survey::new(experiment.tasks(options.shard), &results);
        survey.require_memory(options.resources.memory).map_err(|error| error.within(name))?;
        Ok(Job { experiment, folder, survey, has_records: !results.is_empty() })
    };
    entries.into_iter().map(job).collect()
}

/// The experiments that an argument names, each with the folder that takes its result folder.
fn find(argument: &Path, settings: &Settings) -> Result<Vec<(Source, PathBuf)>> {
    let Some(folder) = ResultFolder::at(argument)? else {
        let sources = Source::find(argument)?.into_iter();
        return Ok(sources.map(|source| (source, settings.out().into())).collect());
    };
    let out = settings.out.clone().unwrap_or_else(|| folder.parent());
    Ok(vec![(folder.source()?, out)])
}

fn require_distinct_names(sources: &[&Source]) -> Result<()> {
    let origin = |source: &Source| match &source.path {
        Some(path) => path.display().to_string(),
        None => format!("the built-in {}", source.name),
    };
    for (place, source) in sources.iter().enumerate() {
        // Some file systems do not tell capitals from small letters.
        let same = |other: &&&Source| other.name.to_lowercase() == source.name.to_lowercase();
        if let Some(other) = sources[..place].iter().find(same) {
            return Err(Error::new(format!(
                "{} and {} would share the result folder `{}`",
                origin(other),
                origin(source),
                source.name
            ))
            .fix("rename one, or run it on its own with --name"));
        }
    }
    Ok(())
}

fn earlier_results(
    experiment: &Experiment,
    folder: &ResultFolder,
    options: &Options,
) -> Result<Results> {
    if options.fresh { Ok(Results::empty(&experiment.scope())) } else { folder.results(experiment) }
}

/// Prints what `--dry-run` says of each job.
pub(super) fn print(jobs: &[Job], options: &Options) -> Result<()> {
    // The time for a sample of the work: four seconds, or less for each of many experiments.
    let allowed = Duration::from_secs_f64((12.0 / jobs.len() as f64).min(4.0));
    jobs.iter().try_for_each(|job| print_one(job, options, allowed))
}

fn print_one(job: &Job, options: &Options, allowed: Duration) -> Result<()> {
    let Job { experiment, folder, survey, .. } = job;
    let mut out = io::stdout().lock();
    writeln!(
        out,
        "{} ({}): {}",
        experiment.source.name,
        experiment.kind.name,
        experiment.study.describe()
    )?;
    for notice in experiment.study.notices() {
        writeln!(out, "  note: {notice}")?;
    }
    let part = options.shard.map_or(String::new(), |shard| format!(" in shard {shard}"));
    let (units, left) = (text::counted(survey.units, "unit"), text::grouped(survey.units_left));
    writeln!(out, "  work: {units}{part}, {left} left to do")?;
    let (tasks, results) =
        (experiment.tasks(options.shard), earlier_results(experiment, folder, options)?);
    let forecast = Forecast::from_sample(tasks, &results, allowed, options.resources)
        .map_err(|error| error.within(&experiment.source.name))?;
    let reason = "is too slow to be timed briefly";
    writeln!(out, "  time: {}", summary::time(&forecast, options.resources.threads, reason))?;
    if survey.memory() >= 1 << 20 {
        writeln!(out, "  memory: up to {} for a unit", text::size(survey.memory()))?;
    }
    Ok(writeln!(out, "  results: {}", folder.path().display())?)
}
