//! Vectors of 64-bit lanes, for each CPU path.
#![allow(unsafe_code)]

use std::array::from_fn;

use crate::solve::dispatch::{Portable, Token};

pub(super) trait Lanes: Token {
    const COUNT: usize;
    type Vector: Copy;

    /// The first words of `words`.
    fn load(self, words: &[u64]) -> Self::Vector;
    fn store(self, vector: Self::Vector, words: &mut [u64]);
    fn splat(self, word: u64) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `!a & b`.
    fn clear(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// By fewer than 64 bits.
    fn shift_up(self, vector: Self::Vector, bits: Self::Vector) -> Self::Vector;
    /// By fewer than 64 bits.
    fn shift_down(self, vector: Self::Vector, bits: Self::Vector) -> Self::Vector;
    /// Moves each lane to the next and `first` into the first, and returns the last.
    fn pass(self, vector: Self::Vector, first: u64) -> (Self::Vector, u64);
    /// The bits of `word` under `mask`, closed up.
    fn extract(self, word: u64, mask: u64) -> u64;

    /// `a` under `mask`, whose bytes are each all set or all clear, and `b` elsewhere.
    #[inline(always)]
    fn select(self, mask: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        self.or(self.and(mask, a), self.clear(mask, b))
    }

    /// By 1 to 63 bits.
    #[inline(always)]
    fn rotate_down(self, vector: Self::Vector, bits: u64) -> Self::Vector {
        self.or(self.shift_down(vector, self.splat(bits)), self.shift_up(vector, self.splat(64 - bits)))
    }
}

macro_rules! plain {
    ($($name:ident: $operation:expr),+) => { $(
        #[inline(always)]
        fn $name(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
            let operation: fn(u64, u64) -> u64 = $operation;
            from_fn(|lane| operation(a[lane], b[lane]))
        }
    )+ };
}

impl<const N: usize> Lanes for Portable<N> {
    const COUNT: usize = N;
    type Vector = [u64; N];

    plain!(or: |a, b| a | b, and: |a, b| a & b, xor: |a, b| a ^ b, add: u64::wrapping_add, clear: |a, b| !a & b);
    plain!(shift_up: |a, b| a << b, shift_down: |a, b| a >> b);

    #[inline(always)]
    fn load(self, words: &[u64]) -> Self::Vector {
        from_fn(|lane| words[lane])
    }

    #[inline(always)]
    fn store(self, vector: Self::Vector, words: &mut [u64]) {
        words[..N].copy_from_slice(&vector);
    }

    #[inline(always)]
    fn splat(self, word: u64) -> Self::Vector {
        [word; N]
    }

    #[inline(always)]
    fn pass(self, vector: Self::Vector, first: u64) -> (Self::Vector, u64) {
        (from_fn(|lane| if lane == 0 { first } else { vector[lane - 1] }), vector[N - 1])
    }

    /// Each round moves down, by twice as far as the last, the bits that still have so far to go.
    /// A caller's loop shares the work on the mask.
    #[inline(always)]
    fn extract(self, word: u64, mut mask: u64) -> u64 {
        let (mut word, mut skipped) = (word & mask, !mask << 1);
        for round in 0..6 {
            let odd = (0..6).fold(skipped, |parity, step| parity ^ parity << (1 << step));
            let close_up = |bits: u64| bits & !odd | (bits & odd) >> (1 << round);
            (word, mask, skipped) = (close_up(word), close_up(mask), skipped & !odd);
        }
        word
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::Lanes;
    use crate::solve::dispatch::{Avx2, Avx512};

    /// What the two paths do alike, but for the names of their instructions.
    macro_rules! shared {
        ($splat:ident, $($name:ident: $instruction:ident),+) => {
            #[inline(always)]
            fn load(self, words: &[u64]) -> Self::Vector {
                // SAFETY: the slice is as long as a vector, which any bits make.
                unsafe { words[..Self::COUNT].as_ptr().cast::<Self::Vector>().read_unaligned() }
            }

            #[inline(always)]
            fn store(self, vector: Self::Vector, words: &mut [u64]) {
                // SAFETY: the slice is as long as a vector.
                unsafe { words[..Self::COUNT].as_mut_ptr().cast::<Self::Vector>().write_unaligned(vector) }
            }

            #[inline(always)]
            fn splat(self, word: u64) -> Self::Vector {
                // SAFETY: the token proves the instruction.
                unsafe { $splat(word as i64) }
            }

            #[inline(always)]
            fn extract(self, word: u64, mask: u64) -> u64 {
                // SAFETY: the token proves BMI2.
                unsafe { _pext_u64(word, mask) }
            }

            $(#[inline(always)]
            fn $name(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
                // SAFETY: the token proves the instruction.
                unsafe { $instruction(a, b) }
            })+
        };
    }

    impl Lanes for Avx2 {
        const COUNT: usize = 4;
        type Vector = __m256i;

        shared!(_mm256_set1_epi64x,
            or: _mm256_or_si256, and: _mm256_and_si256, xor: _mm256_xor_si256, add: _mm256_add_epi64,
            clear: _mm256_andnot_si256, shift_up: _mm256_sllv_epi64, shift_down: _mm256_srlv_epi64);

        #[inline(always)]
        fn pass(self, vector: __m256i, first: u64) -> (__m256i, u64) {
            // SAFETY: the token proves AVX2.
            unsafe {
                let turned = _mm256_permute4x64_epi64::<0b10_01_00_11>(vector);
                let last = _mm_cvtsi128_si64(_mm256_castsi256_si128(turned));
                (_mm256_blend_epi32::<0b11>(turned, self.splat(first)), last as u64)
            }
        }

        #[inline(always)]
        fn select(self, mask: __m256i, a: __m256i, b: __m256i) -> __m256i {
            // SAFETY: the token proves AVX2.
            unsafe { _mm256_blendv_epi8(b, a, mask) }
        }
    }

    impl Lanes for Avx512 {
        const COUNT: usize = 8;
        type Vector = __m512i;

        shared!(_mm512_set1_epi64,
            or: _mm512_or_si512, and: _mm512_and_si512, xor: _mm512_xor_si512, add: _mm512_add_epi64,
            clear: _mm512_andnot_si512, shift_up: _mm512_sllv_epi64, shift_down: _mm512_srlv_epi64);

        #[inline(always)]
        fn pass(self, vector: __m512i, first: u64) -> (__m512i, u64) {
            let mut words = [0; 8];
            self.store(vector, &mut words);
            // SAFETY: the token proves AVX-512 F.
            (unsafe { _mm512_alignr_epi64::<7>(vector, self.splat(first)) }, words[7])
        }
    }
}
