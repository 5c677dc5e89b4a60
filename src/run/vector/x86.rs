//! AVX2 and AVX-512.

use std::arch::x86_64::*;

use super::Lanes;

#[derive(Clone, Copy)]
pub(crate) struct Avx2(pub(super) ());

#[derive(Clone, Copy)]
pub(crate) struct Avx512(pub(super) ());

/// What the two paths do alike, but for the names of their features and instructions.
macro_rules! shared {
    ($features:literal, $splat:ident, $($name:ident: $instruction:ident),+) => {
        #[inline(always)]
        fn enter<T>(self, job: impl FnOnce() -> T) -> T {
            #[target_feature(enable = $features)]
            fn with_features<T>(job: impl FnOnce() -> T) -> T {
                job()
            }
            // SAFETY: `self` proves these features.
            unsafe { with_features(job) }
        }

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
            // SAFETY: `self` proves the instruction.
            unsafe { $splat(word as i64) }
        }

        $(#[inline(always)]
        fn $name(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
            // SAFETY: `self` proves the instruction.
            unsafe { $instruction(a, b) }
        })+
    };
}

impl Lanes for Avx2 {
    const COUNT: usize = 4;
    type Vector = __m256i;

    shared!("avx2,bmi1,bmi2,lzcnt,popcnt", _mm256_set1_epi64x,
        or: _mm256_or_si256, and: _mm256_and_si256, xor: _mm256_xor_si256, add: _mm256_add_epi64,
        clear: _mm256_andnot_si256, shift_up: _mm256_sllv_epi64, shift_down: _mm256_srlv_epi64);

    #[inline(always)]
    fn filled(self, vector: __m256i) -> u32 {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(vector, self.splat(!0)))) as u32 }
    }

    /// As a float, the half of a lane that has the bit has the exponent 127 + its number, and the other has 0.
    #[inline(always)]
    fn bit_number(self, vector: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let exponents = _mm256_slli_epi32::<1>(_mm256_castps_si256(_mm256_cvtepi32_ps(vector)));
            let numbers = _mm256_subs_epu8(exponents, self.splat((127 - 32) << 56 | 127 << 24));
            _mm256_sad_epu8(numbers, self.splat(0))
        }
    }

    #[inline(always)]
    fn top_bits(self, bytes: &[u8; 64]) -> u64 {
        // SAFETY: `self` proves AVX2, and each half of `bytes` is as long as a vector.
        let half = |at: usize| unsafe { _mm256_movemask_epi8(_mm256_loadu_si256(bytes[at..].as_ptr().cast())) as u32 };
        u64::from(half(0)) | u64::from(half(32)) << 32
    }

    #[inline(always)]
    fn in_order(self, vector: __m256i) -> __m256i {
        #[inline]
        #[target_feature(enable = "avx2")]
        fn mark(mut vector: __m256i) -> __m256i {
            // SAFETY: it has no instruction. Compilers keep the order of such blocks.
            unsafe { std::arch::asm!("/* {} */", inout(ymm_reg) vector, options(nomem, nostack, preserves_flags)) };
            vector
        }
        // SAFETY: `self` proves AVX2.
        unsafe { mark(vector) }
    }

    #[inline(always)]
    fn select(self, mask: __m256i, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_blendv_epi8(b, a, mask) }
    }
}

impl Lanes for Avx512 {
    const COUNT: usize = 8;
    type Vector = __m512i;

    shared!("avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512cd,avx512dq,avx512vl", _mm512_set1_epi64,
        or: _mm512_or_si512, and: _mm512_and_si512, xor: _mm512_xor_si512, add: _mm512_add_epi64,
        clear: _mm512_andnot_si512, shift_up: _mm512_sllv_epi64, shift_down: _mm512_srlv_epi64);

    #[inline(always)]
    fn filled(self, vector: __m512i) -> u32 {
        // SAFETY: `self` proves AVX-512 F.
        unsafe { _mm512_cmpeq_epi64_mask(vector, self.splat(!0)).into() }
    }

    /// From the intrinsic, the compiler makes a comparison and a mask as well.
    #[inline(always)]
    fn single_bit(self, numbers: __m512i) -> __m512i {
        #[inline]
        #[target_feature(enable = "avx512f")]
        fn shift(ones: __m512i, mut lanes: __m512i) -> __m512i {
            // SAFETY: the instruction is of AVX-512 F, and touches only its operands.
            unsafe {
                std::arch::asm!(
                    "vpsllvq {0}, {1}, {0}", inout(zmm_reg) lanes, in(zmm_reg) ones, options(pure, nomem, nostack, preserves_flags)
                );
            }
            lanes
        }
        // SAFETY: `self` proves AVX-512 F.
        unsafe { shift(self.splat(1), numbers) }
    }

    #[inline(always)]
    fn bit_number(self, vector: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 CD.
        self.xor(unsafe { _mm512_lzcnt_epi64(vector) }, self.splat(63))
    }

    #[inline(always)]
    fn top_bits(self, bytes: &[u8; 64]) -> u64 {
        // SAFETY: `self` proves AVX-512 BW, and `bytes` is as long as a vector.
        unsafe { _mm512_movepi8_mask(_mm512_loadu_si512(bytes.as_ptr().cast())) }
    }
}
