//! Giving a file's text the same line ends, whichever system saved it.

use std::io::{self, Read};

/// The file's text, decoded as it is read, with LF at the end of every line, so that the CSV parser
/// counts lines rightly.
pub(super) fn plain_text(file: impl Read) -> impl Read {
    LineFeeds { text: crate::files::decoded(file), previous: b'\n' }
}

/// Turns CR and CRLF into LF, and ends the last line if the text does not.
struct LineFeeds<R> {
    text: R,
    /// The last byte that was read from the text, before any change.
    previous: u8,
}

impl<R> LineFeeds<R> {
    /// Converts the line ends of some bytes in place, and gives the number of bytes that are left.
    fn convert(&mut self, bytes: &mut [u8]) -> usize {
        if self.previous != b'\r' && !bytes.contains(&b'\r') {
            self.previous = bytes[bytes.len() - 1];
            return bytes.len();
        }
        let mut kept = 0;
        for index in 0..bytes.len() {
            let byte = bytes[index];
            bytes[kept] = if byte == b'\r' { b'\n' } else { byte };
            let ends_crlf = self.previous == b'\r' && byte == b'\n';
            if !ends_crlf {
                kept += 1;
            }
            self.previous = byte;
        }
        kept
    }
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.text.read(buffer)?;
            if length == 0 {
                let is_line_ended = matches!(self.previous, b'\n' | b'\r');
                self.previous = b'\n';
                return if is_line_ended { Ok(0) } else { b"\n".as_slice().read(buffer) };
            }
            // To give no bytes would mean the end, so a lone LF of a CRLF needs another read.
            let kept = self.convert(&mut buffer[..length]);
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}
