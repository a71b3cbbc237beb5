//! Looking results up in journals. Only an index is held; payloads are read when asked for.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use knightlab_base::{Error, ErrorKind, Result};
use rustc_hash::FxHashSet;

use super::record::{self, RecordHeader, RecordKey};
use crate::work::unit;
use crate::{Journal, Label, Stored, Unit, journal_files, lock};

/// The journalled results of a folder.
pub struct Results {
    /// Names the kind of experiment and its revision, and is a part of every key.
    scope: String,
    paths: Vec<PathBuf>,
    /// The file that was read last. A thousand shards would be too many files to keep open.
    open: Mutex<Option<OpenFile>>,
    /// Every record, in the order of key and extent.
    index: Vec<RecordLocation>,
    damaged: Vec<PathBuf>,
}

/// One of the journal files, ready to be read.
struct OpenFile {
    /// Its place among the paths of the [`Results`].
    place: usize,
    file: File,
}

/// Where a record is, and what its header says.
#[derive(Clone, Debug)]
pub(crate) struct RecordLocation {
    key: RecordKey,
    extent: u64,
    pub micros: u64,
    /// The place of its file among the paths of the [`Results`].
    file: usize,
    bytes: Range<u64>,
}

impl RecordLocation {
    /// The time spent on its unit so far.
    pub fn seconds(&self) -> f64 {
        self.micros as f64 / 1e6
    }
}

/// How far a unit has got, and the record that says so.
#[derive(Clone, Copy)]
pub(crate) struct SavedProgress<'a> {
    pub steps: u64,
    pub location: &'a RecordLocation,
}

impl Results {
    /// No results. `scope` names the kind of experiment and its revision.
    pub fn empty(scope: &str) -> Results {
        Results {
            scope: scope.into(),
            paths: Vec::new(),
            open: Mutex::default(),
            index: Vec::new(),
            damaged: Vec::new(),
        }
    }

    /// Indexes every journal in `folder`, which may be absent.
    pub fn load(folder: &Path, scope: &str) -> Result<Results> {
        let mut results = Results::empty(scope);
        for (file, path) in journal_files(folder)?.into_iter().enumerate() {
            let failed = |error| Error::io("read", &path, &error);
            let source = File::open(&path).map_err(failed)?;
            let length = source.metadata().map_err(failed)?.len();
            let found = |RecordHeader { key, extent, micros }, bytes| {
                results.index.push(RecordLocation { key, extent, micros, file, bytes });
            };
            let is_damaged = match record::scan(source, length, found) {
                Ok(damage) => !damage.is_empty(),
                // Another shard may be cutting a torn end off its own file.
                Err(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => true,
                Err(error) => return Err(failed(error)),
            };
            if is_damaged {
                results.damaged.push(path.clone());
            }
            results.paths.push(path);
        }
        results
            .index
            .sort_unstable_by_key(|location| (location.key, location.extent, location.file));
        Ok(results)
    }

    /// A unit's result, if it is finished.
    pub fn get<T: Stored>(&self, unit: &Unit<'_, T>) -> Result<Option<T>> {
        let Some(bytes) = self.encoded(&unit.label)? else { return Ok(None) };
        Ok(Some(unit::decode(&bytes)?))
    }

    /// The time that a finished unit took.
    pub fn seconds<T>(&self, unit: &Unit<'_, T>) -> Option<f64> {
        self.time_taken(&unit.label)
    }

    /// The seconds that the unit with this label took, if it is finished.
    pub fn time_taken(&self, label: &Label) -> Option<f64> {
        self.finished(label).map(RecordLocation::seconds)
    }

    /// A finished unit's result as the journal holds it.
    pub fn encoded(&self, label: &Label) -> Result<Option<Vec<u8>>> {
        self.finished(label).map(|location| self.read(location)).transpose()
    }

    /// Whether the unit with this label is finished.
    pub fn has(&self, label: &Label) -> bool {
        self.finished(label).is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.index.is_empty()
    }

    pub(crate) fn record_count(&self) -> usize {
        self.index.len()
    }

    /// The places in the index of all the results and checkpoints of a unit, at any extent.
    pub(crate) fn records(&self, label: &Label) -> impl Iterator<Item = usize> {
        [self.key(label), self.checkpoint_key(label)].into_iter().flat_map(move |key| {
            let first = self.index.partition_point(|location| location.key < key);
            (first..self.index.len()).take_while(move |&place| self.index[place].key == key)
        })
    }

    /// The files with a torn or corrupt record, which counts as not done.
    pub fn damaged(&self) -> &[PathBuf] {
        &self.damaged
    }

    /// Appends to `journal` each record of the `others` that these results lack, once.
    pub fn gather(&self, others: &[Results], journal: &Journal) -> Result<()> {
        let identity = |location: &RecordLocation| (location.key, location.extent);
        let mut known: FxHashSet<_> = self.index.iter().map(identity).collect();
        for other in others {
            let mut new: Vec<_> =
                other.index.iter().filter(|&location| known.insert(identity(location))).collect();
            new.sort_by_key(|location| (location.file, location.bytes.start));
            for location in new {
                let RecordLocation { key, extent, micros, .. } = *location;
                journal.append(RecordHeader { key, extent, micros }, &other.read(location)?)?;
            }
            // Closes the file, since there may be very many others.
            *lock(&other.open) = None;
        }
        journal.sync()
    }

    /// The header for a unit's result after some of its steps.
    ///
    /// After a whole number of extents, that is also the result of a shorter unit with the same
    /// key, and is stored as such. Otherwise it is only a checkpoint, which has a key of its own
    /// and counts steps.
    pub(crate) fn header(&self, label: &Label, steps: u64, micros: u64) -> RecordHeader {
        let steps_per_extent = label.steps_per_extent();
        if steps.is_multiple_of(steps_per_extent) {
            RecordHeader { key: self.key(label), extent: steps / steps_per_extent, micros }
        } else {
            RecordHeader { key: self.checkpoint_key(label), extent: steps, micros }
        }
    }

    fn key(&self, label: &Label) -> RecordKey {
        RecordKey::new(&self.scope, &label.key)
    }

    fn checkpoint_key(&self, label: &Label) -> RecordKey {
        RecordKey::new(&self.scope, &format!("{}\0steps", label.key))
    }

    fn finished(&self, label: &Label) -> Option<&RecordLocation> {
        self.furthest(self.key(label), label.extent)
            .filter(|location| location.extent == label.extent)
    }

    /// The record that goes furthest without passing the unit's end.
    pub(crate) fn progress(&self, label: &Label) -> Option<SavedProgress<'_>> {
        if self.is_empty() {
            return None;
        }
        let steps_per_extent = label.steps_per_extent();
        let whole = self.furthest(self.key(label), label.extent);
        let whole = whole
            .map(|location| SavedProgress { steps: location.extent * steps_per_extent, location });
        if steps_per_extent == 1 || whole.is_some_and(|whole| whole.steps == label.steps) {
            return whole;
        }
        let checkpoint = self.furthest(self.checkpoint_key(label), label.steps);
        let checkpoint =
            checkpoint.map(|location| SavedProgress { steps: location.extent, location });
        whole.into_iter().chain(checkpoint).max_by_key(|progress| progress.steps)
    }

    /// The record under this key that has the greatest extent up to `extent`.
    fn furthest(&self, key: RecordKey, extent: u64) -> Option<&RecordLocation> {
        let end =
            self.index.partition_point(|location| (location.key, location.extent) <= (key, extent));
        self.index[..end].last().filter(|location| location.key == key)
    }

    /// The payload of a record.
    pub(crate) fn read(&self, location: &RecordLocation) -> Result<Vec<u8>> {
        let path = &self.paths[location.file];
        let failed = |error| Error::io("read", path, &error);
        let mut open = lock(&self.open);
        let OpenFile { file, .. } = match &mut *open {
            Some(open) if open.place == location.file => open,
            other => {
                let file = File::open(path).map_err(failed)?;
                other.insert(OpenFile { place: location.file, file })
            }
        };
        let mut bytes = vec![0; (location.bytes.end - location.bytes.start) as usize];
        file.seek(SeekFrom::Start(location.bytes.start)).map_err(failed)?;
        file.read_exact(&mut bytes).map_err(failed)?;
        let Some(payload) = record::payload(&bytes) else {
            let cause = format!("{} changed while it was being read", path.display());
            return Err(Error::of_kind(ErrorKind::Busy, cause).fix("run the same command again"));
        };
        Ok(payload.to_vec())
    }
}
