//! Reads the P-positions of a run of ranks in order, a block of the table at a time.

use crate::{file::compressed::BLOCK_RANKS, kinds::common::ranked::RankedTable, run::Result};

pub(super) struct PList {
    /// The rank from which places are counted.
    origin: u64,
    /// The first rank that is not yet unpacked, and the end of the run.
    next: u64,
    end: u64,
    ranks: Vec<u64>,
    taken: usize,
}

impl PList {
    /// With no block unpacked, and with one. A block is seldom larger in the dense layout.
    pub const BYTES: [u64; 2] = [128, 128 + 8 * BLOCK_RANKS as u64];

    /// The P-positions at the places `start..end` after the rank `origin`.
    pub fn new(origin: u64, start: u64, end: u64) -> Self {
        Self { origin, next: origin + start, end: origin + end, ranks: Vec::new(), taken: 0 }
    }

    /// Visits those before the place `end` that were not visited before, by their places after `start`.
    #[inline(always)]
    pub fn take(&mut self, table: &RankedTable, start: u64, end: u64, mut visit: impl FnMut(usize)) -> Result<()> {
        let start = self.origin + start;
        let end = self.end.min(self.origin + end);
        loop {
            for &rank in &self.ranks[self.taken..] {
                if rank >= end {
                    return Ok(());
                }
                visit((rank - start) as usize);
                self.taken += 1;
            }
            if self.next >= end {
                return Ok(());
            }
            self.unpack(table)?;
        }
    }

    /// Frees its block, which it will unpack again if it needs to.
    pub fn release(&mut self) {
        self.next = self.ranks.get(self.taken).copied().unwrap_or(self.next);
        self.ranks = Vec::new();
        self.taken = 0;
    }

    fn unpack(&mut self, table: &RankedTable) -> Result<()> {
        let block = table.block_of(self.next);
        table.p_ranks(block, &mut self.ranks)?;
        self.taken = self.ranks.partition_point(|&rank| rank < self.next);
        self.next = table.span(block).end;
        Ok(())
    }
}
