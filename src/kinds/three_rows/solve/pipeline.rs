//! Cuts a sweep into layers of tiles.
//!
//! Strips of columns follow each other up the rows. In a layer each open strip passes through a segment of rows that
//! the strip before it has left, so no two touch the same row:
//!
//! ```text
//! rows, rising →   edge | segment | segment |     | segment | tip
//!                       strip 9     strip 8         strip 7
//! ```
//!
//! A strip that ends at a stop copies the rows as it passes them. The layer after its last encodes that copy, a block
//! to a tile, and the report is handed out during the layer after that.

use std::{collections::VecDeque, ops::Range};

use super::{
    band::{Findings, Scratch, Tip},
    columns::Columns,
    diagonal::Diagonal,
    edge::Edge,
    layout::{BAND, SQUARE},
    plan::Plan,
    reports::{Draft, Encoder, Report},
    segment::{Loan, Segment},
    strip::{Passage, Strip},
    tuning::Tuning,
};
use crate::{
    kinds::three_rows::terms::RowStates,
    run::{Result, Run},
    sweep::{Workers, in_layers},
};

/// A part of a sweep whose end is known beforehand.
#[derive(Clone, Copy)]
pub(super) struct Leg<'a> {
    /// The first column that is not swept. It is a multiple of [`BAND`], as are the stops.
    pub end: u32,
    /// The columns before which a report is due, rising.
    pub stops: &'a [u32],
    pub encoder: Option<Encoder<'a>>,
    pub plan: Plan,
}

/// What a sweep changes, besides the diagonal.
pub(super) struct Front {
    /// The first column of the next strip.
    pub column: u32,
    pub last_row: u32,
    pub edge: Edge,
    /// The rows past the edge. The words of some rows that have gone to the edge may still come before them.
    pub rows: RowStates,
    pub tip: Tip,
}

/// [`Passage::sweep`] on some CPU path. It is called through a pointer so that the layers are compiled only once.
pub(super) type Sweep<'a> = &'a (dyn Fn(Passage<'_, '_>, &mut Scratch) -> Result<()> + Sync);

enum StripTile<'a, 'rows> {
    Sweep(Passage<'a, 'rows>),
    Encode { draft: &'a Draft, encoder: Encoder<'a>, rows: Range<u32> },
}

/// The strips of one leg, on their way through the rows.
pub(super) struct Pipeline<'a> {
    front: &'a mut Front,
    diagonal: &'a Diagonal,
    tuning: Tuning,
    leg: Leg<'a>,
    /// The open strips, from the newest, which is in the lowest rows.
    strips: VecDeque<Strip>,
    /// The memory of finished strips.
    spare_bands: Vec<Vec<Columns>>,
    /// From the strip that the last layer finished.
    unencoded: Option<Draft>,
    findings: Findings,
}

impl<'a> Pipeline<'a> {
    pub fn new(front: &'a mut Front, diagonal: &'a Diagonal, tuning: Tuning, leg: Leg<'a>, findings: Findings) -> Self {
        Self {
            front,
            diagonal,
            tuning,
            leg,
            strips: VecDeque::new(),
            spare_bands: Vec::new(),
            unencoded: None,
            findings,
        }
    }

    /// Sweeps to the end of the leg, and gives `receive` each report in order.
    pub fn run(
        mut self,
        sweep: Sweep<'_>,
        receive: &mut (dyn FnMut(Report) -> Result<()> + Send),
        run: &Run,
    ) -> Result<Findings> {
        let most_workers = self.leg.plan.workers;
        let next_layer = |workers: &Workers<'_, Scratch>| {
            let is_done = self.front.column >= self.leg.end && self.strips.is_empty() && self.unencoded.is_none();
            if is_done { Ok(None) } else { self.solve_layer(sweep, workers).map(Some) }
        };
        let write = |report: Option<Report>| report.map_or(Ok(()), &mut *receive);
        in_layers(run, most_workers, || Ok(Scratch::default()), next_layer, write)?;
        Ok(self.findings)
    }

    /// Returns the report that the layer completes, if there is one.
    fn solve_layer(&mut self, sweep: Sweep<'_>, workers: &Workers<'_, Scratch>) -> Result<Option<Report>> {
        let has_new_strip = self.open_strip();
        let closes_strip = self.strips.back().is_some_and(|oldest| oldest.tiles_left == 1);
        let loans = self.next_rows(has_new_strip, closes_strip);
        let Front { edge, rows, tip, .. } = &mut *self.front;
        let mut segments = Segment::lend(rows, &loans);

        let passage = |(strip, segment)| Passage { strip, segment, edge: None, tip: None };
        let mut passages = Vec::from_iter(self.strips.iter_mut().zip(&mut segments).map(passage));
        if let Some(newest) = passages.first_mut() {
            newest.edge = has_new_strip.then_some(edge);
        }
        if let Some(oldest) = passages.last_mut() {
            oldest.tip = closes_strip.then_some(tip);
        }
        let mut tiles = Vec::from_iter(passages.into_iter().map(StripTile::Sweep));
        let draft = self.unencoded.take();
        if let Some((draft, encoder)) = draft.as_ref().zip(self.leg.encoder) {
            tiles.extend(draft.block_rows(encoder).map(|rows| StripTile::Encode { draft, encoder, rows }));
        }
        let blocks = workers.solve(tiles, |tile, scratch| match tile {
            StripTile::Sweep(passage) => sweep(passage, scratch).map(|()| None),
            StripTile::Encode { draft, encoder, rows } => draft.encode(rows, encoder, self.tuning, self.diagonal),
        })?;

        let listed = Vec::from_iter(segments.into_iter().flat_map(|segment| segment.listed));
        rows.listed.extend(listed);
        rows.listed.sort_by_key(|row| row.r);
        if closes_strip {
            self.close_strip();
        }
        // A strip cannot end before the one ahead of it, so its last tile may have to wait.
        for strip in &mut self.strips {
            strip.tiles_left = (strip.tiles_left - 1).max(1);
        }
        Ok(draft.map(|draft| Report { blocks: blocks.into_iter().flatten().collect(), ..draft.report }))
    }

    /// Opens the next strip, if a worker is free and the strip ahead has passed the rows that it will take to the edge.
    fn open_strip(&mut self) -> bool {
        let Leg { end, stops, encoder, plan } = self.leg;
        let start = self.front.column;
        if start >= end || self.strips.len() == plan.workers {
            return false;
        }
        let next_stop = stops.get(stops.partition_point(|&stop| stop <= start)).copied();
        let columns = start..(start + 1).next_multiple_of(plan.strip_columns).min(next_stop.unwrap_or(end));
        let edge_end = Edge::end(columns.end - BAND);
        if self.strips.front().is_some_and(|ahead| ahead.next_row < edge_end) {
            return false;
        }

        let mut bands = self.spare_bands.pop().unwrap_or_default();
        bands.resize_with((plan.strip_columns / BAND) as usize, || Columns::new(self.front.last_row));
        self.front.column = columns.end;
        self.front.fit_words();
        self.strips.push_front(Strip {
            next_row: self.front.edge.end_row(),
            tiles_left: plan.tiles(self.front.rows_before(start).saturating_sub(edge_end)),
            bands,
            findings: self.findings.branch(),
            draft: (next_stop == Some(columns.end)).then(|| Draft::new(columns.end, encoder.is_some())),
            columns,
        });
        true
    }

    /// For each open strip, the rows of its next segment.
    fn next_rows(&self, has_new_strip: bool, closes_strip: bool) -> Vec<Loan> {
        let next_rows = |(index, strip): (usize, &Strip)| {
            let tip_row = self.front.rows_before(strip.columns.start);
            let ahead = self.strips.get(index + 1);
            if closes_strip && ahead.is_none() {
                return Loan { rows: strip.next_row..tip_row, room_end: self.front.rows_before(strip.columns.end) };
            }
            let edge = (has_new_strip && index == 0).then_some(&self.front.edge);
            let share =
                self.leg.plan.share(tip_row - strip.next_row, strip.tiles_left, edge.map(|edge| edge.rows.len()));
            let wanted = strip.next_row.max(Edge::end(strip.columns.end - BAND)) + share;
            let end = wanted.next_multiple_of(SQUARE as u32).min(ahead.map_or(tip_row, |ahead| ahead.next_row));
            Loan { rows: strip.next_row..end, room_end: end }
        };
        self.strips.iter().enumerate().map(next_rows).collect()
    }

    fn close_strip(&mut self) {
        let Some(Strip { bands, findings, draft, .. }) = self.strips.pop_back() else { return };
        self.spare_bands.push(bands);
        self.findings.add(findings);
        self.unencoded = draft;
    }
}

impl Front {
    /// How many rows have a value before `column`.
    fn rows_before(&self, column: u32) -> u32 {
        column.min(self.last_row + 1)
    }

    /// Makes room for the words of the open strips' new rows. Now and then, drops those of the rows at the edge.
    fn fit_words(&mut self) {
        let unused = (self.edge.end_row() - self.rows.first_row) as usize;
        if unused > self.rows.words.len() / 16 {
            self.rows.words.drain(..unused);
            self.rows.first_row = self.edge.end_row();
        }
        let count = self.rows_before(self.column) - self.rows.first_row;
        self.rows.words.resize(count as usize, RowStates::LISTED);
    }
}
