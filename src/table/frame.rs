//! One block of a table: `key, length, checksum, payload`.
//!
//! The checksum also covers the table's identity and the block's number, so a block is valid in
//! one place of one table only. That lets a work file be its own journal.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::header::{Header, words};

pub(super) const FRAME_BYTES: usize = 24;

/// One line of a table's index.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub key: u64,
    pub offset: u64,
}

fn checksum(header: &Header, number: usize, key: u64, payload: &[u8]) -> u64 {
    let [kind, rows, cols] = header.identity();
    let place = [kind, rows, cols, number as u64, key].map(u64::to_le_bytes);
    xxh3_64_with_seed(payload, xxh3_64(place.as_flattened()))
}

pub(super) fn write(header: &Header, number: usize, key: u64, payload: &[u8], out: &mut Vec<u8>) {
    let frame = [key, payload.len() as u64, checksum(header, number, key, payload)];
    out.extend_from_slice(frame.map(u64::to_le_bytes).as_flattened());
    out.extend_from_slice(payload);
}

/// The key and payload of the block at the start of `bytes`, if it is whole and is block `number`.
pub(super) fn read<'a>(header: &Header, number: usize, bytes: &'a [u8]) -> Option<(u64, &'a [u8])> {
    let (frame, rest) = bytes.split_at_checked(FRAME_BYTES)?;
    let mut frame = words(frame);
    let (key, length, stored) = (frame.next()?, frame.next()?, frame.next()?);
    let payload = rest.get(..usize::try_from(length).ok()?)?;
    (checksum(header, number, key, payload) == stored).then_some((key, payload))
}
