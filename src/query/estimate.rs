use super::{Contents, Table};
use crate::run::{Estimate, Result, pace::seconds_for};

/// An unpacked block, and zstd's context.
const BLOCK_BYTES: u64 = 512 << 10;

impl Table {
    /// What it takes one thread to unpack the table's positions, or a three-row table's rows, from end to end.
    ///
    /// # Errors
    /// As [every method](Table#errors) that reads the table.
    ///
    /// ```
    /// let table = chomp_tablebase::Generator::new("4x7".parse()?).solve()?;
    /// assert_eq!(table.estimate_reading()?.disk_bytes, 0);
    /// # Ok::<(), chomp_tablebase::Error>(())
    /// ```
    pub fn estimate_reading(&self) -> Result<Estimate> {
        let seconds = match self.contents() {
            Contents::Ranked(table) => {
                let mut ranks = Vec::new();
                seconds_for(self.container().blocks(), |block| table.p_ranks(block, &mut ranks))?
            }
            Contents::Box(table) => {
                let mut ranks = Vec::new();
                seconds_for(self.container().blocks(), |block| table.ranked().p_ranks(block, &mut ranks))?
            }
            Contents::Tails(table) => seconds_for(table.stored().count(), |rank| table.stored().offsets(rank))?,
            Contents::ThreeRows(table) => {
                let pieces = &table.stored().index.endings;
                seconds_for(pieces.len(), |piece| table.stored().rows(pieces[piece].rows.clone()))?
            }
        };
        Ok(Estimate::new(seconds, self.container().index_bytes() + BLOCK_BYTES, 0))
    }
}
