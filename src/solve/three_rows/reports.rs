//! What a sweep hands out while it goes on, at the columns that its caller chooses: the *stops*.

use std::{ops::Range, sync::OnceLock};

use super::{diagonal::Diagonal, tuning::Tuning};
use crate::{
    position::three_rows::{Row, RowStates},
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
pub struct Block {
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
    /// The first values of the rows that were born.
    pub firsts: Vec<u32>,
    /// The rows whose endings were proved, in order.
    pub proved: Vec<Row>,
    /// The states of all rows that have not retired, if there is an [`Encoder`].
    pub blocks: Vec<Block>,
}

/// A report in the making. Each task of the strip before the stop adds to it.
#[derive(Default)]
pub(super) struct Draft {
    pub report: Report,
    pub states: RowStates,
    /// How much of the diagonal was settled at the stop. More may be by the time the states are encoded.
    pub gap_count: usize,
    pub has_stray: bool,
    /// The blocks of each task that encodes.
    pub shares: Vec<OnceLock<Vec<Block>>>,
}

impl Draft {
    /// Encodes the blocks of one of [`Self::shares`].
    pub fn encode(&self, share: usize, encoder: Encoder<'_>, tuning: Tuning, diagonal: &Diagonal) -> Result<()> {
        let (&Report { column, horizon, .. }, size) = (&self.report, encoder.block_rows);
        let (all, gaps) = (self.states.rows(), diagonal.gaps().first(self.gap_count));
        let numbers = (all.start / size..all.end.div_ceil(size)).skip(share).step_by(self.shares.len());
        let mut blocks = Vec::new();
        for mut states in numbers.map(|number| self.states.slice(number * size..(number + 1) * size)) {
            // In a file, words count the gaps of the whole diagonal, and after a stray one of those is not a gap.
            if self.has_stray {
                tuning.unpack_all(&mut states, column, gaps);
            } else {
                tuning.pack_all(&mut states, column, gaps);
            }
            if !states.words.is_empty() {
                blocks.push(Block { rows: states.rows(), bytes: (encoder.encode)(&states, horizon)? });
            }
        }
        self.shares[share].get_or_init(|| blocks);
        Ok(())
    }

    pub fn into_report(self) -> Report {
        let mut blocks: Vec<Block> = self.shares.into_iter().filter_map(OnceLock::into_inner).flatten().collect();
        blocks.sort_unstable_by_key(|block| block.rows.start);
        Report { blocks, ..self.report }
    }
}
