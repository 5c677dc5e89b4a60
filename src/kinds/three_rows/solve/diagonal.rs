//! The diagonal values f(a, a), which no later row may take.

use std::{
    ops::Range,
    sync::atomic::{
        AtomicU32, AtomicU64, AtomicUsize,
        Ordering::{Acquire, Relaxed, Release},
    },
};

use crate::{kinds::three_rows::terms::FreeValues, run::vector::funnel};

/// How often [`Diagonal::settled_before`] is noted, in rows.
const MARK_ROWS: usize = 32;

/// The *settled* part of the diagonal, where no later row is expected to add a value.
/// It only grows, so the other tiles of a layer read it while the one at the tip adds to it. No result depends on
/// how much of it they see.
pub(super) struct Diagonal {
    /// A bit for each value, set if it is on the diagonal.
    bits: Vec<AtomicU64>,
    /// The values off the diagonal, rising: the *gaps*.
    gaps: Vec<AtomicU32>,
    gap_count: AtomicUsize,
    /// [`Self::settled_before`], for every [`MARK_ROWS`]-th row.
    marks: Vec<AtomicU32>,
}

impl Diagonal {
    /// The diagonal that starts with `firsts`, with room to grow to so many `rows`.
    pub fn of(firsts: &[u32], rows: u32, slack: u32) -> (Self, Frontier) {
        let diagonal = Self::new(rows.max(firsts.len() as u32));
        let mut frontier = Frontier::new(slack);
        frontier.firsts.reserve_exact(rows as usize);
        for &first in firsts {
            frontier.push(first, &diagonal);
        }
        (diagonal, frontier)
    }

    /// Room for `rows` values. No f(a, a) is above 2a + 1.
    fn new(rows: u32) -> Self {
        // No position has a first row of 0, so no row may take it.
        let bits = (0..=rows / 32 + 1).map(|word| AtomicU64::new((word == 0).into())).collect();
        let zeros = |count: usize| (0..count).map(|_| AtomicU32::new(0)).collect();
        Self {
            bits,
            gaps: zeros(rows as usize),
            gap_count: AtomicUsize::new(0),
            marks: zeros(rows as usize / MARK_ROWS + 1),
        }
    }

    /// The bits of the 64 values from `value` on.
    #[inline(always)]
    pub fn bits_from(&self, value: u32) -> u64 {
        let word = |index: usize| self.bits.get(index).map_or(0, |word| word.load(Relaxed));
        funnel(word(value as usize / 64), word(value as usize / 64 + 1), value as usize % 64)
    }

    /// The values below this were settled before row `r` started. So those of them on the diagonal
    /// are free neither in that row nor in any later one.
    #[inline(always)]
    pub fn settled_before(&self, r: u32) -> u32 {
        self.marks[r as usize / MARK_ROWS].load(Relaxed)
    }

    /// The gaps that are settled by now.
    pub fn gaps(&self) -> Gaps<'_> {
        Gaps(&self.gaps[..self.gap_count.load(Acquire)])
    }

    /// Adds the next value, as a gap or as one on the diagonal. It fails if there is no room left.
    fn settle(&self, value: u32, is_gap: bool) -> Option<()> {
        if is_gap {
            let count = self.gap_count.load(Relaxed);
            self.gaps.get(count)?.store(value, Relaxed);
            self.gap_count.store(count + 1, Release);
        } else {
            self.bits.get(value as usize / 64)?.fetch_or(1 << (value % 64), Relaxed);
        }
        Some(())
    }
}

/// The least values that are off the diagonal, rising.
#[derive(Clone, Copy)]
pub(super) struct Gaps<'a>(&'a [AtomicU32]);

impl Gaps<'_> {
    pub fn first(self, count: usize) -> Self {
        Self(&self.0[..count])
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn among(self, indices: Range<usize>) -> impl Iterator<Item = u32> {
        self.0[indices].iter().map(|gap| gap.load(Relaxed))
    }

    #[inline(always)]
    pub fn at(self, index: usize) -> u32 {
        self.0[index].load(Relaxed)
    }
}

/// The growing end of the diagonal.
///
/// Values far enough below the highest are settled. Nothing proves that no later one falls among
/// them. If one does, settling stops, and every later row lists all that lies above it: slow, but exact.
pub(super) struct Frontier {
    /// What the next new row may take.
    pub free: FreeValues,
    /// f(r, r), for each row so far.
    pub firsts: Vec<u32>,
    /// The values below this are in the [`Diagonal`].
    settled: u32,
    /// How far `settled` stays below the highest value.
    slack: u32,
}

impl Frontier {
    fn new(slack: u32) -> Self {
        Self { free: FreeValues { low: 1, high: 1, holes: Vec::new() }, firsts: Vec::new(), settled: 1, slack }
    }

    /// Whether a *stray* value fell among the settled ones, so that [`Diagonal`] lacks it.
    pub fn has_stray(&self) -> bool {
        self.free.low < self.settled
    }

    /// Adds the first value of the next row, and settles what is now far enough below.
    pub fn push(&mut self, first: u32, diagonal: &Diagonal) {
        self.firsts.push(first);
        let FreeValues { low, high, holes } = &mut self.free;
        if first < *low {
            holes.splice(..0, (first + 1..*low).filter(|&passed| diagonal.bits_from(passed) & 1 == 0));
        }
        holes.extend(*high..first);
        holes.retain(|&hole| hole != first);
        *low = first.min(*low);
        *high = (first + 1).max(*high);
        while !self.has_stray() && self.settled + self.slack < self.free.high {
            let is_gap = self.free.holes.first() == Some(&self.settled);
            if diagonal.settle(self.settled, is_gap).is_none() {
                break;
            }
            self.free.holes.drain(..usize::from(is_gap));
            self.settled += 1;
            self.free.low = self.settled;
        }
        if self.firsts.len().is_multiple_of(MARK_ROWS) {
            diagonal.marks[self.firsts.len() / MARK_ROWS].store(self.settled, Relaxed);
        }
    }
}
