//! Temporary folders that are removed even when a signal ends the process, although no destructor
//! runs then.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{Error, Result};

/// The scratch folders that exist. The lock is held while one is made, so that [`remove_all_and`]
/// cannot miss it.
static EXISTING_FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn existing_folders() -> MutexGuard<'static, Vec<PathBuf>> {
    EXISTING_FOLDERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A folder that is removed when this is dropped.
pub struct Scratch {
    path: PathBuf,
}

impl Scratch {
    /// A new folder among the system's temporary files.
    pub fn new() -> Result<Scratch> {
        let mut folders = existing_folders();
        let folder = tempfile::tempdir().map_err(|error| {
            Error::io("write in", &std::env::temp_dir(), &error)
                .fix("set TMPDIR to a writable folder")
        })?;
        let path = folder.keep();
        folders.push(path.clone());
        Ok(Scratch { path })
    }

    /// A new folder at `path`.
    pub fn at(path: PathBuf) -> Result<Scratch> {
        let mut folders = existing_folders();
        fs::create_dir(&path).map_err(|error| Error::io("write", &path, &error))?;
        folders.push(path.clone());
        Ok(Scratch { path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Gives the folder to the caller, so that it is not removed.
    pub fn keep(self) -> PathBuf {
        existing_folders().retain(|path| *path != self.path);
        self.path.clone()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        for path in existing_folders().extract_if(.., |path| *path == self.path) {
            remove(&path);
        }
    }
}

/// Removes every scratch folder, and then calls `exit`. A thread that fails for lack of its folder
/// blocks when it drops its [`Scratch`], until `exit` returns, and so cannot report the loss as a
/// fault.
pub fn remove_all_and(exit: impl FnOnce()) {
    let mut folders = existing_folders();
    for path in folders.drain(..) {
        remove(&path);
    }
    exit();
}

fn remove(folder: &Path) {
    // Another thread may still be adding files, which makes an attempt fail.
    const ATTEMPTS: u32 = 10;
    for _ in 0..ATTEMPTS {
        if fs::remove_dir_all(folder).is_ok() {
            return;
        }
    }
}
