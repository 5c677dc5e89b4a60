//! Tables of the sieve and of boxes, whose blocks each cover the ranks from their key to the next block's.

use std::ops::Range;

use crate::{
    file::{Container, Fault, Layout, Payload, Values, dense, read_outcomes},
    run::{Result, pace::seconds_for},
    shape::Ranker,
};

/// Appends a value for each rank that a block covers, from its payload.
type DecodeValues = fn(&[u8], Range<u64>, &mut Vec<u32>) -> Result<(), Fault>;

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
    pub fn values(&self, block: usize, values: &mut Vec<u32>) -> Result<()> {
        values.clear();
        (self.decode_values)(&self.container.payload(block)?, self.span(block), values)
            .map_err(|fault| self.container.damaged_block(block, fault))
    }

    /// Whether a position with this depth or Grundy value is P.
    pub fn value_is_p(&self, value: u32) -> bool {
        if self.container.spec().values == Values::Depth { value.is_multiple_of(2) } else { value == 0 }
    }

    /// Whether the position of this rank in a dense table is P.
    #[inline]
    pub fn dense_is_p(&self, rank: u64) -> Result<bool> {
        let block = (rank / dense::BLOCK_RANKS) as usize;
        match self.container.kept(block) {
            Some(payload) => self.dense_bit(payload, rank),
            None => self.dense_bit(&self.container.keep(block)?, rank),
        }
    }

    /// The bit of `rank` in the `payload` of its block.
    #[inline]
    fn dense_bit(&self, payload: &[u8], rank: u64) -> Result<bool> {
        let bit = rank % dense::BLOCK_RANKS;
        let span = rank - bit..self.positions.min((rank - bit).saturating_add(dense::BLOCK_RANKS));
        let bits = dense::bits(payload, span);
        Ok(bits.map_err(|fault| self.container.damaged_block(self.block_of(rank), fault))?[bit as usize])
    }

    /// A reader that is quickest when nearby ranks are asked together.
    pub fn cursor(&self) -> RankCursor<'_, R> {
        RankCursor { table: self, p_span: 0..0, p_ranks: Vec::new(), value_span: 0..0, values: Vec::new(), dense: None }
    }
}

/// Looks up ranks from 1 to the table's last, and keeps the latest block unpacked.
pub struct RankCursor<'a, R = Ranker> {
    table: &'a RankedTable<R>,
    p_span: Range<u64>,
    p_ranks: Vec<u64>,
    value_span: Range<u64>,
    values: Vec<u32>,
    /// The latest block of a dense table, which may be past what the table can keep.
    dense: Option<(usize, Payload)>,
}

impl<R> RankCursor<'_, R> {
    /// Whether the position of this rank is P.
    #[inline]
    pub fn is_p(&mut self, rank: u64) -> Result<bool> {
        let table = self.table;
        let spec = self.table.container.spec();
        match (spec.values, spec.layout) {
            (_, Layout::Dense) => self.dense_is_p(rank),
            (Values::Outcome, _) => Ok(self.skip_n(rank)? == rank),
            _ => Ok(table.value_is_p(self.value(rank)?)),
        }
    }

    #[inline]
    fn dense_is_p(&mut self, rank: u64) -> Result<bool> {
        let block = self.table.block_of(rank);
        if let Some(payload) = self.table.container.kept(block) {
            return self.table.dense_bit(payload, rank);
        }
        let payload = match &mut self.dense {
            Some((latest, payload)) if *latest == block => payload,
            other => &mut other.insert((block, self.table.container.keep(block)?)).1,
        };
        self.table.dense_bit(payload, rank)
    }

    /// `rank` itself if it is P. Otherwise a later rank, with no P-position between the two.
    pub fn skip_n(&mut self, rank: u64) -> Result<u64> {
        if !self.p_span.contains(&rank) {
            let block = self.table.block_of(rank);
            self.p_span = 0..0;
            self.table.p_ranks(block, &mut self.p_ranks)?;
            self.p_span = self.table.span(block);
        }
        Ok(self.p_ranks.get(self.p_ranks.partition_point(|&p| p < rank)).copied().unwrap_or(self.p_span.end))
    }

    /// The value at this rank of a depth or Grundy table.
    pub fn value(&mut self, rank: u64) -> Result<u32> {
        if !self.value_span.contains(&rank) {
            let block = self.table.block_of(rank);
            self.value_span = 0..0;
            self.table.values(block, &mut self.values)?;
            self.value_span = self.table.span(block);
        }
        Ok(self.values[(rank - self.value_span.start) as usize])
    }
}
