//! NEON, on 64-bit Arm.

use std::arch::aarch64::*;

use super::Lanes;

#[derive(Clone, Copy)]
pub(crate) struct Neon(pub(super) ());

/// Operations that are one expression in NEON's intrinsics.
macro_rules! operations {
    ($($name:ident($($argument:ident),+) = $body:expr;)+) => { $(
        #[inline(always)]
        fn $name(self, $($argument: uint64x2_t),+) -> uint64x2_t {
            // SAFETY: `self` proves NEON.
            unsafe { $body }
        }
    )+ };
}

impl Lanes for Neon {
    const COUNT: usize = 2;
    type Vector = uint64x2_t;

    operations! {
        or(a, b) = vorrq_u64(a, b);
        and(a, b) = vandq_u64(a, b);
        xor(a, b) = veorq_u64(a, b);
        add(a, b) = vaddq_u64(a, b);
        clear(a, b) = vbicq_u64(b, a);
        shift_up(vector, bits) = vshlq_u64(vector, vreinterpretq_s64_u64(bits));
        shift_down(vector, bits) = vshlq_u64(vector, vnegq_s64(vreinterpretq_s64_u64(bits)));
        select(mask, a, b) = vbslq_u64(mask, a, b);
    }

    /// This path exists only where the whole program is compiled with NEON.
    #[inline(always)]
    fn enter<T>(self, job: impl FnOnce() -> T) -> T {
        job()
    }

    #[inline(always)]
    fn load(self, words: &[u64]) -> uint64x2_t {
        // SAFETY: `self` proves NEON, and the slice is as long as a vector.
        unsafe { vld1q_u64(words[..2].as_ptr()) }
    }

    #[inline(always)]
    fn store(self, vector: uint64x2_t, words: &mut [u64]) {
        // SAFETY: `self` proves NEON, and the slice is as long as a vector.
        unsafe { vst1q_u64(words[..2].as_mut_ptr(), vector) }
    }

    #[inline(always)]
    fn splat(self, word: u64) -> uint64x2_t {
        // SAFETY: `self` proves NEON.
        unsafe { vdupq_n_u64(word) }
    }

    #[inline(always)]
    fn filled(self, vector: uint64x2_t) -> u32 {
        // SAFETY: `self` proves NEON.
        unsafe { vaddvq_u64(self.and(vceqq_u64(vector, self.splat(!0)), self.load(&[1, 2]))) as u32 }
    }
}
