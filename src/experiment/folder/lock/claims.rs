//! Claims, which stand in for locks on a file system that has none. A *claim* is an entry in a
//! folder beside the lock files.
//!
//! A process first makes an entry that names the lock and itself, and only then looks for the
//! entries of others. Of two that come at once, at least one therefore sees the other and steps
//! back. An entry outlives a process that is killed. It is ignored if its process is known to be
//! gone, which can be known only on the same machine.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use knightlab_base::scratch::Scratch;
use knightlab_base::{Result, files};
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

/// The folder of the entries, which is beside the lock files.
const FOLDER: &str = "lock-claims";

/// What separates the parts of an entry's name.
const SEPARATOR: &str = "+";

/// Whether others may hold a lock at the same time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LockAccess {
    Exclusive,
    Shared,
}

impl LockAccess {
    fn name(self) -> &'static str {
        match self {
            LockAccess::Exclusive => "exclusive",
            LockAccess::Shared => "shared",
        }
    }
}

/// This process's entry. It goes when it is dropped, or when a signal ends the process.
pub(super) struct OwnClaim {
    entry: Scratch,
}

impl OwnClaim {
    pub fn make(lock: &Path, access: LockAccess) -> Result<OwnClaim> {
        // The entries are numbered, because a program may use the library on several threads.
        static CLAIMS_MADE: AtomicU64 = AtomicU64::new(0);
        let folder = folder_in(files::parent(lock));
        files::create_folder(&folder)?;
        let parts = [
            lock.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            access.name().into(),
            std::process::id().to_string(),
            CLAIMS_MADE.fetch_add(1, Ordering::Relaxed).to_string(),
            this_machine(),
        ];
        let path = folder.join(parts.join(SEPARATOR));
        // A dead process with the same number may have left it.
        let _ = std::fs::remove_dir(&path);
        Ok(OwnClaim { entry: Scratch::at(path)? })
    }
}

/// The entry of any process.
pub(super) struct LockClaim {
    path: PathBuf,
    /// The name of the lock file.
    lock: String,
    is_shared: bool,
    pub process: u32,
    pub machine: String,
}

impl LockClaim {
    fn parse(path: PathBuf) -> Option<LockClaim> {
        let name = path.file_name()?.to_str()?.to_owned();
        // The machine's name comes last, because it may hold the separator.
        let parts: Vec<&str> = name.splitn(5, SEPARATOR).collect();
        let [lock, access, process, _serial, machine] = parts[..] else { return None };
        Some(LockClaim {
            path,
            lock: lock.into(),
            is_shared: access == LockAccess::Shared.name(),
            process: process.parse().ok()?,
            machine: machine.into(),
        })
    }

    /// Whether it was made on another machine, so that nothing can tell if its process is alive.
    pub fn is_of_another_machine(&self) -> bool {
        self.machine != this_machine()
    }

    /// Whether its process is known to have died.
    fn is_abandoned(&self) -> bool {
        if self.is_of_another_machine() {
            return false;
        }
        let process = Pid::from_u32(self.process);
        let mut system = System::new();
        let nothing = ProcessRefreshKind::nothing();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[process]), true, nothing);
        system.process(process).is_none_or(|process| process.status() == ProcessStatus::Zombie)
    }
}

/// The folder of the claims on the lock files that are in `folder`.
pub(super) fn folder_in(folder: &Path) -> PathBuf {
    folder.join(FOLDER)
}

/// The claims on any lock file in `folder`, dead or alive.
fn all_in(folder: &Path) -> Result<Vec<LockClaim>> {
    Ok(files::list(&folder_in(folder))?.into_iter().filter_map(LockClaim::parse).collect())
}

/// The claims, other than the caller's `own_claim`, that rule out this `access` to a `lock`.
pub(super) fn rivals(
    lock: &Path,
    access: LockAccess,
    own_claim: Option<&OwnClaim>,
) -> Result<Vec<LockClaim>> {
    let mut claims = all_in(files::parent(lock))?;
    claims.retain(|claim| {
        let is_on_this_lock = lock.ends_with(&claim.lock);
        let can_share = claim.is_shared && access == LockAccess::Shared;
        let is_own = own_claim.is_some_and(|own_claim| own_claim.entry.path() == claim.path);
        is_on_this_lock && !can_share && !is_own && !claim.is_abandoned()
    });
    Ok(claims)
}

fn this_machine() -> String {
    System::host_name().unwrap_or_default().replace(['/', '\\'], "-")
}
