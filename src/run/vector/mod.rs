//! The vector layer: a kernel is written once over [`Lanes`], and compiled for each CPU path.
//!
//! Every operation here is quick on every CPU that chooses its path. So there is none that needs
//! `pext` or `pdep`, which take up to 300 cycles on AMD's Zen 1 and 2.
#![allow(unsafe_code)]

#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
pub(crate) mod sets;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod x86;

#[cfg(target_arch = "aarch64")]
pub(crate) use neon::Neon;
pub(crate) use portable::Portable;
#[cfg(target_arch = "x86_64")]
pub(crate) use x86::{Avx2, Avx512};

use super::cpu::{CpuPath, Level};

/// A CPU path as a type, with its vectors of 64-bit lanes. Holding one proves that the CPU has its instructions.
pub(crate) trait Lanes: Copy + Send + Sync {
    /// The lanes in a vector: 1, 2, 4 or 8.
    const COUNT: usize;
    type Vector: Copy;

    /// Runs `job`, which must be `#[inline(always)]`, compiled for this path.
    fn enter<T>(self, job: impl FnOnce() -> T) -> T;

    /// The first [`Self::COUNT`] of `words`.
    fn load(self, words: &[u64]) -> Self::Vector;
    /// To the first [`Self::COUNT`] of `words`.
    fn store(self, vector: Self::Vector, words: &mut [u64]);
    fn splat(self, word: u64) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Wraps around.
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `!a & b`.
    fn clear(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Each lane by its own count of `bits`, which is below 64.
    fn shift_up(self, vector: Self::Vector, bits: Self::Vector) -> Self::Vector;
    /// Each lane by its own count of `bits`, which is below 64.
    fn shift_down(self, vector: Self::Vector, bits: Self::Vector) -> Self::Vector;
    /// Bit i is set if lane i has no zero.
    fn filled(self, vector: Self::Vector) -> u32;

    /// For each lane, which is below 256, the bit of that number. From 64 on there is none.
    #[inline(always)]
    fn single_bit(self, numbers: Self::Vector) -> Self::Vector {
        // The vector shifts of x86 give 0 for such a count. NEON's do too, or take it as one to the right.
        self.shift_up(self.splat(1), numbers)
    }

    /// For each lane with one bit set, which bit that is. A lane with none gives any byte.
    #[inline(always)]
    fn bit_number(self, vector: Self::Vector) -> Self::Vector {
        let mut words = [0; 8];
        self.store(vector, &mut words);
        for word in &mut words[..Self::COUNT] {
            *word = word.trailing_zeros().into();
        }
        self.load(&words)
    }

    /// The top bit of each of `bytes`, whose other bits are clear.
    #[inline(always)]
    fn top_bits(self, bytes: &[u8; 64]) -> u64 {
        let gather = |eight: &[u8; 8]| (u64::from_le_bytes(*eight).wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8;
        u64::from_le_bytes(std::array::from_fn(|index| gather(&bytes.as_chunks().0[index])))
    }

    /// Asks for the cache line of `item`, which need not exist.
    #[inline(always)]
    fn prefetch<T>(self, _item: *const T) {
        // SAFETY: every x86-64 has the instruction, and it does not fault on any address.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_item.cast());
        }
    }

    /// `a` under `mask`, whose bytes are each all set or all clear, and `b` elsewhere.
    #[inline(always)]
    fn select(self, mask: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        self.or(self.and(mask, a), self.clear(mask, b))
    }

    /// `vector`, unchanged. Where registers are few, compilers put dependent instructions next to each
    /// other to save them. This asks for marked vectors to be made in the order of the source instead.
    #[inline(always)]
    fn in_order(self, vector: Self::Vector) -> Self::Vector {
        vector
    }

    /// By 1 to 63 bits.
    #[inline(always)]
    fn rotate_down(self, vector: Self::Vector, bits: u64) -> Self::Vector {
        self.or(self.shift_down(vector, self.splat(bits)), self.shift_up(vector, self.splat(64 - bits)))
    }
}

/// The [`Lanes`] of a path that is chosen at run time.
pub(crate) enum AnyLanes {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
}

impl AnyLanes {
    /// The only source of the vector paths' types. A `CpuPath` has only levels that this CPU was found to have.
    #[inline(always)]
    pub fn of(cpu: CpuPath) -> Self {
        match cpu.level() {
            Level::Portable => Self::Portable(Portable),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => Self::Avx2(Avx2(())),
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => Self::Avx512(Avx512(())),
            #[cfg(target_arch = "aarch64")]
            Level::Neon => Self::Neon(Neon(())),
        }
    }
}

/// Evaluates `body` with the [`Lanes`] of `cpu`. A closure could not be generic over their type.
macro_rules! with_lanes {
    ($cpu:expr, |$lanes:ident| $body:expr) => {
        match $crate::run::vector::AnyLanes::of($cpu) {
            $crate::run::vector::AnyLanes::Portable($lanes) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::run::vector::AnyLanes::Avx2($lanes) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::run::vector::AnyLanes::Avx512($lanes) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::run::vector::AnyLanes::Neon($lanes) => $body,
        }
    };
}
pub(crate) use with_lanes;

/// Runs plain loops, for the compiler to vectorise with the instructions of `cpu`. Only what is
/// inlined into `work` gains them.
#[inline(always)]
pub(crate) fn dispatch<T>(cpu: CpuPath, work: impl FnOnce() -> T) -> T {
    match AnyLanes::of(cpu) {
        #[cfg(target_arch = "x86_64")]
        AnyLanes::Avx2(lanes) => lanes.enter(work),
        #[cfg(target_arch = "x86_64")]
        AnyLanes::Avx512(lanes) => lanes.enter(work),
        _ => out_of_line(work),
    }
}

#[inline(never)]
fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// The 64 bits from bit `shift` < 64 of `low` on, of which the last come from `high`.
#[inline(always)]
pub(crate) fn funnel(low: u64, high: u64, shift: usize) -> u64 {
    (low >> shift) | (high << 1) << (63 - shift)
}
