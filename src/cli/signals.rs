//! What differs between systems in the handling of signals.

use std::ffi::c_int;
use std::io;

use signal_hook::consts::{SIGINT, SIGTERM};

/// The signals after which a run saves its work and ends.
pub(super) fn stop_signals() -> impl Iterator<Item = c_int> {
    [SIGINT, SIGTERM].into_iter().chain(warning_signals()).chain(hangup_signal())
}

/// What batch systems send shortly before a limit ends a job, and the system at a soft limit on
/// processor time. Each would otherwise kill at once.
#[cfg(unix)]
fn warning_signals() -> impl Iterator<Item = c_int> {
    use signal_hook::consts::{SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU};
    let signals = [SIGUSR1, SIGUSR2, SIGXCPU, SIGALRM].into_iter();
    // A job's script may ignore one in order to go on, and listening for it would undo that.
    signals.filter(|&signal| is_ignored(signal) != Some(true))
}

#[cfg(not(unix))]
fn warning_signals() -> impl Iterator<Item = c_int> {
    std::iter::empty()
}

/// SIGHUP, or `None` if it may be ignored, as it is under `nohup`.
#[cfg(unix)]
fn hangup_signal() -> Option<c_int> {
    use signal_hook::consts::SIGHUP;
    (is_ignored(SIGHUP) == Some(false)).then_some(SIGHUP)
}

#[cfg(not(unix))]
fn hangup_signal() -> Option<c_int> {
    None
}

/// Whether a signal is ignored, or `None` if that is not known. Only Linux tells safe code which
/// signals are ignored.
#[cfg(unix)]
fn is_ignored(signal: c_int) -> Option<bool> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    let ignored = u128::from_str_radix(ignored.trim(), 16).ok()?;
    // The mask has a bit for each signal, with signal 1 in its lowest.
    Some(ignored & (1 << (signal - 1)) != 0)
}

/// Tells Ctrl-C at a terminal from a SIGINT that a program has sent.
pub(super) struct Keyboard {
    #[cfg(target_os = "linux")]
    interrupts: std::sync::Mutex<
        signal_hook::iterator::SignalsInfo<signal_hook::iterator::exfiltrator::WithRawSiginfo>,
    >,
}

impl Keyboard {
    pub fn listen() -> io::Result<Keyboard> {
        Ok(Keyboard {
            #[cfg(target_os = "linux")]
            interrupts: signal_hook::iterator::SignalsInfo::new([SIGINT])?.into(),
        })
    }

    #[cfg(target_os = "linux")]
    pub fn has_interrupted(&self) -> bool {
        // Linux gives a signal from a process a code of 0 or less; a terminal's is the kernel's.
        let interrupts = self.interrupts.lock();
        interrupts.is_ok_and(|mut interrupts| interrupts.pending().any(|info| info.si_code > 0))
    }

    #[cfg(not(target_os = "linux"))]
    pub fn has_interrupted(&self) -> bool {
        false
    }
}

/// Makes a file-size limit fail the write, as a full disk does, instead of killing the process.
pub(super) fn survive_file_size_limit() {
    // Should this fail, the limit is a kill like any other, and loses nothing.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
}
