//! Looks up ranks in a table, and holds on to the part of it that was read last.

use std::ops::Range;

use super::table::RankedTable;
use crate::{
    file::{PIECE_BYTES, Values, dense},
    run::Result,
    shape::Ranker,
};

/// How far to search a block of values for the next P-position. That takes about as long as another look-up.
const VALUES_AHEAD: usize = 16;

/// Looks up ranks from 1 to the table's last. It is quickest when nearby ranks are asked together.
pub struct RankCursor<'a, R = Ranker> {
    table: &'a RankedTable<R>,
    /// Whether the blocks that it reads stay in memory for later cursors, where there is room.
    keeps_blocks: bool,
    /// The ranks that are covered by one of the three lists, whichever suits the table.
    span: Range<u64>,
    p_ranks: Vec<u64>,
    values: Vec<u16>,
    /// From a dense block that the table does not keep.
    bits: Vec<u8>,
}

impl<R> RankedTable<R> {
    /// A cursor for a pass through the table.
    pub fn cursor(&self) -> RankCursor<'_, R> {
        RankCursor {
            table: self,
            keeps_blocks: false,
            span: 0..0,
            p_ranks: Vec::new(),
            values: Vec::new(),
            bits: Vec::new(),
        }
    }

    /// A cursor for one question of a user, whose next may well need the same blocks.
    pub fn keeping_cursor(&self) -> RankCursor<'_, R> {
        RankCursor { keeps_blocks: true, ..self.cursor() }
    }
}

impl<'a, R> RankCursor<'a, R> {
    pub fn table(&self) -> &'a RankedTable<R> {
        self.table
    }

    /// Whether the position of this rank is P.
    #[inline]
    pub fn is_p(&mut self, rank: u64) -> Result<bool> {
        Ok(self.skip_n(rank)? == rank)
    }

    /// `rank` itself if it is P. Otherwise a later rank, with no P-position between the two.
    #[inline]
    pub fn skip_n(&mut self, rank: u64) -> Result<u64> {
        let table = self.table;
        if table.is_dense() {
            return self.skip_dense_n(rank);
        }
        self.unpack(rank)?;
        if table.container().spec().values == Values::Outcome {
            let next = self.p_ranks.partition_point(|&p_rank| p_rank < rank);
            return Ok(self.p_ranks.get(next).copied().unwrap_or(self.span.end));
        }
        let ahead = self.values[(rank - self.span.start) as usize..].iter().take(VALUES_AHEAD);
        Ok(rank + ahead.take_while(|&&value| !table.value_is_p(value)).count() as u64)
    }

    /// The value at this rank of a depth or Grundy table.
    #[inline]
    pub fn value(&mut self, rank: u64) -> Result<u16> {
        self.unpack(rank)?;
        Ok(self.values[(rank - self.span.start) as usize])
    }

    /// Makes `p_ranks` or `values` those of the compressed block that covers `rank`.
    #[inline]
    fn unpack(&mut self, rank: u64) -> Result<()> {
        if self.span.contains(&rank) { Ok(()) } else { self.unpack_another(rank) }
    }

    fn unpack_another(&mut self, rank: u64) -> Result<()> {
        let table = self.table;
        let block = table.block_of(rank);
        // If this fails, the list is neither the old block's nor the new one's.
        self.span = 0..0;
        if self.keeps_blocks {
            table.container().keep(block)?;
        }
        match table.container().spec().values {
            Values::Outcome => table.p_ranks(block, &mut self.p_ranks)?,
            _ => table.values(block, &mut self.values)?,
        }
        self.span = table.span(block);
        Ok(())
    }

    #[inline]
    fn skip_dense_n(&mut self, rank: u64) -> Result<u64> {
        let table = self.table;
        let block = table.block_of(rank);
        let found = match table.container().kept(block) {
            Some(payload) => dense::skip_n(payload, table.aligned_span(rank, dense::BLOCK_RANKS), rank),
            None => {
                self.read_bits(rank)?;
                dense::skip_n(&self.bits, self.span.clone(), rank)
            }
        };
        found.map_err(|fault| table.container().damaged_block(block, fault))
    }

    /// Makes `bits` cover `rank`. A pass will want the whole block, and a single question only a piece of it.
    fn read_bits(&mut self, rank: u64) -> Result<()> {
        const PIECE_RANKS: u64 = 8 * PIECE_BYTES as u64;
        if self.span.contains(&rank) {
            return Ok(());
        }
        let table = self.table;
        let block = table.block_of(rank);
        self.span = 0..0;
        if self.keeps_blocks {
            let piece = (rank % dense::BLOCK_RANKS / PIECE_RANKS) as usize;
            table.container().read_piece(block, piece, &mut self.bits)?;
            self.span = table.aligned_span(rank, PIECE_RANKS);
        } else {
            table.container().payload(block)?[..].clone_into(&mut self.bits);
            self.span = table.span(block);
        }
        Ok(())
    }
}
