//! Temporary folders that go even when a signal ends the process, which runs no destructor.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{Error, Result};

static LIVE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn live() -> MutexGuard<'static, Vec<PathBuf>> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A folder that is removed when this is dropped.
pub struct Scratch {
    path: PathBuf,
}

impl Scratch {
    /// A new folder among the system's temporary files.
    pub fn new() -> Result<Scratch> {
        let mut live = live();
        let folder = tempfile::tempdir().map_err(|error| {
            Error::io("write in", &std::env::temp_dir(), &error)
                .fix("set TMPDIR to a writable folder")
        })?;
        let path = folder.keep();
        live.push(path.clone());
        Ok(Scratch { path })
    }

    /// A new folder at `path`.
    pub fn at(path: PathBuf) -> Result<Scratch> {
        let mut live = live();
        fs::create_dir(&path).map_err(|error| Error::io("write", &path, &error))?;
        live.push(path.clone());
        Ok(Scratch { path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Leaves the folder to the caller.
    pub fn keep(self) -> PathBuf {
        live().retain(|path| *path != self.path);
        self.path.clone()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        for path in live().extract_if(.., |path| *path == self.path) {
            remove(&path);
        }
    }
}

/// Removes every scratch folder, and then calls `exit`. Until that returns, a thread that misses
/// its folder is held up, and so cannot report the loss as a fault.
pub fn remove_all_and(exit: impl FnOnce()) {
    let mut live = live();
    for path in live.drain(..) {
        remove(&path);
    }
    exit();
}

fn remove(folder: &Path) {
    // Another thread may still be adding files.
    for _ in 0..10 {
        if fs::remove_dir_all(folder).is_ok() {
            return;
        }
    }
}
