//! Finds values that no ending answers for, by sweeping again from a checkpoint.

use std::ops::Range;

use super::{ThreeRowTable, stored::holding};
use crate::{
    kinds::{
        common::periods::Row,
        three_rows::solve::{BAND, PPosition, StateReader, ThreeRowSolver, Tuning, Watch},
    },
    run::Result,
};

/// The cells of a rectangle whose values lie in a range.
pub(super) struct Area {
    pub rows: Range<u32>,
    pub columns: Range<u32>,
    pub values: Range<u64>,
}

impl Watch for Area {
    fn next_row(&self, columns: Range<u32>, from: u32) -> u32 {
        let meets = columns.start < self.columns.end && self.columns.start < columns.end && from < self.rows.end;
        if meets { from.max(self.rows.start) } else { u32::MAX }
    }

    fn wants(&self, [p, q, _]: PPosition) -> bool {
        self.columns.contains(&q) && self.values.contains(&p.into())
    }
}

/// Single cells, as `[q, r]`, sorted by [`Self::order`].
struct Scattered<'a>(&'a [[u32; 2]]);

impl Scattered<'_> {
    fn order(&[q, r]: &[u32; 2]) -> [u32; 3] {
        [q / BAND, r, q]
    }
}

impl Watch for Scattered<'_> {
    fn next_row(&self, columns: Range<u32>, from: u32) -> u32 {
        let band = columns.start / BAND;
        let next = self.0.get(self.0.partition_point(|cell| Self::order(cell) < [band, from, 0]));
        next.filter(|[q, _]| q / BAND == band).map_or(u32::MAX, |&[.., r]| r)
    }

    fn wants(&self, [_, q, r]: PPosition) -> bool {
        self.0.binary_search_by_key(&Self::order(&[q, r]), Self::order).is_ok()
    }
}

impl ThreeRowTable {
    /// How many checkpoints stand at or before `column`.
    fn checkpoints_through(&self, column: u32) -> usize {
        self.stored.index.checkpoints.partition_point(|checkpoint| checkpoint.column <= column)
    }

    fn replay(&self, columns: Range<u32>, last_row: u32, watch: &dyn Watch) -> Result<Vec<PPosition>> {
        let firsts = self.firsts()?;
        let mut sweep = match self.checkpoints_through(columns.start).checked_sub(1) {
            Some(index) => self.stored.restore(&self.stored.index.checkpoints[index], last_row, firsts, columns.end)?,
            None => ThreeRowSolver::new(last_row, Tuning::default()),
        };
        sweep.advance(columns.end, Some(watch), &self.run)
    }

    /// The cells of `area` before their rows' endings, and perhaps others of it, in no order.
    pub(super) fn cells_in(&self, area: &Area) -> Result<Vec<PPosition>> {
        if area.rows.is_empty() || area.columns.is_empty() {
            return Ok(Vec::new());
        }
        self.replay(area.columns.clone(), area.rows.end - 1, area)
    }

    /// The cells at these `[q, r]`, sorted by those. Each lies before its row's ending.
    pub(super) fn cells_at(&self, mut places: Vec<[u32; 2]>) -> Result<Vec<PPosition>> {
        places.sort_unstable_by_key(Scattered::order);
        let mut cells = Vec::new();
        for places in places.chunk_by(|a, b| self.checkpoints_through(a[0]) == self.checkpoints_through(b[0])) {
            let [last_column, last_row] = [0, 1].map(|axis| places.iter().fold(0, |last, place| last.max(place[axis])));
            let first_column = places.iter().fold(last_column, |first, place| first.min(place[0]));
            cells.extend(self.replay(first_column..last_column + 1, last_row, &Scattered(places))?);
        }
        cells.sort_unstable_by_key(|&[_, q, r]| [q, r]);
        Ok(cells)
    }

    /// The column before `end`, and before the ending of `row`, in which it takes `p`, if there is
    /// one. `p` is not on the diagonal before the row.
    ///
    /// Each checkpoint says whether the row has taken `p` yet, so one replay is enough.
    pub(super) fn column_with(&self, row: &Row, p: u64, end: u64) -> Result<Option<u64>> {
        let r = row.r as u32;
        let end = end.min(row.ending.column()).min(p) as u32;
        if p >= row.reach || end <= r {
            return Ok(None);
        }
        let firsts = self.firsts()?;
        let reader = self.state_reader.get_or_init(|| StateReader::new(firsts));
        let mut between = &self.stored.index.checkpoints[self.checkpoints_through(r)..self.checkpoints_through(end)];
        let mut columns = r..end;
        while let Some(checkpoint) = between.get(between.len() / 2) {
            let lacks_row = || self.stored.lacks_row(r);
            let piece = holding(&checkpoint.pieces, r..r + 1).first().ok_or_else(lacks_row)?;
            let state = reader.row(&self.stored.states(checkpoint, piece)?, r, checkpoint.column);
            let free = state.ok_or_else(lacks_row)?.free;
            let p = p as u32;
            if p < free.low || p >= free.high || free.holes.contains(&p) {
                columns.start = checkpoint.column;
                between = &between[between.len() / 2 + 1..];
            } else {
                columns.end = checkpoint.column;
                between = &between[..between.len() / 2];
            }
        }
        Ok(self.cells_in(&Area { rows: r..r + 1, columns, values: p..p + 1 })?.first().map(|&[_, q, _]| q.into()))
    }
}
