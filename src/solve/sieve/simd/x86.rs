//! The operations for AVX2 and AVX-512.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Simd, WORDS};
use crate::run::vector::{Avx2, Avx512};

/// The words of `words` from the first, and from the second.
#[inline(always)]
fn overlapping(words: &[u64; WORDS + 1]) -> (&[u64; WORDS], &[u64; WORDS]) {
    let ([low @ .., _], [_, high @ ..]) = (words, words);
    (low, high)
}

impl Avx2 {
    /// Bit i is set if byte i has no zero. A mask of words would take a slow shuffle across the halves.
    #[inline(always)]
    fn full_bytes(self, vector: [__m256i; 2]) -> u64 {
        // SAFETY: the token proves AVX2.
        unsafe {
            let ones = _mm256_set1_epi8(-1);
            let low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(vector[0], ones));
            let high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(vector[1], ones));
            u64::from(high as u32) << 32 | u64::from(low as u32)
        }
    }
}

impl Simd for Avx2 {
    type Vector = [__m256i; 2];

    #[inline(always)]
    fn enter<T>(self, job: impl FnOnce() -> T) -> T {
        crate::run::vector::Lanes::enter(self, job)
    }

    #[inline(always)]
    fn load(self, words: &[u64; WORDS]) -> Self::Vector {
        cast(*words)
    }

    #[inline(always)]
    fn store(self, vector: Self::Vector) -> [u64; WORDS] {
        cast(vector)
    }

    #[inline(always)]
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        // SAFETY: the token proves AVX2.
        unsafe { [_mm256_or_si256(a[0], b[0]), _mm256_or_si256(a[1], b[1])] }
    }

    #[inline(always)]
    fn load_shifted(self, words: &[u64; WORDS + 1], shift: usize) -> Self::Vector {
        let (low, high) = overlapping(words);
        let (low, high) = (self.load(low), self.load(high));
        // SAFETY: the token proves AVX2.
        unsafe {
            let (down, up) = (_mm256_set1_epi64x(shift as i64), _mm256_set1_epi64x(64 - shift as i64));
            let low = [_mm256_srlv_epi64(low[0], down), _mm256_srlv_epi64(low[1], down)];
            self.or(low, [_mm256_sllv_epi64(high[0], up), _mm256_sllv_epi64(high[1], up)])
        }
    }

    #[inline(always)]
    fn first_zero(self, vector: Self::Vector) -> Option<usize> {
        let (index, bytes): (_, [u8; 64]) = (self.full_bytes(vector).trailing_ones(), cast(vector));
        let byte = u32::from(*bytes.get(index as usize)?);
        Some((8 * index + (byte + 1).trailing_zeros()) as usize)
    }

    /// Keeps the first zero of every byte, and then one byte. So it does not wait for the bit's place.
    #[inline(always)]
    fn first_zero_alone(self, vector: Self::Vector, _first_zero: usize) -> Self::Vector {
        static ONE_BYTE: [u8; 128] = {
            let mut bytes = [0; 128];
            bytes[64] = !0;
            bytes
        };
        let index = self.full_bytes(vector).trailing_ones() as usize;
        let byte: Self::Vector = cast(*ONE_BYTE[64 - index..].first_chunk::<64>().expect("64 bytes follow"));
        // SAFETY: the token proves AVX2.
        unsafe {
            let low = _mm256_andnot_si256(vector[0], _mm256_add_epi8(vector[0], _mm256_set1_epi8(1)));
            let high = _mm256_andnot_si256(vector[1], _mm256_add_epi8(vector[1], _mm256_set1_epi8(1)));
            [_mm256_and_si256(low, byte[0]), _mm256_and_si256(high, byte[1])]
        }
    }

    #[inline(always)]
    fn open_words(self, vector: Self::Vector) -> u32 {
        // SAFETY: the token proves AVX2.
        unsafe {
            let ones = _mm256_set1_epi64x(-1);
            let low = _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(vector[0], ones)));
            let high = _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(vector[1], ones)));
            (low | high << 4) as u32 ^ 0xff
        }
    }
}

impl Simd for Avx512 {
    type Vector = __m512i;

    #[inline(always)]
    fn enter<T>(self, job: impl FnOnce() -> T) -> T {
        crate::run::vector::Lanes::enter(self, job)
    }

    #[inline(always)]
    fn load(self, words: &[u64; WORDS]) -> Self::Vector {
        // SAFETY: both types are 64 plain bytes.
        unsafe { std::mem::transmute(*words) }
    }

    #[inline(always)]
    fn store(self, vector: Self::Vector) -> [u64; WORDS] {
        // SAFETY: both types are 64 plain bytes.
        unsafe { std::mem::transmute(vector) }
    }

    #[inline(always)]
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        // SAFETY: the token proves AVX-512 F.
        unsafe { _mm512_or_si512(a, b) }
    }

    #[inline(always)]
    fn load_shifted(self, words: &[u64; WORDS + 1], shift: usize) -> Self::Vector {
        let (low, high) = overlapping(words);
        // SAFETY: the token proves AVX-512 F.
        unsafe {
            let low = _mm512_srlv_epi64(self.load(low), _mm512_set1_epi64(shift as i64));
            self.or(low, _mm512_sllv_epi64(self.load(high), _mm512_set1_epi64(64 - shift as i64)))
        }
    }

    #[inline(always)]
    fn open_words(self, vector: Self::Vector) -> u32 {
        // SAFETY: the token proves AVX-512 F.
        unsafe { _mm512_cmpneq_epi64_mask(vector, _mm512_set1_epi64(-1)).into() }
    }
}
