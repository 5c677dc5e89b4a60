//! Writes a sweep's rows and checkpoints in blocks that depend on the board alone.
//!
//! When a row retires depends on where the run began. So a checkpoint waits until the rows near it
//! have their endings, and then keeps exactly the rows from the first whose ending has not begun.

use std::{collections::VecDeque, ops::Range};

use crate::{
    file::{Container, TableWriter, Totals},
    kinds::{
        common::periods::Row,
        three_rows::{
            codec::{BLOCK_ROWS, BlockKind, Key, digest, rows, states},
            solve::{EncodedStates, Report, blocks_of},
            terms::over_root_two,
        },
    },
    run::{Error, Result},
};

/// A checkpoint comes with the endings of this many rows past q/√2. Those of a later row start
/// late enough for a resumed run to see it.
const ENDINGS_AHEAD: u32 = 64;

/// A checkpoint that is not written yet.
struct Unwritten {
    column: u32,
    horizon: u32,
    blocks: Vec<EncodedStates>,
}

pub(super) struct Recorder {
    writer: TableWriter,
    last_row: u32,
    firsts_written: u32,
    endings_written: u32,
    digest: u64,
    /// The first values that are not written yet.
    firsts: Vec<u32>,
    /// The rows from the first that the next checkpoint could hold.
    proved: VecDeque<Row>,
    waiting: VecDeque<Unwritten>,
}

/// How many endings are written before the checkpoint at `column`, whose first row is `first_row`.
pub(super) fn endings_before(column: u32, first_row: u32, last_row: u32) -> u32 {
    first_row.max(over_root_two(column) + ENDINGS_AHEAD).min(last_row + 1)
}

fn key(kind: BlockKind, column: u32, row: u32) -> u64 {
    Key { kind, column, row }.code()
}

impl Recorder {
    pub fn new(writer: TableWriter, last_row: u32) -> Self {
        Self {
            writer,
            last_row,
            firsts_written: 0,
            endings_written: 0,
            digest: 0,
            firsts: Vec::new(),
            proved: VecDeque::new(),
            waiting: VecDeque::new(),
        }
    }

    /// Takes note of the next `rows` with endings in the file, whose last checkpoint holds `unfinished`.
    pub fn restore(&mut self, rows: Vec<Row>, unfinished: Range<u32>) {
        self.digest = rows.iter().map(digest).fold(self.digest, u64::wrapping_add);
        self.firsts_written = unfinished.end;
        self.endings_written += rows.len() as u32;
        self.proved.extend(rows.into_iter().filter(|row| row.r >= unfinished.start.into()));
    }

    /// Takes the next report of the sweep, and writes the checkpoints that are ready.
    pub fn record(&mut self, report: Report) -> Result<()> {
        let Report { column, horizon, firsts, proved, blocks } = report;
        self.firsts.extend(firsts);
        self.proved.extend(proved);
        while let Some(first_row) = self.first_row_of_next() {
            let Some(checkpoint) = self.waiting.pop_front() else { break };
            self.write_checkpoint(checkpoint, first_row)?;
        }
        self.waiting.push_back(Unwritten { column, horizon, blocks });
        Ok(())
    }

    fn write_checkpoint(&mut self, checkpoint: Unwritten, first_row: u32) -> Result<()> {
        let Unwritten { column, horizon, mut blocks } = checkpoint;
        self.write_rows(column.min(self.last_row + 1), endings_before(column, first_row, self.last_row))?;
        self.proved.retain(|row| row.r >= first_row.into());
        blocks.retain(|block| block.rows.end > first_row);
        if let Some(EncodedStates { rows, bytes }) = blocks.first_mut().filter(|block| block.rows.start < first_row) {
            let unreadable =
                |fault| Error::limit(format!("the checkpoint at column {column} {fault}; please report this"));
            let all = states::decode(bytes, rows.clone(), column).map_err(unreadable)?;
            rows.start = first_row;
            *bytes = states::encode(&all.slice(rows.clone()), horizon)?;
        }
        self.writer
            .append_all(blocks.iter().map(|block| (key(BlockKind::States, column, block.rows.start), &block.bytes)))
    }

    /// The first row of the next checkpoint, once it can be written. One that has no row never is.
    fn first_row_of_next(&self) -> Option<u32> {
        let column = self.waiting.front()?.column;
        let first_row = self.proved.iter().find(|row| row.ending.column() >= column.into())?.r as u32;
        (u64::from(endings_before(column, first_row, self.last_row)) <= self.proved.back()?.r + 1).then_some(first_row)
    }

    /// Writes first values and endings, until the file has so many of each.
    fn write_rows(&mut self, firsts: u32, endings: u32) -> Result<()> {
        for block in blocks_of(self.firsts_written..firsts, BLOCK_ROWS) {
            let payload = rows::encode_firsts(&self.firsts[..block.len()])?;
            self.writer.append(key(BlockKind::Firsts, 0, block.start), &payload)?;
            self.firsts.drain(..block.len());
        }
        let proved = self.proved.make_contiguous();
        for block in blocks_of(self.endings_written..endings, BLOCK_ROWS) {
            let rows = &proved[(u64::from(block.start) - proved[0].r) as usize..][..block.len()];
            self.digest = rows.iter().map(digest).fold(self.digest, u64::wrapping_add);
            self.writer.append(key(BlockKind::Endings, 0, block.start), &rows::encode_endings(rows)?)?;
        }
        self.firsts_written = firsts;
        self.endings_written = endings;
        Ok(())
    }

    /// Completes the table of a sweep that is done.
    pub fn finish(mut self, horizon: u32) -> Result<Container> {
        self.write_rows(self.last_row + 1, self.last_row + 1)?;
        self.writer.append(key(BlockKind::Horizon, 0, 0), &rows::encode_horizon(horizon))?;
        self.writer.finish(Totals { extra_digest: self.digest, ..Totals::default() })
    }
}
