//! The values that each column of a band has taken, as bits.
//!
//! Rows read them in rising order, so a page is made when it is first used, from what the retired
//! rows take, and is given back once the rows have passed it.

use std::array::from_fn;

use super::{
    diagonal::Diagonal,
    layout::{BAND, ColumnWords, GROUPS, PAGE_VALUES, PAGE_WORDS, Page, SLOTS, low_bits, slot},
    retired::Pattern,
    watch::Watch,
};
use crate::run::vector::funnel;

/// Word `index` has the 64 values from `start + 64 * index` on. A column counts those below itself as taken.
#[derive(Default)]
pub(super) struct Columns {
    /// The band's first column.
    pub start: u32,
    /// Above each column's highest taken value, in the order of the columns.
    pub top: [u32; SLOTS],
    /// No row that is still to come can take a value in any word before this one.
    floor: usize,
    /// What the retired rows take.
    retired: Pattern,
    /// Where each page is in `store`: `None` before it is used, and after it is given back.
    pages: Vec<Option<u32>>,
    /// How many of `pages` were given back.
    released: usize,
    /// One allocation for all pages. One for each would leave the heap full of slivers, which slow down all others.
    store: Vec<Page>,
    /// The places in `store` that are not in use.
    spare: Vec<u32>,
    /// All bits set. It stands for each word before the floor.
    full: ColumnWords,
}

impl Columns {
    /// With room for a sweep to `last_row`.
    pub fn new(last_row: u32) -> Self {
        Self { store: Vec::with_capacity(Self::most_pages(last_row)), ..Self::default() }
    }

    /// A column holds the values between its two windows, which are under 0.2·R apart, and some pages around them.
    pub fn most_pages(last_row: u32) -> usize {
        (last_row / 5 / PAGE_VALUES + 12) as usize
    }

    /// Begins the band at `start`. Any earlier band has been through [`Self::finish`].
    pub fn begin(&mut self, start: u32, retired: &Pattern) {
        self.start = start;
        self.floor = 0;
        self.released = 0;
        self.full = ColumnWords([!0; SLOTS]);
        self.retired = retired.clone();
        self.top = from_fn(|column| start + column as u32 + retired.top);
        let first = self.words(0);
        for column in 0..BAND {
            first[slot(column)] |= low_bits(column);
        }
    }

    /// The word that holds `value`.
    #[inline(always)]
    pub fn index(&self, value: u32) -> usize {
        (value - self.start) as usize / 64
    }

    /// The first value of word `index`.
    #[inline(always)]
    pub fn base(&self, index: usize) -> u32 {
        self.start + 64 * index as u32
    }

    pub fn floor(&self) -> usize {
        self.floor
    }

    #[inline(always)]
    pub fn words(&mut self, index: usize) -> &mut ColumnWords {
        if index < self.floor { &mut self.full } else { &mut self.page(index / PAGE_WORDS)[index % PAGE_WORDS] }
    }

    #[inline(always)]
    fn page(&mut self, number: usize) -> &mut Page {
        if self.pages.len() <= number {
            self.pages.resize(number + 1, None);
        }
        let place = match self.pages[number] {
            Some(place) => place,
            None => self.make_page(number),
        };
        &mut self.store[place as usize]
    }

    /// Returns its place in the store.
    #[inline(never)]
    fn make_page(&mut self, number: usize) -> u32 {
        let place = self.spare.pop().unwrap_or(self.store.len() as u32);
        if place as usize == self.store.len() {
            self.store.push(Page::default());
        }
        self.retired.print(self.start, number, &mut self.store[place as usize]);
        self.pages[number] = Some(place);
        place
    }

    /// In each column, the bits of the 64 values from its group's start on. The `starts` rise by less than 64.
    #[inline(always)]
    pub fn read(&mut self, starts: [u32; GROUPS]) -> ColumnWords {
        let first = self.index(starts[0]);
        let low = *self.words(first);
        let middle = *self.words(first + 1);
        let high = *self.words(first + 2);
        let shifts = starts.map(|start| (start - self.base(first)) as usize);
        ColumnWords::by_slot(|slot| {
            let shift = shifts[slot % GROUPS];
            let lower = if shift < 64 { low[slot] } else { middle[slot] };
            let higher = if shift < 64 { middle[slot] } else { high[slot] };
            funnel(lower, higher, shift % 64)
        })
    }

    /// Takes the values whose `bits` are set, in each column from its group's start on. The
    /// `starts` lie within 64 of each other. The caller sees to `top`.
    #[inline(always)]
    pub fn take_all(&mut self, starts: [u32; GROUPS], bits: &[ColumnWords]) {
        let first = self.index(starts.into_iter().fold(u32::MAX, u32::min));
        let shifts = ColumnWords::by_slot(|slot| u64::from(starts[slot % GROUPS] - self.base(first)));
        let none = ColumnWords::default();
        // What the shift pushed out of the last word; and that word itself, for a shift of 64 or more.
        let mut carried = none;
        let mut delayed = none;
        for index in 0..bits.len() + 2 {
            let bits = bits.get(index).unwrap_or(&none);
            let taken = self.words(first + index);
            for slot in 0..SLOTS {
                let shifted = bits[slot] << (shifts[slot] % 64) | carried[slot];
                taken[slot] |= if shifts[slot] < 64 { shifted } else { delayed[slot] };
                carried[slot] = bits[slot] >> 1 >> (63 - shifts[slot] % 64);
                delayed[slot] = shifted;
            }
        }
    }

    /// Whether each column has taken every value off the diagonal below its group's end. The `ends` fall.
    #[inline(always)]
    pub fn is_full_below(&mut self, ends: [u32; GROUPS], diagonal: &Diagonal) -> bool {
        for index in self.floor..=self.index(ends[0]) {
            let base = self.base(index);
            let words = self.words(index);
            let off_diagonal = !diagonal.bits_from(base);
            let wanted = ends.map(|end| off_diagonal & low_bits(end.saturating_sub(base)));
            if (0..SLOTS).fold(0, |free, slot| free | wanted[slot % GROUPS] & !words[slot]) != 0 {
                return false;
            }
        }
        true
    }

    /// The floor may rise to here once row `r` is next. Above it, a value can be on the diagonal and yet free in a row.
    #[inline(always)]
    fn highest_floor(&self, r: u32, diagonal: &Diagonal) -> usize {
        self.index(diagonal.settled_before(r).max(self.start))
    }

    /// Raises the floor past the words that have nothing left for row `r` or any later one.
    #[inline(always)]
    pub fn raise_floor(&mut self, r: u32, diagonal: &Diagonal) {
        while self.floor < self.highest_floor(r, diagonal) {
            let on_diagonal = diagonal.bits_from(self.base(self.floor));
            if self.words(self.floor).iter().fold(!0, |all, word| all & word) | on_diagonal != !0 {
                return;
            }
            self.floor += 1;
        }
    }

    /// Notes that, before row `r`, every column has taken all that is off the diagonal below `end`.
    #[inline(always)]
    pub fn fill_below(&mut self, end: u32, r: u32, diagonal: &Diagonal) {
        self.floor = self.floor.max(self.index(end).min(self.highest_floor(r, diagonal)));
        for index in self.floor..=self.index(end) {
            let taken = !diagonal.bits_from(self.base(index)) & low_bits(end - self.base(index));
            for word in self.words(index).iter_mut() {
                *word |= taken;
            }
        }
    }

    /// Gives back the pages below the floor, once any `reader` has seen them.
    pub fn release(&mut self, reader: Option<&dyn Watch>, diagonal: &Diagonal) {
        self.release_before(self.floor / PAGE_WORDS, reader, diagonal);
    }

    /// As [`Self::release`], for every page.
    pub fn finish(&mut self, reader: Option<&dyn Watch>, diagonal: &Diagonal) {
        let last = self.index(self.top.into_iter().fold(0, u32::max)).max(self.floor);
        self.release_before(self.pages.len().max(last / PAGE_WORDS + 1), reader, diagonal);
    }

    fn release_before(&mut self, end: usize, reader: Option<&dyn Watch>, diagonal: &Diagonal) {
        for number in self.released..end {
            if let Some(reader) = reader {
                for index in number * PAGE_WORDS..(number + 1) * PAGE_WORDS {
                    reader.read_columns(self.start, self.base(index), &self.taken(index, diagonal));
                }
            }
            if let Some(place) = self.pages.get_mut(number).and_then(Option::take) {
                self.spare.push(place);
            }
        }
        self.released = end;
    }

    /// The values of word `index` that rows have taken, in the order of the columns.
    fn taken(&mut self, index: usize, diagonal: &Diagonal) -> [u64; SLOTS] {
        let filled = if index < self.floor { !diagonal.bits_from(self.base(index)) } else { 0 };
        let words = &self.page(index / PAGE_WORDS)[index % PAGE_WORDS];
        let below_column = |column: u32| if index == 0 { low_bits(column) } else { 0 };
        from_fn(|column| (words[slot(column as u32)] | filled) & !below_column(column as u32))
    }
}
