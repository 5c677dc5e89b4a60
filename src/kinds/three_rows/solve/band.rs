//! Takes one band of columns through rows, by the vector kernel where it can and by the exact step elsewhere.

use super::{
    census::{FallingTables, take_census},
    columns::Columns,
    diagonal::{Diagonal, Frontier},
    edge::{Edge, EdgeRow},
    exact::ExactRow,
    kernel::MOST_ROWS,
    layout::{BAND, SQUARE},
    segment::Segment,
    stretch::{Buffers, Stretch},
    tuning::Tuning,
    watch::{PPosition, Watch},
};
use crate::{
    kinds::three_rows::{
        distances::{DistanceTally, decade_end},
        terms::{ListedRow, RowStates},
    },
    run::vector::Lanes,
};

/// A *stretch* is the rows of one call of the kernel. Fewer than this are quicker by the exact step.
const SHORTEST_STRETCH: usize = 2 * SQUARE;
/// In a row that started fewer columns ago, the two windows of a word would be too close for the kernel.
const YOUNGEST_WORD: u32 = 68;

/// What stays the same for every band.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub last_row: u32,
    pub diagonal: &'a Diagonal,
    pub tuning: Tuning,
    pub watch: Option<&'a dyn Watch>,
}

/// The *tip* is the newest end of the rows, where row r starts in column r.
pub(super) struct Tip {
    pub frontier: Frontier,
    /// No row past the last can have a value below this, in the columns so far.
    pub horizon: u32,
    /// How many rows' first values the caller has.
    pub firsts_reported: usize,
}

/// A thread's scratch space.
#[derive(Default)]
pub(super) struct Scratch {
    buffers: Buffers,
    exact: ExactRow,
    tables: FallingTables,
}

/// What a sweep notes on its way, besides the rows' endings.
#[derive(Default)]
pub(super) struct Findings {
    /// The P-positions that the [`Watch`] wants.
    pub seen: Vec<PPosition>,
    /// How often a check of the kernel failed.
    pub fallbacks: u64,
    /// The distances of all values, if they are wanted.
    pub tally: Option<DistanceTally>,
}

impl Findings {
    /// Those of a new strip, which are [added](Self::add) to these when it ends.
    pub fn branch(&self) -> Self {
        Self { tally: self.tally.as_ref().map(DistanceTally::branch), ..Self::default() }
    }

    pub fn add(&mut self, other: Self) {
        self.seen.extend(other.seen);
        self.fallbacks += other.fallbacks;
        if let Some((tally, other)) = self.tally.as_mut().zip(other.tally) {
            tally.merge(&other);
        }
    }
}

/// What came of giving some rows to the kernel.
enum Attempt {
    /// So many rows have passed the band.
    Passed(usize),
    /// A check failed within so many rows, and nothing was changed.
    Failed(usize),
    /// The first row needs the exact step.
    Unfit,
}

/// One band at work. It [begins](Self::begin) at the edge, [advances](Self::advance) through each segment in turn,
/// and [finishes](Self::finish) at the tip.
pub(super) struct Band<'a, L> {
    pub lanes: L,
    pub context: Context<'a>,
    pub columns: &'a mut Columns,
    pub scratch: &'a mut Scratch,
    pub findings: &'a mut Findings,
}

impl<'a, L: Lanes> Band<'a, L> {
    /// Begins the band at `start`, and takes it through the `edge`, which first gets the oldest rows of `segment`.
    pub fn begin(&mut self, start: u32, edge: &mut Edge, segment: &mut Segment<'_>) {
        self.columns.begin(start, &edge.retired.pattern);
        let Segment { rows, words, listed } = segment.take_before(Edge::end(start));
        let mut listed = listed.into_iter();
        for (r, word) in rows.zip(words) {
            let row = self.write_out(r, *word, &mut listed);
            edge.rows.push_back(EdgeRow::new(row));
        }
        for row in &mut edge.rows {
            self.step_at_edge(row);
        }
    }

    /// Takes the band through `segment`.
    pub fn advance(&mut self, segment: &mut Segment<'_>) {
        let span = segment.rows.clone();
        let mut listed = std::mem::take(&mut segment.listed).into_iter();
        segment.listed.reserve(listed.len());
        // After a failure the stretches halve, until they have passed the rows that it lay in.
        let mut longest = MOST_ROWS;
        let mut suspect_end = 0;
        let mut r = span.start;
        while r < span.end {
            let words = &mut segment.words[(r - span.start) as usize..];
            let next_listed = listed.as_slice().first().map_or(span.end, |row| row.r);
            let next_decade = if self.findings.tally.is_some() { decade_end(r) } else { u32::MAX };
            let end = next_listed.min(next_decade).min(self.next_watched(r));
            let wanted = ((end - r) as usize).min(if r < suspect_end { longest } else { MOST_ROWS });
            match self.try_stretch(r, &mut words[..wanted]) {
                Attempt::Passed(done) => r += done as u32,
                Attempt::Failed(failed) => {
                    longest = failed / 2;
                    suspect_end = r + failed as u32;
                }
                Attempt::Unfit => {
                    let mut row = self.write_out(r, words[0], &mut listed);
                    self.step(&mut row);
                    let word = self.word_after_band(&row);
                    words[0] = word.unwrap_or(RowStates::LISTED);
                    if word.is_none() {
                        segment.listed.push(row);
                    }
                    r += 1;
                }
            }
            self.columns.release(self.column_reader(), self.context.diagonal);
        }
    }

    /// Starts the rows of the band's own columns, after `segment`, and ends the band. Only in the first
    /// bands is a row started at the `edge`.
    pub fn finish(&mut self, segment: &mut Segment<'_>, tip: &mut Tip, mut edge: Option<&mut Edge>) {
        let Context { last_row, diagonal, .. } = self.context;
        let start = self.columns.start;
        let edge_end = Edge::end(start);
        for r in start..(start + BAND).min(last_row + 1) {
            let mut row = ListedRow { r, free: tip.frontier.free.clone(), ended: None };
            match edge.as_mut().filter(|_| r < edge_end) {
                Some(edge) => {
                    let mut row = EdgeRow::new(row);
                    self.step_at_edge(&mut row);
                    edge.rows.push_back(row);
                    segment.skip_row();
                }
                None => {
                    self.step(&mut row);
                    segment.push_listed(row);
                }
            }
            tip.frontier.push(self.scratch.exact.values[(r - start) as usize], diagonal);
        }
        if last_row + 1 < start + BAND {
            let least = self.scratch.exact.least_for(last_row + 1, &tip.frontier.free, self.columns, diagonal);
            tip.horizon = tip.horizon.min(least);
        }
        self.columns.finish(self.column_reader(), diagonal);
    }

    /// Gives the kernel as many of `words` as it can take. They are the rows from `r` on.
    fn try_stretch(&mut self, r: u32, words: &mut [u64]) -> Attempt {
        if words.len() < SHORTEST_STRETCH || !r.is_multiple_of(SQUARE as u32) {
            return Attempt::Unfit;
        }
        let Self { lanes, context, columns, scratch, findings } = self;
        let Context { diagonal, tuning, .. } = *context;
        let is_traced = findings.tally.is_some();
        lanes.enter(
            #[inline(always)]
            || {
                let stretch = Stretch::measure(r, words.len(), tuning.margins, columns, diagonal);
                let Some(stretch) = stretch else { return Attempt::Unfit };
                let words = &mut words[..stretch.rows];
                if !stretch.run(*lanes, words, columns, diagonal, &mut scratch.buffers, is_traced) {
                    findings.fallbacks += 1;
                    return Attempt::Failed(stretch.rows);
                }
                if let Some(tally) = &mut findings.tally {
                    let Scratch { buffers, tables, .. } = scratch;
                    take_census(*lanes, &stretch, columns.start, &buffers.trace, diagonal.gaps(), tables, tally);
                }
                Attempt::Passed(stretch.rows)
            },
        )
    }

    /// The word of a `row` that has passed the band, if the kernel could take it in the next one.
    fn word_after_band(&self, row: &ListedRow) -> Option<u64> {
        let next = self.columns.start + BAND;
        if next - row.r < YOUNGEST_WORD {
            return None;
        }
        self.context.tuning.pack(row, next, self.context.diagonal.gaps())
    }

    /// Row `r` in full: from its word or, if it has none, the next of `listed`.
    fn write_out(&self, r: u32, word: u64, listed: &mut impl Iterator<Item = ListedRow>) -> ListedRow {
        match word {
            RowStates::LISTED => listed.next(),
            _ => self.context.tuning.unpack(r, word, self.columns.start, self.context.diagonal.gaps()),
        }
        .expect("every row is listed, or is a word with sound windows")
    }

    fn column_reader(&self) -> Option<&'a dyn Watch> {
        self.context.watch.filter(|watch| watch.reads_columns())
    }

    fn next_watched(&self, from: u32) -> u32 {
        let start = self.columns.start;
        self.context.watch.map_or(u32::MAX, |watch| watch.next_row(start..start + BAND, from))
    }

    fn step_at_edge(&mut self, row: &mut EdgeRow) {
        let start = self.columns.start;
        row.note_free_values(start);
        let (first, values) = self.step(&mut row.row);
        row.note_values(first, values);
    }

    /// The first of the band's columns that `row` has, and its values from there on.
    fn step(&mut self, row: &mut ListedRow) -> (u32, &[u32]) {
        let found = self.lanes.enter(
            #[inline(always)]
            || self.scratch.exact.step(row, self.columns, self.context.diagonal),
        );
        let first = self.columns.start + found.start as u32;
        let values = &self.scratch.exact.values[found];
        if let Some(watch) = self.context.watch.filter(|_| self.next_watched(row.r) == row.r) {
            let positions = (first..).zip(values).map(|(q, &p)| [p, q, row.r]);
            self.findings.seen.extend(positions.filter(|&position| watch.wants(position)));
        }
        if let Some(tally) = &mut self.findings.tally {
            tally.add(row.r, first, values);
        }
        (first, values)
    }
}
