//! The few operations on 512 bits that the sieve needs, for each CPU path.
#![allow(unsafe_code)]

pub(super) const WORDS: usize = 8;
pub(super) const BITS: usize = 64 * WORDS;

/// A CPU path. Holding one proves that the CPU has its instructions.
pub(super) trait Simd: Copy + Send + Sync {
    type Vector: Copy;

    /// Runs `job`, which must be `#[inline(always)]`, compiled for this path.
    fn enter<T>(self, job: impl FnOnce() -> T) -> T;
    fn load(self, words: &[u64; WORDS]) -> Self::Vector;
    fn store(self, vector: Self::Vector) -> [u64; WORDS];
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The 512 bits from bit `shift` of `words` on, where `shift` < 64.
    fn load_shifted(self, words: &[u64; WORDS + 1], shift: usize) -> Self::Vector;
    /// Bit i is set if word i has a zero.
    fn open_words(self, vector: Self::Vector) -> u32;

    /// The first zero of `vector`.
    #[inline(always)]
    fn first_zero(self, vector: Self::Vector) -> Option<usize> {
        let open = self.open_words(vector);
        let word = open.trailing_zeros() as usize % WORDS;
        (open != 0).then(|| word * 64 + self.store(vector)[word].trailing_ones() as usize % 64)
    }

    /// Asks for the cache line of `item`.
    #[inline(always)]
    fn prefetch<T>(self, _item: *const T) {
        // SAFETY: every x86-64 has the instruction, and it does not fault on any address.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_item.cast());
        }
    }
}

/// A job that can run on any path.
pub(super) trait OnPath {
    type Output;
    fn run<S: Simd>(self, simd: S) -> Self::Output;
}

pub(super) fn dispatch<J: OnPath>(path: crate::run::CpuPath, job: J) -> J::Output {
    use crate::run::Level;
    match path.level() {
        Level::Portable => job.run(Portable),
        #[cfg(target_arch = "x86_64")]
        Level::Avx2 => job.run(x86::Avx2),
        #[cfg(target_arch = "x86_64")]
        Level::Avx512 => job.run(x86::Avx512),
    }
}

#[derive(Clone, Copy)]
struct Portable;

impl Simd for Portable {
    type Vector = [u64; WORDS];

    #[inline(always)]
    fn enter<T>(self, job: impl FnOnce() -> T) -> T {
        job()
    }

    #[inline(always)]
    fn load(self, words: &[u64; WORDS]) -> Self::Vector {
        *words
    }

    #[inline(always)]
    fn store(self, vector: Self::Vector) -> [u64; WORDS] {
        vector
    }

    #[inline(always)]
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        std::array::from_fn(|i| a[i] | b[i])
    }

    #[inline(always)]
    fn load_shifted(self, words: &[u64; WORDS + 1], shift: usize) -> Self::Vector {
        std::array::from_fn(|i| super::bits::funnel(words[i], words[i + 1], shift))
    }

    #[inline(always)]
    fn open_words(self, vector: Self::Vector) -> u32 {
        (0..WORDS).fold(0, |open, i| open | u32::from(vector[i] != !0) << i)
    }
}

/// The tokens are private to this file, and `dispatch` makes them only from a `CpuPath`.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::{Simd, WORDS};
    use crate::solve::dispatch::{avx2, avx512};

    /// The words of `words` from the first, and from the second.
    #[inline(always)]
    fn overlapping(words: &[u64; WORDS + 1]) -> (&[u64; WORDS], &[u64; WORDS]) {
        let ([low @ .., _], [_, high @ ..]) = (words, words);
        (low, high)
    }

    #[derive(Clone, Copy)]
    pub(super) struct Avx2;

    impl Simd for Avx2 {
        type Vector = [__m256i; 2];

        #[inline(always)]
        fn enter<T>(self, job: impl FnOnce() -> T) -> T {
            // SAFETY: the token proves these features.
            unsafe { avx2(job) }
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

        /// By bytes: a mask of words would take a slow shuffle across the halves, and a leaf waits on this.
        #[inline(always)]
        fn first_zero(self, vector: Self::Vector) -> Option<usize> {
            // SAFETY: the token proves AVX2.
            let (low, high) = unsafe {
                let ones = _mm256_set1_epi8(-1);
                let [low, high] = [_mm256_cmpeq_epi8(vector[0], ones), _mm256_cmpeq_epi8(vector[1], ones)];
                (_mm256_movemask_epi8(low) as u32, _mm256_movemask_epi8(high) as u32)
            };
            let (index, bytes): (_, [u8; 64]) =
                ((u64::from(high) << 32 | u64::from(low)).trailing_ones(), cast(vector));
            let byte = u32::from(*bytes.get(index as usize)?);
            Some((8 * index + (byte + 1).trailing_zeros()) as usize)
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

    #[derive(Clone, Copy)]
    pub(super) struct Avx512;

    impl Simd for Avx512 {
        type Vector = __m512i;

        #[inline(always)]
        fn enter<T>(self, job: impl FnOnce() -> T) -> T {
            // SAFETY: the token proves these features.
            unsafe { avx512(job) }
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
}
