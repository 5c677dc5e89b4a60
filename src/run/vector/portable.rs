//! Vectors as arrays, for any CPU.

use std::array::from_fn;

use super::Lanes;

/// Tests give it more lanes, to try the logic of a path that the CPU lacks.
#[derive(Clone, Copy)]
pub(crate) struct Portable<const LANES: usize = 1>;

macro_rules! lane_by_lane {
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

    lane_by_lane!(or: |a, b| a | b, and: |a, b| a & b, xor: |a, b| a ^ b, clear: |a, b| !a & b);
    lane_by_lane!(add: u64::wrapping_add, shift_up: |a, b| a << b, shift_down: |a, b| a >> b);

    #[inline(always)]
    fn enter<T>(self, job: impl FnOnce() -> T) -> T {
        job()
    }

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
    fn single_bit(self, numbers: Self::Vector) -> Self::Vector {
        from_fn(|lane| u64::from(numbers[lane] < 64) << (numbers[lane] % 64))
    }

    #[inline(always)]
    fn filled(self, vector: Self::Vector) -> u32 {
        (0..N).fold(0, |bits, lane| bits | u32::from(vector[lane] == !0) << lane)
    }
}
