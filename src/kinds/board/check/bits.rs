//! Sets of ranks as bits, lowest first. A set is followed by [`SPARE_WORDS`], so that a whole chunk
//! can be read from any of its bits.

use std::{array, ops::Range};

use crate::run::vector::funnel;

const CHUNK_WORDS: usize = 8;
pub(super) const CHUNK_BITS: usize = 64 * CHUNK_WORDS;
const SPARE_WORDS: usize = 2 * CHUNK_WORDS;

pub(super) type Chunk = [u64; CHUNK_WORDS];
pub(super) const EMPTY: Chunk = [0; CHUNK_WORDS];

/// A table in which each chunk is one line of the cache.
#[repr(align(64))]
pub(super) struct Chunks<const COUNT: usize>(pub [Chunk; COUNT]);

/// The words that a set of `bits` takes, which are whole chunks.
#[inline(always)]
pub(super) fn words_for(bits: usize) -> usize {
    bits / CHUNK_BITS * CHUNK_WORDS + SPARE_WORDS
}

#[inline(always)]
pub(super) fn set(words: &mut [u64], bit: usize) {
    words[bit / 64] |= 1 << (bit % 64);
}

#[inline(always)]
pub(super) fn get(words: &[u64], bit: usize) -> bool {
    words[bit / 64] >> (bit % 64) & 1 == 1
}

#[inline(always)]
pub(super) fn word_at(words: &[u64], bit: usize) -> u64 {
    let pair = &words[bit / 64..bit / 64 + 2];
    funnel(pair[0], pair[1], bit % 64)
}

#[inline(always)]
pub(super) fn chunk_at(words: &[u64], bit: usize) -> Chunk {
    let words = &words[bit / 64..bit / 64 + CHUNK_WORDS + 1];
    array::from_fn(|index| funnel(words[index], words[index + 1], bit % 64))
}

/// The chunk with its first `count` bits set.
#[inline(always)]
pub(super) fn first_bits(count: usize) -> Chunk {
    static FIRST: Chunks<{ CHUNK_BITS + 1 }> = {
        let mut chunks = [EMPTY; CHUNK_BITS + 1];
        let mut bit = 0;
        while bit < CHUNK_BITS {
            chunks[bit + 1] = chunks[bit];
            chunks[bit + 1][bit / 64] |= 1 << (bit % 64);
            bit += 1;
        }
        Chunks(chunks)
    };
    FIRST.0[count.min(CHUNK_BITS)]
}

#[inline(always)]
pub(super) fn or(a: Chunk, b: Chunk) -> Chunk {
    array::from_fn(|index| a[index] | b[index])
}

#[inline(always)]
pub(super) fn and(a: Chunk, b: Chunk) -> Chunk {
    array::from_fn(|index| a[index] & b[index])
}

#[inline(always)]
pub(super) fn xor(a: Chunk, b: Chunk) -> Chunk {
    array::from_fn(|index| a[index] ^ b[index])
}

/// The bits of `a` that are not in `b`.
#[inline(always)]
pub(super) fn without(a: Chunk, b: Chunk) -> Chunk {
    array::from_fn(|index| a[index] & !b[index])
}

#[inline(always)]
pub(super) fn is_empty(chunk: Chunk) -> bool {
    chunk.iter().fold(0, |any, word| any | word) == 0
}

/// The lowest bit of a chunk that is not empty.
#[inline(always)]
pub(super) fn lowest(chunk: Chunk) -> usize {
    #[cold]
    fn search(chunk: &Chunk) -> usize {
        (0..CHUNK_BITS).take_while(|&bit| !get(chunk, bit)).count()
    }
    // A copy, so that the caller's chunk can stay in registers.
    search(&or(chunk, EMPTY))
}

/// Adds to the bits `range` of `target` those of `source` from the bit `from` on.
#[inline(always)]
pub(super) fn add_range(target: &mut [u64], range: Range<usize>, source: &[u64], from: usize) {
    if range.is_empty() {
        return;
    }
    let head = range.len().min(64 - range.start % 64);
    target[range.start / 64] |= (word_at(source, from) & !0 >> (64 - head)) << (range.start % 64);
    let first = range.start / 64 + 1;
    let from = from + head;
    let rest = range.len() - head;
    let target = &mut target[first..=first + rest / 64];
    let source = &source[from / 64..from / 64 + rest / 64 + 2];
    for (word, pair) in target[..rest / 64].iter_mut().zip(source.windows(2)) {
        *word |= funnel(pair[0], pair[1], from % 64);
    }
    target[rest / 64] |= word_at(source, from % 64 + rest / 64 * 64) & !(!0 << (rest % 64));
}
