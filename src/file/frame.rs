//! One block of a table: a *frame* of three words, `key, length, checksum`, and then the *payload*.
//!
//! The checksum also covers the table's identity and the block's place, so a block is valid in
//! one place of one table only. That lets a work file be its own journal.

use std::io::{self, BufRead};

use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_64_with_seed};

use super::{
    Layout, dense,
    header::{Header, words},
};

pub(super) const FRAME_BYTES: usize = 24;

/// One line of a table's index.
#[derive(Clone, Copy, Debug)]
pub(super) struct IndexEntry {
    pub key: u64,
    pub offset: u64,
}

fn seed(header: &Header, number: usize, key: u64) -> u64 {
    let [kind, rows, cols] = header.identity();
    // Where blocks are written in another order than the index has, the key alone tells their place.
    let number = match header.spec.layout {
        Layout::Dense => key / dense::BLOCK_RANKS,
        Layout::Compressed if header.is_layered() => 0,
        Layout::Compressed => number as u64,
    };
    let place = [kind, rows, cols, number, key].map(u64::to_le_bytes);
    xxh3_64(place.as_flattened())
}

fn checksum(header: &Header, number: usize, key: u64, payload: &[u8]) -> u64 {
    xxh3_64_with_seed(payload, seed(header, number, key))
}

/// What goes before the `payload` of block `number`.
pub(super) fn of(header: &Header, number: usize, key: u64, payload: &[u8]) -> [u8; FRAME_BYTES] {
    bytemuck::cast([key, payload.len() as u64, checksum(header, number, key, payload)].map(u64::to_le_bytes))
}

pub(super) fn write(header: &Header, number: usize, key: u64, payload: &[u8], out: &mut Vec<u8>) {
    out.extend_from_slice(&of(header, number, key, payload));
    out.extend_from_slice(payload);
}

/// The key and payload of the block at the start of `bytes`, if it is whole and is block `number`.
pub(super) fn read<'a>(header: &Header, number: usize, bytes: &'a [u8]) -> Option<(u64, &'a [u8])> {
    let (frame, rest) = bytes.split_at_checked(FRAME_BYTES)?;
    let mut frame = words(frame);
    let key = frame.next()?;
    let length = frame.next()?;
    let stored = frame.next()?;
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
