//! One block of a table: `key, length, checksum, payload`.
//!
//! The checksum also covers the table's identity and the block's number, so a block is valid in
//! one place of one table only. That lets a work file be its own journal.

use std::io::{self, BufRead};

use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_64_with_seed};

use super::header::{Header, words};

pub(super) const FRAME_BYTES: usize = 24;

/// One line of a table's index.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub key: u64,
    pub offset: u64,
}

fn seed(header: &Header, number: usize, key: u64) -> u64 {
    let [kind, rows, cols] = header.identity();
    let place = [kind, rows, cols, number as u64, key].map(u64::to_le_bytes);
    xxh3_64(place.as_flattened())
}

fn checksum(header: &Header, number: usize, key: u64, payload: &[u8]) -> u64 {
    xxh3_64_with_seed(payload, seed(header, number, key))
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

/// As [`read`], for the next block of `file`. It gives the payload's length, which may be too wrong to allocate.
pub(super) fn skim(header: &Header, number: usize, file: &mut impl BufRead) -> io::Result<Option<(u64, u64)>> {
    let mut frame = [[0; 8]; 3];
    match file.read_exact(frame.as_flattened_mut()) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(None),
        read => read?,
    }
    let [key, length, stored] = frame.map(u64::from_le_bytes);
    let mut checksum = Xxh3::with_seed(seed(header, number, key));
    let mut payload = io::Read::take(file, length);
    while let piece @ [_, ..] = payload.fill_buf()? {
        checksum.update(piece);
        let used = piece.len();
        payload.consume(used);
    }
    Ok((payload.limit() == 0 && checksum.digest() == stored).then_some((key, length)))
}
