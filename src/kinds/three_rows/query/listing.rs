//! P-positions in bulk. A replay finds them by column, so they are gathered in bounded chunks and sorted.

use std::ops::{Range, RangeInclusive};

use super::{question::span, replay::Area, table::ThreeRowTable};
use crate::{
    kinds::common::{
        Batch, Fill, Filter, batches,
        fallible::flatten,
        periods::{Row, columns_of, listing::Chunked},
    },
    run::{Error, Result},
    shape::Shape,
};

/// A period goes on for ever, so its values are made this many at a time.
const SETTLED_CHUNK: usize = 1024;

impl ThreeRowTable {
    /// The P-positions (p, q, r) with these q and r, by r and then q. Where q is near
    /// [`Position::MAX_LENGTH`](crate::Position::MAX_LENGTH), p may pass it.
    ///
    /// # Errors
    /// [`NotCovered`](crate::ErrorKind::NotCovered) if an r is past [`Self::max_r`]. A batch fails as [`Self::f`] does.
    ///
    /// ```
    /// # let table = chomp_tablebase::Generator::new("3x10".parse()?).solve()?;
    /// let batch = table.three_rows()?.p_positions(0..=100, 3..=3)?.next().unwrap()?;
    /// assert_eq!(batch.lengths(), [6, 3, 3, 7, 4, 3, 5, 5, 3]);
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn p_positions(
        &self,
        q: RangeInclusive<u64>,
        r: RangeInclusive<u64>,
    ) -> Result<impl Iterator<Item = Result<Batch>> + Send + use<>> {
        let columns = columns_of(&q);
        let mut rows = 0..0;
        if !r.is_empty() && !columns.is_empty() {
            self.require_row(*r.end())?;
            rows = *r.start() as u32..(*r.end() + 1).min(columns.end) as u32;
        }
        self.run.observer().begin("listing positions", rows.len() as u64);
        Ok(batches(3, &self.run, Chunked::new(self.clone().by_row(rows, columns), 3).in_order(3)))
    }

    /// The positions within `board`, which has rows ≤ columns and at most three rows, in rank order.
    pub(super) fn within(&self, board: Shape, filter: Filter) -> Result<Fill> {
        let cols = board.cols();
        if board.rows() < 3 {
            // Row 0 is two-row Chomp, in which the first row of a P-position is the longer by one.
            let columns = 0..if board.rows() == 1 { 1 } else { cols };
            self.run.observer().begin("listing positions", 1);
            return Ok(Chunked::new(self.clone().by_row(0..1, columns), 3).within(board, filter));
        }
        let horizon = self.horizon()?;
        let table = self.clone();
        if cols >= horizon {
            let own = self.board();
            let settled = horizon - 1;
            return Err(Error::not_covered(format!("the {own} table settles boards up to 3x{settled}, not 3x{cols}")));
        }
        // At most p P-positions have a first row of p, so a chunk of such lengths shrinks as they grow.
        let most = self.chunk_cells();
        let from = move |first: u64| {
            let count = (most / (first + most.isqrt())).max(1);
            (first <= cols).then(|| first..(first + count).min(cols + 1))
        };
        let chunks = std::iter::successors(from(1), move |values| from(values.end));
        self.run.observer().begin("listing positions", cols * cols);
        let chunks = chunks.map(move |values| table.with_first_row(values).map(Vec::into_flattened));
        Ok(Chunked::new(chunks, 3).within(board, filter))
    }

    /// Each chunk costs a replay, so they are large. A cell takes 12 bytes, twice or more while lists grow.
    fn chunk_cells(&self) -> u64 {
        (self.run.memory() / 64).clamp(1 << 16, 1 << 22)
    }

    /// The P-positions of these `rows` and `columns`, by row and then column, with the lengths of each in turn.
    fn by_row(self, rows: Range<u32>, columns: Range<u64>) -> impl Iterator<Item = Result<Vec<u64>>> + Send {
        // A row's values before its ending span a little over 0.41·r columns.
        let width = columns.end.saturating_sub(columns.start).min(u64::from(rows.end) / 2).max(16);
        let step = (self.chunk_cells() / width).max(1) as u32;
        let firsts = rows.clone().step_by(step as usize);
        flatten(firsts.map(move |first| self.in_rectangle(first..rows.end.min(first + step), columns.clone())))
    }

    fn in_rectangle(&self, rows: Range<u32>, columns: Range<u64>) -> Result<impl Iterator<Item = Vec<u64>> + use<>> {
        self.run.check_cancelled()?;
        let stored_rows = self.stored.rows(rows.clone())?;
        let before_ending = |row: &Row| columns.start.max(row.r)..columns.end.min(row.ending.column());
        let needed = span(stored_rows.iter().map(before_ending).filter(|columns| !columns.is_empty()));
        let area = Area { rows, columns: needed.start as u32..needed.end as u32, values: 0..u64::MAX };
        let mut cells = self.cells_in(&area)?;
        cells.sort_unstable_by_key(|&[_, q, r]| (r, q));
        self.run.observer().advance(stored_rows.len() as u64);
        let mut cells = cells.into_iter().map(|cell| cell.map(u64::from)).peekable();
        Ok(stored_rows.into_iter().flat_map(move |row| {
            let replayed = std::iter::from_fn(|| cells.next_if(|&[_, _, r]| r == row.r));
            let replayed = Vec::from_iter(replayed.filter(|&[_, q, _]| q < row.ending.column()));
            [replayed.into_flattened()].into_iter().chain(from_ending(row, columns.clone()))
        }))
    }

    /// The P-positions whose first row is one of `values`, sorted.
    fn with_first_row(&self, values: Range<u64>) -> Result<Vec<[u32; 3]>> {
        let rows = 0..(values.end as u32).min(self.stored.last_row + 1);
        // No value is above 2q + 1.
        let columns = (values.start as u32 - 1) / 2..values.end as u32;
        let endings = self.stored.endings(rows.clone())?;
        let mut cells = self.cells_in(&Area { rows, columns, values: values.clone() })?;
        cells.retain(|&[_, q, r]| u64::from(q) < endings[r as usize].0.column());
        for (r, (ending, _)) in (0..).zip(&endings) {
            cells.extend(values.clone().filter_map(|p| Some([p as u32, ending.column_of(p)? as u32, r])));
        }
        cells.sort_unstable();
        self.run.observer().advance((values.end - 1).pow(2) - (values.start - 1).pow(2));
        Ok(cells)
    }
}

/// The P-positions that the ending of `row` has in these `columns`, in chunks.
fn from_ending(row: Row, columns: Range<u64>) -> impl Iterator<Item = Vec<u64>> {
    let starts = (columns.start.max(row.ending.column())..columns.end).step_by(SETTLED_CHUNK);
    let chunk = move |start: u64| {
        let part = start..columns.end.min(start + SETTLED_CHUNK as u64);
        Vec::from_iter(part.map_while(|q| Some([row.ending.value(q)?, q, row.r]))).into_flattened()
    };
    starts.map(chunk).take_while(|chunk| !chunk.is_empty())
}
