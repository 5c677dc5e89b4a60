//! The recurrence itself, on rows that are written out. It assumes nothing of where values lie.

use std::hint::select_unpredictable;

use super::{
    BAND,
    columns::{Columns, slot},
    diagonal::Diagonal,
};
use crate::position::three_rows::{FreeValues, ListedRow};

/// A row's free values from `floor` on, as words that line up with those of the columns.
#[derive(Default)]
pub(super) struct ExactRow {
    /// The first value and the bits of each word that has a free value, rising. All past the last are free.
    words: Vec<(u32, u64)>,
    floor: u32,
}

impl ExactRow {
    /// Leaves out the values that the band has passed.
    #[inline(always)]
    fn load(&mut self, free: &FreeValues, columns: &mut Columns, diagonal: &Diagonal) {
        self.words.clear();
        self.floor = free.low / 64 * 64;
        let mut add = |value: u32, bits: u64| match self.words.last_mut() {
            Some((base, word)) if *base == value / 64 * 64 => *word |= bits,
            _ => self.words.push((value / 64 * 64, bits)),
        };
        if free.low > columns.start {
            add(free.low, !diagonal.word(free.low as usize / 64) & !(!0 << (free.low % 64)));
        }
        free.holes.iter().filter(|&&hole| hole >= columns.start).for_each(|&hole| add(hole, 1 << (hole % 64)));
        let high = free.high.max(columns.start);
        add(high, !0 << (high % 64));
        columns.reserve(high);
    }

    /// The least free value that the column in `slot` has not taken, and the index of its word.
    #[inline(always)]
    fn least(&mut self, slot: usize, columns: &mut Columns, diagonal: &Diagonal) -> (u32, usize) {
        while columns.free_below(slot, self.floor, diagonal).is_some() {
            self.floor -= 64;
            self.words.insert(0, (self.floor, !diagonal.word(self.floor as usize / 64)));
        }
        loop {
            let mut least = (0, 0);
            for (index, &(base, free)) in self.words.iter().enumerate().rev() {
                let allowed = free & !columns.word(slot, base);
                least = select_unpredictable(allowed != 0, (base + allowed.trailing_zeros(), index), least);
            }
            if least.0 > 0 {
                return least;
            }
            let next = self.words[self.words.len() - 1].0 + 64;
            self.words.push((next, !0));
            columns.reserve(next);
        }
    }

    /// The least free value in the words. A row whose `low` is passed examines none below it.
    #[inline(always)]
    fn least_listed(&self) -> u32 {
        let last = self.words[self.words.len() - 1];
        let (base, free) = self.words.iter().copied().find(|&(_, free)| free != 0).unwrap_or(last);
        base + free.trailing_zeros()
    }

    /// The value that a row with these `free` values would have in the band's column `q`.
    pub fn peek(&mut self, free: &FreeValues, q: u32, columns: &mut Columns, diagonal: &Diagonal) -> u32 {
        let slot = slot(q - columns.start);
        columns.free_below(slot, free.low, diagonal).unwrap_or_else(|| {
            self.load(free, columns, diagonal);
            self.least(slot, columns, diagonal).0
        })
    }

    /// Passes `row` through those of the band's columns that it has. For each, `see` is given the
    /// column, the value, and [`Self::least_listed`] before it.
    #[inline(always)]
    pub fn step(
        &mut self,
        row: &mut ListedRow,
        columns: &mut Columns,
        diagonal: &Diagonal,
        mut see: impl FnMut(u32, u32, u32),
    ) {
        if row.ended.is_some() {
            return;
        }
        self.load(&row.free, columns, diagonal);
        let (start, mut low, mut high) = (columns.start, row.free.low, row.free.high);
        for q in start.max(row.r)..start + BAND {
            let (p, index) = self.least(slot(q - start), columns, diagonal);
            see(q, p, self.least_listed());
            self.words[index].1 ^= 1 << (p % 64);
            columns.take(slot(q - start), p);
            (low, high) = (low.min(p), high.max(p + 1));
            if p == q {
                row.ended = Some(q);
                break;
            }
        }
        (row.free.low, row.free.high) = (low, high);
        row.free.holes.clear();
        for &(base, free) in &self.words {
            let from = |value: u32| u64::MAX.unbounded_shl(value.saturating_sub(base));
            let mut holes = free & from(low.max(start + BAND)) & !from(high);
            while holes != 0 {
                row.free.holes.push(base + holes.trailing_zeros());
                holes &= holes - 1;
            }
        }
    }
}
