//! Looking results up in journals. Only an index is held; payloads are read when asked for.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use knightlab_base::{Error, Result};
use rustc_hash::FxHashSet;

use super::record::{self, Header, Key};
use super::{Journal, Label, Stored, Unit, journal_files, unit};

/// The journalled results of a folder.
pub struct Results {
    scope: String,
    paths: Vec<PathBuf>,
    /// A thousand shards would be too many files to keep open, so only the last one read is.
    open: Mutex<Option<(usize, File)>>,
    /// In the order of key and extent.
    index: Vec<Location>,
    damaged: Vec<PathBuf>,
}

/// Where a record is.
#[derive(Clone, Debug)]
pub(super) struct Location {
    key: Key,
    extent: u64,
    pub micros: u64,
    file: usize,
    bytes: Range<u64>,
}

impl Location {
    /// The time spent on its unit so far.
    pub fn seconds(&self) -> f64 {
        self.micros as f64 / 1e6
    }
}

/// How far a unit has got, and the record that says so.
#[derive(Clone, Copy)]
pub(super) struct Reached<'a> {
    pub steps: u64,
    pub location: &'a Location,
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
            let found = |Header { key, extent, micros }, bytes| {
                results.index.push(Location { key, extent, micros, file, bytes });
            };
            match record::scan(source, length, found) {
                Ok(damage) if damage.is_empty() => {}
                // Another shard may be cutting a torn end off its own file.
                Err(error) if error.kind() != std::io::ErrorKind::UnexpectedEof => {
                    return Err(failed(error));
                }
                _ => results.damaged.push(path.clone()),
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
        self.encoded(&unit.label)?.map(|bytes| unit::decode(&bytes)).transpose()
    }

    /// The time that a finished unit took.
    pub fn seconds<T>(&self, unit: &Unit<'_, T>) -> Option<f64> {
        self.time_taken(&unit.label)
    }

    /// Like [`Results::seconds`], for a unit of any type.
    pub fn time_taken(&self, label: &Label) -> Option<f64> {
        self.finished(label).map(Location::seconds)
    }

    /// A finished unit's result as the journal holds it.
    pub fn encoded(&self, label: &Label) -> Result<Option<Vec<u8>>> {
        self.finished(label).map(|location| self.read(location)).transpose()
    }

    pub fn has(&self, label: &Label) -> bool {
        self.finished(label).is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.index.is_empty()
    }

    pub(super) fn record_count(&self) -> usize {
        self.index.len()
    }

    /// The places among all records of those under a unit's keys, at any extent.
    pub(super) fn records(&self, label: &Label) -> impl Iterator<Item = usize> {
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
        let identity = |location: &Location| (location.key, location.extent);
        let mut known: FxHashSet<_> = self.index.iter().map(identity).collect();
        for other in others {
            let mut new: Vec<_> =
                other.index.iter().filter(|&location| known.insert(identity(location))).collect();
            new.sort_by_key(|location| (location.file, location.bytes.start));
            for location @ &Location { key, extent, micros, .. } in new {
                journal.append(Header { key, extent, micros }, &other.read(location)?)?;
            }
            other.open.lock().unwrap_or_else(PoisonError::into_inner).take();
        }
        journal.sync()
    }

    /// The header for a unit's result after some of its steps. Short of a whole extent it is no
    /// result of any unit, so it has a key of its own, and counts steps instead.
    pub(super) fn header(&self, label: &Label, steps: u64, micros: u64) -> Header {
        match label.steps_per_extent() {
            each if steps.is_multiple_of(each) => {
                Header { key: self.key(label), extent: steps / each, micros }
            }
            _ => Header { key: self.checkpoint_key(label), extent: steps, micros },
        }
    }

    fn key(&self, label: &Label) -> Key {
        Key::new(&self.scope, &label.key)
    }

    fn checkpoint_key(&self, label: &Label) -> Key {
        Key::new(&self.scope, &format!("{}\0steps", label.key))
    }

    fn finished(&self, label: &Label) -> Option<&Location> {
        self.furthest(self.key(label), label.extent)
            .filter(|location| location.extent == label.extent)
    }

    /// The record that goes furthest without passing the unit's end.
    pub(super) fn progress(&self, label: &Label) -> Option<Reached<'_>> {
        if self.is_empty() {
            return None;
        }
        let each = label.steps_per_extent();
        let whole = self.furthest(self.key(label), label.extent);
        let whole = whole.map(|location| Reached { steps: location.extent * each, location });
        if each == 1 || whole.is_some_and(|whole| whole.steps == label.steps) {
            return whole;
        }
        let part = self.furthest(self.checkpoint_key(label), label.steps);
        let part = part.map(|location| Reached { steps: location.extent, location });
        whole.into_iter().chain(part).max_by_key(|progress| progress.steps)
    }

    fn furthest(&self, key: Key, extent: u64) -> Option<&Location> {
        let end =
            self.index.partition_point(|location| (location.key, location.extent) <= (key, extent));
        self.index[..end].last().filter(|location| location.key == key)
    }

    pub(super) fn read(&self, location: &Location) -> Result<Vec<u8>> {
        let path = &self.paths[location.file];
        let failed = |error| Error::io("read", path, &error);
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        let file = match &mut *open {
            Some((file, handle)) if *file == location.file => handle,
            other => &mut other.insert((location.file, File::open(path).map_err(failed)?)).1,
        };
        let mut bytes = vec![0; (location.bytes.end - location.bytes.start) as usize];
        file.seek(SeekFrom::Start(location.bytes.start)).map_err(failed)?;
        file.read_exact(&mut bytes).map_err(failed)?;
        record::payload(&bytes).map(<[u8]>::to_vec).ok_or_else(|| {
            Error::new(format!("{} changed while it was being read", path.display()))
                .fix("run the same command again")
        })
    }
}
