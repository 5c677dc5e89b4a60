//! The few operations on 512 bits that the sieve needs, for each CPU path.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod x86;

use crate::run::vector::{Portable, funnel};

pub(super) const WORDS: usize = 8;
pub(super) const BITS: usize = 64 * WORDS;

pub(super) trait Simd: Copy + Send + Sync {
    type Vector: Copy;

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

    /// The set of `first_zero`, which is that of `vector`. A path may have a quicker way from the vector.
    #[inline(always)]
    fn first_zero_alone(self, _vector: Self::Vector, first_zero: usize) -> Self::Vector {
        self.load(super::masks::single(first_zero))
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

/// The paths that take the plain code.
trait Plain: Copy + Send + Sync {}
impl Plain for Portable {}
#[cfg(target_arch = "aarch64")]
impl Plain for crate::run::vector::Neon {}

impl<P: Plain> Simd for P {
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
        std::array::from_fn(|i| funnel(words[i], words[i + 1], shift))
    }

    #[inline(always)]
    fn open_words(self, vector: Self::Vector) -> u32 {
        (0..WORDS).fold(0, |open, i| open | u32::from(vector[i] != !0) << i)
    }
}
