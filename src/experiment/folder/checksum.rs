//! Telling whether a file still holds what knightlab wrote.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use knightlab_base::{Error, Result, files, text};
use sha2::{Digest, Sha256};

/// Stands in a manifest for the checksum of a page that has been [sealed](seal).
pub(crate) const SEALED: &str = "in its last line";

const BUFFER_BYTES: usize = 1 << 16;

/// The SHA-256 of some bytes, as `sha256sum` prints it.
pub(crate) fn of_bytes(bytes: impl AsRef<[u8]>) -> String {
    text::hex(&Sha256::digest(bytes))
}

/// Whether a file has this checksum, or had it before git turned its line ends into CRLF.
pub(crate) fn holds(path: &Path, checksum: &str) -> Result<bool> {
    if checksum == SEALED {
        return has_intact_seal(path);
    }
    Ok(files::sha256(path)? == checksum || with_lf_line_ends(path)? == checksum)
}

/// Ends an HTML page with its own checksum. This is for a page that differs from run to run, whose
/// checksum would make the manifest differ too.
pub(crate) fn seal(path: &Path) -> Result<()> {
    let page = fs::read_to_string(path).map_err(|error| Error::io("read", path, &error))?;
    files::replace(path, with_seal(&page.replace("\r\n", "\n")).as_bytes())
}

fn has_intact_seal(path: &Path) -> Result<bool> {
    let page = fs::read(path).map_err(|error| Error::io("read", path, &error))?;
    let page = String::from_utf8_lossy(&page).replace("\r\n", "\n");
    Ok(page.rfind("<!--").is_some_and(|seal_start| with_seal(&page[..seal_start]) == page))
}

fn with_seal(page: &str) -> String {
    format!("{page}<!-- sha256 {} -->\n", of_bytes(page))
}

/// Adds a line to a hash, with LF in place of a closing CRLF.
fn hash_line_with_lf(line: &[u8], hash: &mut Sha256) {
    if let Some(text) = line.strip_suffix(b"\r\n") {
        hash.update(text);
        hash.update(b"\n");
    } else {
        hash.update(line);
    }
}

/// The SHA-256 that a file would have with LF in place of each CRLF.
fn with_lf_line_ends(path: &Path) -> Result<String> {
    let read = || -> io::Result<String> {
        let mut file = BufReader::with_capacity(BUFFER_BYTES, File::open(path)?);
        let mut hash = Sha256::new();
        let mut line = Vec::new();
        while file.read_until(b'\n', &mut line)? > 0 {
            hash_line_with_lf(&line, &mut hash);
            line.clear();
        }
        Ok(text::hex(&hash.finalize()))
    };
    read().map_err(|error| Error::io("read", path, &error))
}
