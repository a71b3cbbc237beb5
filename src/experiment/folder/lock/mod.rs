//! Locks that the system releases when their process dies. Where it cannot lock a file, as on some
//! clusters' file systems, [`claims`] stand in for them.

mod claims;

use std::fs::{File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::time::{Duration, Instant};

use claims::{LockAccess, LockClaim, OwnClaim};
use knightlab_base::{Error, ErrorKind, Result, files};

/// How often a lock is tried again before it counts as taken. [`Lock::is_held`] takes it for an
/// instant, and a killed process takes a moment to let go.
const RETRIES: u32 = 10;
const RETRY_PAUSE: Duration = Duration::from_millis(30);

/// A process that waits for a lock looks again after a share of the time that it has waited, within
/// these bounds.
pub(crate) const SHORTEST_PAUSE: Duration = Duration::from_millis(5);
pub(crate) const LONGEST_PAUSE: Duration = Duration::from_secs(1);

/// How long to wait for a process on another machine that may have died.
pub(crate) const LONGEST_WAIT_FOR_REMOTE: Duration = Duration::from_secs(60);

/// Asks the system for a lock. Tests replace it, to imitate a file system without locks.
type SystemLock = fn(&File, LockAccess) -> Result<(), TryLockError>;

fn system_lock(file: &File, access: LockAccess) -> Result<(), TryLockError> {
    match access {
        LockAccess::Exclusive => file.try_lock(),
        LockAccess::Shared => file.try_lock_shared(),
    }
}

/// A lock on a file, held until it is dropped.
pub(crate) struct Lock {
    _file: File,
    _claim: Option<OwnClaim>,
}

impl Lock {
    /// A lock that no one else may hold; `None` if someone does.
    pub fn exclusive(path: &Path) -> Result<Option<Lock>> {
        Lock::take(path, LockAccess::Exclusive)
    }

    /// A lock that others may share; `None` if someone holds it alone.
    pub fn shared(path: &Path) -> Result<Option<Lock>> {
        Lock::take(path, LockAccess::Shared)
    }

    /// Tries just once for an exclusive lock, for a caller that will try again.
    pub fn exclusive_now(path: &Path) -> Result<Option<Lock>> {
        Lock::try_once(path, LockAccess::Exclusive, system_lock)
    }

    /// Waits for an exclusive lock.
    pub fn wait_for(path: &Path) -> Result<Lock> {
        let began = Instant::now();
        loop {
            if let Some(lock) = Lock::exclusive_now(path)? {
                return Ok(lock);
            }
            if began.elapsed() > LONGEST_WAIT_FOR_REMOTE
                && let Some(error) = Lock::remote_holder_error(path)?
            {
                return Err(error);
            }
            pause((began.elapsed() / 4).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
        }
    }

    /// Whether a process holds the lock, and is not known to have died.
    pub fn is_held(path: &Path) -> bool {
        let file = File::options().read(true).write(true).open(path).or_else(|_| File::open(path));
        file.is_ok_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
            || claims::rivals(path, LockAccess::Exclusive, None)
                .is_ok_and(|rivals| !rivals.is_empty())
    }

    /// What to tell the user if the lock is claimed from another machine, by a process that may
    /// have died.
    pub fn remote_holder_error(path: &Path) -> Result<Option<Error>> {
        let rivals = claims::rivals(path, LockAccess::Exclusive, None)?;
        let Some(LockClaim { process, machine, .. }) =
            rivals.into_iter().find(LockClaim::is_of_another_machine)
        else {
            return Ok(None);
        };
        let journal = files::parent(path);
        let cause = format!(
            "another knightlab is running in {}, or was killed there: process {process} on \
             {machine}. This file system has no locks, so nothing here can tell which",
            files::parent(journal).display()
        );
        let fix = format!(
            "wait for it; or, if none is running there, delete the folder {}",
            claims::folder_in(journal).display()
        );
        Ok(Some(Error::of_kind(ErrorKind::Busy, cause).fix(fix)))
    }

    fn take(path: &Path, access: LockAccess) -> Result<Option<Lock>> {
        for _ in 0..RETRIES {
            if let Some(lock) = Lock::try_once(path, access, system_lock)? {
                return Ok(Some(lock));
            }
            pause(RETRY_PAUSE);
        }
        Lock::try_once(path, access, system_lock)
    }

    fn try_once(path: &Path, access: LockAccess, system: SystemLock) -> Result<Option<Lock>> {
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let file = file.map_err(|error| Error::io("write", path, &error))?;
        let claim = match system(&file, access) {
            Ok(()) => None,
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(_)) => Some(OwnClaim::make(path, access)?),
        };
        let is_free = claims::rivals(path, access, claim.as_ref())?.is_empty();
        Ok(is_free.then_some(Lock { _file: file, _claim: claim }))
    }
}

/// Sleeps for a random time of about this length, so that two processes that have both stepped back
/// do not return together.
fn pause(about: Duration) {
    // A new `RandomState` has random keys, so its hash of any value is a random number.
    let share = (RandomState::new().hash_one(0) % 1000) as f64 / 1000.0;
    std::thread::sleep(about.mul_f64(0.5 + share));
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering};
    use std::{fs, io, thread};

    use super::*;

    fn without_locks(path: &Path, access: LockAccess) -> Option<Lock> {
        let refuse = |_: &File, _| Err(TryLockError::Error(io::ErrorKind::Unsupported.into()));
        Lock::try_once(path, access, refuse).unwrap()
    }

    #[test]
    fn without_the_systems_locks_only_shared_ones_are_held_together() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("lock");
        for first in [LockAccess::Exclusive, LockAccess::Shared] {
            for second in [LockAccess::Exclusive, LockAccess::Shared] {
                let held = without_locks(path, first).unwrap();
                let are_shared = first == LockAccess::Shared && second == LockAccess::Shared;
                assert_eq!(without_locks(path, second).is_some(), are_shared);
                assert!(without_locks(&folder.path().join("update.lock"), second).is_some());
                assert!(Lock::is_held(path) && Lock::exclusive_now(path).unwrap().is_none());
                drop(held);
                assert!(!Lock::is_held(path));
            }
        }
    }

    #[test]
    fn without_the_systems_locks_rivals_take_turns() {
        let folder = tempfile::tempdir().unwrap();
        let holders = AtomicU32::new(0);
        let take_turns = || {
            let mut turns = 0;
            while turns < 10 {
                if let Some(_lock) =
                    without_locks(&folder.path().join("lock"), LockAccess::Exclusive)
                {
                    assert_eq!(holders.fetch_add(1, Ordering::SeqCst), 0);
                    thread::sleep(Duration::from_millis(1));
                    holders.fetch_sub(1, Ordering::SeqCst);
                    turns += 1;
                }
                pause(Duration::from_millis(3));
            }
        };
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(take_turns);
            }
        });
    }

    #[test]
    fn the_claim_of_a_dead_process_is_ignored_but_one_from_another_machine_is_named() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("lock");
        let claim_from = |machine: &str| {
            // No living process has so large an id.
            let name = format!("lock+exclusive+{}+0+{machine}", i32::MAX);
            fs::create_dir_all(claims::folder_in(folder.path()).join(name)).unwrap();
        };
        claim_from(&sysinfo::System::host_name().unwrap());
        assert!(without_locks(path, LockAccess::Exclusive).is_some());
        claim_from("node+7");
        assert!(without_locks(path, LockAccess::Exclusive).is_none());
        let message = Lock::remote_holder_error(path).unwrap().unwrap().to_string();
        assert!(message.contains("on node+7") && message.contains("lock-claims"), "{message}");
    }
}
