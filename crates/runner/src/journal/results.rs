//! Looking results up in journals. Only an index is held; payloads are read when asked for.
//!
//! A result is stored under its unit's *key* and *extent*. The key holds all that determines the
//! result, and the [extent](Label::extent) says how far the unit goes, such as its number of
//! trials. A unit is made in [steps](Label::steps), and a *checkpoint* is its result after only
//! some of them.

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
    /// The index of the file among the paths of the [`Results`].
    file_index: usize,
    file: File,
}

/// Where a record is, and what its header says.
#[derive(Clone, Debug)]
pub(crate) struct RecordLocation {
    key: RecordKey,
    /// The unit's extent, or the number of steps made if the record is a checkpoint.
    extent: u64,
    /// The microseconds that had been spent on the unit when the record was written.
    pub micros: u64,
    /// The index of the record's file among the paths of the [`Results`].
    file_index: usize,
    /// Where the record lies in its file.
    bytes: Range<u64>,
}

impl RecordLocation {
    /// The time that had been spent on the unit when the record was written.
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
        for (file_index, path) in journal_files(folder)?.into_iter().enumerate() {
            let failed = |error| Error::io("read", &path, &error);
            let source = File::open(&path).map_err(failed)?;
            let length = source.metadata().map_err(failed)?.len();
            let add_to_index = |RecordHeader { key, extent, micros }, bytes| {
                results.index.push(RecordLocation { key, extent, micros, file_index, bytes });
            };
            let is_damaged = match record::scan(source, length, add_to_index) {
                Ok(damage) => !damage.is_empty(),
                // The file shrank while it was read. Another shard may be removing a half-written
                // record from the end of its own journal.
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
            .sort_unstable_by_key(|location| (location.key, location.extent, location.file_index));
        Ok(results)
    }

    /// A unit's result, if it is finished.
    pub fn get<T: Stored>(&self, unit: &Unit<'_, T>) -> Result<Option<T>> {
        let Some(bytes) = self.result_bytes(&unit.label)? else { return Ok(None) };
        Ok(Some(unit::decode(&bytes)?))
    }

    /// The seconds that the unit with this label took, if it is finished.
    pub fn time_taken(&self, label: &Label) -> Option<f64> {
        self.final_record(label).map(RecordLocation::seconds)
    }

    /// The bytes that the journal holds as a unit's result, or `None` if it is not finished.
    pub fn result_bytes(&self, label: &Label) -> Result<Option<Vec<u8>>> {
        self.final_record(label).map(|location| self.read(location)).transpose()
    }

    /// Whether the unit with this label is finished.
    pub fn has(&self, label: &Label) -> bool {
        self.final_record(label).is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.index.is_empty()
    }

    pub(crate) fn record_count(&self) -> usize {
        self.index.len()
    }

    /// The positions in the index of all the results and checkpoints of a unit, at any extent.
    pub(crate) fn record_indices(&self, label: &Label) -> impl Iterator<Item = usize> {
        [self.key(label), self.checkpoint_key(label)].into_iter().flat_map(move |key| {
            let first = self.index.partition_point(|location| location.key < key);
            (first..self.index.len()).take_while(move |&position| self.index[position].key == key)
        })
    }

    /// The files with a half-written or corrupt record. The unit of such a record counts as not
    /// done.
    pub fn damaged(&self) -> &[PathBuf] {
        &self.damaged
    }

    /// Merges other results into this folder, by appending to `journal` each record of the `others`
    /// that these results lack. A record that several of them have is appended once.
    pub fn copy_missing_from(&self, others: &[Results], journal: &Journal) -> Result<()> {
        let identity = |location: &RecordLocation| (location.key, location.extent);
        let mut known_records: FxHashSet<_> = self.index.iter().map(identity).collect();
        for other in others {
            let mut missing_records: Vec<_> = other
                .index
                .iter()
                .filter(|&location| known_records.insert(identity(location)))
                .collect();
            missing_records.sort_by_key(|location| (location.file_index, location.bytes.start));
            for location in missing_records {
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
    /// Suppose that a unit's extent is 10 trials, and each trial takes 64 steps. After 192 steps
    /// its result is also that of the unit with the same key and an extent of 3, and is stored as
    /// such. After 200 steps it is only a checkpoint, which has a key of its own and stores the
    /// number of steps as its extent.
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

    /// The record of the unit's complete result, if it is finished.
    fn final_record(&self, label: &Label) -> Option<&RecordLocation> {
        self.furthest(self.key(label), label.extent)
            .filter(|location| location.extent == label.extent)
    }

    /// The record that goes furthest without passing the unit's end.
    pub(crate) fn progress(&self, label: &Label) -> Option<SavedProgress<'_>> {
        if self.is_empty() {
            return None;
        }
        let steps_per_extent = label.steps_per_extent();
        let at_whole_extent = self.furthest(self.key(label), label.extent);
        let at_whole_extent = at_whole_extent
            .map(|location| SavedProgress { steps: location.extent * steps_per_extent, location });
        if steps_per_extent == 1
            || at_whole_extent.is_some_and(|at_whole_extent| at_whole_extent.steps == label.steps)
        {
            return at_whole_extent;
        }
        let checkpoint = self.furthest(self.checkpoint_key(label), label.steps);
        let checkpoint =
            checkpoint.map(|location| SavedProgress { steps: location.extent, location });
        at_whole_extent.into_iter().chain(checkpoint).max_by_key(|progress| progress.steps)
    }

    /// The record under this key that has the greatest extent up to `extent`.
    fn furthest(&self, key: RecordKey, extent: u64) -> Option<&RecordLocation> {
        let end =
            self.index.partition_point(|location| (location.key, location.extent) <= (key, extent));
        self.index[..end].last().filter(|location| location.key == key)
    }

    /// The payload of a record.
    pub(crate) fn read(&self, location: &RecordLocation) -> Result<Vec<u8>> {
        let path = &self.paths[location.file_index];
        let failed = |error| Error::io("read", path, &error);
        let mut open = lock(&self.open);
        let OpenFile { file, .. } = match &mut *open {
            Some(open) if open.file_index == location.file_index => open,
            other => {
                let file = File::open(path).map_err(failed)?;
                other.insert(OpenFile { file_index: location.file_index, file })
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
