//! Sets of diagrams, as one bit a rank.
//!
//! A set has spare words after its last bit, so whole vectors can be read and written at its end.
//! The bits past its size mean nothing.

use bytemuck::cast_slice_mut;

use super::simd::{BITS, Simd, WORDS};
use crate::{position::Ranker, run::vector::funnel};

/// The words to allocate for a set of `bits`: whole vectors, and spare ones.
pub(super) fn words_for(bits: usize) -> usize {
    (bits / BITS + 3) * WORDS
}

/// How many diagrams fit each box, in a flat table that the kernel reads without branching.
pub(super) struct Sizes {
    stride: usize,
    /// For two rows and more.
    counts: Vec<usize>,
}

impl Sizes {
    pub fn new(ranker: &Ranker, rows: usize) -> Self {
        let stride = ranker.cols() as usize + 2;
        let counts =
            (2..=rows).flat_map(|rows| (0..stride).map(move |width| ranker.below(rows, width as u64) as usize));
        Self { stride, counts: counts.collect() }
    }

    /// For each width up to one past the board's, the rank of the first diagram so wide. `rows` ≥ 2.
    #[inline(always)]
    pub fn starts(&self, rows: usize) -> &[usize] {
        &self.counts[(rows - 2) * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub fn within(&self, rows: usize, width: usize) -> usize {
        if rows < 2 { rows * width + 1 } else { self.counts[(rows - 2) * self.stride + width + 1] }
    }
}

#[inline(always)]
pub(super) fn set(bits: &mut [u64], index: usize) {
    bits[index / 64] |= 1 << (index % 64);
}

/// Sets the bit of each of `ranks`, less `base`. By half words, so that neighbours wait less on each other.
#[inline(always)]
pub(super) fn set_all<R: Copy + Into<u32>>(bits: &mut [u64], ranks: &[R], base: u32) {
    let (halves, order): (&mut [u32], _) = (cast_slice_mut(bits), usize::from(cfg!(target_endian = "big")));
    let mut set = |rank: R| {
        let index = (rank.into() - base) as usize;
        halves[(index / 32) ^ order] |= 1 << (index % 32);
    };
    let (fours, rest) = ranks.as_chunks::<4>();
    fours.iter().for_each(|four| four.iter().for_each(|&rank| set(rank)));
    rest.iter().for_each(|&rank| set(rank));
}

#[inline(always)]
pub(super) fn vectors(bits: &[u64]) -> &[[u64; WORDS]] {
    bits.as_chunks().0
}

#[inline(always)]
pub(super) fn vectors_mut(bits: &mut [u64]) -> &mut [[u64; WORDS]] {
    bits.as_chunks_mut().0
}

/// The 512 bits from `start` on.
#[inline(always)]
pub(super) fn window<S: Simd>(simd: S, bits: &[u64], start: usize) -> S::Vector {
    let word = start / 64;
    simd.load_shifted(bits[word..word + WORDS + 1].try_into().expect("the range is one window"), start % 64)
}

/// Puts the union of `sets` in `union`, in one pass, so that their cache misses overlap.
#[inline(always)]
pub(super) fn unite<S: Simd, const N: usize>(simd: S, union: &mut [[u64; WORDS]], sets: [&[[u64; WORDS]]; N]) {
    let sets = sets.map(|set| &set[..union.len()]);
    for (index, out) in union.iter_mut().enumerate() {
        let mut vector = simd.load(&sets[0][index]);
        for set in &sets[1..] {
            vector = simd.or(vector, simd.load(&set[index]));
        }
        *out = simd.store(vector);
    }
}

/// The first zero of `bits` in `from..size`, or `size`. The bits below `from` are all set.
#[inline(always)]
pub(super) fn first_open<S: Simd>(simd: S, bits: &[u64], from: usize, size: usize) -> usize {
    for index in from / BITS..size.div_ceil(BITS) {
        if let Some(bit) = simd.first_zero(simd.load(&vectors(bits)[index])) {
            return (index * BITS + bit).min(size);
        }
    }
    size
}

/// Widens a set over `rows` × `width` by one column. Each new diagram takes the bit of its clamp
/// to the old width; in rank order, those are `rows` ever shorter tails of the set itself.
#[inline(always)]
pub(super) fn widen<S: Simd>(simd: S, sizes: &Sizes, bits: &mut [u64], rows: usize, width: usize) {
    let end = sizes.within(rows, width);
    // The shortest tails are put together in a word: copies so short would wait on each other's stores.
    let last_word = if end < 64 { bits[0] << (64 - end) } else { word_at(bits, end - 64) };
    let (mut short_tails, mut short_length, mut short_rows) = (0, 0, 0);
    while short_rows < rows && short_length + sizes.within(short_rows, width) < 64 {
        let length = sizes.within(short_rows, width);
        short_tails = short_tails << length | last_word >> (64 - length);
        (short_length, short_rows) = (short_length + length, short_rows + 1);
    }
    let mut at = end;
    for lower_rows in (short_rows..rows).rev() {
        let length = sizes.within(lower_rows, width);
        copy_up(simd, bits, end - length, at, length);
        at += length;
    }
    overwrite(bits, at, short_tails);
    bits[at / 64 + 1] = short_tails >> 1 >> (63 - at % 64);
}

/// The 64 bits from `start` on.
#[inline(always)]
fn word_at(bits: &[u64], start: usize) -> u64 {
    funnel(bits[start / 64], bits[start / 64 + 1], start % 64)
}

/// Puts the low bits of `word` from `start` to the end of its word.
#[inline(always)]
fn overwrite(bits: &mut [u64], start: usize, word: u64) {
    bits[start / 64] = bits[start / 64] & !(!0 << (start % 64)) | word << (start % 64);
}

/// Copies `length` bits from `from` to `to`, which lies past them. Bits after the copy are lost.
#[inline(always)]
fn copy_up<S: Simd>(simd: S, bits: &mut [u64], from: usize, to: usize, length: usize) {
    overwrite(bits, to, word_at(bits, from));
    let (mut done, mut word) = (64 - to % 64, to / 64 + 1);
    while done < length {
        let vector = simd.store(window(simd, bits, from + done));
        bits[word..word + WORDS].copy_from_slice(&vector);
        (done, word) = (done + BITS, word + WORDS);
    }
}
