//! The values that rows with proved periods take in every later column.

use std::{collections::BTreeMap, sync::Arc};

use super::layout::{BAND, PAGE_VALUES, Page, slot};
use crate::kinds::common::periods::Ending;

/// A row retires with offsets p − q near the highest so far, so only this many of the last [`Stencil`]s still change.
const CHANGING_STENCILS: usize = 2;

/// The value q + `offset`, in each column q that is `phase` modulo `period`.
#[derive(Clone, Copy)]
struct PeriodicValue {
    period: u32,
    phase: u32,
    offset: u32,
}

impl PeriodicValue {
    /// Sets its bits in page `number` of the band at `start`.
    fn mark(self, start: u32, number: usize, page: &mut Page) {
        let first = (self.phase + self.period - start % self.period) % self.period;
        for column in (first..BAND).step_by(self.period as usize) {
            let bit = (column + self.offset).wrapping_sub(number as u32 * PAGE_VALUES);
            if let Some(words) = page.get_mut(bit as usize / 64) {
                words[slot(column)] |= 1 << (bit % 64);
            }
        }
    }
}

/// What is taken in one page of every band, with values counted from the band's first column.
#[derive(Clone, Default)]
struct Stencil {
    /// From the periods that divide the band, which look the same in each.
    page: Page,
    other_periods: Vec<PeriodicValue>,
}

/// All that the retired rows take, a [`Stencil`] for each page of values.
///
/// A clone costs the same at any size, and is not changed by rows that retire later. So each band has its own.
#[derive(Clone, Default)]
pub(super) struct Pattern {
    older: Arc<Vec<Arc<Stencil>>>,
    newest: Vec<Arc<Stencil>>,
    /// Above every offset.
    pub top: u32,
}

impl Pattern {
    /// Overwrites `page` with page `number` of the band at `start`.
    #[inline(always)]
    pub fn print(&self, start: u32, number: usize, page: &mut Page) {
        match self.older.get(number).or_else(|| self.newest.get(number - self.older.len())) {
            Some(stencil) => {
                *page = stencil.page;
                for value in &stencil.other_periods {
                    value.mark(start, number, page);
                }
            }
            None => *page = Page::default(),
        }
    }

    fn add(&mut self, value: PeriodicValue) {
        self.top = self.top.max(value.offset + 1);
        for number in (value.offset / PAGE_VALUES) as usize..=((value.offset + BAND - 1) / PAGE_VALUES) as usize {
            let stencil = self.stencil_mut(number);
            if BAND.is_multiple_of(value.period) {
                value.mark(0, number, &mut stencil.page);
            } else {
                stencil.other_periods.push(value);
            }
        }
    }

    /// The stencil of page `number`, to be changed. Whatever a clone shares is copied first.
    fn stencil_mut(&mut self, number: usize) -> &mut Stencil {
        while self.older.len() + self.newest.len() <= number {
            if self.newest.len() == CHANGING_STENCILS {
                let oldest = self.newest.remove(0);
                Arc::make_mut(&mut self.older).push(oldest);
            }
            self.newest.push(Arc::default());
        }
        Arc::make_mut(match number.checked_sub(self.older.len()) {
            Some(index) => &mut self.newest[index],
            None => &mut Arc::make_mut(&mut self.older)[number],
        })
    }
}

/// The rows that have left the sweep, since their endings are proved.
#[derive(Default)]
pub(super) struct Retired {
    pub pattern: Pattern,
    /// For each period, the highest offset of any row.
    highest: BTreeMap<u32, u32>,
}

impl Retired {
    pub fn add(&mut self, ending: &Ending) {
        let period = ending.offsets().len() as u32;
        for (column, &offset) in (ending.column() as u32..).zip(ending.offsets()) {
            let highest = self.highest.entry(period).or_default();
            *highest = (offset as u32).max(*highest);
            self.pattern.add(PeriodicValue { period, phase: column % period, offset: offset as u32 });
        }
    }

    /// Whether what is taken at offsets from `least_offset` up repeats every `stride` columns.
    pub fn repeats(&self, stride: u32, least_offset: u32) -> bool {
        self.highest.iter().all(|(&period, &highest)| highest < least_offset || stride.is_multiple_of(period))
    }
}
