//! Where, when and by what a folder was made. None of it is reproducible, so none of it is committed.

use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use knightlab_base::{Result, files};
use knightlab_runner::{Journal, Shard, Survey, journal_files};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, System};

use super::update::in_the_way;
use super::{Experiment, ResultFolder};
use crate::kind::Machine;

pub(super) const FILE: &str = "provenance.toml";
const LOG_EXTENSION: &str = "runs.toml";

/// Names and values, in the order in which they are shown.
pub(super) type Provenance = Vec<(String, String)>;

/// One process that computed something. If it was killed, it has no totals.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Process {
    version: String,
    kernel: String,
    cpu: String,
    system: String,
    threads: usize,
    shard: Option<String>,
    /// The fingerprint of its experiment.
    work: String,
    started: String,
    seconds: Option<f64>,
    units_computed: Option<u64>,
}

/// The runs that wrote one journal file, kept beside it under the same lock.
#[derive(Default, Serialize, Deserialize)]
struct Log {
    run: Vec<Process>,
}

impl Log {
    fn path(folder: &ResultFolder, shard: Option<Shard>) -> PathBuf {
        Journal::path(&folder.journal(), shard).with_extension(LOG_EXTENSION)
    }

    fn read(path: &Path) -> Log {
        read_toml(path).unwrap_or_default()
    }

    /// The runs of every journal file in some folders, oldest first, each once.
    fn of_all(folders: &[ResultFolder]) -> Result<Log> {
        let mut run = Vec::new();
        for folder in folders {
            for journal in journal_files(&folder.journal())? {
                run.extend(Log::read(&journal.with_extension(LOG_EXTENSION)).run);
            }
        }
        let identity = |run: &Process| (run.started.clone(), run.shard.clone());
        // Of two copies, one may have been taken before the run ended.
        run.sort_by_cached_key(|run| (identity(run), run.seconds.is_none()));
        run.dedup_by_key(|run| identity(run));
        Ok(Log { run })
    }
}

/// This process's entry in its journal's log.
pub(super) struct LogEntry {
    path: PathBuf,
    log: Log,
    began: Instant,
}

impl LogEntry {
    /// The entry is written at once, so that a killed run is remembered too.
    pub fn begin(
        folder: &ResultFolder,
        experiment: &Experiment,
        shard: Option<Shard>,
        machine: Machine,
    ) -> Result<LogEntry> {
        let mut system = System::new();
        system.refresh_cpu_list(CpuRefreshKind::nothing());
        let path = Log::path(folder, shard);
        let mut log = Log::read(&path);
        log.run.push(Process {
            version: env!("CARGO_PKG_VERSION").into(),
            kernel: machine.kernel.to_string(),
            cpu: system.cpus().first().map_or("unknown", |cpu| cpu.brand().trim()).into(),
            system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            threads: machine.resources.threads,
            shard: shard.map(|shard| shard.to_string()),
            work: experiment.fingerprint(),
            started: humantime::format_rfc3339_millis(SystemTime::now()).to_string(),
            seconds: None,
            units_computed: None,
        });
        write_toml(&path, &log)?;
        Ok(LogEntry { path, log, began: Instant::now() })
    }

    pub fn end(mut self, units_computed: u64) -> Result<()> {
        let run = self.log.run.last_mut().expect("the entry was added at the beginning");
        run.seconds = Some(rounded(self.began.elapsed().as_secs_f64()));
        run.units_computed = Some(units_computed);
        write_toml(&self.path, &self.log)
    }
}

/// The fingerprint of the experiment that a shard last computed for.
pub(super) fn last_work(folder: &ResultFolder, shard: Shard) -> Option<String> {
    Log::read(&Log::path(folder, Some(shard))).run.pop().map(|run| run.work)
}

/// Copies the logs of the `others` into `folder`.
pub(super) fn gather(folder: &ResultFolder, others: &[ResultFolder]) -> Result<()> {
    let all = Log::of_all(&[std::slice::from_ref(folder), others].concat())?;
    write_toml(&Log::path(folder, None), &all)
}

/// Forgets every run. The provenance of the tables stays for as long as they do.
pub(super) fn clear(folder: &ResultFolder) -> Result<()> {
    for journal in journal_files(&folder.journal())? {
        files::remove(&journal.with_extension(LOG_EXTENSION))?;
    }
    Ok(())
}

/// Whether a file of the user's has the name. Ours is in no manifest, so its contents must tell.
fn is_foreign(folder: &ResultFolder) -> bool {
    let path = folder.path().join(FILE);
    let is_ours = |table: toml::Table| table.contains_key("computing_seconds");
    path.exists() && !read_toml(&path).is_some_and(is_ours)
}

/// Writes the provenance of a folder whose work is all done.
pub(super) fn record(folder: &ResultFolder, survey: &Survey) -> Result<Provenance> {
    #[derive(Serialize)]
    struct Spent {
        /// Of the program that wrote the tables.
        version: &'static str,
        units: u64,
        computing_seconds: f64,
        run: Vec<Process>,
    }
    if is_foreign(folder) {
        return Err(in_the_way(&[folder.path().join(FILE)]));
    }
    let record = Spent {
        version: env!("CARGO_PKG_VERSION"),
        units: survey.units,
        computing_seconds: rounded(survey.seconds_spent),
        run: Log::of_all(std::slice::from_ref(folder))?.run,
    };
    write_toml(&folder.path().join(FILE), &record)?;
    Ok(read(folder))
}

/// A summary of what was recorded; nothing in a folder that came from a repository.
pub(super) fn read(folder: &ResultFolder) -> Provenance {
    let path = folder.path().join(FILE);
    let Some(totals) = read_toml::<toml::Table>(&path) else { return Vec::new() };
    let runs = Log::read(&path).run;
    let distinct = |fact: fn(&Process) -> String| {
        let mut values: Vec<String> = runs.iter().map(fact).collect();
        values.sort();
        values.dedup();
        values.join("; ")
    };
    let facts = [
        ("version", distinct(|run| run.version.clone())),
        ("kernel", distinct(|run| run.kernel.clone())),
        ("cpu", distinct(|run| run.cpu.clone())),
        ("system", distinct(|run| run.system.clone())),
        ("threads", distinct(|run| run.threads.to_string())),
        ("started", runs.first().map(|run| run.started.clone()).unwrap_or_default()),
        ("runs", runs.len().to_string()),
        (
            "computing seconds",
            totals.get("computing_seconds").map(ToString::to_string).unwrap_or_default(),
        ),
    ];
    let known = facts.into_iter().filter(|(_, value)| !value.is_empty());
    known.map(|(name, value)| (name.into(), value)).collect()
}

fn rounded(seconds: f64) -> f64 {
    (seconds * 100.0).round() / 100.0
}

pub(super) fn read_toml<T: DeserializeOwned>(path: &Path) -> Option<T> {
    toml::from_str(&files::read_text(path, 256 << 20).ok()?).ok()
}

pub(super) fn write_toml(path: &Path, value: &impl Serialize) -> Result<()> {
    files::replace(path, toml::to_string(value).expect("provenance is plain data").as_bytes())
}
