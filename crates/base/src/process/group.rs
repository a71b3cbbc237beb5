//! A program and all that it starts, as a process group that does not outlive this process.
//!
//! A process that is killed cannot clean up. So a *guard* process is told which groups are running,
//! through a pipe that closes however this process ends, and then kills them.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

use crate::{Error, Result, text};

/// The guard. Each line of its input lists the running groups by number, and it gets no other text.
const GUARD_SCRIPT: &str = "trap '' HUP INT TERM USR1 USR2 ALRM XCPU
while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- \"-$group\"; done";

static GUARD: Mutex<Guard> = Mutex::new(Guard { process: None, groups: Vec::new() });

struct Guard {
    /// `None` until the first program is run.
    process: Option<Child>,
    groups: Vec<u32>,
}

impl Guard {
    fn lock() -> MutexGuard<'static, Guard> {
        GUARD.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts the guard, unless it is running.
    fn start(&mut self) -> io::Result<()> {
        if self.process.is_none() {
            let mut shell = Command::new("/bin/sh");
            // In a group of its own, it survives a signal to the group of this process.
            shell.args(["-c", GUARD_SCRIPT]).env_clear().current_dir("/").process_group(0);
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            self.process = Some(shell.spawn()?);
        }
        Ok(())
    }

    /// Sends the guard the list of groups as it is now.
    fn update(&mut self) -> io::Result<()> {
        let numbers: Vec<String> = self.groups.iter().map(u32::to_string).collect();
        let input = self.process.as_mut().and_then(|process| process.stdin.as_mut());
        input.ok_or(io::ErrorKind::BrokenPipe)?.write_all((numbers.join(" ") + "\n").as_bytes())
    }
}

fn guard_error(error: io::Error) -> Error {
    Error::new(format!("cannot keep the process that ends programs after a kill: {error}"))
        .fix("check that /bin/sh works, and run the same command again")
}

/// A running program with its descendants. Dropping it kills them.
pub(super) struct ProcessGroup {
    pub leader: Child,
    pub began: Instant,
    has_ended: bool,
}

impl ProcessGroup {
    pub fn start(command: &mut Command) -> Result<ProcessGroup> {
        Guard::lock().start().map_err(guard_error)?;
        let began = Instant::now();
        let leader = command.process_group(0).spawn().map_err(|error| {
            let program = text::excerpt(&command.get_program().to_string_lossy());
            Error::new(format!("cannot start `{program}`: {error}")).fix(
                "name an executable file as in ./solve, or a program on the PATH, and give each \
                 argument as a word of its own",
            )
        })?;
        let group = ProcessGroup { leader, began, has_ended: false };

        let mut guard = Guard::lock();
        guard.groups.push(group.leader.id());
        let updated = guard.update();
        drop(guard);
        updated.map_err(guard_error)?;
        Ok(group)
    }

    /// Whether the program has exited. It is not reaped, so its number stays that of its group.
    pub fn has_exited(&self) -> Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = waitid(WaitId::Pid(Pid::from_child(&self.leader)), options);
        Ok(status.map_err(|error| super::pipes::watch_error(error.into()))?.is_some())
    }

    /// Kills all that is still running, and gives the program's status.
    pub fn end(&mut self) -> Result<ExitStatus> {
        if !std::mem::replace(&mut self.has_ended, true) {
            // Each of these fails only if there is nothing left to kill or to guard.
            let _ = kill_process_group(Pid::from_child(&self.leader), Signal::KILL);
            let _ = self.leader.kill();
            let mut guard = Guard::lock();
            guard.groups.retain(|&group| group != self.leader.id());
            let _ = guard.update();
        }
        self.leader.wait().map_err(super::pipes::watch_error)
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // The error that led here matters more than any in cleaning up.
        let _ = self.end();
    }
}
