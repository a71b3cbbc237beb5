//! Reading the files that users give, and replacing the program's own files atomically.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use crate::{Error, Result, text};

/// How the name of a file or folder that is still being written begins.
pub const UNFINISHED_PREFIX: &str = ".knightlab-";

const BUFFER_BYTES: usize = 1 << 16;

/// Whether this is the name of a file or folder that is still being written.
pub fn is_unfinished(name: &OsStr) -> bool {
    name.to_string_lossy().starts_with(UNFINISHED_PREFIX)
}

/// A path for messages. A file in an unfinished folder is named by the path that it will have.
pub fn shown(path: &Path) -> String {
    path.iter().filter(|name| !is_unfinished(name)).collect::<PathBuf>().display().to_string()
}

/// Reads UTF-8, or UTF-16 with a byte-order mark, and gives UTF-8 without a mark. Bytes in any
/// other encoding pass unchanged, and the caller should refuse them.
pub fn decoded(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

/// The error for bytes that are not UTF-8, and for the zero bytes of UTF-16 without a mark.
pub(crate) fn not_text(line: u64) -> Error {
    Error::new(format!("line {line} is not UTF-8 text")).fix("save it as UTF-8")
}

/// Reads a text file of at most `limit` bytes, counted after unpacking if it is packed with gzip.
/// Every line of the result ends in LF.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    read_text_from(open(path, limit)?, path, limit)
}

/// Reads a file of at most `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path, limit)?
        .take(limit)
        .read_to_end(&mut bytes)
        .map_err(|error| Error::io("read", path, &error))?;
    Ok(bytes)
}

/// The SHA-256 of a file of any size, as `sha256sum` prints it.
pub fn sha256(path: &Path) -> Result<String> {
    let failed = |error| Error::io("read", path, &error);
    let mut file = BufReader::with_capacity(BUFFER_BYTES, File::open(path).map_err(failed)?);
    let mut hash = Sha256::new();
    loop {
        let bytes = file.fill_buf().map_err(failed)?;
        if bytes.is_empty() {
            return Ok(text::hex(&hash.finalize()));
        }
        hash.update(bytes);
        let count = bytes.len();
        file.consume(count);
    }
}

/// Opens a file, and refuses one of more than `limit` bytes.
fn open(path: &Path, limit: u64) -> Result<File> {
    let failed = |error| Error::io("read", path, &error);
    let file = File::open(path).map_err(failed)?;
    if file.metadata().map_err(failed)?.len() > limit {
        return Err(too_long(path, limit));
    }
    Ok(file)
}

/// Reads text as [`read_text`] does, from a source such as a pipe, whose length cannot be known
/// beforehand. `name` is its name in messages.
pub fn read_text_from(source: impl Read, name: &Path, limit: u64) -> Result<String> {
    const GZIP_SIGNATURE: [u8; 2] = [0x1f, 0x8b];
    let failed = |error| Error::io("read", name, &error);
    let mut source = BufReader::new(source);
    if !source.fill_buf().map_err(failed)?.starts_with(&GZIP_SIGNATURE) {
        return read_unpacked(source, name, limit, failed);
    }
    read_unpacked(MultiGzDecoder::new(source), name, limit, |error| {
        Error::new(format!("cannot unpack {}: {error}", shown(name)))
            .fix("the file may be cut short or damaged; get it again")
    })
}

/// Decodes at most `limit` bytes of text. `failed` makes the error for a failure to read them.
fn read_unpacked(
    source: impl Read,
    name: &Path,
    limit: u64,
    failed: impl Fn(io::Error) -> Error,
) -> Result<String> {
    let mut source = source.take(limit + 1);
    let mut bytes = Vec::new();
    decoded(&mut source).read_to_end(&mut bytes).map_err(failed)?;
    if source.limit() == 0 {
        return Err(too_long(name, limit));
    }
    // The text ends early at the first byte that is not UTF-8, or that is zero.
    let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let text = valid.split('\0').next().unwrap_or(valid);
    if text.len() < bytes.len() {
        return Err(not_text(1 + text.matches('\n').count() as u64).at(name.display()));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn too_long(path: &Path, limit: u64) -> Error {
    Error::limit(format!("the file is larger than the limit of {} bytes", text::grouped(limit)))
        .fix("check that this is the right file")
        .at(path.display())
}

/// Whether `name` names something directly inside a folder, on every system.
pub fn is_plain_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..")
        && !name.contains(|c: char| matches!(c, '/' | '\\') || c.is_control())
        && Path::new(name).components().count() == 1
}

/// Creates a folder and any missing folders above it, so that they survive a power cut.
pub fn create_folder(path: &Path) -> Result<()> {
    let is_new = |folder: &&Path| !Path::new(".").join(folder).exists();
    let new_folders: Vec<&Path> = path.ancestors().take_while(is_new).collect();
    fs::create_dir_all(path).map_err(|error| Error::io("create", path, &error))?;
    for folder in new_folders {
        sync_folder(parent(folder))?;
    }
    Ok(())
}

/// Makes the names in a folder safe from a power cut, which syncing their files does not.
pub fn sync_folder(path: &Path) -> Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(path).and_then(|folder| folder.sync_all()) {
        // Windows cannot open a folder as a file, and some network file systems cannot sync one.
        Err(error) if !matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => {
            Err(Error::io("write", path, &error))
        }
        _ => Ok(()),
    }
}

/// The folder that holds `path`, which is `.` for a bare name.
pub fn parent(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if folder != Path::new("") => folder,
        _ => Path::new("."),
    }
}

/// Moves a file or folder. An error names the path that it was to have.
pub fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).map_err(|error| Error::io("write", to, &error))
}

/// The names in a folder, in order. An absent folder has none.
pub fn names(folder: &Path) -> Result<Vec<String>> {
    let name = |path: &PathBuf| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok(list(folder)?.iter().map(name).collect())
}

/// The paths in a folder, in the order of their names. An absent folder has none.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let failed = |error| Error::io("read", folder, &error);
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.map_err(failed)?,
    };
    let mut paths = Vec::new();
    for entry in entries {
        paths.push(entry.map_err(failed)?.path());
    }
    paths.sort();
    Ok(paths)
}

/// Removes a file, if it is there.
pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(Error::io("remove", path, &error))
        }
        _ => Ok(()),
    }
}

/// Replaces the file at `path` so that a reader sees the old bytes or the new, never a mixture.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    let mut file = Replacement::create(path)?;
    file.write_all(bytes).map_err(|error| Error::io("write", path, &error))?;
    file.commit()
}

/// A file that is written under a temporary name until [`Replacement::commit`]. If it is dropped
/// instead, the temporary file is removed and the old file stays.
pub struct Replacement {
    file: BufWriter<NamedTempFile>,
    path: PathBuf,
}

impl Replacement {
    /// Begins the file that is to take the place of `path`.
    pub fn create(path: &Path) -> Result<Replacement> {
        // `create_new` gives the permissions of an ordinary file, where tempfile's own are private.
        let file = tempfile::Builder::new()
            .prefix(UNFINISHED_PREFIX)
            .make_in(parent(path), |path| File::create_new(path))
            .map_err(|error| Error::io("write", path, &error))?;
        Ok(Replacement {
            file: BufWriter::with_capacity(BUFFER_BYTES, file),
            path: path.to_owned(),
        })
    }

    /// The path that the file will have.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Puts the file in its place, safe from a power cut.
    pub fn commit(self) -> Result<()> {
        let failed = |error: &io::Error| Error::io("write", &self.path, error);
        let file = self.file.into_inner().map_err(|error| failed(error.error()))?;
        file.as_file().sync_data().map_err(|error| failed(&error))?;
        file.persist(&self.path).map_err(|error| failed(&error.error))?;
        sync_folder(parent(&self.path))
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_limit_holds_for_the_unpacked_text_and_a_cut_archive_is_refused() {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(&[b'a'; 5000]).unwrap();
        let packed = encoder.finish().unwrap();
        let read = |bytes: &[u8], limit| read_text_from(bytes, Path::new("t.gz"), limit);
        assert_eq!(read(&packed, 5000), Ok("a".repeat(5000)));
        assert!(read(&packed, 4999).unwrap_err().cause().contains("larger than the limit"));
        assert!(read(&packed[..packed.len() - 4], 5000).unwrap_err().cause().contains("unpack"));
    }

    proptest! {
        #[test]
        fn marked_text_reads_the_same_and_any_other_encoding_is_refused(
            line in "[a-zé×中𝄞 ]{0,20}",
        ) {
            let read = |bytes: &[u8]| read_text_from(bytes, Path::new("t"), 99);
            let windows = format!("\u{feff}{line}\r\n");
            let little_endian: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big_endian: Vec<u8> = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
            // The byte-order mark takes three bytes in UTF-8, and two in UTF-16.
            for bytes in [windows.as_bytes(), &windows.as_bytes()[3..], &little_endian, &big_endian] {
                prop_assert_eq!(read(bytes), Ok(format!("{line}\n")));
            }
            for bytes in [&little_endian[2..], &big_endian[2..], b"caf\xe9\n"] {
                prop_assert!(read(bytes).unwrap_err().to_string().contains("save it as UTF-8"));
            }
        }
    }
}
