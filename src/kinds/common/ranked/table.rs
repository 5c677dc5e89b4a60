//! Tables of boards and of boxes, whose blocks each cover the ranks from their key to the next block's.

use std::ops::Range;

use crate::{
    file::{Container, Fault, Layout, Values, dense, read_outcomes},
    run::{Result, pace::seconds_for},
    shape::Ranker,
};

/// Appends a value for each rank that a block covers, from its payload.
type DecodeValues = fn(&[u8], Range<u64>, &mut Vec<u16>) -> Result<(), Fault>;

/// An outcome, depth or Grundy table, read by rank. `R` gives the ranks their meaning.
pub struct RankedTable<R = Ranker> {
    container: Container,
    ranker: R,
    positions: u64,
    decode_values: DecodeValues,
}

impl RankedTable {
    /// Checks that the blocks of `container` cover its board.
    pub fn new(container: Container) -> Result<Self> {
        let ranker =
            Ranker::new(container.spec().board()).map_err(|_| container.damaged("its board is too large to rank"))?;
        Self::with_ranks(container, ranker.positions(), ranker)
    }
}

impl<R> RankedTable<R> {
    /// Checks that the blocks of `container` cover the `positions` of `ranker`.
    pub fn with_ranks(container: Container, positions: u64, ranker: R) -> Result<Self> {
        let spec = container.spec();
        let totals = container.totals();
        let blocks = container.blocks();
        let stray_digest = spec.values == Values::Outcome && totals.extra_digest != 0;
        if stray_digest || totals.positions != positions || !(1..positions).contains(&totals.p_positions) {
            return Err(container.damaged("its counts do not fit its board"));
        }
        let keys = || (0..blocks).map(|block| container.key(block));
        let rising = keys().chain([positions]).is_sorted_by(|key, next| key < next);
        let covered = match (spec.values, spec.layout) {
            (_, Layout::Dense) => keys().eq((0..positions).step_by(dense::BLOCK_RANKS as usize)),
            // The first P-position is the poison alone, of rank 1.
            (Values::Outcome, _) => keys().next() == Some(1),
            _ => keys().next() == Some(0),
        };
        if !rising || !covered {
            return Err(container.damaged("its blocks do not cover its board"));
        }
        Ok(Self { container, ranker, positions, decode_values: |_, _, _| Err("holds no values") })
    }

    /// The same, for a table whose blocks hold values.
    pub fn with_values(self, decode_values: DecodeValues) -> Self {
        Self { decode_values, ..self }
    }

    /// What one thread takes to unpack every block.
    pub fn seconds_to_unpack(&self) -> Result<f64> {
        let mut ranks = Vec::new();
        seconds_for(self.container.blocks(), |block| self.p_ranks(block, &mut ranks))
    }

    /// The file.
    pub fn container(&self) -> &Container {
        &self.container
    }

    /// The number of ranks.
    pub fn positions(&self) -> u64 {
        self.positions
    }

    /// The ranks of the board or box, turned so that its sides rise.
    pub fn ranker(&self) -> &R {
        &self.ranker
    }

    #[inline]
    pub(super) fn is_dense(&self) -> bool {
        self.container.spec().layout == Layout::Dense
    }

    /// The block that covers `rank`.
    #[inline]
    pub fn block_of(&self, rank: u64) -> usize {
        match self.container.spec().layout {
            Layout::Dense => (rank / dense::BLOCK_RANKS) as usize,
            Layout::Compressed => self.container.blocks_through(rank).saturating_sub(1),
        }
    }

    /// The ranks that a block covers.
    #[inline]
    pub fn span(&self, block: usize) -> Range<u64> {
        let last = block + 1 == self.container.blocks();
        self.container.key(block)..if last { self.positions } else { self.container.key(block + 1) }
    }

    /// Replaces `ranks` by the P ranks of a block, in order.
    pub fn p_ranks(&self, block: usize, ranks: &mut Vec<u64>) -> Result<()> {
        ranks.clear();
        if self.container.spec().values == Values::Outcome {
            return read_outcomes(&self.container, block, self.span(block).end, ranks);
        }
        let mut values = Vec::new();
        self.values(block, &mut values)?;
        let ranked = self.span(block).zip(values);
        ranks.extend(ranked.filter(|&(rank, value)| rank > 0 && self.value_is_p(value)).map(|(rank, _)| rank));
        Ok(())
    }

    /// How many P-positions a block holds.
    pub fn p_count(&self, block: usize) -> Result<u64> {
        let mut ranks = Vec::new();
        self.p_ranks(block, &mut ranks).map(|()| ranks.len() as u64)
    }

    /// Replaces `values` by those of a block of a depth or Grundy table, one for each rank of its span.
    pub fn values(&self, block: usize, values: &mut Vec<u16>) -> Result<()> {
        values.clear();
        (self.decode_values)(&self.container.payload(block)?, self.span(block), values)
            .map_err(|fault| self.container.damaged_block(block, fault))
    }

    /// Whether a position with this depth or Grundy value is P.
    #[inline]
    pub fn value_is_p(&self, value: u16) -> bool {
        if self.container.spec().values == Values::Depth { value.is_multiple_of(2) } else { value == 0 }
    }

    /// The bit of `rank` in a dense table, if its block is in memory and has the right length.
    #[inline]
    pub(super) fn kept_bit(&self, rank: u64) -> Option<bool> {
        let payload = self.container.kept((rank / dense::BLOCK_RANKS) as usize)?;
        let bits = dense::bits(payload, self.aligned_span(rank, dense::BLOCK_RANKS)).ok()?;
        Some(bits[(rank % dense::BLOCK_RANKS) as usize])
    }

    /// The ranks around `rank`, if the table is cut at every multiple of `step`.
    #[inline]
    pub(super) fn aligned_span(&self, rank: u64, step: u64) -> Range<u64> {
        let start = rank - rank % step;
        start..self.positions.min(start.saturating_add(step))
    }
}
