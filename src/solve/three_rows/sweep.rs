//! A sweep between two bands: how it starts, goes on, and gives up its results and its state.

use super::{
    BAND, Cell, Tuning, Watch,
    band::Tip,
    diagonal::{Diagonal, Frontier},
    edge::Edge,
    memory_bytes,
    pipeline::{Part, Passed, Pipeline, Plan},
};
use crate::{
    position::three_rows::{Ending, Row, RowStates},
    run::{Result, Run, vector::with_lanes},
};

/// The rows up to `last_row`, before some column. After an error it is of no more use.
pub struct Sweep {
    column: u32,
    last_row: u32,
    tuning: Tuning,
    diagonal: Diagonal,
    edge: Box<Edge>,
    segments: Vec<RowStates>,
    tip: Box<Tip>,
    fallbacks: u64,
}

impl Sweep {
    /// A sweep from the start.
    pub fn new(last_row: u32, tuning: Tuning) -> Self {
        Self::at(0, last_row, &[], u32::MAX, tuning)
    }

    /// A sweep before `column`, a multiple of [`BAND`], with the first value of each earlier row.
    /// It is ready once it has been given the [`Self::add_states`] and then the [`Self::add_ending`].
    pub fn at(column: u32, last_row: u32, firsts: &[u32], horizon: u32, tuning: Tuning) -> Self {
        let (diagonal, frontier) = Diagonal::of(firsts, last_row + 1, tuning.diagonal_slack);
        let rows = RowStates { first_row: column.min(last_row + 1), ..RowStates::default() };
        let (mut edge, tip) = (Box::new(Edge::new(column)), Box::new(Tip { rows, frontier, horizon }));
        edge.first_row = tip.rows.first_row;
        Self { column, last_row, tuning, diagonal, edge, segments: Vec::new(), tip, fallbacks: 0 }
    }

    /// Adds the next rows of a checkpoint. It fails if a word stands for no row.
    #[must_use]
    pub fn add_states(&mut self, states: &RowStates) -> Option<()> {
        let states = states.slice(0..self.last_row + 1);
        let mut words = states.rows().zip(&states.words).filter(|&(_, &word)| word != RowStates::LISTED);
        // Sound frames are one range of rows.
        for (r, &word) in words.next().into_iter().chain(words.next_back()) {
            self.tuning.unpack(r, word, self.column, &self.diagonal)?;
        }
        if !states.words.is_empty() && states.first_row < self.edge.first_row {
            (self.edge.first_row, self.tip.rows.first_row) = (states.first_row, states.first_row);
        }
        self.tip.rows.extend(&states);
        self.segments.extend(std::iter::from_fn(|| self.tuning.cut_segment(&mut self.tip.rows)));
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

    /// Whether every row has its ending, and the horizon is final.
    pub fn is_done(&self) -> bool {
        self.edge.first_row > self.last_row && self.column >= self.horizon()
    }

    /// The least value that any row past the last could have in the columns so far. Once it is
    /// final, the rows hold every P-position whose first row is shorter.
    pub fn horizon(&self) -> u32 {
        self.tip.horizon
    }

    /// The first value of each row so far.
    pub fn firsts(&self) -> &[u32] {
        &self.tip.frontier.firsts
    }

    /// How often a check of the kernel has failed, so that a stretch was done again.
    pub fn fallbacks(&self) -> u64 {
        self.fallbacks
    }

    /// Sweeps the whole bands that reach `column`, and returns the cells that `watch` wants, in no
    /// order. It may leave out a cell that its row's ending answers for.
    pub fn advance(&mut self, column: u32, watch: Option<&dyn Watch>, run: &Run) -> Result<Vec<Cell>> {
        self.advance_by(column, watch, run, |pipeline| with_lanes!(run.cpu(), |lanes| pipeline.run(lanes)))
    }

    pub(super) fn advance_by(
        &mut self,
        column: u32,
        watch: Option<&dyn Watch>,
        run: &Run,
        pass: impl FnOnce(Pipeline<'_>) -> Result<Passed>,
    ) -> Result<Vec<Cell>> {
        let (from, to) = (self.column, column.next_multiple_of(BAND));
        if to <= from {
            return Ok(Vec::new());
        }
        let affordable = |&workers: &usize| memory_bytes(self.last_row, workers) <= run.memory();
        let workers = (2..=run.threads().min(self.segments.len())).rfind(affordable).unwrap_or(1);
        let no_tip = Box::new(Tip { rows: RowStates::default(), frontier: Frontier::new(0), horizon: 0 });
        let mut parts = vec![Part::Edge(std::mem::replace(&mut self.edge, Box::new(Edge::new(0))))];
        parts.extend(self.segments.drain(..).map(Part::Segment));
        parts.push(Part::Tip(std::mem::replace(&mut self.tip, no_tip)));

        let Self { last_row, tuning, ref diagonal, .. } = *self;
        let passed =
            pass(Pipeline { parts, plan: Plan { from, to, last_row, workers, diagonal, tuning, watch, run } })?;
        for part in passed.parts {
            match part {
                Part::Edge(edge) => self.edge = edge,
                Part::Segment(rows) => self.segments.push(rows),
                Part::Tip(tip) => self.tip = tip,
            }
        }
        (self.column, self.fallbacks) = (to, self.fallbacks + passed.fallbacks);
        Ok(passed.seen)
    }

    /// The rows whose endings were proved since the last call, in order.
    pub fn take_proved(&mut self) -> Vec<Row> {
        let firsts = &self.tip.frontier.firsts;
        let row = |(r, ending, reach): (u32, Ending, u32)| Row {
            r: r.into(),
            first: firsts[r as usize].into(),
            ending,
            reach: reach.into(),
        };
        self.edge.proved.drain(..).map(row).collect()
    }

    /// The state of each row that has not retired. It is a word wherever one can hold it, so that
    /// it does not depend on how the sweep came there.
    pub fn states(&self) -> RowStates {
        let mut states = RowStates { first_row: self.edge.first_row, ..RowStates::default() };
        self.edge.rows.iter().for_each(|edge_row| states.push_listed(edge_row.row.clone()));
        self.segments.iter().chain([&self.tip.rows]).for_each(|rows| states.extend(rows));
        let (first_row, RowStates { words, listed, .. }) = (states.first_row, &mut states);
        if self.tip.frontier.has_stray() {
            // In a file, words count the gaps of the whole diagonal, and here one of those is not a gap.
            for (r, word) in (first_row..).zip(words).filter(|(_, word)| **word != RowStates::LISTED) {
                let word = std::mem::replace(word, RowStates::LISTED);
                listed.extend(self.tuning.unpack(r, word, self.column, &self.diagonal));
            }
            listed.sort_by_key(|row| row.r);
        } else {
            listed.retain(|row| {
                let word = self.tuning.pack(row, self.column, &self.diagonal);
                words[(row.r - first_row) as usize] = word.unwrap_or(RowStates::LISTED);
                word.is_none()
            });
        }
        states
    }
}
