//! Reading a program's standard output and error as they come, so that it never waits on a full pipe.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::process::Child;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use crate::{Error, Result};

/// How much of the end of standard error is kept.
const KEPT_ERROR_BYTES: usize = 2000;

const CHUNK_BYTES: usize = 1 << 16;

/// No pipe holds more chunks than this.
const MOST_CHUNKS_IN_A_PIPE: usize = 32;

/// The longest wait between looks at the program, the clock and the request to stop.
const LONGEST_WAIT: Duration = Duration::from_millis(5);

/// A program that has closed its pipes is almost surely exiting, so the first wait is short.
const FIRST_WAIT_FOR_EXIT: Duration = Duration::from_micros(20);

pub(super) fn watch_error(error: io::Error) -> Error {
    Error::new(format!("cannot follow a running program: {error}"))
}

/// One of a program's two streams of output.
#[derive(Clone, Copy)]
enum OutputStream {
    Output,
    Errors,
}

pub(super) struct OutputPipes {
    /// The pipes that have not reached their ends.
    open: Vec<(OutputStream, File)>,
    chunk: Vec<u8>,
    wait_for_exit: Duration,
    pub output: Vec<u8>,
    pub last_errors: Vec<u8>,
}

impl OutputPipes {
    pub fn of(program: &mut Child) -> OutputPipes {
        let output = program.stdout.take().map(|pipe| (OutputStream::Output, OwnedFd::from(pipe)));
        let errors = program.stderr.take().map(|pipe| (OutputStream::Errors, OwnedFd::from(pipe)));
        OutputPipes {
            open: output
                .into_iter()
                .chain(errors)
                .map(|(stream, pipe)| (stream, pipe.into()))
                .collect(),
            chunk: vec![0; CHUNK_BYTES],
            wait_for_exit: FIRST_WAIT_FOR_EXIT,
            output: Vec::new(),
            last_errors: Vec::new(),
        }
    }

    /// Reads what has been written, or waits a moment if nothing has.
    pub fn read_or_wait(&mut self) -> Result<()> {
        if self.open.is_empty() {
            std::thread::sleep(self.wait_for_exit);
            self.wait_for_exit = LONGEST_WAIT.min(self.wait_for_exit * 3 / 2);
        } else {
            self.read(LONGEST_WAIT).map_err(watch_error)?;
        }
        Ok(())
    }

    /// Reads what a program has left in the pipes. It does not wait for their ends, since a process
    /// that has left its group may hold them open.
    pub fn drain(&mut self) -> Result<()> {
        for _ in 0..MOST_CHUNKS_IN_A_PIPE {
            if self.open.is_empty() || !self.read(Duration::ZERO).map_err(watch_error)? {
                break;
            }
        }
        Ok(())
    }

    /// Reads a chunk from each pipe that has one within this `wait`. False if none has.
    fn read(&mut self, wait: Duration) -> io::Result<bool> {
        let mut polled: Vec<PollFd<'_>> =
            self.open.iter().map(|(_, pipe)| PollFd::new(pipe, PollFlags::IN)).collect();
        let timeout = Timespec::try_from(wait).expect("the wait is short");
        match poll(&mut polled, Some(&timeout)) {
            Ok(0) => return Ok(false),
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let are_ready: Vec<bool> = polled.iter().map(|pipe| !pipe.revents().is_empty()).collect();

        // From the last, so that removing a pipe moves none that is still to be read.
        for index in (0..are_ready.len()).rev().filter(|&index| are_ready[index]) {
            let (stream, pipe) = &mut self.open[index];
            let count = pipe.read(&mut self.chunk)?;
            match stream {
                OutputStream::Output => self.output.extend_from_slice(&self.chunk[..count]),
                OutputStream::Errors => {
                    self.last_errors.extend_from_slice(&self.chunk[..count]);
                    let excess = self.last_errors.len().saturating_sub(KEPT_ERROR_BYTES);
                    self.last_errors.drain(..excess);
                }
            }
            if count == 0 {
                self.open.remove(index);
            }
        }
        Ok(true)
    }
}
