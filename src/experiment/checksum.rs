//! Telling whether a file still holds what knightlab wrote.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use knightlab_base::{Error, Result, files, text};
use sha2::{Digest, Sha256};

/// Stands in a manifest for the checksum of a page that has been [sealed](seal).
pub(super) const SEALED: &str = "in its last line";

/// The SHA-256 of some bytes, as `sha256sum` prints it.
pub(super) fn of_bytes(bytes: impl AsRef<[u8]>) -> String {
    text::hex(&Sha256::digest(bytes))
}

/// Like [`of_bytes`], for a file of any size.
pub(super) fn of_file(path: &Path) -> Result<String> {
    hash(path, |line, hash| hash.update(line))
}

/// Whether a file has this checksum, or had it before git turned its line ends into CRLF.
pub(super) fn holds(path: &Path, checksum: &str) -> Result<bool> {
    if checksum == SEALED {
        let page = fs::read(path).map_err(|error| Error::io("read", path, &error))?;
        let page = String::from_utf8_lossy(&page).replace("\r\n", "\n");
        return Ok(page.rfind("<!--").is_some_and(|end| sealed(&page[..end]) == page));
    }
    let with_lf = |line: &[u8], hash: &mut Sha256| match line.strip_suffix(b"\r\n") {
        Some(text) => [text, b"\n"].iter().for_each(|part| hash.update(part)),
        None => hash.update(line),
    };
    Ok(of_file(path)? == checksum || hash(path, with_lf)? == checksum)
}

/// Ends an HTML page with its own checksum. This is for a page that differs from run to run, whose
/// checksum would make the manifest differ too.
pub(super) fn seal(path: &Path) -> Result<()> {
    let page = fs::read_to_string(path).map_err(|error| Error::io("read", path, &error))?;
    files::replace(path, sealed(&page.replace("\r\n", "\n")).as_bytes())
}

fn sealed(page: &str) -> String {
    format!("{page}<!-- sha256 {} -->\n", of_bytes(page))
}

fn hash(path: &Path, add_line: impl Fn(&[u8], &mut Sha256)) -> Result<String> {
    let read = || -> io::Result<String> {
        let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
        let mut hash = Sha256::new();
        let mut line = Vec::new();
        while file.read_until(b'\n', &mut line)? > 0 {
            add_line(&line, &mut hash);
            line.clear();
        }
        Ok(text::hex(&hash.finalize()))
    };
    read().map_err(|error| Error::io("read", path, &error))
}
