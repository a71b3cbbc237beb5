//! `knightlab run`.

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;

use super::interrupt::Interrupt;
use super::machine::Machine;
use super::plan::{self, Job, Settings};
use super::progress::Progress;
use super::{Status, say, summary};
use crate::error::{Error, Result};
use crate::experiment::{self, Options, Outcome};
use crate::parse;
use crate::runner::{Observer, Shard};
use crate::text;

/// Run experiments, or carry on with unfinished ones
#[derive(clap::Args)]
#[command(after_help = "Examples:
  knightlab run
  knightlab run race.toml --set trials=1000 --time-limit 8h")]
pub(super) struct Args {
    /// Files, folders of files, result folders, or built-in experiments
    /// [default: warnsdorff diagonal king]
    #[arg(value_name = "EXPERIMENT")]
    experiments: Vec<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    /// Print the plan, with its size and a time estimate, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Check the experiment and store it in its result folder for shards to run; compute nothing
    #[arg(long, conflicts_with_all = ["dry_run", "time_limit", "shard"])]
    prepare: bool,
    /// Stop after this long, as in 90s, 30m or 8h; the same command carries on
    #[arg(long, value_name = "TIME", value_parser = parse::duration)]
    time_limit: Option<f64>,
    /// Do only part I of N, counted from 0; `knightlab merge` then makes the tables
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Refuse any experiment but this one; `submit` gives it to its jobs
    #[arg(long, value_name = "IDENTITY", hide = true)]
    submitted: Option<String>,
    /// Print nothing but notices, failures and errors
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    machine: Machine,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let fresh = args.settings.fresh;
    if fresh && args.shard.is_some() {
        return Err(Error::new("--fresh in one shard would discard the work of the others")
            .fix("run once with --fresh --prepare before starting the shards"));
    }
    let options = args.settings.options(args.machine.resources(), args.shard);
    if args.dry_run {
        let jobs = plan::check(&args.experiments, &args.settings, &options)?;
        plan::print(&jobs, &options)?;
        return Ok(Status::Done);
    }
    if args.prepare {
        let jobs = plan::check(&args.experiments, &args.settings, &options)?;
        jobs.iter().try_for_each(|job| job.folder.require_free(None))?;
        jobs.iter().try_for_each(|job| prepare(job, fresh, args.quiet))?;
        return Ok(Status::Done);
    }
    let interrupt = Interrupt::listen(args.time_limit, advice(fresh))?;
    let jobs = plan::check(&args.experiments, &args.settings, &options)?;
    if let Some(submitted) = &args.submitted {
        jobs.iter().try_for_each(|job| job.experiment.require_identity(submitted))?;
    }
    jobs.iter().try_for_each(|job| job.folder.require_free(options.shard))?;
    for (place, job) in jobs.iter().enumerate() {
        let name = &job.experiment.source.name;
        if place > 0 && interrupt.stop.requested() {
            say!("{name}: not started{}", if fresh { ", and not cleared" } else { "" });
            interrupt.note(Status::Unfinished);
            continue;
        }
        let attempt = AssertUnwindSafe(|| run_one(job, &options, &interrupt, args.quiet));
        interrupt.note(panic::catch_unwind(attempt).unwrap_or_else(|_| {
            say!("error: {name}: this is a fault in knightlab; please report it");
            Status::Failed
        }));
    }
    Ok(interrupt.conclude(Status::Done))
}

fn prepare(job: &Job, fresh: bool, quiet: bool) -> Result<()> {
    let name = &job.experiment.source.name;
    experiment::prepare(&job.experiment, &job.folder, fresh, &Progress::new(name, quiet))?;
    if !quiet {
        let folder = job.folder.argument();
        say!("{name}: stored. To compute it: knightlab run {folder}, with or without --shard");
    }
    Ok(())
}

pub(super) fn advice(fresh: bool) -> &'static str {
    if fresh {
        "Finished work is kept. To carry on, run the same command without --fresh."
    } else {
        "Finished work is kept. To carry on, run the same command again."
    }
}

pub(super) fn run_one(job: &Job, options: &Options, interrupt: &Interrupt, quiet: bool) -> Status {
    let name = &job.experiment.source.name;
    let progress = Progress::new(name, quiet);
    job.experiment.study.notices().iter().for_each(|notice| progress.notice(notice));
    if !quiet && job.survey.is_begun() {
        let share = match job.survey.percent_done() {
            0 => "under 1".into(),
            percent => percent.to_string(),
        };
        say!("{name}: {share}% of the work is already in the journal");
    } else if !quiet && job.has_records && options.shard.is_none() {
        say!("{name}: the journal's work is for other settings; it is kept, and not used");
    }
    match experiment::run(&job.experiment, &job.folder, options, &interrupt.stop, &progress) {
        Ok(Outcome::Finished(finished)) => summary::show(name, &finished, quiet),
        Ok(Outcome::ShardFinished(shard, survey)) => {
            if !quiet {
                let folder = job.folder.argument();
                let units = text::counted(survey.units, "unit");
                say!(
                    "{name}: shard {shard} is done ({units}). When all are: knightlab merge {folder}"
                );
            }
            Status::Done
        }
        Ok(Outcome::Unfinished(survey)) => {
            say!("{name}: stopped with {}% of the work done", survey.percent_done());
            Status::Unfinished
        }
        Err(error) => {
            say!("error: {name}: {error}");
            Status::Failed
        }
    }
}
