//! P-positions in bulk. A replay finds them by column, so to list them by row they are gathered in chunks and sorted.

use std::{
    f64::consts::SQRT_2,
    ops::{Range, RangeInclusive},
};

use super::{question::span, replay::Area, table::ThreeRowTable};
use crate::{
    kinds::{
        common::{
            Batch, Fill, Filter, batches,
            fallible::flatten,
            periods::{Row, columns_of, listing::Chunked},
        },
        three_rows::solve::{cells_before, memory_bytes, time_left, workers},
    },
    run::{Error, Estimate, Result, Run},
    shape::Shape,
};

/// A period goes on for ever, so its values are made this many at a time.
const SETTLED_CHUNK: usize = 1024;
/// What each row counts on the progress bar, so that the bar moves during the replay of a single row.
const ROW_WORK: u64 = 100;
/// Fewer cells than this are swept in a moment.
const SLIGHT_CELLS: f64 = 1e7;
/// To start a replay takes as long, for each row, as to sweep so many cells.
const STARTING_CELLS_A_ROW: u64 = 300;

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
        if !r.is_empty() && !columns.is_empty() {
            self.require_row(*r.end())?;
        }
        let rows = rows_of(&r, &columns);
        self.run.observer().begin("listing positions", ROW_WORK * rows.len() as u64);
        Ok(batches(3, &self.run, Chunked::new(self.clone().by_row(rows, columns), 3).in_order(3)))
    }

    /// The positions within `board`, which has rows ≤ columns and at most three rows, in rank order.
    pub(super) fn within(&self, board: Shape, filter: Filter) -> Result<Fill> {
        let cols = board.cols();
        if board.rows() < 3 {
            // Row 0 is two-row Chomp, in which the first row of a P-position is the longer by one.
            let columns = 0..if board.rows() == 1 { 1 } else { cols };
            self.run.observer().begin("listing positions", ROW_WORK);
            return Ok(Chunked::new(self.clone().by_row(0..1, columns), 3).within(board, filter));
        }
        let horizon = self.horizon()?;
        if cols >= horizon {
            let own = self.board();
            let settled = horizon - 1;
            return Err(Error::not_covered(format!("the {own} table settles boards up to 3x{settled}, not 3x{cols}")));
        }
        self.run.observer().begin("listing positions", cols * cols);
        Ok(Chunked::new(self.clone().by_first_row(cols as u32), 3).within(board, filter))
    }

    /// The P-positions of these `rows` and `columns`, by row and then column, with the lengths of each in turn.
    fn by_row(self, rows: Range<u32>, columns: Range<u64>) -> impl Iterator<Item = Result<Vec<u64>>> + Send {
        let chunks = row_chunks(rows, &columns, &self.run);
        flatten(chunks.map(move |rows| self.in_rectangle(rows, columns.clone())))
    }

    fn in_rectangle(&self, rows: Range<u32>, columns: Range<u64>) -> Result<impl Iterator<Item = Vec<u64>> + use<>> {
        self.run.check_cancelled()?;
        let stored_rows = self.stored.rows(rows.clone())?;
        let before_ending = |row: &Row| columns.start.max(row.r)..columns.end.min(row.ending.column());
        let needed = span(stored_rows.iter().map(before_ending).filter(|columns| !columns.is_empty()));
        let area = Area { rows, columns: needed.start as u32..needed.end as u32, values: 0..u64::MAX };
        let mut cells = self.cells_in(&area, ROW_WORK * stored_rows.len() as u64)?;
        cells.sort_unstable_by_key(|&[_, q, r]| (r, q));
        let mut cells = cells.into_iter().map(|cell| cell.map(u64::from)).peekable();
        Ok(stored_rows.into_iter().flat_map(move |row| {
            let replayed = std::iter::from_fn(|| cells.next_if(|&[_, _, r]| r == row.r));
            let replayed = Vec::from_iter(replayed.filter(|&[_, q, _]| q < row.ending.column()));
            [replayed.into_flattened()].into_iter().chain(from_ending(row, columns.clone()))
        }))
    }
}

/// Those of the rows `r` that start before the last of these `columns`.
fn rows_of(r: &RangeInclusive<u64>, columns: &Range<u64>) -> Range<u32> {
    if r.is_empty() || columns.is_empty() { 0..0 } else { *r.start() as u32..(*r.end() + 1).min(columns.end) as u32 }
}

/// Each chunk costs a replay, so they are large. A cell takes 12 bytes, twice or more while lists grow.
fn chunk_cells(run: &Run) -> u64 {
    (run.memory() / 64).clamp(1 << 16, 1 << 22)
}

/// Cuts `rows` into those that one replay lists.
fn row_chunks(rows: Range<u32>, columns: &Range<u64>, run: &Run) -> impl Iterator<Item = Range<u32>> + use<> {
    // A row's values before its ending span a little over 0.41·r columns.
    let width = columns.end.saturating_sub(columns.start).min(u64::from(rows.end) / 2).max(16);
    let step = (chunk_cells(run) / width).max(1) as u32;
    rows.clone().step_by(step as usize).map(move |first| first..rows.end.min(first + step))
}

/// What the replays of [`ThreeRowTable::p_positions`] would take, in a table that has the rows `r`.
pub(crate) fn estimate_replays(q: &RangeInclusive<u64>, r: &RangeInclusive<u64>, run: &Run) -> Result<Estimate> {
    let columns = columns_of(q);
    let rows = rows_of(r, &columns);
    let mut cells = 0.0;
    for chunk in row_chunks(rows.clone(), &columns, run) {
        // Each row ends, or starts its period, near the column √2·r.
        let start = columns.start.max(chunk.start.into());
        let end = columns.end.min((SQRT_2 * f64::from(chunk.end)) as u64);
        if start < end {
            let swept = cells_before(end as u32, chunk.end).saturating_sub(cells_before(start as u32, chunk.end));
            cells += (swept + STARTING_CELLS_A_ROW * u64::from(chunk.end)) as f64;
        }
    }
    if cells < SLIGHT_CELLS {
        return Ok(Estimate::default());
    }
    let whole_sweep = time_left(0, rows.end, &run.for_sample()?)?.as_secs_f64();
    let workers = workers(rows.end, run);
    let seconds = whole_sweep * cells / cells_before(u32::MAX, rows.end).max(1) as f64 / run.at_once(workers);
    Ok(Estimate::new(seconds, memory_bytes(rows.end, workers), 0))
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
