//! Writes a sweep's rows and checkpoints in blocks that depend on the board alone.
//!
//! When a row retires depends on where the run began. So a checkpoint waits until the rows near it
//! have their endings, and then keeps exactly the rows from the first whose ending has not begun.

use std::{collections::VecDeque, ops::Range};

use rayon::prelude::*;

use crate::{
    position::three_rows::{Row, RowStates, over_root_two},
    run::{Result, Run},
    solve::three_rows::Sweep,
    table::{
        Container, TableWriter, Totals,
        three_rows::{BLOCK_ROWS, Key, Kind, digest, rows, states},
    },
};

/// A checkpoint comes with the endings of this many rows past q/√2. Those of a later row start
/// late enough for a resumed run to see it.
const ENDINGS_AHEAD: u32 = 64;

struct Waiting {
    column: u32,
    horizon: u32,
    states: RowStates,
}

pub(super) struct Recorder {
    writer: TableWriter,
    last_row: u32,
    firsts_written: u32,
    endings_written: u32,
    digest: u64,
    /// The rows from the first that the next checkpoint could hold.
    proved: VecDeque<Row>,
    waiting: VecDeque<Waiting>,
}

/// How many endings are written before the checkpoint at `column`, whose first row is `first_row`.
pub(super) fn endings_before(column: u32, first_row: u32, last_row: u32) -> u32 {
    first_row.max(over_root_two(column) + ENDINGS_AHEAD).min(last_row + 1)
}

fn blocks_of(rows: Range<u32>) -> impl Iterator<Item = Range<u32>> {
    let end = move |start: u32| (start + 1).next_multiple_of(BLOCK_ROWS).min(rows.end);
    std::iter::successors(Some(rows.start), move |&start| Some(end(start)))
        .map(move |start| start..end(start))
        .take_while(|block| !block.is_empty())
}

fn key(kind: Kind, column: u32, row: u32) -> u64 {
    Key { kind, column, row }.code()
}

impl Recorder {
    pub fn new(writer: TableWriter, last_row: u32) -> Self {
        let (proved, waiting) = Default::default();
        Self { writer, last_row, firsts_written: 0, endings_written: 0, digest: 0, proved, waiting }
    }

    /// Takes note of the next `rows` with endings in the file, whose last checkpoint holds `unfinished`.
    pub fn restore(&mut self, rows: Vec<Row>, unfinished: Range<u32>) {
        self.digest = rows.iter().map(digest).fold(self.digest, u64::wrapping_add);
        (self.firsts_written, self.endings_written) = (unfinished.end, self.endings_written + rows.len() as u32);
        self.proved.extend(rows.into_iter().filter(|row| row.r >= unfinished.start.into()));
    }

    /// Takes a checkpoint of `sweep`, and writes those that are ready.
    pub fn record(&mut self, sweep: &mut Sweep, run: &Run) -> Result<()> {
        self.proved.extend(sweep.take_proved());
        while let Some(first_row) = self.first_row_of_next() {
            let Some(Waiting { column, horizon, states }) = self.waiting.pop_front() else { break };
            let endings = endings_before(column, first_row, self.last_row);
            self.write_rows(&sweep.firsts()[..states.rows().end as usize], endings)?;
            self.proved.retain(|row| row.r >= first_row.into());
            let pieces: Vec<_> = blocks_of(first_row..states.rows().end).collect();
            let encode = |rows: &Range<u32>| {
                Ok((key(Kind::States, column, rows.start), states::encode(&states.slice(rows.clone()), horizon)?))
            };
            let blocks: Vec<_> = match pieces.len() {
                ..=2 => pieces.iter().map(encode).collect(),
                _ => run.install(|| pieces.par_iter().map(encode).collect()),
            }?;
            self.writer.append_all(blocks)?;
        }
        self.waiting.push_back(Waiting { column: sweep.column(), horizon: sweep.horizon(), states: sweep.states() });
        Ok(())
    }

    /// The first row of the next checkpoint, once it can be written. One that has no row never is.
    fn first_row_of_next(&self) -> Option<u32> {
        let column = self.waiting.front()?.column;
        let first_row = self.proved.iter().find(|row| row.ending.column() >= column.into())?.r as u32;
        (u64::from(endings_before(column, first_row, self.last_row)) <= self.proved.back()?.r + 1).then_some(first_row)
    }

    fn write_rows(&mut self, firsts: &[u32], endings: u32) -> Result<()> {
        for block in blocks_of(self.firsts_written..firsts.len() as u32) {
            let payload = rows::encode_firsts(&firsts[block.start as usize..block.end as usize])?;
            self.writer.append(key(Kind::Firsts, 0, block.start), &payload)?;
        }
        let proved = self.proved.make_contiguous();
        for block in blocks_of(self.endings_written..endings) {
            let rows = &proved[(u64::from(block.start) - proved[0].r) as usize..][..block.len()];
            self.digest = rows.iter().map(digest).fold(self.digest, u64::wrapping_add);
            self.writer.append(key(Kind::Endings, 0, block.start), &rows::encode_endings(rows)?)?;
        }
        (self.firsts_written, self.endings_written) = (firsts.len() as u32, endings);
        Ok(())
    }

    /// Completes the table of a sweep that is done.
    pub fn finish(mut self, sweep: &Sweep) -> Result<Container> {
        self.write_rows(sweep.firsts(), self.last_row + 1)?;
        self.writer.append(key(Kind::Horizon, 0, 0), &rows::encode_horizon(sweep.horizon()))?;
        self.writer.finish(Totals { extra_digest: self.digest, ..Totals::default() })
    }
}
