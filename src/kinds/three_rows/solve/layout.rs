//! How the bits of a band of columns lie in memory.

use std::ops::{Deref, DerefMut};

/// The columns in a band. It is the same on every CPU path, so that checkpoints are too.
pub const BAND: u32 = 32;
pub(super) const SLOTS: usize = BAND as usize;
/// The kernel works on a *square* of this many rows and columns between two shifts of its words.
pub(super) const SQUARE: usize = 4;
/// A *group* is the columns of one square. The kernel gives each group a vector lane.
pub(super) const GROUPS: usize = SLOTS / SQUARE;

/// One word of each column of a band, in the order of [`slot`].
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct ColumnWords(pub [u64; SLOTS]);

/// Memory for columns is taken and given back by the page.
pub(super) type Page = [ColumnWords; PAGE_WORDS];
pub(super) const PAGE_WORDS: usize = 16;
/// The values that a page has a bit for, in each column.
pub(super) const PAGE_VALUES: u32 = 64 * PAGE_WORDS as u32;

/// Where the band's `column` is in [`ColumnWords`]. The groups lie side by side, so that a vector has one of each.
#[inline(always)]
pub(super) fn slot(column: u32) -> usize {
    (column as usize % SQUARE * GROUPS + column as usize / SQUARE) % SLOTS
}

impl ColumnWords {
    /// `array::from_fn` might call `word` out of line, without the vector instructions.
    #[inline(always)]
    pub fn by_slot(mut word: impl FnMut(usize) -> u64) -> Self {
        let mut words = Self::default();
        for slot in 0..SLOTS {
            words[slot] = word(slot);
        }
        words
    }
}

impl Deref for ColumnWords {
    type Target = [u64; SLOTS];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for ColumnWords {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// The lowest `count` bits, or all 64.
#[inline(always)]
pub(super) fn low_bits(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}
