//! Where the sieve's P ranks go. A sweep gives all of them, those of a checkpoint too, so a sink
//! counts every rank but writes only the blocks that its writer lacks.

use std::sync::Mutex;

use crate::{
    run::{CpuPath, Result, Run, vector::dispatch},
    solve::{
        ranked::BATCH_RANKS,
        sink::{Sink, into_inner, lock},
    },
    table::{TableWriter, Tally, compressed, dense},
};

const _: () = assert!(BATCH_RANKS == compressed::BLOCK_RANKS);

pub(super) trait TableSink: Sink<u64> {
    /// The writer with every block in it, and the tally of all ranks.
    fn finish(self) -> Result<(TableWriter, Tally)>;
}

pub(super) struct CompressedSink {
    cpu: CpuPath,
    kept_blocks: usize,
    table: Mutex<(TableWriter, Tally)>,
}

impl CompressedSink {
    pub fn new(writer: TableWriter, cpu: CpuPath) -> Self {
        Self { cpu, kept_blocks: writer.blocks(), table: Mutex::new((writer, Tally::default())) }
    }
}

impl Sink<u64> for CompressedSink {
    type Part = (Option<(u64, Vec<u8>)>, Tally);

    fn prepare(&self, number: usize, ranks: &[u64]) -> Result<Self::Part> {
        dispatch(
            self.cpu,
            #[inline(always)]
            || {
                let block = if number < self.kept_blocks { None } else { Some((ranks[0], compressed::encode(ranks)?)) };
                Ok((block, Tally::of(ranks)))
            },
        )
    }

    fn commit(&self, parts: Vec<Self::Part>) -> Result<()> {
        let (writer, tally) = &mut *lock(&self.table);
        *tally = parts.iter().fold(*tally, |tally, part| tally.merge(part.1));
        writer.append_all(parts.into_iter().filter_map(|part| part.0))
    }
}

impl TableSink for CompressedSink {
    fn finish(self) -> Result<(TableWriter, Tally)> {
        Ok(into_inner(self.table))
    }
}

pub(super) struct DenseSink<'a> {
    positions: u64,
    run: &'a Run,
    /// With the ranks of the block that is not yet complete.
    table: Mutex<(TableWriter, Tally, Vec<u64>)>,
}

impl<'a> DenseSink<'a> {
    pub fn new(writer: TableWriter, positions: u64, run: &'a Run) -> Self {
        Self { positions, run, table: Mutex::new((writer, Tally::default(), Vec::new())) }
    }

    /// Writes the blocks that end by the rank `end`, and takes their ranks out of `pending`.
    fn write_until(&self, end: u64, writer: &mut TableWriter, pending: &mut Vec<u64>) -> Result<()> {
        let mut written = 0;
        loop {
            let start = (writer.blocks() as u64 * dense::BLOCK_RANKS).min(self.positions);
            let span = start..start.saturating_add(dense::BLOCK_RANKS).min(self.positions);
            written += pending[written..].partition_point(|&rank| rank < span.start);
            if span.is_empty() || span.end > end {
                pending.drain(..written);
                return Ok(());
            }
            self.run.check_cancelled()?;
            let count = pending[written..].partition_point(|&rank| rank < span.end);
            writer.append(start, &dense::encode(span, &pending[written..][..count]))?;
        }
    }
}

impl Sink<u64> for DenseSink<'_> {
    type Part = (Vec<u64>, Tally);

    fn prepare(&self, _number: usize, ranks: &[u64]) -> Result<Self::Part> {
        Ok((ranks.to_vec(), Tally::of(ranks)))
    }

    fn commit(&self, parts: Vec<Self::Part>) -> Result<()> {
        let (writer, tally, pending) = &mut *lock(&self.table);
        for (ranks, part) in parts {
            *tally = tally.merge(part);
            pending.extend(ranks);
        }
        self.write_until(pending.last().copied().unwrap_or(0), writer, pending)
    }
}

impl TableSink for DenseSink<'_> {
    fn finish(self) -> Result<(TableWriter, Tally)> {
        {
            let (writer, _, pending) = &mut *lock(&self.table);
            self.write_until(self.positions, writer, pending)?;
        }
        let (writer, tally, _) = into_inner(self.table);
        Ok((writer, tally))
    }
}
