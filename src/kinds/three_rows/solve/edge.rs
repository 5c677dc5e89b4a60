//! The *edge*: the oldest rows, which end or become periodic, and the proof that lets them *retire* from the sweep.
//!
//! Once the columns have passed the least value that a row has taken, its `low`, the diagonal no longer matters to
//! it, and the recurrence is the same when columns and values are both shifted. So if the oldest rows are all in the
//! states that they had `stride` columns ago, shifted, and all that they saw of the retired rows repeats with that
//! stride too, then by induction they repeat for ever.

use std::collections::VecDeque;

use super::{layout::BAND, retired::Retired};
use crate::{
    kinds::{
        common::periods::{Ending, Row},
        three_rows::terms::{FreeValues, ListedRow, over_root_two},
    },
    run::{Error, Result},
};

/// Rows come here this many columns before √2·r, in time to see where their periods start.
const LEAD: u32 = 32;

/// A row at the edge, with what is kept to find and prove its period.
pub(super) struct EdgeRow {
    pub row: ListedRow,
    /// p − q, in the latest columns.
    history: Vec<u32>,
    /// The row at [`Edge::snapshot_column`], if the diagonal no longer mattered to it.
    snapshot: Option<FreeValues>,
    /// At most the least p − q of any value that it has had free since.
    least_offset: u32,
}

impl EdgeRow {
    pub fn new(row: ListedRow) -> Self {
        Self { row, history: Vec::with_capacity(4 * BAND as usize), snapshot: None, least_offset: u32::MAX }
    }

    /// Comes before the row's step through the band at `start`, in which its free values only get fewer.
    pub fn note_free_values(&mut self, start: u32) {
        let least = self.row.free.holes.first().unwrap_or(&self.row.free.high);
        self.least_offset = self.least_offset.min(least.saturating_sub(start + BAND - 1));
    }

    /// The row's next `values`, from column `first` on.
    pub fn note_values(&mut self, first: u32, values: &[u32]) {
        self.history.extend(values.iter().enumerate().map(|(index, p)| p - first - index as u32));
    }

    /// Whether the row is as it was at the snapshot, with every value `stride` higher.
    fn repeats(&self, stride: u32) -> bool {
        let free = &self.row.free;
        self.snapshot.as_ref().is_some_and(|old| {
            free.high == old.high + stride && free.holes.iter().copied().eq(old.holes.iter().map(|hole| hole + stride))
        })
    }

    /// The ending of a row that repeats every `stride` columns, up to `column`.
    fn periodic_ending(&self, column: u32, stride: usize) -> Result<Ending> {
        let offsets = &self.history;
        let r = self.row.r;
        let last = &offsets[offsets.len() - stride..];
        let is_period = |&period: &usize| stride.is_multiple_of(period) && last[period..] == last[..stride - period];
        let period = (1..stride).find(is_period).unwrap_or(stride);
        let last_break = (0..offsets.len() - period).rfind(|&index| offsets[index] != offsets[index + period]);
        let first_column = column - offsets.len() as u32;
        let start = last_break.map_or(0, |index| index + 1);
        if last_break.is_none() && first_column != r {
            return Err(Error::limit(format!(
                "row {r} is periodic from column {first_column} or earlier, which is further before √2·r than \
                 this release looks; please report this row"
            )));
        }
        let offsets = offsets[start..start + period].iter().map(|&offset| offset.into()).collect();
        Ok(Ending::Periodic { start: u64::from(first_column) + start as u64, offsets })
    }
}

pub(super) struct Edge {
    pub rows: VecDeque<EdgeRow>,
    pub retired: Retired,
    /// The first row that has not retired.
    pub first_row: u32,
    /// The endings of the next rows, where an earlier run proved them.
    pub known: VecDeque<Ending>,
    /// The rows that were proved since this list was emptied. Their first values are left for the tip to fill in.
    pub proved: Vec<Row>,
    /// Where the rows were last copied, to be compared with their later states.
    snapshot_column: u32,
    /// How long to wait for a repeat. It doubles, so that any period is found in the end.
    patience: u32,
}

impl Edge {
    pub fn new(column: u32, first_row: u32) -> Self {
        Self {
            rows: VecDeque::new(),
            retired: Retired::default(),
            first_row,
            known: VecDeque::new(),
            proved: Vec::new(),
            snapshot_column: column,
            patience: BAND,
        }
    }

    /// The first row that is not at the edge in the band from `start`.
    pub fn end(start: u32) -> u32 {
        over_root_two(start + BAND + LEAD)
    }

    /// The first row that has not come to the edge yet.
    pub fn end_row(&self) -> u32 {
        self.first_row + self.rows.len() as u32
    }

    /// Retires every row that it can, once the columns before `column` are done.
    pub fn retire(&mut self, column: u32) -> Result<()> {
        let stride = column - self.snapshot_column;
        // A row that retires here took values during the stride, which the rows above it saw.
        // They repeat only if it does.
        let mut all_repeat = true;
        let mut endings = Vec::new();
        while let Some(oldest) = self.rows.front() {
            all_repeat &= match oldest.row.ended {
                Some(end) => end < self.snapshot_column,
                None => oldest.repeats(stride) && self.retired.repeats(stride, oldest.least_offset),
            };
            let ending = match (self.known.front(), oldest.row.ended) {
                (Some(known), _) if known.column() < column.into() => known.clone(),
                (None, Some(end)) => Ending::Ends { q: end.into() },
                (None, None) if all_repeat => oldest.periodic_ending(column, stride as usize)?,
                _ => break,
            };
            let known = self.known.pop_front();
            if known.is_none() {
                let top = ending.offsets().iter().max().map(|top| ending.column() + top);
                let reach = top.unwrap_or(oldest.row.free.high.into());
                self.proved.push(Row { r: oldest.row.r.into(), first: 0, ending: ending.clone(), reach });
            }
            endings.push(ending);
            self.rows.pop_front();
            self.first_row += 1;
        }
        for ending in &endings {
            self.retired.add(ending);
        }
        if !endings.is_empty() || stride >= self.patience {
            self.patience = if endings.is_empty() { 2 * self.patience } else { BAND };
            self.take_snapshot(column);
        }
        Ok(())
    }

    fn take_snapshot(&mut self, column: u32) {
        self.snapshot_column = column;
        for EdgeRow { row, snapshot, least_offset, .. } in &mut self.rows {
            *snapshot = (row.free.low <= column).then(|| row.free.clone());
            *least_offset = u32::MAX;
        }
    }
}
