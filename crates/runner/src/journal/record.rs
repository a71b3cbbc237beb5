//! The bytes of a journal: a sequence of records, each of which can be found and checked on its
//! own.
//!
//! A record is `KLJ1`, the payload's length, a 16-byte key, the extent, the microseconds spent, the
//! payload, and a CRC-32 of all that. Numbers are little-endian. The CRC has 4 bytes, and the other
//! numbers have 8.
//!
//! The *payload* is a unit's encoded result, and the [*extent*](crate::Label::extent) says how far
//! the unit had gone, such as its number of trials.

use std::io::{self, BufRead, BufReader, Read, Seek};
use std::ops::Range;

use sha2::{Digest, Sha256};

const MAGIC: [u8; 4] = *b"KLJ1";
const HEADER_BYTES: usize = 44;
const CHECKSUM_BYTES: usize = 4;

// Where each field begins in a record.
const LENGTH_OFFSET: usize = 4;
const KEY_OFFSET: usize = 12;
const EXTENT_OFFSET: usize = 28;
const MICROS_OFFSET: usize = 36;

const READ_BUFFER_BYTES: usize = 1 << 16;

/// A digest of all that determines a unit's result, apart from its extent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct RecordKey {
    digest: [u8; 16],
}

impl RecordKey {
    /// The key for the text of a `unit`'s key. `scope` names the kind of experiment and its
    /// revision.
    pub fn new(scope: &str, unit: &str) -> RecordKey {
        let hasher = Sha256::new().chain_update(scope).chain_update([0]).chain_update(unit);
        RecordKey { digest: *hasher.finalize().first_chunk().expect("a digest has 32 bytes") }
    }
}

/// What a record says about its payload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RecordHeader {
    pub key: RecordKey,
    /// How far the unit had gone. Under a checkpoint's key, this counts steps.
    pub extent: u64,
    /// The time spent on the unit up to this extent.
    pub micros: u64,
}

/// The bytes of one record.
pub(crate) fn encode(header: RecordHeader, payload: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(HEADER_BYTES + payload.len() + CHECKSUM_BYTES);
    bytes.extend(MAGIC);
    bytes.extend((payload.len() as u64).to_le_bytes());
    bytes.extend(header.key.digest);
    bytes.extend(header.extent.to_le_bytes());
    bytes.extend(header.micros.to_le_bytes());
    bytes.extend(payload);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The payload of one record's bytes, if its checksum holds.
pub(crate) fn payload(record: &[u8]) -> Option<&[u8]> {
    let (body, checksum) = record.split_last_chunk::<CHECKSUM_BYTES>()?;
    if crc32fast::hash(body).to_le_bytes() != *checksum {
        return None;
    }
    body.get(HEADER_BYTES..)
}

/// Calls `on_record` with the header and the range of bytes of each intact record in the first
/// `length` bytes, and gives the damaged stretches, which belong to no record.
pub(crate) fn scan(
    source: impl Read + Seek,
    length: u64,
    mut on_record: impl FnMut(RecordHeader, Range<u64>),
) -> io::Result<Vec<Range<u64>>> {
    let mut source = BufReader::with_capacity(READ_BUFFER_BYTES, source);
    let mut damage: Vec<Range<u64>> = Vec::new();
    let mut offset = 0;
    while offset < length {
        let (header, bytes_read) = read_one(&mut source, length - offset)?;
        if let Some(header) = header {
            on_record(header, offset..offset + bytes_read);
            offset += bytes_read;
            continue;
        }
        // The length may be what is damaged, so the next record could begin at any byte.
        source.seek_relative(1 - bytes_read as i64)?;
        match damage.last_mut() {
            Some(stretch) if stretch.end == offset => stretch.end += 1,
            _ => damage.push(offset..offset + 1),
        }
        offset += 1;
    }
    Ok(damage)
}

/// Reads the record that begins here, with `bytes_left` bytes to go in the file. Gives its header,
/// or `None` if the record is damaged, and the number of bytes that were read.
fn read_one(source: &mut impl BufRead, bytes_left: u64) -> io::Result<(Option<RecordHeader>, u64)> {
    const OVERHEAD: u64 = (HEADER_BYTES + CHECKSUM_BYTES) as u64;
    let Some(room_for_payload) = bytes_left.checked_sub(OVERHEAD) else { return Ok((None, 0)) };
    let mut header_bytes = [0; HEADER_BYTES];
    source.read_exact(&mut header_bytes)?;
    let payload_length = u64::from_le_bytes(field(&header_bytes, LENGTH_OFFSET));
    if !header_bytes.starts_with(&MAGIC) || payload_length > room_for_payload {
        return Ok((None, HEADER_BYTES as u64));
    }

    let mut checksum = crc32fast::Hasher::new();
    checksum.update(&header_bytes);
    hash_next_bytes(source, payload_length, &mut checksum)?;
    let mut stored_checksum = [0; CHECKSUM_BYTES];
    source.read_exact(&mut stored_checksum)?;
    let is_intact = checksum.finalize().to_le_bytes() == stored_checksum;

    let header = RecordHeader {
        key: RecordKey { digest: field(&header_bytes, KEY_OFFSET) },
        extent: u64::from_le_bytes(field(&header_bytes, EXTENT_OFFSET)),
        micros: u64::from_le_bytes(field(&header_bytes, MICROS_OFFSET)),
    };
    Ok((is_intact.then_some(header), payload_length + OVERHEAD))
}

/// The `N` bytes of a header that begin at `offset`.
fn field<const N: usize>(header_bytes: &[u8; HEADER_BYTES], offset: usize) -> [u8; N] {
    std::array::from_fn(|index| header_bytes[offset + index])
}

/// Adds the next `count` bytes to a checksum, without holding them all in memory.
fn hash_next_bytes(
    source: &mut impl BufRead,
    count: u64,
    checksum: &mut crc32fast::Hasher,
) -> io::Result<()> {
    let mut unread = count;
    while unread > 0 {
        let buffered = source.fill_buf()?;
        let taken = unread.min(buffered.len() as u64) as usize;
        if taken == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        checksum.update(&buffered[..taken]);
        source.consume(taken);
        unread -= taken as u64;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn three_records() -> Vec<Vec<u8>> {
        let header =
            |extent| RecordHeader { key: RecordKey::new("kind 1", "unit"), extent, micros: 7 };
        (0..3).map(|extent| encode(header(extent), b"KLJ1 is in the payload too")).collect()
    }

    /// The extents of the intact records, and the number of damaged stretches.
    fn extents(bytes: &[u8]) -> (Vec<u64>, usize) {
        let mut extents = Vec::new();
        let on_record = |header: RecordHeader, _| extents.push(header.extent);
        let damage = scan(io::Cursor::new(bytes), bytes.len() as u64, on_record).unwrap();
        (extents, damage.len())
    }

    #[test]
    fn a_changed_byte_anywhere_costs_exactly_its_record() {
        let records = three_records();
        for offset in 0..3 * records[0].len() {
            let mut bytes = records.concat();
            bytes[offset] ^= 0x10;
            let damaged_record = (offset / records[0].len()) as u64;
            assert_eq!(
                extents(&bytes),
                ((0..3).filter(|&extent| extent != damaged_record).collect(), 1)
            );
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
