//! Ctrl-C, the other signals that stop a run, and the time limit.

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result, scratch};
use signal_hook::consts::SIGINT;

use super::signals::{self, Keyboard};
use super::{Status, say};

/// How long work has to notice a stop. After it the process just exits, which is as safe as any kill.
const GRACE: Duration = Duration::from_millis(1500);

/// Listens for signals and the time limit, and ends the process if the work does not stop in time.
#[derive(Clone)]
pub(super) struct Interrupt {
    pub stop: Stop,
    /// The sentence that tells the user how to carry on.
    advice: &'static str,
    /// The most serious way in which an experiment has ended so far.
    status: Arc<Mutex<Status>>,
    keyboard: Arc<Keyboard>,
}

impl Interrupt {
    /// Begins to listen. `time_limit` is in seconds from now.
    pub fn listen(time_limit: Option<f64>, advice: &'static str) -> Result<Interrupt> {
        Interrupt::with_grace(GRACE, time_limit, advice)
    }

    /// For a command that has no work to save: a signal removes its temporary files and ends it.
    pub fn end_at_once() -> Result<()> {
        Interrupt::with_grace(Duration::ZERO, None, "Nothing is lost.")?;
        Ok(())
    }

    fn with_grace(
        grace: Duration,
        time_limit: Option<f64>,
        advice: &'static str,
    ) -> Result<Interrupt> {
        let signal = Arc::new(AtomicUsize::new(0));
        let failed = |error| Error::new(format!("cannot listen for signals: {error}"));
        let keyboard = Arc::new(Keyboard::listen().map_err(failed)?);
        for number in signals::stop_signals() {
            signal_hook::flag::register_usize(number, signal.clone(), number as usize)
                .map_err(failed)?;
        }
        let deadline = time_limit.map(|seconds| Instant::now() + Duration::from_secs_f64(seconds));
        let status = Arc::new(Mutex::new(Status::Done));
        let interrupt = Interrupt { stop: Stop::new(signal, deadline), advice, status, keyboard };
        let watchdog = interrupt.clone();
        std::thread::spawn(move || watchdog.exit_after_a_stop(grace));
        Ok(interrupt)
    }

    /// Waits for a request to stop, and ends the process if it is still running after the `grace`.
    fn exit_after_a_stop(&self, grace: Duration) {
        while !self.stop.requested() {
            std::thread::sleep(Duration::from_millis(20));
        }
        std::thread::sleep(grace);
        let status = self.conclude(Status::Unfinished);
        scratch::remove_all_and(|| std::process::exit(status.code().into()));
    }

    /// Takes note of how one experiment ended, and gives the most serious ending so far.
    pub fn note(&self, ending: Status) -> Status {
        let mut status = self.status.lock().unwrap_or_else(PoisonError::into_inner);
        *status = ending.max(*status);
        *status
    }

    /// The status to exit with, after saying how to carry on if the work was cut short. After
    /// Ctrl-C at a terminal it does not return.
    pub fn conclude(&self, ending: Status) -> Status {
        let status = self.note(ending);
        match self.stop.signal() {
            Some(signal) => {
                say!("Interrupted. {}", self.advice);
                if self.keyboard.has_interrupted() {
                    // A shell leaves its loop only if its child dies of the signal; it then shows
                    // the status 130 itself.
                    let die = || drop(signal_hook::low_level::emulate_default_handler(SIGINT));
                    scratch::remove_all_and(die);
                }
                Status::Signalled(signal as u8)
            }
            None if self.stop.requested() && status >= Status::Unfinished => {
                say!("The time limit is reached. {}", self.advice);
                status
            }
            None => status,
        }
    }
}
