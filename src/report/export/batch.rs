//! Positions gathered into flat arrays.

use crate::run::{Result, Run};

/// Lengths in a batch. With its text, a batch stays in the second-level cache.
const BATCH_LENGTHS: usize = 1 << 15;

/// Some positions, in order.
#[derive(Default)]
pub struct Batch {
    /// The rows of each position in turn, padded with zeros to the same height.
    pub lengths: Vec<u64>,
    /// Whether each is P.
    pub is_p: Vec<bool>,
    /// The depth or Grundy value of each, or 0 in an outcome table.
    pub values: Vec<u32>,
}

/// Fills a batch, and hands it on whenever it is full.
pub(super) struct Batcher<'a> {
    batch: Batch,
    height: usize,
    transposed: bool,
    pub run: &'a Run,
    visit: &'a mut dyn FnMut(&Batch) -> Result<()>,
}

impl<'a> Batcher<'a> {
    pub fn new(height: usize, transposed: bool, run: &'a Run, visit: &'a mut dyn FnMut(&Batch) -> Result<()>) -> Self {
        Self { batch: Batch::default(), height, transposed, run, visit }
    }

    /// Adds a position, whose `rows` are as the table stores them.
    #[inline]
    pub fn push(&mut self, rows: &[u64], is_p: bool, value: u32) -> Result<()> {
        let Batch { lengths, is_p: outcomes, values } = &mut self.batch;
        if self.transposed {
            let start = lengths.len();
            for (index, &length) in rows.iter().enumerate().rev() {
                lengths.resize(start + length as usize, index as u64 + 1);
            }
            lengths.resize(start + self.height, 0);
        } else {
            lengths.extend_from_slice(rows);
        }
        outcomes.push(is_p);
        values.push(value);
        if lengths.len() >= BATCH_LENGTHS { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> Result<()> {
        self.run.check_cancelled()?;
        if !self.batch.is_p.is_empty() {
            (self.visit)(&self.batch)?;
        }
        self.batch.lengths.clear();
        self.batch.is_p.clear();
        self.batch.values.clear();
        Ok(())
    }
}
