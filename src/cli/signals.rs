//! What differs between systems in the handling of signals.

use std::ffi::c_int;
use std::io;

use signal_hook::consts::{SIGINT, SIGTERM};

/// The signals after which a run saves its work and ends.
pub(super) fn that_stop_a_run() -> impl Iterator<Item = c_int> {
    [SIGINT, SIGTERM].into_iter().chain(hangup())
}

/// SIGHUP, unless it is ignored, as under `nohup`: listening for it would undo that.
#[cfg(target_os = "linux")]
fn hangup() -> Option<c_int> {
    use signal_hook::consts::SIGHUP;
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    let ignored = u128::from_str_radix(ignored.trim(), 16).ok()?;
    (ignored & 1 << (SIGHUP - 1) == 0).then_some(SIGHUP)
}

/// Other systems tell safe code nothing of ignored signals, so there SIGHUP keeps its meaning.
#[cfg(not(target_os = "linux"))]
fn hangup() -> Option<c_int> {
    None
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
