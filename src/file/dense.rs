//! Blocks of the dense layout: one bit a rank, set for P, lowest bit first.

use std::ops::Range;

use bitvec::{order::Lsb0, slice::BitSlice, view::BitView};

use super::Fault;

/// Ranks in every block but the last. At 64 KiB, a block's first probe checks it in microseconds.
pub const BLOCK_RANKS: u64 = 1 << 19;

/// The bits of the block that covers `span`.
#[inline]
pub fn bits(payload: &[u8], span: Range<u64>) -> Result<&BitSlice<u8, Lsb0>, Fault> {
    check_length(payload, &span)?;
    Ok(&payload.view_bits()[..(span.end - span.start) as usize])
}

#[inline]
fn check_length(bytes: &[u8], span: &Range<u64>) -> Result<(), Fault> {
    if bytes.len() as u64 == (span.end - span.start).div_ceil(8) { Ok(()) } else { Err("has the wrong length") }
}

/// `rank` itself if it is P in the `bytes` that cover `span`. Otherwise a later rank, with no P-position between the two.
#[inline]
pub fn skip_n(bytes: &[u8], span: Range<u64>, rank: u64) -> Result<u64, Fault> {
    check_length(bytes, &span)?;
    let rest = &bytes[((rank - span.start) / 8) as usize..];
    let passed = rank % 8;
    // A bit is set past those that are read, so that the search ends there.
    let ahead = match rest.first_chunk() {
        Some(&word) => u64::from_le_bytes(word) >> passed | 1 << 56,
        None => u64::from(rest[0]) >> passed | 1 << (8 - passed),
    };
    Ok(span.end.min(rank + u64::from(ahead.trailing_zeros())))
}

/// Appends the P ranks of the block that covers `span`.
pub fn decode(payload: &[u8], span: Range<u64>, ranks: &mut Vec<u64>) -> Result<(), Fault> {
    let used = bits(payload, span.clone())?.len();
    if payload.view_bits::<Lsb0>()[used..].any() || span.start == 0 && payload[0] & 1 == 1 {
        return Err("marks a rank that is no position");
    }
    // A word at a time: bitvec's own iterator over bytes is several times slower.
    for (chunk, start) in payload.chunks(8).zip(span.step_by(64)) {
        let mut word = chunk.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        while word != 0 {
            ranks.push(start + u64::from(word.trailing_zeros()));
            word &= word - 1;
        }
    }
    Ok(())
}
