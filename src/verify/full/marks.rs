//! One bit for each rank of a window, shared by the workers.

use std::{
    ops::Range,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use crate::run::{Error, Result, format_bytes};

pub(super) struct Marks {
    window: Range<u64>,
    words: Vec<AtomicU64>,
}

impl Marks {
    /// All clear.
    pub fn new(window: Range<u64>) -> Result<Self> {
        let (count, mut words) = ((window.end - window.start).div_ceil(64), Vec::new());
        let refused = |_| Error::limit(format!("cannot allocate {}; lower --memory", format_bytes(count * 8)));
        words.try_reserve_exact(usize::try_from(count).unwrap_or(usize::MAX)).map_err(refused)?;
        words.resize_with(count as usize, AtomicU64::default);
        Ok(Self { window, words })
    }

    /// Sets those of `ranks` that are in the window.
    #[inline]
    pub fn set(&self, ranks: Range<u64>) {
        let mut bit = ranks.start.saturating_sub(self.window.start);
        let end = ranks.end.min(self.window.end).saturating_sub(self.window.start);
        while bit < end {
            let count = (end - bit).min(64 - bit % 64);
            let (word, mask) = (&self.words[(bit / 64) as usize], u64::MAX >> (64 - count) << (bit % 64));
            // Reading is far cheaper than a locked write, and many bits are set already.
            if word.load(Relaxed) & mask != mask {
                word.fetch_or(mask, Relaxed);
            }
            bit += count;
        }
    }

    /// Flips a rank of the window.
    pub fn flip(&self, rank: u64) {
        let bit = rank - self.window.start;
        self.words[(bit / 64) as usize].fetch_xor(1 << (bit % 64), Relaxed);
    }

    pub fn first_clear(&self) -> Option<u64> {
        let (index, word) = (0u64..).zip(&self.words).find(|(_, word)| word.load(Relaxed) != u64::MAX)?;
        let rank = self.window.start + index * 64 + u64::from(word.load(Relaxed).trailing_ones());
        (rank < self.window.end).then_some(rank)
    }
}
