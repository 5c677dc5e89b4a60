//! The state of a pair between two columns.

use crate::run::vector::funnel;

/// The offsets from which a move in the second row wins. It has all below `floor`, and not `floor` itself. From there
/// on, `words` has a bit for each.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Used {
    floor: usize,
    /// The last is not 0, so equal sets compare equal.
    words: Vec<u64>,
}

impl Used {
    /// Becomes all the offsets below `base`, and then the bits of `window`.
    pub fn set(&mut self, base: usize, window: &[u64]) {
        let full = window.iter().take_while(|&&word| word == !0).count();
        let shift = window.get(full).map_or(0, |word| word.trailing_ones() as usize);
        let shifted = |at: usize| funnel(window[at], window.get(at + 1).copied().unwrap_or(0), shift);
        self.floor = base + 64 * full + shift;
        self.words.clear();
        self.words.extend((full..window.len()).map(shifted));
        self.words.truncate(self.words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1));
    }

    /// Fills `window` with the offsets from `base` on, which is at most the floor.
    pub fn get(&self, base: usize, window: &mut [u64]) {
        let ones = self.floor - base;
        let full = ones.div_ceil(64);
        let shift = ones.wrapping_neg() % 64;
        let word = |at: usize| at.checked_sub(full).map_or(!0, |at| self.words.get(at).copied().unwrap_or(0));
        for (at, out) in window.iter_mut().enumerate() {
            *out = funnel(word(at), word(at + 1), shift);
        }
    }

    /// The least offset that is not in the set.
    pub fn floor(&self) -> usize {
        self.floor
    }

    /// No offset from this one on is in the set.
    pub fn ceiling(&self) -> usize {
        self.floor + 64 * self.words.len() - self.words.last().map_or(0, |word| word.leading_zeros() as usize)
    }
}
