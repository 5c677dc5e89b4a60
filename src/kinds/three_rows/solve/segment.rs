//! A *segment*: the consecutive rows that one tile works on.

use std::ops::Range;

use crate::kinds::three_rows::terms::{ListedRow, RowStates};

/// Part of the sweep's [`RowStates`], on loan. It loses its oldest rows to the edge, and gains new ones at the tip.
pub(super) struct Segment<'a> {
    pub rows: Range<u32>,
    /// The words of `rows`, and then room for the rows that the tile will start.
    pub words: &'a mut [u64],
    /// Those of `rows` that no word holds, rising.
    pub listed: Vec<ListedRow>,
}

/// The rows that a segment is to have.
pub(super) struct Loan {
    pub rows: Range<u32>,
    /// Where they will end, once the tile has started its new rows.
    pub room_end: u32,
}

impl<'a> Segment<'a> {
    /// Lends out some rising ranges of `states`. The listed rows are moved out.
    pub fn lend(states: &'a mut RowStates, loans: &[Loan]) -> Vec<Self> {
        let mut rest = &mut states.words[..];
        let mut rest_start = states.first_row;
        let mut segments = Vec::with_capacity(loans.len());
        for Loan { rows, room_end } in loans {
            let words = rest.split_off_mut(..(room_end - rest_start) as usize).expect("every row has a word");
            let words = &mut words[(rows.start - rest_start) as usize..];
            rest_start = *room_end;
            let from = states.listed.partition_point(|row| row.r < rows.start);
            let to = states.listed.partition_point(|row| row.r < rows.end);
            let listed = states.listed.drain(from..to).collect();
            segments.push(Self { rows: rows.clone(), words, listed });
        }
        segments
    }

    /// Takes out the rows before `r`.
    pub fn take_before(&mut self, r: u32) -> Self {
        let rows = self.rows.start..r.clamp(self.rows.start, self.rows.end);
        self.rows.start = rows.end;
        let words = self.words.split_off_mut(..rows.len()).expect("every row has a word");
        let listed = self.listed.drain(..self.listed.partition_point(|row| row.r < r)).collect();
        Self { rows, words, listed }
    }

    /// Adds the next row.
    pub fn push_listed(&mut self, row: ListedRow) {
        self.words[self.rows.len()] = RowStates::LISTED;
        self.rows.end += 1;
        self.listed.push(row);
    }

    /// Passes over the next row, which starts at the edge. The segment is empty.
    pub fn skip_row(&mut self) {
        self.rows.end += 1;
        self.take_before(self.rows.end);
    }

    /// Adds a copy of these rows to `states`, which has the rows before them.
    pub fn copy_to(&self, states: &mut RowStates) {
        states.words.extend_from_slice(&self.words[..self.rows.len()]);
        states.listed.extend_from_slice(&self.listed);
    }
}
