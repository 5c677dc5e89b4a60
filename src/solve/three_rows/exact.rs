//! The recurrence itself, on rows that are written out. It assumes nothing of where values lie.

use super::{
    BAND,
    columns::{Columns, slot},
    diagonal::Diagonal,
};
use crate::position::three_rows::{FreeValues, ListedRow};

impl FreeValues {
    /// Takes a value that is free.
    #[inline(always)]
    pub(super) fn take(&mut self, value: u32, diagonal: &Diagonal) {
        if value < self.low {
            for gap in (value + 1..self.low).rev().filter(|&passed| !diagonal.contains(passed)) {
                self.holes.insert(0, gap);
            }
            self.low = value;
        } else if value < self.high {
            self.holes.retain(|&hole| hole != value);
        } else {
            self.holes.extend(self.high..value);
            self.high = value + 1;
        }
    }

    /// The least free value that the column in `slot` has not taken.
    #[inline(always)]
    pub(super) fn least(&self, slot: usize, columns: &mut Columns, diagonal: &Diagonal) -> u32 {
        let least_gap = columns.least_free(slot, diagonal);
        if least_gap < self.low {
            return least_gap;
        }
        let mut listed = self.holes.iter().copied().chain(self.high..);
        listed.find(|&value| !columns.is_taken(slot, value)).expect("a column takes finitely many values")
    }

    /// Forgets the holes that no column from `column` on can take.
    pub(super) fn forget_below(&mut self, column: u32) {
        self.holes.drain(..self.holes.partition_point(|&hole| hole < column));
    }
}

/// Passes `row` through those of the band's columns that it has. For each, `see` is given the
/// column, the value, and the least listed value that was free.
#[inline(always)]
pub(super) fn step(
    row: &mut ListedRow,
    columns: &mut Columns,
    diagonal: &Diagonal,
    mut see: impl FnMut(u32, u32, u32),
) {
    if row.ended.is_some() {
        return;
    }
    let start = columns.start;
    columns.reserve(row.free.high);
    for q in start.max(row.r)..start + BAND {
        let (slot, examined) = (slot(q - start), row.free.holes.first().copied().unwrap_or(row.free.high));
        let p = row.free.least(slot, columns, diagonal);
        row.free.take(p, diagonal);
        columns.take(slot, p);
        see(q, p, examined);
        if p == q {
            row.ended = Some(q);
            break;
        }
    }
    row.free.forget_below(start + BAND);
}
