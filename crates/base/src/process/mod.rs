//! Running another program within limits of time and output, so that nothing of it is left behind.

#[cfg(unix)]
mod group;
#[cfg(unix)]
mod pipes;
#[cfg(all(test, unix))]
mod tests;

use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::Duration;

use crate::Result;
use crate::stop::Stop;

/// What a program may use.
#[derive(Clone, Copy)]
pub struct Allowance<'a> {
    pub time: Duration,
    pub output_bytes: u64,
    /// The file that the program writes its output to. Its standard output is then discarded.
    pub output_file: Option<&'a Path>,
}

/// Why a program ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProcessEnd {
    Exited(ExitStatus),
    TimedOut,
    TooMuchOutput,
}

/// A program that has ended.
pub struct EndedProcess {
    pub end: ProcessEnd,
    /// The time by the clock from its start to its end.
    pub elapsed: Duration,
    /// Its standard output, or nothing if it had a file for its output.
    pub output: Vec<u8>,
    /// The last two thousand or so bytes of its standard error.
    pub last_errors: Vec<u8>,
}

/// Runs a command with no input, and kills whatever it has started once it ends.
///
/// # Errors
/// If the command cannot be started, or `stop` is requested before it ends.
#[cfg(unix)]
pub fn run(command: &mut Command, allowance: Allowance<'_>, stop: &Stop) -> Result<EndedProcess> {
    use std::process::Stdio;

    /// A batch system signals every process of a job, and may reach the program before this one.
    const WAIT_FOR_OWN_SIGNAL: Duration = Duration::from_millis(50);

    let stdout = if allowance.output_file.is_some() { Stdio::null() } else { Stdio::piped() };
    command.stdin(Stdio::null()).stdout(stdout).stderr(Stdio::piped());
    let mut group = group::ProcessGroup::start(command)?;
    let mut pipes = pipes::OutputPipes::of(&mut group.leader);
    let is_over_limit = |pipes: &pipes::OutputPipes| {
        let file = allowance.output_file.and_then(|file| file.metadata().ok());
        file.map_or(pipes.output.len() as u64, |file| file.len()) > allowance.output_bytes
    };

    while !group.has_exited()? && group.began.elapsed() < allowance.time && !is_over_limit(&pipes) {
        stop.check()?;
        pipes.read_or_wait()?;
    }
    let elapsed = group.began.elapsed();
    let status = group.end()?;
    pipes.drain()?;

    let end = if is_over_limit(&pipes) {
        ProcessEnd::TooMuchOutput
    } else if elapsed >= allowance.time {
        ProcessEnd::TimedOut
    } else {
        if !status.success() {
            std::thread::sleep(WAIT_FOR_OWN_SIGNAL);
            stop.check()?;
        }
        ProcessEnd::Exited(status)
    };
    Ok(EndedProcess { end, elapsed, output: pipes.output, last_errors: pipes.last_errors })
}

/// Refuses every command, since only Unix has the means by which its processes are ended.
#[cfg(not(unix))]
pub fn run(_: &mut Command, _: Allowance<'_>, _: &Stop) -> Result<EndedProcess> {
    Err(crate::Error::new("commands can be run only on Unix").fix("use Linux, macOS or WSL"))
}
