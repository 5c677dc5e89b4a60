//! Blocks of the compressed layout: the gaps between rising P ranks.
//!
//! The size of a gap is predictable and its low bits are not. So each gap is split into a *class*,
//! one byte for its three highest bits and their place, and the `shift` bits below those:
//!
//! ```text
//! shift = max(bit length of gap, 3) − 3        class = 4·shift + (gap >> shift)
//!
//! | n, 2 bytes | a zstd frame of the classes, n bytes | the low bits, lowest first, zero-padded |
//! ```
//!
//! From version 3 of the format, two words come before that: the *cover*, which is the first rank that the block
//! answers for, and the end of those ranks. It tells a run which tiles a work file holds.

use std::{array::from_fn, ops::Range};

use super::{
    Fault,
    packing::{self, Repeats},
    rising::ranks_within,
};
use crate::run::Result;

/// The most P-positions in a block. A look-up unpacks one block.
pub const BLOCK_RANKS: usize = 4096;
/// The low bits move in pieces that, with a byte's spare bits, fit one word.
const PIECE_BITS: u32 = 56;
/// The gaps that are split together.
const GROUP: usize = 64;
/// A float holds every smaller gap exactly.
const SMALL_GAP: u64 = 1 << f32::MANTISSA_DIGITS;
/// The classes are below this, and those of gaps under 2^51 are below the other.
const CLASSES: u8 = 252;
const SMALL_CLASSES: u8 = 200;
const MISFIT: Fault = "has gaps that do not fit its length";

/// A block that is ready to be written. Its key is its first *P rank*: the rank of a P-position.
pub struct Block {
    pub key: u64,
    pub payload: Vec<u8>,
}

impl Block {
    /// Appends its P ranks.
    pub fn unpack(&self, ranks: &mut Vec<u64>) -> Result<(), Fault> {
        let (cover, gaps) = split_cover(&self.payload)?;
        decode(gaps, self.key..cover.end, ranks)
    }
}

/// Appends the blocks that cover `span`, whose P ranks are among the rising `ranks`. There are none if it has none.
#[inline(always)]
pub fn pack(mut span: Range<u64>, ranks: &[u64], blocks: &mut Vec<Block>) -> Result<()> {
    let mut rest = ranks_within(ranks, &span);
    while let Some(own @ &[key, ..]) = rest.split_off(..rest.len().min(BLOCK_RANKS)) {
        let cover = span.start..rest.first().copied().unwrap_or(span.end);
        span.start = cover.end;
        blocks.push(Block { key, payload: encode(cover, own)? });
    }
    Ok(())
}

/// The cover at the start of a payload, and the gaps after it.
pub fn split_cover(payload: &[u8]) -> Result<(Range<u64>, &[u8]), Fault> {
    let (start, rest) = payload.split_first_chunk().ok_or("is too short")?;
    let (end, gaps) = rest.split_first_chunk().ok_or("is too short")?;
    Ok((u64::from_le_bytes(*start)..u64::from_le_bytes(*end), gaps))
}

/// The payload for up to [`BLOCK_RANKS`] rising `ranks`.
#[inline(always)]
fn encode(cover: Range<u64>, ranks: &[u64]) -> Result<Vec<u8>> {
    let mut classes = [0; BLOCK_RANKS];
    let mut bytes = [0; 8 * BLOCK_RANKS + 8];
    let classes = &mut classes[..ranks.len() - 1];
    let mut low_bits = LowBits { bytes: &mut bytes, word: 0, length: 0 };
    for (index, classes) in classes.chunks_mut(GROUP).enumerate() {
        let ranks = &ranks[index * GROUP..][..classes.len() + 1];
        match ranks.first_chunk() {
            Some(group) if ranks[GROUP] - ranks[0] < SMALL_GAP => split_small(group, classes, &mut low_bits),
            _ => split_any(ranks, classes, &mut low_bits),
        }
    }
    let frame = packing::pack(classes, Repeats::Seldom)?;
    let cover = [cover.start, cover.end].map(u64::to_le_bytes);
    let low_bits = &low_bits.bytes[..low_bits.length.div_ceil(8)];
    Ok([cover.as_flattened(), &(frame.len() as u16).to_le_bytes(), &frame, low_bits].concat())
}

/// The low bits of the gaps so far.
struct LowBits<'a> {
    bytes: &'a mut [u8; 8 * BLOCK_RANKS + 8],
    /// The bits of the last byte, which is not yet full.
    word: u64,
    length: usize,
}

impl LowBits<'_> {
    #[inline(always)]
    fn put(&mut self, piece: u64, length: u32) {
        let byte = self.length / 8 % (8 * BLOCK_RANKS);
        let spare = self.length as u32 % 8;
        self.word |= piece << spare;
        self.bytes[byte..byte + 8].copy_from_slice(&self.word.to_le_bytes());
        self.word >>= (spare + length) & !7;
        self.length += length as usize;
    }
}

#[inline(always)]
fn split_any(ranks: &[u64], classes: &mut [u8], low_bits: &mut LowBits<'_>) {
    for (class, pair) in classes.iter_mut().zip(ranks.windows(2)) {
        let gap = pair[1] - pair[0];
        let shift = (gap | 4).ilog2() - 2;
        *class = (4 * shift + (gap >> shift) as u32) as u8;
        let low = gap & !(!0 << shift);
        if shift <= PIECE_BITS {
            low_bits.put(low, shift);
        } else {
            low_bits.put(low & !(!0 << PIECE_BITS), PIECE_BITS);
            low_bits.put(low >> PIECE_BITS, shift - PIECE_BITS);
        }
    }
}

/// As [`split_any`], in loops that compile to vectors: a float's exponent gives the bit length.
#[inline(always)]
fn split_small(ranks: &[u64; GROUP + 1], classes: &mut [u8], low_bits: &mut LowBits<'_>) {
    let mut lows = [0; GROUP];
    let mut shifts = [0; GROUP];
    let classes = &mut classes[..GROUP];
    for index in 0..GROUP {
        let gap = (ranks[index + 1] - ranks[index]) as u32;
        let shift = (((gap | 4) as i32 as f32).to_bits() >> 23).wrapping_sub(127 + 2) % 32;
        classes[index] = (4 * shift + (gap >> shift)) as u8;
        lows[index] = gap & !(!0 << shift);
        shifts[index] = shift;
    }
    // Each piece waits on the last, so they are joined first, in fours where those fit.
    let pair = |index: usize| u64::from(lows[2 * index]) | u64::from(lows[2 * index + 1]) << shifts[2 * index];
    let pairs: [u64; GROUP / 2] = from_fn(pair);
    let lengths: [u32; GROUP / 2] = from_fn(|index| shifts[2 * index] + shifts[2 * index + 1]);
    if lengths.iter().fold(0, |most, &length| most.max(length)) > PIECE_BITS / 2 {
        for (pair, length) in pairs.into_iter().zip(lengths) {
            low_bits.put(pair, length);
        }
        return;
    }
    for (pairs, lengths) in pairs.as_chunks::<2>().0.iter().zip(lengths.as_chunks::<2>().0) {
        low_bits.put(pairs[0] | pairs[1] << lengths[0], lengths[0] + lengths[1]);
    }
}

/// Appends the P ranks of a block with this payload, less its cover. They start with `span`, and must lie within it.
pub fn decode(payload: &[u8], span: Range<u64>, ranks: &mut Vec<u64>) -> Result<(), Fault> {
    let (length, rest) = payload.split_first_chunk().ok_or("is too short")?;
    let (frame, low_bits) = rest.split_at_checked(u16::from_le_bytes(*length).into()).ok_or("is too short")?;
    let mut classes = [0; BLOCK_RANKS - 1];
    let count = packing::unpack(frame, &mut classes[..])?;
    let classes = &classes[..count];
    let least = classes.iter().fold(u8::MAX, |least, &class| least.min(class));
    let most = classes.iter().fold(0, |most, &class| most.max(class));
    if least == 0 || most >= CLASSES {
        return Err(MISFIT);
    }

    let padded = [low_bits, &[0; 16]].concat();
    let word_at = |bit: usize| {
        let bytes = padded.get(bit / 8..bit / 8 + 8).and_then(|bytes| bytes.try_into().ok());
        u64::from_le_bytes(bytes.unwrap_or_default()) >> (bit % 8)
    };
    let before = ranks.len();
    ranks.push(span.start);
    let are_small = most < SMALL_CLASSES;
    let bits = match are_small {
        true => add_gaps(classes, ranks, word_at),
        false => add_gaps(classes, ranks, |bit| word_at(bit) & !0 >> 32 | word_at(bit + 32) << 32),
    };
    // Small gaps sum to less than 2^64, so a rank that wrapped around would end below the first.
    let rises = if are_small { ranks[ranks.len() - 1] >= span.start } else { ranks[before..].is_sorted() };
    if bits.div_ceil(8) != low_bits.len() {
        return Err(MISFIT);
    }
    if !rises || ranks[ranks.len() - 1] >= span.end || word_at(bits) != 0 {
        return Err("runs past its ranks");
    }
    Ok(())
}

/// Appends a rank for each class, and returns how many low bits they took.
#[inline(always)]
fn add_gaps(classes: &[u8], ranks: &mut Vec<u64>, bits_at: impl Fn(usize) -> u64) -> usize {
    /// For each class: its shift, its least gap, and the mask of its low bits.
    static PARTS: [[u64; 256]; 3] = {
        let mut parts = [[0; 256]; 3];
        let mut class = 0;
        while class < CLASSES as usize {
            let shift = (class as u64 / 4).saturating_sub(1);
            parts[0][class] = shift;
            parts[1][class] = (class as u64 - 4 * shift) << shift;
            parts[2][class] = !(!0 << shift);
            class += 1;
        }
        parts
    };
    let [shifts, gaps, masks] = &PARTS;
    let first = ranks.len();
    let mut rank = ranks[first - 1];
    let mut at = 0;
    ranks.resize(first + classes.len(), 0);
    for (next, &class) in ranks[first..].iter_mut().zip(classes) {
        let class = usize::from(class);
        rank = rank.wrapping_add(gaps[class] | bits_at(at) & masks[class]);
        *next = rank;
        at += shifts[class] as usize;
    }
    at
}

#[cfg(test)]
mod tests {
    use super::*;

    fn encode(ranks: &[u64]) -> Result<Vec<u8>> {
        super::encode(0..0, ranks).map(|payload| split_cover(&payload).unwrap().1.to_vec())
    }

    fn unpack(payload: &[u8], span: Range<u64>) -> Result<Vec<u64>, Fault> {
        let mut ranks = Vec::new();
        decode(payload, span, &mut ranks).map(|()| ranks)
    }

    #[test]
    fn gaps_of_every_size_come_back() {
        let mut random = fastrand::Rng::with_seed(3);
        for (count, most_bits) in
            [(1, 1), (2, 63), (3, 62), (9, 60), (100, 1), (BLOCK_RANKS, 12), (BLOCK_RANKS, 20), (BLOCK_RANKS, 51)]
        {
            for _ in 0..50 {
                let mut rank = 0;
                let mut step = |_| {
                    let bits = if random.bool() { most_bits } else { random.u32(1..=most_bits) };
                    rank += random.u64(1..1 << bits);
                    rank
                };
                let ranks: Vec<u64> = (0..count).map(&mut step).collect();
                assert_eq!(unpack(&encode(&ranks).unwrap(), ranks[0]..rank + 1), Ok(ranks));
            }
        }
    }

    #[test]
    fn a_gap_of_any_size_among_small_ones_comes_back() {
        for (bits, near) in (1..28).flat_map(|bits| [1, 2, GROUP as u64, GROUP as u64 + 1].map(|near| (bits, near))) {
            let gap = (1u64 << bits).saturating_sub(near - 1).max(1);
            for place in [1, 2, GROUP as u64] {
                let ranks: Vec<u64> = (0..100).map(|index| index + if index < place { 0 } else { gap - 1 }).collect();
                assert_eq!(unpack(&encode(&ranks).unwrap(), 0..u64::MAX), Ok(ranks));
            }
        }
    }

    #[test]
    fn a_block_that_does_not_fit_its_ranks_is_a_fault() {
        let payload = encode(&[1, 5, 700, 90_000]).unwrap();
        assert!(unpack(&payload, 1..90_000).is_err());
        assert!(unpack(&payload, u64::MAX - 9..u64::MAX).is_err());
        let wide = encode(&[1, 1 << 62, 3 << 62, u64::MAX - 1]).unwrap();
        assert!(unpack(&wide, 1..u64::MAX).is_ok() && unpack(&wide, 1 << 63..u64::MAX).is_err());
        assert!(unpack(&[&payload[..], &[0]].concat(), 1..90_001).is_err());
        for length in 0..payload.len() {
            assert!(unpack(&payload[..length], 1..90_001).is_err());
        }
    }
}
