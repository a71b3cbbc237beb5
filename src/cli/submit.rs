//! `knightlab submit`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{self, PathBuf};

use knightlab_base::{Error, Result, files, parse, text};
use knightlab_runner::MAX_SHARDS;

use super::interrupt::Interrupt;
use super::machine::MachineArgs;
use super::plan::{self, Settings};
use super::slurm::{self, JobId, Sbatch};
use super::{Status, run, say};
use crate::experiment::{CheckedRun, Experiment};

/// The file in a journal's folder that lists the jobs of the last submission.
const RECORD: &str = "slurm-jobs";

/// Run an experiment on a Slurm cluster: a job array of shards, then a job that merges them
#[derive(clap::Args)]
#[command(
    after_help = "Prints the two job numbers. Submitting again carries on from the work that \
is there. The nodes must see this program and the result folder at the same paths.

Example:
  knightlab submit race.toml 32 --set trials=1000 -- --time=8:00:00 --cpus-per-task=4"
)]
pub(super) struct Args {
    /// A file, a result folder or a built-in experiment
    experiment: PathBuf,
    /// The number of tasks in the array
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_SHARDS)))]
    shards: u32,
    #[command(flatten)]
    settings: Settings,
    /// Memory for each task to use, as in 500M or 16GiB [default: nine tenths of its grant]
    #[arg(long, value_name = "SIZE", value_parser = parse::size)]
    memory: Option<u64>,
    /// Run at most this many tasks at a time
    #[arg(long, value_name = "N")]
    at_once: Option<u32>,
    /// Options for sbatch, for both jobs
    #[arg(last = true, value_name = "SBATCH_OPTION")]
    sbatch: Vec<OsString>,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let machine = MachineArgs { threads: None, memory: args.memory }.machine()?;
    let options = args.settings.options(machine, None);
    let runs = plan::check(std::slice::from_ref(&args.experiment), &args.settings, &options)?;
    let Some((run, _)) =
        runs.split_last().filter(|(_, rest)| rest.iter().all(|it| it.needed.is_some()))
    else {
        return Err(Error::new(format!("{} holds several experiments", args.experiment.display()))
            .fix("submit them one at a time"));
    };
    // Jobs that are still waiting hold no lock, so the folder alone cannot tell of them.
    runs.iter().try_for_each(require_none_queued)?;
    runs.iter().try_for_each(|run| run.folder.require_free(None))?;
    if runs.iter().all(|run| run.survey.units_left == 0) {
        let interrupt = Interrupt::listen(None, run::advice(false))?;
        runs.iter().for_each(|run| _ = interrupt.note(run::run_one(run, &interrupt, true)));
        let status = interrupt.conclude(Status::Done);
        say!("The work is all done, so nothing was submitted.");
        return Ok(status);
    }
    let submission = Submission::new(args, run)?;
    // Before anything is stored or discarded, so that a refusal changes nothing.
    submission.shards().test()?;
    // The tasks read the stored experiment, so editing its file from now on changes nothing.
    runs.iter().try_for_each(|run| run::prepare(run, true))?;

    let array = submission.shards().submit()?;
    record_jobs(&runs, &format!("{array}\n"))?;
    let folder = run.folder.argument();
    let merge = submission.merge(&array).submit().map_err(|error| {
        error
            .within(format!(
                "the shards are {}, but their merge is not submitted",
                array.in_words()
            ))
            .fix(format!("when they end: knightlab merge {folder}"))
    })?;
    record_jobs(&runs, &format!("{array}\n{merge}\n"))?;
    let shards = text::counted(args.shards.into(), "shard");
    say!("Submitted {shards} as {}, and their merge as job {}.", array.in_words(), merge.number);
    say!("To follow them: knightlab status {folder}");
    writeln!(io::stdout(), "{} {}", array.number, merge.number)?;
    Ok(Status::Done)
}

/// A paper's jobs work in the folders of its sources too.
fn record_jobs(runs: &[CheckedRun], jobs: &str) -> Result<()> {
    for run in runs {
        files::replace(&run.folder.journal().join(RECORD), jobs.as_bytes())?;
    }
    Ok(())
}

fn require_none_queued(run: &CheckedRun) -> Result<()> {
    let record = run.folder.journal().join(RECORD);
    if !record.exists() {
        return Ok(());
    }
    let mut queued = Vec::new();
    for earlier in files::read_text(&record, 1 << 20)?.lines().filter_map(JobId::parse) {
        if earlier.is_in_queue()? {
            queued.push(earlier);
        }
    }
    if queued.is_empty() {
        return Ok(());
    }
    Err(Error::new(format!("jobs for {} are still in the queue", run.folder.path().display()))
        .fix(format!("wait for them, or: {}", slurm::cancel_command(&queued))))
}

/// The two jobs of an experiment. Its paths are absolute, since `--chdir` may be among the options.
struct Submission<'a> {
    args: &'a Args,
    experiment: &'a Experiment,
    program: String,
    folder: String,
}

impl<'a> Submission<'a> {
    fn new(args: &'a Args, run: &'a CheckedRun) -> Result<Submission<'a>> {
        let spell = |path: io::Result<PathBuf>| {
            let path = path.map_err(|error| Error::new(format!("cannot find a path: {error}")))?;
            // In the name of a log, Slurm drops a backslash and then leaves every % as it is.
            path.to_str().filter(|path| !path.contains('\\')).map(String::from).ok_or_else(|| {
                Error::new(format!("Slurm cannot be given the path {}", path.display()))
                    .fix("use one in UTF-8, and without a backslash")
            })
        };
        Ok(Submission {
            args,
            experiment: &run.experiment,
            program: spell(std::env::current_exe())?,
            folder: spell(path::absolute(run.folder.path()))?,
        })
    }

    fn shards(&self) -> Sbatch {
        let Args { shards, at_once, memory, .. } = self.args;
        let memory = memory.map(|bytes| format!(" --memory {}K", bytes >> 10)).unwrap_or_default();
        let at_once = at_once.map(|most| format!("%{most}")).unwrap_or_default();
        let options = format!("{memory} --shard \"$SLURM_ARRAY_TASK_ID/{shards}\"");
        self.job("run", &options, "%A_%a", &[format!("--array=0-{}{at_once}", shards - 1)])
    }

    fn merge(&self, array: &JobId) -> Sbatch {
        let options = if self.args.settings.no_figures { " --no-figures" } else { "" };
        // A task can fail after its work is in the journal, so the merge judges by that alone.
        let mut fixed = vec![format!("--dependency=afterany:{}", array.number)];
        // Given several clusters, sbatch chooses anew for each job.
        fixed.extend(array.cluster_option());
        self.job("merge", options, "%j", &fixed)
    }

    /// The user's options for sbatch overrule the name and the log, but not the `fixed` ones.
    fn job(&self, command: &str, options: &str, log: &str, fixed: &[String]) -> Sbatch {
        let [program, folder] = [&self.program, &self.folder].map(|path| text::shell_word(path));
        let defaults = [
            format!("--job-name=knightlab-{}", self.experiment.source.name),
            format!("--output={}/journal/slurm-{log}.log", self.folder.replace('%', "%%")),
        ];
        let identity = self.experiment.identity();
        let script =
            format!("--wrap=exec {program} {command} {folder} --submitted {identity}{options}");
        let fixed = fixed.iter().cloned().chain([script]).map(OsString::from);
        let chosen = self.args.sbatch.iter().cloned();
        Sbatch(defaults.map(OsString::from).into_iter().chain(chosen).chain(fixed).collect())
    }
}
