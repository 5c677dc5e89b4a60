//! Where the windows and segments lie, and so which word stands for a row.

use super::{diagonal::Diagonal, windows::Margins};
use crate::position::three_rows::{ListedRow, RowStates};

/// Choices that change the speed of a sweep and none of its results. Tests set them badly.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Where the windows lie.
    pub margins: Margins,
    /// The rows that a worker hands on at a time.
    pub segment_rows: u32,
    /// How far below its highest value the diagonal is settled.
    pub diagonal_slack: u32,
}

impl Default for Tuning {
    fn default() -> Self {
        // A segment and its queues fit the first-level cache. The diagonal keeps within 3 of its line.
        Self { margins: Margins::STANDARD, segment_rows: 2048, diagonal_slack: 16 }
    }
}

impl Tuning {
    /// The word of `row` before `column`, if it has one.
    pub(super) fn pack(self, row: &ListedRow, column: u32, diagonal: &Diagonal) -> Option<u64> {
        let (frame, gaps) = (self.margins.frame(row.r, column)?, diagonal.gaps());
        (row.ended.is_none() && frame.is_sound(column, gaps)).then(|| frame.pack(&row.free, gaps))?
    }

    /// The row that `word` stands for before `column`, if any can.
    pub(super) fn unpack(self, r: u32, word: u64, column: u32, diagonal: &Diagonal) -> Option<ListedRow> {
        let (frame, gaps) = (self.margins.frame(r, column)?, diagonal.gaps());
        frame.is_sound(column, gaps).then(|| ListedRow { r, free: frame.unpack(word, gaps), ended: None })
    }

    /// Takes the first segment out of `rows`, if they have a whole one.
    pub(super) fn cut_segment(self, rows: &mut RowStates) -> Option<RowStates> {
        let end = (rows.first_row + 1).next_multiple_of(self.segment_rows);
        (end < rows.rows().end).then(|| rows.take_before(end))
    }
}

/// Reads single rows out of checkpoints.
pub struct StateReader(Diagonal);

impl StateReader {
    /// For the checkpoints of a sweep whose rows have these first values.
    pub fn new(firsts: &[u32]) -> Self {
        Self(Diagonal::of(firsts, 0, Tuning::default().diagonal_slack).0)
    }

    /// Row `r` of `states`, which are before `column`.
    pub fn row(&self, states: &RowStates, r: u32, column: u32) -> Option<ListedRow> {
        let RowStates { words, mut listed, .. } = states.slice(r..r + 1);
        listed.pop().or_else(|| Tuning::default().unpack(r, *words.first()?, column, &self.0))
    }
}
