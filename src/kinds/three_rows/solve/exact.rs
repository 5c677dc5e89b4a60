//! The *exact step*: the recurrence itself, on a row that is written out. It assumes nothing of where values lie.
//!
//! Each column in turn takes the least value that the row has free and the column has not taken.
//! Which columns take from one word of 64 values does not depend on any higher word. So the words
//! are served in rising order, each to the columns that are still waiting.

use std::ops::Range;

use super::{
    columns::Columns,
    diagonal::Diagonal,
    layout::{BAND, SLOTS, low_bits, slot},
};
use crate::kinds::three_rows::terms::{FreeValues, ListedRow};

#[derive(Default)]
pub(super) struct ExactRow {
    /// The row's free values: the index and bits of words that line up with those of the columns, rising.
    /// All values past the last word are free.
    words: Vec<(usize, u64)>,
    /// What the last step found in each of the band's columns.
    pub values: [u32; SLOTS],
}

impl ExactRow {
    /// Turns the `free` values of row `r` into words, without those that the band has passed.
    #[inline(always)]
    fn load(&mut self, r: u32, free: &FreeValues, columns: &mut Columns, diagonal: &Diagonal) {
        columns.raise_floor(r, diagonal);
        self.words.clear();
        if free.low > columns.start {
            for index in columns.floor()..=columns.index(free.low) {
                let base = columns.base(index);
                self.words.push((index, !diagonal.bits_from(base) & low_bits(free.low - base)));
            }
        }
        let mut add = |value: u32, bits: u64| {
            let index = columns.index(value);
            let bits = bits << ((value - columns.start) % 64);
            match self.words.last_mut() {
                Some((last, word)) if *last == index => *word |= bits,
                _ => self.words.push((index, bits)),
            }
        };
        for &hole in free.holes.iter().filter(|&&hole| hole >= columns.start) {
            add(hole, 1);
        }
        add(free.high.max(columns.start), !0);
    }

    /// The word at `position` in the list, which grows to have it.
    #[inline(always)]
    fn word(&mut self, position: usize) -> (usize, u64) {
        if position == self.words.len() {
            self.words.push((self.words[position - 1].0 + 1, !0));
        }
        self.words[position]
    }

    /// The least value that a new row `r`, with these `free` values, could have in any of the band's columns from r on.
    pub fn least_for(&mut self, r: u32, free: &FreeValues, columns: &mut Columns, diagonal: &Diagonal) -> u32 {
        self.load(r, free, columns, diagonal);
        let first = r.saturating_sub(columns.start);
        let mut position = 0;
        loop {
            let (index, free) = self.word(position);
            let taken = columns.words(index);
            let allowed = (first..BAND).fold(0, |allowed, column| allowed | free & !taken[slot(column)]);
            if allowed != 0 {
                return columns.base(index) + allowed.trailing_zeros();
            }
            position += 1;
        }
    }

    /// Passes `row` through the band, and returns which of [`Self::values`] it has.
    #[inline(always)]
    pub fn step(&mut self, row: &mut ListedRow, columns: &mut Columns, diagonal: &Diagonal) -> Range<usize> {
        if row.ended.is_some() {
            return 0..0;
        }
        self.load(row.r, &row.free, columns, diagonal);
        let start = columns.start;
        let first = row.r.saturating_sub(columns.start);
        // A bit for each column that has no value yet.
        let mut waiting = u32::MAX << first;
        let mut position = 0;
        let mut end = BAND;
        while waiting != 0 {
            let (index, mut free) = self.word(position);
            let base = columns.base(index);
            let taken = columns.words(index);
            let taken_by_all = taken.iter().fold(!0, |all, word| all & word);
            let mut unserved = if free & !taken_by_all == 0 { 0 } else { waiting };
            while unserved != 0 {
                let column = unserved.trailing_zeros();
                unserved &= unserved - 1;
                let allowed = free & !taken[slot(column)];
                let least = allowed & allowed.wrapping_neg();
                free ^= least;
                taken[slot(column)] |= least;
                self.values[column as usize] = base + allowed.trailing_zeros();
                waiting ^= u32::from(allowed != 0) << column;
                // The row ends where p = q. That is in the first word, so no later column has been served.
                if index == 0 && least == 1 << column {
                    row.ended = Some(start + column);
                    end = column + 1;
                    unserved = 0;
                    waiting &= low_bits(column) as u32;
                }
            }
            self.words[position].1 = free;
            position += 1;
        }
        let found = first as usize..end as usize;
        let mut low = row.free.low;
        let mut high = row.free.high;
        for (&value, top) in self.values[found.clone()].iter().zip(&mut columns.top[found.clone()]) {
            low = low.min(value);
            high = high.max(value + 1);
            *top = (value + 1).max(*top);
        }
        row.free.low = low;
        row.free.high = high;
        self.list_holes(&mut row.free, columns);
        found
    }

    /// Writes the row's free values back from its words, without those that the band has passed.
    #[inline(always)]
    fn list_holes(&self, free: &mut FreeValues, columns: &Columns) {
        let from = free.low.max(columns.start + BAND);
        free.holes.clear();
        for &(index, word) in &self.words {
            let base = columns.base(index);
            let mut holes = word & !low_bits(from.saturating_sub(base)) & low_bits(free.high.saturating_sub(base));
            while holes != 0 {
                free.holes.push(base + holes.trailing_zeros());
                holes &= holes - 1;
            }
        }
    }
}
