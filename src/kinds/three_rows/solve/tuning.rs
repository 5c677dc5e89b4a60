//! Where the windows lie, and so which word stands for a row.

use super::{
    diagonal::{Diagonal, Gaps},
    windows::Margins,
};
use crate::kinds::three_rows::terms::{ListedRow, RowStates};

/// Choices that change the speed of a sweep and none of its results. Tests set them badly.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Where the windows lie.
    pub margins: Margins,
    /// How far below its highest value the diagonal is taken to get no further values.
    pub diagonal_slack: u32,
}

impl Default for Tuning {
    fn default() -> Self {
        // The diagonal keeps within 3 of its line.
        Self { margins: Margins::STANDARD, diagonal_slack: 16 }
    }
}

impl Tuning {
    /// The word of `row` before `column`, if it has one.
    pub(super) fn pack(self, row: &ListedRow, column: u32, gaps: Gaps<'_>) -> Option<u64> {
        let windows = self.margins.windows(row.r, column)?;
        (row.ended.is_none() && windows.is_sound(column, gaps)).then(|| windows.pack(&row.free, gaps))?
    }

    /// The row that `word` stands for before `column`, if any can.
    pub(super) fn unpack(self, r: u32, word: u64, column: u32, gaps: Gaps<'_>) -> Option<ListedRow> {
        let windows = self.margins.windows(r, column)?;
        windows.is_sound(column, gaps).then(|| ListedRow { r, free: windows.unpack(word, gaps), ended: None })
    }

    /// Makes a word of every row that has one, so that `states` do not depend on how the sweep came to them.
    pub(super) fn pack_all(self, states: &mut RowStates, column: u32, gaps: Gaps<'_>) {
        let RowStates { first_row, words, listed } = states;
        for row in std::mem::take(listed) {
            match self.pack(&row, column, gaps) {
                Some(word) => words[(row.r - *first_row) as usize] = word,
                None => listed.push(row),
            }
        }
    }

    /// Lists every row.
    pub(super) fn unpack_all(self, states: &mut RowStates, column: u32, gaps: Gaps<'_>) {
        let RowStates { first_row, words, listed } = states;
        for (r, word) in (*first_row..).zip(words).filter(|(_, word)| **word != RowStates::LISTED) {
            listed.extend(self.unpack(r, *word, column, gaps));
            *word = RowStates::LISTED;
        }
        listed.sort_by_key(|row| row.r);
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
        listed.pop().or_else(|| Tuning::default().unpack(r, *words.first()?, column, self.0.gaps()))
    }
}
