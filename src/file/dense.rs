//! Blocks of the dense layout: one bit a rank, set for P, lowest bit first.

use std::ops::Range;

use bitvec::{order::Lsb0, slice::BitSlice, view::BitView};

use super::Fault;

/// Ranks in every block but the last. At 64 KiB, a block's first probe checks it in microseconds.
pub const BLOCK_RANKS: u64 = 1 << 19;

/// The bits of the block that covers `span`.
#[inline]
pub fn bits(payload: &[u8], span: Range<u64>) -> Result<&BitSlice<u8, Lsb0>, Fault> {
    let ranks = (span.end - span.start) as usize;
    if payload.len() != ranks.div_ceil(8) {
        return Err("has the wrong length");
    }
    Ok(&payload.view_bits()[..ranks])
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
