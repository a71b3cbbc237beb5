//! Telling the user what an experiment found, and where its files are.

use std::io::{self, Write};

use knightlab_base::text;
use knightlab_runner::Forecast;

use super::{Status, say};
use crate::experiment::{Experiment, Summary};

const MOST_FAILURES_SHOWN: usize = 20;

/// If more files than this were made from the tables, only their number is given.
const MOST_DERIVED_NAMED: usize = 4;

/// A longer list of shards is [abridged].
pub(super) const MOST_SHARDS_NAMED: usize = 100;

/// How much a command prints.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verbosity {
    Normal,
    /// Only notices, failures and errors.
    Quiet,
}

impl Verbosity {
    pub fn quiet_if(quiet: bool) -> Verbosity {
        if quiet { Verbosity::Quiet } else { Verbosity::Normal }
    }

    pub fn is_quiet(self) -> bool {
        self == Verbosity::Quiet
    }
}

/// Prints the `summary` of the experiment with this `name`, and gives the status that it calls for.
pub(super) fn show(name: &str, summary: &Summary, verbosity: Verbosity) -> Status {
    if !verbosity.is_quiet() {
        // The results are on disk, so a reader that has gone away is no reason to stop a queue.
        let _ = print_findings(name, summary);
    }
    for notice in &summary.notices {
        say!("{name}: {notice}");
    }
    for failure in summary.failures.iter().take(MOST_FAILURES_SHOWN) {
        say!("{name}: FAILED: {failure}");
    }
    if summary.failures.len() > MOST_FAILURES_SHOWN {
        let more = summary.failures.len() - MOST_FAILURES_SHOWN;
        say!("{name}: FAILED: and {} more", text::grouped(more));
    }
    if summary.failures.is_empty() { Status::Done } else { Status::No }
}

fn print_findings(name: &str, summary: &Summary) -> io::Result<()> {
    let mut out = io::stdout().lock();
    writeln!(out, "{name}")?;
    for line in &summary.digest {
        writeln!(out, "  {line}")?;
    }
    let mut files = summary.tables.clone();
    match summary.derived.len() {
        0..=MOST_DERIVED_NAMED => files.extend_from_slice(&summary.derived),
        more => files.push(format!("and {more} more, all shown in report.html")),
    }
    writeln!(out, "  In {}: {}", summary.folder.display(), files.join(", "))
}

/// The first line about an experiment: its name, its kind and what it computes.
pub(super) fn heading(experiment: &Experiment) -> String {
    format!("{} ({}): {}", experiment.name(), experiment.kind.name, experiment.plan.describe())
}

/// How long some work will take. If that is a guess, the `reason` ends the sentence that begins
/// "some of the work".
pub(super) fn time(forecast: &Forecast, threads: usize, reason: &str) -> String {
    let time = text::duration(forecast.clock_seconds(threads));
    let time = format!("about {time} on {}", text::counted(threads as u64, "thread"));
    if !forecast.is_guess() {
        return time;
    }
    format!(
        "{time}, but that is only a guess: the true time is unknown, as some of the work {reason}"
    )
}

/// A list with commas. Past `most` items, its middle is left out.
pub(super) fn abridged(items: &[impl ToString], most: usize) -> String {
    let mut names: Vec<String> = items.iter().take(most).map(ToString::to_string).collect();
    if items.len() > most
        && let Some(last) = items.last()
    {
        names[most - 1] =
            format!("... {} ({} in all)", last.to_string(), text::grouped(items.len()));
    }
    names.join(", ")
}
