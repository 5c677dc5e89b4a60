//! Grundy values as the least number missing from a bitset.
//!
//! The sweep lets a player eat the poison. The empty board then has code 0 and is a child of every
//! position, so each code is the Grundy value plus one, and at most the position's area.
#![allow(unsafe_code)]

use std::marker::PhantomData;

use super::algebra::{Algebra, Code};

/// A set of the numbers below `64 * W`, aligned so that no vector load splits a cache line.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Set<const W: usize>([u64; W]);

impl<const W: usize> Default for Set<W> {
    fn default() -> Self {
        Self([0; W])
    }
}

impl<const W: usize> Set<W> {
    pub(super) const CAPACITY: usize = 64 * W;

    /// Each number as a set of its own. Loading one is cheaper than shifting a bit into a vector.
    pub(super) const fn singletons<const N: usize>() -> [Self; N] {
        let mut sets = [Self([0; W]); N];
        let mut number = 0;
        while number < N {
            sets[number].0[number / 64] = 1 << (number % 64);
            number += 1;
        }
        sets
    }

    #[inline(always)]
    fn union(mut self, other: Self) -> Self {
        for word in 0..W {
            self.0[word] |= other.0[word];
        }
        self
    }

    #[inline(always)]
    fn is_full(&self) -> bool {
        self.0.iter().fold(u64::MAX, |all, word| all & word) == u64::MAX
    }

    /// The least missing number, without a branch. The set is not full.
    #[inline(always)]
    fn mex(&self) -> usize {
        let mut mex = 0;
        for (index, &word) in self.0.iter().enumerate().rev() {
            let missing = 64 * index + word.trailing_ones() as usize;
            mex = std::hint::select_unpredictable(word == u64::MAX, mex, missing);
        }
        mex
    }
}

/// Grundy values whose summary is one set that fits a register or two. `N` is its capacity.
#[derive(Clone, Copy)]
pub(super) struct ShortGrundy<C, const W: usize, const N: usize> {
    singletons: &'static [Set<W>; N],
    code: PhantomData<C>,
}

pub(super) const GRUNDY_256: ShortGrundy<u8, 4, 256> =
    ShortGrundy { singletons: &Set::singletons(), code: PhantomData };
pub(super) const GRUNDY_512: ShortGrundy<u16, 8, 512> =
    ShortGrundy { singletons: &Set::singletons(), code: PhantomData };

impl<C: Code, const W: usize, const N: usize> Algebra for ShortGrundy<C, W, N> {
    type Word = Set<W>;
    type Value = C;

    #[inline(always)]
    fn join_words(left: Set<W>, right: Set<W>) -> Set<W> {
        left.union(right)
    }

    #[inline(always)]
    fn absorb(self, summary: &mut [Set<W>], children: impl Iterator<Item = C>) {
        let mut seen = summary[0];
        for child in children {
            seen = seen.union(self.singletons[child.into() % N]);
            keep_loop_scalar();
        }
        summary[0] = seen;
    }

    #[inline(always)]
    fn decide(self, summary: &[Set<W>]) -> C {
        C::truncate(summary[0].mex())
    }
}

/// Grundy values whose summary is as many sets as the board needs.
#[derive(Clone, Copy)]
pub(super) struct LongGrundy {
    sets: usize,
}

type Part = Set<8>;

impl LongGrundy {
    pub(super) fn for_cells(cells: usize) -> Self {
        Self { sets: cells / Part::CAPACITY + 1 }
    }
}

impl Algebra for LongGrundy {
    type Word = Part;
    type Value = u16;

    #[inline(always)]
    fn words(self) -> usize {
        self.sets
    }

    #[inline(always)]
    fn join_words(left: Part, right: Part) -> Part {
        left.union(right)
    }

    #[inline(always)]
    fn absorb(self, summary: &mut [Part], children: impl Iterator<Item = u16>) {
        for child in children.map(usize::from) {
            summary[child / Part::CAPACITY].0[child % Part::CAPACITY / 64] |= 1 << (child % 64);
        }
    }

    #[inline(always)]
    fn decide(self, summary: &[Part]) -> u16 {
        let mut full = 0;
        while summary[full].is_full() {
            full += 1;
        }
        (full * Part::CAPACITY + summary[full].mex()) as u16
    }
}

/// The size of a summary on a board of `cells`.
pub(super) fn summary_bytes(cells: usize) -> usize {
    if cells < 256 { size_of::<Set<4>>() } else { LongGrundy::for_cells(cells).sets * size_of::<Part>() }
}

/// The Grundy value that `code` stands for.
#[inline(always)]
pub(super) fn value<C: Code>(code: C) -> u16 {
    (code.into() as u16).saturating_sub(1)
}

/// Stops the compiler from vectorising the enclosing loop across its iterations. A set is a vector
/// already, and spreading eight of them over the lanes takes gathers, which are three times slower.
#[inline(always)]
fn keep_loop_scalar() {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    // SAFETY: no instruction is emitted.
    unsafe {
        std::arch::asm!("", options(nomem, nostack, preserves_flags));
    }
}
