//! P-positions in bulk. A replay finds them by column, so they are gathered in bounded batches and sorted.

use std::ops::RangeInclusive;

use super::{ThreeRowTable, replay::Area};
use crate::{
    position::{Position, three_rows::Row},
    run::{Error, Result},
};

/// A visitor of `[p, q, r]`.
type Visit<'a> = dyn FnMut([u64; 3]) -> Result<()> + 'a;

impl ThreeRowTable {
    /// Each batch costs a replay, so they are large. A cell takes 12 bytes, twice or more while lists grow.
    fn batch_cells(&self) -> u64 {
        (self.run.memory() / 64).clamp(1 << 16, 1 << 22)
    }

    /// Visits the P-positions of these rows and columns, by r and then q.
    pub fn for_each_p_position(
        &self,
        r: RangeInclusive<u64>,
        q: RangeInclusive<u64>,
        visit: &mut Visit<'_>,
    ) -> Result<()> {
        if r.is_empty() || q.is_empty() {
            return Ok(());
        }
        self.require_row(*r.end())?;
        let (first_column, end) = (*q.start(), (*q.end()).min(Position::MAX_LENGTH) + 1);
        let (mut next, end_row) = (*r.start() as u32, (*r.end() + 1).min(end) as u32);
        let irregular = |row: &Row| first_column.max(row.r)..end.min(row.ending.column());
        while next < end_row {
            // A row's values before its ending span a little over 0.41·r columns.
            let width = end.saturating_sub(first_column).min(u64::from(end_row) / 2).max(16);
            let span = next..end_row.min(next + (self.batch_cells() / width).max(1) as u32);
            let rows = self.stored.rows(span.clone())?;
            let needed = rows.iter().map(irregular).filter(|columns| !columns.is_empty());
            let columns = needed.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(0..0);
            let area =
                Area { rows: span.clone(), columns: columns.start as u32..columns.end as u32, values: 0..u64::MAX };
            let mut cells = self.cells_in(&area)?;
            cells.sort_unstable_by_key(|&[_, q, r]| (r, q));
            let mut cells = cells.into_iter().map(|cell| cell.map(u64::from)).peekable();
            for row in &rows {
                self.run.check_cancelled()?;
                let replayed = std::iter::from_fn(|| cells.next_if(|cell| cell[2] == row.r));
                replayed.filter(|cell| cell[1] < row.ending.column()).try_for_each(&mut *visit)?;
                let mut tail =
                    (first_column.max(row.ending.column())..end).map_while(|q| Some([row.ending.value(q)?, q, row.r]));
                tail.try_for_each(&mut *visit)?;
            }
            next = span.end;
        }
        Ok(())
    }

    /// Visits the P-positions within 3 × `cols`, in rank order.
    pub fn for_each_within(&self, cols: u64, visit: &mut Visit<'_>) -> Result<()> {
        let horizon = self.horizon()?;
        if cols >= horizon {
            let (board, settled) = (self.board(), horizon - 1);
            return Err(Error::not_covered(format!(
                "the {board} table settles boards up to 3x{settled}, not 3x{cols}"
            )));
        }
        let mut first = 1;
        while first <= cols {
            // Each row has a value at most once, and no row from p on has p.
            let count = (self.batch_cells() / (first + self.batch_cells().isqrt())).max(1);
            let values = first..(first + count).min(cols + 1);
            let rows = 0..(values.end as u32).min(self.stored.last_row + 1);
            // No value is above 2q + 1.
            let columns = (first as u32 - 1) / 2..values.end as u32;
            let endings = self.stored.endings(rows.clone())?;
            let mut cells = self.cells_in(&Area { rows, columns, values: values.clone() })?;
            cells.retain(|&[_, q, r]| u64::from(q) < endings[r as usize].0.column());
            for (r, (ending, _)) in (0..).zip(&endings) {
                cells.extend(values.clone().filter_map(|p| Some([p as u32, ending.column_of(p)? as u32, r])));
            }
            cells.sort_unstable();
            cells.into_iter().try_for_each(|cell| visit(cell.map(u64::from)))?;
            first = values.end;
        }
        Ok(())
    }
}
