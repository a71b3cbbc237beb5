//! Appending to a journal file, and mending one.
//!
//! A record is *torn* if only its beginning was written, as happens when the disk fills or the
//! power fails.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use knightlab_base::files::{self, Replacement};
use knightlab_base::{Error, Result};

use super::record::{self, RecordHeader};
use crate::{Shard, lock};

const EXTENSION: &str = "journal";

/// The journal files in a folder, in the order of their names.
pub fn journal_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = files::list(folder)?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
    Ok(paths)
}

/// One process's journal file. The caller holds a lock that keeps other writers away.
pub struct Journal {
    path: PathBuf,
    file: File,
    /// Where the last whole record ends.
    length: Mutex<u64>,
}

impl Journal {
    /// The file that a shard, or a whole run, writes in `folder`.
    pub fn path(folder: &Path, shard: Option<Shard>) -> PathBuf {
        folder.join(shard.map_or("main".into(), Shard::file_stem)).with_extension(EXTENSION)
    }

    /// Opens the file for appending, and creates it if it is absent.
    pub fn open(path: PathBuf) -> Result<Journal> {
        let io_error = |error| Error::io("write", &path, &error);
        let file = File::options().append(true).create(true).open(&path).map_err(io_error)?;
        files::sync_folder(files::parent(&path))?;
        let length = Mutex::new(file.metadata().map_err(io_error)?.len());
        Ok(Journal { path, file, length })
    }

    /// Appends a record. It is handed to the operating system at once, so killing the process
    /// cannot lose it.
    pub(crate) fn append(&self, header: RecordHeader, payload: &[u8]) -> Result<()> {
        let bytes = record::encode(header, payload);
        let mut length = lock(&self.length);
        if let Err(error) = (&self.file).write_all(&bytes) {
            // Should this fail too, the next run finds a torn record and cuts it off.
            let _ = self.file.set_len(*length);
            return Err(Error::io("write", &self.path, &error));
        }
        *length += bytes.len() as u64;
        Ok(())
    }

    /// Makes the records so far safe from a power cut.
    pub fn sync(&self) -> Result<()> {
        self.file.sync_data().map_err(|error| Error::io("write", &self.path, &error))
    }

    /// Removes whatever is not a whole record, and gives the number of damaged stretches.
    pub fn mend(path: &Path) -> Result<usize> {
        let io_error = |error| Error::io("mend", path, &error);
        let file = match File::options().read(true).write(true).open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(0),
            file => file.map_err(io_error)?,
        };
        let length = file.metadata().map_err(io_error)?.len();
        let damage = record::scan(&file, length, |_, _| {}).map_err(io_error)?;
        match &damage[..] {
            [] => {}
            // Cutting needs no free space, and a full disk is a common cause of a torn end.
            [torn] if torn.end == length => file.set_len(torn.start).map_err(io_error)?,
            _ => {
                let mut mended = Replacement::create(path)?;
                copy_undamaged(&file, length, &damage, &mut mended).map_err(io_error)?;
                // Windows cannot replace a file that is open.
                drop(file);
                mended.commit()?;
            }
        }
        Ok(damage.len())
    }
}

/// Copies the first `length` bytes of a file, apart from the stretches of `damage`.
fn copy_undamaged(
    mut file: &File,
    length: u64,
    damage: &[Range<u64>],
    copy: &mut impl Write,
) -> io::Result<()> {
    let mut copy_range = |range: Range<u64>| {
        file.seek(SeekFrom::Start(range.start))?;
        io::copy(&mut file.take(range.end - range.start), copy)
    };
    let mut start = 0;
    for stretch in damage {
        copy_range(start..stretch.start)?;
        start = stretch.end;
    }
    copy_range(start..length)?;
    Ok(())
}
