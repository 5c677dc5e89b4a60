//! A sweep between two bands: how it starts, and how it goes on.

use std::{
    f64::consts::SQRT_2,
    iter::successors,
    mem::take,
    sync::{Mutex, RwLock},
};

use super::{
    band::{Context, Tip},
    diagonal::Diagonal,
    edge::Edge,
    estimates::{shape, workers},
    grid::{Grid, Shape},
    layout::BAND,
    reports::{Encoder, Reporting},
    tasks::{GridTasks, Receive},
    tuning::Tuning,
    watch::{Cell, Watch},
};
use crate::{
    position::three_rows::{Ending, RowStates},
    run::{
        Result, Run,
        vector::{Lanes, with_lanes},
    },
    solve::sink::lock,
};

/// The rows up to `last_row`, before some column. After an error it is of no more use.
pub struct ThreeRowSolver {
    column: u32,
    last_row: u32,
    tuning: Tuning,
    diagonal: Diagonal,
    edge: Edge,
    /// The rows past the edge, in pieces of any length.
    rows: Vec<RowStates>,
    tip: Tip,
    pub(super) fallbacks: u64,
}

/// One job for the scheduler.
pub(super) struct Leg<'a> {
    pub end: u32,
    pub watch: Option<&'a dyn Watch>,
    pub stops: &'a [u32],
    pub encoder: Option<Encoder<'a>>,
    pub receive: Receive<'a>,
    pub workers: usize,
    pub shape: Shape,
}

impl ThreeRowSolver {
    /// A sweep from the start.
    pub fn new(last_row: u32, tuning: Tuning) -> Self {
        Self::at(0, last_row, &[], u32::MAX, tuning)
    }

    /// A sweep before `column`, a multiple of [`BAND`], with the first value of each earlier row.
    /// It is ready once it has been given the [`Self::add_states`] and then the [`Self::add_ending`].
    pub fn at(column: u32, last_row: u32, firsts: &[u32], horizon: u32, tuning: Tuning) -> Self {
        let (diagonal, frontier) = Diagonal::of(firsts, last_row + 1, tuning.diagonal_slack);
        let tip = Tip { frontier, horizon, firsts_reported: firsts.len() };
        let edge = Edge::new(column, column.min(last_row + 1));
        Self { column, last_row, tuning, diagonal, edge, rows: Vec::new(), tip, fallbacks: 0 }
    }

    /// Adds the next rows of a checkpoint. It fails if a word stands for no row.
    #[must_use]
    pub fn add_states(&mut self, states: &RowStates) -> Option<()> {
        let states = states.slice(0..self.last_row + 1);
        let mut words = states.rows().zip(&states.words).filter(|&(_, &word)| word != RowStates::LISTED);
        // The rows that a word can stand for are consecutive, so the two ends are enough to try.
        for (r, &word) in words.next().into_iter().chain(words.next_back()) {
            self.tuning.unpack(r, word, self.column, self.diagonal.gaps())?;
        }
        if !states.words.is_empty() {
            self.edge.first_row = self.edge.first_row.min(states.first_row);
            self.rows.push(states);
        }
        Some(())
    }

    /// Adds the ending of the next row, from row 0 on. It must be given for each row with no state,
    /// and for each whose ending has begun.
    pub fn add_ending(&mut self, r: u32, ending: &Ending) {
        if r < self.edge.first_row { self.edge.retired.add(ending) } else { self.edge.known.push_back(ending.clone()) }
    }

    /// The next column.
    pub fn column(&self) -> u32 {
        self.column
    }

    /// The least value that any row past the last could have in the columns so far. Once the sweep is
    /// finished, the rows hold every P-position whose first row is shorter.
    pub fn horizon(&self) -> u32 {
        self.tip.horizon
    }

    /// Sweeps the whole bands that reach `column`, and returns the cells that `watch` wants, in no
    /// order. It may leave out a cell that its row's ending answers for.
    pub fn advance(&mut self, column: u32, watch: Option<&dyn Watch>, run: &Run) -> Result<Vec<Cell>> {
        let (end, workers) = (column.next_multiple_of(BAND), workers(self.last_row, run));
        let shape = shape(self.last_row, workers);
        let leg = Leg { end, watch, stops: &[], encoder: None, receive: &mut |_| Ok(()), workers, shape };
        with_lanes!(run.cpu(), |lanes| self.perform(lanes, leg, run))
    }

    /// Sweeps until every row has its ending and the horizon is final. Of `watch` only the counts are kept.
    pub fn finish(&mut self, reporting: Reporting<'_>, watch: Option<&dyn Watch>, run: &Run) -> Result<()> {
        let (Reporting { next_stop, encoder, receive }, workers) = (reporting, workers(self.last_row, run));
        // A first leg to here is nearly always the only one.
        let likely_end = (SQRT_2 * f64::from(self.last_row)) as u32 + 4 * BAND;
        while self.edge.first_row <= self.last_row || self.column < self.horizon() {
            let first = Some(next_stop(self.column));
            let stops: Vec<u32> = successors(first, |&stop| (stop < likely_end).then(|| next_stop(stop))).collect();
            let (end, shape) = (stops[stops.len() - 1], shape(self.last_row, workers));
            let leg = Leg { end, watch, stops: &stops, encoder, receive, workers, shape };
            with_lanes!(run.cpu(), |lanes| self.perform(lanes, leg, run))?;
        }
        Ok(())
    }

    pub(super) fn perform(&mut self, lanes: impl Lanes, leg: Leg<'_>, run: &Run) -> Result<Vec<Cell>> {
        let Leg { end, watch, stops, encoder, receive, workers, shape } = leg;
        let grid = Grid::new(self.column..end, self.last_row, shape, stops, encoder.is_some());
        let segments = self.cut_into_segments(shape.segment_rows);
        let open_strips: Vec<_> = (0..shape.open_strips).map(|_| Mutex::default()).collect();
        let tasks = GridTasks {
            lanes,
            context: Context { last_row: self.last_row, diagonal: &self.diagonal, tuning: self.tuning, watch },
            grid: &grid,
            edge: Mutex::new(&mut self.edge),
            tip: Mutex::new(&mut self.tip),
            segments: &segments,
            open_strips: &open_strips,
            drafts: stops.iter().map(|_| RwLock::default()).collect(),
            encoder,
            receive: Mutex::new(receive),
        };
        run.perform(&tasks, workers)?;
        self.column = self.column.max(end);
        self.rows = segments.iter().map(|segment| take(&mut *lock(segment))).collect();
        let findings: Vec<_> = open_strips.iter().map(|strip| take(&mut lock(strip).findings)).collect();
        self.fallbacks += findings.iter().map(|findings| findings.fallbacks).sum::<u64>();
        Ok(findings.into_iter().flat_map(|findings| findings.seen).collect())
    }

    fn cut_into_segments(&mut self, size: u32) -> Vec<Mutex<RowStates>> {
        let mut segments = vec![RowStates::default(); (self.last_row / size + 1) as usize];
        for mut piece in take(&mut self.rows) {
            while !piece.words.is_empty() {
                let segment = piece.first_row / size;
                segments[segment as usize].extend(&piece.take_before((segment + 1) * size));
            }
        }
        segments.into_iter().map(Mutex::new).collect()
    }
}
