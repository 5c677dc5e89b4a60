//! Sets of diagrams, as one bit a rank.
//!
//! A set has spare words after its last bit, so whole vectors can be read and written at its end.
//! The bits past its size mean nothing.

use super::simd::{BITS, Simd, WORDS};
use crate::position::Ranker;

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

#[inline(always)]
pub(super) fn funnel(low: u64, high: u64, shift: usize) -> u64 {
    (low >> shift) | (high << 1) << (63 - shift)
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

/// The first zero of `vector`, whose `open` words are not none.
#[inline(always)]
pub(super) fn first_zero<S: Simd>(simd: S, vector: S::Vector, open: u32) -> usize {
    let word = open.trailing_zeros() as usize % WORDS;
    word * 64 + simd.store(vector)[word].trailing_ones() as usize % 64
}

/// The first zero of `bits` in `from..size`, or `size`. The bits below `from` are all set.
#[inline(always)]
pub(super) fn first_open<S: Simd>(simd: S, bits: &[u64], from: usize, size: usize) -> usize {
    for index in from / BITS..size.div_ceil(BITS) {
        let vector = simd.load(&vectors(bits)[index]);
        let open = simd.open_words(vector);
        if open != 0 {
            return (index * BITS + first_zero(simd, vector, open)).min(size);
        }
    }
    size
}

/// Widens a set over `rows` × `width` by one column. Each new diagram takes the bit of its clamp
/// to the old width; in rank order, those are `rows` ever shorter tails of the set itself.
#[inline(always)]
pub(super) fn widen<S: Simd>(simd: S, sizes: &Sizes, bits: &mut [u64], rows: usize, width: usize) {
    let end = sizes.within(rows, width);
    let mut at = end;
    for lower_rows in (0..rows).rev() {
        let length = sizes.within(lower_rows, width);
        copy_up(simd, bits, end - length, at, length);
        at += length;
    }
}

/// Copies `length` bits from `from` to `to`, which lies past them. Bits after the copy are lost.
#[inline(always)]
fn copy_up<S: Simd>(simd: S, bits: &mut [u64], from: usize, to: usize, length: usize) {
    let (word, kept) = (to / 64, to % 64);
    let head = funnel(bits[from / 64], bits[from / 64 + 1], from % 64);
    bits[word] = bits[word] & !(!0 << kept) | head << kept;
    let (mut done, mut word) = (64 - kept, word + 1);
    while done < length {
        let vector = simd.store(window(simd, bits, from + done));
        bits[word..word + WORDS].copy_from_slice(&vector);
        (done, word) = (done + BITS, word + WORDS);
    }
}
