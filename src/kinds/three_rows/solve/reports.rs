//! What a sweep hands out while it goes on, at the columns that its caller chooses: the *stops*.

use std::ops::Range;

use super::{diagonal::Diagonal, tuning::Tuning};
use crate::{
    kinds::{common::periods::Row, three_rows::terms::RowStates},
    run::Result,
};

/// What a caller wants to hear from a sweep.
pub struct Reporting<'a> {
    /// The first stop after a column. It is a multiple of [`BAND`](super::BAND).
    pub next_stop: fn(u32) -> u32,
    /// How to encode the rows' states, if they are wanted.
    pub encoder: Option<Encoder<'a>>,
    /// Is given each report in order, on any thread.
    pub receive: &'a mut (dyn FnMut(Report) -> Result<()> + Send),
}

/// Encodes states in blocks, on several threads at once.
#[derive(Clone, Copy)]
pub struct Encoder<'a> {
    /// Blocks are cut at the multiples of this row.
    pub block_rows: u32,
    /// Is given the states of one block, and the horizon so far.
    pub encode: &'a (dyn Fn(&RowStates, u32) -> Result<Vec<u8>> + Sync),
}

/// The encoded states of some rows.
pub struct EncodedStates {
    /// Which rows.
    pub rows: Range<u32>,
    /// From [`Encoder::encode`].
    pub bytes: Vec<u8>,
}

/// What a sweep found between two stops.
#[derive(Default)]
pub struct Report {
    /// The stop, which is the first column that is not done.
    pub column: u32,
    /// As [`ThreeRowSolver::horizon`](super::ThreeRowSolver::horizon), at the stop.
    pub horizon: u32,
    /// The first values of the rows that started.
    pub firsts: Vec<u32>,
    /// The rows whose endings were proved, in order.
    pub proved: Vec<Row>,
    /// The states of all rows that have not retired, if there is an [`Encoder`].
    pub blocks: Vec<EncodedStates>,
}

/// A report in the making. Each tile of the strip before the stop adds to it.
pub(super) struct Draft {
    pub report: Report,
    /// The rows at the stop, if they are to be encoded.
    pub states: Option<RowStates>,
    /// How much of the diagonal was settled at the stop. More may be by the time the states are encoded.
    pub gap_count: usize,
    /// As [`Frontier::has_stray`](super::diagonal::Frontier::has_stray), at the stop.
    pub has_stray: bool,
}

impl Draft {
    pub fn new(column: u32, keeps_states: bool) -> Self {
        let report = Report { column, ..Report::default() };
        Self { report, states: keeps_states.then(RowStates::default), gap_count: 0, has_stray: false }
    }

    /// The rows of each block that has any of the states.
    pub fn block_rows(&self, encoder: Encoder<'_>) -> impl Iterator<Item = Range<u32>> + use<> {
        blocks_of(self.states.as_ref().map_or(0..0, RowStates::rows), encoder.block_rows)
    }

    /// The block of `rows`, if the states are kept.
    pub fn encode(
        &self,
        rows: Range<u32>,
        encoder: Encoder<'_>,
        tuning: Tuning,
        diagonal: &Diagonal,
    ) -> Result<Option<EncodedStates>> {
        let Some(all_states) = &self.states else { return Ok(None) };
        let mut states = all_states.slice(rows.clone());
        let gaps = diagonal.gaps().first(self.gap_count);
        // A word in a file counts the gaps of the true diagonal. After a stray value ours differ, so no word is stored.
        if self.has_stray {
            tuning.unpack_all(&mut states, self.report.column, gaps);
        } else {
            tuning.pack_all(&mut states, self.report.column, gaps);
        }
        Ok(Some(EncodedStates { rows, bytes: (encoder.encode)(&states, self.report.horizon)? }))
    }
}

/// Cuts `rows` at the multiples of `block_rows`.
pub fn blocks_of(rows: Range<u32>, block_rows: u32) -> impl Iterator<Item = Range<u32>> {
    let numbers = rows.start / block_rows..rows.end.div_ceil(block_rows);
    let block = move |number: u32| rows.start.max(number * block_rows)..rows.end.min((number + 1) * block_rows);
    numbers.map(block).filter(|block| !block.is_empty())
}
