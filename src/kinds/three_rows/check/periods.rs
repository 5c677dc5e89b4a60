//! Proves a claimed period, in another way than the solver does.
//!
//! Suppose that from some column on a row's free values are exactly those that its period will take,
//! and that all earlier rows follow their own periods. Then the row follows its period for ever if, in
//! each column, no earlier row takes the period's value, and they do take every lower one that is
//! still free. That depends only on the column's place in a few periods, so one cycle of them is a proof.

use crate::kinds::{common::periods::Row, three_rows::terms::FreeValues};

/// Longer cycles are not tried. The longest period met so far is 81.
const LONGEST_CYCLE: u64 = 1 << 20;

pub(super) struct Periods<'a> {
    rows: &'a [Row],
    /// Each offset of each period, with its row, sorted.
    offsets: Vec<(u32, u32)>,
}

impl<'a> Periods<'a> {
    pub fn new(rows: &'a [Row]) -> Self {
        let of_row = |row: &'a Row| row.ending.offsets().iter().map(|&offset| (offset as u32, row.r as u32));
        let mut offsets: Vec<_> = rows.iter().flat_map(of_row).collect();
        offsets.sort_unstable();
        Self { rows, offsets }
    }

    /// Whether the periodic `row`, in the state `free` before `column`, follows its period for ever.
    pub fn hold(&self, row: &Row, free: &FreeValues, column: u64) -> bool {
        let offsets = row.ending.offsets();
        let least = offsets.iter().copied().fold(u64::MAX, u64::min);
        let most = offsets.iter().copied().fold(0, u64::max);
        let comes = |value: u64, from: u64| row.ending.column_of(value).is_some_and(|q| q >= from);
        let is_free = |value: u64| value >= free.high.into() || free.holes.contains(&(value as u32));
        let nothing_lower = u64::from(free.low) <= column
            && u64::from(free.high) >= column + least
            && free.holes.iter().all(|&hole| !(column..column + least).contains(&hole.into()));
        let end = (column + most + offsets.len() as u64).max(free.high.into());
        if !nothing_lower || (column + least..end).any(|value| is_free(value) != comes(value, column)) {
            return false;
        }

        let from = self.offsets.partition_point(|&(offset, _)| u64::from(offset) < least);
        let to = self.offsets.partition_point(|&(offset, _)| u64::from(offset) <= most);
        let near = self.offsets[from..to].iter().map(|&(_, r)| &self.rows[r as usize]).filter(|other| other.r < row.r);
        let lengthen = |cycle: u64, other: &Row| {
            let mut multiples = (cycle..=LONGEST_CYCLE).step_by(cycle as usize);
            multiples.find(|multiple| multiple % other.ending.offsets().len() as u64 == 0)
        };
        let Some(cycle) = near.clone().try_fold(offsets.len() as u64, lengthen) else { return false };
        (column..column + cycle).all(|q| {
            let is_taken = |value| near.clone().any(|other| other.ending.value(q) == Some(value));
            let mut allowed = (q + least..=q + most).filter(|&value| comes(value, q) && !is_taken(value));
            allowed.next() == row.ending.value(q)
        })
    }
}

/// Whether no shorter period gives the same `offsets`.
pub(super) fn is_least_period(offsets: &[u64]) -> bool {
    let length = offsets.len();
    !(1..length).any(|period| length.is_multiple_of(period) && offsets[period..] == offsets[..length - period])
}
