//! The values that each column of a band has taken.

use std::{
    array::from_fn,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use super::{BAND, diagonal::Diagonal, retired::Retired, windows::TILE};
use crate::run::vector::funnel;

pub(super) const SLOTS: usize = BAND as usize;
/// The groups of neighbouring columns in a band. The kernel gives each a lane.
pub(super) const GROUPS: usize = SLOTS / TILE;

/// One word of each column.
pub(super) type Words = [u64; SLOTS];

/// Where the band's column `index` is in [`Words`]: the groups side by side, as lanes want them.
#[inline(always)]
pub(super) fn slot(index: u32) -> usize {
    (index as usize % TILE * GROUPS + index as usize / TILE) % SLOTS
}

/// Adds empty words up to `length`. `resize` would call `memcpy` for each.
#[inline(always)]
pub(super) fn grow(words: &mut Vec<Words>, length: usize) {
    while words.len() < length {
        words.push([0; SLOTS]);
    }
}

#[derive(Default)]
pub(super) struct Columns {
    /// The band's first column.
    pub start: u32,
    /// From the word that holds `start` on. A column counts the values below itself as taken.
    taken: Vec<Words>,
    /// Below this, each column has no value that is off the diagonal and not taken.
    least: [u32; SLOTS],
    /// Above each column's highest taken value.
    pub top: [u32; SLOTS],
}

impl Columns {
    /// Begins the band at `start`, with what the retired rows take.
    #[inline(always)]
    pub fn reset(&mut self, start: u32, retired: &Retired) {
        self.start = start;
        self.taken.clear();
        let pattern = retired.pattern();
        if start.is_multiple_of(64) {
            self.taken.extend_from_slice(pattern);
        } else {
            let mut low = &[0; SLOTS];
            for high in pattern {
                self.taken.push(from_fn(|slot| low[slot] >> 32 | high[slot] << 32));
                low = high;
            }
        }
        for index in 0..BAND {
            let slot = slot(index);
            (self.least[slot], self.top[slot]) = (start + index, start + index + retired.top());
        }
        self.reserve(start + BAND + retired.top());
        for index in 0..BAND {
            self.taken[0][slot(index)] |= !(!0 << (start % 64 + index));
        }
        for ending in retired.off_beat() {
            let offsets = ending.offsets().iter().cycle();
            let phase = (u64::from(start) - ending.column()) % ending.offsets().len() as u64;
            for (index, &offset) in (0..BAND).zip(offsets.skip(phase as usize)) {
                self.take(slot(index), start + index + offset as u32);
            }
        }
    }

    /// Makes room for values up to a few words past `value`.
    #[inline(always)]
    pub fn reserve(&mut self, value: u32) {
        let words = self.index(value) + 4;
        grow(&mut self.taken, words);
    }

    #[inline(always)]
    fn index(&self, value: u32) -> usize {
        (value / 64 - self.start / 64) as usize
    }

    /// The words from the one that holds `value` on.
    #[inline(always)]
    pub fn words_from(&mut self, value: u32) -> &mut [Words] {
        let index = self.index(value);
        &mut self.taken[index..]
    }

    /// The bits of the 64 values from `value` on.
    #[inline(always)]
    pub fn window(&self, slot: usize, value: u32) -> u64 {
        let [low, high] = [0, 1].map(|next| self.taken[self.index(value) + next][slot]);
        funnel(low, high, value as usize % 64)
    }

    /// The word that holds `value`.
    #[inline(always)]
    pub fn word(&self, slot: usize, value: u32) -> u64 {
        self.taken[self.index(value)][slot]
    }

    /// Takes a value that there is room for.
    #[inline(always)]
    pub fn take(&mut self, slot: usize, value: u32) {
        self.words_from(value)[0][slot] |= 1 << (value % 64);
        self.top[slot] = self.top[slot].max(value + 1);
    }

    /// Takes the values whose `bits` are set, in each column from its own of `starts` on. Those
    /// lie within 64 of each other. The caller sees to room and to `top`.
    #[inline(always)]
    pub fn take_all(&mut self, starts: [u32; SLOTS], bits: &[Words]) {
        let base = starts.into_iter().fold(u32::MAX, u32::min) / 64 * 64;
        let shifts: Words = from_fn(|slot| u64::from(starts[slot] - base));
        let (mut carried, mut delayed, none) = ([0; SLOTS], [0; SLOTS], [0; SLOTS]);
        for (index, taken) in self.words_from(base)[..bits.len() + 2].iter_mut().enumerate() {
            let bits = bits.get(index).unwrap_or(&none);
            for slot in 0..SLOTS {
                let shifted = bits[slot] << (shifts[slot] % 64) | carried[slot];
                taken[slot] |= if shifts[slot] < 64 { shifted } else { delayed[slot] };
                (carried[slot], delayed[slot]) = (bits[slot] >> 1 >> (63 - shifts[slot] % 64), shifted);
            }
        }
    }

    /// The least value that is neither taken nor on the settled diagonal, if it is below `end`.
    #[inline(always)]
    pub fn free_below(&mut self, slot: usize, end: u32, diagonal: &Diagonal) -> Option<u32> {
        let least = &mut self.least[slot];
        while *least < end {
            let taken = self.taken.get((*least / 64 - self.start / 64) as usize).map_or(0, |words| words[slot]);
            let free = !(taken | diagonal.word(*least as usize / 64)) >> (*least % 64);
            if free != 0 {
                *least += free.trailing_zeros();
                return Some(*least).filter(|&least| least < end);
            }
            *least = (*least | 63) + 1;
        }
        None
    }

    /// Adds to each of `counts` the columns that have taken its index.
    pub fn count_values(&self, counts: &[AtomicU32]) {
        let first = self.start / 64 * 64;
        let chunks = counts.get(first as usize..).unwrap_or_default().chunks(64);
        for ((words, counts), base) in self.taken.iter().zip(chunks).zip((first..).step_by(64)) {
            for (bit, count) in (0..).zip(counts) {
                let columns_above = (self.start + BAND - 1).saturating_sub(base + bit).min(BAND);
                count.fetch_add(words.iter().map(|word| word >> bit & 1).sum::<u64>() as u32 - columns_above, Relaxed);
            }
        }
    }

    /// Notes that every column has taken all that is off the diagonal below `end`.
    #[inline(always)]
    pub fn fill_below(&mut self, end: u32, diagonal: &Diagonal) {
        let from = self.least.into_iter().min().unwrap_or(end).min(end);
        for (index, words) in (from / 64..=end / 64).zip(self.words_from(from)) {
            let below_end = if index == end / 64 { !(!0 << (end % 64)) } else { !0 };
            let gaps = !diagonal.word(index as usize) & below_end;
            words.iter_mut().for_each(|word| *word |= gaps);
        }
        self.least = self.least.map(|least| least.max(end));
    }
}
