//! Telling the user what an experiment found, and where its files are.

use std::io::{self, Write};

use knightlab_base::text;
use knightlab_runner::Forecast;

use super::{Status, say};
use crate::experiment::Summary;

const MOST_FAILURES_SHOWN: usize = 20;

pub(super) fn show(name: &str, summary: &Summary, quiet: bool) -> Status {
    if !quiet {
        // The results are on disk, so a reader that has gone away is no reason to stop a queue.
        let _ = print_digest(name, summary);
    }
    for notice in &summary.notices {
        say!("{name}: {notice}");
    }
    for failure in summary.failures.iter().take(MOST_FAILURES_SHOWN) {
        say!("{name}: FAILED: {failure}");
    }
    if let Some(more @ 1..) = summary.failures.len().checked_sub(MOST_FAILURES_SHOWN) {
        say!("{name}: FAILED: and {} more", text::grouped(more));
    }
    if summary.failures.is_empty() { Status::Done } else { Status::No }
}

fn print_digest(name: &str, summary: &Summary) -> io::Result<()> {
    let mut out = io::stdout().lock();
    writeln!(out, "{name}")?;
    summary.digest.iter().try_for_each(|line| writeln!(out, "  {line}"))?;
    let mut files = summary.tables.clone();
    match summary.derived.len() {
        0..=4 => files.extend_from_slice(&summary.derived),
        more => files.push(format!("and {more} more, all shown in report.html")),
    }
    writeln!(out, "  In {}: {}", summary.folder.display(), files.join(", "))
}

/// How long some work will take. If that is a guess, the `reason` says what is so of the work.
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
    if let Some(last) = items.last().filter(|_| items.len() > most) {
        names[most - 1] =
            format!("... {} ({} in all)", last.to_string(), text::grouped(items.len()));
    }
    names.join(", ")
}
