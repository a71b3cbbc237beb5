//! Locks that the system releases when their process dies.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::Duration;

use crate::error::{Error, Result};

/// The retries of a lock: `is_held` takes it for an instant, and a killed process takes a moment
/// to let go.
const PATIENT: u32 = 10;

/// Held until it is dropped.
pub(super) struct Lock {
    _file: File,
}

impl Lock {
    /// A lock that no one else may hold; `None` if someone does.
    pub fn exclusive(path: &Path) -> Result<Option<Lock>> {
        Lock::take(path, File::try_lock, PATIENT)
    }

    /// Like [`Lock::exclusive`], for a caller that will try again.
    pub fn exclusive_now(path: &Path) -> Result<Option<Lock>> {
        Lock::take(path, File::try_lock, 0)
    }

    /// A lock that others may share; `None` if someone holds it alone.
    pub fn shared(path: &Path) -> Result<Option<Lock>> {
        Lock::take(path, File::try_lock_shared, PATIENT)
    }

    /// Like [`Lock::exclusive`], but waits its turn.
    pub fn wait_for(path: &Path) -> Result<Lock> {
        let file = open(path)?;
        // On a file system without locks it goes ahead, as the others do.
        let _ = file.lock();
        Ok(Lock { _file: file })
    }

    /// Whether a live process holds the lock.
    pub fn is_held(path: &Path) -> bool {
        let file = File::options().read(true).write(true).open(path).or_else(|_| File::open(path));
        file.is_ok_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
    }

    fn take(
        path: &Path,
        attempt: fn(&File) -> Result<(), TryLockError>,
        retries: u32,
    ) -> Result<Option<Lock>> {
        let file = open(path)?;
        for retries_left in (0..=retries).rev() {
            match attempt(&file) {
                Err(TryLockError::WouldBlock) if retries_left == 0 => {}
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(30)),
                // Some cluster file systems have no locks; refusing would make them unusable.
                Ok(()) | Err(TryLockError::Error(_)) => return Ok(Some(Lock { _file: file })),
            }
        }
        Ok(None)
    }
}

fn open(path: &Path) -> Result<File> {
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
    file.map_err(|error| Error::io("write", path, &error))
}
