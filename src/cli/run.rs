//! `knightlab run`.

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;

use knightlab_base::{Error, Result, parse, text};
use knightlab_runner::{Observer, Precision, Shard};

use super::interrupt::Interrupt;
use super::machine::MachineArgs;
use super::plan::{self, Settings};
use super::progress::ProgressLine;
use super::{Status, say, summary};
use crate::experiment::{self, CheckedRun, RunEnd};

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
    machine: MachineArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let fresh = args.settings.fresh;
    if fresh && args.shard.is_some() {
        return Err(Error::new("--fresh in one shard would discard the work of the others")
            .fix("run once with --fresh --prepare before starting the shards"));
    }
    let options = args.settings.options(args.machine.machine()?, args.shard);
    if args.dry_run {
        let runs = plan::check(&args.experiments, &args.settings, &options)?;
        plan::print(&runs)?;
        return Ok(Status::Done);
    }
    if args.prepare {
        let runs = plan::check(&args.experiments, &args.settings, &options)?;
        runs.iter().try_for_each(|run| run.folder.require_free(None))?;
        runs.iter().try_for_each(|run| prepare(run, args.quiet))?;
        return Ok(Status::Done);
    }
    let interrupt = Interrupt::listen(args.time_limit, advice(fresh))?;
    let runs = plan::check(&args.experiments, &args.settings, &options)?;
    if let Some(submitted) = &args.submitted {
        let mut asked = runs.iter().filter(|run| run.needed.is_none());
        asked.try_for_each(|run| run.experiment.require_identity(submitted))?;
    }
    runs.iter().try_for_each(|run| run.folder.require_free(options.shard))?;
    for (place, run) in runs.iter().enumerate() {
        let name = &run.experiment.source.name;
        if place > 0 && interrupt.stop.requested() {
            say!("{name}: not started{}", if run.options.fresh { ", and not cleared" } else { "" });
            interrupt.note(Status::Unfinished);
            continue;
        }
        let attempt = AssertUnwindSafe(|| run_one(run, &interrupt, args.quiet));
        interrupt.note(panic::catch_unwind(attempt).unwrap_or_else(|_| {
            say!("error: {name}: this is a fault in knightlab; please report it");
            Status::Failed
        }));
    }
    Ok(interrupt.conclude(Status::Done))
}

pub(super) fn prepare(run: &CheckedRun, quiet: bool) -> Result<()> {
    let name = &run.experiment.source.name;
    let progress = ProgressLine::new(name, quiet);
    // The notice that comes with the new tables may reach only the log of a job.
    if let Some(risk) = run.tables_at_risk()?.filter(|risk| risk.are_likely_to_change) {
        progress.notice(&risk.notice);
    }
    experiment::prepare(&run.experiment, &run.folder, run.options.fresh, &progress)?;
    if !quiet {
        let folder = run.folder.argument();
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

pub(super) fn run_one(run: &CheckedRun, interrupt: &Interrupt, quiet: bool) -> Status {
    let name = &run.experiment.source.name;
    let progress = ProgressLine::new(name, quiet);
    let options = &run.options;
    for notice in &run.experiment.notices() {
        progress.notice(notice);
    }
    if let Some(reason) = run.needed.filter(|_| !quiet) {
        say!("{name}: {}", plan::need(reason));
    }
    let is_exact = run.survey.precision == Precision::Exact;
    if !quiet && run.survey.is_begun() {
        let share = match run.survey.percent_done() {
            0 if is_exact => format!("under 1% of {}", run.survey.scope()),
            0 => format!("some of {}", run.survey.scope()),
            _ => run.survey.share_done(),
        };
        say!("{name}: {share} is already in the journal");
    } else if !quiet && run.has_records && is_exact && options.shard.is_none() {
        say!("{name}: the journal's work is for other settings; it is kept, and not used");
    }
    match experiment::run(&run.experiment, &run.folder, options, &interrupt.stop, &progress) {
        Ok(RunEnd::Finished(finished)) => summary::show(name, &finished, quiet),
        Ok(RunEnd::ShardFinished(shard, survey)) => {
            if !quiet {
                let folder = run.folder.argument();
                let units = match run.experiment.plan.steering() {
                    Some(_) => "as is every round".into(),
                    None => text::counted(survey.units, "unit"),
                };
                say!(
                    "{name}: shard {shard} is done ({units}). When all are: knightlab merge {folder}"
                );
            }
            Status::Done
        }
        Ok(RunEnd::Unfinished(survey)) => {
            say!("{name}: stopped with {} done", survey.share_done());
            Status::Unfinished
        }
        Err(error) => {
            say!("error: {name}: {error}");
            Status::Failed
        }
    }
}
