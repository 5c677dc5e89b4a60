//! The values that columns have taken, and the *plain step* of the recurrence, which assumes no bound on where values lie.

use super::states::Firsts;
use crate::{
    kinds::{common::periods::Ending, three_rows::terms::FreeValues},
    run::vector::funnel,
};

/// The columns of a [`Panel`]. Checkpoints stand at multiples of it.
pub(super) const WIDTH: usize = 32;

/// For each column, 64 consecutive values.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Slab([u64; WIDTH]);

/// A set of values for each column of a panel, counted from the panel's first column.
#[derive(Clone, Default)]
struct Taken(Vec<Slab>);

impl Taken {
    fn contains(&self, column: usize, offset: u32) -> bool {
        self.0.get(offset as usize / 64).is_some_and(|slab| slab.0[column] >> (offset % 64) & 1 == 1)
    }

    fn insert(&mut self, column: usize, offset: u32) {
        self.around(offset)[0].0[column] |= 1 << (offset % 64);
    }

    /// The slab of `offset`, and the next.
    #[inline(always)]
    fn around(&mut self, offset: u32) -> &mut [Slab; 2] {
        let index = offset as usize / 64;
        if self.0.len() < index + 2 {
            self.0.resize(index + 2, Slab::default());
        }
        self.0[index..].first_chunk_mut().expect("it has just grown")
    }
}

/// The rows whose endings are confirmed.
#[derive(Default)]
pub(super) struct ClosedRows<'a> {
    /// What those whose period divides [`WIDTH`] take, which is the same in every panel.
    pattern: Taken,
    others: Vec<&'a Ending>,
}

impl<'a> ClosedRows<'a> {
    pub fn add(&mut self, ending: &'a Ending) {
        let period = ending.offsets().len();
        if WIDTH.is_multiple_of(period) {
            take_period(&mut self.pattern, ending, ending.column().next_multiple_of(WIDTH as u64));
        } else if period > 0 {
            self.others.push(ending);
        }
    }
}

/// Takes the values of a periodic `ending`, in the panel from column `start` on.
fn take_period(taken: &mut Taken, ending: &Ending, start: u64) {
    let offsets = ending.offsets();
    let phase = (start as i64 - ending.column() as i64).rem_euclid(offsets.len() as i64);
    for (column, &offset) in offsets.iter().cycle().skip(phase as usize).take(WIDTH).enumerate() {
        taken.insert(column, offset as u32 + column as u32);
    }
}

/// Consecutive columns, which rows pass in rising order.
#[derive(Clone, Default)]
pub(super) struct Panel {
    /// Its first column, a multiple of [`WIDTH`].
    pub start: u32,
    /// For each column, no row still to come may take a value below this.
    pub floors: [u32; WIDTH],
    /// It lacks what a patch took below its last lower window. That is under the floors, and under every later window.
    taken: Taken,
}

impl Panel {
    /// Moves to the columns from `start` on, which only the `closed` rows have passed.
    pub fn begin(&mut self, start: u32, closed: &ClosedRows<'_>) {
        self.start = start;
        self.floors = std::array::from_fn(|column| start + column as u32);
        self.taken.0.clone_from(&closed.pattern.0);
        for ending in &closed.others {
            take_period(&mut self.taken, ending, start.into());
        }
    }

    /// The column after its last.
    pub fn end(&self) -> u32 {
        self.start + WIDTH as u32
    }

    fn allows(&self, column: usize, value: u32) -> bool {
        value >= self.floors[column] && !self.taken.contains(column, value - self.start)
    }

    /// The least value of column `q` that is neither taken nor barred to row `r`.
    pub fn least_off_diagonal(&mut self, q: u32, r: u32, firsts: &Firsts) -> u32 {
        let column = q as usize % WIDTH;
        while !self.allows(column, self.floors[column]) || firsts.bars(self.floors[column], r) {
            self.floors[column] += 1;
        }
        self.floors[column]
    }

    /// f(q, r), which the row and the column both take.
    pub fn step(&mut self, q: u32, r: u32, free: &mut FreeValues, firsts: &Firsts) -> u32 {
        let column = q as usize % WIDTH;
        let mut value = self.least_off_diagonal(q, r, firsts);
        if value < free.low {
            let passed = (value + 1..free.low).filter(|&passed| !firsts.bars(passed, r));
            free.holes.splice(..0, passed);
            free.low = value;
        } else if let Some(index) = free.holes.iter().position(|&hole| self.allows(column, hole)) {
            value = free.holes.remove(index);
        } else {
            while !self.allows(column, free.high) {
                free.holes.push(free.high);
                free.high += 1;
            }
            value = free.high;
            free.high += 1;
        }
        self.taken.insert(column, value - self.start);
        value
    }

    /// For `N` columns from the `first`, which of the 64 values from `value` on are taken.
    #[inline(always)]
    pub fn window<const N: usize>(&mut self, first: usize, value: u32) -> [u64; N] {
        let offset = value - self.start;
        let [low, high] = self.taken.around(offset);
        let mut words = [0; N];
        for (column, word) in (first..).zip(&mut words) {
            *word = funnel(low.0[column], high.0[column], offset as usize % 64);
        }
        words
    }

    /// Takes the values of such a [window](Self::window).
    #[inline(always)]
    pub fn take_window<const N: usize>(&mut self, first: usize, value: u32, words: [u64; N]) {
        let offset = value - self.start;
        let [low, high] = self.taken.around(offset);
        for (column, word) in (first..).zip(words) {
            low.0[column] |= word << (offset % 64);
            high.0[column] |= word >> 1 >> (63 - offset % 64);
        }
    }
}
