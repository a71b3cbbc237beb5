//! Finding and checking the experiments of `run` and `submit`, and printing their plans.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use knightlab_base::{Error, Result, text};
use knightlab_runner::{Forecast, Precision, Shard};

use super::summary;
use crate::experiment::{CheckedRun, DEFAULT_OUT, RunOptions, Source};
use crate::kind::Machine;

const CORE_EXPERIMENTS: [&str; 3] = ["warnsdorff", "diagonal", "king"];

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
    /// Discard the folder's journal and compute everything again; old tables stay until then
    #[arg(long)]
    pub fresh: bool,
    /// Write the tables and judge the claims, but draw nothing
    #[arg(long)]
    pub no_figures: bool,
}

impl Settings {
    pub fn options(&self, machine: Machine, shard: Option<Shard>) -> RunOptions {
        RunOptions { machine, shard, fresh: self.fresh, figures: !self.no_figures }
    }
}

/// Reads and checks every experiment, and each source that a paper lacks, before any is started.
pub(super) fn check(
    experiments: &[PathBuf],
    settings: &Settings,
    options: &RunOptions,
) -> Result<Vec<CheckedRun>> {
    let mut entries = Vec::new();
    for argument in experiments {
        entries.extend(CheckedRun::find(argument, settings.out.as_deref())?);
    }
    if experiments.is_empty() {
        for name in CORE_EXPERIMENTS {
            entries.push((
                Source::built_in(name)?,
                settings.out.clone().unwrap_or(DEFAULT_OUT.into()),
            ));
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
    let check =
        |(source, out): (_, PathBuf)| CheckedRun::new(source, &out, &settings.overrides, options);
    CheckedRun::with_sources(entries.into_iter().map(check).collect::<Result<_>>()?)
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

/// Prints what `--dry-run` says of each run.
pub(super) fn print(runs: &[CheckedRun]) -> Result<()> {
    // The time for a sample of the work: four seconds, or less for each of many experiments.
    let allowed = Duration::from_secs_f64((12.0 / runs.len() as f64).min(4.0));
    runs.iter().try_for_each(|run| print_one(run, allowed))
}

/// Why a source is run, given how it stands.
pub(super) fn need(reason: &str) -> String {
    format!("a paper needs it, and it {reason}")
}

fn print_one(run: &CheckedRun, allowed: Duration) -> Result<()> {
    let CheckedRun { experiment, folder, options, survey, .. } = run;
    let mut out = io::stdout().lock();
    writeln!(
        out,
        "{} ({}): {}",
        experiment.source.name,
        experiment.kind.name,
        experiment.plan.describe()
    )?;
    let mut notices = Vec::from_iter(run.needed.map(need));
    notices.extend(experiment.notices());
    notices.extend(run.tables_at_risk()?.map(|risk| risk.notice));
    for notice in notices {
        writeln!(out, "  note: {notice}")?;
    }
    if experiment.is_paper() {
        writeln!(
            out,
            "  work: none of its own; any source that is not listed above is up to date"
        )?;
        return Ok(writeln!(out, "  results: {}", folder.path().display())?);
    }
    let results = options.earlier_results(experiment, folder)?;
    let agenda = experiment.agenda(&results)?;
    let part = match (agenda.open_round(), options.shard.filter(|_| !agenda.is_steered())) {
        (Some(round), _) => format!(" up to round {round}"),
        (None, shard) => shard.map_or(String::new(), |shard| format!(" in shard {shard}")),
    };
    let units = text::counted(survey.units, "unit");
    let left = text::grouped(survey.units_left);
    let (about, bound) = match survey.precision {
        Precision::Exact => ("", ""),
        Precision::AtLeastDone => ("", "at most "),
        Precision::Estimated => ("about ", "about "),
    };
    writeln!(out, "  work: {about}{units}{part}, {bound}{left} left to do")?;
    let resources = options.machine.resources;
    let forecast =
        Forecast::from_sample(agenda.outline(options.shard), &results, allowed, resources)
            .map_err(|error| error.within(&experiment.source.name))?;
    let time = summary::time(&forecast, resources.threads, "is too slow to be timed briefly");
    match agenda.open_round().zip(agenda.most_seconds()) {
        None => writeln!(out, "  time: {time}")?,
        Some((round, most)) => {
            let pace = forecast.clock_seconds(1) / survey.seconds_left;
            let most = (most - survey.seconds).max(0.0) * pace / resources.threads as f64;
            writeln!(out, "  time of round {round}: {time}")?;
            writeln!(
                out,
                "  later rounds: not yet known, as they depend on the results; roughly {} if they run to their limits",
                text::duration(most)
            )?;
        }
    }
    if survey.memory() >= 1 << 20 {
        writeln!(out, "  memory: up to {} for a unit", text::size(survey.memory()))?;
    }
    Ok(writeln!(out, "  results: {}", folder.path().display())?)
}
