//! Who may write in a result folder: one run, or any number of different shards.
//!
//! A *shard* is one machine's share of an experiment's work.

use std::fs;
use std::path::{Path, PathBuf};

use knightlab_base::{Error, ErrorKind, Result, files};
use knightlab_runner::{Journal, Observer, Shard, journal_files};

use super::lock::Lock;
use super::manifest::{MANIFEST_FILE, Manifest};
use super::update::Update;
use super::{PARTIAL, ResultFolder};

/// The right to write in a folder, held until it is dropped.
pub(crate) struct WriteLock {
    _locks: Vec<Lock>,
}

impl ResultFolder {
    pub fn is_running(&self) -> bool {
        Lock::is_held(&self.lock_file())
    }

    pub fn is_shard_running(&self, shard: Shard) -> bool {
        Lock::is_held(&self.shard_lock_file(shard))
    }

    /// Whether a shard other than `this_shard` is running here.
    pub fn has_other_shards(&self, this_shard: Shard) -> Result<bool> {
        let journals = journal_files(&self.journal())?;
        let mut shards = journals.iter().filter_map(|path| Shard::of_file(path));
        Ok(shards.any(|shard| shard != this_shard && self.is_shard_running(shard)))
    }

    /// Fails as a run would on finding the folder busy or unwritable, and changes nothing.
    pub fn require_free(&self, shard: Option<Shard>) -> Result<()> {
        if self.journal().is_dir() {
            self.take_locks(shard)?;
        }
        let mut ancestors = self.path.ancestors().map(|path| Path::new(".").join(path));
        if let Some(nearest) = ancestors.find(|path| path.exists()) {
            tempfile::tempfile_in(nearest)
                .map_err(|error| Error::io("write", &self.path, &error))?;
        }
        Ok(())
    }

    /// Locks the whole folder, or one shard's part of it.
    pub fn lock(&self, shard: Option<Shard>) -> Result<WriteLock> {
        files::create_folder(&self.journal())?;
        let lock = self.take_locks(shard)?;
        if shard.is_none() {
            remove_half_written(&self.path)?;
            remove_half_written(&self.journal())?;
        }
        Ok(lock)
    }

    fn take_locks(&self, shard: Option<Shard>) -> Result<WriteLock> {
        let attempts = match shard {
            None => vec![Lock::exclusive(&self.lock_file())?],
            Some(shard) => vec![
                Lock::exclusive(&self.shard_lock_file(shard))?,
                Lock::shared(&self.lock_file())?,
            ],
        };
        if let Some(locks) = attempts.into_iter().collect() {
            return Ok(WriteLock { _locks: locks });
        }
        if let Some(error) = Lock::remote_holder_error(&self.lock_file())? {
            return Err(error);
        }
        let cause = format!("another knightlab is running in {}", self.path.display());
        Err(Error::of_kind(ErrorKind::Busy, cause)
            .fix("wait for it or stop it; a second run needs its own --out or --name"))
    }

    fn lock_file(&self) -> PathBuf {
        self.journal().join("lock")
    }

    fn shard_lock_file(&self, shard: Shard) -> PathBuf {
        Journal::path(&self.journal(), Some(shard)).with_extension("lock")
    }

    /// Begins a change to the tables and figures.
    pub fn update<'a>(&self, observer: &'a dyn Observer) -> Result<Update<'a>> {
        Update::begin(&self.path, &self.journal().join("update.lock"), observer)
    }

    /// Begins a change to the preview of an unfinished run.
    pub fn update_partial<'a>(&self, observer: &'a dyn Observer) -> Result<Update<'a>> {
        Update::begin(&self.path.join(PARTIAL), &self.journal().join("partial.lock"), observer)
    }

    /// Removes the preview of an unfinished run, except for what the user has put there.
    pub fn remove_partial(&self, observer: &dyn Observer) -> Result<()> {
        let partial = self.path.join(PARTIAL);
        if !partial.exists() {
            return Ok(());
        }
        self.update_partial(observer)?.commit(Manifest::default())?.into_result()?;
        files::remove(&partial.join(MANIFEST_FILE))?;
        remove_half_written(&partial)?;
        // This fails if the folder is not empty, and it should then stay.
        let _ = fs::remove_dir(partial);
        Ok(())
    }
}

/// Removes the files that a killed process was writing. A draft is left to the next update.
fn remove_half_written(folder: &Path) -> Result<()> {
    for path in files::list(folder)? {
        if path.file_name().is_some_and(files::is_unfinished) && path.is_file() {
            files::remove(&path)?;
        }
    }
    Ok(())
}
