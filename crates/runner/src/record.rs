//! The bytes of a journal: a run of records, each of which can be checked and found on its own.
//!
//! A record is `KLJ1`, the payload's length, a 16-byte key, the extent, the microseconds spent, the
//! payload, and a CRC-32 of all that. Numbers are little-endian, of 8 bytes but for the CRC's 4.

use std::io::{self, BufRead, BufReader, Read, Seek};
use std::ops::Range;

use sha2::{Digest, Sha256};

const MAGIC: [u8; 4] = *b"KLJ1";
const HEADER: usize = 44;
const TRAILER: usize = 4;

/// A digest of all that determines a unit's result, apart from its extent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key(pub [u8; 16]);

impl Key {
    /// `scope` names the kind of experiment and its revision.
    pub fn new(scope: &str, unit: &str) -> Key {
        let digest = Sha256::new().chain_update(scope).chain_update([0]).chain_update(unit);
        Key(*digest.finalize().first_chunk().expect("a digest has 32 bytes"))
    }
}

/// What a record says about its payload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Header {
    pub key: Key,
    pub extent: u64,
    /// The time spent on the unit up to this extent.
    pub micros: u64,
}

pub(super) fn encode(header: Header, payload: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(HEADER + payload.len() + TRAILER);
    bytes.extend(MAGIC);
    bytes.extend((payload.len() as u64).to_le_bytes());
    bytes.extend(header.key.0);
    bytes.extend(header.extent.to_le_bytes());
    bytes.extend(header.micros.to_le_bytes());
    bytes.extend(payload);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The payload of one record's bytes, if its checksum holds.
pub(super) fn payload(record: &[u8]) -> Option<&[u8]> {
    let (body, checksum) = record.split_last_chunk::<TRAILER>()?;
    body.get(HEADER..).filter(|_| crc32fast::hash(body).to_le_bytes() == *checksum)
}

/// Calls `found` for each whole record in the first `length` bytes, and gives the stretches that
/// belong to none.
pub(super) fn scan(
    source: impl Read + Seek,
    length: u64,
    mut found: impl FnMut(Header, Range<u64>),
) -> io::Result<Vec<Range<u64>>> {
    let mut source = BufReader::with_capacity(1 << 16, source);
    let mut damage: Vec<Range<u64>> = Vec::new();
    let mut at = 0;
    while at < length {
        let (header, read) = read_one(&mut source, length - at)?;
        if let Some(header) = header {
            found(header, at..at + read);
            at += read;
            continue;
        }
        // The length may be what is damaged, so the next record could begin at any byte.
        source.seek_relative(1 - read as i64)?;
        match damage.last_mut() {
            Some(stretch) if stretch.end == at => stretch.end += 1,
            _ => damage.push(at..at + 1),
        }
        at += 1;
    }
    Ok(damage)
}

/// The header of the whole record that begins here, if one does, and the number of bytes read.
fn read_one(source: &mut impl BufRead, left: u64) -> io::Result<(Option<Header>, u64)> {
    let Some(room) = left.checked_sub((HEADER + TRAILER) as u64) else { return Ok((None, 0)) };
    let mut head = [0; HEADER];
    source.read_exact(&mut head)?;
    let number = |at: usize| u64::from_le_bytes(std::array::from_fn(|index| head[at + index]));
    let length = number(4);
    if head[..4] != MAGIC || length > room {
        return Ok((None, HEADER as u64));
    }
    let mut checksum = crc32fast::Hasher::new();
    checksum.update(&head);
    let mut unread = length;
    while unread > 0 {
        let buffered = source.fill_buf()?;
        let part = &buffered[..unread.min(buffered.len() as u64) as usize];
        if part.is_empty() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        checksum.update(part);
        let taken = part.len();
        source.consume(taken);
        unread -= taken as u64;
    }
    let mut stored = [0; TRAILER];
    source.read_exact(&mut stored)?;
    let key = Key(std::array::from_fn(|index| head[12 + index]));
    let header = Header { key, extent: number(28), micros: number(36) };
    let whole = checksum.finalize().to_le_bytes() == stored;
    Ok((whole.then_some(header), length + (HEADER + TRAILER) as u64))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn three_records() -> Vec<Vec<u8>> {
        let header = |extent| Header { key: Key::new("kind 1", "unit"), extent, micros: 7 };
        (0..3).map(|extent| encode(header(extent), b"KLJ1 is in the payload too")).collect()
    }

    fn extents(bytes: &[u8]) -> (Vec<u64>, usize) {
        let mut extents = Vec::new();
        let found = |header: Header, _| extents.push(header.extent);
        let damage = scan(io::Cursor::new(bytes), bytes.len() as u64, found).unwrap();
        (extents, damage.len())
    }

    #[test]
    fn a_changed_byte_anywhere_costs_exactly_its_record() {
        let records = three_records();
        for at in 0..3 * records[0].len() {
            let mut bytes = records.concat();
            bytes[at] ^= 0x10;
            let hit = (at / records[0].len()) as u64;
            assert_eq!(extents(&bytes), ((0..3).filter(|&extent| extent != hit).collect(), 1));
        }
    }

    #[test]
    fn a_journal_cut_anywhere_keeps_the_records_before_the_cut() {
        let records = three_records();
        let bytes = records.concat();
        let size = records[0].len();
        for cut in 0..=bytes.len() {
            let expected = ((0..(cut / size) as u64).collect(), usize::from(cut % size != 0));
            assert_eq!(extents(&bytes[..cut]), expected);
        }
    }
}
