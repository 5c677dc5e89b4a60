//! One worker, which takes a band of columns through the rows, by the kernel or the exact step.

use std::{ops::Range, sync::atomic::AtomicU32};

use super::{
    BAND, Tuning,
    columns::Columns,
    diagonal::{Diagonal, Frontier},
    edge::{Edge, EdgeRow},
    exact::ExactRow,
    stretch::Stretcher,
    windows::TILE,
};
use crate::{
    position::three_rows::{ListedRow, RowStates},
    run::vector::Lanes,
};

/// Fewer rows are quicker by the exact step.
const SHORTEST_STRETCH: usize = 2 * TILE;
/// A younger row has its windows too close for a stretch.
const YOUNGEST_WORD: u32 = 68;

/// `[p, q, r]`, with p = f(q, r).
pub type Cell = [u32; 3];

/// The values that a caller wants to see. The kernel keeps none, so their rows take the exact step.
pub trait Watch: Sync {
    /// The first row from `from` on with a wanted value in `columns`; `u32::MAX` if there is none.
    fn next_row(&self, columns: Range<u32>, from: u32) -> u32;

    /// Whether a cell of such a row is wanted.
    fn wants(&self, cell: Cell) -> bool;

    /// Where to count, for each value, the cells that have it. This needs no exact step.
    fn counts(&self) -> &[AtomicU32] {
        &[]
    }
}

/// The newest rows, and the end of the diagonal.
pub(super) struct Tip {
    pub rows: RowStates,
    pub frontier: Frontier,
    /// No row past the last can have a value below this, in the columns so far.
    pub horizon: u32,
}

pub(super) struct Band<'a, L> {
    lanes: L,
    diagonal: &'a Diagonal,
    tuning: Tuning,
    watch: Option<&'a dyn Watch>,
    columns: Columns,
    stretcher: Stretcher,
    exact: ExactRow,
    pub seen: Vec<Cell>,
    /// How often a check of the kernel failed.
    pub fallbacks: u64,
}

impl<'a, L: Lanes> Band<'a, L> {
    pub fn new(lanes: L, diagonal: &'a Diagonal, tuning: Tuning, watch: Option<&'a dyn Watch>) -> Self {
        let (columns, stretcher, exact, seen) = Default::default();
        Self { lanes, diagonal, tuning, watch, columns, stretcher, exact, seen, fallbacks: 0 }
    }

    /// Begins the band at `start`, and takes it through the rows at the edge.
    pub fn begin(&mut self, start: u32, edge: &mut Edge) {
        self.lanes.enter(
            #[inline(always)]
            || self.columns.reset(start, &edge.retired),
        );
        self.stretcher.begin_band(start);
        for edge_row in &mut edge.rows {
            let (row, see) = edge_row.split();
            self.step(row, see);
        }
    }

    /// Moves to `edge` those of `rows` that have reached it, and takes the band through them.
    pub fn admit(&mut self, rows: &mut RowStates, edge: &mut Edge) {
        let RowStates { first_row, words, listed } = rows.take_before(Edge::end(self.columns.start));
        let mut listed = listed.into_iter();
        for (r, word) in (first_row..).zip(words) {
            let mut edge_row = EdgeRow::new(self.write_out(r, word, &mut listed));
            let (row, see) = edge_row.split();
            self.step(row, see);
            edge.rows.push_back(edge_row);
        }
    }

    /// Starts the rows of the band's own columns, up to `last_row`.
    pub fn give_birth(&mut self, tip: &mut Tip, last_row: u32, mut edge: Option<&mut Edge>) {
        let start = self.columns.start;
        for r in start..(start + BAND).min(last_row + 1) {
            let mut newborn = EdgeRow::new(ListedRow { r, free: tip.frontier.free.clone(), ended: None });
            let ((row, mut see), mut first) = (newborn.split(), None);
            let first_value = &mut first;
            self.step(row, move |q, p, examined| {
                first_value.get_or_insert(p);
                see(q, p, examined);
            });
            tip.frontier.push(first.expect("a row has a value in its own column"), self.diagonal);
            match edge.as_mut().filter(|_| r < Edge::end(start)) {
                Some(edge) => {
                    edge.rows.push_back(newborn);
                    tip.rows.first_row += 1;
                }
                None => tip.rows.push_listed(newborn.row),
            }
        }
    }

    /// Ends the band, once it has passed every row up to `last_row`.
    pub fn finish(&mut self, tip: &mut Tip, last_row: u32) {
        let start = self.columns.start;
        for q in start.max(last_row + 1)..start + BAND {
            tip.horizon = tip.horizon.min(self.exact.peek(&tip.frontier.free, q, &mut self.columns, self.diagonal));
        }
        self.columns.count_values(self.watch.map_or(&[], Watch::counts));
    }

    /// Takes the band through `rows`.
    pub fn advance(&mut self, rows: &mut RowStates) {
        let (span, mut listed) = (rows.rows(), std::mem::take(&mut rows.listed).into_iter());
        // After a failure the stretches halve, until they have passed the rows that it lay in.
        let (mut r, mut longest, mut suspect_end) = (span.start, usize::MAX, 0);
        while r < span.end {
            let words = &mut rows.words[(r - span.start) as usize..];
            let end = listed.as_slice().first().map_or(span.end, |row| row.r).min(self.next_watched(r));
            let wanted = ((end - r) as usize).min(if r < suspect_end { longest } else { usize::MAX });
            match self.try_stretch(r, &mut words[..wanted]) {
                Some(Ok(done)) => r += done as u32,
                Some(Err(failed)) => (longest, suspect_end) = (failed / 2, r + failed as u32),
                None => {
                    let mut row = self.write_out(r, words[0], &mut listed);
                    self.step(&mut row, |_, _, _| ());
                    let next = self.columns.start + BAND;
                    let word = (next - r >= YOUNGEST_WORD).then(|| self.tuning.pack(&row, next, self.diagonal));
                    words[0] = word.flatten().unwrap_or_else(|| {
                        rows.listed.push(row);
                        RowStates::LISTED
                    });
                    r += 1;
                }
            }
        }
    }

    /// How many of `words` the kernel did, or how many it failed in; `None` if it cannot start.
    fn try_stretch(&mut self, r: u32, words: &mut [u64]) -> Option<Result<usize, usize>> {
        if words.len() < SHORTEST_STRETCH || !r.is_multiple_of(TILE as u32) {
            return None;
        }
        let Self { lanes, diagonal, tuning, columns, stretcher, fallbacks, .. } = self;
        lanes.enter(
            #[inline(always)]
            || {
                let (start, rows) = stretcher.measure(r, words.len(), tuning.margins, columns, diagonal)?;
                let held = stretcher.run(*lanes, start, &mut words[..rows], columns, diagonal);
                *fallbacks += u64::from(!held);
                Some(if held { Ok(rows) } else { Err(rows) })
            },
        )
    }

    fn write_out(&self, r: u32, word: u64, listed: &mut impl Iterator<Item = ListedRow>) -> ListedRow {
        match word {
            RowStates::LISTED => listed.next(),
            _ => self.tuning.unpack(r, word, self.columns.start, self.diagonal),
        }
        .expect("every row is listed, or is a word in a sound frame")
    }

    fn next_watched(&self, from: u32) -> u32 {
        self.watch.map_or(u32::MAX, |watch| watch.next_row(self.columns.start..self.columns.start + BAND, from))
    }

    fn step(&mut self, row: &mut ListedRow, mut see: impl FnMut(u32, u32, u32)) {
        let (r, watch) = (row.r, self.watch.filter(|_| self.next_watched(row.r) == row.r));
        self.lanes.enter(
            #[inline(always)]
            || {
                self.exact.step(row, &mut self.columns, self.diagonal, |q, p, examined| {
                    see(q, p, examined);
                    if watch.is_some_and(|watch| watch.wants([p, q, r])) {
                        self.seen.push([p, q, r]);
                    }
                });
            },
        );
    }
}
