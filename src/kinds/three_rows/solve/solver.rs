//! A sweep between two bands: how it starts, and how it goes on.

use std::{f64::consts::SQRT_2, iter::successors};

use super::{
    band::{Context, Findings, Scratch, Tip},
    diagonal::Diagonal,
    edge::Edge,
    estimates::workers,
    layout::BAND,
    pipeline::{Front, Leg, Pipeline},
    plan::Plan,
    reports::{Report, Reporting},
    strip::Passage,
    tuning::Tuning,
    watch::{PPosition, Watch},
};
use crate::{
    kinds::{
        common::periods::Ending,
        three_rows::{distances::DistanceTally, terms::RowStates},
    },
    run::{
        Result, Run,
        vector::{Lanes, with_lanes},
    },
};

/// The rows up to `last_row`, before some column. After an error it is of no more use.
pub struct ThreeRowSolver {
    front: Front,
    diagonal: Diagonal,
    tuning: Tuning,
    /// How often a check of the kernel failed.
    pub(super) fallbacks: u64,
    /// If there is one, the sweep adds the distance of each value that it finds.
    pub(crate) tally: Option<DistanceTally>,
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
        let rows = RowStates { first_row: edge.first_row, ..RowStates::default() };
        Self { front: Front { column, last_row, edge, rows, tip }, diagonal, tuning, fallbacks: 0, tally: None }
    }

    /// Adds the next rows of a checkpoint. It fails if a word stands for no row.
    #[must_use]
    pub fn add_states(&mut self, states: &RowStates) -> Option<()> {
        let states = states.slice(0..self.front.last_row + 1);
        let mut words = states.rows().zip(&states.words).filter(|&(_, &word)| word != RowStates::LISTED);
        // The rows that a word can stand for are consecutive, so the two ends are enough to try.
        for (r, &word) in words.next().into_iter().chain(words.next_back()) {
            self.tuning.unpack(r, word, self.front.column, self.diagonal.gaps())?;
        }
        if !states.words.is_empty() {
            self.front.edge.first_row = self.front.edge.first_row.min(states.first_row);
            self.front.rows.extend(&states);
        }
        Some(())
    }

    /// Adds the ending of the next row, from row 0 on. It must be given for each row with no state,
    /// and for each whose ending has begun.
    pub fn add_ending(&mut self, r: u32, ending: &Ending) {
        let edge = &mut self.front.edge;
        if r < edge.first_row { edge.retired.add(ending) } else { edge.known.push_back(ending.clone()) }
    }

    /// The next column.
    pub fn column(&self) -> u32 {
        self.front.column
    }

    /// The least value that any row past the last could have in the columns so far. Once the sweep is
    /// finished, the rows hold every P-position whose first row is shorter.
    pub fn horizon(&self) -> u32 {
        self.front.tip.horizon
    }

    /// Sweeps the whole bands that reach `column`, and returns the P-positions that `watch` wants, in no
    /// order. It may leave out one that its row's ending answers for.
    pub fn advance(&mut self, column: u32, watch: Option<&dyn Watch>, run: &Run) -> Result<Vec<PPosition>> {
        let plan = Plan::new(workers(self.front.last_row, run));
        let leg = Leg { end: column.next_multiple_of(BAND), stops: &[], encoder: None, plan };
        with_lanes!(run.cpu(), |lanes| self.sweep(lanes, leg, watch, &mut |_| Ok(()), run))
    }

    /// Sweeps until every row has its ending and the horizon is final. `watch` may only read the columns.
    pub fn finish(&mut self, reporting: Reporting<'_>, watch: Option<&dyn Watch>, run: &Run) -> Result<()> {
        let Reporting { next_stop, encoder, receive } = reporting;
        let plan = Plan::new(workers(self.front.last_row, run));
        // The last row ends near this column, so the loop nearly always runs once.
        let likely_end = (SQRT_2 * f64::from(self.front.last_row)) as u32 + 4 * BAND;
        while self.front.edge.first_row <= self.front.last_row || self.front.column < self.horizon() {
            let first = Some(next_stop(self.front.column));
            let stops: Vec<u32> = successors(first, |&stop| (stop < likely_end).then(|| next_stop(stop))).collect();
            let leg = Leg { end: stops[stops.len() - 1], stops: &stops, encoder, plan };
            with_lanes!(run.cpu(), |lanes| self.sweep(lanes, leg, watch, receive, run))?;
        }
        Ok(())
    }

    pub(super) fn sweep(
        &mut self,
        lanes: impl Lanes,
        leg: Leg<'_>,
        watch: Option<&dyn Watch>,
        receive: &mut (dyn FnMut(Report) -> Result<()> + Send),
        run: &Run,
    ) -> Result<Vec<PPosition>> {
        let context = Context { last_row: self.front.last_row, diagonal: &self.diagonal, tuning: self.tuning, watch };
        let sweep = |passage: Passage<'_, '_>, scratch: &mut Scratch| passage.sweep(lanes, context, scratch);
        let findings = Findings { tally: self.tally.take(), ..Findings::default() };
        let pipeline = Pipeline::new(&mut self.front, &self.diagonal, self.tuning, leg, findings);
        let findings = pipeline.run(&sweep, receive, run)?;
        self.tally = findings.tally;
        self.fallbacks += findings.fallbacks;
        Ok(findings.seen)
    }
}
